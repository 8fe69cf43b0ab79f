//! Makes files and folders, and writes whole contents.

use std::borrow::Cow;
use std::io::Read;
use std::time::SystemTime;

use porchlight_api::DiffLine;
use porchlight_convert::{Format, is_document};
use porchlight_office::NewKind;
use porchlight_sandbox::{Error as Refusal, Kind, Link, Place};

use super::Done;
use crate::call::deed::{Deed, Verb};
use crate::error::Using;
use crate::source::Opened;
use crate::text::{self, Storage, diff};
use crate::worker::tasks::CreateDocument;
use crate::{Call, Code, Error, Result, words};

/// Enough of a file to tell its encoding and line ends by.
const SAMPLE_BYTES: u64 = 4 << 20;

pub struct Put {
    pub path: String,
    pub contents: Contents,
    pub mode: WriteMode,
    /// Text may replace an existing Word or Excel file.
    pub replace_document: bool,
    /// In a new workbook, text that starts with `=` is a formula.
    pub formulas: bool,
}

pub enum Contents {
    Text(String),
    Bytes(Vec<u8>),
    /// The Markdown of the document at this path or URL.
    MarkdownOf(String),
}

#[derive(Clone, Copy, PartialEq)]
pub enum WriteMode {
    Overwrite,
    Append,
    CreateNew,
}

impl Call {
    pub(super) fn put(&self, put: &Put, dry_run: bool, deed: &mut Deed) -> Result<Done> {
        let place = self.target(&put.path, Link::Follow, deed)?;
        let payload = self.payload(put, &place)?;
        let write = |operation: Option<&crate::change::Operation>| {
            let mut done = Done { path: place.path().to_owned(), files: 1, ..Done::default() };
            let Some(seen) = place.try_stat()? else {
                done.bytes = payload.bytes().len() as u64;
                operation.map(|operation| operation.create(&place, payload.bytes())).transpose()?;
                return Ok(done);
            };
            if put.mode == WriteMode::CreateNew {
                return Err(Error {
                    code: Code::AlreadyExists,
                    ..Refusal::Exists(place.path().to_owned()).into()
                });
            }
            let bytes = payload.stored_like(&place, put, &mut done.notes)?;
            (done.existed, done.bytes) = (true, bytes.len() as u64);
            if put.mode == WriteMode::Append {
                operation.map(|operation| operation.append(&place, &seen, &bytes)).transpose()?;
            } else {
                operation.map(|operation| operation.rewrite(&place, &seen, &bytes)).transpose()?;
                done.notes.insert(
                    0,
                    format!(
                        "The file had {} and now has {}.",
                        words::count(seen.len, "byte"),
                        words::count(done.bytes, "byte")
                    ),
                );
            }
            Ok(done)
        };
        let done = if dry_run { write(None) } else { self.atomically(|operation| write(Some(operation))) }?;
        if deed.verb == Verb::WRITE {
            deed.verb = if done.existed { Verb::REPLACE } else { Verb::CREATE };
        }
        Ok(done)
    }

