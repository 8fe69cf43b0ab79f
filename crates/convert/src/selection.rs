//! Which part of a document is wanted.

use std::collections::BTreeSet;

use serde::{Deserialize, Serialize};

use crate::{Error, Format};

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub enum Selection {
    #[default]
    Whole,
    /// At least this many bytes of Markdown, and an exact prefix of the whole. A PDF stops at the end
    /// of a page; other formats are converted whole.
    Opening { bytes: u64 },
    /// Inclusive ranges of PDF pages or slides, counted from 1. An end past the last page means the
    /// last. Pages asked for singly join up to exactly the whole.
    Pages(Vec<(u32, u32)>),
    /// Part of a workbook or CSV file.
    Cells {
        /// A name in any case or a number from 1; by default the first visible sheet.
        sheet: Option<String>,
        /// Like "A1:D50", "A:C" or "10:20".
        range: Option<String>,
        /// Stored values and formulas instead of what the sheet displays.
        raw: bool,
    },
    /// All of a Word file, with its tracked changes in place.
    Revisions,
}

impl Selection {
    pub(crate) fn check_applies_to(&self, format: Format) -> Result<(), Error> {
        let missing = match self {
            Self::Pages(_) if !matches!(format, Format::Pdf | Format::Pptx | Format::Picture) => {
                "numbered pages"
            }
            Self::Cells { .. } if !format.has_cells() => "sheets or cells",
            Self::Revisions if format != Format::Docx => {
                return Err(Error::bad_selection(
                    "Tracked changes can be shown only for .docx files. Read this one without `revisions`.",
                ));
            }
            _ => return Ok(()),
        };
        let label = format.label();
        Err(Error::bad_selection(format!(
            "This {label} file has no {missing} to choose from. Read it without choosing any."
        )))
    }

    /// The chosen ones of `count` pages, as they were listed.
    pub fn pages_as_listed(&self, count: u32) -> Result<Vec<u32>, Error> {
        let all = self.pages(count, "page")?;
        Ok(match self {
            Self::Pages(ranges) => ranges.iter().flat_map(|&(first, last)| first..=last.min(count)).collect(),
            _ => all.into_iter().collect(),
        })
    }

    /// The chosen ones of `count` pages, in order and once each. `noun` is "page" or "slide".
    pub(crate) fn pages(&self, count: u32, noun: &str) -> Result<BTreeSet<u32>, Error> {
        let Self::Pages(ranges) = self else { return Ok((1..=count).collect()) };
        let refuse =
            |cause: String| Error::bad_selection(format!("{cause} Choose {noun}s from 1 to {count}."));
        if ranges.is_empty() {
            return Err(refuse(format!("No {noun} was chosen.")));
        }
        let mut pages = BTreeSet::new();
        for &(first, last) in ranges {
            if !(1..=count).contains(&first) {
                return Err(refuse(format!("This document has no {noun} {first}.")));
            }
            if last < first {
                return Err(refuse(format!("The range {first}-{last} runs backwards.")));
            }
            pages.extend(first..=last.min(count));
        }
        Ok(pages)
    }
}
