//! The one place where a person's files change.
//!
//! Start at [`Call::atomically`], which hands out an [`Operation`]. Its few primitives check
//! permission, write a step to the journal, and only then touch the disk. Slow work, such as
//! copying, is done first under a temporary name: see [`Call::stage`].
//!
//! In a rehearsal the same primitives make the same checks and note the same effects, but touch nothing.
//!
//! Invariant: the old state reaches the disk before it is replaced. A crash may leave a spare copy,
//! but never a change with no way back.

mod appending;
mod approval;
mod copying;
mod fingerprint;
mod flushing;
mod in_use;
mod looking_back;
mod operation;
mod recover;
mod retention;
mod rewrite;
mod rollback;
mod staging;
mod trail;
pub(crate) mod tree;
mod undo;
mod vault;
mod versions;

use std::path::Path;

use porchlight_sandbox::Place;

pub(crate) use fingerprint::of as fingerprint_of;
pub use looking_back::HistoryEntry;
pub(crate) use operation::Operation;
pub(crate) use rewrite::timestamp;
pub(crate) use staging::Staged;
pub(crate) use trail::Trail;
pub use undo::UndoTarget;

use crate::call::{Disk, location, own_place};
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

/// `place` if nothing is there, else the first free of "name (label).ext", "name (label 2).ext"…
/// With no label they are "name (2).ext", "name (3).ext"…
pub(crate) fn free_name(disk: &Disk, place: &Place, label: &str) -> Result<Place> {
    if disk.try_stat(place)?.is_none() { Ok(place.clone()) } else { labelled_name(disk, place, label) }
}

/// The same, but never `place` itself.
fn labelled_name(disk: &Disk, place: &Place, label: &str) -> Result<Place> {
    let name = Path::new(place.name());
    let stem = name.file_stem().unwrap_or_default().to_string_lossy();
    let stem = &stem[..stem.floor_char_boundary(200)];
    let extension = name.extension().map(|extension| format!(".{}", extension.display())).unwrap_or_default();
    disk.first_free(place.path().join(label), if label.is_empty() { 2 } else { 1 }, |number| {
        let mark = if number == 1 { label.to_owned() } else { format!("{label} {number}") };
        Ok(place.sibling(format!("{stem} ({}){extension}", mark.trim_start()))?)
    })
}
