//! Looks for the texts of all edits at once, so each edit knows which blocks it can pass over.
//!
//! It may point an edit to a block where its pattern does not match, but never misses one where it does.

use std::collections::HashMap;

use aho_corasick::AhoCorasick;

use super::pattern::{Pattern, plain};
use crate::{Edit, xml};

/// The start of a long text narrows the search enough.
const MAX_KEY_BYTES: usize = 200;

#[derive(Default)]
pub struct Sieve {
    numbers: HashMap<String, usize>,
    searcher: Option<AhoCorasick>,
}

/// What one edit looks for.
#[derive(Clone, Copy)]
pub enum Needle {
    Numbered(usize),
    /// Every block has to be read.
    Anything,
}

/// The needles that a block may hold.
#[derive(Default)]
pub struct Needles(Vec<usize>);

impl Needles {
    pub fn has(&self, needle: Needle) -> bool {
        match needle {
            Needle::Numbered(number) => !self.0.is_empty() && self.0.binary_search(&number).is_ok(),
            Needle::Anything => true,
        }
    }
}

impl Sieve {
    pub fn new(edits: &[Edit]) -> Self {
        let sought = edits.iter().filter_map(|edit| match edit {
            Edit::Replace { old, .. } | Edit::Comment { on: old, .. } => Some(old),
            Edit::InsertParagraph { after, .. } => after.as_ref(),
            Edit::InsertRow { after, .. } => Some(after),
            _ => None,
        });
        let mut keys: Vec<String> = sought.map(|text| key(&xml::storable(text))).collect();
        keys.retain(|key| !key.is_empty());
        keys.sort();
        keys.dedup();
        match AhoCorasick::new(&keys) {
            Ok(searcher) if !keys.is_empty() => {
                Self { numbers: keys.into_iter().zip(0..).collect(), searcher: Some(searcher) }
            }
            _ => Self::default(),
        }
    }

    pub fn needle(&self, pattern: &Pattern) -> Needle {
        self.numbers.get(&key(&pattern.text)).map_or(Needle::Anything, |number| Needle::Numbered(*number))
    }

    /// `each_text` hands over every text of a block that an edit would search.
    pub fn needles_in(&self, each_text: impl FnOnce(&mut dyn FnMut(&str))) -> Needles {
        let Some(searcher) = &self.searcher else { return Needles::default() };
        let mut haystack = String::new();
        each_text(&mut |text| {
            haystack.extend(essence(text));
            haystack.push('\n');
        });
        let found = searcher.find_overlapping_iter(&haystack);
        let mut numbers: Vec<usize> = found.map(|found| found.pattern().as_usize()).collect();
        numbers.sort_unstable();
        numbers.dedup();
        Needles(numbers)
    }
}

fn key(text: &str) -> String {
    let mut key: String = essence(text).collect();
    key.truncate(key.floor_char_boundary(MAX_KEY_BYTES));
    key
}

/// Leaves out all that a pattern may match in another spelling, and the bars between a row's cells.
fn essence(text: &str) -> impl Iterator<Item = char> {
    text.chars().filter_map(|c| plain(c, true)).filter(|c| !matches!(c, ' ' | '|'))
}
