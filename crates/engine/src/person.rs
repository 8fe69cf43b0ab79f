//! What only the person can do: share folders, pause, and change the rules. No tool leads here.

use std::path::Path;

use porchlight_api::{self as api, Access, Preferences};
use porchlight_sandbox::{Error as Refusal, Folder, RULES, real_path};
use porchlight_store::{SavedFolder, Settings};

use crate::engine::saved_folders;
use crate::web::AllowedHost;
use crate::{Code, Engine, Error, Result, Scope, words};

impl Engine {
    pub fn shared_folders(&self) -> Result<Vec<api::Folder>> {
        let settings = self.settings()?;
        let describe = |(folder, saved): (&Folder, &SavedFolder)| api::Folder {
            path: folder.path.to_string_lossy().into_owned(),
            name: words::name(&folder.path),
            access: folder.access,
            state: folder.state(),
            indexed: saved.indexed,
        };
        Ok(saved_folders(&settings).iter().zip(settings.folders.iter().flatten()).map(describe).collect())
    }

    /// Shares the folder at the absolute `path`, or changes its access, and returns its real path.
    /// A whole home or disk must be `confirmed`.
    pub fn share_folder(&self, path: &Path, access: Access, confirmed: bool) -> Result<String> {
        let located = self.folder_to_share(path, access, confirmed);
        self.update_settings(|settings| {
            let folders = settings.folders.get_or_insert_default();
            let real = located.as_ref().map_or(path, |folder| &folder.path);
            if let Some(saved) = folders.iter_mut().find(|saved| saved.path == real) {
                saved.access = access;
                return Ok(saved.path.to_string_lossy().into_owned());
            }
            let Folder { path, alias, access } = located?;
            folders.push(SavedFolder { path: path.clone(), alias, access, indexed: true });
            Ok(path.to_string_lossy().into_owned())
        })
    }

    fn folder_to_share(&self, path: &Path, access: Access, confirmed: bool) -> Result<Folder> {
        let shown = path.display();
        if !path.is_absolute() {
            return Err(Error::invalid(format!("“{shown}” is not a full path. Choose the folder again.")));
        }
        let folder = Folder::locate(path, access).map_err(|refusal| {
            let message = match &refusal {
                Refusal::NotFound(_) => format!("There is no folder at {shown}. Check the path, or connect its disk."),
                Refusal::NotAFolder(_) => format!("{shown} is a file. Choose the folder it is in."),
                Refusal::Denied(_) => format!("You do not have permission to open {shown}. Choose another folder."),
                Refusal::BlockedByMacos(_) => format!("macOS blocks {shown}. Allow Porchlight in System Settings > Privacy & Security > Files & Folders."),
                _ => refusal.to_string(),
            };
            Error { message, ..refusal.into() }
        })?;
        let home = real_path(self.user_home()).unwrap_or_default();
        let is_disk = folder.path.parent().is_none_or(|parent| parent == Path::new("/Volumes"));
        let is_new = !saved_folders(&self.settings()?).iter().any(|saved| saved.path == folder.path);
        if (is_disk || home.starts_with(&folder.path)) && is_new && !confirmed {
            let what = if is_disk { "a whole disk" } else { "everything in your home folder" };
            let message = format!(
                "This would share {what}, including mail, other apps' data and files you may have forgotten. Sharing a smaller folder is safer."
            );
            return Err(Error::new(Code::FolderTooBroad, message));
        }
        Ok(folder)
    }

