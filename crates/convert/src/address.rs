//! Cell addresses such as "B7" and ranges such as "A1:D50".
//!
//! `parse` forgives spaces and reaches beyond Excel's last row, as a CSV file can. `from_reference` takes
//! only what Excel does, which is how a formula's references are told from its names.

use std::fmt;
use std::ops::RangeInclusive;

use serde::{Deserialize, Serialize};

use crate::Error;

/// The size of an Excel sheet.
pub const ROWS: u32 = 1 << 20;
pub const COLUMNS: u32 = 1 << 14;

/// Counted from 0, and ordered as a sheet stores its cells.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Position {
    pub row: u32,
    pub column: u32,
}

impl Position {
    pub fn parse(address: &str) -> Option<Self> {
        Corner::parse(address)?.position()
    }

    pub fn from_reference(reference: &str) -> Option<Self> {
        Corner::from_reference(reference)?.position()
    }
}

impl From<(u32, u32)> for Position {
    fn from((row, column): (u32, u32)) -> Self {
        Self { row, column }
    }
}

impl fmt::Display for Position {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "{}{}", column_name(self.column), u64::from(self.row) + 1)
    }
}

/// A rectangle that includes both its corners.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Area {
    pub first: Position,
    pub last: Position,
}

impl Area {
    pub const ALL: Self =
        Self { first: Position { row: 0, column: 0 }, last: Position { row: u32::MAX, column: u32::MAX } };
    pub const EXCEL_SHEET: Self = Self { last: Position { row: ROWS - 1, column: COLUMNS - 1 }, ..Self::ALL };

    pub fn cell(at: Position) -> Self {
        Self { first: at, last: at }
    }

    /// No range at all means every cell.
    pub fn parse(range: Option<&str>) -> Result<Self, Error> {
        let Some(range) = range.filter(|range| !range.trim().is_empty()) else { return Ok(Self::ALL) };
        let (from, to) = range.split_once(':').unwrap_or((range, range));
        let Some((from, to)) = Corner::parse(from).zip(Corner::parse(to)) else {
            return Err(Error::bad_selection(format!(
                "“{range}” is not a cell range. Write it like A1:D50, A:C or 10:20, and name the sheet separately."
            )));
        };
        Ok(Self::ALL.between(from, to))
    }

    /// Reads "B7", "A1:D5", "A:C" or "2:4".
    pub fn from_reference(reference: &str) -> Option<Self> {
        Reference::parse(reference).map(Reference::area)
    }

    /// A corner that leaves out its row or column lies on the edge of `self`.
    fn between(self, from: Corner, to: Corner) -> Self {
        Self::cell(from.or(self.first)).including(to.or(self.last))
    }

    pub fn including(self, at: Position) -> Self {
        Self {
            first: Position { row: self.first.row.min(at.row), column: self.first.column.min(at.column) },
            last: Position { row: self.last.row.max(at.row), column: self.last.column.max(at.column) },
        }
    }

    pub fn contains(self, at: Position) -> bool {
        self.first.row <= at.row
            && at.row <= self.last.row
            && self.first.column <= at.column
            && at.column <= self.last.column
    }

    pub fn overlap(self, other: Self) -> Option<Self> {
        let first =
            Position::from((self.first.row.max(other.first.row), self.first.column.max(other.first.column)));
        let last =
            Position::from((self.last.row.min(other.last.row), self.last.column.min(other.last.column)));
        (first.row <= last.row && first.column <= last.column).then_some(Self { first, last })
    }

    /// Its rows or its columns.
    pub fn lines(self, axis: Axis) -> RangeInclusive<u32> {
        axis.of(self.first)..=axis.of(self.last)
    }

    /// As wide over other rows, or as high over other columns.
    pub fn with_lines(self, axis: Axis, lines: RangeInclusive<u32>) -> Self {
        Self {
            first: axis.moved_to(self.first, *lines.start()),
            last: axis.moved_to(self.last, *lines.end()),
        }
    }

    pub fn cell_count(self) -> u64 {
        (u64::from(self.last.row - self.first.row) + 1)
            * (u64::from(self.last.column - self.first.column) + 1)
    }

    /// Row by row.
    pub fn cells(self) -> impl Iterator<Item = Position> {
        self.lines(Axis::Rows)
            .flat_map(move |row| self.lines(Axis::Columns).map(move |column| Position { row, column }))
    }

    pub fn is_one_cell(self) -> bool {
        self.first == self.last
    }
}

impl fmt::Display for Area {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        if self.is_one_cell() { self.first.fmt(f) } else { write!(f, "{}:{}", self.first, self.last) }
    }
}

/// 0 is "A" and 26 is "AA".
pub fn column_name(column: u32) -> String {
    let letter = char::from(b'A' + (column % 26) as u8);
    if column < 26 { letter.into() } else { format!("{}{letter}", column_name(column / 26 - 1)) }
}

/// A reference as it reads once its formula is copied from one cell to another.
pub fn shifted(reference: &str, from: Position, to: Position) -> Option<String> {
    Some(Reference::parse(reference)?.copied(from, to)?.to_string())
}

/// Cells as a formula names them, such as "B$7", "$A$1:D5", "A:C" or "2:4".
#[derive(Clone, Copy)]
pub struct Reference {
    from: Corner,
    to: Option<Corner>,
}

impl Reference {
    pub fn parse(text: &str) -> Option<Self> {
        let (from, to) = match text.split_once(':') {
            Some((from, to)) => (Corner::from_reference(from)?, Some(Corner::from_reference(to)?)),
            None => (Corner::from_reference(text).filter(|corner| corner.position().is_some())?, None),
        };
        Some(Self { from, to })
    }

