//! `docs/tools.md`, made from the schemas.

use serde_json::Value;

use crate::catalog::TOOLS;
use crate::{Toolset, schema};

const OPENING: &str = "\
<!-- Generated from crates/tools by `cargo xtask generate`. -->

# Tools

Every tool always answers. `porchlight mcp --tools SET,...` only picks which are listed; the default is `everyday`,
and `all` lists them all. An argument marked † is accepted but left out of the listing. Arguments may be spelled in
camelCase or snake_case, and may arrive as JSON inside strings. [Limits and settings](server.md) apply to all of them.

| Set | Lists |
| --- | --- |
";

pub fn manual() -> String {
    let mut page = OPENING.to_owned();
    for (name, set) in Toolset::NAMED.iter().filter(|(_, set)| *set != Toolset::All) {
        let tools = TOOLS.iter().map(|tool| &tool.about).filter(|about| about.sets.contains(set));
        let links: Vec<_> = tools.map(|about| format!("[`{0}`](#{0})", about.name)).collect();
        page += &format!("| `{name}` | {} |\n", links.join(", "));
    }
    for tool in &TOOLS {
        page += &format!("\n## {}\n\n{}\n", tool.about.name, description(tool.schema()));
        let rows = rows(tool.schema(), "");
        if !rows.is_empty() {
            page += &format!("\n| Argument | Type | Meaning |\n| --- | --- | --- |\n{rows}");
        }
    }
    page
}

fn rows(schema: &Value, prefix: &str) -> String {
    let row = |(name, property): (&String, &Value)| {
        let is_required =
            schema["required"].as_array().is_some_and(|names| names.contains(&name.as_str().into()));
        let (mark, need) = (
            if schema::is_unlisted(property) { " †" } else { "" },
            if is_required { ", required" } else { "" },
        );
        let inner = match property.get("items") {
            Some(items) => rows(items, &format!("{prefix}{name}[].")),
            None => rows(property, &format!("{prefix}{name}.")),
        };
        format!("| `{prefix}{name}`{mark} | {}{need} | {} |\n{inner}", kind(property), description(property))
    };
    schema["properties"].as_object().into_iter().flatten().map(row).collect()
}

fn kind(schema: &Value) -> String {
    match (schema["enum"].as_array(), schema.get("items")) {
        (Some(choices), _) => choices
            .iter()
            .filter_map(Value::as_str)
            .map(|choice| format!("`{choice}`"))
            .collect::<Vec<_>>()
            .join(" / "),
        (_, Some(items)) if schema["type"] == "object" => format!("object, or list of {}", kind(items)),
        (_, Some(items)) => format!("list of {}", kind(items)),
        _ => schema["type"].as_str().unwrap_or("any").to_owned(),
    }
}

fn description(schema: &Value) -> String {
    schema["description"].as_str().unwrap_or_default().replace('*', r"\*").replace('|', r"\|")
}
