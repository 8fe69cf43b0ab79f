//! What only the person can do: share folders, pause, and change the rules. No tool leads here.

mod folders;
mod privacy;

use std::path::Path;

use porchlight_api::{Preferences, Topic};
use porchlight_store::{Admission, Settings};

use crate::source::persons_place;
use crate::web::AllowedHost;
use crate::{Code, Engine, Error, Result, Scope};

impl Engine {
    /// Removes the text of documents that assistants may no longer see: in `folders`, and what is hidden anywhere.
    fn forget_unshared(&self, folders: &[std::path::PathBuf]) -> Result<()> {
        let settings = self.settings()?;
        let sandbox = self.sandbox(&Scope::Saved, &settings)?;
        let unwanted = |source: &str| {
            (folders.iter().any(|folder| Path::new(source).starts_with(folder))
                || sandbox.would_hide(source.as_ref()))
                && !sandbox.reveals(source.as_ref())
        };
        // A document may have been moved into one of them since its copy was made.
        self.catch_copies_up()?;
        self.cache()?.remove_sources(unwanted)?;
        let is_gone = |source: &str| !persons_place(source.as_ref()).is_ok_and(|place| place.exists());
        self.remove_markdown_copies(None, |source, _| unwanted(source) || is_gone(source));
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

    /// Lets the assistant of this name call, or has its next call refused.
    pub fn set_admitted(&self, name: &str, admitted: bool) -> Result<()> {
        self.change_admission(|admission| admission.set(name, admitted))
    }

    /// Refuses every assistant, known or not, until it is let in.
    pub fn admit_nobody(&self) -> Result<()> {
        self.change_admission(|admission| *admission = Admission::nobody())
    }

    fn change_admission(&self, change: impl FnOnce(&mut Admission)) -> Result<()> {
        self.update_settings(|settings| {
            change(&mut settings.admission);
            Ok(())
        })?;
        self.home().signal(Topic::Assistants);
        Ok(())
    }

    pub fn set_preferences(&self, preferences: Preferences) -> Result<()> {
        preferences.allowed_hosts.iter().try_for_each(|host| host.parse::<AllowedHost>().map(drop))?;
        if preferences.undo_days == 0 || preferences.http_port == 0 {
            return Err(Error::plain(
                Code::InvalidParameter,
                "The number of days and the port must each be at least 1.",
                "",
            ));
        }
        if preferences.cache_limit_bytes.max(preferences.undo_budget_bytes) > 1 << 53 {
            return Err(Error::plain(
                Code::InvalidParameter,
                "That size is larger than any disk.",
                "Choose a smaller one.",
            ));
        }
        self.update_settings(|settings| {
            settings.preferences = preferences.clone();
            Ok(())
        })?;
        self.cache()?.shrink_to(preferences.cache_limit_bytes)?;
        // A damaged history is shown elsewhere, and must not keep a setting from counting as saved.
        self.enforce_retention(&preferences)
            .or_else(|error| if error.code == Code::DatabaseDamaged { Ok(()) } else { Err(error) })
    }

    fn update_settings<T>(&self, change: impl FnOnce(&mut Settings) -> Result<T>) -> Result<T> {
        Settings::update(self.home(), change)
    }
}
