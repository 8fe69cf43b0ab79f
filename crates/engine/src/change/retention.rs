//! Clears away saved copies that are old, or that there is no room for.

use porchlight_api::{Preferences, Topic};
use porchlight_store::{Kept, now};

use super::{CHANGE_LOCK, own_place, vault};
use crate::{Engine, Result};

const DAY_MS: i64 = 24 * 60 * 60 * 1000;

impl Engine {
    /// Nothing from the last day is dropped, however far over the budget that leaves it.
    pub fn enforce_retention(&self, preferences: &Preferences) -> Result<()> {
        let history = self.history()?;
        if !history.keeps_any_before(now() - DAY_MS)? {
            return Ok(());
        }
        let too_old = now() - i64::from(preferences.undo_days.max(1)) * DAY_MS;
        let mut held = history.undo_space()?.bytes;
        let cutoff = if held > preferences.undo_budget_bytes { now() - DAY_MS } else { too_old };
        if history.kept_before(cutoff)?.is_empty() {
            return Ok(());
        }
        // Asked again under the lock, in case a change has just come to need one of them.
        let _lock = self.home().lock(CHANGE_LOCK)?;
        for (kept, last_used) in history.kept_before(cutoff)? {
            if (last_used < too_old || held > preferences.undo_budget_bytes) && self.drop_kept(&kept).is_ok()
            {
                held = held.saturating_sub(kept.bytes);
            }
        }
        Ok(())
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
