//! Turns Tauri's updater on, when there is a key, and describes this build to it.

use std::fs;
use std::path::Path;

use anyhow::{Context, Result};
use serde_json::{Map, Value, json};

use super::{Platform, VERSION, copy, variable};

pub struct Updates {
    public_key: String,
    /// A GitHub repository's `releases` page.
    releases: String,
}

impl Updates {
    pub fn from_environment() -> Result<Option<Self>> {
        let Some(public_key) = variable("UPDATER_PUBLIC_KEY") else { return Ok(None) };
        let needed = |name| {
            variable(name).with_context(|| {
                format!("UPDATER_PUBLIC_KEY is set, so set {name} too; see docs/releasing.md")
            })
        };
        needed("TAURI_SIGNING_PRIVATE_KEY")?;
        Ok(Some(Self { public_key, releases: needed("RELEASES_URL")? }))
    }

    pub fn overlay(&self) -> Value {
        let updater = json!({
            "pubkey": self.public_key,
            "endpoints": [format!("{}/latest/download/latest.json", self.releases)],
            // The list of updates is not signed, so it could pass an old release off as a new one.
            "requireSignedVersion": true,
        });
        json!({ "bundle": { "createUpdaterArtifacts": true }, "plugins": { "updater": updater } })
    }

    /// Adds the update to `output`, with this system's part of `latest.json`.
    pub fn announce(&self, platform: Platform, output: &Path) -> Result<()> {
        let system = match platform {
            Platform::MacOs => "darwin",
            Platform::Windows => "windows",
            Platform::Linux => "linux",
        };
        let mut platforms = Map::new();
        for (index, installer) in platform.installers().iter().enumerate() {
            let (extension, update) = match platform {
                Platform::MacOs => ("app.tar.gz", platform.bundles().join("macos/Porchlight.app.tar.gz")),
                _ => (installer.extension, installer.find(&platform.bundles())?),
            };
            let name = platform.file_name(extension);
            copy(&update, &output.join(&name))?;
            let signature = fs::read_to_string(update.with_added_extension("sig"))
                .with_context(|| format!("Tauri did not sign {}", update.display()))?;
            let download = json!({ "url": format!("{}/download/v{VERSION}/{name}", self.releases), "signature": signature });
            // An app looks for its own kind of installer first, and then for the system's alone.
            let kind = if index == 0 { String::new() } else { format!("-{}", installer.kind) };
            for architecture in platform.architectures() {
                platforms.insert(format!("{system}-{architecture}{kind}"), download.clone());
            }
        }
        let part = json!({ "version": VERSION, "platforms": platforms });
        Ok(fs::write(output.join(format!("latest-{system}.json")), format!("{part:#}\n"))?)
    }
}
