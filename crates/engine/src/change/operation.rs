//! The primitives that every change is made of.

use std::cell::{Cell, RefCell};
use std::io::Write;
use std::path::Path;
use std::time::SystemTime;

use porchlight_api::{Act, Effect};
use porchlight_sandbox::{Arrival, Error as Refusal, Kind, Place, Stat, Tally, flush};
use porchlight_store::{Closing, History, Journalled, Kept, Location, Step};

use super::fingerprint::Mark;
use super::rewrite::timestamp;
use super::rollback::When;
use super::{CHANGE_LOCK, Staged, fingerprint, location, own_place, vault};
use crate::call::{Disk, Held};
use crate::error::Using;
use crate::{Call, Code, Error, Result, fault, locked, words};

/// The ids of a rehearsal's steps start here, so that they come after every real one.
const FIRST_REHEARSED_STEP: i64 = i64::MAX / 2;

/// A step, with the marks of the item that it found and of the one that it left.
type MarkedStep = (Journalled, Option<Mark>, Option<Mark>);

/// Steps that happen together or not at all, while no other process changes anything.
pub(crate) struct Operation<'a> {
    pub(super) call: &'a Call,
    pub(super) disk: &'a Disk,
    pub(super) history: &'a History,
    began: Cell<bool>,
    abandoned: Cell<bool>,
    /// The new contents of the file being rewritten. They outlive a rollback, which may need them.
    pub(super) draft: RefCell<Option<Staged>>,
    pub(super) made: RefCell<Vec<MarkedStep>>,
    /// What it takes back, if it is an undo.
    pub(super) closing: RefCell<Closing>,
    /// They count only once it has been committed.
    effects: RefCell<Vec<Effect>>,
}

impl Call {
    pub(crate) fn atomically<T>(&self, change: impl FnOnce(&Operation) -> Result<T>) -> Result<T> {
        let history = self.engine.history()?;
        let mut _lock = None;
        if self.disk.rehearsal().is_none() {
            _lock = Some(self.engine.home().lock(CHANGE_LOCK)?);
            self.engine.recover_locked()?;
        }
        self.check()?;
        let operation = Operation {
            call: self,
            disk: &self.disk,
            history,
            began: false.into(),
            abandoned: false.into(),
            draft: RefCell::default(),
            made: RefCell::default(),
            closing: RefCell::default(),
            effects: RefCell::default(),
        };
        let changed = change(&operation)?;
        if !operation.abandoned.get() {
            operation.commit()?;
        }
        Ok(changed)
    }

    /// Whether `item` may be taken from its place, to `destination` or for good, and how large it is.
    pub(crate) fn check_removal(&self, item: &Place, destination: Option<&Path>) -> Result<Tally> {
        let rules = self.rules(item.root());
        if self.disk.real(item)?.is_some_and(|real| real.path() == item.path()) {
            let tally = rules.check_removal(item, destination)?;
            if self.disk.is_as_it_is(item) {
                return Ok(tally);
            }
        }
        // A rehearsal has put it here, and checked it on its way, or has changed what is in it.
        rules.check_change(item.path())?;
        let stat = self.disk.stat(item)?;
        let mut tally = Tally::default();
        let mut count = |_: &Place, stat: &Stat| {
            if stat.kind != Kind::Folder {
                (tally.files, tally.bytes) = (tally.files + 1, tally.bytes + stat.len);
            }
            Ok(true)
        };
        if stat.kind == Kind::Folder {
            self.disk.visit(item, &mut count)?;
        } else {
            count(item, &stat)?;
        }
        Ok(tally)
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
        if self.disk.rehearsal().is_none() {
            let mut closing = self.closing.take();
            let stored = |mark: &Option<Mark>| serde_json::to_string(mark.as_ref()?).ok();
            let made = self.made.borrow();
            let marked = made.iter().filter(|(.., after)| after.is_some());
            closing.marks =
                marked.map(|(step, before, after)| (step.id, stored(before), stored(after))).collect();
            closing.has_only_moves =
                made.iter().all(|(made, ..)| matches!(made.step, Step::Move { .. })) && !made.is_empty();
            if closing.has_only_moves { self.call.flush_moves_if_due() } else { self.call.flush_moves() }?;
            if self.began.get() || !closing.reversals.is_empty() || !closing.passed_over.is_empty() {
                self.history.close(self.call.watch().control.entry(), &closing)?;
                self.began.set(false);
            }
            let mut consent = locked(&self.call.context.consent);
            made.iter()
                .flat_map(|(made, ..)| made.step.locations())
                .for_each(|at| consent.note_changed(&at.path));
        }
        self.effects.take().into_iter().for_each(|effect| self.call.note(effect));
        Ok(())
    }

