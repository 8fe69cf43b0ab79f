//! Writes sparse cells as a table, leaving out empty rows and columns.

use crate::Error;
use crate::address::{Area, Position, column_name};
use crate::markdown::{Writer, inline};

/// The most Markdown that sheets may come to. Shared text and scattered cells can make far more
/// than the file holds.
const MAX_BYTES: usize = 400 << 20;

/// Something that can go through its filled cells, in reading order, more than once.
pub trait Source {
    /// Stops when `visit` returns false.
    fn each_cell(&self, visit: &mut dyn FnMut(Position, &str) -> bool);
}

/// A sheet's filled cells, with all their text in one buffer.
#[derive(Default)]
pub struct Cells {
    text: String,
    /// Where each cell is, and where its text starts and ends.
    places: Vec<(Position, u32, u32)>,
    overflowed: bool,
}

impl Cells {
    /// Returns false once there is no more room.
    pub fn add(&mut self, at: Position, text: &str) -> bool {
        let text = text.trim();
        self.overflowed |= self.text.len() + text.len() + size_of_val(self.places.as_slice()) > MAX_BYTES;
        if !text.is_empty() && !self.overflowed {
            let start = self.text.len() as u32;
            self.text.push_str(text);
            self.places.push((at, start, self.text.len() as u32));
        }
        !self.overflowed
    }

    /// Only after [`Self::finish`].
    pub fn get(&self, at: Position) -> Option<&str> {
        let (_, start, end) = self.places[self.places.binary_search_by_key(&at, |place| place.0).ok()?];
        Some(&self.text[start as usize..end as usize])
    }

    pub fn finish(&mut self) -> Result<(), Error> {
        if self.overflowed {
            return Err(too_large());
        }
        // Of two texts for one cell, the later is kept.
        self.places.sort_unstable_by_key(|&(at, start, _)| (at, std::cmp::Reverse(start)));
        self.places.dedup_by_key(|place| place.0);
        Ok(())
    }
}

impl Source for Cells {
    fn each_cell(&self, visit: &mut dyn FnMut(Position, &str) -> bool) {
        self.places.iter().all(|&(at, start, end)| visit(at, &self.text[start as usize..end as usize]));
    }
}

/// What a first pass over the cells finds.
pub struct Extent {
    /// The last filled row and column of the whole sheet, counted from 1.
    pub size: (u32, u32),
    area: Area,
    /// Which columns have something within the area.
    used: Vec<bool>,
    filled_rows: usize,
}

impl Extent {
    pub fn of(source: &dyn Source, area: Area) -> Self {
        let mut extent = Self { size: (0, 0), area, used: Vec::new(), filled_rows: 0 };
        let mut last_row = None;
        source.each_cell(&mut |at, _| {
            extent.size = (at.row.saturating_add(1), extent.size.1.max(at.column.saturating_add(1)));
            if area.contains(at) {
                if extent.used.len() <= at.column as usize {
                    extent.used.resize(at.column as usize + 1, false);
                }
                extent.used[at.column as usize] = true;
                extent.filled_rows += usize::from(last_row.replace(at.row) != Some(at.row));
            }
            true
        });
        extent
    }

    fn columns(&self) -> impl Iterator<Item = u32> {
        (0..).zip(&self.used).filter(|(_, used)| **used).map(|(column, _)| column)
    }
}

/// A table headed by column letters, with each row's number in front, as a spreadsheet shows it.
pub fn write_addressed(source: &dyn Source, extent: &Extent, out: &mut Writer) -> Result<(), Error> {
    write(source, extent, true, out)
}

/// A table headed by its own first row.
pub fn write_plain(source: &dyn Source, extent: &Extent, out: &mut Writer) -> Result<(), Error> {
    write(source, extent, false, out)
}

fn write(source: &dyn Source, extent: &Extent, addressed: bool, out: &mut Writer) -> Result<(), Error> {
    if extent.filled_rows == 0 {
        out.note(match extent.size {
            (0, _) => "This sheet has no filled cells.".to_owned(),
            (rows, columns) => {
                format!("This range is empty. The sheet ends at {}.", Position::from((rows - 1, columns - 1)))
            }
        });
        return Ok(());
    }
    let mut slots = vec![0; extent.used.len()];
    let mut width = usize::from(addressed);
    for column in extent.columns() {
        slots[column as usize] = width;
        width += 1;
    }
    if out.written() as usize + extent.filled_rows.saturating_mul(2 * width) > MAX_BYTES {
        return Err(too_large());
    }
    let mut table = out.table(width);
    if addressed {
        extent.columns().for_each(|column| table.cell(slots[column as usize], &column_name(column)));
    }
    let mut row = None;
    source.each_cell(&mut |at, text| {
        if !extent.area.contains(at) {
            return true;
        }
        if row.replace(at.row) != Some(at.row) {
            table.end_row();
            if addressed {
                table.cell(0, &(u64::from(at.row) + 1).to_string());
            }
        }
        table.cell(slots[at.column as usize], &inline::text(text));
        true
    });
    table.finish();
    Ok(())
}

fn too_large() -> Error {
    Error::too_large(&format!("its cells come to more than {} MB of text", MAX_BYTES >> 20))
}
