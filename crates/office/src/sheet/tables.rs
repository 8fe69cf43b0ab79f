//! Excel's tables, which repeat their range and the names of their columns in a part of their own.

use std::collections::{BTreeMap, HashSet};

use porchlight_convert::address::{Area, Axis, Position};
use roxmltree::Node;

use super::cells::{Content, Write};
use super::formula::{self, Kind};
use super::{Book, grid, same_name, stored};
use crate::package::Package;
use crate::xml::{self, Splices};
use crate::{Error, Result};

/// The totals that Excel offers, by the first argument of `SUBTOTAL` from 101 on.
const TOTALS: [&str; 10] = ["average", "countNums", "count", "max", "min", "", "stdDev", "", "sum", "var"];

#[derive(Clone)]
pub struct Table {
    pub part: String,
    pub name: String,
    pub area: Area,
    pub has_header: bool,
    pub has_totals: bool,
    pub columns: Vec<Column>,
}

#[derive(Clone)]
pub struct Column {
    pub name: String,
    /// What Excel fills into each new row.
    pub formula: Option<String>,
}

impl Table {
    /// Without the header and the totals.
    pub fn entries(&self) -> Area {
        let first = self.area.first.row + u32::from(self.has_header);
        self.area.with_lines(
            Axis::Rows,
            first..=self.area.last.row.saturating_sub(self.has_totals.into()).max(first),
        )
    }

    /// Without the totals.
    pub fn filtered(&self) -> Area {
        Area { last: self.entries().last, ..self.area }
    }

    /// The sheet's column.
    pub fn column_called(&self, name: &str) -> Option<u32> {
        let names = || self.columns.iter().map(|column| stored::decoded(&column.name));
        let exact = names().position(|own| own == name);
        let index = exact.or_else(|| names().position(|own| same_name(&own, name)))?;
        Some(self.area.first.column + index as u32)
    }
}

pub fn on_sheet(package: &mut Package, sheet: &str) -> Result<Vec<Table>> {
    let parts = package.related(sheet, "table");
    let read = |part: String| {
        package.read(&part, |table| {
            let column = |column: Node| Column {
                name: column.attribute("name").unwrap_or_default().to_owned(),
                formula: xml::child(column, "calculatedColumnFormula")
                    .and_then(|node| node.text())
                    .map(String::from),
            };
            Ok(Table {
                part: part.clone(),
                name: table.attribute("displayName").unwrap_or_default().to_owned(),
                area: grid::area(table).ok_or_else(Error::damaged)?,
                has_header: xml::number(table, "headerRowCount") != Some(0),
                has_totals: xml::number(table, "totalsRowCount").is_some_and(|count| count > 0),
                columns: xml::elements(table, "tableColumn").map(column).collect(),
            })
        })
    };
    parts.into_iter().map(read).collect()
}

impl Book<'_, '_> {
    /// Excel calls a file damaged when a table's record disagrees with its header or its totals.
    pub(super) fn keep_tables_in_step(
        &mut self,
        sheet: &str,
        writes: &mut BTreeMap<Position, Write>,
    ) -> Result<()> {
        if !writes.values().any(|write| write.content.is_typed()) {
            return Ok(());
        }
        for table in on_sheet(self.package, sheet)? {
            let names = self.new_column_names(&table, writes)?;
            self.package.change(&table.part, |root, splices| {
                for ((node, name), column) in
                    xml::elements(root, "tableColumn").zip(&names).zip(table.area.first.column..)
                {
                    if node.attribute("name") != Some(name) {
                        splices.set_attribute(node, "name", name);
                    }
                    let mut formulas = [formula_of_whole_column(&table, column, writes), None];
                    if let Some(write) =
                        writes.get_mut(&Position { column, ..table.area.last }).filter(|_| table.has_totals)
                    {
                        formulas[1] = Some(record_total(node, (&table, column), write, splices));
                    }
                    record_formulas(node, formulas, splices);
                }
                Ok(())
            })?;
        }
        Ok(())
    }

    fn new_column_names(
        &mut self,
        table: &Table,
        writes: &mut BTreeMap<Position, Write>,
    ) -> Result<Vec<String>> {
        let mut names: Vec<String> = table.columns.iter().map(|column| column.name.clone()).collect();
        let header = table.area.first..=Position { row: table.area.first.row, ..table.area.last };
        for (at, write) in writes.range_mut(header).filter(|_| table.has_header) {
            let name =
                names.get_mut((at.column - table.area.first.column) as usize).ok_or_else(Error::damaged)?;
            let new = match &write.content {
                Content::Typed(text) | Content::Rich { text, .. } if is_column_name(text) => text,
                _ => {
                    return Err(Error::invalid(format!(
                        "{at} names a column of a table. Give it one line of text."
                    )));
                }
            };
            if new != name && self.mentions_column(&table.name, name)? {
                let message = format!(
                    "{at} names a table column that formulas refer to. Ask the person to rename it in Excel."
                );
                return Err(Error::unsupported(message));
            }
            name.clone_from(new);
            write.as_text = true;
        }
        let distinct: HashSet<String> = names.iter().map(|name| name.to_lowercase()).collect();
        if distinct.len() < names.len() {
            return Err(Error::invalid("Two columns of a table would have the same name. Choose another."));
        }
        Ok(names)
    }

