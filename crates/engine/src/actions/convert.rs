//! Makes files of one format from files of others.

use std::cell::OnceCell;
use std::collections::HashSet;
use std::path::{Path, PathBuf};

use porchlight_api::Effect;
use porchlight_convert::Selection;
use porchlight_convert::picture::Encoding;
use porchlight_sandbox::{Link, Place};

use super::materials::Materials;
use super::new_files::{NewFile, told_apart};
use super::put::Payload;
use super::{Action, Done, Payloads};
use crate::change::tree::taken;
use crate::names::folded;
use crate::worker::producing::Target;
use crate::{Call, Error, Result};

const MOST_SOURCES: usize = 1000;
const TARGETS: [(&str, Target); 8] = [
    ("pdf", Target::Pdf),
    ("docx", Target::Word),
    ("md", Target::Markdown),
    ("xlsx", Target::Workbook),
    ("csv", Target::Csv),
    ("jpg", Target::Picture(Encoding::Jpeg)),
    ("jpeg", Target::Picture(Encoding::Jpeg)),
    ("png", Target::Picture(Encoding::Png)),
];

#[derive(Clone)]
pub struct ConvertSource {
    pub path: String,
    pub pages: Selection,
    /// Clockwise.
    pub quarter_turns: u8,
    pub sheet: Option<String>,
}

pub struct Conversion {
    pub sources: Vec<ConvertSource>,
    /// Its extension decides the format.
    pub destination: String,
    pub max_side: Option<u32>,
    pub overwrite: bool,
}

impl Call {
    /// Joins the sources into one file. With a `format`, the destination is a folder, and each source becomes a file in it.
    pub fn convert_files(&self, conversion: Conversion, format: Option<&str>) -> Result<Vec<Result<Done>>> {
        if !(1..=MOST_SOURCES).contains(&conversion.sources.len()) {
            return Err(Error::invalid(format!(
                r#"`sources` takes from 1 to {MOST_SOURCES} files, each like {{"path":"a.pdf"}}."#
            )));
        }
        if conversion.max_side == Some(0) {
            return Err(Error::invalid("`max_side` is counted in pixels, from 1 up."));
        }
        let format = format.map(|format| {
            format
                .trim()
                .trim_start_matches('.')
                .to_lowercase()
                .replace("markdown", "md")
                .replace("word", "docx")
        });
        let own =
            Path::new(&conversion.destination).extension().map(|own| own.to_string_lossy().to_lowercase());
        let is_file = own.as_deref().is_some_and(|own| target(own).is_ok())
            && !conversion.destination.ends_with(std::path::is_separator);
        let conversions = match format {
            Some(format) if !is_file => target(&format).map(|_| one_for_each(conversion, &format))?,
            Some(format) if target(&format)? != target(&own.unwrap_or_default())? => {
                return Err(Error::invalid(
                    "`format` goes with a folder as `destination`. For one file, its extension decides.",
                ));
            }
            _ => vec![conversion],
        };
        let sources = conversions.iter().flat_map(|conversion| &conversion.sources);
        let sources: HashSet<String> = sources.filter_map(|source| self.key_of(&source.path)).collect();
        if let Some(over) = conversions
            .iter()
            .find(|one| self.key_of(&one.destination).is_some_and(|key| sources.contains(&key)))
        {
            return Err(Error::invalid(format!(
                "{} is one of the sources, and those are never changed. Choose another destination.",
                over.destination
            )));
        }
        let actions: Vec<Action> = conversions.into_iter().map(Action::Convert).collect();
        self.apply(&actions.iter().collect::<Vec<_>>(), false)
    }

    fn key_of(&self, path: &str) -> Option<String> {
        let path = self.resolve(path, Link::Follow).ok()?.path().to_string_lossy().into_owned();
        Some(if cfg!(any(windows, target_os = "macos")) { folded(&path) } else { path })
    }

