use super::one_action::apply;
use crate::Reply;
use crate::Toolset::Fileport;
use crate::tool::{About, Context, Effect, Tool};
use porchlight_engine::Result;
use porchlight_engine::actions::{Action, Conflict, Transfer};
use schemars::JsonSchema;
use serde::Deserialize;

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
                by_date: None,
            }),
            success,
        )
    }
}
