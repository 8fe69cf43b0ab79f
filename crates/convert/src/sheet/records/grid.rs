//! The cells of one sheet, CSV file or table, row by row.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::mpsc;

use jiff::civil::DateTime;

use super::stored::{Known, Stored};
use crate::address::{Area, Axis, Position};
use crate::date::Dated;
use crate::markdown::POSSIBLY_INCOMPLETE;
use crate::number::Typed;
use crate::sheet::delimited::Delimited;
use crate::sheet::table::{Cells, Source};
use crate::sheet::{Sheet, Spans, Workbook, choose, open, sheet_names};
use crate::{Error, Format, Request};

/// How many sheets' reasons for being passed over are told.
const READ_AHEAD_FROM_BYTES: usize = 1 << 20;
const MAX_REFUSALS: usize = 5;

pub struct Grid<'a> {
    cells: Origin<'a>,
    pub stored: Stored,
    /// Cells outside it do not count.
    pub area: Area,
    pub merged: Vec<Area>,
    pub(super) hidden_rows: Spans,
    pub(super) hidden_columns: Spans,
    pub sheet: Option<String>,
    /// Of a document that has pages, that of each row.
    pub pages: Vec<u32>,
    /// Of a document, the title that stands over the rows from each of these on.
    pub sections: BTreeMap<u32, String>,
    notes: Vec<String>,
}

enum Origin<'a> {
    Delimited(Delimited<'a>),
    Held(Cells),
}

/// What a cell holds.
pub enum Cell {
    /// A number that a workbook stores.
    Stored(f64),
    Typed(Typed),
    StoredDate(DateTime),
    TypedDate(Dated),
    Words,
}

impl Cell {
    pub fn is_number(&self) -> bool {
        matches!(self, Self::Stored(_) | Self::Typed(_))
    }

    pub fn is_date(&self) -> bool {
        matches!(self, Self::StoredDate(_) | Self::TypedDate(_))
    }

    pub fn is_words(&self) -> bool {
        matches!(self, Self::Words)
    }
}

impl<'a> Grid<'a> {
    fn new(cells: Origin<'a>, notes: Vec<String>) -> Self {
        Self {
            cells,
            stored: Stored::default(),
            area: Area::ALL,
            merged: Vec::new(),
            hidden_rows: Spans::default(),
            hidden_columns: Spans::default(),
            sheet: None,
            pages: Vec::new(),
            sections: BTreeMap::new(),
            notes,
        }
    }

    pub(super) fn held(cells: Cells, notes: Vec<String>) -> Self {
        Self::new(Origin::Held(cells), notes)
    }

    pub(super) fn delimited(bytes: &'a [u8], format: Format, request: &Request) -> Self {
        Self::new(Origin::Delimited(Delimited::open(bytes, format, request)), Vec::new())
    }

    pub(super) fn of_workbook<T>(
        bytes: &[u8],
        format: Format,
        wanted: Option<&str>,
        find: &dyn Fn(&mut Grid) -> Result<T, Error>,
    ) -> Result<(Self, T), Error> {
        let mut workbook = open(bytes, format)?;
        let tabs = workbook.tabs();
        let first = choose(&tabs, wanted)?;
        let visible: Vec<usize> = (0..tabs.len()).filter(|index| !tabs[*index].hidden).collect();
        let mut refusals = Vec::new();
        for &index in if wanted.is_some() { std::slice::from_ref(&first) } else { &visible } {
            let mut grid = Self::of_sheet(&mut *workbook, index)?;
            grid.sheet = Some(tabs[index].name.clone());
            match find(&mut grid) {
                Ok(found) => {
                    let later = sheet_names(
                        visible
                            .iter()
                            .filter(|other| **other > index && wanted.is_none())
                            .map(|other| &tabs[*other]),
                    );
                    grid.notes.extend(
                        (!later.is_empty()).then(|| {
                            format!("Other sheets were not counted: {later}. Name a sheet to use it.")
                        }),
                    );
                    return Ok((grid, found));
                }
                Err(error) => refusals.push(format!("Sheet “{}”: {error}", tabs[index].name)),
            }
        }
        refusals.truncate(MAX_REFUSALS);
        Err(Error::bad_selection(refusals.join(" ")))
    }

    pub(super) fn of_sheet(workbook: &mut dyn Workbook, index: usize) -> Result<Self, Error> {
        let mut sheet = Sheet { stored: Some(Stored::default()), ..Sheet::default() };
        let intact = workbook.read(index, &mut sheet).is_some();
        let mut stored = sheet.stored.take().unwrap_or_default();
        stored.finish();
        sheet.cells.finish()?;
        fill_down(&mut sheet.cells, &sheet.merged, &mut stored)?;
        Ok(Self {
            stored,
            merged: sheet.merged,
            hidden_rows: sheet.hidden_rows,
            hidden_columns: sheet.hidden_columns,
            ..Self::held(sheet.cells, Vec::from_iter((!intact).then(|| POSSIBLY_INCOMPLETE.to_owned())))
        })
    }

    /// Commas separate its cells, which a stray one can split and which says something of its numbers.
    pub fn is_comma_separated(&self) -> bool {
        matches!(&self.cells, Origin::Delimited(file) if file.is_comma_separated())
    }

    /// Of a CSV file, they cover the rows that have been visited.
    pub fn notes(&self) -> Vec<String> {
        let hidden = self.hidden_rows.describe("rows", u32::MAX, |row| (row + 1).to_string());
        self.doubts()
            .into_iter()
            .chain(hidden.map(|rows| format!("Hidden or filtered out, but counted: {rows}.")))
            .collect()
    }

