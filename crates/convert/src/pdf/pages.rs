//! An open PDF, whose pages are laid out when first needed by whichever reader does best.

use std::collections::BTreeMap;
use std::rc::Rc;

use super::first_reader::FirstReader;
use super::objects::Objects;
use super::other_readers::OtherReaders;
use super::{furniture, verdict};
use crate::markdown::Block;
use crate::{Error, ErrorKind, Format};

#[derive(Default)]
pub struct Page {
    pub blocks: Vec<Block>,
    pub has_graphics: bool,
    /// A picture fills the page, and there is little text beside it.
    pub mostly_picture: bool,
    /// Some text is known to be missing or garbled.
    pub doubtful: bool,
    /// The layout is of a kind that the first reader often gets wrong.
    pub intricate: bool,
}

pub struct Pages<'a> {
    pub count: u32,
    pub damaged: bool,
    first: Option<FirstReader>,
    others: OtherReaders<'a>,
    objects: Option<Objects>,
    recent: BTreeMap<u32, Rc<Page>>,
}

impl<'a> Pages<'a> {
    pub fn open(bytes: &'a [u8], password: Option<&'a str>) -> Result<Self, Error> {
        let objects = Objects::open(bytes, password);
        let first = FirstReader::open(bytes, password);
        let mut others = OtherReaders::new(bytes, password);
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
        let is_lost = |page: Rc<Page>| page.blocks.is_empty() && !page.has_graphics;
        if damaged && (1..=count).all(|number| is_lost(pages.read(number))) {
            return Err(Error::damaged(Format::Pdf));
        }
        Ok(pages)
    }

    pub fn read(&mut self, number: u32) -> Rc<Page> {
        if let Some(page) = self.recent.get(&number) {
            return page.clone();
        }
        let page = Rc::new(self.lay_out(number));
        self.recent.retain(|kept, _| kept.abs_diff(number) <= 2 * furniture::REACH);
        self.recent.insert(number, page.clone());
        page
    }

    /// A page's blocks without its running header and footer.
    pub fn without_furniture(&mut self, number: u32) -> Vec<Block> {
        let near = number.saturating_sub(furniture::REACH).max(1)..=self.count.min(number + furniture::REACH);
        let neighbours: Vec<_> =
            near.filter(|near| *near != number).map(|near| (near, self.read(near))).collect();
        let neighbours: Vec<_> =
            neighbours.iter().map(|(near, page)| (*near, page.blocks.as_slice())).collect();
        furniture::strip(number, &self.read(number).blocks, &neighbours)
    }

    pub fn printed_number(&self, number: u32) -> Option<String> {
        self.objects.as_ref()?.label(number).filter(|label| *label != number.to_string())
    }

    pub fn annotations(&self, number: u32) -> Vec<Block> {
        self.objects.as_ref().map(|objects| objects.annotations(number)).unwrap_or_default()
    }

    fn lay_out(&mut self, number: u32) -> Page {
        let first = self.first.as_ref().and_then(|first| first.page(number));
        let mut page = first.unwrap_or(Page { doubtful: true, ..Page::default() });
        page.doubtful |= verdict::is_garbled(&page.blocks);
        if page.doubtful {
            let is_better = |blocks: &Vec<Block>| verdict::recovers_text(&page.blocks, blocks);
            let rescued = self.others.laid_out(number).filter(is_better);
            if let Some(blocks) = rescued.or_else(|| self.others.plain(number).filter(is_better)) {
                return Page { blocks, doubtful: false, ..page };
            }
            if verdict::is_garbled(&page.blocks) {
                page.blocks.clear();
            }
        }
        page
    }
}
