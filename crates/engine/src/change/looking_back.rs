//! Looks back through the journal at what each call did.

use std::cmp::Reverse;
use std::path::Path;

use porchlight_api::{
    Act, Activity, ActivityFilter, ActivityKind, ChangeKind, Effect, EffectState, Effects, FileChange,
    FileChanges, Outcome, UndoState,
};
use porchlight_sandbox::{Link, Place};
use porchlight_store::{Journalled, Location, Step, Words};

use super::fingerprint;
use crate::{Call, Engine, Result, words};

const MOST_CHANGES: usize = 500;

pub struct HistoryEntry {
    pub activity: Activity,
    pub changes: Vec<FileChange>,
}

impl Call {
    /// Calls that changed only what this caller may change now, newest first, below the id `before`.
    /// With a `path`, only those that changed it or something in it.
    pub fn history(
        &self,
        path: Option<&str>,
        mut before: Option<i64>,
        limit: usize,
    ) -> Result<Vec<HistoryEntry>> {
        self.attempt(Effect::on(Act::Read, "the history of changes"), |_| {
            let within = path.map(|path| self.resolve(path, Link::Keep)).transpose()?;
            self.engine.recover_unless_busy()?;
            let history = self.engine.history()?;
            let mut found = Vec::new();
            loop {
                let page = match &within {
                    Some(within) => {
                        let ids = history.entries_within(within.path(), before, limit.max(1))?;
                        let entries = ids.into_iter().filter_map(|id| history.entry(id).transpose());
                        entries.collect::<porchlight_store::Result<_>>()?
                    }
                    None => history.activity(ActivityFilter::Changes, "", before, 200)?,
                };
                let Some(last) = page.last() else { return Ok(found) };
                before = Some(last.id);
                let is_a_change =
                    |entry: &Activity| entry.undo != UndoState::Nothing || entry.outcome == Outcome::Running;
                for mut activity in page.into_iter().filter(is_a_change) {
                    self.check()?;
                    let mut steps = history.steps(activity.id, false)?;
                    // What was asked about comes first, since a reply names only a few.
                    if let Some(within) = &within {
                        steps.sort_by_cached_key(|step| {
                            !step.step.locations().any(|at| at.path.starts_with(within.path()))
                        });
                    }
                    let recorded =
                        steps.iter().flat_map(|step| step.step.locations()).map(|at| at.path.as_path());
                    // A call that is still running may have no finished step yet.
                    let begun = activity.paths.iter().filter(|_| steps.is_empty()).map(Path::new);
                    let changed: Vec<_> = recorded.chain(begun).collect();
                    let is_within =
                        |within: &Place| changed.iter().any(|path| path.starts_with(within.path()));
                    if within.as_ref().is_none_or(is_within)
                        && changed.iter().all(|path| self.may_change(path))
                    {
                        // The sentence may name what a copy was made from.
                        let is_shown = |path: &String| self.rules(path.as_ref()).reveals(path.as_ref());
                        if !activity.paths.iter().all(is_shown) {
                            activity.summary = format!("made {}", words::count(steps.len(), "change"));
                        }
                        found.push(HistoryEntry {
                            activity,
                            changes: steps.iter().map(file_change).collect(),
                        });
                    }
                    if found.len() >= limit {
                        return Ok(found);
                    }
                }
            }
        })
    }
}

impl Engine {
    pub fn file_changes(&self, entry: i64) -> Result<FileChanges> {
        let steps = self.history()?.steps(entry, false)?;
        Ok(FileChanges {
            changes: steps.iter().take(MOST_CHANGES).map(file_change).collect(),
            total: steps.len() as u64,
        })
    }

    /// One page of all that a call did. Those that hold the words of `search` come first.
    pub fn effects(&self, entry: i64, search: &str, offset: usize, limit: usize) -> Result<Effects> {
        let (mut effects, words) = (self.all_effects(entry)?, Words::typed(search));
        if !search.trim().is_empty() {
            let text =
                |effect: &Effect| format!("{} {}", effect.path, effect.from.as_deref().unwrap_or_default());
            effects.sort_by_cached_key(|effect| Reverse(words.count_in(&text(effect))));
        }
        Ok(Effects::page(&effects, offset, limit))
    }

    /// Of a call that was cut off, or that the first release recorded, they are told from its steps and paths.
    pub fn all_effects(&self, entry: i64) -> Result<Vec<Effect>> {
        let history = self.history()?;
        if let Some(mut effects) = history.effects(entry)? {
            effects.retain(|effect| effect.act != Act::Undo);
            return Ok(effects);
        }
        let steps = history.steps(entry, false)?;
        let Some(activity) = history.entry(entry)?.filter(|_| steps.is_empty()) else {
            return Ok(steps.iter().map(effect_of).collect());
        };
        let act = match activity.kind {
            ActivityKind::Read => Act::Read,
            ActivityKind::Search => Act::Search,
            ActivityKind::Web => Act::Fetch,
            ActivityKind::Change | ActivityKind::Undo => Act::Change,
        };
        let state = match activity.outcome {
            Outcome::Refused => EffectState::Refused,
            Outcome::Failed => EffectState::Failed,
            Outcome::Running => EffectState::Planned,
            Outcome::Done | Outcome::Partial => EffectState::Done,
        };
        Ok(activity.paths.iter().map(|path| Effect { state, ..Effect::new(act, path) }).collect())
    }

    /// Gives an entry every one of its paths, where the list has only the first.
    pub fn with_all_paths(&self, mut entry: Activity) -> Result<Activity> {
        if entry.paths.len() >= porchlight_store::MOST_PATHS_LISTED {
            entry.paths = crate::effects::paths(&self.all_effects(entry.id)?);
        }
        Ok(entry)
    }
}

fn effect_of(journalled: &Journalled) -> Effect {
    let FileChange { step, kind, path, from } = file_change(journalled);
    let act = match kind {
        ChangeKind::Created => Act::Create,
        ChangeKind::Edited => Act::Edit,
        ChangeKind::Moved => Act::Move,
        ChangeKind::Deleted => Act::Delete,
        ChangeKind::Restored => Act::Restore,
        ChangeKind::Touched => Act::Touch,
    };
    let is_folder = matches!(&journalled.step, Step::Create { fingerprint, .. } if *fingerprint == fingerprint::of_empty_folder());
    Effect { from, is_folder, step: Some(step), ..Effect::new(act, path) }
}

fn file_change(Journalled { id, step, .. }: &Journalled) -> FileChange {
    let kind = match step {
        Step::Create { .. } => ChangeKind::Created,
        Step::Rewrite { .. } | Step::Append(_) | Step::Cut(_) => ChangeKind::Edited,
        Step::Remove { .. } => ChangeKind::Deleted,
        Step::Restore { .. } => ChangeKind::Restored,
        Step::Move { .. } => ChangeKind::Moved,
        Step::Touch { .. } => ChangeKind::Touched,
    };
    let text = |location: &Location| location.path.to_string_lossy().into_owned();
    FileChange { step: *id, kind, path: text(step.at()), from: step.from().map(text) }
}
