//! Finds the words that are raised or lowered beside another, and puts them on its line.

use super::Word;
use crate::markdown::inline::Script;

/// Longer than this, small text beside large is a label.
const MAX_LETTERS: usize = 24;

/// `words` are in the order of drawing.
pub(super) fn settle(words: &mut [Word]) {
    lift_drop_caps(words);
    let mut by_height: Vec<usize> = (0..words.len()).collect();
    by_height.sort_by(|a, b| words[*a].baseline.total_cmp(&words[*b].baseline));
    let heights: Vec<f64> = by_height.iter().map(|index| words[*index].baseline).collect();
    let is_one_run = |a: &Word, b: &Word| {
        (a.baseline - b.baseline).abs() < 0.06 * a.size
            && (a.size - b.size).abs() < 0.04 * a.size
            && (-0.3..0.6).contains(&((b.left - a.right) / a.size))
    };
    let mut found = Vec::new();
    let mut start = 0;
    for run in words.chunk_by(is_one_run) {
        if run.iter().map(|word| word.text.chars().count()).sum::<usize>() <= MAX_LETTERS {
            let (baseline, size) = (run[0].baseline, run[0].size);
            let near = heights.partition_point(|y| *y < baseline - size)
                ..heights.partition_point(|y| *y < baseline + 2.5 * size);
            let hosts =
                by_height[near].iter().filter_map(|index| Some((distance(run, &words[*index])?, *index)));
            found.extend(
                hosts.min_by(|a, b| a.0.total_cmp(&b.0)).map(|(_, host)| (start..start + run.len(), host)),
            );
        }
        start += run.len();
    }
    for (run, host) in found {
        let Word { baseline, size, face, .. } = words[host];
        for word in &mut words[run] {
            // What follows a raised word at full size comes back to the line.
            if (baseline - word.baseline).abs() > 0.06 * size {
                word.script = Script::of_shift(baseline - word.baseline);
            }
            (word.baseline, word.size, word.face.bold) = (baseline, size, face.bold);
        }
    }
}

/// How far `run` is from `host`, if it could be raised or lowered beside it.
fn distance(run: &[Word], host: &Word) -> Option<f64> {
    let (first, last) = (run.first()?, run.last()?);
    let (share, shift) = (first.size / host.size, (host.baseline - first.baseline) / host.size);
    let (after, before) = ((first.left - host.right) / host.size, (host.left - last.right) / host.size);
    let is_digits = run.len() == 1 && first.text.bytes().all(|byte| byte.is_ascii_digit());
    let is_smaller = (if is_digits { 0.25 } else { 0.45 }..0.92).contains(&share);
    match () {
        _ if is_smaller && !((0.14..0.75).contains(&shift) || (-0.45..-0.07).contains(&shift)) => None,
        _ if is_smaller && (-0.25..0.4).contains(&after) => Some(after),
        _ if is_smaller && (-0.1..0.4).contains(&before) && shift > 0.0 => Some(1.0 + before),
        // At full size, only the order of drawing tells which of the two has left the line.
        _ => {
            let follows = host.order < first.order && (-0.1..0.1).contains(&after) && !first.spaced;
            (follows && (0.92..1.04).contains(&share) && (0.18..0.7).contains(&shift.abs()) && is_digits)
                .then_some(2.0)
        }
    }
}

/// A large first letter stands on a lower line than the rest of its word.
fn lift_drop_caps(words: &mut [Word]) {
    for index in 1..words.len() {
        let [cap, rest] = &mut words[index - 1..=index] else { continue };
        if cap.size > 1.9 * rest.size
            && cap.text.chars().filter(|c| c.is_alphanumeric()).map(char::is_uppercase).eq([true])
            && rest.text.starts_with(char::is_alphabetic)
            && (-0.5..1.2).contains(&((rest.left - cap.right) / rest.size))
            && (0.8 * rest.size..cap.size).contains(&(cap.baseline - rest.baseline))
        {
            (cap.baseline, cap.size, cap.face) = (rest.baseline, rest.size, rest.face);
            cap.right = rest.left - if rest.spaced { 0.25 * rest.size } else { 0.0 };
        }
    }
}
