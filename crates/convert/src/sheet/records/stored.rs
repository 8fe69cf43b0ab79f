//! What a workbook stores behind the text that its cells show.

use std::borrow::Cow;
use std::collections::{HashMap, HashSet};

use jiff::civil::DateTime;

use super::total_rows;
use crate::address::Position;
use crate::look;
use crate::markdown::inline;
use crate::sheet::Outcome;

#[derive(Default)]
pub struct Stored {
    values: Vec<(Position, Known)>,
    pub struck: HashSet<Position>,
    /// Only those that bear on a total.
    pub formulas: HashMap<Position, Formula>,
    /// The lower cells of merged ones, each with the top one, whose text it was given.
    pub repeats: HashMap<Position, Position>,
}

#[derive(Clone, Copy)]
pub enum Known {
    Number(f64),
    Date(DateTime),
}

#[derive(Clone, Copy, PartialEq)]
pub enum Formula {
    ColumnTotal,
    Uncalculated,
    Stale,
}

impl Stored {
    /// Returns the text to go by. A cell in one look is what it holds; in several, its marks keep "120¹" from being 1201.
    pub fn add<'a>(&mut self, at: Position, text: &'a str, number: Option<f64>) -> Cow<'a, str> {
        self.values.extend(number.map(|number| (at, Known::Number(number))));
        if text.is_ascii() || !text.contains(look::is_cue) {
            return text.into();
        }
        let mut looks = look::stretches(text)
            .filter(|(_, text)| !text.trim().is_empty())
            .map(|(look, _)| look.unwrap_or_default());
        let first = looks.next().unwrap_or_default();
        if looks.any(|look| look != first) {
            return inline::text(text);
        }
        self.struck.extend(first.struck.then_some(at));
        look::without_cues(text).into()
    }

    pub fn add_formula(&mut self, at: Position, formula: &str, result: Outcome) {
        let kind = match result {
            _ if total_rows::sums_own_column(formula, at) => Formula::ColumnTotal,
            Outcome::Missing => Formula::Uncalculated,
            Outcome::Stale => Formula::Stale,
            Outcome::Current => return,
        };
        self.formulas.insert(at, kind);
    }

    pub fn add_date(&mut self, at: Position, date: Option<DateTime>) {
        self.values.extend(date.map(|date| (at, Known::Date(date))));
    }

    pub fn finish(&mut self) {
        self.values.sort_unstable_by_key(|(at, _)| *at);
    }

    /// Only after [`Self::finish`].
    pub fn value(&self, at: Position) -> Option<Known> {
        let at = self.repeats.get(&at).unwrap_or(&at);
        Some(self.values[self.values.binary_search_by_key(at, |(at, _)| *at).ok()?].1)
    }
}
