//! `match_criteria`: the spelling of `find`'s filters that conduit's own handlers take.

use jiff::Timestamp;
use porchlight_engine::find::{Condition, ContentPattern, NamePattern, Pattern, Query, TextAttribute};
use porchlight_engine::{Error, Result};
use schemars::JsonSchema;
use serde::Deserialize;

use crate::arguments::required;
use crate::time;

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub(super) struct Criterion {
    r#type: Type,
    pattern: Option<String>,
    #[serde(default)]
    is_regex: bool,
    /// True by default for patterns, false for metadata
    case_sensitive: Option<bool>,
    #[serde(default)]
    file_types_to_search: Vec<String>,
    /// name, entry_type, mime_type, size_bytes, created_at or modified_at
    attribute: Option<String>,
    /// Text: equals, not_equals, contains, starts_with, ends_with, matches_regex. Size: eq, neq, gt, gte, lt, lte.
    /// Dates: before, after, on_date
    operator: Option<String>,
    value: Option<String>,
}

#[derive(Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
enum Type {
    NamePattern,
    ContentPattern,
    MetadataFilter,
}

impl Criterion {
    pub fn add_to(self, query: &mut Query) -> Result<()> {
        let exact_case = self.case_sensitive.unwrap_or(true);
        match self.r#type {
            Type::NamePattern => {
                query.names.push(NamePattern::exact(&required(self.pattern, "pattern")?, exact_case)?)
            }
            Type::ContentPattern => {
                let pattern = Pattern::new(&required(self.pattern, "pattern")?, self.is_regex, exact_case)?;
                query.contents.push(ContentPattern::new(pattern, &self.file_types_to_search));
            }
            Type::MetadataFilter => {
                let (attribute, operator) =
                    (required(self.attribute, "attribute")?, required(self.operator, "operator")?);
                query.conditions.push(condition(
                    "value",
                    &attribute,
                    &operator,
                    &required(self.value, "value")?,
                    self.case_sensitive == Some(true),
                )?);
            }
        }
        Ok(())
    }
}

/// `argument` is what the caller called `value`.
pub(super) fn condition(
    argument: &str,
    attribute: &str,
    operator: &str,
    value: &str,
    case_sensitive: bool,
) -> Result<Condition> {
    let unknown =
        |known| Error::invalid(format!("{operator:?} is not an operator for {attribute}. Use {known}."));
    let text = |attribute| {
        let literal = Pattern::escape(value);
        let source = match operator {
            "equals" | "not_equals" => format!(r"\A{literal}\z"),
            "contains" => format!("(?:{literal})"),
            "starts_with" => format!(r"\A{literal}"),
            "ends_with" => format!(r"{literal}\z"),
            "matches_regex" => value.to_owned(),
            _ => {
                return Err(unknown("equals, not_equals, contains, starts_with, ends_with or matches_regex"));
            }
        };
        Ok(Condition::Text(attribute, Pattern::new(&source, true, case_sensitive)?, operator != "not_equals"))
    };
    let times = || match (operator, time::parse(value, argument)?) {
        ("before", at) => Ok(Timestamp::MIN..=time::shifted(at, -1)),
        // Replies give milliseconds, so a file is not "after" the time that was given for it.
        ("after", at) => Ok(time::shifted(at, 1_000_000)..=Timestamp::MAX),
        ("on_date", at) => Ok(time::day_of(at)),
        _ => Err(unknown("before, after or on_date")),
    };
    match attribute.trim_end_matches("_iso") {
        "name" => text(TextAttribute::Name),
        "entry_type" => text(TextAttribute::Kind),
        "mime_type" => text(TextAttribute::Mime),
        "created_at" => times().map(Condition::Created),
        "modified_at" => times().map(Condition::Modified),
        "size_bytes" => {
            let size: u64 = value.parse().map_err(|_| {
                Error::invalid(format!("{value:?} is not a size. Give a whole number of bytes."))
            })?;
            match operator {
                "eq" | "neq" => Ok(Condition::Size(size..=size, operator == "eq")),
                "lte" | "gt" => Ok(Condition::Size(0..=size, operator == "lte")),
                "gte" | "lt" => Ok(Condition::Size(size..=u64::MAX, operator == "gte")),
                _ => Err(unknown("eq, neq, gt, gte, lt or lte")),
            }
        }
        _ => Err(Error::invalid(format!(
            "{attribute:?} is not an attribute. Use name, entry_type, mime_type, size_bytes, created_at or modified_at."
        ))),
    }
}
