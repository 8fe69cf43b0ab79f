//! Takes steps back one by one, the newest first, wherever their items have gone since.

use std::collections::{BTreeMap, BTreeSet, HashMap, HashSet};
use std::path::Path;

use porchlight_api::{Act, Effect, Remedy};
use porchlight_sandbox::{EARLIER_VERSION, Kind, Place, Stat};
use porchlight_store::{Journalled, Location, Step};

use crate::call::{Disk, own_place};
use crate::change::fingerprint::{self, Mark};
use crate::change::rewrite::{Contents, damaged_copy, is_about, system_time};
use crate::change::{Operation, Trail, free_name};
use crate::{Code, Error, Result, effects};

#[derive(Default)]
pub(super) struct Reversed {
    /// The entries of which at least one step was taken back.
    pub entries: BTreeSet<i64>,
    /// How many steps were, exactly.
    pub restored: u64,
    /// Each item that was left, or that is now there twice.
    pub conflicts: Vec<Error>,
    /// Some entry was found to be past undoing, for the first time.
    pub is_news: bool,
    /// The files that an earlier undo had brought back.
    pub deleted_again: u64,
}

/// Why a step was not taken back.
enum Left {
    /// The person has made the item their own, or has deleted it.
    ToThePerson(&'static str),
    /// It can be, once this is out of the way.
    Blocked(Error),
}

type Attempt = std::result::Result<(), Left>;

/// The version that a file would have had by now, had the person not changed it since.
struct Owed<'a> {
    /// The steps that lead back to it, the oldest last.
    steps: Vec<&'a Journalled>,
}

pub(super) struct Reversing<'a> {
    operation: &'a Operation<'a>,
    disk: &'a Disk,
    trail: Trail,
    /// How many of the operation's own steps the trail knows.
    followed: usize,
    taken_back: HashSet<i64>,
    /// By the hash of that version.
    owed: HashMap<&'a str, Vec<Owed<'a>>>,
    /// The entries of which something was left, and whether any of that is only blocked.
    left: BTreeMap<i64, bool>,
    reversed: Reversed,
}

impl<'a> Reversing<'a> {
    pub fn new(operation: &'a Operation<'a>, steps: &[&Journalled]) -> Result<Self> {
        Ok(Self {
            operation,
            disk: operation.disk,
            trail: Trail::from(operation.history, steps.last().map_or(i64::MAX, |oldest| oldest.id))?,
            followed: 0,
            taken_back: HashSet::new(),
            owed: HashMap::new(),
            left: BTreeMap::new(),
            reversed: Reversed::default(),
        })
    }

