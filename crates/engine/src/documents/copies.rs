//! The readable copies, as the person sees them.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use porchlight_api::{CacheGuide, CacheListing, CacheOrder, CacheText, Landmark};
use porchlight_convert::{Section, SectionKind, Summary};
use porchlight_store::{Cached, Location, Source};

use crate::change::Trail;
use crate::source::{Budget, Span, Text, persons_place};
use crate::text::Storage;
use crate::{Code, Engine, Error, Result, web, words};

/// How much of a readable copy the window gets at a time.
const STRETCH_BYTES: usize = 100_000;
const MOST_LANDMARKS: usize = 2000;

impl Engine {
    /// One row for each document, as it is now.
    pub fn readable_copies(
        &self,
        search: &str,
        order: CacheOrder,
        offset: u32,
        limit: u32,
    ) -> Result<CacheListing> {
        self.catch_copies_up()?;
        Ok(self.cache()?.list(search, order, offset, limit)?)
    }

    /// A copy follows a document that was moved through Porchlight. That of one which has been changed,
    /// deleted or moved by hand goes.
    pub(crate) fn catch_copies_up(&self) -> Result<()> {
        let cache = self.cache()?;
        let has = |path: &Path, stamp: &str| {
            persons_place(path)
                .is_ok_and(|place| place.stat().is_ok_and(|stat| Source::stamp_of(&stat) == stamp))
        };
        let mut outdated = cache.sources()?;
        outdated.retain(|(source, stamp, _)| !web::is_url(source) && !has(source.as_ref(), stamp));
        let Some(earliest) = outdated.iter().map(|&(.., used)| used).min() else { return Ok(()) };
        let history = self.history().ok();
        let step_at =
            |time| history.and_then(|history| history.last_step_before(time).ok()).unwrap_or_default();
        let trail =
            history.and_then(|history| Trail::from(history, step_at(earliest)).ok()).unwrap_or_default();
        for (source, stamp, used) in outdated {
            let now = trail
                .follow(&Location { root: PathBuf::new(), path: source.clone().into() }, step_at(used))
                .at
                .path;
            if has(&now, &stamp) {
                cache.move_source(&source, &now.to_string_lossy())?;
            } else {
                cache.drop_outdated(&source, &stamp)?;
            }
        }
        Ok(())
    }

    /// Where things are in the copy `key` of the document `source`, and how much of it assistants have had.
    pub fn cache_guide(&self, source: &str, key: &str) -> Result<CacheGuide> {
        let summary: Summary = serde_json::from_str(&self.copy(key)?.summary).map_err(Error::internal)?;
        let (own, others): (Vec<_>, Vec<_>) =
            self.cache()?.uses_of(source)?.into_iter().partition(|used| used.key == key);
        let pictured =
            BTreeSet::from_iter(own.iter().chain(&others).flat_map(|used| used.pages_pictured.clone()));
        let others_sent = others.into_iter().filter(|other| !other.sent.is_empty());
        Ok(CacheGuide {
            landmarks: landmarks(&summary.outline),
            sent: own.into_iter().flat_map(|own| own.sent).collect(),
            other_parts_sent: others_sent
                .map(|other| other.part.unwrap_or_else(|| "the whole".into()))
                .collect(),
            pages_without_text: summary.pages_without_text,
            pages_sent_as_pictures: pictured.into_iter().collect(),
        })
    }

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

/// The pages, slides or sheets, or else the headings of the top two levels.
fn landmarks(outline: &[Section]) -> Vec<Landmark> {
    let top = outline.iter().map(|section| section.level).min().unwrap_or_default();
    let is_main =
        |section: &&Section| section.kind != SectionKind::Heading || (top > 0 && section.level <= top + 1);
    let landmark =
        |section: &Section| Landmark { label: words::clipped(&section.label, 120), offset: section.offset };
    outline.iter().filter(is_main).take(MOST_LANDMARKS).map(landmark).collect()
}
