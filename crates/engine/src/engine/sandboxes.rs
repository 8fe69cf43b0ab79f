//! From the settings and a caller's scope, what that caller may reach.

use std::collections::HashMap;
use std::path::PathBuf;
use std::sync::{Arc, Mutex, OnceLock};
use std::time::{Duration, Instant};

use porchlight_sandbox::{Error as Refusal, Folder, Link, Privacy, Protected, Sandbox, real_path};
use porchlight_store::Settings;

use crate::{Engine, GivenFolder, Result, Scope, locked};

/// How long a share that did not answer is left alone, so that it does not slow every call.
const BETWEEN_TRIES: Duration = Duration::from_secs(20);

type Rules = (Vec<String>, Vec<String>);

/// What is costly to work out anew for every call.
#[derive(Default)]
pub(super) struct Remembered {
    privacy: Mutex<Option<(Rules, Arc<Privacy>)>>,
    protected: OnceLock<Protected>,
    /// With the time to look again, for one that was not found.
    located: Mutex<HashMap<PathBuf, (Folder, Option<Instant>)>>,
}

impl Engine {
    /// Whether `path` is something that a caller with this scope could be shown.
    pub fn is_shared(&self, scope: &Scope, path: &str) -> bool {
        let sandbox = self.settings().and_then(|settings| self.sandbox(scope, &settings));
        sandbox.is_ok_and(|sandbox| sandbox.resolve(path, Link::Follow).is_ok())
    }

    pub(crate) fn sandbox(&self, scope: &Scope, settings: &Settings) -> Result<Sandbox> {
        let folders = match scope.given(settings) {
            Some(given) => given.iter().map(|given| self.locate(given)).collect(),
            None => saved_folders(settings),
        };
        let home = self.user_home();
        let protected = self.remembered.protected.get_or_init(|| {
            Protected::new(home, &[&self.setup.protected[..], &[self.home().path().to_owned()]].concat())
        });
        Ok(Sandbox::new(folders, home.to_owned(), self.privacy(settings)?, protected.afresh()))
    }

    pub(crate) fn privacy(&self, settings: &Settings) -> Result<Arc<Privacy>> {
        let rules = (settings.lifted_rules.clone(), settings.hidden_patterns.clone());
        let mut remembered = locked(&self.remembered.privacy);
        if let Some((_, privacy)) = remembered.as_ref().filter(|(known, _)| *known == rules) {
            return Ok(privacy.clone());
        }
        let real = |path| real_path(path).unwrap_or_else(|_| path.to_owned());
        let privacy =
            Arc::new(Privacy::new(&rules.0, &rules.1, &real(self.user_home()), &real(self.home().path()))?);
        *remembered = Some((rules, privacy.clone()));
        Ok(privacy)
    }

    /// A folder that cannot be found now stays shared under its given path, and so returns by itself.
    fn locate(&self, given: &GivenFolder) -> Folder {
        let known = locked(&self.remembered.located).get(&given.path).cloned();
        let (folder, _) = known
            .filter(|(_, retry)| retry.is_none_or(|retry| Instant::now() < retry))
            .unwrap_or_else(|| {
                let found = match Folder::locate(&given.path, given.access) {
                    Ok(folder) => (folder, None),
                    Err(error) => {
                        let wait = if matches!(error, Refusal::Unavailable(_)) {
                            BETWEEN_TRIES
                        } else {
                            Duration::ZERO
                        };
                        (
                            Folder { path: given.path.clone(), alias: None, access: given.access },
                            Some(Instant::now() + wait),
                        )
                    }
                };
                locked(&self.remembered.located).insert(given.path.clone(), found.clone());
                found
            });
        Folder { access: given.access, ..folder }
    }
}

pub(crate) fn saved_folders(settings: &Settings) -> Vec<Folder> {
    let saved = settings.folders.iter().flatten().cloned();
    saved.map(|saved| Folder { path: saved.path, alias: saved.alias, access: saved.access }).collect()
}
