use std::io;
use std::path::{Path, PathBuf};
use std::sync::mpsc;
use std::time::Duration;

use cap_std::ambient_authority;
use cap_std::fs::Dir;
use porchlight_api::{Access, FolderState};

use crate::{Error, Result, names};

/// How long a disk or share may take to answer before it counts as unavailable.
const TIME_TO_OPEN: Duration = Duration::from_secs(2);
/// How long the person may take to answer macOS, within the time of one call.
const TIME_TO_PERMIT: Duration = Duration::from_secs(40);

/// A shared folder. It holds no handle: on Windows one would stop the person renaming the folder.
#[derive(Clone, Debug, PartialEq)]
pub struct Folder {
    /// With every link resolved.
    pub path: PathBuf,
    /// The spelling it was shared under, where that differs: `/tmp/x`, or a mapped drive.
    pub alias: Option<PathBuf>,
    pub access: Access,
}

impl Folder {
    /// Finds the folder that the absolute path `given` leads to.
    pub fn locate(given: &Path, access: Access) -> Result<Self> {
        let given = names::ordinary(given.components().collect());
        let asked = given.clone();
        let found = patiently(time_to_locate(&given, std::env::consts::OS), move || {
            real_path(&asked).and_then(|path| open(&path).map(|_| path))
        });
        match found {
            Ok(path) => Ok(Self { alias: (path != given).then_some(given), path, access }),
            Err(error) if error.kind() == io::ErrorKind::TimedOut => Err(Error::Unavailable(given)),
            Err(error) => Err(Error::io(&given, error)),
        }
    }

    /// Tries the folder now, giving up quickly on a share that hangs.
    pub fn state(&self) -> FolderState {
        let path = self.path.clone();
        let look = move || {
            open(&path).and_then(|dir| crate::os::entries(&dir, &path).map(|_| is_really_at(&dir, &path)))
        };
        match patiently(TIME_TO_OPEN, look).map_err(|error| Error::io(&self.path, error)) {
            Ok(true) => FolderState::Ready,
            Err(Error::BlockedByMacos(_)) => FolderState::BlockedByMacos,
            Err(Error::Denied(_)) => FolderState::Denied,
            Ok(false) | Err(_) => FolderState::Unavailable,
        }
    }
}

/// Opens a shared folder. No part of `path` may have become a link.
pub(crate) fn open_shared(path: &Path) -> Result<Dir> {
    #[cfg(target_os = "linux")]
    if let Some(dir) = crate::os::open_without_links(path) {
        return Ok(dir);
    }
    match open(path).map_err(|error| Error::io(path, error)) {
        Ok(dir) if is_really_at(&dir, path) => Ok(dir),
        Ok(_) => Err(Error::Redirected(path.to_owned())),
        Err(refusal @ (Error::BlockedByMacos(_) | Error::Denied(_))) => Err(refusal),
        Err(_) => Err(Error::Unavailable(path.to_owned())),
    }
}

fn is_really_at(dir: &Dir, path: &Path) -> bool {
    real_path(path).is_ok_and(|real| names::folded_path(&real) == names::folded_path(path))
        && crate::os::is_named(dir, path)
}

/// `path` with its links resolved, as far as it exists.
#[expect(
    clippy::disallowed_methods,
    reason = "resolves paths that the person or Porchlight chose, never an assistant"
)]
pub fn real_path(path: &Path) -> io::Result<PathBuf> {
    match (std::fs::canonicalize(path), path.parent().zip(path.file_name())) {
        (Err(error), Some((parent, name))) if error.kind() == io::ErrorKind::NotFound => {
            Ok(real_path(parent)?.join(name))
        }
        (found, _) => found.map(names::ordinary),
    }
}

#[expect(clippy::disallowed_methods, reason = "the one place where a path becomes a handle")]
fn open(path: &Path) -> io::Result<Dir> {
    Dir::open_ambient_dir(path, ambient_authority())
}

/// macOS holds the first open of Documents, Desktop, Downloads or a cloud folder until the person has answered
/// its question. Those are on the computer's own disk, so the wait cannot be for a dead share.
fn time_to_locate(path: &Path, system: &str) -> Duration {
    if system == "macos" && path.starts_with("/Users") { TIME_TO_PERMIT } else { TIME_TO_OPEN }
}

/// A call into a dead share cannot be interrupted, so it is left behind on a thread of its own.
fn patiently<T: Send + 'static>(
    time: Duration,
    ask: impl FnOnce() -> io::Result<T> + Send + 'static,
) -> io::Result<T> {
    let (sender, receiver) = mpsc::channel();
    std::thread::Builder::new().spawn(move || drop(sender.send(ask())))?;
    receiver.recv_timeout(time).unwrap_or_else(|_| Err(io::ErrorKind::TimedOut.into()))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_a_folder_that_macos_may_ask_about_gets_time_for_an_answer() {
        assert_eq!(time_to_locate("/Users/a/Documents".as_ref(), "macos"), TIME_TO_PERMIT);
        assert_eq!(time_to_locate("/Volumes/Team".as_ref(), "macos"), TIME_TO_OPEN);
        assert_eq!(time_to_locate("/Users/a/Documents".as_ref(), "linux"), TIME_TO_OPEN);
    }

    #[cfg(unix)]
    #[test]
    fn a_shared_folder_is_not_opened_through_a_link_or_a_detour_anywhere_on_its_path() {
        let home = tempfile::tempdir().unwrap();
        let (dir, home) = (open(home.path()).unwrap(), real_path(home.path()).unwrap());
        dir.create_dir_all("real/inner").unwrap();
        dir.symlink("real", "link").unwrap();
        assert!(open_shared(&home.join("real/inner")).is_ok());
        for path in ["link", "link/inner", "real/inner/.."] {
            assert!(matches!(open_shared(&home.join(path)), Err(Error::Redirected(_))), "{path}");
        }
    }

    #[test]
    fn a_share_that_never_answers_is_given_up_on() {
        let (_keep_hanging, never) = mpsc::channel::<()>();
        let answer = patiently(Duration::from_millis(10), move || Ok(never.recv()));
        assert_eq!(answer.unwrap_err().kind(), io::ErrorKind::TimedOut);
    }
}
