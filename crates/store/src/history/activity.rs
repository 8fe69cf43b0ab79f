//! The list of calls.

use porchlight_api::{Activity, ActivityFilter, ActivityKind, Outcome, Topic};
use rusqlite::{Connection, Row, params};

use super::History;
use crate::Result;
use crate::database::{all, json, name_of, named, run};

/// What is recorded of a call. It never holds a file's contents.
#[derive(Clone, Debug)]
pub struct Record {
    pub time: i64,
    pub actor: String,
    pub tool: String,
    pub kind: ActivityKind,
    pub outcome: Outcome,
    pub summary: String,
    pub paths: Vec<String>,
    pub explanation: Option<String>,
}

impl History {
    /// Records a call that changed nothing.
    pub fn record(&self, record: &Record) -> Result<()> {
        self.quickly(|db| save(db, None, record))?;
        self.home.signal(Topic::Activity);
        Ok(())
    }

    /// Newest first, starting below the id `before`.
    pub fn activity(
        &self,
        filter: ActivityFilter,
        search: &str,
        before: Option<i64>,
        limit: u32,
    ) -> Result<Vec<Activity>> {
        let wanted = match filter {
            ActivityFilter::All => "true",
            ActivityFilter::Changes => "(undo != 'nothing' OR outcome = 'running')",
            ActivityFilter::Reads => "kind IN ('read', 'search', 'web')",
            ActivityFilter::Problems => "outcome IN ('partial', 'refused', 'failed')",
        };
        let sql = format!(
            "SELECT * FROM activity WHERE id < ?1 AND {wanted}
             AND (?2 = '' OR holds_words(actor || ' ' || summary || replace(paths, '\\\\', '\\'), ?2))
             ORDER BY id DESC LIMIT ?3"
        );
        all(&self.connection(), &sql, params![before.unwrap_or(i64::MAX), search.trim(), limit], activity)
    }

    pub fn entry(&self, id: i64) -> Result<Option<Activity>> {
        Ok(all(&self.connection(), "SELECT * FROM activity WHERE id = ?", [id], activity)?.pop())
    }

    /// Calls that changed something at or after `time` and still stand, the latest change first.
    /// Undos are left out, so that undoing again walks further back.
    pub fn standing_changes(&self, time: i64, limit: u32) -> Result<Vec<Activity>> {
        let sql = "SELECT * FROM activity WHERE last_step IS NOT NULL AND time >= ? AND kind != 'undo'
                   AND undo IN ('available', 'expired') ORDER BY last_step DESC LIMIT ?";
        all(&self.connection(), sql, params![time, limit], activity)
    }
}

/// Adds an entry, or with an `id` updates one, and returns its id.
pub(super) fn save(connection: &Connection, id: Option<i64>, record: &Record) -> Result<i64> {
    let Record { time, actor, tool, kind, outcome, summary, paths, explanation } = record;
    run(
        connection,
        "INSERT INTO activity (id, time, actor, tool, kind, outcome, summary, paths, explanation)
         VALUES (?1, ?2, ?3, ?4, ?5, ?6, ?7, ?8, ?9)
         ON CONFLICT DO UPDATE SET kind = ?5, outcome = ?6, summary = ?7, paths = ?8, explanation = ?9",
        params![
            id,
            time,
            actor,
            tool,
            name_of(kind)?,
            name_of(outcome)?,
            summary,
            serde_json::to_string(paths)?,
            explanation
        ],
    )?;
    Ok(id.unwrap_or_else(|| connection.last_insert_rowid()))
}

fn activity(row: &Row) -> rusqlite::Result<Activity> {
    Ok(Activity {
        id: row.get("id")?,
        time: row.get("time")?,
        actor: row.get("actor")?,
        tool: row.get("tool")?,
        kind: named(row, "kind")?,
        outcome: named(row, "outcome")?,
        summary: row.get("summary")?,
        paths: json(row, "paths")?,
        explanation: row.get("explanation")?,
        undo: named(row, "undo")?,
    })
}
