//! Finds out which files the index lacks, and which it should no longer have.

use std::path::{Path, PathBuf};

use porchlight_sandbox::special::{self, Package};
use porchlight_sandbox::{Error as Refusal, Kind, Link, Place, Stat};
use porchlight_store::index::{File, Index};

use super::{Indexing, is_turned_on};
use crate::Result;
use crate::change::timestamp;
use crate::list::BULKY_FOLDERS;

/// In this very spelling: a person's own "Build" folder is indexed.
const BUILD_FOLDERS: [&str; 8] =
    ["target", "build", "dist", "venv", ".cache", ".next", ".Trash", "DerivedData"];
const BATCH: usize = 2000;

impl Indexing<'_> {
    /// Brings the index's list of files at or below `path` up to date. `false` if `go_on` stopped it.
    pub(super) fn scan(&self, index: &mut Index, path: &Path, go_on: &dyn Fn() -> bool) -> Result<bool> {
        self.engine.give_way_to_changes()?;
        let stored = stored_spelling(path);
        if stored != path {
            index.update(&[], &Vec::from_iter(index.stamps(path)?.into_keys()))?;
        }
        let path = stored.as_path();
        let top = match self.indexable(path) {
            // Its files stay in the index for when it returns, and no search can reach them until then.
            Err(Refusal::Unavailable(_) | Refusal::BlockedByMacos(_)) => return Ok(true),
            found => found.ok().flatten(),
        };
        let (mut unseen, mut changed) = (index.stamps(path)?, Vec::new());
        let mut see = |place: &Place, changed: &mut Vec<File>| {
            let file = place.stat().ok().and_then(|stat| describe(place, &stat));
            changed.extend(file.filter(|file| unseen.remove(&file.path).as_ref() != Some(&file.stamp)));
        };
        if let Some(top) = &top {
            see(top, &mut changed);
        }
        let walk = top.map(|top| self.sandbox.walk(&top, usize::MAX));
        let is_closed = matches!(&walk, Some(Err(error)) if !matches!(error, Refusal::NotFound(_) | Refusal::NotAFolder(_)));
        let mut closed = Vec::from_iter(is_closed.then(|| path.to_owned()));
        if let Some(Ok(mut walk)) = walk {
            while let Some(entry) = walk.next() {
                self.watch.check()?;
                match entry.kind {
                    _ if !go_on() => return Ok(index.update(&changed, &[]).map(|()| false)?),
                    Kind::Folder
                        if is_generated(entry.place.name())
                            || !is_turned_on(&self.settings, entry.place.path()) =>
                    {
                        walk.prune()
                    }
                    Kind::File => see(&entry.place, &mut changed),
                    _ => {}
                }
                if changed.len() >= BATCH {
                    index.update(&std::mem::take(&mut changed), &[])?;
                }
            }
            closed = walk.skipped.unreadable;
        }
        // A folder that cannot be opened is listed like a file, so that it is counted as unreadable.
        for path in closed.iter().map(|folder| folder.to_string_lossy().into_owned()) {
            if unseen.remove(&path).is_none_or(|stamp| !stamp.is_empty()) {
                changed.push(File {
                    path,
                    extension: String::new(),
                    bytes: 0,
                    modified: 0,
                    stamp: String::new(),
                });
            }
        }
        // A folder inside that is shared in its own right is scanned on its own.
        let saved = self
            .settings
            .folders
            .iter()
            .flatten()
            .filter(|folder| folder.indexed)
            .map(|folder| folder.path.clone());
        let nested: Vec<_> = saved
            .chain(self.indexed_folders())
            .filter(|folder| folder != path && folder.starts_with(path))
            .collect();
        let gone: Vec<_> = unseen
            .into_keys()
            .filter(|file| !nested.iter().any(|folder| Path::new(file).starts_with(folder)))
            .collect();
        index.update(&changed, &gone)?;
        Ok(true)
    }

    /// The place at the real path `path`, if this caller may read it and it belongs in the index.
    pub(super) fn indexable(&self, path: &Path) -> std::result::Result<Option<Place>, Refusal> {
        let place = self.sandbox.resolve_path(path, Link::Keep)?;
        let is_wanted = place.path() == path && is_turned_on(&self.settings, path);
        let folders = self.below_its_folder(path).parent().into_iter().flatten();
        let own_name = place
            .stat()
            .ok()
            .filter(|stat| stat.kind == Kind::Folder)
            .and(self.below_its_folder(path).file_name());
        Ok((is_wanted && !folders.chain(own_name).any(is_generated)).then_some(place))
    }

    /// Tells a folder from one that later takes its name, on disks that note when each was made.
    pub(super) fn identity(&self, folder: &Path) -> String {
        let created = self
            .sandbox
            .resolve_path(folder, Link::Keep)
            .and_then(|place| place.stat())
            .ok()
            .and_then(|stat| stat.created);
        created.map(|time| timestamp(time).to_string()).unwrap_or_default()
    }

    /// `path` from the innermost shared folder down.
    pub(super) fn below_its_folder<'a>(&self, path: &'a Path) -> &'a Path {
        let relative = self.folders().iter().filter_map(|folder| path.strip_prefix(&folder.path).ok());
        relative.min_by_key(|relative| relative.as_os_str().len()).unwrap_or(path)
    }
}

/// macOS and Windows find a name in any letter case, but the index knows it in one.
pub(super) fn stored_spelling(path: &Path) -> PathBuf {
    let folded = |path: &Path| crate::names::folded(&path.to_string_lossy());
    let real = cfg!(any(windows, target_os = "macos")).then(|| crate::real_path(path).ok()).flatten();
    real.filter(|real| folded(real) == folded(path)).unwrap_or_else(|| path.to_owned())
}

pub(super) fn is_generated(name: &std::ffi::OsStr) -> bool {
    BULKY_FOLDERS.iter().chain(&BUILD_FOLDERS).any(|generated| name == *generated)
        || special::package(name) == Some(Package::Library)
}

/// `None` for anything but a file, for litter, and for a name that no reply could spell.
pub(super) fn describe(place: &Place, stat: &Stat) -> Option<File> {
    let nanoseconds = |time| timestamp(time).as_nanosecond();
    // With the converter's version, so that a better one reads every file again.
    let stamp = format!(
        "{:x} {:x} {:x} {} {}",
        stat.len,
        nanoseconds(stat.modified),
        stat.changed.map_or(0, nanoseconds),
        u8::from(stat.online_only),
        porchlight_convert::VERSION
    );
    let path = place
        .path()
        .to_str()
        .filter(|_| stat.kind == Kind::File && !special::is_litter(place.name()))?
        .to_owned();
    Some(File {
        path,
        extension: place.extension(),
        bytes: stat.len,
        modified: timestamp(stat.modified).as_millisecond(),
        stamp,
    })
}
