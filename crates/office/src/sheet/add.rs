//! Adds a sheet after the last one.

use std::collections::BTreeMap;

use porchlight_convert::address::{Axis, Position};
use rust_xlsxwriter::utility::check_sheet_name;

use super::cells::writes_for;
use super::{Book, Sheet};
use crate::create::{column_width, is_header};
use crate::{Cell, Error, Result, counted, xml};

const FROZEN_HEADER: &str = r#"<sheetViews><sheetView workbookViewId="0"><pane ySplit="1" topLeftCell="A2" activePane="bottomLeft" state="frozen"/></sheetView></sheetViews>"#;

impl Book<'_, '_> {
    pub(super) fn add_sheet(&mut self, name: &str, rows: &[Vec<Cell>]) -> Result<Vec<String>> {
        let name = name.trim();
        self.check_sheet_name(name, None)?;
        let mut pending = writes_for(rows, Axis::Rows, Position::default())?;
        let has_header = rows.len() > 1 && is_header(rows[0].iter().map(shown));
        if has_header {
            let header = pending.iter_mut().take_while(|(at, _)| at.row == 0);
            header.for_each(|(_, write)| write.restyling.font.bold = Some(true));
        }

        let (main, links) = (self.package.main.clone(), self.package.link_namespace()?);
        let has_window = self.package.read(&main, |root| Ok(xml::child(root, "bookViews").is_some()))?;
        let (namespace, view) =
            (self.package.main_namespace()?, if has_header && has_window { FROZEN_HEADER } else { "" });
        let empty = format!(
            r#"<worksheet xmlns="{namespace}"><dimension ref="A1"/>{view}{}<sheetData/></worksheet>"#,
            columns(rows)
        );
        let (part, link) =
            self.package.add("worksheets/sheet", "worksheet", "spreadsheetml.worksheet", &empty)?;
        self.package.change(&main, |root, splices| {
            let tabs = xml::child(root, "sheets").ok_or_else(Error::damaged)?;
            let id = tabs
                .children()
                .filter_map(|tab| xml::number(tab, "sheetId"))
                .max()
                .unwrap_or(0)
                .saturating_add(1);
            let name = xml::escape(name);
            splices.append(
                tabs,
                &format!(r#"<sheet xmlns:r="{links}" name="{name}" sheetId="{id}" r:id="{link}"/>"#),
            );
            Ok(())
        })?;
        self.sheets.push(Sheet { name: name.to_owned(), part: Some(part), hidden: false, pending });
        Ok(vec![format!("Added the sheet “{name}” with {}.", counted(rows.len(), "row"))])
    }

    /// Whether a new sheet, or the one at `index`, may be given this name.
    pub(super) fn check_sheet_name(&mut self, name: &str, index: Option<usize>) -> Result<()> {
        if check_sheet_name(name).is_err()
            || name.contains(char::is_control)
            || name.eq_ignore_ascii_case("history")
        {
            return Err(Error::invalid(
                r"Excel does not allow that name for a sheet. Use 1 to 31 characters without [ ] : * ? / \, other than “History”.",
            ));
        }
        if self.index_of(name).is_some_and(|other| Some(other) != index) {
            return Err(Error::invalid(
                "The workbook has a sheet of that name. Choose another, or use `sheet` to edit that one.",
            ));
        }
        self.package.read(&self.package.main.clone(), |root| match xml::child(root, "workbookProtection") {
            Some(lock) if xml::is_on(lock, "lockStructure") => {
                Err(Error::protected("This workbook's list of sheets"))
            }
            _ => Ok(()),
        })
    }
}

fn shown(cell: &Cell) -> &str {
    match cell {
        Cell::Typed(text) => text,
        Cell::Formula(_) => "",
    }
}

fn columns(rows: &[Vec<Cell>]) -> String {
    let mut texts: BTreeMap<usize, Vec<&str>> = BTreeMap::new();
    for (number, cell) in rows.iter().flat_map(|row| (1..).zip(row)) {
        texts.entry(number).or_default().push(shown(cell));
    }
    let column = |(number, texts): (usize, Vec<&str>)| {
        format!(
            r#"<col min="{number}" max="{number}" width="{}" customWidth="1"/>"#,
            column_width(texts.into_iter())
        )
    };
    if texts.is_empty() {
        String::new()
    } else {
        format!("<cols>{}</cols>", texts.into_iter().map(column).collect::<String>())
    }
}