    fn payload<'a>(&self, put: &'a Put, place: &Place) -> Result<Payload<'a>> {
        let payload = match &put.contents {
            Contents::Text(text) => Payload::Text(text.into()),
            Contents::Bytes(bytes) => Payload::Bytes(bytes),
            Contents::MarkdownOf(source) => Payload::Text(self.markdown_of(source)?.into()),
        };
        if payload.bytes().len() as u64 > self.limits().read_bytes {
            let limit = words::size(self.limits().read_bytes);
            return Err(Error::new(
                Code::LimitExceeded,
                format!(
                    "The content is over the limit of {limit}. Write it in parts, with write_mode \"append\"."
                ),
            ));
        }
        let Payload::Text(text) = &payload else { return Ok(payload) };
        let extension = place.extension();
        let kind = match (extension.as_str(), Format::from_extension(&extension)) {
            (_, None | Some(Format::Csv | Format::Tsv | Format::Html | Format::Eml)) => return Ok(payload),
            (_, Some(Format::Rtf)) if text.starts_with(r"{\rtf") || put.mode == WriteMode::Append => {
                return Ok(payload);
            }
            ("docx", _) => NewKind::Word,
            ("xlsx", _) => NewKind::Workbook,
            _ => {
                let message = format!(
                    "Text cannot be saved as .{extension}: no program could open the file. Write Markdown to a .docx name, or tables to a .xlsx name, which the person can export from there."
                );
                return Err(Error::new(Code::UnsupportedType, message));
            }
        };
        if put.mode == WriteMode::Append && place.exists() {
            return Err(would_damage(place));
        }
        let mut source = Opened::bytes_named(text.as_bytes().to_vec(), &put.path)?;
        let task = CreateDocument { kind, formulas: put.formulas };
        Ok(Payload::Document(self.engine.extractor.run(&task, &mut source, self.deadline())?.1))
    }

    pub(super) fn preview_put(&self, put: &Put) -> Vec<DiffLine> {
        let Contents::Text(text) = &put.contents else { return Vec::new() };
        let place = self.resolve(&put.path, Link::Follow).ok().filter(|_| put.mode != WriteMode::Append);
        let before =
            place.and_then(|place| self.text_to_show(Opened::file(&place).ok()?).ok()).unwrap_or_default();
        diff::comparison(&text::with_line_end(&before, "\n"), &text::with_line_end(text, "\n")).lines
    }

    pub(super) fn make_folder(
        &self,
        path: &str,
        parents: bool,
        dry_run: bool,
        deed: &mut Deed,
    ) -> Result<Done> {
        let place = self.target(path, Link::Follow, deed)?;
        let make = |operation: Option<&crate::change::Operation>| {
            let existed = match place.try_stat()? {
                Some(stat) if stat.kind != Kind::Folder => {
                    return Err(Refusal::NotAFolder(place.path().to_owned()).into());
                }
                found => found.is_some(),
            };
            if !parents && !place.missing_parents()?.is_empty() {
                let message = format!(
                    "The folder above {} does not exist. Set recursive to true to make it too.",
                    place.path().display()
                );
                return Err(Error::new(Code::FolderCreateFailed, message));
            }
            operation.filter(|_| !existed).map(|operation| operation.make_folder(&place)).transpose()?;
            Ok(Done { path: place.path().to_owned(), existed, ..Done::default() })
        };
        let done = if dry_run { make(None) } else { self.atomically(|operation| make(Some(operation))) }?;
        if done.existed {
            deed.verb = Verb::INSPECT;
        }
        Ok(done)
    }

    pub(super) fn touch(&self, path: &str, dry_run: bool, deed: &mut Deed) -> Result<Done> {
        let place = self.target(path, Link::Follow, deed)?;
        let existed = place.exists();
        if !existed {
            deed.verb = Verb::CREATE;
        }
        if !dry_run {
            let now = SystemTime::now();
            self.atomically(|operation| {
                if place.exists() {
                    operation.set_times(&place, Some(now), now)
                } else {
                    operation.create(&place, b"")
                }
            })?;
        }
        Ok(Done { path: place.path().to_owned(), files: 1, existed, ..Done::default() })
    }
}

enum Payload<'a> {
    Text(Cow<'a, str>),
    Bytes(&'a [u8]),
    /// A Word or Excel file made from text.
    Document(Vec<u8>),
}

impl Payload<'_> {
    fn bytes(&self) -> &[u8] {
        match self {
            Self::Text(text) => text.as_bytes(),
            Self::Bytes(bytes) => bytes,
            Self::Document(bytes) => bytes,
        }
    }

    /// Text takes on the encoding and line ends of the file that is there.
    fn stored_like(&self, place: &Place, put: &Put, notes: &mut Vec<String>) -> Result<Cow<'_, [u8]>> {
        let (file, stat) = place.open()?;
        let text = match self {
            Self::Document(_) if !put.replace_document && stat.len > 0 => return Err(would_damage(place)),
            Self::Document(_) | Self::Bytes(_) => return Ok(self.bytes().into()),
            Self::Text(text) => text,
        };
        let mut sample = Vec::new();
        file.take(SAMPLE_BYTES).read_to_end(&mut sample).using(place)?;
        let appending = put.mode == WriteMode::Append;
        let Some(storage) = Storage::of(&sample, stat.len <= SAMPLE_BYTES) else {
            return match (
                appending,
                is_document(&sample[..sample.len().min(8192)], "") && !put.replace_document,
            ) {
                (false, false) => Ok(self.bytes().into()),
                (true, _) => Err(text::not_text(&place.path().to_string_lossy())),
                (false, true) => Err(would_damage(place)),
            };
        };
        // Text that has carriage returns of its own is written as it is.
        let line_end = text::line_end(&storage.encoding.decode(&sample).0);
        let text = if text.contains('\r') { text.to_string() } else { text::with_line_end(text, line_end) };
        let text = text.strip_prefix('\u{feff}').filter(|_| storage.mark > 0).unwrap_or(&text);
        match storage.encode(text) {
            Ok(bytes) => Ok([&sample[..if appending { 0 } else { storage.mark }], &bytes].concat().into()),
            Err(character) if appending => Err(storage.cannot_hold(character, place.path())),
            Err(character) => {
                notes.push(format!(
                    "It is now UTF-8, because {} has no {character:?}.",
                    storage.encoding.name()
                ));
                Ok(text.as_bytes().to_vec().into())
            }
        }
    }
}

fn would_damage(place: &Place) -> Error {
    let message = format!(
        "{} is an existing document, and writing text would lose its formatting. Change it with edit_document, choose a new name, or replace it with `write` and overwrite: true.",
        place.path().display()
    );
    Error::new(Code::AlreadyExists, message)
}
