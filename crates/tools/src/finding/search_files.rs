use crate::Reply;
use crate::Toolset::Fileport;
use crate::tool::{About, Context, Effect, Tool};
use porchlight_api::Act;
use porchlight_engine::find::{Excludes, NamePattern, Query};
use porchlight_engine::{Kind, Result, words};
use schemars::JsonSchema;
use serde::Deserialize;

/// Find files on the user's computer by name, at any depth and in any letter case. It does not look inside them.
/// Example: {"path":"~/Documents","pattern":"*.pdf"}
#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields, rename_all = "camelCase")]
pub(crate) struct SearchFiles {
    path: String,
    /// A glob, or part of a name
    pattern: String,
    /// Globs for names or relative paths to leave out
    #[serde(default)]
    exclude_patterns: Vec<String>,
    /// Matches to pass over
    #[serde(default)]
    offset: usize,
}

impl Tool for SearchFiles {
    const ABOUT: About = About { name: "search_files", effect: Effect::Reads, sets: &[Fileport] };
    const ACT: Act = Act::Search;

    fn run(self, context: &Context) -> Result<Reply> {
        let query = Query {
            depth: usize::MAX,
            kind: Some(Kind::File),
            names: vec![NamePattern::new(&self.pattern, false)?],
            excludes: Excludes::new(&self.exclude_patterns)?,
            enough: self.offset.saturating_add(context.room() / 16),
            ..Query::default()
        };
        let found = context.call.find(&self.path, query)?;
        let mut notes = found.gaps.notes(false);
        if found.hits.is_empty() {
            notes.insert(0, "No matches found. Only names were checked: to search the contents of files, use search_documents or find.".into());
        }
        let lines = found
            .hits
            .iter()
            .skip(self.offset)
            .map(|hit| words::one_line(&hit.details.path.to_string_lossy()))
            .collect();
        Ok(Reply::text(context.page_of_lines(lines, self.offset, found.stopped_early, notes)))
    }
}
