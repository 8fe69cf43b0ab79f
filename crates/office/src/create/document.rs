//! Turns Markdown into a Word file.

use std::collections::{BTreeMap, HashMap, HashSet};

use docx_rs::{
    Docx, Footer, Footnote, Hyperlink, HyperlinkType, IndentLevel, LineSpacing, NumberingId, PageMargin,
    PageNum, PageOrientationType, Paragraph, Run, Table,
};
use pulldown_cmark::{Alignment, Event, LinkType, Tag, TagEnd};

use super::finish::{NOTE_NUMBER, pack};
use super::inline::{self, Line, Look};
use super::lists::{self, Lists};
use super::{markdown, pictures, word_table};
use crate::{Edited, Error, Making, Result};

/// The writer crate holds a document in about two kilobytes for each of these.
const MAX_EVENTS: usize = 500_000;
/// In twentieths of a point.
const MARGIN: i32 = 1440;
/// The smallest type that a table gets before the page is turned.
const UPRIGHT_PERCENT: usize = 75;

pub fn document(text: &str, making: &Making) -> Result<Edited> {
    let events: Vec<Event> = markdown::events(text)?.into_iter().map(|(event, _)| event).collect();
    if events.len() > MAX_EVENTS {
        return Err(Error::too_large(&format!(
            "This document has more than {MAX_EVENTS} pieces of text and markup"
        )));
    }
    let (body, footnotes) = take_footnotes(events);
    let written = |(width, height): (u32, u32)| {
        let room = [width, height].map(|side| side as usize - 2 * MARGIN as usize).into();
        let mut writer = Writer {
            footnotes: footnotes.clone(),
            anchors: anchors(&body),
            pictures: &making.pictures,
            room,
            ..Writer::default()
        };
        writer.write(body.clone())?;
        // Word has no notes within notes, so those that only a note cites close the text.
        let uncited = std::mem::take(&mut writer.footnotes);
        writer.write(uncited.into_values().flatten().collect()).map(|()| writer)
    };
    let (mut width, mut height) = making.paper.size();
    let mut writer = written((width, height))?;
    if writer.table_percents.iter().any(|percent| *percent < UPRIGHT_PERCENT) {
        (width, height) = (height, width);
        writer = written((width, height))?;
        writer.notes.push("The pages lie on their side, to fit a wide table.".into());
    }
    if writer.table_percents.iter().any(|percent| *percent < word_table::LEAST_PERCENT) {
        writer.notes.push("A table is too wide for the page even in the smallest type, so its cells run into each other. Split it, or leave columns out.".into());
    }

    let margin = PageMargin {
        top: MARGIN,
        left: MARGIN,
        bottom: MARGIN,
        right: MARGIN,
        header: 720,
        footer: 720,
        gutter: 0,
    };
    let footer = Footer::new().add_paragraph(Paragraph::new().style("Footer").add_page_num(PageNum::new()));
    let now = jiff::Timestamp::now().strftime("%Y-%m-%dT%H:%M:%SZ").to_string();
    let mut docx = writer.lists.add_to(
        Docx::new()
            .page_size(width, height)
            .page_orient(if width > height {
                PageOrientationType::Landscape
            } else {
                PageOrientationType::Portrait
            })
            .page_margin(margin)
            .footer(footer)
            .created_at(&now)
            .updated_at(&now),
    );
    // Word wants a paragraph last.
    if !matches!(writer.blocks.last(), Some(Block::Paragraph(_))) {
        writer.blocks.push(Block::Paragraph(Box::default()));
    }
    for block in writer.blocks {
        docx = match block {
            Block::Paragraph(paragraph) => docx.add_paragraph(*paragraph),
            Block::Table(table) => docx.add_table(*table),
        };
    }
    Ok(Edited { bytes: pack(docx)?, notes: writer.notes })
}

