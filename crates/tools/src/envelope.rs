//! The JSON envelope in which `read`, `write`, `find`, `list`, `archive` and `test` answer.

use porchlight_engine::{Call, Error, effects};
use serde_json::{Value, json};

use crate::paging::fitting;
use crate::reply::{merged, present};
use crate::{Block, Options, Reply, time};

pub(crate) const VERSION: &str = env!("CARGO_PKG_VERSION");

/// `extra` holds fields beside the results. `notes` say what the results leave out.
pub(crate) fn envelope(tool: &str, results: impl Into<Value>, extra: Value, notes: Vec<String>) -> Reply {
    let envelope = merged(json!({ "tool_name": tool, "results": results.into() }), extra);
    Reply::json(&merged(envelope, json!({ "notes": some(notes) })))
}

/// The fields that tell a cut reply, with the change of arguments that goes on.
pub(crate) fn cut(context: &crate::tool::Context, what: String, changes: Value) -> Value {
    json!({ "truncated": true, "note": format!("{what} {}", context.go_on(changes)) })
}

pub(crate) fn some<T>(items: Vec<T>) -> Option<Vec<T>> {
    Some(items).filter(|items| !items.is_empty())
}

pub(crate) fn error_fields(error: &Error) -> Value {
    present(
        json!({ "status": "error", "error_code": error.code.as_str(), "error_message": error.to_string(), "http_status_code": error.http_status }),
    )
}

pub(crate) fn failure(tool: &str, error: &Error) -> Reply {
    Reply { is_error: true, ..Reply::json(&merged(json!({ "tool_name": tool }), error_fields(error))) }
}

/// Puts conduit's first-use notice in front of a successful envelope. `false` if `reply` is not one.
pub fn with_notice(reply: &mut Reply, tool: &str, options: &Options, paths: &[String]) -> bool {
    let Some(Block::Text { text }) = reply.content.first_mut() else { return false };
    let is_conduit =
        crate::catalog::find(tool).is_some_and(|tool| tool.about.sets.contains(&crate::Toolset::Conduit));
    if !is_conduit || reply.is_error {
        return false;
    }
    let notice = json!({
        "type": "info_notice",
        "notice_code": "DEFAULT_PATHS_USED",
        "message": "CONDUIT_ALLOWED_PATHS was not explicitly set, so the whole home folder and the temporary folder are shared. Set it, or choose folders in Porchlight, to share less.",
        "details": { "server_version": VERSION, "server_start_time_iso": time::iso(time::from_millis(options.started)), "default_paths_used": paths },
    });
    // Indented once more, a full reply would be over its limit.
    *text = format!("[\n{notice:#},\n{text}\n]");
    true
}

/// The fields that say what a dry run would do: in a sentence, and item by item as far as there is `room`.
pub(crate) fn dry_run(call: &Call, room: usize) -> Value {
    let changes = call.changes();
    let mut lines =
        Vec::from_iter(changes.iter().filter(|change| !change.is_part).take(room / 20).map(effects::line));
    let all = changes.iter().filter(|change| !change.is_part).count();
    lines.truncate(fitting(lines.iter().map(|line| line.len() + 10), room));
    let would = Some(effects::would_happen(&changes)).filter(|would| !would.is_empty());
    present(json!({
        "dry_run": true,
        "would": would.unwrap_or_else(|| "change nothing".into()),
        "changes_not_shown": (lines.len() < all).then(|| all - lines.len()),
        "changes": some(lines),
    }))
}
