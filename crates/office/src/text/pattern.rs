//! Matches what an assistant copied from the Markdown against what the document really holds.

use std::ops::Range;

use crate::{Error, Result, xml};

/// Comparing the old text with the new can take time in proportion to both their lengths.
const MAX_TEXT_BYTES: usize = 20_000;

#[derive(Clone)]
pub struct Pattern {
    /// The argument it came from, for messages.
    pub argument: &'static str,
    pub text: String,
    /// Curly quotes match straight ones, and any gap matches any other.
    loose: bool,
}

impl Pattern {
    pub fn new(argument: &'static str, text: &str) -> Result<Self> {
        let text = xml::storable(text);
        if text.is_empty() {
            return Err(Error::invalid(format!("`{argument}` is empty. Give some words of the document.")));
        }
        check_length(argument, &text)?;
        Ok(Self { argument, text, loose: false })
    }

    /// The pattern to try when this one matches nowhere.
    pub fn loosened(&self) -> Option<Self> {
        let mut loose = Self { loose: true, ..self.clone() };
        loose.text = loose.fold(&self.text).0;
        (!self.loose && !loose.text.trim().is_empty()).then_some(loose)
    }

    pub fn is_loose(&self) -> bool {
        self.loose
    }

    pub fn find(&self, text: &str) -> Vec<Match> {
        let (folded, origins) = self.fold(text);
        let found = |(start, _)| Match(origins[start..start + self.text.len()].to_vec());
        folded.match_indices(&self.text).map(found).collect()
    }

    /// `text` as it is compared, and for each byte of that, the characters of `text` it stands for.
    fn fold(&self, text: &str) -> (String, Vec<Range<usize>>) {
        let (mut folded, mut origins) = (String::new(), Vec::<Range<usize>>::new());
        for (at, c) in text.char_indices() {
            let origin = at..at + c.len_utf8();
            let plain = plain(c, self.loose);
            // A pattern that spells out a special character means that one.
            let plain =
                if plain != Some(c) && !self.loose && self.text.contains(c) { Some(c) } else { plain };
            match (plain, origins.last_mut()) {
                (Some(' '), Some(gap)) if self.loose && folded.ends_with(' ') => gap.end = origin.end,
                (Some(plain), _) => {
                    folded.push(plain);
                    origins.resize(folded.len(), origin);
                }
                (None, _) => {}
            }
        }
        (folded, origins)
    }
}

/// The character that `c` is compared as, or `None` for one that is not seen.
pub fn plain(c: char, loose: bool) -> Option<char> {
    match c {
        '\u{ad}' | '\u{34f}' | '\u{200b}' | '\u{feff}' => None,
        '\t' | '\u{a0}' | '\u{202f}' => Some(' '),
        '\u{2011}' => Some('-'),
        '‘' | '’' if loose => Some('\''),
        '“' | '”' | '„' if loose => Some('"'),
        // The Markdown spells digits that are raised or lowered by their formatting as these.
        '¹' | '²' | '³' | '⁰' | '⁴'..='⁹' | '₀'..='₉' if loose => {
            let digit = "⁰¹²³⁴⁵⁶⁷⁸⁹₀₁₂₃₄₅₆₇₈₉".chars().position(|small| small == c)?;
            char::from_digit(digit as u32 % 10, 10)
        }
        _ if loose && c.is_whitespace() => Some(' '),
        _ => Some(c),
    }
}

pub fn check_length(argument: &str, text: &str) -> Result<()> {
    if text.len() > MAX_TEXT_BYTES {
        return Err(Error::too_large(&format!("This edit's `{argument}` is over {MAX_TEXT_BYTES} bytes")));
    }
    Ok(())
}

/// For each byte of the pattern, what it matched.
pub struct Match(Vec<Range<usize>>);

impl Match {
    pub fn range(&self) -> Range<usize> {
        self.locate(&(0..self.0.len()))
    }

    /// Where a stretch of the pattern is in the text.
    pub fn locate(&self, stretch: &Range<usize>) -> Range<usize> {
        let end = stretch.end.checked_sub(1).map_or(self.0[0].start, |last| self.0[last].end);
        if stretch.is_empty() { end..end } else { self.0[stretch.start].start..end }
    }
}
