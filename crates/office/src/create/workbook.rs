//! Writes a workbook with a sheet for each table.

use std::collections::HashSet;

use rust_xlsxwriter::utility::cell_autofit_width;
use rust_xlsxwriter::{Format, FormatAlign, FormatBorder, FormatUnderline, Shape, Url, Workbook, Worksheet};

use super::markdown::is_web_link;
use super::tables::{self, Entry, Table};
use crate::sheet::address::{Address, COLUMNS, ROWS};
use crate::sheet::{self, formula};
use crate::value::{self, Number, Spelling, Value};
use crate::{Error, Result};

const MAX_CELLS: usize = 2_000_000;
const MAX_NAME_CHARS: usize = 31;
const MAX_LINK_BYTES: usize = 2000;
/// Widths are in digits. Longer text is wrapped.
const NARROWEST: u32 = 11;
const WIDEST: u32 = 60;
const DIGIT_PIXELS: u32 = 7;
/// The width that fits an upright page.
const PAGE_WIDTH: u32 = 90;
const A4: u8 = 9;

pub fn workbook(text: &str, formulas: bool) -> Result<Vec<u8>> {
    let tables = tables::read(text)?;
    if tables.iter().flat_map(|table| &table.rows).map(Vec::len).sum::<usize>() > MAX_CELLS {
        return Err(Error::too_large(&format!("This workbook would have more than {MAX_CELLS} cells")));
    }
    let (mut workbook, mut taken) = (Workbook::new(), HashSet::from(["history".to_owned()]));
    for (number, table) in (1..).zip(&tables) {
        let sheet =
            workbook.add_worksheet().set_name(sheet_name(table.title.as_deref(), number, &mut taken))?;
        write_table(sheet, table, formulas)?;
    }
    let bytes = workbook.save_to_buffer()?;
    if formulas { sheet::forget_all_results(&bytes) } else { Ok(bytes) }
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

/// With room for a filter's button.
pub fn column_width<'t>(texts: impl Iterator<Item = &'t str>) -> u32 {
    (texts.map(width).max().unwrap_or(0) + 3).clamp(NARROWEST, WIDEST)
}

fn width(text: &str) -> u32 {
    let line = |line: &str| cell_autofit_width(&line[..line.floor_char_boundary(4 * WIDEST as usize)]);
    text.lines().map(line).max().unwrap_or(0).div_ceil(DIGIT_PIXELS)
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

    let mut total_width = 0;
    for (index, entries) in (0..).zip(&body) {
        let column = Column::of(index, entries, spelling, formulas);
        for (row, entry) in entries {
            column.write(sheet, *row, entry)?;
        }
        let name = table.header.and_then(|header| table.rows[header].get(usize::from(index)));
        let name = name.map_or("", |entry| &*entry.text);
        if let Some(header) = table.header {
            value::check_length(name, Address { row: header as u32, column: index.into() })?;
            sheet.write_string_with_format(header as u32, index, name, &header_format())?;
        }
        let shown =
            entries.iter().map(|(_, entry)| &*entry.text).filter(|text| !(formulas && text.starts_with('=')));
        let width = column_width(shown.chain([name]));
        sheet.set_column_width(index, width)?;
        total_width += width;
    }
    if let Some(header) = table.header.map(|header| header as u32) {
        for (row, title) in (0..header).zip(&table.rows) {
            sheet.write_string_with_format(row, 0, &title[0].text, &Format::new().set_bold())?;
        }
        sheet.set_freeze_panes(header + 1, 0)?.set_repeat_rows(header, header)?;
        sheet.autofilter(header, 0, table.rows.len() as u32 - 1, columns as u16 - 1)?;
    }
    if !table.remarks.is_empty() {
        write_remarks(sheet, table.remarks.trim_end(), columns as u16)?;
    }
    sheet.set_paper_size(A4).set_print_fit_to_pages(1, 0);
    if total_width > PAGE_WIDTH || !table.remarks.is_empty() {
        sheet.set_landscape();
    }
    Ok(())
}

