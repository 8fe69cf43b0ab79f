//! Why a document could not be made or changed.

use serde::{Deserialize, Serialize};

pub(crate) type Result<T> = std::result::Result<T, Error>;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, thiserror::Error)]
#[error("{message}")]
pub struct Error {
    pub kind: ErrorKind,
    /// The cause and the next step. Quotes nothing from the document, so it is safe to log.
    pub message: String,
    /// Text of the document that helps to correct the edit: the nearest miss, or the several matches.
    pub excerpt: Option<String>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum ErrorKind {
    NoMatch,
    SeveralMatches,
    /// The request is wrong, and a corrected one would work.
    Invalid,
    /// The request makes sense, but cannot be carried out safely on this file.
    Unsupported,
    Damaged,
    TooLarge,
}

impl Error {
    pub(crate) fn new(kind: ErrorKind, message: impl Into<String>) -> Self {
        Self { kind, message: message.into(), excerpt: None }
    }

    pub(crate) fn invalid(message: impl Into<String>) -> Self {
        Self::new(ErrorKind::Invalid, message)
    }

    pub(crate) fn unsupported(message: impl Into<String>) -> Self {
        Self::new(ErrorKind::Unsupported, message)
    }

    pub(crate) fn protected(what: &str) -> Self {
        Self::unsupported(format!(
            "{what} is protected against changes. Ask its owner to turn the protection off, then try again."
        ))
    }

    pub(crate) fn damaged() -> Self {
        let message = "The file is damaged. Open it in the program that made it, save it, and try again.";
        Self::new(ErrorKind::Damaged, message)
    }

    pub(crate) fn too_large(cause: &str) -> Self {
        Self::new(ErrorKind::TooLarge, format!("{cause}. Split it into smaller ones."))
    }

    pub(crate) fn with_excerpt(self, excerpt: impl Into<Option<String>>) -> Self {
        Self { excerpt: excerpt.into(), ..self }
    }
}

impl From<rust_xlsxwriter::XlsxError> for Error {
    fn from(_: rust_xlsxwriter::XlsxError) -> Self {
        // The library's own message quotes the text.
        Self::invalid("Excel cannot hold one of these names or values. Shorten the longest, and try again.")
    }
}
