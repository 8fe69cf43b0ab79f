//! The headers, footers, comments, text boxes and lettering of a Word 97-2003 file.

mod formatting;
mod prepare;
mod streams;

pub(super) use prepare::prepare;

use self::streams::Streams;
use super::Margins;
use crate::binary::{self, u16_at, u32_at};
use crate::markdown::Block;

// Offsets in the file information block.
const HEADER_TABLE: usize = 0xF2;
const DRAWINGS: usize = 0x22A;
const COMMENT_MARK: char = '\u{5}';

/// Takes the copy that [`prepare`] made.
pub(super) fn margins(bytes: &[u8]) -> Option<Margins> {
    let streams = Streams::open(bytes)?;
    let characters: Vec<u16> = streams.characters()?.iter().map(|character| character.unit).collect();
    let stories = streams.stories().map(|start| start.min(characters.len()));
    let [_, _, headers, _, comments, _, text_boxes, header_boxes] =
        std::array::from_fn(|index| &characters[stories[index]..stories[index + 1]]);

    let mut margins =
        Margins { text_boxes: vec![readable(text_boxes), readable(header_boxes)], ..Margins::default() };
    margins.text_boxes.extend(lettering(streams.structure(DRAWINGS).unwrap_or_default()));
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

/// The texts of WordArt and watermarks. See [MS-ODRAW] 2.2.9 and 2.3.22.1.
fn lettering(mut drawings: &[u8]) -> Vec<String> {
    const PROPERTIES: u16 = 0xF00B;
    const TEXT: u16 = 0xC0;
    const IS_KEPT_AFTER: u16 = 0x8000;
    let mut texts = Vec::new();
    // One byte before each container but the first says which story it is for.
    while let Some(container) =
        u32_at(drawings, 4).and_then(|length| drawings.split_off(..8 + length as usize))
    {
        drawings.split_off_first();
        for record in binary::art_records(container).iter().filter(|record| record.kind == PROPERTIES) {
            let Some((list, mut after)) = record.data.split_at_checked(6 * usize::from(record.instance))
            else {
                continue;
            };
            for (id, length) in
                list.as_chunks::<6>().0.iter().filter_map(|entry| u16_at(entry, 0).zip(u32_at(entry, 2)))
            {
                let value = after.split_off(..if id & IS_KEPT_AFTER == 0 { 0 } else { length as usize });
                texts.extend(value.filter(|_| id & 0x3FFF == TEXT).map(binary::utf16));
            }
        }
    }
    texts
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
            '\u{1e}' => text.push('-'),
            c => text.push(c),
        }
    }
    text.trim().to_owned()
}
