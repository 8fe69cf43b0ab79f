//! One name in a folder that is held open, and what can be done to it.

use std::ffi::OsStr;
use std::fs::File;
use std::io::{self, Read};
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering};
use std::time::{Duration, SystemTime};

use cap_fs_ext::{
    DirExt, FollowSymlinks, MetadataExt, OpenOptionsFollowExt, OpenOptionsSyncExt, SystemTimeSpec,
};
use cap_std::fs::{Dir, OpenOptions};

use crate::{DiskSpace, Error, Kind, Result, Stat, icloud, os};

/// Somewhere inside a shared folder, whether or not anything is there. No method follows a link,
/// and none checks permission: ask [`crate::Sandbox::check_change`] before changing anything.
#[derive(Clone, Debug)]
pub struct Place {
    dir: Arc<Dir>,
    /// The names from `dir` to here: none for the shared folder itself, several if folders were missing.
    tail: PathBuf,
    path: PathBuf,
    root: Arc<Path>,
}

/// A place whose folder is known to exist.
pub(crate) struct At<'a> {
    pub dir: Arc<Dir>,
    pub name: &'a OsStr,
    pub path: &'a Path,
}

impl Place {
    pub(crate) fn new(dir: Arc<Dir>, tail: PathBuf, path: PathBuf, root: Arc<Path>) -> Self {
        Self { dir, tail, path, root }
    }

    /// The real, absolute path.
    pub fn path(&self) -> &Path {
        &self.path
    }

    /// The shared folder it was reached through.
    pub fn root(&self) -> &Path {
        &self.root
    }

    pub fn name(&self) -> &OsStr {
        self.path.file_name().unwrap_or(self.path.as_os_str())
    }

    /// In lower case; empty if there is none.
    pub fn extension(&self) -> String {
        self.path.extension().unwrap_or_default().to_string_lossy().to_lowercase()
    }

    /// The place at `relative` below this one, which must be made of plain names.
    pub fn join(&self, relative: impl AsRef<Path>) -> Result<Self> {
        let relative = relative.as_ref();
        for component in relative.components() {
            let std::path::Component::Normal(name) = component else {
                return Err(Error::invalid(
                    relative.display(),
                    "it leads out of its folder. Use plain names.",
                ));
            };
            crate::resolve::check_name(name)?;
        }
        Ok(Self { tail: self.tail.join(relative), path: self.path.join(relative), ..self.clone() })
    }

    /// Another name in the same folder.
    pub fn sibling(&self, name: impl AsRef<Path>) -> Result<Self> {
        self.up(1)?.join(name)
    }

    /// `name` in the nearest folder that exists on the way here, and so on the same disk.
    pub fn nearby(&self, name: &str) -> Result<Self> {
        self.up(self.tail.iter().count())?.join(name)
    }

    /// The folders that must be made before anything can be put here, outermost first.
    pub fn missing_parents(&self) -> Result<Vec<Self>> {
        let parents = (1..self.tail.iter().count()).rev().map(|levels| self.up(levels));
        parents.filter(|parent| !parent.as_ref().is_ok_and(Self::exists)).collect()
    }

    pub(crate) fn missing_names(&self) -> usize {
        if self.exists() { 0 } else { self.tail.iter().count() }
    }

    /// Fails if the folder that is held open is no longer where the path says. Whatever was checked
    /// or recorded about the path would then be true of somewhere else.
    pub fn require_unmoved(&self) -> Result<()> {
        let held = self.up(self.tail.iter().count())?;
        let identity = |dir: &Dir| dir.dir_metadata().map(|metadata| (metadata.dev(), metadata.ino()));
        let mut dir = Ok(crate::folder::open_shared(&self.root)?);
        for name in held.path.strip_prefix(&self.root).into_iter().flatten() {
            dir = dir.and_then(|dir| dir.open_dir_nofollow(name));
        }
        match dir.and_then(|dir| Ok(identity(&dir)? == identity(&self.dir)?)) {
            Ok(true) => Ok(()),
            Ok(false) | Err(_) => Err(Error::Displaced(self.path.clone())),
        }
    }

    fn up(&self, levels: usize) -> Result<Self> {
        let mut place = self.clone();
        for _ in 0..levels {
            if !(place.tail.pop() && place.path.pop()) {
                return Err(Error::SharedFolder(self.path.clone()));
            }
        }
        Ok(place)
    }

