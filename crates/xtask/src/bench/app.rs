//! The desktop app, left in the tray.

use std::fs;
use std::os::unix::process::CommandExt;
use std::path::Path;
use std::process::{Command, Stdio};
use std::time::Duration;

use anyhow::{Context, Result};

use super::report::{alone, timed};
use super::{Bench, process};
use crate::workspace::{self, Run, cargo, command};
use crate::{npm, system};

const SESSION: &str = r#"openbox & exec "$0" --in-the-tray"#;
const TITLE: &str = "^Porchlight$";
const SETTLING: Duration = Duration::from_secs(10);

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
    desktop.args(["--auto-servernum", "dbus-run-session", "--", "sh", "-c", SESSION]).arg(&program);
    let mut desktop = desktop.process_group(0).stderr(Stdio::null()).spawn()?;
    std::thread::sleep(SETTLING);
    let is_the_app =
        |pid: &u32| fs::read_link(format!("/proc/{pid}/exe")).is_ok_and(|running| running == program);
    let app = process::family(desktop.id()).into_iter().find(is_the_app).context("the app did not start");
    let measured = app.and_then(|app| measure(app, &program));
    command("kill").args(["--", &format!("-{}", desktop.id())]).read()?;
    desktop.wait()?;
    measured
}

fn measure(app: u32, program: &Path) -> Result<()> {
    let at_rest = |when: &str| {
        let idle = process::idle_processor_ms(app);
        alone(&format!("In the tray {when}: processor time in 10 seconds"), "ms", idle, Some(1.0));
        let memory = process::family(app).into_iter().map(process::own_share_mb).sum();
        alone(&format!("In the tray {when}: memory of all processes"), "MB", memory, Some(100.0));
    };
    let environment = fs::read_to_string(format!("/proc/{app}/environ"))?;
    let on_its_desktop = |program: &Path| {
        let mut command = Command::new(program);
        command.env_clear().envs(environment.split('\0').filter_map(|variable| variable.split_once('=')));
        command
    };
    at_rest("after login");
    let opening = timed(|| {
        on_its_desktop(program).read()?;
        on_its_desktop("xdotool".as_ref())
            .args(["search", "--sync", "--onlyvisible", "--name", TITLE])
            .read()
            .map(drop)
    })?;
    alone("The window is on the screen after", "ms", opening.0.as_secs_f64() * 1000.0, Some(1500.0));
    std::thread::sleep(SETTLING);
    on_its_desktop("xdotool".as_ref())
        .args([
            "search",
            "--onlyvisible",
            "--name",
            TITLE,
            "windowactivate",
            "--sync",
            "key",
            "--window",
            "0",
            "alt+F4",
        ])
        .read()?;
    std::thread::sleep(SETTLING);
    at_rest("after closing the window");
    Ok(())
}
