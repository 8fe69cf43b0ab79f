use std::collections::BTreeMap;

use porchlight_api::Act;
use porchlight_engine::find::{
    Arrangement, Condition, ContentPattern, Excludes, Found, Hit, Line, NamePattern, Pattern, Query,
    wasted_bytes,
};
use porchlight_engine::{Error, Kind, Result, words};
use schemars::JsonSchema;
use serde::Deserialize;
use serde_json::{Value, json};

use super::criteria::{Criterion, condition};
use crate::Toolset::{Conduit, Everyday};
use crate::browsing::entry;
use crate::envelope::{cut, envelope, some};
use crate::paging::{fitting, json_size};
use crate::reply::{merged, present};
use crate::tool::{About, Context, Effect, Tool};
use crate::{Reply, time};

/// Find files in a folder on the user's computer and its subfolders by name, size, date or exact text (also inside
/// documents), or duplicates; all filters must hold. Ask for compact unless you need every detail.
/// Example, the 20 largest: {"path":"~/Downloads","sort_by":"size","max_results":20,"compact":true}
#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub(crate) struct Find {
    #[serde(alias = "base_path")]
    path: String,
    /// Glob like *.{jpg,png}, or part of a name
    name_pattern: Option<String>,
    /// Text inside; returns 5 matching lines a file, or all if path is one file
    content_pattern: Option<String>,
    #[serde(default)]
    content_is_regex: bool,
    #[serde(default)]
    content_case_sensitive: bool,
    /// For names
    #[serde(default)]
    case_sensitive: bool,
    #[serde(default)]
    file_extensions: Vec<String>,
    #[serde(alias = "entry_type_filter")]
    entry_type: Option<EntryType>,
    /// Bytes
    size_min: Option<u64>,
    size_max: Option<u64>,
    /// ISO 8601, or like "7 days ago"
    modified_after: Option<String>,
    modified_before: Option<String>,
    created_after: Option<String>,
    created_before: Option<String>,
    mime_type: Option<String>,
    /// Default true
    recursive: Option<bool>,
    /// Largest or newest first, before max_results
    sort_by: Option<Order>,
    max_results: Option<usize>,
    /// One line a file, relative to path, with counts by extension; max_results 0 for the counts alone
    #[serde(default)]
    compact: bool,
    /// Groups of identical files, oldest first, relative to path
    #[serde(default)]
    duplicates: bool,
    /// Results to pass over
    #[serde(default)]
    offset: usize,
    #[schemars(extend("enum" = ["search"]))]
    #[serde(rename = "operation")]
    _operation: Option<String>,
    /// Globs for names or relative paths to leave out
    #[serde(default)]
    #[schemars(extend("x-unlisted" = true))]
    exclude_patterns: Vec<String>,
    #[serde(default)]
    #[schemars(extend("x-unlisted" = true))]
    match_criteria: Vec<Criterion>,
}

#[derive(Clone, Copy, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
enum EntryType {
    File,
    Directory,
    Any,
}

#[derive(Clone, Copy, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
enum Order {
    Size,
    Modified,
    Name,
}

impl Tool for Find {
    const ABOUT: About = About { name: "find", effect: Effect::Reads, sets: &[Everyday, Conduit] };
    const ACT: Act = Act::Search;

