//! How the fields of a form read, in whichever format and generation they come.

use crate::binary::{self, u16_at, u32_at};
use crate::package::{Package, attribute};
use crate::symbols;

/// A list of all countries would bury the form that it is in.
const MAX_CHOICES: usize = 30;
pub const EMPTY: &str = "(empty)";

pub fn tick_box(is_ticked: bool) -> char {
    if is_ticked { '☒' } else { '☐' }
}

pub fn radio_button(is_chosen: bool) -> char {
    if is_chosen { '◉' } else { '○' }
}

/// The sign of a list's bullet, if it is one that answers a question.
pub fn ticking_bullet(bullet: &str) -> Option<char> {
    let sign = bullet.trim().parse().ok()?;
    symbols::borrowed_tick(sign).or("☐☑☒✓✔✗✘".contains(sign).then_some(sign))
}

/// What is chosen in a drop-down, and what could be.
pub fn choice<'a>(chosen: &str, choices: impl IntoIterator<Item = &'a str>) -> String {
    let chosen = if chosen.trim().is_empty() { EMPTY } else { chosen.trim() };
    let choices: Vec<&str> = choices.into_iter().map(str::trim).filter(|choice| !choice.is_empty()).collect();
    match choices.split_at(choices.len().min(MAX_CHOICES)) {
        ([], _) => chosen.to_owned(),
        (all, []) => format!("{chosen} (choices: {})", all.join("; ")),
        (first, rest) => format!("{chosen} (choices: {}; and {} more)", first.join("; "), rest.len()),
    }
}

/// A drop-down within a sentence, where the choices are named only while none is made.
pub fn drop_down<'a>(chosen: Option<&str>, choices: impl IntoIterator<Item = &'a str>) -> String {
    chosen.filter(|chosen| !chosen.trim().is_empty()).map_or_else(|| choice("", choices), str::to_owned)
}

/// A text box, list, tick box or button of Microsoft Forms, the ActiveX controls of Office. See [MS-OFORMS] 2.2.5.
#[derive(Default)]
pub struct ActiveX {
    display_style: u8,
    value: String,
    caption: String,
}

/// The bytes of each property that a bit of the mask says is there. 0 for those that are kept elsewhere.
const PROPERTY_BYTES: [usize; 33] =
    [4, 4, 4, 4, 1, 1, 1, 1, 0, 2, 4, 2, 2, 2, 2, 2, 1, 1, 1, 0, 1, 1, 4, 4, 4, 4, 4, 2, 2, 2, 0, 0, 4];
const DISPLAY_STYLE: usize = 6;
const SIZE: usize = 8;
const VALUE: usize = 22;
const CAPTION: usize = 23;
const ALWAYS_SET: usize = 31;
const ONE_BYTE_LETTERS: u32 = 1 << 31;

impl ActiveX {
    /// From the part that describes it, which either lists its properties or links to them.
    pub fn of_part(package: &mut Package, part: &str) -> Option<Self> {
        let listed = package.xml(part, |root| {
            let value = |name| {
                attribute(
                    root.children().find(|property| attribute(*property, "name") == Some(name))?,
                    "value",
                )
            };
            let [value, caption, style] =
                ["Value", "Caption", "DisplayStyle"].map(|name| value(name).unwrap_or_default().to_owned());
            root.first_element_child().map(|_| Self {
                display_style: style.parse().unwrap_or(1),
                value,
                caption,
            })
        })?;
        let file = package.relationships(part).pop().and_then(|link| package.bytes(&link.part));
        listed.or_else(|| Self::read(&file?))
    }

    /// Takes a compound file, a class id followed by the properties, or the properties alone.
    pub fn read(bytes: &[u8]) -> Option<Self> {
        match binary::open(bytes) {
            Some(mut file) => Self::properties(&binary::stream(&mut file, "contents")?),
            None => Self::properties(bytes).or_else(|| Self::properties(bytes.get(16..)?)),
        }
    }

    fn properties(data: &[u8]) -> Option<Self> {
        let mask = u64::from(u32_at(data, 4)?) | u64::from(u32_at(data, 8)?) << 32;
        let has = |bit: usize| mask >> bit & 1 != 0;
        // Labels and push buttons have the same version and another layout.
        if u16_at(data, 0)? != 0x0200 || !has(ALWAYS_SET) {
            return None;
        }
        let (mut places, mut at) = ([None; 33], 12usize);
        for (bit, bytes) in
            PROPERTY_BYTES.into_iter().enumerate().filter(|(bit, bytes)| has(*bit) && *bytes > 0)
        {
            places[bit] = Some(at.next_multiple_of(bytes));
            at = at.next_multiple_of(bytes) + bytes;
        }
        at = at.next_multiple_of(4) + if has(SIZE) { 8 } else { 0 };
        let mut text = |bit: usize| {
            let count = places[bit].map_or(Some(0), |place| u32_at(data, place))?;
            let bytes = data.get(at..)?.get(..(count & !ONE_BYTE_LETTERS) as usize)?;
            at += bytes.len().next_multiple_of(4);
            Some(if count & ONE_BYTE_LETTERS == 0 {
                binary::utf16(bytes)
            } else {
                encoding_rs::mem::decode_latin1(bytes).into()
            })
        };
        let (value, caption) = (text(VALUE)?, text(CAPTION)?);
        Some(Self {
            display_style: places[DISPLAY_STYLE].and_then(|place| data.get(place).copied()).unwrap_or(1),
            value,
            caption,
        })
    }

    pub fn shown(&self) -> String {
        let is_on = matches!(self.value.as_str(), "1" | "-1" | "True");
        match self.display_style {
            4 | 6 => format!("{} {} ", tick_box(is_on), self.caption),
            5 => format!("{} {} ", radio_button(is_on), self.caption),
            _ => drop_down(Some(&self.value), []),
        }
    }
}

/// Whether a word asks for a box to be ticked or not, if it says either.
pub fn tick_called(word: &str) -> Option<bool> {
    match &*word.trim().to_lowercase() {
        "true" | "yes" | "y" | "on" | "1" | "x" | "[x]" | "checked" | "ticked" | "☒" | "☑" | "✓" => {
            Some(true)
        }
        "ja" | "oui" | "sí" | "sì" | "si" | "sim" | "wahr" => Some(true),
        "nein" | "nee" | "nej" | "non" | "não" | "falsch" => Some(false),
        "false" | "no" | "n" | "off" | "0" | "" | "[ ]" | "unchecked" | "☐" => Some(false),
        _ => None,
    }
}
