//! The person's choices, in `settings.json`.

use std::fs;
use std::path::PathBuf;

use porchlight_api::{Access, Preferences, Topic};
use serde::{Deserialize, Serialize};

use crate::error::At;
use crate::{Error, Home, Result};

const FILE: &str = "settings.json";
const FORMAT: u32 = 1;

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Settings {
    /// `None` until a folder is first saved. An empty list shares nothing.
    pub folders: Option<Vec<SavedFolder>>,
    pub paused: bool,
    /// Ids of the built-in privacy rules that the person has turned off.
    pub lifted_rules: Vec<String>,
    pub hidden_patterns: Vec<String>,
    pub preferences: Preferences,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct SavedFolder {
    pub path: PathBuf,
    /// The spelling it was chosen under, where that differs from the real path.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub alias: Option<PathBuf>,
    pub access: Access,
    /// Whether its contents go into the search index.
    pub indexed: bool,
}

#[derive(Serialize, Deserialize)]
struct Versioned<T> {
    format: u32,
    #[serde(flatten)]
    settings: T,
}

#[derive(Deserialize)]
struct Anything {}

impl Settings {
    /// As they are on disk at this moment.
    pub fn load(home: &Home) -> Result<Self> {
        let Some(bytes) = home.read(FILE)? else { return Ok(Self::default()) };
        // Notepad adds a byte-order mark.
        let json = bytes.strip_prefix(b"\xEF\xBB\xBF").unwrap_or(&bytes);
        let path = || home.path().join(FILE);
        let damaged =
            |error: serde_json::Error| Error::DamagedSettings { path: path(), reason: error.to_string() };
        if serde_json::from_slice::<Versioned<Anything>>(json).map_err(damaged)?.format > FORMAT {
            return Err(Error::Newer(path()));
        }
        Ok(serde_json::from_slice::<Versioned<Self>>(json).map_err(damaged)?.settings)
    }

    /// Reads, changes and saves under a lock, so that no process's change is lost.
    pub fn update<T, E: From<Error>>(
        home: &Home,
        change: impl FnOnce(&mut Self) -> std::result::Result<T, E>,
    ) -> std::result::Result<T, E> {
        let _lock = home.lock(FILE)?;
        let mut settings = Self::load(home)?;
        let result = change(&mut settings)?;
        settings.save(home)?;
        Ok(result)
    }

    /// Keeps damaged settings under another name and starts again with nothing shared.
    pub fn reset_if_damaged(home: &Home) -> Result<()> {
        let _lock = home.lock(FILE)?;
        let Err(Error::DamagedSettings { path, .. }) = Self::load(home) else { return Ok(()) };
        fs::copy(&path, home.path().join(format!("settings.damaged-{}.json", crate::now()))).at(&path)?;
        Self { folders: Some(Vec::new()), ..Self::default() }.save(home)
    }

    fn save(&self, home: &Home) -> Result<()> {
        home.write(FILE, &serde_json::to_vec_pretty(&Versioned { format: FORMAT, settings: self })?)?;
        home.signal(Topic::Settings);
        Ok(())
    }
}
