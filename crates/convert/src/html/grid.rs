//! A page as a spreadsheet program lays it out: tables one under another, and other text in the first column.

use dom_query::NodeRef;

use super::blocks::control_value;
use super::table;
use crate::address::{Area, Position};
use crate::markdown::inline;

/// Tables nested deeper than this are read as text, which needs no stack.
const MAX_DEPTH: usize = 100;
const BREAKS: [&str; 12] = ["br", "p", "div", "li", "tr", "h1", "h2", "h3", "h4", "h5", "h6", "caption"];
const UNSHOWN: [&str; 5] = ["head", "title", "script", "style", "xml"];

/// Its text is plain, with cues.
pub struct GridCell {
    pub area: Area,
    pub text: String,
    /// Excel keeps it beside a number's text.
    pub number: Option<f64>,
}

#[derive(Default)]
struct Grid {
    cells: Vec<GridCell>,
    row: u32,
    /// What has been met outside tables since the last one.
    loose: String,
}

pub fn cells(source: &str) -> Vec<GridCell> {
    let mut grid = Grid::default();
    grid.add_children(super::parse(source).root(), 0);
    grid.end_loose_text();
    grid.cells
}

impl Grid {
    fn add_children(&mut self, parent: NodeRef, depth: usize) {
        for node in parent.children_it(false) {
            let holds_table = depth < MAX_DEPTH && node.descendants_it().any(|inner| inner.has_name("table"));
            match (node.has_name("table"), holds_table) {
                (true, false) => self.add_table(node),
                (_, true) => {
                    self.end_loose_text();
                    self.add_children(node, depth + 1);
                }
                (false, false) => self.loose.push_str(&text(node)),
            }
        }
    }

    fn add_table(&mut self, node: NodeRef) {
        self.loose.extend(node.children_it(false).filter(|part| part.has_name("caption")).map(text));
        self.end_loose_text();
        let rows = table::cells(node, &|_| true, |cell| cell);
        table::place(&rows, |row, column, cell| {
            let at =
                |row: usize, column: usize| Position { row: self.row + row as u32, column: column as u32 };
            let last = at(row.saturating_add(cell.rows).min(rows.len()) - 1, column + cell.columns - 1);
            let number = ["x:num", "sdval"].iter().find_map(|name| cell.content.attr(name)?.parse().ok());
            let text = inline::tidy(&text(cell.content));
            self.cells.push(GridCell { area: Area { first: at(row, column), last }, text, number });
        });
        self.row += rows.len() as u32;
    }

    fn end_loose_text(&mut self) {
        for line in inline::tidy(&std::mem::take(&mut self.loose)).lines() {
            let area = Area::cell(Position { row: self.row, column: 0 });
            self.cells.push(GridCell { area, text: line.to_owned(), number: None });
            self.row += 1;
        }
    }
}

fn text(root: NodeRef) -> String {
    let (mut text, mut pending) = (String::new(), vec![Some(root)]);
    while let Some(step) = pending.pop() {
        let Some(node) = step else {
            text.push('\n');
            continue;
        };
        match node.node_name().as_deref() {
            None if node.is_text() => text.push_str(&node.text().replace(['\n', '\r'], " ")),
            Some("input" | "select") => text.push_str(&control_value(node)),
            Some(name) if !UNSHOWN.contains(&name) => {
                let ends_line = BREAKS.contains(&name).then_some(None);
                pending
                    .extend(ends_line.into_iter().chain(node.children_it(true).map(Some)).chain(ends_line));
            }
            _ => {}
        }
    }
    text
}
