//! Has `ironcalc` work out some formulas. Every other cell is handed to it as the value that it stores.

use std::collections::{HashMap, HashSet};
use std::sync::{Arc, mpsc};
use std::time::Instant;

use ironcalc_base::Model;
use ironcalc_base::expressions::parser::static_analysis::add_implicit_intersection;
use ironcalc_base::expressions::parser::stringify::to_english_string;
use ironcalc_base::expressions::parser::{Node, Parser, new_parser_english};
use ironcalc_base::expressions::token::{Error as Fault, OpSum, get_error_by_english_name};
use ironcalc_base::expressions::types::CellReferenceRC;
use ironcalc_base::types::{Cell, FormulaValue, Row, SpillValue};

use super::Place;
use super::corrections::corrected;
use super::snapshot::{Filling, Formula, Snapshot};
use crate::sheet::stored::Stored;

const STACK_BYTES: usize = 64 << 20;
/// What is left of a difference of equal amounts, in binary.
const DUST: f64 = 1e-7;

#[derive(Default)]
pub struct Values {
    pub cells: HashMap<Place, Stored>,
    /// The formulas that would now fill other cells than they did.
    pub resized: HashSet<Place>,
}

/// A calculation on a thread of its own, since the library cannot be interrupted.
pub struct Calculating(mpsc::Receiver<Values>);

impl Calculating {
    pub fn start(snapshot: Arc<Snapshot>, formulas: Vec<usize>) -> Self {
        let (sender, receiver) = mpsc::channel();
        let work = move || calculate(&snapshot, &formulas).map(|values| sender.send(values).is_ok());
        // Without a thread there is no answer, which is handled like any other failure.
        drop(std::thread::Builder::new().stack_size(STACK_BYTES).spawn(work));
        Self(receiver)
    }

    /// `None` if it failed or is not done in time.
    pub fn finish(self, deadline: Instant) -> Option<Values> {
        self.0.recv_timeout(deadline.saturating_duration_since(Instant::now())).ok()
    }
}

pub fn empty_model() -> Result<Model<'static>, String> {
    Model::new_empty("", "en", "UTC", "en")
}

/// Whether a number may be nothing but a rounding error.
pub fn is_dust(value: &Stored) -> bool {
    matches!(value, Stored::Number(number) if *number != 0.0 && number.abs() < DUST)
}

fn calculate(snapshot: &Snapshot, chosen: &[usize]) -> Result<Values, String> {
    if chosen.is_empty() {
        return Ok(Values::default());
    }
    let mut formulas: Vec<&Formula> = chosen.iter().map(|index| &snapshot.formulas[*index]).collect();
    // A subtotal passes over other subtotals, so it has to see them as such.
    let is_subtotal =
        |formula: &Formula| snapshot.shape(formula).calls.names().any(|name| name == "SUBTOTAL");
    if formulas.iter().copied().any(is_subtotal) {
        let others =
            snapshot.formulas.iter().enumerate().filter(|(index, _)| chosen.binary_search(index).is_err());
        formulas.extend(others.map(|(_, formula)| formula).filter(|formula| is_subtotal(formula)));
    }
    formulas.retain(|formula| snapshot.shape(formula).is_plain);

    let mut sums = Sums::new(snapshot, &formulas)?;
    formulas.iter().try_for_each(|formula| sums.enter(formula))?;
    sums.model.evaluate();
    // Excel makes 0 of a last addition or subtraction that leaves only a rounding error.
    let mut has_dust = false;
    for formula in formulas.iter().filter(|formula| formula.filling == Filling::OneCell) {
        if sums.value(formula.place()).as_ref().is_some_and(is_dust) {
            has_dust |= sums.enter_without_dust(formula)?;
        }
    }
    if has_dust {
        sums.model.evaluate();
    }
    let places = formulas.iter().flat_map(|formula| formula.places());
    Ok(Values {
        cells: places.filter_map(|place| Some((place, sums.value(place)?))).collect(),
        resized: formulas
            .iter()
            .filter(|formula| sums.is_resized(formula))
            .map(|formula| formula.place())
            .collect(),
    })
}

struct Sums<'s> {
    snapshot: &'s Snapshot,
    model: Model<'static>,
    parser: Parser<'static>,
    /// The last that any sheet uses.
    last_row: u32,
}

