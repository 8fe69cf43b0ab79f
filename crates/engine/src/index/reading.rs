//! Reads the files that wait in line into the index.

use std::path::Path;
use std::time::Duration;

use porchlight_convert::Selection;
use porchlight_store::Scans;
use porchlight_store::index::{Contents, File, Filter, Index, Part, Passage, State};
use rayon::prelude::*;

use super::scanning::GENERATED;
use super::{Indexing, passages};
use crate::extract::{Caching, Converting, MOST_BYTES, Missing, Recognising, Wanted};
use crate::source::{Budget, Nature, Opened, Span};
use crate::{Code, Error, Result};

/// Of one file, or one part of a PDF. What follows is not indexed, and replies say so.
const MOST_TEXT_BYTES: usize = 20_000_000;
/// A batch is held in memory and written in one transaction.
const BATCH_FILES: usize = 64;
const BATCH_BYTES: u64 = 2_000_000;
/// For one document or part, when no call is waiting for it.
const TIME_UNHURRIED: Duration = Duration::from_secs(10 * 60);

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Pace {
    /// One file at a time, the newest first.
    Background,
    /// On every core and from the other end of the line, within the time of the call that is waiting.
    Foreground,
    /// The same, for a person who will wait until it is done.
    Thorough,
}

/// What came of reading a file, or a part of one.
#[derive(Default)]
struct Read {
    passages: Vec<Passage>,
    missing: Option<Missing>,
    /// It has pictures that have not been looked at for text.
    has_pictures: bool,
    next_page: Option<u32>,
}

impl Indexing<'_> {
    /// Reads a batch, or as much of one as `go_on` allows. `false` if nothing was waiting.
    pub(super) fn read_waiting(
        &self,
        index: &mut Index,
        filter: &Filter,
        pace: Pace,
        go_on: &(dyn Fn() -> bool + Sync),
    ) -> Result<bool> {
        let (mut batch, mut bytes) = (Vec::new(), 0);
        for file in index.waiting(filter, pace == Pace::Background, BATCH_FILES)? {
            if bytes < BATCH_BYTES {
                bytes += file.bytes;
                batch.push((index.next_page(&file)?, file));
            }
        }
        let read = |(number, (from, file)): (usize, &(Option<u32>, File))| {
            (number == 0 || go_on()).then(|| self.contents(file, *from, pace))
        };
        let read: Vec<_> = match pace {
            Pace::Background => batch.iter().enumerate().filter_map(read).collect::<Result<_>>(),
            Pace::Foreground | Pace::Thorough => batch.par_iter().enumerate().filter_map(read).collect(),
        }?;
        if !read.is_empty() {
            index.fill_parts(read.iter().map(|(contents, part)| (contents, *part)))?;
        }
        Ok(!read.is_empty())
    }

    /// Recognises some of one scan, and puts it back in line once all of it is known. `false` if none is left.
    pub(super) fn read_a_scan(&self, index: &mut Index, filter: &Filter, pace: Pace) -> Result<bool> {
        let next = self.engine.extractor.reads_scans().then(|| index.next_scan(filter)).transpose()?;
        let Some(File { path, .. }) = next.flatten() else { return Ok(false) };
        self.watch.check()?;
        self.engine.give_way_to_changes()?;
        let recognising = if pace == Pace::Background { Recognising::Gently } else { Recognising::InTime };
        let wanted = Wanted { caching: Caching::Borrow, recognising, ..Wanted::default() };
        let time = if pace == Pace::Foreground { self.watch.time_left() } else { TIME_UNHURRIED };
        let opened = self.indexable(path.as_ref()).ok().flatten().and_then(|place| Opened::file(&place).ok());
        match opened
            .map(|mut opened| self.engine.extractor.text(&mut opened, &wanted, self.watch.deadline_in(time)))
        {
            Some(Ok(text)) if text.has_unread_scans() => return Ok(pace != Pace::Foreground),
            Some(Err(error)) if error.stops_the_call() || error.code == Code::Internal => return Err(error),
            // Reading it again would only put it back here.
            Some(Err(error)) => index.give_up(&path, Missing::from(&error).state())?,
            Some(Ok(_)) | None => index.put_in_line(path.as_ref())?,
        }
        Ok(true)
    }

    fn contents(&self, file: &File, from: Option<u32>, pace: Pace) -> Result<(Contents, Part)> {
        self.watch.check()?;
        self.engine.give_way_to_changes()?;
        if file.stamp == GENERATED {
            let left_out = Contents {
                file: file.clone(),
                state: State::Generated,
                name: String::new(),
                passages: Vec::new(),
            };
            return Ok((left_out, Part::default()));
        }
        let path = Path::new(&file.path);
        let Read { mut passages, missing, has_pictures, next_page } = match self.read(path, from, pace) {
            Ok(read) => read,
            Err(error) if error.stops_the_call() => return Err(error),
            Err(error) if error.code == Code::NoContent => Read::default(),
            Err(error) => Read { missing: Some(Missing::from(&error)), ..Read::default() },
        };
        if passages.is_empty() && from.is_none() {
            passages.push(passages::blank());
        }
        let contents = Contents {
            file: file.clone(),
            state: missing.map_or(if has_pictures { State::Picture } else { State::Done }, Missing::state),
            name: self.below_its_folder(path).to_string_lossy().into_owned(),
            passages,
        };
        Ok((contents, Part { from, next: next_page }))
    }

    fn read(&self, path: &Path, from: Option<u32>, pace: Pace) -> Result<Read> {
        let has_moved = || Error::new(Code::NotFound, "It has moved.");
        let mut opened = Opened::file(&self.indexable(path)?.ok_or_else(has_moved)?)?;
        let is_known = || {
            self.engine.extractor.reads_scans()
                && Scans::open(self.engine.home())
                    .and_then(|scans| scans.knows(&opened.name))
                    .unwrap_or(false)
        };
        if opened.nature == Nature::Picture && !is_known() {
            return Ok(Read { has_pictures: opened.len <= MOST_BYTES, ..Read::default() });
        }
        let is_pdf = opened.head.starts_with(b"%PDF");
        let wanted = Wanted {
            selection: if is_pdf { part_from(from.unwrap_or(1)) } else { Selection::Whole },
            whole_will_do: from.is_none(),
            caching: Caching::Borrow,
            recognising: Recognising::Known,
            ..Wanted::converted(Converting::WebPages)
        };
        if wanted.converts(&opened) && opened.len <= MOST_BYTES {
            opened.let_go()?;
        }
        let time = if pace == Pace::Foreground { self.watch.time_left() } else { TIME_UNHURRIED };
        let mut text = self.engine.extractor.text(&mut opened, &wanted, self.watch.deadline_in(time))?;
        let start = text.page(Span::All, 0, Budget::plain(MOST_TEXT_BYTES), &self.watch)?;
        let last_read = text.sections().iter().rev().find_map(|section| section.number);
        let pages = text.summary.as_ref().and_then(|summary| summary.pages).filter(|_| is_pdf);
        Ok(Read {
            passages: passages::of(&text, &start.text),
            missing: if start.next.is_some() { Some(Missing::TooLarge) } else { text.missing() },
            has_pictures: text.has_unread_scans(),
            next_page: last_read.filter(|_| last_read < pages).map(|last| last + 1),
        })
    }
}

/// Each part opens the PDF anew, so later parts are longer.
fn part_from(first: u32) -> Selection {
    Selection::Pages(vec![(first, first + (first / 4).clamp(50, 400) - 1)])
}
