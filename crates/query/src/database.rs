//! SQLite in memory, confined to selecting from the tables that it is given.

use std::cell::Cell;
use std::collections::HashSet;
use std::sync::{Arc, Mutex, PoisonError};
use std::time::Instant;

use porchlight_convert::records::{Kind, Record, Value};
use rusqlite::config::DbConfig;
use rusqlite::hooks::{AuthAction, AuthContext, Authorization};
use rusqlite::limits::Limit;
use rusqlite::types::ValueRef;
use rusqlite::{Connection, ErrorCode, Statement};

use crate::answer::{Answer, Gathering};
use crate::stack::{self, Shared, Stack, quoted};
use crate::{Error, Limits, Source, functions};

const MEMORY_BYTES: u64 = 1 << 30;
const MAX_TEXT_BYTES: i32 = 1 << 20;
const MAX_COLUMNS: usize = 2000;
/// Running a statement costs more than the values that it inserts.
const VALUES_AT_A_TIME: usize = 256;
const STEPS_BETWEEN_LOOKS: i32 = 10_000;
/// No amount is smaller. Data that has such numbers is not tidied.
const SMALLEST_AMOUNT: f64 = 1e-4;
const ONLY_SELECT: &str = "Only one SELECT is allowed, on the given tables. To change a sheet, use edit_document; to keep a result, save_as.";

/// Each table and column, in lower case.
type Reads = Arc<Mutex<HashSet<(String, String)>>>;

pub struct Database {
    connection: Connection,
    /// The tables and their columns, for errors to list.
    schema: String,
    has_tiny_numbers: Cell<bool>,
}

impl Database {
    pub fn with_tables(stacks: &[Stack]) -> Result<Self, Error> {
        if let Some(wide) = stacks.iter().find(|stack| stack.columns.len() > MAX_COLUMNS) {
            return Err(Error::Invalid(format!(
                "The table {} has more than {MAX_COLUMNS} columns. Give a `range`.",
                wide.name
            )));
        }
        let listed = |stack: &Stack| {
            let names: Vec<String> =
                stack.columns.iter().map(|column| stack::spelled(&column.name)).collect();
            format!("{}({})", stack::spelled(&stack.name), names.join(", "))
        };
        let schema = stacks.iter().map(listed).collect::<Vec<_>>().join("; ");
        let connection = open(stacks).map_err(|error| {
            Error::Invalid(format!("The tables could not be set up: {error}. Give them other names."))
        })?;
        Ok(Self { connection, schema, has_tiny_numbers: Cell::new(false) })
    }

    /// Refuses all but a query, and finds what that reads.
    pub fn mark_columns_read(&mut self, sql: &str, stacks: &mut [Stack]) -> Result<(), Error> {
        let reads = self.guarded(sql, |_, _| Ok(()))?.1;
        let reads = reads.lock().unwrap_or_else(PoisonError::into_inner);
        // The columns that such a join compares are not reported.
        let joins_by_name = sql
            .to_lowercase()
            .split(|c: char| !c.is_alphabetic())
            .any(|word| word == "using" || word == "natural");
        for stack in stacks {
            let table = stack.name.to_lowercase();
            stack.is_read = joins_by_name || reads.iter().any(|(read, _)| *read == table);
            for column in &mut stack.columns {
                let name = column.name.to_lowercase();
                let may_be_joined = joins_by_name
                    && (sql.to_lowercase().contains(&name) || sql.to_lowercase().contains("natural"));
                column.is_read = may_be_joined || reads.contains(&(table.clone(), name));
            }
        }
        Ok(())
    }

