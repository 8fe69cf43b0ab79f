//! Totals a column of a workbook or CSV file exactly, and says what it left out. Start at [`summarize`].

mod column;
mod header;
mod result;
mod total_rows;

use std::borrow::Cow;
use std::collections::{HashMap, HashSet};

use serde::{Deserialize, Serialize};

use self::column::Table;
pub use self::result::{Figures, Group, LeftOut, Skipped, Totals};
pub use self::total_rows::says_total;
use super::delimited::Delimited;
use super::{Sheet, choose, open, sheet_names};
use crate::address::Position;
use crate::look;
use crate::markdown::{POSSIBLY_INCOMPLETE, inline};
use crate::{Error, Format, Request, error, format};

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct SummaryRequest {
    /// A name in the header, in any case, or a column's letter.
    pub column: String,
    pub group_by: Option<String>,
    /// A name in any case or a number from 1; by default the first visible sheet that has the column.
    pub sheet: Option<String>,
}

/// Totals one column. Of `request`, only the hint and the character set are used.
pub fn summarize(bytes: &[u8], request: &Request, wanted: &SummaryRequest) -> Result<Totals, Error> {
    let bytes = &*crate::zip_headers::mended(bytes);
    let format = format::detect(bytes, request.hint)?;
    let read = || match format {
        Format::Csv | Format::Tsv => total_delimited(&Delimited::open(bytes, format, request), wanted),
        _ if format.has_cells() => total_workbook(bytes, format, wanted),
        _ => Err(Error::bad_selection(format!(
            "Only spreadsheets and CSV files can be totalled. Read this {} file instead.",
            format.label()
        ))),
    };
    error::survive(read).unwrap_or_else(|| Err(Error::damaged(format)))
}

fn total_delimited(file: &Delimited, wanted: &SummaryRequest) -> Result<Totals, Error> {
    let table = Table { cells: file, stored: &Stored::default(), comma_separated: file.is_comma_separated() };
    let mut totals = table.total(&table.header(wanted)?)?;
    totals.notes.extend(file.doubts());
    Ok(totals)
}

fn total_workbook(bytes: &[u8], format: Format, wanted: &SummaryRequest) -> Result<Totals, Error> {
    let mut workbook = open(bytes, format)?;
    let tabs = workbook.tabs();
    let first = choose(&tabs, wanted.sheet.as_deref())?;
    let mut untried: Vec<usize> = match wanted.sheet {
        Some(_) => vec![first],
        None => (first..tabs.len()).rev().filter(|index| !tabs[*index].hidden).collect(),
    };
    let mut refusals = Vec::new();
    while let Some(index) = untried.pop() {
        let mut sheet = Sheet { stored: Some(Stored::default()), ..Sheet::default() };
        let intact = workbook.read(index, &mut sheet).is_some();
        sheet.cells.finish()?;
        let mut stored = sheet.stored.take().unwrap_or_default();
        stored.numbers.sort_unstable_by_key(|(at, _)| *at);
        let table = Table { cells: &sheet.cells, stored: &stored, comma_separated: false };
        let mut totals = match table.header(wanted) {
            Ok(header) => table.total(&header)?,
            Err(error) => {
                refusals.push(format!("Sheet “{}”: {error}", tabs[index].name));
                continue;
            }
        };
        totals.sheet = Some(tabs[index].name.clone());
        totals.notes.extend((!intact).then(|| POSSIBLY_INCOMPLETE.to_owned()));
        let hidden = sheet.hidden_rows.describe("rows", u32::MAX, |row| (row + 1).to_string());
        totals.notes.extend(hidden.map(|rows| format!("Hidden or filtered out, but counted: {rows}.")));
        if !untried.is_empty() {
            let names = sheet_names(untried.iter().rev().map(|index| &tabs[*index]));
            totals.notes.push(format!("Other sheets were not counted: {names}. Name a sheet to total it."));
        }
        return Ok(totals);
    }
    refusals.truncate(5);
    Err(Error::bad_selection(refusals.join(" ")))
}

/// What a workbook stores behind the text that its cells show.
#[derive(Default)]
pub(super) struct Stored {
    numbers: Vec<(Position, f64)>,
    struck: HashSet<Position>,
    /// Only those that bear on a total.
    formulas: HashMap<Position, Formula>,
}

#[derive(PartialEq)]
enum Formula {
    ColumnTotal,
    Uncalculated,
    Stale,
}

impl Stored {
    /// Returns the text to go by. A cell in one look is what it holds; in several, its marks keep "120¹" from being 1201.
    pub fn add<'a>(&mut self, at: Position, text: &'a str, number: Option<f64>) -> Cow<'a, str> {
        self.numbers.extend(number.map(|number| (at, number)));
        if text.is_ascii() || !text.contains(look::is_cue) {
            return text.into();
        }
        let mut looks = look::stretches(text)
            .filter(|(_, text)| !text.trim().is_empty())
            .map(|(look, _)| look.unwrap_or_default());
        let first = looks.next().unwrap_or_default();
        if looks.any(|look| look != first) {
            return inline::text(text);
        }
        self.struck.extend(first.struck.then_some(at));
        look::without_cues(text).into()
    }

    pub fn add_formula(&mut self, at: Position, formula: &str, result: super::Outcome) {
        let kind = match result {
            _ if total_rows::sums_own_column(formula, at) => Formula::ColumnTotal,
            super::Outcome::Missing => Formula::Uncalculated,
            super::Outcome::Stale => Formula::Stale,
            super::Outcome::Current => return,
        };
        self.formulas.insert(at, kind);
    }

    fn number(&self, at: Position) -> Option<f64> {
        let index = self.numbers.binary_search_by_key(&at, |(at, _)| *at).ok()?;
        Some(self.numbers[index].1)
    }
}

/// The filled cells of one row.
#[derive(Clone, Default)]
struct Row {
    number: u32,
    text: String,
    /// Each cell's column, and where its text starts and ends.
    places: Vec<(u32, usize, usize)>,
}

impl Row {
    fn push(&mut self, at: Position, text: &str) {
        self.number = at.row;
        self.places.push((at.column, self.text.len(), self.text.len() + text.len()));
        self.text.push_str(text);
    }

    fn clear(&mut self) {
        self.text.clear();
        self.places.clear();
    }

    fn is_empty(&self) -> bool {
        self.places.is_empty()
    }

    fn cells(&self) -> impl Iterator<Item = (u32, &str)> {
        self.places.iter().map(|&(column, start, end)| (column, &self.text[start..end]))
    }

    fn get(&self, wanted: u32) -> Option<&str> {
        self.cells().find(|(column, _)| *column == wanted).map(|(_, text)| text)
    }
}
