//! Lists folders.

use std::path::PathBuf;
use std::time::{Duration, Instant};

use porchlight_api::FolderState;
use porchlight_sandbox::{Folder, Kind, Link, Place, Skipped};

use crate::patterns::Excludes;
use crate::read::LocalDetails;
use crate::{Call, Code, Error, Result, words};
use porchlight_api::{Act, Effect};

/// Full of files that programs made. They are named in a listing, and opened only when asked for by path.
pub(crate) const BULKY_FOLDERS: [&str; 8] =
    [".git", ".hg", ".svn", "node_modules", "__pycache__", ".venv", ".tox", ".gradle"];

#[derive(Default)]
pub struct Listing {
    /// 0 lists only what is directly in the folder.
    pub depth: usize,
    pub excludes: Excludes,
    /// How many entries to pass over, and how many to return after those.
    pub skip: usize,
    pub limit: usize,
    /// Add up what each folder holds.
    pub folder_sizes: bool,
}

pub struct Listed {
    pub folder: PathBuf,
    /// Each folder comes just before what is in it.
    pub entries: Vec<Entry>,
    /// The limit or the clock stopped it.
    pub has_more: bool,
    pub skipped: Skipped,
    pub bulky: Vec<PathBuf>,
}

pub struct Entry {
    pub details: LocalDetails,
    pub depth: usize,
    /// A folder whose contents follow.
    pub is_opened: bool,
    /// A folder's total, with why it is only part of the truth if it is.
    pub total: Option<(u64, Option<&'static str>)>,
}

impl Entry {
    pub fn size(&self) -> Option<u64> {
        if self.details.stat.kind == Kind::Folder {
            self.total.map(|(bytes, _)| bytes)
        } else {
            Some(self.details.stat.len)
        }
    }
}

impl Call {
    pub fn list(&self, path: &str, listing: &Listing) -> Result<Listed> {
        self.attempt_at(Act::List, path, Link::Follow, |folder, _| self.entries(&folder, listing))
    }

    /// The deepest listing, down to `listing.depth`, that is whole and `fits`, with that depth. Failing
    /// that, the folder's own entries.
    pub fn list_as_deep_as_fits(
        &self,
        path: &str,
        listing: Listing,
        fits: impl Fn(&[Entry]) -> bool,
    ) -> Result<(Listed, usize)> {
        self.attempt_at(Act::List, path, Link::Follow, |folder, _| {
            let (deepest, mut listing) = (listing.depth, Listing { depth: 0, ..listing });
            let mut best = (self.entries(&folder, &listing)?, 0);
            while listing.depth < deepest && best.0.skipped.too_deep > 0 {
                listing.depth += 1;
                let deeper = self.entries(&folder, &listing)?;
                if deeper.has_more || !fits(&deeper.entries) {
                    break;
                }
                best = (deeper, listing.depth);
            }
            Ok(best)
        })
    }

    /// The shared folders, each as it is at this moment.
    pub fn survey_folders(&self) -> Result<Vec<(Folder, FolderState)>> {
        self.attempt(Effect::on(Act::Check, "which folders you share"), |_| {
            Ok(self.folders().iter().map(|folder| (folder.clone(), folder.state())).collect())
        })
    }

    fn entries(&self, folder: &Place, listing: &Listing) -> Result<Listed> {
        let mut walk = self
            .rules(folder.root())
            .walk(folder, listing.depth)
            .map_err(|error| Error::from(error).during(Code::ListFailed))?;
        let (mut entries, mut bulky, mut seen, mut has_more) = (Vec::new(), Vec::new(), 0, false);
        while let Some(entry) = walk.next() {
            self.check()?;
            if listing.excludes.matches(&entry.place, folder.path()) {
                walk.prune();
                continue;
            }
            if entries.len() >= listing.limit || (self.is_out_of_time() && !entries.is_empty()) {
                has_more = true;
                break;
            }
            let mut is_opened = entry.kind == Kind::Folder && entry.depth < listing.depth;
            let name = entry.place.name();
            if is_opened
                && (BULKY_FOLDERS.iter().any(|bulky| name == *bulky)
                    || porchlight_sandbox::special::package(name).is_some())
            {
                bulky.push(entry.place.path().to_owned());
                is_opened = false;
                walk.prune();
            }
            seen += 1;
            if seen <= listing.skip {
                continue;
            }
            match LocalDetails::of(&entry.place) {
                Ok(details) => {
                    let total = (listing.folder_sizes && entry.kind == Kind::Folder)
                        .then(|| self.total_size(&entry.place))
                        .transpose()?;
                    entries.push(Entry { details, depth: entry.depth, is_opened, total });
                }
                Err(error) if error.code == Code::NotFound => {}
                Err(_) => walk.skipped.unreadable.push(entry.place.path().to_owned()),
            }
        }
        Ok(Listed { folder: folder.path().to_owned(), entries, has_more, skipped: walk.skipped, bulky })
    }

    pub(crate) fn total_size(&self, folder: &Place) -> Result<(u64, Option<&'static str>)> {
        let Ok(mut walk) = self.rules(folder.root()).walk(folder, self.limits().max_depth()) else {
            return Ok((0, Some("The folder cannot be opened.")));
        };
        let deadline = Instant::now()
            + Duration::from_millis(self.limits().size_timeout_ms).min(self.watch().time_left());
        let mut bytes = 0;
        for entry in walk.by_ref() {
            self.watch().progress("Measuring", folder.path(), bytes, None)?;
            if Instant::now() >= deadline {
                return Ok((bytes, Some("Partial: the timeout was reached.")));
            }
            bytes +=
                entry.place.stat().ok().filter(|stat| stat.kind == Kind::File).map_or(0, |stat| stat.len);
        }
        let gap = match walk.skipped {
            Skipped { too_deep: 1.., .. } => Some("Partial: the depth limit was reached."),
            Skipped { unreadable, .. } if !unreadable.is_empty() => {
                Some("Partial: some folders cannot be opened.")
            }
            _ => None,
        };
        Ok((bytes, gap))
    }
}

impl Listed {
    /// Sentences on what the listing leaves out, besides what is below the depth asked for.
    pub fn notes(&self) -> Vec<String> {
        let mut notes = skipped_notes(&self.skipped);
        if !self.bulky.is_empty() {
            notes.push(format!(
                "Skipped the contents of {}; list one by its path to see inside.",
                some_paths(&self.bulky)
            ));
        }
        notes
    }
}

pub(crate) fn skipped_notes(skipped: &Skipped) -> Vec<String> {
    let hidden = (skipped.hidden > 0)
        .then(|| format!("Skipped {} hidden by a privacy rule.", words::count(skipped.hidden, "item")));
    let unreadable = (!skipped.unreadable.is_empty()).then(|| {
        format!("Skipped, because the system would not open them: {}.", some_paths(&skipped.unreadable))
    });
    hidden.into_iter().chain(unreadable).collect()
}

pub(crate) fn some_paths(paths: &[PathBuf]) -> String {
    words::some_of(&paths.iter().map(|path| path.to_string_lossy()).collect::<Vec<_>>(), 3)
}
