//! Goes once through the rows under a header: which are entries, and what does each column hold?

use std::collections::BTreeMap;
use std::ops::RangeInclusive;

use serde::{Deserialize, Serialize};

use super::header::Header;
use super::profile::{Profile, Settled};
use super::total_rows::{TotalRows, Verdict, is_balance};
use super::{Cell, Formula, Grid, Row};
use crate::address::Position;
use crate::number::Mark;
use crate::shorten;

const CURRENCY_HEADINGS: [&str; 9] =
    ["currency", "ccy", "währung", "waehrung", "devise", "moneda", "divisa", "valuta", "munt"];
const MAX_EXAMPLES: usize = 5;

#[derive(Clone, Copy, PartialEq)]
pub enum Role {
    Entry,
    /// A total or subtotal, which would count twice.
    Total,
    /// A title, a remark, the header once more, or another table.
    Other,
}

#[derive(Default)]
pub struct Survey {
    /// By column.
    pub profiles: Vec<Profile>,
    pub entries: u64,
    first_row: u32,
    roles: BTreeMap<u32, Role>,
    /// Where a table with other headings starts, and whether its rows are left out.
    other_table: Option<(u32, bool)>,
    totals: Skipped,
    wrong_totals: Skipped,
    doubtful: Skipped,
    remarks: Skipped,
    /// The title that stands over the entries from each of these rows on.
    pub sections: BTreeMap<u32, String>,
    balances: Skipped,
    overlong: Skipped,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Skipped {
    pub count: u64,
    /// The first few, like `B7 “n/a”`.
    pub examples: Vec<String>,
}

impl Skipped {
    pub(in crate::sheet) fn add(&mut self, example: impl FnOnce() -> String) {
        self.count += 1;
        if self.examples.len() < MAX_EXAMPLES {
            self.examples.push(example());
        }
    }

    pub(in crate::sheet) fn add_cell(&mut self, at: Position, text: &str) {
        self.add(|| format!("{at} “{}”", shorten(text, 40)));
    }

    fn add_row(&mut self, row: &Row) {
        self.add(|| format!("row {} “{}”", row.number + 1, shorten(row.text(), 60)));
    }

    /// A sentence that starts with `what`, if there are any.
    pub(in crate::sheet) fn note(&self, what: &str) -> Option<String> {
        (self.count > 0).then(|| match self.count as usize > self.examples.len() {
            true => format!("{what}: {} in all, such as {}.", self.count, self.examples.join(", ")),
            false => format!("{what}: {}.", self.examples.join(", ")),
        })
    }
}

impl Survey {
    /// With `stops`, it ends where another table starts. Of tables side by side, the one with `column`, or
    /// else the widest, decides what is a total.
    pub fn of(grid: &Grid, header: &Header, stops: bool, column: Option<u32>) -> Self {
        let rank = |block: &RangeInclusive<u32>| {
            (column.is_some_and(|column| block.contains(&column)), header.names.range(block.clone()).count())
        };
        let block = header.blocks().into_iter().rev().max_by_key(rank).unwrap_or(0..=u32::MAX);
        let mut survey =
            Self { first_row: header.first_row, sections: grid.sections.clone(), ..Self::default() };
        let mut title = None;
        let (mut total_rows, mut is_apart, mut previous) = (TotalRows::default(), false, None);
        grid.each_row(header.first_row.checked_sub(1), |row| {
            is_apart |= previous.replace(row.number).is_some_and(|previous| previous + 1 < row.number);
            let cells: Vec<_> = grid.cells_of(row).collect();
            let own = &cells[cells.partition_point(|cell| cell.0.column < *block.start())
                ..cells.partition_point(|cell| cell.0.column <= *block.end())];
            let by_formula = own
                .iter()
                .filter(|(at, ..)| grid.stored.formulas.get(at) == Some(&Formula::ColumnTotal))
                .count();
            let is_all_words = cells.iter().all(|(.., cell)| cell.is_words());
            let role = if row.text() == header.text {
                Role::Other
            } else if is_apart
                && is_all_words
                && survey.other_table.is_none()
                && survey.is_other_header(&cells)
            {
                survey.other_table = Some((row.number, stops));
                Role::Other
            } else if is_balance(row.text(), cells.iter().any(|(.., cell)| cell.is_date())) {
                survey.balances.add_row(row);
                Role::Total
            } else {
                match total_rows.judge(row.text(), own, by_formula) {
                    verdict @ (Verdict::Total | Verdict::WrongTotal) => {
                        survey.totals.add_row(row);
                        if verdict == Verdict::WrongTotal {
                            survey.wrong_totals.add_row(row);
                        }
                        Role::Total
                    }
                    _ if is_all_words && survey.is_title(header, &cells, is_apart) => {
                        survey.remarks.add_row(row);
                        title = Some(cells[0].1.to_owned());
                        Role::Other
                    }
                    verdict => {
                        if verdict == Verdict::Doubtful {
                            survey.doubtful.add_row(row);
                        }
                        survey.sections.extend(title.take().map(|title| (row.number, title)));
                        survey.add_entry(grid, header, row, &cells);
                        Role::Entry
                    }
                }
            };
            is_apart = role != Role::Entry;
            survey.roles.extend(is_apart.then_some((row.number, role)));
            !matches!(survey.other_table, Some((_, true)))
        });
        survey
    }

