//! Documents as Markdown, through the cache. The converting itself happens in a child process.

mod editing;
mod hashes;
mod markdown_copy;
pub(crate) mod outline;
mod pictures;
mod totals;
pub mod worker;

use std::io::Read;
use std::path::Path;
use std::sync::Arc;
use std::time::Instant;

use porchlight_api::{CacheEntry, CacheText};
use porchlight_convert::{Request, Selection, Summary};
use porchlight_sandbox::Link;
use porchlight_store::{Cached, NewEntry};

pub use editing::DocumentEdit;
pub(crate) use hashes::Hashes;
use worker::Task;

use crate::read::{Data, Nature, Opened, Span};
use crate::text::Storage;
use crate::{Call, Code, Engine, Error, Result, secrets, words};

const MOST_BYTES: u64 = 250_000_000;
/// How much of a readable copy the window gets at a time.
const STRETCH_BYTES: usize = 100_000;
/// Stands for any `Selection::Opening`, so that there is one such entry for each document.
const OPENING_BYTES: u64 = 64_000;

pub(crate) struct Document {
    pub markdown: Data,
    pub len: u64,
    pub summary: Summary,
    /// `None` if the cache could not take it.
    pub entry: Option<CacheEntry>,
}

#[derive(Clone, Copy, Default)]
pub(crate) struct Converting<'a> {
    /// Convert even if there is a cached copy.
    pub again: bool,
    /// The start is enough, if that is quicker.
    pub opening_will_do: bool,
    pub password: Option<&'a str>,
}

impl Call {
    pub(crate) fn convert(
        &self,
        opened: &mut Opened,
        selection: &Selection,
        how: Converting,
    ) -> Result<Document> {
        let hash = self.engine.hash_of(opened)?;
        let mut request = opened.request(selection.clone());
        let whole_key = key(&hash, &request)?;
        if let Some(document) = self.cached(&whole_key, opened).filter(|_| !how.again) {
            return Ok(document);
        }
        let opening_request =
            Request { selection: Selection::Opening { bytes: OPENING_BYTES }, ..request.clone() };
        let opening_key = key(&hash, &opening_request)?;
        let opening = how.opening_will_do
            && *selection == Selection::Whole
            && self.limits().reply_bytes as u64 <= OPENING_BYTES;
        // Whoever gets here first converts, and the others find the result.
        let _turn = self.wait_for_turn(&format!("convert-{}", &hash[..2]))?;
        let mut keys =
            std::iter::once(&whole_key).chain(opening.then_some(&opening_key)).filter(|_| !how.again);
        if let Some(document) = keys.find_map(|key| self.cached(key, opened)) {
            return Ok(document);
        }
        if opening {
            request = opening_request;
        }
        let started = Instant::now();
        let bytes = opened.bytes(MOST_BYTES, "converting")?;
        let (summary, markdown) = self.convert_bytes(opened, &bytes, request, how.password)?;
        let part = if summary.complete { outline::part(selection) } else { Some("opening pages".to_owned()) };
        let new = NewEntry {
            key: if summary.complete { &whole_key } else { &opening_key },
            source: &opened.name,
            format: summary.format.label(),
            part: part.as_deref(),
            pages: summary.pages,
            source_bytes: opened.len,
            cost_ms: started.elapsed().as_millis() as u64,
            summary: &serde_json::to_string(&summary).map_err(Error::internal)?,
        };
        // What was converted must be what was hashed, or the entry would be filed under other contents.
        let cache = self.engine.cache().ok().filter(|_| blake3::hash(&bytes).to_hex().as_str() == hash);
        let cached = cache.and_then(|cache| {
            cache.remove(std::slice::from_ref(&opening_key).get(..usize::from(part.is_none()))?).ok()?;
            cache.insert(&new, &markdown, self.context.settings.preferences.cache_limit_bytes).ok()
        });
        Ok(Document {
            len: markdown.len() as u64,
            markdown: markdown.into(),
            summary,
            entry: cached.map(|cached| cached.entry),
        })
    }

    /// For the index: uses the cache, but neither fills it nor counts as a use. Closes the file.
    pub(crate) fn convert_quietly(&self, opened: &mut Opened) -> Result<(Summary, Vec<u8>)> {
        let (bytes, request) = (opened.bytes(MOST_BYTES, "converting")?, opened.request(Selection::Whole));
        // Converting can take long, and on Windows an open file keeps its folder from being moved.
        opened.data = Vec::new().into();
        let key = key(blake3::hash(&bytes).to_hex().as_str(), &request)?;
        let cached = || {
            let Cached { entry, summary, markdown } = self.engine.cache().ok()?.get(&key).ok()??;
            Some((serde_json::from_str(&summary).ok()?, Data::File(markdown).slice(0, entry.bytes).ok()?))
        };
        cached().map_or_else(
            || {
                self.unlocking(opened, &bytes, None, |password| {
                    Task::Convert(Request { password, ..request.clone() })
                })
            },
            Ok,
        )
    }

