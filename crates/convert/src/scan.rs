//! What text recognition found on a page, and the picture that it needs. The recognising is done elsewhere.

use image::RgbImage;
use serde::{Deserialize, Serialize};

use crate::markdown::{Block, Writer};
use crate::{Error, Request, SectionKind, pdf, picture};

pub(crate) const RECOGNISED: &str = "This text was recognised from a picture, so a letter or digit may be wrong. Check figures against the picture.";
const GAPS: &str = "Some lines could not be recognised. If they are in another alphabet, such as Cyrillic or Greek, its words in the other lines are nonsense too.";
/// Stands for a line that could not be read.
pub const UNREAD: &str = "[unreadable]";

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Scan {
    /// Of the picture, in pixels.
    pub size: [f32; 2],
    pub lines: Vec<Line>,
    pub doubt: Option<Doubt>,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub enum Doubt {
    /// Some lines could not be read.
    Gaps,
    Illegible,
    /// The page could not be opened.
    Failed,
}

/// A box with some room around the letters, in pixels from the picture's top left.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Line {
    pub text: String,
    pub centre: [f32; 2],
    /// The way that it reads, as a step of length 1.
    pub along: [f32; 2],
    pub width: f32,
    pub height: f32,
}

impl Scan {
    /// The way that most of it reads, as a step of length 1.
    pub fn direction(&self) -> [f32; 2] {
        let [x, y] = [0, 1].map(|axis| {
            self.lines.iter().map(|line| line.along[axis] * line.width * line.width).sum::<f32>()
        });
        let (sine, cosine) = y.atan2(x).sin_cos();
        [cosine, sine]
    }
}

impl Line {
    /// The place at these shares of its width and of its height, from where it starts at the top.
    pub fn point(&self, across: f32, down: f32) -> [f32; 2] {
        let ([x, y], [cosine, sine]) = (self.centre, self.along);
        let (across, down) = ((across - 0.5) * self.width, (down - 0.5) * self.height);
        [x + across * cosine - down * sine, y + across * sine + down * cosine]
    }

    pub fn upside_down(&self) -> Self {
        Self { along: self.along.map(|step| -step), ..self.clone() }
    }

    /// Its middle, at most so many times as wide as it is high.
    pub fn shortened(self, most: f32) -> Self {
        Self { width: self.width.min(most * self.height), ..self }
    }

    /// Where its letters' baseline starts and ends, and the size of their type.
    pub fn baseline(&self) -> ([f32; 2], [f32; 2], f32) {
        let margin = (0.25 * self.height / self.width).min(0.25);
        (self.point(margin, 0.72), self.point(1.0 - margin, 0.72), 0.75 * self.height)
    }
}

/// One page of a PDF or a picture, counted from 1.
pub fn picture_of(bytes: &[u8], page: u32, is_pdf: bool, password: Option<&str>) -> Result<RgbImage, Error> {
    if is_pdf { pdf::draw_to_read(bytes, page, password) } else { picture::page_to_read(bytes, page) }
}

/// Gives the page's blocks, if any text was recognised on it.
pub(crate) fn write_notes(scan: &Scan, page: u32, out: &mut Writer) -> Option<Vec<Block>> {
    match scan.doubt {
        Some(Doubt::Illegible) => out.note("The text of this scan could not be recognised. It is too unclear, or in an alphabet that Porchlight cannot read, such as Cyrillic, Greek, Arabic or Korean. Look at the picture."),
        Some(Doubt::Failed) => out.note("This scan could not be opened to recognise its text."),
        _ if scan.lines.is_empty() => return None,
        doubt => {
            out.note(if doubt.is_some() { format!("{RECOGNISED} {GAPS}") } else { RECOGNISED.to_owned() });
            out.summary.recognised_pages.push(page);
            out.summary.illegible_pages.extend(doubt.map(|_| page));
            return Some(pdf::lay_out_scan(scan));
        }
    }
    out.summary.illegible_pages.push(page);
    None
}

pub(crate) fn write_picture(bytes: &[u8], request: &Request, out: &mut Writer) -> Result<(), Error> {
    let count = picture::page_count(bytes);
    out.summary.pages = Some(count).filter(|count| *count > 1);
    for page in request.selection.pages(count, "page")? {
        if count > 1 {
            out.marker(SectionKind::Page, page, format!("Page {page}"));
        }
        let Some(scan) = request.scans.get(&page) else {
            out.summary.unread_scans.push(page);
            out.summary.pages_without_text.push(page);
            out.note("The text of this picture has not been recognised yet. Read it again shortly.");
            continue;
        };
        match write_notes(scan, page, out) {
            Some(blocks) => out.blocks(&blocks),
            None if scan.doubt.is_none() => out.note("No text was found in this picture."),
            None => {}
        }
    }
    Ok(())
}
