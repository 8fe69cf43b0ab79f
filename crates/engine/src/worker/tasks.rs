//! Everything that a worker can do. To add a task, write its struct and name it in [`perform`].

use porchlight_convert::{self as convert, Picture, Request, Summary, SummaryRequest, Totals};
use porchlight_office as office;
use porchlight_pdf::Form;
use serde::{Deserialize, Serialize};
use serde_json::Value;

use super::filling::Fill;
use super::producing::{PicturesNamed, Produce};
use super::querying::Query;
use super::recognising::{AlphabetOf, MakeSearchable, Recognise};
use super::unpacking::ReadArchive;
use super::{Job, Task};
use crate::{Error, Result};

pub(super) fn perform(name: &str, arguments: Value, job: &Job) -> Result<(Value, Vec<u8>)> {
    match name {
        Convert::NAME => job.perform::<Convert>(arguments),
        Summarize::NAME => job.perform::<Summarize>(arguments),
        Query::NAME => job.perform::<Query>(arguments),
        Produce::NAME => job.perform::<Produce>(arguments),
        Fill::NAME => job.perform::<Fill>(arguments),
        PicturesNamed::NAME => job.perform::<PicturesNamed>(arguments),
        Recognise::NAME => job.perform::<Recognise>(arguments),
        AlphabetOf::NAME => job.perform::<AlphabetOf>(arguments),
        MakeSearchable::NAME => job.perform::<MakeSearchable>(arguments),
        Draw::NAME => job.perform::<Draw>(arguments),
        DateTaken::NAME => job.perform::<DateTaken>(arguments),
        CreateWorkbook::NAME => job.perform::<CreateWorkbook>(arguments),
        EditDocument::NAME => job.perform::<EditDocument>(arguments),
        MarkdownOfEach::NAME => job.perform::<MarkdownOfEach>(arguments),
        ReadArchive::NAME => job.perform::<ReadArchive>(arguments),
        _ => Err(Error::internal(format!("no task is called {name}"))),
    }
}

/// Gives the Markdown, and the hash of the very bytes that it was made from.
#[derive(Serialize, Deserialize)]
pub(crate) struct Convert(pub Request);

impl Task for Convert {
    const NAME: &str = "convert";
    type Output = (Summary, String);

    fn perform(self, job: &Job) -> Result<(Self::Output, Vec<u8>)> {
        let bytes = job.bytes(0)?;
        let made = convert::convert_with_progress(&bytes, &self.0, &|done, total| job.progress(done, total))?;
        Ok(((made.summary, blake3::hash(&bytes).to_string()), made.markdown.into()))
    }
}

/// The versions of one document, to compare them.
#[derive(Serialize, Deserialize)]
pub(crate) struct MarkdownOfEach;

impl Task for MarkdownOfEach {
    const NAME: &str = "markdown_of_each";
    type Output = Vec<String>;

    fn perform(self, job: &Job) -> Result<(Self::Output, Vec<u8>)> {
        let markdown = |input| Ok(convert::convert(&job.bytes(input)?, &Request::default())?.markdown);
        Ok(((0..job.input_count()).map(markdown).collect::<Result<_>>()?, Vec::new()))
    }
}

#[derive(Serialize, Deserialize)]
pub(crate) struct Summarize(pub Request, pub SummaryRequest);

impl Task for Summarize {
    const NAME: &str = "summarize";
    const DOING: &str = "Adding up";
    type Output = Totals;

    fn perform(self, job: &Job) -> Result<(Totals, Vec<u8>)> {
        Ok((convert::summarize(&job.bytes(0)?, &self.0, &self.1)?, Vec::new()))
    }
}

#[derive(Clone, Serialize, Deserialize)]
pub(crate) enum Draw {
    /// Upright, and of a size and type that every client takes.
    Fitted,
    Compressed {
        quality: u8,
    },
    Page {
        number: u32,
        password: Option<String>,
    },
}

impl Task for Draw {
    const NAME: &str = "draw";
    /// Without its bytes.
    type Output = Picture;

    fn perform(self, job: &Job) -> Result<(Picture, Vec<u8>)> {
        let source = job.bytes(0)?;
        let mut picture = match self {
            Self::Fitted => convert::picture::for_assistant(&source),
            Self::Compressed { quality } => convert::picture::compress(&source, quality),
            Self::Page { number, password } => convert::render_page(&source, number, password.as_deref()),
        }?;
        let bytes = std::mem::take(&mut picture.bytes);
        Ok((picture, bytes))
    }
}

#[derive(Serialize, Deserialize)]
pub(crate) struct DateTaken;

impl Task for DateTaken {
    const NAME: &str = "date_taken";
    const DOING: &str = "Checking";
    type Output = Option<String>;

    fn perform(self, job: &Job) -> Result<(Self::Output, Vec<u8>)> {
        Ok((convert::picture::date_taken(job.reader(0)), Vec::new()))
    }
}

/// Its input is Markdown or CSV, in UTF-8.
#[derive(Serialize, Deserialize)]
pub(crate) struct CreateWorkbook {
    pub formulas: bool,
    pub paper: convert::Paper,
}

impl Task for CreateWorkbook {
    const NAME: &str = "create_workbook";
    const DOING: &str = "Making";
    /// Notes on what it lacks.
    type Output = Vec<String>;

    fn perform(self, job: &Job) -> Result<(Self::Output, Vec<u8>)> {
        let making = office::Making { formulas: self.formulas, paper: self.paper, ..Default::default() };
        let made =
            office::make(office::NewKind::Workbook, &String::from_utf8_lossy(&job.bytes(0)?), &making)?;
        Ok((made.notes, made.bytes))
    }
}

#[derive(Serialize, Deserialize)]
pub(crate) struct EditDocument {
    pub edits: Vec<office::Edit>,
    pub editor: office::Editor,
    pub is_pdf: bool,
}

impl Task for EditDocument {
    const NAME: &str = "edit_document";
    const DOING: &str = "Editing";
    /// Notes on what was done.
    type Output = Vec<String>;

    fn perform(self, job: &Job) -> Result<(Self::Output, Vec<u8>)> {
        let bytes = job.bytes(0)?;
        if self.is_pdf {
            return fill_in(&bytes, &self.edits);
        }
        let edited = office::edit_as(&bytes, &self.edits, &self.editor)?;
        Ok((edited.notes, edited.bytes))
    }
}

fn fill_in(pdf: &[u8], edits: &[office::Edit]) -> Result<(Vec<String>, Vec<u8>)> {
    let (mut form, mut notes) = (Form::open(pdf)?, Vec::new());
    for edit in edits {
        let office::Edit::SetField { name, value } = edit else {
            return Err(Error::invalid(
                "In a PDF, only the fields of a form can be set. Give each edit as `field` and `value`.",
            ));
        };
        notes.push(format!("{name}: {}", form.set(name, value)?));
    }
    let (bytes, doubts) = form.save()?;
    Ok(([notes, doubts].concat(), bytes))
}
