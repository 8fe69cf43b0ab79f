//! Literal text and regular expressions, as callers write them.

use std::ops::Range;

use unicode_normalization::{UnicodeNormalization, is_nfc};

use crate::{Error, Result};

const MOST_BYTES: usize = 100_000;

/// Takes JavaScript's syntax, look-around and back-references included. `^` and `$` match at each line.
#[derive(Clone, Debug)]
pub struct Pattern {
    regex: fancy_regex::Regex,
    pub(crate) source: String,
    pub(crate) case_sensitive: bool,
}

impl Pattern {
    pub fn new(text: &str, is_regex: bool, case_sensitive: bool) -> Result<Self> {
        if text.is_empty() || text.len() > MOST_BYTES {
            return Err(Error::invalid(
                "A pattern is empty, or longer than 100,000 bytes. Give a few words to look for.",
            ));
        }
        let source = if is_regex { text.to_owned() } else { Self::escape(text) };
        let regex = fancy_regex::RegexBuilder::new(&source)
            .case_insensitive(!case_sensitive)
            .multi_line(true)
            .crlf(true)
            .build();
        let regex = regex.map_err(|error| {
            Error::invalid(format!("{text:?} is not a valid regular expression: {error}. Correct it, or search for it as plain text."))
        })?;
        Ok(Self { regex, source, case_sensitive })
    }

    /// A regular expression that matches `text` as it looks: a space may be a no-break one, and an accent may be
    /// stored apart from its letter.
    pub fn escape(text: &str) -> String {
        const SPACES: &str = " \u{a0}\u{202f}";
        let alike = |character: char| {
            let (whole, apart) = (character.to_string(), character.nfd().to_string());
            match character {
                _ if SPACES.contains(character) => format!("[{SPACES}]"),
                _ if whole == apart => regex::escape(&whole),
                _ => format!("(?:{whole}|{})", regex::escape(&apart)),
            }
        };
        let alike: String = text.nfc().map(alike).collect();
        // Composing changes a few characters for good.
        if is_nfc(text) { alike } else { format!("(?:{}|{alike})", regex::escape(text)) }
    }

    pub(crate) fn find_from(&self, text: &str, from: usize) -> Result<Option<Range<usize>>> {
        Ok(self.regex.find_from_pos(text, from).map_err(too_costly)?.map(|found| found.range()))
    }

    pub(crate) fn find_all(&self, text: &str) -> Result<Vec<Range<usize>>> {
        self.regex.find_iter(text).map(|found| Ok(found.map_err(too_costly)?.range())).collect()
    }
}

fn too_costly(error: fancy_regex::Error) -> Error {
    Error::invalid(format!("The regular expression could not be run: {error}. Use a simpler one."))
}
