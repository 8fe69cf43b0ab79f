//! Makes new files from text.

mod document;
mod inline;
mod lists;
mod markdown;
mod tables;
mod word_table;
mod workbook;

pub use document::document;
pub use workbook::{column_width, is_header, workbook};
