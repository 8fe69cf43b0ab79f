//! TOML, through `toml_edit`, which keeps comments and spacing but not line ends.

use serde::Serialize;
use serde_json::{Map, Value};
use toml_edit::ser::ValueSerializer;
use toml_edit::{Document, DocumentMut, Item, Table, TableLike};

use super::{Fault, line_end};

pub(super) fn parse(text: &str) -> Result<Value, Fault> {
    toml_edit::de::from_str(text).map_err(|error| fault(text, error.span(), error.message()))
}

pub(super) fn set(
    text: &str,
    [table, name]: [&str; 2],
    fields: &Map<String, Value>,
) -> Result<String, Fault> {
    let document = Document::parse(text).map_err(|error| fault(text, error.span(), error.message()))?;
    let not_a_table = |key: &str, item: Option<&Item>| {
        fault(text, item.and_then(Item::span), &format!("“{key}” should be a table"))
    };
    let mut edited = document.clone().into_mut();
    let servers =
        table_in(edited.as_table_mut(), table).ok_or_else(|| not_a_table(table, document.get(table)))?;
    let entry = table_in(servers, name).ok_or_else(|| not_a_table(name, document[table].get(name)))?;
    for (key, value) in fields {
        let value =
            value.serialize(ValueSerializer::new()).map_err(|error| fault(text, None, &error.to_string()))?;
        entry.insert(key, value.into());
    }
    Ok(print_like(text, &edited))
}

pub(super) fn remove(text: &str, [table, name]: [&str; 2]) -> Result<String, Fault> {
    let mut document =
        text.parse::<DocumentMut>().map_err(|error| fault(text, error.span(), error.message()))?;
    let removed =
        document.get_mut(table).and_then(Item::as_table_like_mut).and_then(|servers| servers.remove(name));
    let Some(removed) = removed else { return Ok(text.to_owned()) };

    // Comments above a header belong to its table, but are the person's: they move to the end.
    let above = removed.as_table().and_then(|entry| entry.decor().prefix()?.as_str()).unwrap_or_default();
    if above.contains('#') {
        document.set_trailing(format!("{above}{}", document.trailing().as_str().unwrap_or_default()));
    }
    Ok(print_like(text, &document))
}

/// The table at `key`, made if missing. A new one gets a header only once it has fields of its own.
fn table_in<'a>(parent: &'a mut dyn TableLike, key: &str) -> Option<&'a mut dyn TableLike> {
    if !parent.contains_key(key) {
        let mut table = Table::new();
        table.set_implicit(true);
        parent.insert(key, Item::Table(table));
    }
    parent.get_mut(key)?.as_table_like_mut()
}

/// Prints `document` with the line ends of `original`, including the lack of a last one.
fn print_like(original: &str, document: &DocumentMut) -> String {
    let mut text = document.to_string().replace("\r\n", "\n");
    if !original.is_empty() && !original.ends_with('\n') && text.ends_with('\n') {
        text.pop();
    }
    text.replace('\n', line_end(original))
}

fn fault(text: &str, span: Option<std::ops::Range<usize>>, cause: &str) -> Fault {
    Fault::at(text.as_bytes(), span.map_or(0, |span| span.start), cause.trim())
}
