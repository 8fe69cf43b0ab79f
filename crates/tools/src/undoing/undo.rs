use crate::Toolset::Everyday;
use crate::tool::{About, Context, Effect, Tool};
use crate::{Reply, time};
use porchlight_api::{Act, UndoReport};
use porchlight_engine::{Error, Result, UndoTarget, words};
use schemars::JsonSchema;
use serde::Deserialize;

/// Take back one call's changes on the user's computer: the latest, or the one with this id, or every call
/// since a time. An undo can itself be undone.
/// Example: {"id":12}
#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub(crate) struct Undo {
    #[serde(alias = "undo_id")]
    id: Option<i64>,
    /// Local time of day, ISO 8601, or like "10 minutes ago"
    since: Option<String>,
}

impl Tool for Undo {
    const ABOUT: About = About { name: "undo", effect: Effect::Changes, sets: &[Everyday] };
    const ACT: Act = Act::Undo;

    fn run(self, context: &Context) -> Result<Reply> {
        let report = context.call.undo(undo_target(self.id, self.since.as_deref())?)?;
        Ok(Reply::text(tell_undo(&report)))
    }
}

pub fn undo_target(id: Option<i64>, since: Option<&str>) -> Result<UndoTarget> {
    match (id, since) {
        (None, None) => Ok(UndoTarget::Latest),
        (Some(id), None) => Ok(UndoTarget::Entry(id)),
        (None, Some(since)) => Ok(UndoTarget::Since(time::parse(since, "since")?.as_millisecond())),
        (Some(_), Some(_)) => Err(Error::invalid("Give `id` or `since`, not both.")),
    }
}

pub fn tell_undo(report: &UndoReport) -> String {
    const MOST_CONFLICTS: usize = 40;
    let ids: Vec<_> = report.undone.iter().map(i64::to_string).collect();
    let (ids, reversed) = (words::some_of(&ids, 20), words::count(report.restored, "change"));
    let mut lines = vec![match (report.undone.is_empty(), report.conflicts.is_empty()) {
        (true, _) => "Nothing was put back.".to_owned(),
        (false, true) => format!("Undid ID {ids}: {reversed} reversed."),
        (false, false) => {
            format!(
                "Undid ID {ids}: {reversed} reversed, but see below. Anything not put back stays undoable."
            )
        }
    }];
    lines.extend(
        report
            .conflicts
            .iter()
            .take(MOST_CONFLICTS)
            .map(|conflict| format!("Conflict: {}", words::clipped(conflict, 600))),
    );
    if report.conflicts.len() > MOST_CONFLICTS {
        lines
            .push(format!("And {}.", words::count(report.conflicts.len() - MOST_CONFLICTS, "more conflict")));
    }
    lines.extend(report.id.map(|id| format!("To have it all back, undo ID {id}.")));
    lines.join("\n")
}
