//! Settles journal entries: those of calls that end, and those whose process died.

use porchlight_api::{ActivityKind, Effect, HistoryRepair, Outcome, Topic};
use porchlight_sandbox::{Error as Refusal, Place, Sandbox};
use porchlight_store::{History, Kept, Location, Record, Running, Step};

use super::rollback::When;
use super::{CHANGE_LOCK, own_place, vault};
use crate::{Code, Engine, Error, Result, words};

/// Not empty once any process has found the history damaged, so that the window can say so.
const DAMAGE_NOTE: &str = "history-is-damaged";

impl Engine {
    /// Fails if the history cannot be opened, or is known to be damaged. With `thoroughly`, it reads all of it.
    pub fn check_history(&self, thoroughly: bool) -> Result<()> {
        let is_in_doubt = self.home().read(DAMAGE_NOTE)?.is_some_and(|note| !note.is_empty());
        let history = self.history()?;
        if thoroughly || is_in_doubt {
            history.check_soundness().inspect_err(|_| self.note_damaged_history())?;
        }
        if is_in_doubt {
            self.home().write(DAMAGE_NOTE, b"")?;
        }
        Ok(())
    }

    pub(crate) fn note_damaged_history(&self) {
        let is_news = self.home().read(DAMAGE_NOTE).is_ok_and(|note| note.is_none_or(|note| note.is_empty()));
        if is_news && self.home().write(DAMAGE_NOTE, b"yes").is_ok() {
            self.home().signal(Topic::Settings);
        }
    }

    /// Sets a damaged history aside, saves what can be saved, and carries on.
    pub fn repair_history(&self) -> Result<HistoryRepair> {
        let _lock = self.home().lock(CHANGE_LOCK)?;
        match self.check_history(true) {
            Err(error) if error.code == Code::DatabaseDamaged => {}
            Err(error) => return Err(error),
            Ok(()) => {
                return Err(Error::plain(
                    Code::InvalidParameter,
                    "The record of changes is not damaged.",
                    "There is nothing to mend.",
                ));
            }
        }
        let repair = History::repair(self.home(), self.history().ok())?;
        self.check_history(true)?;
        self.recover_locked()?;
        self.home().signal(Topic::Settings);
        Ok(repair)
    }

    /// Settles whatever crashed processes have left.
    pub fn recover(&self) -> Result<()> {
        let _lock = self.home().lock(CHANGE_LOCK)?;
        self.recover_locked()
    }

    /// Waits for nobody: whoever holds the lock has just recovered.
    pub(super) fn recover_unless_busy(&self) -> Result<()> {
        self.home().try_lock(CHANGE_LOCK)?.map_or(Ok(()), |_lock| self.recover_locked())
    }

    pub(super) fn recover_locked(&self) -> Result<()> {
        let history = self.history()?;
        for orphan in history.adopt_orphans()? {
            let settle = |entry| {
                self.roll_back(entry, When::Later)?;
                self.remove_temporaries(entry)?;
                self.emptied_slots(entry)?.iter().try_for_each(|slot| self.forget_if_empty(slot))
            };
            // An unplugged disk must not stop changes elsewhere. The entry stays unsettled.
            if let Err(error) = settle(orphan.id) {
                tracing::warn!(entry = orphan.id, %error, "recovery will be tried again");
            }
            history.finish(orphan, None)?;
        }
        Ok(())
    }

    /// Ends a call that has changed something.
    pub(crate) fn conclude(&self, running: Running, record: &Record, effects: &[Effect]) -> Result<()> {
        let slots = self.emptied_slots(running.id);
        self.history()?.finish_with(running, Some(record), effects)?;
        for slot in slots? {
            let _lock = self.home().lock(CHANGE_LOCK)?;
            self.forget_if_empty(&slot)?;
        }
        // Settings that cannot be read may ask for more to be kept than the defaults do.
        self.enforce_retention(&self.settings()?.preferences)
    }

    fn emptied_slots(&self, entry: i64) -> Result<Vec<Location>> {
        let steps = self.history()?.steps(entry, false)?.into_iter().map(|journalled| journalled.step);
        Ok(steps
            .filter_map(|step| if let Step::Restore { kept, .. } = step { Some(kept) } else { None })
            .collect())
    }

    pub(super) fn forget_if_empty(&self, slot: &Location) -> Result<()> {
        if own_place(slot)?.try_stat()?.is_none() {
            self.history()?.forget_kept(slot)?;
            vault::tidy(slot);
        }
        Ok(())
    }

    fn remove_temporaries(&self, entry: i64) -> Result<()> {
        let history = self.history()?;
        for temporary in history.temporaries(entry)? {
            own_place(&temporary)?.destroy()?;
            history.forget_temporary(&temporary)?;
        }
        Ok(())
    }

    /// Takes `item`, which a dead call left `at` this place, into an undo store. It gets an entry of
    /// its own, which the person can undo: they may have seen a copy and thrown the original away.
    pub(super) fn set_aside(&self, item: &Place, at: &Location) -> Result<()> {
        let (history, rules) = (self.history()?, Sandbox::for_owner(item.root()));
        let bytes = rules.check_removal(item, None)?.bytes;
        let record = Record {
            time: porchlight_store::now(),
            actor: "Porchlight".into(),
            tool: "recovery".into(),
            kind: ActivityKind::Undo,
            outcome: Outcome::Done,
            summary: format!("took back an unfinished change to {}", words::name(&at.path)),
            paths: vec![at.path.to_string_lossy().into_owned()],
            explanation: None,
        };
        let running = history.begin(&record)?;
        for slot in self.slots_for(item, &rules)? {
            let step = Step::Remove { at: at.clone(), kept: slot.clone() };
            let id = history.intend(running.id, &step, Some(&Kept { location: slot.clone(), bytes }))?;
            if vault::put_away(item, &slot).is_ok() {
                own_place(&slot)?.flush_name()?;
                history.commit(running.id, &[])?;
                return Ok(history.finish(running, None)?);
            }
            history.discard(id)?;
            history.forget_kept(&slot)?;
        }
        history.finish(running, Some(&Record { outcome: Outcome::Failed, ..record }))?;
        Err(Refusal::Denied(at.path.clone()).into())
    }
}
