//! Reads the files that wait in line into the index.

use std::path::Path;

use porchlight_convert::Format;
use porchlight_store::index::{Contents, File, Filter, Index, Passage, State};
use rayon::prelude::*;

use super::passages;
use super::query::searchable;
use crate::read::{Budget, Nature, Opened, Span, Text};
use crate::{Call, Code, Error, Result};

/// Of one file. What follows is not indexed, and replies say so.
const MOST_TEXT_BYTES: usize = 20_000_000;
/// A batch is held in memory and written in one transaction.
const BATCH_FILES: usize = 64;
const BATCH_BYTES: u64 = 2_000_000;

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Pace {
    /// One file at a time, the newest first.
    Background,
    /// On every core and from the other end of the line, since somebody is waiting.
    Foreground,
}

impl Call {
    /// Reads a batch, or as much of one as `go_on` allows. `false` if nothing was waiting.
    pub(super) fn read_waiting(
        &self,
        index: &mut Index,
        filter: &Filter,
        pace: Pace,
        go_on: &(dyn Fn() -> bool + Sync),
    ) -> Result<bool> {
        let mut files = index.waiting(filter, pace == Pace::Background, BATCH_FILES)?;
        let mut bytes = 0;
        files.retain(|file| {
            let before = bytes;
            bytes += file.bytes;
            before < BATCH_BYTES
        });
        let read = |(number, file): (usize, &File)| (number == 0 || go_on()).then(|| self.contents(file));
        let read: Result<Vec<_>> = match pace {
            Pace::Background => files.iter().enumerate().filter_map(read).collect(),
            Pace::Foreground => files.par_iter().enumerate().filter_map(read).collect(),
        };
        let read = read?;
        if !read.is_empty() {
            index.fill(&read)?;
        }
        Ok(!read.is_empty())
    }

    fn contents(&self, file: &File) -> Result<Contents> {
        self.check()?;
        self.engine.give_way_to_changes()?;
        let path = Path::new(&file.path);
        let (state, mut passages) = self.passages_of(path).or_else(|error| {
            let state = match error.code {
                _ if error.stops_the_call() => return Err(error),
                Code::NoContent => State::Done,
                Code::UnsupportedType => State::NotText,
                Code::DocumentLocked | Code::DocumentEncrypted => State::Locked,
                Code::NotDownloaded => State::OnlineOnly,
                Code::LimitExceeded | Code::TimedOut => State::TooLarge,
                _ => State::Unreadable,
            };
            Ok((state, Vec::new()))
        })?;
        if passages.is_empty() {
            passages.push(passages::blank());
        }
        Ok(Contents {
            file: file.clone(),
            state,
            name: searchable(&self.below_its_folder(path).to_string_lossy()),
            passages,
        })
    }

    fn passages_of(&self, path: &Path) -> Result<(State, Vec<Passage>)> {
        let has_moved = || Error::new(Code::NotFound, "It has moved.");
        let mut opened = Opened::file(&self.indexable(path)?.ok_or_else(has_moved)?)?;
        let is_web_page = matches!(opened.nature, Nature::Text(_)) && opened.hint() == Some(Format::Html);
        match opened.nature {
            Nature::Picture => Ok((State::Done, Vec::new())),
            Nature::Binary => Ok((State::NotText, Vec::new())),
            Nature::Text(storage) if !is_web_page => {
                let page = Text { data: &mut opened.data, len: opened.len, storage }.page(
                    Span::All,
                    0,
                    Budget::plain(MOST_TEXT_BYTES),
                    &|| Ok(()),
                );
                let page = page.map_err(|error| opened.error(error))?;
                Ok((
                    if page.next.is_some() { State::TooLarge } else { State::Done },
                    passages::of_text(&page.text),
                ))
            }
            Nature::Text(_) | Nature::Document => {
                let (summary, markdown) = self.convert_quietly(&mut opened)?;
                let markdown = String::from_utf8_lossy(&markdown);
                let state = match () {
                    () if markdown.len() > MOST_TEXT_BYTES => State::TooLarge,
                    () if !summary.pages_without_text.is_empty() && summary.format == Format::Pdf => {
                        State::Scanned
                    }
                    () => State::Done,
                };
                Ok((
                    state,
                    passages::of_document(
                        &markdown[..markdown.floor_char_boundary(MOST_TEXT_BYTES)],
                        &summary,
                    ),
                ))
            }
        }
    }
}
