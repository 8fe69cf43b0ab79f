//! Adds rows below the last one in use.

use std::collections::BTreeMap;

use roxmltree::Node;

use super::cells::{self, Content, Write};
use super::rows::{outermost, with_rows};
use super::tables::{self, Table};
use super::{Book, formula, grid};
use crate::xml::{self, Splices};
use crate::{Cell, Error, Result, counted};
use porchlight_convert::address::{Area, COLUMNS, Position, ROWS};

/// Where the filled part of a sheet ends.
#[derive(Default)]
struct End {
    next_row: u32,
    /// The style of each column's last cell.
    styles: BTreeMap<u32, u32>,
}

impl Book<'_, '_> {
    pub(super) fn append_rows(&mut self, sheet: Option<&str>, rows: &[Vec<Cell>]) -> Result<Vec<String>> {
        if rows.iter().all(Vec::is_empty) {
            return Err(Error::invalid("`appendRows` is empty. Give a list of rows, each a list of cells."));
        }
        let (index, part) = self.choose(sheet)?;
        self.flush(index)?;
        let mut end =
            self.rows.splice(self.package, &part, &with_rows(outermost), |sheet, _| Ok(End::of(sheet)))?;
        let mut writes = writes_for(rows, end.next_row)?;
        let added = end.next_row..=end.next_row + (rows.len() as u32 - 1);
        let span = match rows.len() {
            1 => format!("row {}", added.end() + 1),
            _ => format!("rows {} to {}", added.start() + 1, added.end() + 1),
        };
        let mut notes = vec![format!("Added {span} to “{}”.", self.sheets[index].name)];

        // A range grows if it ends at the last row in use, or in the empty rows that are now filled.
        let grown = |area: Area| {
            let reaches = area.last.row + 1 >= *added.start() && area.last.row < *added.end();
            (reaches && area.first.row < *added.start())
                .then(|| area.including(Position { row: *added.end(), ..area.last }))
        };
        for table in tables::on_sheet(self.package, &part)? {
            let Some(area) =
                grown(table.area).or(Some(table.area).filter(|area| area.first.row < *added.start()))
            else {
                continue;
            };
            let is_filled =
                |(at, write): (&Position, &Write)| area.contains(*at) && !write.content.is_empty();
            if !writes.iter().any(is_filled) {
                continue;
            }
            if table.has_totals {
                notes.push(format!(
                    "They are not counted in the totals row of the table “{}” above them.",
                    table.name
                ));
                continue;
            }
            if table.has_header && table.area.first.row + 1 == end.next_row {
                end.styles.clear();
            }
            added.clone().for_each(|row| fill_calculated_columns(&table, row, &mut writes));
            self.package.change(&table.part, |root, splices| {
                root.descendants().for_each(|node| grow(node, "ref", &grown, splices));
                Ok(())
            })?;
        }
        self.rows.splice(self.package, &part, &with_rows(|_| Vec::new()), |sheet, splices| {
            xml::children(sheet, "autoFilter").for_each(|filter| grow(filter, "ref", &grown, splices));
            let checks = xml::children(sheet, "dataValidations").flat_map(|list| list.children());
            let of_a_column = |area: Area| grown(area).filter(|_| area.first.row < area.last.row);
            for rule in xml::children(sheet, "conditionalFormatting").chain(checks) {
                grow(rule, "sqref", &of_a_column, splices);
            }
            splices.bind(sheet, None)
        })?;
        for (row, (&column, &style)) in added.flat_map(|row| end.styles.iter().map(move |style| (row, style)))
        {
            let blank = || Write::new(Content::Typed(String::new()));
            writes.entry(Position { row, column }).or_insert_with(blank).style = Some(style);
        }
        self.sheets[index].pending = writes;
        self.flush(index)?;
        Ok(notes)
    }
}

impl End {
    fn of(sheet: Node) -> Self {
        let filled = |row: &(u32, Node)| row.1.children().any(grid::is_filled);
        let mut rows = grid::rows(sheet).filter(filled);
        let (first, last) = (rows.next(), rows.last());
        // A lone row is a header, whose look the rows under it should not take.
        let Some(last) = last else {
            return Self { next_row: first.map_or(0, |(row, _)| row + 1), ..Self::default() };
        };
        let width =
            grid::cells(sheet).filter(|(_, cell)| grid::is_filled(*cell)).map(|(at, _)| at.column).max();
        let in_use = grid::cells_of(last).filter(|(at, _)| Some(at.column) <= width);
        let styles = in_use.filter_map(|(at, cell)| Some((at.column, xml::number(cell, "s")?))).collect();
        Self { next_row: last.0 + 1, styles }
    }
}

/// The cells of `rows` from column A of `first_row` on.
pub fn writes_for(rows: &[Vec<Cell>], first_row: u32) -> Result<BTreeMap<Position, Write>> {
    if first_row as usize + rows.len() > ROWS as usize || rows.iter().any(|row| row.len() > COLUMNS as usize)
    {
        let (rows, columns) = (counted(ROWS as usize, "row"), counted(COLUMNS as usize, "column"));
        return Err(Error::too_large(&format!("The sheet would have more than {rows} or {columns}")));
    }
    let mut writes = BTreeMap::new();
    for (row, cells) in (first_row..).zip(rows) {
        for (column, cell) in (0..).zip(cells) {
            let at = Position { row, column };
            writes.insert(at, Write::new(Content::of(cell, at)?));
        }
    }
    Ok(writes)
}

fn fill_calculated_columns(table: &Table, row: u32, writes: &mut BTreeMap<Position, Write>) {
    for (column, definition) in (table.area.first.column..).zip(&table.columns) {
        let at = Position { row, column };
        let is_free =
            table.area.first.row < row && writes.get(&at).is_none_or(|write| write.content.is_empty());
        if let Some(text) = definition.formula.as_deref().filter(|_| is_free) {
            let first = Position { row: table.area.first.row + u32::from(table.has_header), column };
            let element = cells::formula_element(&formula::copied(text, first, at));
            writes.insert(at, Write::new(Content::StoredFormula(element)));
        }
    }
}

/// Lets the ranges in an attribute grow.
fn grow(node: Node, attribute: &str, grown: &dyn Fn(Area) -> Option<Area>, splices: &mut Splices) {
    let Some(old) = node.attribute(attribute) else { return };
    let range = |text: &str| {
        Area::from_reference(text).and_then(grown).map_or_else(|| text.to_owned(), |area| area.to_string())
    };
    let new = old.split(' ').map(range).collect::<Vec<_>>().join(" ");
    if new != old {
        splices.set_attribute(node, attribute, &new);
    }
}
