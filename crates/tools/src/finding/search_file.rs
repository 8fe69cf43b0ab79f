use crate::Reply;
use crate::Toolset::Search;
use crate::reply::noted;
use crate::tool::{About, Context, Effect, Tool};
use porchlight_api::Act;
use porchlight_engine::find::{ContentPattern, Pattern};
use porchlight_engine::{Code, Error, Result, words};
use schemars::JsonSchema;
use serde::Deserialize;

/// The lines that hold a keyword, in one text file or document on the user's computer.
/// Example: {"filepath":"Lease.pdf","keyword":"deposit"}
#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields, rename_all = "camelCase")]
pub(crate) struct SearchFile {
    filepath: String,
    /// Plain text, not a pattern
    keyword: String,
    #[serde(default)]
    case_sensitive: bool,
    /// Matching lines to pass over
    #[serde(default)]
    offset: usize,
}

impl Tool for SearchFile {
    const ABOUT: About = About { name: "search_file", effect: Effect::Reads, sets: &[Search] };
    const ACT: Act = Act::Search;

    fn run(self, context: &Context) -> Result<Reply> {
        let Self { filepath, keyword, case_sensitive, offset } = self;
        if let Some((name, _)) =
            [("filepath", &filepath), ("keyword", &keyword)].iter().find(|(_, value)| value.is_empty())
        {
            return Err(Error::invalid(format!("{name} is empty. Give one and try again.")));
        }
        let pattern = ContentPattern::new(Pattern::new(&keyword, false, case_sensitive)?, &[]);
        let found = context
            .call
            .search_file(&filepath, &pattern, offset as u64, context.room() / 10)
            .map_err(|error| match error.code {
                Code::NotFound => {
                    Error { message: format!("File not found: {}", words::clipped(&filepath, 2000)), ..error }
                }
                _ if error.refusal.is_some() => error,
                _ => Error { message: format!("Failed to read file: {}", error.message), ..error },
            })?;
        let subject = format!("for keyword \"{}\" in file: {filepath}", words::clipped(&keyword, 300));
        let notes = Vec::from_iter((found.scanned_pages > 0).then(|| {
            format!("Not searched: {} with no text.", words::count(found.scanned_pages, "scanned page"))
        }));
        if found.count == 0 {
            return Ok(Reply::text(noted(format!("No matches found {subject}"), notes)));
        }
        let has_more = found.count > offset.saturating_add(found.shown.len()) as u64;
        let lines = found.shown.iter().map(|line| {
            format!(
                "Line {}: {}{}",
                line.number,
                line.text,
                line.place.as_ref().map(|place| format!(" [{place}]")).unwrap_or_default()
            )
        });
        Ok(Reply::text(format!(
            "Found {} match(es) {subject}\n\n{}",
            found.count,
            context.page_of_lines(lines.collect(), offset, has_more, notes)
        )))
    }

    fn failure(error: &Error) -> Reply {
        Reply::error(format!("Error: {error}"))
    }
}
