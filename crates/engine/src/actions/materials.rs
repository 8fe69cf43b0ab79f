//! Gathers what a conversion is made from, and has a worker make it.

use std::path::Path;
use std::time::{Duration, SystemTime};

use porchlight_api::Act;
use porchlight_convert::Format;
use porchlight_convert::picture::Adjustment;
use porchlight_convert::region;
use porchlight_sandbox::Link;

use super::carried_text::{as_markdown, as_read};
use super::convert::ConvertSource;
use crate::extract::{Converting, MOST_BYTES, Wanted};
use crate::source::{Nature, Opened, check_size};
use crate::worker::producing::{Material, Part, PicturesNamed, Produce, Produced, Target};
use crate::{Call, Code, Error, Result, web, words};

/// A change may outlast its call.
pub(crate) const TIME_ALLOWED: Duration = Duration::from_secs(5 * 60);
const MOST_PICTURES: usize = 500;

pub(super) struct Materials<'c> {
    call: &'c Call,
    target: Target,
    parts: Vec<Part>,
    inputs: Vec<Opened>,
    notes: Vec<String>,
    /// Of the first source that has one.
    pub download_mark: Option<Vec<u8>>,
    pub modified: Option<SystemTime>,
}

impl<'c> Materials<'c> {
    pub fn new(call: &'c Call, target: Target) -> Self {
        Self {
            call,
            target,
            parts: Vec::new(),
            inputs: Vec::new(),
            notes: Vec::new(),
            download_mark: None,
            modified: None,
        }
    }

    pub fn add_file(&mut self, source: &ConvertSource, max_side: Option<u32>) -> Result<()> {
        self.call.with_file(Act::Read, &source.path, |opened| {
            check_size(&opened.name, opened.len, MOST_BYTES, "converting")?;
            self.download_mark = self.download_mark.take().or_else(|| opened.download_mark());
            self.modified = self.modified.or(opened.modified());
            self.add_opened(opened, source, max_side)
        })
    }

    fn add_opened(
        &mut self,
        mut opened: Opened,
        source: &ConvertSource,
        max_side: Option<u32>,
    ) -> Result<()> {
        let (name, target) = (words::name(&opened.name), self.target);
        let adjustment =
            Adjustment { pages: source.pages.clone(), quarter_turns: source.quarter_turns, max_side };
        let refusal = |why: &str| Error::new(Code::UnsupportedType, format!("{name} {why}."));
        let (keeps_pages, is_table) = (
            matches!(target, Target::Pdf | Target::Picture(_)),
            matches!(target, Target::Workbook | Target::Csv),
        );
        let cells = opened.as_cells(is_table);
        if source.sheet.is_some() && opened.as_cells(false).is_none()
            || source.quarter_turns > 0 && !keeps_pages
        {
            return Err(Error::invalid(format!(
                "{name}: `sheet` is for spreadsheets, and `rotate` for making PDFs and pictures."
            )));
        }
        if opened.hint() == Some(Format::Pdf) && opened.nature == Nature::Text {
            self.notes.push(format!(
                "{name} is not a PDF, whatever its name says, and may be a download that failed. Read it to see."
            ));
        }
        let material = match (opened.nature, cells) {
            _ if keeps_pages && opened.is_pdf() => Material::Pdf { password: None },
            (Nature::Picture, _) if keeps_pages => Material::Picture,
            (Nature::Picture, _) if self.call.engine.extractor.reads_scans() => {
                return self.add_as_text(opened, adjustment);
            }
            (Nature::Picture, _) => {
                return Err(refusal(
                    "is a picture, and can become only a PDF, a JPEG or a PNG until the person turns on reading scans in Porchlight's Settings",
                ));
            }
            (Nature::Binary, _) => {
                return Err(refusal("is not a document or a picture that Porchlight can read"));
            }
            _ if matches!(target, Target::Picture(_)) => {
                return Err(refusal("can become pictures only by way of a PDF. Convert it to one first"));
            }
            _ if target == Target::Pdf
                && opened.hint() == Some(Format::Docx)
                && opened.head.starts_with(b"PK") =>
            {
                Material::Word
            }
            (_, Some(request)) => {
                if opened.nature == Nature::Document && target != Target::Csv {
                    self.notes.push(format!("{name}: Only the values of its cells are carried over, without their formulas, look or charts."));
                }
                Material::Cells { request, sheet: source.sheet.clone() }
            }
            _ => return self.add_as_text(opened, adjustment),
        };
        // There may be more of them than a process can keep open.
        opened.let_go()?;
        self.push(Part { name, material, adjustment }, opened)
    }

