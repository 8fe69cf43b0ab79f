//! Flushes a call's moves together. A flush takes up to 20 ms on macOS, and a move would need four.
//!
//! A move is in the journal before it is made, as any step is, so it survives the death of the process. It
//! replaces nothing, so a power cut before the flush can lose its record but no contents.

use std::time::{Duration, Instant};

use porchlight_sandbox::Place;

use super::{location, own_place};
use crate::{Call, Result, locked};

/// The most moves that a power cut can leave unrecorded are those of this long.
const LONGEST_UNFLUSHED: Duration = Duration::from_secs(1);

impl Call {
    pub(super) fn flush_later(&self, names: &[&Place]) {
        let mut unflushed = locked(&self.context.unflushed);
        unflushed.since.get_or_insert_with(Instant::now);
        for place in names {
            unflushed.folders.insert(place.path().with_file_name(""), location(place));
        }
    }

    pub(super) fn flush_moves_if_due(&self) -> Result<()> {
        let since = locked(&self.context.unflushed).since;
        if since.is_some_and(|since| since.elapsed() > LONGEST_UNFLUSHED) {
            self.flush_moves()
        } else {
            Ok(())
        }
    }

    pub(crate) fn flush_moves(&self) -> Result<()> {
        let unflushed = std::mem::take(&mut *locked(&self.context.unflushed));
        if unflushed.since.is_none() {
            return Ok(());
        }
        self.engine.history()?.flush()?;
        // A folder that has gone since was moved or deleted by a later step, which has its own flush.
        for place in unflushed.folders.values().filter_map(|name| own_place(name).ok()) {
            if place.missing_parents()?.is_empty() {
                place.flush_name()?;
            }
        }
        Ok(())
    }
}
