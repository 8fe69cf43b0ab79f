//! Finds the tables that have no upright rules, by the gaps that run down through their lines.

use std::ops::Range;

use hayro::kurbo::Rect;

use super::Table;
use super::grid::Grid;
use super::ruled::is_chart;
use crate::pdf::drawing::Rules;
use crate::pdf::text::{Line, Phrase, Vocabulary, is_enumerator};

/// The longest step from one line of a table to the next, without and with a rule between them.
const MAX_STEP: f64 = 3.3;
const MAX_RULED_STEP: f64 = 4.5;
const MIN_GAP: f64 = 0.3;
const MAX_HEADER_LINES: usize = 8;

/// The tables among the lines of one column, from the top down.
pub fn open(
    lines: &[Line],
    rules: &Rules,
    figures: &[Rect],
    vocabulary: &Vocabulary,
) -> Vec<(Range<usize>, Table)> {
    // The line with the most cells knows the most gaps.
    let mut seeds: Vec<usize> = (0..lines.len()).filter(|at| cell_count(&lines[*at]) > 1).collect();
    seeds.sort_by_key(|at| std::cmp::Reverse(cell_count(&lines[*at])));
    let (mut taken, mut tried) = (vec![false; lines.len()], vec![false; lines.len()]);
    let mut tables = Vec::new();
    for seed in seeds {
        if taken[seed] || tried[seed] {
            continue;
        }
        let free = seed - taken[..seed].iter().rev().take_while(|taken| !**taken).count()
            ..seed + taken[seed..].iter().take_while(|taken| !**taken).count();
        let range = Growth::new(&lines[free.clone()], seed - free.start, rules).grow();
        let range = free.start + range.start..free.start + range.end;
        let found = &lines[range.clone()];
        let area = found.iter().fold(found[0].area, |area, line| area.union(line.area));
        let may_continue =
            range.start <= 2 && found.len() == 1 && found[0].phrases.len() > 2 && found[0].last().is_figure();
        let grid = (is_tabular(found) && !is_chart(area, figures) || may_continue)
            .then(|| Grid::open(found, rules, area));
        match grid.flatten().filter(|grid| may_continue || grid.is_table()) {
            Some(grid) => {
                taken[range.clone()].fill(true);
                tables.push((range, grid.table(vocabulary)));
            }
            None if range.len() > 8 => tried[range].fill(true),
            None => {}
        }
    }
    tables.sort_by_key(|(range, _)| range.start);
    tables
}

/// An item of a list, with its number or dash, is one cell.
fn cell_count(line: &Line) -> usize {
    let is_item = line.phrases.len() == 2 && is_enumerator(&line.first().text) && !line.last().is_figure();
    if is_item { 1 } else { line.phrases.len() }
}

fn is_prose(phrase: &Phrase) -> bool {
    phrase.word_count() >= 8
}

/// Whether lines with gaps in common are a table, and not a list, a table of contents or loosely set prose.
fn is_tabular(lines: &[Line]) -> bool {
    let rows: Vec<&Line> = lines.iter().filter(|line| cell_count(line) > 1).collect();
    let most = |test: &dyn Fn(&Line) -> bool| rows.iter().filter(|line| test(line)).count() * 2 > rows.len();
    let widest_gap = |line: &Line| {
        line.phrases.windows(2).map(|pair| pair[1].area.x0 - pair[0].area.x1).fold(0.0, f64::max) / line.size
    };
    let has_figures = rows.iter().any(|line| line.phrases[1..].iter().any(Phrase::is_figure));
    let is_contents = most(&|line| {
        line.phrases.len() <= 3
            && line.phrases[line.phrases.len() - 2].leads_on
            && line.last().text.bytes().all(|byte| byte.is_ascii_digit() || b"ivx-".contains(&byte))
    });
    let is_numbered = most(&|line| {
        line.phrases.len() == 2
            && line.first().text.len() <= 6
            && line.first().is_figure()
            && is_prose(line.last())
    });
    let is_loose_prose = most(&|line| widest_gap(line) < 1.6)
        && !most(&|line| line.phrases.iter().filter(|phrase| phrase.is_figure()).count() > 1);
    let is_enough = rows.len() >= 3
        || rows.len() == 2
            && (rows.iter().all(|line| line.phrases.len() > 2) || has_figures && lines.len() == 2);
    // As in a court's transcript.
    let number = |line: &Line| line.first().text.parse::<u32>().ok();
    let counts_on = lines
        .windows(2)
        .filter(|pair| number(&pair[0]).is_some_and(|upper| number(&pair[1]) == upper.checked_add(1)));
    let has_line_numbers = counts_on.count() >= 4
        && !has_figures
        && (number(&lines[0]).is_some() || lines[0].phrases.len() == 1);
    is_enough
        && !has_line_numbers
        && !is_contents
        && !is_numbered
        && !is_loose_prose
        && rows.len() * 6 >= lines.len()
}

