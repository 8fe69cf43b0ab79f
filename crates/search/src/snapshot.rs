//! The index as it stands, for searching.
//!
//! Opening its files is half the time of a search, and searches come in runs. So the last snapshot is kept, but
//! only for a moment: its files count as memory, and Windows cannot delete them meanwhile.

use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::time::{Duration, SystemTime};

use tantivy::{ReloadPolicy, Searcher};

use crate::{Asked, Error, Filter, Ranked, Result, WordIndex, guarded, ranking};

pub struct Snapshot {
    searcher: Searcher,
    /// What the last [`crate::Writer::commit`] was given.
    pub label: String,
    stamp: Stamp,
}

/// The folder, and each file's name, length and time.
type Stamp = (PathBuf, Vec<(OsString, u64, Option<SystemTime>)>);

impl Snapshot {
    pub const KEPT_FOR: Duration = Duration::from_secs(3);

    pub fn of(folder: &Path) -> Result<Arc<Self>> {
        let stamp = stamp_of(folder)?;
        if let Some(known) = kept().clone().filter(|known| known.stamp == stamp) {
            return Ok(known);
        }
        Self::let_go();
        // The label is read first, so the words are at least as new as it says.
        let index = WordIndex::open(folder)?;
        let label = index.label()?;
        let reader = guarded(|| index.0.reader_builder().reload_policy(ReloadPolicy::Manual).try_into())?;
        let snapshot = Arc::new(Self { searcher: reader.searcher(), label, stamp });
        *kept() = Some(snapshot.clone());
        let own = Arc::downgrade(&snapshot);
        std::thread::spawn(move || {
            std::thread::sleep(Self::KEPT_FOR);
            kept().take_if(|known| Arc::as_ptr(known) == own.as_ptr());
        });
        Ok(snapshot)
    }

    /// Before the index's files are deleted.
    pub fn let_go() {
        kept().take();
    }

    /// Every passage that matches any of the wordings.
    pub fn rank(&self, asked: &Asked, filter: &Filter) -> Result<Ranked> {
        guarded(|| ranking::rank(&self.searcher, asked, filter))
    }
}

fn kept() -> MutexGuard<'static, Option<Arc<Snapshot>>> {
    static KEPT: Mutex<Option<Arc<Snapshot>>> = Mutex::new(None);
    KEPT.lock().unwrap_or_else(PoisonError::into_inner)
}

#[expect(clippy::disallowed_methods, reason = "the index is Porchlight's own")]
fn stamp_of(folder: &Path) -> Result<Stamp> {
    let files = std::fs::read_dir(folder).map_err(Error::Disk)?.flatten();
    let stamp = |file: std::fs::DirEntry| {
        let about = file.metadata().ok()?;
        Some((file.file_name(), about.len(), about.modified().ok()))
    };
    Ok((
        folder.to_owned(),
        files
            .filter(|file| file.path().extension().is_none_or(|end| end != "lock"))
            .filter_map(stamp)
            .collect(),
    ))
}
