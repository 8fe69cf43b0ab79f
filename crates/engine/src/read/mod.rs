//! Reads files and web pages: as text, as Markdown, as pictures, as bytes or as a checksum.
//!
//! Start at [`Call::read`].

mod compare;
mod details;
mod preview;
mod totals;

use std::io::Read as _;

use porchlight_api::Stretch;
use porchlight_convert::{Format, Picture, Selection, Summary};
use porchlight_sandbox::Link;

pub use details::{Details, LocalDetails};
pub use preview::Preview;

use crate::checksum::Algorithm;
use crate::extract::{Converting, Extracted, OPENING_BYTES, Recognising, Wanted, outline};
pub use crate::source::{Budget, Page, Span};
use crate::source::{Nature, Opened};
use crate::web::{self, Response};
use crate::worker::tasks::Draw;
use crate::{Call, Code, Error, Result, words};
use porchlight_api::Act;

/// Each is up to 700 KB, and some clients refuse a reply over 1 MB.
const MOST_PICTURE_BYTES: usize = 700_000;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Form {
    /// Documents and web pages as Markdown, pictures as pictures, text as it is.
    Natural,
    /// As `Natural`, and anything else as bytes.
    NaturalOrBytes,
    /// A picture as a picture, anything else as bytes.
    Media,
    Text,
    Markdown,
    /// The selected PDF pages, drawn.
    PagePictures,
    Bytes,
    Checksum(Algorithm),
}

#[derive(Clone, Debug)]
pub struct Reading {
    pub form: Form,
    pub selection: Selection,
    pub span: Span,
    /// In bytes of the file, or for a document of its Markdown.
    pub offset: u64,
    pub budget: Budget,
    /// Draw the pages that have no text.
    pub draw_scans: bool,
}

impl Reading {
    pub fn new(form: Form, budget: Budget) -> Self {
        Self { form, selection: Selection::Whole, span: Span::All, offset: 0, budget, draw_scans: false }
    }
}

pub struct Read {
    /// The real path, or the final URL.
    pub source: String,
    pub mime: String,
    pub len: u64,
    pub web: Option<Response>,
    pub content: Content,
    /// Of a picture that is sent as one: the text in it, as Markdown.
    pub recognised: Option<String>,
}

#[expect(clippy::large_enum_variant, reason = "there is one for each file that is read")]
pub enum Content {
    Text(Page),
    Markdown(Markdown),
    /// With the pages that were asked for and did not fit.
    Pictures(Vec<Picture>, Option<u32>),
    Bytes(Bytes),
    Checksum {
        digest: String,
        bytes: u64,
    },
    /// Text was asked for, and it is none.
    Binary,
}

pub struct Markdown {
    pub page: Page,
    pub summary: Summary,
    /// For the first part of a document that does not fit.
    pub outline: Option<String>,
    /// The pages in this part that have no text, with their pictures as far as those fit.
    pub scans: Vec<(u32, Option<Picture>)>,
    /// Notes that hold for this part and stand in another, each in its brackets.
    pub notices: Vec<String>,
}

pub struct Bytes {
    pub bytes: Vec<u8>,
    /// The offset that continues them, if the budget cut them short.
    pub next: Option<u64>,
    /// Set for a picture above the threshold: its media type if it was made smaller, or why it was not.
    pub compression: Option<std::result::Result<String, String>>,
}

impl Call {
    /// `source` is a path or an `http(s)` URL.
    pub fn read(&self, source: &str, reading: &Reading) -> Result<Read> {
        let length = if let Span::Length(length) = reading.span { Some(length) } else { None };
        let is_raw = matches!(reading.form, Form::Text | Form::Bytes | Form::Checksum(_));
        let range = (reading.offset > 0 || length.is_some()).then_some(web::Range {
            offset: reading.offset,
            length,
            is_raw,
            is_text: reading.form == Form::Text,
        });
        self.with_opened(source, range, |mut opened| {
            // A server that sent just the range has done the skipping.
            let skipped = if opened.is_part() { reading.offset } else { 0 };
            let mime = opened.mime();
            let mut content =
                self.content(&mut opened, &Reading { offset: reading.offset - skipped, ..reading.clone() })?;
            if let Content::Text(Page { next: Some(next), .. })
            | Content::Bytes(Bytes { next: Some(next), .. }) = &mut content
            {
                *next += skipped;
            }
            let has_words = opened.nature == Nature::Picture
                && matches!(reading.form, Form::Natural | Form::NaturalOrBytes);
            let recognised =
                has_words.then(|| self.text_in_picture(&mut opened, reading)).transpose()?.flatten();
            Ok(Read { mime, source: opened.name, len: opened.len, web: opened.web, content, recognised })
        })
    }

