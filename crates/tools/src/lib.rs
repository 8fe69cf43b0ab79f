//! Porchlight's MCP tools: thin adapters from JSON arguments to the engine, and back to a reply.
//!
//! Start at [`call`], which answers any tool, and [`listing`], which describes a set of them.
//! A tool is one struct: its fields are the arguments, its doc comments are what the model reads,
//! and its `Tool::run` does the translating. Each is in the file of its name, in the folder of what it does.

mod arguments;
mod browsing;
mod catalog;
mod changing;
mod envelope;
mod finding;
mod manual;
mod other;
mod paging;
mod reading;
mod reply;
mod schema;
pub mod time;
mod tool;
mod undoing;

use std::path::PathBuf;
use std::sync::Arc;

use porchlight_engine::{Caller, Code, Control, Engine, Error, Intent, words};
use serde::{Deserialize, Serialize};
use serde_json::{Map, Value};

pub use catalog::{INSTRUCTIONS, Toolset, listing};
pub use envelope::with_notice;
pub use finding::search_documents::tell_hit;
pub use manual::manual;
pub use reading::convert_to_markdown as mdify;
pub use reply::{Block, Reply};
use tool::Context;
pub use undoing::undo::{tell_undo, undo_target};

/// One tool call, with all that its answer depends on, so that any process can answer it.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Request {
    pub tool: String,
    pub arguments: Map<String, Value>,
    pub caller: Caller,
    pub options: Options,
}

/// How the server that was asked is set up.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct Options {
    /// Milliseconds since the Unix epoch.
    pub started: i64,
    pub chat_server_url: Option<String>,
    pub mdify_cache_dir: Option<PathBuf>,
}

/// Answers a call to any tool, listed or not. A failure is a reply too.
pub fn call(engine: &Arc<Engine>, request: &Request, control: Arc<Control>) -> Reply {
    let Some(tool) = catalog::find(&request.tool) else {
        let name = words::clipped(&request.tool, 100);
        return Reply::error(format!("Error: Unknown tool: {name}. List the tools to see which there are."));
    };
    let intent = Intent { tool: tool.about.name, act: tool.act, paths: arguments::paths(&request.arguments) };
    let answered = engine.serve_intent(&request.caller, &intent, control, |call| {
        let limit = call.limits().payload_bytes;
        if request.arguments.values().map(arguments::weight).sum::<u64>() > limit {
            let limit = words::size(limit);
            let message = format!(
                "The request is over the limit of {limit}. Write in parts, with write_mode \"append\"."
            );
            return Err(Error::new(Code::LimitExceeded, message));
        }
        let arguments = arguments::normalised(request.arguments.clone(), tool.schema());
        (tool.run)(&Context { call, tool: tool.about.name, arguments: &arguments, options: &request.options })
    });
    answered.unwrap_or_else(|error| failure(&request.tool, &error))
}

/// A failure of the whole call, in the shape that the tool's callers expect.
pub fn failure(tool: &str, error: &Error) -> Reply {
    catalog::find(tool).map_or_else(|| Reply::error(error.to_string()), |tool| (tool.failure)(error))
}

/// The answer to a change that outlasts its call and goes on as the history's `entry`.
pub fn still_running(tool: &str, entry: i64) -> Reply {
    let message = format!(
        "This is taking long and is still running, as history ID {entry}. Do not repeat it. Call `history` to see when it has finished. If that ID is no longer listed, it failed and changed nothing."
    );
    match tool {
        "write" | "archive" => Reply::json(
            &serde_json::json!({ "tool_name": tool, "status": "running", "undo_id": entry, "message": message }),
        ),
        _ => Reply::text(message),
    }
}
