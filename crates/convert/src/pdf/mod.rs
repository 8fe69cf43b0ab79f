//! PDF, page by page.
//!
//! A page goes from what it draws (`drawing`) to words and phrases (`text`), which make its `sheet`. Its
//! `furniture` is dropped, and `layout` finds its `tables`, `columns` and `prose`.
//!
//! Invariant: a page's Markdown depends on the document and the page's number alone, never on which
//! other pages were asked for. That is what makes parts join up to exactly the whole.

mod annotations;
mod columns;
mod drawing;
mod fields;
mod file;
mod furniture;
mod headings;
mod layout;
mod pages;
mod prose;
mod recognised;
mod render;
mod sheet;
mod tables;
mod text;

pub use recognised::lay_out_scan;
pub use render::{draw_to_read, export_pages, render_page};

use self::file::File;
use self::layout::Part;
use self::pages::{Page, Pages};
use self::sheet::Loss;
use self::tables::Carried;
use crate::markdown::{Block, POSSIBLY_INCOMPLETE, Writer, flatten};
use crate::scan::{self, Scan};
use crate::{Error, Format, Request, SectionKind, Selection};

/// A scan with only a stamp or a caption as text has fewer bytes of it than this.
const LITTLE_TEXT: usize = 200;

pub fn write(
    bytes: &[u8],
    request: &Request,
    out: &mut Writer,
    progress: &dyn Fn(u64, u64),
) -> Result<(), Error> {
    let file = File::open(bytes, request.password.as_deref())?;
    let (count, mut pages) = (file.page_count(), Pages::new(&file));
    let is_lost = |page: Page| page.parts.is_empty() && !page.doubts.has_graphics;
    if file.is_damaged() && (1..=count).all(|number| is_lost(pages.lay_out(number))) {
        return Err(Error::damaged(Format::Pdf));
    }
    out.summary.pages = Some(count);
    let chosen = Vec::from_iter(request.selection.pages(count, "page")?);
    let opening = if let Selection::Opening { bytes } = request.selection { Some(bytes) } else { None };
    let ahead = if opening.is_some() { &[] } else { &chosen[..] };
    let mut laid_out = pages.lay_out_all(ahead, &|done| progress(done, chosen.len() as u64)).into_iter();
    let mut carried = Carried::default();
    for &number in &chosen {
        if number > 1 && opening.is_some_and(|bytes| out.written() >= bytes) {
            out.summary.complete = false;
            break;
        }
        let mut page = laid_out.next().unwrap_or_else(|| pages.lay_out(number));
        carried.give_header(number, &mut page.parts, |earlier| pages.lay_out(earlier).parts);
        write_page(&file, number, page, request.scans.get(&number), out);
    }
    Ok(())
}

/// The last part of each form field's name, with the words printed beside it, as reading shows them.
pub fn field_labels(bytes: &[u8]) -> Vec<(String, String)> {
    let read = || {
        let (file, mut labels) = (File::open(bytes, None).ok()?, Vec::new());
        let mut fonts = drawing::Fonts::default();
        for page in (1..=file.page_count()).filter_map(|number| file.page(number)) {
            if page.raw().contains_key("Annots") {
                labels.extend(sheet::Sheet::read(&file, page, &mut fonts).field_labels);
            }
        }
        Some(labels)
    };
    crate::survive(read).flatten().unwrap_or_default()
}

fn write_page(file: &File, number: u32, mut page: Page, scan: Option<&Scan>, out: &mut Writer) {
    let label = match file.label(number).filter(|label| *label != number.to_string()) {
        Some(printed) => format!("Page {number} (printed {printed})"),
        None => format!("Page {number}"),
    };
    let is_first = out.written() == 0;
    out.marker(SectionKind::Page, number, label);
    if is_first && file.is_damaged() {
        out.notice(POSSIBLY_INCOMPLETE, number == 1);
    }
    if number == 1 {
        file.notes().into_iter().for_each(|note| out.note(note));
    }

    let mut blocks: Vec<Block> = std::mem::take(&mut page.parts).into_iter().map(Part::block).collect();
    let doubts = page.doubts;
    let is_mostly_picture =
        !doubts.is_recognised && doubts.picture_share > 0.7 && flatten(&blocks).len() < LITTLE_TEXT;
    let is_blank = !doubts.has_graphics && doubts.loss == Loss::None;
    out.summary.pages_without_text.extend(blocks.is_empty().then_some(number));
    out.summary
        .unread_scans
        .extend(((blocks.is_empty() && !is_blank || is_mostly_picture) && scan.is_none()).then_some(number));
    // A picture with only a caption says no more than the page's own text, which is surer.
    let adds_words = |scan: &&Scan| {
        scan.lines.iter().map(|line| line.text.len()).sum::<usize>() * 2 >= flatten(&blocks).len() * 3
            || scan.doubt.is_some()
    };
    if let Some(recognised) = scan.filter(adds_words).and_then(|scan| scan::write_notes(scan, number, out)) {
        blocks = recognised;
    } else if blocks.is_empty() {
        out.note(no_text_note(&page, number));
    } else if doubts.is_recognised {
        out.note(scan::RECOGNISED);
        out.summary.recognised_pages.push(number);
    } else if doubts.loss == Loss::Text {
        out.note("Part of this page's text could not be read. A picture of the page shows it all.");
    } else if is_mostly_picture {
        out.note("This page is mostly a picture or scan. A picture of the page shows what is not text.");
    } else if doubts.loss == Loss::Symbols {
        out.note("Some characters on this page may be missing or wrong. A picture of the page shows them.");
    }
    if doubts.has_hidden_text {
        out.note("This page has hidden text, which nobody sees on it. That is left out.");
    }
    blocks.append(&mut page.annotations);
    out.blocks(&blocks);
}

fn no_text_note(page: &Page, number: u32) -> String {
    let rest = match page.doubts.loss {
        Loss::Text | Loss::Symbols => " that can be read. A picture of the page shows it.",
        Loss::None if page.follows_textless_page => " either.",
        Loss::None if page.doubts.has_graphics => {
            ": it is a scan or a picture. A picture of the page shows it."
        }
        Loss::None => ", and may be blank.",
    };
    format!("Page {number} has no text{rest}")
}
