//! Raised and lowered text, which must not run into what it stands beside: $19⁹⁹ is not $1999.

use super::inline::wrap;

const LEVEL: &str = "0123456789+-−–=()";
const RAISED: &str = "⁰¹²³⁴⁵⁶⁷⁸⁹⁺⁻⁻⁻⁼⁽⁾";
const LOWERED: &str = "₀₁₂₃₄₅₆₇₈₉₊₋₋₋₌₍₎";
/// Raised after a number, these say the same as on the line.
const ORDINAL_ENDINGS: [&str; 10] = ["st", "nd", "rd", "th", "er", "re", "ère", "ème", "º", "ª"];
const RAISED_BY_NATURE: &str = "*†‡®™℠°'′″";

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub enum Script {
    #[default]
    Level,
    Raised,
    Lowered,
}

impl Script {
    /// Positive is upwards.
    pub fn of_shift(shift: f64) -> Self {
        match shift {
            _ if shift > 0.0 => Self::Raised,
            _ if shift < 0.0 => Self::Lowered,
            _ => Self::Level,
        }
    }

    /// As Office's XML names it.
    pub fn named(name: &str) -> Self {
        Self::numbered(
            ["baseline", "superscript", "subscript"]
                .iter()
                .position(|known| known.eq_ignore_ascii_case(name))
                .unwrap_or(0),
        )
    }

    /// As Office's binary formats number it.
    pub fn numbered(number: usize) -> Self {
        [Self::Level, Self::Raised, Self::Lowered].get(number).copied().unwrap_or_default()
    }

    /// Digits and signs become Unicode's own small ones, and anything else is put in tags.
    pub(super) fn spell(self, markdown: &str, before: &str) -> String {
        let (small, open, close) = match self {
            Self::Level => return markdown.to_owned(),
            Self::Raised => (RAISED, "<sup>", "</sup>"),
            Self::Lowered => (LOWERED, "<sub>", "</sub>"),
        };
        let core = markdown.trim();
        let is_ordinal = before.ends_with(|c: char| c.is_ascii_digit()) && ORDINAL_ENDINGS.contains(&core);
        let is_set_apart = core.starts_with('[') && core.ends_with(']');
        if is_ordinal
            || is_set_apart
            || core.chars().all(|c| RAISED_BY_NATURE.contains(c) || small.contains(c))
        {
            return markdown.to_owned();
        }
        let shrink = |c: char| match c {
            ' ' => Some(c),
            _ => small.chars().nth(LEVEL.chars().position(|level| level == c)?),
        };
        markdown.chars().map(shrink).collect::<Option<_>>().unwrap_or_else(|| wrap(markdown, open, close))
    }
}
