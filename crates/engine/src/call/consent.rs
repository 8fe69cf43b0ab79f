//! What the person has said yes to in one call.

use std::collections::{HashMap, HashSet};
use std::path::{Path, PathBuf};

#[derive(Default)]
pub(crate) struct Consent {
    /// Every path of the question that they answered.
    pub shown: HashMap<PathBuf, Shown>,
    /// The fingerprint of each item whose contents they were shown in the place of another's.
    pub replacements: HashMap<PathBuf, String>,
    /// What the call has changed since, and the folders above that.
    changed: HashSet<PathBuf>,
    above_changed: HashSet<PathBuf>,
}

/// How an item was when the person was asked about it.
#[derive(Clone)]
pub(crate) enum Shown {
    /// Nothing that is there would be lost.
    Harmless,
    /// The fingerprint of what would be overwritten.
    Contents(String),
    /// The same for what would be deleted, which goes by names, sizes and times.
    Outline(String),
}

impl Consent {
    /// `None` if it was not shown, or the call itself has made it differ from what was.
    pub fn as_shown(&self, path: &Path) -> Option<Shown> {
        self.shown.get(path).filter(|_| !self.has_changed(path)).cloned()
    }

    pub fn replacement_as_shown(&self, path: &Path) -> Option<String> {
        self.replacements.get(path).filter(|_| !self.has_changed(path)).cloned()
    }

    fn has_changed(&self, path: &Path) -> bool {
        self.above_changed.contains(path) || path.ancestors().any(|path| self.changed.contains(path))
    }

    pub fn note_changed(&mut self, path: &Path) {
        if !self.shown.is_empty() {
            self.changed.insert(path.to_owned());
            self.above_changed.extend(path.ancestors().skip(1).map(Path::to_owned));
        }
    }
}
