//! Shows how two texts differ.

use std::time::Duration;

use porchlight_api::{Comparison, DiffLine, LineKind, MarkedLine, SnippetPart};
use similar::{ChangeTag, TextDiff};

use crate::words;

const CONTEXT_LINES: usize = 3;
const MOST_LINES_SHOWN: usize = 2000;
/// After this the diff is still right, but may be longer than it need be.
const TIME_TO_COMPARE: Duration = Duration::from_secs(3);
const TIME_FOR_A_LINE: Duration = Duration::from_millis(20);

fn of_lines<'a>(before: &'a str, after: &'a str) -> TextDiff<'a, 'a, str> {
    TextDiff::configure().timeout(TIME_TO_COMPARE).diff_lines(before, after)
}

/// With the two header lines even where nothing differs.
pub fn unified(before: &str, after: &str, before_name: &str, after_name: &str) -> String {
    let hunks = of_lines(before, after).unified_diff().context_radius(CONTEXT_LINES).to_string();
    format!("--- {before_name}\n+++ {after_name}\n{hunks}")
}

/// For the window.
pub(crate) fn comparison(before: &str, after: &str) -> Comparison {
    let diff = of_lines(before, after);
    let groups = diff.grouped_ops(CONTEXT_LINES);
    let mut all = groups.iter().enumerate().flat_map(|(index, group)| {
        let gap = (index > 0).then(|| DiffLine { kind: LineKind::Gap, text: String::new() });
        gap.into_iter().chain(group.iter().flat_map(|op| diff.iter_changes(op)).map(|change| {
            let kind = match change.tag() {
                ChangeTag::Equal => LineKind::Same,
                ChangeTag::Delete => LineKind::Removed,
                ChangeTag::Insert => LineKind::Added,
            };
            DiffLine { kind, text: words::clipped(change.value().trim_end_matches(['\r', '\n']), 5000) }
        }))
    });
    let lines: Vec<_> = all.by_ref().take(MOST_LINES_SHOWN).collect();
    let note = match all.count() {
        0 if lines.is_empty() => Some("The text did not change.".to_owned()),
        0 => None,
        more => Some(format!("Not shown: {}.", words::count(more, "more line"))),
    };
    Comparison { marked: marked(&lines), lines, note }
}

/// For a file that has no lines to show.
pub(crate) fn note(text: impl Into<String>) -> Comparison {
    Comparison { lines: Vec::new(), marked: Vec::new(), note: Some(text.into()) }
}

/// Pairs each run of removed lines with the added lines that follow it, and marks the words that differ.
fn marked(lines: &[DiffLine]) -> Vec<MarkedLine> {
    let (mut marked, mut start) = (Vec::new(), 0);
    let runs = Vec::from_iter(lines.chunk_by(|a, b| a.kind == b.kind));
    for pair in runs.windows(2) {
        if (pair[0][0].kind, pair[1][0].kind) == (LineKind::Removed, LineKind::Added) {
            for (index, (old, new)) in pair[0].iter().zip(pair[1]).enumerate() {
                let Some([old, new]) = changed_words(&old.text, &new.text) else { continue };
                marked.push(MarkedLine { line: (start + index) as u32, parts: old });
                marked.push(MarkedLine { line: (start + pair[0].len() + index) as u32, parts: new });
            }
        }
        start += pair[0].len();
    }
    marked
}

/// `None` for lines that have no word in common.
fn changed_words(old: &str, new: &str) -> Option<[Vec<SnippetPart>; 2]> {
    let mut sides: [Vec<SnippetPart>; 2] = Default::default();
    for change in TextDiff::configure().timeout(TIME_FOR_A_LINE).diff_words(old, new).iter_all_changes() {
        let (on_sides, matched) = match change.tag() {
            ChangeTag::Equal => (0..2, false),
            ChangeTag::Delete => (0..1, true),
            ChangeTag::Insert => (1..2, true),
        };
        for side in &mut sides[on_sides] {
            match side.last_mut().filter(|last| last.matched == matched) {
                Some(last) => last.text += change.value(),
                None => side.push(SnippetPart { text: change.value().to_owned(), matched }),
            }
        }
    }
    sides[0].iter().any(|part| !part.matched && !part.text.trim().is_empty()).then_some(sides)
}
