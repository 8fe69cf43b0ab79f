//! Makes new files from text.

mod column;
mod direction;
mod document;
mod finish;
mod inline;
mod lists;
mod markdown;
mod pictures;
mod saved_table;
mod tables;
mod word_table;
mod workbook;

pub use column::column_width;
pub use document::document;
pub use pictures::pictures_named;
pub use saved_table::{rows_as_csv, rows_as_workbook};
pub use workbook::{is_header, workbook};
