//! Puts the phrases of a table in cells.

use std::ops::Range;

use hayro::kurbo::Rect;

use super::{Table, columns, header, rows};
use crate::pdf::drawing::{Rule, Rules};
use crate::pdf::text::{self, Line, Passage, Phrase, Vocabulary, bidi};

/// Rules closer than this, in points, are one double rule.
const DOUBLE_RULE: f64 = 4.0;

/// A printed line of a table.
pub(super) struct Entry {
    pub line: Line,
    /// The columns of each of its phrases.
    pub spans: Vec<Range<usize>>,
    /// The height of the rule between it and the line above.
    pub rule_above: Option<f64>,
}

impl Entry {
    pub fn cells(&self) -> impl Iterator<Item = (&Range<usize>, &Phrase)> {
        self.spans.iter().zip(&self.line.phrases)
    }
}

/// Phrases from the top down.
pub(super) type Cell = Vec<Phrase>;

pub(super) struct Grid {
    area: Rect,
    borders: Vec<f64>,
    columns: Vec<Range<f64>>,
    rows: Vec<Vec<Cell>>,
    header_rows: usize,
    is_ruled: bool,
}

impl Grid {
    pub fn ruled(phrases: Vec<Phrase>, web: &Rules, area: Rect) -> Option<Self> {
        let places = |rules: &[Rule], within: Range<f64>| {
            let mut places: Vec<f64> =
                rules.iter().map(|rule| rule.at).filter(|at| within.contains(at)).collect();
            places.dedup_by(|next, first| *next - *first < DOUBLE_RULE);
            places
        };
        let cuts = places(&web.level, area.y0 + DOUBLE_RULE..area.y1 - DOUBLE_RULE);
        let mut bands: Vec<Vec<Phrase>> = vec![Vec::new(); cuts.len() + 1];
        for phrase in phrases {
            bands[cuts.partition_point(|cut| *cut < phrase.area.center().y)].push(phrase);
        }
        let mut lines = Vec::new();
        for (index, band) in bands.into_iter().enumerate() {
            let mut rule = index.checked_sub(1).map(|above| cuts[above]).filter(|_| !lines.is_empty());
            lines.extend(text::lines(band).into_iter().map(|line| (line, rule.take())));
        }
        let upright: Vec<Rule> = web
            .upright
            .iter()
            .filter(|rule| rule.from < area.y1 - DOUBLE_RULE && rule.to > area.y0 + DOUBLE_RULE)
            .copied()
            .collect();
        let mut borders = places(&upright, area.x0 + DOUBLE_RULE..area.x1 - DOUBLE_RULE);
        // Padding and double rules make columns that nothing starts or ends in.
        let all = || lines.iter().flat_map(|(line, _)| &line.phrases);
        let (mut at, mut left) = (0, area.x0);
        while at < borders.len() {
            let x = borders[at];
            let is_padding =
                x - left < 12.0 && !all().any(|phrase| (left..x).contains(&phrase.area.center().x));
            // Something drawn in one cell is no border for the rows whose text it would cut.
            let beside = lines
                .iter()
                .filter(|(line, _)| web.divides(x - DOUBLE_RULE, x + DOUBLE_RULE, line.area.center().y));
            let cut = all().filter(|phrase| phrase.area.x0 < x - 1.0 && x + 1.0 < phrase.area.x1).count();
            if is_padding || beside.count() <= cut.min(1) && lines.len() > 3 {
                borders.remove(at);
            } else {
                (left, at) = (borders[at], at + 1);
            }
        }
        (!borders.is_empty()).then(|| Self::new(lines, &borders, web, area))?
    }

    pub fn open(lines: &[Line], rules: &Rules, area: Rect) -> Option<Self> {
        let rule_above = |at: usize| {
            let between = rules.level_between(lines[at.checked_sub(1)?].baseline, lines[at].area.center().y);
            let shared = |rule: &Rule| (rule.to.min(area.x1) - rule.from.max(area.x0)).max(0.0);
            let mut level = between.chunk_by(|a, b| a.at == b.at);
            level
                .find(|rules| rules.iter().map(shared).sum::<f64>() > 0.85 * area.width())
                .map(|rules| rules[0].at)
        };
        Self::new(
            lines.iter().enumerate().map(|(at, line)| (line.clone(), rule_above(at))).collect(),
            &[],
            rules,
            area,
        )
    }

