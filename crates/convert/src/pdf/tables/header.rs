//! A table's header: where it ends, and which columns each heading stands over.

use std::ops::Range;

use super::grid::{Cell, Entry, Frame};

const MAX_LINES: usize = 10;
/// The longest step between two lines of one heading, as a share of their size.
const MAX_WRAP: f64 = 2.2;

/// How many lines the header has. None if the table starts with data.
pub(super) fn length(entries: &[Entry], frame: &Frame) -> usize {
    let is_data = |entry: &Entry| {
        let mut figures =
            entry.cells().filter(|(span, phrase)| span.start > 0 && phrase.is_figure() && !phrase.is_year());
        entry.spans[0].start == 0 && figures.next().is_some() || entry.line.is_payment()
    };
    let is_full_rule = |entry: &Entry| {
        entry.rule_above.is_some_and(|y| {
            (0..frame.column_count()).all(|column| frame.is_cut(column, y) || !frame.is_ruled)
        })
    };
    let near = &entries[..entries.len().min(MAX_LINES + 1)];
    let first_rule = near.iter().position(is_full_rule);
    let Some(data) = near.iter().position(is_data) else {
        let is_ruled_off = |at: &usize| frame.is_ruled || *at <= 3 && at * 2 <= entries.len();
        return first_rule.filter(is_ruled_off).unwrap_or_else(|| first_row(entries));
    };
    if data == 0 {
        // Headings that are figures have a rule under them that the other rows lack, or are bold.
        let is_bold = entries[0].line.is_bold() && entries.get(1).is_some_and(|next| !next.line.is_bold());
        let is_only_rule =
            entries.iter().filter(|entry| entry.rule_above.is_some()).count() * 3 < entries.len();
        return first_rule.filter(|at| *at <= 2 && is_only_rule).unwrap_or(is_bold.into());
    }
    // A row's figures may stand halfway down its wrapped text.
    let starts_above =
        |at: &usize| near[*at].line.baseline - near[at - 1].line.baseline < 0.8 * near[*at].line.size;
    let data = data - (2..=data).rev().take_while(starts_above).count();
    // The title of the first section is no heading.
    let titles = near[..data]
        .iter()
        .rev()
        .take_while(|entry| entry.spans.len() == 1 && entry.spans[0].start == 0)
        .count();
    let is_complete = |at: &usize| {
        (1..frame.column_count())
            .filter(|column| near[..*at].iter().any(|entry| entry.spans.contains(&(*column..column + 1))))
            .count()
            * 3
            >= (frame.column_count() - 1) * 2
    };
    let rule = (1..=data - titles).filter(|at| is_full_rule(&near[*at])).find(is_complete);
    rule.unwrap_or_else(|| {
        (1..=data - titles)
            .find(|at| is_complete(at) && near.get(*at).is_some_and(|next| is_apart(&near[at - 1], next)))
            .unwrap_or(data - titles)
    })
}

fn is_apart(upper: &Entry, lower: &Entry) -> bool {
    upper.line.is_bold() && !lower.line.is_bold() && lower.spans[0].start == 0
}

/// The first line, and those close below it that are as bold or have nothing in the first column.
fn first_row(entries: &[Entry]) -> usize {
    let goes_on = |pair: &&[Entry]| {
        let (upper, lower) = (&pair[0].line, &pair[1].line);
        (upper.is_bold() && lower.is_bold() || pair[1].spans[0].start > 0)
            && lower.baseline - upper.baseline < 1.35 * upper.size
    };
    (1 + entries.windows(2).take_while(goes_on).count()).min(entries.len())
}

/// A heading over several columns stands in each of them, in a row above their own headings.
pub(super) fn rows(entries: &[Entry], frame: &Frame) -> Vec<Vec<Cell>> {
    let count = frame.column_count();
    // For each column, its headings from the top down, each with the columns it stands over.
    let mut stacks: Vec<Vec<(Range<usize>, Cell)>> = vec![Vec::new(); count];
    for (at, entry) in entries.iter().enumerate() {
        for (index, phrase) in entry.line.phrases.iter().enumerate() {
            let span = widened(entries, at, index, frame);
            for column in span.clone() {
                let is_cut = |above: &Cell| {
                    let (top, middle) =
                        (above.last().map_or(0.0, |last| last.baseline), phrase.area.center());
                    phrase.baseline - top > MAX_WRAP * phrase.size
                        || frame.rules.level_between(top, middle.y).iter().any(|rule| {
                            rule.reaches(middle.x)
                                && (frame.is_ruled
                                    || rule.length() > 1.5 * phrase.area.width().max(above[0].area.width()))
                        })
                };
                match stacks[column].last_mut() {
                    Some((above, cell)) if *above == span && !is_cut(cell) => cell.push(phrase.clone()),
                    _ => stacks[column].push((span.clone(), vec![phrase.clone()])),
                }
            }
        }
    }
    let depth = stacks.iter().map(Vec::len).max().unwrap_or(0);
    let mut rows = vec![vec![Cell::new(); count]; depth];
    for (column, stack) in stacks.into_iter().enumerate() {
        let last = stack.len().saturating_sub(1);
        for (level, (span, cell)) in stack.into_iter().enumerate() {
            // A column's own heading stands beside the others'.
            rows[if level == last && span.len() == 1 { depth - 1 } else { level }][column] = cell;
        }
    }
    rows
}

/// The columns that a heading stands over: those within its walls, or along the rule under it.
fn widened(entries: &[Entry], at: usize, index: usize, frame: &Frame) -> Range<usize> {
    let Entry { line, spans, .. } = &entries[at];
    let (phrase, mut span) = (&line.phrases[index], spans[index].clone());
    let y = phrase.area.center().y;
    let room = index.checked_sub(1).map_or(0, |before| spans[before].end)
        ..spans.get(index + 1).map_or(frame.column_count(), |next| next.start);
    let Some(last) = entries.last().filter(|_| at + 1 < entries.len()) else {
        return if frame.is_ruled { span } else { span.start..span.start + 1 };
    };
    let under = frame
        .rules
        .level_between(phrase.baseline, last.line.area.center().y)
        .iter()
        .find(|rule| rule.reaches(phrase.area.center().x));
    let is_open = |wall: usize, column: usize| match under {
        _ if frame.is_ruled => {
            !frame.is_walled(wall, y) && frame.is_walled(wall, last.line.area.center().y)
                || !frame.is_walled(wall, y) && under.is_some()
        }
        Some(rule) => {
            let is_centred =
                (rule.from.midpoint(rule.to) - phrase.area.center().x).abs() < 0.2 * rule.length();
            let is_alone =
                line.phrases.iter().filter(|other| rule.reaches(other.area.center().x)).count() == 1;
            column > 0
                && is_centred
                && is_alone
                && rule.reaches(frame.edges[column].midpoint(frame.edges[column + 1]))
        }
        None => false,
    };
    while span.start > room.start && is_open(span.start, span.start - 1) {
        span.start -= 1;
    }
    while span.end < room.end && is_open(span.end, span.end) {
        span.end += 1;
    }
    span
}
