use std::fs::File;
use std::io::{self, BufReader, Read, Seek};
use std::path::{Path, PathBuf};
use std::time::{Duration, SystemTime};

use porchlight_sandbox::{Arrival, Error as Refusal, Kind, Link, Place};

use super::{Format, is_wanted, stays_inside, unsupported, zip_details};
use crate::actions::Done;
use crate::actions::tree::Tree;
use crate::deed::Deed;
use crate::error::Using;
use crate::text::Storage;
use crate::{Call, Code, Error, Result, words};

const MOST_ENTRIES: u64 = 200_000;
/// Real files shrink a few times over; bombs shrink about a thousandfold, the most that deflate can.
const MOST_GROWTH: u64 = 200;
/// Below this, any growth is allowed.
const ALWAYS_ALLOWED_BYTES: u64 = 250_000_000;
const MOST_BYTES: u64 = 50_000_000_000;

pub struct Unpack {
    pub archive: String,
    pub destination: String,
    pub overwrite: bool,
    /// How many leading folders to drop from each name.
    pub strip: usize,
    /// Keep only the names that start with one of these.
    pub only: Vec<String>,
}

struct Item {
    name: String,
    what: What,
    mode: Option<u32>,
    modified: Option<SystemTime>,
}

enum What {
    File,
    Folder,
    Link(PathBuf),
    /// The same contents as the earlier entry of this name.
    Twin(String),
    Other,
}

impl Call {
    pub(crate) fn unpack(&self, unpack: &Unpack, dry_run: bool, deed: &mut Deed) -> Result<Done> {
        let archive = self.resolve(&unpack.archive, Link::Follow)?;
        deed.located(&unpack.archive, archive.path());
        let destination = self.target(&unpack.destination, Link::Follow, deed)?;
        if destination.try_stat()?.is_some_and(|stat| stat.kind != Kind::Folder) {
            return Err(Refusal::NotAFolder(destination.path().to_owned()).into());
        }
        let (mut file, stat) = archive.open()?;
        let mut head = Vec::new();
        (&file).take(512).read_to_end(&mut head).and_then(|_| file.rewind()).using(&archive)?;
        let format = Format::of_contents(&head).or(Format::of_file(&unpack.archive));
        let format = format.ok_or_else(|| {
            unsupported(&format!("{} is not an archive Porchlight can unpack", archive.path().display()))
        })?;
        let mut done = Done { path: destination.path().to_owned(), format: Some(format), ..Done::default() };
        if dry_run {
            return Ok(done);
        }
        let limit = self
            .limits()
            .extract_bytes
            .unwrap_or(stat.len.saturating_mul(MOST_GROWTH).clamp(ALWAYS_ALLOWED_BYTES, MOST_BYTES));
        let mut unpacking = Unpacking {
            call: self,
            unpack,
            archive: &archive,
            tree: self.new_tree(&destination, Arrival::Unpacked)?,
            entries: 0,
            limit,
        };
        let mut run = || {
            unpacking.tree.add_folder(unpacking.tree.admit(Path::new(""), Kind::Folder)?, None, None)?;
            match format {
                Format::Zip => unpacking.zip(&file),
                Format::Tar => unpacking.tar(BufReader::new(&file)),
                Format::TarGz => unpacking.tar(flate2::read::MultiGzDecoder::new(&file)),
            }?;
            unpacking.tree.seek_approval(unpack.overwrite)?;
            self.atomically(|operation| unpacking.tree.install(operation, unpack.overwrite))
        };
        run().map_err(|error| {
            let error = unpacking.tree.blame(error);
            let code = if error.code == Code::DestinationExists {
                Code::ArchiveExtractionFailed
            } else {
                error.code
            };
            Error {
                code,
                message: [
                    vec![error.message, "Nothing was unpacked.".into()],
                    unpacking.tree.left_out.notes(),
                ]
                .concat()
                .join(" "),
                ..error
            }
        })?;
        (done.files, done.bytes, done.notes) =
            (unpacking.tree.files, unpacking.tree.bytes, unpacking.tree.left_out.notes());
        Ok(done)
    }
}

struct Unpacking<'a> {
    call: &'a Call,
    unpack: &'a Unpack,
    archive: &'a Place,
    tree: Tree<'a>,
    entries: u64,
    limit: u64,
}

