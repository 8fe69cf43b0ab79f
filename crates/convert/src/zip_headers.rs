//! A zip describes each entry twice, and some writers let the two disagree. Office goes by the central
//! directory, whereas `calamine` refuses the file. So the entries' own headers are mended first.

use std::borrow::Cow;
use std::io::Cursor;

/// Flags, method, time, checksum and sizes: the same fields in both headers.
const SHARED_BYTES: usize = 20;
const FLAGS_METHOD_AND_TIME: usize = 8;
const HAS_DESCRIPTOR: u8 = 1 << 3;

/// Copies the bytes only if they are a zip that needs mending.
pub fn mended(bytes: &[u8]) -> Cow<'_, [u8]> {
    let mut mended = Cow::from(bytes);
    let Some(Ok(zip)) = bytes.starts_with(b"PK").then(|| zip::ZipArchive::new(Cursor::new(bytes))) else {
        return mended;
    };
    let fields_at = |offset: usize| bytes.get(offset..)?.first_chunk::<SHARED_BYTES>();
    let is_zip64 = |fields: &[u8]| fields[12..].chunks(4).any(|size| size == [0xFF; 4]);
    for entry in (0..zip.len()).filter_map(|index| zip.by_index_data(index).ok()) {
        let offset = (entry.header_start() as usize).saturating_add(6);
        let Some((local, central)) =
            fields_at(offset).zip(fields_at(entry.central_header_start() as usize + 8))
        else {
            continue;
        };
        // After the data, or in a ZIP64 field.
        let sizes_are_elsewhere = central[0] & HAS_DESCRIPTOR != 0 || is_zip64(local) || is_zip64(central);
        let right = &central[..if sizes_are_elsewhere { FLAGS_METHOD_AND_TIME } else { SHARED_BYTES }];
        if !local.starts_with(right) {
            mended.to_mut()[offset..][..right.len()].copy_from_slice(right);
        }
    }
    mended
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
        assert!(zip::ZipArchive::new(Cursor::new(&streamed)).unwrap().validate_header_consistency().is_err());

        assert_eq!(mended(&streamed), clean);
        assert!(matches!(mended(&clean), Cow::Borrowed(_)));
    }
}
