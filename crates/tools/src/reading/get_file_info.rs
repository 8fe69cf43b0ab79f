use crate::Reply;
use crate::Toolset::Fileport;
use crate::reply::present;
use crate::time::iso;
use crate::tool::{About, Context, Effect, Tool};
use porchlight_engine::{Kind, Result, words};
use schemars::JsonSchema;
use serde::Deserialize;
use serde_json::json;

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
            "onlineOnly": stat.online_only.then_some(true),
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