    pub fn unshare_folder(&self, path: &Path) -> Result<()> {
        let removed = self.update_settings(|settings| {
            let index = position_of(settings, path)?;
            Ok(settings.folders.get_or_insert_default().remove(index).path)
        })?;
        self.forget_unshared(&[removed])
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

    /// Removes the text of documents in `folders` that assistants may no longer see.
    fn forget_unshared(&self, folders: &[std::path::PathBuf]) -> Result<()> {
        let settings = self.settings()?;
        let sandbox = self.sandbox(&Scope::Saved, &settings)?;
        let unwanted = |source: &str| {
            folders.iter().any(|folder| Path::new(source).starts_with(folder))
                && !sandbox.reveals(source.as_ref())
        };
        self.cache()?.remove_sources(unwanted)?;
        self.remove_markdown_copies(None, |source, _| unwanted(source));
        self.forget_indexed(folders, |path| {
            unwanted(path) || !crate::index::is_turned_on(&settings, path.as_ref())
        })
    }

    /// Removes every readable copy. The search index stays.
    pub fn clear_cache(&self) -> Result<()> {
        self.remove_markdown_copies(None, |_, _| true);
        Ok(self.cache()?.remove_sources(|_| true)?)
    }

    pub fn set_paused(&self, paused: bool) -> Result<()> {
        self.update_settings(|settings| {
            settings.paused = paused;
            Ok(())
        })
    }

    pub fn privacy_rules(&self) -> Result<api::Privacy> {
        let settings = self.settings()?;
        let describe = |rule: &porchlight_sandbox::Rule| api::PrivacyRule {
            id: rule.id.to_owned(),
            title: rule.title.to_owned(),
            patterns: rule.patterns.iter().map(ToString::to_string).collect(),
            active: !settings.lifted_rules.iter().any(|id| id == rule.id),
        };
        Ok(api::Privacy {
            rules: RULES.iter().map(describe).collect(),
            patterns: settings.hidden_patterns.clone(),
        })
    }

    pub fn set_privacy_rule(&self, id: &str, active: bool) -> Result<()> {
        if !RULES.iter().any(|rule| rule.id == id) {
            let ids: Vec<_> = RULES.iter().map(|rule| rule.id).collect();
            return Err(Error::invalid(format!(
                "There is no rule called {id:?}. The rules are {}.",
                ids.join(", ")
            )));
        }
        self.update_privacy(|settings| {
            settings.lifted_rules.retain(|lifted| lifted != id);
            settings.lifted_rules.extend((!active).then(|| id.to_owned()));
        })
    }

    pub fn set_privacy_patterns(&self, patterns: &[String]) -> Result<()> {
        self.update_privacy(|settings| {
            settings.hidden_patterns.clear();
            for pattern in patterns.iter().map(|pattern| pattern.trim().to_owned()) {
                if !pattern.is_empty() && !settings.hidden_patterns.contains(&pattern) {
                    settings.hidden_patterns.push(pattern);
                }
            }
        })
    }

    fn update_privacy(&self, change: impl FnOnce(&mut Settings)) -> Result<()> {
        let folders = self.update_settings(|settings| {
            change(settings);
            self.privacy(settings)?;
            Ok(saved_folders(settings).into_iter().map(|folder| folder.path).collect::<Vec<_>>())
        })?;
        self.forget_unshared(&folders)
    }

    pub fn set_preferences(&self, preferences: Preferences) -> Result<()> {
        preferences.allowed_hosts.iter().try_for_each(|host| host.parse::<AllowedHost>().map(drop))?;
        if preferences.undo_days == 0 || preferences.http_port == 0 {
            return Err(Error::invalid("The number of days and the port must each be at least 1."));
        }
        if preferences.cache_limit_bytes.max(preferences.undo_budget_bytes) > 1 << 53 {
            return Err(Error::invalid("That size is larger than any disk. Choose a smaller one."));
        }
        self.update_settings(|settings| {
            settings.preferences = preferences.clone();
            Ok(())
        })?;
        self.cache()?.shrink_to(preferences.cache_limit_bytes)?;
        self.enforce_retention(&preferences)
    }

    fn update_settings<T>(&self, change: impl FnOnce(&mut Settings) -> Result<T>) -> Result<T> {
        Settings::update(self.home(), change)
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
        Error::new(
            Code::NotFound,
            format!("{} is not a shared folder. List the folders to see which are.", path.display()),
        )
    })
}
