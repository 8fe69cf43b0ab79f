//! Creates and edits generated documents, and reads the results back as XML and as Markdown.
#![cfg(test)]

mod batches;
mod books;
mod calculation;
mod files;
mod forms;
mod lists;
mod new_documents;
mod new_workbooks;
mod packages;
mod review;
mod slides;
mod structure;
mod templates;
mod word;
mod workbooks;
