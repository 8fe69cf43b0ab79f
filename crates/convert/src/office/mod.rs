//! Text documents and presentations. `anydoc` reads the body; the modules here add what it leaves out,
//! and hand it a copy of the file without what it would misread.

mod body;
mod doc;
mod docx;
mod odt;
mod rtf;
mod slides;

use anydoc::ConvertError;
use anydoc::model::Document;
pub use slides::write as write_slides;

use crate::markdown::{Block, Writer, inline};
use crate::package::Package;
use crate::{Error, ErrorKind, Format};

/// How much of the passage a comment is attached to is quoted.
const QUOTED_CHARS: usize = 80;

/// What stands around a document's body. Texts are plain.
#[derive(Default)]
struct Margins {
    headers: Vec<String>,
    footers: Vec<String>,
    text_boxes: Vec<String>,
    comments: Vec<Block>,
    tracks_changes: bool,
    damaged: bool,
}

pub fn write_text(bytes: &[u8], format: Format, out: &mut Writer) -> Result<(), Error> {
    let mut package = match format {
        Format::Doc | Format::Ppt | Format::Rtf => None,
        _ => Some(Package::open(bytes, format)?),
    };
    let mut had_deletions = false;
    let prepared = match (format, &mut package) {
        (Format::Odt, Some(package)) => odt::prepare(package).or_else(|| package.copy(&[])),
        (_, Some(package)) => package.copy(&[]),
        (Format::Doc, _) => doc::prepare(bytes).map(|(copy, deletions)| {
            had_deletions = deletions;
            copy
        }),
        (Format::Rtf, _) => Some(rtf::prepare(bytes)),
        _ => None,
    };
    let body = match (read(prepared.as_deref().unwrap_or(bytes), format), &mut package) {
        (Ok(document), _) => body::with_notes(&document),
        (Err(error), Some(package)) if format == Format::Docx && error.kind == ErrorKind::TooLarge => {
            docx::plain_body(package).ok_or(error)?
        }
        (Err(error), _) => return Err(error),
    };
    let margins = match (format, &mut package) {
        (Format::Docx, Some(package)) => docx::margins(package),
        (Format::Odt | Format::Odp, Some(package)) => odt::margins(package),
        (Format::Doc, _) => doc::margins(prepared.as_deref().unwrap_or(bytes)).unwrap_or_default(),
        (Format::Rtf, _) => rtf::margins(bytes),
        _ => Margins::default(),
    };
    if margins.damaged || package.is_some_and(|package| package.damaged) {
        out.blocks(&[Block::possibly_incomplete()]);
    }
    if margins.tracks_changes || had_deletions {
        out.note("This document has tracked changes. It is shown as if they were all accepted.");
    }
    out.blocks(&labelled("Page header", &margins.headers));
    out.blocks(&body);
    out.blocks(&labelled("Text box", &margins.text_boxes));
    out.blocks(&labelled("Page footer", &margins.footers));
    out.blocks(&margins.comments);
    Ok(())
}

/// The body of an RTF text, which is also how Outlook stores mail.
pub fn rtf_blocks(bytes: &[u8]) -> Option<Vec<Block>> {
    read(bytes, Format::Rtf).ok().map(|document| body::with_notes(&document))
}

fn read(bytes: &[u8], format: Format) -> Result<Document, Error> {
    let reader = match format {
        Format::Doc => anydoc::Format::Doc,
        Format::Odt => anydoc::Format::Odt,
        Format::Odp => anydoc::Format::Odp,
        Format::Rtf => anydoc::Format::Rtf,
        Format::Epub => anydoc::Format::Epub,
        Format::Ppt => anydoc::Format::Ppt,
        Format::Pptx => anydoc::Format::Pptx,
        _ => anydoc::Format::Docx,
    };
    anydoc::to_document(bytes, reader).map_err(|error| match error {
        ConvertError::Encrypted => Error::encrypted(),
        ConvertError::ResourceLimit { .. } => Error::too_large("it holds more than can be laid out at once"),
        _ => Error::damaged(format),
    })
}

/// Each different text once, leaving out those that are only a page number.
fn labelled(label: &str, texts: &[String]) -> Vec<Block> {
    let mut seen = std::collections::HashSet::new();
    let is_page_number =
        |text: &str| label.starts_with("Page") && text.len() < 8 && !text.contains(char::is_alphabetic);
    texts
        .iter()
        .map(|text| inline::tidy(&inline::text(text)))
        .filter(|text| !text.is_empty() && !is_page_number(text) && seen.insert(text.clone()))
        .map(|text| Block::Paragraph(format!("{label}: {text}")))
        .collect()
}

fn quoted(passage: &str) -> String {
    match inline::shorten(passage, QUOTED_CHARS) {
        passage if passage.is_empty() => passage,
        passage => format!("“{passage}”"),
    }
}
