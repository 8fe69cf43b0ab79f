//! A copy of a Word 97-2003 file that `anydoc` reads rightly: without deleted text, with cues around what is
//! raised or hidden, with signs and form fields spelled out, and with its title as a heading.

use super::formatting::{self, Format, Formatting};
use super::streams::{Character, Streams};
use crate::binary::{self, Compound, u16_at};
use crate::forms::ActiveX;
use crate::look::{Look, PLAIN};
use crate::office::embedded::Embedded;
use crate::office::fields::Field;

const FIRST_HEADING_STYLE: u8 = 1;
const PICTURE: u16 = 0x01;
const CELL_END: u16 = 0x07;
const PARAGRAPH_END: u16 = 0x0D;
const FIELD_START: u16 = 0x13;
const FIELD_RESULT: u16 = 0x14;
const FIELD_END: u16 = 0x15;
const FIXED_HYPHEN: u16 = 0x1E;

/// Also says whether the file has tracked changes.
pub fn prepare(bytes: &[u8], embedded: &mut Embedded) -> Option<(Vec<u8>, bool)> {
    let mut streams = Streams::open(bytes)?;
    let characters = streams.characters()?;
    let mut file = binary::open(bytes)?;
    let data = binary::stream(&mut file, "Data").unwrap_or_default();
    let mut text =
        Text { file, data, embedded, changes: Vec::new(), fields: Vec::new(), tracks_changes: false };
    let (formatting, mut start) = (Formatting::new(&streams), 0);
    for paragraph in
        characters.split_inclusive(|character| matches!(character.unit, PARAGRAPH_END | CELL_END))
    {
        let (style, bullet) = formatting.of_paragraph(paragraph.last()?.at);
        text.changes
            .extend(bullet.filter(|_| paragraph.len() > 1).map(|sign| (start, format!("{sign} "), false)));
        let is_run = |a: &Character, b: &Character| {
            is_text(a)
                && is_text(b)
                && std::ptr::eq(formatting.of_character(a.at), formatting.of_character(b.at))
        };
        for run in paragraph.chunk_by(is_run) {
            text.read(run, start, formatting.format(formatting.of_character(run[0].at), style));
            start += run.len();
        }
    }
    join_inner_cells(&characters, &formatting, &mut text);
    let Text { mut changes, tracks_changes, .. } = text;
    if let Some(at) = formatting::title_style(&streams) {
        streams.table[at] = FIRST_HEADING_STYLE;
    }
    if !changes.is_empty() {
        changes.sort_by_key(|change| change.0);
        streams.rewrite(&characters, &changes)?;
    }
    Some((streams.saved_in(bytes)?, tracks_changes))
}

/// `anydoc` makes a line of each cell of a table inside a table, and drops the empty ones. This makes one of each row.
fn join_inner_cells(characters: &[Character], formatting: &Formatting, text: &mut Text) {
    let marks = characters.iter().enumerate().filter(|(_, character)| character.unit == PARAGRAPH_END);
    for (place, _) in marks.filter(|(_, mark)| formatting.ends_inner_cell(mark.at)) {
        let ends_row = characters.get(place + 1).is_some_and(|next| formatting.ends_inner_row(next.at));
        if !ends_row {
            text.replace(place..place + 1, "; ");
        }
    }
}

fn is_text(character: &Character) -> bool {
    character.unit >= b' '.into() || character.unit == FIXED_HYPHEN
}

struct Text<'a, 'f> {
    file: Compound<'f>,
    data: Vec<u8>,
    embedded: &'a mut Embedded,
    changes: Vec<(usize, String, bool)>,
    fields: Vec<OpenField>,
    tracks_changes: bool,
}

#[derive(Default)]
struct OpenField {
    field: Field,
    start: usize,
    look: Look,
    in_result: bool,
    /// The number of its object's storage.
    object: Option<u32>,
}

