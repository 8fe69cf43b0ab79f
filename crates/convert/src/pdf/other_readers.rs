//! The readers that get a page when the first has doubts: `pdf-inspector`, then `pdf-extract`.

use std::cell::LazyCell;
use std::collections::HashMap;
use std::ops::RangeInclusive;

use pdf_inspector::{MarkdownOptions, PdfOptions};

use crate::error;
use crate::markdown::{Block, inline};

type LoadPlain<'a> = Box<dyn FnOnce() -> Option<pdf_extract::Document> + 'a>;

pub struct OtherReaders<'a> {
    bytes: &'a [u8],
    password: Option<&'a str>,
    /// The Markdown of each page of the batches laid out so far, by each batch's first page.
    batches: HashMap<u32, HashMap<u32, String>>,
    plain: LazyCell<Option<pdf_extract::Document>, LoadPlain<'a>>,
}

impl<'a> OtherReaders<'a> {
    pub fn new(bytes: &'a [u8], password: Option<&'a str>) -> Self {
        let options = pdf_extract::LoadOptions { password: password.map(String::from), ..Default::default() };
        let load =
            move || error::survive(|| pdf_extract::Document::load_mem_with_options(bytes, options).ok())?;
        Self { bytes, password, batches: HashMap::new(), plain: LazyCell::new(Box::new(load)) }
    }

    pub fn page_count(&mut self) -> Option<u32> {
        let inspected = || error::survive(|| pdf_inspector::detect_pdf_mem(self.bytes).ok())?;
        let count = inspected()
            .map(|found| found.page_count)
            .or_else(|| Some(self.plain.as_ref()?.get_pages().len() as u32));
        count.filter(|count| *count > 0)
    }

    /// The page with headings, columns and tables, as `pdf-inspector` sees them.
    pub fn laid_out(&mut self, number: u32) -> Option<Vec<Block>> {
        let batch = batch_of(number);
        if !self.batches.contains_key(batch.start()) {
            self.batches.insert(*batch.start(), self.inspect(batch.clone()).unwrap_or_default());
        }
        self.batches.get(batch.start())?.get(&number).map(|markdown| parse(markdown))
    }

    /// The page's bare text.
    pub fn plain(&self, number: u32) -> Option<Vec<Block>> {
        let (document, mut text) = (self.plain.as_ref()?, String::new());
        let read = || {
            pdf_extract::output_doc_page(document, &mut pdf_extract::PlainTextOutput::new(&mut text), number)
        };
        error::survive(read)?.ok()?;
        Some(Block::paragraphs(&text))
    }

    fn inspect(&self, pages: RangeInclusive<u32>) -> Option<HashMap<u32, String>> {
        let mut options = PdfOptions::new().pages(pages).markdown(MarkdownOptions {
            include_page_numbers: true,
            strip_headers_footers: false,
            detect_italic: false,
            detect_underline: false,
            format_urls: false,
            ..MarkdownOptions::default()
        });
        options.password = self.password.map(String::from);
        let markdown = error::survive(|| pdf_inspector::process_pdf_mem_with_options(self.bytes, options))?
            .ok()?
            .markdown?;
        let page = |marked: &str| {
            let (number, text) = marked.split_once(" -->")?;
            Some((number.parse().ok()?, text.to_owned()))
        };
        Some(markdown.split("<!-- Page ").filter_map(page).collect())
    }
}

/// `pdf-inspector` loads the whole file on every call, and reads a page in the light of the others it
/// is given. So pages go to it in fixed batches, which grow to keep the calls few: 1-4, 5-16, 17-64...
fn batch_of(number: u32) -> RangeInclusive<u32> {
    let mut batch = 1..=4;
    while *batch.end() < number {
        batch = batch.end() + 1..=batch.end().saturating_add((batch.end() * 3).min(256));
    }
    batch
}

/// Reads back the few kinds of block that `pdf-inspector` writes.
fn parse(markdown: &str) -> Vec<Block> {
    let mut blocks = Vec::new();
    let mut lines = markdown.lines().map(str::trim_end).peekable();
    let text = |line: &str| {
        let plain = ["<sup>", "</sup>", "<sub>", "</sub>"]
            .iter()
            .fold(line.to_owned(), |line, tag| line.replace(tag, ""));
        inline::text(plain.trim()).into_owned()
    };
    while let Some(line) = lines.next() {
        let level = line.bytes().take_while(|byte| *byte == b'#').count();
        blocks.push(if line.starts_with("```") {
            Block::Code(
                lines.by_ref().take_while(|line| !line.starts_with("```")).collect::<Vec<_>>().join("\n"),
            )
        } else if line.starts_with('|') && lines.next_if(|next| next.starts_with("|-")).is_some() {
            let rows =
                [line].into_iter().chain(std::iter::from_fn(|| lines.next_if(|next| next.starts_with('|'))));
            let cells = |row: &str| {
                let row = row.replace("\\|", "\0");
                row.split('|').skip(1).map(|cell| text(&cell.replace('\0', "|"))).collect()
            };
            Block::Table(rows.map(cells).collect())
        } else if level > 0 && line[level..].starts_with(' ') {
            Block::Heading(level.min(6) as u8, text(&line[level..]))
        } else if let Some(item) = line.trim_start().strip_prefix("- ") {
            Block::Item("-".into(), vec![Block::Paragraph(text(item))])
        } else if line.is_empty() {
            continue;
        } else {
            Block::Paragraph(text(line))
        });
    }
    blocks
}
