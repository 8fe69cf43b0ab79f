//! The steps of each change, and the copies that are kept to reverse them.
//!
//! A step is written as pending before the disk is touched. `commit` then makes all of an entry's
//! pending steps part of its history, or they are rolled back and `discard`ed.

use std::path::{Path, PathBuf};

use porchlight_api::{Effect, Topic, UndoSpace};
use rusqlite::{Connection, Row, params};

use super::activity::save;
use super::{History, Location, Record, Step};
use crate::database::{all, json, run};
use crate::{Lock, Result};

/// An entry that is being written. Its lock tells other processes that its owner lives.
#[derive(Debug)]
pub struct Running {
    pub id: i64,
    lock: Lock,
}

#[derive(Clone, Debug)]
pub struct Journalled {
    pub id: i64,
    pub entry: i64,
    pub step: Step,
}

/// Earlier contents or a deleted item, held for undo.
#[derive(Clone, Debug)]
pub struct Kept {
    pub location: Location,
    pub bytes: u64,
}

impl History {
    pub fn begin(&self, record: &Record) -> Result<Running> {
        let running = self.quickly(|db| {
            let id = save(db, None, record, &[])?;
            run(db, "UPDATE activity SET unsettled = true WHERE id = ?", [id])?;
            // Locked before the row can be seen, or it would look ownerless.
            Ok(Running { id, lock: self.home.lock(&lock_name(id))? })
        })?;
        self.home.signal(Topic::Activity);
        Ok(running)
    }

    /// Records how the call ended, or with `None` that it was cut off. An entry that still has
    /// pending steps or temporary files stays unsettled, for a later recovery to try again.
    pub fn finish(&self, running: Running, record: Option<&Record>) -> Result<()> {
        self.finish_with(running, record, &[])
    }

    pub fn finish_with(&self, running: Running, record: Option<&Record>, effects: &[Effect]) -> Result<()> {
        self.quickly(|db| {
            if let Some(record) = record {
                save(db, Some(running.id), record, effects)?;
            }
            run(
                db,
                "UPDATE activity SET outcome = 'failed', explanation = ?2 WHERE id = ?1 AND outcome = 'running'",
                params![running.id, "It was cut off. What it had finished can be undone; the rest was put back as it was."],
            )?;
            run(
                db,
                "UPDATE activity SET unsettled = EXISTS (SELECT 1 FROM steps WHERE entry = ?1 AND pending = 1)
                 OR EXISTS (SELECT 1 FROM temporaries WHERE entry = ?1) WHERE id = ?1",
                [running.id],
            )
        })?;
        drop(running.lock);
        self.home.remove_lock(&lock_name(running.id));
        self.home.signal(Topic::Activity);
        Ok(())
    }

    /// Takes over each unsettled entry whose owner has died, newest first.
    pub fn adopt_orphans(&self) -> Result<Vec<Running>> {
        self.check_format()?;
        let ids =
            all(&self.connection(), "SELECT id FROM activity WHERE unsettled ORDER BY id DESC", [], |row| {
                row.get(0)
            })?;
        let adopt = |id| Ok(self.home.try_lock(&lock_name(id))?.map(|lock| Running { id, lock }));
        ids.into_iter().filter_map(|id| adopt(id).transpose()).collect()
    }

    /// Writes a pending step, and the copy it keeps if any. Unless it is a move, it waits for the disk.
    pub fn intend(&self, entry: i64, step: &Step, kept: Option<&Kept>) -> Result<i64> {
        let json = serde_json::to_string(step)?;
        self.durably_unless(matches!(step, Step::Move { .. }), |db| {
            kept.map(|kept| keep(db, kept)).transpose()?;
            run(
                db,
                "INSERT INTO steps (entry, pending, path, kept, step) VALUES (?, 1, ?, ?, ?)",
                params![
                    entry,
                    step.at().path.to_string_lossy(),
                    kept.map(|kept| kept.location.path.to_string_lossy()),
                    json
                ],
            )?;
            Ok(db.last_insert_rowid())
        })
    }

    /// Forgets a pending step that has been rolled back.
    pub fn discard(&self, step: i64) -> Result<()> {
        run(&self.connection(), "DELETE FROM steps WHERE id = ?", [step]).map(drop)
    }

    /// An entry's pending or standing steps, in the order they happened.
    pub fn steps(&self, entry: i64, pending: bool) -> Result<Vec<Journalled>> {
        let sql = "SELECT * FROM steps WHERE entry = ? AND pending = ? ORDER BY id";
        all(&self.connection(), sql, params![entry, pending], journalled)
    }

    pub fn step(&self, id: i64) -> Result<Option<Journalled>> {
        Ok(all(&self.connection(), "SELECT * FROM steps WHERE id = ? AND NOT pending", [id], journalled)?
            .pop())
    }

    /// Every standing step about `path`, newest first.
    pub fn steps_at(&self, path: &Path) -> Result<Vec<Journalled>> {
        let sql = "SELECT * FROM steps WHERE path = ? AND NOT pending ORDER BY id DESC";
        all(&self.connection(), sql, [path.to_string_lossy()], journalled)
    }

