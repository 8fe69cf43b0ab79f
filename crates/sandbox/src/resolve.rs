//! Turns a path as typed into a [`Place`].

use std::ffi::{OsStr, OsString};
use std::io;
use std::path::{Component, Path, PathBuf};
use std::sync::Arc;

use cap_fs_ext::DirExt;
use cap_std::fs::{Dir, Metadata};
use porchlight_api::FolderState;

use crate::{Error, Folder, Place, Result, Sandbox, names};

const MAX_LINKS: usize = 40;
const MAX_PATH_BYTES: usize = 32_768;

/// What a path that ends in a link stands for.
#[derive(Clone, Copy, PartialEq)]
pub enum Link {
    /// What the link leads to, as for reading and writing.
    Follow,
    /// The link itself, as for moving and deleting.
    Keep,
}

#[derive(Clone, Copy, PartialEq)]
enum Spelling {
    /// It may lead through links, and a missing name may stand for one that looks the same.
    Typed,
    Exact,
}

enum Descent {
    Arrived(Place),
    /// Start again from this absolute path.
    ViaParent(PathBuf),
    ViaLink(PathBuf),
}

impl Sandbox {
    /// The place `text` names, which need not exist. It may be absolute, start with `~`, or be
    /// relative to the shared folders.
    pub fn resolve(&self, text: &str, link: Link) -> Result<Place> {
        if self.folders.is_empty() {
            return Err(Error::NothingShared);
        }
        if text.trim().is_empty() || text.contains('\0') {
            return Err(Error::invalid(
                text,
                "it is empty or holds a null character. Give a file's or folder's path.",
            ));
        }
        if text.len() > MAX_PATH_BYTES {
            return Err(Error::invalid(
                &text[..text.floor_char_boundary(80)],
                "it is too long. Give a shorter path.",
            ));
        }
        if !cfg!(windows) && names::is_absolute_on_windows(text) {
            return Err(self.outside(text));
        }
        let path = names::ordinary(names::expand_home(text, &self.home));
        let resolved = match path.components().next() {
            Some(Component::Prefix(_) | Component::RootDir) => self.resolve_path(&path, link),
            _ => self.resolve_relative(&path, link),
        };
        // Where a link leads is not for the caller to learn.
        let place = resolved.map_err(|error| {
            if matches!(error, Error::Outside { .. }) { self.outside(text) } else { error }
        })?;
        // Here a path typed the Windows way would become one file with backslashes in its name.
        if !cfg!(windows) && text.contains('\\') {
            let mut missing = place.path().iter().rev().take(place.missing_names());
            if missing.any(|name| name.as_encoded_bytes().contains(&b'\\')) {
                return Err(Error::invalid(text, "on this computer, folders are separated by /. Use that."));
            }
        }
        Ok(place)
    }

    /// The place at the absolute `path`.
    pub fn resolve_path(&self, path: &Path, link: Link) -> Result<Place> {
        self.follow(path, link, Spelling::Typed)
    }

    /// The place at a real path that was recorded earlier, for which no link or look-alike may stand in.
    pub fn resolve_recorded(&self, path: &Path) -> Result<Place> {
        self.follow(path, Link::Keep, Spelling::Exact)
    }

    fn follow(&self, path: &Path, link: Link, spelling: Spelling) -> Result<Place> {
        let mut next = path.to_owned();
        let mut links = 0;
        while links <= MAX_LINKS {
            next = match self.locate(&next) {
                Some((folder, rest)) => match self.descend(folder, rest, link, spelling)? {
                    Descent::Arrived(place) => return Ok(place),
                    Descent::ViaParent(path) => path,
                    Descent::ViaLink(path) => {
                        links += 1;
                        path
                    }
                },
                // Outside the shared folders only the text is consulted, never the disk.
                None => names::without_first_parent(&next).ok_or_else(|| self.outside(path.display()))?,
            };
        }
        Err(Error::invalid(path.display(), "its links lead in a circle. Give the path of the real file."))
    }

    /// The outermost shared folder that holds `path`, and the rest of the path. Entering by the
    /// outermost means that a nested one is reached by handle too, whatever has been put in its place.
    pub(crate) fn locate(&self, path: &Path) -> Option<(&Folder, PathBuf)> {
        let outermost = |path: &Path| {
            let holders = self
                .folders
                .iter()
                .filter_map(|folder| Some((folder, names::below(&folder.path, path)?.to_owned())));
            holders.min_by_key(|(folder, _)| folder.path.components().count())
        };
        let by_alias = self
            .folders
            .iter()
            .find_map(|folder| Some(folder.path.join(names::below(folder.alias.as_ref()?, path)?)));
        outermost(by_alias.as_deref().unwrap_or(path))
    }

