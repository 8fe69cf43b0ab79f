//! Moves what a sheet says of ranges: merges, links, filters, rules, widths, panes and page breaks.

use porchlight_convert::address::{Area, Axis, Position};
use roxmltree::Node;

use super::{Pruning, Shift};
use crate::sheet::{formula, grid};
use crate::xml::{self, Splices};

const RULES: [&str; 2] = ["conditionalFormatting", "dataValidation"];
pub const RULE_FORMULAS: [&str; 4] = ["formula", "formula1", "formula2", "f"];

/// All of a sheet or a table but its cells.
pub fn surroundings<'a, 'i>(root: Node<'a, 'i>) -> impl Iterator<Item = Node<'a, 'i>> {
    root.children().filter(|child| xml::name(*child) != "sheetData").flat_map(|child| child.descendants())
}

pub fn shift<'a, 'i>(root: Node<'a, 'i>, shift: Shift, changes: &mut Pruning<'a, 'i>) {
    for node in surroundings(root) {
        match (xml::name(node), grid::area(node)) {
            ("dimension", Some(old)) => changes.set(node, "ref", shift.area(old).unwrap_or(old)),
            ("mergeCell", Some(old)) => match shift.area(old).filter(|new| !new.is_one_cell()) {
                Some(new) => changes.set(node, "ref", new),
                None => changes.remove(node),
            },
            ("autoFilter", Some(old)) => shift_filter(node, old, shift, changes),
            (_, Some(old)) => match shift.area(old) {
                Some(new) => changes.set(node, "ref", new),
                None => changes.remove(node),
            },
            ("col", _) if shift.axis == Axis::Columns => shift_width(node, shift, changes),
            ("pane", _) => shift_pane(node, shift, changes),
            ("rowBreaks", _) if shift.axis == Axis::Rows => shift_breaks(node, shift, changes),
            ("colBreaks", _) if shift.axis == Axis::Columns => shift_breaks(node, shift, changes),
            ("cellWatch" | "inputCells", _) => {
                match node.attribute("r").and_then(|at| shift.cell(Position::from_reference(at)?)) {
                    Some(new) => changes.set(node, "r", new),
                    None => changes.remove(node),
                }
            }
            ("selection" | "scenarios", _) => {}
            _ => shift_listed_ranges(node, shift, changes),
        }
    }
    repeat_merges(root, shift, changes);
}

/// Lets filters and rules reach further down.
pub fn grow_rules(
    sheet: Node,
    filter: &dyn Fn(Area) -> Area,
    rule: &dyn Fn(Area) -> Area,
    splices: &mut Splices,
) {
    let mut changes = Pruning::default();
    for node in surroundings(sheet) {
        match (xml::name(node), grid::area(node)) {
            ("autoFilter", Some(area)) => changes.set(node, "ref", filter(area)),
            (name, _) if RULES.contains(&name) => {
                list_ranges(node, listed_ranges(node).into_iter().map(rule).collect(), &mut changes)
            }
            _ => {}
        }
    }
    changes.apply(splices);
}

/// Newer kinds of rule have them in an element, and older ones in an attribute.
fn listed_ranges(node: Node) -> Vec<Area> {
    let list = node.attribute("sqref").or_else(|| xml::child(node, "sqref")?.text());
    list.unwrap_or_default().split_whitespace().filter_map(Area::from_reference).collect()
}

fn list_ranges<'a, 'i>(node: Node<'a, 'i>, ranges: Vec<Area>, changes: &mut Pruning<'a, 'i>) {
    if ranges == listed_ranges(node) {
        return;
    }
    let list = ranges.iter().map(Area::to_string).collect::<Vec<_>>().join(" ");
    match xml::child(node, "sqref") {
        _ if ranges.is_empty() => changes.remove(node),
        Some(element) => changes.set_text(element, list),
        None => changes.set(node, "sqref", list),
    }
}

fn shift_listed_ranges<'a, 'i>(node: Node<'a, 'i>, shift: Shift, changes: &mut Pruning<'a, 'i>) {
    let (old, is_rule) = (listed_ranges(node), RULES.contains(&xml::name(node)));
    let moved = |area: &Area| if is_rule { shift.inherited(*area) } else { shift.area(*area) };
    list_ranges(node, old.iter().filter_map(moved).collect(), changes);

    // A rule's formulas are written for the top left of its ranges, which may be about to go.
    let corner = |one: Position, other: Position| Area::cell(one).including(other).first;
    let left = old.iter().filter(|area| shift.area(**area).is_some()).map(|area| shift.first_left(*area));
    if let (true, Some(from), Some(to)) =
        (is_rule && !shift.inserts, old.iter().map(|area| area.first).reduce(corner), left.reduce(corner))
    {
        for holder in node.descendants().filter(|inner| {
            RULE_FORMULAS.contains(&xml::name(*inner)) && inner.first_element_child().is_none()
        }) {
            changes.set_text(holder, formula::copied(holder.text().unwrap_or_default(), from, to));
        }
    }
}

