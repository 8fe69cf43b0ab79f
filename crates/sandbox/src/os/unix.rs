use std::fs::File;
use std::io;
use std::os::unix::fs::{MetadataExt, PermissionsExt, fchown};
use std::path::Path;
use std::time::{Duration, SystemTime};

use cap_std::fs::{Dir, Metadata};
use rustix::fs::{Mode, OFlags, RenameFlags};
use rustix::io::Errno;

use super::DiskSpace;
use crate::place::At;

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

pub(crate) fn flush_folder(dir: &Dir) -> io::Result<()> {
    where_supported(open_folder(dir, ".")?.sync_all())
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

pub(crate) fn number(metadata: &Metadata) -> Option<u64> {
    Some(cap_fs_ext::MetadataExt::ino(metadata))
}
