//! What a typed number is worth, which can depend on its writer's decimal mark.

use super::{Decimal, Mark, Written};

pub struct Typed {
    /// What it means if the decimal mark is a point, and if it is a comma. One at least is there.
    with_point: Option<Decimal>,
    with_comma: Option<Decimal>,
    pub currency: Option<String>,
}

impl Typed {
    pub fn parse(text: &str) -> Option<Self> {
        let written = Written::parse(text)?;
        let read = |mark| {
            let (digits, sign) = (written.digits(mark)?, if written.is_negative { "-" } else { "" });
            let power = i64::from(written.power) - digits.fraction.len() as i64;
            Decimal::parse(&format!("{sign}{}{}e{power}", digits.whole, digits.fraction))
        };
        let (with_point, with_comma) = (read(Mark::Point), read(Mark::Comma));
        with_point.or(with_comma).map(|_| Self { with_point, with_comma, currency: written.currency })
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
