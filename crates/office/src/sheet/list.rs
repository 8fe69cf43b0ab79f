//! Finds where the owner of a sheet would type the next entry.

use std::collections::BTreeSet;
use std::ops::RangeInclusive;

use porchlight_convert::address::{Area, Axis, Position, ROWS};
use porchlight_convert::records::{is_balance, says_total};
use roxmltree::Node;

use super::tables::Table;
use super::{Book, formula, grid, rows};
use crate::text::Paragraph;
use crate::{Result, xml};

/// What one row holds.
#[derive(Clone, Default)]
pub struct Line {
    /// The filled cells, by column.
    pub cells: Vec<(u32, Holding)>,
    /// The ranges that its formulas read in their own columns.
    own_column_ranges: Vec<Area>,
    /// Its first words are "Total", "Closing balance" or the like.
    says_total: bool,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Holding {
    Text,
    Number,
    Formula,
}

impl Line {
    pub fn of<'a, 'i>(cells: &[(Position, Node<'a, 'i>)], shared_texts: &[Node<'a, 'i>]) -> Self {
        let mut line = Self::default();
        for &(at, cell) in cells.iter().filter(|(_, cell)| grid::is_filled(*cell)) {
            let holding = match (xml::child(cell, "f"), grid::text_holder(cell, shared_texts)) {
                (Some(formula), _) => {
                    let ranges = formula
                        .text()
                        .filter(|text| text.contains(':'))
                        .into_iter()
                        .flat_map(formula::own_references);
                    let ranges =
                        ranges.filter(|reference| reference.is_range()).map(|reference| reference.area());
                    line.own_column_ranges
                        .extend(ranges.filter(|area| area.lines(Axis::Columns) == (at.column..=at.column)));
                    Holding::Formula
                }
                (None, Some(holder)) => {
                    let label = (!line.has(Holding::Text)).then(|| Paragraph::of(holder).text);
                    line.says_total |=
                        label.is_some_and(|label| says_total(&label) || is_balance(&label, false));
                    Holding::Text
                }
                (None, None) => Holding::Number,
            };
            line.cells.push((at.column, holding));
        }
        line
    }

    pub fn has(&self, wanted: Holding) -> bool {
        self.cells.iter().any(|(_, holding)| *holding == wanted)
    }

    pub fn is_all_text(&self) -> bool {
        !self.has(Holding::Number) && !self.has(Holding::Formula)
    }

    fn is_typed_in(&self) -> bool {
        self.has(Holding::Text) || self.has(Holding::Number)
    }

    fn within(&self, columns: &RangeInclusive<u32>) -> Option<Self> {
        let mut part = self.clone();
        part.cells.retain(|(column, _)| columns.contains(column));
        part.own_column_ranges.retain(|area| columns.contains(&area.first.column));
        (!part.cells.is_empty()).then_some(part)
    }
}

/// A sheet's filled rows, by number.
pub struct Outline(pub Vec<(u32, Line)>);

/// A row that sums up the rows above it.
#[derive(Clone)]
pub struct Totals {
    pub row: u32,
    /// `None` if it names no range, as a typed total does not.
    pub covers: Option<RangeInclusive<u32>>,
}

pub struct List {
    pub columns: RangeInclusive<u32>,
    /// Empty while the list is. The next entry goes at its end.
    pub entries: std::ops::Range<u32>,
    /// The first row that an entry must not take.
    pub limit: u32,
    pub totals: Option<Totals>,
}

impl Book<'_, '_> {
    pub(super) fn outline(&mut self, part: &str) -> Result<Outline> {
        let blocks = self.rows.children_of(self.package, part, "sheetData")?;
        let filled = rows::numbered(blocks).filter(|(.., facts)| !facts.line.cells.is_empty());
        let mut lines: Vec<_> = filled.map(|(row, _, facts)| (row, facts.line.clone())).collect();
        lines.sort_by_key(|(row, _)| *row);
        Ok(Outline(lines))
    }
}

impl Outline {
    pub fn line(&self, row: u32) -> Option<&Line> {
        self.0.binary_search_by_key(&row, |(row, _)| *row).ok().map(|index| &self.0[index].1)
    }

    /// The columns in use, not counting titles and remarks where there is more than those.
    pub fn used_columns(&self) -> BTreeSet<u32> {
        let least = if self.0.iter().any(|(_, line)| line.cells.len() > 1) { 2 } else { 1 };
        let lines = self.0.iter().filter(|(_, line)| line.cells.len() >= least);
        lines.flat_map(|(_, line)| line.cells.iter().map(|(column, _)| *column)).collect()
    }

    /// The part of the sheet that reaches from these columns to an empty one on either side.
    pub fn around(&self, given: &BTreeSet<u32>) -> (Self, RangeInclusive<u32>) {
        let used = self.used_columns();
        let (mut first, mut last) = (given.first().copied().unwrap_or(0), given.last().copied().unwrap_or(0));
        while first > 0 && used.contains(&(first - 1)) {
            first -= 1;
        }
        while used.contains(&(last + 1)) {
            last += 1;
        }
        let lines = self.0.iter().filter_map(|(row, line)| Some((*row, line.within(&(first..=last))?)));
        (Self(lines.collect()), first..=last)
    }

