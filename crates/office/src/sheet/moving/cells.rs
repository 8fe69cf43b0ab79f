//! Renumbers the rows and cells of a sheet, and gives new ones the look of their model.

use porchlight_convert::address::{Axis, Position};
use roxmltree::Node;

use super::{Pruning, Shift};
use crate::sheet::cells::{formula_element, too_many_lines};
use crate::sheet::{grid, set};
use crate::xml::{self, Splices};
use crate::{Error, Result};

pub fn shift<'a, 'i>(
    sheet: Node<'a, 'i>,
    shift: Shift,
    changes: &mut Pruning<'a, 'i>,
    splices: &mut Splices,
) -> Result<()> {
    shift_formulas(sheet, shift, changes)?;
    for (number, row) in grid::rows(sheet) {
        match shift.axis {
            Axis::Rows => match shift.line(number) {
                Some(new) => changes.set(row, "r", new + 1),
                None => changes.remove(row),
            },
            Axis::Columns => changes.unset(row, "spans"),
        }
        for (at, cell) in grid::cells_of((number, row)) {
            match shift.cell(at) {
                Some(new) => changes.set(cell, "r", new),
                None if shift.inserts && grid::is_filled(cell) => return Err(too_many_lines()),
                None => changes.remove(cell),
            }
        }
    }
    match (shift.model, shift.axis) {
        (Some(model), Axis::Rows) => add_rows(sheet, shift, model, splices),
        (Some(model), Axis::Columns) => add_columns(sheet, shift, model, splices),
        (None, _) => Ok(()),
    }
}

fn shift_formulas<'a, 'i>(sheet: Node<'a, 'i>, shift: Shift, changes: &mut Pruning<'a, 'i>) -> Result<()> {
    for formula in grid::formulas(sheet) {
        let filled = formula.results();
        match formula.node.attribute("t") {
            // Its copies are no longer as far from it as they were.
            Some("shared") => changes.replace(formula.node, formula_element(&formula.text)),
            Some("dataTable") => {
                let inputs = ["r1", "r2"]
                    .into_iter()
                    .filter_map(|name| Position::from_reference(formula.node.attribute(name)?));
                if inputs.chain([filled.last]).any(|at| shift.cell(at) != Some(at)) {
                    return Err(Error::unsupported(format!(
                        "The what-if table in {filled} could not follow. Ask the person to do this in Excel."
                    )));
                }
            }
            Some("array") if shift.area(filled).is_some() => {
                changes.set(
                    formula.node,
                    "ref",
                    shift.whole(filled).ok_or_else(|| shift.cuts("the array formula", filled))?,
                );
            }
            _ => {}
        }
    }
    Ok(())
}

fn blank(at: Position, model: Node) -> Option<String> {
    Some(format!(r#"<c r="{at}" s="{}"/>"#, xml::number(model, "s").filter(|style| *style != 0)?))
}

fn add_rows(sheet: Node, shift: Shift, model: u32, splices: &mut Splices) -> Result<()> {
    let Some((_, example)) = grid::rows(sheet).find(|(number, _)| *number == model) else { return Ok(()) };
    let cells: Vec<(Position, Node)> = grid::cells_of((model, example)).collect();
    set::check_count(cells.len() as u64 * u64::from(shift.count))?;
    let row = |row: u32| {
        let start = xml::start_tag(
            example,
            &[("r", Some(&(row + 1).to_string())), ("hidden", None), ("collapsed", None)],
        );
        let blanks: String =
            cells.iter().filter_map(|(at, cell)| blank(Position { row, ..*at }, *cell)).collect();
        start + &blanks + &xml::end_tag(example)
    };
    let before = grid::rows(sheet).take_while(|(number, _)| *number < shift.at).last();
    let place = before.map_or(example.range().start, |(_, before)| before.range().end);
    splices.insert(place, shift.lines().map(row).collect::<String>());
    Ok(())
}

fn add_columns(sheet: Node, shift: Shift, model: u32, splices: &mut Splices) -> Result<()> {
    let examples: Vec<(Position, Node)> = grid::cells(sheet).filter(|(at, _)| at.column == model).collect();
    set::check_count(examples.len() as u64 * u64::from(shift.count))?;
    for (at, cell) in examples {
        let blanks: String =
            shift.lines().filter_map(|column| blank(Position { column, ..at }, cell)).collect();
        splices.insert(if model < shift.at { cell.range().end } else { cell.range().start }, blanks);
    }
    Ok(())
}
