//! `relevance(passages, …)`: a passage's BM25 score, as an FTS5 auxiliary function.
//!
//! FTS5's own `bm25` first runs each phrase of a query over the whole index to learn how rare it
//! is, which more than doubles the time of the slowest searches. This one is told instead: its
//! arguments say how many passages hold each of the query's last phrases. Any others count as rare.
#![expect(unsafe_code, reason = "rusqlite does not wrap FTS5's extension interface")]

use std::ffi::{c_int, c_void};
use std::ptr::null_mut;

use rusqlite::Connection;
use rusqlite::ffi::{
    self, Fts5Context, Fts5ExtensionApi, Fts5PhraseIter, fts5_api, sqlite3_context, sqlite3_value,
};

/// BM25's usual `k1` and `b`.
const SATURATION: f64 = 1.2;
const LENGTH_PENALTY: f64 = 0.75;
const NAME_COLUMN: c_int = 0;
const NAME_WEIGHT: f64 = 3.0;
const ALL_COLUMNS: c_int = -1;

pub(super) fn register(connection: &Connection) -> rusqlite::Result<()> {
    let mut api: *mut fts5_api = null_mut();
    connection
        .query_row("SELECT fts5(?)", [((&raw mut api).cast::<c_void>(), c"fts5_api_ptr")], |_| Ok(()))?;
    // SAFETY: FTS5 has left `api` null or pointed it at its interface, which lives as long as the connection.
    let code = match unsafe { api.as_ref() }.and_then(|api| api.xCreateFunction) {
        Some(create) => unsafe { create(api, c"relevance".as_ptr(), null_mut(), Some(relevance), None) },
        None => ffi::SQLITE_MISUSE,
    };
    checked(code).map_err(|code| rusqlite::Error::SqliteFailure(ffi::Error::new(code), None))
}

unsafe extern "C" fn relevance(
    api: *const Fts5ExtensionApi,
    row: *mut Fts5Context,
    answer: *mut sqlite3_context,
    count: c_int,
    arguments: *mut *mut sqlite3_value,
) {
    // SAFETY: FTS5 passes its interface, the current row and `count` arguments, all valid during this call.
    unsafe {
        let holders = (0..count as usize).map(|index| ffi::sqlite3_value_double(*arguments.add(index)));
        match score(&*api, row, holders) {
            Ok(score) => ffi::sqlite3_result_double(answer, score),
            Err(code) => ffi::sqlite3_result_error_code(answer, code),
        }
    }
}

/// # Safety
/// `row` is the one that FTS5 has just passed along with `api`.
unsafe fn score(
    api: &Fts5ExtensionApi,
    row: *mut Fts5Context,
    mut holders: impl DoubleEndedIterator<Item = f64>,
) -> Result<f64, c_int> {
    let (mut passages, mut all_words, mut words) = (0, 0, 0);
    // SAFETY: each call gets the caller's row and live locals to fill.
    let phrases = unsafe {
        checked(offered(api.xRowCount)?(row, &mut passages))?;
        checked(offered(api.xColumnTotalSize)?(row, ALL_COLUMNS, &mut all_words))?;
        checked(offered(api.xColumnSize)?(row, ALL_COLUMNS, &mut words))?;
        offered(api.xPhraseCount)?(row)
    };
    let length = f64::from(words) * passages as f64 / all_words.max(1) as f64;
    let damping = SATURATION * (1.0 - LENGTH_PENALTY + LENGTH_PENALTY * length);
    let mut score = 0.0;
    for phrase in (0..phrases).rev() {
        let (mut places, mut column, mut offset) = (Fts5PhraseIter { a: null_mut(), b: null_mut() }, 0, 0);
        let mut uses = 0.0;
        // SAFETY: as above, and `phrase` is below the count. A negative column marks the end.
        unsafe {
            checked(offered(api.xPhraseFirst)?(row, phrase, &mut places, &mut column, &mut offset))?;
            while column >= 0 {
                uses += if column == NAME_COLUMN { NAME_WEIGHT } else { 1.0 };
                offered(api.xPhraseNext)?(row, &mut places, &mut column, &mut offset);
            }
        }
        let rarity = ((passages as f64 + 1.0) / (holders.next_back().unwrap_or(1.0) + 0.5)).ln();
        score += rarity * uses * (SATURATION + 1.0) / (uses + damping);
    }
    Ok(score)
}

fn offered<Function>(function: Option<Function>) -> Result<Function, c_int> {
    function.ok_or(ffi::SQLITE_MISUSE)
}

fn checked(code: c_int) -> Result<(), c_int> {
    if code == ffi::SQLITE_OK { Ok(()) } else { Err(code) }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn ranked(expression: &str, by: &str) -> Vec<i64> {
        let connection = Connection::open_in_memory().unwrap();
        register(&connection).unwrap();
        connection
            .execute_batch(
                "CREATE VIRTUAL TABLE passages USING fts5(name, body);
                 INSERT INTO passages VALUES ('', 'rent due and more and more'), ('', 'rent due'),
                     ('rent', 'due'), ('', 'rent rent due'), ('', 'due due rent');
                 INSERT INTO passages SELECT '', 'other words' FROM passages, passages AS again",
            )
            .unwrap();
        let sql = format!("SELECT rowid FROM passages WHERE passages MATCH ? ORDER BY {by}, rowid");
        crate::database::all(&connection, &sql, [expression], |row| row.get(0)).unwrap()
    }

    #[test]
    fn it_ranks_one_word_as_the_built_in_function_does() {
        assert_eq!(ranked("rent", "-relevance(passages, 5)"), [3, 4, 2, 5, 1]);
        assert_eq!(ranked("rent", "bm25(passages, 3.0, 1.0)"), [3, 4, 2, 5, 1]);
    }

    #[test]
    fn the_rarer_word_decides_and_one_without_a_count_is_rare() {
        assert_eq!(ranked("rent AND due", "-relevance(passages, 25, 1)")[0], 5);
        assert_eq!(ranked("rent AND due", "-relevance(passages, 25)")[0], 3);
    }
}