    /// Loads the columns that are read, from up to `most` rows of each file.
    pub fn load(&self, stack: &Stack, most: u64) -> Result<(), Error> {
        if !stack.is_read {
            return Ok(());
        }
        // Rows that are only counted need a column too.
        let is_only_counted = stack.columns.iter().all(|column| !column.is_read);
        let is_loaded = |column: &&Shared| column.is_read || is_only_counted && column.name == stack::ROW;
        let columns: Vec<&Shared> = stack.columns.iter().filter(is_loaded).collect();
        let names: Vec<String> = columns.iter().map(|column| quoted(&column.name)).collect();
        let inserting = |rows: usize| {
            let row = format!("({})", vec!["?"; names.len()].join(","));
            let insert = format!(
                "INSERT INTO {}({}) VALUES {}",
                quoted(&stack.name),
                names.join(","),
                vec![row; rows].join(",")
            );
            self.connection.prepare(&insert).map_err(|error| self.explained(error))
        };
        let at_a_time = (VALUES_AT_A_TIME / columns.len()).max(1);
        let (mut many, mut one) = (inserting(at_a_time)?, inserting(1)?);
        for (index, source) in stack.sources.iter().enumerate() {
            let (mut left, mut bound) = (most.min(source.table.record_count()), 0);
            let outcome = source.table.each_record(|record| {
                let insert = if bound > 0 || left >= at_a_time as u64 { &mut many } else { &mut one };
                left = left.checked_sub(1).ok_or(None)?;
                for column in &columns {
                    bound += 1;
                    self.bind(insert, bound, &value(column, (index, source), record))?;
                }
                if bound == insert.parameter_count() {
                    bound = 0;
                    insert.raw_execute()?;
                }
                Ok(())
            });
            if let Err(Some(error)) = outcome {
                return Err(self.explained(error));
            }
        }
        Ok(())
    }

    fn bind(&self, insert: &mut Statement, number: usize, value: &Value) -> rusqlite::Result<()> {
        let value = match value {
            Value::Empty => ValueRef::Null,
            Value::Text(text) => ValueRef::Text(text.as_bytes()),
            Value::Number(number) => {
                self.has_tiny_numbers.update(|has| has || *number != 0.0 && number.abs() < SMALLEST_AMOUNT);
                ValueRef::Real(*number)
            }
        };
        insert.raw_bind_parameter(number, value)
    }

    pub fn select(&mut self, sql: &str, limits: &Limits) -> Result<Answer, Error> {
        let deadline = Instant::now() + limits.time;
        let stop = Some(move || Instant::now() > deadline);
        self.connection.progress_handler(STEPS_BETWEEN_LOOKS, stop).map_err(|error| self.explained(error))?;
        let gather = |database: &Self, statement: &mut Statement| {
            let mut gathering = Gathering::new(statement, limits.rows, !database.has_tiny_numbers.get());
            let mut rows = statement.raw_query();
            while let Some(row) = rows.next().map_err(|error| database.explained(error))? {
                gathering.add(row)?;
            }
            Ok(gathering.finish())
        };
        self.guarded(sql, gather).map(|(answer, _)| answer)
    }

    fn guarded<T>(
        &mut self,
        sql: &str,
        work: impl FnOnce(&Self, &mut Statement) -> Result<T, Error>,
    ) -> Result<(T, Reads), Error> {
        let reads = Reads::default();
        let noted = reads.clone();
        let guard = move |context: AuthContext| authorize(context.action, &noted);
        self.connection.authorizer(Some(guard)).map_err(|error| self.explained(error))?;
        let outcome =
            self.connection.prepare(sql).map_err(|error| self.explained(error)).and_then(|mut statement| {
                let is_query =
                    statement.column_count() > 0 && statement.readonly() && statement.is_explain() == 0;
                if !is_query || statement.parameter_count() > 0 {
                    return Err(Error::Invalid(ONLY_SELECT.into()));
                }
                work(self, &mut statement)
            });
        self.connection
            .authorizer(None::<fn(AuthContext) -> Authorization>)
            .map_err(|error| self.explained(error))?;
        Ok((outcome?, reads))
    }

