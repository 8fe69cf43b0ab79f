//! A zip describes each entry twice, and some writers let the two disagree. Office and file managers
//! go by the central directory, whereas the `zip` crate refuses the file. So the other is mended first.

use std::borrow::Cow;
use std::collections::BTreeMap;
use std::io::{self, Cursor, Read, Seek, SeekFrom};

/// Flags, method, time, checksum and sizes: the same fields in both headers.
const SHARED_BYTES: usize = 20;
const FLAGS_METHOD_AND_TIME: usize = 8;
const HAS_DESCRIPTOR: u8 = 1 << 3;

/// A zip as it would be had its writer kept its headers in step.
pub struct Mended<R> {
    reader: R,
    position: u64,
    /// The right bytes, by where they belong.
    mends: BTreeMap<u64, [u8; SHARED_BYTES]>,
}

impl<R: Read + Seek> Mended<R> {
    /// Anything that is not a readable zip passes through as it is.
    pub fn new(mut reader: R) -> io::Result<Self> {
        let mends = mends(&mut reader).unwrap_or_default();
        reader.rewind().map(|()| Self { reader, position: 0, mends })
    }
}

/// The same for a file in memory, which is copied only if it needs mending.
pub fn mended(bytes: &[u8]) -> Cow<'_, [u8]> {
    let mut bytes = Cow::from(bytes);
    let mends = bytes.starts_with(b"PK").then(|| mends(&mut Cursor::new(&*bytes))).flatten();
    for (offset, fields) in mends.into_iter().flatten() {
        bytes.to_mut()[offset as usize..][..SHARED_BYTES].copy_from_slice(&fields);
    }
    bytes
}

fn mends(reader: &mut (impl Read + Seek)) -> Option<BTreeMap<u64, [u8; SHARED_BYTES]>> {
    let zip = zip::ZipArchive::new(&mut *reader).ok()?;
    let starts = |index| {
        zip.by_index_data(index)
            .ok()
            .map(|entry| (entry.header_start() + 6, entry.central_header_start() + 8))
    };
    let entries: Vec<_> = (0..zip.len()).map(starts).collect::<Option<_>>()?;
    let mut fields_at = |offset| {
        let mut fields = [0; SHARED_BYTES];
        reader
            .seek(SeekFrom::Start(offset))
            .and_then(|_| reader.read_exact(&mut fields))
            .ok()
            .map(|()| fields)
    };
    let mut mends = BTreeMap::new();
    for (offset, central_offset) in entries {
        let (local, mut right) = (fields_at(offset)?, fields_at(central_offset)?);
        // The sizes are then elsewhere: after the data, or in a ZIP64 field.
        let is_zip64 = |fields: &[u8; SHARED_BYTES]| fields[12..].chunks(4).any(|size| size == [0xFF; 4]);
        if right[0] & HAS_DESCRIPTOR != 0 || is_zip64(&local) || is_zip64(&right) {
            right[FLAGS_METHOD_AND_TIME..].copy_from_slice(&local[FLAGS_METHOD_AND_TIME..]);
        }
        if local != right {
            mends.insert(offset, right);
        }
    }
    Some(mends)
}

impl<R: Read> Read for Mended<R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let (start, length) = (self.position, self.reader.read(buffer)?);
        self.position += length as u64;
        for (offset, fields) in self.mends.range(start.saturating_sub(SHARED_BYTES as u64)..self.position) {
            let inside = (*offset..).zip(fields).filter(|(at, _)| (start..self.position).contains(at));
            inside.for_each(|(at, byte)| buffer[(at - start) as usize] = *byte);
        }
        Ok(length)
    }
}

impl<R: Seek> Seek for Mended<R> {
    fn seek(&mut self, to: SeekFrom) -> io::Result<u64> {
        self.reader.seek(to).inspect(|&position| self.position = position)
    }
}

#[cfg(test)]
mod tests {
    use std::io::Write;

    use super::*;

    #[test]
    fn a_zip_whose_two_headers_disagree_is_read_by_its_central_directory() {
        let mut writer = zip::ZipWriter::new(Cursor::new(Vec::new()));
        writer.start_file("a.txt", zip::write::SimpleFileOptions::default()).unwrap();
        writer.write_all(b"leeks").unwrap();
        let clean = writer.finish().unwrap().into_inner();
        let mut streamed = clean.clone();
        streamed[6] |= HAS_DESCRIPTOR;
        streamed[10..26].fill(0);
        assert!(
            zip::ZipArchive::new(Cursor::new(&streamed))
                .and_then(|mut zip| zip.by_index(0).map(drop))
                .is_err()
        );

        assert_eq!(mended(&streamed), clean);
        assert!(matches!(mended(&clean), Cow::Borrowed(_)));
        let byte_by_byte =
            io::BufReader::with_capacity(3, Mended::new(Cursor::new(&streamed)).unwrap()).bytes();
        assert_eq!(byte_by_byte.collect::<io::Result<Vec<_>>>().unwrap(), clean);
    }
}
