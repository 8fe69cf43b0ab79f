//! Fills in a PDF's form.

mod appearance;
mod field;

use std::collections::BTreeMap;

use field::{Field, Filling, Kind};
use lopdf::{Document, Object, ObjectId, Permissions};
use porchlight_convert::{ErrorKind, shorten};

use crate::objects::Lookup;
use crate::source::Source;
use crate::{Result, damaged, invalid, unsupported};

const MAX_LISTED_CHARS: usize = 6000;

#[derive(Clone)]
pub struct Form {
    document: Document,
    fields: Vec<Field>,
    /// By the index of the field.
    filled: BTreeMap<usize, Filling>,
}

impl Form {
    pub fn open(bytes: &[u8]) -> Result<Self> {
        let source = Source::open(bytes, None).map_err(|error| match error.kind {
            ErrorKind::Locked => unsupported(
                "This PDF is locked with a password, so it cannot be changed. Ask for a copy without one.",
            ),
            _ => error,
        })?;
        if source.is_signed() {
            return Err(unsupported(
                "This PDF is digitally signed, and a change would break the signature. Ask for an unsigned copy.",
            ));
        }
        if !source.allows(Permissions::FILLABLE | Permissions::ANNOTABLE) {
            return Err(unsupported(
                "This PDF is locked against being filled in. Ask its author for an unlocked copy.",
            ));
        }
        let (mut fields, document) = (Field::all(&source), source.document);
        let is_drawn_by_adobe = document
            .catalog()
            .is_ok_and(|catalog| document.entry(catalog, "NeedsRendering") == Some(&true.into()));
        if is_drawn_by_adobe
            || fields.is_empty() && document.in_catalog("AcroForm").is_some_and(|form| form.has(b"XFA"))
        {
            return Err(unsupported(
                "This form is of a kind (XFA) that only Adobe's programs can fill in. Ask the person to do it there.",
            ));
        }
        if fields.is_empty() {
            return Err(unsupported(
                "This PDF has no form fields, and its printed text cannot be changed. Use convert_files for its pages.",
            ));
        }
        if fields.iter().any(|field| field.description.is_none()) {
            let labels = porchlight_convert::field_labels(bytes);
            for field in fields.iter_mut().filter(|field| field.description.is_none()) {
                // Fields in different groups can share the last part of their names.
                let mut own =
                    labels.iter().filter(|(name, _)| name == field.short_name()).map(|(_, label)| label);
                field.description = own.next().filter(|first| own.all(|other| other == *first)).cloned();
            }
        }
        Ok(Self { document, fields, filled: BTreeMap::new() })
    }

    /// Also if it has several, which setting it then names.
    pub fn has_field(&self, name: &str) -> bool {
        !self.going_by(name).is_empty()
    }

    /// The names of the fields that none of `names` means.
    pub fn fields_besides<'n>(&self, names: impl Iterator<Item = &'n str>) -> Vec<String> {
        let meant: Vec<usize> = names.filter_map(|name| self.index_of(name).ok()).collect();
        (0..self.fields.len())
            .filter(|index| !meant.contains(index))
            .map(|index| self.fields[index].described())
            .collect()
    }

    /// Returns what the field now shows.
    pub fn set(&mut self, name: &str, value: &str) -> Result<String> {
        let index = self.index_of(name)?;
        let filling = self.fields[index].filling(value)?;
        let shown = filling.shown.clone();
        self.filled.insert(index, filling);
        Ok(shown)
    }

    /// By its full name, else by the last part of that or its description, as reading shows them.
    fn going_by(&self, wanted: &str) -> Vec<usize> {
        let same = |one: &str, other: &str| one.trim().to_lowercase() == other.trim().to_lowercase();
        let undescribed = wanted.split_once(" (").map_or(wanted, |(name, _)| name);
        let tests: [&dyn Fn(&Field) -> bool; 5] = [
            &|field| field.name == wanted,
            &|field| same(&field.name, wanted),
            &|field| same(field.short_name(), wanted),
            &|field| field.description.as_deref().is_some_and(|description| same(description, wanted)),
            &|field| same(&field.name, undescribed) || same(field.short_name(), undescribed),
        ];
        let matching = |test: &&dyn Fn(&Field) -> bool| {
            (0..self.fields.len()).filter(|index| test(&self.fields[*index])).collect::<Vec<_>>()
        };
        tests.iter().map(matching).find(|found| !found.is_empty()).unwrap_or_default()
    }

    fn index_of(&self, wanted: &str) -> Result<usize> {
        let listed = |indexes: &mut dyn Iterator<Item = usize>| {
            shorten(
                &indexes.map(|index| self.fields[index].described()).collect::<Vec<_>>().join("; "),
                MAX_LISTED_CHARS,
            )
        };
        match &self.going_by(wanted)[..] {
            &[only] => Ok(only),
            several @ [_, _, ..] => Err(invalid(format!(
                "Several fields go by “{wanted}”. Give one's full name: {}.",
                listed(&mut several.iter().copied())
            ))),
            [] => Err(invalid(format!(
                "There is no field “{wanted}”. The fields are: {}.",
                listed(&mut (0..self.fields.len()))
            ))),
        }
    }

    /// With notes on what the caller should check.
    pub fn save(mut self) -> Result<(Vec<u8>, Vec<String>)> {
        let form = self.document.in_catalog("AcroForm").cloned().unwrap_or_default();
        // Viewers would draw every field anew, in fonts that may lack its letters. So those that rely on that are drawn here.
        if self.document.entry(&form, "NeedAppearances") == Some(&true.into()) {
            let present = self
                .fields
                .iter()
                .enumerate()
                .filter_map(|(index, field)| Some((index, field.present_filling(&self.document)?)));
            self.filled = present.chain(self.filled).collect();
        }
        for (index, filling) in &self.filled {
            self.fields[*index].store(filling, &mut self.document);
        }
        let filled: Vec<(&Field, &Filling)> =
            self.filled.iter().map(|(index, filling)| (&self.fields[*index], filling)).collect();
        let (buttons, texts): (Vec<_>, Vec<_>) =
            filled.into_iter().partition(|(field, _)| field.kind == Kind::Button);
        buttons.into_iter().for_each(|(field, _)| appearance::provide_ticks(field, &mut self.document));
        let mut notes = appearance::draw_texts(&texts, &form, &mut self.document)?;
        if !self.document.list(&form, "CO").is_empty() {
            notes.push(
                "The form calculates some fields by scripts, which were not run. Set those fields too."
                    .into(),
            );
        }

        // Adobe's programs would prefer their own copy of the form, and refuse rights that were granted to the unchanged file.
        let mut form = form;
        [b"XFA".as_slice(), b"NeedAppearances"].into_iter().for_each(|key| drop(form.remove(key)));
        let catalog = self.document.catalog_mut().map_err(|_| damaged())?;
        catalog.set("AcroForm", form);
        catalog.remove(b"Perms");
        self.document.trailer = self
            .document
            .trailer
            .into_iter()
            .filter(|(key, _)| matches!(key.as_slice(), b"Root" | b"Info" | b"ID"))
            .collect();
        self.document.prune_objects();
        if let Some(restrictions) = self.document.encryption_state.take() {
            self.document.encrypt(&restrictions).map_err(|_| damaged())?;
        }
        Ok((Source::save(self.document)?, notes))
    }
}

fn set(document: &mut Document, id: ObjectId, key: &str, value: impl Into<Object>) {
    if let Ok(dictionary) = document.get_dictionary_mut(id) {
        dictionary.set(key, value);
    }
}
