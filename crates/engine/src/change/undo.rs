//! Takes changes back, by making the opposite changes. An undo is therefore an entry like any
//! other, and can be undone.
//!
//! What the person has changed since is never overwritten: the earlier version is put beside it.

use std::collections::BTreeMap;
use std::path::Path;
use std::time::SystemTime;

use jiff::Timestamp;
use porchlight_api::{Activity, Outcome, UndoReport, UndoState};
use porchlight_sandbox::{EARLIER_VERSION, Kind, Place, set_mode};
use porchlight_store::{Journalled, Location, Step};

use super::rewrite::{Contents, system_time, timestamp};
use super::{Operation, carried, fingerprint, free_name, location, own_place};
use crate::call::deed::{Deed, Verb};
use crate::checksum::content_hash;
use crate::error::Using;
use crate::{Call, Code, Error, Proposal, Result, words};

#[derive(Clone, Copy, Debug)]
pub enum UndoTarget {
    /// The newest call whose changes still stand.
    Latest,
    Entry(i64),
    /// Every call from this time on, in milliseconds since the Unix epoch.
    Since(i64),
}

impl Call {
    pub fn undo(&self, target: UndoTarget) -> Result<UndoReport> {
        self.attempt(Deed::new(Verb::UNDO, "a change"), |deed| {
            self.engine.recover()?;
            let mut report = UndoReport { id: None, undone: Vec::new(), restored: 0, conflicts: Vec::new() };
            let entries = self.entries_to_undo(target, &mut report.conflicts)?;
            deed.object = match &entries[..] {
                [entry] if entry.kind == porchlight_api::ActivityKind::Undo => "an undo".to_owned(),
                [entry] => format!("“{}”", entry.sentence()),
                entries => words::count(entries.len(), "change"),
            };
            deed.paths = entries.iter().flat_map(|entry| entry.paths.clone()).take(100).collect();
            let history = self.engine.history()?;
            let mut steps = entries
                .iter()
                .map(|entry| history.steps(entry.id, false))
                .collect::<std::result::Result<Vec<_>, _>>()?
                .concat();
            steps.sort_by_key(|step| std::cmp::Reverse(step.id));
            let paths =
                steps.iter().flat_map(|step| step.step.locations()).map(|location| location.path.as_path());
            self.seek_approval(paths, self.files_deleted_again(&steps), || Proposal {
                summary: format!("undo {}", deed.object),
                details: entries.iter().map(|entry| format!("Take back: {}.", entry.sentence())).collect(),
                ..Proposal::default()
            })?;
            report.undone = entries.iter().map(|entry| entry.id).collect();
            self.atomically(|operation| {
                // Another process may have undone one of them while this one waited.
                report.undone.iter().try_for_each(|&id| self.undoable(id).map(drop))?;
                self.entry(steps.first().map_or("".as_ref(), |step| &step.step.at().path))?;
                operation.undoes.replace(report.undone.clone());
                Undoing { operation, report: &mut report, overtaken: BTreeMap::new() }.all(&steps)
            })?;
            deed.remark =
                (!report.conflicts.is_empty()).then(|| words::clipped(&report.conflicts.join(" "), 2000));
            Ok(UndoReport { id: self.undo_id(), ..report })
        })
    }

    /// Undoing the undo of a delete is a delete.
    fn files_deleted_again(&self, steps: &[Journalled]) -> u64 {
        let restored =
            steps.iter().filter(|step| !self.is_person() && matches!(step.step, Step::Restore { .. }));
        let tally = |at: &Location| self.rules(&at.root).check_removal(&self.reach(at).ok()?, None).ok();
        restored.filter_map(|step| tally(step.step.at())).map(|tally| tally.files).sum()
    }

