//! Converts a document once, however many ask for it.

use std::collections::BTreeMap;
use std::time::{Duration, Instant};

use porchlight_convert::scan::Scan;
use porchlight_convert::{Request, Selection};
use porchlight_store::{Cached, Lock, NewEntry, Settings, Source};

use super::{Caching, Extracted, Extractor, MOST_BYTES, Wanted, outline};
use crate::source::{Opened, check_size};
use crate::watch::Deadline;
use crate::worker::tasks::Convert;
use crate::{Error, Result};

/// Stands for any `Selection::Opening`, so that there is one such entry for each document.
pub(crate) const OPENING_BYTES: u64 = 64_000;

impl Extractor {
    pub(super) fn convert(
        &self,
        opened: &mut Opened,
        wanted: &Wanted,
        scans: BTreeMap<u32, Scan>,
        deadline: Deadline,
    ) -> Result<Extracted> {
        check_size(&opened.name, opened.len, MOST_BYTES, "converting")?;
        let hash = self.hashes.of(opened)?;
        let whole_will_do = wanted.whole_will_do && scans.is_empty();
        let asked = Request { scans, ..opened.request(wanted.selection.clone()) };
        let opening = Request { selection: Selection::Opening { bytes: OPENING_BYTES }, ..asked.clone() };
        let (asked_key, opening_key) = (key(&hash, &asked)?, key(&hash, &opening)?);
        let takes_opening = wanted.opening_will_do && wanted.selection == Selection::Whole;
        let mut keys = vec![asked_key.clone()];
        if takes_opening {
            keys.push(opening_key.clone());
        }
        if whole_will_do {
            keys.push(key(&hash, &opened.request(Selection::Whole))?);
        }
        let cached =
            |opened: &Opened| keys.iter().find_map(|key| self.cached(key, opened, &hash, wanted.caching));
        if let Some(found) = cached(opened) {
            return Ok(found);
        }
        // Whoever gets here first converts, and the others find the result.
        let _turn = match wanted.caching {
            Caching::Use => self.wait_for_turn(&hash, deadline)?,
            Caching::Renew | Caching::Borrow => None,
        };
        if let Some(found) = cached(opened) {
            return Ok(found);
        }
        let (request, started) = (if takes_opening { opening } else { asked }, Instant::now());
        let task = |password| Convert(Request { password, ..request.clone() });
        let ((summary, converted_hash), markdown) =
            self.unlocking(opened, &mut [], wanted.password, task, deadline)?;
        let mut entry = None;
        // A file that changed after it was hashed would be filed under other contents.
        if wanted.caching != Caching::Borrow && converted_hash == hash {
            let part = if summary.complete {
                outline::part(&wanted.selection)
            } else {
                Some("opening pages".to_owned())
            };
            let new = NewEntry {
                key: if summary.complete { &asked_key } else { &opening_key },
                source: &opened.name,
                format: summary.format.label(),
                part: part.as_deref(),
                pages: summary.pages,
                source_bytes: opened.len,
                cost_ms: started.elapsed().as_millis() as u64,
                summary: &serde_json::to_string(&summary).map_err(Error::internal)?,
            };
            let superseded = part.is_none().then_some(opening_key.as_str());
            // The text is as good without a copy.
            entry = self.keep(&new, &source(opened, &hash), &markdown, superseded).unwrap_or_default();
        }
        Ok(Extracted::converted(opened, markdown.len() as u64, markdown.into(), summary, entry))
    }

    fn cached(&self, key: &str, opened: &Opened, hash: &str, caching: Caching) -> Option<Extracted> {
        let cache = self.cache().ok().filter(|_| caching != Caching::Renew)?;
        let Cached { mut entry, summary, markdown } = cache.get(key).ok()??;
        let summary = serde_json::from_str(&summary).ok()?;
        if caching == Caching::Use {
            let _ = cache.use_for(key, &source(opened, hash));
        }
        entry.source.clone_from(&opened.name);
        Some(Extracted::converted(opened, entry.bytes, markdown.into(), summary, Some(entry)))
    }

    /// `None` if it is larger than the whole cache may be.
    fn keep(
        &self,
        new: &NewEntry,
        source: &Source,
        markdown: &[u8],
        superseded: Option<&str>,
    ) -> Result<Option<porchlight_api::CacheEntry>> {
        let limit = Settings::load(&self.home).unwrap_or_default().preferences.cache_limit_bytes;
        if markdown.len() as u64 > limit {
            return Ok(None);
        }
        let cache = self.cache()?;
        let entry = cache.insert_for(new, source, markdown, limit)?.entry;
        if let Some(opening) = superseded {
            cache.supersede(opening, new.key)?;
        }
        Ok(Some(entry))
    }

    /// `None` where no lock can be had, which only risks converting twice.
    fn wait_for_turn(&self, hash: &str, deadline: Deadline) -> Result<Option<Lock>> {
        let name = format!("convert-{}", &hash[..2]);
        loop {
            match self.home.try_lock(&name) {
                Ok(None) if !deadline.has_passed() => deadline.watch.check()?,
                turn => return Ok(turn.ok().flatten()),
            }
            std::thread::sleep(Duration::from_millis(5));
        }
    }
}

fn source<'a>(opened: &'a Opened, hash: &'a str) -> Source<'a> {
    Source {
        name: &opened.name,
        contents: hash,
        stamp: opened.stat.as_ref().map(Source::stamp_of).unwrap_or_default(),
    }
}

fn key(content_hash: &str, request: &Request) -> Result<String> {
    let request = serde_json::to_string(request).map_err(Error::internal)?;
    Ok(blake3::hash(format!("{} {content_hash} {request}", porchlight_convert::VERSION).as_bytes())
        .to_string())
}
