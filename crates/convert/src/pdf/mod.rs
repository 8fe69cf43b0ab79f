//! PDF, page by page.
//!
//! Invariant: a page's Markdown depends on the document and the page's number alone, never on which
//! other pages were asked for. That is what makes parts join up to exactly the whole.

mod first_reader;
mod furniture;
mod grids;
mod inspected;
mod lines;
mod margins;
mod objects;
mod other_readers;
mod pages;
mod paragraphs;
mod render;
mod tables;
mod verdict;
mod words;

pub use render::render_page;

use self::pages::{Loss, Page, Pages};
use crate::markdown::{Block, Writer};
use crate::{Error, Request, SectionKind, Selection};

pub fn write(
    bytes: &[u8],
    request: &Request,
    out: &mut Writer,
    progress: &dyn Fn(u64, u64),
) -> Result<(), Error> {
    let mut pages = Pages::open(bytes, request.password.as_deref())?;
    out.summary.pages = Some(pages.count);
    let chosen = request.selection.pages(pages.count, "page")?;
    for (done, &number) in (0..).zip(&chosen) {
        progress(done, chosen.len() as u64);
        if let Selection::Opening { bytes } = request.selection
            && number > 1
            && out.written() >= bytes
        {
            out.summary.complete = false;
            break;
        }
        write_page(&mut pages, number, out);
    }
    Ok(())
}

fn write_page(pages: &mut Pages, number: u32, out: &mut Writer) {
    let label = match pages.printed_number(number) {
        Some(printed) => format!("Page {number} (printed {printed})"),
        None => format!("Page {number}"),
    };
    out.marker(SectionKind::Page, number, label);
    if number == 1 && pages.damaged {
        out.blocks(&[Block::possibly_incomplete()]);
    }
    let mut page = pages.read(number);
    let mut annotations = pages.annotations(number);
    if page.blocks.is_empty() {
        out.summary.pages_without_text.push(number);
        let continues_scan = number > 1 && pages.lines(number - 1).is_empty();
        out.note(no_text_note(&page, number, continues_scan));
    } else if page.loss == Loss::Text {
        out.note("Part of this page's text could not be read. A picture of the page shows it all.");
    } else if page.mostly_picture {
        out.note("This page is mostly a picture or scan. A picture of the page shows what is not text.");
    } else if page.loss == Loss::Symbols {
        out.note("Some characters on this page may be missing.");
    }
    page.blocks.append(&mut annotations);
    out.blocks(&page.blocks);
}

fn no_text_note(page: &Page, number: u32, continues_scan: bool) -> String {
    let rest = match page.loss {
        Loss::Text | Loss::Symbols => " that can be read. A picture of the page shows it.",
        Loss::None if continues_scan => " either.",
        Loss::None if page.has_graphics => ": it is a scan or a picture. A picture of the page shows it.",
        Loss::None => ", and may be blank.",
    };
    format!("Page {number} has no text{rest}")
}
