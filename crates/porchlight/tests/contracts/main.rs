//! What the tools and the command line promise their callers, tried on the real program.
#![allow(
    clippy::disallowed_methods,
    clippy::unwrap_used,
    reason = "tests set up and inspect their own files"
)]

#[path = "../support/mod.rs"]
mod support;

mod arguments;
mod bookkeeping;
mod command_line;
mod common;
mod conduit_find;
mod conduit_read;
mod conduit_settings;
mod conduit_write;
mod containers;
mod converting;
mod copy_paste;
mod documents;
mod fileport;
mod hooks;
mod http;
mod jobs;
mod office;
mod paging;
mod pictures;
mod search_file;
mod site;
mod spreadsheets;
mod templates;
mod web;
