//! Some of these calls take paths, not handles. That is safe because a folder that is held open
//! cannot be renamed or deleted on Windows, and neither can any folder above it.
#![expect(unsafe_code, reason = "the standard library has no rename that refuses to replace or keeps an ACL")]

use std::fs::File;
use std::io;
use std::os::windows::ffi::OsStrExt;
use std::path::Path;
use std::ptr::null;

use cap_fs_ext::DirExt;
use cap_std::fs::{Dir, Metadata, MetadataExt};
use windows_sys::Win32::Foundation::{
    ERROR_LOCK_VIOLATION, ERROR_SHARING_VIOLATION, ERROR_UNABLE_TO_REMOVE_REPLACED,
};
use windows_sys::Win32::Storage::FileSystem::{
    FILE_ATTRIBUTE_HIDDEN, GetDiskFreeSpaceExW, MOVEFILE_WRITE_THROUGH, MoveFileExW, ReplaceFileW,
    SetFileAttributesW,
};

use super::DiskSpace;
use crate::place::At;

pub(crate) fn mode(metadata: &Metadata) -> u32 {
    match (metadata.is_dir(), metadata.permissions().readonly()) {
        // On a folder the attribute only marks it as customised.
        (true, _) => 0o755,
        (false, true) => 0o444,
        (false, false) => 0o644,
    }
}

pub(crate) fn changed(_: &Metadata) -> Option<std::time::SystemTime> {
    None
}

pub(crate) fn is_busy(error: &io::Error) -> bool {
    let busy = [ERROR_SHARING_VIOLATION, ERROR_LOCK_VIOLATION, ERROR_UNABLE_TO_REMOVE_REPLACED];
    error.raw_os_error().is_some_and(|code| busy.contains(&code.cast_unsigned()))
}

pub(crate) fn is_online_only(_: &At, metadata: &Metadata) -> bool {
    crate::names::is_online_only_on_windows(metadata.file_attributes())
}

pub fn set_mode(file: &File, mode: u32) -> io::Result<()> {
    let mut permissions = file.metadata()?.permissions();
    permissions.set_readonly(mode & 0o222 == 0);
    file.set_permissions(permissions)
}

/// A folder that is held open keeps its name.
pub(crate) fn is_named(_: &Dir, _: &Path) -> bool {
    true
}

/// Folders inherit their ACL and have no mode.
pub(crate) fn set_folder_mode(_: &At, _: u32) -> io::Result<()> {
    Ok(())
}

/// What is moved in keeps its own ACL, so the folder only needs hiding.
pub(crate) fn make_private(at: &At) -> io::Result<()> {
    // SAFETY: the string ends in a null and outlives the call.
    checked(unsafe { SetFileAttributesW(verbatim(at.path).as_ptr(), FILE_ATTRIBUTE_HIDDEN) })
}

/// NTFS journals names, and renames are written through.
pub(crate) fn flush_folder(_: &Dir) -> io::Result<()> {
    Ok(())
}

/// `ReplaceFileW` carries the ACL, streams and creation time over by itself.
pub fn copy_attributes(_: &File, _: &File) -> io::Result<()> {
    Ok(())
}

pub(crate) fn clone_file(_: &File, _: &At) -> io::Result<()> {
    Err(io::ErrorKind::Unsupported.into())
}

pub(crate) fn create_link(at: &At, target: &Path) -> io::Result<()> {
    if at.dir.is_dir(target) {
        at.dir.symlink_dir(target, at.name)
    } else {
        at.dir.symlink_file(target, at.name)
    }
}

pub(crate) fn remove_file(at: &At) -> io::Result<()> {
    let metadata = at.dir.symlink_metadata(at.name)?;
    let mut permissions = metadata.permissions();
    if metadata.is_file() && permissions.readonly() {
        permissions.set_readonly(false);
        at.dir.set_permissions(at.name, permissions)?;
    }
    at.dir.remove_file_or_symlink(at.name)
}

pub(crate) fn rename_without_replacing(from: &At, to: &At) -> io::Result<()> {
    let (from, to) = (verbatim(from.path), verbatim(to.path));
    // SAFETY: both strings end in a null and outlive the call.
    checked(unsafe { MoveFileExW(from.as_ptr(), to.as_ptr(), MOVEFILE_WRITE_THROUGH) })
}

pub(crate) fn replace(from: &At, to: &At) -> io::Result<()> {
    let (from, to) = (verbatim(from.path), verbatim(to.path));
    // SAFETY: both strings end in a null and outlive the call; the other pointers may be null.
    checked(unsafe { ReplaceFileW(to.as_ptr(), from.as_ptr(), null(), 0, null(), null()) })
}

pub(crate) fn disk_space(at: &At) -> io::Result<DiskSpace> {
    let folder = if at.dir.is_dir(at.name) { at.path } else { at.path.parent().unwrap_or(at.path) };
    // A share's name must end in a backslash.
    let folder = verbatim(&folder.join(""));
    let mut space = DiskSpace { total: 0, free: 0, available: 0 };
    // SAFETY: the string ends in a null, and the three numbers are ours to write.
    checked(unsafe {
        GetDiskFreeSpaceExW(folder.as_ptr(), &mut space.available, &mut space.total, &mut space.free)
    })?;
    Ok(space)
}

/// The `\\?\` form, which has no limit of 260 characters.
fn verbatim(path: &Path) -> Vec<u16> {
    let is_share = path.as_os_str().as_encoded_bytes().starts_with(br"\\");
    let (prefix, skip) = if is_share { (r"\\?\UNC", 1) } else { (r"\\?\", 0) };
    let backslash = |unit| if unit == u16::from(b'/') { u16::from(b'\\') } else { unit };
    prefix.encode_utf16().chain(path.as_os_str().encode_wide().skip(skip).map(backslash)).chain([0]).collect()
}

fn checked(succeeded: i32) -> io::Result<()> {
    if succeeded == 0 { Err(io::Error::last_os_error()) } else { Ok(()) }
}

/// Windows tells it only of an open item. An item's time of creation serves there.
pub(crate) fn number(_: &Metadata) -> Option<u64> {
    None
}
