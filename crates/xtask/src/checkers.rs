//! Checks the dependencies' licences and the GitHub workflows.

use anyhow::Result;

use crate::conda::{self, Environment};
use crate::workspace::Run;

/// actionlint hands the workflows' scripts to ShellCheck.
const CHECKERS: &[&str] = &["cargo-deny=0.19.0", "actionlint=1.7.12", "shellcheck"];

pub fn run() -> Result<()> {
    if !conda::is_available() {
        eprintln!(
            "\nSkipping cargo-deny and actionlint: they are installed with micromamba, on Linux or macOS."
        );
        return Ok(());
    }
    let checkers = Environment::install("checkers", CHECKERS)?;
    checkers.command("cargo-deny").args(["--locked", "check", "licenses", "sources"]).run()?;
    checkers.command("actionlint").run()
}
