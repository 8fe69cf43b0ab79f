//! Which typed numbers are stored as numbers, and the format that shows each as it was written.

use porchlight_convert::number::{Digits, Mark, Written};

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
    let written = Written::parse(text)?;
    let digits = written.digits(if decimal_comma { Mark::Comma } else { Mark::Point })?;
    let Surroundings { in_brackets, has_plus, unit_before, unit_after } = Surroundings::of(&written, text)?;
    // An exponent needs its sign: 12E3 is more often a code.
    let exponent = written.exponent.as_deref();
    if !is_plainly_grouped(&digits) || exponent.is_some_and(|exponent| !exponent.starts_with(['+', '-'])) {
        return None;
    }

    let Digits { grouped, whole, fraction } = digits;
    let is_percent = unit_after.trim() == "%";
    let (has_groups, has_unit) =
        (whole.len() < grouped.len(), !unit_before.is_empty() || !unit_after.is_empty());
    let is_bare = fraction.is_empty() && !has_groups && !has_unit && exponent.is_none();
    // "(1)" is a footnote, "+4930123456" a phone number and "192.168.100.200" an address.
    let is_dotted = fraction.is_empty() && !has_unit && grouped.matches('.').count() >= 3;
    let is_code = is_dotted || is_bare && (whole.len() > MAX_BARE_DIGITS || has_plus || in_brackets);
    let significant = format!("{whole}{fraction}").trim_matches('0').len();
    if is_code || whole.len() > MAX_WHOLE_DIGITS || significant > MAX_DIGITS {
        return None;
    }

    let (minus, power) = (if written.is_negative { "-" } else { "" }, written.power);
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
        _ if in_brackets => Some(format!("{0};({0})", shape())),
        _ if has_plus => Some(format!("+{0};-{0}", shape())),
        _ => (has_groups || has_unit).then(shape),
    };
    Some(Number { value, decimals: if exponent.is_some() { 0 } else { fraction.len() }, format })
}

/// What stands around the digits, where a number format can show it.
struct Surroundings<'w> {
    in_brackets: bool,
    has_plus: bool,
    unit_before: String,
    unit_after: &'w str,
}

impl<'w> Surroundings<'w> {
    fn of(written: &'w Written, text: &str) -> Option<Self> {
        let (before, after) = (written.before.as_str(), written.after.as_str());
        let bracketed = before.strip_prefix('(').zip(after.strip_suffix(')'));
        // Bookkeeping programs put the minus after an amount.
        let is_amount = text.contains(['.', ',']) && !written.is_full_width;
        let before_minus = after.strip_suffix('-').filter(|_| is_amount);
        let (before, unit_after) = bracketed.unwrap_or((before, before_minus.unwrap_or(after)));

        let is_sign = |c| matches!(c, '-' | '−' | '+');
        let signs =
            before.matches(is_sign).count() + usize::from(bracketed.is_some() || before_minus.is_some());
        let unit_before = before.replace(is_sign, "");
        let is_currency = |unit: &str| unit.trim().strip_prefix(CURRENCIES) == Some("");
        let units_fit = match (unit_before.as_str(), unit_after) {
            ("", "") => true,
            ("", after) => after.trim() == "%" || is_currency(after),
            (before, after) => after.is_empty() && is_currency(before),
        };
        if !units_fit || signs > 1 {
            return None;
        }
        Some(Self {
            in_brackets: bracketed.is_some(),
            has_plus: before.contains('+'),
            unit_before,
            unit_after,
        })
    }
}

impl Number {
    /// The end of a format with this many decimals.
    pub fn places(decimals: usize) -> String {
        if decimals == 0 { String::new() } else { format!(".{}", "0".repeat(decimals)) }
    }
}

/// A leading zero makes a code, and groups set off by spaces or of two digits may be a phone number.
fn is_plainly_grouped(Digits { grouped, whole, .. }: &Digits) -> bool {
    let is_padded = whole.len() > 1 && whole.starts_with('0');
    let in_threes = grouped.split(|c: char| !c.is_ascii_digit()).skip(1).all(|group| group.len() == 3);
    !whole.is_empty() && !is_padded && in_threes && !grouped.contains([' ', '\u{2009}'])
}
