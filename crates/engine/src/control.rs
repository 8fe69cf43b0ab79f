//! How whoever started a call follows and stops it.

use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Mutex, OnceLock};
use std::time::{Duration, Instant};

use serde::{Deserialize, Serialize};

use crate::locked;

const BETWEEN_REPORTS: Duration = Duration::from_millis(200);

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Progress {
    pub message: String,
    pub done: u64,
    pub total: Option<u64>,
}

pub struct Control {
    started: Instant,
    cancelled: AtomicBool,
    entry: OnceLock<i64>,
    last_report: Mutex<Instant>,
    report: Box<dyn Fn(Progress) + Send + Sync>,
}

impl Default for Control {
    fn default() -> Self {
        Self::new(|_| ())
    }
}

impl Control {
    /// `report` hears of work that takes a while, a few times a second.
    pub fn new(report: impl Fn(Progress) + Send + Sync + 'static) -> Self {
        let started = Instant::now();
        Self {
            started,
            cancelled: false.into(),
            entry: OnceLock::new(),
            last_report: started.into(),
            report: Box::new(report),
        }
    }

    pub fn cancel(&self) {
        self.cancelled.store(true, Ordering::Relaxed);
    }

    pub(crate) fn is_cancelled(&self) -> bool {
        self.cancelled.load(Ordering::Relaxed)
    }

    pub(crate) fn elapsed(&self) -> Duration {
        self.started.elapsed()
    }

    /// The call's history ID, once it has begun to change something.
    pub fn entry(&self) -> Option<i64> {
        self.entry.get().copied()
    }

    pub(crate) fn set_entry(&self, id: i64) {
        let _ = self.entry.set(id);
    }

    pub(crate) fn progress(&self, progress: impl FnOnce() -> Progress) {
        let mut last = locked(&self.last_report);
        if last.elapsed() >= BETWEEN_REPORTS {
            *last = Instant::now();
            (self.report)(progress());
        }
    }
}
