//! What a caller can ask for, and what it gets back.

use serde::{Deserialize, Serialize};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum NewKind {
    Word,
    Workbook,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum Edit {
    /// Replaces text within a paragraph or a text cell, whatever formatting it crosses.
    Replace {
        old: String,
        new: String,
        all: bool,
    },
    /// Word: adds a paragraph for each line, after the one paragraph that holds `after` or at the end.
    /// A line that starts with `# ` is a heading.
    InsertParagraph {
        after: Option<String>,
        text: String,
    },
    /// Word: adds a table row after the one row that holds `after`.
    InsertRow {
        after: String,
        cells: Vec<String>,
    },
    /// `sheet` is a name in any case, and may be left out when only one sheet is visible.
    SetCell {
        sheet: Option<String>,
        cell: String,
        value: Cell,
    },
    /// Adds rows below the last one in use, styled like it. Tables and filters that end there grow.
    AppendRows {
        sheet: Option<String>,
        rows: Vec<Vec<Cell>>,
    },
    AddSheet {
        name: String,
        rows: Vec<Vec<Cell>>,
    },
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum Cell {
    /// Read as a number, date or truth value where it plainly is one, and never as a formula.
    /// An empty string clears the cell.
    Typed(String),
    /// With or without its leading `=`.
    Formula(String),
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Edited {
    pub bytes: Vec<u8>,
    /// Short sentences on what was done where, and on what was left alone.
    pub notes: Vec<String>,
}
