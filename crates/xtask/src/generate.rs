//! The committed files that are derived from the code.

use std::fs;

use anyhow::{Context, Result, ensure};

use crate::workspace::{self, Run, command};

pub struct Generated {
    path: &'static str,
    contents: fn() -> Result<String>,
}

pub const WINDOW_TYPES: Generated =
    Generated { path: "ui/src/lib/api.gen.ts", contents: || Ok(porchlight_api::typescript()) };

/// Needs the server to be built.
pub const TOOL_DOCS: Generated =
    Generated { path: "docs/tools.md", contents: || command(workspace::server()).arg("tool-docs").read() };

pub fn run() -> Result<()> {
    write(&WINDOW_TYPES)?;
    workspace::build_server()?;
    write(&TOOL_DOCS)
}

pub fn check(file: &Generated) -> Result<()> {
    let committed = fs::read_to_string(workspace::root().join(file.path)).unwrap_or_default();
    ensure!(committed == (file.contents)()?, "{} is out of date; run `cargo xtask generate`", file.path);
    Ok(())
}

fn write(file: &Generated) -> Result<()> {
    fs::write(workspace::root().join(file.path), (file.contents)()?)
        .with_context(|| format!("could not write {}", file.path))?;
    eprintln!("Wrote {}", file.path);
    Ok(())
}
