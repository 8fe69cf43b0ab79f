use porchlight_engine::list::{Entry, Listing};
use porchlight_engine::{Error, Result, words};
use schemars::JsonSchema;
use serde::Deserialize;
use serde_json::{Value, json};

use super::directory_tree::nested;
use crate::Toolset::Conduit;
use crate::arguments::required;
use crate::browsing::entry;
use crate::envelope::{VERSION, cut, envelope};
use crate::paging::{fitting, json_size};
use crate::reply::merged;
use crate::tool::{About, Context, Effect, Tool};
use crate::{Reply, time};

/// List a folder on the user's computer with full details, or report on this server or a disk's free space.
/// Example: {"operation":"entries","path":"~/Documents","recursive_depth":1}
#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub(crate) struct List {
    #[schemars(extend("enum" = ["entries", "system_info"]))]
    operation: String,
    path: Option<String>,
    /// Levels below the folder's own entries; negative for as deep as allowed
    #[serde(default)]
    recursive_depth: i64,
    /// Give each folder the total of what it holds
    #[serde(default)]
    calculate_recursive_size: bool,
    info_type: Option<Info>,
    /// Entries to pass over
    #[serde(default)]
    offset: usize,
}

#[derive(Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
enum Info {
    ServerCapabilities,
    FilesystemStats,
}

impl Tool for List {
    const ABOUT: About = About { name: "list", effect: Effect::Reads, sets: &[Conduit] };

    fn run(self, context: &Context) -> Result<Reply> {
        match self.operation.as_str() {
            "entries" => self.entries(context),
            "system_info" => Ok(envelope("list", self.system_info(context)?, Value::Null, Vec::new())),
            _ => Err(Error::invalid(
                "`operation` is not one that list has. Use \"entries\" or \"system_info\".",
            )),
        }
    }

    fn failure(error: &Error) -> Reply {
        crate::envelope::failure("list", error)
    }
}

impl List {
    fn entries(self, context: &Context) -> Result<Reply> {
        let (asked, allowed) =
            (usize::try_from(self.recursive_depth).unwrap_or(usize::MAX), context.call.limits().max_depth());
        let listing = Listing {
            depth: asked.min(allowed),
            skip: self.offset,
            limit: context.room() / 250,
            folder_sizes: self.calculate_recursive_size,
            ..Listing::default()
        };
        let listed = context.call.list(&self.path.unwrap_or_default(), &listing)?;
        let node = |entry: &Entry| {
            let total = entry
                .total
                .map(|(bytes, gap)| json!({ "size_bytes": bytes, "recursive_size_calculation_note": gap }));
            merged(entry::describe(&entry.details), total.unwrap_or_default())
        };
        let mut notes = listed.notes();
        if asked > allowed && listed.skipped.too_deep > 0 {
            notes.push(format!(
                "Skipped the contents of {} at the depth limit.",
                words::count(listed.skipped.too_deep, "folder")
            ));
        }
        let sizes = listed
            .entries
            .iter()
            .map(|entry| json_size(&node(entry), 2 * entry.depth + 2) + 30 + 8 * entry.depth);
        let shown = fitting(sizes, context.room().saturating_sub(notes.concat().len()));
        let next = self.offset + shown;
        let cut = (listed.has_more || shown < listed.entries.len()).then(|| {
            cut(context, format!("Cut after {}.", words::count(next, "item")), json!({ "offset": next }))
        });
        Ok(envelope("list", nested(&listed.entries[..shown], &node), cut.unwrap_or_default(), notes))
    }

    fn system_info(self, context: &Context) -> Result<Value> {
        let limits = context.call.limits();
        let folders: Vec<_> =
            context.call.folders().iter().map(|folder| folder.path.to_string_lossy()).collect();
        Ok(match (required(self.info_type, "info_type")?, self.path) {
            (Info::ServerCapabilities, _) => json!({
                "server_version": VERSION,
                "active_configuration": {
                    "HTTP_TIMEOUT_MS": limits.http_timeout_ms,
                    "MAX_PAYLOAD_SIZE_BYTES": limits.payload_bytes,
                    "MAX_FILE_READ_BYTES": limits.read_bytes,
                    "MAX_FILE_READ_BYTES_FIND": limits.find_bytes,
                    "MAX_URL_DOWNLOAD_BYTES": limits.download_bytes,
                    "IMAGE_COMPRESSION_THRESHOLD_BYTES": limits.image_threshold_bytes,
                    "IMAGE_COMPRESSION_QUALITY": limits.image_quality,
                    "DEFAULT_CHECKSUM_ALGORITHM": limits.checksum,
                    "MAX_RECURSIVE_DEPTH": limits.depth,
                    "RECURSIVE_SIZE_TIMEOUT_MS": limits.size_timeout_ms,
                    "ALLOWED_PATHS": folders,
                },
                "supported_checksum_algorithms": ["md5", "sha1", "sha256", "sha512"],
                "supported_archive_formats": ["zip", "tar.gz", "tgz", "tar"],
                "default_checksum_algorithm": limits.checksum,
                "max_recursive_depth": limits.depth,
            }),
            (Info::FilesystemStats, Some(path)) => {
                let (path, space) = context.call.disk_space(&path)?;
                json!({
                    "path_queried": path.to_string_lossy(),
                    "total_bytes": space.total,
                    "free_bytes": space.free,
                    "available_bytes": space.available,
                    "used_bytes": space.total.saturating_sub(space.free),
                })
            }
            (Info::FilesystemStats, None) => json!({
                "info_type_requested": "filesystem_stats",
                "status_message": "No path was given. Give one inside a shared folder to get the space on its disk.",
                "server_version": VERSION,
                "server_start_time_iso": time::iso(time::from_millis(context.options.started)),
                "configured_allowed_paths": folders,
            }),
        })
    }
}
