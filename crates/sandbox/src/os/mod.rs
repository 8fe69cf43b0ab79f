//! The calls that differ between systems.

#[cfg(unix)]
mod unix;
#[cfg(windows)]
mod windows;

use std::fs::File;
use std::io;
use std::time::Duration;

#[cfg(unix)]
pub use unix::*;
#[cfg(windows)]
pub use windows::*;

pub struct DiskSpace {
    pub total: u64,
    pub free: u64,
    /// What this user may fill.
    pub available: u64,
}

/// Whether the file has a second hard link.
pub fn has_other_names(file: &File) -> io::Result<bool> {
    Ok(cap_fs_ext::MetadataExt::nlink(&cap_std::fs::Metadata::from_file(file)?) > 1)
}

pub(crate) fn retry_if_busy<T>(attempt: impl FnMut() -> io::Result<T>) -> io::Result<T> {
    retry(attempt, is_busy)
}

/// Windows may answer "access denied" when a file on either side of a rename is only open.
pub fn retry_rename<T>(rename: impl FnMut() -> io::Result<T>) -> io::Result<T> {
    retry(rename, |error| {
        is_busy(error) || (cfg!(windows) && error.kind() == io::ErrorKind::PermissionDenied)
    })
}

/// Virus scanners and indexers hold files for a moment; Word holds them for good.
fn retry<T>(mut attempt: impl FnMut() -> io::Result<T>, may_pass: fn(&io::Error) -> bool) -> io::Result<T> {
    for pause in [10, 20, 40, 80, 150, 300, 400, 500, 500] {
        match attempt() {
            Err(error) if may_pass(&error) => std::thread::sleep(Duration::from_millis(pause)),
            finished => return finished,
        }
    }
    attempt()
}
