//! What is known about a file or a URL without reading it.

use std::io::BufReader;
use std::path::PathBuf;

use porchlight_sandbox::{DiskSpace, Kind, Link, Place, Stat};

use super::{Nature, Opened};
use crate::deed::{Deed, Verb};
use crate::web::{self, Response};
use crate::{Call, Result};

pub enum Details {
    Local(LocalDetails),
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
        let mime = mime_guess::from_path(place.path()).first_raw().filter(|_| stat.kind == Kind::File).map(str::to_owned);
        let link_target = (stat.kind == Kind::Link).then(|| place.link_target()).transpose()?;
        Ok(Self { path: place.path().to_owned(), stat, mime, link_target, taken: None })
    }
}

impl Call {
    pub fn details(&self, source: &str) -> Result<Details> {
        if !web::is_url(source) {
            return self.local_details(source).map(Details::Local);
        }
        let deed = Deed { object: web::short_name(source), ..Deed::on(Verb::FETCH, source) };
        self.attempt(deed, |_| self.headers_of(source).map(Details::Web))
    }

    pub fn local_details(&self, path: &str) -> Result<LocalDetails> {
        self.attempt_at(Verb::INSPECT, path, Link::Follow, |place, _| {
            let mut details = LocalDetails::of(&place)?;
            if let Ok(opened) = Opened::file(&place) {
                details.mime = Some(opened.mime());
                details.taken = matches!(opened.nature, Nature::Picture).then(|| date_taken(&place)).flatten();
            }
            Ok(details)
        })
    }

    pub fn disk_space(&self, path: &str) -> Result<(PathBuf, DiskSpace)> {
        self.attempt_at(Verb::INSPECT, path, Link::Follow, |place, deed| {
            deed.object = format!("the free space for {}", deed.object);
            place.stat()?;
            Ok((place.path().to_owned(), place.disk_space()?))
        })
    }
}

fn date_taken(place: &Place) -> Option<String> {
    let exif = exif::Reader::new().read_from_container(&mut BufReader::new(place.open().ok()?.0)).ok()?;
    let text = |tag| match &exif.get_field(tag, exif::In::PRIMARY)?.value {
        exif::Value::Ascii(parts) => String::from_utf8(parts.first()?.clone()).ok(),
        _ => None,
    };
    let taken = text(exif::Tag::DateTimeOriginal).or_else(|| text(exif::Tag::DateTimeDigitized))?;
    let taken = jiff::civil::DateTime::strptime("%Y:%m:%d %H:%M:%S", taken.trim()).ok()?;
    let offset = text(exif::Tag::OffsetTimeOriginal).filter(|offset| offset.len() == 6 && offset.starts_with(['+', '-']));
    Some(format!("{taken}{}", offset.unwrap_or_default()))
}
