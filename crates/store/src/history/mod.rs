//! `history.db`: what assistants did, and how to take it back.

mod activity;
mod journal;
mod step;

use std::sync::{Mutex, MutexGuard, PoisonError};

use rusqlite::{Connection, Transaction};

pub use activity::Record;
pub use journal::{Journalled, Kept, Running};
pub use step::{Location, Step};

use crate::{Home, Result, database};

const MIGRATIONS: &[&str] = &[include_str!("schema.sql")];

pub struct History {
    home: Home,
    connection: Mutex<Connection>,
}

impl History {
    pub fn open(home: &Home) -> Result<Self> {
        let connection = database::open(home, &home.folder("history")?.join("history.db"), MIGRATIONS)?;
        Ok(Self { home: home.clone(), connection: Mutex::new(connection) })
    }

    fn connection(&self) -> MutexGuard<'_, Connection> {
        self.connection.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// A transaction that survives the death of this process. A power cut may lose it, until a
    /// durable one follows.
    fn quickly<T>(&self, write: impl FnOnce(&Transaction) -> Result<T>) -> Result<T> {
        transact(&mut self.connection(), write)
    }

    /// A transaction that is on the disk when this returns.
    fn durably<T>(&self, write: impl FnOnce(&Transaction) -> Result<T>) -> Result<T> {
        let mut connection = self.connection();
        connection.execute_batch("PRAGMA synchronous = full")?;
        let written = transact(&mut connection, write);
        connection.execute_batch("PRAGMA synchronous = normal")?;
        written
    }
}

fn transact<T>(connection: &mut Connection, write: impl FnOnce(&Transaction) -> Result<T>) -> Result<T> {
    let transaction = connection.transaction()?;
    let written = write(&transaction)?;
    transaction.commit()?;
    Ok(written)
}
