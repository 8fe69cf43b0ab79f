//! The task that makes files of one format from files of others.

use porchlight_convert::picture::{self, Adjustment, Encoding};
use porchlight_convert::records::{self, Rows, Values};
use porchlight_convert::{self as convert, Paper, Request};
use porchlight_office::{self as office, Edited, Making, NewKind};
use porchlight_pdf::Binder;
use serde::{Deserialize, Serialize};

use super::{Job, Task};
use crate::{Error, Result};

#[derive(Clone, Copy, PartialEq, Serialize, Deserialize)]
pub enum Target {
    Pdf,
    Word,
    Markdown,
    Workbook,
    Csv,
    Picture(Encoding),
}

/// What an input is.
#[derive(Clone, Serialize, Deserialize)]
pub(crate) enum Material {
    Pdf {
        password: Option<String>,
    },
    Picture,
    Word,
    /// The pictures at these addresses are the inputs that follow it.
    Markdown {
        pictures: Vec<String>,
    },
    Cells {
        request: Request,
        sheet: Option<String>,
    },
}

#[derive(Clone, Serialize, Deserialize)]
pub(crate) struct Part {
    /// What notes and errors call it. Empty for text that came with the call.
    pub name: String,
    pub material: Material,
    pub adjustment: Adjustment,
}

/// Gives the files one after another.
#[derive(Serialize, Deserialize)]
pub(crate) struct Produce {
    pub parts: Vec<Part>,
    pub target: Target,
    pub paper: Paper,
}

#[derive(Default, Serialize, Deserialize)]
pub(crate) struct Produced {
    /// Each file's length, and the page that it shows if it is a picture.
    pub files: Vec<(usize, u32)>,
    /// Of a PDF.
    pub pages: Option<usize>,
    pub notes: Vec<String>,
}

/// A part's own bytes, and those of its pictures.
type Inputs = (Vec<u8>, Vec<Vec<u8>>);

impl Task for Produce {
    const NAME: &str = "produce";
    type Output = Produced;

    fn perform(self, job: &Job) -> Result<(Produced, Vec<u8>)> {
        let mut work = Work { task: &self, job, next_input: 0, made: Produced::default(), bytes: Vec::new() };
        match self.target {
            Target::Pdf => work.pdf(),
            Target::Word | Target::Markdown => work.text(),
            Target::Workbook | Target::Csv => work.table(),
            Target::Picture(encoding) => work.pictures(encoding),
        }?;
        Ok((work.made, work.bytes))
    }
}

struct Work<'a> {
    task: &'a Produce,
    job: &'a Job<'a>,
    next_input: usize,
    made: Produced,
    bytes: Vec<u8>,
}

