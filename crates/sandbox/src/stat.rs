use std::time::SystemTime;

use cap_std::fs::{FileType, Metadata};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Kind {
    File,
    Folder,
    Link,
    /// A pipe, socket or device.
    Other,
}

/// What the system says about one item, without following a link.
#[derive(Clone, Debug, PartialEq)]
pub struct Stat {
    pub kind: Kind,
    pub len: u64,
    pub modified: SystemTime,
    pub accessed: Option<SystemTime>,
    pub created: Option<SystemTime>,
    /// When its contents or attributes last changed, which no program can set back. Not known on Windows.
    pub changed: Option<SystemTime>,
    /// Unix permission bits; on Windows, made up from the read-only attribute.
    pub mode: u32,
    /// Reading it would start a download. Its `len` is 0 if the system does not tell it.
    pub online_only: bool,
}

impl Stat {
    pub fn is_read_only(&self) -> bool {
        self.mode & 0o222 == 0
    }
}

impl From<FileType> for Kind {
    fn from(file_type: FileType) -> Self {
        match file_type {
            _ if file_type.is_symlink() => Self::Link,
            _ if file_type.is_dir() => Self::Folder,
            _ if file_type.is_file() => Self::File,
            _ => Self::Other,
        }
    }
}

impl From<&Metadata> for Stat {
    fn from(metadata: &Metadata) -> Self {
        Self {
            kind: metadata.file_type().into(),
            len: metadata.len(),
            modified: metadata.modified().map_or(SystemTime::UNIX_EPOCH, |time| time.into_std()),
            accessed: metadata.accessed().ok().map(|time| time.into_std()),
            created: metadata.created().ok().map(|time| time.into_std()),
            changed: crate::os::changed(metadata),
            mode: crate::os::mode(metadata),
            online_only: false,
        }
    }
}
