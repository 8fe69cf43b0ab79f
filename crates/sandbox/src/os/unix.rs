use std::ffi::OsString;
use std::fs::File;
use std::io;
use std::os::unix::fs::{MetadataExt, PermissionsExt, fchown};
use std::path::{Path, PathBuf};
use std::time::{Duration, SystemTime};

use cap_std::fs::{Dir, Metadata};
use rustix::fs::{Mode, OFlags, RenameFlags};
use rustix::io::Errno;

use super::DiskSpace;
use crate::Kind;
use crate::place::At;

/// The extended attribute by which the system, or on Linux the browser, marks what came from the internet.
const DOWNLOAD_MARK: &str =
    if cfg!(target_os = "macos") { "com.apple.quarantine" } else { "user.xdg.origin.url" };

pub(crate) fn mode(metadata: &Metadata) -> u32 {
    cap_std::fs::MetadataExt::mode(metadata) & 0o7777
}

pub(crate) fn changed(metadata: &Metadata) -> Option<SystemTime> {
    use cap_std::fs::MetadataExt;
    SystemTime::UNIX_EPOCH
        .checked_add(Duration::new(metadata.ctime().try_into().ok()?, metadata.ctime_nsec().try_into().ok()?))
}

pub(crate) fn is_busy(error: &io::Error) -> bool {
    error.kind() == io::ErrorKind::ExecutableFileBusy
}

/// Disks without Unix permissions refuse to set any, which is no reason to fail a copy.
fn where_supported(result: io::Result<()>) -> io::Result<()> {
    let unsupported = [Errno::NOTSUP, Errno::OPNOTSUPP, Errno::INVAL, Errno::PERM, Errno::NOSYS];
    result.or_else(|error| {
        if Errno::from_io_error(&error).is_some_and(|errno| unsupported.contains(&errno)) {
            Ok(())
        } else {
            Err(error)
        }
    })
}

pub fn set_mode(file: &File, mode: u32) -> io::Result<()> {
    where_supported(file.set_permissions(std::fs::Permissions::from_mode(mode)))
}

fn open_folder(dir: &Dir, name: impl rustix::path::Arg) -> io::Result<File> {
    let flags = OFlags::RDONLY | OFlags::DIRECTORY | OFlags::NOFOLLOW | OFlags::CLOEXEC;
    Ok(rustix::fs::openat(dir, name, flags, Mode::empty())?.into())
}

/// The folder, if the kernel vouches in one step that `path` leads straight to it. Old kernels never do.
#[cfg(target_os = "linux")]
pub(crate) fn open_without_links(path: &Path) -> Option<Dir> {
    use rustix::fs::{CWD, ResolveFlags, openat2};
    if path.is_relative() || path.components().any(|part| part == std::path::Component::ParentDir) {
        return None;
    }
    let flags = OFlags::PATH | OFlags::DIRECTORY | OFlags::CLOEXEC;
    openat2(CWD, path, flags, Mode::empty(), ResolveFlags::NO_SYMLINKS).ok().map(Dir::from)
}

/// Whether `path` names `dir` itself, and not a link that led there a moment ago.
pub(crate) fn is_named(dir: &Dir, path: &Path) -> bool {
    let both = rustix::fs::fstat(dir).and_then(|held| Ok((held, rustix::fs::lstat(path)?)));
    both.is_ok_and(|(held, named)| (held.st_dev, held.st_ino) == (named.st_dev, named.st_ino))
}

pub(crate) fn set_folder_mode(at: &At, mode: u32) -> io::Result<()> {
    set_mode(&open_folder(&at.dir, at.name)?, mode)
}

pub(crate) fn make_private(at: &At) -> io::Result<()> {
    set_folder_mode(at, 0o700)
}

/// Waits until the file is on its disk.
pub fn flush(file: &File) -> io::Result<()> {
    file.sync_all().or_else(|error| {
        let takes_less =
            Errno::from_io_error(&error).is_some_and(|errno| lacks_full_flush(errno, std::env::consts::OS));
        if takes_less { Ok(rustix::fs::fsync(file)?) } else { Err(error) }
    })
}

