//! Matches paths against globs, by character. `globset` parses them, but matches by byte, so that
//! its `?` and `[…]` never fit an accented letter.

use std::path::Path;

use globset::GlobBuilder;
use regex::{RegexSet, RegexSetBuilder};

#[derive(Clone, Debug, Default)]
pub struct Globs(RegexSet);

impl Globs {
    /// The error says what is wrong with a pattern.
    pub fn new(
        patterns: impl IntoIterator<Item = impl AsRef<str>>,
        ignore_case: bool,
    ) -> Result<Self, String> {
        let expressions: Result<Vec<_>, _> =
            patterns.into_iter().map(|pattern| either_reading(pattern.as_ref())).collect();
        let set = RegexSetBuilder::new(expressions?)
            .case_insensitive(ignore_case)
            .dot_matches_new_line(true)
            .build();
        set.map(Self).map_err(|_| "it is too long".to_owned())
    }

    pub fn is_match(&self, path: &Path) -> bool {
        self.0.is_match(&slashed(path))
    }

    /// The index of the first pattern that matches.
    pub(crate) fn first_match(&self, path: &Path) -> Option<usize> {
        self.0.matches(&slashed(path)).into_iter().next()
    }

    /// A pattern that matches just `text`.
    pub fn escape(text: &str) -> String {
        globset::escape(text)
    }
}

/// With forward slashes on every system.
pub fn slashed(path: &Path) -> std::borrow::Cow<'_, str> {
    let text = path.to_string_lossy();
    if cfg!(windows) { text.replace('\\', "/").into() } else { text }
}

/// Brackets and braces are common in names, so `photo [1].jpg` also matches a file of that very name.
fn either_reading(pattern: &str) -> Result<String, String> {
    let as_syntax = expression(pattern)?;
    let quote = |c: char| if "[]{}".contains(c) { format!("[{c}]") } else { c.into() };
    Ok(match expression(&pattern.chars().map(quote).collect::<String>()) {
        Ok(as_text) if as_text != as_syntax => format!("{as_syntax}|{as_text}"),
        _ => as_syntax,
    })
}

/// `globset`'s regular expression, with the escaped bytes of each character put together again.
fn expression(pattern: &str) -> Result<String, String> {
    let glob = GlobBuilder::new(pattern).literal_separator(true).empty_alternates(true).build();
    let glob = glob.map_err(|error| error.kind().to_string())?;
    let (mut bytes, mut rest) = (Vec::new(), glob.regex().trim_start_matches("(?-u)"));
    while let Some((plain, escape)) = rest.split_once('\\') {
        bytes.extend(plain.bytes());
        let hex = escape.strip_prefix('x').and_then(|digits| u8::from_str_radix(digits.get(..2)?, 16).ok());
        let (unescaped, length) = hex.map_or((vec![b'\\', escape.as_bytes()[0]], 1), |byte| (vec![byte], 3));
        bytes.extend(unescaped);
        rest = &escape[length..];
    }
    Ok(String::from_utf8_lossy(&bytes).into_owned() + rest)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn wildcards_stand_for_characters_and_brackets_may_be_part_of_a_name() {
        for (pattern, name, other) in [
            ("caf?.txt", "café.txt", "caféé.txt"),
            ("caf[eé].txt", "café.txt", "cafè.txt"),
            ("[!é]*", "à", "é"),
            ("[à-é]?", "ç合", "ü合"),
            ("ΟΔΟΣ*", "οδος.txt", "οδο.txt"),
            ("photo [1].jpg", "photo [1].jpg", "photo [2].jpg"),
            ("photo [1].jpg", "photo 1.jpg", "my photo 1.jpg"),
            ("*{final}*", "a {final}.doc", "a/{final}"),
            ("**/a.b+c", "new\nline/a.b+c", "a.bbc"),
        ] {
            let globs = Globs::new([pattern], true).unwrap();
            assert!(globs.is_match(name.as_ref()) && !globs.is_match(other.as_ref()), "{pattern}");
        }
        assert!(Globs::new(["[a"], true).unwrap_err().contains("unclosed"));
    }
}