    fn run(mut self, context: &Context) -> Result<Reply> {
        let query = self.query(context)?;
        let checks_only_names = !query.names.is_empty() && query.contents.is_empty();
        let found = context.call.find(&self.path, query)?;
        let mut notes = found.gaps.notes(self.recursive != Some(false));
        notes.extend(found.gaps.has_scans().then(|| context.call.advice_on_scans().to_owned()));
        if found.hits.is_empty() && checks_only_names && !self.duplicates {
            notes.push("Only names were checked. To search the contents of files, use content_pattern or search_documents.".into());
        }
        if let Some(hit) = found.hits.first().filter(|_| found.is_one_file) {
            return Ok(self.lines_of_one_file(context, hit.clone(), notes));
        }
        let (total, totals) = if self.duplicates {
            duplicate_totals(&found)
        } else {
            (found.hits.len(), if self.compact { totals(&found) } else { Value::Null })
        };
        let wanted =
            (self.offset..total).take(self.max_results.unwrap_or(usize::MAX).min(context.room() / 12));
        let mut results: Vec<Value> = wanted
            .map(|index| match (self.duplicates, self.compact) {
                (true, _) => group(&found, &found.duplicates[index], context.room() / 2),
                (_, true) => line(&found, &found.hits[index]).into(),
                _ => describe(&found.hits[index]),
            })
            .collect();
        let shown_lines = |hit: &Hit| if self.compact { 1 } else { hit.lines.shown.len() as u64 };
        if !self.duplicates && found.hits.iter().any(|hit| hit.lines.count > shown_lines(hit)) {
            notes.push("Some files have more matching lines than are shown. For all of them, call find again with such a file as path.".into());
        }
        let room = context.room().saturating_sub(notes.concat().len() + json_size(&totals, 1));
        results.truncate(fitting(results.iter().map(|result| json_size(result, 2)), room));
        let next = self.offset.saturating_add(results.len());
        let is_cut = (found.stopped_early || next < total) && self.max_results != Some(0);
        let cut = is_cut.then(|| {
            let of = if found.stopped_early {
                "; there may be more".to_owned()
            } else {
                format!(" of {}", words::grouped(total as u64))
            };
            cut(
                context,
                format!("Stopped after {}{of}.", words::count(next, "result")),
                json!({ "offset": next }),
            )
        });
        Ok(envelope(
            "find",
            results,
            merged(if totals.is_null() { json!({}) } else { totals }, cut.unwrap_or_default()),
            notes,
        ))
    }

    fn failure(error: &Error) -> Reply {
        crate::envelope::failure("find", error)
    }
}

impl Find {
    fn lines_of_one_file(&self, context: &Context, mut hit: Hit, notes: Vec<String>) -> Reply {
        let sizes = hit.lines.shown.iter().map(|line| json_size(&describe_line(line), 4));
        let room = context
            .room()
            .saturating_sub(notes.concat().len() + json_size(&entry::describe(&hit.details), 2));
        hit.lines.shown.truncate(fitting(sizes, room));
        let next = self.offset.saturating_add(hit.lines.shown.len());
        let cut = ((next as u64) < hit.lines.count).then(|| {
            let what = format!(
                "Stopped after {} of {}.",
                words::count(next, "matching line"),
                words::grouped(hit.lines.count)
            );
            cut(context, what, json!({ "offset": next }))
        });
        envelope("find", vec![describe(&hit)], cut.unwrap_or(json!({})), notes)
    }

    fn query(&mut self, context: &Context) -> Result<Query> {
        // Totals need every match, unless the caller has set a limit of their own.
        let most = self.max_results.filter(|&most| most > 0).unwrap_or(usize::MAX).min(if self.compact {
            usize::MAX
        } else {
            context.room() / 250
        });
        let mut query = Query {
            depth: if self.recursive == Some(false) { 0 } else { context.call.limits().max_depth() },
            kind: match self.entry_type {
                Some(EntryType::File) => Some(Kind::File),
                Some(EntryType::Directory) => Some(Kind::Folder),
                Some(EntryType::Any) => None,
                None => (self.compact || matches!(self.sort_by, Some(Order::Size))).then_some(Kind::File),
            },
            excludes: Excludes::new(&self.exclude_patterns)?,
            arrangement: match self.sort_by {
                _ if self.duplicates => Arrangement::Duplicates,
                Some(Order::Size) => Arrangement::LargestFirst,
                Some(Order::Modified) => Arrangement::NewestFirst,
                Some(Order::Name) => Arrangement::Name,
                None => Arrangement::AsFound,
            },
            enough: self.offset.saturating_add(most),
            lines_of_one_file: self.offset..self.offset.saturating_add(context.room() / 40),
            ..Query::default()
        };
        query.names.extend(
            self.name_pattern
                .as_deref()
                .map(|pattern| NamePattern::new(pattern, self.case_sensitive))
                .transpose()?,
        );
        if let Some(pattern) = &self.content_pattern {
            let pattern = Pattern::new(pattern, self.content_is_regex, self.content_case_sensitive)?;
            query.contents.push(ContentPattern::new(pattern, &self.file_extensions));
        } else if !self.file_extensions.is_empty() {
            query.names.push(NamePattern::of_extensions(&self.file_extensions)?);
        }
        if self.size_min.is_some() || self.size_max.is_some() {
            query
                .conditions
                .push(Condition::Size(self.size_min.unwrap_or(0)..=self.size_max.unwrap_or(u64::MAX), true));
        }
        let mime_family = self
            .mime_type
            .as_deref()
            .map(|mime| mime.trim_end_matches('*'))
            .filter(|mime| mime.ends_with('/'));
        let filters = [
            ("modified_after", "modified_at", "after", self.modified_after.as_deref()),
            ("modified_before", "modified_at", "before", self.modified_before.as_deref()),
            ("created_after", "created_at", "after", self.created_after.as_deref()),
            ("created_before", "created_at", "before", self.created_before.as_deref()),
            (
                "mime_type",
                "mime_type",
                if mime_family.is_some() { "starts_with" } else { "equals" },
                mime_family.or(self.mime_type.as_deref()),
            ),
        ];
        for (argument, attribute, operator, value) in filters {
            query.conditions.extend(
                value.map(|value| condition(argument, attribute, operator, value, false)).transpose()?,
            );
        }
        self.match_criteria.drain(..).try_for_each(|criterion| criterion.add_to(&mut query))?;
        Ok(query)
    }
}

