//! Reads an archive's entries in a worker. Its parent decides where each may go, and writes it.

use std::io::{self, Read, Seek};
use std::path::PathBuf;
use std::time::{Duration, SystemTime};

use serde::{Deserialize, Serialize};

use super::{Job, Task};
use crate::archive::{Container, Format, is_wanted, unsupported, zip_details};
use crate::source::{Opened, check_size};
use crate::text::Storage;
use crate::{Code, Error, Result, words};

/// Real files shrink a few times over; bombs shrink about a thousandfold, the most that deflate can.
const MOST_GROWTH: u64 = 200;
/// Below this, any growth is allowed.
const ALWAYS_ALLOWED_BYTES: u64 = 250_000_000;
const MOST_BYTES: u64 = 50_000_000_000;
const MOST_ENTRIES: u64 = 200_000;
const PIECE_BYTES: u64 = 256 << 10;

/// Sends each entry as a [`Piece::Entry`], which for a file is followed by its contents.
#[derive(Serialize, Deserialize)]
pub(crate) struct ReadArchive {
    /// For messages.
    pub path: String,
    pub container: Container,
    pub wanted: Wanted,
    /// The most bytes that it may expand to.
    pub limit: u64,
}

#[derive(PartialEq, Serialize, Deserialize)]
pub(crate) enum Wanted {
    /// Those whose names start with one of these, or all.
    Starting(Vec<String>),
    Only(String),
    /// All, without their contents.
    Names,
}

impl ReadArchive {
    /// `limit` is the most that the person allows it to expand to, if they have said.
    pub fn of(opened: &Opened, wanted: Wanted, limit: Option<u64>) -> Result<Self> {
        let container = Container::of(&opened.head, &opened.name).ok_or_else(|| {
            unsupported(&format!("{} is not an archive Porchlight can unpack", opened.name))
        })?;
        if container == Container::Mail {
            check_size(&opened.name, opened.len, ALWAYS_ALLOWED_BYTES, "a mail")?;
        }
        let limit =
            limit.unwrap_or(opened.len.saturating_mul(MOST_GROWTH).clamp(ALWAYS_ALLOWED_BYTES, MOST_BYTES));
        Ok(Self { path: opened.name.clone(), container, wanted, limit })
    }
}

#[derive(Serialize, Deserialize)]
pub(crate) enum Piece {
    Entry(Item),
    Contents { is_last: bool },
}

#[derive(Serialize, Deserialize)]
pub(crate) struct Item {
    pub name: String,
    pub what: What,
    /// As the archive says.
    pub size: u64,
    pub mode: Option<u32>,
    /// Since the Unix epoch.
    pub modified: Option<Duration>,
}

#[derive(PartialEq, Serialize, Deserialize)]
pub(crate) enum What {
    File,
    Folder,
    Link(PathBuf),
    /// The same contents as the earlier entry of this name.
    Twin(String),
    Other,
}

impl Task for ReadArchive {
    const NAME: &str = "read_archive";
    const DOING: &str = "Unpacking";
    type Output = ();

    fn perform(self, job: &Job) -> Result<((), Vec<u8>)> {
        let mut reading = Reading { task: &self, job, entries: 0, bytes: 0 };
        match self.container {
            Container::Archive(Format::Zip) => reading.zip(job.reader(0)),
            Container::Archive(Format::Tar) => reading.tar(job.reader(0)),
            Container::Archive(Format::TarGz) => {
                reading.tar(flate2::bufread::MultiGzDecoder::new(job.reader(0)))
            }
            Container::Mail => reading.mail(&job.bytes(0)?),
        }?;
        Ok(((), Vec::new()))
    }
}

struct Reading<'a> {
    task: &'a ReadArchive,
    job: &'a Job<'a>,
    entries: u64,
    bytes: u64,
}

