//! Decides which of the library's results can be stored.
//!
//! A workbook carries Excel's own results. Calculating it as it was before the edit shows which shapes of
//! formula the library gets right in that very file. A shape with no such evidence has to be made of
//! [proven functions](super::functions).

use std::collections::{HashMap, HashSet};

use porchlight_convert::address::Axis;

use super::functions;
use super::library::{Values, is_dust};
use super::reach::{self, Cells};
use super::snapshot::{Filling, Formula, Shape, Snapshot, is_nothing};
use crate::sheet::stored::Stored;

/// The library also gives other errors where it merely lacks something.
const SURE_ERRORS: [&str; 3] = ["#DIV/0!", "#N/A", "#REF!"];

/// Why a result is left out.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Doubt {
    Circular,
    Faulty,
    Changeable,
    Unproven,
    TooSlow,
    ReadsAnother,
}

impl Doubt {
    pub fn reason(self) -> &'static str {
        match self {
            Self::Circular => "part of a circular reference",
            Self::Faulty => "may give an error, as from text where a number belongs",
            Self::Changeable => "depends on the day or on chance",
            Self::Unproven => "cannot be calculated reliably here",
            Self::TooSlow => "the calculation failed or took too long",
            Self::ReadsAnother => "reads a result that is in doubt",
        }
    }
}

/// The formulas from before the edit that can vouch for the outdated ones, and those that they need a result of.
pub fn samples(before: &Snapshot, after: &Snapshot, outdated: &[usize]) -> Vec<usize> {
    let shapes: HashSet<usize> = outdated.iter().map(|index| after.formulas[*index].shape).collect();
    let wanted: HashSet<_> = shapes.into_iter().map(|shape| after.shapes[shape].key()).collect();
    let is_wanted: Vec<bool> = before.shapes.iter().map(|shape| wanted.contains(&shape.key())).collect();
    let has_result = |formula: &Formula| before.saved_result(formula.place()).is_some();
    if !before.has_doubts
        && !before.formulas.iter().any(|formula| is_wanted[formula.shape] && has_result(formula))
    {
        return Vec::new();
    }
    let is_sample = |formula: &Formula| {
        (is_wanted[formula.shape] || !has_result(formula)) && bar(before, before.shape(formula)).is_none()
    };
    (0..before.formulas.len()).filter(|index| is_sample(&before.formulas[*index])).collect()
}

