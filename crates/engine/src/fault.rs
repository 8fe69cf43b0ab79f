//! Lets the tests of a debug build stop the real server between any two writes, and trip its workers. A release build
//! has none of this.

use std::path::Path;
use std::sync::atomic::{AtomicU64, Ordering};
use std::time::Duration;

use porchlight_store::Home;

use crate::Result;

/// At the Nth such point of the process, `PORCHLIGHT_FAULT=crash:N` ends it on the spot, `full:N`
/// fails as a full disk would, `panic:N` panics, and `hold:N` writes the file `held` in Porchlight's
/// folder and waits for the lock of that name. N may be a list, with commas.
pub(crate) fn point(path: &Path) -> Result<()> {
    static PASSED: AtomicU64 = AtomicU64::new(0);
    let Some(fault) = variable("PORCHLIGHT_FAULT") else { return Ok(()) };
    let this = (PASSED.fetch_add(1, Ordering::Relaxed) + 1).to_string();
    let due = fault.split_once(':').filter(|(_, points)| points.split(',').any(|point| point == this));
    match due.map(|(fault, _)| fault) {
        Some("crash") => std::process::exit(137),
        Some("full") => Err(porchlight_sandbox::Error::DiskFull(path.to_owned()).into()),
        Some("panic") => panic!("PORCHLIGHT_FAULT asked for a panic"),
        Some("hold") => {
            let home = Home::from_environment()?;
            Ok(home.write("held", b"").and_then(|()| home.lock("held")).map(drop)?)
        }
        _ => Ok(()),
    }
}

/// How long to wait for the person's answer, if `PORCHLIGHT_PATIENCE_MS` says.
pub(crate) fn time_to_answer() -> Option<Duration> {
    variable("PORCHLIGHT_PATIENCE_MS")?.parse().ok().map(Duration::from_millis)
}

/// How long a worker's task or a download may take, if `PORCHLIGHT_TASK_MS` says.
pub(crate) fn time_for_a_task() -> Option<Duration> {
    variable("PORCHLIGHT_TASK_MS")?.parse().ok().map(Duration::from_millis)
}

/// Before each task, a worker reads the file that `PORCHLIGHT_WORKER_FAULT` names. It crashes if that says
/// `crash`, allocates without end on `memory`, and waits for as long as it says `hang`.
#[expect(clippy::disallowed_methods, reason = "the file is a test's")]
pub(crate) fn in_worker() {
    let Some(path) = variable("PORCHLIGHT_WORKER_FAULT") else { return };
    loop {
        match std::fs::read_to_string(&path).unwrap_or_default().as_str() {
            "crash" => std::process::abort(),
            "memory" => std::mem::forget(std::hint::black_box(Vec::<u8>::with_capacity(1 << 30))),
            "hang" => {
                let _ = std::fs::write(format!("{path}.{}", std::process::id()), "");
                std::thread::sleep(Duration::from_millis(20));
            }
            _ => return,
        }
    }
}

fn variable(name: &str) -> Option<String> {
    if cfg!(debug_assertions) { std::env::var(name).ok() } else { None }
}
