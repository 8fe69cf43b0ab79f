//! Finds matching lines in text files and, through the cache, in documents.

use std::io::{self, Read};
use std::path::Path;

use grep_matcher::{Match, Matcher, NoCaptures};
use grep_regex::{RegexMatcher, RegexMatcherBuilder};
use grep_searcher::{Searcher, SearcherBuilder, Sink, SinkMatch};
use porchlight_convert::Summary;
use porchlight_sandbox::Link;

use super::Pattern;
use crate::extract::{Converting, Extracted, Wanted, outline};
use crate::source::{Opened, read_failure};
use crate::text::Storage;
use crate::watch::Watch;
use crate::{Call, Error, Result};
use porchlight_api::Act;

/// How much of a long line is shown, around the match.
const SNIPPET_BYTES: usize = 240;
/// Up to here a file is read whole; a larger one is streamed.
const MOST_BYTES_HELD: u64 = 8 << 20;

#[derive(Clone, Debug)]
pub struct Line {
    /// Counted from 1; in a document, a line of its Markdown.
    pub number: u64,
    pub text: String,
    /// In a document: "Page 3", "Sheet Costs".
    pub place: Option<String>,
}

#[derive(Clone, Debug, Default)]
pub struct Lines {
    pub shown: Vec<Line>,
    pub count: u64,
    /// Pages of a document that have no text to search.
    pub scanned_pages: usize,
}

/// A pattern made ready for ripgrep's searcher.
#[derive(Clone, Debug)]
pub struct ContentPattern {
    pattern: Pattern,
    /// `None` for look-around and back-references, which ripgrep's own matcher lacks.
    fast: Option<RegexMatcher>,
    spans_lines: bool,
    /// In lower case, without the dot. Empty for any.
    pub(super) extensions: Vec<String>,
}

impl ContentPattern {
    pub fn new(pattern: Pattern, extensions: &[String]) -> Self {
        let spans_lines = pattern.source.contains('\n')
            || pattern.source.replace(r"\\", "").replace(r"[^\n]", "").contains(r"\n");
        let mut builder = RegexMatcherBuilder::new();
        builder.case_insensitive(!pattern.case_sensitive).multi_line(true).crlf(true);
        builder.line_terminator((!spans_lines).then_some(b'\n'));
        let extensions = extensions
            .iter()
            .map(|extension| extension.trim_start_matches(['*', '.']).to_lowercase())
            .collect();
        Self { fast: builder.build(&pattern.source).ok(), pattern, spans_lines, extensions }
    }

    /// Counts the matching lines, and keeps `most` of them after the first `skip`.
    pub(super) fn lines_of(
        &self,
        text: &mut Extracted,
        path: &Path,
        skip: u64,
        most: usize,
        watch: &Watch,
    ) -> Result<Lines> {
        let lines = Lines { scanned_pages: text.scanned_pages(), ..Lines::default() };
        let mut sink = Collector { pattern: &self.pattern, summary: text.summary.clone(), skip, most, lines };
        let searched = if text.len <= MOST_BYTES_HELD {
            self.search(Haystack::Text(&text.text(MOST_BYTES_HELD)?), &mut sink)
        } else {
            let storage = text.storage;
            self.search(
                Haystack::Stream(&mut watch.reader("Searching", path, text.reader()?), storage),
                &mut sink,
            )
        };
        searched.map(|()| sink.lines).map_err(|error| read_failure(&path.to_string_lossy(), error))
    }

    fn search(&self, haystack: Haystack, sink: &mut Collector) -> io::Result<()> {
        match &self.fast {
            Some(fast) => self.search_with(fast, haystack, sink),
            None => self.search_with(Backtracking(&self.pattern), haystack, sink),
        }
    }

