//! Copies some pages of one PDF into another, with all that they need and nothing of the other pages.
//!
//! Objects are copied as they are reached. The ways that lead from a page to the rest of its document are cut:
//! its parent, links, the other widgets of a field, and resources that it shares but does not use.

use std::collections::{HashMap, HashSet};

use lopdf::{Dictionary, Document, Object, ObjectId, Stream, dictionary};

use super::destinations::{Destinations, Target};
use super::resources;
use crate::objects::{Lookup, is_named, references};
use crate::source::Source;
use crate::{Result, damaged};

/// A page may take these from the tree above it.
const INHERITED: [&str; 3] = ["MediaBox", "CropBox", "Rotate"];
const OF_A_PAGE: [&str; 7] = ["Contents", "BleedBox", "TrimBox", "ArtBox", "Group", "UserUnit", "Tabs"];
/// These lead to the document's structure, or hold what its program keeps for editing it.
const DROPPED: [&[u8]; 5] = [b"StructParent", b"StructParents", b"PieceInfo", b"SD", b"SE"];
const OF_THE_DOCUMENT: [&str; 5] = ["Page", "Pages", "Catalog", "StructElem", "Sig"];

pub struct Copier<'a> {
    from: &'a Document,
    to: &'a mut Document,
    copies: HashMap<ObjectId, ObjectId>,
    waiting: Vec<ObjectId>,
    /// The other pages, and their annotations.
    left_out: HashSet<ObjectId>,
    /// The widgets of the chosen pages and the fields above them, and the topmost of those.
    kept_fields: HashSet<ObjectId>,
    roots: Vec<ObjectId>,
    destinations: Destinations<'a>,
    lost_links: usize,
}

impl<'a> Copier<'a> {
    pub fn new(source: &'a Source, pages: &[ObjectId], to: &'a mut Document) -> Self {
        let from = &source.document;
        let annotations = |page: &ObjectId| {
            from.get_dictionary(*page).into_iter().flat_map(|page| references(from.list(page, "Annots")))
        };
        let copies: HashMap<ObjectId, ObjectId> =
            pages.iter().map(|page| (*page, to.new_object_id())).collect();
        let others = source.pages.iter().filter(|page| !copies.contains_key(page));
        let mut left_out: HashSet<ObjectId> =
            others.flat_map(|page| annotations(page).chain([*page])).collect();
        let (mut kept_fields, mut roots) = (HashSet::new(), Vec::new());
        for annotation in pages.iter().flat_map(annotations) {
            left_out.remove(&annotation);
            let lineage = from.lineage(annotation);
            if lineage.first().is_some_and(|(_, own)| is_named(own, "Subtype", "Widget")) {
                roots
                    .extend(lineage.last().map(|(root, _)| *root).filter(|root| !kept_fields.contains(root)));
                kept_fields.extend(lineage.into_iter().map(|(id, _)| id));
            }
        }
        Self {
            from,
            to,
            copies,
            waiting: Vec::new(),
            left_out,
            kept_fields,
            roots,
            destinations: Destinations::of(from),
            lost_links: 0,
        }
    }

    pub fn page(&mut self, id: ObjectId, parent: ObjectId, quarter_turns: u8) -> Result<ObjectId> {
        let (from, mut page) = (self.from, dictionary! { "Type" => "Page", "Parent" => parent });
        let original = from.get_dictionary(id).map_err(|_| damaged())?;
        let own = OF_A_PAGE.into_iter().filter_map(|key| Some((key, original.get(key.as_bytes()).ok()?)));
        for (key, value) in
            own.chain(INHERITED.into_iter().filter_map(|key| Some((key, from.inherited(id, key)?))))
        {
            page.set(key, self.copy(value)?);
        }
        let turn =
            from.inherited(id, "Rotate").and_then(|turn| from.resolved(turn)?.as_float().ok()).unwrap_or(0.0)
                as i64;
        page.set("Rotate", (turn % 360 + 90 * i64::from(quarter_turns)).rem_euclid(360));
        page.set("Resources", self.resources(from.inherited(id, "Resources"), &from.get_page_contents(id))?);

        let mut annotations = Vec::new();
        for annotation in from.list(original, "Annots") {
            let link = from
                .resolved(annotation)
                .and_then(|own| own.as_dict().ok())
                .filter(|own| is_named(own, "Subtype", "Link"));
            match link.is_some_and(|link| matches!(self.target(link), Target::Page(None))) {
                true => self.lost_links += 1,
                false => annotations.push(self.copy(annotation)?),
            }
        }
        annotations.retain(|annotation| !annotation.is_null());
        if !annotations.is_empty() {
            page.set("Annots", annotations);
        }
        self.to.objects.insert(self.copies[&id], page.into());
        Ok(self.copies[&id])
    }

