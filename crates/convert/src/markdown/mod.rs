//! The one Markdown writer. Readers describe a document as [`Block`]s; how that is spelled is decided here.

pub mod inline;
mod script;

use crate::{Converted, Format, Section, SectionKind, Summary};

pub const POSSIBLY_INCOMPLETE: &str =
    "This file is damaged or cut short, so the text rescued from it may be incomplete.";

/// Strings are inline Markdown, made with [`inline`]. A line feed in one is a line break.
#[derive(Clone, Debug, PartialEq)]
pub enum Block {
    Heading(u8, String),
    Paragraph(String),
    /// A list item: its marker ("-", "3.") and content. Neighbouring items form a list.
    Item(String, Vec<Block>),
    /// Rows of cells, the first being the header.
    Table(Vec<Vec<String>>),
    Quote(Vec<Block>),
    /// Literal text.
    Code(String),
    /// Another document, already written.
    Markdown(String),
    /// Porchlight's own words on what is missing or doubtful.
    Note(String),
}

impl Block {
    /// Plain text as paragraphs, split at blank lines.
    pub fn paragraphs(text: &str) -> Vec<Self> {
        let lines: Vec<&str> = text.lines().map(str::trim).collect();
        let filled = lines.split(|line| line.is_empty()).filter(|lines| !lines.is_empty());
        filled.map(|lines| Self::Paragraph(inline::text(&lines.join("\n")).into_owned())).collect()
    }

    /// A reviewer's comment, from plain text. `about` is the passage or cell it is attached to.
    pub fn comment(author: &str, about: &str, text: &str) -> Self {
        let by = if author.trim().is_empty() { String::new() } else { format!(" by {}", author.trim()) };
        let on = if about.is_empty() { String::new() } else { format!(" on {about}") };
        Self::bullet(&format!("Comment{by}{on}: {}", text.trim()))
    }

    /// A list item of plain text.
    pub fn bullet(text: &str) -> Self {
        Self::Item("-".into(), vec![Self::Paragraph(inline::text(text).into_owned())])
    }

    pub fn possibly_incomplete() -> Self {
        Self::Note(POSSIBLY_INCOMPLETE.into())
    }
}

/// Blocks as inline text, for places that cannot hold blocks, such as a table cell.
pub fn flatten(blocks: &[Block]) -> String {
    let lines = blocks.iter().map(|block| match block {
        Block::Heading(_, text) | Block::Paragraph(text) | Block::Markdown(text) => inline::tidy(text),
        Block::Note(_) => spell(block),
        Block::Code(text) => inline::text(text).into_owned(),
        Block::Item(marker, content) => format!("{marker} {}", flatten(content)),
        Block::Quote(content) => flatten(content),
        Block::Table(rows) => rows.iter().map(|row| row.join("; ")).collect::<Vec<_>>().join("\n"),
    });
    lines.filter(|line| !line.is_empty()).collect::<Vec<_>>().join("\n")
}

/// Whether the text of a cell that is merged down from `row` is given to each of its rows. A heading is not,
/// and an amount would count twice.
pub fn is_repeated(text: &str, row: usize) -> bool {
    const LONGEST_LABEL_BYTES: usize = 80;
    row > 0
        && text.len() <= LONGEST_LABEL_BYTES
        && crate::number::Typed::parse(&inline::plain(text)).is_none()
}

/// The rows of all the tables among `blocks`.
pub fn table_rows(blocks: &[Block]) -> impl Iterator<Item = &Vec<String>> {
    blocks.iter().flat_map(|block| if let Block::Table(rows) = block { rows.as_slice() } else { &[] })
}

/// Collects a document's Markdown and outline. Everything written ends with a blank line, so parts
/// written apart join up to what they would have been together.
pub struct Writer {
    markdown: String,
    pub summary: Summary,
}

impl Writer {
    pub fn new(format: Format) -> Self {
        let summary = Summary {
            format,
            complete: true,
            pages: None,
            pages_without_text: Vec::new(),
            unread_scans: Vec::new(),
            recognised_pages: Vec::new(),
            illegible_pages: Vec::new(),
            outline: Vec::new(),
            asides: Vec::new(),
            notices: Vec::new(),
        };
        Self { markdown: String::new(), summary }
    }

