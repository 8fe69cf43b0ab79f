//! The readable copies, as the person sees them.

use std::sync::Arc;

use porchlight_api::CacheText;
use porchlight_store::Cached;

use crate::source::{Budget, Span, Text};
use crate::text::Storage;
use crate::{Code, Engine, Error, Result};

/// How much of a readable copy the window gets at a time.
const STRETCH_BYTES: usize = 100_000;

impl Engine {
    pub fn cache_text(self: &Arc<Self>, key: &str, offset: u64) -> Result<CacheText> {
        let Cached { entry, markdown, .. } = self.copy(key)?;
        let mut text = Text { data: &mut markdown.into(), len: entry.bytes, storage: Storage::UTF_8 };
        let page = text
            .page(Span::All, offset, Budget::plain(STRETCH_BYTES), &|| Ok(()))
            .map_err(Error::internal)?;
        Ok(CacheText { markdown: page.text, next: page.next })
    }

    fn copy(&self, key: &str) -> Result<Cached> {
        let gone = || {
            Error::plain(
                Code::NotFound,
                "That readable copy is no longer kept.",
                "Convert the document again.",
            )
        };
        self.cache()?.get(key)?.ok_or_else(gone)
    }
}
