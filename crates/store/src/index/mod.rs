//! The search index: a row for each file, its text in passages, and their `words`.
//!
//! A passage's id starts with its file's id, so a file's passages are one range of rows.

mod filling;
mod words;

use std::collections::HashMap;
use std::path::{Path, PathBuf};

use porchlight_api::{IndexProgress, Topic};
use rusqlite::types::Value;
use rusqlite::{Connection, Row, params, params_from_iter};
use serde::{Deserialize, Serialize};

pub use filling::Part;
pub use porchlight_search::{Asked, Filter, Ranked};

use crate::database::{self, all, below, named, run};
use crate::{Home, Result};

const FOLDER: &str = "index-2";
const EARLIER_FOLDER: &str = "index-1";
const SCHEMA: &str = "
    CREATE TABLE files (
        id INTEGER PRIMARY KEY AUTOINCREMENT, path TEXT NOT NULL UNIQUE, extension TEXT NOT NULL, bytes INTEGER NOT NULL,
        modified INTEGER NOT NULL, stamp TEXT NOT NULL, state TEXT NOT NULL,
        next_page INTEGER, lacks TEXT, tries INTEGER NOT NULL DEFAULT 0, retry_at INTEGER
    );
    CREATE INDEX files_unread ON files (state, modified, path) WHERE state != 'done';
    CREATE INDEX files_to_retry ON files (retry_at) WHERE retry_at IS NOT NULL;
    CREATE TABLE watched (path TEXT PRIMARY KEY, identity TEXT NOT NULL, last_step INTEGER NOT NULL);
    CREATE TABLE passages (id INTEGER PRIMARY KEY, name TEXT NOT NULL, body TEXT NOT NULL, place TEXT, position TEXT NOT NULL);
    CREATE TABLE changes (turn INTEGER PRIMARY KEY, passage INTEGER NOT NULL, mark INTEGER NOT NULL DEFAULT (random()));
    CREATE TRIGGER added AFTER INSERT ON passages BEGIN INSERT INTO changes (passage) VALUES (new.id); END;
    CREATE TRIGGER dropped AFTER DELETE ON passages BEGIN INSERT INTO changes (passage) VALUES (old.id); END;
";
/// SQLite keeps no queue of writers, so long work leaves gaps for them.
const BETWEEN_WRITES: std::time::Duration = std::time::Duration::from_millis(30);
const FILES_PER_WRITE: usize = 2000;
const PASSAGE_BITS: u32 = 20;
pub const MOST_PASSAGES: usize = 1 << PASSAGE_BITS;

pub struct Index {
    home: Home,
    connection: Connection,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum State {
    Waiting,
    Done,
    /// Some or all of its pages have no text.
    Scanned,
    /// It is or has a picture, which may show text.
    Picture,
    /// It has scans whose text could not be recognised.
    Illegible,
    Locked,
    OnlineOnly,
    /// Only its start, or only its name, is in the index.
    TooLarge,
    Unreadable,
    /// Neither text, nor a document, nor a picture.
    NotText,
    /// Its reading was given up, and is tried again.
    TimedOut,
    /// The same.
    Crashed,
    OutOfMemory,
    /// A folder that a programmer's tools made.
    Generated,
}

#[derive(Clone, Debug)]
pub struct File {
    pub path: String,
    pub extension: String,
    pub bytes: u64,
    pub modified: i64,
    /// Changes whenever the file does.
    pub stamp: String,
}

pub struct Passage {
    pub body: String,
    pub place: Option<String>,
    /// Handed back as it is.
    pub position: String,
}

/// What reading a waiting file gave.
pub struct Contents {
    pub file: File,
    pub state: State,
    /// The words of its name and folders.
    pub name: String,
    /// At least one, so that the name can be found.
    pub passages: Vec<Passage>,
}

pub struct Match {
    pub file: File,
    pub passage: Passage,
    pub name: String,
}

/// A folder that the background indexer follows.
pub struct Watched {
    pub path: PathBuf,
    /// Differs once another folder has taken its place.
    pub identity: String,
    /// The last step of the undo journal that the index is known to reflect.
    pub last_step: i64,
}

impl Index {
    pub fn open(home: &Home) -> Result<Self> {
        if home.has(EARLIER_FOLDER) {
            // On Windows an older server can be holding it, and then it goes another time.
            let _ = home.discard(EARLIER_FOLDER);
        }
        let connection = database::open(home, &home.folder(FOLDER)?.join("index.db"), &[SCHEMA])?;
        // No text is left in freed pages or in temporary files.
        connection.execute_batch(
            "PRAGMA cache_size = -2048; PRAGMA secure_delete = on; PRAGMA temp_store = memory",
        )?;
        Ok(Self { home: home.clone(), connection })
    }

    pub fn discard(home: &Home) -> Result<()> {
        porchlight_search::Snapshot::let_go();
        home.discard(FOLDER)
    }

    pub fn paths(&self) -> Result<Vec<String>> {
        all(&self.connection, "SELECT path FROM files", [], |row| row.get(0))
    }

