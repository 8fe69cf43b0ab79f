//! OpenDocument spreadsheets. They store each cell's displayed text, which `calamine` does not give.

use std::collections::{HashMap, HashSet};
use std::io::Read;

use jiff::civil::DateTime;
use quick_xml::XmlVersion;
use quick_xml::events::{BytesRef, BytesStart, Event};

use super::number_format::looks_like_a_gain;
use super::{Comment, Control, Outcome, Sheet, Tab, Workbook};
use crate::address::{Area, Position};
use crate::look::{Look, is_cue};
use crate::office::odf::{Styles, controls};
use crate::package::{self, Package, elements};
use crate::{Error, Format};

const CONTENT: &str = "content.xml";
const MAX_COLUMNS: u32 = 16_384;

pub(super) struct Ods<'a> {
    package: Package<'a>,
    /// Each tab, and the byte of the content at which it starts.
    tabs: Vec<(Tab, u64)>,
    styles: Styles,
    /// The content up to its body, in which a piece of the body can be parsed as a tree.
    head: String,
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
        let mut head = String::new();
        package.reader(CONTENT).and_then(|content| content.take(tabs[0].1).read_to_string(&mut head).ok());
        head.truncate(head.find("<office:body").unwrap_or(0));
        let mut styles = Styles::default();
        package.xml("styles.xml", |root| styles.add(root));
        with_tree(&head, "", |root| styles.add(root));
        Ok(Self { package, tabs, styles, head })
    }
}

fn with_tree(head: &str, piece: &str, read: impl FnOnce(roxmltree::Node)) {
    if let Ok(tree) = roxmltree::Document::parse(&format!("{head}{piece}</office:document-content>")) {
        read(tree.root_element());
    }
}

/// What each control of the `office:forms` that `reader` has just entered shows, by its id.
fn read_forms(
    reader: &mut quick_xml::Reader<impl std::io::BufRead>,
    head: &str,
) -> Option<HashMap<String, String>> {
    let (mut copy, mut buffer, mut shown) = (quick_xml::Writer::new(Vec::new()), Vec::new(), HashMap::new());
    loop {
        match reader.read_event_into(&mut buffer).ok()? {
            Event::End(tag) if tag.local_name().as_ref() == "forms" => break,
            Event::Eof => return None,
            event => copy.write_event(event).ok()?,
        }
    }
    with_tree(head, &String::from_utf8_lossy(copy.get_ref()), |root| {
        let control = |node| Some((package::attribute(node, "id")?.to_owned(), controls::shown(node)?));
        shown.extend(elements(root, "form").flat_map(|form| form.children()).filter_map(control));
    });
    Some(shown)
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
        std::io::copy(&mut content.by_ref().take(self.tabs.get(index)?.1), &mut std::io::sink()).ok()?;
        let mut reader = quick_xml::Reader::from_reader(content);
        reader.config_mut().expand_empty_elements = true;
        reader.config_mut().allow_unmatched_ends = true;
        let (mut walk, mut buffer) = (Walk::default(), Vec::new());
        loop {
            buffer.clear();
            match reader.read_event_into(&mut buffer).ok()? {
                Event::Start(tag) if tag.local_name().as_ref() == "forms" => {
                    walk.controls = read_forms(&mut reader, &self.head)?
                }
                Event::Start(tag) => walk.open(&tag, &self.styles, sheet),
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
    /// The look of the cells in each stretch of columns, by where it ends.
    column_looks: Vec<(u32, Look)>,
    row_look: Option<Look>,
    /// That of the cell, then of each span that is open in it.
    looks: Vec<Look>,
    controls: HashMap<String, String>,
}

struct Cell {
    text: String,
    number: Option<f64>,
    date: Option<DateTime>,
    formula: Option<(String, Outcome)>,
}

impl Walk {
    fn open(&mut self, tag: &BytesStart, styles: &Styles, sheet: &mut Sheet) {
        let count =
            |name| attribute(tag, name).and_then(|count| count.parse::<u32>().ok()).unwrap_or(1).max(1);
        let is_hidden = || attribute(tag, "visibility").is_some_and(|visibility| visibility != "visible");
        let look = |name, outer| attribute(tag, name).map(|style| styles.look(Some(&style), outer));
        match tag.local_name().as_ref() {
            "table-column" => {
                let first = self.declared_columns;
                self.declared_columns = first.saturating_add(count("number-columns-repeated"));
                self.column_looks.push((
                    self.declared_columns,
                    look("default-cell-style-name", Look::default()).unwrap_or_default(),
                ));
                if is_hidden() {
                    sheet.hidden_columns.add(first, self.declared_columns - 1);
                }
            }
            "table-row" => {
                self.row_repeats = count("number-rows-repeated");
                self.row_look = look("default-cell-style-name", Look::default());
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
                let column = self
                    .column_looks
                    .get(self.column_looks.partition_point(|(end, _)| *end <= self.at.column));
                self.looks.clear();
                self.looks.extend(
                    look("style-name", Look::default()).or(self.row_look).or(column.map(|(_, look)| *look)),
                );
                let last = Position {
                    row: self.at.row.saturating_add(count("number-rows-spanned") - 1),
                    column: self.at.column.saturating_add(count("number-columns-spanned") - 1),
                };
                sheet.merged.extend((last != self.at).then_some(Area { first: self.at, last }));
            }
            "span" => {
                let outer = self.looks.last().copied().filter(|_| self.aside.is_none()).unwrap_or_default();
                self.looks.push(look("style-name", outer).unwrap_or(outer));
            }
            "control" => {
                let shown = attribute(tag, "control").and_then(|id| self.controls.remove(&id));
                // One that is tied to the page stands before the rows.
                let at = (self.row_repeats > 0).then_some(self.at);
                sheet.controls.extend(shown.map(|shown| Control { at, shown, choice: None }));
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
            "span" => drop(self.looks.pop()),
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
                        sheet.add_date(at, || cell.date);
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
            let is_plain_aside = self.aside.is_some() && self.looks.len() < 2;
            let look = self.looks.last().copied().filter(|_| !is_plain_aside).unwrap_or_default();
            self.aside.as_mut().unwrap_or(&mut self.text).push_str(&look.apply(text));
        }
    }

    fn take_cell(&mut self, raw: bool) -> Cell {
        let displayed = std::mem::take(&mut self.text).trim().to_owned();
        // A column too narrow for its number is saved as "###".
        let is_lost = displayed.chars().all(|c| c == '#' || is_cue(c));
        let outcome = if self.stored.is_none() && !self.has_value_type && displayed.is_empty() {
            Outcome::Missing
        } else {
            Outcome::Current
        };
        let date =
            self.stored.as_deref().filter(|_| self.number.is_none()).and_then(|date| date.parse().ok());
        let mut text = self.stored.take().filter(|_| raw || is_lost).unwrap_or(displayed);
        if self.number.is_some_and(|number| number < 0.0) && looks_like_a_gain(&text) {
            text.insert(0, '-');
        }
        // A formula opens with the name of its language, as in "of:=SUM([.A1:.A3])".
        let body = |formula: String| formula.split_once('=').map_or(&*formula, |(_, body)| body).to_owned();
        Cell {
            text,
            date,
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