    /// The copies of the topmost fields that the chosen pages show. Ask after copying the pages.
    pub fn fields(&mut self) -> Vec<ObjectId> {
        self.roots.clone().into_iter().filter_map(|root| self.reference(root).as_reference().ok()).collect()
    }

    /// Where a link or a bookmark leads in the new document.
    pub fn target(&self, link: &Dictionary) -> Target {
        self.destinations.target(link, |page| self.copies.get(&page).copied())
    }

    pub fn copy(&mut self, object: &Object) -> Result<Object> {
        Ok(match object {
            Object::Reference(id) => self.reference(*id),
            Object::Array(items) => {
                items.iter().map(|item| self.copy(item)).collect::<Result<Vec<_>>>()?.into()
            }
            Object::Dictionary(dictionary) => self.copy_dictionary(dictionary, None)?.into(),
            other => other.clone(),
        })
    }

    fn reference(&mut self, id: ObjectId) -> Object {
        if let Some(copy) = self.copies.get(&id) {
            return (*copy).into();
        }
        let is_cut_off = match self.from.get_object(id) {
            Ok(Object::Dictionary(own)) => {
                let is_other_field =
                    (own.has(b"FT") || own.has(b"T") && own.has(b"Kids")) && !self.kept_fields.contains(&id);
                is_other_field
                    || own.has(b"ByteRange")
                    || OF_THE_DOCUMENT.iter().any(|kind| is_named(own, "Type", kind))
            }
            other => other.is_err(),
        };
        if is_cut_off || self.left_out.contains(&id) {
            return Object::Null;
        }
        self.waiting.push(id);
        (*self.copies.entry(id).or_insert(self.to.new_object_id())).into()
    }

    /// `id` is that of a stream, which may draw with resources of its own.
    fn copy_dictionary(&mut self, original: &Dictionary, id: Option<ObjectId>) -> Result<Dictionary> {
        let (from, mut copy) = (self.from, Dictionary::new());
        let target = self.target(original);
        for (key, value) in original.iter().filter(|(key, _)| !DROPPED.contains(&key.as_slice())) {
            let value = match (key.as_slice(), &target) {
                (b"Dest" | b"A", Target::Page(_)) => continue,
                (b"Resources", _) => {
                    let glyphs = from
                        .dictionary(original, "CharProcs")
                        .into_iter()
                        .flatten()
                        .filter_map(|(_, glyph)| glyph.as_reference().ok());
                    self.resources(Some(value), &id.into_iter().chain(glyphs).collect::<Vec<_>>())?
                }
                (b"Kids", _) => {
                    let kids = references(from.list(original, "Kids"))
                        .filter(|kid| self.kept_fields.contains(kid))
                        .collect::<Vec<_>>();
                    kids.into_iter().map(|kid| self.reference(kid)).collect::<Vec<_>>().into()
                }
                (b"V", _) if is_named(original, "FT", "Sig") => continue,
                _ => self.copy(value)?,
            };
            if !value.is_null() {
                copy.set(key.clone(), value);
            }
        }
        if let Target::Page(Some(destination)) = target {
            copy.set("Dest", destination);
        }
        Ok(copy)
    }

    /// Where pages are left out, only those that `streams` use.
    pub fn resources(&mut self, resources: Option<&Object>, streams: &[ObjectId]) -> Result<Object> {
        let Some((written, all)) =
            resources.and_then(|written| Some((written, self.from.resolved(written)?.as_dict().ok()?)))
        else {
            return Ok(Dictionary::new().into());
        };
        if self.left_out.is_empty() {
            return self.copy(written);
        }
        self.copy(&resources::used(self.from, all, streams)?.into())
    }

    /// Copies all that has been reached. Returns how many links led to other pages.
    pub fn finish(mut self) -> Result<usize> {
        while let Some(id) = self.waiting.pop() {
            let copy = match self.from.get_object(id).map_err(|_| damaged())? {
                Object::Stream(stream) => {
                    let dictionary = self.copy_dictionary(&stream.dict, Some(id))?;
                    Stream::new(dictionary, stream.content.clone()).into()
                }
                other => self.copy(other)?,
            };
            self.to.objects.insert(self.copies[&id], copy);
        }
        Ok(self.lost_links)
    }
}
