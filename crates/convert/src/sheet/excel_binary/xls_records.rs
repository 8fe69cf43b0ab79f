//! The records of an XLS workbook, and the texts in them.

use crate::binary::{self, u16_at};

pub const FORMULA: u16 = 0x06;
const END: u16 = 0x0A;
pub const HEADER: u16 = 0x14;
pub const FOOTER: u16 = 0x15;
pub const NOTE: u16 = 0x1C;
pub const FONT: u16 = 0x31;
pub const CONTINUE: u16 = 0x3C;
pub const OBJECT: u16 = 0x5D;
pub const COLUMNS: u16 = 0x7D;
pub const SHEET: u16 = 0x85;
pub const NUMBERS: u16 = 0xBD;
pub const STYLE: u16 = 0xE0;
pub const MERGED: u16 = 0xE5;
pub const DRAWING: u16 = 0xEC;
pub const SHARED_TEXTS: u16 = 0xFC;
pub const SHARED_TEXT: u16 = 0xFD;
pub const OBJECT_TEXT: u16 = 0x1B6;
pub const NUMBER: u16 = 0x203;
pub const TEXT: u16 = 0x204;
pub const TRUTH: u16 = 0x205;
pub const ROW: u16 = 0x208;
pub const SHORT_NUMBER: u16 = 0x27E;
pub const FORMAT: u16 = 0x41E;
pub const BEGIN: u16 = 0x809;

/// The records of the part that `stream` starts with, including those of charts inside it.
pub fn records(mut stream: &[u8]) -> impl Iterator<Item = (u16, &[u8])> {
    let mut depth = 0;
    std::iter::from_fn(move || {
        let (kind, length) = (u16_at(stream, 0)?, usize::from(u16_at(stream, 2)?));
        let record = stream.split_off(..4 + length)?;
        depth += i32::from(kind == BEGIN) - i32::from(kind == END);
        (depth > 0).then_some((kind, &record[4..]))
    })
}

/// A flag that says whether characters take one byte or two, then the characters.
pub fn text(data: &[u8]) -> Option<String> {
    let (flag, text) = data.split_first()?;
    Some(if flag & 1 == 0 { encoding_rs::mem::decode_latin1(text).into_owned() } else { binary::utf16(text) })
}

/// Reads the table of shared texts, which runs on from record to record.
pub struct SharedTexts<'a, I> {
    current: &'a [u8],
    following: I,
}

impl<'a, I: Iterator<Item = &'a [u8]>> SharedTexts<'a, I> {
    pub fn new(first: &'a [u8], following: I) -> Self {
        Self { current: first.get(8..).unwrap_or_default(), following }
    }

    fn bytes(&mut self, count: usize) -> Option<Vec<u8>> {
        let mut bytes = Vec::new();
        while bytes.len() < count {
            if self.current.is_empty() {
                self.current = self.following.next()?;
            }
            bytes.extend(self.current.split_off(..self.current.len().min(count - bytes.len()))?);
        }
        Some(bytes)
    }

    fn number(&mut self, bytes: usize) -> Option<usize> {
        Some(self.bytes(bytes)?.iter().rfold(0, |number, byte| number << 8 | usize::from(*byte)))
    }
}

impl<'a, I: Iterator<Item = &'a [u8]>> Iterator for SharedTexts<'a, I> {
    /// A text's UTF-16 units and the bytes of its runs.
    type Item = (Vec<u16>, Vec<u8>);

    fn next(&mut self) -> Option<Self::Item> {
        let (length, mut flags) = (self.number(2)?, self.number(1)? as u8);
        let runs = if flags & 0x08 == 0 { 0 } else { self.number(2)? };
        let phonetic_bytes = if flags & 0x04 == 0 { 0 } else { self.number(4)? };
        let mut units = Vec::with_capacity(length);
        while units.len() < length {
            // Each record says afresh how wide the characters are.
            if self.current.is_empty() {
                self.current = self.following.next()?;
                flags = *self.current.split_off_first()?;
            }
            let unit = self.current.split_off(..=usize::from(flags & 1))?;
            units.push(u16_at(unit, 0).unwrap_or(unit[0].into()));
        }
        let runs = self.bytes(4 * runs)?;
        self.bytes(phonetic_bytes)?;
        Some((units, runs))
    }
}
