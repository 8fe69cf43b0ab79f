//! Where a Word 97-2003 file keeps its characters and their formatting. See [MS-DOC] 2.4 and 2.5.

use std::io::{Cursor, Write};
use std::ops::Range;

use crate::binary::{self, u16_at, u32_at};

// Offsets in the file information block that opens the WordDocument stream.
const FLAGS: usize = 0x0A;
const STORY_LENGTHS: usize = 0x4C;
const PIECE_TABLE: usize = 0x1A2;
pub const CHARACTER_PAGES: usize = 0xFA;
pub const PARAGRAPH_PAGES: usize = 0x102;
/// The tables of positions that are read, each with its story and the bytes that follow for each entry.
const POSITIONS: [(usize, usize, usize); 5] =
    [(0xAA, 0, 2), (0xB2, 1, 0), (0xF2, 2, 0), (0x20A, 0, 2), (0x212, 5, 0)];

const USES_SECOND_TABLE: u16 = 0x0200;
const ONE_BYTE_PIECE: u32 = 0x4000_0000;
const PAGE_BYTES: usize = 512;

pub struct Streams {
    pub word: Vec<u8>,
    pub table: Vec<u8>,
    table_name: &'static str,
}

#[derive(Clone, Copy)]
pub struct Character {
    pub unit: u16,
    /// Where it is in the WordDocument stream.
    pub at: u32,
    is_wide: bool,
    /// Formatting that its piece of text adds.
    extra: u16,
}

impl Streams {
    pub fn open(bytes: &[u8]) -> Option<Self> {
        let mut file = binary::open(bytes)?;
        let word = binary::stream(&mut file, "WordDocument")?;
        let table_name = if u16_at(&word, FLAGS)? & USES_SECOND_TABLE == 0 { "0Table" } else { "1Table" };
        Some(Self { table: binary::stream(&mut file, table_name)?, table_name, word })
    }

    /// A copy of the file `bytes` with these streams in it.
    pub fn saved_in(&self, bytes: &[u8]) -> Option<Vec<u8>> {
        let mut copy = cfb::CompoundFile::open(Cursor::new(bytes.to_vec())).ok()?;
        copy.open_stream("WordDocument").ok()?.write_all(&self.word).ok()?;
        copy.open_stream(self.table_name).ok()?.write_all(&self.table).ok()?;
        Some(copy.into_inner().into_inner())
    }

    /// The part of the table stream whose place and length the information block has at `at`.
    pub fn range(&self, at: usize) -> Option<Range<usize>> {
        let start = u32_at(&self.word, at)? as usize;
        Some(start..start + u32_at(&self.word, at + 4)? as usize)
            .filter(|range| range.end <= self.table.len())
    }

    pub fn structure(&self, at: usize) -> Option<&[u8]> {
        self.table.get(self.range(at)?)
    }

    /// Where each story starts, and the last ends: body, footnotes, headers, macros, comments, endnotes,
    /// text boxes, text boxes in headers.
    pub fn stories(&self) -> [usize; 9] {
        let length = |story: usize| u32_at(&self.word, STORY_LENGTHS + 4 * story).unwrap_or(0) as usize;
        std::array::from_fn(|story| (0..story).map(length).sum())
    }

    /// The formatting that opens the piece table, and the table itself.
    fn piece_table(&self) -> Option<(&[u8], &[u8])> {
        let (all, mut at) = (self.structure(PIECE_TABLE)?, 0);
        while *all.get(at)? == 1 {
            at += 3 + usize::from(u16_at(all, at + 1)?);
        }
        all.split_at_checked(at)
    }

    /// Every character in order, as UTF-16.
    pub fn characters(&self) -> Option<Vec<Character>> {
        let layout = self.piece_table()?.1;
        let (entries, count) = (layout.get(5..)?, (u32_at(layout, 1)? as usize).checked_sub(4)? / 12);
        let mut characters = Vec::new();
        for index in 0..count {
            let length = u32_at(entries, 4 * index + 4)?.checked_sub(u32_at(entries, 4 * index)?)? as usize;
            let (place, extra) = (
                u32_at(entries, 4 * (count + 1) + 8 * index + 2)?,
                u16_at(entries, 4 * (count + 1) + 8 * index + 6)?,
            );
            let is_wide = place & ONE_BYTE_PIECE == 0;
            let (start, width) = if is_wide { (place, 2) } else { ((place & !ONE_BYTE_PIECE) / 2, 1) };
            let bytes = self.word.get(start as usize..)?.get(..length * width)?;
            let units: Vec<u16> = match is_wide {
                true => bytes.as_chunks().0.iter().copied().map(u16::from_le_bytes).collect(),
                false => {
                    encoding_rs::WINDOWS_1252.decode_without_bom_handling(bytes).0.encode_utf16().collect()
                }
            };
            characters.extend(units.into_iter().zip((start..).step_by(width)).map(|(unit, at)| Character {
                unit,
                at,
                is_wide,
                extra,
            }));
            // Pieces that overlap could otherwise multiply a small file without end.
            if characters.len() > self.word.len() {
                return None;
            }
        }
        Some(characters)
    }