impl Unpacking<'_> {
    fn zip(&mut self, file: &File) -> Result<()> {
        let archive = self.archive;
        let unreadable = |error: zip::result::ZipError| match error {
            zip::result::ZipError::UnsupportedArchive(_)
            | zip::result::ZipError::CompressionMethodNotSupported(_) => {
                let message = format!(
                    "{} has a password, or a compression other than deflate. Ask the person to unpack it.",
                    archive.path().display()
                );
                Error::new(Code::ArchiveExtractionFailed, message)
            }
            error => damaged(archive, error),
        };
        let mut zip = zip::ZipArchive::new(BufReader::new(file)).map_err(unreadable)?;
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
            self.add(Item { name, what, mode, modified: zip_details::modified(&entry) }, &mut entry)?;
        }
        Ok(())
    }

    fn tar(&mut self, reader: impl Read) -> Result<()> {
        let archive = self.archive;
        let unreadable = |error: io::Error| error.downcast().unwrap_or_else(|error| damaged(archive, error));
        // Headers and skipped entries are expanded too, so they count.
        let mut tar = tar::Archive::new(Limited { reader, left: self.limit, limit: self.limit, archive });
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
            let modified = entry
                .header()
                .mtime()
                .ok()
                .and_then(|seconds| SystemTime::UNIX_EPOCH.checked_add(Duration::from_secs(seconds)));
            let (item, size) = (
                Item { name: text(&entry.path_bytes()), what, mode: entry.header().mode().ok(), modified },
                entry.size(),
            );
            let (is_file, before) = (matches!(item.what, What::File), self.tree.bytes);
            if self.add(item, &mut entry)? && is_file && self.tree.bytes - before != size {
                return Err(damaged(archive, "it ends too early"));
            }
        }
        // Only at its very end does gzip check what it has produced.
        io::copy(&mut tar.into_inner(), &mut io::sink()).map(drop).map_err(unreadable)
    }

    fn count(&mut self, entries: u64) -> Result<()> {
        self.entries += entries;
        if self.entries > MOST_ENTRIES {
            return Err(too_large(self.archive, &words::count(MOST_ENTRIES, "item")));
        }
        Ok(())
    }

    /// Whether the item was unpacked.
    fn add(&mut self, item: Item, reader: &mut dyn Read) -> Result<bool> {
        self.call.check()?;
        let Item { name, what, mode, modified } = item;
        // A mode that shuts out even the owner was never really set.
        let mode = mode.filter(|mode| mode & 0o400 != 0);
        // macOS puts its own bookkeeping in this folder.
        if name.starts_with("__MACOSX/") || !is_wanted(name.trim_start_matches("./"), &self.unpack.only) {
            return Ok(false);
        }
        let Some(relative) = self.relative(&name) else {
            return Ok(self.leave_out(&name, "its path leads outside"));
        };
        let kind = match &what {
            _ if relative.as_os_str().is_empty() => return Ok(false),
            What::Link(target) if !stays_inside(target, relative.iter().count() - 1) => {
                return Ok(self.leave_out(&name, "a link that leads outside"));
            }
            What::Other => return Ok(self.leave_out(&name, "not an ordinary file")),
            What::Link(_) => Kind::Link,
            What::Folder => Kind::Folder,
            What::File | What::Twin(_) => Kind::File,
        };
        let place = match self.make_way(&relative, kind) {
            Ok(place) => place,
            Err(Refusal::NotAFolder(_) | Refusal::Exists(_)) => {
                return Ok(self.leave_out(&name, "an earlier entry is in its way"));
            }
            Err(refusal) => return self.tree.left_out.excuse(&name, refusal).map(|()| false),
        };
        let (left, limit, archive) = (self.limit.saturating_sub(self.tree.bytes), self.limit, self.archive);
        match what {
            What::Folder => self.tree.add_folder(place, mode, modified),
            What::Link(target) => self
                .tree
                .add_link(&place, &target)
                .or_else(|refusal| self.tree.left_out.excuse(&name, refusal)),
            What::Twin(original) => {
                let original = self
                    .relative(&original)
                    .and_then(|original| self.tree.admit(&original, Kind::File).ok()?.open().ok());
                let Some((reader, _)) = original else {
                    return Ok(self.leave_out(&name, "a link that leads outside"));
                };
                self.tree.add_stream(&place, Limited { reader, left, limit, archive }, mode, modified)
            }
            What::File | What::Other => {
                self.tree.add_stream(&place, Limited { reader, left, limit, archive }, mode, modified)
            }
        }?;
        Ok(true)
    }

    fn leave_out(&mut self, name: &str, why: &str) -> bool {
        self.tree.left_out.add(name, why);
        false
    }

    /// `None` for a name that is absolute or climbs.
    fn relative(&self, name: &str) -> Option<PathBuf> {
        let names = || name.split('/').filter(|name| !matches!(*name, "" | "."));
        let escapes = name.starts_with('/')
            || crate::names::is_absolute_on_windows(name)
            || names().any(|name| name == "..");
        (!escapes).then(|| names().skip(self.unpack.strip).collect())
    }

    /// Checks each folder on the way, since an archive need not list them, and makes those that are missing.
    fn make_way(&self, relative: &Path, kind: Kind) -> std::result::Result<Place, Refusal> {
        let mut folders: Vec<Place> = relative
            .ancestors()
            .skip(1)
            .map(|folder| self.tree.admit(folder, Kind::Folder))
            .collect::<std::result::Result<_, _>>()?;
        let place = self.tree.admit(relative, kind)?;
        while let Some(folder) = folders.pop() {
            match folder.try_stat()? {
                None => folder.create_folder()?,
                Some(stat) if stat.kind == Kind::Folder => {}
                Some(_) => return Err(Refusal::NotAFolder(folder.path().to_owned())),
            }
        }
        match place.try_stat()? {
            Some(stat) if stat.kind != Kind::Folder || kind != Kind::Folder => {
                Err(Refusal::Exists(place.path().to_owned()))
            }
            _ => Ok(place),
        }
    }
}

/// Counts the bytes really produced, whatever the headers claim.
struct Limited<'a, R> {
    reader: R,
    left: u64,
    limit: u64,
    archive: &'a Place,
}

impl<R: Read> Read for Limited<'_, R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let length = self.reader.read(buffer).map_err(|error| {
            io::Error::other(error.downcast().unwrap_or_else(|error| damaged(self.archive, error)))
        })?;
        let over = || io::Error::other(too_large(self.archive, &words::size(self.limit)));
        self.left = self.left.checked_sub(length as u64).ok_or_else(over)?;
        Ok(length)
    }
}

fn too_large(archive: &Place, limit: &str) -> Error {
    let message = format!(
        "{} unpacks to more than {limit}, the limit for it. If the person trusts it, they can unpack it themselves or set PORCHLIGHT_MAX_EXTRACT_BYTES.",
        archive.path().display()
    );
    Error::new(Code::LimitExceeded, message)
}

fn damaged(archive: &Place, cause: impl std::fmt::Display) -> Error {
    Error::new(
        Code::ArchiveExtractionFailed,
        format!("{} is damaged or incomplete ({cause}). Ask for a fresh copy.", archive.path().display()),
    )
}
