//! The disk as the person sees it, without Porchlight in between.

use std::collections::BTreeMap;
use std::fs::{self, File};
use std::path::{Path, PathBuf};
use std::time::{Duration, SystemTime};

use crate::support::Home;

/// Everything below a folder, Porchlight's hidden files too, by its path with forward slashes.
pub type Tree = BTreeMap<String, Item>;

/// A folder's own time is left out: the system moves it whenever an item comes or goes.
#[derive(Clone, Debug, PartialEq)]
pub enum Item {
    File { contents: String, mode: u32, modified: SystemTime },
    Folder { mode: u32 },
    Link(PathBuf),
}

pub fn tree(folder: impl AsRef<Path>) -> Tree {
    let mut found = Tree::new();
    for entry in fs::read_dir(folder).unwrap().map(Result::unwrap) {
        let (name, metadata) = (entry.file_name().into_string().unwrap(), entry.metadata().unwrap());
        // Wine's own `ReplaceFileW` leaves one of these whenever it finds the file in use.
        if cfg!(windows) && name.starts_with("rf") && name.ends_with(".tmp") {
            continue;
        }
        let item = if metadata.is_symlink() {
            Item::Link(fs::read_link(entry.path()).unwrap())
        } else if metadata.is_dir() {
            found.extend(tree(entry.path()).into_iter().map(|(path, item)| (format!("{name}/{path}"), item)));
            Item::Folder { mode: mode(entry.path()) }
        } else {
            let contents = String::from_utf8(fs::read(entry.path()).unwrap())
                .unwrap_or_else(|binary| blake3::hash(binary.as_bytes()).to_string());
            Item::File { contents, mode: mode(entry.path()), modified: metadata.modified().unwrap() }
        };
        found.insert(name, item);
    }
    found
}

/// Shows only the items that differ.
#[track_caller]
pub fn assert_same(now: &Tree, wanted: &Tree, when: &str) {
    let differing = |a: &Tree, b: &Tree| -> Tree {
        a.clone().into_iter().filter(|(path, item)| b.get(path) != Some(item)).collect()
    };
    assert_eq!(differing(now, wanted), differing(wanted, now), "{when}");
}

impl Home {
    /// What is in `R`.
    pub fn tree(&self) -> Tree {
        tree(self.path("R"))
    }

    pub fn names(&self) -> Vec<String> {
        self.tree().into_keys().collect()
    }

    #[track_caller]
    pub fn assert_unchanged(&self, before: &Tree) {
        assert_same(&self.tree(), before, "the shared folder has changed");
    }

    /// Makes a link at `relative`. On Windows that takes an administrator, or Developer Mode.
    #[track_caller]
    pub fn link(&self, relative: &str, target: &str) {
        assert!(self.try_link(relative, target), "this account cannot make links");
    }

    /// For a test that shows as much as it can without links too.
    pub fn try_link(&self, relative: &str, target: &str) -> bool {
        #[cfg(unix)]
        let made = std::os::unix::fs::symlink(target, self.path(relative));
        #[cfg(windows)]
        let made = {
            use std::os::windows::fs::{symlink_dir, symlink_file};
            let (link, target) = (PathBuf::from(self.path(relative)), target.replace('/', "\\"));
            let is_folder = link.parent().unwrap().join(&target).is_dir();
            if is_folder { symlink_dir(target, link) } else { symlink_file(target, link) }
        };
        let is_there = made.is_ok() && Path::new(&self.path(relative)).is_symlink();
        assert!(is_there || cfg!(windows), "{made:?}");
        is_there
    }

    /// A folder on another disk than this home, where the system has one to hand.
    pub fn other_disk(&self) -> Option<tempfile::TempDir> {
        let is_elsewhere = |folder: &&str| {
            let probe = tempfile::NamedTempFile::new_in(folder);
            let linked = probe.map(|probe| fs::hard_link(probe.path(), self.path("tmp/probe")));
            let _ = fs::remove_file(self.path("tmp/probe"));
            linked.is_ok_and(|linked| {
                linked.is_err_and(|error| error.kind() == std::io::ErrorKind::CrossesDevices)
            })
        };
        let candidates = if cfg!(target_os = "linux") { &["/dev/shm", "/tmp"][..] } else { &[] };
        candidates.iter().copied().find(is_elsewhere).map(|folder| tempfile::tempdir_in(folder).unwrap())
    }
}

pub fn mode(path: impl AsRef<Path>) -> u32 {
    let permissions = fs::metadata(path).unwrap().permissions();
    #[cfg(unix)]
    return std::os::unix::fs::PermissionsExt::mode(&permissions) & 0o7777;
    #[cfg(windows)]
    return if permissions.readonly() { 0o444 } else { 0o644 };
}

/// Windows keeps only whether the file may be written.
pub fn set_mode(path: impl AsRef<Path>, mode: u32) {
    let mut permissions = fs::metadata(&path).unwrap().permissions();
    #[cfg(unix)]
    std::os::unix::fs::PermissionsExt::set_mode(&mut permissions, mode);
    #[cfg(windows)]
    permissions.set_readonly(mode & 0o200 == 0);
    fs::set_permissions(path, permissions).unwrap();
}

pub fn time(seconds: u64) -> SystemTime {
    SystemTime::UNIX_EPOCH + Duration::from_secs(seconds)
}

pub fn modified(path: impl AsRef<Path>) -> SystemTime {
    fs::metadata(path).unwrap().modified().unwrap()
}

pub fn set_modified(path: impl AsRef<Path>, time: SystemTime) {
    File::options().write(true).open(path).unwrap().set_modified(time).unwrap();
}
