//! The headers, footers, comments, text boxes and tracked deletions of a Word 97-2003 file.
//!
//! Word keeps all of a document's text as one run of characters, in this order: body, footnotes,
//! headers, macros, comments, endnotes, text boxes, text boxes in headers. See [MS-DOC] 2.3.

use std::io::{Cursor, Write};
use std::ops::Range;

use super::Margins;
use crate::binary::{self, u16_at, u32_at};
use crate::markdown::Block;

// Offsets in the file information block that opens the WordDocument stream.
const FLAGS: usize = 0x0A;
const STORY_LENGTHS: usize = 0x4C;
const STYLES: usize = 0xA2;
const HEADER_TABLE: usize = 0xF2;
const FORMAT_PAGES: usize = 0xFA;
const PIECE_TABLE: usize = 0x1A2;

const USES_SECOND_TABLE: u16 = 0x0200;
const ONE_BYTE_PIECE: u32 = 0x4000_0000;
const COMMENT_MARK: char = '\u{5}';
const PAGE_BYTES: usize = 512;
const FIRST_HEADING_STYLE: u8 = 1;
const TITLE_STYLE: u16 = 62;
const IS_DELETED: u16 = 0x0800;
/// An optional hyphen, which readers drop.
const NOTHING: u8 = 0x1F;

struct Streams {
    word: Vec<u8>,
    table: Vec<u8>,
    table_name: &'static str,
}

/// A stretch of the WordDocument stream that holds text.
struct Piece {
    bytes: Range<usize>,
    /// Bytes to a character: 1 or 2.
    width: usize,
}

impl Streams {
    fn open(bytes: &[u8]) -> Option<Self> {
        let mut file = binary::open(bytes)?;
        let word = binary::stream(&mut file, "WordDocument")?;
        let table_name = if u16_at(&word, FLAGS)? & USES_SECOND_TABLE == 0 { "0Table" } else { "1Table" };
        Some(Self { table: binary::stream(&mut file, table_name)?, table_name, word })
    }

    fn structure(&self, at: usize) -> Option<&[u8]> {
        self.table.get(u32_at(&self.word, at)? as usize..)?.get(..u32_at(&self.word, at + 4)? as usize)
    }

    fn pieces(&self) -> Option<Vec<Piece>> {
        let mut layout = self.structure(PIECE_TABLE)?;
        while *layout.first()? == 1 {
            layout = layout.get(3 + usize::from(u16_at(layout, 1)?)..)?;
        }
        let entries = layout.get(5..)?;
        let count = (u32_at(layout, 1)? as usize).checked_sub(4)? / 12;
        let piece = |index: usize| {
            let length = u32_at(entries, 4 * index + 4)?.checked_sub(u32_at(entries, 4 * index)?)? as usize;
            let place = u32_at(entries, 4 * (count + 1) + 8 * index + 2)?;
            let (start, width) = match place & ONE_BYTE_PIECE {
                0 => (place as usize, 2),
                _ => ((place & !ONE_BYTE_PIECE) as usize / 2, 1),
            };
            Some(Piece { bytes: start..start + length * width, width })
        };
        let pieces: Vec<Piece> = (0..count).map(piece).collect::<Option<_>>()?;
        // Pieces that overlap could otherwise multiply a small file without end.
        (pieces.iter().map(|piece| piece.bytes.len()).sum::<usize>() <= self.word.len()).then_some(pieces)
    }

    /// Every character in order, as UTF-16.
    fn characters(&self) -> Option<Vec<u16>> {
        let mut characters = Vec::new();
        for Piece { bytes, width } in self.pieces()? {
            let bytes = self.word.get(bytes)?;
            match width {
                1 => characters
                    .extend(encoding_rs::WINDOWS_1252.decode_without_bom_handling(bytes).0.encode_utf16()),
                _ => characters.extend(bytes.as_chunks().0.iter().copied().map(u16::from_le_bytes)),
            }
        }
        Some(characters)
    }

    /// Where the table stream has the Title style's id. Each style, like their header, opens with its length.
    fn title_style(&self) -> Option<usize> {
        let styles = self.structure(STYLES)?;
        let next = |at: &usize| Some(at + 2 + usize::from(u16_at(styles, *at)?));
        let is_title = |at: &usize| {
            u16_at(styles, *at) != Some(0)
                && u16_at(styles, at + 2).is_some_and(|id| id & 0xFFF == TITLE_STYLE)
        };
        Some(u32_at(&self.word, STYLES)? as usize + std::iter::successors(next(&0), next).find(is_title)? + 2)
    }

