//! Reads the streams and little-endian numbers of Microsoft's older binary formats.

use std::io::{Cursor, Read};

pub type Compound<'a> = cfb::CompoundFile<Cursor<&'a [u8]>>;

pub fn open(bytes: &[u8]) -> Option<Compound<'_>> {
    cfb::CompoundFile::open(Cursor::new(bytes)).ok()
}

pub fn stream(file: &mut Compound, path: &str) -> Option<Vec<u8>> {
    let mut bytes = Vec::new();
    file.open_stream(path).ok()?.read_to_end(&mut bytes).ok()?;
    Some(bytes)
}

pub fn u16_at(bytes: &[u8], at: usize) -> Option<u16> {
    bytes.get(at..)?.first_chunk().copied().map(u16::from_le_bytes)
}

pub fn u32_at(bytes: &[u8], at: usize) -> Option<u32> {
    bytes.get(at..)?.first_chunk().copied().map(u32::from_le_bytes)
}

pub fn utf16(bytes: &[u8]) -> String {
    encoding_rs::UTF_16LE.decode_without_bom_handling(bytes).0.into_owned()
}
