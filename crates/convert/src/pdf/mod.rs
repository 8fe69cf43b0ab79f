//! PDF, page by page.
//!
//! Invariant: a page's Markdown depends on the document and the page's number alone, never on which
//! other pages were asked for. That is what makes parts join up to exactly the whole.

mod first_reader;
mod furniture;
mod objects;
mod other_readers;
mod pages;
mod render;
mod verdict;

pub use render::render_page;

use self::pages::Pages;
use crate::markdown::{Block, Writer};
use crate::{Error, Request, SectionKind, Selection};

pub fn write(bytes: &[u8], request: &Request, out: &mut Writer) -> Result<(), Error> {
    let mut pages = Pages::open(bytes, request.password.as_deref())?;
    out.summary.pages = Some(pages.count);
    for number in request.selection.pages(pages.count, "page")? {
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
    out.marker(SectionKind::Page, label);
    if number == 1 && pages.damaged {
        out.blocks(&[Block::possibly_incomplete()]);
    }
    let page = pages.read(number);
    let mut annotations = pages.annotations(number);
    if page.blocks.is_empty() {
        out.summary.pages_without_text.push(number);
        let continues_scan = number > 1 && pages.read(number - 1).blocks.is_empty();
        out.note(match (page.doubtful, continues_scan) {
            (true, _) => {
                format!("Page {number} has no text that can be read. Ask for it as a picture to see it.")
            }
            (false, true) => format!("Page {number} has no text either."),
            (false, false) if page.has_graphics => {
                format!(
                    "Page {number} has no text: it is a scan or a picture. Ask for it as a picture to see it."
                )
            }
            (false, false) => format!("Page {number} has no text, and may be blank."),
        });
    } else if page.doubtful {
        out.note("Some of this page's text could not be read. Ask for the page as a picture to see it all.");
    } else if page.mostly_picture {
        out.note("This page is mostly a picture or scan. Ask for it as a picture to see what is not text.");
    }
    let mut blocks = pages.without_furniture(number);
    blocks.append(&mut annotations);
    out.blocks(&blocks);
}
