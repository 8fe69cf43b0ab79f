//! Excel's binary workbooks, XLS and XLSB.
//!
//! `calamine` gives their values but not how they are displayed, so the records that hold number
//! formats, hidden rows and notes are read here. See [MS-XLS] 2.4 and [MS-XLSB] 2.4.

use std::collections::HashMap;
use std::io::Cursor;

use calamine::{Data, DataRef, Reader, SheetType, XlsError};

use super::value::{self, Formats};
use super::{Comment, Outcome, Sheet, Tab, Workbook, xlsx};
use crate::address::Position;
use crate::binary::{self, u16_at, u32_at};
use crate::package::Package;
use crate::{Error, Format};

/// Each cell's index into the workbook's styles.
type Styles = HashMap<Position, usize>;

mod xls {
    pub const FORMULA: u16 = 0x06;
    pub const END: u16 = 0x0A;
    pub const NOTE: u16 = 0x1C;
    pub const CONTINUE: u16 = 0x3C;
    pub const OBJECT: u16 = 0x5D;
    pub const COLUMNS: u16 = 0x7D;
    pub const SHEET: u16 = 0x85;
    pub const NUMBERS: u16 = 0xBD;
    pub const STYLE: u16 = 0xE0;
    pub const OBJECT_TEXT: u16 = 0x1B6;
    pub const NUMBER: u16 = 0x203;
    pub const ROW: u16 = 0x208;
    pub const SHORT_NUMBER: u16 = 0x27E;
    pub const FORMAT: u16 = 0x41E;
    pub const BEGIN: u16 = 0x809;
}

mod xlsb {
    pub const ROW: u32 = 0;
    pub const SHORT_NUMBER: u32 = 2;
    pub const NUMBER: u32 = 5;
    pub const FORMULA: u32 = 9;
    pub const FORMAT: u32 = 44;
    pub const STYLE: u32 = 47;
    pub const COLUMNS: u32 = 60;
    pub const SHEET: u32 = 156;
    pub const BEGIN_CELL_STYLES: u32 = 617;
    pub const BEGIN_COMMENT: u32 = 635;
    pub const COMMENT_TEXT: u32 = 637;
}

pub(super) struct Xls<'a> {
    reader: calamine::Xls<Cursor<&'a [u8]>>,
    stream: Vec<u8>,
    sheet_starts: Vec<usize>,
    formats: Formats,
}

impl<'a> Xls<'a> {
    pub fn open(bytes: &'a [u8]) -> Result<Self, Error> {
        let reader = calamine::Xls::new(Cursor::new(bytes)).map_err(|error| match error {
            XlsError::Password => Error::encrypted(),
            XlsError::CellLimitExceeded { .. } => Error::too_large("a sheet spans too many cells"),
            _ => Error::damaged(Format::Xls),
        })?;
        // Workbooks from before 1997 have no such stream, and show stored values.
        let stream = binary::open(bytes)
            .and_then(|mut file| binary::stream(&mut file, "Workbook"))
            .unwrap_or_default();
        let (mut codes, mut styles, mut sheet_starts) = (HashMap::new(), Vec::new(), Vec::new());
        for (kind, data) in xls_records(&stream) {
            match kind {
                xls::FORMAT => codes.extend(u16_at(data, 0).zip(data.get(4..).and_then(xls_text))),
                xls::STYLE => styles.extend(u16_at(data, 2)),
                xls::SHEET => sheet_starts.extend(u32_at(data, 0).map(|start| start as usize)),
                _ => {}
            }
        }
        let formats = formats(&styles, &codes, reader.has_1904_epoch());
        Ok(Self { reader, stream, sheet_starts, formats })
    }
}

impl Workbook for Xls<'_> {
    fn tabs(&self) -> Vec<Tab> {
        xlsx::tabs(self.reader.sheets_metadata())
    }

    fn read(&mut self, index: usize, sheet: &mut Sheet) -> Option<()> {
        let name = self.reader.sheets_metadata().get(index)?.name.clone();
        let records = self.sheet_starts.get(index).and_then(|start| self.stream.get(*start..));
        let styles = read_xls_sheet(records.unwrap_or_default(), sheet);
        let mut formulas = HashMap::new();
        if let (true, Ok(found)) = (sheet.wants_formulas(), self.reader.worksheet_formula(&name)) {
            formulas.extend(used_cells(&found).map(|(at, formula)| (at, formula.clone())));
        }
        for (at, data) in used_cells(&self.reader.worksheet_range(&name).ok()?) {
            let value = match data {
                Data::Int(number) => DataRef::Int(*number),
                Data::Float(number) => DataRef::Float(*number),
                Data::Bool(truth) => DataRef::Bool(*truth),
                Data::DateTime(moment) => DataRef::DateTime(*moment),
                other => DataRef::String(other.to_string()),
            };
            add(sheet, at, &value, formulas.get(&at), &self.formats, &styles)?;
        }
        Some(())
    }
}