    fn entries_to_undo(&self, target: UndoTarget, left_alone: &mut Vec<String>) -> Result<Vec<Activity>> {
        let since = match target {
            UndoTarget::Entry(id) => return Ok(vec![self.undoable(id)?]),
            UndoTarget::Latest => i64::MIN,
            UndoTarget::Since(time) => time,
        };
        let (mut entries, mut out_of_reach) = (Vec::new(), 0_u64);
        for entry in self.engine.history()?.standing_changes(since, u32::MAX)? {
            match self.undoable(entry.id) {
                Ok(entry) if matches!(target, UndoTarget::Latest) => return Ok(vec![entry]),
                Ok(entry) => entries.push(entry),
                // Going on to an older change would undo something that was not meant.
                Err(error) if error.code == Code::Busy && matches!(target, UndoTarget::Latest) => {
                    return Err(error);
                }
                Err(error) if matches!(error.code, Code::CannotUndo | Code::Busy) => {
                    left_alone.push(error.message)
                }
                Err(error) if error.code == Code::AccessDenied => out_of_reach += 1,
                Err(error) => return Err(error),
            }
        }
        if out_of_reach > 0 {
            left_alone.push(format!(
                "Left alone: {} in places you may not change now.",
                words::count(out_of_reach, "change")
            ));
        }
        if entries.is_empty() {
            return Err(cannot(
                format!("There is no change left to undo. {}", words::some_of(left_alone, 3)).trim_end(),
            ));
        }
        Ok(entries)
    }

    fn undoable(&self, id: i64) -> Result<Activity> {
        let history = self.engine.history()?;
        let entry = history
            .entry(id)?
            .ok_or_else(|| cannot(&format!("There is no entry {id}. Look the ID up in the history.")))?;
        if !history
            .steps(id, false)?
            .iter()
            .flat_map(|step| step.step.locations())
            .all(|at| self.may_change(&at.path))
        {
            let message = format!(
                "Access denied: entry {id} changed a place that you may not change now. The person can undo it in Porchlight."
            );
            return Err(Error::refused(
                Code::AccessDenied,
                message,
                "That change is in a folder the assistant may not change.",
            ));
        }
        match entry.undo {
            _ if entry.outcome == Outcome::Running => Err(Error::new(
                Code::Busy,
                format!("Entry {id} is still running. Try again when it has finished."),
            )),
            UndoState::Available => Ok(entry),
            UndoState::Nothing => {
                Err(cannot(&format!("Entry {id} changed nothing. Choose an entry that made a change.")))
            }
            UndoState::Undone => {
                Err(cannot(&format!("Entry {id} has been undone already. To have it back, undo that undo.")))
            }
            UndoState::Expired => Err(cannot(&format!(
                "The saved copies for entry {id} have been cleared away, so it cannot be undone."
            ))),
        }
    }

    pub(super) fn may_change(&self, path: &Path) -> bool {
        let rules = self.rules(path);
        self.is_person() || (rules.reveals(path) && rules.check_change(path).is_ok())
    }
}

struct Undoing<'a> {
    operation: &'a Operation<'a>,
    report: &'a mut UndoReport,
    /// Files that the person has changed since, by where they are now, each with the oldest of its
    /// steps so far.
    overtaken: BTreeMap<Location, &'a Step>,
}

impl<'a> Undoing<'a> {
    fn all(mut self, steps: &'a [Journalled]) -> Result<()> {
        let call = self.operation.call;
        for (done, Journalled { step, .. }) in steps.iter().enumerate() {
            call.watch().progress("Undoing", &step.at().path, done as u64, Some(steps.len() as u64))?;
            let place = call.reach(step.at())?;
            if matches!(step, Step::Create { .. }) {
                // Before this there was no file, and so no earlier version.
                self.overtaken.remove(step.at());
            }
            if self.reverse(step, &place)? {
                self.report.restored += 1;
            } else if matches!(step, Step::Rewrite { .. }) {
                self.overtaken.insert(step.at().clone(), step);
            } else if !self.overtaken.contains_key(step.at()) {
                let state = if place.exists() {
                    "has been changed since, so it was left as it is"
                } else {
                    "is no longer there"
                };
                self.report.conflicts.push(format!("{} {state}.", step.at().path.display()));
            }
        }
        for (at, step) in std::mem::take(&mut self.overtaken) {
            let copy = self.operation.copy_earlier_version(step, &at)?;
            if copy.path() == at.path {
                let path = at.path.display();
                self.report
                    .conflicts
                    .push(format!("{path} was no longer there, so its earlier version was put back."));
            }
            self.both_kept(&at, &copy);
        }
        Ok(())
    }