    fn add_as_text(&mut self, mut opened: Opened, mut adjustment: Adjustment) -> Result<()> {
        let (name, path) = (words::name(&opened.name), opened.name.clone());
        let mut wanted = Wanted::converted(Converting::AllItCan);
        // Pages are those of the source if it has any, and otherwise those of the PDF that is made.
        if opened.is_pdf()
            || opened.nature == Nature::Picture
            || opened.hint() == Some(Format::Pptx)
            || self.target != Target::Pdf
        {
            wanted.selection = std::mem::take(&mut adjustment.pages);
        }

        let mut extracted = self.call.extract(&mut opened, &wanted)?;
        let (summary, text) = (extracted.summary.take(), extracted.whole(MOST_BYTES)?);
        let Some(summary) = summary else {
            let is_kept = opened.is_markdown() || self.target == Target::Markdown;
            return self.add_markdown(
                &name,
                if is_kept { text } else { as_markdown(&text) },
                Path::new(&path),
                adjustment,
            );
        };
        let (mut markdown, mut at) = (String::new(), 0);
        for aside in summary.asides.iter().map(|aside| aside.start as usize..aside.end as usize) {
            let note =
                text.get(aside.clone()).and_then(|aside| aside.strip_prefix("[Note: ")?.strip_suffix(']'));
            // Page numbers stay, since they tell the tables of a statement apart.
            let Some(note) = note else { continue };
            let attachment = summary.outline.iter().rfind(|section| {
                section.offset <= aside.start as u64 && section.label.starts_with("Attachment: ")
            });
            self.notes.push(format!(
                "{name}{}: {note}",
                attachment.map(|section| format!(", {}", section.label)).unwrap_or_default()
            ));
            markdown += text.get(at..aside.start).unwrap_or_default();
            at = aside.end;
        }
        markdown += text.get(at..).unwrap_or_default();
        self.notes.dedup();
        if markdown.lines().all(|line| line.trim().is_empty() || line.starts_with("<!--")) {
            let advice = if summary.unread_scans.is_empty() {
                self.notes.last().map_or("", String::as_str)
            } else {
                self.call.advice_on_scans()
            };
            return Err(Error::new(
                Code::UnsupportedType,
                format!(
                    "{name} has no text to carry over. Look at it with read_file, or make a PDF or pictures of it. {advice}"
                ),
            ));
        }
        if matches!(self.target, Target::Pdf | Target::Word) {
            let had_hidden;
            (markdown, had_hidden) = as_read(&markdown);
            self.notes.extend(had_hidden.then(|| format!("{name}: Its hidden text is left out.")));
        }
        if !matches!(self.target, Target::Workbook | Target::Csv) {
            self.notes.push(match summary.format {
                Format::Eml | Format::Msg => format!(
                    "{name}: Only its text is carried over, with that of any attachments. To add one as it looks, name it as a source, like {name}/Invoice.pdf."
                ),
                _ => format!("{name}: Only its text, tables and any comments are carried over, without their layout or pictures."),
            });
        }
        let part = Part { name, material: Material::Markdown { pictures: Vec::new() }, adjustment };
        self.push(part, Opened::bytes_named(markdown.into(), &path)?)
    }

