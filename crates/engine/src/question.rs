//! How the engine puts a question to the person.

use std::path::{Path, PathBuf};
use std::time::Instant;

use porchlight_api::{Answer, DiffLine, Difference, Effect};

/// What a call is about to change.
#[derive(Clone, Debug, Default)]
pub struct Proposal {
    pub actor: String,
    /// Follows "Claude wants to".
    pub summary: String,
    pub details: Vec<String>,
    pub diff: Vec<DiffLine>,
    /// What the three above are told from.
    pub effects: Vec<Effect>,
    pub differences: Vec<Difference>,
    /// The "ask first" folders it would change.
    pub folders: Vec<PathBuf>,
    /// A large delete, which "allow for an hour" never covers.
    pub always_asks: bool,
}

/// Puts a proposal before the person.
pub trait Approver: Send + Sync {
    /// Waits for the answer until `deadline`, or until `is_wanted` turns false.
    fn ask(&self, proposal: Proposal, deadline: Instant, is_wanted: &dyn Fn() -> bool) -> Option<Answer>;

    /// Whether the person has allowed this assistant any change in this folder for now.
    fn has_standing_yes(&self, _actor: &str, _folder: &Path) -> bool {
        false
    }
}
