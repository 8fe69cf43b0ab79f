//! Decimal numbers that add up exactly.

use std::fmt;

use serde::{Deserialize, Serialize};

const SCALE: u32 = 18;
/// A mean is given to this many more places than the numbers it is the mean of.
const EXTRA_MEAN_PLACES: u32 = 4;

/// A number with up to 20 digits before the point and 18 after. It is serialised as a string.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(into = "String", try_from = "String")]
pub struct Decimal {
    pub(super) units: i128,
    /// How many places are shown: 12.50 keeps its zero.
    places: u32,
}

impl Decimal {
    /// The number `whole.fraction` times ten to the power of `exponent`, if it fits.
    pub(super) fn from_digits(negative: bool, whole: &str, fraction: &str, exponent: i32) -> Option<Self> {
        let places = fraction.len() as i64 - i64::from(exponent);
        let surplus = (places - i64::from(SCALE)).max(0) as usize;
        let kept = (whole.len() + fraction.len()).saturating_sub(surplus);
        let mut digits = whole.chars().chain(fraction.chars()).take(kept);
        let number = digits.try_fold(0i128, |n, c| n.checked_mul(10)?.checked_add(c.to_digit(10)?.into()))?;
        let missing = u32::try_from((i64::from(SCALE) - places).max(0)).ok()?;
        let units = number.checked_mul(10i128.checked_pow(missing)?)?;
        Some(Self {
            units: if negative { -units } else { units },
            places: places.clamp(0, SCALE.into()) as u32,
        })
    }

    /// Keeps the 15 significant digits that a spreadsheet does, so 0.1 + 0.2 is 0.3.
    pub(super) fn from_float(number: f64) -> Option<Self> {
        let text = format!("{:.14e}", number.abs());
        let (mantissa, exponent) = text.split_once('e')?;
        let (whole, fraction) = mantissa.split_once('.')?;
        Self::from_digits(number < 0.0, whole, fraction.trim_end_matches('0'), exponent.parse().ok()?)
    }

    /// The same number, shown with no fewer places than `other`.
    pub(super) fn padded_like(self, other: Self) -> Self {
        Self { places: self.places.max(other.places), ..self }
    }

    pub(super) fn plus(self, other: Self) -> Option<Self> {
        Some(Self { units: self.units.checked_add(other.units)?, ..self }.padded_like(other))
    }

    /// Rounds half away from zero.
    pub(super) fn divided_by(self, count: u64) -> Option<Self> {
        let mut places = (self.places + EXTRA_MEAN_PLACES).min(SCALE);
        let step = 10i128.pow(SCALE - places);
        let divisor = step.checked_mul(count.into())?;
        let steps = self.units.checked_add(self.units.signum() * (divisor / 2))?.checked_div(divisor)?;
        let units = steps.checked_mul(step)?;
        while places > self.places && units % 10i128.pow(SCALE - places + 1) == 0 {
            places -= 1;
        }
        Some(Self { units, places })
    }
}

impl fmt::Display for Decimal {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let digits = format!("{:01$}", self.units.unsigned_abs(), SCALE as usize + 1);
        let (whole, fraction) = digits.split_at(digits.len() - SCALE as usize);
        let sign = if self.units < 0 { "-" } else { "" };
        let point = if self.places > 0 { "." } else { "" };
        write!(f, "{sign}{whole}{point}{}", &fraction[..self.places as usize])
    }
}

impl From<Decimal> for String {
    fn from(number: Decimal) -> Self {
        number.to_string()
    }
}

impl TryFrom<String> for Decimal {
    type Error = String;

    fn try_from(text: String) -> Result<Self, String> {
        let digits = text.trim_start_matches('-');
        let (whole, fraction) = digits.split_once('.').unwrap_or((digits, ""));
        Self::from_digits(text.starts_with('-'), whole, fraction, 0)
            .ok_or_else(|| format!("{text} is not a decimal number"))
    }
}
