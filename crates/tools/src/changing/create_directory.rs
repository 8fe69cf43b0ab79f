use super::one_action::apply;
use crate::Reply;
use crate::Toolset::Fileport;
use crate::tool::{About, Context, Effect, Tool};
use porchlight_engine::Result;
use porchlight_engine::actions::Action;
use schemars::JsonSchema;
use serde::Deserialize;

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