    pub(crate) fn with_opened<T>(
        &self,
        source: &str,
        range: Option<web::Range>,
        act: impl FnOnce(Opened) -> Result<T>,
    ) -> Result<T> {
        if web::is_url(source) {
            self.attempt(web::fetching(source), |_| {
                let opened = self.open(source, range)?;
                if opened.web.as_ref().is_some_and(|response| response.redirected) {
                    self.note(web::fetching(&opened.name).as_part());
                }
                act(opened)
            })
        } else {
            self.with_file(Act::Read, source, act)
        }
    }

    pub(crate) fn open(&self, source: &str, range: Option<web::Range>) -> Result<Opened> {
        if web::is_url(source) {
            self.download(source, range)
        } else if let Some(inside) = self.container_in(source).filter(|inside| !inside.names.is_empty()) {
            self.open_inside(&inside)
        } else {
            self.open_named(&self.resolve(source, Link::Follow)?)
        }
    }

    fn content(&self, opened: &mut Opened, reading: &Reading) -> Result<Content> {
        let left = opened.len.saturating_sub(reading.offset);
        let length = if let Span::Length(length) = reading.span { length.min(left) } else { left };
        let at_once = match reading.span {
            Span::Length(_) => length,
            Span::All => length.min(reading.budget.bytes as u64),
            Span::Lines { .. } | Span::Tail(_) => 0,
        };
        if at_once > self.limits().read_bytes && !matches!(reading.form, Form::Checksum(_)) {
            let message = format!(
                "One read may be {} at most. Give a smaller `length`, and read on with `offset`.",
                words::size(self.limits().read_bytes)
            );
            return Err(Error::new(Code::LimitExceeded, message));
        }
        match (reading.form, opened.nature) {
            (Form::Checksum(algorithm), _) => {
                let name = opened.name.clone();
                let watched = |reader| self.watch().reader("Checking", name.as_ref(), reader);
                let digest = opened
                    .data
                    .at(reading.offset.min(opened.len))
                    .and_then(|data| algorithm.digest(watched(data.take(length))));
                Ok(Content::Checksum { digest: digest.map_err(|error| opened.error(error))?, bytes: length })
            }
            (Form::Natural | Form::NaturalOrBytes | Form::Media | Form::PagePictures, Nature::Picture) => {
                Ok(Content::Pictures(vec![self.picture(opened, Draw::Fitted)?], None))
            }
            (Form::PagePictures, _) => self.draw_pages(opened, &reading.selection),
            (Form::Bytes | Form::Media, _) | (Form::NaturalOrBytes, Nature::Binary) => {
                self.bytes(opened, reading, length).map(Content::Bytes)
            }
            _ => self.text(opened, reading),
        }
    }

    fn text(&self, opened: &mut Opened, reading: &Reading) -> Result<Content> {
        let from_the_top = reading.offset == 0 && reading.span == Span::All;
        let wanted = Wanted {
            converting: match reading.form {
                Form::Text => Converting::Nothing,
                Form::Markdown => Converting::AllItCan,
                // A local page stays as it is, so that edits match.
                _ if opened.web.is_some() => Converting::WebPages,
                _ => Converting::Documents,
            },
            selection: reading.selection.clone(),
            opening_will_do: from_the_top && self.limits().reply_bytes as u64 <= OPENING_BYTES,
            recognising: if reading.form == Form::Text { Recognising::Nothing } else { Recognising::InTime },
            ..Wanted::default()
        };
        let mut text = match self.extract(opened, &wanted) {
            Err(error) if error.code == Code::UnsupportedType && !wanted.converts(opened) => {
                return Ok(Content::Binary);
            }
            extracted => extracted?,
        };
        let mut page = text.page(reading.span, reading.offset, reading.budget, self.watch())?;
        let notices = text.notices_for(&page);
        let Some(summary) = text.summary.take() else { return Ok(Content::Text(page)) };
        let mut outline = None;
        if from_the_top && page.next.is_some() && reading.budget.bytes >= 4000 {
            let made = outline.insert(outline::of(&summary, (reading.budget.bytes / 8).min(3000)));
            let rest = Budget { bytes: reading.budget.bytes - reading.budget.cost(made), ..reading.budget };
            page = text.page(reading.span, reading.offset, rest, self.watch())?;
        }
        if !summary.complete {
            page.next = Some(page.end);
        }
        let in_part =
            summary.outline.iter().filter(|section| (page.start..page.end).contains(&section.offset));
        let without_text = in_part
            .filter_map(|section| section.number)
            .filter(|page| summary.pages_without_text.contains(page));
        let mut room =
            if reading.draw_scans && summary.format == Format::Pdf { MOST_PICTURE_BYTES } else { 0 };
        let scans: Vec<_> = without_text
            .map(|page| (page, self.draw_within(opened, page, &mut room).ok().flatten()))
            .collect();
        self.note_sent(&text, Stretch { start: page.start, end: page.end });
        Ok(Content::Markdown(Markdown { page, summary, outline, scans, notices }))
    }

