//! Splices the pending cells into a sheet.

use std::collections::{BTreeMap, HashSet};

use roxmltree::Node;

use super::cells::{self, Content, Write};
use super::guards::Guards;
use super::rows::{bearing_on, with_rows};
use super::stored::Stored;
use super::{Book, Was, grid};
use crate::xml::{self, Splices};
use crate::{Error, Result};
use porchlight_convert::address::{Area, Position};

type Writes = BTreeMap<Position, Write>;

impl Book<'_, '_> {
    pub(super) fn flush(&mut self, index: usize) -> Result<()> {
        // A cell that keeps its formula may first have to be given one of its own, so it goes second.
        let is_kept = |(_, write): &(Position, Write)| matches!(write.content, Content::Kept);
        let (kept, replaced) = std::mem::take(&mut self.sheets[index].pending).into_iter().partition(is_kept);
        self.write(index, replaced)?;
        self.write(index, kept)
    }

    fn write(&mut self, index: usize, mut writes: Writes) -> Result<()> {
        let Some(part) = self.sheets[index].part.clone().filter(|_| !writes.is_empty()) else {
            return Ok(());
        };
        cells::store_formulas(&mut writes)?;
        self.keep_tables_in_step(&part, &mut writes)?;
        let Self { package, rows, styles, counts_from_1904, written, .. } = self;
        let texts = rows.layout.shared_texts.clone();
        let cells: Vec<Position> = writes.keys().copied().collect();
        let choice = with_rows(|rows| bearing_on(rows, &cells));
        let replaced_formula = rows.splice(package, &part, &choice, |sheet, splices| {
            let formulas = grid::formulas(sheet);
            let guards = Guards::of(sheet, &formulas);
            splice_cells(sheet, &writes, splices, &mut |(at, old), write, style| {
                guards.check(at, write, styles.is_locked(style))?;
                if !matches!(write.content, Content::Kept) {
                    let before =
                        || Was { value: old.and_then(|old| Stored::of(old, &texts)), style, is_typed: false };
                    written.entry((index, at)).or_insert_with(before).is_typed = write.content.is_typed();
                }
                Ok(write.to_xml((at, old), style, styles, *counts_from_1904))
            })?;
            unshare(&formulas, &writes, splices);
            if let Some((dimension, used)) =
                xml::child(sheet, "dimension").and_then(|node| Some((node, grid::area(node)?)))
            {
                splices.set_attribute(
                    dimension,
                    "ref",
                    &writes.keys().copied().fold(used, Area::including).to_string(),
                );
            }
            splices.bind(sheet, None)?;
            Ok(formulas.iter().any(|formula| is_replaced(formula, &writes)))
        })?;
        if replaced_formula {
            // Excel takes a listed cell without a formula for damage, and rebuilds a list that is missing.
            package.remove("calcChain")?;
        }
        Ok(())
    }
}

/// Gets a cell with its old element, and the style that is in force there.
type Render<'r> = &'r mut dyn FnMut((Position, Option<Node>), &Write, u32) -> Result<String>;

fn splice_cells(sheet: Node, writes: &Writes, splices: &mut Splices, render: Render) -> Result<()> {
    let data = xml::child(sheet, "sheetData").ok_or_else(Error::damaged)?;
    let columns: Vec<Node> =
        xml::children(sheet, "cols").flat_map(|list| xml::children(list, "col")).collect();
    let column_style = |at: Position| {
        let covers = |span: &&Node| grid::columns_of(**span).is_some_and(|span| span.contains(&at.column));
        columns.iter().find(covers).and_then(|span| xml::number(*span, "style")).unwrap_or(0)
    };
    let rows: BTreeMap<u32, Node> = grid::rows(sheet).collect();
    let writes: Vec<(&Position, &Write)> = writes.iter().collect();
    let mut last_rows = String::new();
    for in_row in writes.chunk_by(|one, other| one.0.row == other.0.row) {
        let index = in_row[0].0.row;
        let row = rows.get(&index).copied();
        let present: BTreeMap<Position, Node> =
            row.into_iter().flat_map(|row| grid::cells_of((index, row))).collect();
        let row_style =
            row.filter(|row| xml::is_on(*row, "customFormat")).and_then(|row| xml::number(row, "s"));
        let mut last_cells = String::new();
        for &(&at, write) in in_row {
            let inherited = || row_style.unwrap_or_else(|| column_style(at));
            match present.range(at..).next() {
                Some((found, old)) if *found == at => {
                    splices.replace(
                        old.range(),
                        render((at, Some(*old)), write, xml::number(*old, "s").unwrap_or(0))?,
                    );
                }
                Some((_, next)) => {
                    splices.insert(next.range().start, render((at, None), write, inherited())?)
                }
                None => last_cells += &render((at, None), write, inherited())?,
            }
        }
        match row {
            Some(row) if !last_cells.is_empty() => {
                splices.remove_attribute(row, "spans");
                splices.insert_before(row, &["extLst"], &last_cells);
            }
            Some(row) => splices.remove_attribute(row, "spans"),
            None => {
                let row = format!(r#"<row r="{}">{last_cells}</row>"#, index + 1);
                match rows.range(index..).next() {
                    Some((_, next)) => splices.insert(next.range().start, row),
                    None => last_rows += &row,
                }
            }
        }
    }
    if !last_rows.is_empty() {
        splices.append(data, &last_rows);
    }
    Ok(())
}

fn is_replaced(formula: &grid::Formula, writes: &Writes) -> bool {
    writes.get(&formula.at).is_some_and(|write| !matches!(write.content, Content::Kept))
}

/// A formula that was filled down is stored in its first cell only. If that goes, the others need their own.
fn unshare(formulas: &[grid::Formula], writes: &Writes, splices: &mut Splices) {
    let (replaced, kept): (Vec<_>, Vec<_>) =
        formulas.iter().partition(|formula| is_replaced(formula, writes));
    let originals = replaced.iter().filter(|formula| formula.node.text().is_some());
    let lost: HashSet<&str> = originals.filter_map(|formula| formula.shared_id()).collect();
    for formula in kept.iter().filter(|formula| formula.shared_id().is_some_and(|id| lost.contains(id))) {
        splices.replace(formula.node.range(), cells::formula_element(&formula.text));
    }
}
