//! The passage most like a text that was not found.

use std::collections::HashSet;
use std::ops::Range;

const CONTEXT_BYTES: usize = 60;

/// Scores passages by how many of the wanted text's three-letter sequences they share, in one pass.
pub struct NearestMiss {
    wanted: HashSet<[char; 3]>,
    length: usize,
    best: Option<(usize, String)>,
}

impl NearestMiss {
    pub fn new(text: &str) -> Self {
        let sequences = sequences(text);
        Self { length: sequences.len(), wanted: sequences.into_iter().map(|(_, s)| s).collect(), best: None }
    }

    pub fn consider(&mut self, text: &str) {
        let sequences = sequences(text);
        let shared: Vec<bool> =
            sequences.iter().map(|(_, sequence)| self.wanted.contains(sequence)).collect();
        // Less than a third in common is chance.
        let mut to_beat = self.best.as_ref().map_or(self.length / 3, |(score, _)| *score);
        let (mut score, mut best_end) = (0, None);
        for (end, is_shared) in shared.iter().enumerate() {
            score += usize::from(*is_shared);
            score -= usize::from(end.checked_sub(self.length).is_some_and(|dropped| shared[dropped]));
            if score > to_beat {
                (to_beat, best_end) = (score, Some(end));
            }
        }
        if let Some(end) = best_end {
            let range = sequences[end.saturating_sub(self.length)].0..sequences[end].0;
            self.best = Some((to_beat, excerpt(text, range)));
        }
    }

    pub fn passage(self) -> Option<String> {
        self.best.map(|(_, passage)| passage)
    }
}

fn sequences(text: &str) -> Vec<(usize, [char; 3])> {
    let lower = |(at, c): (usize, char)| (at, c.to_lowercase().next().unwrap_or(c));
    let letters: Vec<_> =
        [(0, ' ')].into_iter().chain(text.char_indices().map(lower)).chain([(text.len(), ' ')]).collect();
    letters.windows(3).map(|three| (three[1].0, [three[0].1, three[1].1, three[2].1])).collect()
}

/// `range` of `text` with a little of what is around it.
pub fn excerpt(text: &str, range: Range<usize>) -> String {
    let start = text.floor_char_boundary(range.start.saturating_sub(CONTEXT_BYTES));
    let end = text.ceil_char_boundary(range.end + CONTEXT_BYTES);
    let cut = |is_cut| if is_cut { "…" } else { "" };
    format!("{}{}{}", cut(start > 0), &text[start..end], cut(end < text.len()))
}