    /// `None` if reading scans is off, or it has none.
    fn text_in_picture(&self, opened: &mut Opened, reading: &Reading) -> Result<Option<String>> {
        if !self.engine.extractor.reads_scans() {
            return Ok(None);
        }
        let mut text = self.extract(
            opened,
            &Wanted { selection: reading.selection.clone(), ..Wanted::converted(Converting::Documents) },
        )?;
        let has_text = text.missing().is_some()
            || text.summary.as_ref().is_some_and(|summary| !summary.recognised_pages.is_empty());
        let page = text.page(Span::All, 0, reading.budget, self.watch())?;
        let cut = if page.next.is_some() { "\n\n[There is more. Choose some of its `pages`.]" } else { "" };
        Ok(has_text.then(|| page.text + cut))
    }

    /// What to tell an assistant about scans that have no text.
    pub fn advice_on_scans(&self) -> &'static str {
        self.engine.extractor.advice_on_scans()
    }

    /// For the window, which shows how much of a readable copy an assistant has had.
    pub(crate) fn note_sent(&self, text: &Extracted, stretch: Stretch) {
        if let (Some(entry), Ok(cache)) = (&text.entry, self.engine.cache()) {
            let _ = cache.note_sent(&entry.source, &entry.key, stretch);
        }
    }

    fn picture(&self, opened: &mut Opened, draw: Draw) -> Result<Picture> {
        self.engine.extractor.picture(opened, draw, self.deadline())
    }

    fn draw_pages(&self, opened: &mut Opened, selection: &Selection) -> Result<Content> {
        let ranges = if let Selection::Pages(ranges) = selection { &ranges[..] } else { &[(1, 1)] };
        let (mut pictures, mut room) = (Vec::new(), MOST_PICTURE_BYTES);
        for &(first, last) in ranges {
            for page in first..=last {
                match self.draw_within(opened, page, &mut room) {
                    Ok(Some(picture)) => pictures.push(picture),
                    Ok(None) => return Ok(Content::Pictures(pictures, Some(page))),
                    // A range may run past the last page.
                    Err(error) if error.code == Code::InvalidParameter && page > first => break,
                    Err(error) => return Err(error),
                }
            }
        }
        Ok(Content::Pictures(pictures, None))
    }

    /// `None` once the reply has no `room` for another picture.
    fn draw_within(&self, opened: &mut Opened, page: u32, room: &mut usize) -> Result<Option<Picture>> {
        /// Counted for even the plainest page, so that a reply has five pictures at most.
        const LEAST_BYTES: usize = MOST_PICTURE_BYTES / 5;
        if *room < LEAST_BYTES || (*room < MOST_PICTURE_BYTES && self.is_out_of_time()) {
            return Ok(None);
        }
        let picture = self.picture(opened, Draw::Page { number: page, password: None })?;
        let fits = *room == MOST_PICTURE_BYTES || picture.bytes.len() <= *room;
        *room = room.saturating_sub(picture.bytes.len().max(LEAST_BYTES));
        if fits && let Ok(cache) = self.engine.cache() {
            let _ = cache.note_pictured(&opened.name, page);
        }
        Ok(fits.then_some(picture))
    }

    fn bytes(&self, opened: &mut Opened, reading: &Reading, length: u64) -> Result<Bytes> {
        let room = if matches!(reading.span, Span::Length(_)) {
            length
        } else {
            (reading.budget.bytes as u64 / 4 * 3).max(3)
        };
        let mut compression = None;
        if matches!(opened.nature, Nature::Picture)
            && length == opened.len
            && !opened.is_part()
            && length > self.limits().image_threshold_bytes
        {
            compression = Some(
                match self.picture(opened, Draw::Compressed { quality: self.limits().image_quality }) {
                    Ok(picture) if picture.bytes.len() as u64 >= length => {
                        Err("Compressing it gained nothing.".to_owned())
                    }
                    Ok(picture) if picture.bytes.len() as u64 > room => Err(format!(
                        "Compressed, it is still too large for one reply. Give length: {length} to have it compressed and whole."
                    )),
                    Ok(picture) => {
                        return Ok(Bytes {
                            bytes: picture.bytes,
                            next: None,
                            compression: Some(Ok(picture.mime)),
                        });
                    }
                    Err(error) if error.stops_the_call() => return Err(error),
                    Err(error) => Err(error.message),
                },
            );
        }
        let bytes = opened
            .data
            .slice(reading.offset.min(opened.len), length.min(room))
            .map_err(|error| opened.error(error))?;
        Ok(Bytes { bytes, next: (length > room).then_some(reading.offset + room), compression })
    }

    /// All the Markdown of a document, web page or CSV file.
    pub(crate) fn markdown_of(&self, source: &str) -> Result<String> {
        self.with_opened(source, None, |mut opened| {
            self.extract(&mut opened, &Wanted::converted(Converting::OrFail))?.whole(u64::MAX)
        })
    }
}
