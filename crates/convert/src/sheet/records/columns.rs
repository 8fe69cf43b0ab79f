//! Decides each column's name and kind, and reads its cells as that.

use std::borrow::Cow;
use std::collections::HashSet;

use jiff::civil::{DateTime, Time};
use unicode_normalization::UnicodeNormalization;

use super::header::Header;
use super::profile::{Profile, Settled, hours};
use super::{Cell, Formula, Grid, Role, Row, Skipped, Survey, TableRequest};
use crate::address::{Position, column_name};
use crate::date::{Dated, Order};
use crate::number::{Mark, Side};

/// A heading with a word that ends so makes dates of numbers like 20260305.
const DATE_WORDS: [&str; 6] = ["date", "datum", "fecha", "buchungstag", "日付", "日期"];

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Kind {
    Whole,
    Number,
    /// As `2026-03-05`.
    Date,
    /// As `2026-03-05 14:30:00`.
    DateAndTime,
    Text,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Value<'r> {
    Empty,
    Number(f64),
    Text(Cow<'r, str>),
}

#[derive(Clone)]
pub struct Column {
    /// No two of a table differ only in case.
    pub name: String,
    pub kind: Kind,
    /// How many records have a value in it.
    pub filled: u64,
    /// It is made from another column, and is not in the file.
    pub is_derived: bool,
    /// What whoever uses it should know.
    pub notes: Vec<String>,
    /// Why it cannot be read until the request says more.
    pub ambiguity: Option<String>,
    pub currencies: Vec<String>,
    pub(super) index: u32,
    reading: Reading,
    /// Merged cells give their value to each of their rows, unless it is an amount.
    repeats: bool,
}

#[derive(Clone, Copy)]
enum Reading {
    Text,
    Number {
        mark: Mark,
        credits_are_negative: bool,
        side_column: Option<u32>,
    },
    Date(Order),
    /// The cells that are not of this kind.
    Besides(Kind),
    Hours,
}

pub fn of(grid: &Grid, header: &Header, survey: &Survey, wanted: &TableRequest) -> Vec<Column> {
    let (empty, mut columns) = (Profile::default(), Vec::new());
    let width =
        header.names.last_key_value().map_or(0, |(last, _)| last + 1).max(survey.profiles.len() as u32);
    for index in 0..width {
        let profile = survey.profiles.get(index as usize).unwrap_or(&empty);
        let Some(name) =
            header.names.get(&index).cloned().or_else(|| (profile.filled() > 0).then(|| column_name(index)))
        else {
            continue;
        };
        let kind = kind_of(&name, profile);
        let is_leading = !columns.iter().any(|column: &Column| column.kind == Kind::Number);
        let mut column = Column {
            name: name.nfc().collect(),
            kind,
            filled: profile.filled(),
            is_derived: false,
            notes: Vec::new(),
            ambiguity: None,
            currencies: profile.currencies.clone(),
            index,
            reading: Reading::Text,
            repeats: kind != Kind::Number && (kind != Kind::Whole || is_leading && columns.len() < 2),
        };
        match kind {
            Kind::Whole | Kind::Number => {
                column.read_numbers(profile, wanted.decimal, survey.mark(grid, profile))
            }
            Kind::Date | Kind::DateAndTime => {
                column.read_dates(
                    profile,
                    wanted.dates,
                    profile.orders.settle(survey.profiles.iter().map(|other| &other.orders), None),
                );
            }
            Kind::Text if profile.words.count > 0 && is_about_dates(&name) => {
                column.notes.push("Its cells are not whole dates, so they stay text.".into())
            }
            Kind::Text => {}
        }
        let mixed = survey.mixed_currencies(header).filter(|_| matches!(kind, Kind::Number | Kind::Whole));
        column
            .notes
            .extend(mixed.map(|name| format!("Its rows are in different currencies, as “{name}” says.")));
        column.note_cells(grid, survey);
        let derived =
            [column.strays(profile), column.signed(profile, header, survey), column.in_hours(profile)];
        columns.push(column);
        columns.extend(derived.into_iter().flatten());
    }
    let mut taken = HashSet::new();
    for column in &mut columns {
        let numbered =
            (1..).map(|copy| if copy == 1 { column.name.clone() } else { format!("{}_{copy}", column.name) });
        column.name = numbered.into_iter().find(|name| taken.insert(name.to_lowercase())).unwrap_or_default();
    }
    columns
}

fn is_about_dates(name: &str) -> bool {
    name.to_lowercase()
        .split(|c: char| !c.is_alphabetic())
        .any(|word| DATE_WORDS.iter().any(|ending| word.ends_with(ending)))
}

fn kind_of(name: &str, profile: &Profile) -> Kind {
    let (numbers, words) = (profile.numbers.count, profile.words.count);
    let is_compact = numbers > 0 && profile.compact_dates == numbers && is_about_dates(name);
    // Words without a digit are mostly stand-ins, like "n/a" and "pending".
    let outweighs =
        |count: u64| count > 0 && 2 * count >= profile.filled() - (words - profile.words_with_digits) * 3 / 4;
    match () {
        _ if is_compact || profile.dates.count >= numbers && outweighs(profile.dates.count) => {
            if profile.has_times { Kind::DateAndTime } else { Kind::Date }
        }
        _ if !outweighs(numbers) => Kind::Text,
        _ if profile.has_amounts => Kind::Number,
        _ if profile.codes > 0 || profile.words_with_digits > 0 => Kind::Text,
        _ => Kind::Whole,
    }
}

impl Column {
    fn read_numbers(&mut self, profile: &Profile, stated: Option<Mark>, settled: Settled<Mark>) {
        let example = profile.marks.ambiguous.as_deref().unwrap_or_default();
        let mark = match (stated, settled) {
            (Some(mark), _) | (_, Settled::ByColumn(mark)) => mark,
            (_, Settled::Needless) => Mark::Point,
            (_, Settled::Suggested(mark)) => {
                let name = if mark == Mark::Point { "point" } else { "comma" };
                self.notes.push(format!("Numbers like {example} are read with a decimal {name}, as the rest of the file suggests. If that is wrong, give `decimal`."));
                mark
            }
            (_, Settled::Open) => {
                self.ambiguity = Some(format!(
                    r#"{example} is ambiguous: its mark could stand before decimals or between thousands. Ask the person, and give this table "decimal":"." or "decimal":","."#
                ));
                Mark::Point
            }
        };
        self.reading =
            Reading::Number { mark, credits_are_negative: profile.credits_are_negative(), side_column: None };
        self.notes.extend(profile.note_on_sides().map(String::from));
    }

    fn read_dates(&mut self, profile: &Profile, stated: Option<Order>, settled: Settled<Order>) {
        let (shown, example) =
            (&profile.orders.shown, profile.orders.ambiguous.as_deref().unwrap_or_default());
        let order = match (stated, settled) {
            (Some(order), _) => {
                let against = shown
                    .iter()
                    .find(|(way, _)| *way != order)
                    .filter(|_| shown.len() == 1 && order != Order::YearFirst);
                self.ambiguity = against.map(|(_, example)| {
                    format!(
                        "{example} is no date in the order given. Leave `dates` out, or give the other order."
                    )
                });
                order
            }
            _ if profile.may_have_years_first() => {
                self.ambiguity = Some(format!(
                    r#"{} is ambiguous: the year could come first or last. Ask the person, and give this table "dates":"YMD", "DMY" or "MDY"."#,
                    profile.dates.examples.first().map_or("", String::as_str)
                ));
                Order::YearFirst
            }
            (_, Settled::ByColumn(order) | Settled::Suggested(order)) => order,
            (_, Settled::Needless) => Order::DayFirst,
            (_, Settled::Open) => {
                self.ambiguity = Some(format!(
                    r#"{example} is ambiguous: the day or the month could come first. Ask the person, and give this table "dates":"DMY" or "dates":"MDY"."#
                ));
                Order::DayFirst
            }
        };
        if let [(_, one), (_, other)] = &shown[..] {
            self.notes.push(format!("Its dates are written in both orders, as {one} and {other} show."));
        }
        self.reading = Reading::Date(order);
    }

    /// Notes what the workbook says of single cells.
    fn note_cells(&mut self, grid: &Grid, survey: &Survey) {
        let mut note = |cells: &mut dyn Iterator<Item = &Position>, what: &str| {
            let mut cells: Vec<&Position> =
                cells.filter(|at| at.column == self.index && survey.role(at.row) == Role::Entry).collect();
            cells.sort_unstable();
            let mut named = Skipped::default();
            cells.into_iter().for_each(|at| named.add(|| at.to_string()));
            self.notes.extend(named.note(what));
        };
        let formulas =
            |kind| grid.stored.formulas.iter().filter(move |(_, own)| **own == kind).map(|(at, _)| at);
        note(
            &mut formulas(Formula::Uncalculated),
            "Formulas that were saved without a result, and count as empty",
        );
        note(&mut formulas(Formula::Stale), "Results that await recalculation, and may be out of date");
        note(&mut grid.stored.struck.iter(), "Cells that are struck out, and are counted");
        note(
            &mut grid.stored.repeats.keys().filter(|_| !self.repeats),
            "Cells under a merged amount, which counts only in its first row",
        );
    }

    /// A column for the cells that are not of this one's kind, so that nothing is lost.
    fn strays(&mut self, profile: &Profile) -> Option<Self> {
        let (others, noun) = match self.kind {
            Kind::Text => return None,
            Kind::Whole | Kind::Number => (&profile.dates, "numbers"),
            _ if profile.compact_dates == profile.numbers.count => (&Skipped::default(), "dates"),
            _ => (&profile.numbers, "dates"),
        };
        let strays = Skipped {
            count: profile.words.count + others.count,
            examples: [&profile.words.examples[..], &others.examples].concat(),
        };
        let name = format!("{}_text", self.name);
        self.notes
            .push(strays.note(&format!("Cells that are not {noun} are NULL here, and are in “{name}”"))?);
        self.filled -= strays.count;
        let reading = Reading::Besides(self.kind);
        Some(Self {
            name,
            kind: Kind::Text,
            filled: strays.count,
            is_derived: true,
            notes: Vec::new(),
            ambiguity: None,
            currencies: Vec::new(),
            reading,
            ..*self
        })
    }

    /// A column of these amounts with their signs, where another column gives those.
    fn signed(&mut self, profile: &Profile, header: &Header, survey: &Survey) -> Option<Self> {
        let (Reading::Number { mark, .. }, Kind::Number | Kind::Whole) = (self.reading, self.kind) else {
            return None;
        };
        let side_column = survey
            .side_column(profile)
            .filter(|column| profile.has_amounts || column.abs_diff(self.index) == 1)?;
        let (name, teller) = (
            format!("{}_signed", self.name),
            header.names.get(&side_column).cloned().unwrap_or_else(|| column_name(side_column)),
        );
        let reading = Reading::Number { mark, credits_are_negative: false, side_column: Some(side_column) };
        let signed = Self { name: name.clone(), is_derived: true, reading, ..self.clone() };
        self.notes.push(format!("Its amounts have no sign: “{teller}” says which are debits. “{name}” has them with debits negative."));
        Some(signed)
    }

    /// A column of times such as 8:30, as numbers.
    fn in_hours(&mut self, profile: &Profile) -> Option<Self> {
        let name = (profile.durations > 0 && profile.durations == profile.filled())
            .then(|| format!("{}_hours", self.name))?;
        let hours = Self {
            name: name.clone(),
            kind: Kind::Number,
            is_derived: true,
            reading: Reading::Hours,
            ..self.clone()
        };
        self.notes.push(format!("Its times are text. “{name}” has them as numbers, with 8.5 for 8:30."));
        Some(hours)
    }

    pub(super) fn value<'r>(&self, grid: &Grid, row: &'r Row) -> Value<'r> {
        let at = Position { row: row.number, column: self.index };
        let is_void = || {
            !self.repeats && grid.stored.repeats.contains_key(&at)
                || grid.stored.formulas.get(&at) == Some(&Formula::Uncalculated)
        };
        let Some(text) = row.get(self.index).filter(|_| !is_void()) else { return Value::Empty };
        let as_text =
            || Value::Text(if text.is_ascii() { text.into() } else { text.nfc().collect::<String>().into() });
        match self.reading {
            Reading::Text => as_text(),
            Reading::Besides(Kind::Whole | Kind::Number) if !grid.cell(at, text).is_number() => as_text(),
            Reading::Besides(Kind::Date | Kind::DateAndTime)
                if moment(grid.cell(at, text), text, Order::DayFirst).is_none() =>
            {
                as_text()
            }
            Reading::Besides(_) => Value::Empty,
            Reading::Hours => hours(text).map_or(Value::Empty, Value::Number),
            Reading::Number { mark, credits_are_negative, side_column } => {
                let (number, is_reversed) = match grid.cell(at, text) {
                    Cell::Stored(number) => (number, false),
                    Cell::Typed(typed) => (
                        typed.value(mark).to_float(),
                        credits_are_negative && typed.side == Some(Side::Credit),
                    ),
                    _ => return Value::Empty,
                };
                let is_debit =
                    side_column.and_then(|column| Side::called(row.get(column)?)) == Some(Side::Debit);
                Value::Number(if is_reversed || is_debit { 0.0 - number } else { number })
            }
            Reading::Date(order) => moment(grid.cell(at, text), text, order).map_or(Value::Empty, |moment| {
                Value::Text(
                    if self.kind == Kind::Date {
                        moment.date().to_string()
                    } else {
                        format!("{} {}", moment.date(), moment.time())
                    }
                    .into(),
                )
            }),
        }
    }
}

/// A date that can be read in only one order is read in that.
fn moment(cell: Cell, text: &str, order: Order) -> Option<DateTime> {
    let dated = match cell {
        Cell::StoredDate(moment) => return Some(moment),
        Cell::TypedDate(dated) => dated,
        _ => Dated::parse_compact(text)?,
    };
    Some(
        dated
            .date(order)
            .or_else(|| dated.date(dated.order().unwrap_or(Order::DayFirst)))?
            .to_datetime(dated.clock.map_or(Time::midnight(), |clock| clock.time)),
    )
}
