//! Everything Porchlight can do, each operation once, with typed input and output.
//!
//! Start at [`Engine::serve`], the road every assistant's call takes: it checks the settings, hands
//! a [`Call`] to the tool, and records what was done. The operations are methods of `Call`.
//!
//! Invariant: a person's files change only in the `change` module, which saves the old state first.
//! Invariant: no two modules import each other, however indirectly. `tests/layers.rs` checks it.

pub mod actions;
pub mod archive;
mod call;
mod caller;
mod change;
pub mod checksum;
mod cloud;
mod control;
pub mod documents;
pub mod edit;
pub mod effects;
mod engine;
mod error;
mod extract;
mod fault;
pub mod find;
pub mod index;
pub mod inside;
pub mod list;
pub mod paste;
mod patterns;
mod person;
mod question;
pub mod read;
mod scans;
pub mod secrets;
mod serve;
mod shared;
mod source;
pub mod tables;
pub mod templates;
pub mod text;
mod watch;
pub mod web;
pub mod words;
pub mod worker;

pub use call::Call;
pub use caller::{Caller, GivenFolder, Limits, PERSON, Scope};
pub use change::{HistoryEntry, UndoTarget};
pub use control::{Control, Progress};
pub use engine::{Engine, Setup};
pub use error::{Code, Error, Explanation, Result};
pub use porchlight_convert as convert;
pub use porchlight_office as office;
pub use porchlight_sandbox::{Folder, Kind, Skipped, Stat, names, real_path};
pub use question::{Approver, Proposal};
pub use serve::Intent;
pub use shared::{locked, random_hex};
