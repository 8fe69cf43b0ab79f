//! Builds a new file or folder tree under a temporary name, then puts it in place in one operation.
//! Copying and unpacking both go through here.

use std::fs::File;
use std::io::Read;
use std::path::Path;
use std::time::SystemTime;

use porchlight_api::{Act, Effect};
use porchlight_sandbox::{Arrival, Error as Refusal, Kind, Place, Skipped, Stat, flush, set_mode};

use super::{Operation, Staged};
use crate::call::{Disk, Held};
use crate::checksum::content_hash;
use crate::error::Using;
use crate::{Call, Code, Error, Result, words};

const MOST_BYTES_REHEARSED: u64 = 32 << 20;

/// What a copy, an archive or an unpacking could not take along.
#[derive(Default)]
pub(crate) struct LeftOut {
    pub hidden: u64,
    /// "name (why)"
    others: Vec<String>,
}

impl LeftOut {
    pub fn add(&mut self, name: impl std::fmt::Display, why: &str) {
        self.others.push(format!("{} ({why})", words::one_line(&words::clipped(&name.to_string(), 200))));
    }

    pub fn add_skipped(&mut self, skipped: Skipped) {
        self.hidden += skipped.hidden;
        skipped.unreadable.iter().for_each(|folder| self.add(folder.display(), "cannot be opened"));
    }

    /// Leaves an item out if `error` is its own fault, and otherwise passes the error on.
    pub fn excuse(&mut self, name: impl std::fmt::Display, error: Refusal) -> Result<()> {
        let why = match error {
            Refusal::Hidden { .. } => "a privacy rule covers that name",
            Refusal::Protected(_) => "it could make programs run",
            Refusal::ReadOnly(_) => "in a read-only folder",
            Refusal::OnlineOnly(_) => "not downloaded",
            Refusal::Special(_) => "not an ordinary file",
            Refusal::Denied(_) | Refusal::BlockedByMacos(_) => "the system does not permit access",
            Refusal::InvalidPath { .. } => "its name is not allowed here",
            _ => return Err(error.into()),
        };
        self.add(name, why);
        Ok(())
    }

    pub fn notes(&self) -> Vec<String> {
        let hidden = (self.hidden > 0)
            .then(|| format!("Left out: {} hidden by a privacy rule.", words::count(self.hidden, "item")));
        let others =
            (!self.others.is_empty()).then(|| format!("Left out: {}.", words::some_of(&self.others, 20)));
        hidden.into_iter().chain(others).collect()
    }
}

pub(crate) struct Tree<'a> {
    call: &'a Call,
    staged: Staged,
    destination: &'a Place,
    arrival: Arrival,
    /// Set last, innermost first: filling a folder changes its time, and its mode may forbid filling it.
    folders: Vec<(Place, Option<u32>, Option<SystemTime>)>,
    pub files: u64,
    pub bytes: u64,
    pub left_out: LeftOut,
    /// Of the archive that it comes from. Every item gets it.
    pub download_mark: Option<Vec<u8>>,
}

impl Call {
    /// Like [`Disk::visit`], but only what this caller may see. Returns what it passed over.
    pub(crate) fn visit_visible(
        &self,
        folder: &Place,
        see: &mut dyn FnMut(&Place, &Stat) -> Result<bool>,
    ) -> Result<Skipped> {
        let rules = self.rules(folder.root());
        if self.disk.is_as_it_is(folder) {
            let mut walk = rules.walk(folder, usize::MAX)?;
            while let Some(entry) = walk.next() {
                let wanted = match entry.place.try_stat()? {
                    Some(stat) => see(&entry.place, &stat)?,
                    None => false,
                };
                if !wanted {
                    walk.prune();
                }
            }
            return Ok(walk.skipped);
        }
        self.disk.visit(folder, &mut |item, stat| {
            if rules.reveals(item.path()) { see(item, stat) } else { Ok(false) }
        })?;
        Ok(Skipped::default())
    }

    pub(crate) fn new_tree<'a>(&'a self, destination: &'a Place, arrival: Arrival) -> Result<Tree<'a>> {
        let into_folder = self.disk.is_folder(destination)?;
        let staged = if into_folder { self.stage_inside(destination) } else { self.stage(destination) }?;
        Ok(Tree {
            call: self,
            staged,
            destination,
            arrival,
            folders: Vec::new(),
            files: 0,
            bytes: 0,
            left_out: LeftOut::default(),
            download_mark: None,
        })
    }
}

