//! The primitives that every change is made of.

use std::cell::{Cell, RefCell};
use std::io::Write;
use std::time::SystemTime;

use porchlight_sandbox::{Arrival, Error as Refusal, Kind, Place, Tally};
use porchlight_store::{History, Kept, Location, Step};

use super::rewrite::timestamp;
use super::rollback::When;
use super::{CHANGE_LOCK, Staged, fingerprint, location, own_place, vault};
use crate::error::Using;
use crate::{Call, Code, Error, Result, fault};

/// Steps that happen together or not at all, while no other process changes anything.
pub(crate) struct Operation<'a> {
    pub(super) call: &'a Call,
    pub(super) history: &'a History,
    began: Cell<bool>,
    abandoned: Cell<bool>,
    /// The new contents of the file being rewritten. They outlive a rollback, which may need them.
    pub(super) draft: RefCell<Option<Staged>>,
    /// The entries that this operation takes back.
    pub(super) undoes: RefCell<Vec<i64>>,
}

impl Call {
    pub(crate) fn atomically<T>(&self, change: impl FnOnce(&Operation) -> Result<T>) -> Result<T> {
        let history = self.engine.history()?;
        let _lock = self.engine.home().lock(CHANGE_LOCK)?;
        self.engine.recover_locked()?;
        self.check()?;
        let operation = Operation {
            call: self,
            history,
            began: false.into(),
            abandoned: false.into(),
            draft: RefCell::default(),
            undoes: RefCell::default(),
        };
        let changed = change(&operation)?;
        if !operation.abandoned.get() {
            operation.commit()?;
        }
        Ok(changed)
    }
}

/// Rolls back what was not committed, after an error or a panic alike.
impl Drop for Operation<'_> {
    fn drop(&mut self) {
        if let Some(entry) = self.call.watch().control.entry().filter(|_| self.began.get())
            && let Err(error) = self.call.engine.roll_back(entry, When::AtOnce)
        {
            tracing::error!(%error, "rolling back failed and will be tried again");
        }
    }
}