impl<'s> Sums<'s> {
    /// With the value of each cell that `formulas` do not fill.
    fn new(snapshot: &'s Snapshot, formulas: &[&Formula]) -> Result<Self, String> {
        let names: Vec<String> = snapshot.sheets.iter().map(|sheet| sheet.name.clone()).collect();
        let mut model = empty_model()?;
        model.rename_sheet_by_index(0, names.first().map_or("", String::as_str))?;
        names.iter().skip(1).try_for_each(|name| model.add_sheet(name))?;
        let filled: HashSet<Place> = formulas.iter().flat_map(|formula| formula.places()).collect();
        for (index, contents) in snapshot.sheets.iter().enumerate() {
            let hidden = |row: &u32| Row {
                r: *row as i32 + 1,
                height: 0.0,
                custom_format: false,
                custom_height: false,
                s: 0,
                hidden: true,
            };
            model.workbook.worksheets[index].rows = contents.hidden_rows.iter().map(hidden).collect();
            for (at, (value, _)) in contents.cells.iter().filter(|(at, _)| !filled.contains(&(index, **at))) {
                let ((sheet, row, column), cells) =
                    (address((index, *at)), &mut model.workbook.worksheets[index]);
                match value {
                    None => {}
                    Some(Stored::Number(number)) => cells.set_cell_with_number(row, column, *number, 0)?,
                    Some(Stored::Truth(truth)) => cells.set_cell_with_boolean(row, column, *truth, 0)?,
                    Some(Stored::Text(text)) => model.update_cell_with_text(sheet, row, column, text)?,
                    Some(Stored::Error(name)) => {
                        cells.set_cell_with_error(
                            row,
                            column,
                            get_error_by_english_name(name).unwrap_or(Fault::ERROR),
                            0,
                        )?;
                    }
                }
            }
        }
        let last_rows =
            snapshot.sheets.iter().filter_map(|contents| contents.cells.keys().next_back()).map(|at| at.row);
        let last_row = last_rows.max().unwrap_or(0);
        Ok(Self { snapshot, model, last_row, parser: new_parser_english(names, Vec::new(), HashMap::new()) })
    }

    fn enter(&mut self, formula: &Formula) -> Result<(), String> {
        let (sheet, row, column) = address(formula.place());
        let mut text = self.text_of(formula);
        match formula.filling {
            Filling::Array => {
                let (width, height) = size(formula);
                return self.model.set_user_array_formula(
                    sheet,
                    row,
                    column,
                    width,
                    height,
                    &format!("={text}"),
                );
            }
            // Where such a formula has a range in the place of one value, Excel takes the cell in line with it.
            Filling::OneCell
                if text.contains(':') && !self.snapshot.shape(formula).calls.any_takes_arrays() =>
            {
                let (parsed, context) = self.parse(formula, &text);
                let mut narrowed = parsed.clone();
                add_implicit_intersection(&mut narrowed, true);
                if narrowed != parsed {
                    text = to_english_string(&narrowed, &context);
                }
            }
            _ => {}
        }
        self.model.update_cell_with_formula(sheet, row, column, format!("={text}"))
    }

    /// False if the formula does not end in an addition or subtraction.
    fn enter_without_dust(&mut self, formula: &Formula) -> Result<bool, String> {
        let text = self.text_of(formula);
        let (Node::OpSumKind { kind, left, right }, context) = self.parse(formula, &text) else {
            return Ok(false);
        };
        let (left, right) = (to_english_string(&left, &context), to_english_string(&right, &context));
        let ((sheet, row, column), sign) =
            (address(formula.place()), if kind == OpSum::Add { "-" } else { "" });
        // The library compares 15 digits, as Excel does.
        let text = format!("=IF(({left})={sign}({right}),0,{text})");
        self.model.update_cell_with_formula(sheet, row, column, text).map(|()| true)
    }

    fn text_of(&self, formula: &Formula) -> String {
        corrected(formula, self.snapshot.shape(formula), self.last_row)
    }

    fn parse(&mut self, formula: &Formula, text: &str) -> (Node, CellReferenceRC) {
        let (_, row, column) = address(formula.place());
        let context =
            CellReferenceRC { sheet: self.snapshot.sheets[formula.sheet].name.clone(), row, column };
        (self.parser.parse(text, &context), context)
    }

    fn cell(&self, place: Place) -> Option<Cell> {
        let (_, row, column) = address(place);
        self.model.workbook.worksheets[place.0].cell(row, column).map(|cell| cell.into_owned())
    }

    fn value(&self, place: Place) -> Option<Stored> {
        let value = match self.cell(place)? {
            Cell::CellFormula { v, .. } | Cell::ArrayFormula { v, .. } => match v {
                FormulaValue::Number(number) => Stored::Number(number),
                FormulaValue::Text(text) => Stored::Text(text),
                FormulaValue::Boolean(truth) => Stored::Truth(truth),
                FormulaValue::Error { ei, .. } => Stored::Error(ei.to_string()),
                FormulaValue::Unevaluated => return None,
            },
            Cell::SpillCell { v, .. } => match v {
                SpillValue::Number(number) => Stored::Number(number),
                SpillValue::Text(text) => Stored::Text(text),
                SpillValue::Boolean(truth) => Stored::Truth(truth),
                SpillValue::Error(fault) => Stored::Error(fault.to_string()),
            },
            _ => return None,
        };
        Some(value).filter(|value| !matches!(value, Stored::Number(number) if !number.is_finite()))
    }

    fn is_resized(&self, formula: &Formula) -> bool {
        match self.cell(formula.place()) {
            Some(Cell::ArrayFormula { r, .. }) => r != size(formula),
            _ => !formula.results.is_one_cell(),
        }
    }
}

/// Sheet, row and column, as the library counts them.
fn address((sheet, at): Place) -> (u32, i32, i32) {
    (sheet as u32, at.row as i32 + 1, at.column as i32 + 1)
}

fn size(formula: &Formula) -> (i32, i32) {
    let (first, last) = (formula.results.first, formula.results.last);
    ((last.column - first.column + 1) as i32, (last.row - first.row + 1) as i32)
}