    /// What may have been misread.
    pub(super) fn doubts(&self) -> Vec<String> {
        match &self.cells {
            Origin::Delimited(file) => file.doubts(),
            Origin::Held(_) => self.notes.clone(),
        }
    }

    pub fn cell(&self, at: Position, text: &str) -> Cell {
        match self.stored.value(at) {
            Some(Known::Number(number)) => Cell::Stored(number),
            Some(Known::Date(date)) => Cell::StoredDate(date),
            None if !text.contains(char::is_numeric) => Cell::Words,
            None => Dated::parse(text)
                .map(Cell::TypedDate)
                .or_else(|| Typed::parse(text).map(Cell::Typed))
                .unwrap_or(Cell::Words),
        }
    }

    /// Each filled cell of a row, with its text and what it holds.
    pub fn cells_of<'r>(&self, row: &'r Row) -> impl Iterator<Item = (Position, &'r str, Cell)> {
        row.cells().map(|(column, text)| {
            let at = Position { row: row.number, column };
            (at, text, self.cell(at, text))
        })
    }

    /// Visits the filled rows below row `above`, until `visit` returns false.
    pub fn each_row(&self, above: Option<u32>, mut visit: impl FnMut(&Row) -> bool) {
        let area = self.area;
        match &self.cells {
            Origin::Delimited(file) if file.bytes() > READ_AHEAD_FROM_BYTES => {
                read_ahead(|take| rows_of(file, area, above, take), visit)
            }
            Origin::Delimited(file) => rows_of(file, area, above, &mut |row| visit(row)),
            Origin::Held(cells) => rows_of(cells, area, above, &mut |row| visit(row)),
        }
    }
}

/// Takes a row, and may leave any other in its place. Returns whether it wants more.
type Take<'t> = &'t mut dyn FnMut(&mut Row) -> bool;

fn rows_of(source: &dyn Source, area: Area, above: Option<u32>, take: Take) {
    let (mut row, mut wanted) = (Row::default(), true);
    source.each_cell(&mut |at, text| {
        if at.row != row.number && !row.is_empty() {
            wanted = take(&mut row);
            row.clear();
        }
        if wanted && Some(at.row) > above && area.contains(at) {
            row.push(at, text);
        }
        wanted && at.row <= area.last.row
    });
    if !row.is_empty() {
        take(&mut row);
    }
}

/// Has another thread split the rows while this one visits them. Their buffers go round and round.
fn read_ahead(split: impl FnOnce(Take) + Send, mut visit: impl FnMut(&Row) -> bool) {
    const ROWS_AT_A_TIME: usize = 512;
    let ((send_full, full), (send_used, used)) = (mpsc::sync_channel(4), mpsc::channel::<Vec<Row>>());
    std::thread::scope(|scope| {
        scope.spawn(move || {
            let (mut rows, mut spare) = (Vec::new(), Vec::new());
            split(&mut |row| {
                if spare.is_empty() {
                    spare = used.try_recv().unwrap_or_default();
                }
                rows.push(std::mem::replace(row, spare.pop().unwrap_or_default()));
                rows.len() < ROWS_AT_A_TIME || send_full.send(std::mem::take(&mut rows)).is_ok()
            });
            let _ = send_full.send(rows);
        });
        for rows in full {
            if !rows.iter().all(&mut visit) {
                break;
            }
            let _ = send_used.send(rows);
        }
    });
}

/// Gives the text of merged cells to each row under it that has anything in it.
fn fill_down(cells: &mut Cells, merged: &[Area], stored: &mut Stored) -> Result<(), Error> {
    let tall = merged.iter().filter(|area| area.first.row < area.last.row);
    let tall: Vec<(Area, String)> =
        tall.filter_map(|area| Some((*area, cells.get(area.first)?.to_owned()))).collect();
    if tall.is_empty() {
        return Ok(());
    }
    let mut rows = BTreeSet::new();
    cells.each_cell(&mut |at, _| {
        rows.insert(at.row);
        true
    });
    for (area, text) in tall {
        for at in rows.range(area.lines(Axis::Rows)).skip(1).map(|row| Position { row: *row, ..area.first }) {
            if !cells.add(at, &text) {
                return cells.finish();
            }
            stored.repeats.insert(at, area.first);
        }
    }
    cells.finish()
}

/// The filled cells of one row.
#[derive(Clone, Default)]
pub struct Row {
    pub number: u32,
    text: String,
    /// Each cell's column, and where its text starts and ends.
    places: Vec<(u32, usize, usize)>,
}

impl Row {
    fn push(&mut self, at: Position, text: &str) {
        self.number = at.row;
        self.places.push((at.column, self.text.len(), self.text.len() + text.len()));
        self.text.extend([text, "\n"]);
    }

    /// Each cell on a line.
    pub fn text(&self) -> &str {
        &self.text
    }

    pub fn width(&self) -> usize {
        self.places.len()
    }

    fn clear(&mut self) {
        self.text.clear();
        self.places.clear();
    }

    fn is_empty(&self) -> bool {
        self.places.is_empty()
    }

    pub fn cells(&self) -> impl Iterator<Item = (u32, &str)> {
        self.places.iter().map(|&(column, start, end)| (column, &self.text[start..end]))
    }

    pub fn get(&self, wanted: u32) -> Option<&str> {
        self.cells().find(|(column, _)| *column == wanted).map(|(_, text)| text)
    }
}
