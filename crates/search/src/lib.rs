//! Ranks passages by their words, on tantivy. It keeps no text, and knows a passage by its number.
//!
//! Start at [`WordIndex`] and [`Snapshot`]. A passage is cut into `words`, each with its `forms`. What a person types becomes
//! a `query` of wishes, whose `spelling` may be mended, and `matching` scores those as tantivy's `clauses`.

mod amounts;
mod clauses;
mod fields;
mod files;
mod forms;
mod matching;
mod query;
mod ranking;
mod snapshot;
mod snippet;
mod spelling;
mod words;
mod writing;

use std::io;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::path::Path;

use tantivy::directory::error::{LockError, OpenWriteError};
use tantivy::store::Compressor;
use tantivy::{Index, IndexSettings, TantivyError};

use files::Files;
pub use ranking::{Asked, Filter, Ranked};
pub use snapshot::Snapshot;
pub use writing::{Passage, Writer};

pub type Result<T> = std::result::Result<T, Error>;

#[derive(Debug, thiserror::Error)]
pub enum Error {
    #[error("another process is writing to it")]
    Busy,
    #[error(transparent)]
    Disk(io::Error),
    #[error("it is damaged ({0})")]
    Damaged(String),
}

impl From<TantivyError> for Error {
    fn from(error: TantivyError) -> Self {
        use io::ErrorKind::{InvalidData, InvalidInput, NotFound, Other, UnexpectedEof};
        match error {
            TantivyError::LockFailure(LockError::LockBusy, _) => Self::Busy,
            TantivyError::IoError(cause)
            | TantivyError::LockFailure(LockError::IoError(cause), _)
            | TantivyError::OpenWriteError(OpenWriteError::IoError { io_error: cause, .. })
                if !matches!(cause.kind(), InvalidData | InvalidInput | NotFound | Other | UnexpectedEof) =>
            {
                Self::Disk(io::Error::new(cause.kind(), cause))
            }
            _ => Self::Damaged(error.to_string()),
        }
    }
}

/// tantivy trusts its files, and can panic on damaged ones.
fn guarded<T>(work: impl FnOnce() -> tantivy::Result<T>) -> Result<T> {
    Ok(catch_unwind(AssertUnwindSafe(work)).map_err(|_| Error::Damaged("it could not be read".into()))??)
}

/// For changing it. Open it anew for each change, since other processes make them too.
pub struct WordIndex(Index);

impl WordIndex {
    /// An empty one, in an empty folder.
    pub fn create(folder: &Path) -> Result<Self> {
        let settings = IndexSettings {
            docstore_compression: Compressor::None,
            docstore_compress_dedicated_thread: false,
            ..IndexSettings::default()
        };
        guarded(|| Index::create(Files::open(folder)?, fields::schema(), settings).map(Self::of))
    }

    pub fn open(folder: &Path) -> Result<Self> {
        guarded(|| Index::open(Files::open(folder)?).map(Self::of))
    }

    fn of(mut index: Index) -> Self {
        index.set_tokenizers(fields::tokenizers());
        Self(index)
    }

    /// What its last [`Writer::commit`] was given.
    pub fn label(&self) -> Result<String> {
        guarded(|| Ok(self.0.load_metas()?.payload.unwrap_or_default()))
    }

    /// Reads all of it.
    pub fn is_whole(&self) -> bool {
        guarded(|| self.0.validate_checksum()).is_ok_and(|damaged| damaged.is_empty())
    }
}