    pub fn all(mut self, steps: &[&'a Journalled], behind_detours: &[(i64, i64)]) -> Result<Reversed> {
        for (done, &step) in steps.iter().enumerate() {
            self.operation.call.watch().progress(
                "Undoing",
                &step.step.at().path,
                done as u64,
                Some(steps.len() as u64),
            )?;
            if behind_detours
                .iter()
                .any(|(behind, detour)| *behind == step.id && !self.taken_back.contains(detour))
            {
                continue;
            }
            self.attempt(step, steps.len() > 1, |this| this.reverse(step))?;
        }
        let mut owed = Vec::from_iter(std::mem::take(&mut self.owed).into_values().flatten());
        owed.sort_by_key(|owed| owed.oldest().id);
        for owed in owed {
            self.attempt(owed.oldest(), steps.len() > 1, |this| this.put_beside(&owed))?;
        }
        for (&entry, &is_blocked) in &self.left {
            // A bare undo keeps coming back to an entry until it has got somewhere with it.
            if !is_blocked || self.reversed.entries.contains(&entry) {
                self.reversed.is_news |= !self.operation.history.was_passed_over(entry)?;
                self.operation.closing.borrow_mut().passed_over.push(entry);
            }
        }
        Ok(self.reversed)
    }

    /// One item that is open in a program, or whose way is barred, must not hold up the rest.
    fn attempt(
        &mut self,
        step: &Journalled,
        has_company: bool,
        work: impl FnOnce(&mut Self) -> Result<Attempt>,
    ) -> Result<()> {
        let made = self.operation.made.borrow().len();
        let left = match work(self) {
            Ok(Ok(())) => return Ok(()),
            Ok(Err(left)) => left,
            Err(error) if self.operation.made.borrow().len() != made => return Err(error),
            Err(error) if error.code == Code::Busy && has_company => Left::Blocked(error),
            Err(error) if error.code == Code::IsFile => Left::Blocked(Error::plain(
                Code::CannotUndo,
                format!(
                    "The change to {} was left, since a file now has the name of a folder it was in.",
                    step.step.at().path.display()
                ),
                "Rename that file and undo again.",
            )),
            Err(error) => return Err(error),
        };
        self.leave(step, left);
        Ok(())
    }

    fn reverse(&mut self, journalled: &'a Journalled) -> Result<Attempt> {
        let Journalled { id, step, .. } = journalled;
        if let Step::Remove { at, kept } = step {
            return self.bring_back(journalled, at, kept);
        }
        let now = self.trail.follow(step.at(), *id);
        let still_kept = now
            .deleted
            .as_ref()
            .filter(|(kept, _)| own_place(kept).is_ok_and(|kept| self.disk.exists(&kept)));
        let moved = now.moved_by.iter().rfind(|(step, _)| !self.taken_back.contains(step));
        match (still_kept, moved) {
            (Some(&(_, entry)), _) => return Ok(Err(self.blocked_by(entry, &now.at.path, "deleted")?)),
            (_, Some(&(_, entry)))
                if matches!(step, Step::Create { .. } | Step::Restore { .. } | Step::Move { .. }) =>
            {
                return Ok(Err(self.blocked_by(entry, &step.at().path, "moved or renamed")?));
            }
            _ => {}
        }
        let Some(place) = self.reach(&now.at)? else { return Ok(Err(out_of_reach(step))) };
        // A moved item that was elsewhere when its folder was deleted may be back, and its mark will tell.
        let can_be_told = matches!(step, Step::Move { .. }) && self.trail.has_mark_of(*id);
        let stat = self.disk.try_stat(&place)?.filter(|_| now.deleted.is_none() || can_be_told);
        if step.contents().is_some() {
            return self.reverse_contents(journalled, &place, stat);
        }
        if let Step::Create { fingerprint, .. } = step {
            // Before this there was no file, so a version that it alone wrote is owed to nobody.
            for later in self.take_owed(fingerprint, &now.at).into_iter().flat_map(|owed| owed.steps) {
                self.left.entry(later.entry).or_default();
            }
        }
        let Some(stat) = stat else {
            return Ok(Err(if matches!(step, Step::Move { .. }) {
                gone_from(&place)
            } else {
                Left::ToThePerson(GONE)
            }));
        };
        match step {
            Step::Create { fingerprint, .. }
                if fingerprint::of(self.disk, &place)? == *fingerprint && !stat.online_only =>
            {
                self.operation.remove(&place)?;
            }
            Step::Restore { kept, fingerprint, .. }
                if fingerprint::by_names_and_times(self.disk, &place)? == *fingerprint =>
            {
                let slot = (!self.disk.exists(&own_place(kept)?)).then_some(kept);
                self.reversed.deleted_again +=
                    self.operation.remove_to(&place, slot, Some(Act::Delete))?.files;
            }
            Step::Touch { accessed, modified, to, .. } if is_about(stat.modified, *to) => {
                self.operation.set_times(&place, accessed.map(system_time), system_time(*modified))?;
            }
            Step::Move { from, .. } => return self.move_back(journalled, from, &place),
            _ => return Ok(Err(Left::ToThePerson(CHANGED))),
        }
        self.count(journalled);
        Ok(Ok(()))
    }

    fn bring_back(&mut self, step: &Journalled, at: &Location, kept: &Location) -> Result<Attempt> {
        if !own_place(kept).is_ok_and(|kept| self.disk.exists(&kept)) {
            return Ok(Err(Left::Blocked(damaged_copy(&at.path))));
        }
        let Some(place) = self.reach(&self.trail.follow_folder(at, step.id))? else {
            return Ok(Err(out_of_reach(&step.step)));
        };
        let free = free_name(self.disk, &place, EARLIER_VERSION)?;
        self.operation.restore(kept, &free)?;
        self.note_both_kept(place.path(), &free, &[step])?;
        self.count(step);
        Ok(Ok(()))
    }

    fn move_back(&mut self, step: &Journalled, from: &Location, item: &Place) -> Result<Attempt> {
        if !self.trail.is_item_of(step.id, Mark::of(self.disk, item)) {
            let cause = format!(
                "{} has been saved anew or replaced since it was moved there, so it was left as it is.",
                item.path().display()
            );
            return Ok(Err(Left::Blocked(Error::plain(
                Code::CannotUndo,
                cause,
                "Move it yourself if it should go back.",
            ))));
        }
        let Some(origin) = self.reach(&self.trail.follow_folder(from, step.id))? else {
            return Ok(Err(out_of_reach(&step.step)));
        };
        if origin.path() == item.path() {
            self.settle(&[step]);
            return Ok(Ok(()));
        }
        let free = if origin.is_same_entry(item) {
            origin.clone()
        } else {
            free_name(self.disk, &origin, EARLIER_VERSION)?
        };
        if free.path().starts_with(item.path()) || !self.operation.rename(item, &free)? {
            let cause = format!("{} cannot go back to where its folder is now.", item.path().display());
            return Ok(Err(Left::Blocked(Error::plain(
                Code::CannotUndo,
                cause,
                "Undo the later changes first.",
            ))));
        }
        self.note_both_kept(origin.path(), &free, &[step])?;
        self.count(step);
        Ok(Ok(()))
    }

    fn reverse_contents(
        &mut self,
        step: &'a Journalled,
        place: &Place,
        stat: Option<Stat>,
    ) -> Result<Attempt> {
        let (old, new) = step.step.contents().unwrap_or_default();
        let owed = self.take_owed(new, &crate::call::location(place));
        let file = stat.filter(|stat| stat.kind == Kind::File && owed.is_none());
        let as_left = match file {
            Some(stat) if self.disk.hash(place)? == new => Some(stat),
            _ => None,
        };
        let engine = &self.operation.call.engine;
        let is_sound = match (&step.step, &as_left) {
            (Step::Append(_), Some(_)) => true,
            (Step::Cut(tail), _) => engine.sound_copy(&tail.hash).is_some(),
            _ => engine.earlier_version(step, &self.trail).is_ok_and(|earlier| earlier.is_sound()),
        };
        match (&step.step, as_left) {
            (Step::Append(_) | Step::Cut(_), None) if !is_sound || matches!(step.step, Step::Cut(_)) => {
                self.owed.entry(new).or_default().extend(owed);
                return Ok(Err(Left::ToThePerson(if self.disk.exists(place) { CHANGED } else { GONE })));
            }
            _ if !is_sound => {
                self.owed.entry(new).or_default().extend(owed);
                return Ok(Err(Left::Blocked(damaged_copy(place.path()))));
            }
            (_, None) => {
                let steps = owed.into_iter().flat_map(|owed| owed.steps).chain([step]).collect();
                self.owed.entry(old).or_default().push(Owed { steps });
                return Ok(Ok(()));
            }
            (Step::Append(tail), Some(stat)) => self.operation.reverse_tail(place, &stat, tail, true)?,
            (Step::Cut(tail), Some(stat)) => self.operation.reverse_tail(place, &stat, tail, false)?,
            (Step::Rewrite { modified, .. }, Some(stat)) => {
                let earlier = Contents::Earlier(&engine.kept_contents(old)?, old, system_time(*modified));
                self.operation.put(place, &stat, &earlier, Act::Restore)?;
            }
            _ => {}
        }
        self.count(step);
        Ok(Ok(()))
    }

    /// What is owed for the file that is now `at` this place, if that is the version with this hash.
    fn take_owed(&mut self, hash: &str, at: &Location) -> Option<Owed<'a>> {
        let owed = self.owed.get_mut(hash)?;
        let is_this_file =
            |owed: &Owed| self.trail.follow(owed.oldest().step.at(), owed.oldest().id).at.path == at.path;
        let index = owed.iter().position(is_this_file)?;
        Some(owed.swap_remove(index))
    }

