//! Changes files by working out their new contents from their old.

use std::io::Read;

use porchlight_convert::{Format, is_document, is_markup};
use porchlight_sandbox::{Link, Place, Stat};

use crate::checksum::content_hash;
use crate::error::Using;
use crate::text::{Plain, TextFile, diff, matching};
use crate::{Call, Code, Error, Result, words};
use porchlight_api::Act;

/// Each try that fails is another change that has landed, so only a file that is written without end gets this far.
const MOST_TRIES: usize = 100;

pub struct Replacement {
    pub old: String,
    pub new: String,
    /// Replace every occurrence, instead of insisting on exactly one.
    pub all: bool,
}

/// How a file was when new contents were worked out from it.
pub(crate) struct Seen {
    stat: Stat,
    hash: blake3::Hash,
}

/// One file's new contents, and what they were worked out from.
pub(crate) struct Revision {
    pub place: Place,
    pub seen: Seen,
    pub bytes: Vec<u8>,
    /// As text, for showing.
    pub before: String,
    pub after: String,
    /// What the assistant should know of how it is written.
    pub note: Option<String>,
}

impl Revision {
    /// By its contents too, since a disk's clock may not have ticked between two writes.
    fn is_outdated(&self) -> Result<bool> {
        let (file, now) = self.place.open()?;
        let Seen { stat, hash } = &self.seen;
        Ok((now.len, now.modified) != (stat.len, stat.modified)
            || content_hash(file).using(&self.place)? != hash.to_string())
    }

    pub fn diff(&self) -> String {
        let path = self.place.path().to_string_lossy();
        diff::unified(&self.before, &self.after, &path, &path)
    }
}

/// A text file opened for changing.
pub(crate) struct Draft {
    pub place: Place,
    seen: Seen,
    before: String,
    pub file: TextFile,
}

impl Draft {
    pub fn is_changed(&self) -> bool {
        self.file.text != self.before
    }

    pub fn finish(self) -> Result<Revision> {
        let bytes = self.file.encode(self.place.path())?;
        let note = self.file.storage.guess_note(self.place.path());
        Ok(Revision {
            place: self.place,
            seen: self.seen,
            bytes,
            before: self.before,
            after: self.file.text,
            note,
        })
    }
}

impl Call {
    /// Makes each replacement in turn, all or none, and returns a unified diff.
    pub fn edit_text(&self, path: &str, replacements: &[Replacement], dry_run: bool) -> Result<String> {
        self.attempt_at(Act::Edit, path, Link::Follow, |place, _| {
            if replacements.is_empty() {
                return Err(Error::invalid("`edits` is empty. Give at least one, with oldText and newText."));
            }
            let (revisions, ()) = self.revise(dry_run, || {
                let mut draft = self.draft(place.clone())?;
                let mut text = Plain::of(&draft.file.text);
                for (index, replacement) in replacements.iter().enumerate() {
                    self.check()?;
                    let which = if replacements.len() > 1 {
                        format!(" (edit {} of {})", index + 1, replacements.len())
                    } else {
                        String::new()
                    };
                    replace(&mut text, replacement, &format!("{path}{which}"))?;
                }
                draft.file.text = text.stored();
                Ok((vec![draft.finish()?], ()))
            })?;
            Ok(revisions.iter().map(Revision::diff).collect())
        })
    }

    /// The whole of a file that is to be changed.
    pub(crate) fn load(&self, place: &Place) -> Result<(Vec<u8>, Seen)> {
        self.download_file(place)?;
        let (file, seen) = place.open()?;
        if seen.len > self.limits().read_bytes {
            let (path, size, limit) =
                (place.path().display(), words::size(seen.len), words::size(self.limits().read_bytes));
            let message = format!(
                "{path} is {size}, and the limit for editing is {limit}. Append to it, or raise CONDUIT_MAX_FILE_READ_BYTES."
            );
            return Err(Error::new(Code::LimitExceeded, message));
        }
        let mut bytes = Vec::with_capacity(seen.len as usize);
        file.take(seen.len).read_to_end(&mut bytes).using(place)?;
        let seen = Seen { stat: seen, hash: blake3::hash(&bytes) };
        Ok((bytes, seen))
    }