#[derive(Default)]
pub struct Evidence<'s> {
    confirmed: HashSet<(&'s str, Filling)>,
    refuted: HashSet<(&'s str, Filling)>,
    /// The errors that Excel gave too.
    errors: HashSet<((&'s str, Filling), &'s str)>,
}

impl<'s> Evidence<'s> {
    pub fn of(before: &'s Snapshot, samples: &[usize], tried: &Values) -> Self {
        let (mut evidence, mut failed) = (Self::default(), HashSet::new());
        for &index in samples {
            let formula = &before.formulas[index];
            let shape = before.shape(formula);
            let agrees = |place| match (before.saved_result(place), tried.cells.get(&place)) {
                (Some(Stored::Number(saved)), Some(Stored::Number(own))) => {
                    (saved - own).abs() <= 1e-10 * saved.abs().max(1.0)
                }
                (Some(saved), own) => Some(saved) == own,
                (None, _) => true,
            };
            match before.saved_result(formula.place()) {
                None => {}
                Some(_) if !formula.places().all(agrees) || tried.resized.contains(&formula.place()) => {
                    _ = failed.insert(index)
                }
                Some(Stored::Error(name)) => _ = evidence.errors.insert((shape.key(), name)),
                // A blank, or one of the formula's own words, shows little of what it can do.
                Some(Stored::Text(text)) if shape.text.contains(&format!("\"{text}\"")) => {}
                Some(saved) if is_nothing(saved) => {}
                Some(_) => _ = evidence.confirmed.insert(shape.key()),
            }
        }
        if before.has_doubts {
            let is_left_out = |index: &usize| before.value(before.formulas[*index].place()).is_none();
            failed.extend((0..before.formulas.len()).filter(is_left_out));
        }
        let culprits = culprits(before, &failed).into_iter().map(|index| &before.formulas[index]);
        // What was left out for its error is judged by its result again, so that correcting its input helps.
        let is_own_fault = |formula: &&Formula| {
            before.saved_result(formula.place()).is_some()
                || !tried.cells.get(&formula.place()).is_some_and(is_unsure_error)
        };
        evidence.refuted = culprits.filter(is_own_fault).map(|formula| before.shape(formula).key()).collect();
        evidence
    }
}

/// Those of the failed formulas whose failure no other explains.
fn culprits(snapshot: &Snapshot, failed: &HashSet<usize>) -> Vec<usize> {
    let mut cells = Cells::default();
    failed
        .iter()
        .map(|index| &snapshot.formulas[*index])
        .for_each(|formula| cells.add((formula.sheet, formula.results)));
    let is_first = |index: usize, formula: &Formula| {
        failed.contains(&index) && (formula.inputs.is_none() || !cells.are_read_by(formula))
    };
    let explained = reach::spread(snapshot, Cells::default(), is_first);
    let is_culprit = |index: &usize| {
        is_first(*index, &snapshot.formulas[*index]) || explained.binary_search(index).is_err()
    };
    failed.iter().copied().filter(is_culprit).collect()
}

/// The reason for each outdated formula whose result has to be left out.
pub fn doubts(
    after: &Snapshot,
    outdated: &[usize],
    values: &Values,
    evidence: &Evidence,
) -> HashMap<usize, Doubt> {
    let bars: Vec<Option<Doubt>> = after.shapes.iter().map(|shape| bar(after, shape)).collect();
    let is_sound = |shape: &Shape| {
        !evidence.refuted.contains(&shape.key())
            && (evidence.confirmed.contains(&shape.key()) || functions::is_proven(shape))
    };
    let sound: Vec<bool> = after.shapes.iter().map(is_sound).collect();
    let (mut doubts, mut shaky) = (HashMap::new(), Cells::default());
    for &index in outdated {
        let formula = &after.formulas[index];
        let shape = after.shape(formula);
        let of_result = |place| match values.cells.get(&place) {
            None => Some(Doubt::Unproven),
            Some(Stored::Error(name)) if name == "#CIRC!" => Some(Doubt::Circular),
            Some(error @ Stored::Error(name))
                if is_unsure_error(error) && !evidence.errors.contains(&(shape.key(), name)) =>
            {
                Some(if matches!(&**name, "#VALUE!" | "#NUM!") { Doubt::Faulty } else { Doubt::Unproven })
            }
            Some(Stored::Text(text)) if has_long_number(text) => Some(Doubt::Unproven),
            Some(_) => None,
        };
        let is_shaky = !sound[formula.shape]
            || values.resized.contains(&formula.place())
            || minds_filters(after, formula);
        let doubt = bars[formula.shape]
            .or_else(|| formula.places().find_map(of_result))
            .or(is_shaky.then_some(Doubt::Unproven));
        doubts.extend(doubt.map(|doubt| (index, doubt)));
        // Excel may make exactly 0 of such a sum, which matters to whatever compares it.
        if shape.text.contains("SUM") && values.cells.get(&formula.place()).is_some_and(is_dust) {
            shaky.add_results(formula);
        }
    }
    let is_seed = |index, formula: &Formula| {
        doubts.contains_key(&index) || bars[formula.shape] == Some(Doubt::Changeable)
    };
    let mut doubtful = Cells::default();
    for index in reach::spread(after, shaky, is_seed) {
        let formula = &after.formulas[index];
        if outdated.binary_search(&index).is_ok() {
            let doubt = doubts.entry(index).or_insert(Doubt::ReadsAnother);
            if *doubt == Doubt::Faulty && doubtful.are_read_by(formula) {
                *doubt = Doubt::ReadsAnother;
            }
        }
        doubtful.add_results(formula);
    }
    doubts
}

fn is_unsure_error(value: &Stored) -> bool {
    matches!(value, Stored::Error(name) if !SURE_ERRORS.contains(&&**name))
}

/// What rules a shape out, whatever the evidence.
fn bar(snapshot: &Snapshot, shape: &Shape) -> Option<Doubt> {
    if shape.calls.names().any(functions::is_changeable) {
        return Some(Doubt::Changeable);
    }
    let is_barred = |name| {
        !functions::is_calculated(name) || snapshot.counts_from_1904 && functions::reads_calendar(name)
    };
    (!shape.is_plain
        || snapshot.rounds_to_shown
        || functions::is_misread(shape)
        || shape.calls.names().any(is_barred))
    .then_some(Doubt::Unproven)
}

/// The library writes a number into a text with up to 17 digits, and Excel with 15.
fn has_long_number(text: &str) -> bool {
    text.split(|c: char| !c.is_ascii_digit() && c != '.').any(|number| {
        number.contains('.') && number.trim_start_matches(['0', '.']).replace('.', "").len() > 15
    })
}

/// `SUBTOTAL(9,…)` counts rows that were hidden by hand but not those that a filter hides, and the file does not say which are which.
fn minds_filters(snapshot: &Snapshot, formula: &Formula) -> bool {
    let has_hidden_rows = |(sheet, area): &super::snapshot::Range| {
        snapshot.sheets[*sheet].hidden_rows.range(area.lines(Axis::Rows)).next().is_some()
    };
    let mut subtotals = snapshot.shape(formula).text.split("SUBTOTAL(").skip(1);
    subtotals.any(|arguments| arguments.split(',').next().is_none_or(|code| code.trim().len() != 3))
        && formula.inputs.as_ref().is_none_or(|inputs| inputs.iter().any(has_hidden_rows))
}
