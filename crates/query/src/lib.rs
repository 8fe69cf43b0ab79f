//! Answers one SQL query about the tables in some files. Nothing here touches a file or the network.
//!
//! Start at [`run`] or [`describe`]. Tables of one name are stacked, the columns that the query reads are
//! loaded into a database in memory, and SQLite is allowed nothing but to select from those.

mod answer;
mod database;
mod functions;
mod stack;

use std::time::Duration;

pub use answer::{Answer, Field};
use database::Database;
use porchlight_convert::records::Table;
use serde::{Deserialize, Serialize};
use stack::Stack;

/// How many rows of each table a description shows.
const SAMPLE_ROWS: u64 = 5;

pub struct Source<'a> {
    /// What the query calls it.
    pub name: String,
    /// What the `_file` column says.
    pub file: String,
    pub table: Table<'a>,
}

#[derive(Clone, Debug, PartialEq, thiserror::Error)]
pub enum Error {
    /// A corrected request would work.
    #[error("{0}")]
    Invalid(String),
    /// It took too much time or memory, and was stopped.
    #[error("{0}")]
    Runaway(String),
}

pub struct Limits {
    pub time: Duration,
    /// How many rows are kept. The rest are only counted.
    pub rows: usize,
}

#[derive(Debug, Serialize, Deserialize)]
pub struct Description {
    pub name: String,
    /// Each file, with where its table is and how long.
    pub files: Vec<String>,
    /// Each like `"Paid out" number, 3 empty`.
    pub columns: Vec<String>,
    /// Its first rows, and all that is to be known of its columns.
    pub sample: Answer,
}

pub fn run(sources: &[Source], sql: &str, limits: &Limits) -> Result<Answer, Error> {
    if let Some(message) = functions::unknown_date_code(sql) {
        return Err(Error::Invalid(message));
    }
    let mut stacks = Stack::all(sources);
    let mut database = Database::with_tables(&stacks)?;
    database.mark_columns_read(sql, &mut stacks)?;
    if let Some(ambiguity) = stacks.iter().flat_map(Stack::ambiguities).next() {
        return Err(Error::Invalid(ambiguity));
    }
    stacks.iter().try_for_each(|stack| database.load(stack, u64::MAX))?;
    let mut notes = Vec::new();
    for stack in &stacks {
        notes.extend(stack.notes());
        let new: Vec<_> = stack.pitfalls(sql).filter(|pitfall| !notes.contains(pitfall)).collect();
        notes.extend(new);
    }
    Ok(Answer { notes, ..database.select(sql, limits)? })
}

pub fn describe(sources: &[Source], time: Duration) -> Result<Vec<Description>, Error> {
    let mut stacks = Stack::all(sources);
    let mut database = Database::with_tables(&stacks)?;
    let describe = |stack: &mut Stack| {
        stack.read_all();
        // A few rows of each file show how they differ.
        database.load(stack, (SAMPLE_ROWS / stack.sources.len() as u64).max(2))?;
        let sample = database.select(
            &format!("SELECT * FROM {}", stack::quoted(&stack.name)),
            &Limits { time, rows: 3 * SAMPLE_ROWS as usize },
        )?;
        Ok(Description {
            name: stack::spelled(&stack.name),
            files: stack.files(),
            columns: stack.described_columns(),
            sample: Answer { notes: stack.ambiguities().chain(stack.notes()).collect(), ..sample },
        })
    };
    stacks.iter_mut().map(describe).collect()
}
