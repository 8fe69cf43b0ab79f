//! What all the calls of one process share.

mod sandboxes;

use std::path::PathBuf;
use std::sync::{Arc, OnceLock};

use porchlight_store::{Cache, History, Home, Settings};

pub(crate) use sandboxes::saved_folders;

use crate::extract::Extractor;
use crate::shared::opened_once;
use crate::{Approver, Result};

/// Where an engine runs.
pub struct Setup {
    pub home: Home,
    /// What `~` stands for.
    pub user_home: PathBuf,
    /// Porchlight's own programs and assistants' configuration, which no assistant may change.
    pub protected: Vec<PathBuf>,
    /// A program that runs [`crate::worker::serve`] when given the argument `worker`.
    pub worker: PathBuf,
    /// Who asks the person. Without one, whatever needs their yes is refused.
    pub approver: Option<Arc<dyn Approver>>,
}

/// Opens nothing until a call needs it, so that starting a server costs nothing.
pub struct Engine {
    pub(crate) setup: Setup,
    pub(crate) extractor: Extractor,
    history: OnceLock<History>,
    remembered: sandboxes::Remembered,
}

impl Engine {
    pub fn new(setup: Setup) -> Arc<Self> {
        Arc::new(Self {
            extractor: Extractor::new(setup.home.clone(), setup.worker.clone()),
            setup,
            history: OnceLock::new(),
            remembered: Default::default(),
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
        opened_once(&self.history, || History::open(self.home()))
    }

    pub fn cache(&self) -> Result<&Cache> {
        self.extractor.cache()
    }
}