    pub(crate) fn draft(&self, place: Place) -> Result<Draft> {
        let (bytes, seen) = self.load(&place)?;
        // Mail, RTF and pages under an Office file's name are documents to read, but plain text to change.
        let head = &bytes[..bytes.len().min(8192)];
        let is_stored_as_text =
            matches!(Format::from_extension(&place.extension()), Some(Format::Eml | Format::Rtf))
                || is_markup(head);
        if is_document(head, &place.extension()) && !is_stored_as_text {
            let message = format!(
                "{} is a document, not plain text. Use edit_document for Word, Excel and PowerPoint files.",
                place.path().display()
            );
            return Err(Error::new(Code::UnsupportedType, message));
        }
        let file = TextFile::decode(&bytes, place.path())?;
        Ok(Draft { place, seen, before: file.text.clone(), file })
    }

    /// Writes the revisions that `work_out` returns, in their order, all or none.
    ///
    /// It works them out while other changes go on, and starts again if a file has changed meanwhile,
    /// so that simultaneous edits all land.
    pub(crate) fn revise<T>(
        &self,
        dry_run: bool,
        work_out: impl Fn() -> Result<(Vec<Revision>, T)>,
    ) -> Result<(Vec<Revision>, T)> {
        let mut turn = None;
        for _ in 0..MOST_TRIES {
            let (revisions, outcome) = work_out()?;
            for Revision { place, .. } in &revisions {
                self.rules(place.root()).check_change(place.path())?;
            }
            let write = |call: &Call| {
                call.atomically(|operation| {
                    for revision in revisions.iter().filter(|_| call.disk.rehearsal().is_none()) {
                        if revision.is_outdated()? {
                            return Ok(Some(revision.place.path().to_owned()));
                        }
                    }
                    for Revision { place, seen, bytes, .. } in &revisions {
                        operation.rewrite(place, &seen.stat, bytes, Act::Edit)?;
                    }
                    Ok(None)
                })
            };
            if dry_run {
                return self.dry_run(write).map(|_| (revisions, outcome));
            }
            if self.may_need_approval(revisions.iter().map(|revision| revision.place.path())) {
                let (rehearsed, rehearsal) = self.rehearse(write);
                rehearsed.and_then(|_| self.seek_approval(&rehearsal, 0))?;
            }
            let outdated = write(self)?;
            let Some(path) = outdated else {
                self.add_notes(revisions.iter().filter_map(|revision| revision.note.clone()));
                return Ok((revisions, outcome));
            };
            // Those who lost a race for one file take turns, or most of them would lose the next one too.
            if turn.is_none() && !self.may_need_approval([&path]) {
                let file = blake3::hash(path.as_os_str().as_encoded_bytes()).to_hex();
                turn = Some(self.engine.home().lock(&format!("edit-{}", &file[..2]))?);
            }
        }
        Err(Error::plain(
            Code::Busy,
            "The file keeps changing, so it was left alone.",
            "Try again when nothing else is writing to it.",
        ))
    }
}

fn replace(plain: &mut Plain, Replacement { old, new, all }: &Replacement, file: &str) -> Result<()> {
    if old.is_empty() {
        return Err(Error::invalid(format!(
            "edit failed: oldText is empty for {file}. Give the text to replace, or append with `write`."
        )));
    }
    let (old, new) = (old.replace("\r\n", "\n"), new.replace("\r\n", "\n"));
    // Text that is only there to find the place keeps its own bytes.
    let same = |old: &mut dyn Iterator<Item = char>, new: &mut dyn Iterator<Item = char>| -> usize {
        old.zip(new).take_while(|(a, b)| a == b).map(|(a, _)| a.len_utf8()).sum()
    };
    let front = same(&mut old.chars(), &mut new.chars());
    let back = same(&mut old[front..].chars().rev(), &mut new[front..].chars().rev());
    let matches = matching::occurrences(&plain.text, &old, front..old.len() - back, !all);
    match matches.len() {
        0 => Err(matching::no_match(plain, &old, &format!("edit failed: oldText not found in {file}"))),
        2.. if !all => {
            let advice = "Include more of the text around it, or set replaceAll.";
            Err(matching::several_matches(
                plain,
                &matches,
                &format!("edit failed: oldText is in {file}"),
                advice,
            ))
        }
        _ => {
            let changes: Vec<_> =
                matches.into_iter().map(|found| (found, &new[front..new.len() - back])).collect();
            plain.replace(&changes);
            Ok(())
        }
    }
}
