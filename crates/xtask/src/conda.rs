//! Prebuilt programs from conda-forge, installed into a folder of Cargo's with `micromamba`.

use std::env;
use std::ffi::OsString;
use std::iter;
use std::path::PathBuf;
use std::process::Command;

use anyhow::{Result, ensure};

use crate::system::on_path;
use crate::workspace::{self, Run, command};

pub struct Environment {
    bin: PathBuf,
    /// `PATH`, with `bin` first.
    path: OsString,
}

pub fn is_available() -> bool {
    cfg!(unix) && on_path("micromamba")
}

impl Environment {
    pub fn install(name: &str, packages: &[&str]) -> Result<Self> {
        let folder = workspace::tools(name);
        workspace::install_once(&folder, packages, || {
            ensure!(is_available(), "micromamba is needed; see https://mamba.readthedocs.io");
            command("micromamba")
                .args(["create", "--yes", "--quiet", "--override-channels", "--channel", "conda-forge"])
                .arg("--prefix")
                .arg(&folder)
                .args(packages)
                .run()
        })?;
        let (bin, inherited) = (folder.join("bin"), env::var_os("PATH").unwrap_or_default());
        let path = env::join_paths(iter::once(bin.clone()).chain(env::split_paths(&inherited)))?;
        Ok(Self { bin, path })
    }

    pub fn command(&self, program: &str) -> Command {
        let mut command = command(self.bin.join(program));
        // `cargo xtask` points it at its own compiler's libraries, which another `rustc` would load.
        command.env("PATH", &self.path).env_remove("LD_LIBRARY_PATH");
        command
    }
}
