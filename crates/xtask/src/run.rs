//! Builds the app and opens it.

use std::env;

use anyhow::Result;

use crate::workspace::{self, PRODUCT, Run, cargo, command};
use crate::{npm, system};

pub fn run() -> Result<()> {
    system::install(&[system::TO_BUILD])?;
    npm::install()?;
    // The app embeds the built window.
    npm::script("build").run()?;
    cargo("build").args(PRODUCT).run()?;

    if has_display() {
        return command(workspace::app()).run();
    }
    println!("The app is built, but there is no display to open it on. This runs the server alone:\n");
    println!("    cargo run -p porchlight -- mcp ~/Documents");
    Ok(())
}

fn has_display() -> bool {
    let is_set = |name| env::var_os(name).is_some_and(|value| !value.is_empty());
    !cfg!(target_os = "linux") || is_set("DISPLAY") || is_set("WAYLAND_DISPLAY")
}
