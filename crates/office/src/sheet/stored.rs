//! The value that a cell stores.

use std::sync::LazyLock;

use regex::{Captures, Regex};
use roxmltree::Node;

use super::grid;
use crate::text::Paragraph;
use crate::value::{Spelling, Value};
use crate::xml;

/// Excel reads `_x0041_` as the letter A, unless its first underscore is itself written that way.
static CODE: LazyLock<Regex> =
    LazyLock::new(|| Regex::new("_x([[:xdigit:]]{4})_").expect("the pattern is fixed"));

#[derive(Clone, Debug, PartialEq)]
pub enum Stored {
    Number(f64),
    Text(String),
    Truth(bool),
    /// Like `#DIV/0!`.
    Error(String),
}

impl Stored {
    /// `None` for an empty cell, and for a formula that was saved without its result.
    pub fn of<'a, 'i>(cell: Node<'a, 'i>, shared_texts: &[Node<'a, 'i>]) -> Option<Self> {
        if let Some(holder) = grid::text_holder(cell, shared_texts) {
            return Some(Self::Text(decoded(&Paragraph::of(holder).text)));
        }
        let text = xml::child(cell, "v")?.text().unwrap_or_default();
        match cell.attribute("t") {
            Some("str") => Some(Self::Text(decoded(text))),
            _ if text.is_empty() => None,
            Some("b") => Some(Self::Truth(matches!(text, "1" | "true"))),
            Some("e") => Some(Self::Error(text.to_owned())),
            Some("d") => match Value::of(text.split(['.', 'Z']).next().unwrap_or(text), Spelling::ENGLISH) {
                Value::Date(days, _) => Some(Self::Number(days)),
                _ => Some(Self::Text(text.to_owned())),
            },
            _ => text.trim().parse().ok().map(Self::Number),
        }
    }

    /// The `t` attribute and the content of `v`, for a formula's cell.
    pub fn as_result(&self) -> (Option<&'static str>, String) {
        match self {
            Self::Number(number) => (None, (number + 0.0).to_string()),
            Self::Text(text) => (Some("str"), encoded(text)),
            Self::Truth(truth) => (Some("b"), u8::from(*truth).to_string()),
            Self::Error(name) => (Some("e"), xml::escape(name)),
        }
    }

    /// Whether two differ by no more than the last of the 15 digits that Excel shows.
    pub fn agrees_with(&self, other: &Self) -> bool {
        match (self, other) {
            (Self::Number(one), Self::Number(other)) => {
                (one - other).abs() <= 1e-14 * one.abs().max(other.abs())
            }
            _ => self == other,
        }
    }
}

/// A text as the XML of a cell spells it.
pub fn encoded(text: &str) -> String {
    xml::escape(&CODE.replace_all(text, "_x005F$0"))
}

pub fn decoded(text: &str) -> String {
    let letter = |code: &Captures| {
        let letter = u32::from_str_radix(&code[1], 16).ok().and_then(char::from_u32);
        letter.map_or_else(|| code[0].to_owned(), String::from)
    };
    CODE.replace_all(text, letter).into_owned()
}
