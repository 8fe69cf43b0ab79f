//! Where a page's text stands. This is the evidence by which a reader's layout is checked and mended.

use unpdf::parser::{TextLine, TextSpan};

use crate::markdown::inline;

/// A gap of this many times the type size is more than a space between words.
const WIDE_GAP: f32 = 0.8;
/// Text this close to a baseline, in type sizes, stands on it.
const SAME_BASELINE: f32 = 0.4;
/// In points, how far a form field may be from a label that is next to it.
const LABEL_GAP: f32 = 16.0;
const MAX_RAISED: usize = 100;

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
    /// Numbers followed by raised digits, such as a footnote's mark: "4,500" and "1". Left out is any
    /// that the page also has as one number.
    pub raised: Vec<(String, String)>,
}

pub fn is_figure(text: &str) -> bool {
    let digits = text.matches(char::is_numeric).count();
    digits > 0 && text.matches(char::is_alphabetic).count() <= digits.min(3)
}

impl Line {
    pub fn text(&self) -> String {
        self.pieces.iter().map(|piece| piece.text.as_str()).collect::<Vec<_>>().join(" ")
    }
}

impl Piece {
    pub fn is_figure(&self) -> bool {
        is_figure(&self.text)
    }

    /// Whether it belongs to the piece after it, as a bullet, "3." or a currency sign does.
    pub fn is_marker(&self) -> bool {
        !self.text.contains(char::is_alphanumeric) || self.text.len() <= 4 && self.text.ends_with(['.', ')'])
    }
}

impl Lines {
    pub fn new(spans: Vec<TextSpan>, page_height: f32) -> Self {
        let (turned, mut upright): (Vec<_>, Vec<_>) =
            spans.into_iter().filter(|span| !span.text.is_empty()).partition(TextSpan::is_rotated);
        let length = |spans: &[TextSpan]| spans.iter().map(|span| span.text.len()).sum::<usize>();
        let sideways = length(&turned) > length(&upright);
        let raised = (1..upright.len()).filter_map(|index| raised_digits(&upright[..index], &upright[index]));
        let is_printed = |(number, digits): &(String, String)| {
            let fused = format!("{number}{digits}");
            upright.iter().any(|span| {
                span.text
                    .split(|c: char| !c.is_ascii_digit() && !number.contains(c))
                    .any(|word| word == fused)
            })
        };
        let raised = raised.take(MAX_RAISED).filter(|pair| !is_printed(pair)).collect();
        upright.sort_by(|a, b| b.y.total_cmp(&a.y));
        let baselines = upright.chunk_by_mut(|a, b| a.y - b.y < SAME_BASELINE * a.font_size.min(b.font_size));
        Self { page_height, all: baselines.filter_map(line).collect(), sideways, raised }
    }

    pub fn is_empty(&self) -> bool {
        self.all.is_empty() && !self.sideways
    }

    /// The text that a form field with this outline is labelled by: the nearest on its line, else just above.
    pub fn label_of(
        &self,
        (left, bottom, right, top): (f32, f32, f32, f32),
        is_tick_box: bool,
    ) -> Option<&str> {
        let within = |low: f32, high: f32| {
            let lines = self.all.iter().filter(move |line| (low..high).contains(&line.y));
            lines.flat_map(|line| &line.pieces).filter(|piece| piece.text.contains(char::is_alphabetic))
        };
        let beside = || within(bottom - 2.0, top);
        let after =
            beside().find(|piece| is_tick_box && (right - 2.0..right + LABEL_GAP).contains(&piece.left));
        let before = || beside().filter(|piece| piece.left < left).max_by(|a, b| a.left.total_cmp(&b.left));
        let above = || within(top, top + LABEL_GAP).rfind(|piece| (piece.left - left).abs() < LABEL_GAP);
        let next_to = || before().filter(|piece| left - piece.right < LABEL_GAP);
        Some(&after.or_else(next_to).or_else(above).or_else(before)?.text)
    }
}

/// The number that `before` ends with and the digits of `span`, if those are raised beside it.
fn raised_digits(before: &[TextSpan], span: &TextSpan) -> Option<(String, String)> {
    let base = before.last()?;
    let digits = span.text.trim_end();
    let is_raised = span.font_size < 0.9 * base.font_size
        && (0.15..0.7).contains(&((span.y - base.y) / base.font_size))
        && (span.x - base.x - base.width).abs() < 0.3 * base.font_size;
    if !is_raised || digits.is_empty() || !digits.bytes().all(|byte| byte.is_ascii_digit()) {
        return None;
    }
    let same_line = before.iter().rev().take_while(|other| other.y == base.y);
    let backwards = same_line.flat_map(|other| other.text.chars().rev());
    let number: Vec<char> = backwards.take_while(|c| c.is_ascii_digit() || ".,".contains(*c)).collect();
    number.first().filter(|last| last.is_ascii_digit())?;
    Some((number.into_iter().rev().collect(), digits.to_owned()))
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
