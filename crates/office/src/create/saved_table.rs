//! Saves rows whose values are known to be texts or not, as a workbook or as CSV.

use porchlight_convert::Paper;
use porchlight_convert::records::{Datum, Rows};

use super::tables::{Entry, Table};
use super::workbook;
use crate::{Edited, Error, ErrorKind, Making, Result, counted, xml};

const MAX_CELLS: usize = 3_000_000;
/// Without it, Excel reads the file in the system's old character set.
const BYTE_ORDER_MARK: &str = "\u{feff}";

/// A sheet for each.
pub fn rows_as_workbook(sheets: Vec<Rows>, paper: Paper) -> Result<Edited> {
    if sheets.iter().flat_map(|sheet| &sheet.rows).map(Vec::len).sum::<usize>() > MAX_CELLS {
        let message = format!("The workbook would have more than {MAX_CELLS} cells. Save it as .csv.");
        return Err(Error::new(ErrorKind::TooLarge, message));
    }
    let entry =
        |datum: Datum| Entry { text: xml::storable(&datum.text), is_text: datum.is_text, ..Entry::default() };
    let table = |sheet: Rows| {
        let rows = sheet.rows.into_iter().map(|row| row.into_iter().map(entry).collect()).collect();
        Table { title: sheet.name, ..Table::of_rows(rows, sheet.is_regional) }
    };
    workbook::of_tables(
        &sheets.into_iter().map(table).collect::<Vec<_>>(),
        &Making { paper, ..Making::default() },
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