    pub(super) fn mentions_column(&mut self, table: &str, column: &str) -> Result<bool> {
        // Some writers leave out the opening bracket.
        let ending = format!("{}]", column.to_lowercase().replace('\'', ""));
        let is_mention = |token: formula::Token| match token.kind {
            Kind::Columns { table: named, brackets } if named.is_empty() || same_name(named, table) => {
                let brackets = brackets.to_lowercase().replace('\'', "");
                ['[', ','].iter().any(|start| brackets.contains(&format!("{start}{ending}")))
            }
            _ => false,
        };
        self.rows.store(self.package);
        let mut parts = vec![self.package.main.clone()];
        for (_, sheet) in self.grids() {
            parts.extend(self.package.related(&sheet, "table"));
            parts.push(sheet);
        }
        for part in parts {
            let mentions = |text: &str| text.contains('[') && formula::tokens(text).any(is_mention);
            if self
                .package
                .read(&part, |root| Ok(root.descendants().filter_map(|node| node.text()).any(mentions)))?
            {
                return Ok(true);
            }
        }
        Ok(false)
    }
}

/// The formula for new rows, if every entry of the column is being given a copy of one. `Some(None)` if every
/// entry is being given something else.
fn formula_of_whole_column(
    table: &Table,
    column: u32,
    writes: &BTreeMap<Position, Write>,
) -> Option<Option<String>> {
    let cells = table.entries().with_lines(Axis::Columns, column..=column);
    let content = |at| writes.get(&at).map(|write| &write.content).filter(|content| content.is_typed());
    let contents: Vec<&Content> =
        cells.cells().map(content).collect::<Option<_>>().filter(|_| !cells.is_one_cell())?;
    let Content::StoredFormula { text: first, .. } = contents[0] else { return Some(None) };
    let is_copy = |(at, content): (Position, &&Content)| matches!(content, Content::StoredFormula { text, .. } if *text == formula::copied(first, cells.first, at));
    Some(cells.cells().zip(&contents).all(is_copy).then(|| first.clone()))
}

/// Records a cell of the totals row as a label or a function. Returns a formula that is none of Excel's own.
fn record_total(
    node: Node,
    (table, column): (&Table, u32),
    write: &mut Write,
    splices: &mut Splices,
) -> Option<String> {
    let (label, function, custom) = match &write.content {
        Content::StoredFormula { text, .. } => match offered_total(text, table, column) {
            Some(function) => (None, Some(function), None),
            None => (None, Some("custom"), Some(text.clone())),
        },
        Content::Typed(text) | Content::Rich { text, .. } if !text.trim().is_empty() => {
            (Some(&**text), None, None)
        }
        _ => (None, None, None),
    };
    for (name, value) in [("totalsRowLabel", label), ("totalsRowFunction", function)] {
        match value {
            Some(value) => splices.set_attribute(node, name, value),
            None => splices.remove_attribute(node, name),
        }
    }
    write.as_text = true;
    custom
}

/// "sum" for `SUBTOTAL(109,Costs[Amount])` under that column.
fn offered_total(formula: &str, table: &Table, column: u32) -> Option<&'static str> {
    let (code, cells) = formula.strip_prefix("SUBTOTAL(")?.strip_suffix("])")?.split_once(',')?;
    let (named, name) = cells.split_once('[')?;
    let function = TOTALS.get(code.trim().parse::<usize>().ok()?.checked_sub(101)?)?;
    (same_name(named, &table.name) && table.column_called(name) == Some(column) && !function.is_empty())
        .then_some(*function)
}

/// Sets or removes the formula for new rows and the one for the totals. `None` leaves one as it is.
fn record_formulas(node: Node, formulas: [Option<Option<String>>; 2], splices: &mut Splices) {
    if formulas.iter().all(Option::is_none) {
        return;
    }
    let mut elements = String::new();
    for (name, new) in ["calculatedColumnFormula", "totalsRowFormula"].into_iter().zip(formulas) {
        let old = xml::child(node, name);
        elements.extend(match new {
            Some(new) => new.map(|text| format!("<{name}>{}</{name}>", xml::escape(&text))),
            None => old.map(|old| xml::source(old).to_owned()),
        });
        old.into_iter().for_each(|old| splices.remove(old));
    }
    if !elements.is_empty() {
        splices.insert_before(node, &["xmlColumnPr", "extLst"], &elements);
    }
}

pub fn is_column_name(text: &str) -> bool {
    !text.trim().is_empty()
        && !text.contains(['\n', '\t'])
        && !text.starts_with('\'')
        && text.chars().count() <= 255
}
