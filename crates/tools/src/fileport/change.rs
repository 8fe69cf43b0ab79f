use porchlight_engine::Result;
use porchlight_engine::actions::{Action, Conflict, Contents, Put, Transfer, WriteMode};
use porchlight_engine::edit::Replacement;
use schemars::JsonSchema;
use serde::Deserialize;

use crate::Reply;
use crate::Toolset::{Everyday, Fileport};
use crate::reply::noted;
use crate::tool::{About, Context, Effect, Tool};

fn apply(context: &Context, action: &Action, success: String) -> Result<Reply> {
    Ok(Reply::text(noted(success, context.call.apply_one(action)?.notes)))
}

/// Create a file on the user's computer, or replace all of one. It can be undone. To change part of a file, use
/// edit_file. Markdown written to a .docx name, or tables to a .xlsx name, become a real document.
/// Example: {"path":"notes.txt","content":"Buy leeks"}
#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub(crate) struct WriteFile {
    path: String,
    content: String,
    /// Needed only to replace an existing Word or Excel file
    #[serde(default)]
    overwrite: bool,
}

impl Tool for WriteFile {
    const ABOUT: About = About { name: "write_file", effect: Effect::Changes, sets: &[Fileport] };

    fn run(self, context: &Context) -> Result<Reply> {
        let success = format!("Wrote {}", self.path);
        let put = Put {
            path: self.path,
            contents: Contents::Text(self.content),
            mode: WriteMode::Overwrite,
            replace_document: self.overwrite,
            formulas: false,
        };
        apply(context, &Action::Put(put), success)
    }
}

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
        Ok(Reply::text(format!(
            "{outcome} {} edit(s) to {}\n\n{}",
            replacements.len(),
            self.path,
            context.fenced(&diff, context.room())
        )))
    }
}

/// Make a folder on the user's computer, with any missing above it. Example: {"path":"Taxes/2026"}
#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub(crate) struct CreateDirectory {
    path: String,
}

impl Tool for CreateDirectory {
    const ABOUT: About = About { name: "create_directory", effect: Effect::Adds, sets: &[Fileport] };

    fn run(self, context: &Context) -> Result<Reply> {
        let success = format!("Created directory {}", self.path);
        apply(context, &Action::MakeFolder { path: self.path, parents: true }, success)
    }
}

/// Move or rename a file or folder on the user's computer. It can be undone.
/// Example: {"source":"scan.pdf","destination":"Taxes/receipt.pdf"}
#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub(crate) struct MoveFile {
    source: String,
    destination: String,
    /// Replace a file that is in the way
    #[serde(default)]
    overwrite: bool,
}

impl Tool for MoveFile {
    const ABOUT: About = About { name: "move_file", effect: Effect::Changes, sets: &[Fileport] };

    fn run(self, context: &Context) -> Result<Reply> {
        let Self { source, destination, overwrite } = self;
        let success = format!("Moved {source} to {destination}");
        let conflict = if overwrite { Conflict::Replace } else { Conflict::Refuse };
        apply(
            context,
            &Action::Move(Transfer {
                source,
                destination,
                conflict,
                folder_goes_inside: false,
                name_pattern: None,
            }),
            success,
        )
    }
}
