//! Paths such as `Receipts/*.pdf`, for the tools that take many files.

use std::path::is_separator;

use porchlight_engine::find::{NamePattern, Query};
use porchlight_engine::{Code, Error, Kind, Result, web, words};

use crate::tool::Context;

const MOST_NAMED: usize = 30;

/// The files that `path` stands for, with a note that names them.
pub(crate) fn expanded(context: &Context, path: &str, notes: &mut Vec<String>) -> Result<Vec<String>> {
    let mut gaps = Vec::new();
    let paths = matching(context, path, &mut gaps)?;
    if split(path).is_some() {
        let names: Vec<_> = paths.iter().map(words::name).collect();
        let files = words::count(names.len(), "file");
        notes.push(format!("{path} is {files}: {}.", words::some_of(&names, MOST_NAMED)));
    }
    notes.extend(gaps);
    Ok(paths)
}

/// In the order of their names. A path that is no pattern stands for itself. `gaps` hears what was passed over.
pub(super) fn matching(context: &Context, path: &str, gaps: &mut Vec<String>) -> Result<Vec<String>> {
    let Some((folder, pattern)) = split(path) else { return Ok(vec![path.to_owned()]) };
    let names = vec![NamePattern::exact(pattern, false)?];
    let query = Query { kind: Some(Kind::File), names, enough: usize::MAX, ..Query::default() };
    let found =
        context.call.find(if folder.is_empty() { "." } else { folder }, query).map_err(|mut error| {
            if folder.contains('*') || matches!(error.code, Code::NotFound | Code::IsFile) {
                error.message +=
                    " A star works only in the last part of a path, and not inside an archive or mail.";
            }
            error
        })?;
    gaps.extend(found.gaps.notes(false));
    let mut paths: Vec<_> =
        found.hits.iter().map(|hit| hit.details.path.to_string_lossy().into_owned()).collect();
    if paths.is_empty() {
        return Err(Error::new(
            Code::NotFound,
            format!("No file matches {path}. List the folder to see its names."),
        ));
    }
    paths.sort_by_cached_key(|path| with_long_numbers(path));
    Ok(paths)
}

/// The folder and the pattern, if the last part of `path` has a star.
fn split(path: &str) -> Option<(&str, &str)> {
    let (folder, pattern) = path.split_at(path.rfind(is_separator).map_or(0, |last| last + 1));
    (pattern.contains('*') && !web::is_url(path)).then_some((folder, pattern))
}

/// So that "scan 2" sorts before "scan 10".
fn with_long_numbers(path: &str) -> String {
    let letters: Vec<char> = path.to_lowercase().chars().collect();
    let runs = letters.chunk_by(|a, b| a.is_ascii_digit() && b.is_ascii_digit()).map(String::from_iter);
    runs.map(|run| if run.starts_with(|c: char| c.is_ascii_digit()) { format!("{run:0>20}") } else { run })
        .collect()
}
