//! Keeps the background indexer running. It ends by itself when the sidecar does, and its stdin closes.

use std::process::Stdio;
use std::time::Duration;

use porchlight_engine::worker::windowless;

const BEFORE_RESTART: Duration = Duration::from_secs(30);

pub fn keep_running() {
    std::thread::spawn(|| {
        loop {
            match run() {
                Ok(status) => tracing::warn!(%status, "the indexer stopped"),
                Err(error) => tracing::warn!(%error, "the indexer did not start"),
            }
            std::thread::sleep(BEFORE_RESTART);
        }
    });
}

fn run() -> std::io::Result<std::process::ExitStatus> {
    let mut command = windowless(&crate::setup::own_program()?);
    #[cfg(windows)]
    {
        const BELOW_NORMAL_PRIORITY_CLASS: u32 = 0x4000;
        let flags = porchlight_engine::worker::CREATE_NO_WINDOW | BELOW_NORMAL_PRIORITY_CLASS;
        std::os::windows::process::CommandExt::creation_flags(&mut command, flags);
    }
    // Indexing starts many short-lived threads, and glibc would keep a heap for each and give none back.
    #[cfg(target_os = "linux")]
    command.envs([("MALLOC_ARENA_MAX", "1"), ("MALLOC_MMAP_THRESHOLD_", "131072")]);
    let mut child = command.arg("indexer").stdin(Stdio::piped()).stdout(Stdio::null()).spawn()?;
    // `wait` would close it.
    let _input = child.stdin.take();
    child.wait()
}
