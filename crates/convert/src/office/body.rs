//! Turns `anydoc`'s document model into blocks.

use std::cell::Cell;
use std::collections::HashMap;

use anydoc::model::{self, CellSlot, Document, Inline, LinkTarget, TableKind};

use super::embedded::Embedded;
use super::ppt;
use crate::markdown::inline::{self, Line, Style};
use crate::markdown::{Block, flatten, is_repeated, table_rows};
use crate::{forms, look, symbols};

#[derive(Default)]
pub struct Body {
    pub embedded: Embedded,
    /// What to put in place of some paragraphs, by [`ppt::key`].
    pub substitutes: HashMap<String, String>,
    /// The number of each note, by its id.
    notes: HashMap<String, usize>,
    has_unknown_signs: Cell<bool>,
}

impl Body {
    /// The body, followed by its footnotes and endnotes.
    pub fn with_notes(&mut self, document: &Document) -> Vec<Block> {
        self.notes = document.notes.iter().map(|note| note.id.clone()).zip(1..).collect();
        let mut blocks = self.blocks(&document.blocks);
        for (note, number) in document.notes.iter().zip(1..) {
            blocks.push(Block::Item(format!("[^{number}]:"), self.blocks(&note.blocks)));
        }
        blocks
    }

    /// The note on signs that could not be told, if there have been any since it was last asked for.
    pub fn unknown_signs(&self) -> Option<&'static str> {
        self.has_unknown_signs.take().then_some(symbols::UNKNOWN_NOTE)
    }

    /// `block` makes the line that is left once whatever is embedded in it is taken out.
    fn add_line(&self, mut line: String, block: impl FnOnce(String) -> Block, blocks: &mut Vec<Block>) {
        let embedded = self.embedded.take(&mut line);
        if let Some(marked) = symbols::mark_unknown(&line) {
            self.has_unknown_signs.set(true);
            line = marked;
        }
        let block = block(line);
        // What says that a slide is hidden is put in its title, and comes before it.
        let (first, rest) = if matches!(block, Block::Heading(..)) {
            (embedded, vec![block])
        } else {
            (vec![block], embedded)
        };
        blocks.extend(first.into_iter().chain(rest));
    }

    pub fn blocks(&self, source: &[model::Block]) -> Vec<Block> {
        let mut blocks = Vec::new();
        for block in source {
            match block {
                model::Block::Heading { level, content, .. } => {
                    self.add_line(self.line(content), |line| Block::Heading(*level, line), &mut blocks)
                }
                model::Block::Paragraph(content) => {
                    self.add_line(self.line(content), Block::Paragraph, &mut blocks)
                }
                model::Block::List(list) => {
                    blocks.extend(list.items.iter().zip(list.start..).map(|(item, number)| {
                        let marker = item.marker_label.clone().unwrap_or_else(|| list.marker.label(number));
                        Block::Item(inline::one_line(&inline::text(&marker)), self.blocks(&item.blocks))
                    }))
                }
                model::Block::Table(table) => blocks.extend(self.table(table)),
                model::Block::BlockQuote(content) => blocks.push(Block::Quote(self.blocks(content))),
                model::Block::CodeBlock { text, .. } => {
                    self.add_line(text.replace(look::is_cue, ""), Block::Code, &mut blocks)
                }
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
        let rows: Vec<Vec<Vec<Block>>> =
            table.grid.iter().map(|row| row.iter().map(content).collect()).collect();
        let text = |(row, column): (usize, usize)| match table.grid[row][column] {
            CellSlot::Covered { origin_row, origin_col } if origin_col == column => {
                let above =
                    rows.get(origin_row).and_then(|cells| cells.get(column)).map(|cell| flatten(cell));
                above.filter(|text| is_repeated(text, origin_row)).unwrap_or_default()
            }
            _ => flatten(&rows[row][column]),
        };
        let mut texts: Vec<Vec<String>> = rows
            .iter()
            .enumerate()
            .map(|(row, cells)| (0..cells.len()).map(|column| text((row, column))).collect())
            .collect();
        let inner_tables = rows.iter().flatten().filter(|cell| table_rows(cell).count() > 1).count();
        let frames_tables = inner_tables * 2 > texts.iter().flatten().filter(|text| !text.is_empty()).count();
        if frames_tables || table.kind == TableKind::Layout && table.is_single_cell() {
            return rows.into_iter().flatten().flatten().collect();
        }
        show_blanks_of_a_form(table, &mut texts);
        vec![Block::Table(texts)]
    }

    fn line(&self, content: &[Inline]) -> String {
        if !self.substitutes.is_empty()
            && let Some(said) = self.substitutes.get(&ppt::key(&model::inlines_to_plain_text(content)))
        {
            return inline::text(said).into_owned();
        }
        let mut line = Line::default();
        for piece in content {
            match piece {
                Inline::Text { text, style } => {
                    let model::Style { bold, italic, strike, code } = *style;
                    line.text(text, Style { bold, italic, struck: strike, code, ..Style::default() });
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

/// Empty rows and columns are left out of a table. Where they are a third of it, or a column follows labels,
/// they are there to be filled in.
fn show_blanks_of_a_form(table: &model::Table, texts: &mut [Vec<String>]) {
    let is_space = |piece: &Inline| matches!(piece, Inline::Text { text, .. } if text.trim().is_empty());
    let is_blank_line =
        |block: &model::Block| matches!(block, model::Block::Paragraph(line) if line.iter().all(is_space));
    let mut used_columns = vec![false; texts.iter().map(Vec::len).max().unwrap_or(0)];
    for row in texts.iter() {
        used_columns.iter_mut().zip(row).for_each(|(used, text)| *used |= !text.is_empty());
    }
    let (mut blanks, mut cells) = (Vec::new(), 0);
    for (row, slots) in table.grid.iter().enumerate() {
        let is_used = texts[row].iter().any(|text| !text.is_empty());
        for (column, slot) in slots.iter().enumerate() {
            let CellSlot::Origin(cell) = slot else { continue };
            cells += 1;
            if !(is_used && used_columns[column]) && cell.blocks.iter().all(is_blank_line) {
                blanks.push((row, column));
            }
        }
    }
    // Among figures, an empty column is only a gap.
    let is_wordy = |column: usize| {
        let mut starts =
            texts.iter().filter_map(|row| row.get(column)?.chars().find(|c| c.is_alphanumeric()));
        starts.all(char::is_alphabetic)
    };
    let follows_labels = |column: usize| {
        !used_columns[column] && used_columns[column - 1] && is_wordy(column - 1) && is_wordy(column + 1)
    };
    if used_columns.contains(&true)
        && (blanks.len() * 3 >= cells || (1..used_columns.len()).any(follows_labels))
    {
        blanks.into_iter().for_each(|(row, column)| texts[row][column] = forms::EMPTY.into());
    }
}
