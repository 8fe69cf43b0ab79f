//! The rows that a query gives, as they are shown and saved.

use porchlight_convert::date::Dated;
use rusqlite::types::ValueRef;
use rusqlite::{Row, Statement};
use serde::{Deserialize, Serialize};

use crate::Error;

/// A query that gives more has no end, as a rule.
const MAX_ROWS: u64 = 10_000_000;
const MAX_KEPT_BYTES: usize = 600 << 20;

#[derive(Debug, Default, Serialize, Deserialize)]
pub struct Answer {
    pub headings: Vec<String>,
    pub rows: Vec<Vec<Field>>,
    /// With those that were not kept.
    pub count: u64,
    pub notes: Vec<String>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum Field {
    Empty,
    /// In decimal digits.
    Number(String),
    /// As ISO 8601 writes it.
    Date(String),
    Text(String),
}

impl Field {
    pub fn text(&self) -> &str {
        match self {
            Self::Empty => "",
            Self::Number(text) | Self::Date(text) | Self::Text(text) => text,
        }
    }
}

pub struct Gathering {
    answer: Answer,
    most: usize,
    bytes: usize,
    /// For each column, whether it is calculated from amounts and may have errors of rounding.
    is_tidied: Vec<bool>,
}

impl Gathering {
    pub fn new(statement: &Statement, most: usize, is_about_amounts: bool) -> Self {
        Self {
            answer: Answer {
                headings: statement.columns().map(|column| column.name().to_owned()).collect(),
                ..Answer::default()
            },
            most,
            bytes: 0,
            is_tidied: statement
                .columns()
                .map(|column| is_about_amounts && column.decl_type().is_none())
                .collect(),
        }
    }

    pub fn add(&mut self, row: &Row) -> Result<(), Error> {
        self.answer.count += 1;
        if self.answer.rows.len() < self.most {
            let fields: Vec<Field> = self
                .is_tidied
                .iter()
                .enumerate()
                .map(|(index, is_tidied)| field(row.get_ref_unwrap(index), *is_tidied))
                .collect();
            self.bytes += fields.iter().map(|field| size_of::<Field>() + field.text().len()).sum::<usize>();
            self.answer.rows.push(fields);
        }
        if self.answer.count > MAX_ROWS || self.bytes > MAX_KEPT_BYTES {
            return Err(Error::Runaway(
                "The query gives too many rows, and was stopped. Check that each join has a condition and each recursion an end.".into(),
            ));
        }
        Ok(())
    }

    /// A column of money shows its cents in every row.
    pub fn finish(mut self) -> Answer {
        let places = |field: &Field| match field {
            Field::Number(digits) if digits.contains('e') => Some(usize::MAX),
            Field::Number(digits) => Some(digits.split_once('.').map_or(0, |(_, fraction)| fraction.len())),
            _ => None,
        };
        for column in 0..self.answer.headings.len() {
            if !matches!(self.answer.rows.iter().filter_map(|row| places(&row[column])).max(), Some(1 | 2)) {
                continue;
            }
            for field in self.answer.rows.iter_mut().map(|row| &mut row[column]) {
                if let (Some(places), Field::Number(digits)) = (places(field), field) {
                    digits.push_str([".00", "0", ""][places]);
                }
            }
        }
        self.answer
    }
}

fn field(value: ValueRef, is_tidied: bool) -> Field {
    match value {
        ValueRef::Null => Field::Empty,
        ValueRef::Integer(whole) => Field::Number(whole.to_string()),
        ValueRef::Real(number) if !number.is_finite() => Field::Text(number.to_string()),
        ValueRef::Real(number) => {
            // In binary, 1000.10 - 1000 is 0.10000000000002274.
            let near = (number * 1e4).round() / 1e4;
            let number = if is_tidied && (near - number).abs() < 1e-8 { near } else { number };
            let number = format!("{number:.14e}").parse().unwrap_or(number) + 0.0;
            Field::Number(if number == 0.0 || (1e-9..1e21).contains(&number.abs()) {
                number.to_string()
            } else {
                format!("{number:e}")
            })
        }
        ValueRef::Text(bytes) | ValueRef::Blob(bytes) => {
            let text = String::from_utf8_lossy(bytes).into_owned();
            let is_iso =
                matches!(text.len(), 10 | 19) && bytes.get(4) == Some(&b'-') && bytes.get(7) == Some(&b'-');
            if is_iso && Dated::parse(&text).is_some() { Field::Date(text) } else { Field::Text(text) }
        }
    }
}
