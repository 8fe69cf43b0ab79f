//! Packs files and folders into an archive.

use std::collections::HashSet;
use std::io::{Read, Seek};
use std::path::{Path, PathBuf};

use porchlight_sandbox::{Error as Refusal, Kind, Link, Place, flush, slashed};

use super::{Done, mislabelled};
use crate::archive::{Format, Pack, Writer, is_wanted, stays_inside};
use crate::call::Held;
use crate::change::tree::LeftOut;
use crate::checksum::Algorithm;
use crate::error::Using;
use crate::{Call, Code, Error, Result};
use porchlight_api::{Act, Effect};

impl Call {
    pub(super) fn pack(&self, pack: &Pack, intent: &mut Effect) -> Result<Done> {
        self.check_sources(pack)?;
        let archive = self.target(&pack.archive, Link::Follow, intent)?;
        let existed = match self.disk.try_stat(&archive)? {
            Some(stat) if stat.kind == Kind::Folder => {
                return Err(Refusal::IsAFolder(archive.path().to_owned()).into());
            }
            Some(_) if !pack.overwrite => {
                let message = format!(
                    "{} already exists. Choose another name, or set overwrite to true.",
                    archive.path().display()
                );
                return Err(Error::new(Code::ArchiveExists, message));
            }
            found => found.is_some(),
        };
        let prefix = pack.prefix.as_deref().unwrap_or_default().replace('\\', "/");
        if prefix.split('/').any(|name| name == "..") {
            return Err(Error::invalid("options.prefix may not contain \"..\". Give a plain folder name."));
        }
        let mut done =
            Done { path: archive.path().to_owned(), existed, format: Some(pack.format), ..Done::default() };
        let staged = self.stage(&archive)?;
        let mut packed = Vec::new();
        let mut write = || {
            let file = if self.disk.rehearsal().is_none() { Some(staged.place.create_file()?) } else { None };
            let mut packing = Packing {
                call: self,
                pack,
                archive: &archive,
                prefix: prefix.trim_matches('/'),
                writer: file.as_ref().map(|file| Writer::new(pack.format, file)),
                packed: &mut packed,
                bytes: 0,
                left_out: LeftOut::default(),
            };
            pack.sources
                .iter()
                .try_for_each(|path| packing.add_source(&self.resolve(path, Link::Follow)?))?;
            (done.files, done.notes) = (packing.packed.len() as u64, packing.left_out.notes());
            if let Some((writer, mut file)) = packing.writer.zip(file.as_ref()) {
                writer.finish().and_then(|()| flush(file)).and_then(|()| file.rewind()).using(&archive)?;
                done.sha256 = Some(Algorithm::Sha256.digest(file).using(&archive)?);
                done.bytes = file.metadata().using(&archive)?.len();
            }
            Ok(())
        };
        write().map_err(|error| staged.blame(&archive, error))?;
        if let Some(rehearsal) = self.disk.rehearsal() {
            rehearsal.make(&staged.place, Held::Unknown, Kind::File, 0);
        }
        self.atomically(|operation| {
            let size = done.sha256.as_ref().map(|_| done.bytes);
            if existed {
                operation.displace(&archive, size)?;
            }
            operation.install(&staged.place, &archive, Effect::new(Act::Pack, archive.path()))?;
            operation.set_size_noted(size);
            packed.iter().for_each(|path| operation.note(Effect::new(Act::Read, path).as_part()));
            Ok(())
        })?;
        let start: &[u8] = match pack.format {
            Format::Zip => b"PK\x03\x04",
            Format::TarGz => b"\x1F\x8B",
            Format::Tar => b"\0",
        };
        done.notes.extend(mislabelled::warning(start, archive.path(), None));
        Ok(done)
    }

    /// Keeps none of them open, since there may be thousands.
    fn check_sources(&self, pack: &Pack) -> Result<()> {
        if pack.sources.is_empty() {
            return Err(Error::new(
                Code::ArchiveNoSources,
                "source_paths is empty. Give the files and folders to pack.",
            ));
        }
        let mut names = HashSet::new();
        let check = |path: &String| {
            let place = self.resolve(path, Link::Follow)?;
            place.stat()?;
            self.download_file(&place)?;
            if !names.insert(place.name().to_owned()) {
                let message = format!(
                    "Two sources are called {}, and one would replace the other. Pack their folders instead.",
                    place.name().display()
                );
                return Err(Error::new(Code::ArchiveCreationFailed, message));
            }
            Ok(())
        };
        pack.sources.iter().try_for_each(check)
    }
}

struct Packing<'a> {
    call: &'a Call,
    pack: &'a Pack,
    archive: &'a Place,
    prefix: &'a str,
    /// `None` in a rehearsal.
    writer: Option<Writer<'a>>,
    packed: &'a mut Vec<PathBuf>,
    bytes: u64,
    left_out: LeftOut,
}

impl Packing<'_> {
    fn add_source(&mut self, source: &Place) -> Result<()> {
        let top = Path::new(source.name());
        self.add(source, top)??;
        if !self.pack.recursive || source.stat()?.kind != Kind::Folder {
            return Ok(());
        }
        let mut walk = self.call.rules(source.root()).walk(source, usize::MAX)?;
        for entry in walk.by_ref().filter(|entry| entry.place.path() != self.archive.path()) {
            self.call.check()?;
            let name = top.join(entry.place.path().strip_prefix(source.path()).map_err(Error::internal)?);
            self.add(&entry.place, &name)?
                .or_else(|refusal| self.left_out.excuse(name.display(), refusal))?;
        }
        self.left_out.add_skipped(walk.skipped);
        Ok(())
    }

    fn write(&mut self, write: impl FnOnce(&mut Writer) -> std::io::Result<()>) -> Result<()> {
        self.writer.as_mut().map_or(Ok(()), write).using(self.archive)
    }

    /// The inner error is the item's fault; the outer is not.
    fn add(&mut self, place: &Place, relative: &Path) -> Result<std::result::Result<(), Refusal>> {
        let plain = slashed(relative).into_owned();
        let name = if self.prefix.is_empty() { plain.clone() } else { format!("{}/{plain}", self.prefix) };
        if !is_wanted(&plain, &self.pack.only) && !is_wanted(&name, &self.pack.only) {
            return Ok(Ok(()));
        }
        let stat = place.stat()?;
        match stat.kind {
            Kind::Folder => return self.write(|writer| writer.folder(&name, &stat)).map(Ok),
            Kind::Link => {
                let target = place.link_target()?;
                if !stays_inside(&target, relative.iter().count().saturating_sub(2)) {
                    self.left_out.add(plain, "a link that leads outside");
                    return Ok(Ok(()));
                }
                self.write(|writer| writer.link(&name, &stat, &slashed(&target)))?;
            }
            Kind::File | Kind::Other => {
                let (file, stat) = match place.open() {
                    Ok(opened) => opened,
                    Err(refusal) => return Ok(Err(refusal)),
                };
                let mut reader =
                    self.call.watch().reader("Packing", place.path(), file.take(stat.len)).after(self.bytes);
                self.write(|writer| writer.file(&name, &stat, &mut reader))?;
                self.bytes += stat.len;
                if self.writer.is_some() && reader.done != self.bytes {
                    return Err(Error::new(
                        Code::Busy,
                        format!("{} shrank while it was being packed. Try again.", place.path().display()),
                    ));
                }
            }
        }
        self.packed.push(place.path().to_owned());
        Ok(Ok(()))
    }
}
