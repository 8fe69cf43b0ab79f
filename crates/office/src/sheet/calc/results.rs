//! Puts the new results into the file.

use std::collections::BTreeSet;

use porchlight_convert::calculation::{ALL_CALCULATED, PARTLY_CALCULATED};

use super::{Calculation, Place};
use crate::sheet::stored::Stored;
use crate::sheet::{Book, grid};
use crate::{Result, xml};

/// What the schema puts after `calcPr`.
const AFTER_CALCULATION: [&str; 9] = [
    "oleSize",
    "customWorkbookViews",
    "pivotCaches",
    "smartTagPr",
    "smartTagTypes",
    "webPublishing",
    "fileRecoveryPr",
    "webPublishObjects",
    "extLst",
];

impl Calculation {
    /// The cells whose result is not the one that they store, with the new one.
    pub fn changes(&self) -> impl Iterator<Item = (Place, Option<&Stored>)> {
        let differs = |(place, new): &(Place, Option<&Stored>)| match (self.snapshot.value(*place), new) {
            (Some(old), Some(new)) => !old.agrees_with(new),
            (old, new) => old.is_some() || new.is_some(),
        };
        self.results.iter().map(|(place, new)| (*place, new.as_ref())).filter(differs)
    }
}

impl Book<'_, '_> {
    pub(in crate::sheet) fn store_results(&mut self, calculation: &Calculation) -> Result<()> {
        if calculation.results.is_empty() {
            return Ok(());
        }
        let changed: BTreeSet<Place> = calculation.changes().map(|(place, _)| place).collect();
        for (index, part) in self.grids() {
            if !changed.iter().any(|(sheet, _)| *sheet == index) {
                continue;
            }
            self.package.change(&part, |sheet, splices| {
                for (at, cell) in grid::cells(sheet).filter(|(at, _)| changed.contains(&(index, *at))) {
                    let (kind, text) = calculation.value((index, at)).map(Stored::as_result).unzip();
                    let start = xml::start_tag(cell, &[("t", kind.flatten()), ("vm", None)]);
                    let formula = xml::child(cell, "f").map_or("", xml::source);
                    let result = text.map(|text| format!("<v>{text}</v>")).unwrap_or_default();
                    let rest = xml::children_except(Some(cell), &["f", "v", "is"]);
                    splices.replace(
                        cell.range(),
                        format!("{start}{formula}{result}{rest}{}", xml::end_tag(cell)),
                    );
                }
                Ok(())
            })?;
        }
        // Excel calculates again on opening, which fills in what was left out and redraws the charts.
        let mark = if calculation.left_out.is_empty() { ALL_CALCULATED } else { PARTLY_CALCULATED };
        self.package.change(&self.package.main.clone(), |root, splices| {
            match xml::child(root, "calcPr") {
                Some(settings) => {
                    splices.set_attribute(settings, "calcId", mark);
                    splices.set_attribute(settings, "fullCalcOnLoad", "1");
                }
                None => {
                    splices.insert_before(
                        root,
                        &AFTER_CALCULATION,
                        &format!(r#"<calcPr calcId="{mark}" fullCalcOnLoad="1"/>"#),
                    );
                }
            }
            Ok(())
        })
    }
}
