//! Finds the row that names a table's columns, wherever a title or a preamble has pushed it.

use std::collections::BTreeMap;
use std::ops::RangeInclusive;

use super::{Cell, Grid, Row};
use crate::Error;
use crate::address::{Area, Axis, Position, column_name};
use crate::markdown::inline;

/// How many filled rows are searched for the header.
const SEARCHED_ROWS: usize = 60;

#[derive(Default)]
pub struct Header {
    /// `None` for a table that starts with its data.
    pub row: Option<u32>,
    pub names: BTreeMap<u32, String>,
    /// What stands in the first row, to know it again.
    pub text: String,
    /// The rows above this one are titles.
    pub first_row: u32,
}

impl Header {
    fn of(row: &Row) -> Self {
        let names = row.cells().map(|(column, text)| (column, inline::one_line(text))).collect();
        Self { row: Some(row.number), names, text: row.text().to_owned(), first_row: row.number + 1 }
    }

    fn none(first_row: u32) -> Self {
        Self { first_row, ..Self::default() }
    }

    /// The columns of each table, where several stand side by side.
    pub fn blocks(&self) -> Vec<RangeInclusive<u32>> {
        let columns: Vec<u32> = self.names.keys().copied().collect();
        let runs: Vec<&[u32]> = columns.chunk_by(|one, next| one + 1 == *next).collect();
        let starts =
            runs.windows(2).filter(|pair| pair.iter().all(|run| run.len() > 1)).map(|pair| pair[1][0]);
        let starts: Vec<u32> = [0].into_iter().chain(starts).chain([u32::MAX]).collect();
        starts.windows(2).map(|pair| pair[0]..=pair[1] - 1).collect()
    }
}

/// How a name may be matched, from the surest way down.
#[derive(Clone, Copy)]
enum Match {
    Exact,
    /// "Amount" for "Amount (EUR)".
    WithoutUnit,
}

fn top(grid: &Grid, above: Option<u32>) -> Vec<Row> {
    let mut top = Vec::new();
    grid.each_row(above, |row| {
        top.push(row.clone());
        top.len() < SEARCHED_ROWS
    });
    top
}

fn no_cells() -> Error {
    Error::bad_selection("There are no filled cells.")
}

/// `stated` is counted from 1, or is 0 for none.
pub fn detect(grid: &Grid, stated: Option<u32>) -> Result<Header, Error> {
    let top = top(grid, stated.and_then(|row| row.checked_sub(2)));
    let first = top.first().ok_or_else(no_cells)?;
    match stated {
        Some(0) => return Ok(Header::none(0)),
        Some(row) if first.number + 1 == row => return Ok(Header::of(first)),
        Some(row) => {
            return Err(Error::bad_selection(format!(
                "Row {row} is empty. Give the row that has the headings."
            )));
        }
        None => {}
    }
    let start = table_start(grid, &top);
    let (row, below) = (&top[start], &top[start + 1..]);
    if !names_columns(grid, row, below) {
        return Ok(Header::none(row.number));
    }
    // A heading that is merged across columns has theirs under it.
    let spans = |row: &Row| -> Vec<Area> {
        let wide = grid
            .merged
            .iter()
            .filter(|area| area.first.row == row.number && area.first.column < area.last.column);
        wide.filter(|area| row.get(area.first.column).is_some()).copied().collect()
    };
    let is_under = |upper: &Row, lower: &Row| {
        let divides =
            |area: &Area| area.lines(Axis::Columns).take(2).all(|column| lower.get(column).is_some());
        let is_title = upper.width() == 1
            && upper.cells().next().map(|cell| cell.0) <= lower.cells().next().map(|cell| cell.0);
        lower.number == upper.number + 1
            && spans(upper).iter().any(divides)
            && !is_title
            && is_all_names(grid, lower)
    };
    let levels = [start.checked_sub(1), Some(start)]
        .into_iter()
        .flatten()
        .filter_map(|upper| Some((&top[upper], top.get(upper + 1)?)));
    let Some((upper, lower)) = levels.into_iter().find(|(upper, lower)| is_under(upper, lower)) else {
        return Ok(Header::of(row));
    };
    let mut header = Header::of(lower);
    for (column, name) in upper.cells().map(|(column, name)| (column, inline::one_line(name))) {
        match spans(upper).into_iter().find(|area| area.first.column == column) {
            Some(area) => header
                .names
                .range_mut(area.lines(Axis::Columns))
                .for_each(|(_, own)| *own = format!("{name} {own}")),
            None => _ = header.names.entry(column).or_insert(name),
        }
    }
    Ok(header)
}

/// The first row that is about as wide as any, unless a much longer table follows a short one, as the
/// entries of a bank's export follow the account's details.
fn table_start(grid: &Grid, top: &[Row]) -> usize {
    let widest = top.iter().map(Row::width).max().unwrap_or(0);
    let is_wide = |row: &Row| {
        3 * row.width() > 2 * widest
            || row.width() > 2 && 2 * row.width() >= widest && is_all_names(grid, row)
    };
    let first = top.iter().position(is_wide).unwrap_or(0);
    let starts_anew = |index: &usize| {
        let (row, before) = (&top[*index], &top[index - 1]);
        let is_apart = before.number + 1 < row.number || before.width() < row.width();
        is_apart
            && is_wide(row)
            && is_all_names(grid, row)
            && top.get(index + 1).is_some_and(|next| !is_all_names(grid, next))
    };
    let starts: Vec<usize> =
        [first].into_iter().chain((first + 1..top.len()).filter(starts_anew)).chain([top.len()]).collect();
    let lengths = || starts.windows(2).map(|pair| (pair[0], pair[1] - pair[0]));
    let longest = lengths().map(|(_, length)| length).max().unwrap_or(0);
    let is_preamble = |(start, length): &(usize, usize)| {
        *length < longest && (*length <= 2 || *length <= 8 && !is_all_names(grid, &top[*start]))
    };
    lengths().find(|table| !is_preamble(table)).map_or(first, |(start, _)| start)
}

