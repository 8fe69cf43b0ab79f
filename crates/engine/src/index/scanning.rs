//! Finds out which files the index lacks, and which it should no longer have.

use std::path::{Path, PathBuf};

use porchlight_sandbox::{Error as Refusal, Kind, Link, Place, Stat, special};
use porchlight_store::index::{File, Index};

use super::generated::{is_worth_telling, marks_a_project};
use super::{Indexing, is_turned_on};
use crate::Result;
use crate::change::timestamp;

/// Folders are listed like files if they are to be counted: with this stamp those that are left out, and with
/// an empty one those that cannot be opened.
pub(super) const GENERATED: &str = "generated";
const BATCH: usize = 2000;

impl Indexing<'_> {
    /// Brings the index's list of files at or below `path` up to date. `false` if `go_on` stopped it.
    pub(super) fn scan(&self, index: &mut Index, path: &Path, go_on: &dyn Fn() -> bool) -> Result<bool> {
        self.engine.give_way_to_changes()?;
        // Then its folder is scanned, since that may have become a project or ceased to be one.
        let is_inside = |folder: &&Path| self.indexable(folder).is_ok_and(|place| place.is_some());
        let path = path
            .parent()
            .filter(|_| path.file_name().is_some_and(marks_a_project))
            .filter(is_inside)
            .unwrap_or(path);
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
        let is_left_out = |folder: &Path| {
            folder.file_name().is_some_and(is_worth_telling) && is_turned_on(&self.settings, folder)
        };
        let is_there = || self.sandbox.resolve_path(path, Link::Keep).and_then(|place| place.stat()).is_ok();
        let is_the_top =
            top.is_none() && is_left_out(path) && path.parent().filter(is_inside).is_some() && is_there();
        let mut left_out = Vec::from_iter(is_the_top.then(|| path.to_owned()));
        let walk = top.map(|top| self.sandbox.walk(&top, usize::MAX));
        let is_closed = matches!(&walk, Some(Err(error)) if !matches!(error, Refusal::NotFound(_) | Refusal::NotAFolder(_)));
        let mut closed = Vec::from_iter(is_closed.then(|| path.to_owned()));
        if let Some(Ok(mut walk)) = walk {
            while let Some(entry) = walk.next() {
                self.watch.check()?;
                match entry.kind {
                    _ if !go_on() => return Ok(index.update(&changed, &[]).map(|()| false)?),
                    Kind::Folder
                        if self.is_generated(entry.place.path())
                            || !is_turned_on(&self.settings, entry.place.path()) =>
                    {
                        let is_shared = self.folders().iter().any(|folder| folder.path == entry.place.path());
                        left_out.extend(
                            (is_left_out(entry.place.path()) && !is_shared)
                                .then(|| entry.place.path().to_owned()),
                        );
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
        // A server that was given a generated folder by itself may have indexed it, and be searching it now.
        let is_marked =
            |folder: &Path| unseen.get(&*folder.to_string_lossy()).is_some_and(|stamp| stamp == GENERATED);
        let others: Vec<_> = left_out.iter().filter(|folder| is_marked(folder)).cloned().collect();
        if self.folders().iter().any(|folder| folder.path == path) && is_marked(path) {
            unseen.remove(&*path.to_string_lossy());
        }
        for (folders, stamp) in [(closed, ""), (left_out, GENERATED)] {
            for path in folders.iter().map(|folder| folder.to_string_lossy().into_owned()) {
                if unseen.remove(&path).is_none_or(|known| known != stamp) {
                    changed.push(File {
                        path,
                        extension: String::new(),
                        bytes: 0,
                        modified: 0,
                        stamp: stamp.into(),
                    });
                }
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
            .chain(others)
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
        let is_folder = place.stat().is_ok_and(|stat| stat.kind == Kind::Folder);
        let mut folders =
            path.ancestors().take(self.below_its_folder(path).iter().count()).skip(usize::from(!is_folder));
        Ok((is_wanted && !folders.any(|folder| self.is_generated(folder))).then_some(place))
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
