//! Tools that read what a file holds.

pub mod convert_to_markdown;
pub(crate) mod get_file_info;
pub(crate) mod query_tables;
pub(crate) mod read;
pub(crate) mod read_file;
pub(crate) mod read_items;
pub(crate) mod read_media_file;
pub(crate) mod read_multiple_files;
pub(crate) mod selection;
pub(crate) mod table_source;
pub(crate) mod totals;
pub(crate) mod wildcards;
