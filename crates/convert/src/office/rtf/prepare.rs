//! A copy of an RTF file that `anydoc` reads rightly: without deleted text, with cues around what is raised
//! or hidden, with signs and form fields spelled out, and with an outline level for each heading's style.

use std::collections::HashMap;
use std::io::Write;

use super::tokens::{Token, tokens};
use crate::forms;
use crate::look::{Look, PLAIN};
use crate::markdown::inline::Script;
use crate::office::embedded::Embedded;
use crate::office::fields::Field;
use crate::symbols::{self, SymbolFont};

/// Control words that stand for a character.
const CHARACTERS: [&[u8]; 11] = [
    b"~",
    b"_",
    b"tab",
    b"emdash",
    b"endash",
    b"lquote",
    b"rquote",
    b"ldblquote",
    b"rdblquote",
    b"bullet",
    b"line",
];

/// What the text of a group is.
#[derive(Clone, Copy, Default, PartialEq)]
enum Role {
    #[default]
    Shown,
    Fonts,
    Styles,
    FieldCode,
    Choice,
    Bullet,
    /// The bullet of a list's level, in the table of lists.
    LevelText,
    ObjectClass,
    Other,
}

#[derive(Clone, Copy, Default)]
struct Group {
    role: Role,
    look: Look,
    is_deleted: bool,
    /// How many characters after a `\u` are for readers that do not know it.
    stand_ins: usize,
    opens_field: bool,
    describes_inner_row: bool,
}

struct Copy<'a> {
    bytes: Vec<u8>,
    embedded: &'a mut Embedded,
    group: Group,
    outer: Vec<Group>,
    fonts: HashMap<i32, SymbolFont>,
    font: i32,
    /// The font that the table of lists gives each bullet, which LibreOffice does not repeat in the text.
    bullet_fonts: HashMap<char, SymbolFont>,
    /// The bullet of the level being read, whose font is still to come.
    level_bullet: Option<char>,
    /// The text of a group that is read here, such as a font's name.
    gathered: String,
    fields: Vec<Field>,
    /// The cue that the text written last is under.
    cue: char,
    /// How many stand-ins are still to come, and whether they are copied.
    skipping: (usize, bool),
    /// What to write once the group has closed.
    pending: String,
}

pub fn prepare(bytes: &[u8], embedded: &mut Embedded) -> Vec<u8> {
    let mut copy = Copy {
        bytes: Vec::with_capacity(bytes.len()),
        embedded,
        group: Group { stand_ins: 1, ..Group::default() },
        outer: Vec::new(),
        fonts: HashMap::new(),
        font: 0,
        bullet_fonts: HashMap::new(),
        level_bullet: None,
        gathered: String::new(),
        fields: Vec::new(),
        cue: PLAIN,
        skipping: (0, false),
        pending: String::new(),
    };
    for (token, written) in tokens(bytes) {
        match token {
            Token::Text(b"") => copy.bytes.extend(written),
            Token::Text(text) => {
                let (stand_ins, text) = text.split_at(copy.skipping.0.min(text.len()));
                copy.skip(stand_ins.len(), stand_ins);
                copy.text(&encoding_rs::mem::decode_latin1(text), text);
            }
            Token::Byte(_) if copy.skipping.0 > 0 => copy.skip(1, written),
            Token::Byte(byte) => copy.text(&char::from(byte).to_string(), written),
            Token::Control(b"u", Some(unit)) => {
                let is_copied = copy.text_is_copied();
                copy.text(&String::from_utf16_lossy(&[unit as u16]), written);
                copy.skipping = (copy.group.stand_ins, is_copied);
            }
            Token::Control(name, _) if CHARACTERS.contains(&name) => copy.character(name, written),
            _ => copy.mark(token, written),
        }
    }
    copy.bytes
}

