//! Shows an Excel value the way its sheet does.

use std::borrow::Cow;

use calamine::DataRef;
use ssfmt::{DateSystem, FormatOptions, NumberFormat};

use super::Sheet;
use crate::address::Position;

/// The number format of each cell style in a workbook.
pub struct Formats {
    by_style: Vec<Option<NumberFormat>>,
    options: FormatOptions,
}

impl Formats {
    /// Takes each style's format id and, if the workbook spells it out, its format code.
    pub fn new<'a>(styles: impl Iterator<Item = (u32, Option<&'a str>)>, counts_from_1904: bool) -> Self {
        let parse = |(id, code): (u32, Option<&str>)| {
            let code = regional(id).or(code).or_else(|| built_in(id))?;
            NumberFormat::parse(code).ok().filter(|_| !code.eq_ignore_ascii_case("general") && code != "@")
        };
        let date_system = if counts_from_1904 { DateSystem::Date1904 } else { DateSystem::Date1900 };
        Self {
            by_style: styles.map(parse).collect(),
            options: FormatOptions { date_system, ..Default::default() },
        }
    }

    /// Adds a cell to `sheet`, as it is displayed or as it is stored.
    pub(super) fn add(&self, sheet: &mut Sheet, at: Position, value: &DataRef, style: usize) -> Option<()> {
        let text = if sheet.raw { raw(value) } else { self.displayed(value, style) };
        sheet.add(at, &text, amount(value))
    }

    fn displayed<'a>(&self, value: &'a DataRef, style: usize) -> Cow<'a, str> {
        let number = match value {
            DataRef::Int(number) => *number as f64,
            DataRef::Float(number) => *number,
            DataRef::DateTime(moment) => moment.as_f64(),
            _ => return raw(value),
        };
        // The formatter holds the whole part in 64 bits, and shows anything larger as its maximum.
        let format = self.by_style.get(style).and_then(Option::as_ref).filter(|_| number.abs() < 1e17);
        match format.and_then(|format| format.try_format(number, &self.options).ok()) {
            Some(shown) if !shown.trim().is_empty() => shown.into(),
            _ if matches!(value, DataRef::DateTime(_)) => raw(value),
            _ => general(number).into(),
        }
    }
}

/// The stored value. A date is written in ISO form, as its serial number means nothing to a reader.
pub fn raw<'a>(value: &'a DataRef) -> Cow<'a, str> {
    match value {
        DataRef::Empty => "".into(),
        DataRef::SharedString(text) => (*text).into(),
        DataRef::String(text) | DataRef::DateTimeIso(text) | DataRef::DurationIso(text) => text.into(),
        DataRef::Int(number) => number.to_string().into(),
        DataRef::Float(number) => digits(*number).into(),
        DataRef::Bool(true) => "TRUE".into(),
        DataRef::Bool(false) => "FALSE".into(),
        DataRef::Error(error) => error.to_string().into(),
        DataRef::DateTime(moment) if moment.is_duration() || moment.as_f64() < 1.0 => {
            digits(moment.as_f64()).into()
        }
        DataRef::DateTime(moment) => match moment.to_ymd_hms_milli() {
            (year, month, day, 0, 0, 0, _) => format!("{year:04}-{month:02}-{day:02}").into(),
            (year, month, day, hour, minute, second, _) => {
                format!("{year:04}-{month:02}-{day:02} {hour:02}:{minute:02}:{second:02}").into()
            }
        },
    }
}

/// The number that a cell adds to a total. Dates are not amounts.
fn amount(value: &DataRef) -> Option<f64> {
    match value {
        DataRef::Int(number) => Some(*number as f64),
        DataRef::Float(number) => Some(*number),
        _ => None,
    }
}

/// Excel shows 15 significant digits, which hides the noise in 0.1 + 0.2.
fn general(number: f64) -> String {
    let exact = digits(number);
    if exact.len() <= 15 {
        return exact;
    }
    digits(format!("{number:.14e}").parse().unwrap_or(number))
}

fn digits(number: f64) -> String {
    if number == 0.0 || (1e-9..1e21).contains(&number.abs()) {
        number.to_string()
    } else {
        format!("{number:E}")
    }
}

/// These formats follow the reader's regional settings, which the file does not record, so dates
/// are given in the one order nobody misreads.
fn regional(id: u32) -> Option<&'static str> {
    match id {
        14 => Some("yyyy-mm-dd"),
        22 => Some("yyyy-mm-dd hh:mm"),
        _ => None,
    }
}

fn built_in(id: u32) -> Option<&'static str> {
    match id {
        // Excel spells these out. Libraries that do not mean the American ones.
        5 | 6 | 42 => Some("$#,##0;($#,##0)"),
        7 | 8 | 44 => Some("$#,##0.00;($#,##0.00)"),
        41 => Some("#,##0"),
        43 => Some("#,##0.00"),
        // East Asian dates and times.
        27..=31 | 36 | 50..=58 => Some("yyyy-mm-dd"),
        32..=35 => Some("hh:mm:ss"),
        _ => ssfmt::format_code_from_id(id),
    }
}
