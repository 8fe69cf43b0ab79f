//! OpenDocument spreadsheets. They store each cell's displayed text, which `calamine` does not give.

use std::collections::HashSet;

use quick_xml::XmlVersion;
use quick_xml::events::{BytesRef, BytesStart, Event};

use super::{Comment, Outcome, Sheet, Tab, Workbook};
use crate::address::Position;
use crate::package::{Package, elements};
use crate::{Error, Format};

const CONTENT: &str = "content.xml";
const MAX_COLUMNS: u32 = 16_384;

pub(super) struct Ods<'a> {
    package: Package<'a>,
    /// Each tab, and the byte of the content at which it starts.
    tabs: Vec<(Tab, u64)>,
}

impl<'a> Ods<'a> {
    pub fn open(bytes: &'a [u8]) -> Result<Self, Error> {
        let mut package = Package::open(bytes, Format::Ods)?;
        if package.xml("META-INF/manifest.xml", |root| elements(root, "encryption-data").count() > 0)
            == Some(true)
        {
            return Err(Error::encrypted());
        }
        let tabs = find_tabs(&mut package)
            .filter(|tabs| !tabs.is_empty())
            .ok_or_else(|| Error::damaged(Format::Ods))?;
        Ok(Self { package, tabs })
    }
}

fn find_tabs(package: &mut Package) -> Option<Vec<(Tab, u64)>> {
    let mut reader = quick_xml::Reader::from_reader(package.reader(CONTENT)?);
    let (mut tabs, mut hidden_styles, mut style, mut buffer) = (Vec::new(), HashSet::new(), None, Vec::new());
    loop {
        buffer.clear();
        let tag = match reader.read_event_into(&mut buffer) {
            Ok(Event::Start(tag) | Event::Empty(tag)) => tag,
            Ok(Event::Eof) | Err(_) => return Some(tabs),
            Ok(_) => continue,
        };
        match tag.local_name().as_ref() {
            "style" => style = attribute(&tag, "name"),
            "table-properties" if attribute(&tag, "display").as_deref() == Some("false") => {
                hidden_styles.extend(style.take());
            }
            "table" => {
                let hidden =
                    attribute(&tag, "style-name").is_some_and(|style| hidden_styles.contains(&style));
                tabs.extend(
                    attribute(&tag, "name").map(|name| (Tab { name, hidden }, reader.buffer_position())),
                );
            }
            _ => {}
        }
    }
}

impl Workbook for Ods<'_> {
    fn tabs(&self) -> Vec<Tab> {
        self.tabs.iter().map(|(tab, _)| tab.clone()).collect()
    }

    fn read(&mut self, index: usize, sheet: &mut Sheet) -> Option<()> {
        let intact = !self.package.damaged;
        let mut content = self.package.reader(CONTENT)?;
        std::io::copy(&mut std::io::Read::take(&mut content, self.tabs.get(index)?.1), &mut std::io::sink())
            .ok()?;
        let mut reader = quick_xml::Reader::from_reader(content);
        reader.config_mut().expand_empty_elements = true;
        reader.config_mut().allow_unmatched_ends = true;
        let (mut walk, mut buffer) = (Walk::default(), Vec::new());
        loop {
            buffer.clear();
            match reader.read_event_into(&mut buffer).ok()? {
                Event::Start(tag) => walk.open(&tag, sheet),
                Event::End(tag) if tag.local_name().as_ref() == "table" => return intact.then_some(()),
                Event::End(tag) => walk.close(tag.local_name().as_ref(), sheet)?,
                Event::Text(text) => walk.write(&text.xml10_content()),
                Event::GeneralRef(reference) => walk.write(&resolve(&reference)?),
                Event::Eof => return None,
                _ => {}
            }
        }
    }
}

/// Where the reader is in one table.
#[derive(Default)]
struct Walk {
    at: Position,
    declared_columns: u32,
    row_repeats: u32,
    cell_repeats: u32,
    /// The filled cells of this row, kept until it is known to be complete.
    row: Vec<(u32, u32, Cell)>,
    number: Option<f64>,
    stored: Option<String>,
    has_value_type: bool,
    formula: Option<String>,
    text: String,
    /// The text of the comment or drawing being read, which is not the cell's own.
    aside: Option<String>,
    open_paragraphs: u32,
}

struct Cell {
    text: String,
    number: Option<f64>,
    formula: Option<(String, Outcome)>,
}