    pub(crate) fn convert_bytes(
        &self,
        opened: &Opened,
        bytes: &[u8],
        request: Request,
        password: Option<&str>,
    ) -> Result<(Summary, Vec<u8>)> {
        let result = self.unlocking(opened, bytes, password, |password| {
            Task::Convert(Request { password, ..request.clone() })
        });
        let is_locked = result.as_ref().is_err_and(|error| error.code == Code::DocumentLocked);
        if is_locked && opened.head.starts_with(b"%PDF") && opened.web.is_none() && !self.is_person() {
            self.engine.cache()?.set_locked(&opened.name, true)?;
        }
        result
    }

    /// Runs a task, and if the document is locked, again with the password from the keyring.
    fn unlocking<T: serde::de::DeserializeOwned>(
        &self,
        opened: &Opened,
        bytes: &[u8],
        password: Option<&str>,
        task: impl Fn(Option<String>) -> Task,
    ) -> Result<(T, Vec<u8>)> {
        let run = |password| self.work(task(password), bytes, &opened.name);
        let result = run(password.map(str::to_owned)).or_else(|error| {
            let wanted = error.code == Code::DocumentLocked && password.is_none();
            let kept = wanted
                .then(|| secrets::get(&password_name(blake3::hash(bytes).to_hex().as_str())).ok())
                .flatten()
                .flatten();
            kept.map_or(Err(error), |kept| run(Some(kept)))
        });
        result.map_err(|error| Error { message: format!("{}: {}", opened.name, error.message), ..error })
    }

    fn cached(&self, key: &str, opened: &Opened) -> Option<Document> {
        let cache = self.engine.cache().ok()?;
        let Cached { entry, summary, markdown } = cache.get(key).ok()??;
        let summary = serde_json::from_str(&summary).ok()?;
        let _ = cache.count_hit(key, &opened.name);
        Some(Document { markdown: Data::File(markdown), len: entry.bytes, summary, entry: Some(entry) })
    }

    /// `None` where no lock can be had, which only risks converting twice.
    fn wait_for_turn(&self, name: &str) -> Result<Option<porchlight_store::Lock>> {
        loop {
            match self.engine.home().try_lock(name) {
                Ok(None) if !self.is_out_of_time() => {
                    self.check().map(|()| std::thread::sleep(std::time::Duration::from_millis(5)))?
                }
                turn => return Ok(turn.ok().flatten()),
            }
        }
    }
}

fn key(content_hash: &str, request: &Request) -> Result<String> {
    let request = serde_json::to_string(request).map_err(Error::internal)?;
    Ok(blake3::hash(format!("{} {content_hash} {request}", porchlight_convert::VERSION).as_bytes())
        .to_string())
}

fn password_name(content_hash: &str) -> String {
    format!("document-{content_hash}")
}

/// A document that the person has converted.
pub struct Conversion {
    pub markdown: Box<dyn Read>,
    /// `None` for a plain text file, or if the cache could not take it.
    pub entry: Option<CacheEntry>,
    /// Why the password that opened it is not in the keyring.
    pub password_not_kept: Option<Error>,
}

impl Engine {
    /// Converts any file that the person names. A `password` that opens it is kept in the keyring.
    pub fn convert_file(
        self: &Arc<Self>,
        path: &Path,
        again: bool,
        password: Option<&str>,
    ) -> Result<Conversion> {
        let call = self.as_person("convert");
        let place = call.resolve(&path.to_string_lossy(), Link::Follow)?;
        let mut opened = Opened::file(&place)?;
        if !opened.is_convertible() && matches!(opened.nature, Nature::Text(_)) {
            let text = opened.text(MOST_BYTES)?;
            return Ok(Conversion {
                markdown: Box::new(Data::from(text.into_bytes())),
                entry: None,
                password_not_kept: None,
            });
        }
        let how = Converting { again: again || password.is_some(), password, ..Converting::default() };
        let document = call.convert(&mut opened, &Selection::Whole, how)?;
        let mut password_not_kept = None;
        if let Some(password) = password {
            self.cache()?.set_locked(&opened.name, false)?;
            self.index_again(place.path())?;
            let hash = self.hash_of(&mut opened)?;
            password_not_kept = secrets::set(&password_name(&hash), password).err().map(|error| {
                let kept = format!("{} is unlocked for as long as its readable copy is kept, but its password was not saved.", words::name(path));
                Error { message: format!("{kept} {}", error.message), ..error }
            });
        }
        Ok(Conversion { markdown: Box::new(document.markdown), entry: document.entry, password_not_kept })
    }

    /// Converts a small document, to show that the child process starts and answers.
    pub fn try_converter(self: &Arc<Self>) -> Result<()> {
        self.as_person("doctor")
            .work::<Summary>(Task::Convert(Request::default()), br"{\rtf1 It works.}", "a sample")
            .map(drop)
    }

    pub fn cache_text(self: &Arc<Self>, key: &str, offset: u64) -> Result<CacheText> {
        let gone = || {
            Error::new(Code::NotFound, "That readable copy is no longer kept. Convert the document again.")
        };
        let Cached { entry, markdown, .. } = self.cache()?.get(key)?.ok_or_else(gone)?;
        let mut text =
            crate::read::Text { data: &mut Data::File(markdown), len: entry.bytes, storage: Storage::UTF_8 };
        let page = text
            .page(Span::All, offset, crate::read::Budget::plain(STRETCH_BYTES), &|| Ok(()))
            .map_err(Error::internal)?;
        Ok(CacheText { markdown: page.text, next: page.next })
    }
}
