//! Looks back through the journal: what each call changed, and how files were before.

use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::SystemTime;

use porchlight_api::{Activity, ActivityFilter, ChangeKind, Comparison, FileChange, FileChanges, Version};
use porchlight_sandbox::{Kind, Link, Place};
use porchlight_store::{Journalled, Location, Step};

use super::rewrite::system_time;
use super::{carried, fingerprint, own_place};
use crate::call::deed::{Deed, Verb};
use crate::source::Opened;
use crate::text::diff;
use crate::{Call, Code, Engine, Error, Result, words};

const MOST_CHANGES: usize = 500;

pub struct HistoryEntry {
    pub activity: Activity,
    pub changes: Vec<FileChange>,
}

impl Call {
    /// Puts the version from before `step` beside the file, and returns the copy's path.
    pub(crate) fn restore_version(&self, step: i64) -> Result<PathBuf> {
        let step = self.engine.journalled(step)?.step;
        self.attempt(Deed::on(Verb::RESTORE, &step.at().path.to_string_lossy()), |deed| {
            let copy = self.atomically(|operation| operation.copy_earlier_version(&step, step.at()))?;
            deed.object = format!("an earlier version of {}", deed.object);
            deed.paths.insert(0, copy.path().to_string_lossy().into_owned());
            Ok(copy.path().to_owned())
        })
    }

    /// Calls that changed only what this caller may change now, newest first, below the id `before`.
    /// With a `path`, only those that changed it or something in it.
    pub fn history(
        &self,
        path: Option<&str>,
        mut before: Option<i64>,
        limit: usize,
    ) -> Result<Vec<HistoryEntry>> {
        self.attempt(Deed::new(Verb::READ, "the history of changes"), |_| {
            let within = path.map(|path| self.resolve(path, Link::Keep)).transpose()?;
            self.engine.recover_unless_busy()?;
            let history = self.engine.history()?;
            let mut found = Vec::new();
            loop {
                let page = history.activity(ActivityFilter::Changes, "", before, 200)?;
                let Some(last) = page.last() else { return Ok(found) };
                before = Some(last.id);
                for mut activity in page {
                    self.check()?;
                    let steps = history.steps(activity.id, false)?;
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

    /// The earlier versions of a file that are still kept, through any moves, newest first.
    pub fn versions(&self, path: &Path) -> Result<Vec<Version>> {
        let history = self.history()?;
        let mut versions = Vec::new();
        let mut next: Option<(PathBuf, i64)> = Some((path.to_owned(), i64::MAX));
        while let Some((path, before)) = next.take() {
            for Journalled { id, entry, step } in
                history.steps_at(&path)?.into_iter().filter(|step| step.id < before)
            {
                if let (Ok((kept, ..)), Some(entry)) = (self.earlier_version(&step), history.entry(entry)?) {
                    versions.push(Version {
                        step: id,
                        time: entry.time,
                        actor: entry.actor,
                        summary: entry.summary,
                        bytes: kept.stat()?.len,
                    });
                }
            }
            let steps =
                path.ancestors().map(|folder| Ok(history.steps_at(folder)?)).collect::<Result<Vec<_>>>()?;
            let moves = steps.iter().flatten().filter(|step| step.id < before).filter_map(
                |Journalled { id, step, .. }| Some((carried(&path, step.at(), step.from()?)?.path, *id)),
            );
            next = moves.max_by_key(|&(_, id)| id);
        }
        versions.sort_by_key(|version| std::cmp::Reverse(version.step));
        versions.dedup_by_key(|version| version.step);
        Ok(versions)
    }

    /// The kept file from before a step, with the mode and time it had.
    pub(super) fn earlier_version(&self, step: &Step) -> Result<(Place, u32, SystemTime)> {
        let kept = match step {
            Step::Rewrite { old, .. } => Some(self.kept_contents(old)?),
            Step::Remove { kept, .. } => Some(kept.clone()),
            _ => None,
        };
        let place = kept.as_ref().map(own_place).transpose()?;
        let found =
            place.and_then(|place| Some((place.stat().ok().filter(|stat| stat.kind == Kind::File)?, place)));
        let (stat, place) = found.ok_or_else(|| {
            Error::new(Code::CannotUndo, "No earlier version of this file is kept any more.")
        })?;
        Ok(match step {
            Step::Rewrite { mode, modified, .. } => (place, *mode, system_time(*modified)),
            _ => (place, stat.mode, stat.modified),
        })
    }

    /// A file before and after one step, as lines of text.
    pub fn compare(self: &Arc<Self>, step: i64) -> Result<Comparison> {
        let journalled = self.journalled(step)?;
        let (step, call) = (&journalled.step, Call::by_person(self, "compare"));
        let text =
            |place: Place| call.text_to_show(Opened::file_named(&place, &words::name(&step.at().path))?);
        let before = || text(self.earlier_version(step)?.0);
        let sides = match step {
            Step::Create { fingerprint, .. } => self
                .later_version(&journalled, fingerprint)
                .and_then(text)
                .map(|after| (String::new(), after)),
            Step::Rewrite { new, .. } => {
                before().and_then(|before| Ok((before, text(self.later_version(&journalled, new)?)?)))
            }
            Step::Remove { .. } => before().map(|before| (before, String::new())),
            Step::Move { .. } | Step::Restore { .. } | Step::Touch { .. } => Ok(Default::default()),
        };
        Ok(match sides {
            Ok((before, after)) => diff::comparison(&before, &after),
            Err(error) => {
                let not_text = matches!(error.code, Code::IsFolder | Code::UnsupportedType);
                let note = if not_text {
                    "It is not text, so there are no lines to compare.".to_owned()
                } else {
                    error.problem().message
                };
                Comparison { lines: Vec::new(), note: Some(note) }
            }
        })
    }

    /// The contents that a step left are in the file itself, or were kept by whatever changed it next.
    fn later_version(&self, Journalled { id, step, .. }: &Journalled, hash: &str) -> Result<Place> {
        let (mut at, mut candidates) = (step.at().clone(), vec![self.kept_contents(hash)?]);
        for later in self.history()?.steps_after(*id)? {
            match &later.step {
                Step::Move { from, at: to } => at = carried(&at.path, from, to).unwrap_or(at),
                Step::Remove { at: from, kept } => candidates.extend(carried(&at.path, from, kept)),
                _ => {}
            }
        }
        candidates.push(at);
        let mut places = candidates.iter().filter_map(|location| own_place(location).ok());
        let found = places.find(|place| fingerprint::of(place).is_ok_and(|found| found == hash));
        found.ok_or_else(|| {
            Error::new(
                Code::CannotUndo,
                "It has been changed or moved since, so this version can no longer be shown.",
            )
        })
    }

    fn journalled(&self, step: i64) -> Result<Journalled> {
        self.history()?
            .step(step)?
            .ok_or_else(|| Error::invalid("That change is not in the history. Choose another."))
    }
}

fn file_change(Journalled { id, step, .. }: &Journalled) -> FileChange {
    let kind = match step {
        Step::Create { .. } => ChangeKind::Created,
        Step::Rewrite { .. } => ChangeKind::Edited,
        Step::Remove { .. } => ChangeKind::Deleted,
        Step::Restore { .. } => ChangeKind::Restored,
        Step::Move { .. } => ChangeKind::Moved,
        Step::Touch { .. } => ChangeKind::Touched,
    };
    let text = |location: &Location| location.path.to_string_lossy().into_owned();
    FileChange { step: *id, kind, path: text(step.at()), from: step.from().map(text) }
}
