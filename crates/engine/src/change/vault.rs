//! Where old contents and deleted items are kept.
//!
//! Old contents are copied to `undo/contents`, once for each hash. Deleted items are only ever
//! renamed: to `undo/removed`, or on another disk to a hidden folder as high up on it as is shared.

use std::path::PathBuf;

use porchlight_sandbox::{Access, Error as Refusal, OWN_PREFIX, Place, Sandbox, real_path};
use porchlight_store::Location;

use super::own_place;
use crate::{Engine, Result};

const IGNORE_FILE: &str = ".gitignore";

fn store_name() -> String {
    format!("{OWN_PREFIX}undo")
}

impl Engine {
    fn own_store(&self, name: &str) -> Result<PathBuf> {
        let folder = self.home().folder(&format!("undo/{name}"))?;
        Ok(real_path(&folder).map_err(|error| Refusal::io(&folder, error))?)
    }

    pub(super) fn kept_contents(&self, hash: &str) -> Result<Location> {
        let root = self.own_store("contents")?;
        Ok(Location { path: root.join(hash), root })
    }

    /// The places to try for `item`, until one is on its disk.
    pub(super) fn slots_for(&self, item: &Place, rules: &Sandbox) -> Result<Vec<Location>> {
        let name = crate::random_hex::<12>()?;
        let own = self.own_store("removed")?;
        let folders = item.path().ancestors().skip(1).take_while(|folder| folder.starts_with(item.root()));
        let mut slots: Vec<_> = folders
            .filter(|folder| rules.access(folder) != Access::ReadOnly)
            .map(|folder| Location {
                root: item.root().to_owned(),
                path: folder.join(store_name()).join(&name),
            })
            .collect();
        slots.push(Location { path: own.join(name), root: own });
        slots.reverse();
        Ok(slots)
    }
}

pub(super) fn is_a_deleted_item(kept: &Location) -> bool {
    kept.path.parent() != Some(&kept.root) || !kept.root.ends_with("undo/contents")
}

/// Renames `item` into `slot`, making the slot's hidden folder if need be.
pub(super) fn put_away(item: &Place, slot: &Location) -> std::result::Result<(), Refusal> {
    let place = own_place(slot)?;
    let prepared = place.missing_parents()?.iter().try_for_each(|store| {
        store.create_private_folder()?;
        let ignore = store.join(IGNORE_FILE)?;
        std::io::Write::write_all(&mut ignore.create_file()?, b"*\n").map_err(|error| ignore.error(error))?;
        store.flush_name()
    });
    prepared.and_then(|()| item.rename(&place)).inspect_err(|_| tidy(slot))
}

/// Removes a hidden folder in which nothing is kept any more.
pub(super) fn tidy(slot: &Location) {
    let Some(folder) = slot.path.parent().filter(|folder| folder.ends_with(store_name())) else { return };
    if let Ok(store) = own_place(&Location { root: slot.root.clone(), path: folder.to_owned() })
        && store
            .children()
            .is_ok_and(|children| children.iter().all(|(child, _)| child.name() == IGNORE_FILE))
    {
        let _ = store.destroy();
    }
}
