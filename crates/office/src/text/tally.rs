//! Counts the matches of one edit, and says what they amount to.

use std::ops::Range;

use porchlight_convert::NearestMiss;

use super::pattern::Match;
use super::{Needle, Pattern, Sieve};
use crate::{Error, ErrorKind, Result, counted};

const MAX_MATCHES_SHOWN: usize = 5;
const CONTEXT_BYTES: usize = 60;

pub struct Tally {
    pub pattern: Pattern,
    /// Says which blocks have to be searched.
    pub needle: Needle,
    found: Counts,
    left: Counts,
    shown: Vec<String>,
    miss: NearestMiss,
    nearest: Option<String>,
}

impl Tally {
    /// Runs `search`, and again with a looser pattern if it found nothing.
    pub fn of(
        pattern: Pattern,
        sieve: &Sieve,
        mut search: impl FnMut(&mut Self) -> Result<()>,
    ) -> Result<Self> {
        let (needle, loose) = (sieve.needle(&pattern), pattern.loosened());
        let mut tally = Self::new(pattern, needle);
        search(&mut tally)?;
        let Some(loose) = loose else { return Ok(tally) };
        // If that finds nothing either, the edit fails, and its nearest miss can be in any block.
        for needle in [needle, Needle::Anything] {
            if tally.is_empty() {
                tally = Self::new(loose.clone(), needle);
                search(&mut tally)?;
            }
        }
        Ok(tally)
    }

    fn new(pattern: Pattern, needle: Needle) -> Self {
        let (found, left, miss) = (Counts::default(), Counts::default(), NearestMiss::new(&pattern.text));
        Self { pattern, needle, found, left, shown: Vec::new(), miss, nearest: None }
    }

    pub fn is_empty(&self) -> bool {
        self.found.total() == 0
    }

    /// The matches in `text`, not yet counted.
    pub fn search(&mut self, text: &str) -> Vec<Match> {
        let matches = self.pattern.find(text);
        if matches.is_empty()
            && self.is_empty()
            && self.pattern.is_loose()
            && let Some(nearer) = self.miss.consider(text)
        {
            self.nearest = Some(excerpt(text, nearer));
        }
        matches
    }

    pub fn count(&mut self, place: &str, text: &str, matches: &[Match]) {
        self.found.add(place, matches.len());
        let room = MAX_MATCHES_SHOWN - self.shown.len();
        self.shown.extend(
            matches.iter().take(room).map(|found| format!("In {place}: {}", excerpt(text, found.range()))),
        );
    }

    /// Counts the matches in a text that the edit does not change.
    pub fn leave(&mut self, place: &str, text: &str) {
        self.leave_count(place, self.pattern.find(text).len());
    }

    pub fn leave_count(&mut self, place: &str, count: usize) {
        self.left.add(place, count);
    }

    /// The notes of a replacement, which needs one match unless it is for `all`.
    pub fn replaced(self, all: bool) -> Result<Vec<String>> {
        let mut notes = vec![format!("Replaced {}.", self.found.describe())];
        notes.extend((self.left.total() > 0).then(|| format!("Left alone: {}.", self.left.describe())));
        self.one_or_all(all).map(|()| notes)
    }

    /// Checks that there is one match, or with `all` at least one.
    pub fn one_or_all(self, all: bool) -> Result<()> {
        self.require(all, ", or set replaceAll to true")
    }

    /// Where the only match is.
    pub fn only_place(self) -> Result<String> {
        let place = self.found.0.first().map(|(place, _)| place.clone()).unwrap_or_default();
        self.require(false, "").map(|()| place)
    }

    fn require(self, allow_several: bool, other_way: &str) -> Result<()> {
        let argument = self.pattern.argument;
        match self.found.total() {
            0 if self.left.total() > 0 => Err(Error::unsupported(format!(
                "`{argument}` is only in places that cannot be edited this way: {}. Ask the person to change it there.",
                self.left.describe()
            ))),
            0 => {
                let message = format!(
                    "`{argument}` was not found. Copy it from within one paragraph or cell, without Markdown marks such as ** or #."
                );
                Err(Error::new(ErrorKind::NoMatch, message).with_excerpt(self.nearest))
            }
            count if count > 1 && !allow_several => {
                let message = format!(
                    "`{argument}` is in {}. Add some of the words around the one you mean{other_way}.",
                    counted(count, "place")
                );
                Err(Error::new(ErrorKind::SeveralMatches, message).with_excerpt(self.shown.join("\n")))
            }
            _ => Ok(()),
        }
    }
}

/// `range` of `text` with a little of what is around it.
fn excerpt(text: &str, range: Range<usize>) -> String {
    let start = text.floor_char_boundary(range.start.saturating_sub(CONTEXT_BYTES));
    let end = text.ceil_char_boundary(range.end + CONTEXT_BYTES);
    let cut = |is_cut| if is_cut { "…" } else { "" };
    format!("{}{}{}", cut(start > 0), &text[start..end], cut(end < text.len()))
}

/// Matches by place, in the order the places were met.
#[derive(Default)]
struct Counts(Vec<(String, usize)>);

impl Counts {
    fn add(&mut self, place: &str, count: usize) {
        if count == 0 {
            return;
        }
        match self.0.iter_mut().rfind(|(known, _)| known == place) {
            Some((_, sum)) => *sum += count,
            None => self.0.push((place.to_owned(), count)),
        }
    }

    fn total(&self) -> usize {
        self.0.iter().map(|(_, count)| count).sum()
    }

    fn describe(&self) -> String {
        self.0.iter().map(|(place, count)| format!("{count} in {place}")).collect::<Vec<_>>().join(", ")
    }
}
