//! Puts back the digits that the first reader takes for page numbers near a page's top and bottom edges.
//!
//! It judges each run of text alone. Browsers print every character as a run of its own, so a date or
//! an account number there loses all its digits.

use super::furniture::says_page;
use super::lines::{Lines, Piece};
use super::words::{plain, squash};
use crate::markdown::{Block, inline};

/// A little more than the share of the page's height in which that happens.
const EDGE: f32 = 0.06;
const MAX_PAGE_NUMBER_DIGITS: usize = 4;
const MAX_PAGE_NUMBER_WORDS: usize = 4;

pub fn restore_digits(blocks: &mut Vec<Block>, lines: &Lines) {
    let top = lines.all.iter().take_while(|line| line.y > lines.page_height * (1.0 - EDGE)).count();
    let bottom = lines.all.iter().skip(top).filter(|line| line.y < lines.page_height * EDGE);
    let mut inserted = 0;
    for (line, is_top) in
        lines.all[..top].iter().map(|line| (line, true)).chain(bottom.map(|line| (line, false)))
    {
        let kept = plain(blocks).replace(' ', "");
        let letters = squash(&kept);
        let is_lost = |piece: &&Piece| {
            piece.text.contains(|c: char| c.is_ascii_digit())
                && match is_page_number(&piece.text) {
                    true => !kept.contains(&piece.text.replace(' ', "")),
                    false => !letters.contains(&squash(&piece.text)),
                }
        };
        let lost: Vec<&Piece> = line.pieces.iter().filter(is_lost).collect();
        let wanted = |pieces: &[&Piece]| {
            let texts = pieces.iter().map(|piece| piece.text.as_str()).filter(|text| !is_page_number(text));
            inline::text(&texts.collect::<Vec<_>>().join(" ")).into_owned()
        };
        if lost.is_empty() || replace(blocks, &line.text(), &wanted(&line.pieces.iter().collect::<Vec<_>>()))
        {
            continue;
        }
        for piece in lost {
            let text = wanted(&[piece]);
            if !replace(blocks, &piece.text, &text) && !text.is_empty() {
                blocks.insert(
                    if is_top { inserted.min(blocks.len()) } else { blocks.len() },
                    Block::Paragraph(text),
                );
                inserted += usize::from(is_top);
            }
        }
    }
}

fn is_page_number(text: &str) -> bool {
    let is_bare = !text.contains(char::is_alphabetic) && squash(text).len() <= MAX_PAGE_NUMBER_DIGITS;
    is_bare || says_page(text) && text.split(' ').count() <= MAX_PAGE_NUMBER_WORDS
}

/// Puts `text` in place of the block that is what remains of `printed`.
fn replace(blocks: &mut Vec<Block>, printed: &str, text: &str) -> bool {
    let remains = |text: &str| inline::plain(text).replace(|c: char| c.is_ascii_digit() || c == ' ', "");
    let wanted = remains(printed);
    for (index, block) in blocks.iter_mut().enumerate() {
        if let Block::Paragraph(found) | Block::Heading(_, found) = block
            && !wanted.is_empty()
            && remains(found) == wanted
        {
            match text.is_empty() {
                true => drop(blocks.remove(index)),
                false => text.clone_into(found),
            }
            return true;
        }
    }
    false
}
