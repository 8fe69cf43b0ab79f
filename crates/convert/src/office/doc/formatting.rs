//! How each character of a Word 97-2003 file looks, by its own properties and its styles. See [MS-DOC] 2.6 and 2.9.

use std::collections::HashMap;
use std::ops::Range;

use super::streams::{CHARACTER_PAGES, PARAGRAPH_PAGES, Streams};
use crate::binary::{self, u16_at, u32_at};
use crate::forms;
use crate::look::Look;
use crate::markdown::inline::Script;
use crate::office::MAX_ANCESTORS;
use crate::symbols::SymbolFont;

// Offsets in the file information block.
const STYLES: usize = 0xA2;
const FONTS: usize = 0x112;
const LISTS: usize = 0x2E2;
const LIST_USES: usize = 0x2EA;

const IS_DELETED: u16 = 0x0800;
const IS_INSERTED: u16 = 0x0801;
const IS_HIDDEN: u16 = 0x083C;
const ENDS_INNER_CELL: u16 = 0x244B;
const ENDS_INNER_ROW: u16 = 0x244C;
const LIST_LEVEL: u16 = 0x260A;
const SCRIPT: u16 = 0x2A48;
const IS_DOUBLE_STRUCK: u16 = 0x2A53;
const LIST: u16 = 0x460B;
const HALF_POINTS_UP: u16 = 0x4845;
const CHARACTER_STYLE: u16 = 0x4A30;
const FONT: u16 = 0x4A4F;
const DATA: u16 = 0x6A03;
const SIGN: u16 = 0x6A09;

const TITLE_STYLE: u16 = 62;

#[derive(Clone, Copy, Default, PartialEq)]
pub struct Format {
    pub look: Look,
    pub is_deleted: bool,
    pub is_inserted: bool,
    /// What its characters stand for, whatever they are.
    pub sign: Option<char>,
    /// Where the data of a picture, form field or object is.
    pub data: Option<u32>,
}

#[derive(Default)]
struct Style<'a> {
    parent: usize,
    properties: &'a [u8],
}

pub struct Formatting<'a> {
    characters: Vec<(Range<u32>, &'a [u8])>,
    paragraphs: Vec<(Range<u32>, &'a [u8])>,
    styles: Vec<Style<'a>>,
    fonts: Vec<Option<SymbolFont>>,
    /// By list, from 1, and level.
    ticking_bullets: HashMap<(u16, u8), char>,
}

impl<'a> Formatting<'a> {
    pub fn new(streams: &'a Streams) -> Self {
        let sheet = streams.structure(STYLES).unwrap_or_default();
        let mut fonts = streams.structure(FONTS).and_then(|fonts| fonts.get(4..)).unwrap_or_default();
        let font = || {
            let entry = fonts.split_off(..1 + usize::from(*fonts.first()?))?;
            Some(entry.get(40..).and_then(|name| SymbolFont::named(binary::utf16(name).split('\0').next()?)))
        };
        let mut formatting = Self {
            characters: streams.formatted(CHARACTER_PAGES),
            paragraphs: streams.formatted(PARAGRAPH_PAGES),
            styles: style_places(sheet)
                .map(|place| style(&sheet[place], u16_at(sheet, 4).unwrap_or(0).into()).unwrap_or_default())
                .collect(),
            fonts: std::iter::from_fn(font).collect(),
            ticking_bullets: HashMap::new(),
        };
        formatting.read_lists(streams);
        formatting
    }

    /// The properties of the character at a place in the stream.
    pub fn of_character(&self, at: u32) -> &'a [u8] {
        find(&self.characters, at)
    }

    /// The style of the paragraph whose mark is at a place in the stream, and its bullet if that is a tick or a box.
    pub fn of_paragraph(&self, at: u32) -> (usize, Option<char>) {
        let own = find(&self.paragraphs, at);
        let value = |wanted| {
            properties(own.get(2..).unwrap_or_default()).find(|(id, _)| *id == wanted).map(|(_, value)| value)
        };
        let list = value(LIST).and_then(|list| u16_at(list, 0)).unwrap_or(0);
        (
            u16_at(own, 0).unwrap_or(0).into(),
            self.ticking_bullets.get(&(list, value(LIST_LEVEL).map_or(0, |level| level[0]))).copied(),
        )
    }

    /// Whether the paragraph mark at a place in the stream ends a cell of a table that is inside another.
    pub fn ends_inner_cell(&self, at: u32) -> bool {
        self.has_paragraph_flag(at, ENDS_INNER_CELL) && !self.ends_inner_row(at)
    }

    pub fn ends_inner_row(&self, at: u32) -> bool {
        self.has_paragraph_flag(at, ENDS_INNER_ROW)
    }

    fn has_paragraph_flag(&self, at: u32, flag: u16) -> bool {
        let own = find(&self.paragraphs, at).get(2..).unwrap_or_default();
        properties(own).any(|(id, value)| id == flag && value[0] != 0)
    }

    pub fn format(&self, own: &[u8], paragraph_style: usize) -> Format {
        let character_style =
            properties(own).find(|(id, _)| *id == CHARACTER_STYLE).and_then(|(_, style)| u16_at(style, 0));
        let mut format = Format::default();
        for index in [Some(paragraph_style), character_style.map(usize::from)].into_iter().flatten() {
            let lineage =
                std::iter::successors(self.styles.get(index), |style| self.styles.get(style.parent));
            let lineage: Vec<&Style> = lineage.take(MAX_ANCESTORS).collect();
            lineage.iter().rev().for_each(|style| self.apply(style.properties, &mut format));
        }
        self.apply(own, &mut format);
        format
    }

    fn apply(&self, list: &[u8], format: &mut Format) {
        for (id, value) in properties(list) {
            // 0x80 and 0x81 say "as the style" and "not as the style".
            let switch = |inherited: bool| (value[0] & 0x80 != 0 && inherited) != (value[0] & 1 != 0);
            let number = u16_at(value, 0).unwrap_or(0);
            let font = || self.fonts.get(usize::from(number)).copied().flatten();
            match id {
                IS_DELETED => format.is_deleted = switch(format.is_deleted),
                IS_INSERTED => format.is_inserted = switch(format.is_inserted),
                IS_HIDDEN => format.look.hidden = switch(format.look.hidden),
                IS_DOUBLE_STRUCK => format.look.struck = switch(format.look.struck),
                SCRIPT => format.look.script = Script::numbered(value[0].into()),
                HALF_POINTS_UP => format.look.shift_by(f64::from(number.cast_signed()) / 2.0),
                FONT => format.look.font = font(),
                DATA => format.data = u32_at(value, 0),
                SIGN => {
                    format.sign = u16_at(value, 2)
                        .and_then(|code| char::from_u32(code.into()))
                        .map(|code| font().map_or(code, |font| font.sign(code)))
                }
                _ => {}
            }
        }
    }

    /// The levels of all lists follow the table of lists, though its stated length leaves them out.
    fn read_lists(&mut self, streams: &Streams) -> Option<()> {
        let range = streams.range(LISTS)?;
        let (lists, mut levels) = (streams.table[range.clone()].get(2..)?, &streams.table[range.end..]);
        let mut signs = HashMap::new();
        for list in lists.as_chunks::<28>().0 {
            for level in 0..if list[26] & 1 != 0 { 1 } else { 9 } {
                let head = levels.split_off(..28)?;
                let own =
                    &levels.split_off(..usize::from(head[25]) + usize::from(head[24]))?[head[25].into()..];
                let bullet = levels.split_off(..2 + 2 * usize::from(u16_at(levels, 0)?))?;
                let look = Look { font: self.format(own, usize::MAX).look.font, ..Look::default() };
                signs.extend(
                    forms::ticking_bullet(&look.apply(&binary::utf16(&bullet[2..])))
                        .map(|sign| ((u32_at(list, 0), level), sign)),
                );
            }
        }
        let uses = streams.structure(LIST_USES)?;
        for (used, number) in
            uses.get(4..)?.as_chunks::<16>().0.iter().take(u32_at(uses, 0)? as usize).zip(1..=u16::MAX)
        {
            self.ticking_bullets.extend(
                (0..9).filter_map(|level| Some(((number, level), *signs.get(&(u32_at(used, 0), level))?))),
            );
        }
        Some(())
    }
}