/// On macOS `sync_all` is `F_FULLFSYNC`, which network shares refuse. They do take `fsync`.
fn lacks_full_flush(errno: Errno, system: &str) -> bool {
    system == "macos" && [Errno::NOTSUP, Errno::OPNOTSUPP, Errno::INVAL, Errno::NOTTY].contains(&errno)
}

pub(crate) fn flush_folder(dir: &Dir) -> io::Result<()> {
    where_supported(flush(&open_folder(dir, ".")?))
}

pub(crate) fn entries(
    dir: &Dir,
    _: &Path,
) -> io::Result<impl Iterator<Item = io::Result<(OsString, Kind)>> + use<>> {
    let describe =
        |entry: cap_std::fs::DirEntry| (entry.file_name(), entry.file_type().map_or(Kind::Other, Kind::from));
    Ok(dir.entries()?.map(move |entry| entry.map(describe)))
}

pub(crate) fn link_target(dir: &Dir, path: &Path) -> io::Result<PathBuf> {
    dir.read_link_contents(path.file_name().unwrap_or_default())
}

pub(crate) fn create_folder(at: &At) -> io::Result<()> {
    at.dir.create_dir(at.name)
}

pub(crate) fn remove_folder(at: &At) -> io::Result<()> {
    at.dir.remove_dir(at.name)
}

fn open_any(at: &At) -> io::Result<File> {
    let flags = OFlags::RDONLY | OFlags::NOFOLLOW | OFlags::NONBLOCK | OFlags::CLOEXEC;
    Ok(rustix::fs::openat(&*at.dir, at.name, flags, Mode::empty())?.into())
}

pub(crate) fn download_mark(at: &At) -> io::Result<Option<Vec<u8>>> {
    xattr::FileExt::get_xattr(&open_any(at)?, DOWNLOAD_MARK)
}

pub(crate) fn set_download_mark(at: &At, mark: &[u8]) -> io::Result<()> {
    xattr::FileExt::set_xattr(&open_any(at)?, DOWNLOAD_MARK, mark)
}

/// Reading what it returns downloads the file. It changes the calling thread, which must do nothing else.
pub(crate) fn open_to_download(at: &At) -> io::Result<File> {
    #[cfg(target_os = "macos")]
    let_this_thread_download();
    open_any(at)
}

/// A process inherits whether it may, and the system's default is that it may not.
#[cfg(target_os = "macos")]
#[expect(unsafe_code, reason = "no library wraps this call")]
fn let_this_thread_download() {
    use std::ffi::c_int;
    const MATERIALIZE_DATALESS_FILES: c_int = 3;
    const SCOPE_THREAD: c_int = 1;
    const ON: c_int = 2;
    unsafe extern "C" {
        safe fn setiopolicy_np(kind: c_int, scope: c_int, policy: c_int) -> c_int;
    }
    setiopolicy_np(MATERIALIZE_DATALESS_FILES, SCOPE_THREAD, ON);
}

#[cfg(target_os = "macos")]
pub(crate) fn is_locked(at: &At) -> bool {
    let stat = rustix::fs::statat(&*at.dir, at.name, rustix::fs::AtFlags::SYMLINK_NOFOLLOW);
    stat.is_ok_and(|stat| crate::names::is_locked_on_macos(stat.st_flags))
}

#[cfg(not(target_os = "macos"))]
pub(crate) fn is_locked(_: &At) -> bool {
    false
}

pub(crate) fn create_link(at: &At, target: &Path) -> io::Result<()> {
    at.dir.symlink_contents(target, at.name)
}

pub(crate) fn remove_file(at: &At) -> io::Result<()> {
    at.dir.remove_file(at.name)
}

pub(crate) fn replace(from: &At, to: &At) -> io::Result<()> {
    from.dir.rename(from.name, &to.dir, to.name)
}

pub(crate) fn rename_without_replacing(from: &At, to: &At) -> io::Result<()> {
    match rustix::fs::renameat_with(&*from.dir, from.name, &*to.dir, to.name, RenameFlags::NOREPLACE) {
        // Network shares and memory cards lack the flag. Taking the name first does the same.
        Err(Errno::INVAL | Errno::NOTSUP | Errno::NOSYS) => {
            let is_folder = from.dir.symlink_metadata(from.name)?.is_dir();
            if is_folder {
                to.dir.create_dir(to.name)?;
            } else {
                to.dir.open_with(to.name, cap_std::fs::OpenOptions::new().write(true).create_new(true))?;
            }
            replace(from, to)
                .inspect_err(|_| drop(if is_folder { to.dir.remove_dir(to.name) } else { remove_file(to) }))
        }
        renamed => Ok(renamed?),
    }
}

