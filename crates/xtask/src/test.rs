//! Every check and test, the quickest to fail first.

use anyhow::Result;

use crate::workspace::{LINT_EVERYTHING, PRODUCT, Run, cargo};
use crate::{checkers, corpus, generate, npm, scans, system};

pub fn run() -> Result<()> {
    system::install(&[system::TO_BUILD, system::TO_TEST])?;
    npm::install()?;

    cargo("fmt").args(["--all", "--check"]).run()?;
    generate::check(&generate::WINDOW_TYPES)?;
    checkers::run()?;
    npm::script("lint").run()?;
    npm::script("check").run()?;
    // The app embeds the built window, even to be linted.
    npm::script("build").run()?;
    cargo("clippy").args(LINT_EVERYTHING).run()?;

    // With the tests, so that their dependencies' features do not cause a second build.
    cargo("build").args(PRODUCT).args(["--bins", "--tests"]).run()?;
    generate::check(&generate::TOOL_DOCS)?;
    cargo("test").args(PRODUCT).arg("--no-fail-fast").run()?;
    let models = scans::models()?;
    cargo("test")
        .args(PRODUCT)
        .args(["--test", "scans", "--", "--ignored"])
        .env("SCAN_MODELS", &models)
        .run()?;
    npm::script("test:mcp").run()?;
    npm::script("test:ui").env("SCAN_MODELS", &models).run()?;
    if cfg!(target_os = "linux") {
        npm::script("test:window").run()?;
    } else {
        eprintln!("\nSkipping the tests of the real window: they need X11 and WebKitGTK's WebDriver.");
    }
    corpus::score()?;

    eprintln!("\nEverything passed.");
    Ok(())
}
