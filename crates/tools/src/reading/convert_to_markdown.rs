//! mdify's tool and Claude Code's hooks, which point a read at a Markdown copy of a document.
//!
//! Invariant: nothing here answers `allow`, which would skip the user's own permission prompt, and
//! nothing here blocks a read or makes it need a permission that it did not.

use std::collections::BTreeSet;
use std::path::Path;
use std::sync::Arc;

use porchlight_engine::{Call, Caller, Engine, Error, Result};
use schemars::JsonSchema;
use serde::Deserialize;
use serde_json::{Map, Value, json};

use super::selection::selection;
use crate::Toolset::Mdify;
use crate::reply::{merged, present};
use crate::tool::{About, Context, Effect, Tool};
use crate::{Options, Reply};

const DOCUMENTS: [&str; 5] = ["pdf", "docx", "doc", "xlsx", "xls"];

/// Save a PDF, Word, Excel or CSV file on the user's computer as Markdown, and get the path of that copy in
/// updatedInput. Example: {"file_path":"~/Documents/Lease.pdf"}
#[derive(Deserialize, JsonSchema)]
pub(crate) struct ConvertToMarkdown {
    file_path: Option<String>,
    /// In place of file_path: the input of a Read, which holds it
    tool_input: Option<Map<String, Value>>,
}

impl Tool for ConvertToMarkdown {
    const ABOUT: About = About { name: "convert_to_markdown", effect: Effect::Reads, sets: &[Mdify] };

    fn run(self, context: &Context) -> Result<Reply> {
        let input = self.tool_input.map_or_else(|| json!({ "file_path": self.file_path }), Value::Object);
        let is_hook = context.arguments.get("hook_event_name").is_some();
        let path = input["file_path"].as_str().filter(|path| is_document(path, !is_hook));
        if path.is_some_and(|path| {
            may_need_a_new_permission(
                context.arguments,
                path,
                &context.call.copies_folder(context.options.mdify_cache_dir.as_deref()),
            )
        }) {
            return Ok(Reply::text(advice().to_string()));
        }
        let updated = path.map(|path| redirect(context.call, path, &input, context.options)).transpose()?;
        Ok(Reply::text(hook_output(updated).to_string()))
    }

    fn failure(_: &Error) -> Reply {
        Reply::text(hook_output(None).to_string())
    }
}

/// A CSV file that was read as a table could no longer be edited, so reads of it are left alone.
fn is_document(path: &str, csv_too: bool) -> bool {
    let extension = Path::new(path).extension().unwrap_or_default().to_string_lossy().to_lowercase();
    DOCUMENTS.contains(&extension.as_str()) || (csv_too && extension == "csv")
}

/// Claude Code checks the copy's path as it would any other. What it allows outside its working folder is not in
/// the event, so there a PDF, which it can read by itself, is left to it.
fn may_need_a_new_permission(event: &Value, path: &str, copies: &Path) -> bool {
    let Some(working_folder) = event["cwd"].as_str() else { return false };
    Path::new(path).extension().is_some_and(|extension| extension.eq_ignore_ascii_case("pdf"))
        && event["permission_mode"] != "bypassPermissions"
        && !copies.starts_with(working_folder)
}

fn advice() -> Value {
    let advice = "Porchlight's read_file gives this PDF as Markdown, which takes fewer tokens.";
    json!({ "hookSpecificOutput": { "hookEventName": "PreToolUse", "additionalContext": advice } })
}

fn redirect(call: &Call, path: &str, input: &Value, options: &Options) -> Result<Value> {
    let pages =
        input.get("pages").map(|pages| pages.as_str().map_or_else(|| pages.to_string(), str::to_owned));
    let copy = call.save_markdown_copy(
        path,
        &selection(pages.as_deref(), None, None, false)?,
        options.mdify_cache_dir.as_deref(),
    )?;
    Ok(merged(input.clone(), json!({ "file_path": copy.to_string_lossy(), "pages": null })))
}

fn hook_output(updated_input: Option<Value>) -> Value {
    json!({ "hookSpecificOutput": present(json!({ "hookEventName": "PreToolUse", "updatedInput": updated_input })) })
}

/// What `porchlight hook` prints for an event. `None` lets Claude Code go on as it would have.
pub fn hook(engine: &Arc<Engine>, caller: &Caller, options: &Options, event: &Value) -> Option<String> {
    // What Claude Code reads elsewhere is none of Porchlight's business, not even as a refusal.
    let is_ours = |path: &&str| engine.is_shared(&caller.scope, path);
    if let Some(prompt) = event["prompt"].as_str() {
        let mut seen = BTreeSet::new();
        let words = prompt.split_whitespace().map(|word| {
            word.trim_start_matches(['"', '\'', '`', '(', '@'])
                .trim_end_matches(|c: char| !c.is_alphanumeric())
        });
        let paths = words.filter(|word| {
            (word.starts_with("~/") || Path::new(word).is_absolute())
                && is_document(word, true)
                && seen.insert(*word)
        });
        let convert =
            |path| engine.serve(caller, "hook", Arc::default(), |call| call.markdown_copy(path)).ok();
        return paths
            .filter(is_ours)
            .filter_map(convert)
            .reduce(|all, next| format!("{all}\n\n---\n\n{next}"));
    }
    let is_read = event["tool_name"].as_str().is_none_or(|tool| tool == "Read")
        && event["hook_event_name"].as_str().is_none_or(|name| name == "PreToolUse");
    let path = event["tool_input"]["file_path"]
        .as_str()
        .filter(|path| is_read && is_document(path, false))
        .filter(is_ours)?;
    if may_need_a_new_permission(event, path, &engine.copies_folder(options.mdify_cache_dir.as_deref())) {
        return Some(advice().to_string());
    }
    let updated = engine
        .serve(caller, "hook", Arc::default(), |call| redirect(call, path, &event["tool_input"], options))
        .ok()?;
    Some(hook_output(Some(updated)).to_string())
}
