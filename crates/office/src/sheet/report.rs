//! Says which cells changed, as their sheet shows them: "C8: 10,220 → 10,670".

use std::collections::{BTreeMap, HashMap};

use porchlight_convert::address::Position;
use porchlight_convert::number::Typed;

use super::Book;
use super::calc::{Calculation, Place};
use super::stored::Stored;
use crate::counted;

/// Of the cells that were written, and again of the results that followed.
const MAX_LISTED: usize = 30;
const NO_RESULT: &str = "(not calculated)";
const MAX_NAMED: usize = 8;
const MAX_SHOWN_CHARS: usize = 60;

impl Book<'_, '_> {
    pub(super) fn changed_cells(&self, calculation: &Calculation) -> Vec<String> {
        let snapshot = &calculation.snapshot;
        let style = |(sheet, at): Place| snapshot.sheets[sheet].cells.get(&at).map_or(0, |(_, style)| *style);
        let now = |place| match calculation.value(place) {
            None if calculation.results.contains_key(&place) => NO_RESULT.to_owned(),
            value => self.shown(value, style(place)),
        };
        let typed = self.written.iter().filter(|(_, was)| was.is_typed);
        let mut written: Vec<_> = typed.map(|(place, was)| (*place, was.value.as_ref(), was.style)).collect();
        written.retain(|&(place, old, old_style)| {
            old != calculation.value(place) || old.is_some() && self.shown(old, old_style) != now(place)
        });

        let is_typed = |place: &Place| self.written.get(place).is_some_and(|was| was.is_typed);
        let followed = calculation.changes().filter(|(place, new)| new.is_some() && !is_typed(place));
        let mut followed: Vec<_> =
            followed.map(|(place, _)| (place, snapshot.saved_result(place), style(place))).collect();
        // A total stands alone, and matters more than one of a hundred formulas that were filled down.
        let uses: HashMap<Place, usize> =
            snapshot.formulas.iter().map(|formula| (formula.place(), snapshot.shape(formula).uses)).collect();
        followed.sort_by_key(|(place, ..)| uses.get(place).copied().unwrap_or(usize::MAX));

        let mut notes = Vec::new();
        for (title, cells, are_results) in [("Changed", written, false), ("Recalculated", followed, true)] {
            let mut lines: BTreeMap<usize, BTreeMap<Position, String>> = BTreeMap::new();
            for &(place, old, old_style) in cells.iter().take(MAX_LISTED) {
                let remark = match calculation.value(place) {
                    _ if are_results => label(calculation, place),
                    Some(Stored::Text(text)) if Typed::parse(text).is_some() => {
                        Some("text, which sums do not count".into())
                    }
                    _ => None,
                };
                let old =
                    if are_results && old.is_none() { NO_RESULT.into() } else { self.shown(old, old_style) };
                let line = format!(
                    "\n{}: {old} → {}{}",
                    place.1,
                    now(place),
                    remark.map(|remark| format!(" ({remark})")).unwrap_or_default()
                );
                lines.entry(place.0).or_default().insert(place.1, line);
            }
            for (sheet, lines) in lines {
                notes.push(format!(
                    "{title} in “{}”:{}",
                    self.sheets[sheet].name,
                    lines.into_values().collect::<String>()
                ));
            }
            if cells.len() > MAX_LISTED {
                notes.push(format!("{title} too: {}.", counted(cells.len() - MAX_LISTED, "more cell")));
            }
        }
        notes
    }

    pub(super) fn left_out(&self, calculation: &Calculation) -> Option<String> {
        let count = calculation.left_out.values().map(Vec::len).sum();
        let reasons = calculation
            .left_out
            .iter()
            .map(|(doubt, places)| format!("\n{}: {}", self.named(places), doubt.reason()));
        (count > 0).then(|| format!(
            "{} will be calculated only when the file is next opened in a spreadsheet program. Until it is saved there, reading shows the formula in place of a result.{}",
            counted(count, "formula"),
            reasons.collect::<String>()
        ))
    }

    /// Like "C8, D8 and 3 more", with their sheets if the workbook has several.
    pub(super) fn named(&self, places: &[Place]) -> String {
        let name = |(sheet, at): &Place| match self.sheets.len() {
            1 => at.to_string(),
            _ => format!("{}!{at}", self.sheets[*sheet].name),
        };
        few(places.iter().map(name))
    }

    fn shown(&self, value: Option<&Stored>, style: u32) -> String {
        match value {
            None => "(empty)".into(),
            Some(Stored::Number(number)) => self.styles.show(style, *number, self.counts_from_1904),
            Some(Stored::Text(text)) => format!("“{}”", shortened(text)),
            Some(Stored::Truth(truth)) => truth.to_string().to_uppercase(),
            Some(Stored::Error(name)) => name.clone(),
        }
    }
}

/// The first few of a list, and how many more there are.
pub fn few(mut names: impl Iterator<Item = String>) -> String {
    let first = names.by_ref().take(MAX_NAMED).collect::<Vec<_>>().join(", ");
    match names.count() {
        0 => first,
        more => format!("{first} and {more} more"),
    }
}

pub fn shortened(text: &str) -> String {
    porchlight_convert::shorten(text, MAX_SHOWN_CHARS)
}

/// The nearest words to the left of a cell.
fn label(calculation: &Calculation, (sheet, at): Place) -> Option<String> {
    let left = calculation.snapshot.sheets[sheet].cells.range(Position { column: 0, ..at }..at);
    left.rev().find_map(|(at, _)| match calculation.value((sheet, *at))? {
        Stored::Text(text) if !text.trim().is_empty() => Some(shortened(text)),
        _ => None,
    })
}
