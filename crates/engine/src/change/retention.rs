//! Clears away saved copies that are old, or that there is no room for.

use std::collections::HashSet;

use porchlight_api::{Preferences, Topic, UndoLoss};
use porchlight_store::{Journalled, Kept, now};

use super::{CHANGE_LOCK, own_place, vault};
use crate::{Engine, Result};

const DAY_MS: i64 = 24 * 60 * 60 * 1000;

impl Engine {
    /// Nothing from the last day is dropped, however far over the budget that leaves it.
    pub fn enforce_retention(&self, preferences: &Preferences) -> Result<()> {
        if self.due_to_go(preferences)?.is_empty() {
            return Ok(());
        }
        // Asked again under the lock, in case a change has just come to need one of them.
        let _lock = self.home().lock(CHANGE_LOCK)?;
        for kept in self.due_to_go(preferences)? {
            // One on a disk that is away waits for it.
            let _ = self.drop_kept(&kept);
        }
        Ok(())
    }

    /// What `enforce_retention` would delete.
    pub fn undo_loss(&self, preferences: &Preferences) -> Result<UndoLoss> {
        const MOST_PATHS: usize = 50;
        let mut loss =
            UndoLoss { bytes: 0, earlier_versions: 0, deleted_items: 0, changes: 0, paths: Vec::new() };
        let (mut entries, mut going) = (HashSet::new(), self.due_to_go(preferences)?);
        going.sort_by_key(|kept| !vault::is_a_deleted_item(&kept.location));
        for kept in going {
            let steps = self.history()?.steps_needing(&kept.location)?;
            loss.bytes += kept.bytes;
            if vault::is_a_deleted_item(&kept.location) {
                loss.deleted_items += 1;
            } else {
                loss.earlier_versions += u64::from(!steps.is_empty());
            }
            for (Journalled { entry, step, .. }, is_undoable) in steps {
                entries.extend(is_undoable.then_some(entry));
                let path = step.at().path.to_string_lossy().into_owned();
                if loss.paths.len() < MOST_PATHS && !loss.paths.contains(&path) {
                    loss.paths.push(path);
                }
            }
        }
        Ok(UndoLoss { changes: entries.len() as u64, ..loss })
    }

    /// What is too old, and then as much as it takes to fit the budget: earlier versions first, since a
    /// deleted item has no other copy, and the oldest of each first.
    fn due_to_go(&self, preferences: &Preferences) -> Result<Vec<Kept>> {
        let history = self.history()?;
        if !history.keeps_any_before(now() - DAY_MS)? {
            return Ok(Vec::new());
        }
        let too_old = now() - i64::from(preferences.undo_days.max(1)) * DAY_MS;
        let mut held = history.undo_space()?.bytes;
        let mut copies = history.kept_before(if held > preferences.undo_budget_bytes {
            now() - DAY_MS
        } else {
            too_old
        })?;
        copies.sort_by_key(|(kept, last_used)| {
            (*last_used >= too_old, vault::is_a_deleted_item(&kept.location))
        });
        let mut going = Vec::new();
        for (kept, last_used) in copies {
            if last_used < too_old || held > preferences.undo_budget_bytes {
                held = held.saturating_sub(kept.bytes);
                going.push(kept);
            }
        }
        Ok(going)
    }

    /// Deletes every saved copy for good. Only the person can ask for this.
    pub fn free_undo_space(&self) -> Result<()> {
        let _lock = self.home().lock(CHANGE_LOCK)?;
        self.recover_locked()?;
        let dropped: Vec<_> =
            self.history()?.kept_before(i64::MAX)?.iter().map(|(kept, _)| self.drop_kept(kept)).collect();
        dropped.into_iter().collect()
    }

    fn drop_kept(&self, kept: &Kept) -> Result<()> {
        let (history, place) = (self.history()?, own_place(&kept.location)?);
        history.expire(&kept.location)?;
        place.destroy()?;
        // On Windows, the store cannot be tidied away while it is held open.
        drop(place);
        history.forget_kept(&kept.location)?;
        vault::tidy(&kept.location);
        self.home().signal(Topic::Activity);
        Ok(())
    }
}
