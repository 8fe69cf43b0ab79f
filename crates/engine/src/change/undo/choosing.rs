//! Which steps an undo is about.

use std::cmp::Reverse;
use std::path::Path;

use porchlight_api::{Activity, ActivityKind, Outcome, UndoState};
use porchlight_store::Journalled;

use super::UndoTarget;
use crate::{Call, Code, Error, Result, words};

#[derive(Default)]
pub(super) struct Chosen {
    pub entries: Vec<Activity>,
    /// The newest first.
    pub steps: Vec<Journalled>,
    /// Those of them that stand again only once another has been taken back, each with that other.
    pub behind_detours: Vec<(i64, i64)>,
    /// Why other entries that were meant are not among them.
    pub left_alone: Vec<Error>,
    /// So that leaving any alone is a failure.
    pub is_a_span: bool,
}

impl Call {
    /// Fails if there is nothing to undo.
    pub(super) fn choose(&self, target: UndoTarget) -> Result<Chosen> {
        let chosen = match target {
            UndoTarget::Entry(id) => self.choose_one(id)?,
            UndoTarget::Latest => self.choose_latest()?,
            UndoTarget::Since(time) => self.choose_since(time)?,
        };
        if chosen.entries.is_empty() { Err(nothing_left(&chosen.left_alone)) } else { Ok(chosen) }
    }

    fn choose_one(&self, id: i64) -> Result<Chosen> {
        let entries = vec![self.undoable(id)?];
        let mut steps = self.engine.history()?.standing_steps(id, i64::MAX)?;
        steps.reverse();
        Ok(Chosen { entries, steps, ..Chosen::default() })
    }

    /// Never goes on to an older change unless the newer is not the caller's, or they have undone what they could of it.
    fn choose_latest(&self) -> Result<Chosen> {
        let (history, mut left_alone) = (self.engine.history()?, Vec::new());
        for entry in history.standing_changes(i64::MIN, u32::MAX)? {
            let was_told = entry.partly_undone && history.was_passed_over(entry.id)?;
            match self.choose_one(entry.id) {
                Ok(chosen) if !was_told || self.would_put_back_some(&chosen) => {
                    return Ok(Chosen { left_alone, ..chosen });
                }
                Ok(_) => left_alone.push(passed_over(&entry)),
                Err(_) if was_told => {}
                Err(error) if error.code == Code::AccessDenied && !self.is_own_work(&entry) => {}
                Err(error) if error.code == Code::Busy => return Err(error),
                Err(error) => {
                    let next = self.next_after(entry.id);
                    let start = if next.is_empty() {
                        "There is no change left to undo."
                    } else {
                        "The latest change cannot be undone, so nothing was."
                    };
                    return Err(Error { message: format!("{start} {}{next}", error.message), ..error });
                }
            }
            // One is enough to say that the way back is not whole.
            left_alone.truncate(1);
        }
        Ok(Chosen { left_alone, ..Chosen::default() })
    }

    fn would_put_back_some(&self, chosen: &Chosen) -> bool {
        self.rehearse(|call| call.take_back(chosen)).0.is_ok_and(|reversed| !reversed.entries.is_empty())
    }

    /// Another server's changes in folders of its own are none of this caller's business.
    fn is_own_work(&self, entry: &Activity) -> bool {
        let is_in_sight = |path: &String| self.rules(path.as_ref()).reveals(path.as_ref());
        entry.actor == self.context.caller.actor
            && (self.uses_saved_folders() || entry.paths.iter().any(is_in_sight))
    }

    /// A sentence that names the next older change that can be undone. Empty if there is none.
    pub(super) fn next_after(&self, id: i64) -> String {
        let standing =
            self.engine.history().ok().and_then(|history| history.standing_changes(i64::MIN, u32::MAX).ok());
        let mut older = standing.into_iter().flatten().skip_while(|entry| entry.id != id).skip(1);
        let next = older.find(|entry| self.undoable(entry.id).is_ok());
        next.map(|next| {
            format!(" The next older change is ID {}; undo it by that ID if it is meant.", next.id)
        })
        .unwrap_or_default()
    }

