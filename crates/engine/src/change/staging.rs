//! Builds new things under a hidden, temporary name, so that they appear whole or not at all.

use porchlight_api::Remedy;
use porchlight_sandbox::{Place, TEMPORARY_PREFIX};

use super::location;
use crate::{Call, Error, Result, fault, random_hex, words};

/// A temporary name that the journal knows of. Whatever is still there on drop is deleted; after
/// a crash, recovery deletes it.
pub(crate) struct Staged {
    call: Call,
    pub place: Place,
}

impl Call {
    /// A temporary name on the same disk as `destination`. Nothing is created yet.
    pub(crate) fn stage(&self, destination: &Place) -> Result<Staged> {
        self.temporary(destination, true)
    }

    /// A temporary name inside the existing `folder`.
    pub(crate) fn stage_inside(&self, folder: &Place) -> Result<Staged> {
        self.allow(folder)?;
        self.staged_at(folder.join(temporary_name()?)?, folder, true)
    }

    /// Unless `durable`, a step must be journalled before the file is made.
    pub(super) fn temporary(&self, destination: &Place, durable: bool) -> Result<Staged> {
        self.allow(destination)?;
        self.staged_at(destination.nearby(&temporary_name()?)?, destination, durable)
    }

    fn staged_at(&self, place: Place, destination: &Place, durable: bool) -> Result<Staged> {
        if self.disk.rehearsal().is_some() {
            return Ok(Staged { call: self.clone(), place });
        }
        Staged::new(self, place, self.entry(destination.path())?, durable)
    }
}

impl Staged {
    pub(super) fn new(call: &Call, place: Place, entry: i64, durable: bool) -> Result<Self> {
        call.engine.history()?.add_temporary(entry, &location(&place), durable)?;
        let staged = Self { call: call.clone(), place };
        fault::point(staged.place.path())?;
        Ok(staged)
    }

    /// Rewords a failure to name `destination` instead of the temporary name, which means nothing to anyone.
    pub fn blame(&self, destination: &Place, mut error: Error) -> Error {
        error.message = error
            .message
            .replace(&*self.place.path().to_string_lossy(), &destination.path().to_string_lossy());
        if let Some(told) = &mut error.for_person {
            told.cause =
                told.cause.replace(&words::name(self.place.path()), &words::name(destination.path()));
            told.remedy.take_if(|remedy| matches!(remedy, Remedy::Reveal { .. }));
        }
        error
    }
}

impl Drop for Staged {
    fn drop(&mut self) {
        if let Some(rehearsal) = self.call.disk.rehearsal() {
            rehearsal.forget(self.place.path());
        } else if self.place.destroy().is_ok() {
            let _ =
                self.call.engine.history().map(|history| history.forget_temporary(&location(&self.place)));
        }
    }
}

pub(super) fn temporary_name() -> Result<String> {
    Ok(format!("{TEMPORARY_PREFIX}{}", random_hex::<8>()?))
}
