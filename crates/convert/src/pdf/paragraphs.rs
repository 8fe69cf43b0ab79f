//! Restores what a reader loses by running a paragraph's lines together: the line breaks of addresses
//! and lists, and the bold line that was its heading.

use super::lines::{Lines, Piece};
use super::words::squash;
use crate::markdown::Block;

/// How many baselines down a paragraph's next line is looked for. Other columns have their own.
const REACH: usize = 5;
/// In type sizes. Lines no wider than this were seldom wrapped to fit.
const NARROW: f32 = 22.0;
const MAX_HEADING_WORDS: usize = 14;
/// An unnumbered bold line is a heading only above this much running text.
const MIN_BODY_BYTES: usize = 120;

/// One printed line of a paragraph.
struct Printed<'a> {
    first: &'a Piece,
    last: &'a Piece,
    size: f32,
    /// How many letters and digits the paragraph has up to the end of this line.
    letters: usize,
}

pub fn restore_lines(blocks: &mut Vec<Block>, lines: &Lines) {
    let letters: Vec<Vec<String>> =
        lines.all.iter().map(|line| line.pieces.iter().map(|piece| squash(&piece.text)).collect()).collect();
    let mut rest = std::mem::take(blocks).into_iter().peekable();
    while let Some(mut block) = rest.next() {
        // A link's address has letters that are not on the page.
        if let Block::Paragraph(text) = &mut block
            && !text.contains("](")
            && let Some(printed) = trace(&squash(text), lines, &letters)
        {
            let ends = line_ends(text, &printed);
            let (first, body) = text.split_at(ends.first().copied().flatten().unwrap_or(text.len()));
            let next = if let Some(Block::Paragraph(next)) = rest.peek() { next.as_str() } else { "" };
            let heading =
                heading(first, if body.is_empty() { next } else { body.trim_start() }).filter(|_| {
                    printed.len() == 1
                        || !body.is_empty() && !body.trim_start().starts_with(char::is_lowercase)
                });
            let start = heading.as_ref().map_or(0, |_| first.len());
            for (end, _) in ends.iter().zip(were_ended(&printed)).filter(|(_, ended)| *ended) {
                end.inspect(|end| text.replace_range(end..=end, "\n"));
            }
            text.drain(..start);
            blocks.extend(heading);
        }
        blocks.push(block);
    }
}

/// Follows a paragraph's letters down the page. `letters` are those of each piece of `lines`.
fn trace<'a>(wanted: &str, lines: &'a Lines, letters: &[Vec<String>]) -> Option<Vec<Printed<'a>>> {
    let continuations = |rest: &str, rows: std::ops::Range<usize>| {
        let places = rows.flat_map(|row| (0..letters[row].len()).map(move |column| (row, column)));
        let fits = |&(row, column): &(usize, usize)| {
            !letters[row][column].is_empty() && rest.starts_with(&letters[row][column])
        };
        places.filter(fits).collect::<Vec<_>>()
    };
    let follow = |(mut row, mut column): (usize, usize)| {
        let (mut printed, mut rest, mut count) = (Vec::new(), wanted, 0);
        loop {
            let line = &lines.all[row];
            let first = &line.pieces[column];
            while let Some(after) =
                letters[row].get(column).and_then(|piece| rest.strip_prefix(piece.as_str()))
            {
                count += letters[row][column].chars().count();
                (rest, column) = (after, column + 1);
            }
            printed.push(Printed { first, last: &line.pieces[column - 1], size: line.size, letters: count });
            if rest.is_empty() {
                return Some(printed);
            }
            (row, column) = *continuations(rest, row + 1..letters.len().min(row + 1 + REACH)).first()?;
        }
    };
    continuations(wanted, 0..letters.len()).into_iter().take(REACH).find_map(follow)
}

/// For each line but the last, the space in `text` that stands for its end.
fn line_ends(text: &str, printed: &[Printed]) -> Vec<Option<usize>> {
    let letters: Vec<usize> = text.match_indices(char::is_alphanumeric).map(|(at, _)| at).collect();
    let end = |line: &Printed| {
        let between = *letters.get(line.letters - 1)?..*letters.get(line.letters)?;
        let trailing_signs = line.last.text.rsplit(' ').take_while(|word| squash(word).is_empty()).count();
        text[between.clone()].match_indices(' ').nth(trailing_signs).map(|(at, _)| between.start + at)
    };
    printed[..printed.len() - 1].iter().map(end).collect()
}

/// For each line but the last, whether its writer ended it rather than the margin.
fn were_ended(printed: &[Printed]) -> Vec<bool> {
    let width = |line: &Printed| line.last.right - line.first.left;
    let widest = printed.iter().map(width).fold(0.0, f32::max);
    let opens =
        |line: &Printed| line.first.text.starts_with(|c: char| c.is_uppercase() || c.is_ascii_digit());
    let is_list = printed.iter().all(|line| opens(line) && width(line) < NARROW * line.size);
    let was_ended = |pair: &[Printed]| {
        let next_word = pair[1].first.text.split(' ').next().unwrap_or_default().chars().count();
        is_list || opens(&pair[1]) && widest - width(&pair[0]) > (2.5 + 0.7 * next_word as f32) * pair[0].size
    };
    printed.windows(2).map(was_ended).collect()
}

/// A short bold line that is numbered like a section, or stands above running text.
fn heading(line: &str, body: &str) -> Option<Block> {
    let title = line.trim().strip_prefix("**")?.strip_suffix("**").filter(|title| !title.contains("**"))?;
    let (number, name) = title.split_once(' ').unwrap_or(("", title));
    let is_count = |part: &str| part.len() <= 2 && part.parse::<u8>().is_ok();
    let parts: Vec<&str> = number.trim_end_matches('.').split('.').collect();
    let is_numbered = parts.iter().all(|part| is_count(part)) && name.starts_with(char::is_uppercase);
    let is_heading = title.split(' ').count() <= MAX_HEADING_WORDS
        && title.ends_with(|c: char| c.is_alphanumeric() || "?)".contains(c))
        && !title.starts_with(char::is_lowercase)
        && title.matches(char::is_alphabetic).count() > 2
        && !body.starts_with("**")
        && (body.len() >= MIN_BODY_BYTES || is_numbered && !name.contains(char::is_numeric));
    is_heading
        .then(|| Block::Heading(if is_numbered { parts.len().min(5) as u8 + 1 } else { 4 }, title.to_owned()))
}
