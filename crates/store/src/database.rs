//! Opens the SQLite databases, and converts values to and from their columns.

use std::path::{MAIN_SEPARATOR, Path};
use std::time::Duration;

use rusqlite::functions::FunctionFlags;
use rusqlite::types::Type;
use rusqlite::{Connection, Row, TransactionBehavior};
use serde::Serialize;
use serde::de::DeserializeOwned;

use crate::{Error, Home, Result, Words};

/// Opens the database at `path` and brings it up to date. Its format version is the number of
/// `migrations` that have been run on it.
pub(crate) fn open(home: &Home, path: &Path, migrations: &[&str]) -> Result<Connection> {
    let mut connection = Connection::open(path)?;
    connection.busy_timeout(Duration::from_secs(20))?;
    connection.set_prepared_statement_cache_capacity(48);
    connection.set_transaction_behavior(TransactionBehavior::Immediate);
    let version = |connection: &Connection| {
        connection.pragma_query_value(None, "user_version", |row| row.get::<_, usize>(0))
    };
    if version(&connection)? != migrations.len() {
        // SQLite does not wait its turn to switch to WAL mode.
        let _lock = home.lock("migration")?;
        let pending = migrations.get(version(&connection)?..).ok_or_else(|| Error::Newer(path.to_owned()))?;
        connection.pragma_update(None, "journal_mode", "wal")?;
        let transaction = connection.transaction()?;
        pending.iter().try_for_each(|migration| transaction.execute_batch(migration))?;
        transaction.pragma_update(None, "user_version", migrations.len())?;
        transaction.commit()?;
    }
    connection
        .execute_batch("PRAGMA synchronous = normal; PRAGMA fullfsync = on; PRAGMA cache_size = -512")?;
    connection.create_scalar_function("holds_words", 2, FunctionFlags::SQLITE_DETERMINISTIC, |call| {
        let words = call.get_or_create_aux(1, |typed| typed.as_str().map(Words::typed))?;
        Ok(words.are_in(call.get_raw(0).as_str().unwrap_or_default()))
    })?;
    Ok(connection)
}

/// The paths inside a folder are those that sort between these two.
pub(crate) fn below(folder: &Path) -> [String; 2] {
    let past_separator = char::from(MAIN_SEPARATOR as u8 + 1);
    [MAIN_SEPARATOR, past_separator]
        .map(|end| format!("{}{end}", folder.to_string_lossy().trim_end_matches(MAIN_SEPARATOR)))
}

/// The wire name of an enum's variant.
pub(crate) fn name_of(value: impl Serialize) -> Result<String> {
    Ok(serde_json::to_value(value)?.as_str().unwrap_or_default().to_owned())
}

pub(crate) fn named<T: DeserializeOwned>(row: &Row, column: &str) -> rusqlite::Result<T> {
    serde_json::from_value(row.get::<_, String>(column)?.into()).map_err(unreadable)
}

pub(crate) fn json<T: DeserializeOwned>(row: &Row, column: &str) -> rusqlite::Result<T> {
    serde_json::from_str(&row.get::<_, String>(column)?).map_err(unreadable)
}

fn unreadable(error: serde_json::Error) -> rusqlite::Error {
    rusqlite::Error::FromSqlConversionFailure(0, Type::Text, error.into())
}

pub(crate) fn all<T>(
    connection: &Connection,
    sql: &str,
    params: impl rusqlite::Params,
    read: impl FnMut(&Row) -> rusqlite::Result<T>,
) -> Result<Vec<T>> {
    Ok(connection.prepare_cached(sql)?.query_map(params, read)?.collect::<rusqlite::Result<_>>()?)
}

pub(crate) fn run(connection: &Connection, sql: &str, params: impl rusqlite::Params) -> Result<usize> {
    Ok(connection.prepare_cached(sql)?.execute(params)?)
}
