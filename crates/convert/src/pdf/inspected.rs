//! Turns the Markdown of `pdf-inspector`, which offers a laid-out page in no other form, into blocks.
//!
//! It does not escape the page's own text. So the parser only says where its headings, bullets, tables and
//! code are: their text is taken as it is written, and whatever lies between them is paragraphs.

use std::ops::Range;

use pulldown_cmark::{CodeBlockKind, Event, Options, Parser, Tag, TagEnd};

use crate::markdown::{Block, inline};

type Events<'a> = dyn Iterator<Item = (Event<'a>, Range<usize>)> + 'a;

pub fn blocks(markdown: &str) -> Vec<Block> {
    let scripts = ["<sup>", "</sup>", "<sub>", "</sub>"];
    let source = &scripts.iter().fold(markdown.to_owned(), |text, tag| text.replace(tag, ""));
    let mut events = Parser::new_ext(source, Options::ENABLE_TABLES).into_offset_iter();
    let (mut blocks, mut done) = (Vec::new(), 0);
    while let Some((event, mut range)) = events.next() {
        let written = &source[range.clone()];
        // What follows a number or a dash on the same line is the page's own text.
        let line_start = source[..range.start].trim_end_matches(' ');
        if range.start < done || !(line_start.is_empty() || line_start.ends_with('\n')) {
            continue;
        }
        let block = match event {
            Event::Start(Tag::Heading { level, .. }) if written.starts_with('#') => {
                Block::Heading(level as u8, text(written.trim_start_matches('#')))
            }
            Event::Start(Tag::Item) if written.trim_start().starts_with("- ") => {
                let line = written.lines().next().unwrap_or_default();
                range.end = range.start + line.len();
                Block::Item(
                    "-".into(),
                    vec![Block::Paragraph(text(line.trim_start().trim_start_matches("- ")))],
                )
            }
            Event::Start(Tag::CodeBlock(CodeBlockKind::Fenced(_))) if written.starts_with("```") => {
                code(&mut events)
            }
            Event::Start(Tag::Table(_)) => table(source, &mut events),
            _ => continue,
        };
        blocks.extend(paragraphs(&source[done..range.start]));
        blocks.push(block);
        done = range.end;
    }
    blocks.extend(paragraphs(&source[done..]));
    blocks
}

/// A paragraph is never wrapped, so each line is one.
fn paragraphs(written: &str) -> impl Iterator<Item = Block> {
    written.lines().filter(|line| !line.trim().is_empty()).map(|line| Block::Paragraph(text(line)))
}

fn code(events: &mut Events) -> Block {
    let mut code = String::new();
    while let Some((Event::Text(lines), _)) = events.next() {
        code.push_str(&lines);
    }
    Block::Code(code.lines().map(str::trim_end).collect::<Vec<_>>().join("\n"))
}

fn table(source: &str, events: &mut Events) -> Block {
    let cell = |written: &str| text(&written.replace("\\|", "|"));
    let (mut rows, mut row, mut cells_end) = (Vec::new(), Vec::new(), 0);
    for (event, range) in events {
        match event {
            Event::Start(Tag::TableCell) => {
                cells_end = range.end;
                row.push(cell(&source[range]));
            }
            Event::End(TagEnd::TableHead | TagEnd::TableRow) => {
                // A bar in a cell's text makes the row wider than the header, and the parser drops the rest.
                let rest = source.get(cells_end..range.end).unwrap_or_default().trim().trim_matches('|');
                if !rest.is_empty() {
                    row.push(cell(rest));
                }
                rows.push(std::mem::take(&mut row));
            }
            Event::End(TagEnd::Table) => break,
            _ => {}
        }
    }
    Block::Table(rows)
}

fn text(written: &str) -> String {
    inline::text(written.trim()).into_owned()
}

#[cfg(test)]
mod tests {
    use super::*;

    fn paragraph(text: &str) -> Block {
        Block::Paragraph(text.into())
    }

    #[test]
    fn headings_bullets_tables_and_code_become_blocks() {
        let page = "## **Fees** #\n\n- one<sup>1</sup>\n- two\nAfter\n\n|a|b|\n|---|---|\n|1|2|3|\n||x\\|y|\n\n```\nlet a;\n```\n";
        let bullet = |text| Block::Item("-".into(), vec![paragraph(text)]);
        let rows = [&["a", "b"][..], &["1", "2", "3"], &["", "x|y"]];
        let expected = [
            Block::Heading(2, "**Fees** #".into()),
            bullet("one1"),
            bullet("two"),
            paragraph("After"),
            Block::Table(rows.map(|row| row.iter().map(|cell| cell.to_string()).collect()).into()),
            Block::Code("let a;".into()),
        ];
        assert_eq!(blocks(page), expected);
    }

    #[test]
    fn text_that_happens_to_look_like_markdown_is_kept() {
        let lines = ["[1]: https://example.com", "7. # of 2*3*4 &amp; more", "Total", "=====", "* * *"];
        assert_eq!(blocks(&lines.join("\n")), lines.map(paragraph));
    }
}
