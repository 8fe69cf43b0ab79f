//! What `anydoc` leaves out of a PowerPoint 97-2003 file. See [MS-PPT] 2.9.

use std::collections::HashMap;

use crate::binary::{self, u16_at, u32_at};
use crate::look::Look;
use crate::markdown::inline::Script;
use crate::symbols::{self, SymbolFont};

const SLIDE_SHOW: u16 = 0x03F9;
const WIDE_TEXT: u16 = 0x0FA0;
const TEXT_FORMAT: u16 = 0x0FA1;
const NARROW_TEXT: u16 = 0x0FA8;
const FONT: u16 = 0x0FB7;
const OBJECT: u16 = 0x0FC3;
const IS_HIDDEN: u16 = 1 << 2;

/// The bits of a mask that say a property follows, and its bytes, in the order they are stored.
const PARAGRAPH_PROPERTIES: [(u32, usize); 12] = [
    (0xF, 2),
    (0x80, 2),
    (0x10, 2),
    (0x40, 2),
    (0x20, 4),
    (0x800, 2),
    (0x1000, 2),
    (0x2000, 2),
    (0x4000, 2),
    (0x100, 2),
    (0x400, 2),
    (0x8000, 2),
];
const TAB_STOPS: u32 = 0x10_0000;
const LAST_PARAGRAPH_PROPERTIES: [(u32, usize); 3] = [(0x1_0000, 2), (0xE_0000, 2), (0x20_0000, 2)];

#[derive(Default)]
pub struct Extras {
    /// What each paragraph that has signs or raised text says, by its stored text.
    pub paragraphs: HashMap<String, String>,
    pub notes: Vec<String>,
}

pub fn extras(bytes: &[u8]) -> Option<Extras> {
    let stream = binary::stream(&mut binary::open(bytes)?, "PowerPoint Document")?;
    let records = binary::art_records(&stream);
    let of_kind = |wanted| records.iter().filter(move |record| record.kind == wanted);
    let font = |name: &[u8]| SymbolFont::named(binary::utf16(name.get(..64)?).split('\0').next()?);
    let fonts: HashMap<u16, SymbolFont> =
        of_kind(FONT).filter_map(|record| Some((record.instance, font(record.data)?))).collect();
    let mut extras = Extras::default();
    for pair in records.windows(2).filter(|pair| pair[1].kind == TEXT_FORMAT) {
        let text: Vec<u16> = match pair[0].kind {
            WIDE_TEXT => pair[0].data.as_chunks().0.iter().copied().map(u16::from_le_bytes).collect(),
            NARROW_TEXT => pair[0].data.iter().copied().map(u16::from).collect(),
            _ => continue,
        };
        let (stored, said) =
            (String::from_utf16_lossy(&text), said(&text, pair[1].data, &fonts).unwrap_or_default());
        let paragraphs = stored
            .split('\r')
            .zip(said.split('\r'))
            .filter(|(stored, found)| stored != found && !said.is_empty());
        extras.paragraphs.extend(paragraphs.map(|(stored, said)| (key(stored), said.to_owned())));
    }
    if of_kind(SLIDE_SHOW).any(|record| u16_at(record.data, 10).is_some_and(|flags| flags & IS_HIDDEN != 0)) {
        extras
            .notes
            .push("Some slides are hidden in the slide show. Their text is here with the rest.".into());
    }
    if of_kind(OBJECT).next().is_some() {
        extras
            .notes
            .push("This presentation has charts or other embedded objects, which are not read.".into());
    }
    Some(extras)
}

/// A paragraph's text as it compares however its spaces were treated.
pub fn key(text: &str) -> String {
    text.replace(|c: char| c.is_whitespace() || c.is_control() || c == '\u{ad}', "")
}

fn said(text: &[u16], mut format: &[u8], fonts: &HashMap<u16, SymbolFont>) -> Option<String> {
    let format = &mut format;
    let skip = |format: &mut &[u8], mask: u32, properties: &[(u32, usize)]| {
        format
            .split_off(..properties.iter().filter(|(bits, _)| mask & bits != 0).map(|(_, bytes)| bytes).sum())
            .map(drop)
    };
    // Each list of runs covers the text and one character more.
    let mut covered = 0;
    while covered <= text.len() {
        let head = format.split_off(..10)?;
        let mask = u32_at(head, 6)?;
        covered += u32_at(head, 0)? as usize;
        skip(format, mask, &PARAGRAPH_PROPERTIES)?;
        skip(format, mask, &[(TAB_STOPS, 2 + 4 * usize::from(u16_at(format, 0).unwrap_or(0)))])?;
        skip(format, mask, &LAST_PARAGRAPH_PROPERTIES)?;
    }
    let (mut said, mut rest) = (String::new(), text);
    while !rest.is_empty() {
        let head = format.split_off(..8)?;
        let (run, mask) = (rest.split_off(..(u32_at(head, 0)? as usize).min(rest.len()))?, u32_at(head, 4)?);
        let mut next = |bits: u32, bytes: usize| {
            if mask & bits == 0 { None } else { u16_at(format.split_off(..bytes)?, 0) }
        };
        let [_, font, _, _, signs, _, _, raised] = [
            (0xFFFF, 2),
            (0x1_0000, 2),
            (0x20_0000, 2),
            (0x40_0000, 2),
            (0x80_0000, 2),
            (0x2_0000, 2),
            (0x4_0000, 4),
            (0x8_0000, 2),
        ]
        .map(|(bits, bytes)| next(bits, bytes));
        let [font, signs] = [font, signs].map(|index| fonts.get(&index?).copied());
        let look = Look {
            font,
            script: Script::of_shift(raised.unwrap_or(0).cast_signed().into()),
            ..Look::default()
        };
        let sign = |c: char| signs.filter(|_| symbols::is_private(c)).map_or(c, |signs| signs.sign(c));
        let run: String = String::from_utf16_lossy(run).chars().map(sign).collect();
        said.push_str(&run.split('\r').map(|part| look.apply(part)).collect::<Vec<_>>().join("\r"));
    }
    Some(said)
}
