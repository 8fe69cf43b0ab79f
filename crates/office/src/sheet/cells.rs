//! The XML of one cell.

use std::collections::BTreeMap;

use regex::Regex;
use rust_xlsxwriter::Workbook;

use super::styles::Styles;
use super::{formula, grid};
use crate::package::Package;
use crate::value::{self, Spelling, Value};
use crate::{Cell, Error, Result, xml};
use porchlight_convert::address::Position;

const DAYS_FROM_1900_TO_1904: f64 = 1462.0;

pub enum Content {
    Typed(String),
    /// In the spelling that files use, but for the prefixes of newer functions.
    Formula(String),
    /// An `f` element.
    StoredFormula(String),
    /// The content of an `is` element, and its text.
    Rich {
        runs: String,
        text: String,
    },
}

impl Content {
    pub fn of(cell: &Cell, at: Position) -> Result<Self> {
        match cell {
            Cell::Typed(text) => value::check_length(text, at).map(|()| Self::Typed(xml::storable(text))),
            Cell::Formula(typed) => formula::checked(typed, at).map(Self::Formula),
        }
    }

    pub fn is_empty(&self) -> bool {
        matches!(self, Self::Typed(text) if text.trim().is_empty())
    }
}

pub struct Write {
    pub content: Content,
    /// Takes the place of the style that the cell has.
    pub style: Option<u32>,
    /// The names of a table's columns are text, even if they are years.
    pub as_text: bool,
}

impl Write {
    pub fn new(content: Content) -> Self {
        Self { content, style: None, as_text: false }
    }

    /// `style` is what the cell has now, of its own or from its row or column.
    pub fn to_xml(&self, at: Position, style: u32, styles: &mut Styles, counts_from_1904: bool) -> String {
        let mut style = self.style.unwrap_or(style);
        let inline = |runs: &str| (r#" t="inlineStr""#, format!("<is>{runs}</is>"));
        let number = |number: f64| ("", format!("<v>{number}</v>"));
        let (kind, content) = match &self.content {
            Content::Formula(formula) => ("", formula_element(formula)),
            Content::StoredFormula(element) => ("", element.clone()),
            Content::Rich { runs, .. } => inline(runs),
            Content::Typed(text) => match Value::of(text, Spelling::ENGLISH) {
                Value::Empty => ("", String::new()),
                Value::Text(text) => inline(&text_element(text)),
                _ if self.as_text || styles.is_text(style) => inline(&text_element(text)),
                Value::Truth(truth) => (r#" t="b""#, format!("<v>{}</v>", u8::from(truth))),
                Value::Number(found) => {
                    style = styles.for_number(style, found.format.as_deref());
                    number(found.value)
                }
                Value::Date(days, format) => {
                    let days =
                        if counts_from_1904 && days >= 1.0 { days - DAYS_FROM_1900_TO_1904 } else { days };
                    if days < 0.0 {
                        inline(&text_element(text))
                    } else {
                        style = styles.for_date(style, format);
                        number(days)
                    }
                }
            },
        };
        let style = if style == 0 { String::new() } else { format!(r#" s="{style}""#) };
        format!(r#"<c r="{at}"{style}{kind}>{content}</c>"#)
    }
}

pub fn formula_element(formula: &str) -> String {
    format!("<f>{}</f>", xml::escape(formula))
}

/// Excel reads `_x0041_` as the letter A, unless its first underscore is itself written that way.
pub fn text_element(text: &str) -> String {
    static CODE: std::sync::LazyLock<Regex> =
        std::sync::LazyLock::new(|| Regex::new("_x[[:xdigit:]]{4}_").expect("the pattern is fixed"));
    format!(r#"<t xml:space="preserve">{}</t>"#, xml::escape(&CODE.replace_all(text, "_x005F$0")))
}

/// Functions newer than 2007 are stored under prefixed names. The writer of new workbooks keeps the list
/// to itself, so the formulas go into a scratch workbook and are read back.
pub fn store_formulas(writes: &mut BTreeMap<Position, Write>) -> Result<()> {
    let (mut scratch, mut any) = (Workbook::new(), false);
    let sheet = scratch.add_worksheet();
    for (at, write) in writes.iter() {
        if let Content::Formula(formula) = &write.content {
            sheet.write_formula(at.row, at.column as u16, formula.as_str())?;
            any = true;
        }
    }
    if !any {
        return Ok(());
    }
    let bytes = scratch.save_to_buffer()?;
    let (mut package, _) = Package::open(&bytes)?;
    let part = package.related_to_main("worksheet").pop().ok_or_else(Error::damaged)?;
    package.read(&part, |sheet| {
        for stored in grid::formulas(sheet) {
            writes
                .entry(stored.at)
                .and_modify(|write| write.content = Content::StoredFormula(xml::source(stored.node).into()));
        }
        Ok(())
    })
}
