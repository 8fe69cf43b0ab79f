//! What is known about a file or a URL without reading it.

use std::path::PathBuf;

use porchlight_sandbox::{DiskSpace, Kind, Link, Place, Stat};

use crate::source::{Nature, Opened};
use crate::web::{self, Response};
use crate::worker::tasks::DateTaken;
use crate::{Call, Result};
use porchlight_api::Act;

pub enum Details {
    /// A folder comes with the space on its disk.
    Local(LocalDetails, Option<DiskSpace>),
    Web(Response),
}

#[derive(Clone, Debug)]
pub struct LocalDetails {
    pub path: PathBuf,
    pub stat: Stat,
    pub mime: Option<String>,
    pub link_target: Option<PathBuf>,
    /// When a photo was taken, by the camera's clock: `2026-07-04T18:30:00`, with an offset if it has one.
    pub taken: Option<String>,
}

impl LocalDetails {
    /// Opens nothing: the media type is told from the name.
    pub(crate) fn of(place: &Place) -> Result<Self> {
        let stat = place.stat()?;
        let mime = mime_guess::from_path(place.path())
            .first_raw()
            .filter(|_| stat.kind == Kind::File)
            .map(str::to_owned);
        let link_target = if stat.kind == Kind::Link { Some(place.link_target()?) } else { None };
        Ok(Self { path: place.path().to_owned(), stat, mime, link_target, taken: None })
    }
}

impl Call {
    pub fn details(&self, source: &str) -> Result<Details> {
        if !web::is_url(source) {
            let details = self.local_details(source)?;
            let space = match details.stat.kind {
                Kind::Folder => self.resolve(source, Link::Follow)?.disk_space().ok(),
                _ => None,
            };
            return Ok(Details::Local(details, space));
        }
        self.attempt(web::fetching(source), |_| self.headers_of(source).map(Details::Web))
    }

    pub fn local_details(&self, path: &str) -> Result<LocalDetails> {
        self.attempt_at(Act::Check, path, Link::Follow, |place, _| {
            let mut details = LocalDetails::of(&place)?;
            if let Ok(mut opened) = Opened::file(&place) {
                details.mime = Some(opened.mime());
                if opened.nature == Nature::Picture {
                    details.taken = self.date_taken(&mut opened)?;
                }
            }
            Ok(details)
        })
    }

    /// A picture whose date cannot be read still has its other details.
    pub(crate) fn date_taken(&self, opened: &mut Opened) -> Result<Option<String>> {
        match self.engine.extractor.workers.run(&DateTaken, vec![opened], self.deadline()) {
            Err(error) if error.stops_the_call() => Err(error),
            taken => Ok(taken.ok().and_then(|(taken, _)| taken)),
        }
    }

    pub fn disk_space(&self, path: &str) -> Result<(PathBuf, DiskSpace)> {
        self.attempt_at(Act::Check, path, Link::Follow, |place, effect| {
            effect.subject = Some(format!("the free space for {}", crate::words::name(place.path())));
            place.stat()?;
            Ok((place.path().to_owned(), place.disk_space()?))
        })
    }
}