    /// The stamp of each file at or below `path`.
    pub fn stamps(&self, path: &Path) -> Result<HashMap<String, String>> {
        let (within, values) = condition(&Filter::within(vec![path.to_owned()]));
        let mut statement =
            self.connection.prepare_cached(&format!("SELECT path, stamp FROM files WHERE {within}"))?;
        Ok(statement
            .query_map(params_from_iter(values), |row| row.try_into())?
            .collect::<rusqlite::Result<_>>()?)
    }

    /// Drops the text of the `changed` and the `gone`, and puts the changed in line to be read.
    /// A change that another process has noted meanwhile is left to it.
    pub fn update(&mut self, changed: &[File], gone: &[String]) -> Result<()> {
        if gone.len() > FILES_PER_WRITE {
            for some in gone.chunks(FILES_PER_WRITE) {
                self.update(&[], some)?;
                std::thread::sleep(BETWEEN_WRITES);
            }
            return self.update(changed, &[]);
        }
        if changed.is_empty() && gone.is_empty() {
            return Ok(());
        }
        let db = self.connection.transaction()?;
        let stamped = changed.iter().map(|file| (&file.path, Some(&file.stamp)));
        for values in stamped.chain(gone.iter().map(|path| (path, None))) {
            let sql = "DELETE FROM files WHERE path = ? AND stamp IS NOT ? RETURNING id";
            for id in all(&db, sql, values, |row| row.get::<_, i64>(0))? {
                drop_passages(&db, id)?;
            }
        }
        for File { path, extension, bytes, modified, stamp } in changed {
            run(
                &db,
                "INSERT OR IGNORE INTO files (path, extension, bytes, modified, stamp, state) VALUES (?, ?, ?, ?, ?, 'waiting')",
                params![path, extension, bytes, modified, stamp],
            )?;
        }
        db.commit()?;
        self.home.signal(Topic::Index);
        Ok(())
    }

    pub fn put_in_line(&mut self, path: &Path) -> Result<()> {
        let known =
            all(&self.connection, "SELECT * FROM files WHERE path = ?", [path.to_string_lossy()], file)?;
        self.read_again(&known)
    }

    fn read_again(&mut self, files: &[File]) -> Result<()> {
        self.update(files, &Vec::from_iter(files.iter().map(|file| file.path.clone())))
    }

    /// Gives the files below `folder` that could not be read another chance: the cause may have passed.
    pub fn retry_unreadable(&mut self, folder: &Path) -> Result<()> {
        let (within, values) = condition(&Filter::within(vec![folder.to_owned()]));
        let sql =
            format!("SELECT * FROM files WHERE state IN ('unreadable', 'timed_out', 'crashed') AND {within}");
        self.read_again(&all(&self.connection, &sql, params_from_iter(values), file)?)
    }

    /// The most recently modified come first, or else last.
    pub fn waiting(&self, filter: &Filter, newest_first: bool, limit: usize) -> Result<Vec<File>> {
        let ((wanted, values), order) = (condition(filter), if newest_first { "DESC" } else { "" });
        let sql = format!(
            "SELECT * FROM files INDEXED BY files_unread WHERE state != 'done' AND state = 'waiting' AND {wanted} ORDER BY modified {order} LIMIT {limit}"
        );
        all(&self.connection, &sql, params_from_iter(values), file)
    }

    /// The next file whose text is to be recognised: scans before pictures, and the newest first.
    pub fn next_scan(&self, filter: &Filter) -> Result<Option<File>> {
        let (wanted, values) = condition(filter);
        let sql = format!(
            "SELECT * FROM files INDEXED BY files_unread WHERE state != 'done' AND state = ? AND {wanted} ORDER BY modified DESC LIMIT 1"
        );
        let newest = |state: &str| {
            all(
                &self.connection,
                &sql,
                params_from_iter([Value::from(state.to_owned())].iter().chain(&values)),
                file,
            )
        };
        Ok(newest("scanned")?.pop().or(newest("picture")?.pop()))
    }

    /// Leaves nothing on the disk of the passages that were dropped.
    pub fn scrub(&self) -> Result<()> {
        self.purge_words()?;
        Ok(self.connection.execute_batch("PRAGMA wal_checkpoint(truncate)")?)
    }

    pub fn file_of(passage: i64) -> i64 {
        passage >> PASSAGE_BITS
    }

    /// `None` if it has been dropped.
    pub fn passage(&self, id: i64) -> Result<Option<Match>> {
        let sql = "SELECT * FROM passages CROSS JOIN files ON files.id = ? WHERE passages.id = ?";
        let read = |row: &Row| {
            let passage =
                Passage { body: row.get("body")?, place: row.get("place")?, position: row.get("position")? };
            Ok(Match { file: file(row)?, passage, name: row.get("name")? })
        };
        Ok(all(&self.connection, sql, [Self::file_of(id), id], read)?.pop())
    }