    fn explained(&self, error: rusqlite::Error) -> Error {
        const ADVICE: &str =
            "Check that each join has a condition and each recursion an end, or use fewer rows or columns.";
        let (code, said) = match error {
            rusqlite::Error::MultipleStatement => return Error::Invalid(ONLY_SELECT.into()),
            rusqlite::Error::SqlInputError { error, msg, .. } => (Some(error.code), msg),
            other => (other.sqlite_error_code(), other.to_string()),
        };
        match code {
            Some(ErrorCode::OperationInterrupted) => {
                Error::Runaway(format!("The query took too long, and was stopped. {ADVICE}"))
            }
            Some(ErrorCode::OutOfMemory | ErrorCode::TooBig) => {
                Error::Runaway(format!("The query needed too much memory, and was stopped. {ADVICE}"))
            }
            _ if code == Some(ErrorCode::AuthorizationForStatementDenied)
                || said.contains("not authorized") =>
            {
                Error::Invalid(ONLY_SELECT.into())
            }
            _ => Error::Invalid(format!(
                "SQLite says: {}. Names go in \"double quotes\" and texts in 'single' ones. The tables are {}.",
                said.trim_end_matches(['.', '?']),
                porchlight_convert::shorten(&self.schema, 3000)
            )),
        }
    }
}

fn open(stacks: &[Stack]) -> rusqlite::Result<Connection> {
    let connection = Connection::open_in_memory()?;
    connection.execute_batch(&format!("PRAGMA temp_store = MEMORY; PRAGMA hard_heap_limit = {MEMORY_BYTES}; PRAGMA journal_mode = OFF; BEGIN"))?;
    connection.set_limit(Limit::SQLITE_LIMIT_ATTACHED, 0)?;
    connection.set_limit(Limit::SQLITE_LIMIT_LENGTH, MAX_TEXT_BYTES)?;
    // Otherwise a misspelt name in double quotes is taken for a text, and its sum is 0.
    connection.set_db_config(DbConfig::SQLITE_DBCONFIG_DQS_DML, false)?;
    functions::add_to(&connection)?;
    for stack in stacks {
        let column = |column: &Shared| {
            let affinity = match column.kind() {
                // As a number, 1.234 would no longer look ambiguous.
                _ if column.own.iter().flatten().any(|own| own.ambiguity.is_some()) => "",
                Some(Kind::Whole) => "INTEGER",
                Some(Kind::Number) => "REAL",
                Some(Kind::Date | Kind::DateAndTime | Kind::Text) => "TEXT",
                None => "",
            };
            format!("{} {affinity}", quoted(&column.name))
        };
        let columns: Vec<String> = stack.columns.iter().map(column).collect();
        connection.execute(&format!("CREATE TABLE {}({})", quoted(&stack.name), columns.join(",")), [])?;
    }
    Ok(connection)
}

fn authorize(action: AuthAction, reads: &Reads) -> Authorization {
    match action {
        AuthAction::Select | AuthAction::Recursive => Authorization::Allow,
        AuthAction::Function { function_name }
            if !["load_extension", "fts3_tokenizer"].contains(&function_name) =>
        {
            Authorization::Allow
        }
        AuthAction::Read { table_name, column_name } => {
            let table = table_name.to_lowercase();
            if table.starts_with("pragma_") || table.starts_with("sqlite_") || table == "dbstat" {
                return Authorization::Deny;
            }
            reads.lock().unwrap_or_else(PoisonError::into_inner).insert((table, column_name.to_lowercase()));
            Authorization::Allow
        }
        _ => Authorization::Deny,
    }
}

fn value<'r>(column: &Shared, (index, source): (usize, &'r Source), record: &'r Record<'r>) -> Value<'r> {
    let text = |text: &'r str| if text.is_empty() { Value::Empty } else { Value::Text(text.into()) };
    match (column.own.get(index), &*column.name) {
        // Only a description shows such a column.
        (Some(Some(own)), _) if own.ambiguity.is_some() => text(record.shown(own).unwrap_or_default()),
        (Some(Some(own)), _) => record.value(own),
        (Some(None), _) => Value::Empty,
        (None, stack::FILE) => text(&source.file),
        (None, stack::SHEET) => text(source.table.sheet().unwrap_or_default()),
        (None, stack::SECTION) => text(source.table.section_of(record)),
        (None, stack::PAGE) => record.page().map_or(Value::Empty, |page| Value::Number(page.into())),
        (None, _) => Value::Number(record.row_number().into()),
    }
}
