//! Answers a search: catches the index up, ranks passages, and owns up to what it could not see.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::{Duration, Instant};

use jiff::Timestamp;
use porchlight_api::{FolderState, IndexProgress, SearchHit};
use porchlight_sandbox::{Link, Place};
use porchlight_store::index::{Asked, Filter, Index, State, Watched};

use super::generated::may_be_generated;
use super::ranking::Picking;
use super::reading::Pace;
use super::scanning::stored_spelling;
use super::{FOLLOWING_LOCK, Indexing, Position, WORTH_A_WRITE, is_turned_on, kinds};
use crate::extract::Missing;
use crate::{Call, Code, Engine, Error, Result, words};
use porchlight_api::{Act, Effect};

/// How long a search spends on indexing first, where nothing else does it.
const CATCHING_UP_ALONE: Duration = Duration::from_secs(20);
/// The same while the background indexer is working through a backlog.
const CATCHING_UP_HELPED: Duration = Duration::from_secs(3);
/// How long it then waits for the words of what has been read.
const WAIT_FOR_WORDS: Duration = Duration::from_secs(6);
const MOST_WORDINGS: usize = 10;

#[derive(Clone, Debug, Default)]
pub struct Search {
    pub query: String,
    /// Other wordings, whose results are merged in.
    pub also: Vec<String>,
    /// The last word may be unfinished.
    pub is_typing: bool,
    pub folder: Option<String>,
    /// A kind such as "word", or an extension. Several may be separated by commas.
    pub kind: Option<String>,
    pub after: Option<Timestamp>,
    pub before: Option<Timestamp>,
    pub limit: usize,
}

#[derive(Debug, Default)]
pub struct Found {
    pub hits: Vec<(SearchHit, Position)>,
    pub has_more: bool,
    /// How many match, also beyond the limit. Only the window's search counts them.
    pub files: usize,
    /// Files with more matching passages than are given.
    pub cut_short: Vec<String>,
    pub notes: Vec<String>,
    /// How many of the notes, which come first, are on how the words were taken.
    pub remarks: usize,
}

impl Engine {
    /// The person's own search of the saved folders. Unless `thorough`, it indexes nothing but
    /// changes made through Porchlight, and so answers at once.
    pub fn search(self: &Arc<Self>, search: &Search, thorough: bool) -> Result<Found> {
        if thorough {
            let indexing = Indexing::of_saved_folders(self)?;
            self.with_index(|index| {
                indexing.indexed_folders().iter().try_for_each(|folder| {
                    indexing.scan(index, folder, &|| true).and_then(|_| Ok(index.retry_unreadable(folder)?))
                })?;
                let filter = Filter::within(indexing.indexed_folders());
                while indexing.read_waiting(index, &filter, Pace::Thorough, &|| true)?
                    || indexing.read_a_scan(index, &filter, Pace::Thorough)?
                {
                    index.take_in_words(WORTH_A_WRITE, &|| true)?;
                }
                index.check_words()?;
                index.take_in_words(1, &|| true)?;
                Ok(())
            })?;
        }
        let indexing = Indexing::of_saved_folders(self)?;
        let folder = search
            .folder
            .as_deref()
            .map(|folder| indexing.sandbox.resolve(folder, Link::Follow))
            .transpose()?;
        indexing.search_index(search, folder, thorough)
    }

    fn indexed(&self) -> Result<Filter> {
        let folders = self
            .settings()?
            .folders
            .into_iter()
            .flatten()
            .filter(|folder| folder.indexed)
            .map(|folder| folder.path);
        Ok(Filter::within(folders.collect()))
    }

    /// How many files have scanned pages that were not looked at for text, and how many more have such pictures.
    pub(crate) fn unread_scans(&self) -> Result<(u64, u64)> {
        let filter = self.indexed()?;
        let unread = self.with_index(|index| Ok(index.unread(&filter)?))?;
        let count =
            |wanted| unread.iter().filter(|(state, ..)| *state == wanted).map(|(_, count, _)| count).sum();
        Ok((count(State::Scanned), count(State::Picture)))
    }

    pub fn index_progress(&self) -> Result<IndexProgress> {
        let filter = self.indexed()?;
        let sandbox = self.sandbox(&crate::Scope::Saved, &self.settings()?)?;
        self.with_index(|index| {
            let mut progress = IndexProgress { problem: self.indexing_problem(), ..index.progress(&filter)? };
            for folder in sandbox
                .folders()
                .iter()
                .filter(|folder| progress.waiting > 0 && folder.state() != FolderState::Ready)
            {
                let waiting = index.waiting(&Filter::within(vec![folder.path.clone()]), true, 1)?;
                progress.away.extend(waiting.first().map(|_| folder.path.to_string_lossy().into_owned()));
            }
            Ok(progress)
        })
    }
}

