//! Gets the person's yes, where a folder or a large delete needs it, and holds the call to what they saw.

use std::collections::{HashMap, HashSet};
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::{Duration, Instant};

use porchlight_api::{Access, Act, Answer, Comparison, Difference, Effect};
use porchlight_sandbox::{Kind, Link, Place};

use super::{Operation, fingerprint, own_place};
use crate::call::{Consent, Disk, Held, Rehearsal, Shown};
use crate::source::Opened;
use crate::text::diff;
use crate::{Call, Code, Error, Proposal, Result, effects, fault, locked, words};

const TIME_TO_ANSWER: Duration = Duration::from_secs(40);
/// In saved folders, deleting more files than this in one call always asks.
const LARGE_DELETE: u64 = 500;
const MOST_DETAILS: usize = 200;
const MOST_DIFFERENCES: usize = 50;
/// The person needs most of the call's time to read the question.
const TIME_FOR_DIFFERENCES: Duration = Duration::from_secs(10);

impl Call {
    /// The last check before `place` is changed: permission, and the yes if one is needed.
    pub(crate) fn allow(&self, place: &Place) -> Result<()> {
        if self.is_person() {
            return Ok(());
        }
        self.rules(place.root()).check_change(place.path())?;
        if self.disk.rehearsal().is_some() {
            return Ok(());
        }
        place.require_unmoved()?;
        let needs_a_yes =
            self.asking_folder(place.path()).is_some_and(|folder| !self.has_standing_yes(folder));
        if needs_a_yes && !locked(&self.context.consent).shown.contains_key(place.path()) {
            return Err(not_covered(
                place,
                "was not part of what the person was asked",
                "was not part of what you were asked",
            ));
        }
        Ok(())
    }

    /// Whether changing these paths, or anything in them, could need a yes. If not, it need not be rehearsed.
    pub(crate) fn may_need_approval(&self, paths: impl IntoIterator<Item = impl AsRef<Path>>) -> bool {
        let asking = self
            .folders()
            .iter()
            .filter(|folder| folder.access == Access::Ask && !self.has_standing_yes(&folder.path));
        let asking = Vec::from_iter(asking.map(|folder| folded(&folder.path)));
        let overlaps =
            |path: PathBuf| asking.iter().any(|folder| path.starts_with(folder) || folder.starts_with(&path));
        !asking.is_empty() && paths.into_iter().map(|path| folded(path.as_ref())).any(overlaps)
    }

    pub(crate) fn asks_about_large_deletes(&self) -> bool {
        !self.is_person() && self.uses_saved_folders()
    }

    /// Asks the person, if what was rehearsed needs their yes. A no is recorded with all that it stopped.
    pub(crate) fn seek_approval(&self, rehearsal: &Arc<Rehearsal>, files_to_delete: u64) -> Result<()> {
        let mut effects = rehearsal.effects();
        effects.retain(|effect| effect.problem.is_none());
        let mut folders = Vec::from_iter(
            effects.iter().flat_map(changed_paths).filter_map(|path| self.asking_folder(path)),
        );
        folders.sort();
        folders.dedup();
        folders.retain(|folder| !self.has_standing_yes(folder));
        let always_asks = self.asks_about_large_deletes() && files_to_delete > LARGE_DELETE;
        if folders.is_empty() && !always_asks {
            return Ok(());
        }
        let mut consent = Consent::default();
        (consent.shown, consent.replacements) = (self.as_they_are(&effects), self.replacements(&effects));
        let folders = folders.into_iter().map(Path::to_owned).collect();
        let answered = self.ask(Proposal { folders, always_asks, ..self.proposal(&effects, rehearsal) });
        match &answered {
            Ok(()) => *locked(&self.context.consent) = consent,
            Err(error) => effects.into_iter().for_each(|effect| self.note(effects::stopped(effect, error))),
        }
        answered
    }

    fn as_they_are(&self, effects: &[Effect]) -> HashMap<PathBuf, Shown> {
        let mut shown = HashMap::from_iter(
            effects.iter().flat_map(changed_paths).map(|path| (path.to_owned(), Shown::Harmless)),
        );
        for Effect { act, path, .. } in effects.iter().filter(|effect| !effect.is_part) {
            let place = || Ok::<_, Error>(self.rules(path.as_ref()).resolve_recorded(path.as_ref())?);
            let state = match act {
                Act::Delete => place()
                    .and_then(|place| fingerprint::by_names_and_times(&Disk::REAL, &place))
                    .map(Shown::Outline),
                Act::Replace | Act::Edit | Act::Restore => {
                    place().and_then(|place| fingerprint::of(&Disk::REAL, &place)).map(Shown::Contents)
                }
                _ => continue,
            };
            shown.extend(state.map(|state| (path.into(), state)));
        }
        shown
    }

