//! Folders named after the date of each file.

use std::path::PathBuf;
use std::sync::LazyLock;

use jiff::Timestamp;
use jiff::civil::Date;
use jiff::tz::TimeZone;
use porchlight_sandbox::Place;
use regex::Regex;

use crate::source::{Nature, Opened};
use crate::{Call, Error, Result};

/// A pattern such as `YYYY/MM`.
pub struct DatedFolders(String);

impl DatedFolders {
    pub fn new(pattern: &str) -> Result<Self> {
        let pattern = pattern.trim().trim_end_matches('/').to_uppercase();
        let rest = ["YYYY", "MM", "DD"].iter().fold(pattern.clone(), |rest, mark| rest.replace(mark, "0"));
        let is_name = |name: &str| {
            name.starts_with('0') && name.ends_with('0') && name.chars().all(|sign| "0-_. ".contains(sign))
        };
        if !rest.split('/').all(is_name) || pattern.contains('0') {
            return Err(Error::invalid(
                r#"`by_date` is made of YYYY, MM and DD, like "YYYY", "YYYY/MM" or "YYYY/YYYY-MM-DD"."#,
            ));
        }
        Ok(Self(pattern))
    }

    fn on(&self, date: Date) -> PathBuf {
        let path =
            date.strftime(&self.0.replace("YYYY", "%Y").replace("MM", "%m").replace("DD", "%d")).to_string();
        path.split('/').collect()
    }
}

fn date_in(name: &str) -> Option<Date> {
    static DATE: LazyLock<Regex> = LazyLock::new(|| {
        Regex::new("(?:^|[^0-9])(20[0-9]{2})[-_.]?([0-9]{2})[-_.]?([0-9]{2})(?:[^0-9]|[0-9]{6}[^0-9])")
            .expect("the pattern is fixed")
    });
    let (_, [year, month, day]) = DATE.captures(name)?.extract();
    format!("{year}-{month}-{day}")
        .parse()
        .ok()
        .filter(|date| *date <= TimeZone::system().to_datetime(Timestamp::now()).date())
}

impl Call {
    /// Where a file belongs, and whether that is by a picture's own date. Otherwise it is by when it was modified.
    pub(super) fn dated_folder(&self, file: &Place, folders: &DatedFolders) -> Result<(PathBuf, bool)> {
        let picture = self
            .disk
            .real(file)?
            .and_then(|real| Opened::file(&real).ok())
            .filter(|opened| opened.nature == Nature::Picture);
        // Messengers and screenshots leave the date out of the picture, and put it in its name.
        let named = picture.as_ref().and_then(|_| date_in(&file.name().to_string_lossy()));
        let taken = picture.map(|mut picture| self.date_taken(&mut picture)).transpose()?.flatten();
        if let Some(date) = taken.and_then(|moment| moment.get(..10)?.parse().ok()).or(named) {
            return Ok((folders.on(date), true));
        }
        let modified = Timestamp::try_from(self.disk.stat(file)?.modified).map_err(Error::internal)?;
        Ok((folders.on(TimeZone::system().to_datetime(modified).date()), false))
    }
}