impl Call {
    pub fn search_documents(&self, search: &Search) -> Result<Found> {
        self.attempt(
            Effect::on(
                Act::Search,
                format!("your documents for “{}”", words::clipped(search.query.trim(), 100)),
            ),
            |_| {
                let folder =
                    search.folder.as_deref().map(|folder| self.resolve(folder, Link::Follow)).transpose()?;
                let indexing = Indexing {
                    engine: &self.engine,
                    sandbox: self.rules(Path::new("")),
                    settings: self.context.settings.clone(),
                    watch: self.context.watch.clone(),
                };
                let found = indexing.search_index(search, folder, true)?;
                let paths = BTreeSet::from_iter(found.hits.iter().map(|(hit, _)| &hit.path));
                paths.into_iter().for_each(|path| self.note(Effect::new(Act::Search, path).as_part()));
                Ok(found)
            },
        )
    }
}

impl Indexing<'_> {
    fn search_index(&self, search: &Search, folder: Option<Place>, may_wait: bool) -> Result<Found> {
        let mut wordings: Vec<&str> = Vec::new();
        for wording in [&search.query].into_iter().chain(&search.also).map(|wording| wording.trim()) {
            wordings.extend((!wording.is_empty() && !wordings.contains(&wording)).then_some(wording));
        }
        if wordings.len() > MOST_WORDINGS {
            return Err(Error::invalid(format!(
                "`also` takes at most {} wordings. Give fewer.",
                MOST_WORDINGS - 1
            )));
        }
        let mut notes = Vec::new();
        if wordings.is_empty() {
            return Err(Error::invalid("The query is empty. Give a few words to look for.")
                .told("No words were given to look for.", ""));
        }
        let filter = self.filter(search, folder, &mut notes)?;
        self.engine.with_index(|index| {
            let mut notes = notes.clone();
            match self.catch_up(index, &filter, may_wait, &mut notes) {
                Err(error) if error.code == Code::Busy => notes.push(
                    "The index is being reorganised, so recent changes may be missing. Search again shortly."
                        .into(),
                ),
                caught_up => caught_up?,
            }
            let mut picking = Picking {
                indexing: self,
                within: &filter.within,
                limit: search.limit,
                takes_stale: false,
                stale: BTreeSet::new(),
            };
            // Only the window says how many files match, which takes finding them all.
            let mut enough = if may_wait { search.limit } else { usize::MAX };
            let mut found = loop {
                let (started, is_typing) = (Instant::now(), search.is_typing);
                let asked = Asked { wordings: &wordings, is_typing, file_of: Index::file_of, enough };
                let (ranked, is_current) =
                    index.rank(&asked, &filter, &|| started.elapsed() < WAIT_FOR_WORDS)?;
                let (is_cut, found) =
                    (ranked.is_cut, picking.pick(index, ranked, wordings.len(), !may_wait)?);
                if is_cut && !found.has_more {
                    enough = usize::MAX;
                    continue;
                }
                if picking.stale.is_empty() || picking.takes_stale {
                    notes.extend((!is_current).then(|| {
                        "The index is being rebuilt, so some files are missing. Search again shortly.".into()
                    }));
                    break found;
                }
                self.refresh(index, std::mem::take(&mut picking.stale))?;
                picking.takes_stale = true;
            };
            notes.extend(
                index
                    .unread(&filter)?
                    .into_iter()
                    .filter_map(|(state, count, example)| self.gap(state, count, &example)),
            );
            found.notes.extend(notes);
            Ok(found)
        })
    }

    fn filter(&self, search: &Search, chosen: Option<Place>, notes: &mut Vec<String>) -> Result<Filter> {
        if self.folders().is_empty() {
            return Err(porchlight_sandbox::Error::NothingShared.into());
        }
        let mut within: Vec<PathBuf> = chosen
            .iter()
            .map(|place| place.stat().map(|_| stored_spelling(place.path())))
            .collect::<std::result::Result<_, _>>()?;
        for folder in self
            .folders()
            .iter()
            .filter(|folder| chosen.as_ref().is_none_or(|chosen| folder.path.starts_with(chosen.path())))
        {
            if folder.state() != FolderState::Ready {
                notes
                    .push(format!("{} cannot be opened now, so it was not searched.", folder.path.display()));
            } else if !within.contains(&folder.path) {
                within.push(folder.path.clone());
            }
        }
        for left_out in within.extract_if(.., |path| {
            !is_turned_on(&self.settings, path) || matches!(self.indexable(path), Ok(None))
        }) {
            notes.push(format!("{} is left out of the index, so it was not searched.", left_out.display()));
        }
        let kinds = search.kind.iter().flat_map(|kinds| kinds.split(','));
        let extensions = kinds.flat_map(kinds::extensions_of).take(100).collect();
        let modified = search.after.map_or(i64::MIN, Timestamp::as_millisecond)
            ..=search.before.map_or(i64::MAX, Timestamp::as_millisecond);
        Ok(Filter { within, extensions, modified })
    }

    fn catch_up(
        &self,
        index: &mut Index,
        filter: &Filter,
        may_wait: bool,
        notes: &mut Vec<String>,
    ) -> Result<()> {
        let started = Instant::now();
        let is_followed = self.engine.home().try_lock(FOLLOWING_LOCK)?.is_none();
        let mut watched = if is_followed { index.watched()? } else { Vec::new() };
        let is_ours = |path: &Path| self.folders().iter().any(|folder| folder.path == path);
        for replaced in watched
            .extract_if(.., |folder| is_ours(&folder.path) && self.identity(&folder.path) != folder.identity)
        {
            index.release(|folder| folder == replaced.path)?;
            self.engine.home().signal(porchlight_api::Topic::Settings);
        }
        if let Some(problem) = self.engine.indexing_problem().filter(|_| is_followed) {
            notes.push(problem.message);
        }
        if may_wait {
            index.retry_due()?;
        }
        let mut patience = CATCHING_UP_HELPED;
        for path in &filter.within {
            let covers = |folder: &&Watched| {
                path.strip_prefix(&folder.path).is_ok_and(|below| !below.iter().any(may_be_generated))
            };
            // The watcher hears of a change a moment after it is made, and the journal before.
            // Without a journal that can be read, the folder is looked through.
            let journalled = |folder: &Watched| {
                let history = self.engine.history().ok()?;
                history.last_settled_step().ok().zip(history.steps_after(folder.last_step).ok())
            };
            match watched.iter().find(covers).and_then(|folder| Some((folder, journalled(folder)?))) {
                Some((Watched { path: folder, last_step, .. }, (settled, steps))) => {
                    let changed =
                        steps.iter().flat_map(|step| step.step.locations()).map(|at| at.path.clone());
                    self.refresh(index, changed.filter(|changed| changed.starts_with(path)).collect())?;
                    if folder == path && settled > *last_step {
                        index.advance(folder, settled)?;
                    }
                }
                None => {
                    patience = CATCHING_UP_ALONE;
                    let limit = if may_wait { CATCHING_UP_ALONE / 2 } else { Duration::from_secs(1) };
                    if !self.scan(index, path, &|| started.elapsed() < limit)? {
                        notes.push(format!("Not all of {} has been looked through yet. Keep the Porchlight app open to finish, or search a smaller folder.", path.display()));
                    }
                }
            }
        }
        let go_on = || may_wait && started.elapsed() < patience;
        // Scans are slow, so they are left to the app if it follows these folders.
        let reads_scans = patience == CATCHING_UP_ALONE;
        while go_on()
            && (self.read_waiting(index, filter, Pace::Foreground, &go_on)?
                || reads_scans && self.read_a_scan(index, filter, Pace::Foreground)?)
        {
            index.take_in_words(WORTH_A_WRITE, &go_on)?;
            self.watch.progress(
                "Indexing",
                "your documents".as_ref(),
                started.elapsed().as_millis() as u64,
                None,
            )?;
        }
        Ok(())
    }

    /// Indexes these files and folders now.
    fn refresh(&self, index: &mut Index, paths: BTreeSet<PathBuf>) -> Result<()> {
        let go_on = || self.watch.control.elapsed() < CATCHING_UP_ALONE;
        paths.iter().try_for_each(|path| self.scan(index, path, &go_on).map(drop))?;
        for some in Vec::from_iter(paths).chunks(100) {
            while go_on()
                && self.read_waiting(index, &Filter::within(some.to_vec()), Pace::Foreground, &go_on)?
            {
            }
        }
        Ok(())
    }

    fn gap(&self, state: State, count: u64, example: &str) -> Option<String> {
        let (files, extractor) = (words::count(count, "file"), &self.engine.extractor);
        if state == State::Picture {
            return Some(match extractor.reads_scans() {
                true => format!("Pictures not yet looked at for text: {files}. Search again shortly."),
                false => format!(
                    "Any text in pictures was not searched: {files}. Reading scans can be turned on in Porchlight's Settings."
                ),
            });
        }
        let named = self
            .sandbox
            .reveals(example.as_ref())
            .then(|| format!(": {example}{}", if count > 1 { ", …" } else { "" }));
        if state == State::Generated {
            return Some(format!(
                "Left out, as made by a programmer's tools, {}{}. Share such a folder by itself to search it.",
                words::count(count, "folder"),
                named.unwrap_or_default()
            ));
        }
        let Some(why) = Missing::stored_as(state).map(Missing::reason) else {
            return Some(format!("Not yet indexed: {files}. Search again shortly."));
        };
        let advice =
            if state == State::Scanned { format!(" {}", extractor.advice_on_scans()) } else { String::new() };
        Some(format!("Contents not fully searched in {files} ({why}){}.{advice}", named.unwrap_or_default()))
    }
}
