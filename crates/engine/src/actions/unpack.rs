//! Unpacks an archive that a worker reads.

use std::io::{self, Cursor, Read};
use std::path::{Path, PathBuf};
use std::time::SystemTime;

use porchlight_sandbox::{Arrival, Error as Refusal, Kind, Link, Place};

use super::Done;
use crate::archive::{Container, Unpack, names_in, stays_inside};
use crate::change::tree::Tree;
use crate::worker::unpacking::{Item, Piece, ReadArchive, Wanted, What, too_large};
use crate::worker::{Event, Run};
use crate::{Call, Code, Error, Result, words};
use porchlight_api::{Act, Effect};

impl Call {
    pub(super) fn unpack(&self, unpack: &Unpack, intent: &mut Effect) -> Result<Done> {
        let archive = self.resolve(&unpack.archive, Link::Follow)?;
        intent.from = Some(archive.path().to_string_lossy().into_owned());
        let destination = self.target(&unpack.destination, Link::Follow, intent)?;
        if self.disk.try_stat(&destination)?.is_some_and(|stat| stat.kind != Kind::Folder) {
            return Err(Refusal::NotAFolder(destination.path().to_owned()).into());
        }
        self.require_source_as_shown(&archive)?;
        let mut opened = self.open_named(&archive)?;
        let task =
            ReadArchive::of(&opened, Wanted::Starting(unpack.only.clone()), self.limits().extract_bytes)?;
        let format = if let Container::Archive(format) = task.container { Some(format) } else { None };
        let mut done = Done { path: destination.path().to_owned(), format, ..Done::default() };
        let mut unpacking = Unpacking {
            task: &task,
            strip: unpack.strip,
            tree: self.new_tree(&destination, Arrival::Unpacked)?,
        };
        unpacking.tree.download_mark = archive.download_mark();
        let mut run = || {
            unpacking.all(self.engine.extractor.workers.start(
                &task,
                vec![&mut opened],
                self.watch().no_deadline(),
            )?)?;
            self.atomically(|operation| {
                unpacking.tree.install(operation, unpack.overwrite, Act::Unpack, Some(archive.path()))
            })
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
    task: &'a ReadArchive,
    strip: usize,
    tree: Tree<'a>,
}

impl Unpacking<'_> {
    fn all(&mut self, mut run: Run<ReadArchive>) -> Result<()> {
        self.tree.add_folder(self.tree.admit(Path::new(""), Kind::Folder)?, None, None)?;
        loop {
            match run.next()?.0 {
                Event::Piece(Piece::Entry(item)) => self
                    .add(item, &mut Contents { run: &mut run, piece: Cursor::default(), has_ended: false })?,
                // Of a file that was left out.
                Event::Piece(Piece::Contents { .. }) => {}
                Event::Done(()) => return Ok(()),
            }
        }
    }

    fn add(&mut self, Item { name, what, mode, modified, .. }: Item, reader: &mut dyn Read) -> Result<()> {
        // A mode that shuts out even the owner was never really set.
        let mode = mode.filter(|mode| mode & 0o400 != 0);
        let modified = modified.and_then(|since| SystemTime::UNIX_EPOCH.checked_add(since));
        let Some(relative) = self.relative(&name) else {
            return self.leave_out(&name, "its path leads outside");
        };
        let kind = match &what {
            _ if relative.as_os_str().is_empty() => return Ok(()),
            What::Link(target) if !stays_inside(target, relative.iter().count() - 1) => {
                return self.leave_out(&name, "a link that leads outside");
            }
            What::Other => return self.leave_out(&name, "not an ordinary file"),
            What::Link(_) => Kind::Link,
            What::Folder => Kind::Folder,
            What::File | What::Twin(_) => Kind::File,
        };
        let place = match self.make_way(&relative, kind) {
            Ok(place) => place,
            Err(Refusal::NotAFolder(_) | Refusal::Exists(_)) => {
                return self.leave_out(&name, "an earlier entry is in its way");
            }
            Err(refusal) => return self.tree.left_out.excuse(&name, refusal),
        };
        match what {
            What::Folder => self.tree.add_folder(place, mode, modified),
            What::Link(target) => self
                .tree
                .add_link(&place, &target)
                .or_else(|refusal| self.tree.left_out.excuse(&name, refusal)),
            What::Twin(original) => {
                let disk = self.tree.disk();
                let original =
                    self.relative(&original).and_then(|original| self.tree.admit(&original, Kind::File).ok());
                let opened =
                    original.and_then(|original| disk.reader(&original).ok().zip(disk.stat(&original).ok()));
                let Some((reader, stat)) = opened.filter(|(_, stat)| stat.kind == Kind::File) else {
                    return self.leave_out(&name, "a link that leads outside");
                };
                if self.tree.bytes + stat.len > self.task.limit {
                    return Err(too_large(&self.task.path, &words::size(self.task.limit)));
                }
                self.tree.add_stream(&place, reader, mode, modified)
            }
            What::File | What::Other => self.tree.add_stream(&place, reader, mode, modified),
        }
    }

    fn leave_out(&mut self, name: &str, why: &str) -> Result<()> {
        self.tree.left_out.add(name, why);
        Ok(())
    }

    /// `None` for a name that is absolute or climbs.
    fn relative(&self, name: &str) -> Option<PathBuf> {
        Some(names_in(name)?.into_iter().skip(self.strip).collect())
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
            match self.tree.disk().try_stat(&folder)? {
                None => self.tree.make_folder(&folder)?,
                Some(stat) if stat.kind == Kind::Folder => {}
                Some(_) => return Err(Refusal::NotAFolder(folder.path().to_owned())),
            }
        }
        match self.tree.disk().try_stat(&place)? {
            Some(stat) if stat.kind != Kind::Folder || kind != Kind::Folder => {
                Err(Refusal::Exists(place.path().to_owned()))
            }
            _ => Ok(place),
        }
    }
}

/// One file of an archive, as the worker sends it.
struct Contents<'r, 'a> {
    run: &'r mut Run<'a, ReadArchive>,
    piece: Cursor<Vec<u8>>,
    has_ended: bool,
}

impl Read for Contents<'_, '_> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        loop {
            let length = self.piece.read(buffer)?;
            if length > 0 || self.has_ended {
                return Ok(length);
            }
            match self.run.next().map_err(io::Error::other)? {
                (Event::Piece(Piece::Contents { is_last }), bytes) => {
                    (self.piece, self.has_ended) = (Cursor::new(bytes), is_last)
                }
                _ => return Err(io::ErrorKind::UnexpectedEof.into()),
            }
        }
    }
}
