use crate::Toolset::Everyday;
use crate::paging::fitting;
use crate::reply::noted;
use crate::tool::{About, Context, Effect, Tool};
use crate::{Reply, time};
use porchlight_api::{ChangeKind, FileChange, Outcome, UndoState};
use porchlight_engine::{HistoryEntry, Result, words};
use schemars::JsonSchema;
use serde::Deserialize;
use serde_json::json;

/// Changes that Porchlight made on the user's computer, newest first, with their IDs for undo. For files the
/// user changed, use find.
/// Example: {"path":"Budget.xlsx"}
#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub(crate) struct History {
    /// Only this file or folder
    path: Option<String>,
    limit: Option<usize>,
    /// Only IDs below this
    before: Option<i64>,
}

impl Tool for History {
    const ABOUT: About = About { name: "history", effect: Effect::Reads, sets: &[Everyday] };

    fn run(self, context: &Context) -> Result<Reply> {
        let limit = self.limit.unwrap_or(20).clamp(1, 500);
        let entries = context.call.history(self.path.as_deref(), self.before, limit + 1)?;
        let lines: Vec<_> = entries.iter().take(limit).map(describe).collect();
        let shown = fitting(lines.iter().map(|line| line.len() + 1), context.room());
        let note = match &entries[..shown] {
            [] => Some("No changes are on record here.".to_owned()),
            [.., last] => (shown < entries.len()).then(|| {
                format!("There are older changes. {}", context.go_on(json!({ "before": last.activity.id })))
            }),
        };
        let is_a_move = |entry: &HistoryEntry| {
            entry.changes.first().is_some_and(|change| change.kind == ChangeKind::Moved)
        };
        let moved = (self.path.is_some() && entries[..shown].iter().any(is_a_move))
            .then(|| "What happened before or after a move is listed under the other path.".to_owned());
        Ok(Reply::text(noted(lines[..shown].join("\n"), moved.into_iter().chain(note))))
    }
}

fn describe(HistoryEntry { activity, changes }: &HistoryEntry) -> String {
    let state = match (activity.outcome, activity.undo) {
        (Outcome::Running, _) => " (still running)",
        (_, UndoState::Undone) => " (undone)",
        (_, UndoState::Expired) => " (can no longer be undone)",
        _ if activity.partly_undone => " (partly undone)",
        (Outcome::Partial | Outcome::Failed | Outcome::Refused, _) => " (did not all succeed)",
        _ => "",
    };
    let changes: Vec<_> = changes.iter().map(change).collect();
    let when = time::local(time::from_millis(activity.time));
    words::one_line(&format!(
        "ID {} | {when} | {}{state} | {}",
        activity.id,
        activity.sentence(),
        words::some_of(&changes, 3)
    ))
}

fn change(FileChange { kind, path, from, .. }: &FileChange) -> String {
    match kind {
        ChangeKind::Created => format!("created {path}"),
        ChangeKind::Edited => format!("edited {path}"),
        ChangeKind::Moved => format!("moved {} to {path}", from.as_deref().unwrap_or_default()),
        ChangeKind::Deleted => format!("deleted {path}"),
        ChangeKind::Restored => format!("restored {path}"),
        ChangeKind::Touched => format!("touched {path}"),
    }
}
