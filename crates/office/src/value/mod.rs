//! Reads a cell's text as a number, date or truth value where it plainly is one. In doubt it stays text,
//! which loses nothing.

mod date;
mod number;

pub use number::Number;

use crate::{Error, Result};

const MAX_CELL_CHARS: usize = 32_767;

#[derive(Clone, Debug, PartialEq)]
pub enum Value<'t> {
    Empty,
    Text(&'t str),
    Truth(bool),
    Number(Number),
    /// Days since the end of 1899, and the format that shows them.
    Date(f64, &'static str),
}

/// The spellings that only a value's neighbours can settle.
#[derive(Clone, Copy, Default)]
pub struct Spelling {
    /// Whether 1,250 is one and a quarter. `None` leaves such a value as text.
    pub decimal_comma: Option<bool>,
    /// Whether 01/02/2024 is in February. `None` leaves such a value as text.
    pub day_first: Option<bool>,
}

impl Spelling {
    pub const ENGLISH: Self = Self { decimal_comma: Some(false), day_first: None };

    /// English, but for an amount like 47,60 or 1.250,00, which English cannot read.
    pub fn of_lone(text: &str) -> Self {
        let has_cents = text
            .rsplit_once(',')
            .is_some_and(|(_, end)| end.bytes().take_while(u8::is_ascii_digit).count() == 2);
        Self {
            decimal_comma: Some(has_cents && number::parse(text.trim(), false).is_none()),
            ..Self::ENGLISH
        }
    }

    /// What the values that can be read in only one way agree on. Where there are none, `self` stands.
    pub fn of<'t>(self, texts: impl Iterator<Item = &'t str>) -> Self {
        let (mut commas, mut days) = ([false; 2], [false; 2]);
        let note =
            |seen: &mut [bool; 2], without: bool, with: bool| seen[usize::from(with)] |= without != with;
        for text in texts {
            if text.contains([',', '.']) {
                note(&mut commas, number::parse(text, false).is_some(), number::parse(text, true).is_some());
            }
            if text.contains(['/', '-']) {
                note(&mut days, date::parse(text, false).is_some(), date::parse(text, true).is_some());
            }
        }
        let agreed = |seen: [bool; 2], otherwise| match seen {
            [false, false] => otherwise,
            [without, with] => (without != with).then_some(with),
        };
        Self { decimal_comma: agreed(commas, self.decimal_comma), day_first: agreed(days, self.day_first) }
    }
}

impl<'t> Value<'t> {
    pub fn of(text: &'t str, spelling: Spelling) -> Self {
        let word = text.trim();
        // As in Excel, an apostrophe in front keeps a value as text.
        if let Some(rest) = word.strip_prefix('\'').filter(|rest| !rest.starts_with('\''))
            && (rest.starts_with(['=', '+', '-', '@'])
                || !matches!(Self::of(rest, spelling), Self::Text(_) | Self::Empty))
        {
            return Self::Text(rest);
        }
        match word {
            "" => Self::Empty,
            "TRUE" | "True" | "true" => Self::Truth(true),
            "FALSE" | "False" | "false" => Self::Truth(false),
            _ => settle(spelling.decimal_comma, |comma| number::parse(word, comma))
                .map(Self::Number)
                .or_else(|| {
                    settle(spelling.day_first, |first| date::parse(word, first))
                        .map(|(days, format)| Self::Date(days, format))
                })
                .unwrap_or(Self::Text(text)),
        }
    }
}

/// The reading that `choice` picks, or without a choice, the only one there is.
fn settle<T: PartialEq>(choice: Option<bool>, read: impl Fn(bool) -> Option<T>) -> Option<T> {
    if let Some(choice) = choice {
        return read(choice);
    }
    match (read(false), read(true)) {
        (Some(one), Some(other)) if one != other => None,
        (one, other) => one.or(other),
    }
}

pub fn check_length(text: &str, cell: impl std::fmt::Display) -> Result<()> {
    if text.len() > MAX_CELL_CHARS && text.encode_utf16().count() > MAX_CELL_CHARS {
        let message = format!(
            "The text for {cell} is longer than the {MAX_CELL_CHARS} characters a cell holds. Spread it over several."
        );
        return Err(Error::invalid(message));
    }
    Ok(())
}
