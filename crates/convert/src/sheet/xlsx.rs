//! Excel's XML workbooks, streamed cell by cell.

use std::collections::HashMap;
use std::io::{BufRead, Cursor};

use calamine::{DataRef, Reader, SheetType, SheetVisible};
use memchr::memmem;
use quick_xml::events::{BytesStart, Event};
use roxmltree::Node;

use super::value::{self, Formats};
use super::{Comment, Outcome, Sheet, Tab, Workbook};
use crate::address::Position;
use crate::package::{Package, elements, relationship_id, visible_text};
use crate::{Error, Format};

pub(super) struct Xlsx<'a> {
    reader: calamine::Xlsx<Cursor<&'a [u8]>>,
    package: Package<'a>,
    formats: Formats,
    /// Each sheet's part, by the sheet's name.
    parts: HashMap<String, String>,
    /// The names of those who wrote comments, by id.
    people: HashMap<String, String>,
    awaits_calculation: bool,
}

impl<'a> Xlsx<'a> {
    pub fn open(bytes: &'a [u8]) -> Result<Self, Error> {
        let mut package = Package::open(bytes, Format::Xlsx)?;
        let reader = calamine::Xlsx::new(Cursor::new(bytes)).map_err(|_| Error::damaged(Format::Xlsx))?;
        let main = package.main_part();
        let links: HashMap<_, _> =
            package.relationships(&main).into_iter().map(|link| (link.id, link.part)).collect();
        let part = |sheet: Node| {
            Some((sheet.attribute("name")?.to_owned(), links.get(relationship_id(sheet)?)?.clone()))
        };
        let parts =
            package.xml(&main, |root| elements(root, "sheet").filter_map(part).collect()).unwrap_or_default();

        let person =
            |node: Node| Some((node.attribute("id")?.to_owned(), node.attribute("displayName")?.to_owned()));
        let people_part = package.related(&main, "person").pop().unwrap_or_default();
        let people = package
            .xml(&people_part, |root| root.children().filter_map(person).collect())
            .unwrap_or_default();

        let from_1904 = reader.has_1904_epoch();
        let styles_part = package.related(&main, "styles").pop().unwrap_or_default();
        let formats = package.xml(&styles_part, |root| formats(root, from_1904));
        let formats = formats.unwrap_or_else(|| Formats::new(std::iter::empty(), from_1904));
        let asks = |node: Node| {
            matches!(node.attribute("fullCalcOnLoad"), Some("1" | "true"))
                || matches!(node.attribute("calcCompleted"), Some("0" | "false"))
        };
        let awaits_calculation = package.xml(&main, |root| elements(root, "calcPr").any(asks)) == Some(true);
        Ok(Self { reader, package, formats, parts, people, awaits_calculation })
    }

    fn read_cells(&mut self, name: &str, has_formulas: bool, sheet: &mut Sheet) -> Option<()> {
        let mut has_blanks = false;
        let mut cells = self.reader.worksheet_cells_reader(name).ok()?;
        while let Some((cell, style)) = cells.next_cell_with_style_id().ok()? {
            has_blanks |= *cell.get_value() == DataRef::Empty;
            self.formats.add(sheet, cell.get_position().into(), cell.get_value(), style)?;
        }
        drop(cells);
        if has_formulas && (sheet.wants_formulas() || has_blanks || self.awaits_calculation) {
            let mut cells = self.reader.worksheet_cells_reader(name).ok()?;
            while let Some(cell) = cells.next_cell_with_formula().ok()? {
                let Some(formula) = cell.formula else { continue };
                let result = value::raw(&cell.value);
                // Programs that write workbooks without calculating them leave a blank or a zero.
                let outcome = match (&*result, self.awaits_calculation) {
                    _ if cell.value == DataRef::Empty => Outcome::Missing,
                    ("" | "0", true) => Outcome::Missing,
                    (_, true) => Outcome::Stale,
                    (_, false) => Outcome::Current,
                };
                sheet.add_formula(cell.pos.into(), &formula, &result, outcome)?;
            }
        }
        Some(())
    }

    fn read_comments(&mut self, part: &str, sheet: &mut Sheet) {
        let comment = |node: Node, author: Option<&str>| {
            let (at, text) =
                (Position::parse(node.attribute("ref")?)?, visible_text(elements(node, "text").next()?));
            Some(Comment { at, author: author.unwrap_or_default().to_owned(), text })
        };
        for part in self.package.related(part, "threadedComment") {
            let author = |node: Node| self.people.get(node.attribute("personId")?).map(String::as_str);
            self.package.xml(&part, |root| {
                sheet.comments.extend(root.children().filter_map(|node| comment(node, author(node))));
            });
        }
        for part in self.package.related(part, "comments") {
            self.package.xml(&part, |root| {
                let authors: Vec<&str> =
                    elements(root, "author").map(|node| node.text().unwrap_or_default()).collect();
                let author =
                    |node: Node| authors.get(node.attribute("authorId")?.parse::<usize>().ok()?).copied();
                let notes = elements(root, "comment").filter_map(|node| comment(node, author(node)));
                // Excel repeats each thread as a note for its older versions, signed with the thread's id.
                let has_threads = !sheet.comments.is_empty();
                sheet.comments.extend(notes.filter(|note| !(has_threads && note.author.starts_with("tc="))));
            });
        }
    }