    /// Rolls the steps back at the end, although nothing has failed.
    pub fn abandon(&self) {
        self.abandoned.set(true);
    }

    pub fn note(&self, effect: Effect) {
        self.effects.borrow_mut().push(effect);
    }

    /// Notes `effect` as the last step's, with the size of `item` and all that is in it.
    fn note_with_contents(&self, effect: Effect, item: &Place) -> Result<()> {
        let rules = self.call.rules(item.root());
        let sized = |effect: Effect, stat: &Stat| {
            let size = (stat.kind != Kind::Folder).then_some(stat.len);
            let before = size.filter(|_| matches!(effect.act, Act::Delete | Act::Replace | Act::Move));
            let after = size.filter(|_| !matches!(effect.act, Act::Delete | Act::Replace));
            Effect { is_folder: stat.kind == Kind::Folder, before, after, ..effect }
        };
        let top = self.disk.stat(item)?;
        self.note(Effect { step: self.last_step(), ..sized(effect.clone(), &top) });
        if top.kind != Kind::Folder {
            return Ok(());
        }
        self.disk.visit(item, &mut |inner, stat| {
            let below = inner.path().strip_prefix(item.path()).map_err(Error::internal)?;
            let mut part = Effect::new(effect.act, Path::new(&effect.path).join(below)).as_part();
            if let Some(from) = effect.from.as_ref().filter(|_| effect.act != Act::Unpack) {
                part = part.coming_from(Path::new(from).join(below));
            }
            // A dry run must not tell an assistant the names of hidden files.
            let is_shown = self.call.is_person() || rules.reveals(part.path.as_ref());
            if is_shown {
                self.note(sized(part, stat));
            }
            Ok(is_shown)
        })
    }

    pub(super) fn last_step(&self) -> Option<i64> {
        self.made.borrow().last().map(|(made, ..)| made.id).filter(|&id| id < FIRST_REHEARSED_STEP)
    }

    /// Writes a step to the journal, before it is carried out.
    pub(super) fn intend(&self, step: Step, kept: Option<&Kept>) -> Result<i64> {
        self.call.check()?;
        let (mut id, mut entry) = (FIRST_REHEARSED_STEP + self.made.borrow().len() as i64, 0);
        if self.disk.rehearsal().is_none() {
            entry = self.call.entry(&step.at().path)?;
            id = self.history.intend(entry, &step, kept)?;
            self.began.set(true);
            fault::point(&step.at().path)?;
        }
        self.made.borrow_mut().push((Journalled { id, entry, step }, None, None));
        Ok(id)
    }

    /// Records which item the last step found, if it put another in its place, and which it left.
    pub(super) fn mark(&self, before: Option<Mark>, left: &Place) {
        if let Some((_, found, after)) = self.made.borrow_mut().last_mut() {
            (*found, *after) = (before, Mark::of(self.disk, left));
        }
    }

    /// Journals a step that one system call carries out, then makes the `names` durable.
    fn step(
        &self,
        step: Step,
        kept: Option<&Kept>,
        names: &[&Place],
        act: impl FnOnce() -> std::result::Result<(), Refusal>,
    ) -> Result<std::result::Result<(), Refusal>> {
        let (path, is_a_move) = (step.at().path.clone(), matches!(step, Step::Move { .. }));
        let id = self.intend(step, kept)?;
        if self.disk.rehearsal().is_some() {
            return Ok(Ok(()));
        }
        if let Err(refusal) = act() {
            // It did not happen, so whatever is there now is not ours to roll back.
            self.made.borrow_mut().pop();
            self.history.discard(id)?;
            if let Some(kept) = kept {
                self.history.forget_kept(&kept.location)?;
            }
            return Ok(Err(refusal));
        }
        fault::point(&path)?;
        if is_a_move {
            self.call.flush_later(names);
        } else {
            names.iter().try_for_each(|place| place.flush_name())?;
        }
        Ok(Ok(()))
    }

    /// What a rename does, in a rehearsal.
    fn rehearse_rename(&self, from: &Place, to: &Path) -> Result<()> {
        if let Some(rehearsal) = self.disk.rehearsal() {
            rehearsal.carry(from.path(), to, (self.disk.held(from), self.disk.stat(from)?));
        }
        Ok(())
    }

    fn make_parents(&self, place: &Place) -> Result<()> {
        let parents = self.disk.missing_parents(place)?;
        parents.iter().try_for_each(|parent| {
            self.make_one_folder(parent, Effect::new(Act::Create, parent.path()).as_part())
        })
    }