impl Operation<'_> {
    fn commit(&self) -> Result<()> {
        let undoes = self.undoes.borrow();
        if let Some(entry) =
            self.call.watch().control.entry().filter(|_| self.began.get() || !undoes.is_empty())
        {
            self.history.commit(entry, &undoes)?;
            self.began.set(false);
        }
        Ok(())
    }

    /// Rolls the steps back at the end, although nothing has failed.
    pub fn abandon(&self) {
        self.abandoned.set(true);
    }

    pub(super) fn intend(&self, step: &Step, kept: Option<&Kept>) -> Result<i64> {
        self.call.check()?;
        let id = self.history.intend(self.call.entry(&step.at().path)?, step, kept)?;
        self.began.set(true);
        fault::point(&step.at().path)?;
        Ok(id)
    }

    /// Journals a step that one system call carries out, then makes the names in `flush` durable.
    fn step(
        &self,
        step: &Step,
        kept: Option<&Kept>,
        flush: &[&Place],
        act: impl FnOnce() -> std::result::Result<(), Refusal>,
    ) -> Result<std::result::Result<(), Refusal>> {
        let id = self.intend(step, kept)?;
        if let Err(refusal) = act() {
            // It did not happen, so whatever is there now is not ours to roll back.
            self.history.discard(id)?;
            kept.map(|kept| self.history.forget_kept(&kept.location)).transpose()?;
            return Ok(Err(refusal));
        }
        fault::point(&step.at().path)?;
        flush.iter().try_for_each(|place| place.flush_name())?;
        Ok(Ok(()))
    }

    fn make_parents(&self, place: &Place) -> Result<()> {
        place.missing_parents()?.iter().try_for_each(|parent| self.make_one_folder(parent))
    }

    /// Makes a folder and any that are missing above it.
    pub fn make_folder(&self, place: &Place) -> Result<()> {
        self.call.allow(place)?;
        self.make_parents(place)?;
        self.make_one_folder(place)
    }

    fn make_one_folder(&self, place: &Place) -> Result<()> {
        self.call.allow(place)?;
        let step = Step::Create { at: location(place), fingerprint: fingerprint::of_empty_folder() };
        Ok(self.step(&step, None, &[place], || place.create_folder())??)
    }

    /// Makes a new file holding `bytes`.
    pub fn create(&self, place: &Place, bytes: &[u8]) -> Result<()> {
        let staged = self.call.stage(place)?;
        let write = || {
            let mut file = staged.place.create_file()?;
            file.write_all(bytes).and_then(|()| file.sync_all()).using(&staged.place)
        };
        write().map_err(|error| staged.blame(place, error))?;
        self.install(&staged.place, place)
    }

    /// Gives something that was staged its real name, which must be free.
    pub fn install(&self, staged: &Place, place: &Place) -> Result<()> {
        self.call.allow(place)?;
        self.call.rules(place.root()).check_arrival(
            place.path(),
            "".as_ref(),
            staged.stat()?.kind,
            Arrival::Carried,
        )?;
        self.require_free(place)?;
        self.make_parents(place)?;
        let step = Step::Create { at: location(place), fingerprint: fingerprint::of(staged)? };
        Ok(self.step(&step, None, &[place], || staged.rename(place))??)
    }

    /// Moves an item to a free name. `false` means that it is on another disk, and was not moved.
    pub fn rename(&self, from: &Place, to: &Place) -> Result<bool> {
        self.call.allow(from)?;
        self.call.allow(to)?;
        self.require_idle(from)?;
        self.call.rules(from.root()).check_removal(from, (!self.call.is_person()).then_some(to.path()))?;
        if !from.is_same_entry(to) {
            self.require_free(to)?;
        }
        self.make_parents(to)?;
        let step = Step::Move { from: location(from), at: location(to) };
        match self.step(&step, None, &[from, to], || from.rename(to))? {
            Err(Refusal::OtherDisk(_)) => Ok(false),
            renamed => Ok(renamed.map(|()| true)?),
        }
    }

    /// Takes an item away into an undo store, without copying it.
    pub fn remove(&self, place: &Place) -> Result<Tally> {
        self.remove_to(place, None)
    }

    /// `slot` is where it was kept before, so that the step that first put it there stays true.
    pub(super) fn remove_to(&self, place: &Place, slot: Option<&Location>) -> Result<Tally> {
        self.call.allow(place)?;
        self.require_idle(place)?;
        let rules = self.call.rules(place.root());
        let tally = rules.check_removal(place, None)?;
        if tally.online_only > 0 {
            return Err(Refusal::OnlineOnly(place.path().to_owned()).into());
        }
        let mut denial = None;
        for slot in slot.cloned().into_iter().chain(self.call.engine.slots_for(place, &rules)?) {
            let step = Step::Remove { at: location(place), kept: slot.clone() };
            let kept = Kept { location: slot, bytes: tally.bytes };
            match self.step(&step, Some(&kept), &[place], || vault::put_away(place, &kept.location))? {
                Err(Refusal::OtherDisk(_)) => {}
                // It may be this store that cannot be made, and not the item that cannot be moved.
                Err(Refusal::Denied(_)) => denial = Some(Refusal::Denied(place.path().to_owned()).into()),
                removed => {
                    removed?;
                    own_place(&kept.location)?.flush_name()?;
                    return Ok(tally);
                }
            }
        }
        let message = format!(
            "{} cannot be saved for undo on its disk, so it was left alone. Ask the person to delete it.",
            place.path().display()
        );
        Err(denial.unwrap_or_else(|| Error::new(Code::DeleteFailed, message)))
    }

    /// Brings an item back out of an undo store.
    pub(super) fn restore(&self, kept: &Location, place: &Place) -> Result<()> {
        self.call.allow(place)?;
        self.make_parents(place)?;
        let item = own_place(kept)?;
        let fingerprint = fingerprint::by_names_and_times(&item)?;
        let step = Step::Restore { at: location(place), kept: kept.clone(), fingerprint };
        Ok(self.step(&step, None, &[place], || item.rename(place))??)
    }

    pub fn set_times(&self, place: &Place, accessed: Option<SystemTime>, modified: SystemTime) -> Result<()> {
        self.call.allow(place)?;
        let before = place.stat()?;
        if before.kind == Kind::Folder {
            return Err(Refusal::IsAFolder(place.path().to_owned()).into());
        }
        let step = Step::Touch {
            at: location(place),
            accessed: before.accessed.map(timestamp),
            modified: timestamp(before.modified),
            to: timestamp(modified),
        };
        Ok(self.step(&step, None, &[], || place.set_times(accessed, modified))??)
    }

    /// A temporary file that went along with its folder could never be cleared away.
    fn require_idle(&self, place: &Place) -> Result<()> {
        if self.history.has_temporary_in(place.path())? {
            let message = format!(
                "Another call is still writing inside {}, so it was left alone. Try again when that has finished.",
                place.path().display()
            );
            return Err(Error::new(Code::Busy, message));
        }
        Ok(())
    }

    /// The rename refuses too; this keeps a step that cannot happen out of the journal.
    fn require_free(&self, place: &Place) -> Result<()> {
        place.try_stat()?.map_or(Ok(()), |_| Err(Refusal::Exists(place.path().to_owned()).into()))
    }
}