fn used_cells<T: calamine::CellType>(range: &calamine::Range<T>) -> impl Iterator<Item = (Position, &T)> {
    let (top, left) = range.start().unwrap_or_default();
    range
        .used_cells()
        .map(move |(row, column, value)| ((top + row as u32, left + column as u32).into(), value))
}

/// Adds a sheet's notes, text boxes and hidden stretches to `sheet`.
fn read_xls_sheet(stream: &[u8], sheet: &mut Sheet) -> Styles {
    let mut styles = Styles::new();
    let mut object_texts = std::collections::BTreeMap::<u32, String>::new();
    let (mut object, mut characters_left) = (0, 0);
    for (kind, data) in xls_records(stream) {
        let field = |at| u32::from(u16_at(data, at).unwrap_or(0));
        let at = Position { row: field(0), column: field(2) };
        match kind {
            xls::NUMBER | xls::SHORT_NUMBER | xls::FORMULA => drop(styles.insert(at, field(4) as usize)),
            xls::NUMBERS => styles.extend((0..data.len().saturating_sub(6) / 6).map(|index| {
                (Position { column: at.column + index as u32, ..at }, field(4 + 6 * index) as usize)
            })),
            xls::ROW if field(12) & 0x20 != 0 => sheet.hidden_rows.add(at.row, at.row),
            xls::COLUMNS if field(8) & 1 != 0 => sheet.hidden_columns.add(field(0), field(2)),
            xls::BEGIN if field(2) == 0x20 => sheet.has_drawings = true,
            xls::OBJECT => object = field(6),
            xls::OBJECT_TEXT => characters_left = field(10) as usize,
            xls::CONTINUE if characters_left > 0 => {
                let text = xls_text(data).unwrap_or_default();
                characters_left = characters_left.saturating_sub(text.encode_utf16().count());
                object_texts.entry(object).or_default().push_str(&text);
            }
            xls::NOTE => {
                let text = object_texts.remove(&field(6)).unwrap_or_default();
                let author = data.get(10..).and_then(xls_text).unwrap_or_default();
                sheet.comments.push(Comment {
                    at,
                    author: author.chars().take(field(8) as usize).collect(),
                    text,
                });
            }
            _ => {}
        }
    }
    sheet.text_boxes.extend(object_texts.into_values());
    styles
}

/// The records of the part that `stream` starts with, including those of charts inside it.
fn xls_records(mut stream: &[u8]) -> impl Iterator<Item = (u16, &[u8])> {
    let mut depth = 0;
    std::iter::from_fn(move || {
        let (kind, length) = (u16_at(stream, 0)?, usize::from(u16_at(stream, 2)?));
        let record = stream.split_off(..4 + length)?;
        depth += i32::from(kind == xls::BEGIN) - i32::from(kind == xls::END);
        (depth > 0).then_some((kind, &record[4..]))
    })
}

/// A flag that says whether characters take one byte or two, then the characters.
fn xls_text(data: &[u8]) -> Option<String> {
    let (flag, text) = data.split_first()?;
    Some(if flag & 1 == 0 { encoding_rs::mem::decode_latin1(text).into_owned() } else { binary::utf16(text) })
}

pub(super) struct Xlsb<'a> {
    reader: calamine::Xlsb<Cursor<&'a [u8]>>,
    package: Package<'a>,
    /// Each sheet's part, by the sheet's name.
    parts: HashMap<String, String>,
    formats: Formats,
}

impl<'a> Xlsb<'a> {
    pub fn open(bytes: &'a [u8]) -> Result<Self, Error> {
        let mut package = Package::open(bytes, Format::Xlsb)?;
        let reader = calamine::Xlsb::new(Cursor::new(bytes)).map_err(|_| Error::damaged(Format::Xlsb))?;
        let main = package.main_part();
        let links: HashMap<_, _> =
            package.relationships(&main).into_iter().map(|link| (link.id, link.part)).collect();
        let part = |data: &[u8]| {
            let link = xlsb_text(data, 8)?;
            Some((xlsb_text(data, 12 + 2 * link.len())?, links.get(&link)?.clone()))
        };
        let workbook = package.bytes(&main).unwrap_or_default();
        let parts = xlsb_records(&workbook)
            .filter(|(kind, _)| *kind == xlsb::SHEET)
            .filter_map(|(_, data)| part(data));

        let (mut codes, mut styles) = (HashMap::new(), Vec::new());
        let styles_part = package.related(&main, "styles").pop().unwrap_or_default();
        for (kind, data) in xlsb_records(&package.bytes(&styles_part).unwrap_or_default()) {
            match kind {
                xlsb::FORMAT => codes.extend(u16_at(data, 0).zip(xlsb_text(data, 2))),
                xlsb::BEGIN_CELL_STYLES => styles.clear(),
                xlsb::STYLE => styles.extend(u16_at(data, 2)),
                _ => {}
            }
        }
        let formats = formats(&styles, &codes, reader.has_1904_epoch());
        Ok(Self { reader, parts: parts.collect(), package, formats })
    }

