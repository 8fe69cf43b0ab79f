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

/// Takes back what `write` did if it fails or panics. rusqlite's own transaction parses BEGIN and COMMIT each
/// time, which shows in the time of a small call.
pub(crate) fn transact<T>(connection: &Connection, write: impl FnOnce() -> Result<T>) -> Result<T> {
    struct RollBackIfOpen<'c>(&'c Connection);

    impl Drop for RollBackIfOpen<'_> {
        fn drop(&mut self) {
            if !self.0.is_autocommit() {
                let _ = self.0.execute_batch("ROLLBACK");
            }
        }
    }

    run(connection, "BEGIN IMMEDIATE", [])?;
    let _open = RollBackIfOpen(connection);
    let written = write()?;
    run(connection, "COMMIT", []).map(|_| written)
}

pub(crate) fn run(connection: &Connection, sql: &str, params: impl rusqlite::Params) -> Result<usize> {
    Ok(connection.prepare_cached(sql)?.execute(params)?)
}

#[cfg(test)]
mod tests {
    use std::panic::{AssertUnwindSafe, catch_unwind};

    use super::*;

    #[test]
    fn a_transaction_that_fails_or_panics_leaves_nothing_and_the_next_one_works() {
        let db = Connection::open_in_memory().unwrap();
        db.execute_batch("CREATE TABLE numbers (number)").unwrap();
        let add = |number: i64| run(&db, "INSERT INTO numbers VALUES (?)", [number]);

        assert!(transact(&db, || add(1).and_then(|_| run(&db, "no SQL", []))).is_err());
        assert!(catch_unwind(AssertUnwindSafe(|| transact::<()>(&db, || panic!("{:?}", add(2))))).is_err());
        transact(&db, || add(3)).unwrap();
        assert_eq!(all(&db, "SELECT number FROM numbers", [], |row| row.get::<_, i64>(0)).unwrap(), [3]);
    }
}
