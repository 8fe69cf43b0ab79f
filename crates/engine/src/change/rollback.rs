//! Puts back what a failed or crashed operation had half done.
//!
//! The journal says what was meant to happen, and the disk how far it got. Rolling back at once
//! writes no new steps and needs no room, and any rollback may be cut off and repeated.

use std::fs::File;
use std::io::{self, BufReader, Read, Write};
use std::time::SystemTime;

use porchlight_sandbox::{Kind, Place, copy_attributes, flush, has_other_names, set_mode};
use porchlight_store::{Step, Tail};

use super::rewrite::{is_about, system_time, write_in_place};
use super::{appending, fingerprint, location, own_place, vault};
use crate::call::Disk;
use crate::checksum::content_hash;
use crate::error::Using;
use crate::{Engine, Result};

#[derive(Clone, Copy, PartialEq)]
pub(super) enum When {
    /// By the call that failed. What it made is deleted.
    AtOnce,
    /// After a crash, perhaps days after. The person may rely on what was made, so it is kept.
    Later,
}

enum Rollback {
    /// The disk is as it was before the step.
    Done,
    /// The person has built on the step since, so it stays and can be undone like any other.
    Stands,
}

/// What a `Step::Rewrite` says, with its places found.
struct Rewrite<'a> {
    file: &'a Place,
    draft: Place,
    old: &'a str,
    new: &'a str,
    modified: SystemTime,
    mode: u32,
}

impl Engine {
    pub(super) fn roll_back(&self, entry: i64, when: When) -> Result<()> {
        let history = self.history()?;
        for pending in history.steps(entry, true)?.iter().rev() {
            match self.reverse(&pending.step, when)? {
                Rollback::Done => history.discard(pending.id)?,
                // Earlier steps stand with it: one may be the copy whose original this one removed.
                Rollback::Stands => return Ok(history.commit(entry, &[])?),
            }
        }
        Ok(())
    }

    fn reverse(&self, step: &Step, when: When) -> Result<Rollback> {
        let place = own_place(step.at())?;
        match step {
            Step::Create { .. } if place.try_stat()?.is_none() => {}
            Step::Create { fingerprint, .. } if fingerprint::of(&Disk::REAL, &place)? != *fingerprint => {
                return Ok(Rollback::Stands);
            }
            Step::Create { at, fingerprint }
                if when == When::Later && *fingerprint != fingerprint::of_empty_folder() =>
            {
                self.set_aside(&place, at)?;
            }
            Step::Create { .. } => place.destroy()?,
            Step::Move { from, .. } => return rename_back(&place, &own_place(from)?),
            Step::Remove { kept, .. } => {
                let reversed = rename_back(&own_place(kept)?, &place)?;
                return self.forget_if_empty(kept).map(|()| reversed);
            }
            Step::Restore { kept, .. } if own_place(kept)?.exists() || !place.exists() => {}
            Step::Restore { fingerprint, .. }
                if fingerprint::by_names_and_times(&Disk::REAL, &place)? != *fingerprint =>
            {
                return Ok(Rollback::Stands);
            }
            Step::Restore { kept, .. } => vault::put_away(&place, kept)?,
            Step::Touch { accessed, modified, to, .. } => {
                if place.try_stat()?.is_some_and(|stat| is_about(stat.modified, *to)) {
                    place.set_times(accessed.map(system_time), system_time(*modified))?;
                }
            }
            Step::Append(tail) => return self.reverse_append(&place, tail, when),
            Step::Cut(tail) => return self.reverse_cut(&place, tail),
            Step::Rewrite { old, new, modified, mode, draft, .. } => {
                let (draft, modified) = (place.sibling(draft)?, system_time(*modified));
                return self.reverse_rewrite(
                    &Rewrite { file: &place, draft, old, new, modified, mode: *mode },
                    when,
                );
            }
        }
        Ok(Rollback::Done)
    }

    /// The tail, and how much of it the file has. `None` if the tail was never kept, which comes first.
    fn tail_in(&self, file: &Place, tail: &Tail) -> Result<Option<(Vec<u8>, Option<usize>)>> {
        let kept = self.kept_contents(&tail.hash)?;
        let copy = own_place(&kept)?;
        if copy.try_stat()?.is_none() {
            return Ok(self.history()?.forget_kept(&kept).map(|()| None)?);
        }
        let bytes = appending::read_all(&copy)?;
        let present = match file.try_stat()? {
            Some(stat) if stat.kind == Kind::File => {
                appending::tail_present(&file.open()?.0, tail, &bytes).using(file)?
            }
            _ => None,
        };
        Ok(Some((bytes, present)))
    }