    /// Makes a folder and any that are missing above it.
    pub fn make_folder(&self, place: &Place) -> Result<()> {
        self.call.allow(place)?;
        self.make_parents(place)?;
        self.make_one_folder(place, Effect::new(Act::Create, place.path()))
    }

    fn make_one_folder(&self, place: &Place, effect: Effect) -> Result<()> {
        self.call.allow(place)?;
        let step = Step::Create { at: location(place), fingerprint: fingerprint::of_empty_folder() };
        self.step(step, None, &[place], || place.create_folder())??;
        if let Some(rehearsal) = self.disk.rehearsal() {
            rehearsal.make(place, Held::Unknown, Kind::Folder, 0);
        }
        self.note(Effect { is_folder: true, step: self.last_step(), ..effect });
        Ok(())
    }

    /// Makes a new file holding `bytes`.
    pub fn create(&self, place: &Place, bytes: &[u8]) -> Result<()> {
        let staged = self.call.stage(place)?;
        let write = || {
            let mut file = staged.place.create_file()?;
            file.write_all(bytes).and_then(|()| flush(&file)).using(&staged.place)
        };
        match self.disk.rehearsal() {
            Some(rehearsal) => {
                rehearsal.make(&staged.place, Held::Bytes(bytes.into()), Kind::File, bytes.len() as u64)
            }
            None => write().map_err(|error| staged.blame(place, error))?,
        }
        self.install(&staged.place, place, Effect::new(Act::Create, place.path()))?;
        self.keep_result(bytes);
        Ok(())
    }

    /// Gives something that was staged its real name, which must be free.
    pub fn install(&self, staged: &Place, place: &Place, effect: Effect) -> Result<()> {
        self.call.allow(place)?;
        self.call.rules(place.root()).check_arrival(
            place.path(),
            "".as_ref(),
            self.disk.stat(staged)?.kind,
            Arrival::Carried,
        )?;
        self.require_free(place)?;
        self.make_parents(place)?;
        let fingerprint =
            if self.disk.rehearsal().is_some() { String::new() } else { fingerprint::of(self.disk, staged)? };
        self.step(Step::Create { at: location(place), fingerprint }, None, &[place], || {
            staged.rename(place)
        })??;
        self.rehearse_rename(staged, place.path())?;
        self.note_with_contents(effect, place)
    }

    /// Moves an item to a free name. `false` means that it is on another disk, and was not moved.
    pub fn rename(&self, from: &Place, to: &Place) -> Result<bool> {
        self.call.allow(from)?;
        self.call.allow(to)?;
        self.require_idle(from)?;
        self.require_unused(from, &self.disk.stat(from)?)?;
        self.call.check_removal(from, (!self.call.is_person()).then_some(to.path()))?;
        if !from.is_same_entry(to) {
            self.require_free(to)?;
        }
        self.make_parents(to)?;
        match self.step(Step::Move { from: location(from), at: location(to) }, None, &[from, to], || {
            from.rename(to)
        })? {
            Err(Refusal::OtherDisk(_)) => return Ok(false),
            renamed => renamed?,
        }
        self.rehearse_rename(from, to.path())?;
        self.mark(None, to);
        self.note_with_contents(Effect::new(Act::Move, to.path()).coming_from(from.path()), to).map(|()| true)
    }

    /// Deletes an item, by taking it away into an undo store.
    pub fn remove(&self, place: &Place) -> Result<Tally> {
        self.remove_to(place, None, Some(Act::Delete))
    }

    /// The same, to make room for another.
    pub fn displace(&self, place: &Place, by_bytes: Option<u64>) -> Result<()> {
        if self.disk.stat(place)?.is_read_only() {
            return Err(Refusal::Locked(place.path().to_owned()).into());
        }
        self.remove_to(place, None, Some(Act::Replace))?;
        self.set_size_noted(by_bytes);
        Ok(())
    }

    /// Corrects the size that the last effect leaves.
    pub fn set_size_noted(&self, size: Option<u64>) {
        if let Some(last) = self.effects.borrow_mut().last_mut() {
            last.after = size;
        }
    }

    /// The same for what has just been copied to another disk, and so has moved.
    pub fn remove_original(&self, place: &Place) -> Result<()> {
        self.remove_to(place, None, None).map(drop)
    }

