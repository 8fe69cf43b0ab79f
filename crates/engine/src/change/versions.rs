//! How files were before each change: listing, comparing and restoring those versions.

use std::io::Read;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::SystemTime;

use porchlight_api::{Act, Comparison, Effect, Version};
use porchlight_sandbox::{EARLIER_VERSION, Kind, Place, Stat, flush, set_mode};
use porchlight_store::{Journalled, Location, Step, Tail};

use super::rewrite::{damaged_copy, system_time};
use super::{Operation, Trail, appending, fingerprint, free_name, labelled_name, location, own_place};
use crate::call::{Disk, Held};
use crate::checksum::content_hash;
use crate::error::Using;
use crate::source::Opened;
use crate::text::diff;
use crate::{Call, Code, Engine, Error, Result, words};

/// The version from before an append is found by reading the file, so only the newest of those are listed.
const MOST_APPENDS_LISTED: usize = 20;

/// A file as it was before a step: the first `len` bytes of `source`.
pub(super) struct Earlier {
    source: Place,
    len: u64,
    /// What those should hash to, if that is known.
    hash: Option<String>,
    mode: u32,
    modified: SystemTime,
}

impl Earlier {
    pub fn is_sound(&self) -> bool {
        let found = || content_hash(self.source.open().ok()?.0.take(self.len)).ok();
        self.hash.is_none() || found() == self.hash
    }
}

impl Call {
    /// Puts the version from before `step` beside the file, wherever that is now, and returns the copy's path.
    pub(crate) fn restore_version(&self, step: i64) -> Result<PathBuf> {
        let step = self.engine.journalled(step)?;
        let at = step.step.at();
        let subject = format!("an earlier version of {}", words::name(&at.path));
        self.attempt(Effect { subject: Some(subject.clone()), ..Effect::new(Act::Restore, &at.path) }, |_| {
            self.atomically(|operation| {
                let trail = Trail::from(operation.history, step.id)?;
                let earlier = self.engine.earlier_version(&step, &trail)?;
                if !earlier.is_sound() {
                    return Err(damaged_copy(&at.path));
                }
                // Only a deleted file may have its own name back. Any other has a later version somewhere.
                let copy = match &step.step {
                    Step::Remove { .. } if self.engine.replaced_by(&step)?.is_none() => free_name(
                        &self.disk,
                        &self.reach(&trail.follow_folder(at, step.id))?,
                        EARLIER_VERSION,
                    )?,
                    _ => labelled_name(
                        &self.disk,
                        &self.reach(&trail.follow(at, step.id).at)?,
                        EARLIER_VERSION,
                    )?,
                };
                operation.copy_earlier_version(&earlier, &copy, Some(subject))?;
                Ok(copy.path().to_owned())
            })
        })
    }
}

impl Operation<'_> {
    pub(super) fn copy_earlier_version(
        &self,
        earlier: &Earlier,
        destination: &Place,
        subject: Option<String>,
    ) -> Result<()> {
        let Earlier { source, len, mode, modified, .. } = earlier;
        let staged = self.call.stage(destination)?;
        if let Some(rehearsal) = self.disk.rehearsal() {
            rehearsal.put(
                &staged.place,
                Held::Real(location(source)),
                Stat { len: *len, modified: *modified, ..source.stat()? },
            );
        } else {
            let copy = self.call.copy_contents(&source.open()?.0, &staged.place, destination.path(), 0)?;
            copy.set_len(*len)
                .and_then(|()| copy.set_modified(*modified))
                .and_then(|()| flush(&copy))
                .and_then(|()| set_mode(&copy, *mode))
                .using(destination)?;
        }
        self.install(
            &staged.place,
            destination,
            Effect { subject, ..Effect::new(Act::Restore, destination.path()) },
        )
    }
}

impl Engine {
    /// The earlier versions of a file that are still kept, through any moves, newest first.
    pub fn versions(&self, path: &Path) -> Result<Vec<Version>> {
        let (history, mut steps) = (self.history()?, self.steps_leading_to(path)?);
        let (trail, mut appends) =
            (Trail::from(history, steps.last().map_or(i64::MAX, |oldest| oldest.id))?, 0);
        steps.retain(|step| {
            appends += usize::from(matches!(step.step, Step::Append(_)));
            appends <= MOST_APPENDS_LISTED || !matches!(step.step, Step::Append(_))
        });
        let mut versions = Vec::new();
        for step in steps {
            if let (Ok(earlier), Some(entry)) =
                (self.earlier_version(&step, &trail), history.entry(step.entry)?)
            {
                versions.push(Version {
                    step: step.id,
                    time: entry.time,
                    actor: entry.actor,
                    summary: entry.summary,
                    bytes: earlier.len,
                });
            }
        }
        Ok(versions)
    }

