//! Copies and moves.

use std::collections::BTreeMap;
use std::io::Read;
use std::path::{Path, PathBuf};

use porchlight_sandbox::{Arrival, Error as Refusal, Kind, Link, Place, special};

use super::new_files::NewFile;
use super::{DatedFolders, Done, mislabelled, require_whole_package};
use crate::change::{fingerprint_of, free_name};
use crate::inside::Inside;
use crate::patterns::NamePattern;
use crate::{Call, Code, Error, Result, words};
use porchlight_api::{Act, Effect};

pub struct Transfer {
    pub source: String,
    /// With a trailing slash: into this folder.
    pub destination: String,
    pub conflict: Conflict,
    /// A folder moved onto an existing folder goes inside it, even without the slash.
    pub folder_goes_inside: bool,
    /// `source` is then a folder, and its files with matching names go into `destination`.
    pub name_pattern: Option<String>,
    /// Each file goes into such folders under `destination`.
    pub by_date: Option<DatedFolders>,
}

/// What to do where the destination is taken.
#[derive(Clone, Copy, PartialEq)]
pub enum Conflict {
    Refuse,
    Replace,
    /// The newcomer gets a numbered name.
    KeepBoth,
}

impl Call {
    pub(super) fn transfer(&self, transfer: &Transfer, moving: bool, intent: &mut Effect) -> Result<Done> {
        if let Some(inside) =
            self.container_in(&transfer.source).filter(|inside| !moving && !inside.names.is_empty())
        {
            return self.copy_out(&inside, transfer, intent);
        }
        let source_link = if moving && transfer.name_pattern.is_none() { Link::Keep } else { Link::Follow };
        let source = self.resolve(&transfer.source, source_link)?;
        intent.from = Some(source.path().to_string_lossy().into_owned());
        let kind = self.disk.stat(&source)?.kind;
        let pattern = transfer
            .name_pattern
            .as_deref()
            .or((transfer.by_date.is_some() && kind == Kind::Folder).then_some("*"));
        let into = transfer.destination.ends_with(std::path::is_separator)
            || pattern.is_some()
            || transfer.by_date.is_some();
        let mut destination =
            self.resolve(&transfer.destination, if into || !moving { Link::Follow } else { Link::Keep })?;
        intent.path = destination.path().to_string_lossy().into_owned();
        if let Some(pattern) = pattern {
            intent.subject = Some(format!("files from {}", words::name(source.path())));
            return self.transfer_matching(
                &source,
                &NamePattern::new(pattern, false)?,
                &destination,
                transfer,
                moving,
            );
        }
        // A move on one disk needs no contents.
        if !moving || source.is_a_stub() {
            self.download_file(&source)?;
        }
        let onto_folder = !source.is_same_entry(&destination) && self.disk.is_folder(&destination)?;
        let into = into || (moving && transfer.folder_goes_inside && kind == Kind::Folder && onto_folder);
        if into {
            destination = self.place_in(&destination, &source, transfer)?.0;
        }
        (intent.path, intent.is_folder) =
            (destination.path().to_string_lossy().into_owned(), kind == Kind::Folder);
        let warning = self.renaming_warning(&source, &destination);
        let done = self.transfer_one(&source, destination, transfer.conflict, moving);
        done.map(|done| Done { notes: done.notes.into_iter().chain(warning).collect(), ..done }).map_err(
            |error| match error.code {
                Code::MoveFailed if into && kind == Kind::Folder => {
                    Error { code: Code::MoveTargetIsFile, ..error }
                }
                _ => error,
            },
        )
    }

    fn inside(&self, folder: &Place, name: &Path) -> Result<Place> {
        Ok(self.rules(folder.root()).resolve_path(&folder.path().join(name), Link::Keep)?)
    }

    /// Also whether that is by when it was taken.
    fn place_in(&self, folder: &Place, file: &Place, transfer: &Transfer) -> Result<(Place, bool)> {
        let (dated, is_photo) = transfer
            .by_date
            .as_ref()
            .map(|folders| self.dated_folder(file, folders))
            .transpose()?
            .unwrap_or_default();
        Ok((self.inside(folder, &dated.join(file.name()))?, is_photo))
    }

    /// A new extension does not make a new format.
    fn renaming_warning(&self, source: &Place, destination: &Place) -> Option<String> {
        let mut head = Vec::new();
        let file = self
            .disk
            .reader(Some(source).filter(|source| source.extension() != destination.extension())?)
            .ok()?;
        file.take(mislabelled::HEAD_BYTES as u64).read_to_end(&mut head).ok()?;
        mislabelled::warning(&head, destination.path(), Some(source.path()))
    }

