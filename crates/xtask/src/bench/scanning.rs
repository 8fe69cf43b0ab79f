//! Recognising one page beside Tesseract, each on one core and from its start to its text.

use std::cell::Cell;
use std::process::{Command, Stdio};
use std::time::Duration;

use anyhow::{Result, ensure};
use serde_json::json;

use super::report::{Goal, alone, compared, in_turn, timed};
use super::{Bench, data, process};
use crate::workspace::Run;
use crate::{scans, system};

pub fn run(bench: &Bench) -> Result<()> {
    if bench.scale > 1 {
        return Ok(());
    }
    system::install(&[system::TESSERACT])?;
    let (models, scan, mut server) = (scans::models()?, bench.folder.join("page.png"), bench.server()?);
    let page = data::document(&mut server, &bench.folder.join("page"), 0, 1, "Lease")?;
    server.call("convert_files", json!({ "sources": [page], "destination": scan, "max_side": 3300 }))?;

    let most_memory = Cell::new(0.0_f64);
    let on_one_core = |program: &Command| {
        let mut pinned = bench.at_home("taskset");
        pinned.args(["--cpu-list", "0"]).arg(program.get_program()).args(program.get_args());
        pinned.envs(program.get_envs().filter_map(|(name, value)| Some((name, value?))));
        let mut child = pinned.stdout(Stdio::piped()).stderr(Stdio::null()).spawn()?;
        while child.try_wait()?.is_none() {
            most_memory.set(most_memory.get().max(process::resident_with_family_mb(child.id())));
            std::thread::sleep(Duration::from_millis(10));
        }
        ensure!(
            String::from_utf8(child.wait_with_output()?.stdout)?.contains("Lease"),
            "the page was not read"
        );
        Ok(())
    };
    let ours = || {
        // Or it would remember the page.
        bench.porchlight().args(["scans", "off"]).read()?;
        bench.porchlight().args(["scans", "on", "--from"]).arg(&models).read()?;
        timed(|| on_one_core(bench.porchlight().arg("convert").arg(&scan)))
    };
    let theirs =
        || timed(|| on_one_core(Command::new("tesseract").arg(&scan).arg("-").env("OMP_THREAD_LIMIT", "1")));
    compared(
        "Recognising a page of 36 lines at 300 dpi",
        "ms",
        in_turn(3, ours, theirs)?,
        "Tesseract",
        Goal::Within(3.0),
    );
    alone("Its peak memory", "MB", most_memory.get(), Some(600.0));
    Ok(())
}