    /// From the top down. Totals of totals are left out, and of several rows over one range, all but the first.
    pub fn totals(&self, tables: &[Table]) -> Vec<Totals> {
        let by_formula = self.0.iter().filter_map(|(row, line)| {
            let range = line.own_column_ranges.iter().find(|area| area.last.row < *row)?;
            Some(Totals { row: *row, covers: Some(range.lines(Axis::Rows)) })
        });
        let of_tables =
            tables.iter().filter(|table| table.has_totals && self.line(table.area.first.row).is_some());
        let of_tables = of_tables.map(|table| Totals {
            row: table.area.last.row,
            covers: Some(table.entries().lines(Axis::Rows)),
        });
        let mut all: Vec<Totals> = of_tables.chain(by_formula).collect();
        if all.is_empty() {
            let labelled = self.0.iter().skip(2).filter(|(_, line)| line.says_total && !line.is_all_text());
            return labelled.map(|(row, _)| Totals { row: *row, covers: None }).collect();
        }
        all.sort_by_key(|totals| totals.row);
        let mut previous = None;
        all.retain(|totals| {
            previous.replace(totals.row) < totals.covers.as_ref().map(|covers| *covers.start())
        });
        all
    }

    /// The list that new entries in these columns would join at the foot of the sheet.
    pub fn last_list(&self, columns: RangeInclusive<u32>, given: &BTreeSet<u32>, tables: &[Table]) -> List {
        if let Some(totals) = self.totals(tables).pop() {
            let list = self.list_above(totals, columns.clone(), given);
            if !self.goes_on_below(&list) {
                return list;
            }
        }
        // Remarks stand in one cell each, and apart from the list.
        let last_wide = self.0.iter().rposition(|(_, line)| line.cells.len() > 1 || !line.is_all_text());
        let after = last_wide.map_or(&[][..], |index| &self.0[index..]);
        let remarks = after.windows(2).find(|pair| pair[1].0 > pair[0].0 + 1);
        let limit = remarks.map_or(ROWS, |pair| pair[0].0 + 1);
        List { columns, entries: self.entries_before(limit, given), limit, totals: None }
    }

    pub fn list_above(&self, totals: Totals, columns: RangeInclusive<u32>, given: &BTreeSet<u32>) -> List {
        let mut entries = self.entries_before(totals.row, given);
        let mut limit = entries.end;
        if let Some(covers) = &totals.covers {
            // A range may take in the heading.
            let start =
                if self.line(*covers.start()).is_some_and(Line::is_all_text) { entries.start } else { 0 };
            let start = start.max(*covers.start());
            entries = start..entries.end.max(start);
            limit = entries.end.max(covers.end() + 1);
        }
        List { columns, entries, limit, totals: Some(totals) }
    }

    /// A row that has nothing but formulas, and none where a value is to go, is waiting for an entry.
    fn entries_before(&self, limit: u32, given: &BTreeSet<u32>) -> std::ops::Range<u32> {
        let is_taken =
            |line: &Line| line.is_typed_in() || line.cells.iter().any(|(column, _)| given.contains(column));
        let Some(last) = self.0.iter().rposition(|(row, line)| *row < limit && is_taken(line)) else {
            return 0..0;
        };
        let first = (1..=last).rev().find(|index| self.0[index - 1].0 + 1 < self.0[*index].0).unwrap_or(0);
        let run = &self.0[first..=last];
        let is_headed = first == 0 || self.0[..first].iter().all(|(_, line)| line.cells.len() == 1);
        let start = match run.iter().find(|(_, line)| !line.is_all_text()) {
            Some((row, _)) => *row,
            None => run[0].0 + u32::from(is_headed),
        };
        start..self.0[last].0 + 1
    }

    /// Whether what follows the totals is more entries or another list, and not tax, shipping or remarks.
    fn goes_on_below(&self, list: &List) -> bool {
        let below = self.0.iter().filter(|(row, line)| {
            list.totals.as_ref().is_some_and(|totals| *row > totals.row) && line.cells.len() > 1
        });
        let below: Vec<&(u32, Line)> = below.collect();
        let starts_list = |pair: &[&(u32, Line)]| {
            pair[0].1.is_all_text() && pair[1].0 == pair[0].0 + 1 && pair[1].1.has(Holding::Number)
        };
        let entry = list.entries.clone().last().and_then(|row| self.line(row));
        let like_entry = below
            .iter()
            .rev()
            .take_while(|(_, line)| !line.says_total && entry.is_some_and(|entry| entry.cells == line.cells));
        // A label with a number may be anything.
        let needed = if entry.is_some_and(|entry| entry.cells.len() > 2) { 1 } else { 3 };
        below.windows(2).any(starts_list) || like_entry.count() >= needed
    }
}
