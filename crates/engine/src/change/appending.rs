//! Adds to the end of a large file, and takes that off again, keeping no more than what was added.

use std::fs::File;
use std::io::{self, Read, Seek, SeekFrom, Write};
use std::time::SystemTime;

use porchlight_api::Act;
use porchlight_sandbox::{Place, Stat, flush};
use porchlight_store::{Kept, Step, Tail};

use super::rewrite::{Contents, changed_meanwhile, system_time, timestamp};
use super::staging::temporary_name;
use super::{Operation, Staged, location, own_place};
use crate::checksum::content_hash;
use crate::error::Using;
use crate::{Result, fault};

/// Up to here the whole file is kept, so that it can be put back whatever becomes of it.
const MOST_BYTES_KEPT_WHOLE: u64 = 32 << 10;

impl Operation<'_> {
    pub fn append(&self, place: &Place, seen: &Stat, bytes: &[u8]) -> Result<()> {
        if seen.len <= MOST_BYTES_KEPT_WHOLE || bytes.is_empty() || self.disk.rehearsal().is_some() {
            self.put(place, seen, &Contents::Appended(bytes), Act::Append)?;
            if self.last_step().is_some() && seen.len <= MOST_BYTES_KEPT_WHOLE {
                self.keep_result(&read_all(place)?);
            }
            return Ok(());
        }
        self.allow_writing(place, false)?;
        let mut hasher = blake3::Hasher::new();
        let short = hasher.update_reader(place.open()?.0.take(seen.len)).using(place)?.finalize().to_string();
        let (long, hash) = (hasher.update(bytes).finalize().to_string(), blake3::hash(bytes).to_string());
        let tail = Tail {
            at: location(place),
            start: seen.len,
            hash,
            short,
            long,
            modified: timestamp(seen.modified),
            draft: String::new(),
        };
        self.add_tail(place, seen, tail, bytes, None)?;
        self.note_new_size(Act::Append, place, seen.len)
    }

    /// Takes an append back, or makes it again. The file gets the time that it had before `tail`'s step.
    pub(super) fn reverse_tail(
        &self,
        place: &Place,
        seen: &Stat,
        tail: &Tail,
        was_added: bool,
    ) -> Result<()> {
        self.allow_writing(place, true)?;
        self.require_as_shown(place)?;
        let kept = own_place(&self.call.engine.kept_contents(&tail.hash)?)?;
        let (time, len) =
            (system_time(tail.modified), tail.start + if was_added { 0 } else { kept.stat()?.len });
        let tail = Tail { at: location(place), modified: timestamp(seen.modified), ..tail.clone() };
        if self.disk.rehearsal().is_some() {
            self.rehearse_writing(
                place,
                self.disk.held(place),
                Stat { len, modified: time, ..seen.clone() },
            )?;
        } else if was_added {
            let mut bytes = Vec::new();
            let (mut file, _) = place.open()?;
            file.seek(SeekFrom::Start(tail.start)).and_then(|_| file.read_to_end(&mut bytes)).using(place)?;
            let start = tail.start;
            let _draft = self.intend_tail(place, seen, tail, &bytes, Step::Cut)?;
            cut(place, start, time)?;
            fault::point(place.path())?;
        } else {
            self.add_tail(place, seen, tail, &read_all(&kept)?, Some(time))?;
        }
        self.note_new_size(Act::Restore, place, seen.len)
    }

    fn add_tail(
        &self,
        place: &Place,
        seen: &Stat,
        tail: Tail,
        bytes: &[u8],
        time: Option<SystemTime>,
    ) -> Result<()> {
        let _draft = self.intend_tail(place, seen, tail, bytes, Step::Append)?;
        let mut file = place.open_for_appending()?;
        file.write_all(bytes).using(place)?;
        flush(&place.open_for_writing()?).using(place)?;
        if let Some(time) = time {
            place.set_times(None, time)?;
        }
        fault::point(place.path())
    }

    /// Journals the step and keeps the tail's `bytes`. Returns the temporary name that recovery may use.
    fn intend_tail(
        &self,
        place: &Place,
        seen: &Stat,
        tail: Tail,
        bytes: &[u8],
        step: fn(Tail) -> Step,
    ) -> Result<Staged> {
        let (entry, hash) = (self.call.entry(place.path())?, tail.hash.clone());
        let kept = Kept { location: self.call.engine.kept_contents(&hash)?, bytes: bytes.len() as u64 };
        let copy = own_place(&kept.location)?;
        let unfinished = Staged::new(self.call, copy.sibling(temporary_name()?)?, entry, false)?;
        let draft = self.call.temporary(place, false)?;
        self.intend(
            step(Tail { draft: draft.place.name().to_string_lossy().into_owned(), ..tail }),
            Some(&kept),
        )?;
        let mut write = |unfinished: &Place| {
            let mut file = unfinished.create_file()?;
            file.write_all(bytes).map(|()| file).using(unfinished)
        };
        self.keep(&mut write, &hash, &unfinished.place, &copy, place)?;
        let now = place.stat()?;
        if (now.len, now.modified) != (seen.len, seen.modified) {
            return Err(changed_meanwhile(place));
        }
        Ok(draft)
    }
}

pub(super) fn read_all(place: &Place) -> Result<Vec<u8>> {
    let mut bytes = Vec::new();
    place.open()?.0.read_to_end(&mut bytes).map(|_| bytes).using(place)
}

pub(super) fn cut(place: &Place, length: u64, modified: SystemTime) -> Result<()> {
    let file = place.open_for_writing()?;
    file.set_len(length).and_then(|()| file.set_modified(modified)).and_then(|()| flush(&file)).using(place)
}

/// How much of the tail the file has. `None` if it is anything but its short form and the start of those `bytes`.
pub(super) fn tail_present(mut file: &File, tail: &Tail, bytes: &[u8]) -> io::Result<Option<usize>> {
    if content_hash(file.take(tail.start))? != tail.short {
        return Ok(None);
    }
    let mut rest = Vec::new();
    (&mut file).take(bytes.len() as u64 + 1).read_to_end(&mut rest)?;
    Ok(bytes.starts_with(&rest).then_some(rest.len()))
}