/// A table that is found line by line, outwards from one.
struct Growth<'a> {
    lines: &'a [Line],
    rules: &'a Rules,
    range: Range<usize>,
    gaps: Vec<Range<f64>>,
    across: Range<f64>,
    size: f64,
}

impl<'a> Growth<'a> {
    fn new(lines: &'a [Line], seed: usize, rules: &'a Rules) -> Self {
        let Line { phrases, area, size, .. } = &lines[seed];
        let gaps = phrases.windows(2).map(|pair| pair[0].area.x1..pair[1].area.x0).collect();
        Self { lines, rules, range: seed..seed + 1, gaps, across: area.x0..area.x1, size: *size }
    }

    fn grow(mut self) -> Range<usize> {
        while let Some(at) = self.next_row(self.range.end - 1, 1) {
            self.range.end = at + 1;
        }
        while let Some(at) = self.next_row(self.range.start, -1) {
            self.range.start = at;
        }
        while self.lines.get(self.range.end).is_some_and(|_| self.wraps_last_row()) {
            self.range.end += 1;
        }
        self.range.start -= self.header_lines();
        self.range
    }

    /// The next line with several cells that fits, passing over wrapped text and the titles of sections.
    fn next_row(&mut self, from: usize, step: isize) -> Option<usize> {
        let (mut at, mut titles) = (from, 0);
        loop {
            let next = at.checked_add_signed(step).filter(|next| *next < self.lines.len())?;
            let line = &self.lines[next];
            let (upper, lower) = (&self.lines[at.min(next)], &self.lines[at.max(next)]);
            let limit =
                if self.is_ruled(upper.baseline, lower.area.center().y) { MAX_RULED_STEP } else { MAX_STEP };
            if lower.baseline - upper.baseline > limit * self.size.max(line.size)
                || line.size > if cell_count(line) > 1 { 1.6 } else { 1.17 } * self.size
            {
                return None;
            }
            let blocked = self.gaps.iter().filter(|gap| self.narrowed(gap, line).is_none()).count();
            let is_wide = |phrase: &Phrase| phrase.area.width() > 0.6 * (self.across.end - self.across.start);
            let is_heading = line.size > 1.15 * self.size
                && line.phrases.len() == 2
                && line.first().is_figure()
                && !line.last().is_figure();
            if is_heading {
                return None;
            }
            if cell_count(line) > 1
                && (blocked == 0
                    || blocked * 2 < self.gaps.len()
                        && !line.phrases.iter().any(|phrase| is_wide(phrase) && is_prose(phrase)))
            {
                // A header with nothing under it in the first column starts a table; it does not go on with one.
                if step > 0
                    && titles > 0
                    && self.is_ruled(upper.baseline, lower.area.center().y)
                    && !line.phrases[1..].iter().any(Phrase::is_figure)
                {
                    return None;
                }
                self.gaps =
                    self.gaps.iter().map(|gap| self.narrowed(gap, line).unwrap_or(gap.clone())).collect();
                self.across = self.across.start.min(line.area.x0)..self.across.end.max(line.area.x1);
                return Some(next);
            }
            titles += usize::from(blocked > 0 || line.size > 1.1 * self.size);
            let is_text = blocked > 0
                && (cell_count(line) > 1
                    || is_wide(line.last()) && is_prose(line.last())
                    || self.gaps.len() == 1 && line.word_count() > 5);
            if is_text || titles > 1 || next.abs_diff(from) > 14 {
                return None;
            }
            at = next;
        }
    }

