//! From glyphs to words, phrases and lines, and from those to Markdown.
//!
//! Distances are mostly given in ems: as a share of the size of the text they are measured on.

pub mod bidi;
mod lines;
mod scripts;
mod spelling;
mod words;

pub use lines::{
    Line, Phrase, has_cents, is_bullet, is_enumerator, is_figure, is_tick_box, is_year, lines, phrases,
};
pub use spelling::{Passage, Vocabulary};
pub use words::{Word, is_unspaced_script, words};

/// The middle one of some measurements.
pub fn median(values: impl IntoIterator<Item = f64>) -> Option<f64> {
    let mut values: Vec<f64> = values.into_iter().collect();
    values.sort_by(f64::total_cmp);
    values.get(values.len().saturating_sub(1) / 2).copied()
}