    /// The stretches of the WordDocument stream that are formatted as deleted. See [MS-DOC] 2.9.33.
    fn deletions(&self) -> Option<Vec<Range<usize>>> {
        let index = self.structure(FORMAT_PAGES)?;
        let mut deletions = Vec::new();
        for number in index.get(4 * (index.len() / 8 + 1)..)?.as_chunks().0 {
            let page =
                self.word.get(u32::from_le_bytes(*number) as usize * PAGE_BYTES..)?.get(..PAGE_BYTES)?;
            let runs = usize::from(page[PAGE_BYTES - 1]);
            for run in 0..runs {
                let at = 2 * usize::from(*page.get(4 * (runs + 1) + run)?);
                if at > 0 && marks_deleted(page.get(at + 1..)?.get(..usize::from(page[at]))?) {
                    deletions.push(u32_at(page, 4 * run)? as usize..u32_at(page, 4 * run + 4)? as usize);
                }
            }
        }
        Some(deletions)
    }
}

/// Goes through a list of properties, each an id that tells its value's length, and the value.
fn marks_deleted(mut properties: &[u8]) -> bool {
    while let Some((id, value)) = u16_at(properties, 0).zip(properties.get(2)) {
        let length = match id >> 13 {
            _ if id == IS_DELETED => return value & 1 != 0,
            0 | 1 => 1,
            3 => 4,
            6 => 1 + usize::from(*value),
            7 => 3,
            _ => 2,
        };
        properties = properties.get(2 + length..).unwrap_or_default();
    }
    false
}

/// `anydoc` shows deleted text as current and takes the title for a paragraph. Returns a copy in which
/// the one is blanked and the other is a heading, and whether anything had been deleted.
pub(super) fn prepare(bytes: &[u8]) -> Option<(Vec<u8>, bool)> {
    let mut streams = Streams::open(bytes)?;
    if let Some(at) = streams.title_style() {
        streams.table[at] = FIRST_HEADING_STYLE;
    }
    let deletions = streams.deletions().unwrap_or_default();
    for Piece { bytes: piece, width } in streams.pieces()? {
        for deletion in &deletions {
            let text = streams.word.get_mut(deletion.start.max(piece.start)..deletion.end.min(piece.end));
            for character in text.unwrap_or_default().chunks_exact_mut(width) {
                // The marks that end paragraphs, cells and fields hold the document together.
                if character[0] >= b' ' || character.get(1).is_some_and(|high| *high > 0) {
                    character.copy_from_slice(&[NOTHING, 0][..width]);
                }
            }
        }
    }
    let mut copy = cfb::CompoundFile::open(Cursor::new(bytes.to_vec())).ok()?;
    copy.open_stream("WordDocument").ok()?.write_all(&streams.word).ok()?;
    copy.open_stream(streams.table_name).ok()?.write_all(&streams.table).ok()?;
    Some((copy.into_inner().into_inner(), !deletions.is_empty()))
}

pub(super) fn margins(bytes: &[u8]) -> Option<Margins> {
    let streams = Streams::open(bytes)?;
    let characters = streams.characters()?;
    let mut rest = characters.as_slice();
    let [_, _, headers, _, comments, _, text_boxes, header_boxes] = std::array::from_fn(|index| {
        let length = u32_at(&streams.word, STORY_LENGTHS + 4 * index).unwrap_or(0) as usize;
        rest.split_off(..length.min(rest.len())).unwrap_or_default()
    });

    let mut margins =
        Margins { text_boxes: vec![readable(text_boxes), readable(header_boxes)], ..Margins::default() };
    let comments = comments.split(|unit| *unit == COMMENT_MARK as u16).map(readable);
    margins.comments =
        comments.filter(|text| !text.is_empty()).map(|text| Block::comment("", "", &text)).collect();

    // Six note separators come first, then six stories a section: two headers, two footers, and the
    // first page's header and footer.
    let starts = streams.structure(HEADER_TABLE).unwrap_or_default().as_chunks().0;
    for (index, bounds) in starts.windows(2).enumerate().skip(6) {
        let [start, end] = [bounds[0], bounds[1]].map(|bound| u32::from_le_bytes(bound) as usize);
        let side = if matches!(index % 6, 0 | 1 | 4) { &mut margins.headers } else { &mut margins.footers };
        side.extend(headers.get(start..end).map(readable));
    }
    Some(margins)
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