    fn search_with(&self, matcher: impl Matcher, haystack: Haystack, sink: &mut Collector) -> io::Result<()> {
        let mut builder = SearcherBuilder::new();
        builder.multi_line(self.spans_lines).heap_limit(Some(256 << 20));
        match haystack {
            // Old Mac programs end lines with a carriage return alone.
            Haystack::Text(text) if !text.contains('\n') && text.contains('\r') => {
                builder.build().search_slice(matcher, text.replace('\r', "\n").as_bytes(), sink)
            }
            // Most files do not match, and this is the quickest way to know.
            Haystack::Text(text)
                if self.fast.as_ref().is_some_and(|fast| fast.is_match(text.as_bytes()) == Ok(false)) =>
            {
                Ok(())
            }
            Haystack::Text(text) => builder.build().search_slice(matcher, text.as_bytes(), sink),
            Haystack::Stream(reader, storage) => {
                let encoding = (storage.encoding != encoding_rs::UTF_8)
                    .then(|| grep_searcher::Encoding::new(storage.encoding.name()).ok());
                builder.encoding(encoding.flatten()).build().search_reader(matcher, reader, sink)
            }
        }
    }
}

enum Haystack<'a> {
    Text(&'a str),
    Stream(&'a mut dyn Read, Storage),
}

impl Call {
    pub(super) fn text_to_search(&self, mut opened: Opened) -> Result<Extracted> {
        let mut text = self.extract(&mut opened, &Wanted::converted(Converting::Documents))?;
        if text.len <= MOST_BYTES_HELD {
            text.drop_emphasis()?;
        }
        Ok(text)
    }

    /// The lines of one file or document that match.
    pub fn search_file(&self, path: &str, pattern: &ContentPattern, skip: u64, most: usize) -> Result<Lines> {
        self.attempt_at(Act::Search, path, Link::Follow, |place, _| {
            self.download_file(&place)?;
            pattern.lines_of(
                &mut self.text_to_search(Opened::file(&place)?)?,
                place.path(),
                skip,
                most,
                self.watch(),
            )
        })
    }
}

struct Collector<'a> {
    pattern: &'a Pattern,
    summary: Option<Summary>,
    skip: u64,
    most: usize,
    lines: Lines,
}

impl Sink for Collector<'_> {
    type Error = io::Error;

    fn matched(&mut self, _: &Searcher, found: &SinkMatch) -> io::Result<bool> {
        self.lines.count += 1;
        if self.lines.count > self.skip && self.lines.shown.len() < self.most {
            let line = String::from_utf8_lossy(found.bytes());
            let section = self
                .summary
                .as_ref()
                .and_then(|summary| outline::place_at(summary, found.absolute_byte_offset()));
            let text = snippet(
                line.trim(),
                self.pattern.find_from(line.trim(), 0).ok().flatten().map_or(0, |found| found.start),
            );
            self.lines.shown.push(Line {
                number: found.line_number().unwrap_or_default(),
                text,
                place: self.summary.as_ref().and_then(|summary| outline::place_name(summary, section)),
            });
        }
        Ok(true)
    }
}

fn snippet(line: &str, at: usize) -> String {
    if line.len() <= SNIPPET_BYTES * 2 {
        return line.to_owned();
    }
    let start = line.floor_char_boundary(at.saturating_sub(SNIPPET_BYTES / 3));
    format!("{}{}", if start > 0 { "…" } else { "" }, crate::words::clipped(&line[start..], SNIPPET_BYTES))
}

struct Backtracking<'a>(&'a Pattern);

impl Matcher for Backtracking<'_> {
    type Captures = NoCaptures;
    type Error = Error;

    fn find_at(&self, haystack: &[u8], at: usize) -> Result<Option<Match>> {
        let text = haystack.utf8_chunks().next().map_or("", |chunk| chunk.valid());
        if at > text.len() {
            return Ok(None);
        }
        Ok(self
            .0
            .find_from(text, text.ceil_char_boundary(at))?
            .map(|found| Match::new(found.start, found.end)))
    }

    fn new_captures(&self) -> Result<NoCaptures> {
        Ok(NoCaptures::new())
    }
}
