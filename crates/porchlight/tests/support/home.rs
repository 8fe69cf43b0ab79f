use std::fs;
use std::path::{Path, PathBuf};
use std::process::{Command, Output};

use serde_json::Value;
use tempfile::TempDir;

use super::Peer;

/// Holds `R`, which tests share, and `OUT`, which they do not.
pub struct Home {
    pub root: PathBuf,
    _folder: TempDir,
}

impl Home {
    pub fn new() -> Self {
        Self::inside(&std::env::temp_dir())
    }

    pub fn inside(parent: &Path) -> Self {
        let folder = tempfile::Builder::new().prefix("home").tempdir_in(parent).unwrap();
        let home = Self { root: porchlight_engine::real_path(folder.path()).unwrap(), _folder: folder };
        ["R", "OUT", "tmp"].iter().for_each(|name| fs::create_dir(home.root.join(name)).unwrap());
        home
    }

    /// The full path of `relative`, which is written with forward slashes.
    pub fn path(&self, relative: &str) -> String {
        relative.split('/').fold(self.root.clone(), |path, name| path.join(name)).to_str().unwrap().to_owned()
    }

    /// Makes a file, and returns its full path.
    pub fn write(&self, relative: &str, contents: impl AsRef<[u8]>) -> String {
        let path = self.path(relative);
        fs::create_dir_all(Path::new(&path).parent().unwrap()).unwrap();
        fs::write(&path, contents).unwrap();
        path
    }

    pub fn read(&self, relative: &str) -> String {
        fs::read_to_string(self.path(relative)).unwrap()
    }

    pub fn has(&self, relative: &str) -> bool {
        fs::symlink_metadata(self.path(relative)).is_ok()
    }

    /// `porchlight ARGUMENTS`, with nothing in its environment that leads to the real home or keyring.
    pub fn command(&self, arguments: &[&str]) -> Command {
        let mut command = Command::new(env!("CARGO_BIN_EXE_porchlight"));
        command.args(arguments).env_clear().current_dir(&self.root).env("TZ", "UTC");
        command.envs(["HOME", "USERPROFILE"].map(|name| (name, &self.root)));
        command.envs(["TMPDIR", "TEMP", "TMP"].map(|name| (name, self.path("tmp"))));
        command.envs(
            [
                ("PORCHLIGHT_HOME", ".porchlight"),
                ("APPDATA", "AppData/Roaming"),
                ("LOCALAPPDATA", "AppData/Local"),
            ]
            .map(|(name, path)| (name, self.path(path))),
        );
        command.envs(std::env::vars_os().filter(|(name, _)| name.eq_ignore_ascii_case("SYSTEMROOT")));
        command
    }

    pub fn attempt(&self, arguments: &[&str]) -> Output {
        self.command(arguments).output().unwrap()
    }

    /// Runs a command that must succeed, and returns what it prints.
    #[track_caller]
    pub fn run(&self, arguments: &[&str]) -> String {
        let output = self.attempt(arguments);
        assert!(output.status.success(), "{arguments:?}: {}", String::from_utf8_lossy(&output.stderr));
        String::from_utf8(output.stdout).unwrap()
    }

    /// What a listing command prints with `--json`.
    #[track_caller]
    pub fn list(&self, arguments: &[&str]) -> Vec<Value> {
        serde_json::from_str(&self.run(&[arguments, &["--json"]].concat())).unwrap()
    }

    /// A server that is given `R` as an argument.
    pub fn server(&self) -> Peer {
        Peer::mcp(self.command(&["mcp", &self.path("R")]))
    }

    /// Saves `R` as a shared folder, with flags such as `--ask`.
    pub fn share(&self, flags: &[&str]) {
        self.run(&[&["folders", "add", &self.path("R")], flags].concat());
    }

    /// A server as Claude Desktop starts it, which uses the saved folders.
    pub fn claude(&self) -> Peer {
        Peer::mcp(self.command(&["mcp", "--client", "claude-desktop"]))
    }

    /// The sidecar, once it listens.
    pub fn sidecar(&self) -> Peer {
        let mut sidecar = Peer::spawn(self.command(&["serve"]));
        sidecar.ask("status", serde_json::json!({}));
        sidecar
    }
}