fn shift_filter<'a, 'i>(filter: Node<'a, 'i>, old: Area, shift: Shift, changes: &mut Pruning<'a, 'i>) {
    let has_header = shift.axis == Axis::Columns || shift.line(old.first.row).is_some();
    let Some(new) = shift.area(old).filter(|_| has_header) else { return changes.remove(filter) };
    changes.set(filter, "ref", new);
    for column in xml::children(filter, "filterColumn").filter(|_| shift.axis == Axis::Columns) {
        match shift.line(old.first.column.saturating_add(xml::number(column, "colId").unwrap_or(0))) {
            Some(line) => changes.set(column, "colId", line - new.first.column),
            None => changes.remove(column),
        }
    }
}

fn shift_width<'a, 'i>(node: Node<'a, 'i>, shift: Shift, changes: &mut Pruning<'a, 'i>) {
    let Some(old) =
        grid::columns_of(node).map(|columns| Area::EXCEL_SHEET.with_lines(Axis::Columns, columns))
    else {
        return;
    };
    match if xml::is_on(node, "hidden") { shift.area(old) } else { shift.inherited(old) } {
        Some(new) => {
            changes.set(node, "min", new.first.column + 1);
            changes.set(node, "max", new.last.column + 1);
        }
        None => changes.remove(node),
    }
}

fn shift_pane<'a, 'i>(pane: Node<'a, 'i>, shift: Shift, changes: &mut Pruning<'a, 'i>) {
    let split = if shift.axis == Axis::Rows { "ySplit" } else { "xSplit" };
    let is_frozen = pane.attribute("state").is_some_and(|state| state.starts_with("frozen"));
    let Some(last) = xml::number(pane, split).and_then(|count| count.checked_sub(1)).filter(|_| is_frozen)
    else {
        return;
    };
    // Where all the frozen lines go, as many of the next stay in view.
    let Some(frozen) = shift.area(Area::cell(Position::default()).with_lines(shift.axis, 0..=last)) else {
        return;
    };
    let count = shift.axis.of(frozen.last) + 1;
    changes.set(pane, split, count);
    if let Some(corner) =
        pane.attribute("topLeftCell").and_then(Position::from_reference).filter(|_| count != last + 1)
    {
        changes.set(pane, "topLeftCell", shift.axis.moved_to(corner, count));
    }
}

fn shift_breaks<'a, 'i>(list: Node<'a, 'i>, shift: Shift, changes: &mut Pruning<'a, 'i>) {
    let mut manual = 0;
    for node in xml::children(list, "brk") {
        match xml::number(node, "id").and_then(|line| shift.line(line)) {
            Some(line) => {
                changes.set(node, "id", line);
                manual += usize::from(xml::is_on(node, "man"));
            }
            None => changes.remove(node),
        }
    }
    changes.set(list, "manualBreakCount", manual);
}

/// Where each entry of a list has the same cells merged, as on an invoice, new rows do too.
fn repeat_merges<'a, 'i>(sheet: Node<'a, 'i>, shift: Shift, changes: &mut Pruning<'a, 'i>) {
    let (Some(model), Some(list), Axis::Rows) = (shift.model, xml::child(sheet, "mergeCells"), shift.axis)
    else {
        return;
    };
    let in_row = |area: Area, row: u32| area.with_lines(Axis::Rows, row..=row);
    let near: Vec<Area> = grid::merged(sheet)
        .filter(|area| area.first.row == area.last.row && area.first.row.abs_diff(model) <= 1)
        .collect();
    let is_pattern = |area: &&Area| {
        area.first.row == model && near.iter().any(|other| other != *area && in_row(*other, model) == **area)
    };
    let copies = near.iter().filter(is_pattern).flat_map(|area| shift.lines().map(|row| in_row(*area, row)));
    let copies: Vec<String> = copies.map(|area| format!(r#"<mergeCell ref="{area}"/>"#)).collect();
    if !copies.is_empty() {
        changes.append(list, &copies);
    }
}
