use porchlight_api::Act;
use porchlight_engine::find::Excludes;
use porchlight_engine::list::{Entry, Listing};
use porchlight_engine::{Kind, Result, words};
use schemars::JsonSchema;
use serde::Deserialize;
use serde_json::{Value, json};

use crate::Reply;
use crate::Toolset::Fileport;
use crate::paging::{fitting, json_size};
use crate::reply::present;
use crate::tool::{About, Context, Effect, Tool};

/// A folder on the user's computer as a JSON tree, as deep as fits in one reply.
/// Example: {"path":"project","excludePatterns":["*.log"]}
#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields, rename_all = "camelCase")]
pub(crate) struct DirectoryTree {
    path: String,
    /// Globs for names or relative paths to leave out
    #[serde(default)]
    exclude_patterns: Vec<String>,
}

impl Tool for DirectoryTree {
    const ABOUT: About = About { name: "directory_tree", effect: Effect::Reads, sets: &[Fileport] };
    const ACT: Act = Act::List;

    fn run(self, context: &Context) -> Result<Reply> {
        let node = |entry: &Entry| {
            let kind = if entry.details.stat.kind == Kind::Folder { "directory" } else { "file" };
            json!({ "name": words::name(&entry.details.path), "type": kind })
        };
        let size = |entry: &Entry| {
            json_size(&node(entry), 2 * entry.depth + 2)
                + if entry.is_opened { 40 + 8 * entry.depth } else { 0 }
        };
        let listing = Listing {
            depth: context.call.limits().max_depth(),
            excludes: Excludes::new(&self.exclude_patterns)?,
            limit: context.room() / 50,
            ..Listing::default()
        };
        let (listed, depth) = context.call.list_as_deep_as_fits(&self.path, listing, |entries| {
            entries.iter().map(size).sum::<usize>() <= context.room()
        })?;
        let shown = fitting(listed.entries.iter().map(size), context.room());
        let mut notes = listed.notes();
        if listed.has_more || shown < listed.entries.len() {
            notes.push(format!(
                "Truncated after {shown} entries. For the rest, call list_directory with {}",
                json!({ "path": self.path, "offset": shown })
            ));
        }
        if listed.skipped.too_deep > 0 {
            let (levels, folders) =
                (words::count(depth + 1, "level"), words::count(listed.skipped.too_deep, "folder"));
            notes.push(format!("Truncated to {levels}: skipped the contents of {folders}, shown without `children`. Ask for one by its path."));
        }
        let (children, notes) =
            (nested(&listed.entries[..shown], &node), Some(notes).filter(|notes| !notes.is_empty()));
        Ok(Reply::json(&present(
            json!({ "name": words::name(&listed.folder), "type": "directory", "children": children, "notes": notes }),
        )))
    }
}

/// Puts each entry in the `children` of its folder. One whose folder is not among them stays at the top.
pub(crate) fn nested(mut entries: &[Entry], node: &dyn Fn(&Entry) -> Value) -> Vec<Value> {
    let mut nodes = Vec::new();
    while let Some((entry, rest)) = entries.split_first() {
        let (inside, after) = rest.split_at(rest.iter().take_while(|next| next.depth > entry.depth).count());
        let mut value = node(entry);
        if entry.is_opened {
            value["children"] = nested(inside, node).into();
        }
        nodes.push(value);
        entries = after;
    }
    nodes
}
