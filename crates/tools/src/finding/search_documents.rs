use porchlight_api::{Act, SearchHit};
use porchlight_engine::index::{Position, Search};
use porchlight_engine::{Result, words};
use schemars::JsonSchema;
use serde::Deserialize;
use serde_json::json;

use crate::Toolset::Everyday;
use crate::tool::{About, Context, Effect, Tool};
use crate::{Reply, time};

const MOST_RESULTS: usize = 200;

/// Find documents on the user's computer by what they say: PDF, Office, mail, text, and file names. Gives ranked
/// passages with their page. Use the few words likely to be in it; typos and endings are forgiven, "quoted phrases"
/// are exact. Put synonyms and translations in `also` rather than searching again.
/// Example: {"query":"car insurance","also":["motor policy","Kfz-Versicherung"]}
#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub(crate) struct SearchDocuments {
    query: String,
    /// Other wordings, merged into one ranking
    #[serde(default)]
    also: Vec<String>,
    /// Or one file. Default: every shared folder
    #[serde(alias = "path")]
    folder: Option<String>,
    /// pdf, word, spreadsheet, slides, mail, text, picture, or an extension
    kind: Option<String>,
    /// ISO 8601, or like "7 days ago"
    modified_after: Option<String>,
    modified_before: Option<String>,
    /// Default 10
    limit: Option<usize>,
    /// Passages to pass over
    #[serde(default)]
    offset: usize,
}

impl Tool for SearchDocuments {
    const ABOUT: About = About { name: "search_documents", effect: Effect::Reads, sets: &[Everyday] };
    const ACT: Act = Act::Search;

    fn run(self, context: &Context) -> Result<Reply> {
        let time = |text: Option<String>, name| text.map(|text| time::parse(&text, name)).transpose();
        let search = Search {
            query: self.query,
            also: self.also,
            is_typing: false,
            folder: self.folder,
            kind: self.kind,
            after: time(self.modified_after, "modified_after")?,
            before: time(self.modified_before, "modified_before")?,
            limit: self.offset.saturating_add(self.limit.unwrap_or(10).max(1)).min(MOST_RESULTS),
        };
        let mut found = context.call.search_documents(&search)?;
        if found.hits.is_empty() {
            let is_narrowed = search.kind.is_some() || search.after.or(search.before).is_some();
            let filters = if is_narrowed { ", any kind and date" } else { "" };
            found.notes.insert(
                0,
                format!("No matches found. Try fewer or other words{filters}, or `find` for exact text."),
            );
        } else if self.offset >= found.hits.len() && !found.has_more {
            found.notes.insert(0, format!("There are only {}.", words::count(found.hits.len(), "result")));
        }
        if !found.cut_short.is_empty() {
            found.notes.push(format!(
                "More passages match in {}. Give such a file as `folder` to see them all.",
                words::some_of(&Vec::from_iter(found.cut_short.iter().map(words::name)), 5)
            ));
        }
        if found.has_more && search.limit == MOST_RESULTS {
            found.notes.push(format!(
                "Only the best {MOST_RESULTS} passages are given. Add a word or a filter to see others."
            ));
        }
        let entry = |(index, (hit, position)): (usize, &(SearchHit, Position))| {
            let path = &hit.path;
            let (tool, arguments) = match position {
                Position::Start => ("read_file", json!({ "path": path })),
                Position::Line(line) => ("read_file", json!({ "path": path, "startLine": line })),
                Position::Page(page) => ("read_file", json!({ "path": path, "pages": format!("{page}-") })),
                Position::Offset(offset) => ("read_file", json!({ "path": path, "offset": offset })),
                Position::ConvertedOffset(offset) => {
                    ("read", json!({ "sources": [path], "format": "markdown", "offset": offset }))
                }
            };
            format!("{}. {}\n   Read on: {tool} {arguments}", index + 1, tell_hit(hit))
        };
        let entries = found.hits.iter().enumerate().skip(self.offset).map(entry).collect();
        Ok(Reply::text(context.page_of_lines(
            entries,
            self.offset,
            found.has_more && search.limit < MOST_RESULTS,
            found.notes,
        )))
    }
}

/// Where it is, and below that what it says.
pub fn tell_hit(hit: &SearchHit) -> String {
    let place = hit.place.as_ref().map(|place| format!(" | {place}")).unwrap_or_default();
    let snippet: String = hit.snippet.iter().map(|part| part.text.as_str()).collect();
    let snippet = if snippet.is_empty() { "(Found by its name.)" } else { &snippet };
    format!(
        "{}\n   {snippet}",
        words::one_line(&format!(
            "{}{place} | modified {}",
            hit.path,
            &time::local(time::from_millis(hit.modified))[..10]
        ))
    )
}