    pub(super) fn convert(
        &self,
        conversion: &Conversion,
        payloads: Payloads,
        index: usize,
        intent: &mut Effect,
    ) -> Result<Done> {
        let place = self.target(&conversion.destination, Link::Follow, intent)?;
        let target = target(&place.extension())?;
        if !conversion.overwrite && self.disk.exists(&place) {
            return Err(taken(&place));
        }
        let own = OnceCell::new();
        let payload =
            payloads.cell(index).unwrap_or(&own).get_or_init(|| self.converted(conversion, target, &place));
        let Payload::Files { files, notes, pages } = payload.as_ref().map_err(Error::clone)? else {
            return Err(Error::internal("a conversion has no files"));
        };
        let mut done = self.put_new_files(files, conversion.overwrite, None)?;
        (done.notes, done.pages) = (notes.clone(), *pages);
        Ok(done)
    }

    fn converted(&self, conversion: &Conversion, target: Target, place: &Place) -> Result<Payload<'static>> {
        let is_picture = matches!(target, Target::Picture(_));
        match &conversion.sources[..] {
            [_, _, ..] if is_picture => {
                return Err(Error::invalid(
                    "Several files cannot become one picture. Give a folder as `destination` and a `format`, or make a PDF.",
                ));
            }
            [only]
                if matches!(target, Target::Word | Target::Workbook)
                    && only.sheet.is_none()
                    && only.path.to_lowercase().ends_with(&format!(".{}", place.extension())) =>
            {
                return Err(Error::invalid(format!(
                    "{} is in that format already. Copy it with write, which keeps all of it.",
                    only.path
                )));
            }
            _ => {}
        }
        let mut materials = Materials::new(self, target);
        conversion.sources.iter().try_for_each(|source| materials.add_file(source, conversion.max_side))?;
        let (download_mark, modified) =
            (materials.download_mark.clone(), materials.modified.filter(|_| is_picture));
        let (made, mut bytes) = materials.make()?;
        // Each page of several gets its number, of a width that keeps them in order.
        let digits =
            made.files.iter().map(|(_, page)| page.to_string().len()).max().filter(|_| made.files.len() > 1);
        let file = |&(length, page): &(usize, u32)| {
            let stem = place.path().file_stem().unwrap_or_default().to_string_lossy();
            let numbered =
                |digits| place.path().with_file_name(format!("{stem}-{page:0digits$}.{}", place.extension()));
            let bytes = bytes.split_off(bytes.len().saturating_sub(length));
            NewFile {
                path: digits.map_or(place.path().to_owned(), numbered),
                bytes,
                modified,
                download_mark: download_mark.clone(),
            }
        };
        let mut files: Vec<NewFile> = made.files.iter().rev().map(file).collect();
        files.reverse();
        let mut paths = HashSet::new();
        files.retain(|file| paths.insert(file.path.clone()));
        Ok(Payload::Files { files, notes: made.notes, pages: made.pages })
    }
}

fn one_for_each(all: Conversion, extension: &str) -> Vec<Conversion> {
    let wanted = |source: &ConvertSource| {
        let stem = Path::new(&source.path).file_stem().unwrap_or_default().to_string_lossy();
        Path::new(&all.destination).join(format!("{stem}.{extension}"))
    };
    let paths = told_apart(&all.sources.iter().map(wanted).collect::<Vec<_>>());
    let one = |(source, path): (&ConvertSource, PathBuf)| Conversion {
        sources: vec![source.clone()],
        destination: path.to_string_lossy().into_owned(),
        max_side: all.max_side,
        overwrite: all.overwrite,
    };
    all.sources.iter().zip(paths).map(one).collect()
}

fn target(extension: &str) -> Result<Target> {
    TARGETS.iter().find(|(own, _)| *own == extension).map(|(_, target)| *target).ok_or_else(|| {
        let all = TARGETS.map(|(own, _)| own).join(", ");
        Error::invalid(format!("The formats that can be made are {all}. End `destination` in one, or give a folder and a `format`."))
    })
}
