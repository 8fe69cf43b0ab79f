//! Takes changes back, by making the opposite changes. An undo is therefore an entry like any
//! other, and can be undone.
//!
//! What the person has written is never overwritten, renamed or taken away: an earlier version is put
//! beside it. A step that could not be taken back stays undoable.

mod choosing;
mod reversing;

use std::collections::BTreeSet;
use std::sync::Arc;

use porchlight_api::{Act, Activity, ActivityKind, Effect, Effects, UndoPreview, UndoReport};
use porchlight_store::Step;

use self::choosing::Chosen;
use self::reversing::{Reversed, Reversing};
use crate::{Call, Code, Engine, Error, Result, effects, locked, words};

const MOST_PREVIEWED: usize = 500;

#[derive(Clone, Copy, Debug)]
pub enum UndoTarget {
    /// The newest call whose changes still stand.
    Latest,
    Entry(i64),
    /// Every call from this time on, undos too, in milliseconds since the Unix epoch.
    Since(i64),
}

impl Engine {
    /// What the person's undo would do. It changes nothing, and is not recorded.
    pub fn preview_undo(self: &Arc<Self>, target: UndoTarget) -> Result<UndoPreview> {
        let call = Call::by_person(self, "undo");
        self.recover_unless_busy()?;
        let chosen = match target {
            UndoTarget::Since(time) => call.choose_since(time)?,
            _ => call.choose(target)?,
        };
        let (reversed, rehearsal) = call.rehearse(|call| call.take_back(&chosen));
        let mut effects = rehearsal.effects();
        effects.retain(|effect| effect.act != Act::Undo);
        Ok(UndoPreview {
            summary: Some(effects::would_happen(&effects)).filter(|summary| !summary.is_empty()),
            effects: Effects::page(&effects, 0, MOST_PREVIEWED),
            conflicts: call
                .told(chosen.left_alone.iter().chain(&reversed?.conflicts))
                .into_iter()
                .map(foretold)
                .collect(),
            entry_count: chosen.entries.len() as u64,
            entries: chosen.entries.into_iter().take(MOST_PREVIEWED).collect(),
        })
    }
}

impl Call {
    pub fn undo(&self, target: UndoTarget) -> Result<UndoReport> {
        self.attempt(Effect::on(Act::Undo, "a change"), |intent| {
            self.engine.recover()?;
            let chosen = self.choose(target)?;
            intent.subject = Some(subject(&chosen.entries));
            self.ask_about(&chosen)?;
            let reversed = self.take_back(&chosen)?;
            let conflicts = || chosen.left_alone.iter().chain(&reversed.conflicts);
            let for_person = Vec::from_iter(conflicts().map(|conflict| conflict.problem().message));
            *locked(&self.context.remark) = effects::joined(&for_person);
            if reversed.entries.is_empty() && !reversed.is_news {
                return Err(self.nothing_put_back(target, &chosen, &reversed));
            }
            let mut conflicts = self.told(conflicts());
            if let (UndoTarget::Latest, Some(last), false) = (target, conflicts.last_mut(), self.is_person())
                && reversed.entries.is_empty()
            {
                *last += &self.next_after(chosen.entries[0].id);
            }
            let undone =
                chosen.entries.iter().map(|entry| entry.id).filter(|id| reversed.entries.contains(id));
            Ok(UndoReport {
                id: self.undo_id(),
                undone: undone.collect(),
                restored: reversed.restored,
                conflicts,
            })
        })
    }

    fn ask_about(&self, chosen: &Chosen) -> Result<()> {
        // Undoing the undo of a delete is a delete.
        let deletes_again = chosen.steps.iter().any(|step| matches!(step.step, Step::Restore { .. }));
        // The items may have been moved to any folder since.
        let anywhere = self.folders().iter().map(|folder| folder.path.as_path());
        if !(self.may_need_approval(anywhere) || (deletes_again && self.asks_about_large_deletes())) {
            return Ok(());
        }
        let (reversed, rehearsal) = self.rehearse(|call| call.take_back(chosen));
        self.seek_approval(&rehearsal, reversed?.deleted_again)
    }

    fn take_back(&self, chosen: &Chosen) -> Result<Reversed> {
        self.atomically(|operation| {
            // Another process may have undone some of it while this one waited.
            let mut standing = BTreeSet::new();
            for entry in &chosen.entries {
                self.undoable(entry.id)?;
                standing
                    .extend(operation.history.standing_steps(entry.id, i64::MAX)?.iter().map(|step| step.id));
            }
            standing.extend(chosen.behind_detours.iter().map(|&(step, _)| step));
            let steps = Vec::from_iter(chosen.steps.iter().filter(|step| standing.contains(&step.id)));
            operation.note(Effect::on(Act::Undo, subject(&chosen.entries)));
            for error in chosen.left_alone.iter().filter(|_| chosen.is_a_span) {
                operation.note(effects::stopped(Effect::on(Act::Restore, "a change"), error));
            }
            Reversing::new(operation, &steps)?.all(&steps, &chosen.behind_detours)
        })
    }

    fn nothing_put_back(&self, target: UndoTarget, chosen: &Chosen, reversed: &Reversed) -> Error {
        let Some(first) = reversed.conflicts.first() else {
            return choosing::nothing_left(&chosen.left_alone);
        };
        let reasons = Vec::from_iter(reversed.conflicts.iter().map(|conflict| conflict.message.clone()));
        let next = match (target, chosen.entries.first()) {
            (UndoTarget::Latest, Some(entry)) => self.next_after(entry.id),
            _ => String::new(),
        };
        let start = if matches!(target, UndoTarget::Since(_)) {
            "There is no change left to undo just now."
        } else {
            "Nothing could be put back, and it stays undoable."
        };
        let for_person = Vec::from_iter(reversed.conflicts.iter().map(|conflict| conflict.problem().message));
        let error = Error::new(
            Code::CannotUndo,
            format!("{start} {}{next}", effects::joined(&reasons).unwrap_or_default()),
        )
        .told(effects::joined(&for_person).unwrap_or_default(), "");
        first.problem().remedy.into_iter().fold(error, Error::mended_by)
    }

    /// In the words for this caller.
    fn told<'a>(&self, conflicts: impl Iterator<Item = &'a Error>) -> Vec<String> {
        conflicts
            .map(
                |conflict| {
                    if self.is_person() { conflict.problem().message } else { conflict.message.clone() }
                },
            )
            .collect()
    }
}

/// What an undo says afterwards, as its preview says it.
fn foretold(conflict: String) -> String {
    const TENSES: [(&str, &str); 4] = [
        (", so it was ", ", so it will be "),
        (" were kept: the earlier one is ", " will be kept: the earlier one as "),
        (" was no longer there, ", " is no longer there, "),
        (" version was put back", " version will be put back"),
    ];
    TENSES.iter().fold(conflict, |text, (past, future)| text.replace(past, future))
}

fn subject(entries: &[Activity]) -> String {
    match entries {
        [entry] if entry.kind == ActivityKind::Undo => "an undo".to_owned(),
        [entry] => format!("“{}”", entry.sentence()),
        entries => words::count(entries.len(), "change"),
    }
}
