//! Whether a change is allowed.

use std::path::Path;

use crate::{Access, Error, Kind, Place, Result, Sandbox, TEMPORARY_PREFIX, Walk, names};

/// Nothing is put deeper than this. Walking a tree holds a handle for each level, and macOS allows 256.
pub(crate) const MOST_LEVELS: usize = 128;

/// The size of something about to be moved or deleted.
#[derive(Clone, Copy, Debug, Default)]
pub struct Tally {
    /// Everything but folders.
    pub files: u64,
    pub bytes: u64,
    pub online_only: u64,
    /// Items that a privacy rule hides.
    pub hidden: u64,
}

/// Where the items of a new tree come from.
#[derive(Clone, Copy, PartialEq)]
pub enum Arrival {
    /// From elsewhere in the shared folders, where the same names were protected already.
    Carried,
    /// From an archive, which anybody could have made.
    Unpacked,
}

impl Sandbox {
    /// The innermost shared folder decides. Where letter case leaves that in doubt, the stricter does.
    pub fn access(&self, path: &Path) -> Access {
        let innermost = |holds: &dyn Fn(&Path) -> bool| {
            let holders = self.folders.iter().filter(|folder| holds(&folder.path));
            let innermost = holders
                .min_by_key(|folder| (std::cmp::Reverse(folder.path.components().count()), folder.access));
            innermost.map_or(Access::ReadOnly, |folder| folder.access)
        };
        let folded = names::folded_path(path);
        innermost(&|folder| names::below(folder, path).is_some())
            .min(innermost(&|folder| folded.starts_with(names::folded_path(folder))))
    }

    /// Whether what is at the real path `path` may be created or changed, and if so whether to ask first.
    pub fn check_change(&self, path: &Path) -> Result<Access> {
        if self.protected.covers(path) {
            return Err(Error::Protected(path.to_owned()));
        }
        self.check_writable(path)
    }

    fn check_writable(&self, path: &Path) -> Result<Access> {
        if path.components().count() > MOST_LEVELS {
            return Err(too_deep(path));
        }
        if let Some(rule) = self.privacy.hides(path) {
            return Err(Error::Hidden { path: path.to_owned(), rule: rule.to_owned() });
        }
        match self.access(path) {
            Access::ReadOnly => Err(Error::ReadOnly(path.to_owned())),
            access => Ok(access),
        }
    }

    /// Whether what an archive or a mail holds under `name` may be seen, as if the `container` were a folder.
    pub fn check_inside(&self, container: &Place, name: &Path) -> Result<()> {
        let path = container.path().join(name);
        let rule = self.privacy.hides_within(container.root(), &path);
        rule.map_or(Ok(()), |rule| Err(Error::Hidden { path, rule: rule.to_owned() }))
    }

    /// Whether an item of this `kind` may appear at `relative` in a new tree whose top is at `top`.
    pub fn check_arrival(&self, top: &Path, relative: &Path, kind: Kind, arrival: Arrival) -> Result<()> {
        let path = top.components().chain(relative.components()).collect::<std::path::PathBuf>();
        // A link on the way to a protected or shared path would redirect it to somewhere writable.
        let redirects =
            kind == Kind::Link && (self.protected.is_above(&path) || self.holds_shared_folder(&path));
        if redirects || self.is_protected_in_tree(&path, relative, arrival) {
            return Err(Error::Protected(path));
        }
        self.check_writable(&path).map(drop)
    }

    /// Whether `source` and all it holds may be moved to `destination`, or with `None` be deleted.
    pub fn check_removal(&self, source: &Place, destination: Option<&Path>) -> Result<Tally> {
        if self.holds_shared_folder(source.path()) {
            return Err(Error::SharedFolder(source.path().to_owned()));
        }
        self.check_change(source.path())?;
        let mut tally = Tally::default();
        let top = source.stat()?;
        if let Some(destination) = destination {
            self.check_arrival(destination, Path::new(""), top.kind, Arrival::Carried)?;
        }
        if top.kind != Kind::Folder {
            return Ok(Tally { files: 1, bytes: top.len, online_only: top.online_only.into(), hidden: 0 });
        }
        let mut walk = Walk::everything(source)?;
        while let Some(entry) = walk.next() {
            let path = entry.place.path();
            let relative = path.strip_prefix(source.path()).unwrap_or(path);
            if entry.place.name().as_encoded_bytes().starts_with(TEMPORARY_PREFIX.as_bytes()) {
                walk.prune();
                continue;
            }
            if self.privacy.hides(path).is_some() {
                if destination.is_none_or(|top| self.privacy.hides(&top.join(relative)).is_none()) {
                    return Err(Error::HoldsHidden(source.path().to_owned()));
                }
                tally.hidden += 1;
                walk.prune();
                continue;
            }
            if self.is_protected_in_tree(path, relative, Arrival::Carried) {
                return Err(Error::Protected(path.to_owned()));
            }
            if let Some(destination) = destination {
                self.check_arrival(destination, relative, entry.kind, Arrival::Carried)?;
            }
            if let Some(stat) = entry.place.try_stat()?.filter(|stat| stat.kind != Kind::Folder) {
                tally.files += 1;
                tally.bytes += stat.len;
                tally.online_only += u64::from(stat.online_only);
            }
        }
        // What cannot be looked into cannot be vouched for.
        walk.skipped.unreadable.pop().map_or(Ok(tally), |folder| Err(Error::Denied(folder)))
    }

    /// A project's `.git` goes wherever the project goes, and is as protected there as it was here.
    fn is_protected_in_tree(&self, path: &Path, relative: &Path, arrival: Arrival) -> bool {
        let travels = || arrival == Arrival::Carried && self.protected.covers_by_name(relative);
        self.protected.covers_by_location(path) || (self.protected.covers_by_name(path) && !travels())
    }

    fn holds_shared_folder(&self, path: &Path) -> bool {
        let path = names::folded_path(path);
        let mut spellings =
            self.folders.iter().flat_map(|folder| std::iter::once(&folder.path).chain(&folder.alias));
        spellings.any(|folder| names::folded_path(folder).starts_with(&path))
    }
}

pub(crate) fn too_deep(path: &Path) -> Error {
    let start: std::path::PathBuf = path.components().take(12).collect();
    let reason = format!("it is more than {MOST_LEVELS} folders deep. Choose a place higher up.");
    Error::invalid(start.join("…").display(), reason)
}
