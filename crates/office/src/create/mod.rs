//! Makes new files from text.

mod column;
mod document;
mod finish;
mod inline;
mod lists;
mod markdown;
mod saved_table;
mod tables;
mod word_table;
mod workbook;

pub use column::column_width;
pub use document::document;
pub use saved_table::{Datum, rows_as_csv, rows_as_workbook};
pub use workbook::{is_header, workbook};
