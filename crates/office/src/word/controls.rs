//! Makes each content control whose text has changed store what it now shows.

use std::collections::{HashMap, HashSet};

use jiff::civil::Date;
use porchlight_convert::date::{Dated, Order};
use porchlight_convert::tick_called;
use roxmltree::Node;

use super::bindings::Binding;
use super::runs::{content, is_insertion};
use super::{PREFIX, set_attribute, value};
use crate::package::Package;
use crate::text::{Paragraph, Piece, Story};
use crate::xml::{self, Splices};
use crate::{Error, Result};

/// What makes a prompt look like one.
const PROMPT_LOOK: [&str; 3] = ["rStyle", "color", "shd"];
const UNBOUND: &str = "Some of the text was linked to a document property. The link was removed, or Word would have put the old text back.";
const REPEATED: &str = "Other places are linked to the same value, and show the new text too.";

#[derive(Clone, Copy)]
pub struct Control<'a, 'i> {
    pub node: Node<'a, 'i>,
    pub settings: Node<'a, 'i>,
    pub content: Node<'a, 'i>,
}

impl<'a, 'i> Control<'a, 'i> {
    /// Those that hold a value, and not other controls or a part of the layout.
    pub fn all(root: Node<'a, 'i>) -> impl Iterator<Item = Self> {
        let control = |node| {
            Some(Self {
                node,
                settings: xml::child(node, "sdtPr")?,
                content: xml::child(node, "sdtContent")?,
            })
        };
        xml::elements(root, "sdt").filter_map(control).filter(|control| {
            let is_layout = ["docPartObj", "picture", "citation", "bibliography", "equation", "group"];
            is_layout.iter().all(|kind| control.setting(kind).is_none())
                && control.content.descendants().all(|inner| !matches!(xml::name(inner), "sdt" | "tr"))
        })
    }

    pub fn setting(&self, name: &str) -> Option<Node<'a, 'i>> {
        xml::child(self.settings, name)
    }

    pub fn paragraphs(&self) -> Vec<Paragraph<'a, 'i>> {
        let own: Vec<Paragraph> = Paragraph::all(self.content).collect();
        if self.content.children().any(|inner| matches!(xml::name(inner), "p" | "tc")) {
            own
        } else {
            vec![Paragraph::of(self.content)]
        }
    }

    pub fn shown(&self) -> String {
        self.paragraphs().into_iter().map(|paragraph| paragraph.text).collect::<Vec<_>>().join("\n")
    }

    /// Each as it is shown, and as it is stored.
    pub fn choices(&self) -> Vec<(&'a str, &'a str)> {
        let choice = |item| {
            let (shown, stored) = (xml::attribute(item, "displayText"), xml::attribute(item, "value"));
            Some((shown.or(stored)?, stored.or(shown)?))
        };
        xml::elements(self.settings, "listItem").filter_map(choice).collect()
    }

    /// What a tick box shows.
    pub fn sign(&self, is_ticked: bool) -> char {
        let (state, usual) = if is_ticked { ("checkedState", '☒') } else { ("uncheckedState", '☐') };
        let code = xml::elements(self.settings, state).find_map(value);
        code.and_then(|code| char::from_u32(u32::from_str_radix(code, 16).ok()?)).unwrap_or(usual)
    }

    /// Of a date, in Word's letters, such as `d MMMM yyyy`.
    pub fn date_format(&self) -> Option<&'a str> {
        xml::elements(self.settings, "dateFormat").find_map(value)
    }

    pub fn date_called(&self, text: &str) -> Option<Date> {
        let month_first = self.date_format().is_some_and(|format| format.find('M') < format.rfind('d'));
        let order = if month_first { Order::MonthFirst } else { Order::DayFirst };
        let without_weekday = text.split_once(' ').map_or(text, |(_, rest)| rest);
        Dated::parse(text.trim()).or_else(|| Dated::parse(without_weekday))?.date(order)
    }

    fn identity(&self) -> (String, String) {
        (xml::source(self.settings).to_owned(), self.shown())
    }

    /// Makes its text an answer, in Word's eyes and in its look.
    pub fn drop_prompt(&self, splices: &mut Splices) {
        let Some(prompt) = self.setting("showingPlcHdr") else { return };
        splices.remove(prompt);
        let runs = xml::elements(self.content, "r").filter(|run| xml::enclosing(*run, "del").is_none());
        let is_own = |setting: &Node| {
            self.setting("rPr")
                .is_some_and(|own| own.children().any(|own| xml::source(own) == xml::source(*setting)))
        };
        let looks = runs.filter_map(|run| xml::child(run, "rPr")).flat_map(|format| format.children());
        looks
            .filter(|setting| PROMPT_LOOK.contains(&xml::name(*setting)) && !is_own(setting))
            .for_each(|setting| splices.remove(setting));
    }

    /// Returns the value that a document property would hold for it.
    fn store(&self, shown: &str, splices: &mut Splices) -> Result<String> {
        self.drop_prompt(splices);
        if let Some(tick) = self.setting("checkbox") {
            let is_ticked =
                [true, false].into_iter().find(|state| shown.trim() == self.sign(*state).to_string());
            let is_ticked =
                is_ticked.or_else(|| tick_called(shown).filter(|_| shown.trim().chars().count() == 1));
            let is_ticked = is_ticked.ok_or_else(|| Error::invalid("A tick box can show only ☐ or ☒. Replace one with the other, or set it with `field` and `value`."))?;
            let flag = if is_ticked { "1" } else { "0" };
            match xml::child(tick, "checked") {
                Some(state) => set_attribute(state, "val", Some(flag), splices),
                None => {
                    let prefix = xml::written_name(tick).trim_end_matches("checkbox");
                    splices.insert_before(
                        tick,
                        &["checkedState", "uncheckedState"],
                        &format!(r#"<{prefix}checked {prefix}val="{flag}"/>"#),
                    );
                }
            }
            return Ok(is_ticked.to_string());
        }
        if let Some(picker) = self.setting("date") {
            let date = self.date_called(shown).map(|date| format!("{date}T00:00:00Z"));
            set_attribute(picker, "fullDate", date.as_deref(), splices);
            let as_text = xml::child(picker, "storeMappedDataAs").and_then(value) == Some("text");
            return Ok(date.filter(|_| !as_text).unwrap_or_else(|| shown.to_owned()));
        }
        let Some(list) = self.setting("dropDownList").or(self.setting("comboBox")) else {
            return Ok(shown.to_owned());
        };
        let stored = match self.choices().into_iter().find(|(own, _)| *own == shown) {
            Some((_, stored)) => stored,
            None if xml::name(list) == "comboBox" || shown.is_empty() => shown,
            None => return Err(no_such_choice(self.choices().iter().map(|(shown, _)| *shown))),
        };
        set_attribute(list, "lastValue", Some(stored), splices);
        Ok(stored.to_owned())
    }

    fn is_tracked(&self) -> bool {
        self.content.descendants().any(|inner| is_insertion(&inner) || xml::name(inner) == "del")
    }
}

