//! The tasks of text recognition.

use std::collections::BTreeMap;

use porchlight_convert::ErrorKind;
use porchlight_convert::scan::{self, Doubt, Scan};
use porchlight_scans::{Broken, Models};
use serde::{Deserialize, Serialize};

use super::{Job, Task};
use crate::{Code, Error, Result};

/// The inputs are the file, the detector, the recogniser and its alphabet.
#[derive(Serialize, Deserialize)]
pub(crate) struct Recognise {
    pub page: u32,
    pub is_pdf: bool,
    pub password: Option<String>,
    pub on_one_core: bool,
}

impl Task for Recognise {
    const NAME: &str = "recognise";
    const DOING: &str = "Reading the scan";
    type Output = Scan;

    fn perform(self, job: &Job) -> Result<(Scan, Vec<u8>)> {
        let picture = scan::picture_of(&job.bytes(0)?, self.page, self.is_pdf, self.password.as_deref());
        let scan = match picture {
            Ok(picture) => porchlight_scans::read(&picture, job, self.on_one_core).map_err(|Broken| {
                let cause = "The files with which Porchlight reads scans are damaged.";
                Error::caused(
                    Code::Internal,
                    cause,
                    "Ask the person to turn reading scans off and on again in Porchlight's Settings.",
                    "Turn reading scans off and on again in Settings.",
                )
            })?,
            Err(error) if error.kind == ErrorKind::Locked => return Err(error.into()),
            Err(_) => Scan { doubt: Some(Doubt::Failed), ..Scan::default() },
        };
        Ok((scan, Vec::new()))
    }
}

impl Models for Job<'_> {
    fn detector(&self) -> std::result::Result<Vec<u8>, Broken> {
        self.bytes(1).map_err(|_| Broken)
    }

    fn recogniser(&self) -> std::result::Result<(Vec<u8>, String), Broken> {
        let alphabet = self.bytes(3).ok().and_then(|bytes| String::from_utf8(bytes).ok());
        self.bytes(2).ok().zip(alphabet).ok_or(Broken)
    }
}

/// Of a recogniser, or of the settings that go with one.
#[derive(Serialize, Deserialize)]
pub(crate) struct AlphabetOf {
    pub is_model: bool,
}

impl Task for AlphabetOf {
    const NAME: &str = "alphabet_of";
    type Output = Option<String>;

    fn perform(self, job: &Job) -> Result<(Self::Output, Vec<u8>)> {
        let alphabet = match job.bytes(0)? {
            model if self.is_model => porchlight_scans::alphabet_in_model(model),
            settings => porchlight_scans::alphabet_in_settings(&String::from_utf8_lossy(&settings)),
        };
        Ok((alphabet, Vec::new()))
    }
}

/// Gives the PDF with this text over its pages.
#[derive(Serialize, Deserialize)]
pub(crate) struct MakeSearchable(pub BTreeMap<u32, Scan>);

impl Task for MakeSearchable {
    const NAME: &str = "make_searchable";
    type Output = ();

    fn perform(self, job: &Job) -> Result<((), Vec<u8>)> {
        Ok(((), porchlight_pdf::with_recognised_text(&job.bytes(0)?, &self.0)?))
    }
}