    fn replacements(&self, effects: &[Effect]) -> HashMap<PathBuf, String> {
        let replaced = effects.iter().filter(|effect| effect.act == Act::Replace);
        let affected: HashSet<_> = replaced.flat_map(|effect| Path::new(&effect.path).ancestors()).collect();
        let arriving =
            effects.iter().filter(|effect| !effect.is_part && affected.contains(Path::new(&effect.path)));
        let fingerprinted = |source: &Path| {
            let place = self.rules(source).resolve_recorded(source).ok()?;
            Some((source.to_owned(), fingerprint::by_names_and_times(&Disk::REAL, &place).ok()?))
        };
        arriving.filter_map(|effect| fingerprinted(effect.from.as_ref()?.as_ref())).collect()
    }

    /// Fails if `source` is about to replace something, and is no longer what the person was shown.
    pub(crate) fn require_source_as_shown(&self, source: &Place) -> Result<()> {
        let Some(shown) = locked(&self.context.consent).replacement_as_shown(source.path()) else {
            return Ok(());
        };
        if fingerprint::by_names_and_times(&self.disk, source)? == shown {
            Ok(())
        } else {
            Err(changed_since_shown(source))
        }
    }

    fn proposal(&self, effects: &[Effect], rehearsal: &Arc<Rehearsal>) -> Proposal {
        let main = || effects.iter().filter(|effect| !effect.is_part && effect.act != Act::Undo);
        let mut details = Vec::from_iter(main().take(MOST_DETAILS).map(effects::line));
        if let more @ 1.. = main().skip(MOST_DETAILS).count() {
            details.push(format!("And {} more.", words::grouped(more as u64)));
        }
        let undoing =
            effects.iter().find(|effect| effect.act == Act::Undo).and_then(|undo| undo.subject.as_ref());
        let differences = self.differences(effects, &Disk::rehearsing(rehearsal.clone()));
        Proposal {
            actor: self.context.caller.actor.clone(),
            summary: undoing.map(|what| format!("undo {what}, and so ")).unwrap_or_default()
                + &effects::would_happen(effects),
            details,
            diff: differences.iter().flat_map(|difference| difference.comparison.lines.clone()).collect(),
            effects: effects.iter().filter(|effect| effect.act != Act::Undo).cloned().collect(),
            differences,
            ..Proposal::default()
        }
    }

    /// Between each file as it is and as it would be at the end. Those that would lose text come first.
    fn differences(&self, effects: &[Effect], afterwards: &Disk) -> Vec<Difference> {
        let files = || effects.iter().filter(|effect| !effect.is_part && !effect.is_folder);
        let losing = files().filter(|effect| {
            matches!(effect.act, Act::Replace | Act::Edit)
                || (effect.act == Act::Restore && effect.before.is_some())
        });
        let gaining = files().filter(|effect| matches!(effect.act, Act::Append | Act::Create));
        let (started, mut differences) = (Instant::now(), Vec::<Difference>::new());
        for Effect { path, .. } in losing.chain(gaining) {
            if differences.len() == MOST_DIFFERENCES || started.elapsed() > TIME_FOR_DIFFERENCES {
                break;
            }
            if differences.iter().all(|known| known.path != *path) {
                let comparison = self
                    .difference(path, afterwards)
                    .unwrap_or_else(|error| super::versions::without_lines(&error));
                differences.push(Difference { path: path.clone(), comparison });
            }
        }
        differences
    }

    fn difference(&self, path: &str, afterwards: &Disk) -> Result<Comparison> {
        let place = self.resolve(path, Link::Keep)?;
        let text = |bytes: &[u8]| self.text_to_show(Opened::bytes_named(bytes.to_vec(), path)?);
        let after = match afterwards.held(&place) {
            Held::Appended(bytes) => return Ok(diff::comparison("", &text(&bytes)?)),
            Held::Bytes(bytes) => text(&bytes)?,
            Held::Real(source) => self.text_to_show(Opened::file_named(&own_place(&source)?, path)?)?,
            Held::Unknown => return Ok(diff::note("What it would hold cannot be shown beforehand.")),
        };
        let is_there = place.try_stat()?.is_some_and(|stat| stat.kind == Kind::File);
        let before = if is_there { self.text_to_show(Opened::file(&place)?)? } else { String::new() };
        Ok(diff::comparison(&before, &after))
    }

