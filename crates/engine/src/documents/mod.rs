//! Documents as wholes: editing them, the person's own conversions, and the copies that are kept.

mod copies;
mod editing;
mod markdown_copy;

use std::io::Read;
use std::path::Path;
use std::sync::Arc;
use std::time::Duration;

use porchlight_api::CacheEntry;

pub use editing::DocumentEdit;

use crate::extract::{Caching, Converting, MOST_BYTES, Wanted};
use crate::source::{Opened, persons_place};
use crate::watch::{Deadline, READING_TIME, Watch};
pub use crate::worker;
use crate::{Control, Engine, Error, Result, words};

/// The window cannot stop a conversion, so one that hangs must end by itself.
const TIME_UNATTENDED: Duration = Duration::from_secs(15 * 60);

/// A document that the person has converted.
pub struct Conversion {
    pub markdown: Box<dyn Read>,
    /// `None` for a plain text file, or if the cache could not take it.
    pub entry: Option<CacheEntry>,
    pub is_plain_text: bool,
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
        self.convert_until(
            path,
            again,
            password,
            Watch::new(Arc::default(), None).deadline_in(TIME_UNATTENDED),
        )
    }

    /// Like `convert_file`, for a person who follows it and can stop it. It has no time limit.
    pub fn convert_file_watched(
        &self,
        path: &Path,
        password: Option<&str>,
        control: Arc<Control>,
    ) -> Result<Conversion> {
        self.convert_until(path, false, password, Watch::new(control, None).no_deadline())
    }

    fn convert_until(
        &self,
        path: &Path,
        again: bool,
        password: Option<&str>,
        deadline: Deadline,
    ) -> Result<Conversion> {
        let place = persons_place(path)?;
        crate::cloud::download(&place, deadline)?;
        let mut opened = Opened::file(&place)?;
        let wanted = Wanted {
            caching: if again || password.is_some() { Caching::Renew } else { Caching::Use },
            password,
            ..Wanted::converted(Converting::AllItCan)
        };
        let mut text = self.extractor.text(&mut opened, &wanted, deadline)?;
        if text.summary.is_none() {
            let markdown = Box::new(std::io::Cursor::new(text.whole(MOST_BYTES)?));
            return Ok(Conversion { markdown, entry: None, is_plain_text: true, password_not_kept: None });
        }
        let mut password_not_kept = None;
        if let Some(password) = password {
            self.cache()?.set_locked(&opened.name, false)?;
            password_not_kept = self.extractor.keep_password(&mut opened, password).err().map(|error| {
                let cause = format!("{} is unlocked for as long as its readable copy is kept, but its password was not saved.", words::name(path));
                Error::plain(error.code, cause, &error.message)
            });
            self.index_again(place.path())?;
        }
        Ok(Conversion {
            entry: text.entry.take(),
            is_plain_text: false,
            markdown: Box::new(text.into_reader()?),
            password_not_kept,
        })
    }

    /// Converts a small document, to show that a worker starts and answers.
    pub fn try_converter(self: &Arc<Self>) -> Result<()> {
        let mut sample = Opened::bytes_named(br"{\rtf1 It works.}".into(), "a sample")?;
        let wanted = Wanted { caching: Caching::Borrow, ..Wanted::default() };
        self.extractor
            .text(&mut sample, &wanted, Watch::new(Arc::default(), None).deadline_in(READING_TIME))
            .map(drop)
    }
}
