use std::io;
use std::path::{Path, PathBuf};

pub type Result<T> = std::result::Result<T, Error>;

#[derive(Debug, thiserror::Error)]
pub enum Error {
    #[error(
        "Porchlight's settings in {path} are damaged ({reason}), so no folder is shared. The file has been kept. Open Porchlight to start again, or repair or move the file."
    )]
    DamagedSettings { path: PathBuf, reason: String },
    #[error(
        "{0} was written by a newer Porchlight and was left untouched. Update Porchlight, then restart the assistant."
    )]
    Newer(PathBuf),
    #[error(
        "Porchlight could not use its own file {path}: {source}. Check that the disk has room and that the folder can be written."
    )]
    Io { path: PathBuf, source: io::Error },
    #[error("Porchlight could not keep its records: {0}. Check that the disk has room, then try again.")]
    Database(#[from] rusqlite::Error),
    #[error(
        "Porchlight could not put this in its records: {0}. Give the file a plainer name, then try again."
    )]
    Record(#[from] serde_json::Error),
    #[error("Porchlight could not use its search index: {0}. Check that the disk has room, then try again.")]
    Words(#[from] porchlight_search::Error),
}

impl Error {
    /// Whether another process kept a database to itself for too long.
    pub fn is_busy(&self) -> bool {
        matches!(self, Self::Database(error) if error.sqlite_error_code() == Some(rusqlite::ErrorCode::DatabaseBusy))
            || matches!(self, Self::Words(porchlight_search::Error::Busy))
    }

    /// Whether a database file is beyond repair.
    pub fn is_damage(&self) -> bool {
        use rusqlite::ErrorCode::{DatabaseCorrupt, NotADatabase};
        matches!(self, Self::Database(error) if matches!(error.sqlite_error_code(), Some(DatabaseCorrupt | NotADatabase)))
    }
}

pub(crate) trait At<T> {
    fn at(self, path: &Path) -> Result<T>;
}

impl<T> At<T> for io::Result<T> {
    fn at(self, path: &Path) -> Result<T> {
        self.map_err(|source| Error::Io { path: path.to_owned(), source })
    }
}
