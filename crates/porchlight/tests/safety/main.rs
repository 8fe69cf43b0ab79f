//! Nothing an assistant does is permanent, and nothing private leaks: shown on the real program.
//!
//! The tests named `proof_…` are seeded. `PORCHLIGHT_PROOF_SCALE=100` runs them at 100 times their
//! size, and with `--nocapture` each prints what it counted.
#![allow(
    clippy::disallowed_methods,
    clippy::unwrap_used,
    reason = "tests play the person, on their own files"
)]

#[path = "../support/mod.rs"]
mod support;

mod access;
mod archives;
mod asking;
mod calls;
#[cfg(unix)]
mod cloud;
mod confinement;
mod conflicts;
mod disk;
mod effects;
mod faults;
mod formats;
mod keeping;
mod later_changes;
mod meddling;
mod privacy;
mod processes;
mod proof;
mod protection;
#[cfg(unix)]
mod race;
mod recovery;
mod repair;
mod sequences;
mod special_items;
mod spellings;
mod undo;
#[cfg(windows)]
mod windows;
mod writes;
