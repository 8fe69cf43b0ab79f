//! What totalling a column finds, and how the findings of several files are merged.

use std::collections::HashMap;

use serde::{Deserialize, Serialize};
use unicode_normalization::UnicodeNormalization;

use crate::sheet::records::{Skipped, add_currency};
use crate::{Decimal, Error};

const MAX_GROUPS: usize = 10_000;

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Totals {
    /// `None` for a CSV file.
    pub sheet: Option<String>,
    /// Counted from 1. `None` for a table with no header, whose column was chosen by its letter.
    pub header_row: Option<u32>,
    /// The column's name as the file spells it.
    pub column: String,
    pub figures: Figures,
    /// In order of first appearance. Names that differ only in case are one group.
    pub groups: Vec<Group>,
    pub left_out: LeftOut,
    /// The currency signs and codes that the numbers carry.
    pub currencies: Vec<String>,
    /// Whole sentences on anything else that bears on the figures.
    pub notes: Vec<String>,
}

/// All exact but the mean, which is rounded to four more places than the numbers have.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Figures {
    pub count: u64,
    pub sum: Decimal,
    pub mean: Option<Decimal>,
    pub min: Option<Decimal>,
    pub max: Option<Decimal>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Group {
    pub name: String,
    pub figures: Figures,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct LeftOut {
    /// Cells that hold words, dates or errors.
    pub text: Skipped,
    pub uncalculated_formulas: Skipped,
    /// Totals and subtotals, which would count twice.
    pub total_rows: Skipped,
}

impl Totals {
    /// The overall figures of several files. What belongs to one file alone is left empty: its sheet,
    /// header row, example cells and notes.
    pub fn merge<'a>(files: impl IntoIterator<Item = &'a Self>) -> Result<Self, Error> {
        let mut tally = Tally::default();
        for file in files {
            tally.totals.figures.add(&file.figures)?;
            file.groups.iter().try_for_each(|group| tally.add_to_group(&group.name, &group.figures))?;
            file.currencies.iter().for_each(|currency| tally.add_currency(currency));
            let Self { column, left_out, .. } = &mut tally.totals;
            if column.is_empty() {
                column.clone_from(&file.column);
            }
            left_out.text.count += file.left_out.text.count;
            left_out.uncalculated_formulas.count += file.left_out.uncalculated_formulas.count;
            left_out.total_rows.count += file.left_out.total_rows.count;
        }
        Ok(tally.finish())
    }
}

impl Figures {
    pub(super) fn of(value: Decimal) -> Self {
        Self { count: 1, sum: value, mean: Some(value), min: Some(value), max: Some(value) }
    }

    pub(super) fn add(&mut self, other: &Self) -> Result<(), Error> {
        self.sum = self.sum.plus(other.sum).ok_or_else(too_many_digits)?;
        self.count += other.count;
        self.min = self.min.into_iter().chain(other.min).min_by_key(|number| number.units);
        self.max = self.max.into_iter().chain(other.max).max_by_key(|number| number.units);
        Ok(())
    }

    fn finish(&mut self) {
        self.mean = self.sum.divided_by(self.count);
    }
}

/// [`Totals`] in the making.
#[derive(Default)]
pub struct Tally {
    pub totals: Totals,
    /// Each group's index, by its name in lower case.
    places: HashMap<String, usize>,
}

impl Tally {
    pub fn add_to_group(&mut self, name: &str, figures: &Figures) -> Result<(), Error> {
        let groups = &mut self.totals.groups;
        let index = *self.places.entry(name.to_lowercase().nfc().collect()).or_insert(groups.len());
        if index == MAX_GROUPS {
            return Err(Error::bad_selection(format!(
                "That makes more than {MAX_GROUPS} groups. Group by a column with fewer different values."
            )));
        }
        if index == groups.len() {
            groups.push(Group { name: name.to_owned(), figures: Figures::default() });
        }
        groups[index].figures.add(figures)
    }

    pub fn add_currency(&mut self, name: &str) {
        add_currency(&mut self.totals.currencies, name);
    }

    pub fn finish(self) -> Totals {
        let mut totals = self.totals;
        totals.figures.finish();
        totals.groups.iter_mut().for_each(|group| group.figures.finish());
        if totals.currencies.len() > 1 {
            let currencies = totals.currencies.join(", ");
            totals
                .notes
                .push(format!("Amounts in different currencies ({currencies}) were added as they stand."));
        }
        totals
    }
}

pub fn too_many_digits() -> Error {
    Error::bad_selection(
        "These numbers come to more than 20 digits, too many to total. Choose another column.",
    )
}
