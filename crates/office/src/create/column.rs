//! How the values of one column of a new workbook are read and shown.

use rust_xlsxwriter::utility::cell_autofit_width;
use rust_xlsxwriter::{Format, FormatAlign, FormatBorder, FormatUnderline, Url, Worksheet};

use super::markdown::is_web_link;
use super::tables::Entry;
use crate::Result;
use crate::sheet::formula::{self, Calls};
use crate::value::{self, Number, Spelling, Value};
use porchlight_convert::address::Position;

const MAX_LINK_BYTES: usize = 2000;
/// Widths are in digits. Longer text is wrapped.
const NARROWEST: u32 = 12;
const WIDEST: u32 = 60;
const DIGIT_PIXELS: u32 = 7;
/// Keeps a header on the right clear of the filter's button.
const BUTTON_INDENT: u8 = 2;
const PADDING: u32 = 4;

pub struct Column<'t> {
    index: u16,
    /// Each entry with its row.
    entries: Vec<(u32, &'t Entry)>,
    spelling: Spelling,
    formulas: bool,
    /// Like postcodes: all have as many digits, and some start with 0.
    holds_codes: bool,
    holds_figures: bool,
    /// For results of formulas: that of the first number that has one.
    usual_format: Option<String>,
}

impl<'t> Column<'t> {
    pub fn new(index: u16, entries: Vec<(u32, &'t Entry)>, spelling: Spelling, formulas: bool) -> Self {
        let filled = || entries.iter().map(|(_, entry)| entry).filter(|entry| !entry.text.is_empty());
        let texts = || filled().filter(|entry| !entry.is_text).map(|entry| &*entry.text);
        let spelling = spelling.of(texts());
        let is_like = |code: &str, text: &str| text.len() == code.len() && is_digits(text);
        let padded = texts().find(|text| text.len() > 1 && text.starts_with('0'));
        let holds_codes = padded.is_some_and(|code| texts().all(|text| is_like(code, text)));
        let number = |text| match Value::of(text, spelling) {
            Value::Number(number) if !holds_codes => Some(number),
            _ => None,
        };
        let figures = texts().filter(|text| formulas && text.starts_with('=') || number(text).is_some());
        let holds_figures = 2 * figures.count() > filled().count();
        let usual_format =
            texts().take_while(|_| formulas).filter_map(number).find_map(|n| number_format(&n));
        Self { index, entries, spelling, formulas, holds_codes, holds_figures, usual_format }
    }

    /// A column of sums or products of money is money.
    pub fn inherit_format(&mut self, earlier: &[Column]) {
        let first = self.entries.iter().map(|(_, entry)| &entry.text).find(|text| self.is_formula(text));
        let changes_unit =
            |text: &str| text.contains('/') || text.to_uppercase().replace("SUM(", "").contains('(');
        let Some(formula) = first.filter(|text| self.usual_format.is_none() && !changes_unit(text)) else {
            return;
        };
        self.usual_format = formula::own_references(formula).find_map(|reference| {
            earlier
                .get(reference.area().first.column as usize)?
                .usual_format
                .clone()
                .filter(|code| !code.contains('%'))
        });
    }

    /// Writes the column under its name, given with its row. Returns its width.
    pub fn write(&self, sheet: &mut Worksheet, header: Option<(u32, &str)>) -> Result<u32> {
        if let Some((row, name)) = header {
            value::check_length(name, self.address(row))?;
            let format = self.aligned().set_bold().set_font_color(0x1F3864).set_background_color(0xE8ECF3);
            let format = format.set_border_bottom(FormatBorder::Thin).set_border_bottom_color(0x8C98AC);
            let format = if self.holds_figures { format.set_indent(BUTTON_INDENT) } else { format };
            sheet.write_string_with_format(row, self.index, name, &for_text(name, format))?;
        }
        for (row, entry) in &self.entries {
            self.write_entry(sheet, *row, entry)?;
        }
        // A result is not known yet, so a formula gets the room of a large amount.
        let shown = self
            .entries
            .iter()
            .map(|(_, entry)| if self.is_formula(&entry.text) { "$1,000,000.00" } else { &entry.text });
        let width = column_width(shown.chain(header.map(|(_, name)| name)));
        sheet.set_column_width(self.index, width)?;
        Ok(width)
    }

    fn address(&self, row: u32) -> Position {
        Position { row, column: self.index.into() }
    }

    fn is_formula(&self, text: &str) -> bool {
        self.formulas && text.starts_with('=')
    }

    fn aligned(&self) -> Format {
        let format = Format::new().set_align(FormatAlign::Top);
        match self.holds_figures {
            true => format.set_align(FormatAlign::Right),
            // The indent parts it from figures in the column before.
            false => format.set_align(FormatAlign::Left).set_indent(u8::from(self.index > 0)),
        }
    }

    fn write_entry(&self, sheet: &mut Worksheet, row: u32, entry: &Entry) -> Result<()> {
        let (column, text) = (self.index, &*entry.text);
        let mut format = if entry.bold { self.aligned().set_bold() } else { self.aligned() };
        if let Some(url) = entry.link.as_ref().filter(|url| is_web_link(url) && url.len() < MAX_LINK_BYTES)
            && sheet.write_url(row, column, Url::new(url)).is_ok()
        {
            format = format.set_font_color(0x0563C1).set_underline(FormatUnderline::Single);
        }
        if self.is_formula(text) {
            let formula = formula::checked(text, self.address(row))?;
            let format = self.usual_format.iter().fold(format, Format::set_num_format);
            match Calls::of(&formula).needs_array {
                true => {
                    sheet.write_array_formula_with_format(row, column, row, column, formula.as_str(), &format)
                }
                false => sheet.write_formula_with_format(row, column, formula.as_str(), &format),
            }?;
            return Ok(());
        }
        match if entry.is_text { Value::Text(text) } else { Value::of(text, self.spelling) } {
            Value::Empty => return Ok(()),
            Value::Truth(truth) => sheet.write_boolean_with_format(row, column, truth, &format),
            Value::Date(days, code) => {
                sheet.write_number_with_format(row, column, days, &format.set_num_format(code))
            }
            Value::Number(_) if self.holds_codes => {
                sheet.write_string_with_format(row, column, text, &for_text(text, format))
            }
            Value::Number(number) => {
                let format = number_format(&number).iter().fold(format, Format::set_num_format);
                sheet.write_number_with_format(row, column, number.value, &format)
            }
            Value::Text(text) => {
                value::check_length(text, self.address(row))?;
                sheet.write_string_with_format(row, column, text, &for_text(text, format))
            }
        }?;
        Ok(())
    }
}

pub fn column_width<'t>(texts: impl Iterator<Item = &'t str>) -> u32 {
    (texts.map(width).max().unwrap_or(0) + PADDING).clamp(NARROWEST, WIDEST)
}

/// How many lines a text takes once it is wrapped.
pub fn line_count(text: &str) -> u32 {
    // `width` stops measuring at the widest column that Excel has.
    let length = |line: &str| width(line).max(line.chars().count() as u32 * 5 / 6);
    text.lines().map(|line| length(line).div_ceil(WIDEST - PADDING).max(1)).sum()
}

fn width(text: &str) -> u32 {
    text.lines().map(cell_autofit_width).max().unwrap_or(0).div_ceil(DIGIT_PIXELS)
}

fn is_digits(text: &str) -> bool {
    text.bytes().all(|byte| byte.is_ascii_digit())
}

/// Keeps the zero of 12.50, which Excel would not show.
fn number_format(number: &Number) -> Option<String> {
    let fixed =
        || (1..=6).contains(&number.decimals).then(|| format!("0{}", Number::places(number.decimals)));
    number.format.clone().or_else(fixed)
}

fn for_text(text: &str, mut format: Format) -> Format {
    // Without this, Excel would take the text for a formula or a number once someone edits the cell.
    if text.starts_with(['=', '+', '-', '@']) || is_digits(text) {
        format = format.set_quote_prefix();
    }
    if line_count(text) > 1 { format.set_text_wrap() } else { format }
}
