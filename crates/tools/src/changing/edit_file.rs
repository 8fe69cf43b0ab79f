use crate::Toolset::{Everyday, Fileport};
use crate::reply::{Reply, noted};
use crate::tool::{About, Context, Effect, Tool};
use porchlight_engine::Result;
use porchlight_engine::edit::Replacement;
use schemars::JsonSchema;
use serde::Deserialize;

/// Replace exact text in a text file on the user's computer; returns a diff. Each oldText must occur once, unless
/// replaceAll. All edits land or none. Example: {"path":"todo.md","edits":[{"oldText":"May","newText":"June"}]}
#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields, rename_all = "camelCase")]
pub(crate) struct EditFile {
    path: String,
    edits: Vec<Edit>,
    #[serde(default)]
    dry_run: bool,
}

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields, rename_all = "camelCase")]
struct Edit {
    old_text: String,
    new_text: String,
    #[serde(default)]
    replace_all: bool,
}

impl Tool for EditFile {
    const ABOUT: About = About { name: "edit_file", effect: Effect::Changes, sets: &[Everyday, Fileport] };

    fn run(self, context: &Context) -> Result<Reply> {
        let replacements: Vec<_> = self
            .edits
            .into_iter()
            .map(|edit| Replacement { old: edit.old_text, new: edit.new_text, all: edit.replace_all })
            .collect();
        let diff = context.call.edit_text(&self.path, &replacements, self.dry_run)?;
        let outcome = if self.dry_run { "Dry run, nothing written: would apply" } else { "Applied" };
        let text = format!(
            "{outcome} {} edit(s) to {}\n\n{}",
            replacements.len(),
            self.path,
            context.fenced(&diff, context.room())
        );
        Ok(Reply::text(noted(text, context.call.notes())))
    }
}