    /// Its pictures are looked for beside `path` first.
    pub fn add_markdown(
        &mut self,
        name: &str,
        markdown: String,
        path: &Path,
        adjustment: Adjustment,
    ) -> Result<()> {
        let shows_pictures = markdown.contains("![") && matches!(self.target, Target::Pdf | Target::Word);
        let mut text = Opened::bytes_named(markdown.into(), "Markdown")?;
        let named = match shows_pictures {
            true => self.call.engine.extractor.run(&PicturesNamed, &mut text, self.call.deadline())?.0,
            false => Vec::new(),
        };
        if named.len() > MOST_PICTURES {
            return Err(Error::new(
                Code::LimitExceeded,
                format!("A document may have {MOST_PICTURES} pictures at most. Split it."),
            ));
        }
        let (mut pictures, mut files) = (Vec::new(), Vec::new());
        for address in named {
            match self.picture(&address, path) {
                Ok(file) => {
                    pictures.push(address);
                    files.push(file);
                }
                Err(error) if error.stops_the_call() => return Err(error),
                Err(error) => {
                    self.notes.push(format!("The picture {address} is not shown. {}", error.message))
                }
            }
        }
        self.push(
            Part { name: name.to_owned(), material: Material::Markdown { pictures }, adjustment },
            text,
        )?;
        self.inputs.extend(files);
        self.check_size()
    }

    fn picture(&self, address: &str, document: &Path) -> Result<Opened> {
        if web::is_url(address) {
            return Err(Error::invalid("Pictures are not fetched from the web."));
        }
        let spellings = [
            address.to_owned(),
            percent_encoding::percent_decode_str(address).decode_utf8_lossy().into_owned(),
        ];
        let beside = spellings
            .iter()
            .map(|path| document.with_file_name("").join(path).to_string_lossy().into_owned());
        let exists = |path: &String| {
            self.call.container_in(path).is_some()
                || self.call.resolve(path, Link::Follow).is_ok_and(|place| place.exists())
        };
        let path = beside.chain(spellings.clone()).find(exists).unwrap_or_else(|| address.to_owned());
        self.call.with_file(Act::Read, &path, |mut opened| {
            check_size(&opened.name, opened.len, MOST_BYTES, "pictures")?;
            opened.let_go().map(|()| opened)
        })
    }

    fn push(&mut self, part: Part, input: Opened) -> Result<()> {
        self.parts.push(part);
        self.inputs.push(input);
        self.check_size()
    }

    fn check_size(&self) -> Result<()> {
        check_size(
            "What is to be joined",
            self.inputs.iter().map(|input| input.len).sum(),
            2 * MOST_BYTES,
            "one file",
        )
    }

    pub fn make(mut self) -> Result<(Produced, Vec<u8>)> {
        let outcome = match self.run() {
            Err(error) if error.code == Code::DocumentLocked => self.unlock().and_then(|()| self.run()),
            outcome => outcome,
        };
        let (mut made, mut bytes) = outcome?;
        let may_be_scans =
            self.parts.iter().any(|part| matches!(part.material, Material::Pdf { .. } | Material::Picture));
        if self.target == Target::Pdf && may_be_scans && self.call.engine.extractor.reads_scans() {
            bytes = self.call.searchable(bytes, &mut made.notes)?;
            made.files = vec![(bytes.len(), 1)];
        }
        Ok((Produced { notes: [self.notes, made.notes].concat(), ..made }, bytes))
    }

    fn run(&mut self) -> Result<(Produced, Vec<u8>)> {
        let task = Produce { parts: self.parts.clone(), target: self.target, paper: region::paper() };
        self.call.engine.extractor.workers.run(
            &task,
            self.inputs.iter_mut().collect(),
            self.call.watch().deadline_in(TIME_ALLOWED),
        )
    }

    /// With the passwords that the person has entered.
    fn unlock(&mut self) -> Result<()> {
        let mut input = 0;
        for part in &mut self.parts {
            match &mut part.material {
                Material::Pdf { password } => {
                    *password = self.call.engine.extractor.kept_password(&mut self.inputs[input])?
                }
                Material::Markdown { pictures } => input += pictures.len(),
                _ => {}
            }
            input += 1;
        }
        Ok(())
    }
}
