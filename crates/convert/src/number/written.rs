//! Takes a typed number apart into its sign, unit and digits.

use std::collections::HashSet;
use std::ops::RangeInclusive;
use std::sync::LazyLock;

const CURRENCY_SIGNS: &str = "$€£¥₹₩₽₺₪₫₴₦₱฿￥円元";
const CURRENCY_NAMES: &str = "AED ARS AUD BGN BRL CAD CHF CLP CNY COP CZK DKK EGP EUR GBP HKD HUF IDR ILS INR \
    ISK JPY KES KRW MXN MYR NGN NOK NZD PHP PKR PLN RMB RON RUB SAR SEK SGD THB TRY TWD UAH USD VND ZAR \
    R$ US$ A$ AU$ C$ CA$ NZ$ HK$ S$ MX$ Euro Fr Ft Kč kr lei Rp Rs zł руб грн";
const LONGEST_NAME_BYTES: usize = 6;
const MINUS: [char; 3] = ['-', '−', '–'];
/// These only ever separate thousands.
const SPACERS: [char; 6] = [' ', '\u{a0}', '\u{202f}', '\u{2009}', '\'', '’'];
/// East Asian keyboards type digits and signs in full width.
const FULL_WIDTH: RangeInclusive<char> = '！'..='～';

/// What separates the whole part of a number from its fraction.
#[derive(Clone, Copy, Debug, PartialEq, serde::Serialize, serde::Deserialize)]
pub enum Mark {
    Point,
    Comma,
}

/// A number's spelling. `before`, the digits, `exponent` and `after` are its text, in narrow characters.
pub struct Written {
    pub before: String,
    digits: String,
    /// What follows the `e`, with its sign if it has one.
    pub exponent: Option<String>,
    pub after: String,
    /// The power of ten that the exponent and a percent sign come to.
    pub power: i32,
    pub is_negative: bool,
    pub is_full_width: bool,
    pub currency: Option<String>,
}

/// A number's digits, once its decimal mark is known.
pub struct Digits<'a> {
    /// The whole part with the marks between its thousands.
    pub grouped: &'a str,
    pub whole: String,
    pub fraction: &'a str,
}

impl Written {
    /// `None` unless all that stands around the digits is a sign, a currency or a percent sign.
    pub fn parse(text: &str) -> Option<Self> {
        let is_wide = |c: char| FULL_WIDTH.contains(&c);
        if text.is_ascii() || !text.contains(is_wide) {
            return Self::parse_narrow(text);
        }
        let narrow =
            |c: char| if is_wide(c) { char::from((c as u32 - '！' as u32) as u8 + b'!') } else { c };
        let written = Self::parse_narrow(&text.chars().map(narrow).collect::<String>())?;
        Some(Self { is_full_width: true, ..written })
    }

    fn parse_narrow(text: &str) -> Option<Self> {
        let mut start = text.find(|c: char| c.is_ascii_digit())?;
        let end = text.rfind(|c: char| c.is_ascii_digit())? + 1;
        // Most text with digits in it is told from a number here.
        let is_foreign =
            |c: char| c.is_ascii_alphabetic() && !matches!(c, 'e' | 'E') || matches!(c, '/' | ':');
        if text[start..end].contains(is_foreign) {
            return None;
        }
        // ".5" is a half, but "Rs.5" is five.
        if text[..start].strip_suffix(['.', ',']).is_some_and(|rest| !rest.ends_with(char::is_alphabetic)) {
            start -= 1;
        }
        let (before, after) = (text[..start].trim_start().trim_start_matches('\''), &text[end..]);
        // "12,-" is a round amount, not a negative one.
        let after = after.strip_prefix(['.', ',']).map_or(after, |rest| rest.trim_start_matches(MINUS));
        let bracketed = before.contains('(');
        let minuses = before.matches(MINUS).count() + after.matches(MINUS).count();
        if bracketed != after.contains(')') || minuses > 1 {
            return None;
        }
        let (currency, mut power) = match (unit(before), unit(after)) {
            ("", "") => (None, 0),
            ("", "%") => (None, -2),
            (name, "") | ("", name) if is_currency(name) => (Some(name), 0),
            (sign, name) if is_currency(sign) && is_currency(name) => (Some(name), 0),
            _ => return None,
        };
        let (digits, exponent) = match text[start..end].split_once(['e', 'E']) {
            Some((digits, exponent)) => {
                power += i32::from(exponent.parse::<i16>().ok()?);
                (digits, Some(exponent.to_owned()))
            }
            None => (&text[start..end], None),
        };
        Some(Self {
            before: text[..start].to_owned(),
            digits: digits.to_owned(),
            exponent,
            after: text[end..].to_owned(),
            power,
            is_negative: bracketed || minuses == 1,
            is_full_width: false,
            currency: currency.map(String::from),
        })
    }

    /// `None` if the digits make no number with this decimal mark.
    pub fn digits(&self, mark: Mark) -> Option<Digits<'_>> {
        let (mark, grouping) = match mark {
            Mark::Point => ('.', ','),
            Mark::Comma => (',', '.'),
        };
        let (grouped, fraction) = self.digits.split_once(mark).unwrap_or((&self.digits, ""));
        if !fraction.bytes().all(|byte| byte.is_ascii_digit()) {
            return None;
        }
        Some(Digits { grouped, whole: ungrouped(grouped, grouping)?, fraction })
    }
}

fn unit(side: &str) -> &str {
    side.trim_matches(|c: char| c.is_whitespace() || "()+.".contains(c) || MINUS.contains(&c))
}

fn is_currency(unit: &str) -> bool {
    static NAMES: LazyLock<HashSet<String>> =
        LazyLock::new(|| CURRENCY_NAMES.split(' ').map(str::to_lowercase).collect());
    unit.chars().count() == 1 && CURRENCY_SIGNS.contains(unit)
        || unit.len() <= LONGEST_NAME_BYTES && NAMES.contains(&unit.to_lowercase())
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
