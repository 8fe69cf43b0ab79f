use porchlight_engine::office::{Axis, Cell, Edit, Look};
use porchlight_engine::tables::Field;
use porchlight_engine::{Error, Result, words};
use schemars::JsonSchema;
use serde::Deserialize;

use crate::Reply;
use crate::Toolset::Everyday;
use crate::reading::table_source::Selected;
use crate::tool::{About, Context, Effect, Tool};

/// One new row or column changes every line of a sheet's diff, so beside the list of cells only a short one is of use.
const SHORT_DIFF_BYTES: usize = 1500;

/// Edit a Word, Excel or PowerPoint file on the user's computer, keeping its formatting, or fill in a PDF form.
/// Each edit is one of: oldText + newText (also in headers, notes and tables; plain text; needs no read first);
/// field + value; for Word: paragraph or row, with after; oldText + comment; revisions; or for a workbook: cell with value, formula or a format; appendRows (goes above any
/// totals); insertRows, deleteRows, insertColumns, deleteColumns (formulas and charts follow); sort; addSheet;
/// renameSheet. Edits apply in turn. Returns what changed, recalculated results too.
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
    comment: Option<String>,
    /// Tracked changes: all, or only author's, or those at oldText
    revisions: Option<Verdict>,
    author: Option<String>,
    sheet: Option<String>,
    /// Of a form, or the label of an empty cell in a Word table; with value. true ticks a box
    field: Option<String>,
    /// B7, or B2:B9 to fill or format a range
    cell: Option<String>,
    /// Number, date or text; never a formula
    value: Option<Given>,
    /// As in the range's first cell
    formula: Option<String>,
    number_format: Option<String>,
    bold: Option<bool>,
    #[serde(alias = "colour")]
    color: Option<String>,
    /// Background colour
    fill: Option<String>,
    width: Option<f64>,
    append_rows: Option<Vec<Vec<Given>>>,
    /// {tables, sql} as in query_tables: appends the result, in place of retyping it
    #[schemars(with = "Option<serde_json::Map<String, serde_json::Value>>")]
    append_from: Option<Selected>,
    insert_rows: Option<NewRows>,
    insert_columns: Option<NewColumns>,
    /// Like 5:7 or 5,9
    delete_rows: Option<Given>,
    delete_columns: Option<String>,
    sort: Option<Sort>,
    /// Its name; appendRows fills it
    add_sheet: Option<String>,
    /// The new name of sheet
    rename_sheet: Option<String>,
}

#[derive(PartialEq, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
enum Verdict {
    Accept,
    Reject,
}

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
struct NewRows {
    before: Given,
    rows: Option<Vec<Vec<Given>>>,
    #[schemars(extend("x-unlisted" = true))]
    count: Option<u16>,
}

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
struct NewColumns {
    before: String,
    /// Each from row 1 down
    columns: Option<Vec<Vec<Given>>>,
    #[schemars(extend("x-unlisted" = true))]
    count: Option<u16>,
}

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
struct Sort {
    /// Without the heading
    range: String,
    /// Column letter
    by: String,
    #[serde(default)]
    descending: bool,
}

#[derive(Clone, Deserialize, JsonSchema)]
#[serde(untagged, expecting = "a cell takes text, a number, true, false or null")]
enum Given {
    Text(String),
    Number(serde_json::Number),
    Truth(bool),
    Empty,
}

impl From<Field> for Given {
    fn from(field: Field) -> Self {
        let number = if let Field::Number(digits) = &field { digits.parse().ok() } else { None };
        number.map_or_else(|| Self::Text(field.text().to_owned()), Self::Number)
    }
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

    fn run(mut self, context: &Context) -> Result<Reply> {
        let mut remarks: Vec<String> = self.edits.iter().filter_map(Change::doubt).collect();
        for change in self.edits.iter_mut().filter(|change| change.append_rows.is_none()) {
            let Some(answer) =
                change.append_from.take().map(|selected| selected.rows(context)).transpose()?
            else {
                continue;
            };
            let headings =
                change.add_sheet.is_some().then(|| answer.headings.into_iter().map(Given::Text).collect());
            let rows = answer.rows.into_iter().map(|row| row.into_iter().map(Given::from).collect());
            change.append_rows = Some(headings.into_iter().chain(rows).collect());
            remarks.extend(answer.notes);
        }
        let unclear = |index| {
            let kinds = "oldText and newText, with no sheet; oldText and comment; revisions, perhaps with author or oldText; field and value; paragraph; after and row; cell with value, formula or a format; appendRows or appendFrom; insertRows; deleteRows; insertColumns; deleteColumns; sort; addSheet; renameSheet";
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
        let notes = words::clipped(&[remarks, edited.notes].concat().join("\n"), context.room() / 3);
        let outcome = if self.dry_run { "Dry run, nothing written: would apply" } else { "Applied" };
        let mut reply = format!("{outcome} {} edit(s) to {}\n{notes}", edits.len(), self.path);
        if !edited.lists_changes || (1..=SHORT_DIFF_BYTES).contains(&edited.diff.len()) {
            reply += &format!("\n\n{}", context.fenced(&edited.diff, context.room() - notes.len()));
        }
        Ok(Reply::text(reply))
    }
}

impl Change {
    /// In much of the world 1.500 is fifteen hundred.
    fn doubt(&self) -> Option<String> {
        let (rows, columns) = (
            self.insert_rows.iter().flat_map(|new| &new.rows),
            self.insert_columns.iter().flat_map(|new| &new.columns),
        );
        let lines = self.append_rows.iter().chain(rows).chain(columns).flatten().flatten();
        lines.chain(self.value.iter().filter(|_| self.cell.is_some())).find_map(|given| {
            let Given::Text(text) = given else { return None };
            let (whole, rest) = text.trim().split_once('.')?;
            let is_doubtful = matches!(whole.parse(), Ok(1..=999_u16)) && rest.len() == 3 && rest.bytes().all(|byte| byte.is_ascii_digit());
            is_doubtful.then(|| format!("In “{text}” the point was taken for a decimal point. If {whole}{rest} was meant, set it again so."))
        })
    }

