//! Tools that look for files, or for words in them.

pub(crate) mod criteria;
pub(crate) mod find;
pub(crate) mod search_documents;
pub(crate) mod search_file;
pub(crate) mod search_files;
