//! The fields of a PDF form, filled in or not. See ISO 32000, 12.7.

use hayro::hayro_syntax::object::{Array, Dict, Object};
use hayro::kurbo::Rect;

use super::drawing::Button;
use super::file::{spell, text};
use super::text::Phrase;
use crate::forms;
use crate::markdown::{Block, inline};

/// A deeper tree of fields loops.
const MAX_DEPTH: usize = 16;
const PASSWORD: u32 = 1 << 13;
const RADIO_BUTTON: u32 = 1 << 15;
const PUSH_BUTTON: u32 = 1 << 16;
/// How far from a field its label may stand, in points.
const LABEL_GAP: f64 = 24.0;

/// What stands on the page, and then its ancestors, from which it takes whatever it does not say itself.
pub struct Field<'a> {
    lineage: Vec<Dict<'a>>,
    kind: String,
    flags: u32,
}

impl<'a> Field<'a> {
    pub fn new(widget: &Dict<'a>) -> Self {
        let lineage: Vec<Dict> = std::iter::successors(Some(widget.clone()), |field| field.get("Parent"))
            .take(MAX_DEPTH)
            .collect();
        let kind = lineage.iter().find_map(|field| text(field, "FT")).unwrap_or_default();
        Self { flags: lineage.iter().find_map(|field| field.get("Ff")).unwrap_or(0), kind, lineage }
    }

    /// If it is a tick box or a radio button.
    pub fn button(&self, area: Rect) -> Option<Button> {
        let is_round = self.flags & RADIO_BUTTON != 0;
        (self.kind == "Btn" && self.flags & PUSH_BUTTON == 0).then(|| Button {
            area,
            is_round,
            is_ticked: self.state().is_some(),
        })
    }

    /// One line for a field, or for one button of a group.
    pub fn describe(&self, area: Rect, phrases: &[Phrase]) -> Option<Block> {
        let button = self.button(area);
        let value = match (self.kind.as_str(), &button) {
            (_, Some(button)) => {
                let name = self.state().or_else(|| self.name_when_on());
                let name =
                    name.filter(|name| button.is_round || !matches!(name.as_str(), "Yes" | "On" | "1"));
                format!("{} {}", if button.is_ticked { "[x]" } else { "[ ]" }, name.unwrap_or_default())
            }
            ("" | "Btn", _) => return None,
            ("Sig", _) if self.lineage.iter().any(|field| field.contains_key("V")) => "signed".to_owned(),
            ("Sig", _) => "(not signed)".to_owned(),
            ("Tx", _) if self.flags & PASSWORD != 0 => "(a password, not shown)".to_owned(),
            ("Ch", _) => choice(&self.lineage),
            _ => self.inherited("V").unwrap_or_else(|| forms::EMPTY.to_owned()),
        };
        // Names like "Text1" say nothing, so the words printed beside the field are given too.
        let printed = printed_label(area, phrases, button.is_some());
        let description = match button.is_some_and(|button| button.is_round) {
            true => printed.or_else(|| self.inherited("TU")),
            false => self.inherited("TU").or(printed),
        };
        let letters = |text: &str| text.to_lowercase().replace(|c: char| !c.is_alphanumeric(), "");
        let name = match (self.inherited("T"), description) {
            (Some(name), Some(description)) if letters(&name) != letters(&description) => {
                format!("{name} ({description})")
            }
            (name, description) => name.or(description).unwrap_or_default(),
        };
        Some(Block::bullet(&format!("Form field {name}: {value}")))
    }

    /// The last part of its name, and the words printed beside it. A round button's are only those of one choice.
    pub fn label(&self, area: Rect, phrases: &[Phrase]) -> Option<(String, String)> {
        let printed = printed_label(area, phrases, self.button(area).is_some());
        self.inherited("T").zip(printed.filter(|_| self.kind != "Btn" || self.flags & RADIO_BUTTON == 0))
    }

    fn inherited(&self, key: &str) -> Option<String> {
        self.lineage.iter().find_map(|field| text(field, key))
    }

    fn name_when_on(&self) -> Option<String> {
        let looks = self.lineage[0]
            .get::<Dict>("AP")?
            .get::<Dict>("N")
            .filter(|looks| !looks.contains_key("BBox"))?;
        looks.keys().filter_map(|name| spell(Object::Name(name))).find(|name| name != "Off")
    }

    /// Each button of a group has a name for being on, and the field's value names the one that is.
    fn state(&self) -> Option<String> {
        let is_own =
            |value: &String| self.name_when_on().map_or(self.flags & RADIO_BUTTON == 0, |own| own == *value);
        let value = self.inherited("V").filter(|value| value != "Off" && is_own(value));
        value.or_else(|| text(&self.lineage[0], "AS").filter(|state| state != "Off"))
    }
}

/// A choice may be stored under one name and shown under another.
fn choice(lineage: &[Dict]) -> String {
    let option = |option: Object| match option {
        Object::Array(pair) => {
            let mut names = pair.iter::<Object>().filter_map(spell);
            names.next().map(|stored| (stored.clone(), names.next().unwrap_or(stored)))
        }
        single => spell(single).map(|name| (name.clone(), name)),
    };
    let list = lineage.iter().find_map(|field| field.get::<Array>("Opt"));
    let options: Vec<(String, String)> =
        list.iter().flat_map(Array::iter::<Object>).filter_map(option).collect();
    let stored: Vec<String> = match lineage.iter().find_map(|field| field.get::<Object>("V")) {
        Some(Object::Array(several)) => several.iter::<Object>().filter_map(spell).collect(),
        single => single.and_then(spell).into_iter().collect(),
    };
    let shown = |stored: &String| {
        options.iter().find(|option| option.0 == *stored).map_or(stored, |option| &option.1).clone()
    };
    let chosen = stored.iter().map(shown).collect::<Vec<_>>().join(", ");
    forms::choice(&chosen, options.iter().map(|(_, shown)| shown.as_str()))
}

fn printed_label(field: Rect, phrases: &[Phrase], is_button: bool) -> Option<String> {
    let nearest = |distance: &dyn Fn(Rect) -> Option<f64>| {
        let near = phrases.iter().filter(|phrase| phrase.text.contains(char::is_alphanumeric));
        let near = near.filter_map(|phrase| Some((distance(phrase.area)?, phrase)));
        near.min_by(|a, b| a.0.total_cmp(&b.0)).map(|(_, phrase)| phrase)
    };
    let is_beside = |area: Rect| (field.y0 - 2.0..field.y1 + 2.0).contains(&area.center().y);
    let before = |limit: f64| {
        nearest(&|area| {
            Some(field.x0 - area.x1).filter(|gap| is_beside(area) && area.x0 < field.x0 && *gap < limit)
        })
    };
    let after = nearest(&|area| {
        Some(area.x0 - field.x1)
            .filter(|gap| is_button && is_beside(area) && (-field.width() - 2.0..LABEL_GAP).contains(gap))
    });
    let above = || {
        let is_over = |area: Rect| (area.x0 - field.x0).abs() < LABEL_GAP && area.center().y < field.y0;
        nearest(&|area| Some(field.y0 - area.y1).filter(|gap| is_over(area) && *gap < LABEL_GAP / 2.0))
    };
    let label = after
        .or_else(|| before(LABEL_GAP))
        .or_else(|| before(f64::MAX).filter(|label| label.text.ends_with(':')));
    let label = label.or_else(above).or_else(|| before(f64::MAX))?;
    Some(inline::shorten(label.text.trim_matches(['☐', '☒', '○', '◉', ':', '_', '.', ' ']), 80))
}
