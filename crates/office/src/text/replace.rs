//! Shares a replacement out among runs. Only the words that differ change, so the rest keep their formatting.

use std::collections::BTreeMap;
use std::ops::Range;

use roxmltree::Node;
use similar::{Algorithm, DiffTag, capture_diff_slices};

use super::pattern::{Match, check_length};
use super::{Paragraph, Pattern, Segment};
use crate::{Result, xml};

pub struct Replacement {
    new: String,
    /// Each stretch of the pattern that changes, and the stretch of `new` that takes its place.
    hunks: Vec<(Range<usize>, Range<usize>)>,
}

impl Replacement {
    pub fn new(pattern: &Pattern, new: &str) -> Result<Self> {
        check_length("newText", new)?;
        let new = xml::storable(new);
        let (old_words, new_words) = (words(&pattern.text), words(&new));
        let offsets = |words: &[&str]| {
            let ends = words.iter().scan(0, |end, word| {
                *end += word.len();
                Some(*end)
            });
            [0].into_iter().chain(ends).collect::<Vec<usize>>()
        };
        let (old_at, new_at) = (offsets(&old_words), offsets(&new_words));
        let (mut hunks, mut from, mut to) = (Vec::new(), 0, 0);
        for step in capture_diff_slices(Algorithm::Myers, &old_words, &new_words) {
            if let (DiffTag::Equal, old, new) = step.as_tag_tuple() {
                hunks.push((from..old_at[old.start], to..new_at[new.start]));
                (from, to) = (old_at[old.end], new_at[new.end]);
            }
        }
        hunks.push((from..pattern.text.len(), to..new.len()));
        hunks.retain(|(old, new)| !old.is_empty() || !new.is_empty());
        Ok(Self { new, hunks })
    }

    pub fn is_deletion(&self) -> bool {
        self.new.is_empty()
    }

    /// Each element of `paragraph` that changes, and how.
    pub fn share_out<'t, 'a, 'i>(
        &'t self,
        paragraph: &'t Paragraph<'a, 'i>,
        matches: &[Match],
    ) -> Vec<(Node<'a, 'i>, Vec<Segment<'t>>)> {
        let mut cuts: BTreeMap<usize, Vec<(Range<usize>, &str)>> = BTreeMap::new();
        for found in matches {
            for (old, new) in self.located(paragraph, found) {
                let first = heir(paragraph, &old, found);
                let last = if old.is_empty() { first } else { paragraph.piece_at(old.end - 1) };
                for (index, piece) in (first..).zip(&paragraph.pieces[first..=last]) {
                    let cut = old.start.max(piece.range.start)..old.end.min(piece.range.end);
                    cuts.entry(index)
                        .or_default()
                        .push((cut, if index == first { &self.new[new.clone()] } else { "" }));
                }
            }
        }
        let segments = |(index, cuts): (usize, Vec<(Range<usize>, &'t str)>)| {
            let (piece, text) = (&paragraph.pieces[index], &paragraph.text);
            let (mut segments, mut at) = (Vec::new(), piece.range.start);
            for (cut, new) in cuts {
                let (kept, removed) = (&text[at..cut.start], &text[cut.clone()]);
                segments.extend([Segment::Kept(kept), Segment::Removed(removed), Segment::Added(new)]);
                at = cut.end;
            }
            segments.push(Segment::Kept(&text[at..piece.range.end]));
            segments.retain(|s| !matches!(s, Segment::Kept("") | Segment::Removed("") | Segment::Added("")));
            (piece.node, segments)
        };
        cuts.into_iter().map(segments).collect()
    }

    /// The hunks of one match. Neighbouring words of one run are joined, so they read as one tracked change.
    fn located(&self, paragraph: &Paragraph, found: &Match) -> Vec<(Range<usize>, Range<usize>)> {
        let mut located: Vec<(Range<usize>, Range<usize>)> = Vec::new();
        for (old, new) in &self.hunks {
            let old = found.locate(old);
            match located.last_mut() {
                Some((earlier, its_new))
                    if &paragraph.text[earlier.end..old.start] == " "
                        && paragraph.piece_at(earlier.start) == paragraph.piece_at(old.start) =>
                {
                    (earlier.end, its_new.end) = (old.end, new.end);
                }
                _ => located.push((old, new.clone())),
            }
        }
        located
    }
}

/// The piece whose formatting new text takes: the first it replaces, or else the one it follows.
fn heir(paragraph: &Paragraph, old: &Range<usize>, found: &Match) -> usize {
    let here = paragraph.piece_at(old.start);
    if !old.is_empty() || old.start == found.range().start {
        return here;
    }
    let before = paragraph.piece_at(old.start - 1);
    let ends_link = xml::enclosing(paragraph.pieces[before].node, "hyperlink").is_some();
    if ends_link { here } else { before }
}

/// Words and numbers such as 5,000.50, and each character between them. Chinese and Japanese have no spaces, so each sign is a word.
fn words(text: &str) -> Vec<&str> {
    let joins = |c: char| c.is_alphanumeric() && !('\u{3040}'..='\u{9fff}').contains(&c);
    let (mut words, mut rest) = (Vec::new(), text);
    while let Some(first) = rest.chars().next() {
        let is_digit = |at: usize| rest.as_bytes().get(at).is_some_and(u8::is_ascii_digit);
        let ends = |&(at, c): &(usize, char)| {
            !(joins(c) || matches!(c, '.' | ',') && is_digit(at - 1) && is_digit(at + 1))
        };
        let length = match joins(first) {
            true => rest.char_indices().find(ends).map_or(rest.len(), |(at, _)| at),
            false => first.len_utf8(),
        };
        words.push(&rest[..length]);
        rest = &rest[length..];
    }
    words
}
