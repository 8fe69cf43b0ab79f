//! Puts a new PDF together, page by page.

mod bookmarks;
mod copier;
mod destinations;
mod pictures;
mod resources;

use std::collections::HashSet;

use bookmarks::Bookmark;
pub(crate) use copier::Copier;
use lopdf::{Dictionary, Document, Object, ObjectId, Permissions, dictionary, text_string};
use porchlight_convert::picture::{Adjustment, printable};
use porchlight_convert::{Paper, Selection};

use crate::objects::{Lookup, references};
use crate::source::Source;
use crate::{Result, setting, unsupported};

pub struct Binder {
    document: Document,
    tree: ObjectId,
    pages: Vec<ObjectId>,
    bookmarks: Vec<Bookmark>,
    /// What the forms of the sources say of all their fields, and those fields.
    form: Dictionary,
    fields: Vec<ObjectId>,
    field_names: HashSet<String>,
    layers: Vec<Object>,
    hidden_layers: Vec<Object>,
    /// With the number of pages that it is the title of.
    title: Option<(String, usize)>,
}

impl Default for Binder {
    fn default() -> Self {
        let mut document = Document::with_version("1.7");
        Self {
            tree: document.new_object_id(),
            document,
            pages: Vec::new(),
            bookmarks: Vec::new(),
            form: Dictionary::new(),
            fields: Vec::new(),
            field_names: HashSet::new(),
            layers: Vec::new(),
            hidden_layers: Vec::new(),
            title: None,
        }
    }
}

/// Each method that adds pages returns notes on what it could not carry over.
impl Binder {
    pub fn add_pdf(
        &mut self,
        bytes: &[u8],
        password: Option<&str>,
        adjustment: &Adjustment,
    ) -> Result<Vec<String>> {
        self.add_source(&Source::open(bytes, password)?, adjustment)
    }

    fn add_source(&mut self, source: &Source, adjustment: &Adjustment) -> Result<Vec<String>> {
        // Whoever may print it can make a new PDF of it.
        if !source.allows(
            Permissions::ASSEMBLABLE
                | Permissions::MODIFIABLE
                | Permissions::COPYABLE
                | Permissions::PRINTABLE,
        ) {
            return Err(unsupported(
                "This PDF is locked against being copied or printed. Ask its author for an unlocked copy.",
            ));
        }
        let chosen = adjustment.pages.pages_as_listed(source.pages.len() as u32)?;
        // A page that is wanted again is copied again, with its links and fields.
        let (mut runs, mut seen) = (vec![Vec::new()], HashSet::new());
        for page in chosen.into_iter().map(|number| source.pages[number as usize - 1]) {
            if !seen.insert(page) {
                seen = HashSet::from([page]);
                runs.push(Vec::new());
            }
            runs.last_mut().into_iter().for_each(|run| run.push(page));
        }
        let mut lost_links = 0;
        for run in runs {
            lost_links += self.copy_pages(source, &run, adjustment.quarter_turns)?;
        }

        let original = &source.document;
        let about =
            original.dictionary(&original.trailer, "Info").and_then(|about| original.text(about, "Title"));
        // It names the whole, and only as long as nothing else is added.
        self.title = about
            .filter(|_| self.pages.len() == source.pages.len() && adjustment.pages == Selection::Whole)
            .map(|title| (title, self.pages.len()));
        let has_files = original.in_catalog("Names").is_some_and(|names| names.has(b"EmbeddedFiles"));
        let notes = [
            (
                source.is_signed(),
                "Its digital signature is not carried over, so the new PDF proves nothing of who signed it.",
            ),
            (original.was_encrypted(), "Its password and restrictions are not carried over."),
            (has_files, "The files attached to it are not carried over."),
            (
                original.in_catalog("AcroForm").is_some_and(|form| form.has(b"XFA")),
                "The part of its form that only Adobe's programs show is not carried over.",
            ),
            (
                original.in_catalog("PageLabels").is_some(),
                "Viewers will count its pages from 1, and not as it had them labelled.",
            ),
            (
                adjustment.max_side.is_some(),
                "`max_side` shrinks only sources that are pictures. To shrink a scan, make pictures of its pages with `max_side`, and join those.",
            ),
            (
                matches!(&adjustment.pages, Selection::Pages(ranges) if ranges.iter().any(|(_, last)| (source.pages.len() as u32 + 1..u32::MAX).contains(last))),
                "It ends before the last page that was asked for.",
            ),
            (lost_links > 0, "Links to pages that were left out are gone."),
        ];
        Ok(notes.into_iter().filter(|(applies, _)| *applies).map(|(_, note)| note.to_owned()).collect())
    }