    fn copy_out(&self, inside: &Inside, transfer: &Transfer, intent: &mut Effect) -> Result<Done> {
        if transfer.name_pattern.is_some() || transfer.by_date.is_some() {
            return Err(Error::invalid(
                "Files are copied out of an archive or a mail one by one. Give an entry for each, or use unarchive.",
            ));
        }
        intent.from = Some(inside.path().to_string_lossy().into_owned());
        self.require_source_as_shown(&inside.container)?;
        let (mut opened, mut place) =
            (self.open_inside(inside)?, self.target(&transfer.destination, Link::Follow, intent)?);
        let from = PathBuf::from(&opened.name);
        if transfer.destination.ends_with(std::path::is_separator) {
            place = self.inside(&place, from.file_name().unwrap_or_default().as_ref())?;
        }
        if transfer.conflict == Conflict::KeepBoth {
            place = free_name(&self.disk, &place, "")?;
        }
        let bytes = opened.data.slice(0, opened.len).map_err(|error| opened.error(error))?;
        let notes = mislabelled::warning(&bytes, place.path(), Some(&from)).into_iter().collect();
        let file = NewFile {
            path: place.path().to_owned(),
            bytes,
            modified: opened.modified(),
            download_mark: opened.download_mark(),
        };
        Ok(Done {
            notes,
            ..self.put_new_files(&[file], transfer.conflict == Conflict::Replace, Some(&from))?
        })
    }

