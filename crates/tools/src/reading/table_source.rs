//! The arguments that name tables, or rows that are selected from them.

use std::path::Path;

use porchlight_engine::convert::date::Order;
use porchlight_engine::convert::number::Mark;
use porchlight_engine::convert::records::TableRequest;
use porchlight_engine::convert::text;
use porchlight_engine::tables::{Answer, Queried, TableSource};
use porchlight_engine::{Error, Result};
use schemars::JsonSchema;
use serde::Deserialize;

use super::selection::selection;
use super::wildcards::expanded;
use crate::tool::Context;

#[derive(Clone, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub(crate) struct Table {
    /// May end in a wildcard, like *.csv
    pub path: String,
    /// In the SQL. Files given one name are stacked
    pub name: Option<String>,
    sheet: Option<String>,
    range: Option<String>,
    pages: Option<String>,
    table: Option<u32>,
    header_row: Option<u32>,
    /// DMY or MDY, if unclear
    dates: Option<String>,
    decimal: Option<String>,
    encoding: Option<String>,
}

impl Table {
    pub fn source(self) -> Result<TableSource> {
        let order = |text: String| match text.to_lowercase().chars().next() {
            Some('d') => Ok(Order::DayFirst),
            Some('y') => Ok(Order::YearFirst),
            Some('m') => Ok(Order::MonthFirst),
            _ => Err(Error::invalid(r#"`dates` is "DMY", "MDY" or "YMD"."#)),
        };
        let mark = |text: String| match text.trim() {
            "." | "point" => Ok(Mark::Point),
            "," | "comma" => Ok(Mark::Comma),
            _ => Err(Error::invalid(r#"`decimal` is "." or ","."#)),
        };
        if self.encoding.as_deref().is_some_and(|label| text::named(label).is_none()) {
            return Err(Error::invalid(r#"`encoding` is a name like "windows-1252" or "shift_jis"."#));
        }
        let wanted = TableRequest {
            encoding: self.encoding,
            sheet: self.sheet,
            range: self.range,
            table: self.table,
            header_row: self.header_row,
            dates: self.dates.map(order).transpose()?,
            decimal: self.decimal.map(mark).transpose()?,
        };
        Ok(TableSource {
            path: self.path,
            selection: selection(self.pages.as_deref(), None, None, false)?,
            wanted,
        })
    }
}

/// Each file, with what the SQL calls it.
pub(crate) fn named(
    context: &Context,
    tables: Vec<Table>,
    notes: &mut Vec<String>,
) -> Result<Vec<(String, TableSource)>> {
    let mut named = Vec::new();
    for table in tables {
        let name = table
            .name
            .clone()
            .filter(|name| !name.trim().is_empty())
            .unwrap_or_else(|| name_for(&table.path));
        for path in expanded(context, &table.path, notes)? {
            named.push((name.trim().to_owned(), Table { path, ..table.clone() }.source()?));
        }
    }
    Ok(named)
}

/// "Bank_2026" for "Bank 2026.csv", and "Bank" for "Bank/*.csv".
fn name_for(path: &str) -> String {
    let mut stems =
        Path::new(path).ancestors().filter_map(Path::file_stem).map(|stem| stem.to_string_lossy());
    stems
        .find(|stem| !stem.contains('*'))
        .unwrap_or("files".into())
        .replace(|c: char| !c.is_alphanumeric(), "_")
}

/// Rows for another tool to use, so that nothing is retyped.
#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct Selected {
    tables: Vec<Table>,
    sql: String,
}

impl Selected {
    pub fn rows(self, context: &Context) -> Result<Answer> {
        let mut notes = Vec::new();
        let tables = named(context, self.tables, &mut notes)?;
        match context.call.query_tables(&tables, Some(&self.sql), None)?.0 {
            Queried::Answered(answer) if answer.count > answer.rows.len() as u64 => {
                Err(Error::invalid(format!(
                    "`sql` gives {} rows, and only {} can be passed on at once. Nothing was written. Add LIMIT and OFFSET.",
                    answer.count,
                    answer.rows.len()
                )))
            }
            Queried::Answered(answer) if answer.count > 0 => {
                Ok(Answer { notes: [notes, answer.notes].concat(), ..answer })
            }
            _ => {
                Err(Error::invalid("`sql` gives no rows, so nothing was written. Try it with query_tables."))
            }
        }
    }
}
