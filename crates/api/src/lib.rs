//! What the window and the sidecar say to each other: one JSON object a line.
//!
//! The window sends an [`Envelope`] on the sidecar's stdin and gets a [`Message`] with the same `id`
//! on its stdout, where [`Event`]s also arrive. Start at [`Handler`], which lists every request.
//!
//! Times are milliseconds since the Unix epoch. Paths are absolute.

/// Declares types that cross the wire, and so have a TypeScript twin.
macro_rules! wire {
    ($($item:item)*) => {$(
        #[derive(Clone, Debug, PartialEq, serde::Serialize, serde::Deserialize)]
        #[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
        #[serde(rename_all = "snake_case")]
        $item
    )*};
}

mod activity;
mod assistants;
mod cache;
mod effect;
mod folders;
mod message;
mod request;
mod search;
mod settings;
#[cfg(feature = "typescript")]
mod typescript;

pub use activity::*;
pub use assistants::*;
pub use cache::*;
pub use effect::*;
pub use folders::*;
pub use message::*;
pub use request::*;
pub use search::*;
pub use settings::*;
#[cfg(feature = "typescript")]
pub use typescript::typescript;