    fn transfer_matching(
        &self,
        folder: &Place,
        pattern: &NamePattern,
        into: &Place,
        transfer: &Transfer,
        moving: bool,
    ) -> Result<Done> {
        let (mut files, mut litter) = (Vec::new(), 0_u64);
        self.visit_visible(folder, &mut |item, stat| {
            let is_one_item = stat.kind == Kind::File
                || (stat.kind == Kind::Folder && special::package(item.name()).is_some());
            if is_one_item && pattern.matches(item, folder.path()) {
                if special::is_litter(item.name()) && !pattern.singles_out(item, folder.path()) {
                    litter += 1;
                } else {
                    files.push(item.clone());
                }
            }
            Ok(false)
        })?;
        let (mut done, mut failures) = (Done { path: into.path().to_owned(), ..Done::default() }, Vec::new());
        let (mut renamed, mut photos, mut folders) = (0_u64, 0_u64, BTreeMap::<PathBuf, u64>::new());
        for (index, file) in files.iter().enumerate() {
            let (name, (act, doing)) =
                (file.name(), if moving { (Act::Move, "Moving") } else { (Act::Copy, "Copying") });
            let transferred =
                self.attempt(Effect::new(act, into.path().join(name)).coming_from(file.path()), |_| {
                    self.watch().progress(doing, file.path(), index as u64, Some(files.len() as u64))?;
                    let (place, is_photo) = self.place_in(into, file, transfer)?;
                    Ok((self.transfer_one(file, place, transfer.conflict, moving)?, is_photo))
                });
            match transferred {
                Ok((one, is_photo)) => {
                    (done.files, photos) = (done.files + 1, photos + u64::from(is_photo));
                    *folders.entry(one.path.with_file_name("")).or_default() += 1;
                    renamed += u64::from(one.path.file_name() != Some(name));
                }
                Err(error) if error.stops_the_call() => return Err(partly(error, done.files, files.len())),
                Err(error) => failures.push(error),
            }
        }
        if transfer.by_date.is_some() && done.files > 0 {
            let counted = |(folder, files): (&PathBuf, &u64)| {
                format!("{} ({files})", folder.strip_prefix(into.path()).unwrap_or(folder).display())
            };
            let folders: Vec<String> = folders.iter().map(counted).collect();
            let rest = if photos < done.files { ", and the rest by the date modified" } else { "" };
            let (photos, folders) = (words::count(photos, "photo"), words::some_of(&folders, 30));
            done.notes.push(format!("{photos} went by the date taken or one in the name{rest}: {folders}"));
        }
        if litter > 0 {
            done.notes.push(format!(
                "Left alone: {} that the system or a program keeps there.",
                words::count(litter, "file")
            ));
        }
        done.notes.extend(
            (renamed > 0)
                .then(|| format!("{} got a numbered name, to keep both.", words::count(renamed, "file"))),
        );
        if let Some(first) = failures.first() {
            let messages: Vec<_> = failures.iter().map(|error| error.message.as_str()).collect();
            let mut lines = vec![words::some_of(&messages, 5)];
            if failures.iter().any(|error| error.code == Code::DestinationExists) {
                lines.push(r#"To keep both files of a name, set on_conflict to "keep_both"."#.into());
            }
            lines.extend(done.notes);
            return Err(partly(
                Error { message: lines.join("\n"), ..first.clone() },
                done.files,
                files.len(),
            ));
        }
        done.notes.insert(0, format!("{} matched.", words::count(done.files, "file")));
        Ok(done)
    }

    fn transfer_one(
        &self,
        source: &Place,
        mut destination: Place,
        conflict: Conflict,
        moving: bool,
    ) -> Result<Done> {
        let failed =
            |message: String| Error::new(if moving { Code::MoveFailed } else { Code::CopyFailed }, message);
        let (from, kind, rules) =
            (source.path().display(), self.disk.stat(source)?.kind, self.rules(destination.root()));
        if conflict == Conflict::KeepBoth && !(moving && source.is_same_entry(&destination)) {
            destination = free_name(&self.disk, &destination, "")?;
        }
        let is_respelling = source.is_same_entry(&destination);
        if source.path() == destination.path() || (is_respelling && !moving) {
            return Err(Error::new(
                Code::DestinationExists,
                format!(
                    "{from} is both source and destination, so it was left as it is. Give another destination."
                ),
            ));
        }
        let folded = |place: &Place| PathBuf::from(crate::names::folded(&place.path().to_string_lossy()));
        if destination.path().starts_with(source.path())
            || (cfg!(any(windows, target_os = "macos"))
                && !is_respelling
                && folded(&destination).starts_with(folded(source)))
        {
            return Err(failed(format!("{from} cannot go inside itself. Give a destination outside it.")));
        }
        rules.check_change(destination.path())?;
        let (to, taken) = (
            destination.path().display(),
            self.disk.try_stat(&destination)?.filter(|_| !is_respelling).map(|stat| stat.kind),
        );
        match (kind, taken) {
            (_, None) => {}
            (Kind::Folder, Some(Kind::Folder)) if !moving => {}
            (Kind::Folder, Some(Kind::Folder)) => {
                return Err(Error::new(
                    Code::DestinationExists,
                    format!(
                        "The folder {to} already exists. Move what is inside {from} instead, or choose another name."
                    ),
                ));
            }
            (Kind::Folder, Some(_)) => {
                return Err(failed(format!(
                    "{to} is a file, and a folder cannot replace it. Choose another name."
                )));
            }
            (_, Some(Kind::Folder)) => {
                let code = if moving { Code::MoveTargetIsFolder } else { Code::CopyTargetIsFolder };
                return Err(Error::new(
                    code,
                    format!("{to} is a folder. End the destination with a slash to put the file inside it."),
                ));
            }
            _ if conflict != Conflict::Replace => return Err(crate::change::tree::taken(&destination)),
            _ => {}
        }
        let mut done = Done {
            path: destination.path().to_owned(),
            files: 1,
            existed: taken.is_some(),
            ..Done::default()
        };
        if taken.is_some() {
            require_whole_package(&destination)?;
            self.require_source_as_shown(source)?;
            self.download_file(&destination)?;
        }
        if moving {
            require_whole_package(source)?;
            if source.is_a_stub() {
                return Err(Refusal::OnlineOnly(source.path().to_owned()).into());
            }
            let tally = self.check_removal(source, Some(destination.path()))?;
            if self.rename(source, &destination, taken.is_some())? {
                return Ok(Done { files: tally.files, ..done });
            }
            // Another disk. Hidden files would have to be read to get there.
            if tally.hidden > 0 {
                return Err(Refusal::HoldsHidden(source.path().to_owned()).into());
            }
        }
        self.copy_over(source, &destination, conflict, moving, &mut done)?;
        Ok(done)
    }

    /// `false`, with nothing changed, if the destination is on another disk.
    fn rename(&self, source: &Place, destination: &Place, replace: bool) -> Result<bool> {
        self.atomically(|operation| {
            if replace {
                operation.displace(destination, Some(self.disk.stat(source)?.len))?;
            }
            let renamed = operation.rename(source, destination)?;
            if !renamed {
                operation.abandon();
            }
            Ok(renamed)
        })
    }

    /// When moving, the source goes only after the whole copy is checked and in place.
    fn copy_over(
        &self,
        source: &Place,
        destination: &Place,
        conflict: Conflict,
        moving: bool,
        done: &mut Done,
    ) -> Result<()> {
        let mut tree = self.new_tree(destination, Arrival::Carried)?;
        let original = if moving { Some(fingerprint_of(&self.disk, source)?) } else { None };
        let mut copy = || {
            tree.copy_from(source, moving)?;
            self.atomically(|operation| {
                tree.install(
                    operation,
                    conflict == Conflict::Replace,
                    if moving { Act::Move } else { Act::Copy },
                    Some(source.path()),
                )?;
                if let Some(original) = &original {
                    if fingerprint_of(&self.disk, source)? != *original {
                        return Err(Error::new(
                            Code::Busy,
                            "It was changed while it was being copied. Try again.",
                        ));
                    }
                    operation.remove_original(source)?;
                }
                Ok(())
            })
        };
        copy().map_err(|error| {
            let error = tree.blame(error);
            Error {
                message: format!(
                    "{} All of {} is still where it was, and nothing was put at {}.",
                    error.message,
                    source.path().display(),
                    destination.path().display()
                ),
                ..error
            }
        })?;
        (done.files, done.bytes) = (tree.files, tree.bytes);
        done.notes.extend(tree.left_out.notes());
        Ok(())
    }
}

fn partly(error: Error, done: u64, of: usize) -> Error {
    Error {
        message: format!(
            "{done} of {} done. The rest stayed where they were: {}",
            words::count(of, "file"),
            error.message
        ),
        ..error
    }
}
