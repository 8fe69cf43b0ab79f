//! What Porchlight keeps in its own folder. Start at [`Home`].
//!
//! Any number of processes use it at once. Settings and history are precious and carry a format
//! version; the cache and the index can always be rebuilt.
#![expect(clippy::disallowed_methods, reason = "these are Porchlight's own files, not a person's")]

mod cache;
mod database;
mod error;
mod history;
mod home;
pub mod index;
mod scans;
mod settings;
mod words;

pub use cache::{Cache, Cached, NewEntry, Source, SourceUse};
pub use error::{Error, Result};
pub use history::{
    Closing, History, Journalled, Kept, Later, Location, MOST_PATHS_LISTED, Record, Running, Step, Tail,
};
pub use home::{Home, Lock};
pub use scans::Scans;
pub use settings::{Admission, SavedFolder, Settings};
pub use words::Words;

/// Milliseconds since the Unix epoch.
pub fn now() -> i64 {
    jiff::Timestamp::now().as_millisecond()
}
