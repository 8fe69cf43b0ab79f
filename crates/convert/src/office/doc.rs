//! The headers, footers, comments and text boxes of a Word 97-2003 file.
//!
//! Word keeps all of a document's text as one run of characters, in this order: body, footnotes,
//! headers, macros, comments, endnotes, text boxes, text boxes in headers. See [MS-DOC] 2.3.

use super::Margins;
use crate::binary::{self, u16_at, u32_at};
use crate::markdown::Block;

// Offsets in the file information block that opens the WordDocument stream.
const FLAGS: usize = 0x0A;
const STORY_LENGTHS: usize = 0x4C;
const HEADER_TABLE: usize = 0xF2;
const PIECE_TABLE: usize = 0x1A2;

const USES_SECOND_TABLE: u16 = 0x0200;
const ONE_BYTE_PIECE: u32 = 0x4000_0000;
const COMMENT_MARK: char = '\u{5}';

pub(super) fn margins(bytes: &[u8]) -> Option<Margins> {
    let mut file = binary::open(bytes)?;
    let word = binary::stream(&mut file, "WordDocument")?;
    let table_name = if u16_at(&word, FLAGS)? & USES_SECOND_TABLE == 0 { "0Table" } else { "1Table" };
    let table = binary::stream(&mut file, table_name)?;
    let structure = |at| table.get(u32_at(&word, at)? as usize..)?.get(..u32_at(&word, at + 4)? as usize);

    let characters = characters(&word, structure(PIECE_TABLE)?)?;
    let mut rest = characters.as_slice();
    let [_, _, headers, _, comments, _, text_boxes, header_boxes] = std::array::from_fn(|index| {
        let length = u32_at(&word, STORY_LENGTHS + 4 * index).unwrap_or(0) as usize;
        rest.split_off(..length.min(rest.len())).unwrap_or_default()
    });

    let mut margins =
        Margins { text_boxes: vec![readable(text_boxes), readable(header_boxes)], ..Margins::default() };
    let comments = comments.split(|unit| *unit == COMMENT_MARK as u16).map(readable);
    margins.comments =
        comments.filter(|text| !text.is_empty()).map(|text| Block::comment("", "", &text)).collect();

    // Six note separators come first, then six stories a section: two headers, two footers, and the
    // first page's header and footer.
    let starts = structure(HEADER_TABLE).unwrap_or_default().as_chunks().0;
    for (index, bounds) in starts.windows(2).enumerate().skip(6) {
        let [start, end] = [bounds[0], bounds[1]].map(|bound| u32::from_le_bytes(bound) as usize);
        let side = if matches!(index % 6, 0 | 1 | 4) { &mut margins.headers } else { &mut margins.footers };
        side.extend(headers.get(start..end).map(readable));
    }
    Some(margins)
}

/// Every character in order, as UTF-16, gathered from the pieces that `layout` lists.
fn characters(word: &[u8], mut layout: &[u8]) -> Option<Vec<u16>> {
    while *layout.first()? == 1 {
        layout = layout.get(3 + usize::from(u16_at(layout, 1)?)..)?;
    }
    let pieces = layout.get(5..)?;
    let count = (u32_at(layout, 1)? as usize).checked_sub(4)? / 12;
    let mut characters = Vec::new();
    for index in 0..count {
        let length = u32_at(pieces, 4 * index + 4)?.checked_sub(u32_at(pieces, 4 * index)?)? as usize;
        let place = u32_at(pieces, 4 * (count + 1) + 8 * index + 2)?;
        if place & ONE_BYTE_PIECE == 0 {
            let units = word.get(place as usize..)?.as_chunks().0.get(..length)?;
            characters.extend(units.iter().copied().map(u16::from_le_bytes));
        } else {
            let bytes = word.get((place & !ONE_BYTE_PIECE) as usize / 2..)?.get(..length)?;
            characters.extend(encoding_rs::WINDOWS_1252.decode_without_bom_handling(bytes).0.encode_utf16());
        }
        // Pieces that overlap could otherwise multiply a small file without end.
        if characters.len() > word.len() {
            return None;
        }
    }
    Some(characters)
}

/// Keeps the result of each field and drops its code.
fn readable(units: &[u16]) -> String {
    let mut text = String::new();
    let mut fields_in_code = Vec::new();
    for c in String::from_utf16_lossy(units).chars() {
        match c {
            '\u{13}' => fields_in_code.push(true),
            '\u{14}' => fields_in_code.last_mut().into_iter().for_each(|in_code| *in_code = false),
            '\u{15}' => drop(fields_in_code.pop()),
            _ if fields_in_code.last() == Some(&true) => {}
            '\r' | '\u{7}' | '\u{b}' => text.push('\n'),
            c => text.push(c),
        }
    }
    text.trim().to_owned()
}
