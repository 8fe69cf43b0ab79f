//! Where a table's columns part: at its upright rules, and where its lines leave a gap in common.

use std::ops::Range;

use crate::pdf::text::{Line, Phrase, is_enumerator};

/// A stretch across the table in which no phrase starts or ends.
struct Strip {
    across: Range<f64>,
    /// How many lines have text in it.
    crossings: usize,
}

impl Strip {
    fn x(&self) -> f64 {
        self.across.start.midpoint(self.across.end)
    }
}

/// The places where columns part, from the left. `ruled` are those that are known.
pub(super) fn borders(lines: &[&Line], ruled: &[f64]) -> Vec<f64> {
    let phrases = || lines.iter().flat_map(|line| &line.phrases);
    let mut borders = ruled.to_vec();
    let mut strips = strips(phrases());
    let width = |strip: &Strip| strip.across.end - strip.across.start;
    strips.sort_by(|a, b| a.crossings.cmp(&b.crossings).then(width(b).total_cmp(&width(a))));
    // The gaps within lines that no border explains yet.
    let pairs = lines.iter().flat_map(|line| line.phrases.windows(2));
    let mut gaps: Vec<Range<f64>> = pairs
        .filter(|pair| !is_enumerator(&pair[0].text) || pair[1].is_figure() || ruled.is_empty())
        .map(|pair| pair[0].area.x1..pair[1].area.x0)
        .filter(|gap| !ruled.iter().any(|x| (gap.start - 1.0..gap.end + 1.0).contains(x)))
        .collect();
    for strip in strips {
        let x = strip.x();
        let explained = gaps.iter().filter(|gap| gap.contains(&x)).count();
        let at = borders.partition_point(|border| *border < x);
        let (left, right) = (
            at.checked_sub(1).map_or(f64::MIN, |at| borders[at]),
            borders.get(at).copied().unwrap_or(f64::MAX),
        );
        let count = |from: f64, to: f64| {
            let is_within = |phrase: &Phrase| phrase.area.x0 > from - 1.0 && phrase.area.x1 < to + 1.0;
            lines.iter().filter(|line| line.phrases.iter().any(is_within)).count()
        };
        let is_border = match ruled.is_empty() {
            true => {
                (strip.crossings == 0 || explained >= strip.crossings)
                    && count(left, x) > 0
                    && count(x, right) > 0
            }
            // Within a ruled column it takes most lines to show that there are two.
            false => {
                explained >= 2
                    && explained > 2 * strip.crossings
                    && explained * 2 >= count(left, x).max(count(x, right))
            }
        };
        if is_border {
            borders.insert(at, x);
            gaps.retain(|gap| !gap.contains(&x));
        }
    }
    if ruled.is_empty() {
        join_halves(&mut borders, lines);
    }
    borders
}

fn strips<'a>(phrases: impl Iterator<Item = &'a Phrase>) -> Vec<Strip> {
    let mut edges: Vec<(f64, isize)> =
        phrases.flat_map(|phrase| [(phrase.area.x0, 1), (phrase.area.x1, -1)]).collect();
    edges.sort_by(|a, b| a.0.total_cmp(&b.0));
    let (mut strips, mut crossings) = (Vec::new(), 0usize);
    for pair in edges.windows(2) {
        crossings = crossings.saturating_add_signed(pair[0].1);
        // Only where some text has just ended and other text is about to start.
        if pair[0].1 < 0 && pair[1].1 > 0 && pair[1].0 - pair[0].0 > 0.5 {
            strips.push(Strip { across: pair[0].0..pair[1].0, crossings });
        }
    }
    strips
}

/// The columns that a phrase stands in.
pub(super) fn span(phrase: &Phrase, borders: &[f64]) -> Range<usize> {
    let slack = (0.25 * phrase.size).min(0.4 * phrase.area.width());
    let column = |x: f64| borders.partition_point(|border| *border < x);
    column(phrase.area.x0 + slack)..column(phrase.area.x1 - slack) + 1
}

/// A heading at the left of its column and figures at the right leave a gap that parts nothing.
fn join_halves(borders: &mut Vec<f64>, lines: &[&Line]) {
    let mut at = 0;
    while at < borders.len() {
        let filled = |column: usize| -> Vec<usize> {
            let has =
                |line: &Line| line.phrases.iter().any(|phrase| span(phrase, borders) == (column..column + 1));
            (0..lines.len()).filter(|index| has(lines[*index])).collect()
        };
        let (left, right) = (filled(at), filled(at + 1));
        let is_above = |upper: &[usize], lower: &[usize]| upper.len() <= 3 && upper.last() < lower.first();
        // With no heading of their own, two columns that are never both filled are one.
        let is_headed = |column: &[usize]| column.first().is_some_and(|first| *first < 2);
        let has_figure = |column: usize| {
            let mut phrases = lines.iter().flat_map(|line| &line.phrases);
            phrases.any(|phrase| {
                span(phrase, borders) == (column..column + 1) && phrase.is_figure() && !phrase.is_year()
            })
        };
        let are_two = left.iter().any(|line| right.contains(line)) || has_figure(at) && has_figure(at + 1);
        let are_halves = !are_two
            && (is_above(&left, &right) && !is_headed(&right[..])
                || is_above(&left, &right) && left.len() == 1 && right.first() == Some(&1)
                || is_above(&right, &left)
                    && !(at == 0 && at + 1 < borders.len() && is_above(&right, &filled(at + 2)))
                || !is_headed(&left) && at > 0 && left.len() <= 2
                || !is_headed(&right) && right.len() <= 2);
        if are_halves {
            borders.remove(at);
        } else {
            at += 1;
        }
    }
}
