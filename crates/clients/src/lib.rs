//! Connects assistants to Porchlight by editing their configuration files.
//!
//! Start at [`Registry`]. Where each assistant keeps its files is a function of a [`Machine`], so the
//! rules for every system can be tested on any of them.
//!
//! Invariant: these files belong to the person and to another program. Only our own entry changes, after
//! a backup and in one step, and a file that its assistant could not read is left as it is.
#![expect(
    clippy::disallowed_methods,
    reason = "these are assistants' files and our own, never a shared folder's"
)]

mod catalog;
mod command;
mod config;
mod disk;
mod error;
mod hooks;
mod import;
mod machine;
mod records;
mod registry;
mod running;
mod server_entry;
mod syntax;
mod visitors;

pub use catalog::{IDS, display_name, name_in_handshake};
pub use error::Error;
pub use machine::{Machine, System};
pub use registry::Registry;
