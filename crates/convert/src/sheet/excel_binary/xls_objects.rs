//! The notes, text boxes and form controls of an XLS sheet. Each is spread over several records.

use std::collections::BTreeMap;

use memchr::memmem;

use super::area;
use super::xls_records::{self as record, text};
use crate::address::Position;
use crate::binary::u16_at;
use crate::forms;
use crate::sheet::{Comment, Control, Sheet, overlay};

const PICTURE: u16 = 0x08;
const TICK_BOX: u16 = 0x0B;
const RADIO_BUTTON: u16 = 0x0C;
const LIST: u16 = 0x12;
const DROP_DOWN: u16 = 0x14;
/// Set for the arrows of filters and of validated cells, which Excel makes by itself.
const IS_EXCELS_OWN: u16 = 0x100;
/// The head of the record of a drawing that ties it to cells.
const ANCHOR: &[u8] = b"\x10\xF0\x12\0\0\0";

#[derive(Default)]
struct Object<'a> {
    data: &'a [u8],
    at: Option<Position>,
    text: String,
}

#[derive(Default)]
pub struct Objects<'a> {
    by_id: BTreeMap<u16, Object<'a>>,
    last_id: u16,
    last_anchor: Option<Position>,
    characters_left: usize,
}

impl<'a> Objects<'a> {
    pub fn add(&mut self, kind: u16, data: &'a [u8], sheet: &mut Sheet) {
        let field = |at| u16_at(data, at).unwrap_or(0);
        match kind {
            record::CONTINUE if self.characters_left > 0 => {
                let text = text(data).unwrap_or_default();
                self.characters_left = self.characters_left.saturating_sub(text.encode_utf16().count());
                self.by_id.entry(self.last_id).or_default().text.push_str(&text);
            }
            record::DRAWING | record::CONTINUE => {
                if let Some(start) = memmem::rfind(data, ANCHOR) {
                    let corner = |index: usize| u32::from(field(start + 8 + 2 * index));
                    self.last_anchor =
                        Some(overlay::over(corner(0), (corner(2), corner(3)), (corner(6), corner(7)), 256));
                }
            }
            record::OBJECT => {
                self.last_id = field(6);
                self.by_id
                    .insert(self.last_id, Object { data, at: self.last_anchor.take(), text: String::new() });
            }
            record::OBJECT_TEXT => self.characters_left = field(10).into(),
            record::NOTE => sheet.comments.push(Comment {
                at: Position { row: field(0).into(), column: field(2).into() },
                author: data
                    .get(10..)
                    .and_then(text)
                    .unwrap_or_default()
                    .chars()
                    .take(field(8).into())
                    .collect(),
                text: self.by_id.remove(&field(6)).unwrap_or_default().text,
            }),
            _ => {}
        }
    }

    pub fn finish(self, sheet: &mut Sheet) {
        for Object { data, at, text } in self.by_id.into_values() {
            let is_on = || property(data, 0x12).and_then(|state| u16_at(state, 2)) == Some(1);
            let control = |shown| Control { at, shown, choice: None };
            match u16_at(data, 4).unwrap_or(0) {
                PICTURE => sheet.has_drawings = true,
                TICK_BOX => sheet.controls.push(control(format!("{} {text}", forms::tick_box(is_on())))),
                RADIO_BUTTON => {
                    sheet.controls.push(control(format!("{} {text}", forms::radio_button(is_on()))))
                }
                LIST | DROP_DOWN if u16_at(data, 8).is_some_and(|flags| flags & IS_EXCELS_OWN == 0) => {
                    sheet.controls.extend(list(data, at))
                }
                _ => sheet.text_boxes.push(text),
            }
        }
        sheet.controls.sort_by_key(|control| control.at);
    }
}

/// An object's data from the length of the property of this `kind` onwards.
fn property(mut data: &[u8], kind: u16) -> Option<&[u8]> {
    while u16_at(data, 0)? != kind {
        data = data.get(4 + usize::from(u16_at(data, 2)?)..)?;
    }
    data.get(2..)
}

fn list(data: &[u8], at: Option<Position>) -> Option<Control> {
    const AREA_ON_THIS_SHEET: u8 = 0x25;
    let data = property(data, 0x13)?;
    let (formula, rest) = data.get(4..)?.split_at_checked(u16_at(data, 2)?.into())?;
    let number = u16_at(rest, 2)?.into();
    let edge = |index: usize| u32::from(u16_at(formula, 7 + 2 * index).unwrap_or(0));
    let entries = (formula.get(6) == Some(&AREA_ON_THIS_SHEET))
        .then(|| area(edge(0), edge(1), edge(2) & 0xFF, edge(3) & 0xFF));
    Some(Control {
        at,
        shown: overlay::list_entry(number, ""),
        choice: entries.map(|entries| (entries, number)),
    })
}