impl Copy<'_> {
    fn skip(&mut self, count: usize, written: &[u8]) {
        self.skipping.0 -= count;
        self.bytes.extend(if self.skipping.1 { written } else { b"" });
    }

    fn text_is_copied(&self) -> bool {
        self.group.role != Role::Shown || !self.group.is_deleted && self.group.look.font.is_none()
    }

    fn character(&mut self, name: &[u8], written: &[u8]) {
        let font = self.group.look.font.take();
        self.text(if matches!(name, b"tab" | b"line" | b"~") { " " } else { "-" }, written);
        self.group.look.font = font;
    }

    /// `text` is only exact for ASCII, Unicode and the codes of signs.
    fn text(&mut self, text: &str, written: &[u8]) {
        match self.group.role {
            _ if text.is_empty() => return,
            Role::Shown if self.group.is_deleted => return,
            Role::Shown => {
                self.fields.iter_mut().for_each(|field| field.has_result |= !text.trim().is_empty());
                self.set_cue(self.group.look.cue());
                if let Some(font) = self.group.look.font {
                    return self.write(&font.read(text));
                }
            }
            Role::Styles => {
                if let Some(level) = heading_level(text) {
                    _ = write!(self.bytes, "\\outlinelevel{} ", level - 1);
                }
            }
            Role::FieldCode => self.fields.last_mut().into_iter().for_each(|field| field.code.push_str(text)),
            Role::Choice => self
                .fields
                .last_mut()
                .and_then(|field| field.choices.last_mut())
                .into_iter()
                .for_each(|choice| choice.push_str(text)),
            Role::Bullet => {
                let listed = || self.bullet_fonts.get(&text.parse().ok()?).copied();
                let font = self.group.look.font.or_else(listed);
                self.gathered.push_str(&Look { font, ..Look::default() }.apply(text))
            }
            Role::LevelText => {
                self.level_bullet = text.chars().find(|c| symbols::is_private(*c)).or(self.level_bullet)
            }
            Role::ObjectClass => self.gathered.push_str(text),
            Role::Fonts => {
                self.gathered.push_str(text);
                if let Some((name, _)) = self.gathered.split_once(';') {
                    self.fonts.extend(SymbolFont::named(name).map(|font| (self.font, font)));
                    self.gathered.clear();
                }
            }
            Role::Other => {}
        }
        self.bytes.extend(written);
    }

    fn set_cue(&mut self, cue: char) {
        if std::mem::replace(&mut self.cue, cue) != cue {
            self.write(&cue.to_string());
        }
    }

    fn write(&mut self, text: &str) {
        self.bytes.extend(b"{\\uc0");
        text.encode_utf16().for_each(|unit| _ = write!(self.bytes, "\\u{} ", unit.cast_signed()));
        self.bytes.push(b'}');
    }

    fn mark(&mut self, token: Token, written: &[u8]) {
        self.skipping.0 = 0;
        self.set_cue(PLAIN);
        let is_dropped = match token {
            Token::Control(b"par", None) => self.group.is_deleted,
            // An inner table's widths follow each row's cells, and `anydoc` would give them to the next row.
            Token::Control(b"cellx", _) => self.group.describes_inner_row,
            _ => false,
        };
        if !is_dropped {
            self.bytes.extend(written);
        }
        match token {
            Token::Open => {
                self.outer.push(self.group);
                self.group.opens_field = false;
            }
            Token::Close => self.close(),
            Token::Control(name, number) => self.control(name, number),
            _ => {}
        }
    }

    fn close(&mut self) {
        let closed = std::mem::replace(&mut self.group, self.outer.pop().unwrap_or_default());
        if closed.opens_field
            && let Some(shown) = self.fields.pop().and_then(|field| field.shown())
        {
            self.pending.push_str(&Look { font: None, ..closed.look }.apply(&shown));
        }
        match closed.role {
            role if role == self.group.role => {}
            Role::Bullet => {
                self.pending.extend(forms::ticking_bullet(&self.gathered).map(|sign| format!("{sign} ")))
            }
            Role::ObjectClass => self.pending.push_str(&self.embedded.object(self.gathered.trim(), None)),
            _ => {}
        }
        if self.group.role == Role::Shown && !self.pending.is_empty() {
            let text = std::mem::take(&mut self.pending);
            if !self.group.is_deleted && !closed.is_deleted {
                self.write(&text);
            }
        }
    }

    fn control(&mut self, name: &[u8], number: Option<i32>) {
        let (group, is_on) = (&mut self.group, number != Some(0));
        let count = number.and_then(|number| usize::try_from(number).ok()).unwrap_or(0);
        match name {
            b"plain" => (group.look, group.is_deleted) = (Look::default(), false),
            b"super" => group.look.script = Script::Raised,
            b"sub" => group.look.script = Script::Lowered,
            b"nosupersub" => group.look.script = Script::Level,
            b"up" => group.look.shift_by(f64::from(number.unwrap_or(6)) / 2.0),
            b"dn" => group.look.shift_by(f64::from(number.unwrap_or(6)) / -2.0),
            b"v" => group.look.hidden = is_on,
            b"deleted" => group.is_deleted = is_on,
            b"nesttableprops" => group.describes_inner_row = true,
            b"uc" => group.stand_ins = count,
            b"f" => {
                self.font = number.unwrap_or(0);
                group.look.font = self.fonts.get(&self.font).copied();
                self.bullet_fonts.extend(self.level_bullet.take().zip(group.look.font));
            }
            b"field" => {
                group.opens_field = true;
                self.fields.push(Field::default());
            }
            b"ffres" => self.fields.last_mut().into_iter().for_each(|field| field.set_stored_answer(count)),
            b"ffdefres" => self.fields.last_mut().into_iter().for_each(|field| field.default = count),
            _ => {
                let Some(role) = role(name) else { return };
                group.role = role;
                match role {
                    Role::Choice => {
                        self.fields.last_mut().into_iter().for_each(|field| field.choices.push(String::new()))
                    }
                    Role::Bullet | Role::ObjectClass => self.gathered.clear(),
                    _ => {}
                }
            }
        }
    }
}

/// For a control word that says what its group is.
fn role(name: &[u8]) -> Option<Role> {
    Some(match name {
        b"fonttbl" => Role::Fonts,
        b"stylesheet" => Role::Styles,
        b"fldinst" => Role::FieldCode,
        b"ffl" => Role::Choice,
        b"listtext" | b"pntext" => Role::Bullet,
        b"leveltext" => Role::LevelText,
        b"objclass" => Role::ObjectClass,
        b"footnote" | b"annotation" | b"shptxt" | b"result" => Role::Shown,
        b"*" | b"colortbl" | b"info" | b"pict" | b"object" | b"mmath" | b"shp" | b"xe" | b"tc" => Role::Other,
        _ => return None,
    })
}

/// `anydoc` knows headings only by their outline level, which many programs leave to the style's name.
fn heading_level(style_name: &str) -> Option<u8> {
    match style_name.trim().to_ascii_lowercase().strip_suffix(';')?.as_bytes() {
        b"title" => Some(1),
        [name @ .., level @ b'1'..=b'9'] if name == b"heading " => Some(level - b'0'),
        _ => None,
    }
}