    fn ask(&self, proposal: Proposal) -> Result<()> {
        let request = format!("The person's yes is needed to {}", proposal.summary);
        let Some(approver) = &self.engine.setup.approver else {
            let cause = format!("{request}, and the Porchlight app is not running to ask them");
            return Err(not_approved(&cause, "It needed your yes, and Porchlight was not open to ask."));
        };
        let time = fault::time_to_answer().unwrap_or(TIME_TO_ANSWER);
        let deadline = Instant::now() + time.saturating_sub(self.watch().control.elapsed());
        let is_wanted = || {
            let waited = self.watch().control.elapsed().as_secs();
            self.watch().control.progress(|| crate::Progress {
                message: "Waiting for the person's yes".into(),
                done: waited,
                total: None,
            });
            self.check().is_ok()
        };
        let answer = approver.ask(proposal, deadline, &is_wanted);
        self.check().and_then(|()| self.watch().check_settings())?;
        match answer {
            Some(Answer::AllowOnce | Answer::AllowForAnHour) => Ok(()),
            Some(Answer::Deny) => Err(not_approved(&format!("{request}, and they said no"), "You said no.")),
            None => Err(not_approved(
                &format!("{request}, and they did not answer in 40 seconds"),
                "It needed your yes, and no answer came in 40 seconds.",
            )),
        }
    }

    /// The "ask first" folder that decides for `path`.
    fn asking_folder(&self, path: &Path) -> Option<&Path> {
        let asking = self
            .folders()
            .iter()
            .filter(|folder| folder.access == Access::Ask)
            .map(|folder| folder.path.as_path());
        let holder = asking
            .filter(|folder| folded(path).starts_with(folded(folder)))
            .max_by_key(|folder| folder.as_os_str().len())?;
        (self.rules(path).access(path) == Access::Ask).then_some(holder)
    }

    fn has_standing_yes(&self, folder: &Path) -> bool {
        let approver = self.engine.setup.approver.as_ref();
        approver.is_some_and(|approver| approver.has_standing_yes(&self.context.caller.actor, folder))
    }
}

impl Operation<'_> {
    /// Before what is at `place` is lost: a yes covers only what the person was shown.
    pub(super) fn require_as_shown(&self, place: &Place) -> Result<()> {
        let shown = locked(&self.call.context.consent)
            .as_shown(place.path())
            .filter(|_| self.disk.rehearsal().is_none());
        let is_ours = || {
            self.made
                .borrow()
                .iter()
                .flat_map(|(made, ..)| made.step.locations())
                .any(|at| at.path.starts_with(place.path()) || place.path().starts_with(&at.path))
        };
        let is_as_shown = match shown {
            None => true,
            Some(Shown::Harmless) => false,
            Some(Shown::Contents(shown)) => fingerprint::of(self.disk, place)? == shown,
            Some(Shown::Outline(shown)) => fingerprint::by_names_and_times(self.disk, place)? == shown,
        };
        if is_as_shown || is_ours() {
            return Ok(());
        }
        Err(changed_since_shown(place))
    }
}

fn changed_since_shown(place: &Place) -> Error {
    not_covered(place, "changed while the person was being asked", "changed while you were being asked")
}

/// A copy changes nothing where it comes from.
fn changed_paths(effect: &Effect) -> impl Iterator<Item = &Path> {
    let from = effect.from.iter().filter(|_| effect.act == Act::Move);
    from.chain([&effect.path]).filter(|path| effect.act.is_a_change() && !path.is_empty()).map(Path::new)
}

fn folded(path: &Path) -> PathBuf {
    crate::names::folded(&path.to_string_lossy()).into()
}

fn not_covered(place: &Place, for_assistant: &str, for_person: &str) -> Error {
    let message = format!(
        "{} {for_assistant}, so their yes does not cover it, and it was left alone. Look at it again; a new call asks them anew.",
        place.path().display()
    );
    Error::refused(Code::NotCovered, message, "Your yes did not cover it.")
        .told(format!("{} {for_person}, so it was left alone.", words::name(place.path())), "")
}

fn not_approved(cause: &str, why: &'static str) -> Error {
    let message = format!(
        "{cause}. Nothing was changed. Tell the person, and try again only if they want it and have Porchlight open."
    );
    Error::refused(Code::NotApproved, message, why)
}
