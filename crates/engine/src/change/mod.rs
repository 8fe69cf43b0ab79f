//! The one place where a person's files change.
//!
//! Start at [`Call::atomically`], which hands out an [`Operation`]. Its few primitives check
//! permission, write a step to the journal, and only then touch the disk. Slow work, such as
//! copying, is done first under a temporary name: see [`Call::stage`].
//!
//! Invariant: the old state reaches the disk before it is replaced. A crash may leave a spare copy,
//! but never a change with no way back.

mod copying;
mod fingerprint;
mod operation;
mod recover;
mod retention;
mod rewrite;
mod rollback;
mod staging;
pub(crate) mod tree;
mod undo;
mod vault;
mod versions;

use std::path::Path;

use porchlight_sandbox::{Place, Sandbox};
use porchlight_store::Location;

pub(crate) use fingerprint::of as fingerprint_of;
pub(crate) use operation::Operation;
pub(crate) use rewrite::timestamp;
pub(crate) use staging::Staged;
pub use undo::UndoTarget;
pub use versions::HistoryEntry;

use crate::{Engine, Result};

/// Held while an operation runs, so that the journal's order is the order things happened in.
const CHANGE_LOCK: &str = "change";

impl Engine {
    /// For indexing, before it opens anything. On Windows whatever it holds open could not be moved
    /// or deleted, so it waits until no change is under way.
    pub(crate) fn give_way_to_changes(&self) -> Result<()> {
        if cfg!(windows) {
            drop(self.home().lock(CHANGE_LOCK)?);
        }
        Ok(())
    }
}

fn location(place: &Place) -> Location {
    Location { root: place.root().to_owned(), path: place.path().to_owned() }
}

/// A place for Porchlight's own housekeeping, to which no assistant's rules apply.
fn own_place(location: &Location) -> porchlight_sandbox::Result<Place> {
    Sandbox::for_owner(&location.root).resolve_recorded(&location.path)
}

/// Where `path` ends up when the item at `from` goes `to` another place, if it is that item or in it.
fn carried(path: &Path, from: &Location, to: &Location) -> Option<Location> {
    let inside = path.strip_prefix(&from.path).ok()?;
    Some(Location { root: to.root.clone(), path: to.path.components().chain(inside.components()).collect() })
}

/// `place` if nothing is there, else the first free of "name (label).ext", "name (label 2).ext"…
/// With no label they are "name (2).ext", "name (3).ext"…
pub(crate) fn free_name(place: &Place, label: &str) -> Result<Place> {
    let name = Path::new(place.name());
    let stem = name.file_stem().unwrap_or_default().to_string_lossy();
    let stem = &stem[..stem.floor_char_boundary(200)];
    let extension = name.extension().map(|extension| format!(".{}", extension.display())).unwrap_or_default();
    let mut candidate = place.clone();
    let mut number = if label.is_empty() { 2 } else { 1 };
    while candidate.try_stat()?.is_some() {
        let mark = if number == 1 { label.to_owned() } else { format!("{label} {number}") };
        candidate = place.sibling(format!("{stem} ({}){extension}", mark.trim_start()))?;
        number += 1;
    }
    Ok(candidate)
}
