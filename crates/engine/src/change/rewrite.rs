//! Changes a file's contents and nothing else about it.

use std::fs::File;
use std::io::{self, Read, Seek, Write};
use std::time::SystemTime;

use jiff::Timestamp;
use porchlight_api::{Act, Effect};
use porchlight_sandbox::{Error as Refusal, Place, Stat, copy_attributes, flush, has_other_names, set_mode};
use porchlight_store::{Kept, Location, Step};

use super::fingerprint::{MOST_BYTES_HASHED, Mark};
use super::staging::temporary_name;
use super::{Operation, Staged, location, own_place};
use crate::call::Held;
use crate::checksum::content_hash;
use crate::error::Using;
use crate::{Code, Error, Result, fault, words};

pub(super) enum Contents<'a> {
    Bytes(&'a [u8]),
    /// The old contents, then these.
    Appended(&'a [u8]),
    /// A kept version, with the hash and time it had.
    Earlier(&'a Location, &'a str, SystemTime),
}

impl Contents<'_> {
    fn reader<'a>(&'a self, mut old: &'a File) -> io::Result<Box<dyn Read + 'a>> {
        Ok(match *self {
            Self::Bytes(bytes) => Box::new(bytes),
            Self::Appended(bytes) => Box::new(old.rewind().map(|()| old.chain(bytes))?),
            Self::Earlier(kept, ..) => Box::new(
                own_place(kept)
                    .and_then(|kept| kept.open())
                    .map_err(|error| io::Error::other(Error::from(error)))?
                    .0,
            ),
        })
    }
}

