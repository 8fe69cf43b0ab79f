//! Tables. `ruled` and `open` find where one is; `grid` gives either its `columns`, `header` and `rows`.

mod columns;
mod continued;
mod grid;
mod header;
mod open;
mod rows;
mod ruled;

use std::ops::Range;

pub use continued::Carried;
use hayro::kurbo::Rect;
pub use open::open;
pub use ruled::ruled;

use super::text::{is_figure, is_year};
use crate::markdown::Block;

#[derive(Clone)]
pub struct Table {
    pub area: Rect,
    /// Its place in the order of drawing.
    pub order: usize,
    /// Where the text of each column stands.
    columns: Vec<Range<f64>>,
    /// Inline Markdown.
    rows: Vec<Vec<String>>,
    /// 0 if it starts with data.
    header_rows: usize,
    /// Its first row looks no different from the rest, so it may be data even if it has no figures.
    starts_plainly: bool,
}

impl Table {
    /// One row alone is a line of text.
    pub fn block(self) -> Block {
        match &self.rows[..] {
            [row] => Block::Paragraph(row.join(" ")),
            _ => Block::Table(self.rows),
        }
    }

    /// An address with other text beside it has no rows to read across. Gives each side as a paragraph.
    pub fn as_sides(&self) -> Option<[Block; 2]> {
        let left: Vec<&str> =
            self.rows.iter().map(|row| row[0].as_str()).filter(|cell| !cell.is_empty()).collect();
        let has_postcode = |line: &&str| {
            let is_code = |word: &str| {
                let digits = word.bytes().take_while(u8::is_ascii_digit).count();
                let is_british =
                    word.len() == 3 && digits == 1 && word[1..].bytes().all(|byte| byte.is_ascii_uppercase());
                is_british || (4..=6).contains(&digits) && !is_year(word)
            };
            line.split(' ').any(is_code) && line.chars().filter(|c| c.is_alphabetic()).count() > 2
        };
        let is_address = self.columns.len() == 2
            && (3..=7).contains(&left.len())
            && left.iter().rev().take(2).any(has_postcode)
            && !has_postcode(&left[0])
            && left[1..].iter().all(|line| !line.ends_with(':'))
            && !self.rows.iter().any(|row| is_figure(&row[1]));
        let side = |column: usize| {
            Block::Paragraph(self.rows.iter().map(|row| row[column].as_str()).collect::<Vec<_>>().join("\n"))
        };
        is_address.then(|| [side(0), side(1)])
    }
}
