use base64::Engine as _;
use porchlight_engine::actions::{Action, Conflict, Contents, DatedFolders, Done, Put, Transfer, WriteMode};
use porchlight_engine::checksum::Algorithm;
use porchlight_engine::{Code, Error, Result, web, words};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use super::archive::{self, Archive, ArchiveOptions};
use super::unknown_change;
use crate::Reply;
use crate::Toolset::{Conduit, Everyday};
use crate::arguments::{parse, required};
use crate::envelope::{dry_run, envelope, error_fields};
use crate::paging::{fitting, json_size};
use crate::reply::merged;
use crate::tool::{About, Context, Effect, Tool};

/// A longer batch is answered with counts and its failures.
const MOST_ITEMS: usize = 100;

/// Create or append (put), copy, move or rename (move), delete, zip or unzip on the user's computer. Give
/// many entries in one call: they run in order, and one undo takes it all back. Markdown put to a .docx or .pdf name,
/// or tables to .xlsx, become a real document.
/// Example, filing every PDF: {"operation":"move","entries":[{"source_path":"Inbox","name_pattern":"*.pdf",
/// "destination_path":"Inbox/PDFs"}]}
#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub(crate) struct Write {
    #[serde(alias = "action")]
    operation: Operation,
    // Parsed one by one, so that a bad entry fails alone.
    #[serde(default)]
    #[schemars(with = "Vec<Entry>")]
    entries: Vec<Value>,
    #[serde(default, rename = "dryRun")]
    dry_run: bool,
    /// archive: what to pack
    #[serde(default)]
    source_paths: Vec<String>,
    /// .zip, .tar or .tar.gz
    archive_path: Option<String>,
    /// unarchive: the folder to fill
    destination_path: Option<String>,
    /// Replace what is in the way
    #[serde(default)]
    overwrite: bool,
    /// As in the archive tool
    #[schemars(extend("x-unlisted" = true))]
    format: Option<String>,
    /// As in the archive tool
    #[schemars(extend("x-unlisted" = true))]
    recursive_source_listing: Option<bool>,
    #[schemars(extend("x-unlisted" = true))]
    options: Option<ArchiveOptions>,
    /// Repeated in the reply
    #[serde(default)]
    #[schemars(extend("x-unlisted" = true, "type" = "object"))]
    metadata: Value,
}

#[derive(Clone, Copy, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
enum Operation {
    Put,
    Mkdir,
    Copy,
    Move,
    Delete,
    Touch,
    Archive,
    Unarchive,
}

#[derive(Default, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields, default)]
struct Entry {
    /// put, mkdir, delete, touch
    path: String,
    content: Option<String>,
    /// put: save this document or URL as Markdown, instead of content
    markdown_of: Option<String>,
    write_mode: Option<Mode>,
    #[schemars(extend("enum" = ["text", "base64"]))]
    input_encoding: Option<String>,
    /// .xlsx: cells that start with = are formulas
    formulas: bool,
    /// mkdir: with parents. delete: with contents
    recursive: bool,
    /// copy, move
    source_path: String,
    /// The new path, or with a final / the folder to put it in. Missing folders are made
    destination_path: String,
    /// Glob like *.{jpg,png}, any case: take these files from the folder source_path, not its subfolders
    name_pattern: Option<String>,
    /// Like YYYY/MM: file each into such folders, photos by when they were taken
    by_date: Option<String>,
    on_conflict: Option<OnConflict>,
    /// Replace an existing file (put: an existing document)
    overwrite: Option<bool>,
    /// md5, sha1, sha256 or sha512
    #[schemars(extend("x-unlisted" = true))]
    checksum_algorithm: Option<String>,
}

#[derive(Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
enum Mode {
    Overwrite,
    Append,
    ErrorIfExists,
}

#[derive(Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
enum OnConflict {
    Error,
    KeepBoth,
}

impl Tool for Write {
    const ABOUT: About =
        About { name: "write", effect: Effect::ChangesAndFetches, sets: &[Everyday, Conduit] };

    fn run(self, context: &Context) -> Result<Reply> {
        match self.operation {
            Operation::Archive => self.archive(archive::Operation::Create, context),
            Operation::Unarchive => self.archive(archive::Operation::Extract, context),
            _ => self.batch(context),
        }
    }

    fn failure(error: &Error) -> Reply {
        crate::envelope::failure("write", error)
    }
}

