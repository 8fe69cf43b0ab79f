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

/// A record of Office's drawings or of a presentation.
pub struct ArtRecord<'a> {
    pub kind: u16,
    pub instance: u16,
    pub data: &'a [u8],
}

/// The records that hold no others, in order. See [MS-ODRAW] 2.2.1.
pub fn art_records(mut rest: &[u8]) -> Vec<ArtRecord<'_>> {
    const HOLDS_OTHERS: u16 = 0xF;
    let mut records = Vec::new();
    while let Some(&[a, b, c, d, length @ ..]) = rest.split_off(..8).and_then(<[u8]>::first_chunk::<8>) {
        let (head, kind) = (u16::from_le_bytes([a, b]), u16::from_le_bytes([c, d]));
        if head & 0xF != HOLDS_OTHERS {
            let Some(data) = rest.split_off(..u32::from_le_bytes(length) as usize) else { break };
            records.push(ArtRecord { kind, instance: head >> 4, data });
        }
    }
    records
}
