//! The fourteen tools of fileport and server-filesystem.

mod change;
mod info;
mod list;
mod read;
mod tree;

pub(crate) use change::{CreateDirectory, EditFile, MoveFile, WriteFile};
pub(crate) use info::{GetFileInfo, ListAllowedDirectories, SearchFiles, permissions};
pub(crate) use list::{ListDirectory, ListDirectoryWithSizes};
pub(crate) use read::{ReadFile, ReadMediaFile, ReadMultipleFiles, ReadTextFile, scans};
pub(crate) use tree::{DirectoryTree, nested};
