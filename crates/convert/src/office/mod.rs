//! Text documents and presentations. `anydoc` reads the body; the modules here add what it leaves out,
//! and hand it a copy of the file without what it would misread.

mod body;
mod chart;
mod doc;
mod docx;
pub mod drawing_text;
mod embedded;
mod fields;
pub mod odf;
mod ppt;
mod rtf;
mod slides;

use anydoc::ConvertError;
use anydoc::model::Document;
pub use slides::write as write_slides;

use self::body::Body;
use self::embedded::Embedded;
use crate::markdown::{Block, POSSIBLY_INCOMPLETE, Writer, inline};
use crate::package::Package;
use crate::{Error, ErrorKind, Format, html, symbols, text};

/// A longer line of styles, each the child of the next, loops.
const MAX_ANCESTORS: usize = 30;
const TRACKED_CHANGES: &str = "This document has tracked changes. It is shown as if they were all accepted.";
const TRACKED_CHANGES_OF_WORD: &str = "This document has tracked changes. It is shown as if they were all accepted. To see who changed what, call read_file with revisions: true.";

/// What stands around a document's body. Texts are plain.
#[derive(Default)]
struct Margins {
    headers: Vec<String>,
    footers: Vec<String>,
    text_boxes: Vec<String>,
    comments: Vec<Block>,
    /// What holds for the whole document.
    notes: Vec<String>,
    tracks_changes: bool,
    damaged: bool,
}

/// `depth` counts the mails and documents that this one is inside.
pub fn write_text(
    bytes: &[u8],
    format: Format,
    depth: u8,
    shows_revisions: bool,
    out: &mut Writer,
) -> Result<(), Error> {
    let mut package = match format {
        Format::Doc | Format::Ppt | Format::Rtf => None,
        _ => Some(Package::open(bytes, format)?),
    };
    let mut body = Body::default();
    body.embedded = Embedded::new(depth);
    let revisions = package.as_mut().filter(|_| shows_revisions).map(docx::show_revisions);
    let (prepared, margins) = prepare(bytes, format, package.as_mut(), &mut body);
    let blocks = match (read(prepared.as_deref().unwrap_or(bytes), format), &mut package) {
        (Ok(document), _) => body.with_notes(&document),
        (Err(error), Some(package)) if format == Format::Docx && error.kind == ErrorKind::TooLarge => {
            docx::plain_body(package).ok_or(error)?
        }
        (Err(error), _) => return Err(error),
    };
    let is_damaged = margins.damaged || package.is_some_and(|package| package.damaged);
    let notices = [
        is_damaged.then_some(POSSIBLY_INCOMPLETE),
        match (revisions, format) {
            (Some(false), _) => Some("This document has no tracked changes."),
            _ if revisions.is_some() || !margins.tracks_changes => None,
            (_, Format::Docx) => Some(TRACKED_CHANGES_OF_WORD),
            _ => Some(TRACKED_CHANGES),
        },
        body.unknown_signs(),
    ];
    for notice in notices.into_iter().flatten().chain(margins.notes.iter().map(String::as_str)) {
        out.notice(notice, true);
    }
    out.blocks(&labelled("Page header", &margins.headers, &body.embedded));
    out.blocks(&blocks);
    out.blocks(&labelled("Text box", &margins.text_boxes, &body.embedded));
    out.blocks(&labelled("Page footer", &margins.footers, &body.embedded));
    out.blocks(&margins.comments);
    out.blocks(&body.embedded.rest());
    Ok(())
}

/// The copy for `anydoc`, if it needs one, and what it will leave out.
fn prepare(
    bytes: &[u8],
    format: Format,
    package: Option<&mut Package>,
    body: &mut Body,
) -> (Option<Vec<u8>>, Margins) {
    let embedded = &mut body.embedded;
    match (format, package) {
        (Format::Docx, Some(package)) => {
            let main = package.main_part();
            chart::prepare(package, &main);
            let tracks_changes = docx::prepare(package, embedded);
            (package.copy(&[]), Margins { tracks_changes, ..docx::margins(package) })
        }
        (Format::Odt | Format::Odp, Some(package)) => {
            let margins = odf::prepare(package, embedded);
            (package.copy(&[]), margins)
        }
        (_, Some(book)) => {
            mark_chapters(book);
            (book.copy(&[]), Margins::default())
        }
        (Format::Doc, _) => {
            let (copy, tracks_changes) = doc::prepare(bytes, embedded).unzip();
            let margins = doc::margins(copy.as_deref().unwrap_or(bytes)).unwrap_or_default();
            (copy, Margins { tracks_changes: tracks_changes == Some(true), ..margins })
        }
        (Format::Rtf, _) => {
            let copy = rtf::prepare(bytes, embedded);
            let margins = rtf::margins(&copy);
            (Some(copy), margins)
        }
        _ => {
            let ppt::Extras { paragraphs, notes } = ppt::extras(bytes).unwrap_or_default();
            body.substitutes = paragraphs;
            (None, Margins { notes, ..Margins::default() })
        }
    }
}

fn mark_chapters(book: &mut Package) {
    let sheets = book.parts_ending(&[".css"]).into_iter().filter_map(|part| book.bytes(&part));
    let css: String = sheets.map(|sheet| text::decode(&sheet, None).into_owned()).collect();
    // A chapter that is not strict XML is still read, as it stands.
    let was_damaged = book.damaged;
    for part in book.parts_ending(&["html", ".htm"]) {
        book.rewrite(&part, |root, edits| html::looks::mark_xml(root, &css, edits));
    }
    book.damaged = was_damaged;
}

/// The body of an RTF text, which is also how Outlook stores mail.
pub fn rtf_blocks(bytes: &[u8]) -> Option<Vec<Block>> {
    let mut body = Body::default();
    let document = read(&rtf::prepare(bytes, &mut body.embedded), Format::Rtf).ok()?;
    Some(body.with_notes(&document))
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
fn labelled(label: &str, texts: &[String], embedded: &Embedded) -> Vec<Block> {
    let (mut seen, mut blocks) = (std::collections::HashSet::new(), Vec::new());
    let is_page_number = |text: &str| {
        let numbers: Vec<&str> =
            text.split(|c: char| !c.is_numeric()).filter(|part| !part.is_empty()).collect();
        label.starts_with("Page")
            && text.len() < 8
            && text.chars().all(|c| c.is_numeric() || " -–/|[]".contains(c))
            && numbers.iter().all(|number| number.len() < 3)
    };
    for text in texts {
        let mut text = inline::text(text).into_owned();
        let inside = embedded.take(&mut text);
        let text = inline::tidy(&symbols::mark_unknown(&text).unwrap_or(text));
        if !text.is_empty() && !is_page_number(&text) && seen.insert(text.clone()) {
            blocks.push(Block::Paragraph(format!("{label}: {text}")));
        }
        blocks.extend(inside);
    }
    blocks
}