    /// How many files are in each state other than done, and the path of one.
    pub fn unread(&self, filter: &Filter) -> Result<Vec<(State, u64, String)>> {
        let (wanted, mut values) = condition(filter);
        // A generated folder is not left out of a search of that very folder.
        values.push(
            serde_json::to_string(&Vec::from_iter(filter.within.iter().map(|path| path.to_string_lossy())))?
                .into(),
        );
        let sql = format!(
            "SELECT state, count(*), min(path) FROM files INDEXED BY files_unread WHERE state != 'done' AND {wanted}
             AND (state != 'generated' OR path NOT IN (SELECT value FROM json_each(?))) GROUP BY state"
        );
        all(&self.connection, &sql, params_from_iter(values), |row| {
            Ok((named(row, "state")?, row.get(1)?, row.get(2)?))
        })
    }

    pub fn progress(&self, filter: &Filter) -> Result<IndexProgress> {
        let (wanted, values) = condition(filter);
        let sql = format!(
            "SELECT count(*), count(*) FILTER (WHERE state = 'waiting') FROM files WHERE state != 'generated' AND {wanted}"
        );
        Ok(self.connection.query_row(&sql, params_from_iter(values), |row| {
            Ok(IndexProgress { files: row.get(0)?, waiting: row.get(1)?, problem: None, away: Vec::new() })
        })?)
    }

    pub fn watched(&self) -> Result<Vec<Watched>> {
        let read = |row: &Row| {
            Ok(Watched {
                path: row.get::<_, String>(0)?.into(),
                identity: row.get(1)?,
                last_step: row.get(2)?,
            })
        };
        all(&self.connection, "SELECT * FROM watched", [], read)
    }

    pub fn watch(&self, Watched { path, identity, last_step }: &Watched) -> Result<()> {
        let values = params![path.to_string_lossy(), identity, last_step];
        run(&self.connection, "INSERT OR REPLACE INTO watched VALUES (?, ?, ?)", values).map(drop)
    }

    /// Searches survey the chosen folders themselves again.
    pub fn release(&self, is_chosen: impl Fn(&Path) -> bool) -> Result<()> {
        for folder in self.watched()?.iter().filter(|folder| is_chosen(&folder.path)) {
            run(&self.connection, "DELETE FROM watched WHERE path = ?", [folder.path.to_string_lossy()])?;
        }
        Ok(())
    }

    /// Moves a followed folder's last step on.
    pub fn advance(&self, folder: &Path, last_step: i64) -> Result<()> {
        run(
            &self.connection,
            "UPDATE watched SET last_step = ? WHERE path = ?",
            params![last_step, folder.to_string_lossy()],
        )
        .map(drop)
    }
}

/// A condition on `files`, and the values of its parameters.
fn condition(filter: &Filter) -> (String, Vec<Value>) {
    let mut values: Vec<Value> = Vec::new();
    for path in &filter.within {
        values.push(path.to_string_lossy().into_owned().into());
        values.extend(below(path).map(Value::from));
    }
    values.extend([*filter.modified.start(), *filter.modified.end()].map(Value::from));
    values.extend(filter.extensions.iter().cloned().map(Value::from));
    let places = " OR path = ? OR (path > ? AND path < ?)".repeat(filter.within.len());
    let kinds = if filter.extensions.is_empty() {
        String::new()
    } else {
        format!(" AND extension IN ({})", vec!["?"; filter.extensions.len()].join(", "))
    };
    (
        format!("({}) AND modified BETWEEN ? AND ?{kinds}", places.strip_prefix(" OR ").unwrap_or("false")),
        values,
    )
}

fn drop_passages(db: &Connection, file: i64) -> Result<()> {
    let sql = "DELETE FROM passages WHERE id >= ? AND id < ?";
    run(db, sql, [file << PASSAGE_BITS, (file + 1) << PASSAGE_BITS]).map(drop)
}

fn file(row: &Row) -> rusqlite::Result<File> {
    Ok(File {
        path: row.get("path")?,
        extension: row.get("extension")?,
        bytes: row.get("bytes")?,
        modified: row.get("modified")?,
        stamp: row.get("stamp")?,
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_late_report_of_the_same_change_does_not_put_a_file_back_in_line() {
        let folder = tempfile::tempdir().unwrap();
        let mut index = Index::open(&Home::at(folder.path().into())).unwrap();
        let file =
            File { path: "a".into(), extension: String::new(), bytes: 0, modified: 0, stamp: "1".into() };
        let waiting = |index: &Index| index.progress(&Filter::within(vec!["a".into()])).unwrap().waiting;
        index.update(std::slice::from_ref(&file), &[]).unwrap();
        let read =
            Contents { file: file.clone(), state: State::Done, name: "a".into(), passages: Vec::new() };
        index.fill(&[read]).unwrap();
        index.update(&[file], &[]).unwrap();
        assert_eq!(waiting(&index), 0);
        index.put_in_line("a".as_ref()).unwrap();
        assert_eq!(waiting(&index), 1);
    }
}
