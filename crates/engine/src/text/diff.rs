//! Shows how two texts differ.

use std::time::Duration;

use porchlight_api::{Comparison, DiffLine, LineKind};
use similar::{ChangeTag, TextDiff};

use crate::words;

const CONTEXT_LINES: usize = 3;
const MOST_LINES_SHOWN: usize = 2000;
/// After this the diff is still right, but may be longer than it need be.
const TIME_TO_COMPARE: Duration = Duration::from_secs(3);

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
    Comparison { lines, note }
}
