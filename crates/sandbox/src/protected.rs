//! Files that assistants may read but never change, because they run code or grant access.

use std::collections::HashMap;
use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::sync::{Arc, OnceLock};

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
    paths: Arc<[PathBuf]>,
    /// Worked out at the first change, so that reads do not pay for it.
    spellings: OnceLock<Vec<PathBuf>>,
}

impl Protected {
    /// `others` are Porchlight's own files and assistants' configuration.
    pub fn new(home: &Path, others: &[PathBuf]) -> Self {
        let in_home = IN_HOME.iter().map(|name| names::ordinary(home.join(name)));
        Self { paths: in_home.chain(others.iter().cloned()).collect(), spellings: OnceLock::new() }
    }

    /// The same paths for another call, by when their links may lead elsewhere.
    pub fn afresh(&self) -> Self {
        Self { paths: self.paths.clone(), spellings: OnceLock::new() }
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
            let mut known = HashMap::new();
            let real: Vec<_> = self.paths.iter().map(|path| destination(path, &mut known)).collect();
            let mut all: Vec<_> =
                real.iter().chain(&*self.paths).map(|path| names::folded_path(path)).collect();
            all.sort_unstable_by(|a, b| a.as_os_str().cmp(b.as_os_str()));
            all.dedup_by(|a, b| a.as_os_str() == b.as_os_str());
            all
        })
    }
}

/// Where `path` leads, even if nothing is there yet. The paths share most of their folders, and
/// `known` keeps each from being asked about twice.
#[expect(clippy::disallowed_methods, reason = "follows paths that Porchlight chose, never an assistant")]
fn destination(path: &Path, known: &mut HashMap<OsString, PathBuf>) -> PathBuf {
    if let Some(real) = known.get(path.as_os_str()) {
        return real.clone();
    }
    let Some((parent, name)) = path.parent().zip(path.file_name()) else {
        return real_path(path).unwrap_or_else(|_| path.to_owned());
    };
    let folder = destination(parent, known);
    let here = folder.join(name);
    let real = match std::fs::read_link(&here) {
        Ok(target) => {
            // A ring of links ends when it comes back here.
            known.insert(path.into(), here);
            destination(&folder.join(names::ordinary(target)), known)
        }
        // It may be a short name.
        Err(_) if cfg!(windows) => real_path(&here).unwrap_or(here),
        Err(_) => here,
    };
    known.insert(path.into(), real.clone());
    real
}

#[cfg(all(test, unix))]
#[expect(clippy::disallowed_methods, reason = "sets up a home folder")]
mod tests {
    use std::os::unix::fs::symlink;

    use super::*;

    #[test]
    fn where_a_profile_links_to_is_protected_even_before_it_exists() {
        let temporary = tempfile::tempdir().unwrap();
        let home = real_path(temporary.path()).unwrap();
        std::fs::create_dir_all(home.join("dotfiles/config")).unwrap();
        for (target, link) in
            [("dotfiles/config/../zshrc", ".zshrc"), ("dotfiles/config", ".config"), (".bashrc", ".bashrc")]
        {
            symlink(target, home.join(link)).unwrap();
        }
        let protected = Protected::new(&home, &[]);
        let covers = |name| protected.covers(&home.join(name));
        assert!(covers("dotfiles/zshrc") && covers("dotfiles/config/fish/config.fish") && covers(".bashrc"));
        assert!(!covers("dotfiles/notes.txt") && !covers("dotfiles/config/other"));
    }
}
