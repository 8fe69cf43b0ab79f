//! Small documents, made on the spot.

use porchlight_office::{NewKind, create};

#[allow(unused_imports, reason = "each test program uses its own part of this")]
pub use super::pdf::pdf;

pub fn docx(markdown: &str) -> Vec<u8> {
    create(NewKind::Word, markdown, false).unwrap()
}

/// From CSV or Markdown tables.
pub fn xlsx(table: &str) -> Vec<u8> {
    create(NewKind::Workbook, table, false).unwrap()
}
