//! A file's text, read only as far as it is used.

use std::borrow::Cow;
use std::io::Read;
use std::ops::Range;
use std::sync::LazyLock;

use porchlight_api::CacheEntry;
use porchlight_convert::{Format, Section, SectionKind, Summary};
use regex::Regex;

use super::Missing;
use crate::Result;
use crate::source::{Budget, Data, Opened, Page, Span, Text, check_size, read_failure};
use crate::text::Storage;
use crate::watch::Watch;

pub(crate) struct Extracted {
    /// The real path, or the final URL.
    name: String,
    data: Data,
    /// In bytes of the file, or of a document's Markdown.
    pub len: u64,
    pub storage: Storage,
    /// A converted document's sections and pages. `None` for plain text.
    pub summary: Option<Summary>,
    /// Its copy in the cache, if there is one.
    pub entry: Option<CacheEntry>,
}

impl Extracted {
    pub(super) fn plain(opened: &mut Opened, storage: Storage) -> Self {
        let data = if opened.head.len() as u64 == opened.len {
            std::mem::take(&mut opened.head).into()
        } else {
            std::mem::replace(&mut opened.data, Vec::new().into())
        };
        Self { name: opened.name.clone(), data, len: opened.len, storage, summary: None, entry: None }
    }

    pub(super) fn converted(
        opened: &Opened,
        len: u64,
        data: Data,
        summary: Summary,
        entry: Option<CacheEntry>,
    ) -> Self {
        Self { name: opened.name.clone(), data, len, storage: Storage::UTF_8, summary: Some(summary), entry }
    }

    pub fn sections(&self) -> &[Section] {
        self.summary.as_ref().map_or(&[], |summary| &summary.outline)
    }

    /// How many pages have no text, and have not been looked at for any.
    pub fn scanned_pages(&self) -> usize {
        let Some(summary) = &self.summary else { return 0 };
        let is_unread =
            |page: &&u32| summary.format == Format::Pptx || summary.unread_scans.binary_search(page).is_ok();
        summary.pages_without_text.iter().filter(is_unread).count()
    }

    /// A slide with no text is a picture by design, and so lacks nothing.
    pub fn missing(&self) -> Option<Missing> {
        let summary = self
            .summary
            .as_ref()
            .filter(|summary| matches!(summary.format, Format::Pdf | Format::Picture))?;
        (self.scanned_pages() > 0)
            .then_some(Missing::Scanned)
            .or((!summary.illegible_pages.is_empty()).then_some(Missing::Illegible))
    }

    pub fn has_unread_scans(&self) -> bool {
        self.summary.as_ref().is_some_and(|summary| !summary.unread_scans.is_empty())
    }

    /// The part of `span` from the byte `offset` on that fits the budget.
    pub fn page(&mut self, span: Span, offset: u64, budget: Budget, watch: &Watch) -> Result<Page> {
        let mut text = Text { data: &mut self.data, len: self.len, storage: self.storage };
        text.page(span, offset, budget, &|| watch.check()).map_err(|error| read_failure(&self.name, error))
    }

    /// The notes that hold for `page` and stand outside it: those of the document, and of the sheet that it starts in.
    pub fn notices_for(&mut self, page: &Page) -> Vec<String> {
        let Some(summary) = &self.summary else { return Vec::new() };
        let mut notices = summary.notices.clone();
        let sheet = summary.outline.iter().rfind(|section| section.offset <= page.start);
        if let Some(sheet) = sheet.filter(|section| section.kind == SectionKind::Sheet) {
            let earlier =
                summary.asides.iter().filter(|aside| (sheet.offset..page.start).contains(&aside.start));
            let notes =
                earlier.filter_map(|aside| self.data.slice(aside.start, aside.end - aside.start).ok());
            notices.extend(notes.filter_map(|note| String::from_utf8(note).ok()));
        }
        notices.retain(|notice| !page.text.contains(notice));
        notices
    }

    /// All of it, unless it is plain text of over `limit` bytes.
    pub fn text(&mut self, limit: u64) -> Result<Cow<'_, str>> {
        if self.summary.is_none() {
            check_size(&self.name, self.len, limit, "reading whole")?;
        }
        let bytes = self.data.load(self.len).map_err(|error| read_failure(&self.name, error))?;
        Ok(self.storage.for_stretch(bytes).encoding.decode(bytes).0)
    }

    pub fn whole(mut self, limit: u64) -> Result<String> {
        self.text(limit).map(Cow::into_owned)
    }

    /// Its bytes from the start, in the encoding of `storage`.
    pub fn reader(&mut self) -> Result<&mut Data> {
        self.data.at(0).map_err(|error| read_failure(&self.name, error))
    }

    pub fn into_reader(mut self) -> Result<impl Read> {
        self.reader()?;
        Ok(self.data)
    }

    /// The document's own words in `markdown`, which is this text from the byte `start` on.
    pub fn prose(&self, markdown: &str, start: u64) -> String {
        static MARKS: LazyLock<Regex> = LazyLock::new(|| {
            let marks = r"(?m)^[|: -]*---[|: -]*$|^\| \|( [A-Z]{1,3} \|)+$|^#+ |\*\*+|\*(?<stressed>[[:alpha:]][^*\n]*)\*|</?su[pb]>|\\(?<escaped>[[:punct:]])|\[(?<label>[^\]\n]*)\]\([^)\n]*\)";
            Regex::new(marks).expect("the pattern is valid")
        });
        let Some(Summary { asides, .. }) = &self.summary else { return markdown.to_owned() };
        let within = |offset: u64| markdown.floor_char_boundary(offset.saturating_sub(start) as usize);
        let from_here = &asides[asides.partition_point(|aside| aside.end <= start)..];
        let (mut own, mut copied) = (String::with_capacity(markdown.len()), 0);
        for Range { start: from, end } in
            from_here.iter().take_while(|aside| within(aside.start) < markdown.len())
        {
            own += &markdown[copied..within(*from)];
            copied = within(*end);
        }
        MARKS.replace_all(&(own + &markdown[copied..]), "$escaped$label$stressed").replace("<br>", " ")
    }

    /// Takes out the marks that could fall inside a phrase, line for line. The sections move to match.
    pub fn drop_emphasis(&mut self) -> Result<()> {
        static MARKS: LazyLock<Regex> = LazyLock::new(|| {
            let marks = r"\*{2,3}([^\s*][^*\n]*)\*{2,3}|(?-u:\B)\*([^\s*][^*\n]*)\*(?-u:\B)|\\([<|])";
            Regex::new(marks).expect("the pattern is valid")
        });
        let Some(summary) = &mut self.summary else { return Ok(()) };
        let bytes = self.data.load(self.len).map_err(|error| read_failure(&self.name, error))?;
        let markdown = String::from_utf8_lossy(bytes);
        let (mut plain, mut done) = (String::with_capacity(markdown.len()), 0);
        for section in &mut summary.outline {
            let start = markdown.floor_char_boundary(section.offset as usize).max(done);
            plain += &MARKS.replace_all(&markdown[done..start], "$1$2$3");
            (section.offset, done) = (plain.len() as u64, start);
        }
        plain += &MARKS.replace_all(&markdown[done..], "$1$2$3");
        summary.asides.clear();
        (self.len, self.data) = (plain.len() as u64, plain.into_bytes().into());
        Ok(())
    }
}
