//! Finds the wanted columns, wherever a title or a preamble has pushed the header.

use super::total_rows::is_label;
use super::{Row, SummaryRequest};
use crate::Error;
use crate::address::{Position, column_name};
use crate::markdown::inline;

/// How many filled rows are searched for the header.
pub const SEARCHED_ROWS: usize = 60;

pub struct Header {
    /// `None` for a table that starts with its data.
    pub row: Option<u32>,
    /// One past the last named column.
    pub width: u32,
    pub name: String,
    pub column: u32,
    pub group_column: Option<u32>,
}

/// How a name may be matched, from the surest way down.
#[derive(Clone, Copy)]
enum Match {
    Exact,
    /// "Amount" for "Amount (EUR)".
    WithoutUnit,
}

pub fn find(top: &[Row], request: &SummaryRequest) -> Result<Header, Error> {
    let labels = |row: &Row| row.cells().filter(|(_, text)| is_label(text)).count();
    let best =
        |fits: &dyn Fn(&Row) -> bool| top.iter().rev().filter(|row| fits(row)).max_by_key(|row| labels(row));
    let named = [Match::Exact, Match::WithoutUnit]
        .into_iter()
        .find_map(|how| best(&|row| !columns(row, &request.column, how).is_empty()));
    // With no name to go by, it is the first row that is about as wide as any.
    let widest = top.iter().map(|row| row.cells().count()).max().unwrap_or(0);
    let Some(row) = named.or_else(|| top.iter().find(|row| 3 * row.cells().count() > 2 * widest)) else {
        return Err(Error::bad_selection("There are no filled cells to total."));
    };
    let column = locate(row, &request.column)?;
    let group_column = match request.group_by.as_deref() {
        Some(name) if !name.trim().is_empty() => Some(locate(row, name)?),
        _ => None,
    };
    let name = row.get(column).filter(|text| named.is_some() || is_label(text));
    Ok(Header {
        row: name.map(|_| row.number),
        width: row.cells().last().map_or(0, |(last, _)| last + 1),
        name: name.map_or_else(|| column_name(column), inline::one_line),
        column,
        group_column,
    })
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
