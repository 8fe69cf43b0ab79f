//! Which folders are shared. Nothing here gives assistants more access than the person has asked for in so many words.

use std::path::{Path, PathBuf};

use porchlight_api::{self as api, Access, Leftover, RemovedFolder};
use porchlight_sandbox::{Error as Refusal, Folder, Globs, real_path, slashed};
use porchlight_store::{SavedFolder, Settings};

use crate::engine::saved_folders;
use crate::{Code, Engine, Error, Result, words};

impl Engine {
    pub fn shared_folders(&self) -> Result<Vec<api::Folder>> {
        Ok(self.settings()?.folders.iter().flatten().map(describe).collect())
    }

    /// Shares the folder at the absolute `path` without widening anything: one that assistants can reach
    /// already keeps the access it has, and any other gets `access`. A whole home or disk must be `confirmed`.
    pub fn add_folder(&self, path: &Path, access: Access, confirmed: bool) -> Result<api::Folder> {
        let Folder { path, alias, .. } = self.folder_to_share(path, access, confirmed)?;
        let saved = self.update_settings(|settings| {
            if let Ok(index) = position_of(settings, &path) {
                return Ok(settings.folders.get_or_insert_default()[index].clone());
            }
            let (most, indexed) =
                holder(settings, &path).map_or((access, true), |outer| (outer.access, outer.indexed));
            let saved = SavedFolder { path, alias, access: access.min(most), indexed };
            Ok(settings.folders.get_or_insert_default().push_mut(saved).clone())
        })?;
        Ok(describe(&saved))
    }

    /// Shares the folder at the absolute `path` with just this access, and returns its real path. Unless
    /// `confirmed`, it refuses a whole home or disk, and more than the folder has under another path or
    /// through the one around it.
    pub fn share_folder(&self, path: &Path, access: Access, confirmed: bool) -> Result<String> {
        let located = self.folder_to_share(path, access, confirmed);
        self.update_settings(|settings| {
            let real = located.as_ref().map_or(path, |folder| &folder.path).to_owned();
            let known = settings.folders.iter().flatten().find(|saved| saved.path == real);
            let is_named =
                known.is_some_and(|saved| saved.path == path || saved.alias.as_deref() == Some(path));
            let deciding = known.or_else(|| holder(settings, &real));
            if let Some(deciding) =
                deciding.filter(|deciding| deciding.access < access && !is_named && !confirmed)
            {
                let (name, from, to) = (words::name(&real), label(deciding.access), label(access));
                let cause = format!(
                    "{name} is “{from}” as part of {}, and would become “{to}”.",
                    deciding.path.display()
                );
                return Err(Error::plain(Code::WidensAccess, cause, ""));
            }
            let indexed = deciding.is_none_or(|deciding| deciding.indexed);
            let folders = settings.folders.get_or_insert_default();
            match folders.iter_mut().find(|saved| saved.path == real) {
                Some(saved) => saved.access = access,
                None => {
                    folders.push(SavedFolder { path: real.clone(), alias: located?.alias, access, indexed })
                }
            }
            Ok(real.to_string_lossy().into_owned())
        })
    }

    /// Fails unless the folder is shared at this moment.
    pub fn set_access(&self, path: &Path, access: Access) -> Result<()> {
        self.update_settings(|settings| {
            let index = position_of(settings, path)?;
            settings.folders.get_or_insert_default()[index].access = access;
            Ok(())
        })
    }

    fn folder_to_share(&self, path: &Path, access: Access, confirmed: bool) -> Result<Folder> {
        let shown = path.display();
        if !path.is_absolute() {
            return Err(Error::plain(
                Code::InvalidParameter,
                format!("“{shown}” is not a full path."),
                "Choose the folder again.",
            ));
        }
        let folder = Folder::locate(path, access).map_err(|refusal| {
            let message = match &refusal {
                Refusal::NotFound(_) => format!("There is no folder at {shown}. Check the path, or connect its disk."),
                Refusal::NotAFolder(_) => format!("{shown} is a file. Choose the folder it is in."),
                Refusal::Denied(_) => format!("You do not have permission to open {shown}. Choose another folder."),
                Refusal::BlockedByMacos(_) => format!("macOS blocks {shown}. Allow Porchlight in System Settings > Privacy & Security > Files & Folders."),
                _ => return refusal.into(),
            };
            let error = Error::from(refusal);
            let remedy = error.problem().remedy.filter(|remedy| *remedy == api::Remedy::OpenPrivacySettings);
            remedy.into_iter().fold(Error::plain(error.code, message, ""), Error::mended_by)
        })?;
        let home = real_path(self.user_home()).unwrap_or_default();
        let is_disk = folder.path.parent().is_none_or(|parent| parent == Path::new("/Volumes"));
        let is_new = !saved_folders(&self.settings()?).iter().any(|saved| saved.path == folder.path);
        if (is_disk || home.starts_with(&folder.path)) && is_new && !confirmed {
            let what = if is_disk { "a whole disk" } else { "everything in your home folder" };
            let message = format!(
                "This would share {what}, including mail, other apps' data and files you may have forgotten. Sharing a smaller folder is safer."
            );
            return Err(Error::plain(Code::FolderTooBroad, message, ""));
        }
        Ok(folder)
    }