    /// Every step after the one with this id, even one that is still pending.
    pub fn steps_after(&self, id: i64) -> Result<Vec<Journalled>> {
        all(&self.connection(), "SELECT * FROM steps WHERE id > ? ORDER BY id", [id], journalled)
    }

    /// The id of the newest step with none pending before it.
    pub fn last_settled_step(&self) -> Result<i64> {
        let sql = "SELECT coalesce((SELECT min(id) - 1 FROM steps WHERE entry IN (SELECT id FROM activity WHERE unsettled) AND pending = 1),
                   (SELECT max(id) FROM steps), 0)";
        Ok(self.connection().query_row(sql, [], |row| row.get(0))?)
    }

    /// Notes a temporary file before it is made. Unless `durable`, a durable write must come first.
    pub fn add_temporary(&self, entry: i64, at: &Location, durable: bool) -> Result<()> {
        let add = |db: &rusqlite::Connection| {
            let values = params![entry, at.root.to_string_lossy(), at.path.to_string_lossy()];
            run(db, "INSERT INTO temporaries (entry, root, path) VALUES (?, ?, ?)", values).map(drop)
        };
        if durable { self.durably(add) } else { self.quickly(add) }
    }

    pub fn forget_temporary(&self, at: &Location) -> Result<()> {
        run(&self.connection(), "DELETE FROM temporaries WHERE path = ?", [at.path.to_string_lossy()])
            .map(drop)
    }

    pub fn temporaries(&self, entry: i64) -> Result<Vec<Location>> {
        all(&self.connection(), "SELECT * FROM temporaries WHERE entry = ?", [entry], location)
    }

    /// Whether some call has a temporary file anywhere inside `folder`.
    pub fn has_temporary_in(&self, folder: &Path) -> Result<bool> {
        let temporaries = all(&self.connection(), "SELECT * FROM temporaries", [], location)?;
        Ok(temporaries.iter().any(|temporary| temporary.path.starts_with(folder)))
    }

    pub fn undo_space(&self) -> Result<UndoSpace> {
        let sql = "SELECT coalesce(sum(bytes), 0), count(*) FROM kept";
        Ok(self
            .connection()
            .query_row(sql, [], |row| Ok(UndoSpace { bytes: row.get(0)?, items: row.get(1)? }))?)
    }

    pub fn keeps_any_before(&self, time: i64) -> Result<bool> {
        Ok(self.connection().prepare_cached("SELECT 1 FROM kept WHERE last_used < ?")?.exists([time])?)
    }

    /// Copies last needed before `time`, oldest first, each with when that was.
    pub fn kept_before(&self, time: i64) -> Result<Vec<(Kept, i64)>> {
        self.check_format()?;
        let sql = "SELECT * FROM kept WHERE last_used < ? AND NOT EXISTS
                   (SELECT 1 FROM steps WHERE steps.kept = kept.path AND pending) ORDER BY last_used";
        let read = |row: &Row| {
            Ok((Kept { location: location(row)?, bytes: row.get("bytes")? }, row.get("last_used")?))
        };
        all(&self.connection(), sql, [time], read)
    }

    /// Marks every entry that needs this copy as past undoing, before the copy is deleted.
    pub fn expire(&self, kept: &Location) -> Result<()> {
        let sql = "UPDATE activity SET undo = 'expired' WHERE undo = 'available' AND id IN (SELECT entry FROM steps WHERE kept = ?)";
        run(&self.connection(), sql, [kept.path.to_string_lossy()]).map(drop)
    }

    /// Starts counting a copy that no step depends on.
    pub fn note_kept(&self, kept: &Kept) -> Result<()> {
        keep(&self.connection(), kept).map(drop)
    }

    /// Each step that depends on this copy, and whether its entry can still be undone.
    pub fn steps_needing(&self, kept: &Location) -> Result<Vec<(Journalled, bool)>> {
        let sql = "SELECT steps.*, undo = 'available' AS undoable FROM steps JOIN activity ON activity.id = entry WHERE kept = ?";
        all(&self.connection(), sql, [kept.path.to_string_lossy()], |row| {
            Ok((journalled(row)?, row.get("undoable")?))
        })
    }

    /// Stops counting a copy that has been deleted or put back.
    pub fn forget_kept(&self, kept: &Location) -> Result<()> {
        run(&self.connection(), "DELETE FROM kept WHERE path = ?", [kept.path.to_string_lossy()]).map(drop)
    }
}

pub(super) fn keep(db: &Connection, Kept { location, bytes }: &Kept) -> Result<usize> {
    let values =
        params![location.path.to_string_lossy(), location.root.to_string_lossy(), bytes, crate::now()];
    run(db, "INSERT OR REPLACE INTO kept (path, root, bytes, last_used) VALUES (?, ?, ?, ?)", values)
}

fn lock_name(entry: i64) -> String {
    format!("entry-{entry}")
}

pub(super) fn journalled(row: &Row) -> rusqlite::Result<Journalled> {
    Ok(Journalled { id: row.get("id")?, entry: row.get("entry")?, step: json(row, "step")? })
}

fn location(row: &Row) -> rusqlite::Result<Location> {
    let path = |column| row.get::<_, String>(column).map(PathBuf::from);
    Ok(Location { root: path("root")?, path: path("path")? })
}
