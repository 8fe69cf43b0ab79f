//! Cuts a sheet into rows, and chooses those that an edit has to see.

use std::collections::HashSet;
use std::ops::RangeInclusive;
use std::rc::Rc;

use porchlight_convert::address::Position;
use roxmltree::Node;

use super::grid::{self, Formula};
use super::list::Line;
use crate::blocks::{Block, Layout};
use crate::text::{Needle, Needles, Paragraph, Sieve};
use crate::xml;

pub struct Rows<'s> {
    pub sieve: &'s Sieve,
    pub shared_texts: Rc<[Node<'s, 's>]>,
}

#[derive(Default)]
pub struct Facts {
    pub needles: Needles,
    /// `None` for a row that only follows on from the one before.
    row: Option<u32>,
    pub line: Line,
    pub has_formula: bool,
    has_array_formula: bool,
    shared_formulas: Vec<SharedFormula>,
}

struct SharedFormula {
    column: u32,
    id: String,
    is_original: bool,
}

impl Layout for Rows<'_> {
    type Facts = Facts;
    const CONTAINERS: &'static [&'static str] = &["sheetData"];

    fn facts(&self, node: Node) -> Facts {
        match xml::name(node) {
            "row" => self.facts_of_row(node),
            "headerFooter" => {
                let margins = node.children().filter_map(|margin| margin.text());
                Facts {
                    needles: self.sieve.needles_in(|search| margins.for_each(search)),
                    ..Facts::default()
                }
            }
            _ => Facts::default(),
        }
    }
}

impl Rows<'_> {
    fn facts_of_row(&self, node: Node) -> Facts {
        let row = xml::number(node, "r").map(|number| number.saturating_sub(1));
        let cells: Vec<(Position, Node)> = grid::cells_of((row.unwrap_or(0), node)).collect();
        let shared_texts = &self.shared_texts;
        let needles = self.sieve.needles_in(|search| {
            for (_, cell) in &cells {
                match grid::text_holder(*cell, shared_texts) {
                    Some(holder) => search(&Paragraph::of(holder).text),
                    None => ["f", "v"].into_iter().for_each(|name| search(grid::stored(*cell, name))),
                }
            }
        });
        let mut facts = Facts { needles, row, line: Line::of(&cells, shared_texts), ..Facts::default() };
        for (at, cell) in cells {
            let Some(node) = xml::child(cell, "f") else { continue };
            facts.has_formula = true;
            let formula = Formula { at, node, text: String::new() };
            facts.has_array_formula |= !formula.results().is_one_cell();
            if let Some(id) = formula.shared_id() {
                facts.shared_formulas.push(SharedFormula {
                    column: at.column,
                    id: id.to_owned(),
                    is_original: node.text().is_some(),
                });
            }
        }
        facts
    }
}

/// Chooses all that surrounds a sheet's rows, and the rows that `pick` gives.
pub fn with_rows(pick: impl Fn(&[Block<Facts>]) -> Vec<usize>) -> impl Fn(&Block<Facts>) -> Vec<usize> {
    move |container| {
        let children = &container.children;
        if container.name != "sheetData" {
            // Few edits read the links, of which there can be one for each row.
            return (0..children.len()).filter(|index| children[*index].name != "hyperlinks").collect();
        }
        let mut picked = pick(children);
        // A row without a number is counted on from the last that has one, across gaps that hold only rows.
        if !picked.is_empty() && children.iter().any(|block| block.facts.row.is_none()) {
            let is_numbered =
                |index: usize| children.get(index).is_none_or(|block| block.facts.row.is_some());
            let is_needed = |index: &usize| {
                children[*index].name != "row" || is_numbered(*index) && !is_numbered(index + 1)
            };
            picked.extend((0..children.len()).filter(is_needed));
        }
        picked
    }
}

/// Like [`with_rows`], and the links too.
pub fn with_links_and_rows(
    pick: impl Fn(&[Block<Facts>]) -> Vec<usize>,
) -> impl Fn(&Block<Facts>) -> Vec<usize> {
    let rows = with_rows(pick);
    move |container| if container.name == "sheetData" { rows(container) } else { container.every_child() }
}

pub fn holding(rows: &[Block<Facts>], needle: Needle) -> Vec<usize> {
    matching(rows, |facts| facts.needles.has(needle))
}

pub fn with_formulas(rows: &[Block<Facts>]) -> Vec<usize> {
    matching(rows, |facts| facts.has_formula)
}

/// These rows, and those that hold the originals of formulas.
pub fn among(rows: &[Block<Facts>], wanted: &RangeInclusive<u32>) -> Vec<usize> {
    let has_original = |facts: &Facts| facts.shared_formulas.iter().any(|formula| formula.is_original);
    let is_chosen = |(row, _, facts): &(u32, usize, &Facts)| wanted.contains(row) || has_original(facts);
    numbered(rows).filter(is_chosen).map(|(_, index, _)| index).collect()
}

/// Each row with its number and its index among the blocks.
pub fn numbered(rows: &[Block<Facts>]) -> impl Iterator<Item = (u32, usize, &Facts)> {
    rows.iter().enumerate().filter(|(_, block)| block.name == "row").scan(0, |next, (index, block)| {
        let number = block.facts.row.unwrap_or(*next);
        *next = number.saturating_add(1);
        Some((number, index, &block.facts))
    })
}

/// The rows that `cells` go into or in front of, and those with a formula that writing them could break.
/// `cells` are in order.
pub fn bearing_on(rows: &[Block<Facts>], cells: &[Position]) -> Vec<usize> {
    let Some(numbers) = numbers_in_order(rows) else { return (0..rows.len()).collect() };
    let (mut chosen, mut lost) = (Vec::new(), HashSet::new());
    for in_row in cells.chunk_by(|one, other| one.row == other.row) {
        let place = numbers.partition_point(|number| *number < in_row[0].row);
        chosen.push(place);
        if numbers.get(place) == Some(&in_row[0].row) {
            let is_written = |formula: &&SharedFormula| {
                in_row.binary_search_by_key(&formula.column, |at| at.column).is_ok()
            };
            let originals = rows[place].facts.shared_formulas.iter().filter(|formula| formula.is_original);
            lost.extend(originals.filter(is_written).map(|formula| &*formula.id));
        }
    }
    let loses_original = |facts: &Facts| facts.shared_formulas.iter().any(|own| lost.contains(&*own.id));
    chosen
        .extend(matching(rows, |facts| facts.has_array_formula || !lost.is_empty() && loses_original(facts)));
    chosen
}

/// `None` where they are out of order, or mixed with something else.
fn numbers_in_order(rows: &[Block<Facts>]) -> Option<Vec<u32>> {
    let (mut numbers, mut next) = (Vec::with_capacity(rows.len()), 0);
    for block in rows {
        let number = block.facts.row.or_else(|| (block.name == "row").then_some(next))?;
        if number < next {
            return None;
        }
        numbers.push(number);
        next = number.checked_add(1)?;
    }
    Some(numbers)
}

fn matching(rows: &[Block<Facts>], test: impl Fn(&Facts) -> bool) -> Vec<usize> {
    (0..rows.len()).filter(|index| test(&rows[*index].facts)).collect()
}
