//! Numbers as people write them: 1,250.50, 1.250,50 €, (300), 12.5%.

use std::borrow::Cow;
use std::ops::RangeInclusive;

const CURRENCIES: [char; 6] = ['$', '€', '£', '¥', '₹', '₩'];
/// Longer rows of bare digits are accounts and codes, which Excel would show as 1.23E+11.
const MAX_BARE_DIGITS: usize = 11;
/// Excel turns any further digit into 0.
const MAX_WHOLE_DIGITS: usize = 15;
/// Programs print a fraction with up to this many digits.
const MAX_DIGITS: usize = 17;

#[derive(Clone, Debug, PartialEq)]
pub struct Number {
    pub value: f64,
    pub decimals: usize,
    /// The format that shows it as it was written. Bare digits need none.
    pub format: Option<String>,
}

pub fn parse(text: &str, decimal_comma: bool) -> Option<Number> {
    let text = &*in_plain_spelling(text);
    let in_brackets = text.strip_prefix('(').and_then(|rest| rest.strip_suffix(')'));
    let text = in_brackets.unwrap_or(text);
    let start = text.find(|c: char| c.is_ascii_digit())?;
    let end = text.rfind(|c: char| c.is_ascii_digit())? + 1;
    let (before, digits, unit_after) = (&text[..start], &text[start..end], &text[end..]);
    let is_sign = |c| matches!(c, '-' | '−' | '+');
    let (sign, unit_before) = (before.matches(is_sign).collect::<String>(), before.replace(is_sign, ""));
    let is_currency = |unit: &str| unit.trim().strip_prefix(CURRENCIES) == Some("");
    let is_percent = unit_after.trim() == "%";
    let units_fit = match (unit_before.as_str(), unit_after) {
        ("", "") => true,
        ("", after) => is_percent || is_currency(after),
        (before, after) => after.is_empty() && is_currency(before),
    };
    if !units_fit || sign.chars().count() + usize::from(in_brackets.is_some()) > 1 {
        return None;
    }

    // An exponent needs its sign: 12E3 is more often a code.
    let (digits, exponent) = match digits.split_once(['e', 'E']) {
        Some((digits, exponent)) if exponent.starts_with(['+', '-']) => {
            (digits, Some(exponent.parse::<i16>().ok()?))
        }
        _ => (digits, None),
    };
    let (point, group) = if decimal_comma { (',', '.') } else { ('.', ',') };
    let (grouped, fraction) = digits.split_once(point).unwrap_or((digits, ""));
    let whole = ungrouped(grouped, group)?;
    let (has_groups, has_unit) =
        (whole.len() < grouped.len(), !unit_before.is_empty() || !unit_after.is_empty());
    let is_bare = fraction.is_empty() && !has_groups && !has_unit && exponent.is_none();
    // "(1)" is a footnote, "+4930123456" a phone number and "192.168.100.200" an address.
    let is_dotted = fraction.is_empty() && !has_unit && grouped.matches('.').count() >= 3;
    let is_code =
        is_dotted || is_bare && (whole.len() > MAX_BARE_DIGITS || sign == "+" || in_brackets.is_some());
    let significant = format!("{whole}{fraction}").trim_matches('0').len();
    if is_code
        || !fraction.bytes().all(|b| b.is_ascii_digit())
        || whole.len() > MAX_WHOLE_DIGITS
        || significant > MAX_DIGITS
    {
        return None;
    }

    let minus = if in_brackets.is_some() || !matches!(&*sign, "" | "+") { "-" } else { "" };
    let power = i32::from(exponent.unwrap_or(0)) - if is_percent { 2 } else { 0 };
    let value =
        format!("{minus}{whole}.{fraction}e{power}").parse().ok().filter(|value: &f64| value.is_finite())?;
    let quoted =
        |unit: &str| if unit.is_empty() || unit == "%" { unit.to_owned() } else { format!("\"{unit}\"") };
    let shape = || {
        let whole = if has_groups || has_unit && !is_percent { "#,##0" } else { "0" };
        let after = quoted(if is_percent { "%" } else { unit_after });
        format!("{}{whole}{}{after}", quoted(&unit_before), Number::places(fraction.len()))
    };
    let format = match () {
        _ if in_brackets.is_some() => Some(format!("{0};({0})", shape())),
        _ if sign == "+" => Some(format!("+{0};-{0}", shape())),
        _ => (has_groups || has_unit).then(shape),
    };
    Some(Number { value, decimals: if exponent.is_some() { 0 } else { fraction.len() }, format })
}

/// Spells out East Asian wide digits, and the minus that bookkeeping programs put after an amount.
fn in_plain_spelling(text: &str) -> Cow<'_, str> {
    const WIDE: RangeInclusive<char> = '！'..='～';
    let narrow =
        |c: char| if WIDE.contains(&c) { char::from(b'!' + (c as u32 - '！' as u32) as u8) } else { c };
    match text.strip_suffix('-') {
        Some(amount) if amount.contains(['.', ',']) => format!("-{amount}").into(),
        _ if text.contains(|c| WIDE.contains(&c)) => text.chars().map(narrow).collect(),
        _ => text.into(),
    }
}

impl Number {
    /// The end of a format with this many decimals.
    pub fn places(decimals: usize) -> String {
        if decimals == 0 { String::new() } else { format!(".{}", "0".repeat(decimals)) }
    }
}

/// The digits of a whole number without the marks between its thousands. A leading zero makes it a code.
fn ungrouped(text: &str, group: char) -> Option<String> {
    let groups: Vec<&str> = text.split([group, '\u{a0}', '\u{202f}', '\'', '’']).collect();
    let (first, rest) = groups.split_first()?;
    let digits = groups.concat();
    let in_threes = rest.is_empty() || first.len() <= 3 && rest.iter().all(|group| group.len() == 3);
    let is_padded = digits.len() > 1 && digits.starts_with('0');
    (in_threes && !is_padded && digits.bytes().all(|b| b.is_ascii_digit())).then_some(digits)
}
