//! Searches a folder by name, by size and date, and by what files say.
//!
//! Start at [`Call::find`]. The work is parallel, but results come in name order, so that a search
//! can be continued where its reply was cut.

mod condition;
mod content;
mod duplicates;
mod gaps;

use std::cmp::Reverse;
use std::ops::{Range, RangeInclusive};
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, mpsc};
use std::time::{Duration, Instant};

use porchlight_sandbox::{Entry, Kind, Link, Place, special};
use rayon::prelude::*;

pub use condition::{Condition, TextAttribute, kind_name};
pub use content::{ContentPattern, Line, Lines};
pub use duplicates::wasted_bytes;
pub use gaps::Gaps;

use crate::extract::Missing;
pub use crate::patterns::{Excludes, NamePattern};
use crate::read::LocalDetails;
use crate::source::Opened;
pub use crate::text::pattern::Pattern;
use crate::{Call, Error, Result, locked};
use porchlight_api::{Act, Effect};

/// Small batches stop soon after the limit is reached, and large ones keep every core busy. They
/// grow for as long as each is [`QUICK`].
const BATCH: RangeInclusive<u64> = 256..=2048;
const QUICK: Duration = Duration::from_millis(25);
/// Each entry of a batch holds its folder open.
const MOST_FOLDERS_IN_A_BATCH: usize = 48;
const LINES_OF_EACH_FILE: Range<usize> = 0..5;
/// How long past its time a search may take to stop by itself, before it is left behind.
const GRACE: Duration = Duration::from_secs(4);

/// Every part must hold.
#[derive(Clone, Debug, Default)]
pub struct Query {
    pub depth: usize,
    pub kind: Option<Kind>,
    pub names: Vec<NamePattern>,
    pub excludes: Excludes,
    pub conditions: Vec<Condition>,
    pub contents: Vec<ContentPattern>,
    pub arrangement: Arrangement,
    /// The search may stop once it has more than this many, unless it must see all to arrange them.
    pub enough: usize,
    /// Which of its matching lines to keep, if what is searched is one file.
    pub lines_of_one_file: Range<usize>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub enum Arrangement {
    /// By path.
    #[default]
    AsFound,
    Name,
    LargestFirst,
    NewestFirst,
    Duplicates,
}

#[derive(Clone, Debug)]
pub struct Hit {
    pub details: LocalDetails,
    pub lines: Lines,
}

#[derive(Clone, Debug, Default)]
pub struct Found {
    pub folder: PathBuf,
    /// What was searched is a file in `folder`.
    pub is_one_file: bool,
    pub hits: Vec<Hit>,
    /// In place of `hits`, for [`Arrangement::Duplicates`].
    pub duplicates: Vec<Vec<Hit>>,
    /// It stopped because it had enough, so there may be more.
    pub stopped_early: bool,
    pub gaps: Gaps,
}

impl Call {
    pub fn find(&self, path: &str, query: Query) -> Result<Found> {
        self.attempt_at(Act::Search, path, Link::Follow, |folder, _| {
            if !query.contents.is_empty() && folder.stat()?.kind == Kind::File {
                return self.search_one(Entry { place: folder, kind: Kind::File, depth: 0 }, &query);
            }
            let arrangement = query.arrangement;
            let found = Arc::new(Mutex::new(Found { folder: folder.path().to_owned(), ..Found::default() }));
            // A pool of its own: a stalled disk holds threads for good, and must not hold the next search's.
            let pool =
                rayon::ThreadPoolBuilder::new().panic_handler(drop).build().map_err(Error::internal)?;
            let (sender, finished) = mpsc::channel();
            let (call, shared) = (self.clone(), found.clone());
            pool.spawn(move || drop(sender.send(call.search(&folder, &query, &shared))));
            match finished.recv_timeout(self.watch().time_left() + GRACE) {
                Ok(result) => result?,
                Err(mpsc::RecvTimeoutError::Timeout) => locked(&found).gaps.out_of_time = true,
                Err(error) => return Err(Error::internal(error)),
            }
            let mut found = std::mem::take(&mut *locked(&found));
            match arrangement {
                Arrangement::Name => {
                    found.hits.sort_by_cached_key(|hit| crate::words::name(&hit.details.path).to_lowercase())
                }
                Arrangement::LargestFirst => found
                    .hits
                    .sort_by_key(|hit| Reverse((hit.details.stat.kind == Kind::File, hit.details.stat.len))),
                Arrangement::NewestFirst => found.hits.sort_by_key(|hit| Reverse(hit.details.stat.modified)),
                Arrangement::AsFound | Arrangement::Duplicates => {}
            }
            let read = found.hits.iter().filter(|hit| hit.lines.count > 0);
            read.for_each(|hit| self.note(Effect::new(Act::Search, &hit.details.path).as_part()));
            Ok(found)
        })
    }

    fn search_one(&self, file: Entry, query: &Query) -> Result<Found> {
        let folder = file.place.path().parent().unwrap_or(file.place.path());
        let mut found = Found { folder: folder.to_owned(), is_one_file: true, ..Found::default() };
        if query.admits(&file, folder) {
            self.download_file(&file.place)?;
            let (hit, gap) = self.examine(&file, query, &query.lines_of_one_file)?;
            gap.into_iter().for_each(|gap| found.gaps.add(gap, file.place.path()));
            found.hits.extend(hit);
        }
        Ok(found)
    }

