//! Lays out one page: ruled tables first, then its columns, and in each the open tables and the prose.

use super::columns::{self, Piece};
use super::drawing::Rules;
use super::headings::Body;
use super::prose::{self, Prose};
use super::sheet::Sheet;
use super::tables::{self, Table};
use super::text::{self, Phrase, Vocabulary};
use crate::markdown::{Block, inline};

pub enum Part {
    Text(Block),
    Table(Table),
}

impl Part {
    pub fn block(self) -> Block {
        match self {
            Self::Text(block) => block,
            Self::Table(table) => table.block(),
        }
    }

    fn of(table: Table) -> Vec<Self> {
        table.as_sides().map_or_else(|| vec![Self::Table(table)], |sides| sides.map(Self::Text).into())
    }
}

struct Layout<'a> {
    sheet: &'a Sheet,
    body: &'a Body,
    vocabulary: Vocabulary,
    parts: Vec<Part>,
}

/// `top` and `bottom` are what stays of the page's margins.
pub fn lay_out(sheet: &Sheet, top: Vec<Phrase>, bottom: Vec<Phrase>, body: &Body) -> Vec<Part> {
    let vocabulary = Vocabulary::new(&sheet.phrases, sheet.leftwards);
    let (mut phrases, mut turned) = (sheet.phrases.clone(), sheet.turned.clone());
    let ruled = tables::ruled(sheet, &mut phrases, &mut turned, &vocabulary);
    let mut layout = Layout { sheet, body, vocabulary, parts: Vec::new() };
    layout.add(top, Vec::new(), &sheet.rules);
    layout.add(phrases, ruled, &sheet.rules);
    for turned in turned {
        layout.add(turned.phrases, Vec::new(), &Rules::default());
    }
    if !sheet.slanted.is_empty() {
        layout.parts.push(Part::Text(Block::Paragraph(inline::text(&sheet.slanted.join("\n")).into_owned())));
    }
    layout.add(bottom, Vec::new(), &sheet.rules);
    layout.parts
}

impl Layout<'_> {
    fn add(&mut self, phrases: Vec<Phrase>, ruled: Vec<Table>, rules: &Rules) {
        let pieces = phrases.into_iter().map(Piece::Text).chain(ruled.into_iter().map(Piece::Table));
        let first = self.parts.len();
        for stretch in columns::divide(pieces.collect()) {
            let (start, mut pending) = (self.parts.len(), Vec::new());
            for piece in stretch {
                match piece {
                    Piece::Text(phrase) => pending.push(phrase),
                    Piece::Table(table) => {
                        self.add_column(std::mem::take(&mut pending), rules);
                        self.parts.extend(Part::of(table));
                    }
                }
            }
            self.add_column(pending, rules);
            if start > first
                && let [Part::Text(last), Part::Text(next), ..] = &mut self.parts[start - 1..]
                && prose::carry_over(last, next)
            {
                self.parts.remove(start);
            }
        }
    }

    fn add_column(&mut self, phrases: Vec<Phrase>, rules: &Rules) {
        let lines = text::lines(phrases);
        let right = lines.iter().map(|line| line.area.x1).fold(f64::MIN, f64::max);
        let prose = Prose { body: self.body, vocabulary: &self.vocabulary, right };
        let mut done = 0;
        for (range, table) in tables::open(&lines, rules, &self.sheet.figures, &self.vocabulary) {
            self.parts.extend(prose.blocks(&lines[done..range.start]).into_iter().map(Part::Text));
            self.parts.extend(Part::of(table));
            done = range.end;
        }
        self.parts.extend(prose.blocks(&lines[done..]).into_iter().map(Part::Text));
    }
}
