//! Mends a damaged history with whatever can still be read from it.

use std::fs;
use std::path::{Path, PathBuf};
use std::time::Duration;

use porchlight_api::{HistoryRepair, Topic};
use rusqlite::backup::Backup;
use rusqlite::config::DbConfig;
use rusqlite::types::Value;
use rusqlite::{Connection, params_from_iter};

use super::journal::keep;
use super::{History, Kept, Location, MIGRATIONS};
use crate::error::At;
use crate::{Error, Home, Result, database, now};

const UNDO_STORES: [&str; 2] = ["undo/contents", "undo/removed"];
const TABLES: [&str; 5] = ["activity", "steps", "kept", "temporaries", "reversals"];
/// How often to look for readable rows beyond one that is not, each time a little further on.
const MOST_PROBES: i64 = 4000;

/// Leaves no entry promising more than its steps can do, and no step without its entry.
const MAKE_CONSISTENT: &str = "
    INSERT INTO activity (id, time, actor, tool, kind, outcome, summary, paths, undo, last_step, unsettled)
        SELECT entry, coalesce((SELECT max(time) FROM activity WHERE id < entry), 0), 'An assistant', 'unknown', 'change', 'done',
               'made a change whose description was lost', json_array(min(path)), iif(min(undone), 'undone', 'available'), max(id), max(pending)
        FROM steps WHERE entry NOT IN (SELECT id FROM activity) GROUP BY entry;
    DELETE FROM temporaries WHERE entry NOT IN (SELECT id FROM activity);
    UPDATE activity SET
        undo = iif(undo = 'available' AND id NOT IN (SELECT entry FROM steps), 'expired', undo),
        explanation = 'Some of its record was lost when the history was damaged, so not all of it can be undone.'
        WHERE last_step NOT IN (SELECT id FROM steps);
    INSERT OR IGNORE INTO kept
        SELECT kept, step ->> '$.kept.root', 0, unixepoch() * 1000 FROM steps WHERE step ->> '$.kept.root' IS NOT NULL AND NOT undone
        AND entry IN (SELECT id FROM activity WHERE undo = 'available');
    -- An ID that an assistant remembers must not come to mean another change.
    UPDATE sqlite_sequence SET seq = seq + 1000;
";

impl History {
    /// Reads every page, so it takes a moment.
    pub fn check_soundness(&self) -> Result<()> {
        let verdict: String = self.connection().query_row("PRAGMA quick_check(1)", [], |row| row.get(0))?;
        if verdict == "ok" { Ok(()) } else { Err(damage()) }
    }

    /// Keeps a copy of the damaged file, and puts what can be saved of it in its place. `open` is this
    /// process's own connection, if it has one. No undo copy is deleted.
    ///
    /// The file itself is rewritten and not replaced, because other processes hold it open.
    pub fn repair(home: &Home, open: Option<&Self>) -> Result<HistoryRepair> {
        let path = home.folder("history")?.join("history.db");
        // Closing any handle on the file drops this process's locks on it, so SQLite's goes first.
        let mut own = open.map(Self::connection);
        if let Some(own) = &mut own {
            **own = Connection::open_in_memory()?;
        }
        let repaired = rebuild(home, &path);
        if let Some(own) = &mut own {
            **own = database::open(home, &path, MIGRATIONS)?;
        }
        home.signal(Topic::Activity);
        repaired
    }
}

pub(super) fn damage() -> Error {
    rusqlite::Error::SqliteFailure(rusqlite::ffi::Error::new(rusqlite::ffi::SQLITE_CORRUPT), None).into()
}

pub(super) fn has_undo_copies(home: &Home) -> bool {
    UNDO_STORES
        .iter()
        .any(|store| fs::read_dir(home.path().join(store)).is_ok_and(|mut all| all.next().is_some()))
}

fn rebuild(home: &Home, path: &Path) -> Result<HistoryRepair> {
    let _lock = home.lock("migration")?;
    let set_aside = copy_database(path, &home.folder(&format!("history/damaged-{}", now()))?)?;
    let scratch = tempfile::tempdir_in(home.folder("history")?).at(path)?;
    let saved = Connection::open(scratch.path().join("saved.db"))?;
    saved.execute_batch("PRAGMA foreign_keys = off; BEGIN")?;
    salvage(&copy_database(path, scratch.path())?, &saved)?;
    saved.execute_batch(MAKE_CONSISTENT)?;
    let unlisted_copies = count_copies_again(home, &saved)?;
    saved.execute_batch("COMMIT")?;

    let mut live = Connection::open(path)?;
    live.busy_timeout(Duration::from_secs(20))?;
    // Lets SQLite learn that the file is in WAL mode, if it can.
    let _ = live.execute_batch("PRAGMA writable_schema = on; SELECT 1 FROM sqlite_schema");
    live.set_db_config(DbConfig::SQLITE_DBCONFIG_RESET_DATABASE, true)?;
    live.execute_batch("VACUUM")?;
    live.set_db_config(DbConfig::SQLITE_DBCONFIG_RESET_DATABASE, false)?;
    Backup::new(&saved, &mut live)?.run_to_completion(i32::MAX, Duration::from_millis(20), None)?;
    live.pragma_update(None, "journal_mode", "wal")?;
    Ok(HistoryRepair {
        entries: saved.query_row("SELECT count(*) FROM activity", [], |row| row.get(0))?,
        unlisted_copies,
        copies_folder: home.path().join("undo").to_string_lossy().into_owned(),
        set_aside: set_aside.to_string_lossy().into_owned(),
    })
}

