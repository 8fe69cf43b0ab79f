//! `history.db`: what assistants did, and how to take it back.

mod activity;
mod journal;
mod repair;
mod reversals;
mod step;

use std::path::PathBuf;
use std::sync::{Mutex, MutexGuard, PoisonError};

use rusqlite::Connection;

pub use activity::{MOST_PATHS_LISTED, Record};
pub use journal::{Journalled, Kept, Running};
pub use reversals::{Closing, Later};
pub use step::{Location, Step, Tail};

use crate::{Error, Home, Result, database};

const MIGRATIONS: &[&str] =
    &[include_str!("format_1.sql"), include_str!("format_2.sql"), include_str!("format_3.sql")];

pub struct History {
    home: Home,
    path: PathBuf,
    connection: Mutex<Connection>,
}

impl History {
    pub fn open(home: &Home) -> Result<Self> {
        let path = home.folder("history")?.join("history.db");
        // SQLite takes a file that was cut to nothing for a new one.
        if path.metadata().is_ok_and(|file| file.len() == 0) && repair::has_undo_copies(home) {
            return Err(repair::damage());
        }
        let connection = Mutex::new(database::open(home, &path, MIGRATIONS)?);
        Ok(Self { home: home.clone(), path, connection })
    }

    /// Fails if a newer Porchlight has taken the history over since this process opened it.
    pub fn check_format(&self) -> Result<()> {
        self.check_format_of(&self.connection())
    }

    fn check_format_of(&self, connection: &Connection) -> Result<()> {
        let format: usize =
            connection.prepare_cached("PRAGMA user_version")?.query_row([], |row| row.get(0))?;
        if format > MIGRATIONS.len() { Err(Error::Newer(self.path.clone())) } else { Ok(()) }
    }

    fn connection(&self) -> MutexGuard<'_, Connection> {
        self.connection.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// A transaction that survives the death of this process. A power cut may lose it, until a
    /// durable one follows.
    fn quickly<T>(&self, write: impl FnOnce(&Connection) -> Result<T>) -> Result<T> {
        self.transact(&self.connection(), write)
    }

    /// A transaction that is on the disk when this returns.
    fn durably<T>(&self, write: impl FnOnce(&Connection) -> Result<T>) -> Result<T> {
        let connection = self.connection();
        connection.execute_batch("PRAGMA synchronous = full")?;
        let written = self.transact(&connection, write);
        connection.execute_batch("PRAGMA synchronous = normal")?;
        written
    }

    /// Waits until all that was written so far is on the disk.
    pub fn flush(&self) -> Result<()> {
        // SQLite flushes only a transaction that writes something.
        self.durably(|db| Ok(db.pragma_update(None, "user_version", MIGRATIONS.len())?))
    }

    /// Moves are flushed together, with `flush`.
    fn durably_unless<T>(&self, only_moves: bool, write: impl FnOnce(&Connection) -> Result<T>) -> Result<T> {
        if only_moves { self.quickly(write) } else { self.durably(write) }
    }

    fn transact<T>(
        &self,
        connection: &Connection,
        write: impl FnOnce(&Connection) -> Result<T>,
    ) -> Result<T> {
        database::transact(connection, || self.check_format_of(connection).and_then(|()| write(connection)))
    }
}
