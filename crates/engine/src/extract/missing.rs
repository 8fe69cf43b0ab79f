//! Why some or all of a file's text cannot be had.

use porchlight_store::index::State;

use crate::{Code, Error};

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Missing {
    NotText,
    TooLarge,
    OnlineOnly,
    Locked,
    /// Some or all of its pages are pictures.
    Scanned,
    Illegible,
    TimedOut,
    OutOfMemory,
    Crashed,
    Unreadable,
}

/// Each as the index stores it, and as it completes "Contents not fully searched in 3 files (…)".
const REASONS: [(Missing, State, &str); 10] = [
    (Missing::NotText, State::NotText, "not text"),
    (Missing::TooLarge, State::TooLarge, "too large"),
    (Missing::OnlineOnly, State::OnlineOnly, "stored online and not downloaded"),
    (Missing::Locked, State::Locked, "locked with a password"),
    (Missing::Scanned, State::Scanned, "scanned pages with no text"),
    (
        Missing::Illegible,
        State::Illegible,
        "scans that are unclear or in an alphabet that cannot be recognised",
    ),
    (Missing::TimedOut, State::TimedOut, "took too long to read; it is tried again"),
    (Missing::OutOfMemory, State::OutOfMemory, "needs too much memory"),
    (Missing::Crashed, State::Crashed, "the converter crashed; it is tried again"),
    (Missing::Unreadable, State::Unreadable, "damaged or unreadable"),
];

impl From<&Error> for Missing {
    fn from(error: &Error) -> Self {
        match error.code {
            Code::UnsupportedType => Self::NotText,
            Code::LimitExceeded => Self::TooLarge,
            Code::NotDownloaded => Self::OnlineOnly,
            Code::DocumentLocked | Code::DocumentEncrypted => Self::Locked,
            Code::TimedOut => Self::TimedOut,
            Code::OutOfMemory => Self::OutOfMemory,
            Code::ReaderCrashed => Self::Crashed,
            _ => Self::Unreadable,
        }
    }
}

impl Missing {
    /// `None` for a file that is whole, or has not been read yet.
    pub fn stored_as(state: State) -> Option<Self> {
        REASONS.iter().find(|(_, stored, _)| *stored == state).map(|&(missing, ..)| missing)
    }

    pub fn state(self) -> State {
        self.row().1
    }

    pub fn reason(self) -> &'static str {
        self.row().2
    }

    fn row(self) -> (Self, State, &'static str) {
        REASONS.into_iter().find(|(missing, ..)| *missing == self).expect("every reason has a row")
    }
}
