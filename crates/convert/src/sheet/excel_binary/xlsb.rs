//! The binary workbooks of Excel 2007 and later.

use std::collections::HashMap;
use std::io::Cursor;

use calamine::{Reader, SheetType};

use super::{CellRecords, StyleRecords, area};
use crate::address::Position;
use crate::binary::{self, u16_at, u32_at};
use crate::package::Package;
use crate::sheet::value::Formats;
use crate::sheet::{Comment, Sheet, Tab, Workbook, overlay, xlsx};
use crate::{Error, Format};

const ROW: u32 = 0;
const FIRST_CELL: u32 = 2;
const SHARED_TEXT_CELL: u32 = 7;
const LAST_CELL: u32 = 11;
const SHARED_TEXT: u32 = 19;
const FONT: u32 = 43;
const FORMAT: u32 = 44;
const STYLE: u32 = 47;
const COLUMNS: u32 = 60;
const SHEET: u32 = 156;
const MERGED: u32 = 176;
const BEGIN_CELL_STYLES: u32 = 617;
const BEGIN_COMMENT: u32 = 635;
const COMMENT_TEXT: u32 = 637;

pub struct Xlsb<'a> {
    reader: calamine::Xlsb<Cursor<&'a [u8]>>,
    package: Package<'a>,
    /// Each sheet's part, by the sheet's name.
    parts: HashMap<String, String>,
    styles: StyleRecords,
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
            let link = text(data, 8)?;
            Some((text(data, 12 + 2 * link.len())?, links.get(&link)?.clone()))
        };
        let workbook = package.bytes(&main).unwrap_or_default();
        let parts = records(&workbook).filter(|(kind, _)| *kind == SHEET).filter_map(|(_, data)| part(data));

        let styles = read_styles(&mut package, &main);
        let formats = styles.formats(reader.has_1904_epoch());
        Ok(Self { reader, parts: parts.collect(), package, styles, formats })
    }

    fn read_comments(&mut self, part: &str, sheet: &mut Sheet) {
        for part in self.package.related(part, "comments") {
            let mut at = Position::default();
            for (kind, data) in records(&self.package.bytes(&part).unwrap_or_default()) {
                match kind {
                    BEGIN_COMMENT => at = u32_at(data, 4).zip(u32_at(data, 12)).unwrap_or_default().into(),
                    COMMENT_TEXT => {
                        sheet.comments.extend(text(data, 1).map(|text| Comment {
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
        overlay::read(&mut self.package, &part, sheet);
        if typ != SheetType::WorkSheet {
            return Some(());
        }
        let mut known = read_sheet(&self.package.bytes(&part).unwrap_or_default(), &self.styles, sheet);
        if sheet.wants_formulas() {
            let found = self.reader.worksheet_cells_reader(&name).ok()?.formulas().unwrap_or_default();
            known.formulas.extend(
                found.iter().map(|cell| (Position::from(cell.get_position()), cell.get_value().clone())),
            );
        }
        let mut cells = self.reader.worksheet_cells_reader(&name).ok()?;
        while let Some(cell) = cells.next_cell().ok()? {
            let at = cell.get_position().into();
            known.add(sheet, at, cell.get_value(), &self.formats)?;
        }
        (!self.package.damaged).then_some(())
    }
}

fn read_styles(package: &mut Package, main: &str) -> StyleRecords {
    let mut part =
        |kind| package.related(main, kind).pop().and_then(|part| package.bytes(&part)).unwrap_or_default();
    let mut styles = StyleRecords::default();
    for (kind, data) in records(&part("styles")) {
        match kind {
            FONT => styles.add_font(data, 6, text(data, 21)),
            FORMAT => styles.codes.extend(u16_at(data, 0).zip(text(data, 2))),
            BEGIN_CELL_STYLES => styles.styles.clear(),
            STYLE => styles.styles.extend(u16_at(data, 4).zip(u16_at(data, 2))),
            _ => {}
        }
    }
    for (index, (_, data)) in
        (0..).zip(records(&part("sharedStrings")).filter(|(kind, _)| *kind == SHARED_TEXT))
    {
        let has_runs = data.first().is_some_and(|flags| flags & 1 != 0);
        let Some(text) = has_runs.then(|| text(data, 1)).flatten() else { continue };
        let units: Vec<u16> = text.encode_utf16().collect();
        let count_at = 5 + 2 * units.len();
        let runs =
            u32_at(data, count_at).and_then(|count| data.get(count_at + 4..)?.get(..4 * count as usize));
        styles.add_rich_text(index, &units, runs.unwrap_or_default());
    }
    styles
}

/// Adds a sheet's hidden stretches and merged cells to `sheet`.
fn read_sheet<'a>(part: &[u8], styles: &'a StyleRecords, sheet: &mut Sheet) -> CellRecords<'a> {
    let (mut cells, mut row) = (CellRecords::default(), 0);
    for (kind, data) in records(part) {
        let field = |at| u32_at(data, at).unwrap_or(0);
        match kind {
            ROW => {
                row = field(0);
                if field(11) & 0x10 != 0 {
                    sheet.hidden_rows.add(row, row);
                }
            }
            COLUMNS if u16_at(data, 16).is_some_and(|flags| flags & 1 != 0) => {
                sheet.hidden_columns.add(field(0), field(4));
            }
            MERGED => sheet.merged.push(area(field(0), field(4), field(8), field(12))),
            FIRST_CELL..=LAST_CELL => {
                let at = Position { row, column: field(0) };
                cells.styles.insert(at, field(4) as usize & 0xFF_FFFF);
                let rich = styles.rich_texts.get(&field(8)).filter(|_| kind == SHARED_TEXT_CELL);
                cells.rich_texts.extend(rich.map(|text| (at, text.as_str())));
            }
            _ => {}
        }
    }
    cells
}

fn records(mut part: &[u8]) -> impl Iterator<Item = (u32, &[u8])> {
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
fn text(data: &[u8], at: usize) -> Option<String> {
    data.get(at + 4..)?.get(..2 * u32_at(data, at)? as usize).map(binary::utf16)
}
