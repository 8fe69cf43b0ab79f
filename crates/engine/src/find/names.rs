//! Matches names against globs.

use std::ffi::OsStr;
use std::path::Path;

use globset::{GlobBuilder, GlobMatcher};
use porchlight_sandbox::Place;

use crate::names::look_alike_key;
use crate::{Error, Result};

/// A glob. It tests the name, or if it has a slash, the path below the starting folder or the whole path.
#[derive(Clone, Debug)]
pub struct NamePattern {
    glob: GlobMatcher,
    tests_path: bool,
    /// Globs fold only ASCII, so other text is put in lower case first.
    folds_case: bool,
}

impl NamePattern {
    /// As a person means it: text with no wildcard may be anywhere in the name.
    pub fn new(pattern: &str, case_sensitive: bool) -> Result<Self> {
        if pattern.contains(['*', '?', '[', '{', '/']) {
            Self::exact(pattern, case_sensitive)
        } else {
            Self::exact(&format!("*{pattern}*"), case_sensitive)
        }
    }

    /// Each may be written as `pdf`, `.pdf` or `*.pdf`.
    pub fn of_extensions(extensions: &[String]) -> Result<Self> {
        let extensions: Vec<_> = extensions
            .iter()
            .map(|extension| globset::escape(extension.trim_start_matches(['*', '.'])))
            .collect();
        Self::exact(&format!("*.{{{}}}", extensions.join(",")), false)
    }

    pub fn exact(pattern: &str, case_sensitive: bool) -> Result<Self> {
        let text = if cfg!(windows) { pattern.replace('\\', "/") } else { pattern.to_owned() };
        let text = look_alike_key(text.trim_start_matches("./"));
        let text = if case_sensitive { text } else { text.to_lowercase() };
        let glob = GlobBuilder::new(&text)
            .case_insensitive(!case_sensitive)
            .literal_separator(true)
            .empty_alternates(true)
            .build()
            .map_err(|error| {
                Error::invalid(format!(
                    "{pattern:?} is not a valid pattern: {}. Use one like *.pdf or report-{{1,2}}.*.",
                    error.kind()
                ))
            })?;
        Ok(Self { glob: glob.compile_matcher(), tests_path: text.contains('/'), folds_case: !case_sensitive })
    }

    pub(crate) fn matches(&self, place: &Place, start: &Path) -> bool {
        if self.tests_path {
            place.path().strip_prefix(start).is_ok_and(|relative| self.is_match(relative))
                || self.is_match(place.path())
        } else {
            self.is_match(place.name().as_ref())
        }
    }

    /// Whether a file of this name could match, in some folder.
    pub(crate) fn may_match(&self, name: &OsStr) -> bool {
        self.tests_path || self.is_match(name.as_ref())
    }

    fn is_match(&self, path: &Path) -> bool {
        if path.as_os_str().is_ascii() {
            return self.glob.is_match(path);
        }
        let text = look_alike_key(&path.to_string_lossy());
        self.glob.is_match(if self.folds_case { text.to_lowercase() } else { text })
    }
}

/// Names to leave out, with all that is below them.
#[derive(Clone, Debug, Default)]
pub struct Excludes(Vec<NamePattern>);

impl Excludes {
    pub fn new(patterns: &[String]) -> Result<Self> {
        let pattern =
            |text: &String| NamePattern::exact(text.trim_end_matches("/**").trim_end_matches('/'), true);
        patterns.iter().map(pattern).collect::<Result<_>>().map(Self)
    }

    pub(crate) fn matches(&self, place: &Place, start: &Path) -> bool {
        self.0.iter().any(|pattern| pattern.matches(place, start))
    }
}
