//! Who is calling, and with which folders and limits.

use std::path::PathBuf;

use porchlight_api::Access;
use porchlight_store::Settings;
use serde::{Deserialize, Serialize};

use crate::checksum::Algorithm;

/// The actor of what the person does themselves. A server gives no assistant this name.
pub const PERSON: &str = "You";

/// Travels with each call, so that the answer is the same in any process.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct Caller {
    /// The name that activity shows, and by which the person can disconnect it. It grants nothing.
    pub actor: String,
    pub scope: Scope,
    pub limits: Limits,
    /// `host` or `host:port` on a private network that may be read all the same.
    pub allowed_hosts: Vec<String>,
    /// It is "Check my setup", which Activity shows as that.
    pub is_checking_setup: bool,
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
