//! The workbooks of Excel 97 to 2003.

use std::io::Cursor;

use calamine::{Data, DataRef, Reader, XlsError};

use super::xls_objects::Objects;
use super::xls_records::{self as record, SharedTexts, records, text};
use super::{CellRecords, StyleRecords, area};
use crate::address::Position;
use crate::binary::{self, u16_at, u32_at};
use crate::look::Look;
use crate::sheet::value::Formats;
use crate::sheet::{Sheet, Tab, Workbook, overlay, xlsx};
use crate::{Error, Format};

/// No font has this index.
const SKIPPED_FONT: usize = 4;

pub struct Xls<'a> {
    reader: calamine::Xls<Cursor<&'a [u8]>>,
    stream: Vec<u8>,
    sheet_starts: Vec<usize>,
    styles: StyleRecords,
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
        let (mut styles, mut sheet_starts) = (StyleRecords::default(), Vec::new());
        let mut globals = records(&stream).peekable();
        while let Some((kind, data)) = globals.next() {
            match kind {
                record::FONT => {
                    styles.fonts.extend((styles.fonts.len() == SKIPPED_FONT).then(Look::default));
                    styles.add_font(data, 8, data.get(15..).and_then(text));
                }
                record::FORMAT => styles.codes.extend(u16_at(data, 0).zip(data.get(4..).and_then(text))),
                record::STYLE => styles.styles.extend(u16_at(data, 0).zip(u16_at(data, 2))),
                record::SHEET => sheet_starts.extend(u32_at(data, 0).map(|start| start as usize)),
                record::SHARED_TEXTS => {
                    let following = std::iter::from_fn(|| {
                        Some(globals.next_if(|(kind, _)| *kind == record::CONTINUE)?.1)
                    });
                    for (index, (units, runs)) in
                        (0..).zip(SharedTexts::new(data, following)).filter(|(_, (_, runs))| !runs.is_empty())
                    {
                        styles.add_rich_text(index, &units, &runs);
                    }
                }
                _ => {}
            }
        }
        drop(globals);
        let formats = styles.formats(reader.has_1904_epoch());
        Ok(Self { reader, stream, sheet_starts, styles, formats })
    }
}

impl Workbook for Xls<'_> {
    fn tabs(&self) -> Vec<Tab> {
        xlsx::tabs(self.reader.sheets_metadata())
    }

    fn read(&mut self, index: usize, sheet: &mut Sheet) -> Option<()> {
        let name = self.reader.sheets_metadata().get(index)?.name.clone();
        let stream = self.sheet_starts.get(index).and_then(|start| self.stream.get(*start..));
        let mut cells = read_sheet(stream.unwrap_or_default(), &self.styles, sheet);
        if let (true, Ok(found)) = (sheet.wants_formulas(), self.reader.worksheet_formula(&name)) {
            cells.formulas.extend(used_cells(&found).map(|(at, formula)| (at, formula.clone())));
        }
        for (at, data) in used_cells(&self.reader.worksheet_range(&name).ok()?) {
            let value = match data {
                Data::Int(number) => DataRef::Int(*number),
                Data::Float(number) => DataRef::Float(*number),
                Data::Bool(truth) => DataRef::Bool(*truth),
                Data::DateTime(moment) => DataRef::DateTime(*moment),
                other => DataRef::String(other.to_string()),
            };
            cells.add(sheet, at, &value, &self.formats)?;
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

/// Adds all but a sheet's cells to `sheet`.
fn read_sheet<'a>(stream: &[u8], styles: &'a StyleRecords, sheet: &mut Sheet) -> CellRecords<'a> {
    let (mut cells, mut objects) = (CellRecords::default(), Objects::default());
    for (kind, data) in records(stream) {
        let field = |at| u32::from(u16_at(data, at).unwrap_or(0));
        let at = Position { row: field(0), column: field(2) };
        match kind {
            record::NUMBER | record::SHORT_NUMBER | record::FORMULA | record::TEXT | record::TRUTH => {
                cells.styles.insert(at, field(4) as usize);
            }
            record::SHARED_TEXT => {
                cells.styles.insert(at, field(4) as usize);
                let rich = u32_at(data, 6).and_then(|index| styles.rich_texts.get(&index));
                cells.rich_texts.extend(rich.map(|text| (at, text.as_str())));
            }
            record::NUMBERS => cells.styles.extend((0..data.len().saturating_sub(6) / 6).map(|index| {
                (Position { column: at.column + index as u32, ..at }, field(4 + 6 * index) as usize)
            })),
            record::ROW if field(12) & 0x20 != 0 => sheet.hidden_rows.add(at.row, at.row),
            record::COLUMNS if field(8) & 1 != 0 => sheet.hidden_columns.add(field(0), field(2)),
            record::MERGED => {
                let starts = (2..data.len()).step_by(8);
                sheet
                    .merged
                    .extend(starts.map(|at| area(field(at), field(at + 2), field(at + 4), field(at + 6))));
            }
            record::HEADER | record::FOOTER => {
                let place = if kind == record::HEADER { "header" } else { "footer" };
                overlay::add_margin(sheet, place, &data.get(2..).and_then(text).unwrap_or_default());
            }
            record::BEGIN if field(2) == 0x20 => sheet.has_drawings = true,
            _ => objects.add(kind, data, sheet),
        }
    }
    objects.finish(sheet);
    cells
}