impl Tree<'_> {
    /// Where to build the item at `relative`, if the rules allow it at its final path.
    pub fn admit(&self, relative: &Path, kind: Kind) -> std::result::Result<Place, Refusal> {
        self.call.rules(self.destination.root()).check_arrival(
            self.destination.path(),
            relative,
            kind,
            self.arrival,
        )?;
        if relative.as_os_str().is_empty() {
            Ok(self.staged.place.clone())
        } else {
            self.staged.place.join(relative)
        }
    }

    pub fn disk(&self) -> &Disk {
        &self.call.disk
    }

    pub fn make_folder(&self, place: &Place) -> std::result::Result<(), Refusal> {
        let Some(rehearsal) = self.disk().rehearsal() else {
            return place.create_folder().map(|()| mark(place, self.download_mark.as_deref()));
        };
        rehearsal.make(place, Held::Unknown, Kind::Folder, 0);
        Ok(())
    }

    pub fn add_folder(
        &mut self,
        place: Place,
        mode: Option<u32>,
        modified: Option<SystemTime>,
    ) -> Result<()> {
        if !self.disk().is_folder(&place)? {
            self.make_folder(&place)?;
        }
        self.folders.push((place, mode, modified));
        Ok(())
    }

    pub fn add_link(&mut self, place: &Place, target: &Path) -> std::result::Result<(), Refusal> {
        match self.disk().rehearsal() {
            Some(rehearsal) => rehearsal.make(place, Held::Unknown, Kind::Link, 0),
            None => place.create_link(target)?,
        }
        self.files += 1;
        Ok(())
    }

    pub fn add_stream(
        &mut self,
        place: &Place,
        reader: impl Read,
        mode: Option<u32>,
        modified: Option<SystemTime>,
    ) -> Result<()> {
        let mut watched =
            self.call.watch().reader("Unpacking into", self.destination.path(), reader).after(self.bytes);
        if let Some(rehearsal) = self.call.disk.rehearsal() {
            // The first small files are held, so that the person can see what they would replace.
            let (mut start, room) =
                (Vec::new(), MOST_BYTES_REHEARSED.saturating_sub(self.bytes).min(1 << 20));
            let length = (&mut watched).take(room).read_to_end(&mut start).using(place)? as u64;
            let more = std::io::copy(&mut watched, &mut std::io::sink()).using(place)?;
            rehearsal.make(
                place,
                if more == 0 { Held::Bytes(start.into()) } else { Held::Unknown },
                Kind::File,
                length + more,
            );
            (self.files, self.bytes) = (self.files + 1, self.bytes + length + more);
            return Ok(());
        }
        let mut file = place.create_file()?;
        let length = std::io::copy(&mut watched, &mut file).using(place)?;
        mark(place, self.download_mark.as_deref());
        self.seal(place, &file, length, mode, modified)
    }

    fn seal(
        &mut self,
        place: &Place,
        file: &File,
        length: u64,
        mode: Option<u32>,
        modified: Option<SystemTime>,
    ) -> Result<()> {
        self.files += 1;
        self.bytes += length;
        modified.map(|time| file.set_modified(time)).transpose().using(place)?;
        flush(file).using(place)?;
        // Set-user-ID and its kin are never handed on.
        mode.map(|mode| set_mode(file, mode & 0o777)).transpose().map(drop).using(place)
    }

    /// With `exactly`, every file is read back, and anything that cannot be copied is an error.
    pub fn copy_from(&mut self, source: &Place, exactly: bool) -> Result<()> {
        let stat = self.disk().stat(source)?;
        self.copy_item(source, &stat, self.admit(Path::new(""), stat.kind)?, exactly)??;
        if stat.kind != Kind::Folder {
            return Ok(());
        }
        let call = self.call;
        call.visit_visible(source, &mut |item, stat| {
            call.check()?;
            let relative = item.path().strip_prefix(source.path()).map_err(Error::internal)?;
            let copied = match self.admit(relative, stat.kind) {
                Ok(place) => self.copy_item(item, stat, place, exactly)?,
                Err(refusal) => Err(refusal),
            };
            match copied {
                Ok(()) => Ok(true),
                Err(refusal) if exactly => Err(refusal.into()),
                Err(refusal) => self.left_out.excuse(relative.display(), refusal).map(|()| false),
            }
        })
        .and_then(|skipped| match skipped.unreadable.first() {
            Some(folder) if exactly => Err(Refusal::Denied(folder.clone()).into()),
            _ => Ok(skipped),
        })
        .map(|skipped| self.left_out.add_skipped(skipped))
    }

    /// The inner error is the source's fault; the outer is not.
    fn copy_item(
        &mut self,
        source: &Place,
        stat: &Stat,
        place: Place,
        exactly: bool,
    ) -> Result<std::result::Result<(), Refusal>> {
        match stat.kind {
            Kind::Folder => self.add_folder(place, Some(stat.mode), Some(stat.modified))?,
            _ if let Some(rehearsal) = self.call.disk.rehearsal() => {
                if let Some(real) = self.disk().real(source)?.filter(|_| stat.kind != Kind::Link)
                    && let Err(refusal) = real.open()
                {
                    return Ok(Err(refusal));
                }
                rehearsal.put(&place, self.disk().held(source), stat.clone());
                (self.files, self.bytes) = (self.files + 1, self.bytes + stat.len);
            }
            Kind::Link => return Ok(self.add_link(&place, &source.link_target()?)),
            Kind::File | Kind::Other => {
                let (file, stat) = match source.open() {
                    Ok(opened) => opened,
                    Err(refusal) => return Ok(Err(refusal)),
                };
                let copy = self.call.copy_contents(&file, &place, source.path(), self.bytes)?;
                // Tags and the like come along where the disk can hold them.
                let _ = porchlight_sandbox::copy_attributes(&file, &copy);
                mark(&place, source.download_mark().as_deref());
                self.seal(&place, &copy, stat.len, Some(stat.mode), Some(stat.modified))?;
                let hash = |place: &Place| content_hash(place.open()?.0).using(place);
                if copy.metadata().using(&place)?.len() < stat.len
                    || (exactly && hash(source)? != hash(&place)?)
                {
                    return Err(Error::new(
                        Code::Failed,
                        format!(
                            "The copy of {} did not match it. Check the disk, then try again.",
                            source.path().display()
                        ),
                    ));
                }
            }
        }
        Ok(Ok(()))
    }

    /// Folders that exist are merged into. Without `replace`, a file in the way fails the whole.
    /// `act` says how the tree came `from` where it did.
    pub fn install(&self, operation: &Operation, replace: bool, act: Act, from: Option<&Path>) -> Result<()> {
        for (folder, mode, modified) in
            self.folders.iter().rev().filter(|_| self.disk().rehearsal().is_none())
        {
            // The owner keeps the right to empty it, or it could be neither merged nor cleared away.
            mode.map(|mode| folder.set_folder_mode(mode & 0o777 | 0o700)).transpose()?;
            modified.map(|time| folder.set_times(None, time)).transpose()?;
        }
        let mut moves = Vec::new();
        plan_merge(self.disk(), self.staged.place.clone(), self.destination.clone(), replace, &mut moves)?;
        let whole = from.into_iter().fold(Effect::new(act, self.destination.path()), Effect::coming_from);
        let is_merged = self.disk().is_folder(self.destination)?;
        if is_merged {
            operation.note(Effect { is_folder: true, ..whole.clone() });
        }
        for (staged, destination, taken) in &moves {
            if *taken {
                operation.displace(destination, Some(self.disk().stat(staged)?.len))?;
            }
            let below = destination.path().strip_prefix(self.destination.path()).map_err(Error::internal)?;
            let effect = match act {
                _ if !is_merged => whole.clone(),
                Act::Unpack => Effect::new(act, destination.path()).as_part(),
                _ => from
                    .map(|from| from.join(below))
                    .into_iter()
                    .fold(Effect::new(act, destination.path()), Effect::coming_from)
                    .as_part(),
            };
            operation.install(staged, destination, effect)?;
        }
        Ok(())
    }

    pub fn blame(&self, error: Error) -> Error {
        self.staged.blame(self.destination, error)
    }
}

