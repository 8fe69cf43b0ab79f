//! Moves a sheet's tables, and gives them columns or takes them away.

use std::collections::BTreeMap;

use porchlight_convert::address::{Area, Axis, Position};
use roxmltree::Node;

use super::{Pruning, Shift, ranges};
use crate::sheet::cells::{Content, Write};
use crate::sheet::tables::{self, Table, is_column_name};
use crate::sheet::{Book, formula, same_name};
use crate::xml::{self, Splices};
use crate::{Error, Result};

impl Book<'_, '_> {
    /// Returns the names of each table and column that went. The headings of new columns are left pending.
    pub(super) fn shift_tables(
        &mut self,
        index: usize,
        shift: Shift,
        coming: &BTreeMap<Position, Write>,
    ) -> Result<Vec<(String, String)>> {
        let (sheet, mut deleted) = (self.part_of(index)?, Vec::new());
        for old in tables::on_sheet(self.package, &sheet)? {
            let new = moved(&old, shift, coming)?;
            let changes_columns =
                shift.axis == Axis::Columns && new.area.cell_count() != old.area.cell_count();
            let has_slicers = !shift.inserts && !self.package.related_to_main("slicerCache").is_empty();
            if changes_columns && (has_slicers || !self.package.related(&old.part, "queryTable").is_empty()) {
                return Err(shift.cuts("the columns of the table with a query or slicers", old.area));
            }
            let names =
                if changes_columns && shift.inserts { new_names(&old, shift, coming) } else { Vec::new() };
            for (column, name) in shift.lines().zip(&names).filter(|_| old.has_header) {
                self.pending(index, Position { column, ..new.area.first }).content =
                    Content::Typed(name.clone());
            }
            let columns = (old.area.first.column..).zip(&old.columns);
            let gone = columns.filter(|(column, _)| changes_columns && shift.line(*column).is_none());
            deleted.extend(gone.map(|(_, column)| (old.name.clone(), column.name.clone())));
            self.package.change(&old.part, |root, splices| {
                let mut changes = Pruning::default();
                ranges::shift(root, shift, &mut changes);
                changes.set(root, "ref", new.area);
                xml::children(root, "autoFilter")
                    .for_each(|filter| changes.set(filter, "ref", new.filtered()));
                if old.has_totals && !new.has_totals {
                    changes.unset(root, "totalsRowCount");
                }
                shift_columns(root, (&old, &new), shift, &mut changes);
                add_columns(root, shift.at.saturating_sub(old.area.first.column), &names, splices);
                changes.apply(splices);
                Ok(())
            })?;
        }
        Ok(deleted)
    }
}

fn moved(table: &Table, shift: Shift, coming: &BTreeMap<Position, Write>) -> Result<Table> {
    let refusal = |what: &str, advice: &str| {
        Error::unsupported(format!("That would delete {what} in {}. {advice}.", table.area))
    };
    let mut area = shift
        .area(table.area)
        .ok_or_else(|| refusal("the whole table", "Ask the person to do it in Excel"))?;
    let loses = |row: u32| shift.axis == Axis::Rows && shift.line(row).is_none();
    if table.has_header && loses(table.area.first.row) {
        return Err(refusal("the header of the table", "Leave that row out"));
    }
    if shift.area(table.entries()).is_none() {
        return Err(refusal("every entry of the table", "Keep one row, and clear its cells"));
    }
    // What is typed right beside or below a table becomes part of it.
    let is_next = shift.inserts
        && shift.axis.of(area.last) + 1 == shift.at
        && (shift.axis == Axis::Columns || !table.has_totals);
    if is_next && coming.keys().any(|at| area.with_lines(shift.axis, shift.lines()).contains(*at)) {
        area = Area { last: shift.axis.moved_to(area.last, *shift.lines().end()), ..area };
    }
    Ok(Table { area, has_totals: table.has_totals && !loses(table.area.last.row), ..table.clone() })
}

fn new_names(table: &Table, shift: Shift, coming: &BTreeMap<Position, Write>) -> Vec<String> {
    let mut names: Vec<String> = Vec::new();
    for column in shift.lines() {
        let given = match coming.get(&Position { column, ..table.area.first }).map(|write| &write.content) {
            Some(Content::Typed(text)) if table.has_header && is_column_name(text) => Some(text.clone()),
            _ => None,
        };
        let is_free = |name: &String| {
            table.column_called(name).is_none() && !names.iter().any(|other| same_name(other, name))
        };
        names.extend(
            given.or_else(|| (names.len() + 1..).map(|number| format!("Column{number}")).find(is_free)),
        );
    }
    names
}

fn shift_columns<'a, 'i>(
    root: Node<'a, 'i>,
    (old, new): (&Table, &Table),
    shift: Shift,
    changes: &mut Pruning<'a, 'i>,
) {
    for (column, node) in (old.area.first.column..).zip(xml::elements(root, "tableColumn")) {
        if shift.axis == Axis::Columns && shift.line(column).is_none() {
            changes.remove(node);
        }
        // The formula for new rows is written for the first entry, which may now be another.
        let Some(holder) = xml::child(node, "calculatedColumnFormula").filter(|_| shift.axis == Axis::Rows)
        else {
            continue;
        };
        let (from, to) = match shift.inserts {
            true => (shift.cell(old.entries().first).unwrap_or(new.entries().first), new.entries().first),
            false => (old.entries().first, shift.first_left(old.entries())),
        };
        changes.set_text(holder, formula::copied(holder.text().unwrap_or_default(), from, to));
    }
}

fn add_columns(root: Node, before: u32, names: &[String], splices: &mut Splices) {
    let Some(list) = xml::child(root, "tableColumns").filter(|_| !names.is_empty()) else { return };
    let old: Vec<Node> = xml::children(list, "tableColumn").collect();
    let next_id =
        old.iter().filter_map(|column| xml::number(*column, "id")).max().map_or(1, |id| u64::from(id) + 1);
    let added = (next_id..)
        .zip(names)
        .map(|(id, name)| format!(r#"<tableColumn id="{id}" name="{}"/>"#, xml::escape(name)));
    match old.get(before as usize) {
        Some(next) => splices.insert(next.range().start, added.collect::<String>()),
        None => splices.append(list, &added.collect::<String>()),
    }
    splices.set_attribute(list, "count", &(old.len() + names.len()).to_string());
}
