//! Which steps stand, and which have been taken back by which.

use std::collections::BTreeSet;

use rusqlite::{Connection, Row, params};

use super::journal::journalled;
use super::{History, Journalled};
use crate::Result;
use crate::database::{all, run};

/// What is known of an operation only at its end.
#[derive(Default)]
pub struct Closing {
    /// For a step, the marks of the item that it found and that it left.
    pub marks: Vec<(i64, Option<String>, Option<String>)>,
    /// Each earlier step that was taken back, with the new steps that did it. There are none if it had
    /// nothing left to put back.
    pub reversals: Vec<(i64, Vec<i64>)>,
    /// Those of them whose earlier version went under another name, because a later call held its own.
    pub detours: BTreeSet<i64>,
    /// Entries of which something was left, as the caller was told.
    pub passed_over: Vec<i64>,
    pub has_only_moves: bool,
}

/// A step, with what it takes to follow an item through it.
pub struct Later {
    pub journalled: Journalled,
    /// It is a change in its own right, and has not been taken back.
    pub stands: bool,
    pub mark_before: Option<String>,
    pub mark_after: Option<String>,
}

impl History {
    /// Makes the pending steps stand, and marks the entries in `undoes` as wholly taken back by them.
    pub fn commit(&self, entry: i64, undoes: &[i64]) -> Result<()> {
        let by = Vec::from_iter(self.steps(entry, true)?.last().map(|last| last.id));
        let mut closing = Closing::default();
        for &undone in undoes {
            closing.reversals.extend(self.steps(undone, false)?.iter().map(|step| (step.id, by.clone())));
        }
        self.close(Some(entry), &closing)
    }

    /// Makes the pending steps of `entry` stand.
    pub fn close(&self, entry: Option<i64>, closing: &Closing) -> Result<()> {
        self.durably_unless(closing.has_only_moves, |db| {
            if run(db, "UPDATE steps SET pending = 0 WHERE entry = ? AND pending = 1", [entry])? > 0 {
                let sql = "UPDATE activity SET undo = 'available', kind = iif(?2, kind, 'undo'),
                           last_step = (SELECT max(id) FROM steps WHERE entry = ?1 AND pending = 0) WHERE id = ?1";
                run(db, sql, params![entry, closing.reversals.is_empty()])?;
            }
            for (step, before, after) in &closing.marks {
                run(db, "UPDATE steps SET mark_before = ?, mark_after = ? WHERE id = ?", params![before, after, step])?;
            }
            let mut entries = BTreeSet::new();
            for (step, by_steps) in &closing.reversals {
                for by_step in by_steps {
                    run(db, "INSERT OR IGNORE INTO reversals VALUES (?, ?, ?)", params![step, by_step, closing.detours.contains(step)])?;
                }
                set_undone(db, *step, true, &mut entries)?;
            }
            entries.into_iter().try_for_each(|entry| sum_up(db, entry))?;
            for entry in &closing.passed_over {
                run(db, "UPDATE activity SET passed_over = true WHERE id = ?", [entry])?;
            }
            Ok(())
        })
    }

    /// The steps of an entry that are left to undo, but for those that took back a change made at or after
    /// `since`: with that change they add up to nothing. A detour does not.
    pub fn standing_steps(&self, entry: i64, since: i64) -> Result<Vec<Journalled>> {
        let sql = "SELECT * FROM steps AS own WHERE entry = ? AND NOT pending AND NOT undone AND NOT EXISTS (
                       SELECT 1 FROM reversals JOIN steps ON steps.id = reversals.step JOIN activity ON activity.id = steps.entry
                       WHERE by_step = own.id AND time >= ? AND NOT is_detour)";
        all(&self.connection(), sql, [entry, since], journalled)
    }

    /// The steps from `since` on that this one took back by a detour.
    pub fn detoured_by(&self, step: i64, since: i64) -> Result<Vec<Journalled>> {
        let sql = "SELECT steps.* FROM reversals JOIN steps ON steps.id = reversals.step JOIN activity ON activity.id = entry
                   WHERE by_step = ? AND time >= ? AND is_detour AND undone";
        all(&self.connection(), sql, [step, since], journalled)
    }

    /// The steps after this one that changed `path` and have not been taken back.
    pub fn standing_at(&self, path: &std::path::Path, after: i64) -> Result<Vec<i64>> {
        let sql = "SELECT steps.id FROM steps JOIN activity ON activity.id = entry
                   WHERE path = ? AND steps.id > ? AND NOT pending AND NOT undone AND kind != 'undo'";
        all(&self.connection(), sql, params![path.to_string_lossy(), after], |row| row.get(0))
    }

    pub fn was_passed_over(&self, entry: i64) -> Result<bool> {
        Ok(self
            .connection()
            .prepare_cached("SELECT 1 FROM activity WHERE id = ? AND passed_over")?
            .exists([entry])?)
    }

    /// Every step that has happened from the one with this id on, undone or not, in order.
    pub fn steps_from(&self, id: i64) -> Result<Vec<Later>> {
        let sql = "SELECT steps.*, NOT undone AND kind != 'undo' AS stands FROM steps JOIN activity ON activity.id = entry
                   WHERE steps.id >= ? AND NOT pending ORDER BY steps.id";
        let read = |row: &Row| {
            Ok(Later {
                journalled: journalled(row)?,
                stands: row.get("stands")?,
                mark_before: row.get("mark_before")?,
                mark_after: row.get("mark_after")?,
            })
        };
        all(&self.connection(), sql, [id], read)
    }

    /// The id of the last step of the calls that began before `time`.
    pub fn last_step_before(&self, time: i64) -> Result<i64> {
        let sql = "SELECT last_step FROM activity WHERE last_step IS NOT NULL AND time < ? ORDER BY last_step DESC LIMIT 1";
        Ok(all(&self.connection(), sql, [time], |row| row.get(0))?.pop().unwrap_or(0))
    }
}

/// Taking back a step of an undo makes what it took back stand again, and so on down the chain.
fn set_undone(db: &Connection, step: i64, undone: bool, entries: &mut BTreeSet<i64>) -> Result<()> {
    let sql = "UPDATE steps SET undone = ?2 WHERE id = ?1 AND undone != ?2 RETURNING entry";
    let Some(entry) = all(db, sql, params![step, undone], |row| row.get(0))?.pop() else { return Ok(()) };
    entries.insert(entry);
    let earlier = all(db, "SELECT step FROM reversals WHERE by_step = ?", [step], |row| row.get(0))?;
    earlier.into_iter().try_for_each(|earlier| set_undone(db, earlier, !undone, entries))
}

fn sum_up(db: &Connection, entry: i64) -> Result<()> {
    let sql = "UPDATE activity SET passed_over = false, (undo, partly_undone) = (
                   SELECT CASE WHEN min(undone) THEN 'undone' WHEN undo = 'expired' THEN undo ELSE 'available' END,
                          max(undone) > min(undone)
                   FROM steps WHERE entry = ?1 AND NOT pending
               ) WHERE id = ?1";
    run(db, sql, [entry]).map(drop)
}