    /// Fails if the folder around it allows more.
    pub fn unshare_folder(&self, path: &Path) -> Result<()> {
        self.take_off_the_list(path, None, |inner, outer| outer.access > inner.access).map(drop)
    }

    /// Inside another shared folder, it fails unless the person has said what becomes of it.
    pub fn remove_folder(&self, path: &Path, leftover: Option<Leftover>) -> Result<RemovedFolder> {
        self.take_off_the_list(path, leftover, |_, _| true)
    }

    fn take_off_the_list(
        &self,
        path: &Path,
        leftover: Option<Leftover>,
        needs_a_choice: fn(&SavedFolder, &SavedFolder) -> bool,
    ) -> Result<RemovedFolder> {
        let removed = self.update_settings(|settings| {
            let index = position_of(settings, path)?;
            let saved = settings.folders.get_or_insert_default().remove(index);
            let hidden_by = match (holder(settings, &saved.path), leftover) {
                (Some(outer), None) if needs_a_choice(&saved, outer) => {
                    return Err(still_shared(&saved, outer));
                }
                (Some(_), Some(Leftover::Hide)) => Some(format!("{}/", Globs::escape(&slashed(&saved.path)))),
                _ => None,
            };
            let hidden_by = hidden_by.filter(|pattern| !settings.hidden_patterns.contains(pattern));
            settings.hidden_patterns.extend(hidden_by.clone());
            self.privacy(settings)?;
            Ok(RemovedFolder {
                path: saved.path.to_string_lossy().into_owned(),
                access: saved.access,
                indexed: saved.indexed,
                hidden_by,
            })
        })?;
        self.forget_unshared(&[PathBuf::from(&removed.path)])?;
        Ok(removed)
    }

    /// Takes `remove_folder` back. A folder that is shared again by now is left as it is.
    pub fn share_again(
        &self,
        RemovedFolder { path, access, indexed, hidden_by }: &RemovedFolder,
    ) -> Result<()> {
        if !Path::new(path).is_absolute() {
            return Err(Error::invalid("That is not a folder that was shared."));
        }
        self.update_settings(|settings| {
            settings.hidden_patterns.retain(|pattern| Some(pattern) != hidden_by.as_ref());
            if position_of(settings, path.as_ref()).is_err() {
                let saved =
                    SavedFolder { path: path.into(), alias: None, access: *access, indexed: *indexed };
                settings.folders.get_or_insert_default().push(saved);
            }
            Ok(())
        })
    }

    /// Turns searching by contents on or off for a shared folder.
    pub fn set_indexed(&self, path: &Path, indexed: bool) -> Result<()> {
        let folder = self.update_settings(|settings| {
            let index = position_of(settings, path)?;
            let folder = &mut settings.folders.get_or_insert_default()[index];
            folder.indexed = indexed;
            Ok(folder.path.clone())
        })?;
        self.forget_unshared(&[folder])
    }
}

fn position_of(settings: &Settings, path: &Path) -> Result<usize> {
    let position = |path: &Path| {
        settings
            .folders
            .iter()
            .flatten()
            .position(|saved| saved.path == path || saved.alias.as_deref() == Some(path))
    };
    // The disk is asked only if the text is not enough: it may be a share that hangs.
    position(path).or_else(|| position(&real_path(path).ok()?)).ok_or_else(|| {
        Error::plain(
            Code::NotFound,
            format!("{} is not a shared folder.", path.display()),
            "Look at the list to see which are.",
        )
    })
}

/// The innermost saved folder around `path`, which decides for it unless it is saved itself.
fn holder<'a>(settings: &'a Settings, path: &Path) -> Option<&'a SavedFolder> {
    let holders = settings
        .folders
        .iter()
        .flatten()
        .filter(|folder| path != folder.path && path.starts_with(&folder.path));
    holders.max_by_key(|folder| folder.path.as_os_str().len())
}

/// As the window names it.
fn label(access: Access) -> &'static str {
    match access {
        Access::ReadOnly => "Look only",
        Access::Ask => "Ask first",
        Access::ReadWrite => "Can change",
    }
}

fn still_shared(inner: &SavedFolder, outer: &SavedFolder) -> Error {
    let (name, outer_name) = (words::name(&inner.path), words::name(&outer.path));
    let fate = if outer.access > inner.access {
        format!("it would go from “{}” to “{}”", label(inner.access), label(outer.access))
    } else {
        format!("assistants would still reach it, as “{}”", label(outer.access))
    };
    Error::plain(
        Code::StillShared,
        format!("{name} is inside {outer_name}, which stays shared, so {fate}."),
        "Hide it to keep assistants out.",
    )
}

fn describe(saved: &SavedFolder) -> api::Folder {
    api::Folder {
        path: saved.path.to_string_lossy().into_owned(),
        name: words::name(&saved.path),
        access: saved.access,
        state: Folder { path: saved.path.clone(), alias: None, access: saved.access }.state(),
        indexed: saved.indexed,
    }
}