    fn put_beside(&mut self, owed: &Owed) -> Result<Attempt> {
        let oldest = owed.oldest();
        let Some(place) = self.reach(&self.trail.follow(oldest.step.at(), oldest.id).at)? else {
            return Ok(Err(out_of_reach(&oldest.step)));
        };
        let copy = free_name(self.disk, &place, EARLIER_VERSION)?;
        self.operation.copy_earlier_version(
            &self.operation.call.engine.earlier_version(oldest, &self.trail)?,
            &copy,
            None,
        )?;
        if copy.path() == place.path() {
            let cause = format!(
                "{} was no longer there, so its earlier version was put back.",
                place.path().display()
            );
            self.reversed.conflicts.push(remark(cause));
        }
        self.note_both_kept(place.path(), &copy, &owed.steps)?;
        self.reversed.restored += u64::from(copy.path() == place.path());
        self.settle(&owed.steps);
        Ok(Ok(()))
    }

    /// `None` for a place that this caller may not change.
    fn reach(&self, at: &Location) -> Result<Option<Place>> {
        let call = self.operation.call;
        if call.may_change(&at.path) { call.reach(at).map(Some) } else { Ok(None) }
    }

    fn count(&mut self, step: &Journalled) {
        self.reversed.restored += 1;
        self.settle(&[step]);
    }

