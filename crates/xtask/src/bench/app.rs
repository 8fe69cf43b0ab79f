//! The desktop app, left in the tray.

use std::fs;
use std::os::unix::process::CommandExt;
use std::process::Stdio;
use std::time::Duration;

use anyhow::{Context, Result};

use super::report::alone;
use super::{Bench, process};
use crate::workspace::{self, Run, cargo, command};
use crate::{npm, system};

pub fn run(bench: &Bench) -> Result<()> {
    if bench.scale > 1 {
        return Ok(());
    }
    system::install(&[system::TO_BUILD, system::TO_TEST])?;
    npm::install()?;
    npm::script("build").run()?;
    cargo("build").args(["--release", "--package", "porchlight-app"]).run()?;
    bench.share(&[])?;

    let program = workspace::target().join("release/porchlight-app");
    let mut desktop = bench.at_home("xvfb-run");
    desktop.args(["--auto-servernum", "dbus-run-session"]).arg(&program).arg("--in-the-tray");
    let mut desktop = desktop.process_group(0).stderr(Stdio::null()).spawn()?;
    std::thread::sleep(Duration::from_secs(10));
    let is_running = |name: &std::path::Path, pid: &u32| {
        fs::read_link(format!("/proc/{pid}/exe")).is_ok_and(|running| running == name)
    };
    let measured =
        process::family(desktop.id()).into_iter().find(|pid| is_running(&program, pid)).map(|app| {
            alone(
                "App in the tray: processor time in 10 idle seconds",
                "ms",
                process::idle_processor_ms(app),
                Some(1.0),
            );
            let (server, family) = (program.with_file_name("porchlight"), process::family(app));
            alone(
                "App in the tray: memory with its web view, sidecar and indexer",
                "MB",
                family.iter().copied().map(process::own_share_mb).sum(),
                None,
            );
            alone(
                "Of that, the sidecar and indexer",
                "MB",
                family.into_iter().filter(|pid| is_running(&server, pid)).map(process::own_share_mb).sum(),
                None,
            );
        });
    command("kill").args(["--", &format!("-{}", desktop.id())]).read()?;
    desktop.wait()?;
    measured.context("the app did not start")
}
