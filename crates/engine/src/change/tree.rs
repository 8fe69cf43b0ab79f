//! Builds a new file or folder tree under a temporary name, then puts it in place in one operation.
//! Copying and unpacking both go through here.

use std::fs::File;
use std::io::Read;
use std::path::Path;
use std::time::SystemTime;

use porchlight_sandbox::{Arrival, Error as Refusal, Kind, Place, Skipped, Stat, set_mode};

use super::{Operation, Staged};
use crate::Proposal;
use crate::checksum::content_hash;
use crate::error::Using;
use crate::{Call, Code, Error, Result, words};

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
}

impl Call {
    pub(crate) fn new_tree<'a>(&'a self, destination: &'a Place, arrival: Arrival) -> Result<Tree<'a>> {
        let into_folder = destination.try_stat()?.is_some_and(|stat| stat.kind == Kind::Folder);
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

    pub fn add_folder(
        &mut self,
        place: Place,
        mode: Option<u32>,
        modified: Option<SystemTime>,
    ) -> Result<()> {
        if place.try_stat()?.is_none_or(|stat| stat.kind != Kind::Folder) {
            place.create_folder()?;
        }
        self.folders.push((place, mode, modified));
        Ok(())
    }

    pub fn add_link(&mut self, place: &Place, target: &Path) -> std::result::Result<(), Refusal> {
        place.create_link(target).inspect(|()| self.files += 1)
    }

    pub fn add_stream(
        &mut self,
        place: &Place,
        reader: impl Read,
        mode: Option<u32>,
        modified: Option<SystemTime>,
    ) -> Result<()> {
        let mut file = place.create_file()?;
        let mut watched =
            self.call.watch().reader("Unpacking into", self.destination.path(), reader).after(self.bytes);
        let length = std::io::copy(&mut watched, &mut file).using(place)?;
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
        file.sync_all().using(place)?;
        // Set-user-ID and its kin are never handed on.
        mode.map(|mode| set_mode(file, mode & 0o777)).transpose().map(drop).using(place)
    }

    /// With `exactly`, every file is read back, and anything that cannot be copied is an error.
    pub fn copy_from(&mut self, source: &Place, exactly: bool) -> Result<()> {
        let (stat, top) = (source.stat()?, self.admit(Path::new(""), source.stat()?.kind)?);
        self.copy_item(source, &stat, top, exactly)??;
        if stat.kind != Kind::Folder {
            return Ok(());
        }
        let mut walk = self.call.rules(source.root()).walk(source, usize::MAX)?;
        while let Some(entry) = walk.next() {
            self.call.check()?;
            let relative = entry.place.path().strip_prefix(source.path()).map_err(Error::internal)?;
            let copied =
                match self.admit(relative, entry.kind).and_then(|place| Ok((place, entry.place.stat()?))) {
                    Ok((place, stat)) => self.copy_item(&entry.place, &stat, place, exactly)?,
                    Err(refusal) => Err(refusal),
                };
            if let Err(refusal) = copied {
                walk.prune();
                if exactly {
                    Err(refusal.into())
                } else {
                    self.left_out.excuse(relative.display(), refusal)
                }?;
            }
        }
        if let Some(folder) = walk.skipped.unreadable.first().filter(|_| exactly) {
            return Err(Refusal::Denied(folder.clone()).into());
        }
        self.left_out.add_skipped(walk.skipped);
        Ok(())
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
            Kind::Link => return Ok(self.add_link(&place, &source.link_target()?)),
            Kind::File | Kind::Other => {
                let (file, stat) = match source.open() {
                    Ok(opened) => opened,
                    Err(refusal) => return Ok(Err(refusal)),
                };
                let copy = self.call.copy_contents(&file, &place, source.path(), self.bytes)?;
                // Tags and the like come along where the disk can hold them.
                let _ = porchlight_sandbox::copy_attributes(&file, &copy);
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

    /// A merge can reach an "ask first" folder inside the destination, which shows only now.
    pub fn seek_approval(&self, replace: bool) -> Result<()> {
        if !self.call.may_need_approval() {
            return Ok(());
        }
        let moves = self.moves(replace)?;
        let describe = |(_, to, taken): &Move| {
            format!("{} {}.", if *taken { "Replace" } else { "Add" }, to.path().display())
        };
        self.call.seek_approval(moves.iter().map(|(_, to, _)| to.path()), 0, || Proposal {
            summary: format!(
                "put {} in {}",
                words::count(self.files, "file"),
                words::name(self.destination.path())
            ),
            details: moves.iter().map(describe).collect(),
            ..Proposal::default()
        })
    }

    fn moves(&self, replace: bool) -> Result<Vec<Move>> {
        let mut moves = Vec::new();
        plan_merge(self.staged.place.clone(), self.destination.clone(), replace, &mut moves).map(|()| moves)
    }

    /// Folders that exist are merged into. Without `replace`, a file in the way fails the whole.
    pub fn install(&self, operation: &Operation, replace: bool) -> Result<()> {
        for (folder, mode, modified) in self.folders.iter().rev() {
            // The owner keeps the right to empty it, or it could be neither merged nor cleared away.
            mode.map(|mode| folder.set_folder_mode(mode & 0o777 | 0o700)).transpose()?;
            modified.map(|time| folder.set_times(None, time)).transpose()?;
        }
        self.moves(replace)?.iter().try_for_each(|(staged, destination, taken)| {
            taken.then(|| operation.remove(destination)).transpose()?;
            operation.install(staged, destination)
        })
    }

    pub fn blame(&self, error: Error) -> Error {
        self.staged.blame(self.destination, error)
    }
}

/// A staged item, where it goes, and whether something is there already.
type Move = (Place, Place, bool);

fn plan_merge(staged: Place, destination: Place, replace: bool, moves: &mut Vec<Move>) -> Result<()> {
    match (staged.stat()?.kind, destination.try_stat()?.map(|stat| stat.kind)) {
        (_, None) => moves.push((staged, destination, false)),
        (Kind::Folder, Some(Kind::Folder)) => {
            for (child, _) in staged.children()? {
                // By name, since keeping each `child` would keep every merged folder open.
                plan_merge(staged.join(child.name())?, destination.join(child.name())?, replace, moves)?;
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
    Error::new(Code::DestinationExists, message)
}
