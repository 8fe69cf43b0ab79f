//! Finds files by what they say. Start at [`Call::search_documents`].
//!
//! Keeping the index true has two steps. A *scan* compares a folder with the index and puts what
//! has changed in line; *reading* takes files from that line. The app's background indexer does
//! both as files change, and without it each search does them first.
//!
//! Invariant: the index grants nothing. Each result passes a read's permission check when it is found.

mod background;
mod generated;
mod kinds;
mod passages;
mod ranking;
mod reading;
mod scanning;
mod search;

use std::path::{Path, PathBuf};
use std::sync::Arc;

use porchlight_sandbox::{Folder, Sandbox};
use porchlight_store::index::Index;
use porchlight_store::{Scans, Settings};

pub use background::{Duty, Indexer};
pub use passages::Position;
pub use search::{Found, Search};

use crate::watch::{Terms, Watch, check_open};
use crate::{Code, Engine, PERSON, Result, Scope};

/// Held by the background indexer, so that its claim to follow a folder ends when it does.
const FOLLOWING_LOCK: &str = "index-following";
/// While more is being read, passages wait until they are this many: each write of words has a cost of its own.
const WORTH_A_WRITE: i64 = 1200;

impl Engine {
    /// Runs `work` on the index. If that turns out to be damaged, it is thrown away and `work` starts again.
    fn with_index<T>(&self, mut work: impl FnMut(&mut Index) -> Result<T>) -> Result<T> {
        let mut attempt = || work(&mut Index::open(self.home())?);
        match attempt() {
            Err(error) if error.code == Code::DatabaseDamaged => {
                Index::discard(self.home()).map_err(Into::into).and_then(|()| attempt())
            }
            finished => finished,
        }
    }

    /// Has a file read again, although it has not changed: its password may be known now.
    pub(crate) fn index_again(&self, path: &Path) -> Result<()> {
        self.with_index(|index| Ok(index.put_in_line(path)?))?;
        self.home().signal(porchlight_api::Topic::Settings);
        Ok(())
    }

    /// What was recognised in a file is kept for a while after it has gone, in case it has only moved.
    fn forget_lost_scans(&self) -> Result<()> {
        const KEPT_MILLISECONDS: i64 = 7 * 24 * 3_600_000;
        if self.extractor.reads_scans() {
            let is_lost = |path: &str, used| {
                used < porchlight_store::now() - KEPT_MILLISECONDS && crate::real_path(path.as_ref()).is_err()
            };
            Scans::open(self.home())?.forget(is_lost)?;
        }
        Ok(())
    }

    /// Takes the `unwanted` files out of the index, leaving no trace of their words, and has `folders` scanned again.
    pub(crate) fn forget_indexed(&self, folders: &[PathBuf], unwanted: impl Fn(&str) -> bool) -> Result<()> {
        if self.extractor.reads_scans() {
            Scans::open(self.home())?.forget(|path, _| unwanted(path))?;
        }
        self.with_index(|index| {
            for folder in folders {
                // Until they have been scanned again, under the new rules.
                index.release(|watched| folder.starts_with(watched) || watched.starts_with(folder))?;
            }
            index.update(&[], &Vec::from_iter(index.paths()?.into_iter().filter(|path| unwanted(path))))?;
            // Also if nothing was taken out now: files that were deleted earlier have left words too.
            Ok(index.scrub()?)
        })?;
        self.home().signal(porchlight_api::Topic::Settings);
        Ok(())
    }
}

/// The innermost saved folder decides.
pub(crate) fn is_turned_on(settings: &Settings, path: &Path) -> bool {
    let holders = settings.folders.iter().flatten().filter(|folder| path.starts_with(&folder.path));
    holders.max_by_key(|folder| folder.path.as_os_str().len()).is_none_or(|folder| folder.indexed)
}

/// One piece of work on the index, within what an assistant may see.
struct Indexing<'a> {
    engine: &'a Engine,
    sandbox: Arc<Sandbox>,
    settings: Arc<Settings>,
    watch: Arc<Watch>,
}

impl<'a> Indexing<'a> {
    fn of_saved_folders(engine: &'a Engine) -> Result<Self> {
        let settings = Arc::new(engine.settings()?);
        let sandbox = Arc::new(engine.sandbox(&Scope::Saved, &settings)?);
        check_open(&settings, PERSON)?;
        let terms = Terms {
            home: engine.home().clone(),
            settings: settings.clone(),
            uses_saved_folders: true,
            actor: PERSON.into(),
        };
        Ok(Self { engine, sandbox, settings, watch: Arc::new(Watch::new(Arc::default(), Some(terms))) })
    }

    fn folders(&self) -> &[Folder] {
        self.sandbox.folders()
    }

    fn indexed_folders(&self) -> Vec<PathBuf> {
        self.folders()
            .iter()
            .map(|folder| folder.path.clone())
            .filter(|path| is_turned_on(&self.settings, path))
            .collect()
    }
}
