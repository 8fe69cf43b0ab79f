//! Input schemas that every client and model accepts: inline, with one type for each value.

use schemars::JsonSchema;
use schemars::generate::SchemaSettings;
use serde_json::Value;

/// Marks an argument that is accepted, but left out of the listing to keep it short.
const UNLISTED: &str = "x-unlisted";
const PORTABLE: [&str; 7] = ["type", "description", "enum", "properties", "required", "items", UNLISTED];

pub(crate) fn of<T: JsonSchema>() -> Value {
    let settings = SchemaSettings::draft2020_12().with(|settings| settings.inline_subschemas = true);
    let mut schema = settings.into_generator().into_root_schema_for::<T>().to_value();
    make_portable(&mut schema);
    schema
}

fn make_portable(schema: &mut Value) {
    let Some(keywords) = schema.as_object_mut() else { return };
    keywords.retain(|keyword, _| PORTABLE.contains(&keyword.as_str()));
    // Optional means absent, never null.
    if let Some(Value::Array(types)) = keywords.get("type") {
        keywords["type"] = types[0].clone();
    }
    if let Some(Value::Array(choices)) = keywords.get_mut("enum") {
        choices.retain(|choice| !choice.is_null());
    }
    if let Some(Value::String(description)) = keywords.get_mut("description") {
        *description = description.replace('\n', " ");
    }
    if keywords.get("type").is_some_and(|kind| kind == "object") {
        keywords.entry("properties").or_insert(Value::Object(Default::default()));
    }
    children(schema).for_each(make_portable);
}

/// The schema as a client sees it.
pub(crate) fn listed(mut schema: Value) -> Value {
    if let Some(Value::Object(properties)) = schema.get_mut("properties") {
        properties.retain(|_, property| !is_unlisted(property));
    }
    // A value that may be of several types is listed as text: some models refuse a schema with no type.
    if let Some(keywords) = schema.as_object_mut() {
        keywords.entry("type").or_insert("string".into());
    }
    children(&mut schema).for_each(|child| *child = listed(child.take()));
    schema
}

pub(crate) fn is_unlisted(property: &Value) -> bool {
    property.get(UNLISTED).is_some()
}

fn children(schema: &mut Value) -> impl Iterator<Item = &mut Value> {
    schema.as_object_mut().into_iter().flatten().flat_map(|(keyword, value)| {
        match (keyword.as_str(), value) {
            ("properties", Value::Object(properties)) => properties.values_mut().collect(),
            ("items", items) => vec![items],
            _ => Vec::new(),
        }
    })
}
