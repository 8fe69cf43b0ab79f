//! A form's fields, and which values each takes.

use std::collections::HashMap;

use lopdf::{Document, Object, ObjectId, text_string};
use porchlight_convert::shorten;

use super::set;
use crate::objects::{Lookup, is_named, references, spelled};
use crate::source::Source;
use crate::{Result, invalid, unsupported};

/// The bits of a field's `Ff`.
pub mod flag {
    pub const READ_ONLY: i64 = 1;
    pub const MULTILINE: i64 = 1 << 12;
    pub const PASSWORD: i64 = 1 << 13;
    pub const PUSH_BUTTON: i64 = 1 << 16;
    pub const EDITABLE: i64 = 1 << 18;
    pub const MULTIPLE: i64 = 1 << 21;
    pub const COMB: i64 = 1 << 24;
}

#[derive(Clone, Copy, PartialEq)]
pub enum Kind {
    Text,
    Choice,
    /// A tick box, or a group of round buttons.
    Button,
}

#[derive(Clone)]
pub struct Field {
    /// With those of the groups above it.
    pub name: String,
    pub description: Option<String>,
    pub kind: Kind,
    flags: i64,
    pub max_length: Option<usize>,
    /// The objects that hold its value. Careless writers make several of one name.
    holders: Vec<ObjectId>,
    /// Where it shows, each with the name of its look when ticked.
    pub widgets: Vec<(ObjectId, Vec<u8>)>,
    /// Each as it is stored and as it is shown.
    options: Vec<(String, String)>,
}

#[derive(Clone)]
pub struct Filling {
    value: Object,
    pub shown: String,
}

impl Field {
    /// Found by their widgets, in the order of the pages.
    pub fn all(source: &Source) -> Vec<Self> {
        let (document, mut fields, mut places) = (&source.document, Vec::<Self>::new(), HashMap::new());
        let pages = source.pages.iter().filter_map(|page| document.get_dictionary(*page).ok());
        for field in pages
            .flat_map(|page| references(document.list(page, "Annots")))
            .filter_map(|widget| Self::of(document, widget))
        {
            match *places.entry(field.name.clone()).or_insert(fields.len()) {
                new if new == fields.len() => fields.push(field),
                known => {
                    fields[known].widgets.extend(field.widgets);
                    fields[known].holders.extend(field.holders);
                }
            }
        }
        fields
    }

    fn of(document: &Document, widget: ObjectId) -> Option<Self> {
        let lineage = document.lineage(widget);
        let own = lineage.first().map(|(_, own)| *own).filter(|own| is_named(own, "Subtype", "Widget"))?;
        let inherited = |key| document.resolved(document.inherited(widget, key)?);
        let flags = inherited("Ff").and_then(|flags| flags.as_i64().ok()).unwrap_or(0);
        let kind = match inherited("FT")?.as_name().ok()? {
            b"Tx" => Kind::Text,
            b"Ch" => Kind::Choice,
            b"Btn" if flags & flag::PUSH_BUTTON == 0 => Kind::Button,
            _ => return None,
        };
        let names: Vec<(ObjectId, String)> =
            lineage.iter().filter_map(|(id, field)| Some((*id, document.text(field, "T")?))).collect();
        let looks = document.dictionary(own, "AP").and_then(|looks| document.dictionary(looks, "N"));
        let when_on = looks.into_iter().flatten().map(|(name, _)| name.clone()).find(|name| name != b"Off");
        let option = |option: &Object| match document.resolved(option)? {
            Object::Array(pair) => Some((
                spelled(document.resolved(pair.first()?)?)?,
                spelled(document.resolved(pair.last()?)?)?,
            )),
            single => spelled(single).map(|text| (text.clone(), text)),
        };
        Some(Self {
            holders: vec![names.first()?.0],
            name: names.into_iter().rev().map(|(_, name)| name).collect::<Vec<_>>().join("."),
            description: inherited("TU").and_then(spelled).filter(|text| !text.trim().is_empty()),
            kind,
            flags,
            max_length: inherited("MaxLen")
                .and_then(|most| most.as_i64().ok()?.try_into().ok())
                .filter(|most| *most > 0),
            widgets: vec![(widget, when_on.unwrap_or_else(|| b"Yes".into()))],
            options: inherited("Opt")
                .and_then(|list| list.as_array().ok())
                .into_iter()
                .flatten()
                .filter_map(option)
                .collect(),
        })
    }

    pub fn has(&self, flag: i64) -> bool {
        self.flags & flag != 0
    }

    pub fn short_name(&self) -> &str {
        self.name.rsplit('.').next().unwrap_or_default()
    }

    pub fn described(&self) -> String {
        let description = self.description.as_ref().filter(|description| **description != self.name);
        format!(
            "{}{}",
            self.name,
            description.map(|text| format!(" ({})", shorten(text, 50))).unwrap_or_default()
        )
    }

