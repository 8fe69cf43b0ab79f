//! Decimal numbers that add up exactly.

use std::fmt;

use bigdecimal::{BigDecimal, RoundingMode, ToPrimitive};
use serde::{Deserialize, Serialize};

const WHOLE_DIGITS: i64 = 20;
const SCALE: i64 = 18;
/// A mean is given to this many more places than the numbers it is the mean of.
const EXTRA_MEAN_PLACES: i64 = 4;
/// Reading a number takes time in proportion to the square of its length.
const MAX_TEXT_BYTES: usize = 2000;

/// A number with up to 20 digits before the point and 18 after. It is serialised as a string.
///
/// [`BigDecimal`] reads, divides, rounds and prints it. Only its digits are kept, so it is `Copy`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(into = "String", try_from = "String")]
pub struct Decimal {
    pub(crate) units: i128,
    /// How many places are shown: 12.50 keeps its zero.
    places: i64,
}

impl Decimal {
    /// Reads "-12.50" or "125e-1", if it fits.
    pub(super) fn parse(text: &str) -> Option<Self> {
        if text.len() > MAX_TEXT_BYTES {
            return None;
        }
        Self::fitted(&text.parse().ok()?)
    }

    /// `digits` with the last `places` of them after the point.
    pub(super) fn from_digits(digits: i64, places: u32) -> Option<Self> {
        let scale = 10_i128.pow((SCALE as u32).checked_sub(places)?);
        Some(Self { units: i128::from(digits).checked_mul(scale)?, places: places.into() })
    }

    pub(crate) fn negated(self) -> Self {
        Self { units: -self.units, ..self }
    }

    pub(crate) fn has_places(self) -> bool {
        self.places > 0
    }

    /// The nearest, for up to 15 digits.
    pub(crate) fn to_float(self) -> f64 {
        let digits = self.units / 10_i128.pow((SCALE - self.places) as u32);
        digits as f64 / 10_u64.pow(self.places as u32) as f64
    }

    /// Keeps the 15 significant digits that a spreadsheet does, so 0.1 + 0.2 is 0.3.
    pub(crate) fn from_float(number: f64) -> Option<Self> {
        Self::fitted(&format!("{number:.14e}").parse::<BigDecimal>().ok()?.normalized())
    }

    /// The same number, shown with no fewer places than `other`.
    pub(crate) fn padded_like(self, other: Self) -> Self {
        Self { places: self.places.max(other.places), ..self }
    }

    pub(crate) fn plus(self, other: Self) -> Option<Self> {
        Some(Self { units: self.units.checked_add(other.units)?, ..self }.padded_like(other))
    }

    /// Rounds half away from zero.
    pub(crate) fn divided_by(self, count: u64) -> Option<Self> {
        if count == 0 {
            return None;
        }
        let places = (self.places + EXTRA_MEAN_PLACES).min(SCALE);
        let mean = (self.big() / BigDecimal::from(count)).with_scale_round(places, RoundingMode::HalfUp);
        Some(Self::fitted(&mean.normalized())?.padded_like(self))
    }

    fn fitted(number: &BigDecimal) -> Option<Self> {
        let places = number.fractional_digit_count();
        // Spares spelling out a number such as 1e30000.
        if places < -WHOLE_DIGITS {
            return None;
        }
        let (units, _) = number.with_scale_round(SCALE, RoundingMode::Down).into_bigint_and_exponent();
        Some(Self { units: units.to_i128()?, places: places.clamp(0, SCALE) })
    }

    fn big(self) -> BigDecimal {
        BigDecimal::new(self.units.into(), SCALE)
    }
}

impl fmt::Display for Decimal {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        self.big().with_scale(self.places).write_plain_string(f)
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
        Self::parse(&text).ok_or_else(|| format!("{text} is not a decimal number"))
    }
}