    /// A change and its undo that both lie in the span add up to nothing, and are left out.
    pub(super) fn choose_since(&self, time: i64) -> Result<Chosen> {
        let (history, mut chosen, mut out_of_reach) =
            (self.engine.history()?, Chosen { is_a_span: true, ..Chosen::default() }, 0_u64);
        for entry in history.standing_since(time)? {
            let steps = history.standing_steps(entry.id, time)?;
            match self.undoable(entry.id) {
                _ if steps.is_empty() => {}
                Ok(entry) => {
                    for step in steps.iter().filter(|_| entry.kind == ActivityKind::Undo) {
                        for earlier in history.detoured_by(step.id, time)? {
                            chosen.behind_detours.push((earlier.id, step.id));
                            chosen.steps.push(earlier);
                        }
                    }
                    chosen.entries.push(entry);
                    chosen.steps.extend(steps);
                }
                Err(error) if matches!(error.code, Code::CannotUndo | Code::Busy) => {
                    chosen.left_alone.push(error)
                }
                Err(error) if error.code == Code::AccessDenied => out_of_reach += 1,
                Err(error) => return Err(error),
            }
        }
        if out_of_reach > 0 {
            let changes = words::count(out_of_reach, "change");
            let error = cannot(&format!("Left alone: {changes} in places you may not change now."));
            chosen.left_alone.push(
                error.told(
                    format!("Left alone: {changes} in places that the assistant may not change now."),
                    "",
                ),
            );
        }
        chosen.steps.sort_by_key(|step| Reverse(step.id));
        chosen.steps.dedup_by_key(|step| step.id);
        Ok(chosen)
    }

    pub(super) fn undoable(&self, id: i64) -> Result<Activity> {
        let history = self.engine.history()?;
        let unknown = || {
            cannot(&format!("There is no entry {id}. Look the ID up in the history."))
                .told("That change is not on record.", "")
        };
        let entry = history.entry(id)?.ok_or_else(unknown)?;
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
        let (error, fate) = match entry.undo {
            _ if entry.outcome == Outcome::Running => (
                Error::new(
                    Code::Busy,
                    format!("Entry {id} is still running. Try again when it has finished."),
                ),
                "is still under way",
            ),
            UndoState::Available => return Ok(entry),
            UndoState::Nothing => (
                cannot(&format!("Entry {id} changed nothing. Choose an entry that made a change.")),
                "changed nothing",
            ),
            UndoState::Undone => (
                cannot(&format!("Entry {id} has been undone already. To have it back, undo that undo.")),
                "has been undone already",
            ),
            UndoState::Expired => (
                cannot(&format!(
                    "The saved copies for entry {id} have been cleared away, so it cannot be undone."
                )),
                "cannot be undone, because its saved copies have been cleared away",
            ),
        };
        Err(error.told(format!("“{}” {fate}.", entry.sentence()), ""))
    }

    pub(in crate::change) fn may_change(&self, path: &Path) -> bool {
        let rules = self.rules(path);
        self.is_person() || (rules.reveals(path) && rules.check_change(path).is_ok())
    }
}

fn passed_over(entry: &Activity) -> Error {
    cannot(&format!("Passed over ID {}: what is left of it still cannot be put back.", entry.id))
        .told(format!("What is left of “{}” still cannot be put back.", entry.sentence()), "")
}

pub(super) fn nothing_left(left_alone: &[Error]) -> Error {
    const CAUSE: &str = "There is no change left to undo.";
    let reasons = |words: fn(&Error) -> String| {
        crate::effects::joined(&Vec::from_iter(left_alone.iter().map(words))).unwrap_or_default()
    };
    cannot(format!("{CAUSE} {}", reasons(|error| error.message.clone())).trim_end())
        .told(CAUSE, &reasons(|error| error.problem().message))
}

fn cannot(message: &str) -> Error {
    Error::new(Code::CannotUndo, message)
}