    fn read_comments(&mut self, part: &str, sheet: &mut Sheet) {
        for part in self.package.related(part, "comments") {
            let mut at = Position::default();
            for (kind, data) in xlsb_records(&self.package.bytes(&part).unwrap_or_default()) {
                match kind {
                    xlsb::BEGIN_COMMENT => {
                        at = u32_at(data, 4).zip(u32_at(data, 12)).unwrap_or_default().into()
                    }
                    xlsb::COMMENT_TEXT => {
                        sheet.comments.extend(xlsb_text(data, 1).map(|text| Comment {
                            at,
                            author: String::new(),
                            text,
                        }));
                    }
                    _ => {}
                }
            }
        }
    }
}

impl Workbook for Xlsb<'_> {
    fn tabs(&self) -> Vec<Tab> {
        xlsx::tabs(self.reader.sheets_metadata())
    }

    fn read(&mut self, index: usize, sheet: &mut Sheet) -> Option<()> {
        let calamine::Sheet { name, typ, .. } = self.reader.sheets_metadata().get(index)?.clone();
        let part = self.parts.get(&name).cloned().unwrap_or_default();
        self.read_comments(&part, sheet);
        sheet.has_drawings = !self.package.related(&part, "drawing").is_empty();
        if typ != SheetType::WorkSheet {
            return Some(());
        }
        let styles = read_xlsb_sheet(&self.package.bytes(&part).unwrap_or_default(), sheet);
        let mut formulas = HashMap::new();
        if sheet.wants_formulas() {
            let found = self.reader.worksheet_cells_reader(&name).ok()?.formulas().unwrap_or_default();
            formulas.extend(
                found.iter().map(|cell| (Position::from(cell.get_position()), cell.get_value().clone())),
            );
        }
        let mut cells = self.reader.worksheet_cells_reader(&name).ok()?;
        while let Some(cell) = cells.next_cell().ok()? {
            let at = cell.get_position().into();
            add(sheet, at, cell.get_value(), formulas.get(&at), &self.formats, &styles)?;
        }
        (!self.package.damaged).then_some(())
    }
}

/// Adds a sheet's hidden stretches to `sheet`.
fn read_xlsb_sheet(part: &[u8], sheet: &mut Sheet) -> Styles {
    let (mut styles, mut row) = (Styles::new(), 0);
    for (kind, data) in xlsb_records(part) {
        let field = |at| u32_at(data, at).unwrap_or(0);
        match kind {
            xlsb::ROW => {
                row = field(0);
                if field(11) & 0x10 != 0 {
                    sheet.hidden_rows.add(row, row);
                }
            }
            xlsb::COLUMNS if u16_at(data, 16).is_some_and(|flags| flags & 1 != 0) => {
                sheet.hidden_columns.add(field(0), field(4));
            }
            xlsb::SHORT_NUMBER | xlsb::NUMBER | xlsb::FORMULA => {
                styles.insert(Position { row, column: field(0) }, field(4) as usize & 0xFF_FFFF);
            }
            _ => {}
        }
    }
    styles
}

fn xlsb_records(mut part: &[u8]) -> impl Iterator<Item = (u32, &[u8])> {
    /// Seven bits a byte, lowest first; the eighth says that more follow.
    fn number(part: &mut &[u8]) -> Option<u32> {
        let bytes = part.split_off(..=part.iter().take(4).position(|byte| *byte < 0x80)?)?;
        Some(bytes.iter().rfold(0, |number, byte| number << 7 | u32::from(byte & 0x7F)))
    }
    std::iter::from_fn(move || {
        let (kind, length) = (number(&mut part)?, number(&mut part)?);
        Some((kind, part.split_off(..length as usize)?))
    })
}

/// A count of UTF-16 units, then the units.
fn xlsb_text(data: &[u8], at: usize) -> Option<String> {
    data.get(at + 4..)?.get(..2 * u32_at(data, at)? as usize).map(binary::utf16)
}

fn formats(styles: &[u16], codes: &HashMap<u16, String>, from_1904: bool) -> Formats {
    Formats::new(styles.iter().map(|id| (u32::from(*id), codes.get(id).map(String::as_str))), from_1904)
}

fn add(
    sheet: &mut Sheet,
    at: Position,
    stored: &DataRef,
    formula: Option<&String>,
    formats: &Formats,
    styles: &Styles,
) -> Option<()> {
    formats.add(sheet, at, stored, styles.get(&at).copied().unwrap_or(usize::MAX))?;
    match formula.filter(|formula| !formula.is_empty()) {
        Some(formula) => sheet.add_formula(at, formula, &value::raw(stored), Outcome::Current),
        None => Some(()),
    }
}