    /// The shared folder in which most of `path` exists wins, and a tie is an error.
    fn resolve_relative(&self, path: &Path, link: Link) -> Result<Place> {
        let lone = self.folders.len() == 1;
        let folders = self.folders.iter().filter(|folder| lone || folder.state() != FolderState::Unavailable);
        let (mut found, mut refusal) = (Vec::<(usize, Place)>::new(), None);
        for folder in folders {
            match self.resolve_path(&folder.path.join(path), link) {
                Ok(place) if found.iter().any(|(_, known)| known.path() == place.path()) => {}
                Ok(place) => found.push((place.missing_names(), place)),
                Err(error) => refusal = Some(error),
            }
        }
        let fewest = found.iter().map(|&(missing, _)| missing).min();
        found.retain(|&(missing, _)| Some(missing) == fewest);
        if fewest != Some(0) {
            if let Some(refusal) = refusal {
                return Err(refusal);
            }
            if let Some(place) = self.by_folder_name(path, link) {
                return Ok(place);
            }
        }
        let mut places: Vec<Place> = found.into_iter().map(|(_, place)| place).collect();
        match places.len() {
            0 => Err(Error::Unavailable(self.folders[0].path.clone())),
            1 => Ok(places.remove(0)),
            _ => Err(Error::Ambiguous {
                path: path.display().to_string(),
                candidates: places.iter().map(|place| place.path().to_owned()).collect(),
            }),
        }
    }

    /// `Documents/a.txt`, where Documents is one shared folder and the file exists.
    fn by_folder_name(&self, path: &Path, link: Link) -> Option<Place> {
        let mut named = self
            .folders
            .iter()
            .filter_map(|folder| Some(folder.path.join(path.strip_prefix(folder.path.file_name()?).ok()?)));
        let only = named.next().filter(|_| named.next().is_none())?;
        self.resolve_path(&only, link).ok().filter(|place| place.missing_names() == 0)
    }

    fn descend(&self, folder: &Folder, rest: PathBuf, link: Link, spelling: Spelling) -> Result<Descent> {
        let mut path = folder.path.clone();
        let hidden = |rule: Option<&str>, path: &Path| {
            rule.map_or(Ok(()), |rule| Err(Error::Hidden { path: path.to_owned(), rule: rule.to_owned() }))
        };
        hidden(self.privacy.hides_within(&path, &path), &path)?;
        let mut dir = crate::folder::open_shared(&folder.path)?;
        // The names from `dir` on: the last one, and any missing folders before it.
        let mut tail = PathBuf::new();
        let mut components = rest.components();
        while let Some(component) = components.next() {
            let typed = match component {
                Component::Normal(name) => name,
                Component::ParentDir => {
                    path.pop();
                    return Ok(Descent::ViaParent(path.join(components.as_path())));
                }
                Component::CurDir => continue,
                // On Windows `C:\Docs\C:x` has a second prefix in its rest.
                Component::Prefix(_) | Component::RootDir => return Err(self.outside(rest.display())),
            };
            check_name(typed)?;
            if tail.iter().count() > crate::policy::MOST_LEVELS {
                return Err(crate::policy::too_deep(&path));
            }
            hidden(self.privacy.hides(&path.join(typed)), &path.join(typed))?;
            let found = if tail.as_os_str().is_empty() { find(&dir, &path, typed, spelling)? } else { None };
            let Some((name, metadata)) = found else {
                path.push(typed);
                tail.push(typed);
                continue;
            };
            path.push(&name);
            if name != typed {
                hidden(self.privacy.hides(&path), &path)?;
            }
            let is_last = components.clone().next().is_none();
            if metadata.is_symlink() && (!is_last || link == Link::Follow) {
                if spelling == Spelling::Exact {
                    return Err(Error::NowALink(path));
                }
                let target = crate::os::link_target(&dir, &path).map_err(|error| Error::io(&path, error))?;
                path.pop();
                return Ok(Descent::ViaLink(path.join(names::ordinary(target)).join(components.as_path())));
            } else if is_last {
                tail.push(name);
            } else if metadata.is_dir() {
                dir = dir.open_dir_nofollow(&name).map_err(|error| Error::io(&path, error))?;
            } else {
                return Err(Error::NotAFolder(path));
            }
        }
        Ok(Descent::Arrived(Place::new(Arc::new(dir), tail, path, folder.path.as_path().into())))
    }

