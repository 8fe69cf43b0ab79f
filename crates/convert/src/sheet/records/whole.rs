//! The cells of a sheet, for saving in another format. Nothing is filled in.

use jiff::civil::Time;

use super::{Cell, Formula, Grid, documents};
use crate::address::{Position, column_name};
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
    let mut markdown = String::with_capacity(text.len());
    for (at, letter) in text.char_indices() {
        let starts_block = || {
            let (line, rest) = (text[..at].rsplit('\n').next().unwrap_or_default().trim(), &text[at + 1..]);
            match letter {
                '.' | ')' => {
                    line.len() < 10
                        && line.parse::<u32>().is_ok()
                        && rest.chars().next().is_none_or(char::is_whitespace)
                }
                _ => line.is_empty() && !rest.starts_with(|next: char| next.is_ascii_digit()),
            }
        };
        if r"\`*_[]<>#~&".contains(letter) || "-+=.)".contains(letter) && starts_block() {
            markdown.push('\\');
        }
        markdown.push(letter);
    }
    markdown
}

#[derive(Clone, Copy, PartialEq)]
pub enum Values {
    /// Numbers in full, and dates as `2026-03-05`.
    Stored,
    /// As on paper, so without hidden rows and columns.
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
        let hidden: Vec<String> = tabs
            .iter()
            .filter(|tab| tab.hidden && chosen.is_none())
            .map(|tab| format!("“{}”", tab.name))
            .collect();
        if let Some(first) = sheets.iter_mut().find(|sheet| !sheet.rows.is_empty() && !hidden.is_empty()) {
            first.notes.push(format!("Hidden sheets are left out: {}.", hidden.join(", ")));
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
    let (mut rows, mut count, mut loses_units) = (Vec::<Vec<Datum>>::new(), 0, false);
    grid.each_row(None, |row| {
        let width = row.cells().last().map_or(0, |(column, _)| column as usize + 1);
        count += width + row.number as usize - rows.len();
        if count <= MAX_CELLS {
            rows.resize(row.number as usize, Vec::new());
            let cells = rows.push_mut(vec![Datum::default(); width]);
            for (at, text, cell) in grid.cells_of(row).filter(|(at, ..)| !is_void(grid, *at)) {
                let is_text =
                    cell.is_words() || is_typed && matches!(cell, Cell::Typed(_) | Cell::TypedDate(_));
                loses_units |= matches!(cell, Cell::Stored(_))
                    && text
                        .contains(|sign: char| !sign.is_whitespace() && !"0123456789.,'-+()E".contains(sign));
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
    let width = rows.iter().map(Vec::len).max().unwrap_or(0) as u32;
    let hidden = [
        grid.hidden_rows.describe("rows", rows.len() as u32, |row| (row + 1).to_string()),
        grid.hidden_columns.describe("columns", width, column_name),
    ];
    let hidden = hidden.into_iter().flatten().reduce(|rows, columns| format!("{rows}; {columns}"));
    if values == Values::Shown {
        grid.hidden_rows.remove_from(&mut rows);
        rows.iter_mut().for_each(|row| grid.hidden_columns.remove_from(row));
    }
    let has = |kind| grid.stored.formulas.values().any(|own| *own == kind);
    let doubts = [
        hidden.map(|hidden| match values {
            Values::Shown => format!("What is hidden in the sheet is left out: {hidden}."),
            Values::Stored => {
                format!("What is hidden in the sheet is in the new file, for anyone to see: {hidden}.")
            }
        }),
        (loses_units && values == Values::Stored).then(|| {
            "Amounts are bare numbers, without their currencies or units, and 12% is 0.12.".to_owned()
        }),
        has(Formula::Uncalculated)
            .then(|| "Formulas that were saved without a result are left empty.".to_owned()),
        has(Formula::Stale).then(|| "Some results await recalculation, and may be out of date.".to_owned()),
    ];
    Ok(Rows {
        rows,
        notes: grid.doubts().into_iter().chain(doubts.into_iter().flatten()).collect(),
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
