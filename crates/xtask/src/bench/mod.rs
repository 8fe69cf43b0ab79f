//! Measures the release build beside its peers, in turn and on the same data. `BENCH=part,part`
//! picks some parts, and `BENCH_SCALES=1` leaves out the runs at ten times the size.
//! Memory and processor time come from `/proc`, so it runs on Linux only.

mod app;
mod calls;
mod conversion;
mod data;
mod index;
mod large;
pub mod order;
mod paperwork;
#[expect(dead_code, reason = "only the tests need a form")]
#[path = "../../../porchlight/tests/support/pdf.rs"]
mod pdf;
mod pdf_time;
mod peers;
mod process;
mod recall;
mod report;
mod scanning;
mod searching;
mod session;
mod soak;
mod tables;

use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::{Result, ensure};
use tempfile::TempDir;

use crate::workspace::{self, Run, cargo};
use session::Session;

type Part = fn(&Bench) -> Result<()>;

const PARTS: [(&str, Part); 12] = [
    ("calls", calls::run),
    ("searching", searching::run),
    ("conversion", conversion::run),
    ("pdf", pdf_time::run),
    ("tables", tables::run),
    ("scans", scanning::run),
    ("paperwork", paperwork::run),
    ("large", large::run),
    ("index", index::run),
    ("recall", recall::run),
    ("app", app::run),
    ("soak", soak::run),
];

pub fn run() -> Result<()> {
    let list = |name, default: &str| {
        std::env::var(name)
            .unwrap_or_else(|_| default.to_owned())
            .split(',')
            .map(str::to_owned)
            .collect::<Vec<_>>()
    };
    let (names, scales) = (PARTS.map(|(name, _)| name).join(","), list("BENCH_SCALES", "1,10"));
    let wanted = list("BENCH", &names);
    ensure!(
        wanted.iter().all(|name| PARTS.iter().any(|(known, _)| known == name)),
        "BENCH takes some of: {names}"
    );
    cargo("build").args(["--release", "--package", "porchlight"]).run()?;
    report::begin();
    for (_, part) in PARTS.iter().filter(|(name, _)| wanted.iter().any(|wanted| wanted == name)) {
        scales.iter().try_for_each(|scale| part(&Bench::new(scale.parse()?)?))?;
    }
    Ok(())
}

/// A throwaway home with one shared folder. It is beside the build, since `/tmp` may be in memory.
pub struct Bench {
    /// How many times the usual size the data is.
    pub scale: usize,
    pub folder: PathBuf,
    home: TempDir,
}

impl Bench {
    fn new(scale: usize) -> Result<Self> {
        let home = tempfile::Builder::new().prefix("bench-").tempdir_in(workspace::target())?;
        let bench = Self { scale, folder: home.path().join("Shared"), home };
        std::fs::create_dir(&bench.folder)?;
        Ok(bench)
    }

    pub fn at_home(&self, program: impl AsRef<Path>) -> Command {
        let mut command = Command::new(program.as_ref());
        command
            .current_dir(self.home.path())
            .env("HOME", self.home.path())
            .env("PORCHLIGHT_HOME", self.state());
        command
    }

    pub fn state(&self) -> PathBuf {
        self.home.path().join(".porchlight")
    }

    pub fn porchlight(&self) -> Command {
        self.at_home(workspace::target().join("release/porchlight"))
    }

    /// Saves the folder as shared.
    pub fn share(&self, flags: &[&str]) -> Result<()> {
        self.porchlight().args(["folders", "add"]).arg(&self.folder).args(flags).read().map(drop)
    }

    /// A server that is given the folder, and does its own work.
    pub fn server(&self) -> Result<Session> {
        Session::mcp(self.porchlight().arg("mcp").arg(&self.folder))
    }

    /// A server for the saved folders, which uses the sidecar if one runs.
    pub fn connected_server(&self) -> Result<Session> {
        Session::mcp(self.porchlight().args(["mcp", "--client", "claude-desktop"]))
    }

    pub fn sidecar(&self) -> Result<Session> {
        let mut sidecar = Session::spawn(self.porchlight().arg("serve"))?;
        sidecar.ask("status", serde_json::json!({})).map(|_| sidecar)
    }
}