/// Separates the footnotes that the text refers to. Any others stay where they were written.
fn take_footnotes(events: Vec<Event>) -> (Vec<Event>, BTreeMap<String, Vec<Event>>) {
    let label = |event: &Event| {
        if let Event::FootnoteReference(label) = event { Some(label.to_lowercase()) } else { None }
    };
    let used: HashSet<String> = events.iter().filter_map(label).collect();
    let (mut body, mut footnotes, mut events) = (Vec::new(), BTreeMap::new(), events.into_iter());
    while let Some(event) = events.next() {
        match event {
            Event::Start(Tag::FootnoteDefinition(label)) if used.contains(&label.to_lowercase()) => {
                let note =
                    events.by_ref().take_while(|event| *event != Event::End(TagEnd::FootnoteDefinition));
                footnotes.insert(label.to_lowercase(), note.collect());
            }
            other => body.push(other),
        }
    }
    (body, footnotes)
}

/// A number for each place in the document that a link such as `#costs` points to.
fn anchors(events: &[Event]) -> HashMap<String, usize> {
    let target = |event: &Event| match event {
        Event::Start(Tag::Link { dest_url, .. }) => dest_url.strip_prefix('#').map(slug),
        _ => None,
    };
    events.iter().filter_map(target).zip(1..).collect()
}

fn slug(heading: &str) -> String {
    heading.to_lowercase().chars().filter(|c| c.is_alphanumeric()).collect()
}

enum Block {
    Paragraph(Box<Paragraph>),
    Table(Box<Table>),
}

#[derive(Default)]
struct Writer<'t> {
    blocks: Vec<Block>,
    line: Line,
    lists: Lists,
    /// The numbering of each list around this point.
    open_lists: Vec<usize>,
    /// The next paragraph carries an item's bullet or number.
    starts_item: bool,
    quotes: usize,
    rows: Vec<Vec<word_table::Cell>>,
    alignments: Vec<Alignment>,
    /// How large the type of each table could be.
    table_percents: Vec<usize>,
    /// What follows the label of each open link.
    link_ends: Vec<Option<String>>,
    footnotes: BTreeMap<String, Vec<Event<'t>>>,
    /// The number of each footnote written so far.
    cited: HashMap<String, usize>,
    anchors: HashMap<String, usize>,
    marked: HashSet<usize>,
    pictures: &'t [(&'t str, &'t [u8])],
    /// The width and height within the margins.
    room: (usize, usize),
    notes: Vec<String>,
}

impl<'t> Writer<'t> {
    fn write(&mut self, events: Vec<Event<'t>>) -> Result<()> {
        let mut events = events.into_iter();
        while let Some(event) = events.next() {
            match event {
                Event::Start(tag @ (Tag::CodeBlock(_) | Tag::HtmlBlock)) => {
                    self.end_paragraph();
                    let content = events.by_ref().take_while(|event| !matches!(event, Event::End(_)));
                    let text: String = content.map(|event| markdown::plain(&event).to_owned()).collect();
                    self.verbatim(text.trim_end_matches('\n'), tag == Tag::HtmlBlock);
                }
                Event::Start(Tag::Image { dest_url, .. }) => {
                    let described = events.by_ref().take_while(|event| *event != Event::End(TagEnd::Image));
                    self.picture(
                        &dest_url,
                        &described.map(|event| markdown::plain(&event).to_owned()).collect::<String>(),
                    );
                }
                Event::Start(tag) => self.start(tag),
                Event::End(tag) => self.end(tag)?,
                Event::Code(code) => {
                    self.line.set(Look::Code, true);
                    self.line.text(&code);
                    self.line.set(Look::Code, false);
                }
                Event::InlineHtml(tag) => match Look::of_tag(&tag) {
                    Some((look, on)) => self.line.set(look, on),
                    None if is_comment(&tag) => {}
                    None => self.line.text(&tag),
                },
                Event::FootnoteReference(label) => self.footnote(&label)?,
                Event::TaskListMarker(done) => self.line.text(if done { "☒ " } else { "☐ " }),
                Event::Rule => {
                    self.end_paragraph();
                    self.push(Paragraph::new().style("Rule"));
                }
                other => self.line.text(markdown::plain(&other)),
            }
        }
        self.end_paragraph();
        Ok(())
    }

