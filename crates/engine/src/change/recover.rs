//! Puts back what a failed or crashed operation had half done.
//!
//! The journal says what was meant to happen, and the disk how far it got. Rolling back writes no
//! new steps, so that it works on a full disk, and may be repeated any number of times.

use std::fs::File;
use std::io::{self, BufReader, Read};

use porchlight_api::Preferences;
use porchlight_sandbox::{Kind, Place, has_other_names, set_mode};
use porchlight_store::{Record, Running, Step};

use super::rewrite::{system_time, write_in_place};
use super::{CHANGE_LOCK, fingerprint, own_place, vault};
use crate::checksum::content_hash;
use crate::error::Using;
use crate::{Engine, Result};

enum Rollback {
    /// The disk is as it was before the step.
    Done,
    /// The person has built on the step since, so it stays and can be undone like any other.
    Stands,
}

impl Engine {
    /// Settles whatever crashed processes have left.
    pub fn recover(&self) -> Result<()> {
        let _lock = self.home().lock(CHANGE_LOCK)?;
        self.recover_locked()
    }

    pub(super) fn recover_locked(&self) -> Result<()> {
        let history = self.history()?;
        for orphan in history.adopt_orphans()? {
            // An unplugged disk must not stop changes elsewhere. The entry stays unsettled.
            if let Err(error) = self.roll_back(orphan.id).and_then(|()| self.remove_temporaries(orphan.id)) {
                tracing::warn!(entry = orphan.id, %error, "recovery will be tried again");
            }
            history.finish(orphan, None)?;
        }
        Ok(())
    }

    /// Ends a call that has changed something.
    pub(crate) fn conclude(
        &self,
        running: Running,
        record: &Record,
        preferences: &Preferences,
    ) -> Result<()> {
        let history = self.history()?;
        for restored in history.steps(running.id, false)? {
            if let Step::Restore { kept, .. } = &restored.step {
                let _lock = self.home().lock(CHANGE_LOCK)?;
                self.forget_if_empty(kept)?;
            }
        }
        history.finish(running, Some(record))?;
        self.enforce_retention(preferences)
    }

    fn forget_if_empty(&self, slot: &porchlight_store::Location) -> Result<()> {
        if own_place(slot)?.try_stat()?.is_none() {
            self.history()?.forget_kept(slot)?;
            vault::tidy(slot);
        }
        Ok(())
    }

    fn remove_temporaries(&self, entry: i64) -> Result<()> {
        let history = self.history()?;
        for temporary in history.temporaries(entry)? {
            own_place(&temporary)?.destroy()?;
            history.forget_temporary(&temporary)?;
        }
        Ok(())
    }

    pub(super) fn roll_back(&self, entry: i64) -> Result<()> {
        let history = self.history()?;
        for pending in history.steps(entry, true)?.iter().rev() {
            match self.reverse(&pending.step)? {
                Rollback::Done => history.discard(pending.id)?,
                // Earlier steps stand with it: one may be the copy whose original this one removed.
                Rollback::Stands => return Ok(history.commit(entry, &[])?),
            }
        }
        Ok(())
    }

    fn reverse(&self, step: &Step) -> Result<Rollback> {
        let place = own_place(step.at())?;
        match step {
            Step::Create { .. } if place.try_stat()?.is_none() => Ok(Rollback::Done),
            Step::Create { fingerprint, .. } if fingerprint::of(&place)? != *fingerprint => {
                Ok(Rollback::Stands)
            }
            Step::Create { .. } => Ok(place.destroy().map(|()| Rollback::Done)?),
            Step::Move { from, .. } => {
                let from = own_place(from)?;
                if from.try_stat()?.is_some() { Ok(Rollback::Done) } else { rename_back(&place, &from) }
            }
            Step::Remove { kept, .. } => {
                let reversed = rename_back(&own_place(kept)?, &place)?;
                self.forget_if_empty(kept)?;
                Ok(reversed)
            }
            Step::Restore { kept, .. } if own_place(kept)?.exists() || !place.exists() => Ok(Rollback::Done),
            Step::Restore { kept, .. } => Ok(vault::put_away(&place, kept).map(|()| Rollback::Done)?),
            Step::Touch { accessed, modified, to, .. } => {
                if place.try_stat()?.is_some_and(|stat| super::undo::is_about(stat.modified, *to)) {
                    place.set_times(accessed.map(system_time), system_time(*modified))?;
                }
                Ok(Rollback::Done)
            }
            Step::Rewrite { old, new, modified, mode, draft, .. } => {
                let kept = self.kept_contents(old)?;
                let (copy, draft) = (own_place(&kept)?, place.sibling(draft)?);
                if copy.try_stat()?.is_none() {
                    // The copy comes first, so the file was never touched.
                    return Ok(self.history()?.forget_kept(&kept).map(|()| Rollback::Done)?);
                }
                match place.try_stat()? {
                    // Windows moves the old file away just before it moves the new one in.
                    None if cfg!(windows) && draft.exists() => {
                        set_mode(&place.create_file()?, *mode | 0o200).using(&place)?
                    }
                    Some(stat) if stat.kind == Kind::File => {
                        let hash = content_hash(place.open()?.0).using(&place)?;
                        if hash == *old {
                            return Ok(Rollback::Done);
                        }
                        let torn = || is_torn(place.open()?.0, draft.open()?.0, copy.open()?.0).using(&place);
                        if hash != *new && !(draft.exists() && torn()?) {
                            // Someone else wrote it. A draft still waiting to be renamed shows that we never did.
                            let never_written =
                                draft.exists() && !has_other_names(&place.open()?.0).using(&place)?;
                            return Ok(if never_written { Rollback::Done } else { Rollback::Stands });
                        }
                    }
                    _ => return Ok(Rollback::Stands),
                }
                write_in_place(&place, &copy.open()?.0, || Ok(()))?;
                Ok(place.set_times(None, system_time(*modified)).map(|()| Rollback::Done)?)
            }
        }
    }
}

fn rename_back(item: &Place, home: &Place) -> Result<Rollback> {
    if item.try_stat()?.is_none() {
        Ok(Rollback::Done)
    } else if home.exists() || !home.missing_parents()?.is_empty() {
        Ok(Rollback::Stands)
    } else {
        Ok(item.rename(home).and_then(|()| home.flush_name()).map(|()| Rollback::Done)?)
    }
}

/// Whether `file` is the front of `new` and the rest of `old`: our own write, cut off.
fn is_torn(file: File, new: File, old: File) -> io::Result<bool> {
    let [mut file, mut new, mut old] = [file, new, old].map(|file| BufReader::new(file).bytes());
    let mut in_front = true;
    loop {
        let [byte, in_new, in_old] =
            [file.next().transpose()?, new.next().transpose()?, old.next().transpose()?];
        in_front &= byte.is_some() && byte == in_new;
        if !in_front && (byte != in_old || byte.is_none()) {
            return Ok(byte == in_old);
        }
    }
}
