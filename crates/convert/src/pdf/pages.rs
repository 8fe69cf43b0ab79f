//! An open PDF, whose pages are laid out when first needed by whichever reader does best.

use std::collections::BTreeMap;
use std::rc::Rc;

use super::first_reader::FirstReader;
use super::furniture::{Neighbourhood, REACH};
use super::lines::Lines;
use super::objects::Objects;
use super::other_readers::OtherReaders;
use super::{grids, margins, paragraphs, tables, verdict, words};
use crate::markdown::Block;
use crate::{Error, ErrorKind, Format};

#[derive(Default)]
pub struct Page {
    pub blocks: Vec<Block>,
    pub has_graphics: bool,
    /// A picture fills the page, and there is little text beside it.
    pub mostly_picture: bool,
    pub loss: Loss,
}

/// What is known to be missing from a page.
#[derive(Clone, Copy, Default, PartialEq)]
pub enum Loss {
    None,
    Symbols,
    #[default]
    Text,
}

pub struct Pages<'a> {
    pub count: u32,
    pub damaged: bool,
    first: Option<FirstReader>,
    others: OtherReaders<'a>,
    objects: Option<Objects>,
    /// The lines of the pages around the one last read.
    recent: BTreeMap<u32, Rc<Lines>>,
}

impl<'a> Pages<'a> {
    pub fn open(bytes: &'a [u8], password: Option<&'a str>) -> Result<Self, Error> {
        let objects = Objects::open(bytes, password);
        let first = FirstReader::open(bytes, password);
        let others = OtherReaders::new(bytes, password);
        let count = match (&first, &objects) {
            (Ok(first), _) => first.page_count(),
            (_, Ok(objects)) => objects.page_count(),
            (Err(error), _) | (_, Err(error)) if error.kind != ErrorKind::Damaged => {
                return Err(error.clone());
            }
            _ => others.page_count().ok_or_else(|| Error::damaged(Format::Pdf))?,
        };
        let is_cut = memchr::memmem::rfind(&bytes[bytes.len().saturating_sub(4096)..], b"%%EOF").is_none();
        let damaged = is_cut || first.as_ref().map_or(objects.is_err(), FirstReader::was_repaired);
        let mut pages = Self {
            count,
            damaged,
            first: first.ok(),
            others,
            objects: objects.ok(),
            recent: BTreeMap::new(),
        };
        let is_lost = |page: Page| page.blocks.is_empty() && !page.has_graphics;
        if damaged && (1..=count).all(|number| is_lost(pages.read(number))) {
            return Err(Error::damaged(Format::Pdf));
        }
        Ok(pages)
    }

    pub fn read(&mut self, number: u32) -> Page {
        self.recent.retain(|kept, _| kept.abs_diff(number) <= REACH);
        let lines = self.lines(number);
        let mut page = self.lay_out(number, &lines);
        let near = number.saturating_sub(REACH).max(1)..=self.count.min(number + REACH);
        let others: Vec<_> =
            near.filter(|near| *near != number).map(|near| (near, self.lines(near))).collect();
        let others = others.iter().map(|(near, lines)| (*near, &**lines)).collect();
        Neighbourhood { number, page_count: self.count, lines: &lines, others }.strip(&mut page.blocks);
        words::mend(&mut page.blocks);
        paragraphs::restore_lines(&mut page.blocks, &lines);
        words::raise_digits(&mut page.blocks, &lines.raised);
        page
    }

    pub fn lines(&mut self, number: u32) -> Rc<Lines> {
        let find = || Rc::new(self.first.as_ref().and_then(|first| first.lines(number)).unwrap_or_default());
        self.recent.entry(number).or_insert_with(find).clone()
    }

    pub fn printed_number(&self, number: u32) -> Option<String> {
        self.objects.as_ref()?.label(number).filter(|label| *label != number.to_string())
    }

    pub fn annotations(&mut self, number: u32) -> Vec<Block> {
        let lines = self.lines(number);
        self.objects.as_ref().map(|objects| objects.annotations(number, &lines)).unwrap_or_default()
    }

    fn lay_out(&self, number: u32, lines: &Lines) -> Page {
        let mut page = self.first.as_ref().and_then(|first| first.page(number)).unwrap_or_default();
        if verdict::is_garbled(&page.blocks) {
            page = Page { blocks: Vec::new(), loss: Loss::Text, ..page };
        }
        if page.loss == Loss::Text {
            let is_better = |blocks: &Vec<Block>| verdict::recovers_text(&page.blocks, blocks);
            let rescued = self.others.laid_out(number).filter(is_better);
            if let Some(blocks) = rescued.or_else(|| self.others.plain(number).filter(is_better)) {
                return Page { blocks, loss: Loss::Symbols, mostly_picture: false, ..page };
            }
        }
        if let Some(fault) = verdict::fault(&page.blocks, lines)
            && let Some(blocks) = self.others.laid_out(number)
            && verdict::cures(fault, &page.blocks, &blocks, lines)
        {
            return Page { blocks, ..page };
        }
        if !page.blocks.is_empty() {
            margins::restore_digits(&mut page.blocks, lines);
        }
        tables::split_fused_cells(&mut page.blocks, lines);
        grids::restore(&mut page.blocks, lines);
        tables::free_titles(&mut page.blocks);
        page
    }
}
