use crate::Reply;
use crate::Toolset::{Everyday, Fileport};
use crate::reply::noted;
use crate::tool::{About, Context, Effect, Tool};
use porchlight_api::{Access, FolderState};
use porchlight_engine::{Folder, Result};
use schemars::JsonSchema;
use serde::Deserialize;

/// The folders on the user's computer that they have shared. Start here.
#[derive(Deserialize, JsonSchema)]
pub(crate) struct ListAllowedDirectories {}

impl Tool for ListAllowedDirectories {
    const ABOUT: About =
        About { name: "list_allowed_directories", effect: Effect::Reads, sets: &[Everyday, Fileport] };

    fn run(self, context: &Context) -> Result<Reply> {
        let folders = context.call.survey_folders()?;
        let remark = |(folder, state): &(Folder, FolderState)| {
            let remark = match (state, folder.access) {
                (FolderState::Unavailable, _) => "is unavailable until its disk or share is connected again",
                (FolderState::BlockedByMacos, _) => {
                    "is blocked by macOS; the person can allow Porchlight in System Settings > Privacy & Security > Files & Folders"
                }
                (FolderState::Denied, _) => "cannot be opened, because the system does not permit it",
                (FolderState::Ready, Access::ReadOnly) => "is read-only",
                (FolderState::Ready, Access::Ask) => "asks the person before each change",
                (FolderState::Ready, Access::ReadWrite) => return None,
            };
            Some(format!("{} {remark}.", folder.path.display()))
        };
        let none = folders
            .is_empty()
            .then(|| "No folder is shared. Ask the person to open Porchlight and choose one.".to_owned());
        let paths: Vec<_> = folders.iter().map(|(folder, _)| folder.path.to_string_lossy()).collect();
        Ok(Reply::text(noted(paths.join("\n"), folders.iter().filter_map(remark).chain(none))))
    }
}
