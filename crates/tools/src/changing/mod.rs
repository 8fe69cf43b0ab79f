//! Tools that create, edit, move or delete.

pub(crate) mod archive;
pub(crate) mod copy_paste;
pub(crate) mod create_directory;
pub(crate) mod edit_document;
pub(crate) mod edit_file;
pub(crate) mod move_file;
pub(crate) mod one_action;
pub(crate) mod write;
pub(crate) mod write_file;
