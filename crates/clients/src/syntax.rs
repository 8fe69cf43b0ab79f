//! Edits to a configuration's text that leave the rest of it as it was typed.

pub(crate) mod json;
mod toml;

use serde_json::{Map, Value};

use json::Dialect;

/// What an assistant's own parser accepts.
#[derive(Clone, Copy)]
pub(crate) enum Syntax {
    Json(Dialect),
    Toml,
}

/// Why a text cannot be used.
#[derive(Debug)]
pub(crate) struct Fault {
    pub line: usize,
    pub cause: String,
}

impl Fault {
    pub fn at(text: &[u8], offset: usize, cause: impl Into<String>) -> Self {
        let line = 1 + text.iter().take(offset).filter(|byte| **byte == b'\n').count();
        Self { line, cause: cause.into() }
    }
}

impl Syntax {
    pub const JSON: Self = Self::Json(Dialect::Strict);
    pub const JSON_WITH_COMMENTS: Self = Self::Json(Dialect::Comments);
    pub const JSONC: Self = Self::Json(Dialect::CommentsAndTrailingCommas);

    /// An empty text is an empty table.
    pub fn parse(self, text: &str) -> Result<Value, Fault> {
        match self {
            Self::Json(dialect) => dialect.parse(text),
            Self::Toml => toml::parse(text),
        }
    }

    /// Sets `fields` in the table `table.name`, creating what is missing and keeping its other fields.
    pub fn set(
        self,
        text: &str,
        [table, name]: [&str; 2],
        fields: &Map<String, Value>,
    ) -> Result<String, Fault> {
        match self {
            Self::Json(dialect) => dialect.set(text, [table, name], fields),
            Self::Toml => toml::set(text, [table, name], fields),
        }
    }

    /// Removes `table.name`, and `table` with it if that leaves it empty.
    pub fn remove(self, text: &str, [table, name]: [&str; 2]) -> Result<String, Fault> {
        match self {
            Self::Json(dialect) => dialect.remove(text, &[table.into(), name.into()]),
            Self::Toml => toml::remove(text, [table, name]),
        }
    }
}

fn line_end(text: &str) -> &'static str {
    if text.contains("\r\n") { "\r\n" } else { "\n" }
}