    /// Every step about the file at `path`, under any name that it has had, newest first.
    fn steps_leading_to(&self, path: &Path) -> Result<Vec<Journalled>> {
        let (history, mut steps) = (self.history()?, Vec::new());
        let mut next = Some((path.to_owned(), i64::MAX));
        while let Some((path, before)) = next.take() {
            for (level, folder) in path.ancestors().enumerate() {
                for step in history.steps_at(folder)?.into_iter().filter(|step| step.id < before) {
                    if let Some(from) =
                        step.step.from().filter(|_| next.as_ref().is_none_or(|(_, id)| *id < step.id))
                    {
                        let inside = path.components().skip(folder.components().count());
                        next = Some((from.path.components().chain(inside).collect(), step.id));
                    }
                    steps.extend((level == 0).then_some(step));
                }
            }
        }
        steps.sort_by_key(|step| std::cmp::Reverse(step.id));
        steps.dedup_by_key(|step| step.id);
        Ok(steps)
    }

    pub(super) fn earlier_version(&self, journalled: &Journalled, trail: &Trail) -> Result<Earlier> {
        let whole = |kept: &Location| {
            let source = own_place(kept).ok()?;
            let stat = source.stat().ok().filter(|stat| stat.kind == Kind::File)?;
            Some(Earlier { source, len: stat.len, hash: None, mode: stat.mode, modified: stat.modified })
        };
        let found = match &journalled.step {
            Step::Rewrite { old, mode, modified, .. } => whole(&self.kept_contents(old)?).map(|earlier| {
                Earlier { hash: Some(old.clone()), mode: *mode, modified: system_time(*modified), ..earlier }
            }),
            Step::Remove { kept, .. } => whole(kept),
            // It is how a later version begins.
            Step::Append(Tail { start, short, modified, .. }) => {
                let as_it_was = |later| Earlier {
                    len: *start,
                    hash: Some(short.clone()),
                    modified: system_time(*modified),
                    ..later
                };
                self.later_versions(journalled, trail)?
                    .iter()
                    .filter_map(whole)
                    .map(as_it_was)
                    .find(Earlier::is_sound)
            }
            _ => None,
        };
        found.ok_or_else(|| {
            Error::plain(Code::CannotUndo, "No earlier version of this file is kept any more.", "")
        })
    }

    /// The file itself, and what was kept of it when it was next rewritten.
    fn later_versions(
        &self,
        Journalled { id, step, .. }: &Journalled,
        trail: &Trail,
    ) -> Result<Vec<Location>> {
        let now = trail.follow(step.at(), *id);
        let later = self.steps_leading_to(&now.at.path)?.into_iter().rev().filter(|later| later.id > *id);
        let rewritten = later
            .filter_map(|later| if let Step::Rewrite { old, .. } = later.step { Some(old) } else { None })
            .next();
        let mut versions = vec![now.deleted.map_or(now.at, |(kept, _)| kept)];
        versions.extend(rewritten.map(|hash| self.kept_contents(&hash)).transpose()?);
        Ok(versions)
    }

    pub(super) fn sound_copy(&self, hash: &str) -> Option<Place> {
        let copy = own_place(&self.kept_contents(hash).ok()?).ok()?;
        Disk::REAL.hash(&copy).is_ok_and(|found| found == hash).then_some(copy)
    }

    /// The step that put another item in the place of one that was removed.
    fn replaced_by(&self, removal: &Journalled) -> Result<Option<Journalled>> {
        let next =
            self.history()?.steps_at(&removal.step.at().path)?.into_iter().rfind(|next| next.id > removal.id);
        Ok(next.filter(|next| {
            next.entry == removal.entry && matches!(next.step, Step::Create { .. } | Step::Move { .. })
        }))
    }

    /// A file before and after one step, as lines of text.
    pub fn compare(self: &Arc<Self>, step: i64) -> Result<Comparison> {
        let (step, call) = (self.journalled(step)?, Call::by_person(self, "compare"));
        let trail = Trail::from(self.history()?, step.id)?;
        Ok(call.before_and_after(&step, &trail).unwrap_or_else(|error| without_lines(&error)))
    }

