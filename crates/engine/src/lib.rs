//! Everything Porchlight can do, each operation once, with typed input and output.
//!
//! Start at [`Engine::serve`], the road every assistant's call takes: it checks the settings, hands
//! a [`Call`] to the tool, and records what was done. The operations are methods of `Call`.
//!
//! Invariant: a person's files change only in the `change` module, which saves the old state first.

pub mod actions;
pub mod archive;
mod call;
mod caller;
mod change;
pub mod checksum;
mod control;
mod deed;
pub mod documents;
pub mod edit;
mod error;
pub mod find;
pub mod index;
pub mod list;
pub mod paste;
mod person;
pub mod read;
pub mod secrets;
pub mod text;
pub mod web;
pub mod words;

use std::path::PathBuf;
use std::sync::{Arc, Mutex, MutexGuard, OnceLock, PoisonError};

pub use call::Call;
pub use caller::{Caller, GivenFolder, Limits, Scope};
pub use change::{Approver, HistoryEntry, Proposal, UndoTarget};
pub use control::{Control, Progress};
pub use error::{Code, Error, Result};
pub use porchlight_convert as convert;
pub use porchlight_office as office;
pub use porchlight_sandbox::{Folder, Kind, Skipped, Stat, names, real_path};
use porchlight_store::{Cache, History, Home, Settings};

/// Where an engine runs.
pub struct Setup {
    pub home: Home,
    /// What `~` stands for.
    pub user_home: PathBuf,
    /// Porchlight's own programs and assistants' configuration, which no assistant may change.
    pub protected: Vec<PathBuf>,
    /// A program that runs [`documents::worker::serve`] when given the argument `worker`.
    pub worker: PathBuf,
    /// Who asks the person. Without one, whatever needs their yes is refused.
    pub approver: Option<Arc<dyn Approver>>,
}

/// Opens nothing until a call needs it, so that starting a server costs nothing.
pub struct Engine {
    setup: Setup,
    history: OnceLock<History>,
    cache: OnceLock<Cache>,
    remembered: caller::Remembered,
    hashes: documents::Hashes,
}

impl Engine {
    pub fn new(setup: Setup) -> Arc<Self> {
        Arc::new(Self {
            setup,
            history: OnceLock::new(),
            cache: OnceLock::new(),
            remembered: Default::default(),
            hashes: Default::default(),
        })
    }

    pub fn home(&self) -> &Home {
        &self.setup.home
    }

    pub fn user_home(&self) -> &std::path::Path {
        &self.setup.user_home
    }

    pub fn settings(&self) -> Result<Settings> {
        Ok(Settings::load(self.home())?)
    }

    pub fn history(&self) -> Result<&History> {
        opened(&self.history, || History::open(self.home()))
    }

    pub fn cache(&self) -> Result<&Cache> {
        opened(&self.cache, || Cache::open(self.home()))
    }
}

/// A failure is not remembered, so a disk that was full gets another chance.
fn opened<T>(cell: &OnceLock<T>, open: impl FnOnce() -> porchlight_store::Result<T>) -> Result<&T> {
    match cell.get() {
        Some(store) => Ok(store),
        None => Ok(open().map(|store| cell.get_or_init(|| store))?),
    }
}

/// A panic costs one call, so a lock it held is as good as before.
pub fn locked<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

/// Unguessable hexadecimal digits, two for each of `N` bytes.
pub fn random_hex<const N: usize>() -> Result<String> {
    let mut bytes = [0; N];
    getrandom::fill(&mut bytes).map_err(Error::internal)?;
    Ok(hex::encode(bytes))
}