pub fn no_such_choice<'c>(choices: impl Iterator<Item = &'c str>) -> Error {
    Error::invalid("That is not one of the list's choices. Give one of these.")
        .with_excerpt(choices.collect::<Vec<_>>().join("\n"))
}

/// The settings and the text of each control, as they were before any edit.
pub struct Controls(HashSet<(String, String)>);

impl Controls {
    pub fn read(package: &mut Package, stories: &[Story]) -> Result<Self> {
        let mut known = HashSet::new();
        each_control(package, stories, |control, _| {
            known.insert(control.identity());
            Ok(())
        })?;
        Ok(Self(known))
    }

    pub fn store_what_they_show(&self, package: &mut Package, stories: &[Story]) -> Result<Vec<String>> {
        if self.0.is_empty() {
            return Ok(Vec::new());
        }
        let (mut notes, mut properties) = (Vec::new(), package.clone());
        let mut bound = HashMap::new();
        let mut store =
            |package: &mut Package, bound: &mut HashMap<Binding, (String, String)>, known: &HashSet<_>| {
                each_control(package, stories, |control, splices| {
                    if known.contains(&control.identity()) {
                        return Ok(());
                    }
                    let shown = control.shown();
                    let stored = control.store(&shown, splices)?;
                    let Some(link) = control.setting("dataBinding") else { return Ok(()) };
                    // A property has one value, which cannot be both the old and the new.
                    match Binding::of(link, &mut properties).filter(|binding| {
                        !control.is_tracked() && bound.get(binding).is_none_or(|(_, other)| *other == stored)
                    }) {
                        Some(binding) => drop(bound.insert(binding, (shown, stored))),
                        None => {
                            splices.remove(link);
                            notes.push(UNBOUND.to_owned());
                        }
                    }
                    Ok(())
                })
            };
        store(package, &mut bound, &self.0)?;
        let (known, mut original, mut is_repeated) = (Self::read(package, stories)?, package.clone(), false);
        each_control(package, stories, |control, splices| {
            let binding = control
                .setting("dataBinding")
                .filter(|_| !bound.is_empty())
                .and_then(|link| Binding::of(link, &mut original));
            if let Some((shown, _)) =
                binding.and_then(|binding| bound.get(&binding)).filter(|(shown, _)| *shown != control.shown())
            {
                let pieces = control.paragraphs().into_iter().flat_map(|paragraph| paragraph.pieces);
                for (index, Piece { node, .. }) in pieces.enumerate() {
                    splices
                        .replace(node.range(), if index == 0 { content(shown, "t") } else { String::new() });
                }
                is_repeated = true;
            }
            Ok(())
        })?;
        if is_repeated {
            store(package, &mut bound, &known.0)?;
            notes.push(REPEATED.to_owned());
        }
        bound.iter().try_for_each(|(binding, (_, stored))| binding.set(stored, package))?;
        notes.dedup();
        Ok(notes)
    }
}

fn each_control(
    package: &mut Package,
    stories: &[Story],
    mut visit: impl FnMut(Control, &mut Splices) -> Result<()>,
) -> Result<()> {
    for story in stories {
        if package.text(&story.part)?.contains("sdtPr") {
            package.change_as(&story.part, PREFIX, |root, splices| {
                Control::all(root).try_for_each(|control| visit(control, splices))
            })?;
        }
    }
    Ok(())
}
