//! Installs the programs that Porchlight is measured beside, in a folder of Cargo's.

use std::path::PathBuf;
use std::process::Command;

use anyhow::Result;

use super::Bench;
use crate::workspace::{self, Run, command};
use crate::{npm, system};

const FILESYSTEM: &str = "@modelcontextprotocol/server-filesystem@2026.8.31";
const MARKITDOWN: &str = "markitdown[pdf,docx,xlsx]";

fn folder(name: &str) -> PathBuf {
    workspace::target().join("tools").join(name)
}

/// Started by Node directly, without the time that `npx` takes.
pub fn server_filesystem(bench: &Bench) -> Result<Command> {
    let modules = npm::install_tools(&folder("server-filesystem"), &[FILESYSTEM])?;
    // A version manager's shim would add its own time, and may need the real home folder.
    let mut node = bench.at_home(command("node").args(["--print", "process.execPath"]).read()?.trim());
    node.arg(modules.join("@modelcontextprotocol/server-filesystem/dist/index.js")).arg(&bench.folder);
    Ok(node)
}

/// The names of `fd` and of `rg`. Debian calls the first `fdfind`.
pub fn searchers() -> Result<[&'static str; 2]> {
    let has_fd = system::on_path("fd");
    system::install(&[system::RIPGREP, if has_fd { &[] } else { system::FD }])?;
    Ok([if has_fd { "fd" } else { "fdfind" }, "rg"])
}

/// The folder with markitdown and its Python.
pub fn markitdown() -> Result<PathBuf> {
    python_with("markitdown", &[MARKITDOWN])
}

/// The folder of programs of a Python that has these packages.
pub fn python_with(name: &str, packages: &[&str]) -> Result<PathBuf> {
    let programs = folder(name).join("bin");
    if !programs.join("pip").exists() {
        command("python3").args(["-m", "venv"]).arg(folder(name)).run()?;
    }
    command(programs.join("pip")).args(["install", "--quiet"]).args(packages).run()?;
    Ok(programs)
}