pub fn is_all_names(grid: &Grid, row: &Row) -> bool {
    grid.cells_of(row).all(|(.., cell)| cell.is_words())
}

/// Whether a row is headings, and not the first entry. Headings may be years or months.
fn names_columns(grid: &Grid, row: &Row, below: &[Row]) -> bool {
    let is_year = |text: &str| text.parse().is_ok_and(|year: u32| (1900..2100).contains(&year));
    let (mut unlike, mut alike) = (0, 0);
    for (at, text, cell) in grid.cells_of(row) {
        let under: Vec<(&str, Cell)> = below
            .iter()
            .filter_map(|row| {
                row.get(at.column).map(|text| (text, grid.cell(Position { row: row.number, ..at }, text)))
            })
            .collect();
        let mostly = |test: &dyn Fn(&(&str, Cell)) -> bool| {
            2 * under.iter().filter(|cell| test(cell)).count() > under.len()
        };
        let stands_out = match cell {
            Cell::Words => !mostly(&|(_, cell)| cell.is_words()),
            _ if cell.is_date() => !mostly(&|(_, cell)| cell.is_date()),
            _ => is_year(text) && !mostly(&|(text, _)| is_year(text)),
        };
        unlike += usize::from(stands_out && !under.is_empty());
        // Small whole numbers may count months or days.
        alike += usize::from(!stands_out && !cell.is_words() && text.parse::<u8>().is_err());
    }
    is_all_names(grid, row) || unlike > alike
}

/// The header that has a column of this name, the column, and that of `group_by`. A name may be a column's letter.
pub fn find(grid: &Grid, name: &str, group_by: Option<&str>) -> Result<(Header, u32, Option<u32>), Error> {
    let top = top(grid, None);
    let labels = |row: &Row| grid.cells_of(row).filter(|(.., cell)| !cell.is_number()).count();
    let best =
        |fits: &dyn Fn(&Row) -> bool| top.iter().rev().filter(|row| fits(row)).max_by_key(|row| labels(row));
    let named = [Match::Exact, Match::WithoutUnit]
        .into_iter()
        .find_map(|how| best(&|row| !columns(row, name, how).is_empty()));
    let row = named.or_else(|| top.get(table_start(grid, &top))).ok_or_else(no_cells)?;
    let column = locate(row, name)?;
    let group_column =
        group_by.filter(|name| !name.trim().is_empty()).map(|name| locate(row, name)).transpose()?;
    let is_named =
        named.is_some() || grid.cells_of(row).any(|(at, _, cell)| at.column == column && !cell.is_number());
    Ok((if is_named { Header::of(row) } else { Header::none(0) }, column, group_column))
}

fn locate(header: &Row, wanted: &str) -> Result<u32, Error> {
    let wanted = wanted.trim();
    let mut found = [Match::Exact, Match::WithoutUnit].map(|how| columns(header, wanted, how)).into_iter();
    let lettered = Position::parse(&format!("{wanted}1"))
        .filter(|at| at.row == 0 && header.cells().any(|(column, _)| column >= at.column));
    let list = |only: &dyn Fn(u32) -> bool| {
        let names = header.cells().filter(|(column, _)| only(*column));
        let names =
            names.map(|(column, text)| format!("“{}” ({})", inline::shorten(text, 40), column_name(column)));
        inline::shorten(&names.collect::<Vec<_>>().join(", "), 1500)
    };
    match (found.find(|columns| !columns.is_empty()).as_deref(), lettered) {
        (Some(&[column]), _) | (None, Some(Position { column, .. })) => Ok(column),
        (Some(several), _) => Err(Error::bad_selection(format!(
            "More than one column is called “{wanted}”: {}. Choose one by its letter.",
            list(&|column| several.contains(&column))
        ))),
        (None, None) => Err(Error::bad_selection(format!(
            "There is no column “{wanted}”. Row {} has {}. Choose one by its name or letter.",
            header.number + 1,
            list(&|_| true)
        ))),
    }
}

fn columns(row: &Row, wanted: &str, how: Match) -> Vec<u32> {
    let fold = |name: &str| inline::one_line(&name.replace('_', " ")).to_lowercase();
    let wanted = fold(wanted);
    let matches = |name: &str| match (fold(name).strip_prefix(&wanted), how) {
        (Some(rest), Match::Exact) => rest.is_empty(),
        (Some(rest), Match::WithoutUnit) => {
            rest.starts_with(" in ") || rest.trim_start().starts_with(['(', '[', ':', '*', '€', '$', '£'])
        }
        (None, _) => false,
    };
    row.cells().filter(|(_, name)| matches(name)).map(|(column, _)| column).collect()
}