    fn start(&mut self, tag: Tag) {
        match tag {
            Tag::Emphasis => self.line.set(Look::Italic, true),
            Tag::Strong => self.line.set(Look::Bold, true),
            Tag::Strikethrough => self.line.set(Look::Struck, true),
            Tag::Link { link_type: LinkType::Email, dest_url, .. } => {
                self.start_link(&format!("mailto:{dest_url}"))
            }
            Tag::Link { dest_url, .. } => self.start_link(&dest_url),
            Tag::TableHead | Tag::TableRow => self.rows.push(Vec::new()),
            block => {
                self.end_paragraph();
                match block {
                    Tag::List(start) => {
                        let level = self.open_lists.len().min(lists::LEVELS - 1);
                        self.open_lists.push(self.lists.add(level, start));
                    }
                    Tag::Item => self.starts_item = true,
                    Tag::BlockQuote(_) => self.quotes += 1,
                    Tag::Table(alignments) => self.alignments = alignments,
                    _ => {}
                }
            }
        }
    }

    fn end(&mut self, tag: TagEnd) -> Result<()> {
        match tag {
            TagEnd::Emphasis => self.line.set(Look::Italic, false),
            TagEnd::Strong => self.line.set(Look::Bold, false),
            TagEnd::Strikethrough => self.line.set(Look::Struck, false),
            TagEnd::Link => match self.link_ends.pop().flatten() {
                Some(address) => self.line.text(&address),
                None => self.line.link(None),
            },
            TagEnd::Heading(level) => self.heading(level as usize),
            TagEnd::TableCell => self.rows.last_mut().into_iter().for_each(|row| row.push(self.line.take())),
            TagEnd::Table => {
                let (table, percent) =
                    word_table::table(std::mem::take(&mut self.rows), &self.alignments, self.room.0)?;
                self.table_percents.push(percent);
                // Word joins two tables that nothing parts.
                if matches!(self.blocks.last(), Some(Block::Table(_))) {
                    self.blocks.push(Block::Paragraph(Box::default()));
                }
                self.blocks.push(Block::Table(Box::new(table)));
            }
            block => {
                if block == TagEnd::Item && self.starts_item && self.line.is_empty() {
                    self.line.text(" ");
                }
                self.end_paragraph();
                match block {
                    TagEnd::List(_) => drop(self.open_lists.pop()),
                    TagEnd::BlockQuote(_) => self.quotes -= 1,
                    _ => {}
                }
            }
        }
        Ok(())
    }

    /// An address that cannot be a link is spelled out after its label.
    fn start_link(&mut self, url: &str) {
        let link = match url.strip_prefix('#').and_then(|target| self.anchors.get(&slug(target))) {
            _ if self.line.without_links => None,
            Some(id) => Some(Hyperlink::new(bookmark(*id), HyperlinkType::Anchor)),
            None => markdown::is_web_link(url)
                .then(|| Hyperlink::new(url.replace(' ', "%20"), HyperlinkType::External)),
        };
        self.link_ends
            .push(link.is_none().then(|| if url.is_empty() { String::new() } else { format!(" ({url})") }));
        if link.is_some() {
            self.line.link(link);
        }
    }

    /// One that cannot be had is named in its place.
    fn picture(&mut self, address: &str, description: &str) {
        // It shares its page with a heading, and in a table its row with the other cells.
        let columns = if self.rows.is_empty() { 1 } else { self.alignments.len() + 1 };
        let named = if address.starts_with("data:") { "" } else { address };
        match pictures::embedded(address, self.pictures, (self.room.0 / columns, self.room.1 * 4 / 5)) {
            Ok(Some(picture)) => return self.line.run(Run::new().add_image(picture)),
            Ok(None) => {}
            Err(cause) => self.notes.push(format!("The picture {named} is not shown. {cause}")),
        }
        self.line.text(&format!(
            "[Image: {description}{}]",
            if named.is_empty() { String::new() } else { format!(" ({named})") }
        ));
    }

