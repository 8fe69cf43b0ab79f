//! The person's choices, in `settings.json`.

use std::collections::BTreeMap;
use std::fs;
use std::path::PathBuf;

use porchlight_api::{Access, Preferences, Topic};
use serde::{Deserialize, Serialize};

use crate::error::At;
use crate::{Error, Home, Result};

const FILE: &str = "settings.json";
/// What must outlast a damaged `settings.json`, as of the last time that was saved.
const RESTRICTIONS_FILE: &str = "restrictions.json";
/// Format 2 adds `admission`. Settings without one are still written as format 1; those with one must not be,
/// since a server of the first release would ignore it.
const FORMAT: u32 = 2;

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
    #[serde(skip_serializing_if = "Admission::is_open")]
    pub admission: Admission,
}

/// Which assistants may call at all, by the names that activity shows.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Admission {
    /// Set by disconnecting everything.
    pub refuses_newcomers: bool,
    /// Those that are treated otherwise than a newcomer.
    exceptions: BTreeMap<String, bool>,
}

impl Admission {
    pub fn nobody() -> Self {
        Self { refuses_newcomers: true, exceptions: BTreeMap::new() }
    }

    pub fn admits(&self, name: &str) -> bool {
        self.exceptions.get(name).copied().unwrap_or(!self.refuses_newcomers)
    }

    pub fn set(&mut self, name: &str, admitted: bool) {
        self.exceptions.remove(name);
        if self.admits(name) != admitted {
            self.exceptions.insert(name.to_owned(), admitted);
        }
    }

    fn is_open(&self) -> bool {
        *self == Self::default()
    }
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
        let Some(bytes) = home.read(FILE)? else {
            return Ok(Self::last_restrictions(home)?.unwrap_or_default());
        };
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

    /// Keeps damaged settings under another name and starts again with nothing shared. Whatever held assistants
    /// back still does, as far as the damaged file or the last good one tells of it.
    pub fn reset_if_damaged(home: &Home) -> Result<()> {
        let _lock = home.lock(FILE)?;
        let Err(Error::DamagedSettings { path, .. }) = Self::load(home) else { return Ok(()) };
        let damaged = home.read(FILE)?.unwrap_or_default();
        fs::copy(&path, home.path().join(format!("settings.damaged-{}.json", crate::now()))).at(&path)?;
        let last_good = Self::last_restrictions(home)?;
        let text = String::from_utf8_lossy(&damaged);
        let mut settings = last_good.unwrap_or_else(|| Self {
            paused: value_after(&text, "paused").and_then(first_value).is_some_and(|(paused, _)| paused),
            ..Self::default()
        });
        for pattern in strings_in(value_after(&text, "hidden_patterns").unwrap_or_default()) {
            if !settings.hidden_patterns.contains(&pattern) {
                settings.hidden_patterns.push(pattern);
            }
        }
        Self { folders: Some(Vec::new()), ..settings }.save(home)
    }

    /// Losing the settings must not lift what held assistants back.
    fn last_restrictions(home: &Home) -> Result<Option<Self>> {
        Ok(home.read(RESTRICTIONS_FILE)?.and_then(|json| serde_json::from_slice(&json).ok()))
    }

    fn save(&self, home: &Home) -> Result<()> {
        let restrictions = serde_json::to_vec_pretty(&serde_json::json!({
            "paused": self.paused, "hidden_patterns": self.hidden_patterns, "admission": self.admission,
        }))?;
        if home.read(RESTRICTIONS_FILE)?.as_ref() != Some(&restrictions) {
            home.write(RESTRICTIONS_FILE, &restrictions)?;
        }
        let format = if self.admission.is_open() { 1 } else { FORMAT };
        home.write(FILE, &serde_json::to_vec_pretty(&Versioned { format, settings: self })?)?;
        home.signal(Topic::Settings);
        Ok(())
    }
}

/// The text from a key's value on, in JSON that may be broken anywhere.
fn value_after<'a>(text: &'a str, key: &str) -> Option<&'a str> {
    text.split_once(&format!("\"{key}\""))?.1.trim_start().strip_prefix(':')
}

/// With the text that follows it.
fn first_value<T: serde::de::DeserializeOwned>(text: &str) -> Option<(T, &str)> {
    let mut values = serde_json::Deserializer::from_str(text).into_iter();
    Some((values.next()?.ok()?, &text[values.byte_offset()..]))
}

/// The strings of a list, as far as it is whole.
fn strings_in(mut list: &str) -> Vec<String> {
    let mut strings = Vec::new();
    while let Some((string, rest)) = first_value(list.trim_start().trim_start_matches(['[', ','])) {
        strings.push(string);
        list = rest;
    }
    strings
}
