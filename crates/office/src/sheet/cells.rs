//! The XML of one cell.

use std::collections::BTreeMap;

use roxmltree::Node;
use rust_xlsxwriter::Workbook;

use super::formula::Calls;
use super::styles::{Restyling, Styles};
use super::{formula, grid, stored};
use crate::package::Package;
use crate::value::{self, Spelling, Value};
use crate::{Cell, Error, Result, xml};
use porchlight_convert::address::{Axis, COLUMNS, Position, ROWS};

const DAYS_FROM_1900_TO_1904: f64 = 1462.0;

#[derive(Clone)]
pub enum Content {
    /// What the cell holds already.
    Kept,
    /// What another cell held, as its attributes and its children.
    Moved {
        attributes: String,
        children: String,
    },
    Typed(String),
    /// In the spelling that files use, but for the prefixes of newer functions.
    Formula(String),
    /// An `f` element, and the formula in it.
    StoredFormula {
        element: String,
        text: String,
    },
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

    /// A formula that is in the spelling of files already.
    pub fn stored_formula(text: String) -> Self {
        Self::StoredFormula { element: formula_element(&text), text }
    }

    pub fn is_empty(&self) -> bool {
        matches!(self, Self::Typed(text) if text.trim().is_empty())
    }

    /// Whether the caller gave it.
    pub fn is_typed(&self) -> bool {
        !matches!(self, Self::Kept | Self::Moved { .. })
    }
}

pub struct Write {
    pub content: Content,
    /// Takes the place of the style that the cell has.
    pub style: Option<u32>,
    pub restyling: Restyling,
    /// The names of a table's columns are text, even if they are years.
    pub as_text: bool,
}

impl Write {
    pub fn new(content: Content) -> Self {
        Self { content, style: None, restyling: Restyling::default(), as_text: false }
    }

    /// `style` is what the cell has now, of its own or from its row or column.
    pub fn to_xml(
        &self,
        (at, old): (Position, Option<Node>),
        style: u32,
        styles: &mut Styles,
        counts_from_1904: bool,
    ) -> String {
        let mut style = styles.restyled(self.style.unwrap_or(style), self.restyling);
        let inline = |runs: &str| (r#" t="inlineStr""#, format!("<is>{runs}</is>"));
        let number = |number: f64| ("", format!("<v>{number}</v>"));
        let (kind, content) = match &self.content {
            Content::Kept => match old {
                Some(old) => {
                    let start =
                        xml::start_tag(old, &[("r", Some(&at.to_string())), ("s", Some(&style.to_string()))]);
                    return start + &xml::children_except(Some(old), &[]) + &xml::end_tag(old);
                }
                None => ("", String::new()),
            },
            Content::Moved { attributes, children } => (&**attributes, children.clone()),
            Content::Formula(formula) => ("", formula_element(formula)),
            Content::StoredFormula { element, .. } => ("", element.clone()),
            Content::Rich { runs, .. } => inline(runs),
            Content::Typed(text) => match Value::of(text, Spelling::of_lone(text)) {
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
        // A format that was asked for wins over the one that the value was typed in.
        let style = styles.restyled(style, self.restyling);
        let style = if style == 0 { String::new() } else { format!(r#" s="{style}""#) };
        format!(r#"<c r="{at}"{style}{kind}>{content}</c>"#)
    }
}

/// The cells of some rows, or of some columns, from `first` on. Empty ones are left out.
pub fn writes_for(lines: &[Vec<Cell>], axis: Axis, first: Position) -> Result<BTreeMap<Position, Write>> {
    let fits = |axis: Axis, count: usize| axis.of(first) as usize + count <= axis.limit() as usize;
    if !fits(axis, lines.len()) || !lines.iter().all(|line| fits(axis.across(), line.len())) {
        return Err(too_many_lines());
    }
    let mut writes = BTreeMap::new();
    for (line, cells) in (axis.of(first)..).zip(lines) {
        for (across, cell) in (axis.across().of(first)..).zip(cells) {
            let at = axis.across().moved_to(axis.moved_to(first, line), across);
            writes.insert(at, Write::new(Content::of(cell, at)?));
        }
    }
    writes.retain(|_, write| !write.content.is_empty());
    Ok(writes)
}

pub fn too_many_lines() -> Error {
    Error::too_large(&format!("The sheet would have more than {ROWS} rows or {COLUMNS} columns"))
}

pub fn formula_element(formula: &str) -> String {
    format!("<f>{}</f>", xml::escape(formula))
}

fn text_element(text: &str) -> String {
    format!(r#"<t xml:space="preserve">{}</t>"#, stored::encoded(text))
}

/// Functions newer than 2007 are stored under prefixed names. The writer of new workbooks keeps the list
/// to itself, so the formulas go into a scratch workbook and are read back.
pub fn store_formulas(writes: &mut BTreeMap<Position, Write>) -> Result<()> {
    let (mut scratch, mut any) = (Workbook::new(), false);
    let sheet = scratch.add_worksheet();
    for (at, write) in writes.iter() {
        if let Content::Formula(formula) = &write.content {
            let (row, column) = (at.row, at.column as u16);
            match Calls::of(formula).needs_array {
                true => sheet.write_array_formula(row, column, row, column, formula.as_str()),
                false => sheet.write_formula(row, column, formula.as_str()),
            }?;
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
            let content =
                Content::StoredFormula { element: xml::source(stored.node).into(), text: stored.text };
            writes.entry(stored.at).and_modify(|write| write.content = content);
        }
        Ok(())
    })
}
