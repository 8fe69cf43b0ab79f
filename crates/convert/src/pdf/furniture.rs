//! Removes running headers and footers: lines at a page's edge that nearby pages repeat in the same place.
//!
//! Each stays where it first appears, because a letterhead or a bank's footer holds facts found
//! nowhere else. Only the line that numbers the pages of a long document goes from every page.

use super::lines::{Line, Lines, Piece};
use super::words::{plain, squash};
use crate::markdown::{Block, inline};

/// How many pages away a repeat is looked for. Left and right pages often differ.
pub const REACH: u32 = 2;
/// The share of a page's height, at each end, in which they can stand.
const MARGIN: f32 = 0.11;
const LONG_DOCUMENT: u32 = 5;
/// A number with no more words than this beside it is labelled by them, as in "Invoice no. 1041".
const MAX_LABEL_WORDS: usize = 3;
/// A shorter text is not cut out of a paragraph, where it could be there by chance.
const MIN_EMBEDDED_LETTERS: usize = 12;

#[derive(Clone, Copy, PartialEq)]
enum Edge {
    Top,
    Bottom,
}

#[derive(Clone, Copy, PartialEq)]
enum Repeat {
    Exact,
    /// The same but for a number that goes up with the page.
    Counting,
}

pub struct Neighbourhood<'a> {
    pub number: u32,
    pub page_count: u32,
    pub lines: &'a Lines,
    /// The pages within [`REACH`], with their numbers.
    pub others: Vec<(u32, &'a Lines)>,
}

impl Neighbourhood<'_> {
    pub fn strip(&self, blocks: &mut Vec<Block>) {
        let (lines, height) = (&self.lines.all, self.lines.page_height);
        let top =
            lines.iter().take_while(|line| line.y > height * (1.0 - MARGIN)).map(|line| (line, Edge::Top));
        let bottom =
            lines.iter().rev().take_while(|line| line.y < height * MARGIN).map(|line| (line, Edge::Bottom));
        let running = |(line, edge)| Some((self.is_dispensable(line, edge)?, line, edge));
        let mut kept = blocks.clone();
        let mut footers = Vec::new();
        for (is_dispensable, line, edge) in top.map_while(running).chain(bottom.map_while(running)) {
            if is_dispensable && !remove(&mut kept, &line.text(), edge) {
                line.pieces.iter().for_each(|piece| _ = remove(&mut kept, &piece.text, edge));
            } else if !is_dispensable && edge == Edge::Bottom && remove(&mut kept, &line.text(), edge) {
                // A footer that stays must not stand between two columns.
                footers.push(Block::Paragraph(inline::text(&line.text()).into_owned()));
            }
        }
        kept.extend(footers.into_iter().rev());
        // Pages that hold nothing else are alike on purpose.
        if !kept.is_empty() {
            *blocks = kept;
        }
    }

    /// `None` for a line that is not repeated at all.
    fn is_dispensable(&self, line: &Line, edge: Edge) -> Option<bool> {
        let repeats = self.others.iter().filter_map(|(number, other)| {
            let twin = other.all.iter().find(|twin| (twin.y - line.y).abs() < 2.0)?;
            Some((*number, self.compare(line, twin, *number, edge)?))
        });
        let numbers_a_long_document =
            |repeat| repeat == Repeat::Counting && edge == Edge::Bottom && self.page_count >= LONG_DOCUMENT;
        repeats.map(|(number, repeat)| number < self.number || numbers_a_long_document(repeat)).max()
    }

    fn compare(&self, line: &Line, twin: &Line, twin_page: u32, edge: Edge) -> Option<Repeat> {
        if line.pieces.len() != twin.pieces.len() {
            return None;
        }
        let mut repeat = Repeat::Exact;
        for (ours, theirs) in
            line.pieces.iter().zip(&twin.pieces).filter(|(ours, theirs)| ours.text != theirs.text)
        {
            let (our_parts, their_parts) = (parts(&ours.text), parts(&theirs.text));
            if our_parts.len() != their_parts.len() {
                return None;
            }
            for (our, their) in our_parts.iter().zip(&their_parts).filter(|(our, their)| our != their) {
                let (our, their) = (our.parse::<i64>().ok()?, their.parse::<i64>().ok()?);
                // "Question 2" or "Invoice 1041" at the head of a page is content, though it counts up too.
                let is_page_number = edge == Edge::Bottom
                    || our_parts.len() == 1 && stands_at_an_end(line, ours)
                    || says_page(&ours.text);
                if their - our != i64::from(twin_page) - i64::from(self.number) || !is_page_number {
                    return None;
                }
                repeat = Repeat::Counting;
            }
        }
        Some(repeat)
    }
}

fn stands_at_an_end(line: &Line, piece: &Piece) -> bool {
    let words = line.pieces.iter().map(|piece| piece.text.split(' ').count()).sum::<usize>();
    let is_outermost =
        [line.pieces.first(), line.pieces.last()].into_iter().flatten().any(|end| std::ptr::eq(end, piece));
    is_outermost && (words == 1 || words > MAX_LABEL_WORDS + 1)
}

pub fn says_page(text: &str) -> bool {
    ["page", "seite", "página", "pagina", "strona", "sida"]
        .iter()
        .any(|word| text.to_lowercase().contains(word))
}

/// Runs of digits and the runs between them.
fn parts(text: &str) -> Vec<&str> {
    let runs = text.as_bytes().chunk_by(|a, b| a.is_ascii_digit() == b.is_ascii_digit());
    runs.filter_map(|run| str::from_utf8(run).ok()).collect()
}

fn is_lone(row: &[String], letters: &str) -> bool {
    row.iter().filter(|cell| !cell.is_empty()).map(|cell| squash(cell)).eq([letters])
}

/// Takes `text` out of the block nearest the `edge` that is that text, or starts or ends with it.
fn remove(blocks: &mut Vec<Block>, text: &str, edge: Edge) -> bool {
    const NEAREST_BLOCKS: usize = 6;
    let letters = squash(text);
    let count = blocks.len();
    let reach = if letters.len() < MIN_EMBEDDED_LETTERS { count.min(NEAREST_BLOCKS) } else { count };
    for distance in 0..reach {
        let index = if edge == Edge::Top { distance } else { count - 1 - distance };
        let is_whole = squash(&plain(&blocks[index..=index])) == letters;
        match &mut blocks[index] {
            Block::Paragraph(_) | Block::Heading(..) if is_whole => drop(blocks.remove(index)),
            Block::Table(rows)
                if edge == Edge::Bottom && rows.last().is_some_and(|row| is_lone(row, &letters)) =>
            {
                drop(rows.pop())
            }
            Block::Paragraph(paragraph)
                if letters.len() >= MIN_EMBEDDED_LETTERS && distance < NEAREST_BLOCKS =>
            {
                let Some(rest) = paragraph.strip_prefix(text).or_else(|| paragraph.strip_suffix(text)) else {
                    continue;
                };
                *paragraph = rest.to_owned();
            }
            _ => continue,
        }
        return true;
    }
    false
}
