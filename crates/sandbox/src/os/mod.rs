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

/// Virus scanners and indexers hold files for a moment; Word holds them for good.
pub(crate) fn retry_if_busy<T>(mut attempt: impl FnMut() -> io::Result<T>) -> io::Result<T> {
    for pause in [10, 40, 150, 300, 500] {
        match attempt() {
            Err(error) if is_busy(&error) => std::thread::sleep(Duration::from_millis(pause)),
            finished => return finished,
        }
    }
    attempt()
}
