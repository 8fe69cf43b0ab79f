//! Recognises the text of the pages that are pictures, each page once.

use std::collections::BTreeMap;
use std::time::{Duration, Instant};

use porchlight_convert::scan::{Doubt, Scan};
use porchlight_store::Scans;

use super::{Caching, Extracted, Extractor, Wanted};
use crate::source::{Opened, persons_place};
use crate::watch::Deadline;
use crate::worker::recognising::Recognise;
use crate::{Code, Result};

/// In Porchlight's folder: the detector, the recogniser and its alphabet. Reading scans is on while the last is there.
pub(crate) const MODELS: [&str; 3] = ["scans-detector.onnx", "scans-recogniser.onnx", "scans-alphabet.txt"];
/// No page is begun later than this before the deadline.
const TIME_FOR_A_PAGE: Duration = Duration::from_secs(12);

/// What becomes of the pages that are pictures, if reading scans is on.
#[derive(Clone, Copy, Default, PartialEq)]
pub(crate) enum Recognising {
    #[default]
    Nothing,
    /// Only what has been recognised before.
    Known,
    FirstPage,
    /// As many pages as there is time for.
    InTime,
    /// One more page, on one core.
    Gently,
}

impl Extractor {
    pub fn reads_scans(&self) -> bool {
        self.home.has(MODELS[2])
    }

    /// What to tell an assistant about scans that have no text.
    pub fn advice_on_scans(&self) -> &'static str {
        match self.reads_scans() {
            true => "The text of scans is still being recognised, so ask again shortly.",
            false => {
                "Porchlight can recognise the text of scans, if the person turns that on in its Settings."
            }
        }
    }

    pub(super) fn with_scans(
        &self,
        plain: Extracted,
        opened: &mut Opened,
        wanted: &Wanted,
        deadline: Deadline,
    ) -> Result<Extracted> {
        let pages = plain.summary.as_ref().map_or(&[][..], |summary| &summary.unread_scans);
        if pages.is_empty() || wanted.recognising == Recognising::Nothing || !self.reads_scans() {
            return Ok(plain);
        }
        let scans = self.scans(opened, pages, wanted, deadline)?;
        // A copy of a part would soon be out of date.
        let caching = if scans.len() < pages.len() { Caching::Borrow } else { wanted.caching };
        if scans.is_empty() {
            Ok(plain)
        } else {
            self.convert(opened, &Wanted { caching, ..wanted.clone() }, scans, deadline)
        }
    }

    /// As many of these pages as `wanted` and the deadline allow.
    pub fn scans(
        &self,
        opened: &mut Opened,
        pages: &[u32],
        wanted: &Wanted,
        deadline: Deadline,
    ) -> Result<BTreeMap<u32, Scan>> {
        // What has no path of its own is not kept, since nothing could tell when to remove it.
        let store = opened.stat.is_some().then(|| Scans::open(&self.home)).transpose()?;
        let contents = self.hashes.of(opened)?;
        let known = store
            .iter()
            .map(|store| store.pages(&contents, &opened.name))
            .next()
            .transpose()?
            .unwrap_or_default();
        let known = |page: &u32| Some((*page, serde_json::from_str(known.get(page)?).ok()?));
        let mut scans: BTreeMap<u32, Scan> = pages.iter().filter_map(known).collect();
        let most = match wanted.recognising {
            Recognising::Nothing | Recognising::Known => 0,
            Recognising::FirstPage => usize::from(scans.is_empty()),
            Recognising::Gently => 1,
            Recognising::InTime => usize::MAX,
        };
        for page in pages.iter().filter(|page| !scans.contains_key(page)).take(most).collect::<Vec<_>>() {
            if deadline.at.is_some_and(|at| Instant::now() + TIME_FOR_A_PAGE > at) {
                break;
            }
            deadline.watch.progress(
                "Reading the scan",
                opened.name.as_ref(),
                scans.len() as u64,
                Some(pages.len() as u64),
            )?;
            let scan = match self.recognise(opened, *page, wanted, deadline) {
                Err(error) if error.code == Code::TimedOut && wanted.recognising != Recognising::Gently => {
                    break;
                }
                Err(error)
                    if matches!(error.code, Code::TimedOut | Code::OutOfMemory | Code::ReaderCrashed) =>
                {
                    Scan { doubt: Some(Doubt::Failed), ..Scan::default() }
                }
                scan => scan?,
            };
            store.iter().try_for_each(|store| {
                store.keep(&contents, *page, &serde_json::to_string(&scan).unwrap_or_default())
            })?;
            scans.insert(*page, scan);
        }
        Ok(scans)
    }

    fn recognise(&self, opened: &mut Opened, page: u32, wanted: &Wanted, deadline: Deadline) -> Result<Scan> {
        let open = |name| Opened::file(&persons_place(&self.home.path().join(name))?);
        let mut models = MODELS.into_iter().map(open).collect::<Result<Vec<_>>>()?;
        let (is_pdf, on_one_core) = (opened.is_pdf(), wanted.recognising == Recognising::Gently);
        let task = |password| Recognise { page, is_pdf, password, on_one_core };
        Ok(self.unlocking(opened, &mut models, wanted.password, task, deadline)?.0)
    }
}
