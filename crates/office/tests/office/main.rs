//! Creates and edits generated documents, and reads the results back as XML and as Markdown.
#![cfg(test)]

mod batches;
mod files;
mod new_documents;
mod new_workbooks;
mod packages;
mod slides;
mod word;
mod workbooks;
