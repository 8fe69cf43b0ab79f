//! HTML tables, which hold data on some pages and only the layout on others.

use dom_query::NodeRef;

use crate::markdown::{Block, flatten};

/// A cell with more text than this is a column of the page.
const MAX_DATA_CELL_BYTES: usize = 1500;
const MAX_COLUMN_SPAN: usize = 100;

struct Cell {
    content: Vec<Block>,
    columns: usize,
    rows: usize,
}

/// `shows` says whether a row or cell is visible, and `read` gives the blocks inside one.
pub fn blocks(
    table: NodeRef,
    shows: &dyn Fn(NodeRef) -> bool,
    read: &dyn Fn(NodeRef) -> Vec<Block>,
) -> Vec<Block> {
    let mut blocks = Vec::new();
    let mut rows: Vec<Vec<Cell>> = Vec::new();
    let mut has_headers = false;
    for part in table.element_children().into_iter().filter(|part| shows(*part)) {
        if part.has_name("caption") {
            blocks.extend(read(part));
            continue;
        }
        let part_rows = if part.has_name("tr") { vec![part] } else { part.element_children() };
        for row in part_rows.into_iter().filter(|row| shows(*row)) {
            let cells =
                row.element_children().into_iter().filter(|cell| shows(*cell) && !cell.has_name("script"));
            let cells = cells.map(|cell| {
                has_headers |= cell.has_name("th");
                let span =
                    |name| cell.attr(name).and_then(|span| span.trim().parse().ok()).unwrap_or(1).max(1);
                Cell {
                    content: read(cell),
                    columns: span("colspan").min(MAX_COLUMN_SPAN),
                    rows: span("rowspan"),
                }
            });
            rows.push(cells.collect());
        }
    }
    if is_layout(&rows, has_headers) {
        blocks.extend(rows.into_iter().flatten().flat_map(|cell| cell.content));
    } else {
        blocks.push(Block::Table(grid(&rows)));
    }
    blocks
}

fn is_layout(rows: &[Vec<Cell>], has_headers: bool) -> bool {
    let holds_a_page = |cell: &Cell| {
        cell.content.iter().any(|block| {
            matches!(block, Block::Table(rows) if rows.len() > 1) || matches!(block, Block::Heading(..))
        }) || flatten(&cell.content).len() > MAX_DATA_CELL_BYTES
    };
    let widest = rows.iter().map(|row| row.iter().filter(|cell| !cell.content.is_empty()).count()).max();
    widest.unwrap_or(0) < 2 || !has_headers && rows.iter().flatten().any(holds_a_page)
}

/// Puts each cell in its own column, past those that spans from above and from the left take up.
fn grid(rows: &[Vec<Cell>]) -> Vec<Vec<String>> {
    let mut taken_until: Vec<usize> = Vec::new();
    let place = |(index, cells): (usize, &Vec<Cell>)| {
        let mut row = Vec::new();
        for cell in cells {
            while taken_until.get(row.len()).is_some_and(|until| *until > index) {
                row.push(String::new());
            }
            let span = row.len()..row.len() + cell.columns;
            taken_until.resize(taken_until.len().max(span.end), 0);
            row.push(flatten(&cell.content));
            row.resize(span.end, String::new());
            taken_until[span].fill(index.saturating_add(cell.rows));
        }
        row
    };
    rows.iter().enumerate().map(place).collect()
}