    fn outside(&self, path: impl ToString) -> Error {
        Error::Outside {
            path: path.to_string(),
            folders: self.folders.iter().map(|folder| folder.path.clone()).collect(),
        }
    }
}

pub(crate) fn check_name(name: &OsStr) -> Result<()> {
    let name = name.to_string_lossy();
    match cfg!(windows).then(|| names::windows_substitute(&name)).flatten() {
        Some(usable) => {
            Err(Error::invalid(name, format!("Windows does not allow this name. Use {usable:?} instead.")))
        }
        None => Ok(()),
    }
}

/// The entry of `dir` called `name`, or else the one whose name only looks the same.
fn find(
    dir: &Dir,
    dir_path: &Path,
    name: &OsStr,
    spelling: Spelling,
) -> Result<Option<(OsString, Metadata)>> {
    let failed = |error| Error::io(&dir_path.join(name), error);
    match dir.symlink_metadata(name) {
        // A short name such as `PRIVAT~1` must meet the rules under its long one.
        Ok(metadata)
            if cfg!(windows) && !metadata.is_symlink() && name.as_encoded_bytes().contains(&b'~') =>
        {
            let long = crate::real_path(&dir_path.join(name)).map_err(failed)?;
            return Ok(Some((long.file_name().unwrap_or(name).to_owned(), metadata)));
        }
        Ok(metadata) => return Ok(Some((name.to_owned(), metadata))),
        Err(error) if error.kind() == io::ErrorKind::NotFound => {}
        Err(error) => return Err(failed(error)),
    }
    let has_look_alikes =
        |text: &&str| spelling == Spelling::Typed && (!text.is_ascii() || text.contains(' '));
    let Some(text) = name.to_str().filter(has_look_alikes) else {
        return Ok(None);
    };
    let Ok(entries) = crate::os::entries(dir, dir_path) else { return Ok(None) };
    let key = names::look_alike_key(text);
    let is_alike =
        |other: &str| !(text.is_ascii() && other.is_ascii()) && names::look_alike_key(other) == key;
    let mut alike: Vec<OsString> = entries
        .flatten()
        .map(|(name, _)| name)
        .filter(|other| other.to_str().is_some_and(is_alike))
        .collect();
    if alike.len() > 1 {
        let candidates = alike.iter().map(|name| dir_path.join(name)).collect();
        return Err(Error::Ambiguous { path: text.to_owned(), candidates });
    }
    alike.pop().map(|name| Ok((name.clone(), dir.symlink_metadata(&name).map_err(failed)?))).transpose()
}

#[cfg(all(test, windows))]
mod tests {
    use super::*;
    use crate::{Access, Protected};

    /// Touches no disk and no network.
    fn located(shared: &str, alias: Option<&str>, typed: &str) -> Option<PathBuf> {
        let folder = Folder { path: shared.into(), alias: alias.map(Into::into), access: Access::ReadWrite };
        let sandbox = Sandbox::new(vec![folder], PathBuf::new(), Arc::default(), Protected::default());
        sandbox.locate(&names::ordinary(typed.into())).map(|(_, rest)| rest)
    }

    #[test]
    fn a_share_answers_to_its_drive_letter_and_another_host_is_outside_by_its_text() {
        let located = |typed| located(r"\\nas\team\", Some(r"Y:\"), typed);
        for typed in [r"\\nas\team\sub\a.txt", r"\\?\UNC\NAS\team\sub\a.txt", "y:/sub/a.txt"] {
            assert_eq!(located(typed), Some(r"sub\a.txt".into()), "{typed}");
        }
        for typed in [r"\\other\team\a.txt", r"\\nas\team2\a.txt", r"\\.\pipe\a"] {
            assert_eq!(located(typed), None, "{typed}");
        }
    }

    #[test]
    fn a_whole_drive_holds_its_subfolders_and_no_other_drive() {
        assert_eq!(located(r"D:\", None, "d:/Photos/a.jpg"), Some(r"Photos\a.jpg".into()));
        assert_eq!(located(r"D:\", None, r"E:\Photos\a.jpg"), None);
    }
}
