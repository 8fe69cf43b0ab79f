//! The passage most like a text that was not found.

use std::collections::{HashSet, VecDeque};
use std::ops::Range;

/// The bytes of `text` that are most like `wanted`, unless nothing is like it. It takes one pass over `text`.
pub fn nearest_passage(text: &str, wanted: &str) -> Option<Range<usize>> {
    // A word at the edge of a line compares like one between spaces.
    let [text, wanted] = &[text, wanted].map(|lines| lines.replace(['\n', '\r', '\t'], " "));
    let mut miss = NearestMiss::new(wanted);
    let window = miss.consider(text)?;
    let within = sequences(text).skip_while(|(at, _)| *at < window.start);
    let mut shared = within.filter(|(_, sequence)| miss.wanted.contains(sequence));
    let (start, _) = shared.next()?;
    Some(start..text.ceil_char_boundary(window.end + 1))
}

/// Scores the passages of many texts by how many of the wanted text's three-letter sequences they share.
pub struct NearestMiss {
    wanted: HashSet<[char; 3]>,
    length: usize,
    to_beat: usize,
}

impl NearestMiss {
    pub fn new(wanted: &str) -> Self {
        let length = wanted.chars().count();
        // Less than a third in common is chance.
        Self {
            wanted: sequences(wanted).map(|(_, sequence)| sequence).collect(),
            length,
            to_beat: length / 3,
        }
    }

    /// A stretch of `text` as long as the wanted text, if it is nearer than any so far.
    pub fn consider(&mut self, text: &str) -> Option<Range<usize>> {
        let (mut window, mut score, mut start, mut best) = (VecDeque::new(), 0, 0, None);
        for (at, sequence) in sequences(text) {
            let is_shared = self.wanted.contains(&sequence);
            window.push_back((at, is_shared));
            score += usize::from(is_shared);
            if window.len() > self.length
                && let Some((dropped_at, was_shared)) = window.pop_front()
            {
                start = dropped_at;
                score -= usize::from(was_shared);
            }
            if score > self.to_beat {
                (self.to_beat, best) = (score, Some(start..at));
            }
        }
        best
    }
}

/// Where each character is, and that character between its neighbours, in lower case.
fn sequences(text: &str) -> impl Iterator<Item = (usize, [char; 3])> {
    let lower = |c: char| c.to_lowercase().next().unwrap_or(c);
    let mut letters = text.char_indices().map(move |(at, c)| (at, lower(c))).peekable();
    let mut previous = ' ';
    std::iter::from_fn(move || {
        let (at, letter) = letters.next()?;
        let next = letters.peek().map_or(' ', |(_, next)| *next);
        Some((at, [std::mem::replace(&mut previous, letter), letter, next]))
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_passage_starts_on_the_line_that_is_alike() {
        let passage = |text: &'static str, wanted| nearest_passage(text, wanted).map(|found| &text[found]);
        assert_eq!(passage("x\nThe rent is due in May.\nx\n", "The rent was due"), Some("The rent is due"));
        assert_eq!(passage("// top\nf() {\n}\n// end\n", "// ending"), Some("// en"));
        assert_eq!(passage("a\nZOË\nb", "zoë"), Some("ZOË"));
        assert_eq!(passage("The rent is due", "zzzqqq"), None);
        assert_eq!(passage("The rent is due", ""), None);
    }
}
