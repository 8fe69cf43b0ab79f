//! Tools that show what is in a folder.

pub(crate) mod directory_tree;
pub(crate) mod entry;
pub(crate) mod list;
pub(crate) mod list_allowed_directories;
pub(crate) mod list_directory;
