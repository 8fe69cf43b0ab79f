//! Cuts a file's text into passages, each of which knows where it is.

use porchlight_convert::{Format, SectionKind, Summary};
use porchlight_store::index::Passage;
use serde::{Deserialize, Serialize};
use unicode_normalization::UnicodeNormalization;

use crate::extract::{Extracted, outline};

/// About a page: words this close together are about the same thing.
const PASSAGE_BYTES: usize = 4000;

/// Where to read on from.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub enum Position {
    #[default]
    Start,
    /// Of a text file, from 1.
    Line(usize),
    /// A PDF page or a slide.
    Page(u32),
    /// A byte of a document's Markdown.
    Offset(usize),
    /// The same for a file that is converted only on request.
    ConvertedOffset(usize),
}

fn passage(text: &str, place: Option<String>, position: Position) -> Passage {
    let body = if text.is_ascii() { text.to_owned() } else { text.nfc().collect() };
    Passage { body, place, position: serde_json::to_string(&position).unwrap_or_default() }
}

/// For a file that can be found by its name alone.
pub(super) fn blank() -> Passage {
    passage("", None, Position::Start)
}

/// `text` is how `extracted` begins.
pub(super) fn of(extracted: &Extracted, text: &str) -> Vec<Passage> {
    extracted.summary.as_ref().map_or_else(|| of_text(text), |summary| of_document(extracted, text, summary))
}

fn of_text(text: &str) -> Vec<Passage> {
    let mut line = 1;
    let at_its_line = |(_, piece): (usize, &str)| {
        let position = Position::Line(line);
        line += piece.matches('\n').count();
        passage(piece, None, position)
    };
    pieces(text).map(at_its_line).collect()
}

fn of_document(extracted: &Extracted, markdown: &str, summary: &Summary) -> Vec<Passage> {
    let has_parts = summary.outline.iter().any(|section| section.kind != SectionKind::Heading);
    let sections =
        summary.outline.iter().filter(|section| has_parts != (section.kind == SectionKind::Heading));
    let mut starts: Vec<_> = std::iter::once((0, None))
        .chain(sections.map(|section| (section.offset as usize, Some(section))))
        .collect();
    starts.retain(|&(start, _)| start < markdown.len());
    let ends = starts.iter().skip(1).map(|&(start, _)| start).chain([markdown.len()]);
    let mut passages = Vec::new();
    for (&(start, section), end) in starts.iter().zip(ends) {
        for (offset, piece) in pieces(markdown.get(start..end).unwrap_or_default()) {
            let position = match (section.and_then(|section| section.number), summary.format) {
                (Some(page), Format::Pdf | Format::Pptx | Format::Picture) => Position::Page(page),
                (None, Format::Picture) => Position::Start,
                (_, Format::Html) => Position::ConvertedOffset(start + offset),
                _ => Position::Offset(start + offset),
            };
            let text = extracted.prose(piece, (start + offset) as u64);
            if !text.trim().is_empty() {
                passages.push(passage(&text, outline::place_name(summary, section), position));
            }
        }
    }
    passages
}

/// Each piece with its offset. A piece ends at a paragraph if it can, else at a line, else at a word.
fn pieces(text: &str) -> impl Iterator<Item = (usize, &str)> {
    let mut start = 0;
    std::iter::from_fn(move || {
        let rest = Some(&text[start..]).filter(|rest| !rest.is_empty())?;
        let most = &rest[..rest.floor_char_boundary(PASSAGE_BYTES)];
        let after = |mark: &str| most.rfind(mark).filter(|&at| at > most.len() / 2).map(|at| at + mark.len());
        let cut = ["\n\n", "\n\r\n", "\n", ". ", "。", " "]
            .into_iter()
            .filter(|_| most.len() < rest.len())
            .find_map(after);
        let piece = &most[..cut.unwrap_or(most.len())];
        start += piece.len();
        Some((start - piece.len(), piece))
    })
}
