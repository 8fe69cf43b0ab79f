//! What a typed number is worth, which can depend on its writer's decimal mark.

use super::{Decimal, Mark, Written};

#[derive(Clone)]
pub struct Typed {
    /// What it means if the decimal mark is a point, and if it is a comma. One at least is there.
    with_point: Option<Decimal>,
    with_comma: Option<Decimal>,
    pub currency: Option<String>,
    /// A debit counts as negative.
    pub side: Option<Side>,
}

/// What a bank writes beside an amount in place of a sign.
#[derive(Clone, Copy, PartialEq)]
pub enum Side {
    Credit,
    Debit,
}

impl Side {
    /// By the words and letters of English, German, Dutch and the Romance languages.
    pub fn called(word: &str) -> Option<Self> {
        match &*word.trim_end_matches('.').to_lowercase() {
            "cr" | "c" | "h" | "credit" | "crédit" | "crédito" | "credito" | "crdt" | "haben" | "bij"
            | "+" => Some(Self::Credit),
            "dr" | "db" | "d" | "s" | "od" | "debit" | "débit" | "débito" | "debito" | "dbit" | "debet"
            | "soll" | "af" | "-" => Some(Self::Debit),
            _ => None,
        }
    }
}

impl Typed {
    pub fn parse(text: &str) -> Option<Self> {
        Self::parse_plain(text).or_else(|| Self::parse_signed(text)).or_else(|| Self::parse_with_side(text))
    }

    /// What programs write, and so nearly every number of a large file: "-1234.50" or "7".
    fn parse_plain(text: &str) -> Option<Self> {
        let (whole, fraction) = text.split_once('.').unwrap_or((text, ""));
        // Three places could be thousands.
        if text.len() > 18
            || fraction.len() == 3
            || text.ends_with('.')
            || !fraction.bytes().all(|byte| byte.is_ascii_digit())
        {
            return None;
        }
        let size = fraction
            .bytes()
            .fold(whole.parse::<i64>().ok()?.abs(), |size, digit| size * 10 + i64::from(digit - b'0'));
        let value =
            Decimal::from_digits(if text.starts_with('-') { -size } else { size }, fraction.len() as u32);
        Some(Self {
            with_point: value,
            with_comma: value.filter(|_| fraction.is_empty()),
            currency: None,
            side: None,
        })
    }

    /// "45.00 DR" or "CR 45.00".
    fn parse_with_side(text: &str) -> Option<Self> {
        let is_letter = |c: char| c.is_ascii_alphabetic();
        let (before_last, after_first) =
            (text.trim_end_matches('.').trim_end_matches(is_letter), text.trim_start_matches(is_letter));
        let splits = [
            (&text[before_last.len()..], before_last),
            (&text[..text.len() - after_first.len()], after_first),
        ];
        splits.into_iter().filter(|(word, _)| (1..=3).contains(&word.len())).find_map(|(word, amount)| {
            // "12 dB", "7.50 h" and "D12" are no amounts.
            let has_cents = amount
                .rsplit_once(['.', ','])
                .is_some_and(|(_, end)| end.bytes().take_while(u8::is_ascii_digit).count() == 2);
            let is_apart = amount.starts_with(' ') || amount.ends_with(' ') || text.starts_with(amount);
            let is_sure =
                has_cents && word.starts_with(char::is_uppercase) || matches!(word, "CR" | "DR") && is_apart;
            let (side, typed) = (Side::called(word).filter(|_| is_sure)?, Self::parse_signed(amount.trim())?);
            let signed =
                |value: Decimal| if side == Side::Debit && value.units > 0 { value.negated() } else { value };
            Some(Self {
                with_point: typed.with_point.map(signed),
                with_comma: typed.with_comma.map(signed),
                side: Some(side),
                ..typed
            })
        })
    }

    fn parse_signed(text: &str) -> Option<Self> {
        let written = Written::parse(text)?;
        let read = |mark| {
            let (digits, sign) = (written.digits(mark)?, if written.is_negative { "-" } else { "" });
            let power = i64::from(written.power) - digits.fraction.len() as i64;
            let digits = format!("{sign}{}{}", digits.whole, digits.fraction);
            let short = digits.parse().ok().zip(u32::try_from(-power).ok());
            short
                .and_then(|(digits, places)| Decimal::from_digits(digits, places))
                .or_else(|| Decimal::parse(&format!("{digits}e{power}")))
        };
        let (with_point, with_comma) = (read(Mark::Point), read(Mark::Comma));
        with_point.or(with_comma).map(|_| Self {
            with_point,
            with_comma,
            currency: written.currency,
            side: None,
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