    pub fn area(self) -> Area {
        Area::EXCEL_SHEET.between(self.from, self.to.unwrap_or(self.from))
    }

    /// Whether it is written with a colon, as "B2:B2" is.
    pub fn is_range(self) -> bool {
        self.to.is_some()
    }

    /// Whether its start and its end stay where they are when it is copied along `axis`.
    pub fn fixed(self, axis: Axis) -> [bool; 2] {
        [self.from, self.to.unwrap_or(self.from)].map(|corner| {
            let line = if axis == Axis::Rows { corner.row } else { corner.column };
            line.is_none_or(|line| line.fixed)
        })
    }

    /// Other cells, in the same spelling.
    pub fn pointing_at(self, area: Area) -> Self {
        let place = |corner: Corner, at: Position| Corner {
            column: corner.column.map(|line| Line { index: at.column, ..line }),
            row: corner.row.map(|line| Line { index: at.row, ..line }),
        };
        let to = self.to.or((!area.is_one_cell()).then_some(self.from));
        Self { from: place(self.from, area.first), to: to.map(|to| place(to, area.last)) }
    }

    /// `None` if it would lie off the sheet.
    pub fn copied(self, from: Position, to: Position) -> Option<Self> {
        let copy = |corner: Corner| {
            let (mut column, mut row) = (corner.column, corner.row);
            if let Some(line) = &mut column {
                line.index = line.moved(from.column, to.column, COLUMNS)?;
            }
            if let Some(line) = &mut row {
                line.index = line.moved(from.row, to.row, ROWS)?;
            }
            Some(Corner { column, row })
        };
        let end = match self.to {
            Some(corner) => Some(copy(corner)?),
            None => None,
        };
        Some(Self { from: copy(self.from)?, to: end })
    }
}

impl fmt::Display for Reference {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        for (colon, corner) in ["", ":"].into_iter().zip([Some(self.from), self.to].into_iter().flatten()) {
            f.write_str(colon)?;
            if let Some(line) = corner.column {
                write!(f, "{}{}", line.mark(), column_name(line.index))?;
            }
            if let Some(line) = corner.row {
                write!(f, "{}{}", line.mark(), line.index + 1)?;
            }
        }
        Ok(())
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Axis {
    Rows,
    Columns,
}

impl Axis {
    /// The row or the column of a cell.
    pub fn of(self, at: Position) -> u32 {
        if self == Self::Rows { at.row } else { at.column }
    }

    /// The cell across from `at`, in another row or column.
    pub fn moved_to(self, at: Position, line: u32) -> Position {
        if self == Self::Rows { Position { row: line, ..at } } else { Position { column: line, ..at } }
    }

    pub fn across(self) -> Self {
        if self == Self::Rows { Self::Columns } else { Self::Rows }
    }

    /// How many an Excel sheet has.
    pub fn limit(self) -> u32 {
        if self == Self::Rows { ROWS } else { COLUMNS }
    }
}

/// "B7", "B" or "7".
#[derive(Clone, Copy)]
struct Corner {
    column: Option<Line>,
    row: Option<Line>,
}

impl Corner {
    fn parse(text: &str) -> Option<Self> {
        Self::read(&text.trim().replace('$', ""))
    }

    fn from_reference(text: &str) -> Option<Self> {
        Self::read(text).filter(|corner| Area::EXCEL_SHEET.contains(corner.or(Position::default())))
    }

    fn read(text: &str) -> Option<Self> {
        let letters_end = text.rfind(|c: char| c.is_ascii_alphabetic()).map_or(0, |last| last + 1);
        match text.split_at(letters_end) {
            ("", row) => Some(Self { column: None, row: Some(Line::row(row)?) }),
            (column, "") => Some(Self { column: Some(Line::column(column)?), row: None }),
            (column, row) => Some(Self { column: Some(Line::column(column)?), row: Some(Line::row(row)?) }),
        }
    }

    fn position(self) -> Option<Position> {
        Some(Position { row: self.row?.index, column: self.column?.index })
    }

    fn or(self, edge: Position) -> Position {
        Position {
            row: self.row.map_or(edge.row, |line| line.index),
            column: self.column.map_or(edge.column, |line| line.index),
        }
    }
}

/// A row or column in a reference.
#[derive(Clone, Copy)]
struct Line {
    index: u32,
    fixed: bool,
}

impl Line {
    fn column(text: &str) -> Option<Self> {
        let name = text.trim_start_matches('$');
        if name.len() > 3 || !name.bytes().all(|byte| byte.is_ascii_alphabetic()) {
            return None;
        }
        let letters = name.bytes().map(|letter| u32::from(letter.to_ascii_uppercase() - b'A') + 1);
        let number = letters.fold(0, |number, letter| number * 26 + letter);
        Some(Self { index: number.checked_sub(1)?, fixed: text.starts_with('$') })
    }

    fn row(text: &str) -> Option<Self> {
        let number: u32 = text.trim_start_matches('$').parse().ok()?;
        Some(Self { index: number.checked_sub(1)?, fixed: text.starts_with('$') })
    }

    fn moved(self, from: u32, to: u32, limit: u32) -> Option<u32> {
        if self.fixed {
            Some(self.index)
        } else {
            (self.index + to).checked_sub(from).filter(|index| *index < limit)
        }
    }

    fn mark(self) -> &'static str {
        if self.fixed { "$" } else { "" }
    }
}