pub(crate) fn disk_space(at: &At) -> io::Result<DiskSpace> {
    let folder = open_folder(&at.dir, at.name).or_else(|_| open_folder(&at.dir, "."))?;
    let disk = rustix::fs::fstatvfs(folder)?;
    let bytes = |blocks: u64| blocks.saturating_mul(disk.f_frsize);
    Ok(DiskSpace { total: bytes(disk.f_blocks), free: bytes(disk.f_bfree), available: bytes(disk.f_bavail) })
}

/// Gives `to` the owner, mode, ACL, extended attributes and creation time of `from`. On failure,
/// write `from` in place instead.
pub fn copy_attributes(from: &File, to: &File) -> io::Result<()> {
    let (old, new) = (from.metadata()?, to.metadata()?);
    if (old.uid(), old.gid()) != (new.uid(), new.gid()) {
        fchown(to, Some(old.uid()), Some(old.gid()))?;
    }
    copy_extended_attributes(from, to)?;
    set_mode(to, old.mode() & 0o7777)
}

/// On Linux an ACL is one of the extended attributes.
#[cfg(not(target_os = "macos"))]
fn copy_extended_attributes(from: &File, to: &File) -> io::Result<()> {
    use xattr::FileExt;
    for name in from.list_xattr().into_iter().flatten() {
        if let Some(value) = from.get_xattr(&name)? {
            to.set_xattr(&name, &value)?;
        }
    }
    Ok(())
}

#[cfg(target_os = "macos")]
#[expect(unsafe_code, reason = "only fcopyfile copies an ACL")]
fn copy_extended_attributes(from: &File, to: &File) -> io::Result<()> {
    use std::os::fd::AsRawFd;
    use std::os::macos::fs::FileTimesExt;
    let parts = libc::COPYFILE_ACL | libc::COPYFILE_XATTR;
    // SAFETY: both descriptors stay open for the call, and a null state is allowed.
    if unsafe { libc::fcopyfile(from.as_raw_fd(), to.as_raw_fd(), std::ptr::null_mut(), parts) } != 0 {
        return Err(io::Error::last_os_error());
    }
    where_supported(to.set_times(std::fs::FileTimes::new().set_created(from.metadata()?.created()?)))
}

#[cfg(target_os = "macos")]
pub(crate) fn clone_file(source: &File, to: &At) -> io::Result<()> {
    // A clone of a locked file is locked too, and could be neither renamed nor removed.
    if crate::names::is_locked_on_macos(rustix::fs::fstat(source)?.st_flags) {
        return Err(io::ErrorKind::Unsupported.into());
    }
    Ok(rustix::fs::fclonefileat(source, &*to.dir, to.name, rustix::fs::CloneFlags::empty())?)
}

/// Linux needs no such call: `io::copy` shares blocks wherever the disk can.
#[cfg(not(target_os = "macos"))]
pub(crate) fn clone_file(_: &File, _: &At) -> io::Result<()> {
    Err(io::ErrorKind::Unsupported.into())
}

#[cfg(target_os = "macos")]
pub(crate) fn is_online_only(at: &At, _: &Metadata) -> bool {
    let stat = rustix::fs::statat(&*at.dir, at.name, rustix::fs::AtFlags::SYMLINK_NOFOLLOW);
    stat.is_ok_and(|stat| crate::names::is_online_only_on_macos(stat.st_flags))
}

#[cfg(not(target_os = "macos"))]
pub(crate) fn is_online_only(_: &At, _: &Metadata) -> bool {
    false
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_a_refusal_of_the_full_flush_falls_back_and_never_a_failing_disk() {
        assert!(lacks_full_flush(Errno::NOTSUP, "macos"));
        assert!(!lacks_full_flush(Errno::IO, "macos") && !lacks_full_flush(Errno::NOSPC, "macos"));
        assert!(!lacks_full_flush(Errno::INVAL, "linux"));
    }
}
