//! The task that answers a query about tables.

use std::cell::OnceCell;
use std::time::{Duration, Instant};

use porchlight_convert::records::{Datum, Rows, Table, TableRequest};
use porchlight_convert::{Paper, Request};
use porchlight_office::{Edited, rows_as_csv, rows_as_workbook};
use porchlight_query::{self as query, Answer, Description, Field, Limits, Source};
use serde::{Deserialize, Serialize};

use super::{Job, Task};
use crate::{Code, Error, Result};

/// More than a reply has room for.
const MOST_ROWS_SHOWN: usize = 2000;
/// So that a query without end does not use up all the time of its call.
const MOST_TIME: Duration = Duration::from_secs(15);

/// How one input is read as a table.
#[derive(Serialize, Deserialize)]
pub(crate) struct TableInput {
    /// What replies call the file.
    pub file: String,
    /// `None` if the input is a document's Markdown.
    pub request: Option<Request>,
    pub wanted: TableRequest,
}

impl TableInput {
    /// Programs save workbooks without results. Such a one is calculated, and that copy is kept in `spare`.
    pub fn read<'a>(&self, bytes: &'a [u8], spare: &'a OnceCell<Vec<u8>>) -> Result<Table<'a>> {
        let table = self.as_saved(bytes)?;
        let calculated =
            table.lacks_results().then(|| porchlight_office::edit(bytes, &[], None).ok()).flatten();
        let Some(calculated) = calculated else { return Ok(table) };
        let mut table = self.as_saved(spare.get_or_init(|| calculated.bytes))?;
        table.notes.push(
            "Its formulas were saved without their results, so Porchlight has calculated those that it can."
                .into(),
        );
        Ok(table)
    }

    fn as_saved<'a>(&self, bytes: &'a [u8]) -> Result<Table<'a>> {
        match &self.request {
            Some(request) => Table::open(bytes, request, &self.wanted),
            None => Table::in_markdown(&String::from_utf8_lossy(bytes), &self.wanted),
        }
        .map_err(|error| {
            porchlight_convert::Error { message: format!("{}: {}", self.file, error.message), ..error }.into()
        })
    }
}

#[derive(Clone, Copy, Serialize, Deserialize)]
pub(crate) enum Saving {
    Workbook(Paper),
    Csv,
}

/// Gives the file to save, if one is wanted.
#[derive(Serialize, Deserialize)]
pub(crate) struct Query {
    /// Each input, with what the query calls it.
    pub tables: Vec<(String, TableInput)>,
    pub sql: Option<String>,
    pub saving: Option<Saving>,
    pub time: Duration,
}

#[derive(Serialize, Deserialize)]
pub enum Queried {
    Described(Vec<Description>),
    Answered(Answer),
}

impl Task for Query {
    const NAME: &str = "query";
    const DOING: &str = "Adding up";
    type Output = Queried;

    fn perform(self, job: &Job) -> Result<(Queried, Vec<u8>)> {
        let started = Instant::now();
        let files = (0..job.input_count()).map(|input| job.bytes(input)).collect::<Result<Vec<_>>>()?;
        let spares = vec![OnceCell::new(); files.len()];
        let mut sources = Vec::new();
        for (((name, input), bytes), spare) in self.tables.iter().zip(&files).zip(&spares) {
            sources.push(Source {
                name: name.clone(),
                file: input.file.clone(),
                table: input.read(bytes, spare)?,
            });
        }
        let time = (self.time.saturating_sub(started.elapsed()) * 2 / 3).min(MOST_TIME);
        let Some(sql) = &self.sql else {
            return Ok((Queried::Described(query::describe(&sources, time)?), Vec::new()));
        };
        let rows = if self.saving.is_some() { usize::MAX } else { MOST_ROWS_SHOWN };
        let mut answer = query::run(&sources, sql, &Limits { time, rows })?;
        drop(sources);
        let Some(saving) = self.saving else { return Ok((Queried::Answered(answer), Vec::new())) };

        let shown = answer.rows.iter().take(MOST_ROWS_SHOWN).cloned().collect();
        let headings = answer.headings.iter().cloned().map(Field::Text).collect();
        let all = [headings].into_iter().chain(std::mem::replace(&mut answer.rows, shown));
        let data = all.map(|row: Vec<Field>| row.into_iter().map(datum).collect());
        let Edited { bytes, notes } = match saving {
            Saving::Workbook(paper) => {
                rows_as_workbook(vec![Rows { rows: data.collect(), ..Rows::default() }], paper)
            }
            Saving::Csv => rows_as_csv(data),
        }?;
        answer.notes.extend(notes);
        Ok((Queried::Answered(answer), bytes))
    }
}

fn datum(field: Field) -> Datum {
    match field {
        Field::Empty => Datum { text: String::new(), is_text: false },
        Field::Number(text) | Field::Date(text) => Datum { text, is_text: false },
        Field::Text(text) => Datum { text, is_text: true },
    }
}

impl From<query::Error> for Error {
    fn from(error: query::Error) -> Self {
        match error {
            query::Error::Invalid(message) => Self::invalid(message)
                .told("The question about its tables could not be answered as it was put.", ""),
            query::Error::Runaway(message) => Self::new(Code::LimitExceeded, message)
                .told("The question about its tables was too much work, and was stopped.", ""),
        }
    }
}