    fn at(&self) -> io::Result<At<'_>> {
        let (mut dir, mut names) = (self.dir.clone(), self.tail.iter());
        let mut name = names.next().unwrap_or(".".as_ref());
        for next in names {
            dir = Arc::new(dir.open_dir_nofollow(name)?);
            name = next;
        }
        Ok(At { dir, name, path: &self.path })
    }

    fn act<T>(&self, action: impl FnOnce(&At) -> io::Result<T>) -> Result<T> {
        self.at().and_then(|at| action(&at)).map_err(|error| self.error(error))
    }

    /// Names a failure in using what is here.
    pub fn error(&self, error: io::Error) -> Error {
        Error::io(&self.path, error)
    }

    pub fn stat(&self) -> Result<Stat> {
        self.act(|at| {
            let metadata = match (at.dir.symlink_metadata(at.name), icloud::stub_for(at.name)) {
                (Err(error), Some(stub)) if error.kind() == io::ErrorKind::NotFound => {
                    let stub =
                        at.dir.symlink_metadata(stub).ok().filter(|stub| stub.is_file()).ok_or(error)?;
                    return Ok(Stat { online_only: true, len: 0, ..Stat::from(&stub) });
                }
                (found, _) => found?,
            };
            Ok(Stat {
                online_only: metadata.is_file() && os::is_online_only(at, &metadata),
                ..Stat::from(&metadata)
            })
        })
    }

    /// Like `stat`, but nothing there is no error.
    pub fn try_stat(&self) -> Result<Option<Stat>> {
        match self.stat() {
            Err(Error::NotFound(_)) => Ok(None),
            found => found.map(Some),
        }
    }

    pub fn exists(&self) -> bool {
        self.stat().is_ok()
    }

    /// Whether both are spellings of one entry, as `photos` and `Photos` are on most disks.
    pub fn is_same_entry(&self, other: &Self) -> bool {
        let same_but_for_case =
            crate::names::folded_path(&self.path) == crate::names::folded_path(&other.path);
        let listed = |place: &Self| {
            place.act(|at| {
                Ok(os::entries(&at.dir, at.path.parent().unwrap_or(at.path))?
                    .flatten()
                    .any(|(name, _)| name == at.name))
            })
        };
        self.path == other.path
            || (same_but_for_case
                && self.exists()
                && other.exists()
                && !matches!((listed(self), listed(other)), (Ok(true), Ok(true))))
    }

    /// Whether both hold the same handle, as the items of one listing do.
    pub fn shares_folder_with(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.dir, &other.dir)
    }

    /// Whether both are one file, by any spelling or hard link.
    pub fn is_same_file(&self, other: &Self) -> bool {
        let identity = |place: &Self| {
            let metadata = cap_std::fs::Metadata::from_file(&place.open().ok()?.0).ok()?;
            // Some network disks number every file 0.
            Some((metadata.dev(), metadata.ino())).filter(|&(_, number)| number != 0)
        };
        self.is_same_entry(other) || identity(self).is_some_and(|known| Some(known) == identity(other))
    }

    /// The number by which its disk knows the item. It stays the same when the item is moved.
    pub fn number(&self) -> Option<u64> {
        let metadata = self.act(|at| at.dir.symlink_metadata(at.name)).ok()?;
        Some(metadata.ino()).filter(|&number| number != 0)
    }

    /// Opens an ordinary file for reading. Pipes, devices and online-only files are refused unopened.
    pub fn open(&self) -> Result<(File, Stat)> {
        self.open_with(OpenOptions::new().read(true))
    }

    /// Opens an existing file for changing in place.
    pub fn open_for_writing(&self) -> Result<File> {
        Ok(self.open_with(OpenOptions::new().read(true).write(true))?.0)
    }

    /// Opens an existing file for adding to its end, wherever another program has moved that.
    pub fn open_for_appending(&self) -> Result<File> {
        Ok(self.open_with(OpenOptions::new().read(true).append(true))?.0)
    }

    fn open_with(&self, options: &mut OpenOptions) -> Result<(File, Stat)> {
        self.require_file(self.stat()?)?;
        self.open_seen_file(options)
    }

    /// For what its folder's listing has just shown to be a file. On Linux a second look would tell no more,
    /// but elsewhere only that tells whether opening it would download it.
    pub(crate) fn open_listed(&self) -> Result<(File, Stat)> {
        let opened =
            cfg!(target_os = "linux").then(|| self.open_seen_file(OpenOptions::new().read(true)).ok());
        opened.flatten().map_or_else(|| self.open(), Ok)
    }

    fn require_file(&self, stat: Stat) -> Result<Stat> {
        match stat.kind {
            Kind::File if stat.online_only => Err(Error::OnlineOnly(self.path.clone())),
            Kind::File => Ok(stat),
            Kind::Folder => Err(Error::IsAFolder(self.path.clone())),
            Kind::Link | Kind::Other => Err(Error::Special(self.path.clone())),
        }
    }

    fn open_seen_file(&self, options: &mut OpenOptions) -> Result<(File, Stat)> {
        // Non-blocking and checked again, in case a pipe has been swapped in since.
        options.follow(FollowSymlinks::No).nonblock(true);
        let file = self.act(|at| os::retry_if_busy(|| at.dir.open_with(at.name, options)))?;
        let stat = self.require_file(Stat::from(&file.metadata().map_err(|error| self.error(error))?))?;
        Ok((file.into_std(), stat))
    }

    /// Has an online-only file downloaded, counting the bytes `received`. It may never return, and must have a
    /// thread of its own.
    pub fn download(&self, received: &AtomicU64) -> Result<()> {
        if let Some(program) = icloud::downloader().filter(|_| self.is_a_stub()) {
            return self.download_stub(program);
        }
        let (mut file, mut chunk) = (self.act(os::open_to_download)?, vec![0; 1 << 20]);
        while let length @ 1.. = file.read(&mut chunk).map_err(|error| self.error(error))? {
            received.fetch_add(length as u64, Ordering::Relaxed);
        }
        Ok(())
    }

    /// Whether it is an online-only file that is not even there to be moved.
    pub fn is_a_stub(&self) -> bool {
        icloud::downloader().is_some()
            && self.act(|at| at.dir.symlink_metadata(at.name)).is_err()
            && self.exists()
    }

    fn download_stub(&self, program: &Path) -> Result<()> {
        const LOOKS_IN_TEN_MINUTES: u32 = 6000;
        let asked = std::process::Command::new(program).arg("download").arg(&self.path).output();
        if asked.is_ok_and(|output| output.status.success()) {
            for _ in 0..LOOKS_IN_TEN_MINUTES {
                if !self.is_a_stub() {
                    return Ok(());
                }
                std::thread::sleep(Duration::from_millis(100));
            }
        }
        Err(Error::OnlineOnly(self.path.clone()))
    }

    /// Whether the system refuses to change, move or delete it, as for a file locked in Finder.
    pub fn is_locked(&self) -> bool {
        self.act(|at| Ok(os::is_locked(at))).unwrap_or_default()
    }

    /// The system's note that it came from the internet, which makes programs wary of it.
    pub fn download_mark(&self) -> Option<Vec<u8>> {
        self.act(os::download_mark).ok().flatten()
    }

    /// Fails on a disk that cannot hold one.
    pub fn set_download_mark(&self, mark: &[u8]) -> Result<()> {
        self.act(|at| os::set_download_mark(at, mark))
    }

    /// Makes a new, empty file; fails if anything is there.
    pub fn create_file(&self) -> Result<File> {
        self.act(|at| {
            Ok(at
                .dir
                .open_with(at.name, OpenOptions::new().read(true).write(true).create_new(true))?
                .into_std())
        })
    }

    /// Makes a new file that shares `source`'s blocks, where the system has a call for that.
    pub fn create_clone(&self, source: &File) -> bool {
        self.act(|at| os::clone_file(source, at)).is_ok()
    }

    pub fn create_folder(&self) -> Result<()> {
        self.act(os::create_folder)
    }

    /// Makes a folder that only this user can enter and that file managers do not show.
    pub fn create_private_folder(&self) -> Result<()> {
        self.create_folder()?;
        self.act(os::make_private)
    }

    /// Where the disk or the account may not have links, which each system says its own way, it is `Denied`.
    pub fn create_link(&self, target: &Path) -> Result<()> {
        self.act(|at| os::create_link(at, target)).map_err(|error| match error {
            Error::Io { path, .. } | Error::BlockedByMacos(path) => Error::Denied(path),
            error => error,
        })
    }

    pub fn link_target(&self) -> Result<PathBuf> {
        self.act(|at| os::link_target(&at.dir, at.path))
    }

    /// Each item in this folder, hidden ones too, sorted by name.
    pub fn children(&self) -> Result<Vec<(Self, Kind)>> {
        self.children_where(|_| true)
    }

    /// Like `children`, but of the ordinary files only those whose name is `wanted`.
    pub(crate) fn children_where(&self, mut wanted: impl FnMut(&OsStr) -> bool) -> Result<Vec<(Self, Kind)>> {
        let dir = Arc::new(self.act(|at| at.dir.open_dir_nofollow(at.name))?);
        let mut children = Vec::new();
        for entry in os::entries(&dir, &self.path).map_err(|error| self.error(error))? {
            let (mut name, listed) = entry.map_err(|error| self.error(error))?;
            if let Some(file) =
                icloud::stood_for(&name).filter(|file| listed == Kind::File && !dir.exists(file))
            {
                name = file.to_owned();
            }
            if listed == Kind::File && !wanted(&name) {
                continue;
            }
            let mut path = PathBuf::with_capacity(self.path.as_os_str().len() + 1 + name.len());
            path.extend([self.path.as_os_str(), &name]);
            let child = Self::new(dir.clone(), name.into(), path, self.root.clone());
            // Some disks do not say in a listing what kind each item is.
            let kind = match listed {
                Kind::Other => child.stat().map_or(Kind::Other, |stat| stat.kind),
                kind => kind,
            };
            children.push((child, kind));
        }
        children.sort_unstable_by(|(a, _), (b, _)| a.tail.as_os_str().cmp(b.tail.as_os_str()));
        Ok(children)
    }

    /// Renames without ever replacing what is at `to`.
    pub fn rename(&self, to: &Self) -> Result<()> {
        match self.rename_with(to, os::rename_without_replacing) {
            // Some disks that ignore letter case take the new spelling for an item in the way.
            Err(Error::Exists(_)) if self.path != to.path && self.is_same_entry(to) => {
                let halfway = to.sibling(format!("{} (renaming)", to.name().display()))?;
                self.rename(&halfway)?;
                halfway.rename(to)
            }
            renamed => renamed,
        }
    }

    /// Puts this file in the place of the file `to`, in one step.
    pub fn replace(&self, to: &Self) -> Result<()> {
        self.rename_with(to, os::replace)
    }

    fn rename_with(&self, to: &Self, rename: fn(&At, &At) -> io::Result<()>) -> Result<()> {
        let destination = to.at().map_err(|error| to.error(error))?;
        let renamed = self.at().and_then(|source| os::retry_rename(|| rename(&source, &destination)));
        // The person knows a temporary file by the name it is about to get.
        let is_ours = self.name().to_string_lossy().starts_with(crate::OWN_PREFIX);
        renamed.map_err(|error| {
            if is_ours || error.kind() == io::ErrorKind::AlreadyExists { to } else { self }.error(error)
        })
    }

    /// Deletes for good whatever is here, if anything is.
    pub fn destroy(&self) -> Result<()> {
        match self.try_stat()? {
            None => Ok(()),
            Some(stat) if stat.kind == Kind::Folder => {
                // Nothing can be taken out of a folder that is marked read-only.
                if stat.mode & 0o700 != 0o700 {
                    self.set_folder_mode(0o700)?;
                }
                self.children()?.iter().try_for_each(|(child, _)| child.destroy())?;
                self.act(os::remove_folder)
            }
            Some(_) => self.act(os::remove_file),
        }
    }

    pub fn set_times(&self, accessed: Option<SystemTime>, modified: SystemTime) -> Result<()> {
        let spec = |time| SystemTimeSpec::Absolute(cap_std::time::SystemTime::from_std(time));
        self.act(|at| at.dir.set_symlink_times(at.name, accessed.map(spec), Some(spec(modified))))
    }

    pub fn set_folder_mode(&self, mode: u32) -> Result<()> {
        self.act(|at| os::set_folder_mode(at, mode))
    }

    /// Makes the coming or going of this name survive a power cut.
    pub fn flush_name(&self) -> Result<()> {
        self.act(|at| os::flush_folder(&at.dir))
    }

    pub fn disk_space(&self) -> Result<DiskSpace> {
        self.act(os::disk_space)
    }
}