impl Text<'_, '_> {
    /// `run` is text of one format, or one mark.
    fn read(&mut self, run: &[Character], start: usize, format: Format) {
        self.tracks_changes |= format.is_deleted || format.is_inserted;
        let places = start..start + run.len();
        let in_code = self.fields.last_mut().filter(|open| !open.in_result);
        match (run[0].unit, in_code) {
            (FIELD_START, _) => {
                self.fields.push(OpenField { start, look: format.look, ..OpenField::default() })
            }
            (FIELD_RESULT, Some(open)) => (open.in_result, open.object) = (true, format.data),
            (FIELD_END, _) => self.end_field(format),
            (PICTURE, Some(open)) => {
                _ = format.data.and_then(|at| read_form(self.data.get(at as usize..)?, &mut open.field))
            }
            // The other marks hold the document together.
            (unit, _) if format.is_deleted && (is_text(&run[0]) || unit == PARAGRAPH_END) => {
                self.changes.extend(places.map(|place| (place, String::new(), true)));
            }
            _ if !is_text(&run[0]) => {}
            (_, Some(open)) => open.field.code.push_str(&spelled(run)),
            (_, None) => {
                let stored = spelled(run);
                self.fields.iter_mut().for_each(|open| open.field.has_result |= !stored.trim().is_empty());
                if let Some(sign) = format.sign {
                    let signs = sign.to_string().repeat(run.len());
                    self.replace(places, &Look { font: None, ..format.look }.apply(&signs));
                } else if format.look.font.is_some() {
                    self.replace(places, &format.look.apply(&stored));
                } else if format.look.cue() != PLAIN {
                    self.changes.extend([
                        (places.start, format.look.cue().into(), false),
                        (places.end, PLAIN.into(), false),
                    ]);
                }
            }
        }
    }

    fn replace(&mut self, places: std::ops::Range<usize>, text: &str) {
        self.changes.push((places.start, text.to_owned(), false));
        self.changes.extend(places.map(|place| (place, String::new(), true)));
    }

    fn end_field(&mut self, end: Format) {
        let Some(OpenField { field, start, look, object, .. }) =
            self.fields.pop().filter(|_| !end.is_deleted)
        else {
            return;
        };
        let mut stream = |name| binary::stream(&mut self.file, &format!("ObjectPool/_{}/{name}", object?));
        let (kind, rest) = field.kind();
        let shown = match kind.as_str() {
            "CONTROL" => {
                let control = stream("contents").and_then(|contents| ActiveX::read(&contents));
                Some(
                    control.map_or_else(|| self.embedded.unread("a form control"), |control| control.shown()),
                )
            }
            "EMBED" => {
                let file =
                    stream("Package").or_else(|| stream("package_stream")).or_else(|| stream("CONTENTS"));
                Some(self.embedded.object(rest.split(' ').next().unwrap_or_default(), file.as_deref()))
            }
            _ => field.shown().map(|shown| Look { font: None, ..look }.apply(&shown).into_owned()),
        };
        self.changes.extend(shown.map(|shown| (start, shown, false)));
    }
}

fn spelled(run: &[Character]) -> String {
    let units: Vec<u16> = run
        .iter()
        .map(|character| if character.unit == FIXED_HYPHEN { b'-'.into() } else { character.unit })
        .collect();
    String::from_utf16_lossy(&units)
}

/// See [MS-DOC] 2.9.158 and 2.9.78.
fn read_form(data: &[u8], field: &mut Field) -> Option<()> {
    const TEXT_BOX: u16 = 0;
    let mut rest = data.get(usize::from(u16_at(data, 4)?)..)?.strip_prefix(&[0xFF; 4])?;
    let bits = u16_at(rest.split_off(..6)?, 0)?;
    let text = |rest: &mut &[u8], end: usize| {
        let length = 2 * usize::from(u16_at(rest, 0)?);
        Some(binary::utf16(&rest.split_off(..2 + length + end)?[2..2 + length]))
    };
    if bits & 3 != TEXT_BOX {
        field.set_stored_answer(usize::from(bits >> 2 & 0x1F));
        text(&mut rest, 2)?;
        field.default = u16_at(rest.split_off(..2)?, 0)?.into();
        // Its format, two texts of help and two macros.
        (0..5).try_for_each(|_| text(&mut rest, 2).map(drop))?;
        let count = u16_at(rest.split_off(..6).filter(|_| bits & 3 == 2)?, 2)?;
        field.choices = (0..count).map_while(|_| text(&mut rest, 0)).collect();
    }
    Some(())
}
