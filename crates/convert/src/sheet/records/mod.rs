//! Reads a sheet, a CSV file or a document's table as records with named and typed columns.
//!
//! Start at [`Table::open`]. It finds the [`header`] in a [`Grid`] of cells, and a [`Survey`] of the rows
//! under it tells entries from totals and sees what each column holds. Totalling a column builds on the same three.

mod columns;
mod documents;
mod grid;
pub(super) mod header;
mod profile;
mod stored;
mod survey;
mod total_rows;
mod whole;

use serde::{Deserialize, Serialize};

pub use columns::{Column, Kind, Value};
pub(super) use grid::{Cell, Grid, Row};
pub(super) use profile::Settled;
pub use profile::add_currency;
pub(super) use stored::{Formula, Stored};
pub use survey::Skipped;
pub(super) use survey::{Role, Survey};
pub use total_rows::{is_balance, says_total};
pub use whole::{Datum, Rows, Values, literal, sheets, sheets_in_markdown};

use crate::address::{Area, Position};
use crate::date::Order;
use crate::number::Mark;
use crate::{Error, Format, Request, error, format};
use header::Header;

/// Which table of a file is meant, and what the file may leave unsaid.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct TableRequest {
    /// A name in any case or a number from 1; by default the first visible sheet that has a table.
    pub sheet: Option<String>,
    pub range: Option<String>,
    /// Of a document, counted from 1; by default its longest.
    pub table: Option<u32>,
    /// Counted from 1, or 0 if there is none.
    pub header_row: Option<u32>,
    pub dates: Option<Order>,
    pub decimal: Option<Mark>,
    /// Of a CSV file, in place of a guess.
    pub encoding: Option<String>,
}

pub struct Table<'a> {
    grid: Grid<'a>,
    header: Header,
    survey: Survey,
    pub columns: Vec<Column>,
    /// What was left out, and whatever else bears on every column.
    pub notes: Vec<String>,
}

/// One entry of a table.
pub struct Record<'r> {
    row: &'r Row,
    grid: &'r Grid<'r>,
}

impl<'a> Table<'a> {
    /// From a workbook or a CSV file. Of `request`, only the hint and the character set are used.
    pub fn open(bytes: &'a [u8], request: &Request, wanted: &TableRequest) -> Result<Self, Error> {
        let area = Area::parse(wanted.range.as_deref())?;
        let choose = |grid: &mut Grid| {
            grid.area = area;
            header::detect(grid, wanted.header_row)
        };
        let (grid, header) = open_grid(bytes, request, wanted.sheet.as_deref(), &choose)?;
        Ok(Self::of(grid, header, wanted))
    }

    /// From the Markdown of a document.
    pub fn in_markdown(markdown: &str, wanted: &TableRequest) -> Result<Self, Error> {
        let grid = documents::grid(markdown, wanted.table)?;
        let header = header::detect(&grid, wanted.header_row)?;
        Ok(Self::of(grid, header, wanted))
    }

    fn of(grid: Grid<'a>, header: Header, wanted: &TableRequest) -> Self {
        let survey = Survey::of(&grid, &header, wanted.range.is_none(), None);
        let columns = columns::of(&grid, &header, &survey, wanted);
        let notes = [survey.notes(&header), grid.notes()].concat();
        Self { grid, header, survey, columns, notes }
    }

    pub fn sheet(&self) -> Option<&str> {
        self.grid.sheet.as_deref()
    }

    /// Counted from 1.
    pub fn header_row(&self) -> Option<u32> {
        self.header.row.map(|row| row + 1)
    }

    /// Whether some formula was saved without its result.
    pub fn lacks_results(&self) -> bool {
        self.grid.stored.formulas.values().any(|formula| *formula == Formula::Uncalculated)
    }

    pub fn has_pages(&self) -> bool {
        !self.grid.pages.is_empty()
    }

    pub fn has_sections(&self) -> bool {
        self.survey.sections.len() > 1
    }

    /// The title that a record stands under.
    pub fn section_of(&self, record: &Record) -> &str {
        self.survey.sections.range(..=record.row.number).next_back().map_or("", |(_, title)| title)
    }

    pub fn record_count(&self) -> u64 {
        self.survey.entries
    }

    /// Stops at the first error.
    pub fn each_record<E>(&self, mut visit: impl FnMut(&Record) -> Result<(), E>) -> Result<(), E> {
        let mut outcome = Ok(());
        self.grid.each_row(self.header.row, |row| {
            if self.survey.role(row.number) == Role::Entry {
                outcome = visit(&Record { row, grid: &self.grid });
            }
            outcome.is_ok()
        });
        outcome
    }
}

impl Record<'_> {
    /// Counted from 1, as a spreadsheet program does.
    pub fn row_number(&self) -> u32 {
        self.row.number + 1
    }

    pub fn page(&self) -> Option<u32> {
        self.grid.pages.get(self.row.number as usize).copied()
    }

    /// As the sheet shows it. `None` for a formula that was saved without its result.
    pub fn shown(&self, column: &Column) -> Option<&str> {
        let at = Position { row: self.row.number, column: column.index };
        let is_known = self.grid.stored.formulas.get(&at) != Some(&Formula::Uncalculated);
        is_known.then(|| self.row.get(column.index).unwrap_or_default())
    }

    pub fn value(&self, column: &Column) -> Value<'_> {
        column.value(self.grid, self.row)
    }
}

/// The first sheet, of those that may be meant, in which `choose` finds what it looks for.
pub(super) fn open_grid<'a, T>(
    bytes: &'a [u8],
    request: &Request,
    sheet: Option<&str>,
    choose: &dyn Fn(&mut Grid) -> Result<T, Error>,
) -> Result<(Grid<'a>, T), Error> {
    let mended = crate::zip_headers::mended(bytes);
    let format = format::detect(&mended, request.hint)?;
    let read = || match format {
        Format::Csv | Format::Tsv => {
            let mut grid = Grid::delimited(bytes, format, request);
            choose(&mut grid).map(|chosen| (grid, chosen))
        }
        _ if format.has_cells() => Grid::of_workbook(&mended, format, sheet, choose),
        _ => Err(Error::bad_selection(format!(
            "Only spreadsheets and CSV files can be totalled this way. Use query_tables for the tables of this {} file.",
            format.label()
        ))),
    };
    error::survive(read).unwrap_or_else(|| Err(Error::damaged(format)))
}