/// With its log, which holds the latest changes.
fn copy_database(path: &Path, folder: &Path) -> Result<PathBuf> {
    let (copy, log) = (folder.join("history.db"), path.with_extension("db-wal"));
    fs::copy(path, &copy).at(path)?;
    if log.exists() {
        fs::copy(&log, copy.with_extension("db-wal")).at(&log)?;
    }
    Ok(copy)
}

/// Fills the empty database `saved`, and brings it to the newest format.
fn salvage(damaged: &Path, saved: &Connection) -> Result<()> {
    let damaged = Connection::open(damaged)?;
    // With this, SQLite opens a file that is shorter than its header says.
    let _ = damaged.execute_batch("PRAGMA writable_schema = on");
    let format = damaged.pragma_query_value(None, "user_version", |row| row.get(0)).unwrap_or(1_usize);
    let (before, after) = MIGRATIONS.split_at(format.clamp(1, MIGRATIONS.len()));
    before.iter().try_for_each(|migration| saved.execute_batch(migration))?;
    TABLES.iter().for_each(|table| copy_rows(&damaged, saved, table));
    keep_sequences(&damaged, saved)?;
    after.iter().try_for_each(|migration| saved.execute_batch(migration))?;
    Ok(saved.pragma_update(None, "user_version", MIGRATIONS.len())?)
}

fn keep_sequences(damaged: &Connection, saved: &Connection) -> Result<()> {
    let read = |row: &rusqlite::Row| <(String, i64)>::try_from(row);
    for (name, last) in
        database::all(damaged, "SELECT name, seq FROM sqlite_sequence", [], read).unwrap_or_default()
    {
        let known =
            saved.execute("UPDATE sqlite_sequence SET seq = max(seq, ?2) WHERE name = ?1", (&name, last))?;
        if known == 0 {
            saved.execute("INSERT INTO sqlite_sequence VALUES (?, ?)", (&name, last))?;
        }
    }
    Ok(())
}

/// Every row that can be read, and that the table's own rules accept.
fn copy_rows(damaged: &Connection, saved: &Connection, table: &str) {
    let Ok(mut select) =
        damaged.prepare(&format!("SELECT rowid, * FROM {table} WHERE rowid > ? ORDER BY rowid"))
    else {
        return;
    };
    let columns = select.column_count();
    let insert = format!("INSERT INTO {table} VALUES ({})", vec!["?"; columns - 1].join(", "));
    let mut last = 0_i64;
    for probe in 0..MOST_PROBES {
        let mut copy_on = || -> rusqlite::Result<()> {
            let mut rows = select.query([last])?;
            while let Some(row) = rows.next()? {
                last = last.max(row.get(0)?);
                let values =
                    (1..columns).map(|column| row.get(column)).collect::<rusqlite::Result<Vec<Value>>>()?;
                let _ = database::run(saved, &insert, params_from_iter(values));
            }
            Ok(())
        };
        if copy_on().is_ok() {
            return;
        }
        last = last.saturating_add(1 + probe / 50);
    }
}

/// Takes on the copies in the undo store whose own rows were lost. Returns how many no step names either.
fn count_copies_again(home: &Home, saved: &Connection) -> Result<u64> {
    saved.execute_batch(
                "CREATE TEMP TABLE results AS SELECT coalesce(step ->> '$.new', step ->> '$.fingerprint') AS hash FROM steps;
                 CREATE INDEX temp.results_by_hash ON results (hash)",
            )?;
    let mut unlisted = 0;
    for store in UNDO_STORES {
        let folder = home.folder(store)?;
        let root = porchlight_sandbox::real_path(&folder).at(&folder)?;
        for path in fs::read_dir(&root).at(&root)?.flatten().map(|entry| entry.path()) {
            let is_in = |sql| saved.prepare_cached(sql)?.exists([path.to_string_lossy()]);
            if !is_in("SELECT 1 FROM kept WHERE path = ? AND bytes > 0")? {
                keep(
                    saved,
                    &Kept {
                        bytes: size_of(&path),
                        location: Location { root: root.clone(), path: path.clone() },
                    },
                )?;
            }
            // The contents that a step left are kept too, and it names them by their hash.
            let hash = path.file_name().unwrap_or_default().to_string_lossy();
            let is_a_result =
                || saved.prepare_cached("SELECT 1 FROM temp.results WHERE hash = ?")?.exists([hash]);
            unlisted += u64::from(!is_in("SELECT 1 FROM steps WHERE kept = ?")? && !is_a_result()?);
        }
    }
    Ok(unlisted)
}

fn size_of(path: &Path) -> u64 {
    match fs::symlink_metadata(path) {
        Ok(item) if item.is_dir() => {
            fs::read_dir(path).into_iter().flatten().flatten().map(|entry| size_of(&entry.path())).sum()
        }
        item => item.map_or(0, |item| item.len()),
    }
}
