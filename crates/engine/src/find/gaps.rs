//! What a search could not look at, for the reply to own up to.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use porchlight_sandbox::Skipped;

use crate::extract::Missing;
use crate::list::{skipped_notes, some_paths};
use crate::words;

#[derive(Clone, Debug, Default)]
pub struct Gaps {
    pub(super) walk: Skipped,
    /// How many of each kind, and the first few.
    files: BTreeMap<Missing, (u64, Vec<PathBuf>)>,
    /// Not looked into.
    packages: Vec<PathBuf>,
    /// The search stopped before it had seen everything.
    pub out_of_time: bool,
}

impl Gaps {
    pub(super) fn add(&mut self, gap: Missing, path: &Path) {
        let (count, examples) = self.files.entry(gap).or_default();
        *count += 1;
        if examples.len() < 3 {
            examples.push(path.to_owned());
        }
    }

    pub(super) fn add_package(&mut self, path: &Path) {
        self.packages.push(path.to_owned());
    }

    pub fn has_scans(&self) -> bool {
        self.files.contains_key(&Missing::Scanned)
    }

    /// With `mind_depth`, the depth limit counts as a gap: the caller did not choose it.
    pub fn notes(&self, mind_depth: bool) -> Vec<String> {
        let mut notes = skipped_notes(&self.walk);
        if self.out_of_time {
            notes.insert(0, "Partial results: the search ran out of time. Search again to get further, or search a smaller folder.".into());
        }
        if mind_depth && self.walk.too_deep > 0 {
            notes.push(format!(
                "Skipped the contents of {} at the depth limit.",
                words::count(self.walk.too_deep, "folder")
            ));
        }
        if !self.packages.is_empty() {
            notes.push(format!(
                "Not looked into, since each is one item to its program: {}.",
                some_paths(&self.packages)
            ));
        }
        for (gap, (count, examples)) in &self.files {
            let why = gap.reason();
            let more = if *count > examples.len() as u64 { ", …" } else { "" };
            notes.push(format!(
                "Contents not fully searched in {} ({why}): {}{more}.",
                words::count(*count, "file"),
                some_paths(examples)
            ));
        }
        notes
    }
}
