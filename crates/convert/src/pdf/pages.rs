//! Lays out the pages of an open PDF, on as many cores as there are.

use std::collections::BTreeMap;
use std::rc::Rc;
use std::sync::mpsc;
use std::thread;

use super::drawing::Fonts;
use super::file::File;
use super::furniture::{Margins, Neighbourhood, REACH};
use super::headings::{Body, Census};
use super::layout::{self, Part};
use super::sheet::{Doubts, Sheet};
use crate::error;
use crate::markdown::Block;

/// Each thread opens the fonts anew and reads the pages around its own, which fewer pages do not repay.
const PAGES_PER_THREAD: usize = 24;

#[derive(Default)]
pub struct Page {
    pub parts: Vec<Part>,
    pub annotations: Vec<Block>,
    pub doubts: Doubts,
    pub follows_textless_page: bool,
}

#[derive(Default)]
struct Read {
    sheet: Sheet,
    margins: Margins,
    census: Census,
}

pub struct Pages<'a> {
    file: &'a File,
    fonts: Fonts<'a>,
    /// The pages around the one last laid out.
    recent: BTreeMap<u32, Rc<Read>>,
}

impl<'a> Pages<'a> {
    pub fn new(file: &'a File) -> Self {
        Self { file, fonts: Fonts::default(), recent: BTreeMap::new() }
    }

    pub fn lay_out(&mut self, number: u32) -> Page {
        self.recent.retain(|kept, _| kept.abs_diff(number) <= REACH);
        let page_count = self.file.page_count();
        let own = self.read(number);
        let near = (number.saturating_sub(REACH).max(1)..=page_count.min(number + REACH))
            .filter(|near| *near != number);
        let others: Vec<(u32, Rc<Read>)> = near.map(|near| (near, self.read(near))).collect();
        let lay_out = || {
            let margins = others.iter().map(|(near, read)| (*near, &read.margins)).collect();
            let neighbourhood =
                Neighbourhood { number, page_count, label: self.file.label(number), others: margins };
            let [top, bottom] =
                [&own.margins.top, &own.margins.bottom].map(|lines| match own.sheet.phrases.is_empty() {
                    // Pages that hold nothing else are alike on purpose.
                    true => lines.iter().flat_map(|line| line.phrases.clone()).collect(),
                    false => neighbourhood.kept(lines),
                });
            let body = Body::new(&own.census, others.iter().map(|(_, read)| &read.census));
            Page {
                parts: layout::lay_out(&own.sheet, top, bottom, &body),
                annotations: own.sheet.annotations.clone(),
                doubts: own.sheet.doubts,
                follows_textless_page: others
                    .iter()
                    .any(|(near, read)| near + 1 == number && read.census.is_empty()),
            }
        };
        error::survive(lay_out).unwrap_or_default()
    }

    fn read(&mut self, number: u32) -> Rc<Read> {
        let Self { file, fonts, recent } = self;
        let read = || {
            let mut sheet = Sheet::read(file, file.page(number)?, fonts);
            Some(Read { census: Census::new(&sheet.phrases), margins: Margins::take(&mut sheet), sheet })
        };
        recent
            .entry(number)
            .or_insert_with(|| Rc::new(error::survive(read).flatten().unwrap_or_default()))
            .clone()
    }

    /// Calls `progress` with how many are done.
    pub fn lay_out_all(&mut self, numbers: &[u32], progress: &dyn Fn(u64)) -> Vec<Page> {
        let cores = if numbers.len() < 2 * PAGES_PER_THREAD {
            1
        } else {
            thread::available_parallelism().map_or(1, usize::from)
        };
        let share = numbers.len().div_ceil(cores).max(PAGES_PER_THREAD);
        let (own, rest) = numbers.split_at(share.min(numbers.len()));
        let (file, mut pages) = (self.file, BTreeMap::new());
        thread::scope(|scope| {
            let (sender, receiver) = mpsc::channel();
            for numbers in rest.chunks(share) {
                let sender = sender.clone();
                scope.spawn(move || {
                    let mut pages = Pages::new(file);
                    numbers.iter().try_for_each(|&number| sender.send((number, pages.lay_out(number))).ok())
                });
            }
            drop(sender);
            for &number in own {
                progress(pages.len() as u64);
                pages.insert(number, self.lay_out(number));
                pages.extend(receiver.try_iter());
            }
            for (number, page) in receiver {
                progress(pages.len() as u64);
                pages.insert(number, page);
            }
        });
        pages.into_values().collect()
    }
}
