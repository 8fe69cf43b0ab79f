//! Cells and ranges within the bounds of an Excel sheet.

use std::fmt;

use rust_xlsxwriter::utility::{column_name_to_number, column_number_to_name};

pub const ROWS: u32 = 1 << 20;
pub const COLUMNS: u32 = 1 << 14;

/// Counted from 0, and ordered as a sheet stores its cells.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Address {
    pub row: u32,
    pub column: u32,
}

impl Address {
    pub fn parse(text: &str) -> Option<Self> {
        let corner = Corner::parse(text)?;
        Some(Self { row: corner.row?.index, column: corner.column?.index })
    }
}

impl fmt::Display for Address {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "{}{}", column_number_to_name(self.column as u16), self.row + 1)
    }
}

/// A rectangle that includes both its corners.
#[derive(Clone, Copy, PartialEq)]
pub struct Area {
    pub first: Address,
    pub last: Address,
}

impl Area {
    pub fn cell(at: Address) -> Self {
        Self { first: at, last: at }
    }

    /// Reads "B7", "A1:D5", "A:C" or "2:4".
    pub fn parse(text: &str) -> Option<Self> {
        let Some((from, to)) = text.split_once(':') else { return Address::parse(text).map(Self::cell) };
        let (from, to) = (Corner::parse(from)?, Corner::parse(to)?);
        let or = |line: Option<Line>, edge| line.map_or(edge, |line| line.index);
        let first = Address { row: or(from.row, 0), column: or(from.column, 0) };
        Some(
            Self::cell(first)
                .including(Address { row: or(to.row, ROWS - 1), column: or(to.column, COLUMNS - 1) }),
        )
    }

    pub fn including(self, at: Address) -> Self {
        Self {
            first: Address { row: self.first.row.min(at.row), column: self.first.column.min(at.column) },
            last: Address { row: self.last.row.max(at.row), column: self.last.column.max(at.column) },
        }
    }

    pub fn contains(self, at: Address) -> bool {
        self.including(at) == self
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

/// A reference as it reads once its formula is copied from one cell to another.
pub fn shifted(reference: &str, from: Address, to: Address) -> Option<String> {
    let corner = |text| {
        let corner = Corner::parse(text)?;
        let mut written = String::new();
        if let Some(line) = corner.column {
            let column = line.moved(from.column, to.column, COLUMNS)?;
            written += &format!("{}{}", line.mark(), column_number_to_name(column as u16));
        }
        if let Some(line) = corner.row {
            written += &format!("{}{}", line.mark(), line.moved(from.row, to.row, ROWS)? + 1);
        }
        Some(written)
    };
    Some(reference.split(':').map(corner).collect::<Option<Vec<_>>>()?.join(":"))
}

struct Corner {
    column: Option<Line>,
    row: Option<Line>,
}

/// A row or column in a reference.
#[derive(Clone, Copy)]
struct Line {
    index: u32,
    fixed: bool,
}

impl Corner {
    fn parse(text: &str) -> Option<Self> {
        let (column, row) =
            text.split_at(text.rfind(|c: char| c.is_ascii_alphabetic()).map_or(0, |last| last + 1));
        let column_index = |name: &str| {
            let is_name = name.len() <= 3 && name.bytes().all(|byte| byte.is_ascii_alphabetic());
            is_name
                .then(|| column_name_to_number(&name.to_ascii_uppercase()).into())
                .filter(|index| *index < COLUMNS)
        };
        let row_index =
            |number: &str| number.parse::<u32>().ok()?.checked_sub(1).filter(|index| *index < ROWS);
        let line = |text: &str, index: &dyn Fn(&str) -> Option<u32>| match text {
            "" => Some(None),
            _ => {
                Some(Some(Line { index: index(text.trim_start_matches('$'))?, fixed: text.starts_with('$') }))
            }
        };
        (!text.is_empty())
            .then_some(Self { column: line(column, &column_index)?, row: line(row, &row_index)? })
    }
}

impl Line {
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
