//! Shows an Excel value the way its sheet does.

use std::borrow::Cow;

use calamine::{DataRef, ExcelDateTime, ExcelDateTimeType};
use jiff::civil::DateTime;

use super::Sheet;
use super::number_format::NumberFormat;
use crate::address::Position;
use crate::look::Look;

/// In days.
const HALF_A_SECOND: f64 = 0.5 / 86_400.0;

/// What a workbook says of one cell style.
pub struct Style<'a> {
    pub format_id: u32,
    /// If the workbook spells it out.
    pub format_code: Option<&'a str>,
    pub look: Look,
}

/// The number format and look of each cell style in a workbook.
pub struct Formats {
    by_style: Vec<(Option<NumberFormat>, Look)>,
    counts_from_1904: bool,
}

impl Formats {
    pub fn new<'a>(styles: impl Iterator<Item = Style<'a>>, counts_from_1904: bool) -> Self {
        let parse = |style: Style| {
            let shows_nothing = style.format_code.is_some_and(|code| code.trim_end_matches('"') == ";;;");
            (
                NumberFormat::new(style.format_id, style.format_code, counts_from_1904),
                Look { hidden: shows_nothing, ..style.look },
            )
        };
        Self { by_style: styles.map(parse).collect(), counts_from_1904 }
    }

    pub fn has_looks(&self) -> bool {
        self.by_style.iter().any(|(_, look)| *look != Look::default())
    }

    /// Adds a cell to `sheet`, as it is displayed or as it is stored.
    pub(super) fn add(&self, sheet: &mut Sheet, at: Position, value: &DataRef, style: usize) -> Option<()> {
        let (format, look) = self
            .by_style
            .get(style)
            .map_or((None, Look::default()), |(format, look)| (format.as_ref(), *look));
        let text = if sheet.raw { raw(value) } else { displayed(value, format) };
        let is_date = format.is_some_and(NumberFormat::is_date);
        if is_date {
            sheet.add_date(at, || moment(value, self.counts_from_1904));
        }
        sheet.add_in_look(at, &text, amount(value).filter(|_| !is_date), look)
    }
}

fn displayed<'a>(value: &'a DataRef, format: Option<&NumberFormat>) -> Cow<'a, str> {
    let number = match value {
        DataRef::Int(number) => *number as f64,
        DataRef::Float(number) => *number,
        DataRef::DateTime(moment) => moment.as_f64(),
        _ => return raw(value),
    };
    match format.and_then(|format| format.show(number)) {
        Some(shown) => shown.into(),
        None if matches!(value, DataRef::DateTime(_)) => raw(value),
        None => general(number).into(),
    }
}

/// A number as a cell with this format shows it.
pub fn shown_number(
    number: f64,
    format_id: u32,
    format_code: Option<&str>,
    counts_from_1904: bool,
) -> String {
    let format = NumberFormat::new(format_id, format_code, counts_from_1904);
    displayed(&DataRef::Float(number), format.as_ref()).trim().to_owned()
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

/// `None` for a time of day or a duration.
fn moment(value: &DataRef, counts_from_1904: bool) -> Option<DateTime> {
    let days = match value {
        DataRef::DateTime(moment) if !moment.is_duration() => moment.as_f64(),
        DataRef::DateTimeIso(text) => return text.trim_end_matches('Z').parse().ok(),
        _ => amount(value)?,
    };
    let (year, month, day, hour, minute, second, _) =
        ExcelDateTime::new(days + HALF_A_SECOND, ExcelDateTimeType::DateTime, counts_from_1904)
            .to_ymd_hms_milli();
    DateTime::new(year as i16, month as i8, day as i8, hour as i8, minute as i8, second as i8, 0)
        .ok()
        .filter(|_| (1.0..3e6).contains(&days))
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
