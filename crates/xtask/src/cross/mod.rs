//! From Linux: lints everything for Windows and macOS, then runs the Windows server's tests under Wine.

mod wine;

use std::process::Command;

use anyhow::{Result, ensure};

use crate::conda::Environment;
use crate::workspace::{self, LINT_EVERYTHING, Run, as_cargo};
use crate::{npm, system};

const TOOLCHAIN: &[&str] = &["rust=1.96.0", "rust-src=1.96.0", "rust-std-aarch64-apple-darwin=1.96.0"];
const MACOS: [&str; 2] = ["--target", "aarch64-apple-darwin"];
/// conda-forge has no standard library for the one Windows target that links on Linux.
const WINDOWS: [&str; 3] = ["--target", "x86_64-pc-windows-gnu", "-Zbuild-std"];

/// The server, less the converters, which make no calls to the system.
const TESTED_UNDER_WINE: [&str; 6] = [
    "porchlight",
    "porchlight-clients",
    "porchlight-engine",
    "porchlight-sandbox",
    "porchlight-store",
    "porchlight-tools",
];

pub fn run() -> Result<()> {
    ensure!(cfg!(target_os = "linux"), "this job runs on Linux; here, run `cargo xtask test`");
    system::install(&[system::TO_CROSS])?;
    let toolchain = Environment::install("cross", TOOLCHAIN)?;
    npm::install()?;
    // The app embeds the built window, even to be linted.
    npm::script("build").run()?;

    cargo(&toolchain, "clippy").args(WINDOWS).args(LINT_EVERYTHING).run()?;
    cargo(&toolchain, "clippy").args(MACOS).args(LINT_EVERYTHING).run()?;

    let mut test = cargo(&toolchain, "test");
    test.args(WINDOWS).args(["--tests", "--no-fail-fast"]);
    // `anydoc`'s PDF library also builds itself as a DLL, from which MinGW would export more names than a DLL can hold.
    test.env("CARGO_TARGET_X86_64_PC_WINDOWS_GNU_RUSTFLAGS", "-Clink-arg=-Wl,--exclude-all-symbols");
    test.args(TESTED_UNDER_WINE.iter().flat_map(|package| ["--package", package]));
    wine::run_tests(test)?;

    eprintln!("\nEverything passed.");
    Ok(())
}

fn cargo(toolchain: &Environment, subcommand: &str) -> Command {
    let mut cargo = as_cargo(toolchain.command("cargo"), subcommand);
    cargo.env("CARGO_TARGET_DIR", workspace::target().join("cross"));
    // Unlocks `-Zbuild-std`. Build scripts watch it, so it is the same for every step.
    cargo.env("RUSTC_BOOTSTRAP", "1");
    // A lint links nothing, so the dependencies' C and Objective-C need no compiler and no Apple SDK.
    cargo.envs([("CC_aarch64_apple_darwin", "true"), ("AR_aarch64_apple_darwin", "true")]);
    cargo
}