impl Write {
    fn archive(self, operation: archive::Operation, context: &Context) -> Result<Reply> {
        let Self {
            source_paths,
            destination_path,
            options,
            overwrite,
            format,
            recursive_source_listing,
            metadata,
            ..
        } = self;
        let archive_path = required(self.archive_path, "archive_path")?;
        Archive {
            operation,
            archive_path,
            source_paths,
            destination_path,
            compression: None,
            options,
            overwrite,
            format,
            recursive_source_listing,
            metadata,
        }
        .apply(context, self.dry_run)
    }

    fn batch(self, context: &Context) -> Result<Reply> {
        let call = context.call;
        if self.entries.is_empty() {
            let error = call.note_failure(
                unknown_change(),
                Error::invalid("`entries` is missing or empty. Give at least one entry."),
            );
            return Ok(envelope(
                "write",
                vec![merged(json!({ "action_performed": self.operation }), error_fields(&error))],
                Value::Null,
                Vec::new(),
            ));
        }
        let plans: Vec<Result<Action>> =
            self.entries.iter().map(|entry| self.plan(parse(entry)?, context)).collect();
        let actions: Vec<_> = plans.iter().flatten().collect();
        let mut outcomes = call.apply(&actions, self.dry_run)?.into_iter();
        let (mut items, mut files) = (Vec::new(), 0);
        for (entry, plan) in self.entries.iter().zip(&plans) {
            let sent = |name: &str| entry[name].as_str().map(|path| words::clipped(path, 2000));
            let item = json!({ "status": "success", "action_performed": self.operation, "path": sent("path"), "source_path": sent("source_path"), "destination_path": sent("destination_path") });
            let fields = match plan {
                Err(error) => error_fields(&call.note_failure(unknown_change(), error.clone())),
                Ok(action) => {
                    match outcomes.next().ok_or_else(|| Error::internal("an entry has no outcome"))? {
                        Err(error) => error_fields(&error),
                        Ok(done) => {
                            files += done.files;
                            self.describe(action, &done)
                        }
                    }
                }
            };
            items.push(merged(item, fields));
        }
        let undo_id = call.undo_id();
        let mut notes = Vec::from_iter(
            (self.operation == Operation::Delete && undo_id.is_some())
                .then(|| call.note_on_space_held())
                .transpose()?,
        );
        let mut extra =
            if self.dry_run { dry_run(call, context.room() / 3) } else { json!({ "undo_id": undo_id }) };
        let room = context.room().saturating_sub(json_size(&extra, 1));
        if items.len() > MOST_ITEMS || items.iter().map(|item| json_size(item, 2)).sum::<usize>() > room {
            let total = items.len();
            items.retain(|item| item["status"] == "error");
            extra["summary"] = json!({ "entries": total, "succeeded": total - items.len(), "failed": items.len(), "files": files });
            let shown = fitting(items.iter().map(|item| json_size(item, 2)), room);
            notes.push(format!(
                "This is a large batch, so results lists only failures: {shown} of {}.",
                items.len()
            ));
            items.truncate(shown);
        }
        Ok(envelope("write", items, extra, notes))
    }

    fn plan(&self, entry: Entry, context: &Context) -> Result<Action> {
        if (entry.name_pattern.is_some() || entry.by_date.is_some())
            && !matches!(self.operation, Operation::Copy | Operation::Move)
        {
            return Err(Error::invalid(
                "name_pattern and by_date work only with copy and move. Find the files, then give an entry for each.",
            ));
        }
        let paths: &[_] = match self.operation {
            Operation::Copy | Operation::Move => {
                &[("source_path", &entry.source_path), ("destination_path", &entry.destination_path)]
            }
            _ => &[("path", &entry.path)],
        };
        if let Some((name, _)) = paths.iter().find(|(_, path)| path.is_empty()) {
            return Err(Error::new(
                Code::InvalidPath,
                format!("This entry has no `{name}`. Add it and try again."),
            ));
        }
        let overwrite = entry.overwrite.unwrap_or(self.overwrite);
        let action = match self.operation {
            Operation::Put => return put(entry, overwrite, context),
            Operation::Mkdir => Action::MakeFolder { path: entry.path, parents: entry.recursive },
            Operation::Touch => Action::Touch { path: entry.path },
            Operation::Delete => Action::Delete { path: entry.path, recursive: entry.recursive },
            _ => {
                let conflict = match entry.on_conflict {
                    Some(OnConflict::KeepBoth) => Conflict::KeepBoth,
                    None if overwrite => Conflict::Replace,
                    Some(OnConflict::Error) | None => Conflict::Refuse,
                };
                let transfer = Transfer {
                    source: entry.source_path,
                    destination: entry.destination_path,
                    conflict,
                    folder_goes_inside: true,
                    name_pattern: entry.name_pattern,
                    by_date: entry.by_date.as_deref().map(DatedFolders::new).transpose()?,
                };
                if self.operation == Operation::Copy {
                    Action::Copy(transfer)
                } else {
                    Action::Move(transfer)
                }
            }
        };
        Ok(action)
    }

