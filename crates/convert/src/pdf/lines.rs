//! Where a page's text stands. This is the evidence by which a reader's layout is checked and mended.

use unpdf::parser::{TextLine, TextSpan};

use crate::markdown::inline;

/// A gap of this many times the type size is more than a space between words.
const WIDE_GAP: f32 = 0.8;
/// Text this close to a baseline, in type sizes, stands on it.
const SAME_BASELINE: f32 = 0.4;

/// All the upright text on one baseline.
pub struct Line {
    /// In points above the foot of the page.
    pub y: f32,
    pub size: f32,
    /// From left to right.
    pub pieces: Vec<Piece>,
}

/// Text with no wide gap in it: a table cell, or one line of one column.
pub struct Piece {
    pub left: f32,
    pub right: f32,
    pub text: String,
}

#[derive(Default)]
pub struct Lines {
    pub page_height: f32,
    /// From the top down.
    pub all: Vec<Line>,
    /// Most of the text runs up or down the page, and so is missing here.
    pub sideways: bool,
}

impl Lines {
    pub fn new(spans: Vec<TextSpan>, page_height: f32) -> Self {
        let (turned, mut upright): (Vec<_>, Vec<_>) =
            spans.into_iter().filter(|span| !span.text.is_empty()).partition(TextSpan::is_rotated);
        let length = |spans: &[TextSpan]| spans.iter().map(|span| span.text.len()).sum::<usize>();
        let sideways = length(&turned) > length(&upright);
        upright.sort_by(|a, b| b.y.total_cmp(&a.y));
        let baselines = upright.chunk_by_mut(|a, b| a.y - b.y < SAME_BASELINE * a.font_size.min(b.font_size));
        Self { page_height, all: baselines.filter_map(line).collect(), sideways }
    }

    pub fn is_empty(&self) -> bool {
        self.all.is_empty() && !self.sideways
    }
}

fn line(spans: &mut [TextSpan]) -> Option<Line> {
    spans.sort_by(|a, b| a.x.total_cmp(&b.x));
    let is_inked = |span: &&TextSpan| !span.text.trim().is_empty();
    let mut pieces = Vec::new();
    let mut inked = spans.iter().enumerate().filter(|(_, span)| is_inked(span)).peekable();
    while let Some((first, span)) = inked.next() {
        let end_of = |span: &TextSpan| span.x + span.ink_width.unwrap_or(span.width);
        let (mut last, mut right) = (first, end_of(span));
        while let Some((index, next)) = inked.next_if(|(_, next)| next.x - right < WIDE_GAP * next.font_size)
        {
            (last, right) = (index, right.max(end_of(next)));
        }
        let text = inline::one_line(&TextLine::from_spans(spans[first..=last].to_vec()).text());
        pieces.push(Piece { left: span.x, right, text });
    }
    let largest = spans.iter().filter(is_inked).max_by(|a, b| a.font_size.total_cmp(&b.font_size))?;
    Some(Line { y: largest.y, size: largest.font_size, pieces })
}
