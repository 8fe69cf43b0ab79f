//! Finds matching lines in text files and, through the cache, in documents.

use std::io::{self, Read};

use grep_matcher::{Match, Matcher, NoCaptures};
use grep_regex::{RegexMatcher, RegexMatcherBuilder};
use grep_searcher::{Searcher, SearcherBuilder, Sink, SinkMatch};
use porchlight_convert::{Selection, Summary};

use super::Pattern;
use crate::change::Watched;
use crate::documents::{Converting, outline};
use crate::read::{Nature, Opened};
use crate::text::{Storage, not_text};
use crate::{Call, Error, Result};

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
    /// Counts the matching lines, and keeps `most` of them after the first `skip`.
    pub(super) fn matching_lines(
        &self,
        opened: &mut Opened,
        pattern: &ContentPattern,
        skip: u64,
        most: usize,
    ) -> Result<Lines> {
        let mut sink =
            Collector { pattern: &pattern.pattern, summary: None, skip, most, lines: Lines::default() };
        let name = opened.name.clone();
        let stream = |reader: &mut dyn Read, storage, sink: &mut Collector| {
            let mut watched =
                Watched { call: self, doing: "Searching", what: name.as_ref(), done: 0, reader };
            pattern.search(Haystack::Stream(&mut watched, storage), sink)
        };
        let searched = match opened.nature {
            Nature::Document => {
                let mut document = self.convert(opened, &Selection::Whole, Converting::default())?;
                sink.lines.scanned_pages = document.summary.pages_without_text.len();
                let summary = sink.summary.insert(document.summary);
                if document.len > MOST_BYTES_HELD {
                    stream(&mut document.markdown, Storage::UTF_8, &mut sink)
                } else {
                    let markdown =
                        io::read_to_string(document.markdown).map_err(|error| opened.error(error))?;
                    let text = crate::text::without_emphasis(&markdown, &mut summary.outline);
                    pattern.search(Haystack::Text(&text), &mut sink)
                }
            }
            Nature::Text(storage) if opened.len == opened.head.len() as u64 => {
                pattern.search(Haystack::Text(&storage.encoding.decode(&opened.head).0), &mut sink)
            }
            Nature::Text(_) if opened.len <= MOST_BYTES_HELD => {
                pattern.search(Haystack::Text(&opened.text(MOST_BYTES_HELD)?), &mut sink)
            }
            Nature::Text(storage) => opened.data.at(0).and_then(|data| stream(data, storage, &mut sink)),
            Nature::Picture | Nature::Binary => return Err(not_text(&opened.name)),
        };
        searched.map(|()| sink.lines).map_err(|error| opened.error(error))
    }

    /// The lines of one file or document that match.
    pub fn search_file(&self, path: &str, pattern: &ContentPattern, skip: u64, most: usize) -> Result<Lines> {
        self.attempt_at(crate::deed::Verb::SEARCH, path, porchlight_sandbox::Link::Follow, |place, _| {
            self.matching_lines(&mut Opened::file(&place)?, pattern, skip, most)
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
                place: section.map(outline::label),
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
