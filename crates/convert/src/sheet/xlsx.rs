//! Excel's XML workbooks, streamed cell by cell.

use std::borrow::Cow;
use std::collections::HashMap;
use std::io::{BufRead, Cursor, Read};

use calamine::{DataRef, Reader, SheetType, SheetVisible};
use memchr::memmem;
use quick_xml::events::{BytesStart, Event};
use roxmltree::Node;

use super::rich_text::{self, LOOK_MARKS, RUN_MARK, SYMBOL_MARK};
use super::value::{self, Formats, Style};
use super::{Comment, Outcome, Sheet, Tab, Workbook, calculation, overlay};
use crate::address::{Area, Position};
use crate::package::{Package, child, elements, relationship_id, visible_text};
use crate::{Error, Format};

pub(super) struct Xlsx<'a> {
    reader: calamine::Xlsx<Cursor<Cow<'a, [u8]>>>,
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

        let is_on = |node: Node| matches!(node.attribute("date1904"), Some("1" | "true"));
        let from_1904 = package.xml(&main, |root| child(root, "workbookPr").is_some_and(is_on)) == Some(true);
        let styles_part = package.related(&main, "styles").pop().unwrap_or_default();
        let formats = package.xml(&styles_part, |root| formats(root, from_1904));
        let formats = formats.unwrap_or_else(|| Formats::new(std::iter::empty(), from_1904));
        let awaits_calculation = package
            .xml(&main, |root| elements(root, "calcPr").any(calculation::awaits_calculation))
            == Some(true);
        let strings = package.related(&main, "sharedStrings").pop().unwrap_or_default();
        let scanned = package.reader(&strings).map(Scan::of).unwrap_or_default();
        let marked = scanned.needs_cues(&formats).then(|| with_cues(&mut package, &strings)).flatten();
        let reader = cell_reader(marked.map_or(bytes.into(), Cow::from))
            .ok_or_else(|| Error::damaged(Format::Xlsx))?;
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
}

impl Workbook for Xlsx<'_> {
    fn tabs(&self) -> Vec<Tab> {
        tabs(self.reader.sheets_metadata())
    }

    fn read(&mut self, index: usize, sheet: &mut Sheet) -> Option<()> {
        let calamine::Sheet { name, typ, .. } = self.reader.sheets_metadata().get(index)?.clone();
        let part = self.parts.get(&name).cloned().unwrap_or_default();
        self.read_comments(&part, sheet);
        overlay::read(&mut self.package, &part, sheet);
        let scanned = self.package.reader(&part).map(Scan::of).unwrap_or_default();
        read_marks(scanned.after_cells.as_slice(), sheet);
        if let (true, Some(reader)) = (scanned.has_hidden, self.package.reader(&part)) {
            read_hidden(reader, sheet);
        }
        if scanned.needs_cues(&self.formats) {
            self.reader = cell_reader(with_cues(&mut self.package, &part)?.into())?;
        }
        if typ == SheetType::WorkSheet {
            self.read_cells(&name, scanned.has_formulas, sheet)?;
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
    let fonts: Vec<_> = section("fonts").map(rich_text::look).collect();
    let style = |node: Node| Style {
        format_id: id(node),
        format_code: codes.get(&id(node)).copied(),
        look: node
            .attribute("fontId")
            .and_then(|font| fonts.get(font.parse::<usize>().ok()?))
            .copied()
            .unwrap_or_default(),
    };
    Formats::new(section("cellXfs").map(style), from_1904)
}

fn cell_reader(bytes: Cow<[u8]>) -> Option<calamine::Xlsx<Cursor<Cow<[u8]>>>> {
    calamine::Xlsx::new(Cursor::new(bytes)).ok()
}

/// A copy of the workbook with cues in the texts of `part`, since `calamine` joins their runs.
fn with_cues(package: &mut Package, part: &str) -> Option<Vec<u8>> {
    package.rewrite(part, rich_text::rewrite);
    package.copy(&[])
}

/// What searching a part finds. That is many times faster than parsing it, and most have none of this.
#[derive(Default)]
struct Scan {
    has_hidden: bool,
    has_formulas: bool,
    has_runs: bool,
    has_looks: bool,
    /// Of a sheet, the XML that follows its cells.
    after_cells: Vec<u8>,
}

impl Scan {
    fn of(mut reader: impl BufRead) -> Self {
        const LONGEST_MARK: usize = 16;
        const MAX_AFTER_CELLS: u64 = 64 << 20;
        let (mut scan, mut window) = (Self::default(), Vec::new());
        while let Ok(chunk @ [_, ..]) = reader.fill_buf() {
            window.drain(..window.len().saturating_sub(LONGEST_MARK));
            window.extend_from_slice(chunk);
            let length = chunk.len();
            reader.consume(length);
            let has = |marks: &[&[u8]]| marks.iter().any(|mark| memmem::find(&window, mark).is_some());
            scan.has_hidden = scan.has_hidden || has(&[b" hidden=\"1", b" hidden=\"t"]);
            scan.has_formulas = scan.has_formulas || has(&[b"</f>", b":f>"]);
            scan.has_runs = scan.has_runs || has(&[RUN_MARK]);
            scan.has_looks = scan.has_looks || scan.has_runs && (has(&LOOK_MARKS) || has(&[SYMBOL_MARK]));
            let ends_cells = |at: &usize| {
                window[..*at].rsplit(|byte| *byte == b'<').next().is_some_and(|tag| tag.starts_with(b"/"))
            };
            if let Some(at) = memmem::find_iter(&window, b"sheetData>").find(ends_cells) {
                scan.after_cells = window.split_off(at);
                // What could be read is still of use, and the package knows of the damage.
                let _ = reader.take(MAX_AFTER_CELLS).read_to_end(&mut scan.after_cells);
                break;
            }
        }
        scan
    }

    /// A plain run matters too where its cell may not be plain.
    fn needs_cues(&self, formats: &Formats) -> bool {
        self.has_looks || self.has_runs && formats.has_looks()
    }
}

/// Reads merged cells, headers and footers.
fn read_marks(xml: &[u8], sheet: &mut Sheet) {
    let mut reader = quick_xml::Reader::from_reader(xml);
    while let Ok(event) = reader.read_event() {
        let (Event::Start(tag) | Event::Empty(tag)) = &event else {
            if event == Event::Eof { return } else { continue }
        };
        let place = match tag.local_name().as_ref() {
            "mergeCell" => {
                sheet.merged.extend(
                    tag.try_get_attribute("ref")
                        .ok()
                        .flatten()
                        .and_then(|area| Area::from_reference(&area.value)),
                );
                continue;
            }
            "oddHeader" | "firstHeader" => "header",
            "oddFooter" | "firstFooter" => "footer",
            _ => continue,
        };
        if let (Event::Start(_), Ok(escaped)) = (&event, reader.read_text(tag.name())) {
            overlay::add_margin(sheet, place, &quick_xml::escape::unescape(&escaped).unwrap_or_default());
        }
    }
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