    /// Records `steps` as taken back by whatever the operation has done since the last ones were.
    fn settle(&mut self, steps: &[&Journalled]) {
        let made = self.operation.made.borrow();
        let new = &made[std::mem::replace(&mut self.followed, made.len())..];
        for (step, before, after) in new {
            self.trail.add(&Journalled { entry: 0, ..step.clone() }, false, before.clone(), after.clone());
        }
        for step in steps {
            self.operation
                .closing
                .borrow_mut()
                .reversals
                .push((step.id, new.iter().map(|(made, ..)| made.id).collect()));
            self.taken_back.insert(step.id);
            self.reversed.entries.insert(step.entry);
        }
    }

    fn leave(&mut self, step: &Journalled, left: Left) {
        let at = self.trail.follow(step.step.at(), step.id).at.path;
        let at = if self.operation.call.may_change(&at) { &at } else { &step.step.at().path };
        *self.left.entry(step.entry).or_default() |= matches!(left, Left::Blocked(_));
        let error = match left {
            Left::ToThePerson(state) => remark(format!("{} {state}.", at.display())),
            Left::Blocked(error) => error,
        };
        self.operation.note(effects::stopped(Effect::new(Act::Restore, at), &error));
        self.reversed.conflicts.push(error);
    }

    /// `steps` are being taken back, the newest first.
    fn note_both_kept(&mut self, wanted: &Path, got: &Place, steps: &[&Journalled]) -> Result<()> {
        if wanted == got.path() {
            return Ok(());
        }
        let later = self.operation.history.standing_at(wanted, steps[0].id)?;
        if later.iter().any(|later| !self.taken_back.contains(later)) {
            self.operation.closing.borrow_mut().detours.extend(steps.iter().map(|step| step.id));
        }
        let why = if steps[0].step.contents().is_some() {
            "has been changed since"
        } else {
            "is the name of another item now"
        };
        let (wanted, got) = (wanted.display(), crate::words::name(got.path()));
        self.reversed
            .conflicts
            .push(remark(format!("{wanted} {why}, so both versions were kept: the earlier one is “{got}”.")));
        Ok(())
    }

    fn blocked_by(&self, entry: i64, path: &Path, what: &str) -> Result<Left> {
        let cause = format!("{} was {what} by a later change", path.display());
        let Some(later) = self.operation.history.entry(entry)? else { return Ok(Left::ToThePerson(GONE)) };
        let error = Error::new(Code::CannotUndo, format!("{cause}. Undo ID {entry} first."));
        Ok(Left::Blocked(
            error
                .told(format!("{cause}: “{}”.", later.sentence()), "Undo that first.")
                .mended_by(Remedy::UndoFirst { id: entry }),
        ))
    }
}

const CHANGED: &str = "has been changed since, so it was left as it is";
const GONE: &str = "is no longer there";

impl<'a> Owed<'a> {
    fn oldest(&self) -> &'a Journalled {
        self.steps[self.steps.len() - 1]
    }
}

fn remark(text: String) -> Error {
    Error::new(Code::CannotUndo, &text).told(text, "")
}

fn gone_from(place: &Place) -> Left {
    let cause = format!("{} {GONE}.", place.path().display());
    Left::Blocked(Error::plain(
        Code::CannotUndo,
        cause,
        "If it or its folder has been moved or renamed, put that back and undo again.",
    ))
}

fn out_of_reach(step: &Step) -> Left {
    let path = step.at().path.display();
    let error = Error::new(
        Code::CannotUndo,
        format!("{path} is now in a place that you may not change. The person can undo it in Porchlight."),
    );
    Left::Blocked(error.told(
        format!("{path} is now in a place that the assistant may not change."),
        "You can undo it yourself.",
    ))
}
