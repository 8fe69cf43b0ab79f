//! The only door to a person's files.
//!
//! Start at [`Sandbox`]: `resolve` turns a path as an assistant typed it into a [`Place`], and
//! `check_change` says whether that place may be changed.
//!
//! Invariant: the system never follows a link for us. A path is opened one name at a time from a
//! handle on the shared folder, links are resolved here under the same rules as typed paths, and a
//! `Place` acts on a single name in a folder it holds open. Swapping a folder for a link between the
//! check and the act therefore redirects nothing.

mod copies;
mod error;
mod folder;
mod globs;
mod icloud;
pub mod names;
mod os;
mod place;
mod policy;
mod privacy;
mod protected;
mod resolve;
pub mod special;
mod stat;
mod walk;

use std::path::{Path, PathBuf};
use std::sync::Arc;

pub use error::{Error, Result};
pub use folder::{Folder, real_path};
pub use globs::{Globs, slashed};
pub use os::{DiskSpace, copy_attributes, flush, has_other_names, retry_rename, set_mode};
pub use place::Place;
pub use policy::{Arrival, Tally};
pub use porchlight_api::Access;
pub use privacy::{EARLIER_VERSION, OWN_PREFIX, Privacy, RULES, Rule, TEMPORARY_PREFIX};
pub use protected::Protected;
pub use resolve::Link;
pub use stat::{Kind, Stat};
pub use walk::{Entry, Skipped, Walk};

/// The shared folders and the rules that hold inside them, as of one call.
pub struct Sandbox {
    folders: Vec<Folder>,
    home: PathBuf,
    privacy: Arc<Privacy>,
    protected: Protected,
}

impl Sandbox {
    pub fn new(folders: Vec<Folder>, home: PathBuf, privacy: Arc<Privacy>, protected: Protected) -> Self {
        Self { folders, home, privacy, protected }
    }

    /// For what the person does themselves, and for Porchlight's own stores: confined to the real
    /// path `root`, with nothing hidden or protected.
    pub fn for_owner(root: &Path) -> Self {
        let folder = Folder { path: root.to_owned(), alias: None, access: Access::ReadWrite };
        Self::new(vec![folder], PathBuf::new(), Arc::default(), Protected::default())
    }

    pub fn folders(&self) -> &[Folder] {
        &self.folders
    }

    /// Whether the real path `path` is in a shared folder and not hidden. Touches no disk.
    pub fn reveals(&self, path: &Path) -> bool {
        self.locate(path).is_some_and(|(folder, _)| self.privacy.hides_within(&folder.path, path).is_none())
    }

    /// Whether a privacy rule would hide `path` if all above it were shared.
    pub fn would_hide(&self, path: &Path) -> bool {
        path.ancestors().any(|path| self.privacy.hides(path).is_some())
    }
}
