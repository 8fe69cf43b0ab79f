//! Follows a change, or a doubt, from formula to formula.

use std::collections::{BTreeMap, BTreeSet};

use porchlight_convert::address::{Area, Axis};

use super::snapshot::{Filling, Formula, Range, Snapshot};

/// Each pass follows every chain of formulas that runs down the sheets, or every one that runs up them.
/// After these, all count as reached.
const MAX_PASSES: usize = 40;

#[derive(Default)]
pub struct Cells {
    /// The rows, by sheet and column.
    single: BTreeMap<(usize, u32), BTreeSet<u32>>,
    wide: Vec<Range>,
}

impl Cells {
    pub fn add(&mut self, (sheet, area): Range) {
        for column in area.lines(Axis::Columns) {
            self.single.entry((sheet, column)).or_default().extend(area.lines(Axis::Rows));
        }
    }

    /// For the few ranges that are too large to list.
    pub fn add_wide(&mut self, (sheet, area): Range) {
        if !self.wide.iter().any(|known| known.0 == sheet && known.1.overlap(area) == Some(area)) {
            self.wide.push((sheet, area));
        }
    }

    /// The cells that a formula fills, or may come to fill.
    pub fn add_results(&mut self, formula: &Formula) {
        match formula.filling {
            Filling::Spills => {
                self.add_wide((formula.sheet, Area { first: formula.at, ..Area::EXCEL_SHEET }))
            }
            _ => self.add((formula.sheet, formula.results)),
        }
    }

    pub fn are_read_by(&self, formula: &Formula) -> bool {
        match &formula.inputs {
            Some(inputs) => inputs.iter().any(|input| self.touch(*input)),
            None => !self.single.is_empty() || !self.wide.is_empty(),
        }
    }

    fn touch(&self, (sheet, area): Range) -> bool {
        let mut columns = self.single.range((sheet, area.first.column)..=(sheet, area.last.column));
        columns.any(|(_, rows)| rows.range(area.lines(Axis::Rows)).next().is_some())
            || self.wide.iter().any(|wide| wide.0 == sheet && wide.1.overlap(area).is_some())
    }
}

/// The indexes, in order, of the formulas that are seeds, that read `cells`, or that read any such formula.
pub fn spread(
    snapshot: &Snapshot,
    mut cells: Cells,
    is_seed: impl Fn(usize, &Formula) -> bool,
) -> Vec<usize> {
    let mut waiting: Vec<usize> = (0..snapshot.formulas.len()).collect();
    let mut reached = Vec::new();
    for pass in 0..=MAX_PASSES {
        let known = reached.len();
        reached.extend(waiting.extract_if(.., |index| {
            let formula = &snapshot.formulas[*index];
            let is_reached =
                pass == MAX_PASSES || pass == 0 && is_seed(*index, formula) || cells.are_read_by(formula);
            if is_reached {
                cells.add_results(formula);
            }
            is_reached
        }));
        if reached.len() == known {
            break;
        }
        waiting.reverse();
    }
    reached.sort_unstable();
    reached
}
