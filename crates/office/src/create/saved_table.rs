//! Saves rows whose values are known to be texts or not, as a workbook or as CSV.

use super::tables::{Entry, Table};
use super::workbook;
use crate::value::Spelling;
use crate::{Edited, Error, ErrorKind, Result, counted, xml};

const MAX_CELLS: usize = 3_000_000;
/// Without it, Excel reads the file in the system's old character set.
const BYTE_ORDER_MARK: &str = "\u{feff}";

pub struct Datum {
    pub text: String,
    /// Otherwise it is a number or a date, if it reads like one.
    pub is_text: bool,
}

/// The first row is the headings.
pub fn rows_as_workbook(rows: Vec<Vec<Datum>>) -> Result<Edited> {
    if rows.iter().map(Vec::len).sum::<usize>() > MAX_CELLS {
        let message = format!("The workbook would have more than {MAX_CELLS} cells. Save it as .csv.");
        return Err(Error::new(ErrorKind::TooLarge, message));
    }
    let entry =
        |datum: Datum| Entry { text: xml::storable(&datum.text), is_text: datum.is_text, ..Entry::default() };
    let rows = rows.into_iter().map(|row| row.into_iter().map(entry).collect()).collect();
    workbook::of_tables(
        &[Table { rows, header: Some(0), spelling: Spelling::ENGLISH, ..Table::default() }],
        false,
    )
}

/// A text that a spreadsheet program would run as a formula gets an apostrophe in front.
pub fn rows_as_csv(rows: impl IntoIterator<Item = Vec<Datum>>) -> Result<Edited> {
    let mut writer = csv::WriterBuilder::new()
        .flexible(true)
        .terminator(csv::Terminator::CRLF)
        .from_writer(BYTE_ORDER_MARK.as_bytes().to_vec());
    let mut guarded = 0;
    for row in rows {
        let field = |Datum { text, is_text }| {
            let is_formula = is_text && text.len() > 1 && text.trim_start().starts_with(['=', '+', '-', '@']);
            guarded += usize::from(is_formula);
            if is_formula { format!("'{text}") } else { text }
        };
        writer.write_record(row.into_iter().map(field)).map_err(|_| Error::damaged())?;
    }
    let note = (guarded > 0).then(|| {
        format!("An apostrophe was put before {} starting with =, +, - or @, so that no spreadsheet program runs it as a formula.", counted(guarded, "text"))
    });
    Ok(Edited {
        bytes: writer.into_inner().map_err(|_| Error::damaged())?,
        notes: note.into_iter().collect(),
    })
}
