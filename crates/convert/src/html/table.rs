//! HTML tables, which hold data on some pages and only the layout on others.

use dom_query::NodeRef;

use crate::markdown::{Block, flatten, is_repeated};

/// A cell with more text than this is a column of the page.
const MAX_DATA_CELL_BYTES: usize = 1500;
const MAX_COLUMN_SPAN: usize = 100;

pub struct Cell<T> {
    pub content: T,
    pub columns: usize,
    pub rows: usize,
}

/// `shows` says whether a row or cell is visible, and `read` gives the blocks inside one.
pub fn blocks(
    table: NodeRef,
    shows: &dyn Fn(NodeRef) -> bool,
    read: &dyn Fn(NodeRef) -> Vec<Block>,
) -> Vec<Block> {
    let captions =
        table.element_children().into_iter().filter(|part| part.has_name("caption") && shows(*part));
    let mut blocks: Vec<Block> = captions.flat_map(read).collect();
    let mut has_headers = false;
    let rows = cells(table, shows, |cell| {
        has_headers |= cell.has_name("th");
        read(cell)
    });
    if is_layout(&rows, has_headers) {
        blocks.extend(rows.into_iter().flatten().flat_map(|cell| cell.content));
        return blocks;
    }
    let mut grid = vec![Vec::new(); rows.len()];
    place(&rows, |row, column, cell| {
        let text = flatten(&cell.content);
        for cells in grid.iter_mut().skip(row).take(if is_repeated(&text, row) { cell.rows } else { 1 }) {
            cells.resize(cells.len().max(column + 1), String::new());
            cells[column].clone_from(&text);
        }
    });
    blocks.push(Block::Table(grid));
    blocks
}

/// The rows that are shown, in the order in which they are: head, body, foot.
pub fn cells<'a, T>(
    table: NodeRef<'a>,
    shows: &dyn Fn(NodeRef) -> bool,
    mut read: impl FnMut(NodeRef<'a>) -> T,
) -> Vec<Vec<Cell<T>>> {
    let shown = |node: NodeRef<'a>| {
        node.element_children().into_iter().filter(|child| shows(*child) && !child.has_name("script"))
    };
    let mut parts: Vec<NodeRef> = shown(table).collect();
    parts.sort_by_key(|part| (!part.has_name("thead"), part.has_name("tfoot")));
    let rows = parts
        .into_iter()
        .flat_map(|part| if part.has_name("tr") { vec![part] } else { shown(part).collect() });
    let mut cell = |cell: NodeRef<'a>| {
        let span = |name| cell.attr(name).and_then(|span| span.trim().parse().ok()).unwrap_or(1).max(1);
        Cell { content: read(cell), columns: span("colspan").min(MAX_COLUMN_SPAN), rows: span("rowspan") }
    };
    rows.filter(|row| row.has_name("tr")).map(|row| shown(row).map(&mut cell).collect()).collect()
}

fn is_layout(rows: &[Vec<Cell<Vec<Block>>>], has_headers: bool) -> bool {
    let holds_a_page = |cell: &Cell<Vec<Block>>| {
        cell.content.iter().any(|block| {
            matches!(block, Block::Table(rows) if rows.len() > 1) || matches!(block, Block::Heading(..))
        }) || flatten(&cell.content).len() > MAX_DATA_CELL_BYTES
    };
    let widest = rows.iter().map(|row| row.iter().filter(|cell| !cell.content.is_empty()).count()).max();
    widest.unwrap_or(0) < 2 || !has_headers && rows.iter().flatten().any(holds_a_page)
}

/// Gives each cell its row and its own column, past those that spans from above and from the left take up.
pub fn place<T>(rows: &[Vec<Cell<T>>], mut visit: impl FnMut(usize, usize, &Cell<T>)) {
    let mut taken_until: Vec<usize> = Vec::new();
    for (row, cells) in rows.iter().enumerate() {
        let mut column = 0;
        for cell in cells {
            while taken_until.get(column).is_some_and(|until| *until > row) {
                column += 1;
            }
            visit(row, column, cell);
            let end = column + cell.columns;
            taken_until.resize(taken_until.len().max(end), 0);
            taken_until[column..end].fill(row.saturating_add(cell.rows));
            column = end;
        }
    }
}
