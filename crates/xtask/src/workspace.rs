//! Where things are in the checkout, and running programs there.

use std::env;
use std::ffi::OsStr;
use std::fs;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::time::Instant;

use anyhow::{Context, Result, ensure};

/// Building all packages in one go gives their dependencies one set of features, so each compiles once.
/// This program is left out because Windows cannot replace it while it runs.
pub const PRODUCT: [&str; 3] = ["--workspace", "--exclude", "xtask"];

pub const LINT_EVERYTHING: [&str; 5] = ["--workspace", "--all-targets", "--", "--deny", "warnings"];

/// A development build needs no `externalBin`: Cargo puts the server beside the app, which is where the app
/// looks for it. With it, Tauri would want the server before compiling and copy that file over the new one.
const WITHOUT_BUNDLED_SIDECAR: &str = r#"{"bundle":{"externalBin":[]}}"#;

pub fn root() -> &'static Path {
    Path::new(env!("CARGO_MANIFEST_DIR")).ancestors().nth(2).expect("this crate is two folders deep")
}

/// Cargo's output folder, wherever it has been configured to be.
pub fn target() -> PathBuf {
    let xtask = env::current_exe().ok();
    xtask.and_then(|path| Some(path.parent()?.parent()?.to_owned())).unwrap_or_else(|| root().join("target"))
}

/// Where a job keeps the programs it installs.
pub fn tools(job: &str) -> PathBuf {
    target().join("tools").join(job)
}

/// Has `install` fill `folder` from empty, unless it already holds these `packages`.
pub fn install_once(folder: &Path, packages: &[&str], install: impl FnOnce() -> Result<()>) -> Result<()> {
    let (receipt, wanted) = (folder.join("installed.txt"), packages.join("\n"));
    if fs::read_to_string(&receipt).ok().as_ref() != Some(&wanted) {
        emptied(folder.to_owned())?;
        install()?;
        fs::write(receipt, wanted)?;
    }
    Ok(())
}

pub fn emptied(folder: PathBuf) -> Result<PathBuf> {
    if folder.exists() {
        fs::remove_dir_all(&folder).with_context(|| format!("could not empty {}", folder.display()))?;
    }
    fs::create_dir_all(&folder)?;
    Ok(folder)
}

pub fn read_json(path: &str) -> Result<serde_json::Value> {
    let text = fs::read_to_string(root().join(path)).with_context(|| format!("could not read {path}"))?;
    serde_json::from_str(&text).with_context(|| format!("{path} is not JSON"))
}

pub fn server() -> PathBuf {
    debug_build("porchlight")
}

pub fn app() -> PathBuf {
    debug_build("porchlight-app")
}

fn debug_build(name: &str) -> PathBuf {
    target().join("debug").join(format!("{name}{}", env::consts::EXE_SUFFIX))
}

pub fn build_server() -> Result<()> {
    cargo("build").args(PRODUCT).args(["--bin", "porchlight"]).run()
}

pub fn command(program: impl AsRef<OsStr>) -> Command {
    let mut command = Command::new(program);
    command.current_dir(root());
    // These describe this crate. Some build scripts watch them, and would run again on every plain `cargo build`.
    for (name, _) in env::vars_os() {
        if ["CARGO_PKG_", "CARGO_MANIFEST_"].iter().any(|prefix| name.to_string_lossy().starts_with(prefix)) {
            command.env_remove(name);
        }
    }
    command
}

pub fn cargo(subcommand: &str) -> Command {
    as_cargo(command(env::var_os("CARGO").unwrap_or_else(|| "cargo".into())), subcommand)
}

/// Sets up any toolchain's `cargo` for this workspace.
pub fn as_cargo(mut cargo: Command, subcommand: &str) -> Command {
    cargo.env("TAURI_CONFIG", WITHOUT_BUNDLED_SIDECAR).arg(subcommand);
    cargo
}

pub trait Run {
    /// Announces the command, shows its output and fails if it does.
    fn run(&mut self) -> Result<()>;
    /// Returns what the command prints.
    fn read(&mut self) -> Result<String>;
}

impl Run for Command {
    fn run(&mut self) -> Result<()> {
        let line = command_line(self);
        eprintln!("\n$ {line}");
        let started = Instant::now();
        let status = self.status().with_context(|| format!("could not start `{line}`"))?;
        ensure!(status.success(), "`{line}` failed ({status})");
        eprintln!("  took {} s", started.elapsed().as_secs());
        Ok(())
    }

    fn read(&mut self) -> Result<String> {
        let line = command_line(self);
        let output =
            self.stderr(Stdio::inherit()).output().with_context(|| format!("could not start `{line}`"))?;
        ensure!(output.status.success(), "`{line}` failed ({})", output.status);
        Ok(String::from_utf8(output.stdout)?)
    }
}

fn command_line(command: &Command) -> String {
    let program = Path::new(command.get_program()).file_stem().unwrap_or_default();
    let words: Vec<_> =
        std::iter::once(program).chain(command.get_args()).map(OsStr::to_string_lossy).collect();
    words.join(" ")
}