    /// What can be chosen: each as it is stored, and the names that it goes by.
    fn choices(&self) -> Vec<(Object, [String; 2])> {
        if self.kind == Kind::Choice {
            return self
                .options
                .iter()
                .map(|(stored, shown)| (text_string(stored), [shown.clone(), stored.clone()]))
                .collect();
        }
        let choice = |(index, (_, when_on)): (usize, &(ObjectId, Vec<u8>))| {
            let stored = Object::Name(when_on.clone());
            let name = spelled(&stored).unwrap_or_default();
            let option = self.options.get(name.parse().unwrap_or(index)).map(|(_, shown)| shown.clone());
            (stored, [option.unwrap_or_else(|| name.clone()), name])
        };
        let mut choices: Vec<_> = self.widgets.iter().enumerate().map(choice).collect();
        choices.dedup();
        choices
    }

    pub fn filling(&self, value: &str) -> Result<Filling> {
        let name = &self.name;
        if self.has(flag::READ_ONLY) {
            return Err(unsupported(format!("The field “{name}” is read-only. Leave it out.")));
        }
        let typed = || Filling { value: text_string(value), shown: value.to_owned() };
        let (choices, word) = (self.choices(), value.trim().to_lowercase());
        let chosen = |word: &str| {
            let found = [0, 1].into_iter().find_map(|way| {
                choices.iter().find(|(_, names)| names[way].trim().to_lowercase() == word.trim())
            });
            found.map(|(stored, [shown, _])| Filling { value: stored.clone(), shown: shown.clone() })
        };
        let filling = match self.kind {
            Kind::Text => match self.max_length.filter(|most| value.chars().count() > *most) {
                Some(most) => {
                    return Err(invalid(format!(
                        "The field “{name}” holds at most {most} characters. Shorten the value."
                    )));
                }
                None => Some(typed()),
            },
            Kind::Choice => chosen(&word)
                .or_else(|| (word.is_empty() || self.has(flag::EDITABLE)).then(typed))
                .or_else(|| {
                    let all: Vec<Filling> = word
                        .split([',', ';'])
                        .map(chosen)
                        .collect::<Option<_>>()
                        .filter(|_| self.has(flag::MULTIPLE))?;
                    let (values, shown): (Vec<_>, Vec<_>) =
                        all.into_iter().map(|one| (one.value, one.shown)).unzip();
                    Some(Filling { value: values.into(), shown: shown.join(", ") })
                }),
            Kind::Button => match (porchlight_convert::tick_called(&word), &choices[..]) {
                (Some(true), [(only, _)]) => Some(Filling { value: only.clone(), shown: "ticked".into() }),
                (Some(false), _)
                    if choices.len() == 1
                        || chosen(&word).is_none() && !matches!(&*word, "no" | "false" | "0" | "n") =>
                {
                    Some(Filling { value: "Off".into(), shown: "not ticked".into() })
                }
                (tick, _) => chosen(&word).or_else(|| chosen(if tick? { "yes" } else { "no" })),
            },
        };
        filling.ok_or_else(|| {
            let listed: Vec<String> = choices.iter().map(|(_, [shown, _])| format!("“{shown}”")).collect();
            let listed = if self.kind == Kind::Button && listed.len() == 1 {
                "true or false".into()
            } else {
                shorten(&listed.join(", "), 3000)
            };
            invalid(format!(
                "“{}” is not a choice of the field “{name}”. It takes {listed}.",
                shorten(value, 60)
            ))
        })
    }

    /// The text that it holds already.
    pub fn present_filling(&self, document: &Document) -> Option<Filling> {
        let value = document.resolved(document.inherited(self.widgets[0].0, "V")?)?;
        let stored = spelled(value).filter(|text| !text.is_empty())?;
        let shown = self
            .options
            .iter()
            .find(|(own, _)| *own == stored)
            .map_or(stored.clone(), |(_, shown)| shown.clone());
        Some(Filling { value: value.clone(), shown })
    }

    pub fn store(&self, filling: &Filling, document: &mut Document) {
        for holder in &self.holders {
            set(document, *holder, "V", filling.value.clone());
            // These repeat the old value.
            if let Ok(field) = document.get_dictionary_mut(*holder) {
                [b"RV".as_slice(), b"I"].into_iter().for_each(|key| drop(field.remove(key)));
            }
        }
        for (widget, when_on) in &self.widgets {
            if document.get_dictionary(*widget).is_ok_and(|own| own.has(b"V")) {
                set(document, *widget, "V", filling.value.clone());
            }
            if self.kind == Kind::Button {
                let is_on = filling.value.as_name().is_ok_and(|name| name == when_on);
                set(
                    document,
                    *widget,
                    "AS",
                    Object::Name(if is_on { when_on.clone() } else { b"Off".into() }),
                );
            }
        }
    }
}