impl Operation<'_> {
    /// Replaces a file's contents. `seen` is how the file was when they were worked out from it.
    pub fn rewrite(&self, place: &Place, seen: &Stat, bytes: &[u8], act: Act) -> Result<()> {
        self.put(place, seen, &Contents::Bytes(bytes), act)?;
        self.keep_result(bytes);
        Ok(())
    }

    pub(super) fn put(&self, place: &Place, seen: &Stat, contents: &Contents, act: Act) -> Result<()> {
        self.allow_writing(place, matches!(contents, Contents::Earlier(..)))?;
        if !matches!(contents, Contents::Appended(_)) {
            self.require_as_shown(place)?;
        }
        let steps = self.made.borrow().len();
        match self.disk.rehearsal() {
            Some(_) => self.rehearse_put(place, seen, contents)?,
            None => self.really_put(place, seen, contents)?,
        }
        if self.made.borrow().len() > steps {
            self.note_new_size(act, place, seen.len)?;
        }
        Ok(())
    }

    /// An undo may write a file that has since been made read-only.
    pub(super) fn allow_writing(&self, place: &Place, is_an_undo: bool) -> Result<()> {
        self.call.allow(place)?;
        let stat = self.disk.stat(place)?;
        if stat.is_read_only() && !is_an_undo {
            return Err(Refusal::Locked(place.path().to_owned()).into());
        }
        self.require_unused(place, &stat)
    }

    pub(super) fn note_new_size(&self, act: Act, place: &Place, before: u64) -> Result<()> {
        let after = Some(self.disk.stat(place)?.len);
        self.note(Effect {
            before: Some(before),
            after,
            step: self.last_step(),
            ..Effect::new(act, place.path())
        });
        Ok(())
    }

    /// Keeps what a step has left too, so that it can still be shown after the person has changed the file.
    /// Nothing depends on it, so it need not reach the disk, and it may fail.
    pub(super) fn keep_result(&self, bytes: &[u8]) {
        let write = || {
            let kept = Kept {
                location: self.call.engine.kept_contents(&blake3::hash(bytes).to_string())?,
                bytes: bytes.len() as u64,
            };
            let copy = own_place(&kept.location)?;
            self.history.note_kept(&kept)?;
            let mut file = copy.create_file()?;
            set_mode(&file, 0o600).and_then(|()| file.write_all(bytes)).using(&copy)
        };
        if self.last_step().is_some() && (1..=MOST_BYTES_HASHED).contains(&(bytes.len() as u64)) {
            let _ = write();
        }
    }

    fn rehearse_put(&self, place: &Place, seen: &Stat, contents: &Contents) -> Result<()> {
        let now = SystemTime::now();
        let (held, len, modified) = match *contents {
            Contents::Bytes(bytes) if self.disk.hash(place)? == blake3::hash(bytes).to_string() => {
                return Ok(());
            }
            Contents::Bytes(bytes) => (Held::Bytes(bytes.into()), bytes.len() as u64, now),
            Contents::Appended([]) => return Ok(()),
            Contents::Appended(bytes) => {
                let held = match self.disk.held(place) {
                    Held::Bytes(earlier) => Held::Bytes([&earlier, bytes].concat().into()),
                    Held::Appended(earlier) => Held::Appended([&earlier, bytes].concat().into()),
                    Held::Real(_) | Held::Unknown => Held::Appended(bytes.into()),
                };
                (held, seen.len + bytes.len() as u64, now)
            }
            Contents::Earlier(kept, _, modified) => {
                (Held::Real(kept.clone()), own_place(kept)?.stat()?.len, modified)
            }
        };
        self.rehearse_writing(place, held, Stat { len, modified, ..seen.clone() })
    }

    /// A rehearsal works out no hashes, so its step says only that this file was written.
    pub(super) fn rehearse_writing(&self, place: &Place, held: Held, stat: Stat) -> Result<()> {
        let (before, time) = (Mark::of(self.disk, place), timestamp(stat.modified));
        self.intend(Step::Touch { at: location(place), accessed: None, modified: time, to: time }, None)?;
        if let Some(rehearsal) = self.disk.rehearsal() {
            rehearsal.put(place, held, stat);
        }
        self.mark(before, place);
        Ok(())
    }

    fn really_put(&self, place: &Place, seen: &Stat, contents: &Contents) -> Result<()> {
        let ((file, stat), before) = (place.open()?, Mark::of(self.disk, place));
        let old = content_hash(&file).using(place)?;
        let new = contents.reader(&file).and_then(content_hash).using(place)?;
        if matches!(contents, Contents::Earlier(_, hash, _) if *hash != new) {
            return Err(damaged_copy(place.path()));
        }
        if old == new {
            return Ok(());
        }
        let entry = self.call.entry(place.path())?;
        let kept = Kept { location: self.call.engine.kept_contents(&old)?, bytes: stat.len };
        let copy = own_place(&kept.location)?;
        let unfinished_copy = Staged::new(self.call, copy.sibling(temporary_name()?)?, entry, false)?;
        let staged = self.call.temporary(place, false)?;
        let draft = staged.place.name().to_string_lossy().into_owned();
        let step = Step::Rewrite {
            at: location(place),
            old: old.clone(),
            new,
            modified: timestamp(stat.modified),
            mode: stat.mode,
            draft,
        };
        self.intend(step, Some(&kept))?;

        self.keep(
            &mut |unfinished| self.call.copy_contents(&file, unfinished, place.path(), 0),
            &old,
            &unfinished_copy.place,
            &copy,
            place,
        )?;
        let mut draft = self.draft.borrow_mut();
        let staged = draft.insert(staged);
        self.swap_in(file, place, seen, contents, &staged.place)
            .map_err(|error| staged.blame(place, error))?;
        *draft = None;
        self.mark(before, place);
        Ok(())
    }

    /// Makes sure that `copy` is on the disk and has this hash. If it must be made, `write` makes it.
    pub(super) fn keep(
        &self,
        write: &mut dyn FnMut(&Place) -> Result<File>,
        hash: &str,
        unfinished: &Place,
        copy: &Place,
        place: &Place,
    ) -> Result<()> {
        let mut make_durable = || {
            if let Ok(there) = copy.open_for_writing()
                && content_hash(&there).is_ok_and(|found| found == hash)
            {
                flush(&there).using(copy)?;
                return Ok(copy.flush_name()?);
            }
            let mut written = write(unfinished)?;
            if written.rewind().and_then(|()| content_hash(&written)).using(unfinished)? != hash {
                return Err(changed_meanwhile(place));
            }
            set_mode(&written, 0o600).and_then(|()| flush(&written)).using(unfinished)?;
            drop(written);
            copy.destroy()?;
            unfinished.rename(copy)?;
            copy.flush_name()?;
            fault::point(place.path())
        };
        make_durable().map_err(|error: Error| {
            if error.stops_the_call() || error.code == Code::Busy {
                return error;
            }
            let cause = |name: &dyn std::fmt::Display| {
                format!("{name} could not be saved for undo first, so it was left alone.")
            };
            Error { message: format!("{} {error}", cause(&place.path().display())), ..error }
                .told(cause(&words::name(place.path())), "Check that your disk has room.")
        })
    }

    fn swap_in(
        &self,
        old: File,
        place: &Place,
        seen: &Stat,
        contents: &Contents,
        draft: &Place,
    ) -> Result<()> {
        let mut new = draft.create_file()?;
        set_mode(&new, 0o600).and_then(|()| io::copy(&mut contents.reader(&old)?, &mut new)).using(draft)?;
        // A rename would split hard links, and lose whatever attributes could not be carried over.
        let in_place = has_other_names(&old).using(place)? || copy_attributes(&old, &new).is_err();
        flush(&new).using(draft)?;
        fault::point(place.path())?;
        let now = place.stat()?;
        if (now.len, now.modified) != (seen.len, seen.modified) {
            return Err(changed_meanwhile(place));
        }
        drop(old);
        if in_place {
            write_in_place(place, &new, || fault::point(place.path()))?;
        } else {
            drop(new);
            draft.replace(place)?;
            place.flush_name()?;
        }
        if let Contents::Earlier(.., modified) = contents {
            place.set_times(None, *modified)?;
        }
        fault::point(place.path())
    }
}

