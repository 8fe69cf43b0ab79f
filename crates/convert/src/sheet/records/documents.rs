//! The tables of a document, from its Markdown. Those with the same headings are one, as on the pages of a statement.

use pulldown_cmark::{Event, Options, Parser, Tag, TagEnd};

use super::Grid;
use crate::address::Position;
use crate::markdown::inline;
use crate::sheet::table::Cells;
use crate::{Error, shorten};

const MAX_LISTED: usize = 12;
const MAX_NOTES: usize = 5;

/// A line that is longer is no title.
const MAX_TITLE_CHARS: usize = 60;

struct Line {
    page: Option<u32>,
    /// The last heading or short paragraph above its table.
    title: String,
    cells: Vec<String>,
}

type Rows = Vec<Line>;

/// `wanted` is counted from 1.
pub fn grid(markdown: &str, wanted: Option<u32>) -> Result<Grid<'static>, Error> {
    let mut tables = tables(markdown);
    let gaps = markdown.lines().filter_map(|line| line.strip_prefix("[Note: ")?.strip_suffix(']'));
    let mut notes: Vec<String> = gaps.map(String::from).collect();
    notes.dedup();
    notes.truncate(MAX_NOTES);
    let longest =
        (0..tables.len()).rev().max_by_key(|index| tables[*index].len()).ok_or_else(|| no_table(&notes))?;
    let index = wanted.map_or(Some(longest), |number| {
        (number as usize).checked_sub(1).filter(|index| *index < tables.len())
    });
    let index = index.ok_or_else(|| {
        Error::bad_selection(format!("There is no such table. Choose from {}.", listed(&tables, None)))
    })?;
    if tables.len() > 1 && wanted.is_none() {
        notes.push(format!(
            "This is its table {}. Not counted, and to be had with `table`: {}.",
            index + 1,
            listed(&tables, Some(index))
        ));
    }
    grid_of(&tables.swap_remove(index), notes)
}

pub fn grids(markdown: &str) -> Result<Vec<Grid<'static>>, Error> {
    let grids =
        tables(markdown).iter().map(|rows| grid_of(rows, Vec::new())).collect::<Result<Vec<_>, _>>()?;
    if grids.is_empty() { Err(no_table(&[])) } else { Ok(grids) }
}

fn no_table(notes: &[String]) -> Error {
    Error::bad_selection(
        format!("No table was found in it. Read it instead. {}", notes.join(" ")).trim_end().to_owned(),
    )
}

fn grid_of(rows: &Rows, notes: Vec<String>) -> Result<Grid<'static>, Error> {
    let mut cells = Cells::default();
    for (row, Line { cells: texts, .. }) in (0..).zip(rows) {
        (0..).zip(texts).all(|(column, text)| cells.add(Position { row, column }, text));
    }
    cells.finish()?;
    let mut grid = Grid::held(cells, notes);
    grid.pages = rows.iter().map(|line| line.page).collect::<Option<_>>().unwrap_or_default();
    let starts = (1..).zip(rows.windows(2)).filter(|(row, pair)| *row == 1 || pair[0].title != pair[1].title);
    grid.sections = starts.map(|(row, pair)| (row, pair[1].title.clone())).collect();
    Ok(grid)
}

fn listed(tables: &[Rows], except: Option<usize>) -> String {
    let described =
        tables.iter().enumerate().filter(|(index, _)| Some(*index) != except).map(|(index, rows)| {
            let page = rows[0].page.map(|page| format!(", page {page}")).unwrap_or_default();
            format!(
                "{} (“{}”, {} rows{page})",
                index + 1,
                shorten(&rows[0].cells.join(", "), 60),
                rows.len() - 1
            )
        });
    let mut described: Vec<String> = described.collect();
    if described.len() > MAX_LISTED {
        described.splice(MAX_LISTED.., [format!("and so on to {}", tables.len())]);
    }
    described.join("; ")
}

fn tables(markdown: &str) -> Vec<Rows> {
    let (mut tables, mut rows, mut row, mut page) = (Vec::<Rows>::new(), Rows::new(), Vec::new(), None);
    let mut title = String::new();
    for (event, span) in Parser::new_ext(markdown, Options::ENABLE_TABLES).into_offset_iter() {
        match event {
            Event::Html(marker) => {
                let number = marker.strip_prefix("<!-- Page ").or_else(|| marker.strip_prefix("<!-- Slide "));
                page = number.and_then(|rest| rest.split(' ').next()?.parse().ok()).or(page);
            }
            Event::Start(Tag::Heading { .. } | Tag::Paragraph) => {
                let text = inline::plain(markdown[span].trim_start_matches('#'));
                let goes_on = text.starts_with("[Note:") || !title.is_empty() && text.starts_with(&title);
                if text.chars().count() <= MAX_TITLE_CHARS && !goes_on {
                    title = text;
                }
            }
            Event::Start(Tag::TableCell) => {
                row.push(inline::plain(&markdown[span].replace("<br>", " ").replace(r"\|", "|")))
            }
            Event::End(TagEnd::TableHead | TagEnd::TableRow) => {
                rows.push(Line { page, title: title.clone(), cells: std::mem::take(&mut row) })
            }
            Event::End(TagEnd::Table) => {
                let mut rows = std::mem::take(&mut rows);
                let is_same = |table: &&mut Rows| {
                    table[0]
                        .cells
                        .iter()
                        .map(|name| name.to_lowercase())
                        .eq(rows[0].cells.iter().map(|name| name.to_lowercase()))
                };
                match tables.iter_mut().find(is_same) {
                    Some(table) => table.extend(rows.drain(1..)),
                    None => tables.push(rows),
                }
            }
            _ => {}
        }
    }
    tables
}