    fn reverse_append(&self, file: &Place, tail: &Tail, when: When) -> Result<Rollback> {
        match self.tail_in(file, tail)? {
            None | Some((_, Some(0))) => return Ok(Rollback::Done),
            Some((_, None)) => return Ok(Rollback::Stands),
            Some((bytes, Some(present))) if present == bytes.len() && when == When::Later => {
                self.set_aside_a_copy(file, &file.sibling(&tail.draft)?)?
            }
            Some(_) => {}
        }
        appending::cut(file, tail.start, system_time(tail.modified)).map(|()| Rollback::Done)
    }

    fn reverse_cut(&self, file: &Place, tail: &Tail) -> Result<Rollback> {
        match self.tail_in(file, tail)? {
            None => return Ok(Rollback::Done),
            Some((_, None)) => return Ok(Rollback::Stands),
            Some((bytes, Some(present))) => {
                file.open_for_appending()?.write_all(&bytes[present..]).using(file)?
            }
        }
        appending::cut(file, file.stat()?.len, system_time(tail.modified)).map(|()| Rollback::Done)
    }

    fn set_aside_a_copy(&self, file: &Place, draft: &Place) -> Result<()> {
        fill(draft, file)
            .and_then(|_| self.set_aside(draft, &location(file)))
            .inspect_err(|_| drop(draft.destroy()))
    }

    fn reverse_rewrite(&self, rewrite: &Rewrite, when: When) -> Result<Rollback> {
        let Rewrite { file, draft, old, new, modified, mode } = rewrite;
        let kept = self.kept_contents(old)?;
        let copy = own_place(&kept)?;
        if copy.try_stat()?.is_none() {
            // The copy comes first, so the file was never touched.
            return Ok(self.history()?.forget_kept(&kept).map(|()| Rollback::Done)?);
        }
        match file.try_stat()? {
            // Windows moves the old file away just before it moves the new one in.
            None if cfg!(windows) && draft.exists() => {
                set_mode(&file.create_file()?, *mode | 0o200).using(file)?
            }
            Some(stat) if stat.kind == Kind::File => {
                let hash = content_hash(file.open()?.0).using(file)?;
                let torn = || is_torn(file.open()?.0, draft.open()?.0, copy.open()?.0).using(file);
                if hash == *old {
                    return Ok(Rollback::Done);
                } else if hash == *new {
                    if when == When::Later {
                        self.set_aside_a_copy(file, draft)?;
                    }
                    if swap_back(rewrite, &copy).unwrap_or(false) {
                        return Ok(Rollback::Done);
                    }
                    draft.destroy()?;
                } else if !(draft.exists() && torn()?) {
                    // Someone else wrote it. A draft still waiting to be renamed shows that we never did.
                    let never_written = draft.exists() && !has_other_names(&file.open()?.0).using(file)?;
                    return Ok(if never_written { Rollback::Done } else { Rollback::Stands });
                }
            }
            _ => return Ok(Rollback::Stands),
        }
        write_in_place(file, &copy.open()?.0, || Ok(()))?;
        Ok(file.set_times(None, *modified).map(|()| Rollback::Done)?)
    }
}

/// Puts the old contents back in one step, which needs room, and a file that has no other name.
fn swap_back(Rewrite { file, draft, modified, .. }: &Rewrite, copy: &Place) -> Result<bool> {
    let (current, _) = file.open()?;
    if has_other_names(&current).using(file)? {
        return Ok(false);
    }
    let old = fill(draft, copy)?;
    if copy_attributes(&current, &old).is_err() {
        return Ok(false);
    }
    old.set_modified(*modified).using(draft)?;
    drop((current, old));
    Ok(draft.replace(file).and_then(|()| file.flush_name()).map(|()| true)?)
}

/// Makes `draft` a private copy of `source`.
fn fill(draft: &Place, source: &Place) -> Result<File> {
    draft.destroy()?;
    let (mut source, mut file) = (source.open()?.0, draft.create_file()?);
    set_mode(&file, 0o600).and_then(|()| io::copy(&mut source, &mut file)).using(draft)?;
    flush(&file).map(|()| file).using(draft)
}

fn rename_back(item: &Place, home: &Place) -> Result<Rollback> {
    if item.try_stat()?.is_none() {
        Ok(Rollback::Done)
    } else if (home.exists() && !home.is_same_entry(item)) || !home.missing_parents()?.is_empty() {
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
