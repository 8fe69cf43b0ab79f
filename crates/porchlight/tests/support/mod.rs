//! The real program in a throwaway home folder. Start at [`Home`].
#![allow(dead_code, reason = "each test program uses its own part of this")]

pub mod documents;
mod home;
pub mod pdf;
mod peer;

pub use home::Home;
#[allow(unused_imports, reason = "each test program uses its own part of this")]
pub use peer::{Peer, Reply, eventually};