    fn read_drawings(&mut self, part: &str, sheet: &mut Sheet) {
        for part in self.package.related(part, "drawing") {
            self.package.xml(&part, |root| {
                sheet.has_drawings |= elements(root, "chart").chain(elements(root, "pic")).next().is_some();
                sheet.text_boxes.extend(elements(root, "txBody").map(visible_text));
            });
        }
    }
}

impl Workbook for Xlsx<'_> {
    fn tabs(&self) -> Vec<Tab> {
        tabs(self.reader.sheets_metadata())
    }

    fn read(&mut self, index: usize, sheet: &mut Sheet) -> Option<()> {
        let calamine::Sheet { name, typ, .. } = self.reader.sheets_metadata().get(index)?.clone();
        let part = self.parts.get(&name).cloned().unwrap_or_default();
        self.read_comments(&part, sheet);
        self.read_drawings(&part, sheet);
        let marks = [b" hidden=\"1" as &[u8], b" hidden=\"t", b"</f>", b":f>"];
        let found = self.package.reader(&part).map_or([false; 4], |reader| find_any(reader, marks));
        if let (true, Some(reader)) = (found[0] || found[1], self.package.reader(&part)) {
            read_hidden(reader, sheet);
        }
        if typ == SheetType::WorkSheet {
            self.read_cells(&name, found[2] || found[3], sheet)?;
        }
        (!self.package.damaged).then_some(())
    }
}

pub(super) fn tabs(sheets: &[calamine::Sheet]) -> Vec<Tab> {
    sheets
        .iter()
        .map(|sheet| Tab { name: sheet.name.clone(), hidden: sheet.visible != SheetVisible::Visible })
        .collect()
}

fn formats(styles: Node, from_1904: bool) -> Formats {
    let id = |node: Node| node.attribute("numFmtId").and_then(|id| id.parse().ok()).unwrap_or(0);
    let section = |name| elements(styles, name).flat_map(|list| list.children()).filter(Node::is_element);
    let codes: HashMap<u32, &str> =
        section("numFmts").filter_map(|node| Some((id(node), node.attribute("formatCode")?))).collect();
    Formats::new(section("cellXfs").map(id).map(|id| (id, codes.get(&id).copied())), from_1904)
}

/// Which of `marks` occur. Searching is many times faster than parsing, and most sheets have none.
fn find_any<const N: usize>(mut reader: impl BufRead, marks: [&[u8]; N]) -> [bool; N] {
    let overlap = marks.iter().map(|mark| mark.len()).max().unwrap_or(0);
    let (mut found, mut window) = ([false; N], Vec::new());
    while let Ok(chunk @ [_, ..]) = reader.fill_buf() {
        window.drain(..window.len().saturating_sub(overlap));
        window.extend_from_slice(chunk);
        let length = chunk.len();
        reader.consume(length);
        found.iter_mut().zip(marks).for_each(|(found, mark)| *found |= memmem::find(&window, mark).is_some());
    }
    found
}

fn read_hidden(reader: impl BufRead, sheet: &mut Sheet) {
    let value = |tag: &BytesStart, name| Some(tag.try_get_attribute(name).ok()??.value.into_owned());
    let index = |tag: &BytesStart, name| value(tag, name)?.parse::<u32>().ok()?.checked_sub(1);
    let mut reader = quick_xml::Reader::from_reader(reader);
    let mut buffer = Vec::new();
    loop {
        buffer.clear();
        let tag = match reader.read_event_into(&mut buffer) {
            Ok(Event::Start(tag) | Event::Empty(tag)) => tag,
            Ok(Event::Eof) | Err(_) => return,
            Ok(_) => continue,
        };
        let (spans, first, last) = match tag.local_name().as_ref() {
            "row" => (&mut sheet.hidden_rows, "r", "r"),
            "col" => (&mut sheet.hidden_columns, "min", "max"),
            _ => continue,
        };
        if let Some("1" | "true") = value(&tag, "hidden").as_deref()
            && let Some((first, last)) = index(&tag, first).zip(index(&tag, last))
        {
            spans.add(first, last);
        }
    }
}
