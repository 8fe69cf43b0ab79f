//! The facts about a computer that decide where assistants keep their files.

use std::collections::BTreeMap;
use std::env;
use std::path::{Path, PathBuf};

use crate::catalog;

/// The environment variables that move an assistant's files.
const VARIABLES: [&str; 7] = [
    "APPDATA",
    "LOCALAPPDATA",
    "XDG_CONFIG_HOME",
    "CLAUDE_CONFIG_DIR",
    "CODEX_HOME",
    "COPILOT_HOME",
    "GEMINI_CLI_HOME",
];

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum System {
    MacOs,
    Windows,
    Linux,
}

/// A system, a home folder and the variables that move folders away from it.
#[derive(Clone, Debug)]
pub struct Machine {
    pub(crate) system: System,
    /// Empty when the user has none.
    pub(crate) home: PathBuf,
    variables: BTreeMap<&'static str, PathBuf>,
}

impl Machine {
    /// The computer this process runs on. Reads the environment only.
    pub fn current() -> Self {
        let system = match env::consts::OS {
            "macos" => System::MacOs,
            "windows" => System::Windows,
            _ => System::Linux,
        };
        let variables = VARIABLES
            .into_iter()
            .filter_map(|name| Some((name, PathBuf::from(env::var_os(name)?))))
            .filter(|(_, folder)| folder.is_absolute())
            .collect();
        Self { system, home: env::home_dir().unwrap_or_default(), variables }
    }

    /// A computer on which no variable is set.
    pub fn new(system: System, home: impl Into<PathBuf>) -> Self {
        Self { system, home: home.into(), variables: BTreeMap::new() }
    }

    /// The same computer with a variable such as `CODEX_HOME` set.
    pub fn with_variable(mut self, name: &'static str, folder: impl Into<PathBuf>) -> Self {
        self.variables.insert(name, folder.into());
        self
    }

    /// Every file or folder through which a known assistant could be made to run a command.
    ///
    /// An assistant may have been started with another environment than ours, so a place that a variable
    /// moves is listed both where it is and where it would have been. Touches no disk.
    pub fn config_paths(&self) -> Vec<PathBuf> {
        let unmoved = Self::new(self.system, &self.home);
        let mut paths: Vec<_> = catalog::CLIENTS
            .iter()
            .flat_map(|client| [self, &unmoved].map(client.territory))
            .flatten()
            .filter(|path| path.is_absolute())
            .collect();
        paths.sort();
        paths.dedup();
        paths
    }

    pub(crate) fn variable(&self, name: &str) -> Option<&Path> {
        self.variables.get(name).map(PathBuf::as_path)
    }

    /// The folder that `variable` names, or else `default` below the home folder.
    pub(crate) fn folder(&self, variable: &str, default: &[&str]) -> PathBuf {
        self.variable(variable).map_or_else(|| self.in_home(default), Path::to_owned)
    }

    pub(crate) fn in_home(&self, names: &[&str]) -> PathBuf {
        names.iter().fold(self.home.clone(), |path, name| path.join(name))
    }

    /// Where desktop apps keep their settings.
    pub(crate) fn app_settings(&self) -> PathBuf {
        match self.system {
            System::MacOs => self.in_home(&["Library", "Application Support"]),
            System::Windows => self.folder("APPDATA", &["AppData", "Roaming"]),
            System::Linux => self.folder("XDG_CONFIG_HOME", &[".config"]),
        }
    }

    /// The same for apps that keep to `~/.config` on macOS too.
    pub(crate) fn dot_config(&self) -> PathBuf {
        match self.system {
            System::MacOs => self.in_home(&[".config"]),
            System::Windows | System::Linux => self.app_settings(),
        }
    }

    pub(crate) fn local_app_data(&self) -> PathBuf {
        self.folder("LOCALAPPDATA", &["AppData", "Local"])
    }

    /// Where macOS would have an app of this name; nowhere on other systems.
    pub(crate) fn app_bundles(&self, name: &str) -> Vec<PathBuf> {
        match self.system {
            System::MacOs => {
                vec![Path::new("/Applications").join(name), self.in_home(&["Applications", name])]
            }
            System::Windows | System::Linux => Vec::new(),
        }
    }
}