    fn add_entry(&mut self, grid: &Grid, header: &Header, row: &Row, cells: &[(Position, &str, Cell)]) {
        self.entries += 1;
        for (at, text, cell) in cells {
            if self.profiles.len() <= at.column as usize {
                self.profiles.resize_with(at.column as usize + 1, Profile::default);
            }
            self.profiles[at.column as usize].add(*at, text, cell);
        }

        let is_beyond = |(last, _): (&u32, _)| cells.last().is_some_and(|(at, ..)| at.column > *last);
        if grid.is_comma_separated() && header.names.last_key_value().is_some_and(is_beyond) {
            self.overlong.add(|| format!("row {}", row.number + 1));
        }
    }

    /// The columns that have mostly held numbers or dates.
    fn figure_columns(&self) -> impl Iterator<Item = u32> {
        (0..)
            .zip(&self.profiles)
            .filter(|(_, profile)| profile.filled() > 2 * profile.words.count)
            .map(|(column, _)| column)
    }

    /// Words like "n/a" stand where a number is missing, and name no column.
    fn is_other_header(&self, words: &[(Position, &str, Cell)]) -> bool {
        let is_name = |text: &str| {
            text.chars().filter(|c| c.is_alphabetic()).count() > 2
                && text.starts_with(|c: char| !c.is_lowercase() && c.is_alphabetic())
        };
        let over_figures: Vec<&str> = self
            .figure_columns()
            .filter_map(|column| words.iter().find(|(at, ..)| at.column == column))
            .map(|cell| cell.1)
            .collect();
        words.len() > 1 && !over_figures.is_empty() && over_figures.into_iter().all(is_name)
    }

    /// A lone cell of words, apart from the entries or before the first of a wide table.
    fn is_title(&self, header: &Header, words: &[(Position, &str, Cell)], is_apart: bool) -> bool {
        let has_figures = self.figure_columns().next().is_some()
            && self.profiles.iter().filter(|profile| profile.filled() > 0).count() > 1;
        words.len() == 1 && (is_apart && has_figures || self.entries == 0 && header.names.len() > 2)
    }

    pub fn role(&self, row: u32) -> Role {
        match self.other_table {
            Some((start, true)) if row >= start => Role::Other,
            _ if row < self.first_row => Role::Other,
            _ => self.roles.get(&row).copied().unwrap_or(Role::Entry),
        }
    }

    /// How to read a number like 1.234 in this column.
    pub fn mark(&self, grid: &Grid, profile: &Profile) -> Settled<Mark> {
        let is_english = match &profile.currencies[..] {
            [] => grid.is_comma_separated(),
            signs => signs.iter().any(|sign| sign == "$" || sign == "£"),
        };
        profile
            .marks
            .settle(self.profiles.iter().map(|profile| &profile.marks), is_english.then_some(Mark::Point))
    }

    /// The column that says of each of these amounts whether it is a debit, unless they have their signs already.
    pub fn side_column(&self, amounts: &Profile) -> Option<u32> {
        let tells = |profile: &Profile| {
            profile.debit_words() > amounts.negatives && 10 * profile.filled() >= 9 * self.entries
        };
        self.profiles.iter().position(tells).map(|column| column as u32)
    }

    /// The name of a column that gives more than one currency.
    pub fn mixed_currencies<'h>(&self, header: &'h Header) -> Option<&'h str> {
        let is_mixed = |column: u32| {
            self.profiles.get(column as usize).is_some_and(|profile| profile.has_different_words)
        };
        let is_currency = |name: &str| CURRENCY_HEADINGS.contains(&&*name.to_lowercase());
        header
            .names
            .iter()
            .find(|(column, name)| is_currency(name) && is_mixed(**column))
            .map(|(_, name)| &**name)
    }

    /// What is counted, and perhaps should not be.
    pub fn cautions(&self) -> impl Iterator<Item = String> {
        let other = self.other_table.filter(|(_, is_left_out)| !is_left_out);
        [
            other.map(|(row, _)| {
                format!("Row {} reads like the headings of another table, whose rows are counted.", row + 1)
            }),
            self.doubtful.note("Rows that read like totals or results, and are counted"),
            self.wrong_totals.note(
                "The file's own total is not the sum of the rows above it, so some of those may be subtotals",
            ),
            self.overlong
                .note("Rows with more cells than the header, which an unquoted comma may have split"),
        ]
        .into_iter()
        .flatten()
    }

    pub fn notes(&self, header: &Header) -> Vec<String> {
        let other = self.other_table.filter(|(_, is_left_out)| *is_left_out);
        let left_out = [
            self.totals.note("Left out as totals"),
            self.balances.note("Left out as balances"),
            self.remarks.note("Left out as titles or remarks"),
            (self.sections.len() > 1).then(|| {
                let titles = self
                    .sections
                    .values()
                    .take(MAX_EXAMPLES)
                    .map(|title| format!("“{}”", shorten(title, 40)));
                format!(
                    "Its rows stand under different titles, which `_section` gives: {}.",
                    titles.collect::<Vec<_>>().join(", ")
                )
            }),
            other.map(|(row, _)| {
                format!(
                    "Another table starts in row {}, and is left out. Give a `range` to read it.",
                    row + 1
                )
            }),
            (header.blocks().len() > 1)
                .then(|| "Several tables may stand side by side here. Give a `range` to read one.".into()),
        ];
        left_out.into_iter().flatten().chain(self.cautions()).collect()
    }
}