    pub fn written(&self) -> u64 {
        self.markdown.len() as u64
    }

    /// Starts a page or slide.
    pub fn marker(&mut self, kind: SectionKind, number: u32, label: String) {
        let line = format!("<!-- {} -->", label.replace('>', ""));
        self.section(kind, label).number = Some(number);
        self.aside(&line);
        self.markdown.push_str(&line);
        self.markdown.push_str("\n\n");
    }

    /// Starts a sheet. Its heading is left out when the file has no sheets of its own.
    pub fn sheet(&mut self, name: &str, size: Option<(u32, u32)>, headed: bool) {
        self.section(SectionKind::Sheet, name.to_owned()).size = size;
        if headed {
            self.markdown.push_str(&format!("## {}\n\n", inline::one_line(&inline::text(name))));
        }
    }

    pub fn note(&mut self, text: impl Into<String>) {
        self.blocks(&[Block::Note(text.into())]);
    }

    /// A note that whoever reads any part must see. It is written here unless only later parts are.
    pub fn notice(&mut self, text: &str, is_written: bool) {
        self.summary.notices.push(spell(&Block::Note(text.to_owned())));
        if is_written {
            self.note(text);
        }
    }

    pub fn blocks(&mut self, blocks: &[Block]) {
        let mut in_list = false;
        for block in blocks {
            let text = spell(block);
            if text.is_empty() {
                continue;
            }
            let is_item = matches!(block, Block::Item(..));
            if in_list && is_item {
                self.markdown.pop();
            }
            in_list = is_item;
            match block {
                Block::Heading(level, title) => {
                    self.section(SectionKind::Heading, inline::plain(title)).level = (*level).clamp(1, 6);
                }
                Block::Note(_) => self.aside(&text),
                _ => {}
            }
            self.markdown.push_str(&text);
            self.markdown.push_str("\n\n");
        }
    }

    /// Starts a table that is too large to hold as a [`Block`].
    pub fn table(&mut self, columns: usize) -> TableWriter<'_> {
        TableWriter::new(&mut self.markdown, columns)
    }

    /// Adds a whole other document, such as an attachment, leaving its sections out of the outline.
    pub fn embed(&mut self, other: &Converted) {
        let start = self.written();
        self.summary
            .asides
            .extend(other.summary.asides.iter().map(|aside| start + aside.start..start + aside.end));
        self.markdown.push_str(&other.markdown);
    }

    pub fn finish(mut self) -> Converted {
        if self.markdown.is_empty() {
            self.note("This document has no text.");
        }
        Converted { markdown: self.markdown, summary: self.summary }
    }

    /// Notes that `text`, which is about to be written, is not the document's own.
    fn aside(&mut self, text: &str) {
        self.summary.asides.push(self.written()..self.written() + text.len() as u64);
    }

    fn section(&mut self, kind: SectionKind, label: String) -> &mut Section {
        let section = Section { kind, label, number: None, level: 0, offset: self.written(), size: None };
        self.summary.outline.push_mut(section)
    }
}

/// Writes a pipe table cell by cell. The first row is the header.
pub struct TableWriter<'a> {
    markdown: &'a mut String,
    columns: usize,
    filled: usize,
    has_header: bool,
}

impl<'a> TableWriter<'a> {
    fn new(markdown: &'a mut String, columns: usize) -> Self {
        Self { markdown, columns, filled: 0, has_header: false }
    }

    /// Puts inline Markdown in `column`, which must lie to the right of the row's earlier cells.
    pub fn cell(&mut self, column: usize, text: &str) {
        self.skip_to(column);
        self.markdown.push_str("| ");
        if memchr::memchr2(b'|', b'\n', text.as_bytes()).is_some() {
            self.markdown.push_str(&inline::tidy(text).replace('|', "\\|").replace('\n', "<br>"));
        } else {
            self.markdown.push_str(text);
        }
        if !text.is_empty() {
            self.markdown.push(' ');
        }
        self.filled += 1;
    }

