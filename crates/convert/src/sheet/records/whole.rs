//! Every cell of a sheet, for saving in another format. Nothing is left out or filled in.

use jiff::civil::Time;

use super::{Cell, Formula, Grid, documents};
use crate::address::Position;
use crate::markdown::{Block, Writer};
use crate::sheet::{choose, open};
use crate::{Decimal, Error, Format, Request, error, format};

/// Empty cells before the last of their row or sheet count too.
const MAX_CELLS: usize = 20_000_000;

#[derive(Clone, Default)]
pub struct Datum {
    pub text: String,
    /// Otherwise it is a number or a date, if it reads like one.
    pub is_text: bool,
}

#[derive(Default)]
pub struct Rows {
    pub name: Option<String>,
    pub rows: Vec<Vec<Datum>>,
    /// Its numbers may have decimal commas.
    pub is_regional: bool,
    pub notes: Vec<String>,
}

impl Rows {
    /// As a table under its name and any titles.
    pub fn as_markdown(&self) -> String {
        let filled = |row: &[Datum]| {
            row.iter()
                .filter(|datum| !datum.text.is_empty())
                .map(|datum| literal(&datum.text))
                .collect::<Vec<_>>()
        };
        let (titles, table) =
            self.rows.split_at(self.rows.iter().position(|row| filled(row).len() > 1).unwrap_or(0));
        let mut out = Writer::new(Format::Csv);
        out.blocks(&Vec::from_iter(self.name.iter().map(|name| Block::Heading(2, literal(name)))));
        out.blocks(&titles.iter().map(|row| Block::Paragraph(filled(row).concat())).collect::<Vec<_>>());
        out.blocks(&[Block::Table(
            table.iter().map(|row| row.iter().map(|datum| literal(&datum.text)).collect()).collect(),
        )]);
        out.finish().markdown
    }
}

/// Markdown that stands for exactly this text. A table spells its own bars.
pub fn literal(text: &str) -> String {
    let escaped = |letter: char| {
        (letter.is_ascii_punctuation() && letter != '|').then_some('\\').into_iter().chain([letter])
    };
    text.chars().flat_map(escaped).collect()
}

#[derive(Clone, Copy, PartialEq)]
pub enum Values {
    /// Numbers in full, and dates as `2026-03-05`.
    Stored,
    Shown,
}

/// The visible sheets of a workbook or CSV file that have anything in them, or only the one that is `wanted`.
pub fn sheets(
    bytes: &[u8],
    request: &Request,
    wanted: Option<&str>,
    values: Values,
) -> Result<Vec<Rows>, Error> {
    let mended = crate::zip_headers::mended(bytes);
    let format = format::detect(&mended, request.hint)?;
    let read = || {
        if matches!(format, Format::Csv | Format::Tsv) {
            let grid = Grid::delimited(bytes, format, request);
            return Ok(vec![Rows { is_regional: !grid.is_comma_separated(), ..rows(&grid, false, values)? }]);
        }
        let mut workbook = open(&mended, format)?;
        let (tabs, mut sheets) = (workbook.tabs(), Vec::new());
        let chosen = wanted.map(|name| choose(&tabs, Some(name))).transpose()?;
        for (index, tab) in tabs
            .iter()
            .enumerate()
            .filter(|(index, tab)| chosen.map_or(!tab.hidden, |chosen| chosen == *index))
        {
            sheets.push(Rows {
                name: Some(tab.name.clone()),
                ..rows(&Grid::of_sheet(&mut *workbook, index)?, true, values)?
            });
        }
        Ok(sheets)
    };
    let mut sheets = error::survive(read).unwrap_or_else(|| Err(Error::damaged(format)))?;
    sheets.retain(|sheet| !sheet.rows.is_empty());
    if sheets.is_empty() { Err(Error::bad_selection("There are no filled cells.")) } else { Ok(sheets) }
}

/// The tables of a document.
pub fn sheets_in_markdown(markdown: &str) -> Result<Vec<Rows>, Error> {
    let sheets = documents::grids(markdown)?;
    sheets.iter().map(|grid| Ok(Rows { is_regional: true, ..rows(grid, false, Values::Shown)? })).collect()
}

fn rows(grid: &Grid, is_typed: bool, values: Values) -> Result<Rows, Error> {
    let (mut rows, mut count) = (Vec::<Vec<Datum>>::new(), 0);
    grid.each_row(None, |row| {
        let width = row.cells().last().map_or(0, |(column, _)| column as usize + 1);
        count += width + row.number as usize - rows.len();
        if count <= MAX_CELLS {
            rows.resize(row.number as usize, Vec::new());
            let cells = rows.push_mut(vec![Datum::default(); width]);
            for (at, text, cell) in grid.cells_of(row).filter(|(at, ..)| !is_void(grid, *at)) {
                let is_text =
                    cell.is_words() || is_typed && matches!(cell, Cell::Typed(_) | Cell::TypedDate(_));
                cells[at.column as usize] = Datum {
                    text: stored(&cell, text)
                        .filter(|_| values == Values::Stored)
                        .unwrap_or_else(|| text.to_owned()),
                    is_text,
                };
            }
        }
        count <= MAX_CELLS
    });
    if count > MAX_CELLS {
        return Err(Error::too_large(&format!("a sheet spans more than {MAX_CELLS} cells")));
    }
    let has = |kind| grid.stored.formulas.values().any(|own| *own == kind);
    let doubts = [
        has(Formula::Uncalculated)
            .then(|| "Formulas that were saved without a result are left empty.".to_owned()),
        has(Formula::Stale).then(|| "Some results await recalculation, and may be out of date.".to_owned()),
    ];
    Ok(Rows {
        rows,
        notes: grid.notes().into_iter().chain(doubts.into_iter().flatten()).collect(),
        ..Rows::default()
    })
}

fn is_void(grid: &Grid, at: Position) -> bool {
    grid.stored.repeats.contains_key(&at) || grid.stored.formulas.get(&at) == Some(&Formula::Uncalculated)
}

fn stored(cell: &Cell, shown: &str) -> Option<String> {
    match cell {
        // A postcode keeps the zero that its format gives it.
        Cell::Stored(number) if shown.parse() == Ok(*number) => None,
        Cell::Stored(number) => Some(
            Decimal::from_float(*number)
                .filter(|_| number.abs() > 1e-4)
                .map_or_else(|| number.to_string(), String::from),
        ),
        Cell::StoredDate(moment) if moment.time() == Time::midnight() => Some(moment.date().to_string()),
        Cell::StoredDate(moment) => Some(format!("{} {}", moment.date(), moment.time())),
        _ => None,
    }
}
