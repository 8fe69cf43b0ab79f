//! Node packages and scripts.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::{Context, Result};

use crate::workspace::{self, Run};

const QUIETLY: [&str; 2] = ["--no-audit", "--no-fund"];

fn npm() -> Command {
    workspace::command(if cfg!(windows) { "npm.cmd" } else { "npm" })
}

/// Installs the project's packages, unless they are newer than its lock file.
pub fn install() -> Result<()> {
    npm().arg("--version").read().context("Node.js is needed; get it from https://nodejs.org")?;
    let modified = |path| fs::metadata(workspace::root().join(path)).and_then(|file| file.modified()).ok();
    match modified("node_modules/.package-lock.json") {
        None => npm().arg("ci").args(QUIETLY).run(),
        installed if installed < modified("package-lock.json") => npm().arg("install").args(QUIETLY).run(),
        Some(_) => Ok(()),
    }
}

/// A script of `package.json`, told which builds to test.
pub fn script(name: &str) -> Command {
    let mut npm = npm();
    npm.args(["run", "--silent", name]);
    npm.env("PORCHLIGHT_BIN", workspace::server()).env("PORCHLIGHT_APP", workspace::app());
    npm
}

/// Runs a test script that needs `packages` too large for everybody to install. They go into a folder of
/// Cargo's, which the script finds in `PORCHLIGHT_TEST_TOOLS`.
pub fn test_with_tools(job: &str, packages: &[&str]) -> Result<()> {
    install()?;
    let tools = install_tools(&workspace::tools(job), packages)?;
    workspace::build_server()?;
    script(&format!("test:{job}")).env("PORCHLIGHT_TEST_TOOLS", tools).run()
}

/// Returns their `node_modules`.
pub fn install_tools(folder: &Path, packages: &[&str]) -> Result<PathBuf> {
    workspace::install_once(folder, packages, || {
        npm().arg("install").arg("--prefix").arg(folder).args(QUIETLY).args(packages).run()
    })?;
    Ok(folder.join("node_modules"))
}

/// A program that an installed package provides.
pub fn program(node_modules: &Path, name: &str) -> Command {
    let extension = if cfg!(windows) { "cmd" } else { "" };
    workspace::command(node_modules.join(".bin").join(name).with_extension(extension))
}