    pub fn add_word(&mut self, bytes: &[u8], adjustment: &Adjustment) -> Result<Vec<String>> {
        let (pdf, notes) = setting::word_as_pdf(bytes)?;
        Ok([notes, self.add_source(&pdf, adjustment)?].concat())
    }

    pub fn add_picture(
        &mut self,
        bytes: &[u8],
        adjustment: &Adjustment,
        paper: Paper,
    ) -> Result<Vec<String>> {
        let (pictures, notes) = printable(bytes, adjustment)?;
        for picture in pictures {
            let mut page = pictures::page(picture, paper, &mut self.document);
            page.set("Parent", self.tree);
            self.pages.push(self.document.add_object(page));
        }
        Ok(notes)
    }

    pub fn page_count(&self) -> usize {
        self.pages.len()
    }

    /// Returns how many links led to other pages.
    fn copy_pages(&mut self, source: &Source, pages: &[ObjectId], quarter_turns: u8) -> Result<usize> {
        let (original, mut copier) = (&source.document, Copier::new(source, pages, &mut self.document));
        for page in pages {
            self.pages.push(copier.page(*page, self.tree, quarter_turns)?);
        }
        self.bookmarks.extend(bookmarks::read(original, &copier));
        let fields = copier.fields();
        if let Some(form) = original.in_catalog("AcroForm").filter(|_| !fields.is_empty()) {
            for key in ["DA", "DR", "Q", "NeedAppearances"] {
                if let Some(value) = original
                    .entry(form, key)
                    .filter(|value| !self.form.has(key.as_bytes()) && value.as_bool().unwrap_or(true))
                {
                    self.form.set(key, copier.copy(value)?);
                }
            }
        }
        if let Some(layers) = original.in_catalog("OCProperties") {
            let (all, usual) = (original.list(layers, "OCGs"), original.dictionary(layers, "D"));
            let listed = |key| {
                usual
                    .into_iter()
                    .flat_map(|usual| references(original.list(usual, key)))
                    .collect::<HashSet<_>>()
            };
            let starts_off =
                usual.is_some_and(|usual| original.text(usual, "BaseState").as_deref() == Some("OFF"));
            let (on, off) = (listed("ON"), listed("OFF"));
            for layer in references(all) {
                let copy = copier.copy(&layer.into())?;
                self.hidden_layers.extend(
                    (off.contains(&layer) || starts_off && !on.contains(&layer)).then(|| copy.clone()),
                );
                self.layers.push(copy);
            }
        }
        let lost_links = copier.finish()?;
        fields.into_iter().for_each(|field| self.add_field(field));
        Ok(lost_links)
    }

    /// Fields of one name would share one value.
    fn add_field(&mut self, id: ObjectId) {
        let name = self
            .document
            .get_dictionary(id)
            .ok()
            .and_then(|field| self.document.text(field, "T"))
            .unwrap_or_default();
        let mut names =
            [name.clone()].into_iter().chain((self.pages.len()..).map(|page| format!("{name} {page}")));
        if let (Some(free), Ok(field)) =
            (names.find(|name| self.field_names.insert(name.clone())), self.document.get_dictionary_mut(id))
        {
            if free != name {
                field.set("T", text_string(&free));
            }
            self.fields.push(id);
        }
    }

    pub fn finish(mut self) -> Result<Vec<u8>> {
        let listed = |ids: &[ObjectId]| ids.iter().copied().map(Object::from).collect::<Vec<_>>();
        let tree = dictionary! { "Type" => "Pages", "Kids" => listed(&self.pages), "Count" => self.pages.len() as i64 };
        self.document.objects.insert(self.tree, tree.into());
        let mut catalog = dictionary! { "Type" => "Catalog", "Pages" => self.tree };
        if !self.bookmarks.is_empty() {
            catalog.set("Outlines", bookmarks::write(self.bookmarks, &mut self.document));
        }
        if !self.fields.is_empty() {
            self.form.set("Fields", listed(&self.fields));
            catalog.set("AcroForm", self.form);
        }
        if !self.layers.is_empty() {
            let usual = dictionary! { "Order" => self.layers.clone(), "OFF" => self.hidden_layers };
            catalog.set("OCProperties", dictionary! { "OCGs" => self.layers, "D" => usual });
        }
        if let Some((title, _)) = self.title.filter(|(_, pages)| *pages == self.pages.len()) {
            let about = self.document.add_object(dictionary! { "Title" => text_string(&title) });
            self.document.trailer.set("Info", about);
        }
        let catalog = self.document.add_object(catalog);
        self.document.trailer.set("Root", catalog);
        Source::save(self.document)
    }
}