    /// The contents that a step left: kept then, or still in the file.
    fn version_left_by(&self, Journalled { id, step, .. }: &Journalled, trail: &Trail) -> Result<Place> {
        let now = trail.follow(step.at(), *id);
        let file = own_place(&now.deleted.map_or(now.at, |(kept, _)| kept));
        let found = match step {
            Step::Create { fingerprint: hash, .. } | Step::Rewrite { new: hash, .. } => {
                self.sound_copy(hash).or_else(|| {
                    file.ok().filter(|file| {
                        fingerprint::of(&Disk::REAL, file).is_ok_and(|found| found == *hash)
                            || Disk::REAL.hash(file).is_ok_and(|found| found == *hash)
                    })
                })
            }
            _ => file.ok().filter(|file| trail.is_unchanged_since(*id, file)),
        };
        found.ok_or_else(|| {
            Error::plain(
                Code::CannotUndo,
                "It has been changed since, and this version of it is not kept.",
                "",
            )
        })
    }

    fn journalled(&self, step: i64) -> Result<Journalled> {
        let unknown =
            || Error::plain(Code::InvalidParameter, "That change is not in the history.", "Choose another.");
        self.history()?.step(step)?.ok_or_else(unknown)
    }
}

impl Call {
    fn before_and_after(&self, journalled: &Journalled, trail: &Trail) -> Result<Comparison> {
        let (engine, name) = (&self.engine, words::name(&journalled.step.at().path));
        let text = |place: Place| self.text_to_show(Opened::file_named(&place, &name)?);
        let before = || text(engine.earlier_version(journalled, trail)?.source);
        let after = |step| text(engine.version_left_by(step, trail)?);
        let tail = |tail: &Tail| {
            let copy = engine.sound_copy(&tail.hash).ok_or_else(|| damaged_copy(&tail.at.path))?;
            self.text_to_show(Opened::bytes_named(appending::read_all(&copy)?, "")?)
        };
        Ok(match &journalled.step {
            Step::Create { .. } => diff::comparison("", &after(journalled)?),
            Step::Rewrite { .. } => diff::comparison(&before()?, &after(journalled)?),
            Step::Append(added) => diff::comparison("", &tail(added)?),
            Step::Cut(taken) => diff::comparison(&tail(taken)?, ""),
            Step::Remove { kept, .. } => {
                match (own_place(kept)?.try_stat()?, engine.replaced_by(journalled)?) {
                    (None, _) if trail.follow(kept, journalled.id).at != *kept => {
                        diff::note("It has been put back since.")
                    }
                    (Some(stat), _) if stat.kind == Kind::Folder => deleted_folder(&own_place(kept)?)?,
                    (_, Some(next)) => diff::comparison(&before()?, &after(&next)?),
                    (_, None) => diff::comparison(&before()?, ""),
                }
            }
            Step::Restore { .. } => diff::note("It was put back just as it was."),
            Step::Move { .. } | Step::Touch { .. } => diff::comparison("", ""),
        })
    }
}

/// Its files, as lines that were taken away.
fn deleted_folder(kept: &Place) -> Result<Comparison> {
    let (mut names, mut files) = (String::new(), 0_u64);
    Disk::REAL.visit(kept, &mut |item, stat| {
        if stat.kind != Kind::Folder {
            let name = item.path().strip_prefix(kept.path()).unwrap_or(item.path());
            names += &format!("{}\n", words::one_line(&name.to_string_lossy()));
            files += 1;
        }
        Ok(true)
    })?;
    let comparison = diff::comparison(&names, "");
    let more =
        comparison.note.clone().filter(|_| files > 0).map(|more| format!(" {more}")).unwrap_or_default();
    let note = format!(
        "The folder is kept whole, with its {}. Undo puts it back.{more}",
        words::count(files, "file")
    );
    Ok(Comparison { note: Some(note), ..comparison })
}

/// Says why there is no text to compare.
pub(super) fn without_lines(error: &Error) -> Comparison {
    match error.code {
        Code::IsFolder => diff::note("It is a folder, so there are no lines to compare."),
        Code::UnsupportedType => diff::note("It is not text, so there are no lines to compare."),
        _ => diff::note(error.problem().message),
    }
}
