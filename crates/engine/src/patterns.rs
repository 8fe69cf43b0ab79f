//! Matches names against globs.

use std::ffi::OsStr;
use std::path::Path;

use porchlight_sandbox::{Globs, Place, special};

use crate::names::look_alike_key;
use crate::{Error, Result};

/// A glob. It tests the name, or if it has a slash, the path below the starting folder or the whole path.
#[derive(Clone, Debug)]
pub struct NamePattern {
    glob: Globs,
    tests_path: bool,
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
            .map(|extension| Globs::escape(extension.trim_start_matches(['*', '.'])))
            .collect();
        Self::exact(&format!("*.{{{}}}", extensions.join(",")), false)
    }

    pub fn exact(pattern: &str, case_sensitive: bool) -> Result<Self> {
        let text = if cfg!(windows) { pattern.replace('\\', "/") } else { pattern.to_owned() };
        let text = look_alike_key(text.trim_start_matches("./"));
        let glob = Globs::new([&text], !case_sensitive).map_err(|reason| {
            Error::invalid(format!(
                "{pattern:?} is not a valid pattern: {reason}. Use one like *.pdf or report-{{1,2}}.*."
            ))
        })?;
        Ok(Self { glob, tests_path: text.contains('/') })
    }

    pub(crate) fn matches(&self, place: &Place, start: &Path) -> bool {
        self.matches_path(place.path(), start)
    }

    /// Whether it asks for this piece of litter, and does not just happen to match it.
    pub(crate) fn singles_out(&self, litter: &Place, start: &Path) -> bool {
        let twins = special::ordinary_twins(litter.name());
        !twins.iter().any(|twin| self.matches_path(&litter.path().with_file_name(twin), start))
    }

    fn matches_path(&self, path: &Path, start: &Path) -> bool {
        if self.tests_path {
            path.strip_prefix(start).is_ok_and(|relative| self.is_match(relative)) || self.is_match(path)
        } else {
            self.is_match(path.file_name().unwrap_or_default().as_ref())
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
        self.glob.is_match(look_alike_key(&path.to_string_lossy()).as_ref())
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
