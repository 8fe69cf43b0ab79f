use porchlight_engine::actions::{Action, Done};
use porchlight_engine::archive::{Format, Pack, Unpack};
use porchlight_engine::{Code, Error, Result, words};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use super::unknown_change;
use crate::Reply;
use crate::Toolset::Conduit;
use crate::arguments::required;
use crate::envelope::{envelope, error_fields, some};
use crate::reply::{merged, present};
use crate::tool::{About, Context, Effect, Tool};

/// Make or unpack a zip, tar or tar.gz on the user's computer. It can be undone.
/// Example: {"operation":"create","source_paths":["Photos"],"archive_path":"photos.zip"}
#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub(crate) struct Archive {
    pub(super) operation: Operation,
    pub(super) archive_path: String,
    #[serde(default)]
    pub(super) source_paths: Vec<String>,
    /// The folder to unpack into
    #[serde(alias = "target_path")]
    pub(super) destination_path: Option<String>,
    /// For tar
    pub(super) compression: Option<Compression>,
    pub(super) options: Option<ArchiveOptions>,
    /// The same as options.overwrite
    #[serde(default)]
    #[schemars(extend("x-unlisted" = true))]
    pub(super) overwrite: bool,
    /// zip, tar, tar.gz or tgz; by default the name decides
    #[schemars(extend("x-unlisted" = true))]
    pub(super) format: Option<String>,
    /// False packs folders without their contents
    #[schemars(extend("x-unlisted" = true))]
    pub(super) recursive_source_listing: Option<bool>,
    /// Repeated in the reply
    #[serde(default)]
    #[schemars(extend("x-unlisted" = true, "type" = "object"))]
    pub(super) metadata: Value,
}

#[derive(Clone, Copy, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub(super) enum Operation {
    Create,
    Extract,
}

#[derive(Clone, Copy, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub(super) enum Compression {
    Gzip,
    None,
}

#[derive(Clone, Default, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields, default)]
pub(super) struct ArchiveOptions {
    /// Replace files that are in the way
    overwrite: bool,
    /// A folder to put in front of each name
    prefix: Option<String>,
    /// Keep only names that start with one of these
    filter_paths: Vec<String>,
    /// Leading folders to drop when unpacking
    strip_components: usize,
    /// Archives never name an owner
    #[schemars(extend("x-unlisted" = true))]
    #[serde(rename = "portable")]
    _portable: bool,
}

impl Tool for Archive {
    const ABOUT: About = About { name: "archive", effect: Effect::Changes, sets: &[Conduit] };

    fn run(self, context: &Context) -> Result<Reply> {
        self.apply(context, false)
    }

    fn failure(error: &Error) -> Reply {
        crate::envelope::failure("archive", error)
    }
}

impl Archive {
    pub(super) fn apply(&self, context: &Context, dry_run: bool) -> Result<Reply> {
        let done = match self.action() {
            Ok(action) => context.call.apply(&[&action], dry_run)?.swap_remove(0),
            Err(error) => Err(context.call.note_failure(unknown_change(), error)),
        };
        let performed = if self.operation == Operation::Create { "archive" } else { "unarchive" };
        let outcome =
            done.map_or_else(|error| error_fields(&error), |done| self.describe(done, context, dry_run));
        let item = merged(
            json!({ "status": "success", "operation": self.operation, "action_performed": performed }),
            outcome,
        );
        Ok(envelope(
            context.tool,
            vec![item],
            if dry_run {
                crate::envelope::dry_run(context.call, context.room() / 2)
            } else {
                json!({ "undo_id": context.call.undo_id() })
            },
            Vec::new(),
        ))
    }

    fn action(&self) -> Result<Action> {
        let (options, archive) = (self.options.clone().unwrap_or_default(), self.archive_path.clone());
        let (overwrite, only) = (self.overwrite || options.overwrite, options.filter_paths);
        let named = self.format.as_deref().map(Format::named).transpose()?;
        if self.operation == Operation::Extract {
            let destination = required(self.destination_path.clone(), "destination_path")?;
            return Ok(Action::Unpack(Unpack {
                archive,
                destination,
                overwrite,
                strip: options.strip_components,
                only,
            }));
        }
        let by_name = Format::of_file(&archive);
        if named
            .zip(by_name)
            .is_some_and(|(named, by_name)| (named == Format::Zip) != (by_name == Format::Zip))
        {
            return Err(Error::new(
                Code::ArchiveFormat,
                "`format` and the ending of archive_path disagree, and no program would open the result. Make them match.",
            ));
        }
        let format = match (named.or(by_name), self.compression) {
            (Some(Format::Zip), _) | (None, None) => Format::Zip,
            (Some(format), None) => format,
            (_, Some(Compression::Gzip)) => Format::TarGz,
            (_, Some(Compression::None)) => Format::Tar,
        };
        let recursive = self.recursive_source_listing != Some(false);
        Ok(Action::Pack(Pack {
            sources: self.source_paths.clone(),
            archive,
            format,
            overwrite,
            recursive,
            prefix: options.prefix,
            only,
        }))
    }

    fn describe(&self, done: Done, context: &Context, dry_run: bool) -> Value {
        let (path, files) = (done.path.to_string_lossy(), words::count(done.files, "file"));
        let particular = if self.operation == Operation::Create {
            let compression = done.format.map(|format| match format {
                Format::Zip => "zip",
                Format::TarGz => "gzip",
                Format::Tar => "none",
            });
            json!({
                "archive_path": path,
                "size_bytes": done.bytes,
                "entries_processed": self.source_paths.len(),
                "checksum_sha256": done.sha256,
                "compression_used": compression,
                "metadata": self.metadata,
                "message": format!("Packed {files}."),
            })
        } else {
            json!({
                "archive_path": self.archive_path,
                "target_path": path,
                "destination_path": path,
                "entries_extracted": done.files,
                "extracted_files_count": done.files,
                "message": format!("Unpacked {files}."),
            })
        };
        let common = json!({ "path": path, "format_used": done.format.map(Format::name), "options_applied": context.arguments.get("options"), "notes": some(done.notes.clone()) });
        if dry_run { present(common) } else { merged(common, particular) }
    }
}
