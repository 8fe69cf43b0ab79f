//! Opens a PDF to take from it or change it.

use lopdf::{Document, LoadOptions, Object, ObjectId, Permissions};
use porchlight_convert::{Error, survive};

use crate::objects::{Lookup, is_named};
use crate::{Result, damaged};

pub const MAX_STREAM_BYTES: usize = 512 << 20;

pub struct Source {
    pub document: Document,
    pub pages: Vec<ObjectId>,
}

impl Source {
    pub fn open(bytes: &[u8], password: Option<&str>) -> Result<Self> {
        let options = LoadOptions {
            password: password.map(String::from),
            ..LoadOptions::with_max_decompressed_size(MAX_STREAM_BYTES)
        };
        let document =
            match survive(|| Document::load_mem_with_options(bytes, options)).ok_or_else(damaged)? {
                Ok(document) if document.is_encrypted() => return Err(Error::locked(password.is_some())),
                Ok(document) => document,
                Err(lopdf::Error::InvalidPassword) => return Err(Error::locked(password.is_some())),
                Err(lopdf::Error::Decryption(_) | lopdf::Error::UnsupportedSecurityHandler(_)) => {
                    return Err(Error::encrypted());
                }
                Err(_) => return Err(damaged()),
            };
        let pages: Vec<ObjectId> = document.page_iter().collect();
        // The library passes over what it cannot read, and a page must not go missing unnoticed.
        let stated =
            document.in_catalog("Pages").and_then(|tree| document.entry(tree, "Count")?.as_i64().ok());
        let is_whole = |page: &ObjectId| {
            document.get_page_contents(*page).iter().all(|stream| document.has_object(*stream))
        };
        if pages.is_empty()
            || stated.is_some_and(|stated| stated > pages.len() as i64)
            || !pages.iter().all(is_whole)
        {
            return Err(damaged());
        }
        Ok(Self { document, pages })
    }

    /// Whether its author allows any of these.
    pub fn allows(&self, any: Permissions) -> bool {
        self.document.encryption_state.as_ref().is_none_or(|state| state.permissions().intersects(any))
    }

    pub fn is_signed(&self) -> bool {
        let mut dictionaries =
            self.document.objects.values().filter_map(|object| Object::as_dict(object).ok());
        dictionaries.any(|field| is_named(field, "FT", "Sig") && self.document.entry(field, "V").is_some())
    }

    pub fn save(mut document: Document) -> Result<Vec<u8>> {
        let mut bytes = Vec::new();
        document.save_to(&mut bytes).map_err(|_| damaged())?;
        Ok(bytes)
    }
}