    /// `None` unless it is exactly one kind of edit, and complete.
    fn edit(self) -> Option<Edit> {
        let sheet = || self.sheet.clone();
        let look = Look {
            number_format: self.number_format,
            bold: self.bold,
            color: self.color,
            fill: self.fill,
            width: self.width,
        };
        let text = self.value.clone().map(Given::text);
        let values: Vec<Cell> =
            self.value.map(Given::cell).into_iter().chain(self.formula.map(Cell::Formula)).collect();
        let is_formatted = look != Look::default();
        if values.len() > 1
            || self.append_from.is_some()
            || is_formatted && self.cell.is_none()
            || self.author.is_some() && self.revisions.is_none()
        {
            return None;
        }
        let insert = |axis, before, lines: Option<Vec<Vec<Given>>>, count: Option<u16>| {
            let blank = || vec![Vec::new(); count.unwrap_or(1).into()];
            let lines = lines.map_or_else(blank, cells);
            count.is_none_or(|count| usize::from(count) == lines.len()).then(|| Edit::Insert {
                sheet: sheet(),
                axis,
                before,
                lines,
            })
        };
        let delete = |axis, lines| Some(Edit::Delete { sheet: sheet(), axis, lines });
        let rows = self.append_rows.map(cells);
        let is_review = self.comment.is_some() || self.revisions.is_some();
        let kinds = [
            self.comment.map(|text| Some(Edit::Comment { on: self.old_text.clone()?, text })),
            self.revisions.map(|verdict| {
                Some(Edit::Settle {
                    accept: verdict == Verdict::Accept,
                    author: self.author,
                    at: self.old_text.clone(),
                    all: self.replace_all,
                })
            }),
            // Replacing in one sheet only is not offered, and must not quietly become replacing in all.
            self.old_text.filter(|_| !is_review || self.new_text.is_some()).map(|old| {
                Some(Edit::Replace {
                    old,
                    new: self.new_text.filter(|_| self.sheet.is_none())?,
                    all: self.replace_all,
                })
            }),
            self.field.map(|name| Some(Edit::SetField { name, value: text? })),
            self.paragraph.map(|text| Some(Edit::InsertParagraph { after: self.after.clone(), text })),
            self.row.map(|cells| {
                Some(Edit::InsertRow {
                    after: self.after.clone()?,
                    cells: cells.into_iter().map(Given::text).collect(),
                })
            }),
            self.cell.map(|cell| match values.into_iter().next() {
                value if is_formatted => Some(Edit::Format { sheet: sheet(), cells: cell, look, value }),
                value => Some(Edit::SetCell { sheet: sheet(), cell, value: value? }),
            }),
            match self.add_sheet {
                Some(name) => Some(Some(Edit::AddSheet { name, rows: rows.unwrap_or_default() })),
                None => rows.map(|rows| Some(Edit::AppendRows { sheet: sheet(), rows })),
            },
            self.insert_rows.map(|new| insert(Axis::Rows, new.before.text(), new.rows, new.count)),
            self.insert_columns.map(|new| insert(Axis::Columns, new.before, new.columns, new.count)),
            self.delete_rows.map(|lines| delete(Axis::Rows, lines.text())),
            self.delete_columns.map(|lines| delete(Axis::Columns, lines)),
            self.sort.map(|Sort { range, by, descending }| {
                Some(Edit::Sort { sheet: sheet(), range, by, descending })
            }),
            self.rename_sheet.map(|name| Some(Edit::RenameSheet { sheet: sheet(), name })),
        ];
        let mut given = kinds.into_iter().flatten();
        given.next().filter(|_| given.next().is_none())?
    }
}

fn cells(lines: Vec<Vec<Given>>) -> Vec<Vec<Cell>> {
    lines.into_iter().map(|line| line.into_iter().map(Given::cell).collect()).collect()
}
