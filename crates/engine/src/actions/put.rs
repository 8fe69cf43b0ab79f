//! Makes files and folders, and writes whole contents.

use std::borrow::Cow;
use std::cell::OnceCell;
use std::io::Read;
use std::time::SystemTime;

use porchlight_convert::picture::Adjustment;
use porchlight_convert::region;
use porchlight_convert::{Format, is_document};
use porchlight_sandbox::{Error as Refusal, Kind, Link, Place, Stat};

use super::materials::Materials;
use super::new_files::NewFile;
use super::{Done, Payloads, mislabelled};
use crate::checksum::Algorithm;
use crate::error::Using;
use crate::source::Opened;
use crate::text::{self, Storage};
use crate::worker::producing::Target;
use crate::worker::tasks::CreateWorkbook;
use crate::{Call, Code, Error, Result, web, words};
use porchlight_api::{Act, Effect};

/// Enough of a file to tell its encoding and line ends by.
const SAMPLE_BYTES: u64 = 4 << 20;

/// Appending to a longer file gives no checksum, which would mean reading all of it.
const MOST_BYTES_SUMMED: u64 = 256 << 20;

pub struct Put {
    pub path: String,
    pub contents: Contents,
    pub mode: WriteMode,
    /// Text may replace an existing Word or Excel file.
    pub replace_document: bool,
    /// In a new workbook, text that starts with `=` is a formula.
    pub formulas: bool,
    /// To be taken of the file as it is written.
    pub checksum: Option<Algorithm>,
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
    pub(super) fn put<'a>(
        &self,
        put: &'a Put,
        payloads: Payloads<'_, 'a>,
        index: usize,
        intent: &mut Effect,
    ) -> Result<Done> {
        let place = self.target(&put.path, Link::Follow, intent)?;
        if put.mode != WriteMode::Append {
            intent.act = if self.disk.exists(&place) && put.mode == WriteMode::Overwrite {
                Act::Replace
            } else {
                Act::Create
            };
        }
        let mut done = Done { path: place.path().to_owned(), files: 1, ..Done::default() };
        let own = OnceCell::new();
        let payload = match (payloads, &put.contents) {
            (Payloads::Skipping, Contents::MarkdownOf(source)) if web::is_url(source) => {
                self.allowed_hosts()?;
                let before = self.disk.try_stat(&place)?.map(|stat| stat.len);
                if before.is_some() && put.mode == WriteMode::CreateNew {
                    return Err(already_exists(&place));
                }
                self.note(Effect { before, ..intent.clone() });
                done.notes.push("The page is not fetched in a dry run, so its size is not known.".into());
                return Ok(Done { existed: before.is_some(), ..done });
            }
            _ => payloads.cell(index).unwrap_or(&own).get_or_init(|| self.payload(put, &place)),
        };
        let payload = payload.as_ref().map_err(Error::clone)?;
        if let Payload::Document { notes, .. } = payload {
            done.notes.clone_from(notes);
        }
        if intent.act == Act::Replace {
            super::require_whole_package(&place)?;
        }
        if put.mode != WriteMode::CreateNew {
            self.download_file(&place)?;
        }
        if put.mode != WriteMode::Append || !self.disk.exists(&place) {
            done.notes.extend(mislabelled::warning(payload.bytes(), place.path(), None));
        }
        let checksum = |written: &mut dyn Read| {
            put.checksum.map(|algorithm| algorithm.digest(written)).transpose().using(&place)
        };
        self.atomically(|operation| {
            let Some(seen) = self.disk.try_stat(&place)? else {
                done.bytes = payload.bytes().len() as u64;
                done.checksum = checksum(&mut payload.bytes())?;
                return operation.create(&place, payload.bytes());
            };
            if put.mode == WriteMode::CreateNew {
                return Err(already_exists(&place));
            }
            let bytes =
                payload.stored_like(&place, (self.disk.reader(&place)?, &seen), put, &mut done.notes)?;
            (done.existed, done.bytes) = (true, bytes.len() as u64);
            if put.mode == WriteMode::Append {
                if seen.len <= MOST_BYTES_SUMMED {
                    done.checksum = checksum(&mut self.disk.reader(&place)?.chain(&*bytes))?;
                }
                return operation.append(&place, &seen, &bytes);
            }
            done.checksum = checksum(&mut &*bytes)?;
            let [had, has] = [seen.len, done.bytes].map(|size| words::count(size, "byte"));
            done.notes.insert(0, format!("The file had {had} and now has {has}."));
            operation.rewrite(&place, &seen, &bytes, Act::Replace)
        })?;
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
            ("docx", _) => Target::Word,
            ("xlsx", _) => Target::Workbook,
            ("pdf", _) if text.starts_with("%PDF-") => return Ok(payload),
            ("pdf", _) => Target::Pdf,
            _ => {
                let message = format!(
                    "Text cannot be saved as .{extension}: no program could open the file. Write Markdown to a .docx or .pdf name, or tables to a .xlsx name, which the person can export from there."
                );
                return Err(Error::new(Code::UnsupportedType, message));
            }
        };
        if put.mode == WriteMode::Append && self.disk.exists(place) {
            return Err(would_damage(place));
        }
        let (notes, bytes) = if kind == Target::Workbook {
            let mut source = Opened::bytes_named(text.as_bytes().to_vec(), &put.path)?;
            self.engine.extractor.run(
                &CreateWorkbook { formulas: put.formulas, paper: region::paper() },
                &mut source,
                self.deadline(),
            )?
        } else {
            let mut materials = Materials::new(self, kind);
            materials.add_markdown("", text.to_string(), place.path(), Adjustment::default())?;
            materials.make().map(|(made, bytes)| (made.notes, bytes))?
        };
        Ok(Payload::Document { bytes, notes })
    }

    pub(super) fn make_folder(&self, path: &str, parents: bool, intent: &mut Effect) -> Result<Done> {
        let place = self.target(path, Link::Follow, intent)?;
        self.atomically(|operation| {
            let existed = match self.disk.try_stat(&place)? {
                Some(stat) if stat.kind != Kind::Folder => {
                    return Err(Refusal::NotAFolder(place.path().to_owned()).into());
                }
                found => found.is_some(),
            };
            if !parents && !self.disk.missing_parents(&place)?.is_empty() {
                let message = format!(
                    "The folder above {} does not exist. Set recursive to true to make it too.",
                    place.path().display()
                );
                return Err(Error::new(Code::FolderCreateFailed, message));
            }
            if !existed {
                operation.make_folder(&place)?;
            }
            Ok(Done { path: place.path().to_owned(), existed, ..Done::default() })
        })
    }

    pub(super) fn touch(&self, path: &str, intent: &mut Effect) -> Result<Done> {
        let place = self.target(path, Link::Follow, intent)?;
        self.atomically(|operation| {
            let (existed, now) = (self.disk.exists(&place), SystemTime::now());
            if existed {
                operation.set_times(&place, Some(now), now)
            } else {
                operation.create(&place, b"")
            }?;
            Ok(Done { path: place.path().to_owned(), files: 1, existed, ..Done::default() })
        })
    }
}

