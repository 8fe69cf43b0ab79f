//! Builds this system's installer and `.mcpb` into `target/dist`. See `docs/releasing.md`.

mod mcpb;
mod notices;
mod platform;
mod signing;
mod updates;

use std::fs;
use std::path::Path;

use anyhow::{Context, Result, ensure};
use serde_json::json;

use crate::workspace::{self, Run, emptied};
use crate::{checkers, npm, system};
use platform::Platform;
use updates::Updates;

const VERSION: &str = env!("CARGO_PKG_VERSION");
const MOST_DEB_BYTES: u64 = 45_000_000;

pub fn run() -> Result<()> {
    let (platform, updates) = (Platform::current(), Updates::from_environment()?);
    system::install(&[system::TO_BUILD])?;
    npm::install()?;
    checkers::run()?;
    npm::script("build").run()?;

    let output = emptied(workspace::target().join("dist"))?;
    let staging = emptied(workspace::target().join("staging"))?;
    let bundles = emptied(platform.bundles())?;
    let sidecar = platform.build_sidecar()?;
    bundle_app(platform, updates.as_ref(), &staging)?;

    for installer in platform.installers() {
        let size = copy(&installer.find(&bundles)?, &output.join(platform.file_name(installer.extension)))?;
        ensure!(
            platform != Platform::Linux || size <= MOST_DEB_BYTES,
            "the .deb has {size} bytes, and may have {MOST_DEB_BYTES}"
        );
    }
    mcpb::pack(platform, &platform.signed_server(sidecar), &staging.join("mcpb"), &output)?;
    if let Some(updates) = updates {
        updates.announce(platform, &output)?;
    }

    eprintln!();
    for entry in fs::read_dir(&output)? {
        let path = entry?.path();
        eprintln!("{:>7.1} MB  {}", fs::metadata(&path)?.len() as f64 / 1e6, path.display());
    }
    Ok(())
}

/// What is generated, or known only to the owner, is laid over `tauri.conf.json`.
fn bundle_app(platform: Platform, updates: Option<&Updates>, staging: &Path) -> Result<()> {
    let notices = staging.join(notices::FILE_NAME);
    fs::write(&notices, notices::of_app(platform)?)?;
    let resources = json!({ "LICENSE": "LICENSE.txt", notices.to_string_lossy(): notices::FILE_NAME });
    let overlays = [
        Some(json!({ "bundle": { "resources": resources } })),
        signing::overlay(),
        updates.map(Updates::overlay),
    ];

    let mut tauri = npm::program(&workspace::root().join("node_modules"), "tauri");
    tauri.args(["build", "--ci"]).args(platform.tauri_arguments());
    // As files, since `cmd.exe` would mangle the quotes.
    for (index, overlay) in overlays.into_iter().flatten().enumerate() {
        let file = staging.join(format!("tauri.{index}.conf.json"));
        fs::write(&file, overlay.to_string())?;
        tauri.arg("--config").arg(file);
    }
    signing::drop_empty_secrets(&mut tauri);
    tauri.args(["--", "--locked"]).run()
}

/// GitHub gives a secret that does not exist as an empty variable.
fn variable(name: &str) -> Option<String> {
    std::env::var(name).ok().filter(|value| !value.is_empty())
}

fn copy(from: &Path, to: &Path) -> Result<u64> {
    to.parent()
        .map_or(Ok(()), fs::create_dir_all)
        .and_then(|()| fs::copy(from, to))
        .with_context(|| format!("could not copy {} to {}", from.display(), to.display()))
}
