//! `unpdf`, which lays out one page at a time and reports what it could not read.

use std::collections::BTreeMap;
use std::ops::ControlFlow;

use unpdf::model::{self, InlineContent, ListStyle, NumberStyle, Paragraph};
use unpdf::parser::LayoutAnalyzer;
use unpdf::parser::backend::{PageId, PdfBackend, RawBackend};
use unpdf::{ErrorMode, PageSelection, PageStreamOptions, ParseEvent, ParseOptions, PdfParser};

use super::lines::Lines;
use super::pages::{Loss, Page};
use crate::markdown::inline::{self, Line, Style};
use crate::markdown::{Block, flatten};
use crate::{Error, Format, error};

/// A scan with only a stamp or a caption as text has fewer characters than this.
const LITTLE_TEXT: usize = 200;
/// Unreadable runs rarer than one in this many characters are taken for bullets and symbols.
const CHARS_PER_RUN: usize = 30;

pub struct FirstReader {
    parser: PdfParser,
    /// The same file once more, as the parser does not tell where text stands.
    backend: RawBackend,
    page_ids: BTreeMap<u32, PageId>,
}

impl FirstReader {
    pub fn open(bytes: &[u8], password: Option<&str>) -> Result<Self, Error> {
        let mut options = ParseOptions::new().lenient();
        options.password = password.map(String::from);
        let load = || {
            let backend = RawBackend::load_bytes_with_password(bytes, password)?;
            Ok(Self {
                parser: PdfParser::from_bytes_with_options(bytes, options)?,
                page_ids: backend.pages(),
                backend,
            })
        };
        match error::survive(load) {
            Some(Ok(reader)) if reader.page_count() > 0 => Ok(reader),
            Some(Err(unpdf::Error::Encrypted | unpdf::Error::InvalidPassword)) => {
                Err(Error::locked(password.is_some()))
            }
            _ => Err(Error::damaged(Format::Pdf)),
        }
    }

    pub fn page_count(&self) -> u32 {
        self.page_ids.len() as u32
    }

    /// Whether the file's index had to be rebuilt, or some pages could not be found.
    pub fn was_repaired(&self) -> bool {
        let options = PageStreamOptions { extract_text: false, ..options(1) };
        let quality =
            error::survive(|| self.parser.for_each_page(options, |_| ControlFlow::Continue(())).ok());
        quality.flatten().is_none_or(|quality| quality.xref_reconstructed || quality.pages_incomplete)
    }

    pub fn lines(&self, number: u32) -> Option<Lines> {
        let spans = error::survive(|| LayoutAnalyzer::new(&self.backend).extract_page_spans(number))?.ok()?;
        Some(Lines::new(spans, self.backend.page_dimensions(*self.page_ids.get(&number)?).1))
    }

    pub fn page(&self, number: u32) -> Option<Page> {
        let mut parsed = None;
        let keep = |event| match event {
            ParseEvent::PageParsed(page) => {
                parsed = Some(page);
                ControlFlow::Break(())
            }
            _ => ControlFlow::Continue(()),
        };
        error::survive(|| self.parser.for_each_page(options(number), keep))?.ok()?;
        let page = parsed?;
        let mut blocks: Vec<Block> = page.elements.iter().flat_map(block).collect();
        let text = flatten(&blocks);
        if text.is_empty() {
            blocks.clear();
        }
        let loss = match page.suppressed_text_runs {
            _ if page.undecodable_content_streams > 0 => Loss::Text,
            0 => Loss::None,
            runs if runs * CHARS_PER_RUN < text.len() => Loss::Symbols,
            _ => Loss::Text,
        };
        Some(Page {
            has_graphics: page.image_op_count + page.form_op_count + page.fill_op_count > 0,
            mostly_picture: page.image_coverage > 0.7 && text.len() < LITTLE_TEXT,
            loss,
            blocks,
        })
    }
}

fn options(number: u32) -> PageStreamOptions {
    PageStreamOptions {
        pages: PageSelection::Range(number..=number),
        error_mode: ErrorMode::Lenient,
        extract_resources: false,
        parallel: false,
        ..PageStreamOptions::default()
    }
}

fn block(element: &model::Block) -> Vec<Block> {
    match element {
        model::Block::Paragraph(paragraph) => {
            vec![match (paragraph.style.heading_level, &paragraph.style.list_info) {
                (Some(level), _) => Block::Heading(level, line(paragraph)),
                (None, Some(item)) => Block::Item(marker(item), vec![Block::Paragraph(line(paragraph))]),
                (None, None) => Block::Paragraph(line(paragraph)),
            }]
        }
        model::Block::Table(table) => {
            let rows = table.rows.iter().zip(table.cell_columns()).map(|(row, columns)| {
                let mut cells = vec![String::new(); columns.iter().max().map_or(0, |last| last + 1)];
                for (cell, column) in row.cells.iter().zip(columns) {
                    cells[column] = inline::one_line(&inline::text(&cell.plain_text()));
                }
                cells
            });
            let caption = table.caption.iter().flat_map(|caption| Block::paragraphs(caption));
            caption.chain([Block::Table(rows.collect())]).collect()
        }
        model::Block::Code { content } => vec![Block::Code(content.clone())],
        model::Block::Raw { content } => Block::paragraphs(content),
        _ => Vec::new(),
    }
}

fn marker(item: &model::ListInfo) -> String {
    use anydoc::model::MarkerKind;
    let ListStyle::Ordered { start, number_style } = &item.style else { return "-".into() };
    let kind = match number_style {
        NumberStyle::Decimal => MarkerKind::Decimal,
        NumberStyle::LowerAlpha => MarkerKind::LowerAlpha,
        NumberStyle::UpperAlpha => MarkerKind::UpperAlpha,
        NumberStyle::LowerRoman => MarkerKind::LowerRoman,
        NumberStyle::UpperRoman => MarkerKind::UpperRoman,
    };
    kind.label(item.item_number.unwrap_or(*start).into())
}

/// Italics are dropped: in a PDF they mostly mark the letters of formulas, one by one.
fn line(paragraph: &Paragraph) -> String {
    let mut line = Line::default();
    for piece in &paragraph.content {
        match piece {
            InlineContent::Text(run) => {
                line.text(
                    &run.text,
                    Style { bold: run.style.bold, struck: run.style.strikethrough, ..Style::default() },
                );
            }
            InlineContent::Link { text, url, .. } => line.markdown(&inline::link(&inline::text(text), url)),
            InlineContent::LineBreak => line.markdown("\n"),
            InlineContent::Image { .. } => {}
        }
    }
    line.take()
}