pub(super) enum Payload<'a> {
    Text(Cow<'a, str>),
    Bytes(&'a [u8]),
    /// A Word file, a workbook or a PDF made from text.
    Document {
        bytes: Vec<u8>,
        notes: Vec<String>,
    },
    /// What a conversion made. No put has these.
    Files {
        files: Vec<NewFile>,
        notes: Vec<String>,
        pages: Option<usize>,
    },
}

impl Payload<'_> {
    fn bytes(&self) -> &[u8] {
        match self {
            Self::Text(text) => text.as_bytes(),
            Self::Bytes(bytes) => bytes,
            Self::Document { bytes, .. } => bytes,
            Self::Files { .. } => &[],
        }
    }

    /// Text takes on the encoding and line ends of the file that is there.
    fn stored_like(
        &self,
        place: &Place,
        (file, stat): (impl Read, &Stat),
        put: &Put,
        notes: &mut Vec<String>,
    ) -> Result<Cow<'_, [u8]>> {
        let text = match self {
            Self::Document { .. } if !put.replace_document && stat.len > 0 => {
                return Err(would_damage(place));
            }
            Self::Document { .. } | Self::Bytes(_) | Self::Files { .. } => return Ok(self.bytes().into()),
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
            Ok(bytes) => {
                notes.extend(storage.guess_note(place.path()));
                Ok([&sample[..if appending { 0 } else { storage.mark }], &bytes].concat().into())
            }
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

fn already_exists(place: &Place) -> Error {
    Error { code: Code::AlreadyExists, ..Refusal::Exists(place.path().to_owned()).into() }
}

fn would_damage(place: &Place) -> Error {
    let message = format!(
        "{} is an existing document, and writing text would lose its formatting. Change it with edit_document, choose a new name, or replace it with `write` and overwrite: true.",
        place.path().display()
    );
    let cause = format!(
        "Writing plain text over {} would have lost its formatting, so it was left as it is.",
        words::name(place.path())
    );
    Error::new(Code::AlreadyExists, message).told(cause, "")
}
