use porchlight_api::{Access, FolderState};
use porchlight_engine::find::{Excludes, NamePattern, Query};
use porchlight_engine::{Folder, Kind, Result, words};
use schemars::JsonSchema;
use serde::Deserialize;
use serde_json::json;

use crate::Reply;
use crate::Toolset::{Everyday, Fileport};
use crate::reply::{noted, present};
use crate::time::iso;
use crate::tool::{About, Context, Effect, Tool};

/// Find files on the user's computer by name, at any depth and in any letter case. It does not look inside them.
/// Example: {"path":"~/Documents","pattern":"*.pdf"}
#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields, rename_all = "camelCase")]
pub(crate) struct SearchFiles {
    path: String,
    /// A glob, or part of a name
    pattern: String,
    /// Globs for names or relative paths to leave out
    #[serde(default)]
    exclude_patterns: Vec<String>,
    /// Matches to pass over
    #[serde(default)]
    offset: usize,
}

impl Tool for SearchFiles {
    const ABOUT: About = About { name: "search_files", effect: Effect::Reads, sets: &[Fileport] };

    fn run(self, context: &Context) -> Result<Reply> {
        let query = Query {
            depth: usize::MAX,
            kind: Some(Kind::File),
            names: vec![NamePattern::new(&self.pattern, false)?],
            excludes: Excludes::new(&self.exclude_patterns)?,
            enough: self.offset.saturating_add(context.room() / 16),
            ..Query::default()
        };
        let found = context.call.find(&self.path, query)?;
        let mut notes = found.gaps.notes(false);
        if found.hits.is_empty() {
            notes.insert(0, "No matches found. Only names were checked: to search the contents of files, use search_documents or find.".into());
        }
        let lines = found
            .hits
            .iter()
            .skip(self.offset)
            .map(|hit| words::one_line(&hit.details.path.to_string_lossy()))
            .collect();
        Ok(Reply::text(context.page_of_lines(lines, self.offset, found.stopped_early, notes)))
    }
}

/// Size, dates and permissions of a file or folder on the user's computer, and when a photo was taken.
/// Example: {"path":"photo.heic"}
#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub(crate) struct GetFileInfo {
    path: String,
}

impl Tool for GetFileInfo {
    const ABOUT: About = About { name: "get_file_info", effect: Effect::Reads, sets: &[Fileport] };

    fn run(self, context: &Context) -> Result<Reply> {
        let details = context.call.local_details(&self.path)?;
        let stat = &details.stat;
        Ok(Reply::json(&present(json!({
            "name": words::name(&details.path),
            "path": details.path.to_string_lossy(),
            "size": stat.len,
            "created": iso(stat.created.unwrap_or(stat.modified)),
            "modified": iso(stat.modified),
            "accessed": iso(stat.accessed.unwrap_or(stat.modified)),
            "isDirectory": stat.kind == Kind::Folder,
            "isFile": stat.kind == Kind::File,
            "type": porchlight_engine::find::kind_name(stat.kind),
            "permissions": permissions(stat.mode),
            "dateTaken": details.taken,
        }))))
    }
}

/// Such as "rw-r--r--".
pub(crate) fn permissions(mode: u32) -> String {
    "rwxrwxrwx"
        .chars()
        .enumerate()
        .map(|(index, letter)| if mode & (0o400 >> index) == 0 { '-' } else { letter })
        .collect()
}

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