    /// The stretches of the WordDocument stream that have formatting, in order, each with its properties.
    /// A paragraph's start with its style. See [MS-DOC] 2.9.33 and 2.9.174.
    pub fn formatted(&self, pages: usize) -> Vec<(Range<u32>, &[u8])> {
        let index = self.structure(pages).unwrap_or_default();
        let numbers = index.get(4 * (index.len() / 8 + 1)..).unwrap_or_default().as_chunks().0;
        let page = |number: &[u8; 4]| {
            self.word.get(u32::from_le_bytes(*number) as usize * PAGE_BYTES..)?.get(..PAGE_BYTES)
        };
        let entry_bytes = if pages == PARAGRAPH_PAGES { 13 } else { 1 };
        let mut found = Vec::new();
        for page in numbers.iter().filter_map(page) {
            let runs = usize::from(page[PAGE_BYTES - 1]);
            let run = |run: usize| {
                let at =
                    2 * usize::from(*page.get(4 * (runs + 1) + entry_bytes * run).filter(|at| **at > 0)?);
                let (start, length) = match (pages, usize::from(page[at])) {
                    (PARAGRAPH_PAGES, 0) => (at + 2, 2 * usize::from(page[at + 1])),
                    (PARAGRAPH_PAGES, words) => (at + 1, 2 * words - 1),
                    (_, length) => (at + 1, length),
                };
                Some((u32_at(page, 4 * run)?..u32_at(page, 4 * run + 4)?, page.get(start..start + length)?))
            };
            found.extend((0..runs).filter_map(run));
        }
        found.sort_by_key(|(range, _)| range.start);
        found
    }

    /// Gives the file new text. Each of `changes` is, in order, a place among the `characters`, the text to put
    /// before that one, and whether it is left out. Those that stay keep their place in the stream, and so their
    /// formatting.
    pub fn rewrite(&mut self, characters: &[Character], changes: &[(usize, String, bool)]) -> Option<()> {
        let (mut text, mut moved, mut changes) = (Vec::new(), Vec::new(), changes.iter().peekable());
        self.word.resize(self.word.len().next_multiple_of(2), 0);
        for (index, character) in characters.iter().enumerate() {
            moved.push(text.len());
            let mut is_kept = true;
            while let Some((_, added, is_left_out)) = changes.next_if(|change| change.0 == index) {
                for unit in added.encode_utf16() {
                    text.push(Character {
                        unit,
                        at: self.word.len().try_into().ok()?,
                        is_wide: true,
                        extra: 0,
                    });
                    self.word.extend(unit.to_le_bytes());
                }
                is_kept &= !is_left_out;
            }
            text.extend(is_kept.then_some(*character));
        }
        let moved = |place: usize| moved.get(place).copied().unwrap_or(text.len());
        let stories = self.stories();
        for (table, story, entry_bytes) in POSITIONS {
            let Some(range) = self.range(table).filter(|range| range.len() >= 4) else { continue };
            let count = (range.len() - 4) / (4 + entry_bytes) + 1;
            for position in self.table[range].as_chunks_mut::<4>().0.iter_mut().take(count) {
                let place = stories[story] + u32::from_le_bytes(*position) as usize;
                // A note's mark is the character at its place, and comes after anything put before that.
                let place = if entry_bytes > 0 { moved(place + 1).saturating_sub(1) } else { moved(place) };
                *position = (place.saturating_sub(moved(stories[story])) as u32).to_le_bytes();
            }
        }
        for (story, bounds) in stories.windows(2).enumerate() {
            self.set(STORY_LENGTHS + 4 * story, moved(bounds[1]) - moved(bounds[0]))?;
        }
        self.set_pieces(&text)
    }

    fn set_pieces(&mut self, text: &[Character]) -> Option<()> {
        let is_next = |a: &Character, b: &Character| {
            (a.is_wide, a.extra, a.at + 1 + u32::from(a.is_wide)) == (b.is_wide, b.extra, b.at)
        };
        let (mut starts, mut places, mut length) = (vec![0; 4], Vec::new(), 0);
        for piece in text.chunk_by(is_next) {
            let Character { at, is_wide, extra, .. } = piece[0];
            length += piece.len() as u32;
            starts.extend(length.to_le_bytes());
            places.extend(
                [0, 0]
                    .into_iter()
                    .chain(if is_wide { at } else { (at * 2) | ONE_BYTE_PIECE }.to_le_bytes())
                    .chain(extra.to_le_bytes()),
            );
        }
        let table = [
            self.piece_table()?.0,
            &[2],
            &((starts.len() + places.len()) as u32).to_le_bytes(),
            &starts,
            &places,
        ]
        .concat();
        self.set(PIECE_TABLE, self.table.len())?;
        self.set(PIECE_TABLE + 4, table.len())?;
        self.table.extend(table);
        Some(())
    }

    fn set(&mut self, at: usize, value: usize) -> Option<()> {
        self.word.get_mut(at..at + 4)?.copy_from_slice(&u32::try_from(value).ok()?.to_le_bytes());
        Some(())
    }
}