    fn search(&self, folder: &Place, query: &Query, found: &Mutex<Found>) -> Result<()> {
        let rules = self.rules(folder.root());
        let names = query.names.clone();
        let mut walk = rules
            .walk_for(folder, query.depth, move |name| names.iter().all(|pattern| pattern.may_match(name)))?;
        let (mut yielded, mut batch_size, mut walking) = (0, *BATCH.start(), true);
        while walking {
            let (started, mut batch, mut folders) = (Instant::now(), Vec::<Entry>::new(), 0);
            let full_at = yielded + walk.unwanted + batch_size;
            while yielded + walk.unwanted < full_at && folders < MOST_FOLDERS_IN_A_BATCH {
                let Some(entry) = walk.next() else {
                    walking = false;
                    break;
                };
                yielded += 1;
                if query.excludes.matches(&entry.place, folder.path()) {
                    walk.prune();
                    continue;
                }
                if is_package(&entry) && entry.depth < query.depth {
                    walk.prune();
                    locked(found).gaps.add_package(entry.place.path());
                }
                if query.admits(&entry, folder.path()) {
                    folders += usize::from(
                        batch.last().is_none_or(|last| !last.place.shares_folder_with(&entry.place)),
                    );
                    batch.push(entry);
                }
            }
            self.watch().progress("Searching", folder.path(), yielded + walk.unwanted, None)?;
            let examined: Vec<_> = batch
                .into_par_iter()
                .map(|entry| {
                    (
                        (!self.is_out_of_time()).then(|| self.examine(&entry, query, &LINES_OF_EACH_FILE)),
                        entry,
                    )
                })
                .filter(|(examined, _)| !matches!(examined, Some(Ok((None, None)))))
                .collect();
            batch_size =
                if started.elapsed() < QUICK { (batch_size * 2).min(*BATCH.end()) } else { *BATCH.start() };
            let mut found = locked(found);
            found.gaps.walk = walk.skipped.clone();
            for (examined, entry) in examined {
                match examined {
                    Some(Ok((hit, gap))) => {
                        gap.into_iter().for_each(|gap| found.gaps.add(gap, entry.place.path()));
                        found.hits.extend(hit);
                    }
                    Some(Err(error)) if error.stops_the_call() => return Err(error),
                    Some(Err(error)) if error.code == crate::Code::NotFound => {}
                    Some(Err(error)) => found.gaps.add((&error).into(), entry.place.path()),
                    None => found.gaps.out_of_time = true,
                }
            }
            found.gaps.out_of_time |= walking && self.is_out_of_time();
            found.stopped_early =
                walking && query.arrangement == Arrangement::AsFound && found.hits.len() > query.enough;
            walking &= !found.stopped_early && !found.gaps.out_of_time;
        }
        if query.arrangement == Arrangement::Duplicates {
            let (hits, mut gaps) = {
                let mut found = locked(found);
                (std::mem::take(&mut found.hits), found.gaps.clone())
            };
            let duplicates = self.group_duplicates(&rules, hits, &mut gaps);
            let mut found = locked(found);
            (found.duplicates, found.gaps) = (duplicates, gaps);
        }
        self.check()
    }

    fn examine(
        &self,
        entry: &Entry,
        query: &Query,
        kept: &Range<usize>,
    ) -> Result<(Option<Hit>, Option<Missing>)> {
        let (mut details, mut gap) = (None, None);
        if is_package(entry) && query.goes_by_size() {
            let (mut whole, (len, shortfall)) =
                (LocalDetails::of(&entry.place)?, self.total_size(&entry.place)?);
            (whole.stat.kind, whole.stat.len) = (Kind::File, len);
            (details, gap) = (Some(whole), shortfall.map(|_| Missing::Unreadable));
        }
        for condition in &query.conditions {
            let details = match &details {
                Some(known) => known,
                None => details.insert(LocalDetails::of(&entry.place)?),
            };
            if !condition.holds(details)? {
                return Ok((None, None));
            }
        }
        let mut lines = Lines::default();
        if !query.contents.is_empty() {
            let mut text = self.text_to_search(Opened::listed(entry)?)?;
            if text.summary.is_none() && text.len > self.limits().find_bytes {
                return Ok((None, Some(Missing::TooLarge)));
            }
            gap = text.missing();
            for pattern in query.contents.iter().rev() {
                lines = pattern.lines_of(
                    &mut text,
                    entry.place.path(),
                    kept.start as u64,
                    kept.len(),
                    self.watch(),
                )?;
                if lines.count == 0 {
                    return Ok((None, gap));
                }
            }
        }
        Ok((Some(Hit { details: details.map_or_else(|| LocalDetails::of(&entry.place), Ok)?, lines }), gap))
    }
}

impl Query {
    fn goes_by_size(&self) -> bool {
        self.arrangement == Arrangement::LargestFirst
            || self.conditions.iter().any(|condition| matches!(condition, Condition::Size(..)))
    }

    /// The tests that need no call to the system.
    fn admits(&self, entry: &Entry, start: &Path) -> bool {
        let needs_a_file = !self.contents.is_empty() || self.arrangement == Arrangement::Duplicates;
        let has_extension = |pattern: &ContentPattern| {
            pattern.extensions.is_empty() || pattern.extensions.contains(&entry.place.extension())
        };
        let is_asked_for = || {
            self.names.iter().any(|pattern| pattern.singles_out(&entry.place, start))
                || self
                    .conditions
                    .iter()
                    .any(|condition| condition.rules_out(&special::ordinary_twins(entry.place.name())))
        };
        self.kind.is_none_or(|kind| kind == entry.kind || (kind == Kind::File && is_package(entry)))
            && (!needs_a_file || entry.kind == Kind::File)
            && self.names.iter().all(|pattern| pattern.matches(&entry.place, start))
            && self.contents.iter().all(has_extension)
            && (entry.kind != Kind::File || !special::is_litter(entry.place.name()) || is_asked_for())
    }
}

fn is_package(entry: &Entry) -> bool {
    entry.kind == Kind::Folder && special::package(entry.place.name()).is_some()
}
