//! Numbers as people type them: `1.234,50`, `$1,199.00`, `(45)`, `12 %`, `CHF 1'200.–`.

use std::collections::HashSet;
use std::sync::LazyLock;

use super::decimal::Decimal;

const CURRENCY_SIGNS: &str = "$€£¥₹₩₽₺₪₫₴₦₱฿￥円元";
const CURRENCY_NAMES: &str = "AED ARS AUD BGN BRL CAD CHF CLP CNY COP CZK DKK EGP EUR GBP HKD HUF IDR ILS INR \
    ISK JPY KES KRW MXN MYR NGN NOK NZD PHP PKR PLN RMB RON RUB SAR SEK SGD THB TRY TWD UAH USD VND ZAR \
    R$ US$ A$ AU$ C$ CA$ NZ$ HK$ S$ MX$ Euro Fr Ft Kč kr lei Rp Rs zł руб грн";
const MINUS: [char; 3] = ['-', '−', '–'];
/// These only ever separate thousands.
const SPACERS: [char; 6] = [' ', '\u{a0}', '\u{202f}', '\u{2009}', '\'', '’'];

/// What separates the whole part of a number from its fraction.
#[derive(Clone, Copy, PartialEq)]
pub enum Mark {
    Point,
    Comma,
}

pub struct Typed {
    /// What it means if the decimal mark is a point, and if it is a comma. One at least is there.
    with_point: Option<Decimal>,
    with_comma: Option<Decimal>,
    pub currency: Option<String>,
}

impl Typed {
    pub fn parse(text: &str) -> Option<Self> {
        // East Asian keyboards type digits and signs in full width.
        let narrow = |c: char| match c {
            '！'..='～' => char::from((c as u32 - '！' as u32) as u8 + b'!'),
            other => other,
        };
        match text.is_ascii() {
            true => Self::parse_narrow(text),
            false => Self::parse_narrow(&text.chars().map(narrow).collect::<String>()),
        }
    }

    fn parse_narrow<'a>(text: &'a str) -> Option<Self> {
        let text = text.trim().trim_start_matches('\'');
        let mut start = text.find(|c: char| c.is_ascii_digit())?;
        let end = text.rfind(|c: char| c.is_ascii_digit())? + 1;
        // ".5" is a half, but "Rs.5" is five.
        if text[..start].strip_suffix(['.', ',']).is_some_and(|rest| !rest.ends_with(char::is_alphabetic)) {
            start -= 1;
        }
        let (before, after) = (&text[..start], &text[end..]);
        // "12,-" is a round amount, not a negative one.
        let after = after.strip_prefix(['.', ',']).map_or(after, |rest| rest.trim_start_matches(MINUS));
        let bracketed = before.contains('(');
        let minuses = before.matches(MINUS).count() + after.matches(MINUS).count();
        if bracketed != after.contains(')') || minuses > 1 {
            return None;
        }
        let unit = |side: &'a str| {
            side.trim_matches(|c: char| c.is_whitespace() || "()+.".contains(c) || MINUS.contains(&c))
        };
        let (currency, shift) = match (unit(before), unit(after)) {
            ("", "") => (None, 0),
            ("", "%") => (None, -2),
            (name, "") | ("", name) if is_currency(name) => (Some(name), 0),
            (sign, name) if is_currency(sign) && is_currency(name) => (Some(name), 0),
            _ => return None,
        };
        let (digits, exponent) = match text[start..end].split_once(['e', 'E']) {
            Some((digits, exponent)) => (digits, exponent.parse::<i16>().ok()?.into()),
            None => (&text[start..end], 0),
        };
        let read = |mark, grouping| {
            let (whole, fraction) = digits.split_once(mark).unwrap_or((digits, ""));
            let whole =
                ungrouped(whole, grouping).filter(|_| fraction.bytes().all(|b| b.is_ascii_digit()))?;
            Decimal::from_digits(bracketed || minuses == 1, &whole, fraction, exponent + shift)
        };
        let (with_point, with_comma) = (read('.', ','), read(',', '.'));
        with_point.or(with_comma).map(|_| Self {
            with_point,
            with_comma,
            currency: currency.map(String::from),
        })
    }

    /// `mark` settles a number like 1.234, and makes no difference to any other.
    pub fn value(&self, mark: Mark) -> Decimal {
        match mark {
            Mark::Point => self.with_point.or(self.with_comma),
            Mark::Comma => self.with_comma.or(self.with_point),
        }
        .unwrap_or_default()
    }

    pub fn is_ambiguous(&self) -> bool {
        self.value(Mark::Point) != self.value(Mark::Comma)
    }

    /// The decimal mark that its writer must use, if it shows that.
    pub fn mark(&self) -> Option<Mark> {
        match (self.with_point, self.with_comma) {
            (Some(_), None) => Some(Mark::Point),
            (None, Some(_)) => Some(Mark::Comma),
            _ => None,
        }
    }
}

/// Whether a cell is anything but a number. Most cells show that without being parsed.
pub fn is_label(text: &str) -> bool {
    let digits = text.bytes().filter(u8::is_ascii_digit).count();
    let is_plain_number = digits > 0 && digits + usize::from(text.contains('.')) == text.len();
    !is_plain_number && Typed::parse(text).is_none()
}

fn is_currency(unit: &str) -> bool {
    static NAMES: LazyLock<HashSet<String>> =
        LazyLock::new(|| CURRENCY_NAMES.split(' ').map(str::to_lowercase).collect());
    unit.chars().count() == 1 && CURRENCY_SIGNS.contains(unit) || NAMES.contains(&unit.to_lowercase())
}

/// The digits of a whole number, if any groups are thousands or India's lakhs.
fn ungrouped(whole: &str, grouping: char) -> Option<String> {
    let groups: Vec<&str> = whole.split(|c| c == grouping || SPACERS.contains(&c)).collect();
    let is_grouped = match groups.as_slice() {
        [first, middle @ .., last] => {
            let all_of = |length| middle.iter().all(|group| group.len() == length);
            (1..=3).contains(&first.len())
                && !first.starts_with('0')
                && last.len() == 3
                && (all_of(3) || grouping == ',' && all_of(2))
        }
        _ => true,
    };
    Some(groups.concat()).filter(|digits| is_grouped && digits.bytes().all(|byte| byte.is_ascii_digit()))
}