fn describe(hit: &Hit) -> Value {
    let matches = hit.lines.shown.iter().map(describe_line);
    let count = (hit.lines.count > 0).then_some(hit.lines.count);
    merged(entry::describe(&hit.details), json!({ "match_count": count, "matches": some(matches.collect()) }))
}

fn describe_line(line: &Line) -> Value {
    present(json!({ "line": line.number, "text": line.text, "place": line.place }))
}

fn relative(found: &Found, hit: &Hit) -> String {
    hit.details.path.strip_prefix(&found.folder).unwrap_or(&hit.details.path).to_string_lossy().into_owned()
}

fn line(found: &Found, hit: &Hit) -> String {
    let stat = &hit.details.stat;
    let size = if stat.kind == Kind::Folder { "folder".to_owned() } else { stat.len.to_string() };
    let first_match = hit.lines.shown.first().map(|line| {
        let more = Some(hit.lines.count - 1)
            .filter(|&more| more > 0)
            .map(|more| format!(" (and {})", words::count(more, "more line")));
        format!(
            " | {}: {}{}",
            line.place.clone().unwrap_or(format!("line {}", line.number)),
            line.text,
            more.unwrap_or_default()
        )
    });
    format!(
        "{} | {size} | {}{}",
        relative(found, hit),
        &time::local(stat.modified)[..10],
        first_match.unwrap_or_default()
    )
}

fn totals(found: &Found) -> Value {
    let files =
        || found.hits.iter().map(|hit| &hit.details).filter(|details| details.stat.kind == Kind::File);
    let mut extensions = BTreeMap::<String, u64>::new();
    for details in files() {
        *extensions
            .entry(
                details
                    .path
                    .extension()
                    .map_or("(none)".into(), |extension| extension.to_string_lossy().to_lowercase()),
            )
            .or_default() += 1;
    }
    let mut extensions: Vec<_> = extensions.into_iter().collect();
    extensions.sort_by_key(|&(_, count)| std::cmp::Reverse(count));
    let extensions: Vec<_> = extensions
        .iter()
        .map(|(extension, count)| format!("{} {count}", words::clipped(extension, 20)))
        .collect();
    let totals = json!({ "files": files().count(), "bytes": files().map(|details| details.stat.len).sum::<u64>(), "by_extension": words::some_of(&extensions, 40) });
    json!({ "folder": found.folder.to_string_lossy(), "columns": "path | bytes | modified", "totals": (!found.stopped_early).then_some(totals) })
}

fn group(found: &Found, group: &[Hit], room: usize) -> Value {
    let mut paths: Vec<Value> = group.iter().map(|hit| relative(found, hit).into()).collect();
    paths.truncate(fitting(paths.iter().map(|path| json_size(path, 4)), room));
    let more = Some(group.len() - paths.len()).filter(|&more| more > 0);
    present(
        json!({ "size_bytes": group[0].details.stat.len, "wasted_bytes": wasted_bytes(group), "paths": paths, "paths_not_shown": more }),
    )
}

fn duplicate_totals(found: &Found) -> (usize, Value) {
    let groups = &found.duplicates;
    let (copies, wasted): (usize, u64) = (
        groups.iter().map(|group| group.len() - 1).sum(),
        groups.iter().map(|group| wasted_bytes(group)).sum(),
    );
    (
        groups.len(),
        json!({ "folder": found.folder.to_string_lossy(), "totals": { "groups": groups.len(), "extra_copies": copies, "wasted_bytes": wasted } }),
    )
}
