use super::one_action::apply;
use crate::Reply;
use crate::Toolset::Fileport;
use crate::tool::{About, Context, Effect, Tool};
use porchlight_engine::Result;
use porchlight_engine::actions::{Action, Contents, Put, WriteMode};
use schemars::JsonSchema;
use serde::Deserialize;

/// Create a file on the user's computer, or replace all of one. It can be undone. To change part of a file, use
/// edit_file. Markdown written to a .docx or .pdf name, or tables to a .xlsx name, become a real document.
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
            checksum: None,
        };
        apply(context, &Action::Put(put), success)
    }
}
