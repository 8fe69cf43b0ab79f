//! Tells whether an item is still as it was, and whether it is still the same item.

use std::path::Path;

use porchlight_sandbox::{Kind, Place, Stat};
use serde::{Deserialize, Serialize};

use super::timestamp;
use crate::Result;
use crate::call::Disk;

/// A larger file, like each file of a tree, is judged by its size and time.
pub(super) const MOST_BYTES_HASHED: u64 = 16 << 20;
/// File managers leave these in any folder that the person looks at. Stored fingerprints depend on this very list.
const LITTER: [&str; 3] = [".DS_Store", "Thumbs.db", "desktop.ini"];

pub(crate) fn of(disk: &Disk, place: &Place) -> Result<String> {
    let stat = disk.stat(place)?;
    if stat.kind == Kind::File && stat.len <= MOST_BYTES_HASHED && !stat.online_only {
        return disk.hash(place);
    }
    by_names_and_times(disk, place)
}

/// Reads no file, so it costs the same however large they are.
pub(super) fn by_names_and_times(disk: &Disk, place: &Place) -> Result<String> {
    let mut hasher = blake3::Hasher::new_derive_key("tree");
    let mut add = |item: &Place, stat: &Stat| {
        let state = match (stat.kind, disk.real(item)?) {
            (Kind::File, _) => format!("file {} {}", stat.len, timestamp(stat.modified).as_nanosecond()),
            (Kind::Link, Some(link)) => format!("link {}", link.link_target()?.display()),
            _ => String::new(),
        };
        let relative = item.path().strip_prefix(place.path()).unwrap_or(Path::new(""));
        hasher
            .update(relative.as_os_str().as_encoded_bytes())
            .update(b"\0")
            .update(state.as_bytes())
            .update(b"\0");
        Ok(true)
    };
    match disk.stat(place)? {
        stat if stat.kind == Kind::Folder => disk.visit(place, &mut |item, stat| {
            if LITTER.iter().any(|litter| item.name() == *litter) { Ok(true) } else { add(item, stat) }
        })?,
        stat => {
            add(place, &stat)?;
        }
    }
    Ok(hasher.finalize().to_string())
}

pub(super) fn of_empty_folder() -> String {
    blake3::Hasher::new_derive_key("tree").finalize().to_string()
}

/// Tells an item from another that has since taken its name.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(super) struct Mark {
    number: Option<u64>,
    born: Option<i128>,
    /// Some shares keep no time of creation, and give that of the last change in its place.
    #[serde(default)]
    born_when_changed: bool,
    /// A file's length and time.
    state: Option<(u64, i128)>,
}

impl Mark {
    pub fn of(disk: &Disk, place: &Place) -> Option<Self> {
        let (stat, nanoseconds) = (disk.stat(place).ok()?, |time| timestamp(time).as_nanosecond());
        Some(Self {
            number: disk.real(place).ok()??.number(),
            born: stat.created.map(nanoseconds),
            born_when_changed: stat.created == Some(stat.modified),
            state: (stat.kind == Kind::File).then(|| (stat.len, nanoseconds(stat.modified))),
        })
    }

    pub fn is_of_the_same_item(&self, other: &Self) -> bool {
        self.matches(other, std::env::consts::OS)
    }

    pub fn is_unchanged(&self, other: &Self) -> bool {
        self.state.is_some() && self.state == other.state
    }

    /// Memory sticks and shares number their files anew each time, so an unchanged file counts by itself.
    /// Linux hands a deleted file's number out again at once. The other systems carry the time of creation
    /// over when a program saves by replacing the file, which is then still the same document.
    fn matches(&self, other: &Self, system: &str) -> bool {
        let number_decides = self.born.is_none() || system == "linux";
        let has_no_birth = system != "linux" && self.born_when_changed && other.born_when_changed;
        self.is_unchanged(other)
            || (has_no_birth && self.number.is_some() && self.number == other.number)
            || (self.born == other.born && (!number_decides || self.number == other.number))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_edited_or_renumbered_file_is_the_same_and_a_new_one_is_not() {
        let mark = |number, born, len| Mark {
            number: Some(number),
            born: Some(born),
            born_when_changed: false,
            state: Some((len, 1)),
        };
        let first = mark(1, 10, 5);
        for system in ["linux", "macos", "windows"] {
            assert!(first.matches(&mark(1, 10, 9), system) && first.matches(&mark(2, 20, 5), system));
            assert!(!first.matches(&mark(1, 20, 9), system));
            assert_eq!(first.matches(&mark(2, 10, 9), system), system != "linux");
            let shared = |number, born, len| Mark { born_when_changed: true, ..mark(number, born, len) };
            assert_eq!(shared(1, 10, 5).matches(&shared(1, 20, 9), system), system != "linux");
            assert!(!shared(1, 10, 5).matches(&shared(2, 20, 9), system));
        }
    }
}
