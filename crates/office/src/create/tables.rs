//! Finds the tables in Markdown or CSV.

use std::borrow::Cow;

use porchlight_convert::{detect_dialect, is_well_quoted};
use pulldown_cmark::{Event, Tag, TagEnd};

use super::markdown;
use super::workbook::is_header;
use crate::value::Spelling;
use crate::{Error, Result};

/// The most lines above a header that are taken for a title.
const MAX_TITLE_ROWS: usize = 50;

#[derive(Default)]
pub struct Table {
    /// The heading above it.
    pub title: Option<String>,
    pub rows: Vec<Vec<Entry>>,
    /// The index of the row that names the columns.
    pub header: Option<usize>,
    /// The prose around it.
    pub remarks: String,
    /// What to assume where the values do not tell.
    pub spelling: Spelling,
}

#[derive(Default)]
pub struct Entry {
    pub text: String,
    /// Whatever it reads like.
    pub is_text: bool,
    pub bold: bool,
    pub link: Option<String>,
}

pub fn read(text: &str) -> Result<Vec<Table>> {
    // Only a text with a table's rule in it is worth parsing as Markdown.
    let is_rule =
        |line: &str| line.contains('|') && line.contains('-') && line.chars().all(|c| "|-:> \t".contains(c));
    let tables = if text.lines().any(is_rule) { from_markdown(text)? } else { Vec::new() };
    if tables.is_empty() { Ok(vec![from_csv(unfenced(text))?]) } else { Ok(tables) }
}

fn from_markdown(text: &str) -> Result<Vec<Table>> {
    let (mut tables, mut next) = (Vec::<Table>::new(), Table::default());
    let (mut entry, mut row) = (Entry::default(), Vec::new());
    for (event, range) in markdown::events(text)? {
        match event {
            Event::Start(Tag::Heading { .. } | Tag::TableCell | Tag::Item | Tag::Paragraph) => {
                remark(&mut tables, &mut next, &std::mem::take(&mut entry));
            }
            Event::Start(Tag::Strong) => entry.bold = entry.text.is_empty(),
            Event::Start(Tag::Link { dest_url, .. }) if entry.link.is_none() => {
                entry.link = Some(dest_url.into_string())
            }
            Event::End(TagEnd::Heading(_)) => {
                let earlier = next.title.replace(std::mem::take(&mut entry).text);
                // A heading with only another under it is the title of the whole text.
                if let Some(earlier) = earlier.filter(|_| !next.remarks.is_empty()) {
                    next.remarks.insert_str(0, &format!("{earlier}\n"));
                }
            }
            Event::End(TagEnd::TableCell) => {
                // The stars in =A1*B1*C1 are not emphasis.
                if let source = text[range].trim()
                    && source.starts_with('=')
                {
                    entry.text = source.replace(r"\|", "|").replace(r"\*", "*");
                }
                row.push(std::mem::take(&mut entry));
            }
            Event::End(TagEnd::TableHead | TagEnd::TableRow) => next.rows.push(std::mem::take(&mut row)),
            Event::End(TagEnd::Table) => {
                tables.push(Table {
                    header: Some(0),
                    spelling: Spelling::ENGLISH,
                    ..std::mem::take(&mut next)
                });
            }
            other => entry.text += markdown::plain(&other),
        }
    }
    remark(&mut tables, &mut next, &entry);
    if let Some(last) = tables.last_mut() {
        last.remarks.extend([next.title.map(|title| title + "\n").unwrap_or_default(), next.remarks]);
    }
    Ok(tables)
}

/// Prose belongs to the table before it, until a heading starts the next.
fn remark(tables: &mut [Table], next: &mut Table, prose: &Entry) {
    let table = tables.last_mut().filter(|_| next.title.is_none()).unwrap_or(next);
    if !prose.text.trim().is_empty() {
        let link = prose.link.as_ref().map(|url| format!(" ({url})")).unwrap_or_default();
        table.remarks += &format!("{}{link}\n", prose.text.trim());
    }
}

fn unfenced(text: &str) -> &str {
    let inside = text.trim().strip_prefix("```").and_then(|rest| rest.strip_suffix("```")?.split_once('\n'));
    inside.map_or(text, |(_, lines)| lines)
}

fn from_csv(text: &str) -> Result<Table> {
    let (dialect, text) = detect_dialect(text, false);
    if dialect.commas_doubtful {
        return Err(Error::invalid(
            "The commas in these lines could be decimal commas or separate two columns. Add a header line, or use a Markdown table.",
        ));
    }
    let text = if dialect.spaced { Cow::Owned(dialect.close_up(text)) } else { Cow::Borrowed(text) };
    let mut reader = csv::ReaderBuilder::new()
        .delimiter(dialect.delimiter)
        .has_headers(false)
        .flexible(true)
        .from_reader(text.as_bytes());
    let (mut rows, mut record, mut start) = (Vec::<Vec<Entry>>::new(), csv::StringRecord::new(), 0);
    while reader.read_record(&mut record).unwrap_or(false) {
        let end = reader.position().byte() as usize;
        let source = text[start..end].trim_start_matches('\n');
        if !is_well_quoted(source.trim_end_matches('\n'), dialect.delimiter) {
            let line = text[..end - source.len()].matches('\n').count() + 1;
            return Err(Error::invalid(format!(
                r#"Line {line} has a quote that does not end its cell. Put the whole cell in quotes, and write a quote inside it as ""."#
            )));
        }
        rows.push(
            record.iter().map(|cell| Entry { text: cell.trim().to_owned(), ..Entry::default() }).collect(),
        );
        start = end;
    }
    // Semicolons are what spreadsheets use where the comma is the decimal mark.
    Ok(Table::of_rows(rows, dialect.delimiter == b';'))
}

impl Table {
    /// Finds the header. In a table that `is_regional`, only the values can tell the decimal mark.
    pub fn of_rows(rows: Vec<Vec<Entry>>, is_regional: bool) -> Self {
        let is_wide = |row: &Vec<Entry>| row.iter().skip(1).any(|entry| !entry.text.is_empty());
        let first = rows.iter().take(MAX_TITLE_ROWS).position(is_wide).unwrap_or(0);
        let is_names = |row: &&Vec<Entry>| {
            is_header(row.iter().map(|entry| if entry.is_text { "text" } else { &*entry.text }))
        };
        let header = rows.get(first).filter(is_names).map(|_| first);
        Self {
            rows,
            header,
            spelling: if is_regional { Spelling::default() } else { Spelling::ENGLISH },
            ..Self::default()
        }
    }
}
