//! Walks a folder by handles, in name order, without following links.

use std::collections::VecDeque;
use std::ffi::OsStr;
use std::fs::File;
use std::path::PathBuf;
use std::sync::Arc;

use rayon::prelude::*;

use crate::{Error, Kind, OWN_PREFIX, Place, Privacy, Result, Sandbox, Stat};

/// How many sibling folders are listed at once. Each holds a handle until it has been walked.
const READ_AHEAD: usize = 16;

pub struct Entry {
    pub place: Place,
    pub kind: Kind,
    /// 0 for the items directly in the starting folder.
    pub depth: usize,
}

impl Entry {
    /// Like [`Place::open`], but quicker.
    pub fn open(&self) -> Result<(File, Stat)> {
        if self.kind == Kind::File { self.place.open_listed() } else { self.place.open() }
    }
}

/// What a walk passed over, for the reply to own up to.
#[derive(Clone, Debug, Default)]
pub struct Skipped {
    /// By a privacy rule. Their names are not for the assistant to see.
    pub hidden: u64,
    pub unreadable: Vec<PathBuf>,
    /// Folders at the depth limit, not looked into.
    pub too_deep: u64,
}

/// Yields each folder before what is in it. Inside a rayon pool, folders are listed in parallel;
/// the order is the same either way.
pub struct Walk {
    sieve: Sieve,
    max_depth: usize,
    levels: Vec<VecDeque<Pending>>,
    /// The folder just yielded, entered on the next step unless pruned.
    entering: Option<Pending>,
    pub skipped: Skipped,
    /// How many files were not yielded because their names were not wanted.
    pub unwanted: u64,
}

/// Decides what of a folder is yielded.
struct Sieve {
    privacy: Arc<Privacy>,
    wanted: Box<dyn Fn(&OsStr) -> bool + Send + Sync>,
}

struct Pending {
    place: Place,
    kind: Kind,
    listing: Option<Result<Listing>>,
}

struct Listing {
    visible: VecDeque<Pending>,
    hidden: u64,
    unwanted: u64,
}

impl Sandbox {
    /// What an assistant may see below `folder`, down to `max_depth`.
    pub fn walk(&self, folder: &Place, max_depth: usize) -> Result<Walk> {
        self.walk_for(folder, max_depth, |_| true)
    }

    /// Like `walk`, but quicker, for it may leave out any file whose name is not `wanted`.
    pub fn walk_for(
        &self,
        folder: &Place,
        max_depth: usize,
        wanted: impl Fn(&OsStr) -> bool + Send + Sync + 'static,
    ) -> Result<Walk> {
        Walk::new(folder, max_depth, Sieve { privacy: self.privacy.clone(), wanted: Box::new(wanted) })
    }
}

impl Walk {
    /// Everything below `folder`, hidden or not.
    pub fn everything(folder: &Place) -> Result<Self> {
        Self::new(folder, usize::MAX, Sieve { privacy: Arc::default(), wanted: Box::new(|_| true) })
    }

    fn new(folder: &Place, max_depth: usize, sieve: Sieve) -> Result<Self> {
        if folder.stat()?.kind != Kind::Folder {
            return Err(Error::NotAFolder(folder.path().to_owned()));
        }
        let Listing { visible, hidden, unwanted } = sieve.list(folder)?;
        Ok(Self {
            sieve,
            unwanted,
            max_depth,
            levels: vec![visible],
            entering: None,
            skipped: Skipped { hidden, ..Skipped::default() },
        })
    }

    /// Do not look into the folder that was just yielded.
    pub fn prune(&mut self) {
        self.entering = None;
    }

    fn enter(&mut self, mut folder: Pending) {
        if self.levels.len() > self.max_depth {
            self.skipped.too_deep += 1;
            return;
        }
        if folder.listing.is_none() && rayon::current_thread_index().is_some() {
            let siblings =
                self.levels.last_mut().into_iter().flatten().filter(|sibling| sibling.kind == Kind::Folder);
            let ahead: Vec<_> = std::iter::once(&mut folder).chain(siblings).take(READ_AHEAD).collect();
            ahead.into_par_iter().for_each(|folder| folder.listing = Some(self.sieve.list(&folder.place)));
        }
        match folder.listing.unwrap_or_else(|| self.sieve.list(&folder.place)) {
            Ok(Listing { visible, hidden, unwanted }) => {
                self.unwanted += unwanted;
                self.skipped.hidden += hidden;
                self.levels.push(visible);
            }
            Err(_) => self.skipped.unreadable.push(folder.place.path().to_owned()),
        }
    }
}

impl Iterator for Walk {
    type Item = Entry;

    fn next(&mut self) -> Option<Entry> {
        if let Some(folder) = self.entering.take() {
            self.enter(folder);
        }
        loop {
            let Some(Pending { place, kind, listing }) = self.levels.last_mut()?.pop_front() else {
                self.levels.pop();
                continue;
            };
            if kind == Kind::Folder {
                self.entering = Some(Pending { place: place.clone(), kind, listing });
            }
            return Some(Entry { place, kind, depth: self.levels.len() - 1 });
        }
    }
}

impl Sieve {
    fn list(&self, folder: &Place) -> Result<Listing> {
        let mut listing = Listing { visible: VecDeque::new(), hidden: 0, unwanted: 0 };
        // Hidden files are counted whatever is wanted, or the count would give their names away.
        let children = folder.children_where(|name| {
            let is_kept = (self.wanted)(name) || self.privacy.may_hide(name);
            listing.unwanted += u64::from(!is_kept);
            is_kept
        })?;
        for (place, kind) in children {
            if self.privacy.hides(place.path()).is_none() {
                listing.visible.push_back(Pending { place, kind, listing: None });
            } else if !place.name().as_encoded_bytes().starts_with(OWN_PREFIX.as_bytes()) {
                listing.hidden += 1;
            }
        }
        Ok(listing)
    }
}
