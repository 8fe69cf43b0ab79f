use porchlight_engine::office::{Cell, Edit};
use porchlight_engine::{Error, Result, words};
use schemars::JsonSchema;
use serde::Deserialize;

use crate::Reply;
use crate::Toolset::Everyday;
use crate::tool::{About, Context, Effect, Tool};

/// Edit a Word, Excel or PowerPoint file on the user's computer, keeping its formatting; returns a diff. Each
/// edit is one of: oldText + newText (also in headers, notes and tables; plain text, no Markdown marks);
/// paragraph or row, with after (Word); cell + value or formula; appendRows; addSheet. Replacing needs no
/// read first.
/// Example: {"path":"Offer.docx","edits":[{"oldText":"Acme","newText":"Apex","replaceAll":true}]}
#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields, rename_all = "camelCase")]
pub(crate) struct EditDocument {
    path: String,
    edits: Vec<Change>,
    #[serde(default)]
    track_changes: bool,
    #[serde(default)]
    dry_run: bool,
}

#[derive(Default, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields, default, rename_all = "camelCase")]
struct Change {
    old_text: Option<String>,
    new_text: Option<String>,
    replace_all: bool,
    /// Text in the paragraph or row to insert after
    after: Option<String>,
    paragraph: Option<String>,
    row: Option<Vec<Given>>,
    sheet: Option<String>,
    /// Like B7
    cell: Option<String>,
    /// Number, date or text; never a formula
    value: Option<Given>,
    formula: Option<String>,
    append_rows: Option<Vec<Vec<Given>>>,
    /// Its name; appendRows fills it
    add_sheet: Option<String>,
}

#[derive(Deserialize, JsonSchema)]
#[serde(untagged, expecting = "a cell takes text, a number, true, false or null")]
enum Given {
    Text(String),
    Number(serde_json::Number),
    Truth(bool),
    Empty,
}

impl Given {
    fn text(self) -> String {
        match self {
            Self::Text(text) => text,
            Self::Number(number) => number.to_string(),
            Self::Truth(truth) => truth.to_string(),
            Self::Empty => String::new(),
        }
    }

    fn cell(self) -> Cell {
        /// Typed as bare digits, these are taken for an account number. Excel cannot hold longer ones exactly.
        const LONG_AMOUNTS: std::ops::Range<u64> = 10_u64.pow(11)..10_u64.pow(15);
        let whole = if let Self::Number(number) = &self { number.as_i64() } else { None };
        Cell::Typed(match whole.filter(|whole| LONG_AMOUNTS.contains(&whole.unsigned_abs())) {
            Some(whole) => {
                format!("{}{}", if whole < 0 { "-" } else { "" }, words::grouped(whole.unsigned_abs()))
            }
            None => self.text(),
        })
    }
}

impl Tool for EditDocument {
    const ABOUT: About = About { name: "edit_document", effect: Effect::Changes, sets: &[Everyday] };

    fn run(self, context: &Context) -> Result<Reply> {
        let unclear = |index| {
            let kinds = "oldText and newText, with no sheet; paragraph; after and row; cell and value or formula; appendRows; addSheet";
            Error::invalid(format!(
                "Edit {} is incomplete or mixes kinds, so nothing was written. Give exactly one of: {kinds}.",
                index + 1
            ))
        };
        let edits: Vec<_> = self
            .edits
            .into_iter()
            .enumerate()
            .map(|(index, change)| change.edit().ok_or_else(|| unclear(index)))
            .collect::<Result<_>>()?;
        let edited = context.call.edit_document(&self.path, &edits, self.track_changes, self.dry_run)?;
        let notes = words::clipped(&edited.notes.join("\n"), context.room() / 3);
        let outcome = if self.dry_run { "Dry run, nothing written: would apply" } else { "Applied" };
        let diff = context.fenced(&edited.diff, context.room() - notes.len());
        Ok(Reply::text(format!("{outcome} {} edit(s) to {}\n{notes}\n\n{diff}", edits.len(), self.path)))
    }
}

impl Change {
    fn edit(self) -> Option<Edit> {
        let kinds = [
            self.old_text.is_some(),
            self.paragraph.is_some(),
            self.row.is_some(),
            self.cell.is_some(),
            self.append_rows.is_some() || self.add_sheet.is_some(),
        ];
        if kinds.into_iter().filter(|&given| given).count() != 1 {
            return None;
        }
        let rows = self
            .append_rows
            .into_iter()
            .flatten()
            .map(|row| row.into_iter().map(Given::cell).collect())
            .collect();
        Some(if let Some(old) = self.old_text {
            // Replacing in one sheet only is not offered, and must not quietly become replacing in all.
            Edit::Replace { old, new: self.new_text.filter(|_| self.sheet.is_none())?, all: self.replace_all }
        } else if let Some(text) = self.paragraph {
            Edit::InsertParagraph { after: self.after, text }
        } else if let Some(cells) = self.row {
            Edit::InsertRow { after: self.after?, cells: cells.into_iter().map(Given::text).collect() }
        } else if let Some(cell) = self.cell {
            Edit::SetCell {
                sheet: self.sheet,
                cell,
                value: self.value.map(Given::cell).xor(self.formula.map(Cell::Formula))?,
            }
        } else if let Some(name) = self.add_sheet {
            Edit::AddSheet { name, rows }
        } else {
            Edit::AppendRows { sheet: self.sheet, rows }
        })
    }
}
