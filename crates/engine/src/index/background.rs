//! The steps of the background indexer. Whoever drives it watches the disk and says what changed.

use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::{Duration, Instant};

use porchlight_api::{Problem, Topic};
use porchlight_store::Lock;
use porchlight_store::index::{Filter, Index, Watched};

use super::reading::Pace;
use super::{FOLLOWING_LOCK, Indexing, WORTH_A_WRITE};
use crate::{Engine, Error, Result};

/// How long it reads before it looks for news of changes.
const STRETCH: Duration = Duration::from_millis(400);

/// The indexer's two threads. Each has a file for what last went wrong, which is empty while all is well.
#[derive(Clone, Copy)]
pub enum Duty {
    Following,
    Reading,
}

impl Duty {
    fn file(self) -> &'static str {
        match self {
            Self::Following => "index-following-problem",
            Self::Reading => "index-reading-problem",
        }
    }
}

impl Engine {
    pub(super) fn indexing_problem(&self) -> Option<Problem> {
        let problem = |duty: Duty| serde_json::from_slice(&self.home().read(duty.file()).ok()??).ok();
        problem(Duty::Following).or_else(|| problem(Duty::Reading))
    }
}

/// There is one at a time for a state folder.
pub struct Indexer {
    engine: Arc<Engine>,
    _lock: Lock,
}

impl Indexer {
    /// Waits for any other to end.
    pub fn start(engine: Arc<Engine>) -> Result<Self> {
        let _starting = engine.home().lock("index-starting")?;
        drop(engine.home().lock(FOLLOWING_LOCK)?);
        // What the last one followed has not been followed since.
        engine.with_index(|index| Ok(index.release(|_| true).and_then(|()| index.check_words())?))?;
        engine.forget_lost_scans()?;
        Ok(Self { _lock: engine.home().lock(FOLLOWING_LOCK)?, engine })
    }

    /// The folders to watch, and for each whether the index knows that it is being followed.
    pub fn folders(&self) -> Result<Vec<(PathBuf, bool)>> {
        let (folders, watched) = (
            Indexing::of_saved_folders(&self.engine)?.indexed_folders(),
            self.engine.with_index(|index| Ok(index.watched()?))?,
        );
        let is_followed = |folder: &PathBuf| watched.iter().any(|known| known.path == *folder);
        Ok(folders.into_iter().map(|folder| (folder.clone(), is_followed(&folder))).collect())
    }

    /// Scans a whole folder. If it `is_watched`, searches rely on [`Self::changed`] from then on.
    pub fn adopt(&self, folder: &Path, is_watched: bool) -> Result<()> {
        let (indexing, last_step) =
            (Indexing::of_saved_folders(&self.engine)?, self.engine.history()?.last_settled_step()?);
        let watched = Watched { path: folder.to_owned(), identity: indexing.identity(folder), last_step };
        self.engine.with_index(|index| {
            indexing.scan(index, folder, &|| true)?;
            index.retry_unreadable(folder)?;
            Ok(if is_watched { index.watch(&watched) } else { index.release(|known| known == folder) }?)
        })
    }

    /// Searches scan every folder themselves again.
    pub fn release(&self) -> Result<()> {
        self.engine.with_index(|index| Ok(index.release(|_| true)?))
    }

    pub fn changed(&self, paths: &[PathBuf]) -> Result<()> {
        let indexing = Indexing::of_saved_folders(&self.engine)?;
        self.engine.with_index(|index| {
            paths.iter().try_for_each(|path| indexing.scan(index, path, &|| true).map(drop))
        })
    }

    /// Reads for a moment. `false` once nothing is waiting.
    pub fn read_some(&self) -> Result<bool> {
        let (indexing, started) = (Indexing::of_saved_folders(&self.engine)?, Instant::now());
        let mut folders = indexing.indexed_folders();
        // The files of an unplugged disk are not unreadable. They wait for it.
        folders.retain(|folder| indexing.indexable(folder).is_ok());
        let (filter, go_on) = (Filter::within(folders), || started.elapsed() < STRETCH);
        self.engine.with_index(|index| {
            index.retry_due()?;
            while indexing.read_waiting(index, &filter, Pace::Background, &go_on)? {
                if !go_on() {
                    take_in_words(index, WORTH_A_WRITE)?;
                    return Ok(true);
                }
            }
            if !take_in_words(index, 1)? {
                return Ok(true);
            }
            indexing.read_a_scan(index, &filter, Pace::Background)
        })
    }

    /// How long until a file that could not be read is due another try.
    pub fn time_to_next_retry(&self) -> Result<Option<Duration>> {
        let due = self.engine.with_index(|index| Ok(index.next_retry()?))?;
        Ok(due.map(|due| Duration::from_millis((due - porchlight_store::now()).max(0).unsigned_abs())))
    }

    /// Has the window and searches say that `duty` has failed, or with `None` that it works again.
    pub fn report(&self, duty: Duty, error: Option<&Error>) {
        let mut problem = error.map(Error::problem);
        if let Some(problem) = &mut problem {
            tracing::warn!(error = problem.message, "indexing failed");
            problem
                .message
                .insert_str(0, "Getting files ready for searching has stopped, and is tried again. ");
        }
        let (home, report) = (
            self.engine.home(),
            problem.and_then(|problem| serde_json::to_vec(&problem).ok()).unwrap_or_default(),
        );
        if home.read(duty.file()).ok().flatten().unwrap_or_default() != report
            && home.write(duty.file(), &report).is_ok()
        {
            home.signal(Topic::Index);
        }
    }
}

/// For a stretch of its own, since reading has used up the last.
fn take_in_words(index: &Index, least: i64) -> Result<bool> {
    let started = Instant::now();
    Ok(index.take_in_words(least, &|| started.elapsed() < STRETCH)?)
}
