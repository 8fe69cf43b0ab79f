//! Why a document could not be read, in words a person can act on.

use std::panic::{AssertUnwindSafe, catch_unwind};

use serde::{Deserialize, Serialize};

use crate::Format;

/// Displays as the cause and the next step, without the file's name.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, thiserror::Error)]
#[error("{message}")]
pub struct Error {
    pub kind: ErrorKind,
    pub message: String,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum ErrorKind {
    Empty,
    /// A PDF that the right password would open.
    Locked,
    /// Protected in a way that Porchlight cannot open.
    Encrypted,
    Damaged,
    TooLarge,
    Unsupported,
    BadSelection,
    /// A web page that holds only a robot check or scripts.
    NoContent,
}

impl Error {
    pub fn new(kind: ErrorKind, message: impl Into<String>) -> Self {
        Self { kind, message: message.into() }
    }

    pub(crate) fn empty() -> Self {
        Self::new(
            ErrorKind::Empty,
            "This file is empty. If it is still downloading or syncing, try again when that has finished.",
        )
    }

    pub fn locked(password_tried: bool) -> Self {
        let cause = match password_tried {
            true => "This PDF is locked, and the password given does not open it.",
            false => "This PDF is locked with a password.",
        };
        let step = "The person can enter the password in Porchlight's window or with `porchlight convert`, \
                    never in the chat.";
        Self::new(ErrorKind::Locked, format!("{cause} {step}"))
    }

    pub fn encrypted() -> Self {
        Self::new(
            ErrorKind::Encrypted,
            "This document is encrypted with a password or copy protection. Open it in the program that \
             made it and save a copy without the protection.",
        )
    }

    pub fn damaged(format: Format) -> Self {
        let label = format.label();
        Self::new(
            ErrorKind::Damaged,
            format!(
                "This {label} file is damaged or incomplete, or is not what its name says. Get a fresh \
                 copy, or open it in the program that made it and save it again."
            ),
        )
    }

    /// `cause` completes "This document is too large to read: ...".
    pub(crate) fn too_large(cause: &str) -> Self {
        Self::new(
            ErrorKind::TooLarge,
            format!("This document is too large to read: {cause}. Save the part you need as a smaller file."),
        )
    }

    pub(crate) fn bad_selection(message: impl Into<String>) -> Self {
        Self::new(ErrorKind::BadSelection, message)
    }
}

/// Runs a reader that may panic on a strange file, so that the next one can be tried.
pub fn survive<T>(read: impl FnOnce() -> T) -> Option<T> {
    catch_unwind(AssertUnwindSafe(read)).ok()
}
