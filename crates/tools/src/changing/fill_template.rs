use porchlight_api::Act;
use porchlight_engine::tables::Field;
use porchlight_engine::templates::{Letters, List, RowSource};
use porchlight_engine::{Error, Result, words};
use schemars::JsonSchema;
use serde::Deserialize;
use serde_json::{Map, Value};

use crate::Reply;
use crate::Toolset::Everyday;
use crate::reading::table_source::{Selected, Table};
use crate::reply::noted;
use crate::tool::{About, Context, Effect, Tool};

const MOST_NAMED: usize = 30;

/// Mail merge: fill a Word file's {{Column}} marks or merge fields, or a PDF form, on the user's computer for each row of a list.
/// Writes a .docx or .pdf a row, or one PDF of all if destination names no {Column}.
/// Example: {"template":"Letter.docx","rows":{"path":"Customers.xlsx"},"destination":"Letters/{Name}.pdf"}
#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub(crate) struct FillTemplate {
    template: String,
    /// {path, sheet, range}, a list of objects, or {tables, sql} as in query_tables to choose, rename or format:
    /// written(Amount,'1.234,56'), written(Date,'%-d %B %Y')
    #[schemars(extend("type" = ["object", "array"], "items" = {"type": "object"}))]
    rows: Value,
    destination: String,
    #[serde(default)]
    overwrite: bool,
}

impl Tool for FillTemplate {
    const ABOUT: About = About { name: "fill_template", effect: Effect::Changes, sets: &[Everyday] };
    const ACT: Act = Act::Create;

    fn run(self, context: &Context) -> Result<Reply> {
        let mut notes = Vec::new();
        let Letters { done, paths, rows } = context.call.fill_template(
            &self.template,
            source(context, self.rows, &mut notes)?,
            &self.destination,
            self.overwrite,
        )?;
        let (rows, size) = (words::count(rows, "row"), words::size(done.bytes));
        let made = match (&paths[..], done.pages) {
            ([only], Some(pages)) => {
                format!("Made {} from {rows} ({}, {size}).", only.display(), words::count(pages, "page"))
            }
            _ => {
                let folder = done
                    .path
                    .ancestors()
                    .skip(1)
                    .find(|folder| paths.iter().all(|path| path.starts_with(folder)))
                    .unwrap_or(&done.path);
                let names: Vec<String> = paths
                    .iter()
                    .map(|path| path.strip_prefix(folder).unwrap_or(path).display().to_string())
                    .collect();
                format!(
                    "Made {} in {} from {rows} ({size}): {}.",
                    words::count(paths.len(), "file"),
                    folder.display(),
                    words::some_of(&names, MOST_NAMED)
                )
            }
        };
        let replaced = done.existed.then(|| "Files of the same names were replaced.".to_owned());
        Ok(Reply::text(words::clipped(
            &noted(made, replaced.into_iter().chain(notes).chain(done.notes)),
            context.room(),
        )))
    }
}

fn source(context: &Context, rows: Value, notes: &mut Vec<String>) -> Result<RowSource> {
    let unclear = |cause: String| {
        Error::invalid(format!(
            r#"`rows` is a table like {{"path":"List.xlsx"}}, a query like {{"tables":[{{"path":"List.xlsx"}}],"sql":"SELECT …"}} or a list like [{{"Name":"…"}}]: {cause}."#
        ))
    };
    let rows = match rows {
        Value::String(path) => serde_json::json!({ "path": path }),
        // One table beside its `sql`.
        Value::Object(mut table) if table.contains_key("sql") && table.contains_key("path") => {
            serde_json::json!({ "sql": table.shift_remove("sql"), "tables": [table] })
        }
        rows => rows,
    };
    if rows.get("sql").is_some() {
        let answer = serde_json::from_value::<Selected>(rows)
            .map_err(|error| unclear(error.to_string()))?
            .rows(context)?;
        let texts =
            answer.rows.iter().map(|row| row.iter().map(|field| Some(field.text().to_owned())).collect());
        let rows = (1..).zip(texts).collect();
        let is_bare = |field: &Field| {
            matches!(field, Field::Date(_)) || matches!(field, Field::Number(digits) if digits.contains('.'))
        };
        notes.extend(answer.rows.iter().flatten().find(|field| is_bare(field)).map(|bare| {
            format!("Values from `sql` are filled in bare, like {}. Format them with written(Amount,'£1,234.56'), written(Rate*100,'1,234.5%') or written(Date,'%-d %B %Y').", bare.text())
        }));
        notes.extend(answer.notes);
        return Ok(RowSource::Given(List { columns: answer.headings, rows }));
    }
    if !rows.is_array() {
        let table: Table = serde_json::from_value(rows).map_err(|error| unclear(error.to_string()))?;
        return table.source().map(RowSource::Table);
    }
    let given: Vec<Map<String, Value>> =
        serde_json::from_value(rows).map_err(|error| unclear(error.to_string()))?;
    let mut list = List::default();
    for name in given.iter().flat_map(Map::keys) {
        if !list.columns.contains(name) {
            list.columns.push(name.clone());
        }
    }
    for (number, row) in (1..).zip(&given) {
        let text = |name: &String| match row.get(name).unwrap_or(&Value::Null) {
            Value::Null => Ok(Some(String::new())),
            Value::String(text) => Ok(Some(text.clone())),
            Value::Array(_) | Value::Object(_) => {
                Err(unclear(format!("“{name}” in row {number} is not text or a number")))
            }
            plain => Ok(Some(plain.to_string())),
        };
        list.rows.push((number, list.columns.iter().map(text).collect::<Result<_>>()?));
    }
    Ok(RowSource::Given(list))
}
