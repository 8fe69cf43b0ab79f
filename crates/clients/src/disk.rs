//! Replacing a file in one step.

use std::fs::{self, File};
use std::io::{self, Read};
use std::path::{Path, PathBuf};

use porchlight_sandbox::flush;

use tempfile::NamedTempFile;

/// Creates `folder` and its missing parents, for this user only.
pub(crate) fn create_private_folder(folder: &Path) -> io::Result<()> {
    let mut builder = fs::DirBuilder::new();
    #[cfg(unix)]
    std::os::unix::fs::DirBuilderExt::mode(&mut builder, 0o700);
    builder.recursive(true).create(folder)
}

/// Copies `contents` into a private file beside `path`, ready to be renamed over it.
pub(crate) fn stage(path: &Path, mut contents: impl Read) -> io::Result<NamedTempFile> {
    let folder = path.parent().ok_or(io::ErrorKind::InvalidInput)?;
    create_private_folder(folder)?;
    let mut staged = tempfile::Builder::new().prefix(".porchlight-").tempfile_in(folder)?;
    io::copy(&mut contents, staged.as_file_mut())?;
    Ok(staged)
}

/// Replaces the contents of `path`, or creates it for this user only. A link stays a link, and the file
/// keeps its permissions.
pub(crate) fn replace(path: &Path, contents: &[u8]) -> io::Result<()> {
    let path = follow_links(path)?;
    let staged = stage(&path, contents)?;
    if let Some(old) = unless_missing(fs::metadata(&path))? {
        staged.as_file().set_permissions(old.permissions())?;
        keep_owner(staged.as_file(), &old);
    }
    flush(staged.as_file())?;
    let mut staged = staged.into_temp_path();
    // The assistant itself, or a virus scanner, may have the file open for a moment.
    porchlight_sandbox::retry_rename(|| fs::rename(&staged, &path))?;
    staged.disable_cleanup(true);
    Ok(())
}

/// Matters under `sudo`, which is also the only time it is allowed to change anything.
#[cfg(unix)]
fn keep_owner(file: &File, old: &fs::Metadata) {
    use std::os::unix::fs::{MetadataExt, fchown};
    let _ = fchown(file, Some(old.uid()), Some(old.gid()));
}

#[cfg(not(unix))]
fn keep_owner(_: &File, _: &fs::Metadata) {}

/// Unlike `canonicalize`, this also finds where a link to a missing file leads.
fn follow_links(path: &Path) -> io::Result<PathBuf> {
    const MAX_LINKS: usize = 40;
    let mut path = path.to_owned();
    for _ in 0..MAX_LINKS {
        if !path.is_symlink() {
            return Ok(path);
        }
        let target = fs::read_link(&path)?;
        path.pop();
        path.push(target);
    }
    Err(io::Error::other("its links form a loop"))
}

pub(crate) fn unless_missing<T>(result: io::Result<T>) -> io::Result<Option<T>> {
    match result {
        Err(error) if error.kind() == io::ErrorKind::NotFound => Ok(None),
        other => other.map(Some),
    }
}

/// What is in `folder`, by name; nothing if it cannot be listed.
pub(crate) fn sorted_entries(folder: &Path) -> Vec<PathBuf> {
    let mut paths: Vec<_> =
        fs::read_dir(folder).into_iter().flatten().flatten().map(|entry| entry.path()).collect();
    paths.sort();
    paths
}