    fn heading(&mut self, level: usize) {
        let (mut paragraph, text) = self.line.take();
        if let Some(&id) = self.anchors.get(&slug(&text)).filter(|id| self.marked.insert(**id)) {
            paragraph = paragraph.add_bookmark_start(id, bookmark(id)).add_bookmark_end(id);
        }
        let paragraph = self.listed(paragraph.style(&format!("Heading{level}")));
        self.blocks.push(Block::Paragraph(Box::new(paragraph)));
    }

    fn verbatim(&mut self, text: &str, is_html: bool) {
        let paragraph = Paragraph::new().add_run(inline::run(text));
        match text.trim() {
            "<br>" | "<br/>" | "<br />" if is_html => self.push(Paragraph::new()),
            html if is_html && is_comment(html) => {}
            _ => self.push(if is_html { paragraph } else { paragraph.style("SourceCode") }),
        }
    }

    fn footnote(&mut self, label: &str) -> Result<()> {
        let key = label.to_lowercase();
        let Some(events) = &self.footnotes.remove(&key) else {
            // A note that is cited again is not printed again.
            let number = self.cited.get(&key).map_or(label.to_owned(), usize::to_string);
            self.line.run(inline::run(&number).style("FootnoteReference"));
            return Ok(());
        };
        self.cited.insert(key, self.cited.len() + 1);
        let mut note = Writer::default();
        note.line.without_links = true;
        for event in events {
            match event {
                Event::Start(Tag::Paragraph | Tag::Item | Tag::TableRow) if !note.line.is_empty() => {
                    note.line.text("\n")
                }
                Event::Start(Tag::Paragraph | Tag::Item | Tag::TableCell) => note.line.text(" "),
                Event::Start(tag @ (Tag::Emphasis | Tag::Strong | Tag::Link { .. })) => {
                    note.start(tag.clone())
                }
                Event::End(tag @ (TagEnd::Emphasis | TagEnd::Strong | TagEnd::Link)) => note.end(*tag)?,
                other => note.line.text(markdown::plain(other)),
            }
        }
        let mut content = Paragraph::new()
            .style("FootnoteText")
            .add_run(inline::run(NOTE_NUMBER).style("FootnoteReference"));
        content.children.extend(note.line.take().0.children);
        self.line.run(Run::new().add_footnote_reference(Footnote::new().add_content(content)));
        Ok(())
    }

    fn end_paragraph(&mut self) {
        if self.line.is_empty() {
            return;
        }
        let (paragraph, _) = self.line.take();
        self.push(match (self.quotes, self.open_lists.len()) {
            (0, 0) => paragraph,
            (0, _) => paragraph.style("ListParagraph"),
            (1, _) => paragraph.style("Quote"),
            (depth, _) => paragraph.style("Quote").indent(
                Some(lists::indent(depth.min(lists::LEVELS) - 2)),
                None,
                None,
                None,
            ),
        });
    }

    fn push(&mut self, paragraph: Paragraph) {
        let mut paragraph = self.listed(paragraph);
        if matches!(self.blocks.last(), Some(Block::Table(_))) {
            paragraph = paragraph.line_spacing(LineSpacing::new().before(200));
        }
        self.blocks.push(Block::Paragraph(Box::new(paragraph)));
    }

    /// Within a list, gives a paragraph its item's marker or lines it up with the item's text.
    fn listed(&mut self, paragraph: Paragraph) -> Paragraph {
        let Some(&list) = self.open_lists.last() else { return paragraph };
        let level = self.open_lists.len().min(lists::LEVELS) - 1;
        match std::mem::take(&mut self.starts_item) {
            true => paragraph.numbering(NumberingId::new(list), IndentLevel::new(level)),
            false => paragraph.indent(Some(lists::indent(level)), None, None, None),
        }
    }
}

fn bookmark(id: usize) -> String {
    format!("_Heading{id}")
}

fn is_comment(html: &str) -> bool {
    html.starts_with("<!--") && html.find("-->") == html.len().checked_sub(3)
}
