//! The cells that Excel would not let a person type in.

use roxmltree::Node;

use super::cells::{Content, Write};
use super::grid;
use crate::{Error, Result, xml};
use porchlight_convert::address::{Area, Position};

pub struct Guards {
    protected: bool,
    merged: Vec<Area>,
    /// Ranges that one formula fills.
    arrays: Vec<Area>,
}

impl Guards {
    pub fn of(sheet: Node, formulas: &[grid::Formula]) -> Self {
        Self {
            protected: is_protected(sheet),
            merged: grid::merged(sheet).collect(),
            arrays: formulas.iter().map(grid::Formula::results).filter(|area| !area.is_one_cell()).collect(),
        }
    }

    pub fn check(&self, at: Position, write: &Write, is_locked: bool) -> Result<()> {
        if self.protected && is_locked {
            return Err(Error::protected(&format!("The sheet with cell {at}")));
        }
        if matches!(write.content, Content::Kept) {
            return Ok(());
        }
        if let Some(area) = self.arrays.iter().find(|area| area.contains(at)) {
            let message = format!(
                "{at} is part of the array formula in {area}. Ask the person to change that in Excel."
            );
            return Err(Error::unsupported(message));
        }
        match self
            .merged
            .iter()
            .find(|area| area.contains(at) && area.first != at && !write.content.is_empty())
        {
            Some(area) => Err(Error::invalid(format!(
                "{at} is hidden by the merged cells {area}. Set {} instead.",
                area.first
            ))),
            None => Ok(()),
        }
    }
}

pub fn is_protected(sheet: Node) -> bool {
    xml::child(sheet, "sheetProtection").is_some_and(|protection| xml::is_on(protection, "sheet"))
}