    /// `slot` is where it was kept before, so that the step that first put it there stays true.
    pub(super) fn remove_to(
        &self,
        place: &Place,
        slot: Option<&Location>,
        act: Option<Act>,
    ) -> Result<Tally> {
        self.call.allow(place)?;
        self.require_idle(place)?;
        let tally = self.call.check_removal(place, None)?;
        self.require_unused(place, &self.disk.stat(place)?)?;
        if tally.online_only > 0 && self.disk.is_folder(place)? {
            let (name, files) = (words::name(place.path()), words::count(tally.online_only, "file"));
            let cause = format!(
                "{name} holds {files} stored online and not downloaded, which could not be kept for undo."
            );
            let advice = "Download the folder in your file manager first.";
            return Err(Error::caused(
                Code::NotDownloaded,
                cause,
                "Delete them by name, which downloads them.",
                advice,
            ));
        } else if tally.online_only > 0 {
            return Err(Refusal::OnlineOnly(place.path().to_owned()).into());
        }
        let noted = self.effects.borrow().len();
        if let Some(act) = act {
            self.require_as_shown(place)?;
            self.note_with_contents(Effect::new(act, place.path()), place)?;
        }
        self.put_away(place, slot, tally.bytes)?;
        if let Some(effect) = self.effects.borrow_mut().get_mut(noted) {
            effect.step = self.last_step();
        }
        Ok(tally)
    }

    fn put_away(&self, place: &Place, slot: Option<&Location>, bytes: u64) -> Result<()> {
        let mut denial = None;
        for slot in slot
            .cloned()
            .into_iter()
            .chain(self.call.engine.slots_for(place, &self.call.rules(place.root()))?)
        {
            let step = Step::Remove { at: location(place), kept: slot.clone() };
            let kept = Kept { location: slot, bytes };
            match self.step(step, Some(&kept), &[place], || vault::put_away(place, &kept.location))? {
                Err(Refusal::OtherDisk(_)) => {}
                // It may be this store that cannot be made, and not the item that cannot be moved.
                Err(Refusal::Denied(_)) => denial = Some(Refusal::Denied(place.path().to_owned()).into()),
                Err(refusal) => return Err(refusal.into()),
                Ok(()) if self.disk.rehearsal().is_some() => {
                    return self.rehearse_rename(place, &kept.location.path);
                }
                Ok(()) => return Ok(own_place(&kept.location)?.flush_name()?),
            }
        }
        let cause =
            format!("{} cannot be saved for undo on its disk, so it was left alone.", place.path().display());
        Err(denial.unwrap_or_else(|| {
            Error::caused(Code::DeleteFailed, cause, "Ask the person to delete it.", "Delete it yourself.")
        }))
    }

    /// Brings an item back out of an undo store.
    pub(super) fn restore(&self, kept: &Location, place: &Place) -> Result<()> {
        self.call.allow(place)?;
        self.make_parents(place)?;
        let item = own_place(kept)?;
        let fingerprint = fingerprint::by_names_and_times(self.disk, &item)?;
        self.step(
            Step::Restore { at: location(place), kept: kept.clone(), fingerprint },
            None,
            &[place],
            || item.rename(place),
        )??;
        self.rehearse_rename(&item, place.path())?;
        self.note_with_contents(Effect::new(Act::Restore, place.path()), place)
    }

    pub fn set_times(&self, place: &Place, accessed: Option<SystemTime>, modified: SystemTime) -> Result<()> {
        self.call.allow(place)?;
        let before = self.disk.stat(place)?;
        if before.kind == Kind::Folder {
            return Err(Refusal::IsAFolder(place.path().to_owned()).into());
        }
        let step = Step::Touch {
            at: location(place),
            accessed: before.accessed.map(timestamp),
            modified: timestamp(before.modified),
            to: timestamp(modified),
        };
        self.step(step, None, &[], || place.set_times(accessed, modified))??;
        if let Some(rehearsal) = self.disk.rehearsal() {
            rehearsal.put(place, self.disk.held(place), Stat { modified, ..before });
        }
        self.note(Effect { step: self.last_step(), ..Effect::new(Act::Touch, place.path()) });
        Ok(())
    }

    /// A temporary file that went along with its folder could never be cleared away.
    fn require_idle(&self, place: &Place) -> Result<()> {
        if self.disk.rehearsal().is_none() && self.history.has_temporary_in(place.path())? {
            let cause = format!(
                "Another call is still writing inside {}, so it was left alone.",
                place.path().display()
            );
            return Err(Error::new(Code::Busy, format!("{cause} Try again when that has finished.")).told(
                format!(
                    "Something was still being written in {}, so it was left alone.",
                    words::name(place.path())
                ),
                "",
            ));
        }
        Ok(())
    }

    /// The rename refuses too; this keeps a step that cannot happen out of the journal.
    fn require_free(&self, place: &Place) -> Result<()> {
        self.disk.try_stat(place)?.map_or(Ok(()), |_| Err(Refusal::Exists(place.path().to_owned()).into()))
    }
}
