//! Reads a sheet's rows and cells, whose addresses may be left out where they follow on.

use std::collections::HashMap;
use std::ops::RangeInclusive;

use roxmltree::Node;

use super::formula;
use crate::{blocks, xml};
use porchlight_convert::address::{Area, COLUMNS, Position};

pub fn rows<'a, 'i>(sheet: Node<'a, 'i>) -> impl Iterator<Item = (u32, Node<'a, 'i>)> {
    let mut number = 0u32;
    xml::children(sheet, "sheetData").flat_map(|data| data.children()).filter_map(move |node| {
        if xml::name(node) != "row" {
            number = number.saturating_add(blocks::gap(node).map_or(0, |rows| rows.len() as u32));
            return None;
        }
        number = xml::number(node, "r").unwrap_or(number.saturating_add(1)).max(1);
        Some((number - 1, node))
    })
}

pub fn cells_of<'a, 'i>((row, node): (u32, Node<'a, 'i>)) -> impl Iterator<Item = (Position, Node<'a, 'i>)> {
    xml::children(node, "c").scan(0, move |next, cell| {
        let column = cell.attribute("r").and_then(Position::from_reference).map_or(*next, |at| at.column);
        *next = (column + 1).min(COLUMNS - 1);
        Some((Position { row, column }, cell))
    })
}

pub fn cells<'a, 'i>(sheet: Node<'a, 'i>) -> impl Iterator<Item = (Position, Node<'a, 'i>)> {
    rows(sheet).flat_map(cells_of)
}

pub fn is_filled(cell: Node) -> bool {
    cell.children().any(|content| xml::name(content) == "f" || content.has_children())
}

/// The text of a cell's formula (`f`) or value (`v`).
pub fn stored<'a>(cell: Node<'a, '_>, name: &str) -> &'a str {
    xml::child(cell, name).and_then(|node| node.text()).unwrap_or_default()
}

/// The element that holds the runs of a text cell.
pub fn text_holder<'a, 'i>(cell: Node<'a, 'i>, shared_texts: &[Node<'a, 'i>]) -> Option<Node<'a, 'i>> {
    match cell.attribute("t") {
        Some("s") => shared_texts.get(stored(cell, "v").parse::<usize>().ok()?).copied(),
        _ => xml::child(cell, "is"),
    }
}

/// The range in an element's `ref`.
pub fn area(node: Node) -> Option<Area> {
    Area::from_reference(node.attribute("ref")?)
}

/// The columns that a `col` element describes.
pub fn columns_of(node: Node) -> Option<RangeInclusive<u32>> {
    let (first, last) =
        (xml::number(node, "min")?.checked_sub(1)?, xml::number(node, "max")?.checked_sub(1)?);
    Some(first..=last.min(COLUMNS - 1)).filter(|columns| !columns.is_empty())
}

pub fn merged(sheet: Node) -> impl Iterator<Item = Area> {
    xml::children(sheet, "mergeCells").flat_map(|list| list.children()).filter_map(area)
}

pub struct Formula<'a, 'i> {
    pub at: Position,
    /// The `f` element.
    pub node: Node<'a, 'i>,
    pub text: String,
}

impl<'a> Formula<'a, '_> {
    /// The cells that hold its results.
    pub fn results(&self) -> Area {
        area(self.node).filter(|_| self.shared_id().is_none()).unwrap_or(Area::cell(self.at))
    }

    pub fn shared_id(&self) -> Option<&'a str> {
        self.node.attribute("si").filter(|_| self.node.attribute("t") == Some("shared"))
    }
}

/// Every formula of a sheet. One that was filled down is stored once, and is spelled out here for each cell.
pub fn formulas<'a, 'i>(sheet: Node<'a, 'i>) -> Vec<Formula<'a, 'i>> {
    let (mut originals, mut found) = (HashMap::new(), Vec::new());
    for (at, node) in cells(sheet).filter_map(|(at, cell)| Some((at, xml::child(cell, "f")?))) {
        let mut formula = Formula { at, node, text: String::new() };
        match (node.text(), formula.shared_id()) {
            (Some(text), id) => {
                originals.extend(id.map(|id| (id, (text, at))));
                formula.text = text.to_owned();
            }
            (None, id) => {
                let original = id.and_then(|id| originals.get(id));
                formula.text =
                    original.map(|(text, from)| formula::copied(text, *from, at)).unwrap_or_default();
            }
        }
        found.push(formula);
    }
    found
}
