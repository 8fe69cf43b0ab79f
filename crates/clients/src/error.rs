use std::io;
use std::path::{Path, PathBuf};

use crate::IDS;

/// Why an assistant could not be connected or disconnected, and what to do about it.
#[derive(Debug, thiserror::Error)]
pub enum Error {
    #[error("There is no assistant called “{id}”. Choose one of: {}.", IDS.join(", "))]
    UnknownAssistant { id: String },

    #[error("{name} has no hooks. Connect it without them; only Claude Code has hooks.")]
    NoHooks { name: &'static str },

    #[error(
        "{} has a mistake on line {line} ({cause}), so it was left as it is. Correct that line, then try again.",
        path.display()
    )]
    Unparsable { path: PathBuf, line: usize, cause: String },

    #[error(
        "{} is larger than {limit_mib} MiB, so it was left as it is. Make it smaller, then try again.",
        path.display()
    )]
    TooLarge { path: PathBuf, limit_mib: u64 },

    #[error("{} is read-only, so it was left as it is. Allow changes to it, then try again.", path.display())]
    ReadOnly { path: PathBuf },

    #[error("Another program keeps rewriting {}. Quit the assistant, then try again.", path.display())]
    Overwritten { path: PathBuf },

    #[error("{} was written by a newer Porchlight. Update Porchlight, then try again.", path.display())]
    NewerFormat { path: PathBuf },

    #[error(
        "{} cannot be written into a configuration file, as it is not valid Unicode. \
         Set PORCHLIGHT_HOME to another folder.",
        path.display()
    )]
    NotUnicode { path: PathBuf },

    #[error("Your home folder could not be found. Set HOME (USERPROFILE on Windows), then try again.")]
    NoHome,

    #[error(
        "Could not {action} {}: {source}. Check that you have access to it and that the disk is not full, \
         then try again.",
        path.display()
    )]
    Io { action: &'static str, path: PathBuf, source: io::Error },
}

impl Error {
    /// A stable name for the kind of failure.
    pub fn code(&self) -> &'static str {
        match self {
            Self::UnknownAssistant { .. } | Self::NoHooks { .. } => "ERR_INVALID_PARAMETER",
            Self::Unparsable { .. } | Self::TooLarge { .. } => "ERR_CONFIG_INVALID",
            Self::Overwritten { .. } => "ERR_CONFIG_OVERWRITTEN",
            Self::NewerFormat { .. } => "ERR_NEWER_FORMAT",
            Self::NotUnicode { .. } | Self::NoHome => "ERR_FS_INVALID_PATH",
            Self::ReadOnly { .. } => "ERR_FS_PERMISSION_DENIED",
            Self::Io { source, .. } if source.kind() == io::ErrorKind::PermissionDenied => {
                "ERR_FS_PERMISSION_DENIED"
            }
            Self::Io { .. } => "ERR_FS_OPERATION_FAILED",
        }
    }

    /// For `map_err`: `action` completes "Could not ...".
    pub(crate) fn io(action: &'static str, path: &Path) -> impl FnOnce(io::Error) -> Self {
        move |source| Self::Io { action, path: path.to_owned(), source }
    }
}
