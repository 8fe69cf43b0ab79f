//! Takes the place of SQLite's functions that lose cents, take text for a number, or know only English letters,
//! and adds one that writes amounts and dates for a letter.

use std::ffi::CString;
use std::sync::LazyLock;

use jiff::civil::DateTime;
use regex::Regex;
use rusqlite::functions::{Aggregate, Context, FunctionFlags, WindowAggregate};
use rusqlite::types::{Value, ValueRef};
use rusqlite::{Connection, Error, Result};

const MILLIONTHS: f64 = 1e6;
/// Up to here a float holds every whole number.
const EXACT: f64 = 9e15;

pub fn add_to(connection: &Connection) -> Result<()> {
    let flags = FunctionFlags::SQLITE_UTF8 | FunctionFlags::SQLITE_DETERMINISTIC;
    for (name, adding) in [("sum", Adding::Sum), ("total", Adding::Total), ("avg", Adding::Mean)] {
        connection.create_window_function(name, 1, flags, adding)?;
    }
    connection.create_scalar_function("lower", 1, flags, |context| {
        Ok(text(context, 0).map(|text| text.to_lowercase()))
    })?;
    connection.create_scalar_function("upper", 1, flags, |context| {
        Ok(text(context, 0).map(|text| text.to_uppercase()))
    })?;
    connection.create_scalar_function("round", 1, flags, round)?;
    connection.create_scalar_function("round", 2, flags, round)?;
    connection.create_scalar_function("written", 2, flags, written)?;
    connection.create_scalar_function("like", 2, flags, like)?;
    connection.create_scalar_function("like", 3, flags, like)
}

enum Adding {
    Sum,
    Total,
    Mean,
}

#[derive(Default)]
struct Sum {
    /// The numbers that have six places or fewer, exactly.
    millionths: i128,
    rest: f64,
    count: i64,
    fractions: i64,
}

impl Sum {
    /// `sign` is -1 for a value that leaves a window.
    fn add(&mut self, value: ValueRef, sign: i64) -> Result<()> {
        let Some(number) = number(value)? else { return Ok(()) };
        self.count += sign;
        if let ValueRef::Integer(whole) = value {
            self.millionths += i128::from(sign) * i128::from(whole) * MILLIONTHS as i128;
            return Ok(());
        }
        self.fractions += sign;
        let exactly = |scale: f64| {
            let scaled = (number * scale).round();
            let is_exact = scaled.abs() < EXACT && (scaled / scale - number).abs() <= number.abs() * 1e-15;
            is_exact.then(|| scaled as i128 * (MILLIONTHS / scale) as i128)
        };
        match exactly(100.0).or_else(|| exactly(MILLIONTHS)) {
            Some(millionths) => self.millionths += i128::from(sign) * millionths,
            None => self.rest += sign as f64 * number,
        }
        Ok(())
    }

    fn float(&self) -> f64 {
        let (digits, scale) = if self.millionths % 10_000 == 0 {
            (self.millionths / 10_000, 100.0)
        } else {
            (self.millionths, MILLIONTHS)
        };
        digits as f64 / scale + self.rest
    }
}

impl Aggregate<Sum, Value> for Adding {
    fn init(&self, _: &mut Context) -> Result<Sum> {
        Ok(Sum::default())
    }

    fn step(&self, context: &mut Context, sum: &mut Sum) -> Result<()> {
        sum.add(context.get_raw(0), 1)
    }

    fn finalize(&self, _: &mut Context, mut sum: Option<Sum>) -> Result<Value> {
        self.value(sum.as_mut())
    }
}

impl WindowAggregate<Sum, Value> for Adding {
    fn value(&self, sum: Option<&mut Sum>) -> Result<Value> {
        Ok(match (self, sum.filter(|sum| sum.count > 0)) {
            (Self::Total, None) => Value::Real(0.0),
            (_, None) => Value::Null,
            (Self::Mean, Some(sum)) => Value::Real(sum.float() / sum.count as f64),
            (Self::Sum, Some(sum)) if sum.fractions == 0 => {
                i64::try_from(sum.millionths / MILLIONTHS as i128)
                    .map_or(Value::Real(sum.float()), Value::Integer)
            }
            (_, Some(sum)) => Value::Real(sum.float()),
        })
    }

    fn inverse(&self, context: &mut Context, sum: &mut Sum) -> Result<()> {
        sum.add(context.get_raw(0), -1)
    }
}

/// SQLite would take "1,234.50" for 1 and "n/a" for 0.
fn number(value: ValueRef) -> Result<Option<f64>> {
    match value {
        ValueRef::Null => Ok(None),
        ValueRef::Integer(whole) => Ok(Some(whole as f64)),
        ValueRef::Real(number) => Ok(Some(number)),
        ValueRef::Text(bytes) | ValueRef::Blob(bytes) => {
            let text = String::from_utf8_lossy(bytes);
            text.trim().parse().ok().filter(|number: &f64| number.is_finite()).map(Some).ok_or_else(|| {
                let text = porchlight_convert::shorten(&text, 40);
                Error::UserFunctionError(
                    format!("the text “{text}” is not a number. Leave out `sql` to see each column's type, and the notes on it")
                        .into(),
                )
            })
        }
    }
}