impl Reading<'_> {
    fn zip(&mut self, reader: impl Read + Seek) -> Result<()> {
        let archive = self.task.path.as_str();
        let unreadable = |error: zip::result::ZipError| match error {
            zip::result::ZipError::UnsupportedArchive(_)
            | zip::result::ZipError::CompressionMethodNotSupported(_) => {
                let cause = format!("{archive} has a password, or a compression other than deflate.");
                Error::caused(
                    Code::ArchiveExtractionFailed,
                    cause,
                    "Ask the person to unpack it.",
                    "Unpack it yourself.",
                )
            }
            error => damaged(archive, io::Error::other(error)),
        };
        let mut zip = zip::ZipArchive::new(reader).map_err(unreadable)?;
        self.count(zip.len() as u64)?;
        let legacy = zip_details::legacy_encoding(zip.file_names_raw());
        for index in 0..zip.len() {
            let mut entry = zip.by_index(index).map_err(unreadable)?;
            let name = match legacy.filter(|_| std::str::from_utf8(entry.name_raw()).is_err()) {
                Some(encoding) => encoding.decode_without_bom_handling(entry.name_raw()).0,
                None => entry.name().map_err(unreadable)?,
            };
            // Some Windows programs separate names with backslashes.
            let name = name.replace('\\', "/");
            let what = if entry.is_symlink() {
                let mut target = String::new();
                (&mut entry)
                    .take(4096)
                    .read_to_string(&mut target)
                    .map_err(|error| damaged(archive, error))?;
                What::Link(target.into())
            } else if name.ends_with('/') {
                What::Folder
            } else {
                What::File
            };
            // DOS attributes say nothing of who may read, so those files get the usual mode.
            let mode = entry.unix_mode().filter(|_| entry.system() != zip::System::Dos);
            let modified = zip_details::modified(&entry)
                .and_then(|time| time.duration_since(SystemTime::UNIX_EPOCH).ok());
            self.send(Item { name, what, size: entry.size(), mode, modified }, &mut entry)?;
        }
        Ok(())
    }

    fn tar(&mut self, reader: impl Read) -> Result<()> {
        let (archive, limit) = (self.task.path.as_str(), self.task.limit);
        let unreadable = |error| damaged(archive, error);
        // Headers and skipped entries are expanded too, so they count.
        let mut tar = tar::Archive::new(Limited { reader, left: limit, limit, archive });
        for entry in tar.entries().map_err(unreadable)? {
            let mut entry = entry.map_err(unreadable)?;
            self.count(1)?;
            let text = |bytes: &[u8]| {
                Storage::of(bytes, true).unwrap_or(Storage::UTF_8).encoding.decode(bytes).0.into_owned()
            };
            let target = || text(&entry.link_name_bytes().unwrap_or_default());
            let what = match entry.header().entry_type() {
                // The oldest tar format has no type for folders.
                tar::EntryType::Regular if entry.path_bytes().ends_with(b"/") => What::Folder,
                tar::EntryType::Regular | tar::EntryType::Continuous | tar::EntryType::GNUSparse => {
                    What::File
                }
                tar::EntryType::Directory => What::Folder,
                tar::EntryType::Symlink => What::Link(target().into()),
                tar::EntryType::Link => What::Twin(target()),
                tar::EntryType::XGlobalHeader => continue,
                _ => What::Other,
            };
            let modified = entry.header().mtime().ok().map(Duration::from_secs);
            let size = entry.size();
            let item = Item {
                name: text(&entry.path_bytes()),
                what,
                size,
                mode: entry.header().mode().ok(),
                modified,
            };
            if self.send(item, &mut entry)?.is_some_and(|length| length != size) {
                return Err(damaged(archive, io::Error::other("it ends too early")));
            }
        }
        // Only at its very end does gzip check what it has produced.
        io::copy(&mut tar.into_inner(), &mut io::sink()).map(drop).map_err(unreadable)
    }

    fn mail(&mut self, bytes: &[u8]) -> Result<()> {
        for (name, bytes) in porchlight_convert::attachments(bytes)? {
            self.count(1)?;
            self.send(
                Item { name, what: What::File, size: bytes.len() as u64, mode: None, modified: None },
                &mut bytes.as_slice(),
            )?;
        }
        Ok(())
    }

    fn count(&mut self, entries: u64) -> Result<()> {
        self.entries += entries;
        if self.entries > MOST_ENTRIES {
            return Err(too_large(&self.task.path, &words::count(MOST_ENTRIES, "item")));
        }
        Ok(())
    }

    /// Returns how many bytes a wanted file had.
    fn send(&mut self, item: Item, reader: &mut dyn Read) -> Result<Option<u64>> {
        let is_wanted = match &self.task.wanted {
            Wanted::Starting(prefixes) => is_wanted(item.name.trim_start_matches("./"), prefixes),
            Wanted::Only(name) => item.name == *name,
            Wanted::Names => true,
        };
        // macOS puts its own bookkeeping in this folder.
        if item.name.starts_with("__MACOSX/") || !is_wanted {
            return Ok(None);
        }
        let (is_file, before) = (item.what == What::File, self.bytes);
        self.job.send_piece(&Piece::Entry(item), &[])?;
        if !is_file || self.task.wanted == Wanted::Names {
            return Ok(None);
        }
        let (archive, limit) = (self.task.path.as_str(), self.task.limit);
        let mut reader = Limited { reader, left: limit - self.bytes, limit, archive };
        loop {
            let mut bytes = Vec::new();
            let length = (&mut reader)
                .take(PIECE_BYTES)
                .read_to_end(&mut bytes)
                .map_err(|error| damaged(archive, error))?;
            let is_last = (length as u64) < PIECE_BYTES;
            self.bytes += length as u64;
            self.job.send_piece(&Piece::Contents { is_last }, &bytes)?;
            if is_last {
                return Ok(Some(self.bytes - before));
            }
        }
    }
}

/// Counts the bytes really produced, whatever the headers claim.
struct Limited<'a, R> {
    reader: R,
    left: u64,
    limit: u64,
    archive: &'a str,
}

impl<R: Read> Read for Limited<'_, R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let length = self.reader.read(buffer)?;
        let over = || io::Error::other(too_large(self.archive, &words::size(self.limit)));
        self.left = self.left.checked_sub(length as u64).ok_or_else(over)?;
        Ok(length)
    }
}

pub(crate) fn too_large(archive: &str, limit: &str) -> Error {
    Error::caused(
        Code::LimitExceeded,
        format!("{archive} unpacks to more than {limit}, the limit for it."),
        "If the person trusts it, they can unpack it themselves or set PORCHLIGHT_MAX_EXTRACT_BYTES.",
        "If you trust it, unpack it yourself.",
    )
}

/// One of our own errors comes out as it went in.
fn damaged(archive: &str, cause: io::Error) -> Error {
    cause.downcast().unwrap_or_else(|cause| {
        let message = format!("{archive} is damaged or incomplete ({cause}). Ask for a fresh copy.");
        Error::new(Code::ArchiveExtractionFailed, message)
            .told(format!("{} is damaged or incomplete.", words::name(archive)), "Get a fresh copy of it.")
    })
}
