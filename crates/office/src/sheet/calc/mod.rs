//! Brings the results of formulas up to date after an edit.
//!
//! A library does the arithmetic, and it is sometimes plausibly wrong. So only outdated formulas are
//! calculated, and [`trust`] decides on each. One that is in doubt loses its result, as does all that reads it.

mod corrections;
mod functions;
mod library;
mod plain;
mod reach;
mod results;
mod snapshot;
mod trust;
mod validity;

use std::collections::{BTreeMap, HashMap};
use std::sync::Arc;
use std::time::{Duration, Instant};

use porchlight_convert::address::{Area, Position};

use super::Book;
use super::stored::Stored;
use crate::Result;
use library::Calculating;
use reach::Cells;
pub use snapshot::Snapshot;
pub use trust::Doubt;

/// An edit has to answer in good time, with or without results.
const TIME_ALLOWED: Duration = Duration::from_secs(15);
/// The result of these depends on where cells are, and not only on what they hold.
const READ_PLACES: [&str; 4] = ["ROW", "COLUMN", "ROWS", "COLUMNS"];

/// A cell, with the index of its sheet.
pub type Place = (usize, Position);

pub struct Calculation {
    /// The workbook after the edits, still with its old results.
    pub snapshot: Arc<Snapshot>,
    /// What the outdated formulas now give. `None` is a result that was left out.
    pub results: BTreeMap<Place, Option<Stored>>,
    /// The formulas whose results were left out, by the reason.
    pub left_out: BTreeMap<Doubt, Vec<Place>>,
}

impl Calculation {
    /// What a cell holds now. `None` if it is empty or was left out.
    pub fn value(&self, place: Place) -> Option<&Stored> {
        self.results.get(&place).map_or_else(|| self.snapshot.value(place), Option::as_ref)
    }
}

impl Book<'_, '_> {
    /// Changes nothing. The snapshot has the cells of each sheet that was written to, and of `wanted`.
    pub(super) fn calculate(&mut self, wanted: Option<usize>) -> Result<Calculation> {
        self.settle()?;
        let (deadline, texts) = (Instant::now() + TIME_ALLOWED, self.rows.layout.shared_texts.clone());
        let mut after = Snapshot::read(self.package, &self.sheets, &texts)?;
        let outdated = self.outdated(&after);
        let written = self.written.keys().map(|(sheet, _)| *sheet);
        after.load(self.package, written.chain(wanted).chain(after.sheets_read_by(&outdated)), &texts)?;
        let after = Arc::new(after);
        let mut calculation =
            Calculation { snapshot: after.clone(), results: BTreeMap::new(), left_out: BTreeMap::new() };
        if outdated.is_empty() {
            return Ok(calculation);
        }

        let calculating = Calculating::start(after.clone(), outdated.clone());
        let mut original = self.package.original()?;
        let tabs = super::tabs(&mut original)?;
        let mut before = Snapshot::read(&mut original, &tabs, &texts)?;
        let samples = trust::samples(&before, &after, &outdated);
        before.load(&mut original, before.sheets_read_by(&samples), &texts)?;
        let before = Arc::new(before);
        let tried = Calculating::start(before.clone(), samples.clone()).finish(deadline);

        let (mut values, doubts) = match tried.zip(calculating.finish(deadline)) {
            Some((tried, values)) => {
                let evidence = trust::Evidence::of(&before, &samples, &tried);
                let doubts = trust::doubts(&after, &outdated, &values, &evidence);
                (values.cells, doubts)
            }
            None => (HashMap::new(), outdated.iter().map(|index| (*index, Doubt::TooSlow)).collect()),
        };
        for index in outdated {
            let (formula, doubt) = (&after.formulas[index], doubts.get(&index));
            for place in formula.places() {
                calculation.results.insert(place, values.remove(&place).filter(|_| doubt.is_none()));
            }
            if let Some(doubt) = doubt {
                calculation.left_out.entry(*doubt).or_default().push(formula.place());
            }
        }
        Ok(calculation)
    }

    /// The formulas that read a changed cell, directly or through others, or of which that cannot be ruled out.
    fn outdated(&self, snapshot: &Snapshot) -> Vec<usize> {
        let mut changed = Cells::default();
        self.written.keys().for_each(|&(sheet, at)| changed.add((sheet, Area::cell(at))));
        self.seams.iter().for_each(|seam| changed.add_wide(*seam));
        let has_moved = !self.seams.is_empty();
        reach::spread(snapshot, changed, |_, formula| {
            let shape = snapshot.shape(formula);
            let minds_places = || {
                shape.text.contains(super::formula::BROKEN)
                    || shape.calls.names().any(|name| READ_PLACES.contains(&name))
            };
            snapshot.awaits_calculation
                || formula.inputs.is_none()
                || snapshot.value(formula.place()).is_none()
                || self.written.contains_key(&formula.place())
                || has_moved && (minds_places() || !shape.is_plain)
        })
    }
}
