//! Changes a file's contents and nothing else about it.

use std::fs::File;
use std::io::{self, Read, Seek, Write};
use std::time::SystemTime;

use jiff::Timestamp;
use porchlight_sandbox::{Error as Refusal, Place, Stat, copy_attributes, has_other_names, set_mode};
use porchlight_store::{Kept, Step};

use super::staging::temporary_name;
use super::{Operation, Staged, location, own_place};
use crate::checksum::content_hash;
use crate::error::Using;
use crate::{Code, Error, Result, fault};

pub(super) enum Contents<'a> {
    Bytes(&'a [u8]),
    /// The old contents, then these.
    Appended(&'a [u8]),
    /// A kept version, with the hash and time it had.
    Earlier(&'a File, &'a str, SystemTime),
}

impl Contents<'_> {
    fn reader<'a>(&'a self, mut old: &'a File) -> io::Result<Box<dyn Read + 'a>> {
        Ok(match *self {
            Self::Bytes(bytes) => Box::new(bytes),
            Self::Appended(bytes) => Box::new(old.rewind().map(|()| old.chain(bytes))?),
            Self::Earlier(mut file, ..) => Box::new(file.rewind().map(|()| file)?),
        })
    }
}

impl Operation<'_> {
    /// Replaces a file's contents. `seen` is how the file was when they were worked out from it.
    pub fn rewrite(&self, place: &Place, seen: &Stat, bytes: &[u8]) -> Result<()> {
        self.put(place, seen, &Contents::Bytes(bytes))
    }

    pub fn append(&self, place: &Place, seen: &Stat, bytes: &[u8]) -> Result<()> {
        self.put(place, seen, &Contents::Appended(bytes))
    }

    pub(super) fn put(&self, place: &Place, seen: &Stat, contents: &Contents) -> Result<()> {
        self.call.allow(place)?;
        let (file, stat) = place.open()?;
        if stat.is_read_only() && !matches!(contents, Contents::Earlier(..)) {
            return Err(Refusal::Denied(place.path().to_owned()).into());
        }
        let old = content_hash(&file).using(place)?;
        let new = contents.reader(&file).and_then(content_hash).using(place)?;
        if matches!(contents, Contents::Earlier(_, hash, _) if *hash != new) {
            let message = format!(
                "The saved copy of {} is damaged, so nothing was undone. Restore the file from a backup.",
                place.path().display()
            );
            return Err(Error::new(Code::CannotUndo, message));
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
        self.intend(&step, Some(&kept))?;

        if !copy.open().is_ok_and(|(copy, _)| content_hash(copy).is_ok_and(|hash| hash == old)) {
            self.keep(&file, place, &old, &unfinished_copy.place, &copy).map_err(|error| Error {
                message: format!(
                    "{} could not be saved for undo first, so it was left alone. {error}",
                    place.path().display()
                ),
                ..error
            })?;
        }
        let mut draft = self.draft.borrow_mut();
        let staged = draft.insert(staged);
        self.swap_in(file, place, seen, contents, &staged.place)
            .map_err(|error| staged.blame(place, error))?;
        *draft = None;
        Ok(())
    }

    fn keep(&self, file: &File, place: &Place, hash: &str, unfinished: &Place, copy: &Place) -> Result<()> {
        let mut written = self.call.copy_contents(file, unfinished, place.path(), 0)?;
        if written.rewind().and_then(|()| content_hash(&written)).using(unfinished)? != hash {
            return Err(changed_meanwhile(place));
        }
        set_mode(&written, 0o600).and_then(|()| written.sync_all()).using(unfinished)?;
        drop(written);
        copy.destroy()?;
        unfinished.rename(copy)?;
        copy.flush_name()?;
        fault::point(place.path())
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
        new.sync_all().using(draft)?;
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
    file.flush().and_then(|()| file.set_len(length)).and_then(|()| file.sync_all()).using(place)
}

fn changed_meanwhile(place: &Place) -> Error {
    let message = format!(
        "Another program changed {} just now, so it was left alone. Read it again, then retry.",
        place.path().display()
    );
    Error::new(Code::Busy, message)
}

pub(crate) fn timestamp(time: SystemTime) -> Timestamp {
    Timestamp::try_from(time).unwrap_or(Timestamp::UNIX_EPOCH)
}

pub(super) fn system_time(time: Timestamp) -> SystemTime {
    time.try_into().unwrap_or(SystemTime::UNIX_EPOCH)
}
