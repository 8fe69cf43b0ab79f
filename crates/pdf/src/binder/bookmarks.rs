//! Carries over the bookmarks of the pages that are kept.

use std::collections::HashSet;

use lopdf::{Dictionary, Document, Object, ObjectId, dictionary};

use super::Copier;
use super::destinations::Target;
use crate::objects::{Lookup, MAX_DEPTH};

pub struct Bookmark {
    title: Object,
    destination: Vec<Object>,
    children: Vec<Self>,
}

pub fn read(document: &Document, copier: &Copier) -> Vec<Bookmark> {
    document
        .in_catalog("Outlines")
        .map(|top| under(top, (document, copier), &mut HashSet::new(), 0))
        .unwrap_or_default()
}

/// Those under one whose page is left out take its place.
fn under(
    parent: &Dictionary,
    (document, copier): (&Document, &Copier),
    seen: &mut HashSet<ObjectId>,
    depth: usize,
) -> Vec<Bookmark> {
    let (mut bookmarks, mut next) = (Vec::new(), parent.get(b"First").and_then(Object::as_reference).ok());
    while let Some(item) = next
        .filter(|id| depth < MAX_DEPTH && seen.insert(*id))
        .and_then(|id| document.get_dictionary(id).ok())
    {
        let children = under(item, (document, copier), seen, depth + 1);
        match (document.entry(item, "Title").filter(|title| title.as_str().is_ok()), copier.target(item)) {
            (Some(title), Target::Page(Some(destination))) => {
                bookmarks.push(Bookmark { title: title.clone(), destination, children })
            }
            _ => bookmarks.extend(children),
        }
        next = item.get(b"Next").and_then(Object::as_reference).ok();
    }
    bookmarks
}

pub fn write(bookmarks: Vec<Bookmark>, document: &mut Document) -> ObjectId {
    let (id, count) = (document.new_object_id(), bookmarks.len() as i64);
    write_under(id, dictionary! { "Type" => "Outlines", "Count" => count }, bookmarks, document);
    id
}

fn write_under(id: ObjectId, mut parent: Dictionary, bookmarks: Vec<Bookmark>, document: &mut Document) {
    let ids: Vec<ObjectId> = bookmarks.iter().map(|_| document.new_object_id()).collect();
    for (index, bookmark) in bookmarks.into_iter().enumerate() {
        let mut item =
            dictionary! { "Title" => bookmark.title, "Dest" => bookmark.destination, "Parent" => id };
        let neighbours =
            [("Prev", index.checked_sub(1).map(|before| &ids[before])), ("Next", ids.get(index + 1))];
        neighbours.into_iter().for_each(|(key, neighbour)| {
            neighbour.into_iter().for_each(|neighbour| item.set(key, *neighbour))
        });
        if !bookmark.children.is_empty() {
            // Below zero, it starts folded.
            item.set("Count", -(bookmark.children.len() as i64));
        }
        write_under(ids[index], item, bookmark.children, document);
    }
    if let Some((first, last)) = ids.first().zip(ids.last()) {
        parent.set("First", *first);
        parent.set("Last", *last);
    }
    document.objects.insert(id, parent.into());
}