    /// The widest part of a gap that a line leaves empty.
    fn narrowed(&self, gap: &Range<f64>, line: &Line) -> Option<Range<f64>> {
        let starts = [f64::MIN].into_iter().chain(line.phrases.iter().map(|phrase| phrase.area.x1));
        let ends = line.phrases.iter().map(|phrase| phrase.area.x0).chain([f64::MAX]);
        let free = starts.zip(ends).map(|(start, end)| start.max(gap.start)..end.min(gap.end));
        let width = |free: &Range<f64>| free.end - free.start;
        free.filter(|free| width(free) >= (MIN_GAP * self.size).min(0.9 * width(gap)))
            .max_by(|a, b| width(a).total_cmp(&width(b)))
    }

    /// Whether rules about as wide as the table lie between two heights.
    fn is_ruled(&self, top: f64, bottom: f64) -> bool {
        let rules = self.rules.level_between(top, bottom).iter();
        let length: f64 = rules
            .map(|rule| (rule.to.min(self.across.end) - rule.from.max(self.across.start)).max(0.0))
            .sum();
        length > 0.75 * (self.across.end - self.across.start)
    }

    fn wraps_last_row(&self) -> bool {
        let (last, line) = (&self.lines[self.range.end - 1], &self.lines[self.range.end]);
        let is_in_first_column = self.gaps.first().is_some_and(|gap| line.area.x0 < gap.start);
        line.baseline - last.baseline < 1.5 * self.size
            && !self.is_ruled(last.baseline, line.area.center().y)
            && self.gaps.iter().all(|gap| self.narrowed(gap, line).is_some())
            && (!is_in_first_column
                || line.first().is_lowercase()
                || self.is_ruled(line.baseline, line.baseline + 1.2 * self.size))
    }

    /// How many lines above the rows head them. Their cells may span several columns.
    fn header_lines(&self) -> usize {
        let width = self.across.end - self.across.start;
        let (mut sure, mut below) = (0, &self.lines[self.range.start]);
        let mut rules_passed = 0;
        for (line, count) in self.lines[..self.range.start].iter().rev().zip(1..=MAX_HEADER_LINES) {
            let is_ruled = self.is_ruled(line.baseline, below.area.center().y);
            if is_ruled {
                (sure, rules_passed) = (count - 1, rules_passed + 1);
            }
            let is_in_first_column = self.gaps.first().is_some_and(|gap| line.area.x0 < gap.start);
            let blocked = self.gaps.iter().filter(|gap| self.narrowed(gap, line).is_none()).count();
            let is_caption = line.phrases.iter().any(|phrase| phrase.area.width() > 0.7 * width)
                || is_in_first_column
                    && blocked > 0
                    && line.phrases.len() <= 2
                    && self.narrowed(&self.gaps[0], line).is_none();
            let step = (below.baseline - line.baseline) / self.size;
            let is_beside = line.area.x0 < self.across.start - 0.25 * width
                || line.area.x1 > self.across.end + 0.25 * width;
            if is_caption
                || is_beside
                || step > if is_ruled { MAX_STEP } else { 2.4 }
                || line.size > 1.25 * self.size
            {
                return sure;
            }
            let is_wrapped = !is_in_first_column && step < 1.45 && rules_passed == 0 && blocked == 0;
            if line.phrases.len() > 1 || is_wrapped && sure + 1 == count {
                sure = count;
            }
            below = line;
            if count == self.range.start
                && self.is_ruled(line.area.y0 - 2.0 * self.size, line.area.center().y)
            {
                sure = count;
            }
        }
        sure
    }
}
