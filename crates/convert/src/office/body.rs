//! Turns `anydoc`'s document model into blocks.

use std::collections::HashMap;

use anydoc::model::{self, CellSlot, Document, Inline, LinkTarget, TableKind};

use crate::markdown::inline::{self, Line, Style};
use crate::markdown::{Block, flatten};

/// The body, followed by its footnotes and endnotes.
pub fn with_notes(document: &Document) -> Vec<Block> {
    let body = Body { notes: document.notes.iter().map(|note| note.id.as_str()).zip(1..).collect() };
    let mut blocks = body.blocks(&document.blocks);
    for (note, number) in document.notes.iter().zip(1..) {
        blocks.push(Block::Item(format!("[^{number}]:"), body.blocks(&note.blocks)));
    }
    blocks
}

#[derive(Default)]
pub struct Body<'a> {
    /// The number of each note, by its id.
    notes: HashMap<&'a str, usize>,
}

impl Body<'_> {
    pub fn blocks(&self, source: &[model::Block]) -> Vec<Block> {
        let mut blocks = Vec::new();
        for block in source {
            match block {
                model::Block::Heading { level, content, .. } => {
                    blocks.push(Block::Heading(*level, self.line(content)))
                }
                model::Block::Paragraph(content) => blocks.push(Block::Paragraph(self.line(content))),
                model::Block::List(list) => {
                    blocks.extend(list.items.iter().zip(list.start..).map(|(item, number)| {
                        let marker = item.marker_label.clone().unwrap_or_else(|| list.marker.label(number));
                        Block::Item(inline::one_line(&inline::text(&marker)), self.blocks(&item.blocks))
                    }))
                }
                model::Block::Table(table) => blocks.extend(self.table(table)),
                model::Block::BlockQuote(content) => blocks.push(Block::Quote(self.blocks(content))),
                model::Block::CodeBlock { text, .. } => blocks.push(Block::Code(text.clone())),
                model::Block::Math(tex) => blocks.push(Block::Paragraph(inline::wrap(tex, "$$", "$$"))),
                model::Block::Rule => {}
            }
        }
        blocks
    }

    fn table(&self, table: &model::Table) -> Vec<Block> {
        let content = |slot: &CellSlot| match slot {
            CellSlot::Origin(cell) => self.blocks(&cell.blocks),
            CellSlot::Covered { .. } => Vec::new(),
        };
        if table.kind == TableKind::Layout && table.is_single_cell() {
            return table.grid.iter().flatten().flat_map(content).collect();
        }
        let rows = table.grid.iter().map(|row| row.iter().map(|slot| flatten(&content(slot))).collect());
        vec![Block::Table(rows.collect())]
    }

    fn line(&self, content: &[Inline]) -> String {
        let mut line = Line::default();
        for piece in content {
            match piece {
                Inline::Text { text, style } => {
                    let model::Style { bold, italic, strike, code } = *style;
                    line.text(text, Style { bold, italic, struck: strike, code });
                }
                Inline::Link { content, target: LinkTarget::External(url) } => {
                    line.markdown(&inline::link(&self.line(content), url));
                }
                Inline::Link { content, .. } => line.markdown(&self.line(content)),
                Inline::Image { alt, .. } => line.markdown(&inline::image(alt)),
                Inline::NoteRef(id) => {
                    if let Some(number) = self.notes.get(id.as_str()) {
                        line.markdown(&format!("[^{number}]"));
                    }
                }
                Inline::LineBreak => line.markdown("\n"),
                Inline::Math(tex) => line.markdown(&inline::wrap(tex, "$", "$")),
                Inline::Checkbox(ticked) => line.markdown(if *ticked { "[x] " } else { "[ ] " }),
                Inline::Anchor(_) => {}
            }
        }
        line.take()
    }
}