fn header_format() -> Format {
    let format =
        Format::new().set_bold().set_font_color(0x1F3864).set_background_color(0xE8ECF3).set_text_wrap();
    format.set_border_bottom(FormatBorder::Thin).set_border_bottom_color(0x8C98AC)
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

/// How the values of one column are read and shown.
struct Column {
    index: u16,
    spelling: Spelling,
    formulas: bool,
    /// Like postcodes: all have as many digits, and some start with 0.
    holds_codes: bool,
    /// For results of formulas: the format of the column's first number that has one.
    usual_format: Option<String>,
}

impl Column {
    fn of(index: u16, entries: &[(u32, &Entry)], spelling: Spelling, formulas: bool) -> Self {
        let texts = || entries.iter().map(|(_, entry)| &*entry.text).filter(|text| !text.is_empty());
        let spelling = spelling.of(texts());
        let padded = texts().find(|text| text.len() > 1 && text.starts_with('0'));
        let is_like = |code: &str| {
            texts().all(|text| text.len() == code.len() && text.bytes().all(|b| b.is_ascii_digit()))
        };
        let format = |text| match Value::of(text, spelling) {
            Value::Number(number) => number_format(&number),
            _ => None,
        };
        let usual_format = texts().take_while(|_| formulas).find_map(format);
        Self { index, spelling, formulas, holds_codes: padded.is_some_and(is_like), usual_format }
    }

    fn write(&self, sheet: &mut Worksheet, row: u32, entry: &Entry) -> Result<()> {
        let (at, text) = (Address { row, column: self.index.into() }, &*entry.text);
        let mut format = Format::new().set_align(FormatAlign::Top);
        if entry.bold {
            format = format.set_bold();
        }
        if let Some(url) = entry.link.as_ref().filter(|url| is_web_link(url) && url.len() < MAX_LINK_BYTES)
            && sheet.write_url(row, self.index, Url::new(url)).is_ok()
        {
            format = format.set_font_color(0x0563C1).set_underline(FormatUnderline::Single);
        }
        let shown_as = |code: Option<&str>| {
            code.iter().fold(format.clone(), |format, code| format.set_num_format(*code))
        };
        if self.formulas && text.starts_with('=') {
            let format = shown_as(self.usual_format.as_deref());
            sheet.write_formula_with_format(
                row,
                self.index,
                formula::checked(text, at)?.as_str(),
                &format,
            )?;
            return Ok(());
        }
        match if self.holds_codes && !text.is_empty() {
            Value::Text(text)
        } else {
            Value::of(text, self.spelling)
        } {
            Value::Empty => return Ok(()),
            Value::Truth(truth) => sheet.write_boolean_with_format(row, self.index, truth, &format),
            Value::Date(days, code) => {
                sheet.write_number_with_format(row, self.index, days, &shown_as(Some(code)))
            }
            Value::Number(number) => sheet.write_number_with_format(
                row,
                self.index,
                number.value,
                &shown_as(number_format(&number).as_deref()),
            ),
            Value::Text(text) => {
                value::check_length(text, at)?;
                sheet.write_string_with_format(row, self.index, text, &text_format(text, format))
            }
        }?;
        Ok(())
    }
}

/// Keeps the zero of 12.50, which Excel would not show.
fn number_format(number: &Number) -> Option<String> {
    let fixed =
        || (1..=6).contains(&number.decimals).then(|| format!("0{}", Number::places(number.decimals)));
    number.format.clone().or_else(fixed)
}

fn text_format(text: &str, mut format: Format) -> Format {
    // Without this, Excel would take the text for a formula or a number once someone edits the cell.
    if text.starts_with(['=', '+', '-', '@']) || text.bytes().all(|byte| byte.is_ascii_digit()) {
        format = format.set_quote_prefix();
    }
    if text.contains('\n') || width(text) >= WIDEST { format.set_text_wrap() } else { format }
}
