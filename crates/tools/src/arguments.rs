//! Takes arguments as clients and models really send them.

use porchlight_engine::{Code, Error, Result, words};
use serde::de::DeserializeOwned;
use serde_json::{Map, Value};

const SYNONYMS: [(&str, &str); 4] = [
    ("operation", "action"),
    ("path", "base_path"),
    ("destination_path", "target_path"),
    ("entry_type", "entry_type_filter"),
];

/// Gives each argument its listed spelling and type, where that is beyond doubt.
pub(crate) fn normalised(mut arguments: Map<String, Value>, schema: &Value) -> Value {
    // conduit's examples carry the tool's name among its arguments.
    arguments.shift_remove("tool");
    // A caller that does not know which spelling a server takes sends both.
    for (documented, real) in SYNONYMS {
        if arguments.get(documented) == arguments.get(real) {
            arguments.shift_remove(real);
        }
    }
    // `read` and `read_file` are easily taken for each other.
    let takes = |name: &str| schema["properties"].get(name).is_some();
    for (sent, meant) in [("path", "sources"), ("sources", "path")] {
        let only = match arguments.get(sent) {
            Some(Value::Array(paths)) if paths.len() == 1 => paths.first(),
            single => single,
        };
        if let Some(path) = only.filter(|path| path.is_string() && takes(meant) && !takes(sent)).cloned()
            && !arguments.contains_key(meant)
        {
            arguments.shift_remove(sent);
            arguments.insert(meant.into(), path);
        }
    }
    fit(Value::Object(arguments), schema)
}

fn fit(value: Value, schema: &Value) -> Value {
    let wanted = schema["type"].as_str().unwrap_or_default();
    match (value, wanted) {
        (Value::Object(fields), "object") => {
            let Some(properties) =
                schema["properties"].as_object().filter(|properties| !properties.is_empty())
            else {
                return Value::Object(fields);
            };
            let field = |(name, value): (String, Value)| {
                let known = properties
                    .get_key_value(&name)
                    .or_else(|| properties.iter().find(|(known, _)| is_same_name(known, &name)));
                match known {
                    Some((name, schema)) => (name.clone(), fit(value, schema)),
                    None => (name, value),
                }
            };
            Value::Object(fields.into_iter().filter(|(_, value)| !value.is_null()).map(field).collect())
        }
        (Value::Array(items), "array") => items.into_iter().map(|item| fit(item, &schema["items"])).collect(),
        (Value::String(text), "object" | "array" | "integer" | "number" | "boolean") => {
            match serde_json::from_str(&text) {
                Ok(parsed @ Value::Object(_)) => fit(parsed, schema),
                Ok(parsed @ Value::Array(_)) if wanted == "array" => fit(parsed, schema),
                _ if wanted == "array" => vec![Value::String(text)].into(),
                Ok(parsed @ (Value::Number(_) | Value::Bool(_))) if wanted != "object" => fit(parsed, schema),
                _ => Value::String(text),
            }
        }
        (object @ Value::Object(_), "array") => vec![fit(object, &schema["items"])].into(),
        (Value::Number(number), "integer") => {
            match number.as_f64().filter(|float| number.is_f64() && float.fract() == 0.0) {
                Some(whole) => (whole as i64).into(),
                None => number.into(),
            }
        }
        (plain @ (Value::Number(_) | Value::Bool(_)), "string") => plain.to_string().into(),
        (value, _) => value,
    }
}

/// `dry_run` is `dryRun`.
fn is_same_name(known: &str, sent: &str) -> bool {
    let letters = |name: &str| name.replace('_', "").to_lowercase();
    letters(known) == letters(sent)
}

pub(crate) fn parse<T: DeserializeOwned>(arguments: &Value) -> Result<T> {
    serde_path_to_error::deserialize(arguments).map_err(|error| {
        let (path, cause) = (error.path().to_string(), in_plain_words(&error.inner().to_string()));
        let code = if matches!(path.as_str(), "operation" | "action") {
            Code::UnsupportedOperation
        } else {
            Code::InvalidParameter
        };
        let place = if path == "." { String::new() } else { format!(" at `{}`", words::clipped(&path, 200)) };
        Error::new(
            code,
            format!("Invalid arguments{place}: {cause}. Nothing was done. Correct the call and try again."),
        )
    })
}

/// Serde names Rust's types, which mean nothing to a caller.
fn in_plain_words(cause: &str) -> String {
    let Some((found, wanted)) = cause.rsplit_once(", expected ") else { return words::clipped(cause, 300) };
    let wanted = match wanted {
        "u64" | "usize" => "a whole number, 0 or more",
        "i64" => "a whole number",
        "a sequence" => "a list",
        _ if wanted.starts_with("struct ") || wanted == "a map" => "an object",
        _ => wanted,
    };
    format!("{}, expected {wanted}", words::clipped(found, 300))
}

/// For an argument that only some operations need.
pub(crate) fn required<T>(value: Option<T>, name: &str) -> Result<T> {
    value.ok_or_else(|| Error::invalid(format!("`{name}` is missing. Add it and try again.")))
}

/// About how many bytes it took to send.
pub(crate) fn weight(value: &Value) -> u64 {
    match value {
        Value::String(text) => text.len() as u64,
        Value::Array(items) => items.iter().map(weight).sum(),
        Value::Object(fields) => fields.iter().map(|(name, value)| name.len() as u64 + weight(value)).sum(),
        _ => 4,
    }
}

/// The files that a call names, whatever its tool. Of a copy or move, that is the source.
pub(crate) fn paths(arguments: &Map<String, Value>) -> Vec<&str> {
    const NAMES: [&str; 11] = [
        "path",
        "paths",
        "sources",
        "source",
        "source_path",
        "base_path",
        "file",
        "filepath",
        "file_path",
        "archive_path",
        "folder",
    ];
    let mut found = Vec::new();
    for (name, value) in arguments {
        for item in value.as_array().map_or(std::slice::from_ref(value), Vec::as_slice) {
            match item {
                Value::String(path) if NAMES.contains(&name.as_str()) && !path.trim().is_empty() => {
                    found.push(path.as_str())
                }
                Value::Object(inner) => found.extend(paths(inner)),
                _ => {}
            }
        }
    }
    found
}
