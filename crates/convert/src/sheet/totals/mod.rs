//! Totals a column of a workbook or CSV file exactly, and says what it left out. Start at [`summarize`].

mod column;
mod result;

use serde::{Deserialize, Serialize};

pub use self::result::{Figures, Group, LeftOut, Totals};
pub use super::records::Skipped;
use super::records::{Survey, header, open_grid};
use crate::{Error, Request};

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct SummaryRequest {
    /// A name in the header, in any case, or a column's letter.
    pub column: String,
    pub group_by: Option<String>,
    /// A name in any case or a number from 1; by default the first visible sheet that has the column.
    pub sheet: Option<String>,
}

/// Totals one column. Of `request`, only the hint and the character set are used.
pub fn summarize(bytes: &[u8], request: &Request, wanted: &SummaryRequest) -> Result<Totals, Error> {
    let (grid, (header, index, group_by)) = open_grid(bytes, request, wanted.sheet.as_deref(), &|grid| {
        header::find(grid, &wanted.column, wanted.group_by.as_deref())
    })?;
    let survey = Survey::of(&grid, &header, false, Some(index));
    let mut totals =
        column::Column { grid: &grid, header: &header, survey: &survey, index, group_by }.total()?;
    totals.notes.extend(grid.notes());
    Ok(Totals { sheet: grid.sheet, ..totals })
}
