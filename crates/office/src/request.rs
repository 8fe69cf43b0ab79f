//! What a caller can ask for, and what it gets back.

use porchlight_convert::Paper;
pub use porchlight_convert::address::Axis;
use serde::{Deserialize, Serialize};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum NewKind {
    Word,
    Workbook,
}

/// What a new file is made with, besides its text.
#[derive(Default)]
pub struct Making<'a> {
    /// A workbook's cells that start with `=` are formulas.
    pub formulas: bool,
    pub paper: Paper,
    /// The bytes of the pictures that [`pictures_named`](crate::pictures_named) lists, as far as they could be had.
    pub pictures: Vec<(&'a str, &'a [u8])>,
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
    /// `sheet` is a name in any case, and may be left out when only one sheet is visible. `cell` may be a
    /// range, over which a formula is filled as it reads in the first cell.
    SetCell {
        sheet: Option<String>,
        cell: String,
        value: Cell,
    },
    /// Adds entries to a sheet's list: after the last one, styled like it, and inside its sums and charts.
    AppendRows {
        sheet: Option<String>,
        rows: Vec<Vec<Cell>>,
    },
    AddSheet {
        name: String,
        rows: Vec<Vec<Cell>>,
    },
    /// Inserts a row or column for each of `lines`, which may be empty, before one such as "4" or "C".
    Insert {
        sheet: Option<String>,
        axis: Axis,
        before: String,
        lines: Vec<Vec<Cell>>,
    },
    /// Deletes rows or columns such as "5:7,10" or "C".
    Delete {
        sheet: Option<String>,
        axis: Axis,
        lines: String,
    },
    /// `by` is one or more letters of columns, such as "C,A".
    Sort {
        sheet: Option<String>,
        range: String,
        by: String,
        descending: bool,
    },
    /// With a `value`, it also does what [`Edit::SetCell`] does.
    Format {
        sheet: Option<String>,
        cells: String,
        look: Look,
        value: Option<Cell>,
    },
    RenameSheet {
        sheet: Option<String>,
        name: String,
    },
    /// Fills in a field of a form. A tick box takes "true" or "false".
    SetField {
        name: String,
        value: String,
    },
    /// Word: a comment on the one passage that reads `on`.
    Comment {
        on: String,
        text: String,
    },
    /// Word: accepts or rejects tracked changes: all of them, or those of `author`, or those `at` some text.
    Settle {
        accept: bool,
        author: Option<String>,
        at: Option<String>,
        /// `at` may be in several places.
        all: bool,
    },
}

/// Whose name goes on a Word file's comments and tracked changes.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Editor {
    pub name: String,
    pub tracks_changes: bool,
}

/// What is `None` stays as it is.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Look {
    /// One of Excel's codes, such as `#,##0.00`.
    pub number_format: Option<String>,
    pub bold: Option<bool>,
    /// Of the text, as CSS writes colours.
    pub color: Option<String>,
    /// The background, or "none".
    pub fill: Option<String>,
    /// Of the columns, in digits.
    pub width: Option<f64>,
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
