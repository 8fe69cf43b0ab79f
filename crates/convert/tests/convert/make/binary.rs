use std::io::{Cursor, Write};
use std::ops::Range;

use super::zipped::office;

pub fn compound(streams: &[(&str, &[u8])]) -> Vec<u8> {
    let mut file = cfb::CompoundFile::create_with_version(cfb::Version::V3, Cursor::new(Vec::new())).unwrap();
    for (path, content) in streams {
        if let Some((folder, _)) = path.rsplit_once('/') {
            file.create_storage_all(folder).unwrap();
        }
        file.create_stream(path).unwrap().write_all(content).unwrap();
    }
    file.into_inner().into_inner()
}

pub fn utf16(text: &str) -> Vec<u8> {
    text.encode_utf16().flat_map(u16::to_le_bytes).collect()
}

pub fn u32s(numbers: &[usize]) -> Vec<u8> {
    numbers.iter().flat_map(|number| (*number as u32).to_le_bytes()).collect()
}

pub fn u16s(numbers: &[u16]) -> Vec<u8> {
    numbers.iter().copied().flat_map(u16::to_le_bytes).collect()
}

/// A Word 97 file of ASCII text, in which `deleted` is a tracked deletion from the body.
pub fn doc(body: &str, deleted: Range<usize>, comment: &str, text_box: &str) -> Vec<u8> {
    formatted_doc(body, deleted, [0x00, 0x08, 1], comment, text_box)
}

/// The same, with one `property` and its value for the `run`.
pub fn formatted_doc(
    body: &str,
    run: Range<usize>,
    property: [u8; 3],
    comment: &str,
    text_box: &str,
) -> Vec<u8> {
    // One run, whose three bytes of properties stand at byte 200 of the page.
    let mut page = [u32s(&[TEXT + run.start, TEXT + run.end]), vec![100]].concat();
    page.resize(200, 0);
    page.extend([&[3], &property[..]].concat());
    word_file([body, comment, text_box], 0xFA, page, 1)
}

/// One row of a table inside a table.
pub fn inner_row_doc(cells: &[&str]) -> Vec<u8> {
    let body = format!("{}\r", cells.join("\r"));
    let row_end = TEXT + body.len();
    let place = |byte: u8| [&[byte / 2][..], &[0; 12]].concat();
    let mut page = [u32s(&[TEXT, row_end, row_end + 1]), place(200), place(220)].concat();
    page.resize(200, 0);
    page.extend([3, 0, 0, 0x4B, 0x24, 1]);
    page.resize(220, 0);
    page.extend([0, 4, 0, 0, 0x4B, 0x24, 1, 0x4C, 0x24, 1]);
    word_file([&body, "", ""], 0x102, page, 2)
}

const TEXT: usize = 1024;

/// `page` formats `count` stretches, and is named at byte `named_at` of the header.
fn word_file([body, comment, text_box]: [&str; 3], named_at: usize, page: Vec<u8>, count: u8) -> Vec<u8> {
    const FORMATS: usize = 1536;
    let text = format!("{body}\r\u{5}{comment}\r{text_box}\r");
    let formats = u32s(&[TEXT, TEXT + text.len(), FORMATS / 512]);
    let pieces =
        [&[2][..], &u32s(&[16, 0, text.len()]), &[0, 0], &u32s(&[(2 * TEXT) | 1 << 30]), &[0, 0]].concat();
    let mut word = vec![0; 2048];
    for (at, bytes) in [
        (0, u16s(&[0xA5EC, 0xC1])),
        (0x4C, u32s(&[body.len() + 1, 0, 0, 0, comment.len() + 2, 0, text_box.len() + 1])),
        (named_at, u32s(&[0, formats.len()])),
        (0x1A2, u32s(&[formats.len(), pieces.len()])),
        (TEXT, text.into_bytes()),
        (FORMATS, page),
        (FORMATS + 511, vec![count]),
    ] {
        word[at..at + bytes.len()].copy_from_slice(&bytes);
    }
    compound(&[("WordDocument", &word), ("0Table", &[formats, pieces].concat())])
}

/// An Excel 97 file whose sheet "Rates" has `number` in B2, formatted as a percentage.
pub fn xls(number: f64) -> Vec<u8> {
    let style = xls_record(0xE0, &u16s(&[0, 10, 0, 0, 0, 0, 0, 0, 0, 0]));
    xls_of(&style, &xls_record(0x203, &[&u16s(&[1, 1, 0])[..], &number.to_le_bytes()].concat()))
}

pub fn xls_record(kind: u16, data: &[u8]) -> Vec<u8> {
    [&u16s(&[kind, data.len() as u16]), data].concat()
}

/// From the records of the workbook and those of its sheet "Rates".
pub fn xls_of(globals: &[u8], sheet: &[u8]) -> Vec<u8> {
    let (begin, end) =
        (|kind| xls_record(0x809, &u16s(&[0x600, kind, 0, 0, 0, 0, 0, 0])), xls_record(0x0A, &[]));
    let head = |sheet_start| {
        let tab = xls_record(0x85, &[&u32s(&[sheet_start])[..], &[0, 0, 5, 0], b"Rates"].concat());
        [&begin(5)[..], globals, &tab, &end].concat()
    };
    compound(&[("Workbook", &[&head(head(0).len())[..], &begin(0x10), sheet, &end].concat())])
}

/// The same as [`xls`], in Excel's newer binary format.
pub fn xlsb(number: f64) -> Vec<u8> {
    let record = |kind: u16, data: &[u8]| {
        let kind = if kind < 0x80 { vec![kind as u8] } else { vec![kind as u8 | 0x80, (kind >> 7) as u8] };
        [&kind[..], &[data.len() as u8], data].concat()
    };
    let text = |text: &str| [u32s(&[text.len()]), utf16(text)].concat();
    let tab = [u32s(&[0, 1]), text("worksheets/1.bin"), text("Rates")].concat();
    let styles = [
        record(617, &u32s(&[1])),
        record(47, &u16s(&[0, 10, 0, 0, 0, 0, 0, 0])),
        record(618, &[]),
        record(279, &[]),
    ];
    let sheet = [
        record(129, &[]),
        record(148, &u32s(&[1, 1, 1, 1])),
        record(145, &[]),
        record(0, &u32s(&[1, 0, 0, 0, 0])),
        record(5, &[&u32s(&[1, 0])[..], &number.to_le_bytes()].concat()),
        record(146, &[]),
        record(130, &[]),
    ];
    office("xl/workbook.bin", [record(156, &tab), record(144, &[]), record(132, &[])].concat())
        .links("xl/workbook.bin", &[("worksheet", "worksheets/1.bin"), ("styles", "styles.bin")])
        .part("xl/styles.bin", styles.concat())
        .part("xl/worksheets/1.bin", sheet.concat())
        .bytes()
}