    fn describe(&self, action: &Action, done: &Done) -> Value {
        let files = words::count(done.files, "file");
        let (sentence, fields) = match action {
            Action::Put(put) => {
                let is_unfetched = self.dry_run
                    && matches!(&put.contents, Contents::MarkdownOf(source) if web::is_url(source));
                (
                    None,
                    json!({ "path": done.path.to_string_lossy(), "bytes_written": (!is_unfetched).then_some(done.bytes), "checksum": done.checksum, "checksum_algorithm_used": done.checksum.as_ref().and(put.checksum) }),
                )
            }
            Action::MakeFolder { .. } if done.existed => {
                (Some("The directory already exists.".to_owned()), Value::Null)
            }
            Action::MakeFolder { .. } => (Some("Directory created.".to_owned()), Value::Null),
            Action::Touch { .. } => (
                Some(if done.existed { "Times set to now." } else { "Empty file created." }.to_owned()),
                Value::Null,
            ),
            Action::Copy(transfer) | Action::Move(transfer) => {
                let was_chosen = !transfer.destination.ends_with(std::path::is_separator)
                    && done.path.ends_with(words::name(&transfer.destination));
                let verb = if self.operation == Operation::Copy { "Copied" } else { "Moved" };
                (
                    Some(format!("{verb} {files}.")),
                    if was_chosen {
                        Value::Null
                    } else {
                        json!({ "destination_path": done.path.to_string_lossy() })
                    },
                )
            }
            _ => (Some(format!("Deleted {files}.")), Value::Null),
        };
        let dry = self.dry_run.then(|| "Dry run, nothing changed:".to_owned());
        let sentences: Vec<_> = dry.into_iter().chain(sentence).chain(done.notes.iter().cloned()).collect();
        merged(
            json!({ "message": crate::envelope::some(sentences).map(|sentences| sentences.join(" ")) }),
            fields,
        )
    }
}

fn put(entry: Entry, overwrite: bool, context: &Context) -> Result<Action> {
    let contents = match (entry.content, entry.markdown_of, entry.input_encoding.as_deref()) {
        (Some(_), Some(_), _) => return Err(Error::invalid("Give `content` or `markdown_of`, not both.")),
        (None, Some(source), _) => Contents::MarkdownOf(source),
        (content, None, None | Some("text" | "utf8" | "utf-8")) => {
            Contents::Text(required(content, "content")?)
        }
        (content, None, Some("base64")) => {
            let bytes = base64::engine::general_purpose::STANDARD
                .decode(required(content, "content")?.replace(|c: char| c.is_ascii_whitespace(), ""));
            Contents::Bytes(bytes.map_err(|error| {
                Error::new(
                    Code::InvalidBase64,
                    format!("`content` is not valid base64 ({error}). Encode it again, or send it as text."),
                )
            })?)
        }
        (_, None, Some(other)) => {
            let code = if other == "base64_gzipped_file_ref" {
                Code::NotImplemented
            } else {
                Code::InvalidParameter
            };
            return Err(Error::new(
                code,
                "That input_encoding is not supported. Use \"text\" or \"base64\".",
            ));
        }
    };
    let algorithm = entry
        .checksum_algorithm
        .as_deref()
        .map_or(Ok(context.call.limits().checksum), str::parse::<Algorithm>)?;
    let mode = match entry.write_mode {
        None if entry.overwrite == Some(false) => WriteMode::CreateNew,
        None | Some(Mode::Overwrite) => WriteMode::Overwrite,
        Some(Mode::Append) => WriteMode::Append,
        Some(Mode::ErrorIfExists) => WriteMode::CreateNew,
    };
    let put = Put {
        path: entry.path,
        contents,
        mode,
        replace_document: overwrite,
        formulas: entry.formulas,
        checksum: Some(algorithm),
    };
    Ok(Action::Put(put))
}
