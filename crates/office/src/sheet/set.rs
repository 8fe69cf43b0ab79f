//! Sets a cell, or fills a range.

use porchlight_convert::address::{Area, Axis, Position};

use super::cells::{Content, Write};
use super::{Book, formula};
use crate::{Cell, Error, Result};

/// The most that one edit fills or formats.
const MAX_CELLS: u64 = 1_000_000;

impl Book<'_, '_> {
    pub(super) fn set_cells(
        &mut self,
        sheet: Option<&str>,
        cells: &str,
        value: &Cell,
    ) -> Result<(usize, Area)> {
        let (index, _, area) = self.locate(sheet, cells)?;
        if [Axis::Rows, Axis::Columns].iter().any(|axis| area.lines(*axis) == Area::EXCEL_SHEET.lines(*axis))
        {
            return Err(Error::invalid(
                "That would fill whole rows or columns. Say where to stop, like B2:B90.",
            ));
        }
        check_count(area.cell_count())?;
        let first = Content::of(value, area.first)?;
        for at in area.cells() {
            let content = match &first {
                Content::Formula(text) => Content::Formula(formula::copied(text, area.first, at)),
                same => same.clone(),
            };
            self.pending(index, at).content = content;
        }
        Ok((index, area))
    }

    /// What is to become of a cell. At first, nothing.
    pub(super) fn pending(&mut self, index: usize, at: Position) -> &mut Write {
        self.sheets[index].pending.entry(at).or_insert_with(|| Write::new(Content::Kept))
    }
}

pub fn check_count(cells: u64) -> Result<()> {
    if cells > MAX_CELLS {
        return Err(Error::too_large(&format!("This edit would write more than {MAX_CELLS} cells")));
    }
    Ok(())
}
