//! Cell addresses such as "B7" and ranges such as "A1:D50".

use std::fmt;

use crate::Error;

/// Counted from 0.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Position {
    pub row: u32,
    pub column: u32,
}

impl Position {
    pub fn parse(address: &str) -> Option<Self> {
        let (column, row) = corner(address)?;
        Some(Self { row: row?, column: column? })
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
#[derive(Clone, Copy, PartialEq)]
pub struct Area {
    first: Position,
    last: Position,
}

impl Area {
    pub const ALL: Self =
        Self { first: Position { row: 0, column: 0 }, last: Position { row: u32::MAX, column: u32::MAX } };

    pub fn parse(range: Option<&str>) -> Result<Self, Error> {
        let Some(range) = range.filter(|range| !range.trim().is_empty()) else { return Ok(Self::ALL) };
        let (from, to) = range.split_once(':').unwrap_or((range, range));
        let Some((from, to)) = corner(from).zip(corner(to)) else {
            return Err(Error::bad_selection(format!(
                "“{range}” is not a cell range. Write it like A1:D50, A:C or 10:20, and name the sheet separately."
            )));
        };
        let span = |from: Option<u32>, to: Option<u32>| {
            let (from, to) = (from.unwrap_or(0), to.unwrap_or(u32::MAX));
            (from.min(to), from.max(to))
        };
        let (columns, rows) = (span(from.0, to.0), span(from.1, to.1));
        Ok(Self { first: (rows.0, columns.0).into(), last: (rows.1, columns.1).into() })
    }

    pub fn contains(&self, at: Position) -> bool {
        self.first.row <= at.row
            && at.row <= self.last.row
            && self.first.column <= at.column
            && at.column <= self.last.column
    }
}

/// 0 is "A" and 26 is "AA".
pub fn column_name(column: u32) -> String {
    let letter = char::from(b'A' + (column % 26) as u8);
    if column < 26 { letter.into() } else { format!("{}{letter}", column_name(column / 26 - 1)) }
}

/// The column and row of "B7", "B" or "7".
fn corner(text: &str) -> Option<(Option<u32>, Option<u32>)> {
    let text = text.trim().replace('$', "").to_ascii_uppercase();
    let (letters, digits) = text.split_at(text.bytes().take_while(u8::is_ascii_uppercase).count());
    if text.is_empty() || letters.len() > 3 {
        return None;
    }
    let column =
        letters.bytes().fold(0, |number, letter| number * 26 + u32::from(letter - b'A') + 1).checked_sub(1);
    let row = if digits.is_empty() { None } else { Some(digits.parse::<u32>().ok()?.checked_sub(1)?) };
    Some((column, row))
}