    fn new(lines: Vec<(Line, Option<f64>)>, ruled: &[f64], rules: &Rules, area: Rect) -> Option<Self> {
        let borders = columns::borders(&lines.iter().map(|(line, _)| line).collect::<Vec<_>>(), ruled);
        let entry = |(line, rule_above): (Line, Option<f64>)| Entry {
            spans: line.phrases.iter().map(|phrase| columns::span(phrase, &borders)).collect(),
            line,
            rule_above,
        };
        let entries: Vec<Entry> = lines.into_iter().map(entry).collect();
        let edges: Vec<f64> = [area.x0].into_iter().chain(borders.iter().copied()).chain([area.x1]).collect();
        let is_ruled = !ruled.is_empty();
        let frame = Frame { edges: &edges, rules, is_ruled };
        let (head, body) = entries.split_at(header::length(&entries, &frame));
        let mut rows = header::rows(head, &frame);
        let header_rows = rows.len();
        rows.extend(rows::rows(body, &frame));
        let extent = |column: usize| {
            let own =
                entries.iter().flat_map(Entry::cells).filter(|(span, _)| **span == (column..column + 1));
            let inked = own
                .map(|(_, phrase)| phrase.area.x0..phrase.area.x1)
                .reduce(|a, b| a.start.min(b.start)..a.end.max(b.end));
            inked
                .filter(|_| !is_ruled)
                .unwrap_or(edges[column] + DOUBLE_RULE..edges[column + 1] - DOUBLE_RULE)
        };
        let columns = (0..=borders.len()).map(extent).collect();
        (!rows.is_empty()).then_some(Self { area, borders, columns, rows, header_rows, is_ruled })
    }

    /// Charts have labels here and there, and the frames of a page's design hold long texts.
    pub fn is_table(&self) -> bool {
        let filled = |row: &Vec<Cell>| row.iter().filter(|cell| !cell.is_empty()).count();
        let used = (0..=self.borders.len())
            .filter(|column| self.rows.iter().any(|row| !row[*column].is_empty()))
            .count();
        let full_rows = self.rows.iter().filter(|row| filled(row) > 1).count();
        let cells: usize = self.rows.iter().map(filled).sum();
        let longest = self.rows.iter().flatten().map(Vec::len).max().unwrap_or(0);
        full_rows >= 2
            && full_rows * 3 > self.rows.len()
            && (cells * 10 >= used * self.rows.len() * if self.is_ruled { 3 } else { 4 }
                || filled(&self.rows[0]) * 4 >= used * 3)
            && (longest < 25 || cells > 8)
    }

    pub fn table(self, vocabulary: &Vocabulary) -> Table {
        let spell = |cell: &Cell| {
            let mut passage = Passage::new(vocabulary, false);
            for line in cell.chunk_by(|a, b| (a.baseline - b.baseline).abs() < 0.45 * a.size) {
                passage.push_line(&line.iter().collect::<Vec<_>>());
            }
            passage.markdown()
        };
        let phrases = || self.rows.iter().flatten().flatten();
        let mut rows: Vec<Vec<String>> =
            self.rows.iter().map(|row| row.iter().map(spell).collect()).collect();
        let mut columns = self.columns.clone();
        if !vocabulary.leftwards && bidi::reads_leftwards(phrases().flat_map(|phrase| phrase.text.chars())) {
            rows.iter_mut().for_each(|row| row.reverse());
            columns.reverse();
        }
        let look = |row: &Vec<Cell>| {
            row.iter()
                .flatten()
                .next_back()
                .and_then(|phrase| phrase.words.first())
                .map(|word| (word.face, word.size))
        };
        let has_figures = phrases().any(Phrase::is_figure);
        Table {
            area: self.area,
            order: phrases().map(Phrase::order).min().unwrap_or(0),
            starts_plainly: self.rows.len() > 1 && look(&self.rows[0]) == look(&self.rows[1]) && !has_figures,
            header_rows: self.header_rows,
            columns,
            rows,
        }
    }
}

/// A table's columns, and the rules in and around it.
pub(super) struct Frame<'a> {
    /// Where each column starts, and where the last ends.
    pub edges: &'a [f64],
    pub rules: &'a Rules,
    pub is_ruled: bool,
}

impl Frame<'_> {
    pub fn column_count(&self) -> usize {
        self.edges.len() - 1
    }

    /// Whether the rule at height `y` runs across a column.
    pub fn is_cut(&self, column: usize, y: f64) -> bool {
        let middle = self.edges[column].midpoint(self.edges[column + 1]);
        self.rules.level_between(y - DOUBLE_RULE, y + DOUBLE_RULE).iter().any(|rule| rule.reaches(middle))
    }

    /// Whether a column's left edge comes from a rule, and not from a gap.
    pub fn has_wall(&self, column: usize) -> bool {
        self.rules.upright.iter().any(|rule| rule.at == self.edges[column])
    }

    /// Whether a rule stands at the left edge of a column at height `y`.
    pub fn is_walled(&self, column: usize, y: f64) -> bool {
        self.rules.divides(self.edges[column] - 12.0, self.edges[column] + 12.0, y)
    }
}
