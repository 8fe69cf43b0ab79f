//! The `porchlight` program: the command line, the MCP server, and the desktop app's sidecar.

mod allocator;
mod assistants;
mod cli;
mod commands;
mod doctor;
mod environment;
mod indexer;
mod link;
mod logging;
mod server;
mod setup;
mod sidecar;

use std::process::ExitCode;

use clap::Parser;
use porchlight_engine::worker;

fn main() -> ExitCode {
    // A worker skips the rest of the set-up.
    if std::env::args_os().nth(1).is_some_and(|argument| argument == "worker") {
        allocator::limit(worker::MEMORY_BYTES, worker::OUT_OF_MEMORY);
        return if worker::serve().is_ok() { ExitCode::SUCCESS } else { ExitCode::FAILURE };
    }
    allocator::give_back_large_blocks();
    if commands::hook::run_if_meant() {
        return ExitCode::SUCCESS;
    }
    match commands::run(cli::Cli::parse()) {
        Ok(()) => ExitCode::SUCCESS,
        // Whoever was reading, such as `head`, has seen enough.
        Err(error)
            if error
                .downcast_ref::<std::io::Error>()
                .is_some_and(|error| error.kind() == std::io::ErrorKind::BrokenPipe) =>
        {
            ExitCode::SUCCESS
        }
        Err(error) => {
            eprintln!("error: {error}");
            ExitCode::FAILURE
        }
    }
}
