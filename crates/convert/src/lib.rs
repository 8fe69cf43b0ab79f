//! Document bytes in, Markdown out. Nothing here touches a file or the network.
//!
//! Start at [`convert`]. It tells the format from the content and hands the bytes to that format's
//! reader. Every reader writes through `markdown::Writer`, so all formats come out in one style and
//! with an outline. [`records`] reads a table as typed rows, and [`summarize`] totals a column of one.
//!
//! Whatever is missing or doubtful is said in the Markdown itself, as `[Note: ...]`.

pub mod address;
mod binary;
pub mod date;
mod error;
mod format;
mod forms;
mod html;
mod look;
mod mail;
mod markdown;
mod nearest;
pub mod number;
mod office;
mod package;
mod paper;
mod pdf;
pub mod picture;
pub mod region;
mod rewrite;
pub mod scan;
mod selection;
mod sheet;
mod symbols;
pub mod text;
mod zip_headers;

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

pub use error::survive;
pub use error::{Error, ErrorKind};
pub use format::{Format, is_document, is_markup};
pub use forms::tick_called;
pub use mail::attachments;
use markdown::Writer;
pub use markdown::inline::shorten;
pub use nearest::{NearestMiss, nearest_passage};
pub use number::Decimal;
pub use paper::Paper;
pub use pdf::{export_pages, field_labels, render_page};
pub use picture::Picture;
pub use rewrite::inside;
pub use selection::Selection;
pub use sheet::records;
pub use sheet::totals::{Figures, Group, LeftOut, Skipped, SummaryRequest, Totals, summarize};
pub use {
    package::{Package, attribute, elements, relationship_id, relationships_part},
    sheet::{calculation, detect_dialect, is_well_quoted, shown_number},
};

/// Part of the cache key and of each file's stamp in the index. Raise it whenever the same bytes may give different Markdown.
pub const VERSION: u32 = 7;

/// What is known of a document besides its bytes, and which part of it is wanted.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Request {
    /// The format its extension or media type names. The content wins when they disagree.
    pub hint: Option<Format>,
    /// The character set a web server declared.
    pub charset: Option<String>,
    /// Where it came from, which makes relative links absolute.
    pub url: Option<String>,
    /// Opens a locked PDF.
    pub password: Option<String>,
    pub selection: Selection,
    /// What was recognised on pages that are pictures, by their numbers.
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    pub scans: BTreeMap<u32, scan::Scan>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Converted {
    pub markdown: String,
    pub summary: Summary,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Summary {
    pub format: Format,
    /// False only when [`Selection::Opening`] stopped early.
    pub complete: bool,
    /// Pages or slides in the whole document.
    pub pages: Option<u32>,
    /// Those of the converted pages that can only be looked at, with [`render_page`].
    pub pages_without_text: Vec<u32>,
    /// The pages on which text recognition may find more, and for which the request had no scan.
    #[serde(default)]
    pub unread_scans: Vec<u32>,
    /// The pages whose text is from a scan.
    #[serde(default)]
    pub recognised_pages: Vec<u32>,
    /// The pages with text that could not be recognised.
    #[serde(default)]
    pub illegible_pages: Vec<u32>,
    /// Every page, slide, sheet and heading of the Markdown, in order.
    pub outline: Vec<Section>,
    /// The bytes of the Markdown that are not the document's own: page markers and notes, in order.
    #[serde(default)]
    pub asides: Vec<std::ops::Range<u64>>,
    /// The notes that hold for every part of the document, as the Markdown spells them.
    #[serde(default)]
    pub notices: Vec<String>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Section {
    pub kind: SectionKind,
    /// "Page 3", "Page 3 (printed iii)", "Slide 2", a sheet's name or a heading's text.
    pub label: String,
    /// Of a page or slide, from 1.
    #[serde(default)]
    pub number: Option<u32>,
    /// 1 to 6 for a heading, otherwise 0.
    pub level: u8,
    /// The byte of the Markdown at which it starts.
    pub offset: u64,
    /// A sheet's last filled row and column.
    pub size: Option<(u32, u32)>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum SectionKind {
    Page,
    Slide,
    Sheet,
    Heading,
}

/// Converts the part of a document that `request` selects.
pub fn convert(bytes: &[u8], request: &Request) -> Result<Converted, Error> {
    convert_nested(bytes, request, 0)
}

/// Like [`convert`], telling `progress` how many of a PDF's chosen pages are done, and of how many.
pub fn convert_with_progress(
    bytes: &[u8],
    request: &Request,
    progress: &dyn Fn(u64, u64),
) -> Result<Converted, Error> {
    write_any(bytes, request, 0, progress)
}

/// `depth` counts the mails and documents that this one is inside.
fn convert_nested(bytes: &[u8], request: &Request, depth: u8) -> Result<Converted, Error> {
    write_any(bytes, request, depth, &|_, _| ())
}

fn write_any(
    bytes: &[u8],
    request: &Request,
    depth: u8,
    progress: &dyn Fn(u64, u64),
) -> Result<Converted, Error> {
    let bytes = &*zip_headers::mended(bytes);
    let format = if request.hint == Some(Format::Picture) {
        Format::Picture
    } else {
        format::detect(bytes, request.hint)?
    };
    request.selection.check_applies_to(format)?;
    let mut out = Writer::new(format);
    let read = || match format {
        Format::Pdf => pdf::write(bytes, request, &mut out, progress),
        Format::Pptx => office::write_slides(bytes, &request.selection, &mut out),
        Format::Docx | Format::Doc | Format::Odt | Format::Rtf | Format::Epub | Format::Ppt | Format::Odp => {
            office::write_text(bytes, format, depth, request.selection == Selection::Revisions, &mut out)
        }
        Format::Xlsx | Format::Xls | Format::Xlsb | Format::Ods => {
            sheet::write_workbook(bytes, format, &request.selection, &mut out)
        }
        Format::Csv | Format::Tsv => sheet::write_delimited(bytes, format, request, &mut out),
        Format::Picture => scan::write_picture(bytes, request, &mut out),
        Format::Html => html::write(bytes, request, &mut out),
        Format::Eml | Format::Msg => mail::write(bytes, format, depth, &mut out),
    };
    error::survive(read).unwrap_or_else(|| Err(Error::damaged(format)))?;
    Ok(out.finish())
}
