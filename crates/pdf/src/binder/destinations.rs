//! Where links and bookmarks lead. Named places are spelled out, since the names of two documents may clash.

use std::collections::{HashMap, HashSet};

use lopdf::{Dictionary, Document, Object, ObjectId};

use crate::objects::{Lookup, is_named, references};

pub enum Target {
    /// It is no link, or leads out of the document.
    Elsewhere,
    /// `None` if that page is not in the new document.
    Page(Option<Vec<Object>>),
}

pub struct Destinations<'a> {
    document: &'a Document,
    named: HashMap<&'a [u8], &'a Object>,
}

impl<'a> Destinations<'a> {
    pub fn of(document: &'a Document) -> Self {
        let mut named: HashMap<_, _> = document
            .in_catalog("Dests")
            .into_iter()
            .flatten()
            .map(|(name, place)| (name.as_slice(), place))
            .collect();
        let mut waiting = Vec::from_iter(
            document.in_catalog("Names").and_then(|names| document.dictionary(names, "Dests")),
        );
        let mut seen = HashSet::new();
        while let Some(node) = waiting.pop() {
            let pairs = document.list(node, "Names").chunks_exact(2);
            named.extend(
                pairs.filter_map(|pair| Some((document.resolved(&pair[0])?.as_str().ok()?, &pair[1]))),
            );
            let kids = references(document.list(node, "Kids")).filter(|kid| seen.insert(*kid));
            waiting.extend(kids.filter_map(|kid| document.get_dictionary(kid).ok()));
        }
        Self { document, named }
    }

    /// `copy_of` gives a page's number in the new document.
    pub fn target(&self, link: &Dictionary, copy_of: impl Fn(ObjectId) -> Option<ObjectId>) -> Target {
        let document = self.document;
        let jump = document.dictionary(link, "A").filter(|action| is_named(action, "S", "GoTo"));
        let Some(written) = document.entry(link, "Dest").or_else(|| document.entry(jump?, "D")) else {
            return Target::Elsewhere;
        };
        let copy = || {
            let place = match written {
                Object::Name(name) | Object::String(name, _) => {
                    document.resolved(self.named.get(name.as_slice())?)?
                }
                _ => written,
            };
            let place = place.as_dict().map_or(Some(place), |holder| document.entry(holder, "D"))?;
            let (page, view) = place.as_array().ok()?.split_first()?;
            // Some writers give a page's index, as for a link to another file.
            let page = page
                .as_reference()
                .ok()
                .or_else(|| document.page_iter().nth(page.as_i64().ok()?.try_into().ok()?))?;
            let view = view.iter().map(|part| {
                document.resolved(part).filter(|part| part.as_name().is_ok() || part.as_float().is_ok())
            });
            Some(
                [copy_of(page)?.into()]
                    .into_iter()
                    .chain(view.map(|part| part.cloned().unwrap_or(Object::Null)))
                    .collect(),
            )
        };
        Target::Page(copy())
    }
}
