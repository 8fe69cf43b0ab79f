//! The steps of the background indexer. Whoever drives it watches the disk and says what changed.

use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::{Duration, Instant};

use porchlight_store::Lock;
use porchlight_store::index::{Filter, Watched};

use super::FOLLOWING_LOCK;
use super::reading::Pace;
use crate::{Engine, Result};

/// How long it reads before it looks for news of changes.
const STRETCH: Duration = Duration::from_millis(400);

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
        engine.with_index(|index| Ok(index.release(|_| true)?))?;
        Ok(Self { _lock: engine.home().lock(FOLLOWING_LOCK)?, engine })
    }

    /// The folders to watch, and for each whether the index knows that it is being followed.
    pub fn folders(&self) -> Result<Vec<(PathBuf, bool)>> {
        let (folders, watched) = (
            self.engine.unrecorded()?.indexed_folders(),
            self.engine.with_index(|index| Ok(index.watched()?))?,
        );
        let is_followed = |folder: &PathBuf| watched.iter().any(|known| known.path == *folder);
        Ok(folders.into_iter().map(|folder| (folder.clone(), is_followed(&folder))).collect())
    }

    /// Surveys a whole folder. If it `is_watched`, searches rely on [`Self::changed`] from then on.
    pub fn adopt(&self, folder: &Path, is_watched: bool) -> Result<()> {
        let (call, last_step) = (self.engine.unrecorded()?, self.engine.history()?.last_settled_step()?);
        let watched = Watched { path: folder.to_owned(), identity: call.identity(folder), last_step };
        self.engine.with_index(|index| {
            call.survey(index, folder, &|| true)?;
            index.retry_unreadable(folder)?;
            Ok(if is_watched { index.watch(&watched) } else { index.release(|known| known == folder) }?)
        })
    }

    /// Searches survey every folder themselves again.
    pub fn release(&self) -> Result<()> {
        self.engine.with_index(|index| Ok(index.release(|_| true)?))
    }

    pub fn changed(&self, paths: &[PathBuf]) -> Result<()> {
        let call = self.engine.unrecorded()?;
        self.engine.with_index(|index| {
            paths.iter().try_for_each(|path| call.survey(index, path, &|| true).map(drop))
        })
    }

    /// Reads for a moment. `false` once nothing is waiting.
    pub fn read_some(&self) -> Result<bool> {
        let (call, started) = (self.engine.unrecorded()?, Instant::now());
        let mut folders = call.indexed_folders();
        // The files of an unplugged disk are not unreadable. They wait for it.
        folders.retain(|folder| call.indexable(folder).is_ok());
        let (filter, go_on) = (Filter::within(folders), || started.elapsed() < STRETCH);
        self.engine.with_index(|index| {
            while call.read_waiting(index, &filter, Pace::Background, &go_on)? {
                if !go_on() {
                    return Ok(true);
                }
            }
            Ok(false)
        })
    }
}
