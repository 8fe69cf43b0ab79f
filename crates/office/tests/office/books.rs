//! Small workbooks, and short ways to edit them.

use porchlight_convert::{Request, Selection, convert};
use porchlight_office::{Cell, Edit};
use rust_xlsxwriter::{Format, Table, TableColumn, Workbook, Worksheet};

use crate::files::*;

pub const STYLES: &str = "xl/styles.xml";
pub const BOOK: &str = "xl/workbook.xml";
pub const TABLE: &str = "xl/tables/table1.xml";

/// A sheet "Data" with a header and two priced rows, and whatever `more` adds.
pub fn book(more: impl FnOnce(&mut Worksheet)) -> Vec<u8> {
    let (mut book, money) = (Workbook::new(), Format::new().set_num_format("#,##0.00"));
    let sheet = book.add_worksheet().set_name("Data").unwrap();
    sheet.write_row(0, 0, ["Item", "Cost"]).unwrap().write_column(1, 0, ["Tea", "Green Tea"]).unwrap();
    sheet.write_column_with_format(1, 1, [3, 4], &money).unwrap();
    more(sheet);
    book.save_to_buffer().unwrap()
}

/// A workbook whose one sheet holds these rows.
pub fn with_rows(rows: &str) -> Vec<u8> {
    let namespace = "http://schemas.openxmlformats.org/spreadsheetml/2006/main";
    with_part(
        &book(|_| {}),
        SHEET,
        format!(r#"<worksheet xmlns="{namespace}"><sheetData>{rows}</sheetData></worksheet>"#),
    )
}

pub fn cell(text: &str) -> Cell {
    if text.starts_with('=') { Cell::Formula(text.into()) } else { Cell::Typed(text.into()) }
}

pub fn set(address: &str, value: &str) -> Edit {
    Edit::SetCell { sheet: None, cell: address.into(), value: cell(value) }
}

pub fn rows(rows: &[&[&str]]) -> Vec<Vec<Cell>> {
    rows.iter().map(|row| row.iter().copied().map(cell).collect()).collect()
}

pub fn append(added: &[&[&str]]) -> Edit {
    Edit::AppendRows { sheet: None, rows: rows(added) }
}

pub fn sheet_after(file: &[u8], edits: &[Edit]) -> String {
    part(&edited(file, edits).bytes, SHEET)
}

pub fn with_table() -> Vec<u8> {
    book(|sheet| {
        let named = |name: &str| TableColumn::new().set_header(name);
        let columns = [named("Item"), named("Cost"), named("Double").set_formula("T[@Cost]*2")];
        sheet.add_table(0, 0, 2, 2, &Table::new().set_name("T").set_columns(&columns)).unwrap();
    })
}

/// A sheet "Data" with these rows, in which `|` parts the cells.
pub fn sheet_of(lines: &[&str], more: impl FnOnce(&mut Workbook)) -> Vec<u8> {
    let mut book = Workbook::new();
    let sheet = book.add_worksheet().set_name("Data").unwrap();
    for (row, line) in (0..).zip(lines) {
        for (column, text) in (0..).zip(line.split('|')).filter(|(_, text)| !text.is_empty()) {
            match text.parse::<f64>() {
                Ok(number) => sheet.write(row, column, number),
                Err(_) if text.starts_with('=') => sheet.write_formula(row, column, text),
                Err(_) => sheet.write(row, column, text),
            }
            .unwrap();
        }
    }
    more(&mut book);
    book.save_to_buffer().unwrap()
}

/// The filled rows of a sheet, like `4|Total|=SUM(B2:B3) → 7`.
pub fn cells(file: &[u8], sheet: &str) -> Vec<String> {
    let selection = Selection::Cells { sheet: Some(sheet.into()), range: None, raw: true };
    let markdown = convert(file, &Request { selection, ..Request::default() }).unwrap().markdown;
    let lines = markdown.lines().filter(|line| line.starts_with('|')).skip(2);
    lines
        .map(|line| line.split('|').map(str::trim).collect::<Vec<_>>().join("|").trim_matches('|').to_owned())
        .collect()
}
