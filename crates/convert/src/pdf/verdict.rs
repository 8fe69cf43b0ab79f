//! Finds the faults in one reading of a page, and says whether another reading cures them.

use super::lines::{Line, Lines, Piece};
use super::words::{plain, squash};
use crate::markdown::Block;

/// How many letters on each side of a line break are looked for together.
const SEAM_LETTERS: usize = 8;
/// A piece with fewer bytes than this may be a cell or a label rather than running text.
const PROSE_BYTES: usize = 25;
const MAX_SEAMS: usize = 400;

/// A way in which the first reader is known to go wrong, and the second usually is not.
#[derive(Clone, Copy)]
pub enum Fault {
    /// It read a turned page as if it were upright.
    Sideways,
    /// It reverses Arabic ligatures and misplaces Latin words among right-to-left ones.
    RightToLeft,
    /// Text printed twice to look bold came out as "NNaammee".
    Doubled,
    /// It read straight across two columns.
    Interleaved,
}

pub fn fault(blocks: &[Block], lines: &Lines) -> Option<Fault> {
    let letters = squash(&plain(blocks));
    let right_to_left =
        letters.chars().filter(|c| matches!(c, '\u{590}'..='\u{8ff}' | '\u{fb1d}'..='\u{feff}'));
    if lines.sideways {
        Some(Fault::Sideways)
    } else if right_to_left.count() * 4 > letters.chars().count() {
        Some(Fault::RightToLeft)
    } else if doubled(&letters) >= 3 {
        Some(Fault::Doubled)
    } else {
        let seams = seams(lines);
        let torn = torn(&seams, &letters);
        (torn >= 4 && torn * 4 > seams.len()).then_some(Fault::Interleaved)
    }
}

/// Whether `second` is rid of the fault, and has not lost text in exchange.
pub fn cures(fault: Fault, first: &[Block], second: &[Block], lines: &Lines) -> bool {
    let (before, after) = (squash(&plain(first)), squash(&plain(second)));
    let (is_better, percent_kept) = match fault {
        Fault::Sideways | Fault::RightToLeft => (true, 95),
        Fault::Doubled => (doubled(&after) * 2 < doubled(&before), 45),
        Fault::Interleaved => {
            let seams = seams(lines);
            (torn(&seams, &after) * 2 < torn(&seams, &before), 97)
        }
    };
    is_better && !is_garbled(second) && after.chars().count() * 100 >= before.chars().count() * percent_kept
}

/// Whether much of the text is what a font without a character map decodes to.
pub fn is_garbled(blocks: &[Block]) -> bool {
    let text = plain(blocks);
    let is_junk = |c: &char| matches!(c, '\u{fffd}' | '\u{e000}'..='\u{efff}');
    text.chars().filter(is_junk).count() * 4 > text.chars().filter(|c| !c.is_whitespace()).count()
}

/// Whether `second` has clearly more readable text than `first`.
pub fn recovers_text(first: &[Block], second: &[Block]) -> bool {
    let letters = |blocks| squash(&plain(blocks)).chars().count();
    // Glyph numbers mistaken for characters are full of signs such as $, % and &.
    let signs = plain(second).matches(|c: char| c.is_ascii_punctuation() && !".,-;".contains(c)).count();
    !is_garbled(second) && signs * 6 < letters(second) && letters(second) * 10 > letters(first) * 11
}

/// How often three different letters in a row each come twice.
fn doubled(letters: &str) -> usize {
    let letters: Vec<char> = letters.chars().collect();
    let is_doubled = |six: &&[char]| {
        six[0] == six[1] && six[2] == six[3] && six[4] == six[5] && six[1] != six[2] && six[3] != six[4]
    };
    letters.windows(6).filter(is_doubled).filter(|six| six.iter().all(|c| c.is_alphabetic())).count()
}

/// The end of each line of running text, joined to the start of the line right below it.
fn seams(lines: &Lines) -> Vec<String> {
    let is_prose = |piece: &&Piece| piece.text.len() >= PROSE_BYTES;
    let seam = |line: &Line, piece: &Piece, lower: &[Line]| {
        let close_below = lower.iter().take_while(|next| line.y - next.y < 1.7 * line.size);
        let is_aligned = |next: &&Piece| (next.left - piece.left).abs() < 0.3 * line.size;
        let next = close_below.flat_map(|next| &next.pieces).filter(is_prose).find(is_aligned)?;
        let end: Vec<char> = squash(&piece.text).chars().collect();
        let end = end[end.len().saturating_sub(SEAM_LETTERS)..].iter().copied();
        Some(end.chain(squash(&next.text).chars().take(SEAM_LETTERS)).collect())
    };
    // Rows of a table are meant to be read across, and have short cells beside the long ones.
    let is_running_text = |line: &Line| line.pieces.iter().filter(is_prose).count() * 2 > line.pieces.len();
    let lines = &lines.all;
    let of_line = |index: usize| {
        lines[index]
            .pieces
            .iter()
            .filter(is_prose)
            .filter_map(move |piece| seam(&lines[index], piece, &lines[index + 1..]))
    };
    (0..lines.len())
        .filter(|index| is_running_text(&lines[*index]))
        .flat_map(of_line)
        .take(MAX_SEAMS)
        .collect()
}

fn torn(seams: &[String], letters: &str) -> usize {
    seams.iter().filter(|seam| !letters.contains(seam.as_str())).count()
}