/// Writes from the front, then cuts: recovery relies on that order to know a torn file.
pub(super) fn write_in_place(
    place: &Place,
    mut source: &File,
    halfway: impl FnOnce() -> Result<()>,
) -> Result<()> {
    let mut file = place.open_for_writing()?;
    let length = source.rewind().and_then(|()| io::copy(&mut source, &mut file)).using(place)?;
    halfway()?;
    file.set_len(length).and_then(|()| flush(&file)).using(place)
}

pub(super) fn damaged_copy(path: &std::path::Path) -> Error {
    let cause =
        format!("The saved copy of {} is damaged or missing, so it was not put back.", path.display());
    Error::plain(Code::CannotUndo, cause, "Restore the file from a backup.")
}

pub(super) fn changed_meanwhile(place: &Place) -> Error {
    let message = format!(
        "Another program changed {} just now, so it was left alone. Read it again, then retry.",
        place.path().display()
    );
    Error::new(Code::Busy, message).told(
        format!("Another program changed {} just then, so it was left alone.", words::name(place.path())),
        "",
    )
}

pub(crate) fn timestamp(time: SystemTime) -> Timestamp {
    Timestamp::try_from(time).unwrap_or(Timestamp::UNIX_EPOCH)
}

pub(super) fn system_time(time: Timestamp) -> SystemTime {
    time.try_into().unwrap_or(SystemTime::UNIX_EPOCH)
}

/// Whether a file's time is the one we set, as nearly as its disk can store it.
pub(super) fn is_about(time: SystemTime, set: Timestamp) -> bool {
    let time = timestamp(time);
    let tolerance_ns = match time.subsec_nanosecond() {
        0 => 2_000_000_000,
        nanoseconds if nanoseconds % 10_000_000 == 0 => 10_000_000,
        _ => 1000,
    };
    (time.as_nanosecond() - set.as_nanosecond()).abs() <= tolerance_ns
}
