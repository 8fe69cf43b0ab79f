//! Follows an item through everything that the journal says has happened since.

use std::collections::HashMap;
use std::path::{Path, PathBuf};

use porchlight_sandbox::Place;
use porchlight_store::{History, Journalled, Later, Location, Step};

use super::fingerprint::Mark;
use crate::Result;
use crate::call::Disk;

#[derive(Default)]
pub(crate) struct Trail {
    /// By the path that was left, in order.
    hops: HashMap<PathBuf, Vec<Hop>>,
    /// The steps that made something new at each path, in order.
    created: HashMap<PathBuf, Vec<i64>>,
    /// The item that each step left.
    marks: HashMap<i64, Mark>,
    /// Rewriting a file makes it another to the system: before and after, in order.
    rewrites: Vec<(Mark, Mark)>,
}

struct Hop {
    step: i64,
    entry: i64,
    stands: bool,
    to: Location,
    is_into_a_store: bool,
}

pub(crate) struct Whereabouts {
    /// Where it is among the person's files or, if it has been deleted, was last.
    pub at: Location,
    /// Where it is kept, if it has been deleted, and by which entry.
    pub deleted: Option<(Location, i64)>,
    /// Each standing step that moved or renamed the item itself and not a folder around it, with its entry.
    pub moved_by: Vec<(i64, i64)>,
}

impl Trail {
    /// From the step with this id on.
    pub fn from(history: &History, step: i64) -> Result<Self> {
        let mut trail = Self::default();
        for Later { journalled, stands, mark_before, mark_after } in history.steps_from(step)? {
            let parsed = |mark: Option<String>| serde_json::from_str(&mark?).ok();
            trail.add(&journalled, stands, parsed(mark_before), parsed(mark_after));
        }
        Ok(trail)
    }

    pub(super) fn add(
        &mut self,
        Journalled { id, entry, step }: &Journalled,
        stands: bool,
        before: Option<Mark>,
        after: Option<Mark>,
    ) {
        self.rewrites.extend(before.zip(after.clone()));
        self.marks.extend(after.map(|mark| (*id, mark)));
        let (from, to) = match step {
            Step::Move { from, at } | Step::Restore { kept: from, at, .. } => (from, at),
            Step::Remove { at, kept } => (at, kept),
            Step::Create { at, .. } => return self.created.entry(at.path.clone()).or_default().push(*id),
            _ => return,
        };
        let hop = Hop {
            step: *id,
            entry: *entry,
            stands,
            to: to.clone(),
            is_into_a_store: matches!(step, Step::Remove { .. }),
        };
        self.hops.entry(from.path.clone()).or_default().push(hop);
    }

    /// Where the item is now that was `at` this place just after the step `since`.
    pub fn follow(&self, at: &Location, mut since: i64) -> Whereabouts {
        let mut found = Whereabouts { at: at.clone(), deleted: None, moved_by: Vec::new() };
        loop {
            let here = found.deleted.as_ref().map_or(&found.at, |(kept, _)| kept).path.clone();
            let next = here.ancestors().filter_map(|left| {
                let hops = self.hops.get(left)?;
                Some((left, hops.get(hops.partition_point(|hop| hop.step <= since))?))
            });
            let Some((left, hop)) = next.min_by_key(|(_, hop)| hop.step) else { return found };
            // The person had taken the item away by then, and what was deleted is another of its name.
            if hop.is_into_a_store && self.was_created_between(&here, since, hop.step) {
                return found;
            }
            let inside = here.components().skip(left.components().count());
            let there = Location {
                root: hop.to.root.clone(),
                path: hop.to.path.components().chain(inside).collect(),
            };
            if hop.is_into_a_store {
                found.deleted = Some((there, hop.entry));
            } else {
                found.moved_by.extend((hop.stands && left == here).then_some((hop.step, hop.entry)));
                (found.at, found.deleted) = (there, None);
            }
            since = hop.step;
        }
    }

    fn was_created_between(&self, path: &Path, after: i64, before: i64) -> bool {
        let steps = self.created.get(path).map_or(&[][..], Vec::as_slice);
        steps.get(steps.partition_point(|step| *step <= after)).is_some_and(|step| *step < before)
    }

    /// The name of `at`, in whatever has become of the folder that it was in just after the step `since`.
    pub(super) fn follow_folder(&self, at: &Location, since: i64) -> Location {
        let Some((folder, name)) = at.path.parent().zip(at.path.file_name()) else { return at.clone() };
        let folder = self.follow(&Location { root: at.root.clone(), path: folder.to_owned() }, since).at;
        Location { path: folder.path.join(name), ..folder }
    }

    /// Whether the file at `place` is just as `step` left it.
    pub(super) fn is_unchanged_since(&self, step: i64, place: &Place) -> bool {
        self.marks
            .get(&step)
            .zip(Mark::of(&Disk::REAL, place))
            .is_some_and(|(left, found)| left.is_unchanged(&found))
    }

    pub(super) fn has_mark_of(&self, step: i64) -> bool {
        self.marks.contains_key(&step)
    }

    /// Whether `found` is the very item that `step` left. Where that was not recorded, its name must do.
    pub(super) fn is_item_of(&self, step: i64, found: Option<Mark>) -> bool {
        let Some((left, found)) = self.marks.get(&step).zip(found) else { return true };
        if left.is_of_the_same_item(&found) {
            return true;
        }
        let mut known = vec![left];
        for (before, after) in &self.rewrites {
            if known.iter().any(|mark| mark.is_of_the_same_item(before)) {
                known.push(after);
            }
        }
        known.iter().any(|mark| mark.is_of_the_same_item(&found))
    }
}
