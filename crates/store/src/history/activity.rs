//! The list of calls.

use std::path::Path;

use porchlight_api::{
    Act, Activity, ActivityFilter, ActivityKind, Effect, EffectState, Outcome, Problem, Topic,
};
use rusqlite::{Connection, Row, params};

use super::History;
use crate::Result;
use crate::database::{all, below, json, name_of, named, run};

/// All but the two that can be very long.
const COLUMNS: &str =
    "id, time, actor, tool, kind, outcome, summary, paths, explanation, undo, partly_undone, remedy";
/// As many as a row of the list comes with.
pub const MOST_PATHS_LISTED: usize = 1000;

/// An [`Effect`] without the names of its fields, since one call may have a great many.
type Stored<Text, Why> = (
    Act,
    EffectState,
    Text,
    Option<Text>,
    Option<Text>,
    bool,
    bool,
    [Option<u64>; 2],
    Option<i64>,
    Option<Why>,
);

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
        self.record_with(record, &[])
    }

    pub fn record_with(&self, record: &Record, effects: &[Effect]) -> Result<()> {
        self.quickly(|db| save(db, None, record, effects))?;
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
            "SELECT {COLUMNS} FROM activity WHERE id < ?1 AND {wanted}
             AND (?2 = '' OR holds_words(actor || ' ' || summary || ' ' || replace(coalesce(all_paths, paths), '\\\\', '\\'), ?2))
             ORDER BY id DESC LIMIT ?3"
        );
        all(&self.connection(), &sql, params![before.unwrap_or(i64::MAX), search.trim(), limit], activity)
    }

    /// The ids of the calls with a step at or below `path`, and of any that are unfinished. Newest first, below `before`.
    pub fn entries_within(&self, path: &Path, before: Option<i64>, limit: usize) -> Result<Vec<i64>> {
        /// A busy folder fills a page from so many entries, which saves sorting all of its own.
        const RECENT: i64 = 200;
        let (connection, [from, to]) = (self.connection(), below(path));
        let newest = |sql: &str| {
            let values = params![path.to_string_lossy(), from, to, before.unwrap_or(i64::MAX), limit];
            all(&connection, &format!("{sql} ORDER BY 1 DESC LIMIT ?5"), values, |row| row.get(0))
        };
        let places = ["path", "step ->> '$.from.path'"]
            .map(|place| [format!("{place} = ?1"), format!("{place} > ?2 AND {place} < ?3")])
            .concat();
        let mut ids: Vec<i64> = newest(&format!(
            "SELECT DISTINCT entry FROM steps INDEXED BY steps_by_entry WHERE ({})
             AND entry < ?4 AND entry > min(?4, (SELECT max(entry) FROM steps)) - {RECENT}",
            places.join(" OR ")
        ))?;
        let has_a_page = ids.len() == limit;
        for place in places.iter().filter(|_| !has_a_page) {
            let index = if place.starts_with("path") { "steps_by_path" } else { "steps_by_origin" };
            ids.extend(newest(&format!(
                "SELECT DISTINCT entry FROM steps INDEXED BY {index} WHERE {place} AND entry < ?4"
            ))?);
        }
        ids.extend(newest(
            "SELECT id FROM activity INDEXED BY activity_unsettled WHERE unsettled AND id < ?4",
        )?);
        ids.sort_unstable_by(|a, b| b.cmp(a));
        ids.dedup();
        ids.truncate(limit);
        Ok(ids)
    }

    pub fn entry(&self, id: i64) -> Result<Option<Activity>> {
        Ok(all(&self.connection(), &format!("SELECT {COLUMNS} FROM activity WHERE id = ?"), [id], activity)?
            .pop())
    }

    /// `None` for a call that was cut off, is still running, or was recorded in format 1.
    pub fn effects(&self, id: i64) -> Result<Option<Vec<Effect>>> {
        let sql = "SELECT effects FROM activity WHERE id = ? AND effects IS NOT NULL";
        let stored: Option<Vec<Stored<String, Problem>>> =
            all(&self.connection(), sql, [id], |row| json(row, "effects"))?.pop();
        let effect = |(
            act,
            state,
            path,
            from,
            subject,
            is_folder,
            is_part,
            [before, after],
            step,
            problem,
        ): Stored<_, _>| {
            Effect { act, state, path, from, subject, is_folder, is_part, before, after, step, problem }
        };
        Ok(stored.map(|stored| stored.into_iter().map(effect).collect()))
    }

    /// Calls that changed something at or after `time` and still stand, the latest change first.
    /// Undos are left out, so that undoing again walks further back.
    pub fn standing_changes(&self, time: i64, limit: u32) -> Result<Vec<Activity>> {
        self.standing("kind != 'undo'", time, limit)
    }

    /// With the undos, but not the clearing up after a crash.
    pub fn standing_since(&self, time: i64) -> Result<Vec<Activity>> {
        self.standing("tool != 'recovery'", time, u32::MAX)
    }

    fn standing(&self, condition: &str, time: i64, limit: u32) -> Result<Vec<Activity>> {
        let sql = format!(
            "SELECT {COLUMNS} FROM activity WHERE last_step IS NOT NULL AND time >= ? AND {condition}
             AND undo IN ('available', 'expired') ORDER BY last_step DESC LIMIT ?"
        );
        all(&self.connection(), &sql, params![time, limit], activity)
    }
}

fn stored(effect: &Effect) -> Stored<&str, &Problem> {
    let Effect { act, state, path, from, subject, is_folder, is_part, before, after, step, problem } = effect;
    (
        *act,
        *state,
        path,
        from.as_deref(),
        subject.as_deref(),
        *is_folder,
        *is_part,
        [*before, *after],
        *step,
        problem.as_ref(),
    )
}

/// Adds an entry, or with an `id` updates one, and returns its id.
pub(super) fn save(
    connection: &Connection,
    id: Option<i64>,
    record: &Record,
    effects: &[Effect],
) -> Result<i64> {
    let Record { time, actor, tool, kind, outcome, summary, paths, explanation } = record;
    let (listed, unlisted) = paths.split_at(paths.len().min(MOST_PATHS_LISTED));
    let remedy =
        effects.iter().find_map(|effect| effect.problem.as_ref()).and_then(|problem| problem.remedy.as_ref());
    let effects = if effects.is_empty() {
        None
    } else {
        Some(serde_json::to_string(&Vec::from_iter(effects.iter().map(stored)))?)
    };
    run(
        connection,
        "INSERT INTO activity (id, time, actor, tool, kind, outcome, summary, paths, explanation, remedy, all_paths, effects)
         VALUES (?1, ?2, ?3, ?4, ?5, ?6, ?7, ?8, ?9, ?10, ?11, ?12)
         ON CONFLICT DO UPDATE SET kind = ?5, outcome = ?6, summary = ?7, paths = ?8, explanation = ?9,
         remedy = ?10, all_paths = ?11, effects = ?12",
        params![
            id,
            time,
            actor,
            tool,
            name_of(kind)?,
            name_of(outcome)?,
            summary,
            serde_json::to_string(listed)?,
 explanation, remedy.map(serde_json::to_string).transpose()?, (!unlisted.is_empty()).then(|| paths.join("\n")), effects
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
        partly_undone: row.get("partly_undone")?,
        remedy: row.get::<_, Option<String>>("remedy")?.and_then(|remedy| serde_json::from_str(&remedy).ok()),
    })
}