/// Where the table stream has the Title style's id.
pub fn title_style(streams: &Streams) -> Option<usize> {
    let (start, sheet) = (streams.range(STYLES)?.start, streams.structure(STYLES)?);
    Some(
        start
            + style_places(sheet)
                .find(|place| u16_at(&sheet[place.clone()], 0).is_some_and(|id| id & 0xFFF == TITLE_STYLE))?
                .start,
    )
}

/// Each style, like their header, opens with its length.
fn style_places(sheet: &[u8]) -> impl Iterator<Item = Range<usize>> {
    let from = |at: usize| {
        Some(at + 2..at + 2 + usize::from(u16_at(sheet, at)?)).filter(|place| place.end <= sheet.len())
    };
    std::iter::successors(from(0), move |place| from(place.end)).skip(1)
}

/// After its fixed part a style has its name, a paragraph's properties if it is for one, and a character's.
fn style(data: &[u8], fixed_bytes: usize) -> Option<Style<'_>> {
    const FOR_PARAGRAPHS: u16 = 1;
    const FOR_CHARACTERS: u16 = 2;
    let mut at = fixed_bytes + 4 + 2 * usize::from(u16_at(data, fixed_bytes)?);
    match u16_at(data, 2)? & 0xF {
        FOR_PARAGRAPHS => at += 2 + usize::from(u16_at(data, at)?).next_multiple_of(2),
        FOR_CHARACTERS => {}
        _ => return None,
    }
    let properties =
        data.get(at + 2..).and_then(|rest| rest.get(..u16_at(data, at)?.into())).unwrap_or_default();
    Some(Style { parent: (u16_at(data, 2)? >> 4).into(), properties })
}

fn find<'a>(stretches: &[(Range<u32>, &'a [u8])], at: u32) -> &'a [u8] {
    let before = stretches[..stretches.partition_point(|(range, _)| range.start <= at)].last();
    before.filter(|(range, _)| range.contains(&at)).map_or(&[], |(_, properties)| properties)
}

/// Each is an id that tells its value's length, and the value, which is never empty.
fn properties(mut list: &[u8]) -> impl Iterator<Item = (u16, &[u8])> {
    std::iter::from_fn(move || {
        let id = u16_at(list, 0)?;
        let length = match id >> 13 {
            0 | 1 => 1,
            3 => 4,
            6 => 1 + usize::from(*list.get(2)?),
            7 => 3,
            _ => 2,
        };
        Some((id, &list.split_off(..2 + length)?[2..]))
    })
}
