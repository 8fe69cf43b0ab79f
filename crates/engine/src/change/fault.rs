//! Lets the tests of a debug build stop the real server between any two writes.

use std::path::Path;

use crate::Result;

/// At the Nth such point of the process, `PORCHLIGHT_FAULT=crash:N` ends it on the spot,
/// `full:N` fails as a full disk would, and `panic:N` panics.
#[cfg(debug_assertions)]
pub(crate) fn point(path: &Path) -> Result<()> {
    use std::sync::atomic::{AtomicU64, Ordering};
    static PASSED: AtomicU64 = AtomicU64::new(0);
    let Ok(fault) = std::env::var("PORCHLIGHT_FAULT") else { return Ok(()) };
    match fault.strip_suffix(&format!(":{}", PASSED.fetch_add(1, Ordering::Relaxed) + 1)) {
        Some("crash") => std::process::exit(137),
        Some("full") => Err(porchlight_sandbox::Error::DiskFull(path.to_owned()).into()),
        Some("panic") => panic!("PORCHLIGHT_FAULT asked for a panic"),
        _ => Ok(()),
    }
}

#[cfg(not(debug_assertions))]
pub(crate) fn point(_: &Path) -> Result<()> {
    Ok(())
}
