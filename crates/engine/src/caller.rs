//! Who is calling, and from that and the settings, what they may reach.

use std::collections::HashMap;
use std::path::PathBuf;
use std::sync::{Arc, Mutex, OnceLock};
use std::time::{Duration, Instant};

use porchlight_api::Access;
use porchlight_sandbox::{Error as Refusal, Folder, Privacy, Protected, Sandbox, real_path};
use porchlight_store::Settings;
use serde::{Deserialize, Serialize};

use crate::checksum::Algorithm;
use crate::{Engine, Result, locked};

/// How long a share that did not answer is left alone, so that it does not slow every call.
const BETWEEN_TRIES: Duration = Duration::from_secs(20);

/// Travels with each call, so that the answer is the same in any process.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct Caller {
    /// The name that activity shows. A label, never a permission.
    pub actor: String,
    pub scope: Scope,
    pub limits: Limits,
    /// `host` or `host:port` on a private network that may be read all the same.
    pub allowed_hosts: Vec<String>,
}

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Scope {
    /// The folders saved in Porchlight.
    #[default]
    Saved,
    /// These, whatever is saved.
    Given(Vec<GivenFolder>),
    /// The saved folders if any were ever saved, else these.
    SavedOr(Vec<GivenFolder>),
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct GivenFolder {
    /// Absolute.
    pub path: PathBuf,
    pub access: Access,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(default)]
pub struct Limits {
    pub reply_bytes: usize,
    pub payload_bytes: u64,
    /// For one range that is read, one file that is edited, or one text that is written.
    pub read_bytes: u64,
    /// The largest plain file whose contents a search examines.
    pub find_bytes: u64,
    pub download_bytes: u64,
    pub http_timeout_ms: u64,
    pub image_threshold_bytes: u64,
    pub image_quality: u8,
    /// Negative for no limit.
    pub depth: i64,
    pub size_timeout_ms: u64,
    pub checksum: Algorithm,
    /// What one archive may unpack to, in place of a limit worked out from its size.
    pub extract_bytes: Option<u64>,
}

impl Default for Limits {
    fn default() -> Self {
        Self {
            reply_bytes: 30_000,
            payload_bytes: 10 << 20,
            read_bytes: 50 << 20,
            find_bytes: 50 << 20,
            download_bytes: 20 << 20,
            http_timeout_ms: 30_000,
            image_threshold_bytes: 1 << 20,
            image_quality: 75,
            depth: 10,
            size_timeout_ms: 60_000,
            checksum: Algorithm::Sha256,
            extract_bytes: None,
        }
    }
}

impl Limits {
    pub fn max_depth(&self) -> usize {
        usize::try_from(self.depth).unwrap_or(usize::MAX)
    }
}

impl Scope {
    /// `None` where the saved folders apply.
    pub(crate) fn given(&self, settings: &Settings) -> Option<&[GivenFolder]> {
        match self {
            Self::Given(folders) => Some(folders),
            Self::SavedOr(folders) if settings.folders.is_none() => Some(folders),
            Self::Saved | Self::SavedOr(_) => None,
        }
    }
}

type Rules = (Vec<String>, Vec<String>);

/// What is costly to work out anew for every call.
#[derive(Default)]
pub(crate) struct Remembered {
    privacy: Mutex<Option<(Rules, Arc<Privacy>)>>,
    protected: OnceLock<Protected>,
    /// With the time to look again, for one that was not found.
    located: Mutex<HashMap<PathBuf, (Folder, Option<Instant>)>>,
}

impl Engine {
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