fn round(context: &mut Context) -> Result<Option<f64>> {
    let places = if context.len() > 1 { number(context.get_raw(1))? } else { Some(0.0) };
    Ok(number(context.get_raw(0))?.zip(places).map(|(number, places)| rounded(number, places)))
}

/// Goes by 15 digits as a spreadsheet does, so 2.675 is not a little less.
fn rounded(number: f64, places: f64) -> f64 {
    let scale = 10_f64.powi(places.abs().min(15.0) as i32);
    match places < 0.0 {
        true => (number / scale).round() * scale,
        false if (number * scale).abs() > 1e14 => number,
        false => (number * scale * (1.0 + 1e-15)).round() / scale,
    }
}

/// SQLite's `strftime` gives NULL for a code that it does not know, which would pass for a missing date.
pub fn unknown_date_code(sql: &str) -> Option<String> {
    static UNKNOWN: LazyLock<Regex> = LazyLock::new(|| {
        Regex::new(r"(?i:\bstrftime)\s*\(\s*'(?:[^'%]|%[defFGgHIjJklmMpPRsSTUuVwWY%])*(%[^defFGgHIjJklmMpPRsSTUuVwWY%'][a-zA-Z]?)")
            .expect("the pattern is valid")
    });
    let code = UNKNOWN.captures(sql)?.get(1)?.as_str();
    Some(format!(
        "strftime does not know {code}. For English names of months and days, use written(Date, '%-d %B %Y')."
    ))
}

/// `written('2026-03-05', '%-d %B %Y')` is "5 March 2026".
fn written_date(date: &str, form: &str) -> Result<String> {
    let unfit = |message: String| Error::UserFunctionError(message.into());
    let shown = porchlight_convert::shorten(date, 40);
    let date: DateTime =
        date.parse().map_err(|_| unfit(format!("“{shown}” is not a date like 2026-03-05")))?;
    jiff::fmt::strtime::format(form, date)
        .map_err(|_| unfit("written() takes the form of a date like '%-d %B %Y' or '%a %d.%m.%y'".into()))
}

/// `written(2380.5, '1.234,56')` is "2.380,50".
fn written(context: &mut Context) -> Result<Option<String>> {
    let example = text(context, 1).unwrap_or_default();
    if example.contains('%') && !example.contains(|c: char| c.is_ascii_digit()) {
        return text(context, 0).map(|date| written_date(&date, &example)).transpose();
    }
    let figure = example.trim_matches(|c: char| !c.is_ascii_digit());
    let (before, after) = example.split_once(figure).unwrap_or_default();
    let marks = figure.strip_prefix('1').and_then(|rest| rest.split_once("234")).map(|(groups, end)| {
        let point = end.trim_end_matches(|c: char| c.is_ascii_digit());
        (groups, point, end.len() - point.len())
    });
    let is_sound =
        |&(_, point, places): &(_, &str, usize)| matches!((point, places), ("", 0) | ("." | ",", 1..=6));
    let (groups, point, places) = marks.filter(is_sound).ok_or_else(|| {
        Error::UserFunctionError(
            "written() takes 1234.56 in the form that is wanted, like '1.234,56' or '1,234'. For a percentage, use written(Rate*100, '1,234.5%'), and for a date written(Date, '%-d %B %Y')".into(),
        )
    })?;
    Ok(number(context.get_raw(0))?.map(|number| rounded(number, places as f64)).map(|number| {
        let digits = format!("{:.places$}", number.abs());
        let (whole, fraction) = digits.split_once('.').unwrap_or((&digits, ""));
        let threes: Vec<_> = whole.as_bytes().rchunks(3).rev().map(String::from_utf8_lossy).collect();
        format!(
            "{}{before}{}{point}{fraction}{after}",
            if number < 0.0 { "-" } else { "" },
            threes.join(groups)
        )
    }))
}

fn text(context: &Context, index: usize) -> Option<String> {
    match context.get_raw(index) {
        ValueRef::Null => None,
        ValueRef::Integer(whole) => Some(whole.to_string()),
        ValueRef::Real(number) => Some(format!("{number:?}")),
        ValueRef::Text(bytes) | ValueRef::Blob(bytes) => Some(String::from_utf8_lossy(bytes).into_owned()),
    }
}

/// Without regard to case, in any alphabet.
fn like(context: &mut Context) -> Result<Option<bool>> {
    let Some((pattern, subject)) = text(context, 0).zip(text(context, 1)) else { return Ok(None) };
    let escape = (context.len() > 2).then(|| text(context, 2)?.chars().next()).flatten();
    let terminated = |text: String| CString::new(text.to_lowercase()).map_err(Error::NulError);
    let (pattern, subject) = (terminated(pattern)?, terminated(subject)?);
    // SAFETY: both are texts that end in a zero and outlive the call, which only reads them.
    #[expect(unsafe_code, reason = "rusqlite does not wrap SQLite's own matcher")]
    let difference = unsafe {
        rusqlite::ffi::sqlite3_strlike(pattern.as_ptr(), subject.as_ptr(), escape.map_or(0, u32::from))
    };
    Ok(Some(difference == 0))
}
