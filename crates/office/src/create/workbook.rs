//! Writes a workbook with a sheet for each table.

use std::collections::HashSet;

use rust_xlsxwriter::{Format, Shape, Workbook, Worksheet};

use super::column::{Column, line_count};
use super::tables::{self, Entry, Table};
use crate::value::{Number, Spelling, Value};
use crate::{Edited, Error, Making, Result, sheet};
use porchlight_convert::Paper;
use porchlight_convert::address::{COLUMNS, ROWS};

const MAX_CELLS: usize = 1_000_000;
const MAX_NAME_CHARS: usize = 31;
const MAX_SHEETS: usize = 500;
/// The width that fits an upright page, in digits.
const PAGE_WIDTH: u32 = 90;
/// In points.
const LINE_HEIGHT: u32 = 15;
const TALLEST_ROW: u32 = 409;
/// Excel's numbers for them.
const A4: u8 = 9;
const LETTER: u8 = 1;

pub fn workbook(text: &str, making: &Making) -> Result<Edited> {
    let tables = tables::read(text)?;
    if tables.iter().flat_map(|table| &table.rows).map(Vec::len).sum::<usize>() > MAX_CELLS {
        return Err(Error::too_large(&format!("This workbook would have more than {MAX_CELLS} cells")));
    }
    of_tables(&tables, making)
}

pub fn of_tables(tables: &[Table], making: &Making) -> Result<Edited> {
    if tables.len() > MAX_SHEETS {
        return Err(Error::too_large(&format!("This workbook would have more than {MAX_SHEETS} sheets")));
    }
    let (mut workbook, mut taken) = (Workbook::new(), HashSet::from(["history".to_owned()]));
    for (number, table) in (1..).zip(tables) {
        let sheet =
            workbook.add_worksheet().set_name(sheet_name(table.title.as_deref(), number, &mut taken))?;
        write_table(sheet, table, making.formulas)?;
        sheet.set_paper_size(if making.paper == Paper::Letter { LETTER } else { A4 });
    }
    let bytes = workbook.save_to_buffer()?;
    if making.formulas { sheet::finish_formulas(&bytes) } else { Ok(Edited { bytes, notes: Vec::new() }) }
}

/// Whether a first row names the columns: it holds words, and at most years.
pub fn is_header<'t>(row: impl Iterator<Item = &'t str>) -> bool {
    let is_year = |number: &Number| number.decimals == 0 && (1900.0..2200.0).contains(&number.value);
    let values: Vec<Value> = row.map(|text| Value::of(text, Spelling::default())).collect();
    values.iter().any(|value| matches!(value, Value::Text(_)))
        && values.iter().all(|value| match value {
            Value::Number(number) => is_year(number),
            Value::Text(text) => !text.starts_with('='),
            other => *other == Value::Empty,
        })
}

fn sheet_name(title: Option<&str>, number: usize, taken: &mut HashSet<String>) -> String {
    let title = title.unwrap_or_default().replace(['[', ']', ':', '*', '?', '/', '\\'], " ");
    let title = title.split_whitespace().collect::<Vec<_>>().join(" ");
    let mut name = String::new();
    for copy in 1.. {
        let suffix = if copy == 1 { String::new() } else { format!(" {copy}") };
        let mut room = MAX_NAME_CHARS - suffix.len();
        let fits = |c: &char| room.checked_sub(c.len_utf16()).map(|left| room = left).is_some();
        name = match title.chars().take_while(fits).collect::<String>().trim_matches(['\'', ' ']) {
            "" => format!("Sheet{number}{suffix}"),
            start => format!("{start}{suffix}"),
        };
        if taken.insert(name.to_lowercase()) {
            break;
        }
    }
    name
}

fn write_table(sheet: &mut Worksheet, table: &Table, formulas: bool) -> Result<()> {
    let columns = table.rows.iter().map(Vec::len).max().unwrap_or(0);
    if table.rows.len() > ROWS as usize || columns > COLUMNS as usize {
        return Err(Error::too_large(&format!("A table has more than {ROWS} rows or {COLUMNS} columns")));
    }
    let body_start = table.header.map_or(0, |header| header + 1);
    let mut body: Vec<Vec<(u32, &Entry)>> = vec![Vec::new(); columns];
    for (row, entries) in (0..).zip(&table.rows).skip(body_start) {
        body.iter_mut().zip(entries).for_each(|(column, entry)| column.push((row, entry)));
    }
    let spelling = match table.spelling.decimal_comma {
        Some(_) => table.spelling,
        None => table.spelling.of(body.iter().flatten().map(|(_, entry)| &*entry.text)),
    };

    let (mut written, mut total_width) = (Vec::new(), 0);
    for (index, entries) in (0..).zip(body) {
        let mut column = Column::new(index, entries, spelling, formulas);
        column.inherit_format(&written);
        let name = |row: usize| table.rows[row].get(usize::from(index)).map_or("", |entry| &*entry.text);
        total_width += column.write(sheet, table.header.map(|row| (row as u32, name(row))))?;
        written.push(column);
    }
    if let Some(header) = table.header.map(|header| header as u32) {
        for (row, title) in
            (0..header).zip(&table.rows).filter_map(|(row, entries)| Some((row, entries.first()?)))
        {
            sheet.write_string_with_format(row, 0, &title.text, &Format::new().set_bold())?;
        }
        sheet.set_freeze_panes(header + 1, 0)?.set_repeat_rows(header, header)?;
        sheet.autofilter(header, 0, table.rows.len() as u32 - 1, columns as u16 - 1)?;
    }
    // Not every program fits a row to its wrapped text on opening.
    for (row, entries) in (0..).zip(&table.rows).skip(table.header.unwrap_or(0)) {
        if let Some(lines @ 2..) = entries.iter().map(|entry| line_count(&entry.text)).max() {
            sheet.set_row_height(row, (lines * LINE_HEIGHT).min(TALLEST_ROW))?;
        }
    }
    if !table.remarks.is_empty() {
        write_remarks(sheet, table.remarks.trim_end(), columns as u16)?;
    }
    sheet.set_print_fit_to_pages(1, 0);
    if total_width > PAGE_WIDTH || !table.remarks.is_empty() {
        sheet.set_landscape();
    }
    Ok(())
}

/// Prose goes in a box beside the table, where it is in the way of neither sorting nor new rows.
fn write_remarks(sheet: &mut Worksheet, remarks: &str, column: u16) -> Result<()> {
    const LINE_CHARS: usize = 45;
    let lines: usize = remarks.lines().map(|line| line.chars().count().div_ceil(LINE_CHARS).max(1)).sum();
    let shape =
        Shape::textbox().set_text(remarks).set_width(340).set_height(20 * lines.min(1000) as u32 + 16);
    sheet.insert_shape_with_offset(1, column, &shape, 24, 0)?;
    Ok(())
}
