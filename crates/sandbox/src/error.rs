use std::io;
use std::path::{Path, PathBuf};

pub type Result<T> = std::result::Result<T, Error>;

/// Each message gives the cause, then what to do next.
#[derive(Debug, thiserror::Error)]
pub enum Error {
    #[error(
        "Access denied: path {path} is outside the shared folders: {}. Use a path inside one of them, or ask the person to share its folder in Porchlight.",
        list(.folders)
    )]
    Outside { path: String, folders: Vec<PathBuf> },
    #[error("Access denied: no folder is shared. Ask the person to open Porchlight and choose a folder.")]
    NothingShared,
    #[error(
        "Access denied: {path} is hidden by a privacy rule ({rule}). Only the person can lift a rule, on Porchlight's Folders page."
    )]
    Hidden { path: PathBuf, rule: String },
    #[error(
        "Access denied: {0} holds files hidden by a privacy rule, which this would expose or remove. Act on the other files one by one, or ask the person to do it."
    )]
    HoldsHidden(PathBuf),
    #[error(
        "Access denied: {0} is in a read-only folder. Save somewhere else, or ask the person to allow changes there in Porchlight."
    )]
    ReadOnly(PathBuf),
    #[error(
        "Access denied: {0} is protected, because it can make programs run or change what assistants may do. Tell the person what to change, so that they can do it themselves."
    )]
    Protected(PathBuf),
    #[error(
        "Access denied: {0} is a shared folder or holds one, so it cannot be moved, replaced or deleted. Act on what is inside it instead."
    )]
    SharedFolder(PathBuf),
    #[error("{path} could mean any of these: {}. Nothing was done. Give the full path.", list(.candidates))]
    Ambiguous { path: String, candidates: Vec<PathBuf> },
    #[error("{path:?} cannot be used as a path: {reason}")]
    InvalidPath { path: String, reason: String },
    #[error(
        "{pattern:?} is not a valid pattern: {reason}. Use a name such as Diary, or a pattern such as *.tax."
    )]
    InvalidPattern { pattern: String, reason: String },
    #[error("The shared folder {0} is not available. Reconnect its disk or network share, then try again.")]
    Unavailable(PathBuf),
    #[error(
        "Access denied: the shared folder {0} has been replaced by a link. Ask the person to share it again in Porchlight."
    )]
    Redirected(PathBuf),
    #[error(
        "The folder {0} has been replaced by a link, so nothing was changed. Remove the link, then try again."
    )]
    NowALink(PathBuf),
    #[error(
        "The folder of {0} was moved or deleted during this call, so nothing was changed there. Check where it is now, then try again."
    )]
    Displaced(PathBuf),
    #[error("Path not found: {0}. List its folder to check the name.")]
    NotFound(PathBuf),
    #[error("{0} already exists and was left as it is. Choose another name.")]
    Exists(PathBuf),
    #[error("{0} is a file, not a folder. Read it instead, or give the path of a folder.")]
    NotAFolder(PathBuf),
    #[error("{0} is a folder, not a file. List it instead, or give the path of a file.")]
    IsAFolder(PathBuf),
    #[error("{0} is a pipe, socket or device, not a file. Choose an ordinary file.")]
    Special(PathBuf),
    #[error(
        "{0} is stored online and is not downloaded. Ask the person to open it once, or to keep it on this device, then try again."
    )]
    OnlineOnly(PathBuf),
    #[error("{0} is on another disk. Copy it there, then delete the original.")]
    OtherDisk(PathBuf),
    #[error(
        "{0} is blocked by macOS. Ask the person to allow Porchlight in System Settings > Privacy & Security > Files & Folders, and to keep the Porchlight app open."
    )]
    BlockedByMacos(PathBuf),
    #[error(
        "The system does not permit access to {0}. Ask the person to check its permissions and that nothing has it open, or use another file."
    )]
    Denied(PathBuf),
    #[error(
        "{0} is read-only or locked, which does not permit the change. Ask the person to unlock it, or save a copy under another name."
    )]
    Locked(PathBuf),
    #[error("{0} is open in another program. Ask the person to close it, then try again.")]
    Busy(PathBuf),
    #[error("There is no room on the disk for {0}. Ask the person to free some space, then try again.")]
    DiskFull(PathBuf),
    #[error(
        "The system could not use {path}: {source}. Check that its disk is connected and working, then try again."
    )]
    Io { path: PathBuf, source: io::Error },
}

impl Error {
    /// Names the failure of a system call on `path`.
    pub fn io(path: &Path, source: io::Error) -> Self {
        use io::ErrorKind::*;
        let path = path.to_owned();
        match source.kind() {
            _ if crate::os::is_busy(&source) => Self::Busy(path),
            NotFound => Self::NotFound(path),
            AlreadyExists => Self::Exists(path),
            NotADirectory => Self::NotAFolder(path),
            IsADirectory => Self::IsAFolder(path),
            CrossesDevices => Self::OtherDisk(path),
            StorageFull | QuotaExceeded | FileTooLarge => Self::DiskFull(path),
            PermissionDenied | ReadOnlyFilesystem => {
                Self::denial(path, source.raw_os_error(), std::env::consts::OS)
            }
            InvalidFilename => {
                Self::invalid(path.display(), "the name is too long for this disk. Use a shorter one.")
            }
            _ => Self::Io { path, source },
        }
    }

    /// File modes answer EACCES; macOS's privacy settings answer EPERM.
    fn denial(path: PathBuf, errno: Option<i32>, system: &str) -> Self {
        const EPERM: i32 = 1;
        if (system, errno) == ("macos", Some(EPERM)) {
            Self::BlockedByMacos(path)
        } else {
            Self::Denied(path)
        }
    }

    pub(crate) fn invalid(path: impl ToString, reason: impl ToString) -> Self {
        Self::InvalidPath { path: path.to_string(), reason: reason.to_string() }
    }
}

fn list(paths: &[PathBuf]) -> String {
    paths.iter().map(|path| path.to_string_lossy()).collect::<Vec<_>>().join(", ")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_refusal_by_macos_privacy_settings_names_the_pane_to_open() {
        let (eperm, eacces) = (1, 13);
        let names_the_pane = |errno, system| {
            Error::denial("Documents".into(), Some(errno), system).to_string().contains("Privacy & Security")
        };
        assert!(names_the_pane(eperm, "macos"));
        assert!(!names_the_pane(eacces, "macos") && !names_the_pane(eperm, "linux"));
    }
}
