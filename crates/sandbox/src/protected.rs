//! Files that assistants may read but never change, because they run code or grant access.

use std::path::{Path, PathBuf};
use std::sync::OnceLock;

use crate::{names, real_path};

/// Run at login, or whenever a shell or git starts.
#[rustfmt::skip]
const IN_HOME: &[&str] = &[
    ".profile", ".bashrc", ".bash_profile", ".bash_login", ".bash_logout", ".bash_aliases", ".bashrc.d", ".zshrc", ".zshenv",
    ".zprofile", ".zlogin", ".zlogout", ".cshrc", ".tcshrc", ".kshrc", ".login", ".xprofile", ".xinitrc", ".xsession",
    ".xsessionrc", ".pam_environment", ".gitconfig", ".config/git", ".config/fish", ".config/zsh", ".config/nushell",
    ".config/powershell", ".config/autostart", ".config/systemd", ".config/environment.d", ".local/share/systemd",
    ".ssh/rc", ".ssh/config", ".ssh/authorized_keys",
];

/// Protected in any folder: what git and assistants run in a project, and start-up files whose
/// folder the system may move. In lower case.
#[rustfmt::skip]
const ANYWHERE: &[&[&str]] = &[
    &[".git"], &[".githooks"], &[".husky"], &[".pre-commit-config.yaml"], &[".mcp.json"], &[".cursor", "mcp.json"],
    &[".cursor", "hooks.json"], &[".vscode", "mcp.json"], &[".claude", "settings.json"], &[".claude", "settings.local.json"],
    &[".claude", "hooks"], &[".codex", "config.toml"], &[".gemini", "settings.json"], &[".zed", "settings.json"],
    &["library", "launchagents"], &["library", "launchdaemons"], &["start menu", "programs", "startup"],
    &["documents", "windowspowershell"], &["documents", "powershell"],
];

/// The default protects nothing.
#[derive(Default)]
pub struct Protected {
    paths: Vec<PathBuf>,
    /// Worked out at the first change, so that reads do not pay for it.
    spellings: OnceLock<Vec<PathBuf>>,
}

impl Protected {
    /// `others` are Porchlight's own files and assistants' configuration.
    pub fn new(home: &Path, others: &[PathBuf]) -> Self {
        let in_home = IN_HOME.iter().map(|name| names::ordinary(home.join(name)));
        Self { paths: in_home.chain(others.iter().cloned()).collect(), spellings: OnceLock::new() }
    }

    /// Whether `path` is, or is inside, something protected.
    pub(crate) fn covers(&self, path: &Path) -> bool {
        self.covers_by_name(path) || self.covers_by_location(path)
    }

    pub(crate) fn covers_by_location(&self, path: &Path) -> bool {
        let path = names::folded_path(path);
        self.spellings().iter().any(|protected| path.starts_with(protected))
    }

    /// Whether `path` would be protected in any folder.
    pub(crate) fn covers_by_name(&self, path: &Path) -> bool {
        let path = names::folded_path(path);
        let names: Vec<_> = path.iter().collect();
        !self.paths.is_empty()
            && ANYWHERE.iter().any(|run| names.windows(run.len()).any(|window| window == *run))
    }

    /// Whether something protected is, or could be, below `path`.
    pub(crate) fn is_above(&self, path: &Path) -> bool {
        let path = names::folded_path(path);
        let could_lead_there =
            |run: &&[&str]| (1..run.len()).any(|n| path.ends_with(run[..n].iter().collect::<PathBuf>()));
        !self.paths.is_empty()
            && (self.spellings().iter().any(|protected| protected.starts_with(&path))
                || ANYWHERE.iter().any(could_lead_there))
    }

    /// Shell profiles are often links into a folder of dotfiles, so where each leads is protected too.
    fn spellings(&self) -> &[PathBuf] {
        self.spellings.get_or_init(|| {
            let real = self.paths.iter().filter_map(|path| real_path(path).ok());
            let mut all: Vec<_> =
                real.chain(self.paths.iter().cloned()).map(|path| names::folded_path(&path)).collect();
            all.sort();
            all.dedup();
            all
        })
    }
}
