//! Logs go to stderr, or as JSON lines to a file. Never to stdout, which carries the protocol.

use std::fs::{File, OpenOptions};
use std::path::{Path, PathBuf};

use tracing::level_filters::LevelFilter;
use tracing_subscriber::filter::Targets;
use tracing_subscriber::prelude::*;

use crate::environment::variable;

/// Once the file is this large, the next start begins it again.
const MOST_LOG_BYTES: u64 = 20 << 20;

/// `as_conduit` logs to conduit's own file when no other is named.
pub fn start(as_conduit: bool) {
    let path = variable::<PathBuf>("CONDUIT_LOG_FILE_PATH")
        .or_else(|| as_conduit.then(|| std::env::temp_dir().join("conduit-mcp.log")));
    let file = path.filter(|path| !path.as_os_str().eq_ignore_ascii_case("none")).and_then(|path| {
        open(&path)
            .inspect_err(|error| {
                eprintln!("warning: cannot log to {}: {error}. Logging to stderr.", path.display())
            })
            .ok()
    });
    let level = match variable::<String>("LOG_LEVEL") {
        Some(level) if level.eq_ignore_ascii_case("fatal") => Some(LevelFilter::ERROR),
        level => level.and_then(|level| level.parse().ok()),
    };
    let level = level.unwrap_or(if file.is_some() { LevelFilter::INFO } else { LevelFilter::WARN });
    // Libraries log whole messages, and with them the contents of files.
    let only_ours = Targets::new().with_target("porchlight", level);
    let layer = tracing_subscriber::fmt::layer();
    match file {
        Some(file) => tracing::subscriber::set_global_default(
            tracing_subscriber::registry()
                .with(layer.json().flatten_event(true).with_writer(file))
                .with(only_ours),
        ),
        None => tracing::subscriber::set_global_default(
            tracing_subscriber::registry().with(layer.with_writer(std::io::stderr)).with(only_ours),
        ),
    }
    .ok();
}

#[expect(clippy::disallowed_methods, reason = "the log is Porchlight's own file")]
fn open(path: &Path) -> std::io::Result<File> {
    let mut options = OpenOptions::new();
    // It names the person's files, and may be in a folder that every user can write to.
    #[cfg(unix)]
    std::os::unix::fs::OpenOptionsExt::custom_flags(
        std::os::unix::fs::OpenOptionsExt::mode(&mut options, 0o600),
        rustix::fs::OFlags::NOFOLLOW.bits().cast_signed(),
    );
    let is_full = path.metadata().is_ok_and(|metadata| metadata.len() > MOST_LOG_BYTES);
    options.create(true).write(is_full).truncate(is_full).append(!is_full).open(path)
}