    /// `false` if the item is no longer as the step left it.
    fn reverse(&mut self, step: &Step, place: &Place) -> Result<bool> {
        let operation = self.operation;
        match (step, place.try_stat()?) {
            (Step::Remove { kept, at }, _) => {
                if !own_place(kept)?.exists() {
                    return Ok(false);
                }
                let free = free_name(place, EARLIER_VERSION)?;
                operation.restore(kept, &free)?;
                self.both_kept(at, &free);
            }
            (_, None) => return Ok(false),
            (Step::Create { fingerprint, .. }, Some(stat)) => {
                if stat.online_only || fingerprint::of(place)? != *fingerprint {
                    return Ok(false);
                }
                operation.remove(place)?;
            }
            (Step::Restore { kept, fingerprint, .. }, Some(_)) => {
                if fingerprint::by_names_and_times(place)? != *fingerprint {
                    return Ok(false);
                }
                operation.remove_to(place, (!own_place(kept)?.exists()).then_some(kept))?;
            }
            (Step::Move { from, .. }, Some(_)) => {
                let origin = operation.call.reach(from)?;
                let free =
                    if origin.is_same_entry(place) { origin } else { free_name(&origin, EARLIER_VERSION)? };
                if !operation.rename(place, &free)? {
                    return Ok(false);
                }
                self.follow_move(step.at(), &location(&free));
                self.both_kept(from, &free);
            }
            (Step::Touch { accessed, modified, to, .. }, Some(stat)) => {
                if !is_about(stat.modified, *to) {
                    return Ok(false);
                }
                operation.set_times(place, accessed.map(system_time), system_time(*modified))?;
            }
            (Step::Rewrite { old, new, modified, .. }, Some(stat)) => {
                let is_as_left = || Ok::<_, Error>(content_hash(place.open()?.0).using(place)? == *new);
                if self.overtaken.contains_key(step.at()) || stat.kind != Kind::File || !is_as_left()? {
                    return Ok(false);
                }
                let (earlier, _) = own_place(&operation.call.engine.kept_contents(old)?)?.open()?;
                operation.put(place, &stat, &Contents::Earlier(&earlier, old, system_time(*modified)))?;
            }
        }
        Ok(true)
    }

    fn follow_move(&mut self, from: &Location, to: &Location) {
        let follow = |(at, step): (Location, _)| (carried(&at.path, from, to).unwrap_or(at), step);
        if self.overtaken.keys().any(|at| at.path.starts_with(&from.path)) {
            self.overtaken = std::mem::take(&mut self.overtaken).into_iter().map(follow).collect();
        }
    }

    fn both_kept(&mut self, wanted: &Location, got: &Place) {
        if wanted.path != got.path() {
            let (wanted, got) = (wanted.path.display(), words::name(got.path()));
            self.report.conflicts.push(format!(
                "{wanted} has been changed since, so both versions were kept: the earlier one is “{got}”."
            ));
        }
    }
}

impl Operation<'_> {
    /// Puts the file as it was before `step` beside whatever is `at` this place now.
    pub(super) fn copy_earlier_version(&self, step: &Step, at: &Location) -> Result<Place> {
        let (earlier, mode, modified) = self.call.engine.earlier_version(step)?;
        let destination = free_name(&self.call.reach(at)?, EARLIER_VERSION)?;
        let staged = self.call.stage(&destination)?;
        let copy = self.call.copy_contents(&earlier.open()?.0, &staged.place, destination.path(), 0)?;
        copy.set_modified(modified)
            .and_then(|()| copy.sync_all())
            .and_then(|()| set_mode(&copy, mode))
            .using(&destination)?;
        drop(copy);
        self.install(&staged.place, &destination)?;
        Ok(destination)
    }
}

/// Whether a file's time is the one we set, as nearly as its disk can store it.
pub(super) fn is_about(time: SystemTime, set: Timestamp) -> bool {
    let time = timestamp(time);
    let tolerance_ns = match time.subsec_nanosecond() {
        0 => 2_000_000_000,
        nanoseconds if nanoseconds % 10_000_000 == 0 => 10_000_000,
        _ => 1000,
    };
    (time.as_nanosecond() - set.as_nanosecond()).abs() <= tolerance_ns
}

fn cannot(message: &str) -> Error {
    Error::new(Code::CannotUndo, message)
}
