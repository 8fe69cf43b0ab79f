//! Excel's tables, which repeat their range and the names of their columns in a part of their own.

use std::collections::BTreeMap;

use super::cells::{Content, Write};
use super::{Book, grid};
use crate::package::Package;
use crate::{Error, Result, xml};
use porchlight_convert::address::{Area, Position};

pub struct Table {
    pub part: String,
    pub name: String,
    pub area: Area,
    pub has_header: bool,
    pub has_totals: bool,
    pub columns: Vec<Column>,
}

pub struct Column {
    name: String,
    /// What Excel fills into each new row.
    pub formula: Option<String>,
}

pub fn on_sheet(package: &mut Package, sheet: &str) -> Result<Vec<Table>> {
    let parts = package.related(sheet, "table");
    let read = |part: String| {
        package.read(&part, |table| {
            let column = |column: roxmltree::Node| Column {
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
    /// Excel calls a file damaged when a table and its header cells disagree.
    pub(super) fn rename_columns(
        &mut self,
        sheet: &str,
        writes: &mut BTreeMap<Position, Write>,
    ) -> Result<()> {
        for table in on_sheet(self.package, sheet)?.into_iter().filter(|table| table.has_header) {
            let mut names: Vec<String> = table.columns.iter().map(|column| column.name.clone()).collect();
            let header = table.area.first..=Position { row: table.area.first.row, ..table.area.last };
            for (at, write) in writes.range_mut(header) {
                let name = names
                    .get_mut((at.column - table.area.first.column) as usize)
                    .ok_or_else(Error::damaged)?;
                let new = match &write.content {
                    Content::Typed(text) | Content::Rich { text, .. } if is_column_name(text) => text,
                    _ => {
                        return Err(Error::invalid(format!(
                            "{at} names a column of a table. Give it one line of text."
                        )));
                    }
                };
                if new != name && self.mentions_column(name)? {
                    let message = format!(
                        "{at} names a table column that formulas refer to. Ask the person to rename it in Excel."
                    );
                    return Err(Error::unsupported(message));
                }
                name.clone_from(new);
                write.as_text = true;
            }
            self.package.change(&table.part, |root, splices| {
                for (column, name) in xml::elements(root, "tableColumn").zip(&names) {
                    if column.attribute("name") == Some(name) {
                        continue;
                    }
                    if names.iter().filter(|other| other.to_lowercase() == name.to_lowercase()).count() > 1 {
                        return Err(Error::invalid(
                            "Two columns of a table would have the same name. Choose another.",
                        ));
                    }
                    splices.set_attribute(column, "name", name);
                }
                Ok(())
            })?;
        }
        Ok(())
    }

    fn mentions_column(&mut self, name: &str) -> Result<bool> {
        // Some writers leave out the opening bracket.
        let reference = format!("{}]", name.to_lowercase().replace('\'', ""));
        self.rows.store(self.package);
        let mut parts = vec![self.package.main.clone()];
        for (_, sheet) in self.grids() {
            parts.extend(self.package.related(&sheet, "table"));
            parts.push(sheet);
        }
        for part in parts {
            let mentions =
                |text: &str| text.contains('[') && text.to_lowercase().replace('\'', "").contains(&reference);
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

fn is_column_name(text: &str) -> bool {
    !text.trim().is_empty()
        && !text.contains(['\n', '\t'])
        && !text.starts_with('\'')
        && text.chars().count() <= 255
}