    /// Ends the row, unless it has no cells.
    pub fn end_row(&mut self) {
        if self.filled == 0 {
            return;
        }
        self.skip_to(self.columns);
        self.markdown.push_str("|\n");
        if !std::mem::replace(&mut self.has_header, true) {
            self.markdown.push_str(&"|---".repeat(self.columns));
            self.markdown.push_str("|\n");
        }
        self.filled = 0;
    }

    pub fn finish(mut self) {
        self.end_row();
        self.markdown.push('\n');
    }

    fn skip_to(&mut self, column: usize) {
        while self.filled < column {
            self.markdown.push_str("| ");
            self.filled += 1;
        }
    }
}

/// One block's Markdown with no line feed at the end; empty if it has nothing to show.
fn spell(block: &Block) -> String {
    match block {
        Block::Heading(level, text) => match inline::one_line(&text.replace("**", "")) {
            text if text.is_empty() => text,
            text => format!("{} {text}", "#".repeat(usize::from(*level).clamp(1, 6))),
        },
        Block::Paragraph(text) => inline::tidy(text).lines().map(guard_line).collect::<Vec<_>>().join("\n"),
        Block::Item(marker, content) => {
            let indent = " ".repeat(marker.chars().count() + 1);
            prefix_lines(&spell_all(content, "\n"), &format!("{marker} "), &indent)
        }
        Block::Table(rows) => spell_table(rows),
        Block::Quote(content) => prefix_lines(&spell_all(content, "\n\n"), "> ", "> "),
        Block::Code(text) if text.trim().is_empty() => String::new(),
        Block::Code(text) => {
            let longest_run = text.split(|c| c != '`').map(str::len).max().unwrap_or(0);
            let fence = "`".repeat(longest_run.max(2) + 1);
            format!("{fence}\n{}\n{fence}", text.trim_end().trim_start_matches(['\r', '\n']))
        }
        Block::Markdown(text) => text.trim_end().to_owned(),
        Block::Note(text) => format!("[Note: {text}]"),
    }
}

fn spell_all(blocks: &[Block], gap: &str) -> String {
    blocks.iter().map(spell).filter(|text| !text.is_empty()).collect::<Vec<_>>().join(gap)
}

fn prefix_lines(text: &str, first: &str, rest: &str) -> String {
    let prefixed = text.lines().enumerate().map(|(index, line)| {
        format!("{}{line}", if index == 0 { first } else { rest }).trim_end().to_owned()
    });
    prefixed.collect::<Vec<_>>().join("\n")
}

/// Escapes a line of text that would otherwise start a heading, a code block or a table.
fn guard_line(line: &str) -> String {
    let is_heading = line.starts_with('#') && line.trim_start_matches('#').starts_with(' ');
    let is_underline = line.bytes().all(|byte| byte == b'=') || line.bytes().all(|byte| byte == b'-');
    let is_markup =
        is_heading || is_underline || ["```", "~~~", "|"].iter().any(|mark| line.starts_with(mark));
    if is_markup { format!("\\{line}") } else { line.to_owned() }
}

/// Leaves out rows and columns that are wholly empty.
fn spell_table(rows: &[Vec<String>]) -> String {
    let mut used = vec![false; rows.iter().map(Vec::len).max().unwrap_or(0)];
    for row in rows {
        used.iter_mut().zip(row).for_each(|(used, cell)| *used |= !cell.trim().is_empty());
    }
    let mut markdown = String::new();
    let mut table = TableWriter::new(&mut markdown, used.iter().filter(|used| **used).count());
    for row in rows {
        let cells = row.iter().zip(&used).filter(|(_, used)| **used).map(|(cell, _)| inline::tidy(cell));
        for (column, cell) in cells.enumerate().filter(|(_, cell)| !cell.is_empty()) {
            table.cell(column, &cell);
        }
        table.end_row();
    }
    markdown.trim_end().to_owned()
}