/// Memory sticks cannot hold the mark, and the system's own copying goes on without it too.
fn mark(place: &Place, download_mark: Option<&[u8]>) {
    let _ = download_mark.map(|download_mark| place.set_download_mark(download_mark));
}

/// A staged item, where it goes, and whether something is there already.
type Move = (Place, Place, bool);

fn plan_merge(
    disk: &Disk,
    staged: Place,
    destination: Place,
    replace: bool,
    moves: &mut Vec<Move>,
) -> Result<()> {
    match (disk.stat(&staged)?.kind, disk.try_stat(&destination)?.map(|stat| stat.kind)) {
        (_, None) => moves.push((staged, destination, false)),
        (Kind::Folder, Some(Kind::Folder)) => {
            for (child, _) in disk.children(&staged)? {
                // By name, since keeping each `child` would keep every merged folder open.
                plan_merge(
                    disk,
                    staged.join(child.name())?,
                    destination.join(child.name())?,
                    replace,
                    moves,
                )?;
            }
        }
        (Kind::Folder, Some(_)) | (_, Some(Kind::Folder)) => {
            let message = format!(
                "{} is in the way: a file and a folder cannot replace each other. Choose another destination.",
                destination.path().display()
            );
            return Err(Error::new(Code::DestinationExists, message));
        }
        _ if replace => moves.push((staged, destination, true)),
        _ => return Err(taken(&destination)),
    }
    Ok(())
}

pub(crate) fn taken(destination: &Place) -> Error {
    let message = format!(
        "{} already exists and was left as it is. Choose another name, or set overwrite to true to replace it.",
        destination.path().display()
    );
    Error { message, ..Refusal::Exists(destination.path().to_owned()).into() }
}
