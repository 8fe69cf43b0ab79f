use std::path::PathBuf;

use jiff::Timestamp;
use serde::{Deserialize, Serialize};

/// A real path, and the folder through whose handle it is reached.
#[derive(Clone, Debug, PartialEq, Eq, Hash, PartialOrd, Ord, Serialize, Deserialize)]
pub struct Location {
    pub root: PathBuf,
    pub path: PathBuf,
}

/// Every change to a person's files is made of these. Each has an inverse that is another of them.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(tag = "step", rename_all = "snake_case")]
pub enum Step {
    /// A file, link or whole tree appeared where there was nothing.
    Create {
        at: Location,
        fingerprint: String,
    },
    /// A file's contents changed. `old` and `new` are their BLAKE3 hashes; the old ones are kept.
    /// `modified` and `mode` are the old ones; `draft` names the temporary file beside it.
    Rewrite {
        at: Location,
        old: String,
        new: String,
        modified: Timestamp,
        mode: u32,
        draft: String,
    },
    /// Bytes were added to the end of a large file. Only they are kept.
    Append(Tail),
    /// They were taken off again.
    Cut(Tail),
    /// An item was renamed into an undo store.
    Remove {
        at: Location,
        kept: Location,
    },
    /// An item was renamed back out of an undo store.
    Restore {
        at: Location,
        kept: Location,
        fingerprint: String,
    },
    Move {
        from: Location,
        at: Location,
    },
    /// An item's times were set `to` another.
    Touch {
        at: Location,
        accessed: Option<Timestamp>,
        modified: Timestamp,
        to: Timestamp,
    },
}

/// The end of a file.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Tail {
    pub at: Location,
    /// The length of the file without it.
    pub start: u64,
    /// The BLAKE3 hashes of the tail, and of the file without and with it.
    pub hash: String,
    pub short: String,
    pub long: String,
    /// The file's time before the step.
    pub modified: Timestamp,
    /// A temporary name beside the file, for recovery.
    pub draft: String,
}

impl Step {
    /// The item this step is about, where it was afterwards or, if removed, before.
    pub fn at(&self) -> &Location {
        match self {
            Self::Create { at, .. }
            | Self::Rewrite { at, .. }
            | Self::Append(Tail { at, .. })
            | Self::Cut(Tail { at, .. })
            | Self::Remove { at, .. }
            | Self::Restore { at, .. }
            | Self::Move { at, .. }
            | Self::Touch { at, .. } => at,
        }
    }

    /// The hashes of a file's contents before and after, if it changed them.
    pub fn contents(&self) -> Option<(&str, &str)> {
        match self {
            Self::Rewrite { old, new, .. } => Some((old, new)),
            Self::Append(tail) => Some((&tail.short, &tail.long)),
            Self::Cut(tail) => Some((&tail.long, &tail.short)),
            _ => None,
        }
    }

    /// Where a moved item came from.
    pub fn from(&self) -> Option<&Location> {
        if let Self::Move { from, .. } = self { Some(from) } else { None }
    }

    /// Every place among the person's files that it changed.
    pub fn locations(&self) -> impl Iterator<Item = &Location> {
        std::iter::once(self.at()).chain(self.from())
    }
}