impl Work<'_> {
    /// Gives each part to `add`, and says of its notes and errors whose they are.
    fn each_part(&mut self, mut add: impl FnMut(&Part, Inputs) -> Result<Vec<String>>) -> Result<()> {
        for part in &self.task.parts {
            let pictures =
                if let Material::Markdown { pictures } = &part.material { pictures.len() } else { 0 };
            let (own, others) = (self.next_input, self.next_input + 1..self.next_input + 1 + pictures);
            self.next_input = others.end;
            let inputs =
                (self.job.bytes(own)?, others.map(|input| self.job.bytes(input)).collect::<Result<_>>()?);
            let named =
                |said: String| if part.name.is_empty() { said } else { format!("{}: {said}", part.name) };
            let notes =
                add(part, inputs).map_err(|error| Error { message: named(error.message), ..error })?;
            self.made.notes.extend(notes.into_iter().map(named));
        }
        Ok(())
    }

    fn add_file(&mut self, bytes: &[u8], page: u32) {
        self.made.files.push((bytes.len(), page));
        self.bytes.extend(bytes);
    }

    fn add_made(&mut self, Edited { bytes, notes }: Edited) {
        self.made.notes.extend(notes);
        self.add_file(&bytes, 1);
    }

    fn pdf(&mut self) -> Result<()> {
        let (mut binder, paper) = (Binder::default(), self.task.paper);
        self.each_part(|part, inputs| {
            Ok(match &part.material {
                Material::Pdf { password } => {
                    binder.add_pdf(&inputs.0, password.as_deref(), &part.adjustment)?
                }
                Material::Picture => binder.add_picture(&inputs.0, &part.adjustment, paper)?,
                Material::Word => binder.add_word(&inputs.0, &part.adjustment)?,
                Material::Markdown { .. } | Material::Cells { .. } => {
                    let mut prose = Prose::default();
                    let notes = prose.add(part, inputs)?;
                    let word = prose.as_word(paper)?;
                    [notes, word.notes, binder.add_word(&word.bytes, &part.adjustment)?].concat()
                }
            })
        })?;
        self.made.pages = Some(binder.page_count());
        self.add_file(&binder.finish()?, 1);
        Ok(())
    }

    fn text(&mut self) -> Result<()> {
        let mut prose = Prose::default();
        self.each_part(|part, inputs| prose.add(part, inputs))?;
        match self.task.target {
            Target::Word => self.add_made(prose.as_word(self.task.paper)?),
            _ => self.add_file(prose.markdown.as_bytes(), 1),
        }
        Ok(())
    }

    fn table(&mut self) -> Result<()> {
        let (mut sheets, target) = (Vec::<Rows>::new(), self.task.target);
        self.each_part(|part, (bytes, _)| {
            let mut own = match &part.material {
                Material::Cells { request, sheet } => records::sheets(&bytes, request, sheet.as_deref(), Values::Stored)?,
                _ => records::sheets_in_markdown(&String::from_utf8_lossy(&bytes))?,
            };
            let mut notes = Vec::new();
            if target == Target::Csv && own.len() > 1 {
                let others: Vec<String> = own.drain(1..).map(|sheet| sheet.name.map_or("another table".into(), |name| format!("“{name}”"))).collect();
                notes.push(format!("A CSV file holds one table, so these are left out: {}. Give `sheet`, or make a .xlsx file.", others.join(", ")));
            }
            let stem = part.name.rsplit_once('.').map_or(&*part.name, |(stem, _)| stem);
            for mut sheet in own {
                notes.append(&mut sheet.notes);
                sheet.name.get_or_insert_with(|| stem.to_owned());
                match sheets.first_mut().filter(|_| target == Target::Csv) {
                    Some(first) => append(first, sheet)?,
                    None => sheets.push(sheet),
                }
            }
            Ok(notes)
        })?;
        let made = match target {
            Target::Csv => office::rows_as_csv(sheets.into_iter().flat_map(|sheet| sheet.rows)),
            _ => office::rows_as_workbook(sheets, self.task.paper),
        }?;
        self.add_made(made);
        Ok(())
    }

    fn pictures(&mut self, encoding: Encoding) -> Result<()> {
        let mut pictures = Vec::new();
        self.each_part(|part, (bytes, _)| {
            let (pages, notes) = match &part.material {
                Material::Pdf { password } => (
                    convert::export_pages(&bytes, password.as_deref(), &part.adjustment, encoding)?,
                    Vec::new(),
                ),
                _ => picture::export(&bytes, &part.adjustment, encoding)?,
            };
            pictures.extend(pages);
            Ok(notes)
        })?;
        pictures.into_iter().for_each(|(page, picture)| self.add_file(&picture.bytes, page));
        Ok(())
    }
}

/// Puts one table under another that has the same headings.
fn append(first: &mut Rows, mut next: Rows) -> Result<()> {
    let headings =
        |sheet: &Rows| sheet.rows[0].iter().map(|datum| datum.text.to_lowercase()).collect::<Vec<_>>();
    if headings(first) != headings(&next) || first.is_regional != next.is_regional {
        return Err(Error::invalid(
            "Its first row or its separator is not that of the first file. Use query_tables with save_as, which matches columns by heading.",
        ));
    }
    first.rows.extend(next.rows.drain(1..));
    Ok(())
}

/// The Markdown of some parts, and the pictures that it names.
#[derive(Default)]
struct Prose {
    markdown: String,
    pictures: Vec<(String, Vec<u8>)>,
}

impl Prose {
    fn add(&mut self, part: &Part, (bytes, pictures): Inputs) -> Result<Vec<String>> {
        if !self.markdown.is_empty() {
            self.markdown += "\n\n---\n\n";
        }
        let mut notes = Vec::new();
        match &part.material {
            Material::Cells { request, sheet } => {
                for mut sheet in records::sheets(&bytes, request, sheet.as_deref(), Values::Shown)? {
                    notes.append(&mut sheet.notes);
                    self.markdown += &sheet.as_markdown();
                }
            }
            Material::Markdown { pictures: addresses } => {
                self.markdown += &String::from_utf8_lossy(&bytes);
                self.pictures.extend(addresses.iter().cloned().zip(pictures));
            }
            _ => return Err(Error::internal("a part has no text")),
        }
        Ok(notes)
    }

    fn as_word(&self, paper: Paper) -> Result<Edited> {
        let pictures = self.pictures.iter().map(|(address, bytes)| (&**address, &**bytes)).collect();
        Ok(office::make(NewKind::Word, &self.markdown, &Making { paper, pictures, ..Making::default() })?)
    }
}

/// The addresses of the pictures that some Markdown names.
#[derive(Serialize, Deserialize)]
pub(crate) struct PicturesNamed;

impl Task for PicturesNamed {
    const NAME: &str = "pictures_named";
    type Output = Vec<String>;

    fn perform(self, job: &Job) -> Result<(Self::Output, Vec<u8>)> {
        Ok((office::pictures_named(&String::from_utf8_lossy(&job.bytes(0)?))?, Vec::new()))
    }
}
