//! The one place that decides what the text of a file is.
//!
//! Start at [`Extractor::text`]. Plain text is decoded where it lies. A document is converted to Markdown in
//! a worker, through the cache. Either way the result is an [`Extracted`], and a gap in it is a [`Missing`].

mod converting;
mod extracted;
mod hashes;
mod missing;
pub(crate) mod outline;
mod passwords;
mod recognising;

use std::path::PathBuf;
use std::sync::OnceLock;

use porchlight_convert::{Format, Picture, Selection};
use porchlight_store::{Cache, Home};

pub(crate) use converting::OPENING_BYTES;
pub(crate) use extracted::Extracted;
pub(crate) use missing::Missing;
pub(crate) use recognising::{MODELS, Recognising};

use crate::shared::opened_once;
use crate::source::{Nature, Opened, check_size};
use crate::text::not_text;
use crate::watch::Deadline;
use crate::worker::tasks::Draw;
use crate::worker::{Pool, Task};
use crate::{Error, Result};

/// The largest file that a worker takes whole.
pub(crate) const MOST_BYTES: u64 = 250_000_000;

pub(crate) struct Extractor {
    pub workers: Pool,
    home: Home,
    cache: OnceLock<Cache>,
    hashes: hashes::Hashes,
}

#[derive(Clone, Default)]
pub(crate) struct Wanted<'a> {
    pub converting: Converting,
    /// Choosing a part converts whatever has parts.
    pub selection: Selection,
    /// The first pages are enough, if that is quicker.
    pub opening_will_do: bool,
    /// A copy of the whole is as good as the selection, if there is one.
    pub whole_will_do: bool,
    pub caching: Caching,
    pub recognising: Recognising,
    pub password: Option<&'a str>,
}

/// What becomes Markdown. Each includes those before it.
#[derive(Clone, Copy, Default, PartialEq)]
pub(crate) enum Converting {
    /// Even mail and RTF are the text that they are stored as.
    Nothing,
    #[default]
    Documents,
    WebPages,
    /// CSV too.
    AllItCan,
    /// Any other text is an error.
    OrFail,
}

#[derive(Clone, Copy, Default, PartialEq)]
pub(crate) enum Caching {
    #[default]
    Use,
    /// Convert even if there is a copy.
    Renew,
    /// Take a copy that is there, but leave no trace.
    Borrow,
}

impl Extractor {
    /// Opens and starts nothing yet.
    pub fn new(home: Home, worker: PathBuf) -> Self {
        Self { workers: Pool::new(worker), home, cache: OnceLock::new(), hashes: Default::default() }
    }

    pub fn cache(&self) -> Result<&Cache> {
        opened_once(&self.cache, || Cache::open(&self.home))
    }

    /// A plain text moves out of `opened` and into the result.
    pub fn text(&self, opened: &mut Opened, wanted: &Wanted, deadline: Deadline) -> Result<Extracted> {
        let is_scan = opened.nature == Nature::Picture
            && wanted.recognising != Recognising::Nothing
            && self.reads_scans();
        if is_scan || wanted.converts(opened) {
            // No copy is kept of what has no path of its own, since nothing could tell when to remove it.
            let caching = if opened.is_taken_out() { Caching::Borrow } else { wanted.caching };
            let wanted = Wanted { caching, ..wanted.clone() };
            // Until its text is recognised, a picture has none that is worth a copy.
            let first = Wanted { caching: if is_scan { Caching::Borrow } else { caching }, ..wanted.clone() };
            let plain = self.convert(opened, &first, Default::default(), deadline)?;
            return self.with_scans(plain, opened, &wanted, deadline);
        }
        if wanted.selection != Selection::Whole {
            return Err(Error::invalid(format!(
                "{} has no pages or sheets. Read it without choosing any, or give startLine and endLine.",
                opened.name
            )));
        }
        match opened.storage {
            Some(storage) if !opened.head.starts_with(b"%PDF") => Ok(Extracted::plain(opened, storage)),
            _ if opened.nature == Nature::Picture && wanted.recognising != Recognising::Nothing => {
                let error = not_text(&opened.name);
                let message = format!(
                    "{} is a picture, and not a text file. See it with read_file. {}",
                    opened.name,
                    self.advice_on_scans()
                );
                let error = Error { message, ..error };
                Err(error.told(
                    "It is a picture.",
                    "To read its text, turn on reading scans in Settings, or with `porchlight scans on`.",
                ))
            }
            _ => Err(not_text(&opened.name)),
        }
    }

    pub fn picture(&self, opened: &mut Opened, draw: Draw, deadline: Deadline) -> Result<Picture> {
        check_size(&opened.name, opened.len, MOST_BYTES, "pictures")?;
        let with_password = |password| match draw {
            Draw::Page { number, .. } => Draw::Page { number, password },
            ref other => other.clone(),
        };
        let (picture, bytes) = self.unlocking(opened, &mut [], None, with_password, deadline)?;
        Ok(Picture { bytes, ..picture })
    }

    /// Any other task on one file that it takes whole.
    pub fn run<T: Task>(
        &self,
        task: &T,
        opened: &mut Opened,
        deadline: Deadline,
    ) -> Result<(T::Output, Vec<u8>)> {
        check_size(&opened.name, opened.len, MOST_BYTES, "converting")?;
        self.workers.run(task, vec![opened], deadline)
    }
}

impl Wanted<'_> {
    pub fn converted(converting: Converting) -> Self {
        Self { converting, recognising: Recognising::InTime, ..Self::default() }
    }

    pub fn converts(&self, opened: &Opened) -> bool {
        let is_document = opened.nature == Nature::Document;
        match self.converting {
            Converting::OrFail => opened.nature != Nature::Picture,
            Converting::AllItCan => opened.is_convertible(),
            _ if self.selection != Selection::Whole => opened.is_convertible(),
            Converting::WebPages => is_document || opened.hint() == Some(Format::Html),
            Converting::Documents => is_document,
            Converting::Nothing => false,
        }
    }
}
