//! Makes new files from text.

mod column;
mod document;
mod finish;
mod inline;
mod lists;
mod markdown;
mod tables;
mod word_table;
mod workbook;

pub use column::column_width;
pub use document::document;
pub use workbook::{is_header, workbook};
