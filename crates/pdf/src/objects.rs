//! Looks into a PDF's objects, through references and without minding what is missing.

use std::collections::HashSet;

use lopdf::{Dictionary, Document, Object, ObjectId, decode_text_string};

/// No real file nests its pages or fields deeper.
pub const MAX_DEPTH: usize = 64;

pub trait Lookup {
    fn entry<'d>(&'d self, dictionary: &'d Dictionary, key: &str) -> Option<&'d Object>;
    fn resolved<'d>(&'d self, object: &'d Object) -> Option<&'d Object>;
    fn dictionary<'d>(&'d self, dictionary: &'d Dictionary, key: &str) -> Option<&'d Dictionary>;
    fn list<'d>(&'d self, dictionary: &'d Dictionary, key: &str) -> &'d [Object];
    /// A text or a name.
    fn text(&self, dictionary: &Dictionary, key: &str) -> Option<String>;
    /// An object and its parents, with their numbers.
    fn lineage(&self, id: ObjectId) -> Vec<(ObjectId, &Dictionary)>;
    /// The nearest value of `key` in an object or its parents, as it is written there.
    fn inherited(&self, id: ObjectId, key: &str) -> Option<&Object>;
    fn in_catalog(&self, key: &str) -> Option<&Dictionary>;
}

impl Lookup for Document {
    fn entry<'d>(&'d self, dictionary: &'d Dictionary, key: &str) -> Option<&'d Object> {
        self.resolved(dictionary.get(key.as_bytes()).ok()?)
    }

    fn resolved<'d>(&'d self, object: &'d Object) -> Option<&'d Object> {
        self.dereference(object).ok().map(|(_, object)| object).filter(|object| !object.is_null())
    }

    fn dictionary<'d>(&'d self, dictionary: &'d Dictionary, key: &str) -> Option<&'d Dictionary> {
        self.entry(dictionary, key)?.as_dict().ok()
    }

    fn list<'d>(&'d self, dictionary: &'d Dictionary, key: &str) -> &'d [Object] {
        self.entry(dictionary, key).and_then(|list| list.as_array().ok()).map_or(&[], Vec::as_slice)
    }

    fn text(&self, dictionary: &Dictionary, key: &str) -> Option<String> {
        spelled(self.entry(dictionary, key)?)
    }

    fn lineage(&self, id: ObjectId) -> Vec<(ObjectId, &Dictionary)> {
        let with_dictionary = |id| Some((id, self.get_dictionary(id).ok()?));
        let mut seen = HashSet::new();
        std::iter::successors(with_dictionary(id), |(_, own)| {
            with_dictionary(own.get(b"Parent").ok()?.as_reference().ok()?)
        })
        .take_while(|(id, _)| seen.insert(*id))
        .take(MAX_DEPTH)
        .collect()
    }

    fn inherited(&self, id: ObjectId, key: &str) -> Option<&Object> {
        self.lineage(id).into_iter().find_map(|(_, dictionary)| dictionary.get(key.as_bytes()).ok())
    }

    fn in_catalog(&self, key: &str) -> Option<&Dictionary> {
        self.dictionary(self.catalog().ok()?, key)
    }
}

pub fn spelled(object: &Object) -> Option<String> {
    match object {
        Object::Name(name) => Some(porchlight_convert::text::decode(name, None).into_owned()),
        _ => decode_text_string(object).ok(),
    }
}

pub fn references(list: &[Object]) -> impl Iterator<Item = ObjectId> {
    list.iter().filter_map(|item| item.as_reference().ok())
}

pub fn is_named(dictionary: &Dictionary, key: &str, name: &str) -> bool {
    dictionary.get(key.as_bytes()).and_then(Object::as_name).is_ok_and(|own| own == name.as_bytes())
}
