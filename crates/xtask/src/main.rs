//! The project's chores: `cargo xtask <job>`. Each job installs what it needs and has a file of its own.
#![expect(clippy::disallowed_methods, reason = "it works on the checkout, not on a person's files")]

#[cfg(target_os = "linux")]
mod bench;
mod checkers;
mod clients;
mod conda;
mod conformance;
mod corpus;
mod cross;
mod dist;
mod generate;
mod npm;
mod run;
mod scans;
mod system;
mod test;
mod workspace;

use std::process::ExitCode;

struct Job {
    name: &'static str,
    does: &'static str,
    run: fn() -> anyhow::Result<()>,
}

const JOBS: &[Job] = &[
    Job { name: "run", does: "Build the app and open it", run: run::run },
    Job { name: "test", does: "Run every check and test", run: test::run },
    Job { name: "dist", does: "Build this system's installer and .mcpb", run: dist::run },
    Job { name: "cross", does: "Lint for macOS and Windows, and test under Wine", run: cross::run },
    Job { name: "generate", does: "Rewrite the window's types and docs/tools.md", run: generate::run },
    Job { name: "clients", does: "Connect the real Claude Code, Codex and Gemini CLI", run: clients::run },
    Job { name: "conformance", does: "Run MCP's own schema lint and scenarios", run: conformance::run },
    #[cfg(target_os = "linux")]
    Job { name: "bench", does: "Measure the release build beside its peers", run: bench::run },
    #[cfg(target_os = "linux")]
    Job {
        name: "order",
        does: "List the functions that start-up runs, for the linker",
        run: bench::order::run,
    },
];

fn main() -> ExitCode {
    let arguments: Vec<_> = std::env::args_os().skip(1).collect();
    let Some(job) = JOBS.iter().find(|job| arguments == [job.name]) else {
        eprintln!("Usage: cargo xtask <job>\n");
        for job in JOBS {
            eprintln!("  {:<13}{}", job.name, job.does);
        }
        return ExitCode::from(2);
    };
    match (job.run)() {
        Ok(()) => ExitCode::SUCCESS,
        Err(error) => {
            eprintln!("error: {error:#}");
            ExitCode::FAILURE
        }
    }
}