impl Walk {
    fn open(&mut self, tag: &BytesStart, sheet: &mut Sheet) {
        let count =
            |name| attribute(tag, name).and_then(|count| count.parse::<u32>().ok()).unwrap_or(1).max(1);
        let is_hidden = || attribute(tag, "visibility").is_some_and(|visibility| visibility != "visible");
        match tag.local_name().as_ref() {
            "table-column" => {
                let first = self.declared_columns;
                self.declared_columns = first.saturating_add(count("number-columns-repeated"));
                if is_hidden() {
                    sheet.hidden_columns.add(first, self.declared_columns - 1);
                }
            }
            "table-row" => {
                self.row_repeats = count("number-rows-repeated");
                if is_hidden() {
                    sheet.hidden_rows.add(self.at.row, self.at.row.saturating_add(self.row_repeats - 1));
                }
            }
            "table-cell" | "covered-table-cell" => {
                self.cell_repeats = count("number-columns-repeated");
                let stored = ["value", "date-value", "time-value", "boolean-value"];
                self.stored = stored.into_iter().find_map(|name| attribute(tag, name));
                self.number = attribute(tag, "value").and_then(|number| number.parse().ok());
                self.has_value_type = attribute(tag, "value-type").is_some();
                self.formula = attribute(tag, "formula");
            }
            "annotation" | "frame" | "custom-shape" => self.aside = Some(String::new()),
            "image" | "object" => sheet.has_drawings = true,
            "p" | "h" => self.open_paragraphs += 1,
            "s" | "tab" => self.write(" "),
            "line-break" => self.write("\n"),
            _ => {}
        }
    }

    /// `None` once the sheet can hold no more.
    fn close(&mut self, name: &str, sheet: &mut Sheet) -> Option<()> {
        match name {
            "p" | "h" => {
                self.write("\n");
                self.open_paragraphs = self.open_paragraphs.saturating_sub(1);
            }
            "annotation" => {
                sheet.comments.extend(self.aside.take().map(|text| Comment {
                    at: self.at,
                    author: String::new(),
                    text,
                }));
            }
            "frame" | "custom-shape" => {
                sheet.text_boxes.extend(self.aside.take().map(|text| text.trim().to_owned()))
            }
            "table-cell" | "covered-table-cell" => {
                let (cell, first) = (self.take_cell(sheet.raw), self.at.column);
                self.at.column = first.saturating_add(self.cell_repeats).min(MAX_COLUMNS);
                if (!cell.text.is_empty() || cell.formula.is_some()) && first < self.at.column {
                    self.row.push((first, self.at.column, cell));
                }
            }
            "table-row" => {
                let rows = self.at.row..self.at.row.saturating_add(self.row_repeats);
                self.at = Position { row: rows.end, column: 0 };
                for (first, end, cell) in self.row.drain(..) {
                    for at in
                        rows.clone().flat_map(|row| (first..end).map(move |column| Position { row, column }))
                    {
                        sheet.add(at, &cell.text, cell.number)?;
                        if let Some((formula, outcome)) = &cell.formula {
                            sheet.add_formula(at, formula, &cell.text, *outcome)?;
                        }
                    }
                }
            }
            _ => {}
        }
        Some(())
    }

    fn write(&mut self, text: &str) {
        if self.open_paragraphs > 0 {
            self.aside.as_mut().unwrap_or(&mut self.text).push_str(text);
        }
    }

    fn take_cell(&mut self, raw: bool) -> Cell {
        let displayed = std::mem::take(&mut self.text).trim().to_owned();
        // A column too narrow for its number is saved as "###".
        let is_lost = displayed.bytes().all(|byte| byte == b'#');
        let outcome = if self.stored.is_none() && !self.has_value_type && displayed.is_empty() {
            Outcome::Missing
        } else {
            Outcome::Current
        };
        let text = self.stored.take().filter(|_| raw || is_lost).unwrap_or(displayed);
        // A formula opens with the name of its language, as in "of:=SUM([.A1:.A3])".
        let body = |formula: String| formula.split_once('=').map_or(&*formula, |(_, body)| body).to_owned();
        Cell {
            text,
            number: self.number,
            formula: self.formula.take().map(|formula| (body(formula), outcome)),
        }
    }
}

fn attribute(tag: &BytesStart, name: &str) -> Option<String> {
    let found = tag
        .attributes()
        .with_checks(false)
        .flatten()
        .find(|found| found.key.local_name().as_ref() == name)?;
    Some(found.normalized_value(XmlVersion::default()).ok()?.into_owned())
}

fn resolve(reference: &BytesRef) -> Option<String> {
    let named = || quick_xml::escape::resolve_predefined_entity(&reference.xml10_content()).map(String::from);
    reference.resolve_char_ref().ok()?.map(String::from).or_else(named)
}
