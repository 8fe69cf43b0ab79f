//! Some of these calls take paths, not handles. That is safe because a folder that is held open
//! cannot be renamed or deleted on Windows, and neither can any folder above it.
//!
//! `cap-std` opens by handle, but for all else looks up the handle's path, and spoils that of a network share.
#![expect(unsafe_code, reason = "the standard library has no rename that refuses to replace or keeps an ACL")]
#![expect(clippy::disallowed_methods, reason = "each path is that of a folder held open, and one name")]

use std::ffi::OsString;
use std::fs::{self, File};
use std::io::{self, Read};
use std::os::windows::ffi::{OsStrExt, OsStringExt};
use std::os::windows::fs::FileTypeExt;
use std::os::windows::io::{AsRawHandle, HandleOrInvalid, OwnedHandle};
use std::path::{Component, Path, PathBuf};
use std::ptr::null;

use cap_std::fs::{Dir, Metadata, MetadataExt};
use windows_sys::Win32::Foundation::{
    ERROR_LOCK_VIOLATION, ERROR_SHARING_VIOLATION, ERROR_UNABLE_TO_REMOVE_REPLACED,
};
use windows_sys::Win32::Storage::FileSystem::{
    FILE_ATTRIBUTE_HIDDEN, FILE_SHARE_DELETE, FILE_SHARE_READ, FILE_SHARE_WRITE, GetDiskFreeSpaceExW,
    MOVEFILE_WRITE_THROUGH, MoveFileExW, ReOpenFile, ReplaceFileW, SetFileAttributesW, WRITE_DAC,
};

use super::DiskSpace;
use crate::Kind;
use crate::place::At;

const MOST_MARK_BYTES: u64 = 64 << 10;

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

/// Waits until the file is on its disk.
pub fn flush(file: &File) -> io::Result<()> {
    file.sync_all()
}

/// `ReplaceFileW` carries the ACL, streams and creation time over by itself, but needs the right to set the
/// ACL of `to`, which many shares do not give. On failure, write the old file in place instead.
pub fn copy_attributes(_: &File, to: &File) -> io::Result<()> {
    let sharing = FILE_SHARE_READ | FILE_SHARE_WRITE | FILE_SHARE_DELETE;
    // SAFETY: `to` stays open for the call, and what it returns is invalid or ours to close.
    let reopened =
        unsafe { HandleOrInvalid::from_raw_handle(ReOpenFile(to.as_raw_handle(), WRITE_DAC, sharing, 0)) };
    OwnedHandle::try_from(reopened).map(drop).map_err(|_| io::Error::last_os_error())
}

pub(crate) fn entries(
    _: &Dir,
    path: &Path,
) -> io::Result<impl Iterator<Item = io::Result<(OsString, Kind)>> + use<>> {
    let describe = |entry: fs::DirEntry| {
        let kind = match entry.file_type() {
            Ok(listed) if listed.is_symlink() => Kind::Link,
            Ok(listed) if listed.is_dir() => Kind::Folder,
            Ok(_) => Kind::File,
            Err(_) => Kind::Other,
        };
        (entry.file_name(), kind)
    };
    Ok(fs::read_dir(long(path))?.map(move |entry| entry.map(describe)))
}

pub(crate) fn link_target(_: &Dir, path: &Path) -> io::Result<PathBuf> {
    fs::read_link(long(path))
}

pub(crate) fn create_folder(at: &At) -> io::Result<()> {
    fs::create_dir(long(at.path))
}

pub(crate) fn remove_folder(at: &At) -> io::Result<()> {
    fs::remove_dir(long(at.path))
}

/// The stream in which Windows notes that a file came from the internet.
fn zone_stream(at: &At) -> OsString {
    let mut stream = long(at.path).into_os_string();
    stream.push(":Zone.Identifier");
    stream
}

pub(crate) fn download_mark(at: &At) -> io::Result<Option<Vec<u8>>> {
    let mut mark = Vec::new();
    File::open(zone_stream(at))?.take(MOST_MARK_BYTES).read_to_end(&mut mark).map(|_| Some(mark))
}

pub(crate) fn set_download_mark(at: &At, mark: &[u8]) -> io::Result<()> {
    if at.dir.symlink_metadata(at.name)?.is_file() { fs::write(zone_stream(at), mark) } else { Ok(()) }
}

/// Reading what it returns downloads the file. A cloud file is a reparse point, which must be followed for that.
pub(crate) fn open_to_download(at: &At) -> io::Result<File> {
    File::open(long(at.path))
}

/// A read-only file can still be moved.
pub(crate) fn is_locked(_: &At) -> bool {
    false
}

pub(crate) fn clone_file(_: &File, _: &At) -> io::Result<()> {
    Err(io::ErrorKind::Unsupported.into())
}

pub(crate) fn create_link(at: &At, target: &Path) -> io::Result<()> {
    if at.dir.is_dir(target) {
        std::os::windows::fs::symlink_dir(relative(target)?, long(at.path))
    } else {
        std::os::windows::fs::symlink_file(relative(target)?, long(at.path))
    }
}

/// No link is made to a drive or share, since Explorer would visit it.
fn relative(target: &Path) -> io::Result<&Path> {
    let is_relative = target
        .components()
        .next()
        .is_some_and(|first| !matches!(first, Component::Prefix(_) | Component::RootDir));
    if is_relative { Ok(target) } else { Err(io::ErrorKind::PermissionDenied.into()) }
}

pub(crate) fn remove_file(at: &At) -> io::Result<()> {
    let path = long(at.path);
    let metadata = fs::symlink_metadata(&path)?;
    let mut permissions = metadata.permissions();
    if metadata.is_file() && permissions.readonly() {
        #[expect(
            clippy::permissions_set_readonly_false,
            reason = "here it is an attribute, and opens it to nobody"
        )]
        permissions.set_readonly(false);
        fs::set_permissions(&path, permissions)?;
    }
    if metadata.file_type().is_symlink_dir() { fs::remove_dir(path) } else { fs::remove_file(path) }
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

fn long(path: &Path) -> PathBuf {
    let wide = verbatim(path);
    OsString::from_wide(&wide[..wide.len() - 1]).into()
}

fn checked(succeeded: i32) -> io::Result<()> {
    if succeeded == 0 { Err(io::Error::last_os_error()) } else { Ok(()) }
}
