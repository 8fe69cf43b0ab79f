//! Inserts and deletes rows and columns, and renames sheets, so that all that points at a cell follows it.
//!
//! [`Shift`] says where each cell goes. `references` rewrites the formulas of the whole workbook, and the
//! other modules each move one kind of thing that belongs to the sheet.

mod anchors;
mod cells;
mod comments;
mod lines;
mod pruning;
mod ranges;
mod references;
mod rename;
mod shift;
mod stretch;
mod tables;

use std::collections::BTreeMap;

pub use lines::spelled;
use porchlight_convert::address::Position;
pub use shift::Shift;

use super::cells::Write;
use super::{Book, grid, guards};
use crate::blocks::Block;
use crate::{Error, Result, xml};
use pruning::Pruning;
use references::Home;

impl Book<'_, '_> {
    /// Moves a sheet's cells. `coming` is what will be written into new ones. Returns the formulas that broke.
    pub(super) fn shift(
        &mut self,
        index: usize,
        shift: Shift,
        coming: &BTreeMap<Position, Write>,
    ) -> Result<Vec<Home>> {
        let part = self.part_of(index)?;
        (0..self.sheets.len()).try_for_each(|index| self.flush(index))?;
        let mut broken = Vec::new();
        let mut redirect = |book: &mut Self| {
            book.redirect(index, true, &mut |reference, home, _| {
                // What is relative in a name is measured from wherever the name is used.
                if home.is_name && reference.fixed(shift.axis) != [true; 2] {
                    return Some(reference);
                }
                let area = shift.area(reference.area());
                broken.extend(area.is_none().then(|| home.clone()));
                Some(reference.pointing_at(area?))
            })
        };
        // A rule's formula is written for its first cell. Either order keeps one that exists before and after.
        if shift.inserts {
            redirect(self)?;
        }
        self.rows.splice(self.package, &part, &Block::every_child, |sheet, splices| {
            if guards::is_protected(sheet) {
                return Err(Error::protected("This sheet"));
            }
            let mut changes = Pruning::default();
            cells::shift(sheet, shift, &mut changes, splices)?;
            ranges::shift(sheet, shift, &mut changes);
            anchors::shift(sheet, shift, &mut changes);
            changes.apply(splices);
            splices.bind(sheet, None)
        })?;
        self.shift_attachments(&part, shift)?;
        let deleted_columns = self.shift_tables(index, shift, coming)?;
        if !shift.inserts {
            redirect(self)?;
        }
        for (table, column) in deleted_columns {
            if self.mentions_column(&table, &column)? {
                let message =
                    "Formulas refer to a table column that would be deleted. Change or clear those first.";
                return Err(Error::unsupported(message).with_excerpt(format!("{table}[{column}]")));
            }
        }
        self.package.remove("calcChain")?;
        self.follow_own_records(index, shift);
        Ok(broken)
    }

    fn shift_attachments(&mut self, sheet: &str, shift: Shift) -> Result<()> {
        for part in self.package.related(sheet, "pivotTable") {
            self.package.change(&part, |root, splices| {
                let Some((node, old)) =
                    xml::child(root, "location").and_then(|node| Some((node, grid::area(node)?)))
                else {
                    return Ok(());
                };
                let new = shift.whole(old).ok_or_else(|| shift.cuts("the pivot table", old))?;
                splices.set_attribute(node, "ref", &new.to_string());
                Ok(())
            })?;
        }
        for part in self.package.related(sheet, "drawing") {
            self.package.change(&part, |root, splices| {
                let mut changes = Pruning::default();
                anchors::shift(root, shift, &mut changes);
                changes.apply(splices);
                Ok(())
            })?;
        }
        self.move_comments(sheet, &|at| shift.cell(at), Some(shift))
    }

    fn follow_own_records(&mut self, index: usize, shift: Shift) {
        let moved =
            |((sheet, at), was)| Some(((sheet, if sheet == index { shift.cell(at)? } else { at }), was));
        self.written = std::mem::take(&mut self.written).into_iter().filter_map(moved).collect();
        self.seams.retain_mut(|(sheet, area)| {
            *sheet != index || shift.area(*area).map(|new| *area = new).is_some()
        });
        self.seams.push((index, shift.seam()));
    }
}
