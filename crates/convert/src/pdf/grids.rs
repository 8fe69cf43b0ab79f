//! Finds tables that have no ruling, as on invoices and statements, where the reader saw only lines of text.

use std::collections::HashMap;

use super::lines::{Line, Lines, Piece, is_figure};
use super::words::{plain, squash};
use crate::markdown::{Block, inline, table_rows};

/// Rows further apart than this many type sizes belong to different tables.
const MAX_ROW_GAP: f32 = 3.5;
/// Lines closer than this many type sizes belong to one paragraph or cell, or than the next in mid-sentence.
const MAX_LINE_GAP: f32 = 1.45;
const MAX_SENTENCE_GAP: f32 = 1.9;
/// Lines closer than this stand side by side, as cells of one row that are centred in its height.
const STAGGERED: f32 = 0.9;
const MAX_HEADER_GAP: f32 = 5.0;
const MAX_HEADER_LINES: usize = 4;
const MAX_WRAPPED_LINES: usize = 8;
/// A column whose cells are longer than this on average holds running text.
const PROSE_CHARS: usize = 28;
/// Edges this close, in points, are aligned.
const ALIGNED: f32 = 2.0;
const MAX_COLUMNS: usize = 40;

/// Puts each such table in place of the blocks that hold its words. Only blocks made entirely of the
/// table's words are replaced, so no text is lost.
pub fn restore(blocks: &mut Vec<Block>, lines: &Lines) {
    let mut rest = lines.all.as_slice();
    while !rest.is_empty() {
        let grid = Grid::starting(rest);
        let rows = grid.is_table().then(|| grid.cells());
        rest = &rest[if rows.is_some() { grid.lines.len() } else { 1 }..];
        if let Some(rows) = rows
            && (!has_rows(blocks, &grid.cells_by_line()) || stacks_rows(blocks, &rows))
            && let Some(places) = blocks_holding(blocks, &rows)
        {
            places.iter().rev().for_each(|place| drop(blocks.remove(*place)));
            blocks.insert(places[0], Block::Table(rows));
        }
    }
}

/// Lines as the tables among them, and paragraphs between.
pub fn lay_out(lines: &[Line]) -> Vec<Block> {
    let (mut blocks, mut done, mut start) = (Vec::new(), 0, 0);
    while start < lines.len() {
        let grid = Grid::starting(&lines[start..]);
        if !grid.is_table() {
            start += 1;
            continue;
        }
        // Headers span columns or crowd into one, and so are left above the grid.
        let is_header = |index: &usize| {
            lines[*index].pieces.len() > 1 && is_within(MAX_HEADER_GAP, &lines[*index], &lines[index + 1])
        };
        let top = (done..start).rev().take(MAX_HEADER_LINES).take_while(is_header).last().unwrap_or(start);
        start += grid.lines.len();
        blocks.extend(paragraphs(&lines[done..top]));
        blocks.push(Block::Table(Grid { lines: &lines[top..start], ..grid }.cells()));
        done = start;
    }
    blocks.extend(paragraphs(&lines[done..]));
    blocks
}

fn paragraphs(lines: &[Line]) -> impl Iterator<Item = Block> {
    let continues = |above: &Line, line: &Line| {
        follows_closely(above, line) && above.pieces.len() == 1 && line.pieces.len() == 1
    };
    lines.chunk_by(continues).map(|lines| {
        Block::Paragraph(
            inline::text(&lines.iter().map(Line::text).collect::<Vec<_>>().join(" ")).into_owned(),
        )
    })
}

fn follows_closely(above: &Line, line: &Line) -> bool {
    let is_mid_sentence = line.pieces[0].text.starts_with(char::is_lowercase);
    above.y - line.y < if is_mid_sentence { MAX_SENTENCE_GAP } else { MAX_LINE_GAP } * above.size
}

fn is_within(type_sizes: f32, above: &Line, line: &Line) -> bool {
    above.y - line.y < type_sizes * line.size
}

struct Grid<'a> {
    lines: &'a [Line],
    /// The left and right edge of each column, in order.
    columns: Vec<(f32, f32)>,
}

impl<'a> Grid<'a> {
    /// As many of the first `lines` as keep to the same columns.
    fn starting(lines: &'a [Line]) -> Self {
        let mut grid = Self { lines: &[], columns: Vec::new() };
        let mut columns = Vec::new();
        for (index, line) in lines.iter().enumerate() {
            let follows = match index.checked_sub(1) {
                Some(above) => {
                    let is_indented = columns.first().is_some_and(|first| !overlaps(*first, &line.pieces[0]));
                    let allowed = if is_indented || line.pieces.len() > 1 { MAX_WRAPPED_LINES } else { 2 };
                    is_within(MAX_ROW_GAP, &lines[above], line) && index <= grid.lines.len() + allowed
                }
                None => line.pieces.len() > 1,
            };
            if !follows || !widen(&mut columns, line) {
                break;
            }
            // A lone piece is a wrapped cell or a group's name, and the latter only if the table goes on below it.
            if line.pieces.len() > 1
                || is_within(STAGGERED, &lines[index - 1], line)
                || index == grid.lines.len() && wraps(&lines[index - 1], line, &columns)
            {
                grid = Self { lines: &lines[..=index], columns: columns.clone() };
            }
        }
        grid
    }

    fn column(&self, index: usize) -> Vec<&Piece> {
        let pieces = self.lines.iter().flat_map(|line| &line.pieces);
        pieces.filter(|piece| overlaps(self.columns[index], piece)).collect()
    }

    /// Lists, formulas and columns of prose also line up, but are not tables.
    fn is_table(&self) -> bool {
        let rows_of = |cells: usize| self.lines.iter().filter(|line| line.pieces.len() >= cells).count();
        if rows_of(2) < 3 && rows_of(3) < 2 {
            return false;
        }
        let columns: Vec<Vec<&Piece>> = (0..self.columns.len()).map(|index| self.column(index)).collect();
        let chars = |cells: &[&Piece]| cells.iter().map(|cell| cell.text.chars().count()).sum::<usize>();
        let prose_columns = columns.iter().filter(|cells| chars(cells) > PROSE_CHARS * cells.len()).count();
        let has_figures = columns[1..]
            .iter()
            .any(|cells| cells.iter().filter(|cell| cell.is_figure()).count() * 2 >= cells.len().max(2));
        let cells = columns.concat();
        let aligned: usize =
            columns.iter().map(|cells| cells.iter().filter(|cell| is_aligned(cell, cells)).count()).sum();
        let worded = cells.iter().filter(|cell| squash(&cell.text).chars().count() > 1).count();
        prose_columns <= usize::from(has_figures)
            && (has_figures || rows_of(3) >= 3)
            && aligned * 4 >= cells.len() * 3
            && worded * 2 > cells.len()
    }

    fn cells(&self) -> Vec<Vec<String>> {
        self.rows().into_iter().map(|lines| self.row(lines)).collect()
    }

    fn cells_by_line(&self) -> Vec<Vec<String>> {
        self.lines.chunks(1).map(|line| self.row(line)).collect()
    }

    fn row(&self, lines: &[Line]) -> Vec<String> {
        let distance =
            |(left, right): (f32, f32), piece: &Piece| left.max(piece.left) - right.min(piece.right);
        let mut cells = vec![Vec::new(); self.columns.len()];
        for piece in lines.iter().flat_map(|line| &line.pieces) {
            let nearest = cells
                .iter_mut()
                .zip(&self.columns)
                .min_by(|a, b| distance(*a.1, piece).total_cmp(&distance(*b.1, piece)));
            nearest.into_iter().for_each(|(cell, _)| cell.push(inline::text(&piece.text)));
        }
        cells.iter().map(|cell| cell.join(" ")).collect()
    }

    /// The lines of each row. Where rows are spaced wider than lines, the spacing tells.
    fn rows(&self) -> Vec<&[Line]> {
        let bands: Vec<&[Line]> =
            self.lines.chunk_by(|above, line| is_within(MAX_LINE_GAP, above, line)).collect();
        let most_figures = |band: &[Line]| {
            let figures = || band.iter().flat_map(|line| &line.pieces).filter(|piece| piece.is_figure());
            self.columns.iter().map(|column| figures().filter(|piece| overlaps(*column, piece)).count()).max()
        };
        let counts: Vec<usize> = bands.iter().copied().filter_map(most_figures).collect();
        if bands.len() >= 3
            && counts.iter().all(|count| *count < 2)
            && 2 * counts.iter().sum::<usize>() > bands.len()
        {
            return bands;
        }
        let continues = |above: &Line, line: &Line| {
            is_within(STAGGERED, above, line) || wraps(above, line, &self.columns)
        };
        let mut rows = Vec::new();
        for mut rest in self.lines.chunk_by(continues) {
            // A cell centred beside two rows is close to both.
            while let Some(end) =
                (1..rest.len().min(MAX_WRAPPED_LINES)).find(|end| most_figures(&rest[..=*end]) > Some(1))
            {
                rows.extend(rest.split_off(..end));
            }
            rows.push(rest);
        }
        rows
    }
}

fn overlaps((left, right): (f32, f32), piece: &Piece) -> bool {
    piece.left <= right && left <= piece.right
}

/// Fits a line's pieces into the columns, unless one would bridge two columns or two would share one.
fn widen(columns: &mut Vec<(f32, f32)>, line: &Line) -> bool {
    let mut next_free = 0;
    for piece in &line.pieces {
        let index = columns.partition_point(|(_, right)| *right < piece.left);
        if index < next_free
            || index >= MAX_COLUMNS
            || columns.get(index + 1).is_some_and(|next| overlaps(*next, piece))
        {
            return false;
        }
        match columns.get_mut(index).filter(|column| overlaps(**column, piece)) {
            Some((left, right)) => (*left, *right) = (left.min(piece.left), right.max(piece.right)),
            None => columns.insert(index, (piece.left, piece.right)),
        }
        next_free = index + 1;
    }
    true
}

/// Whether a line is only the rest of a cell in the line above.
fn wraps(above: &Line, line: &Line, columns: &[(f32, f32)]) -> bool {
    let [piece] = line.pieces.as_slice() else { return false };
    let is_first = columns.first().is_some_and(|first| overlaps(*first, piece));
    follows_closely(above, line)
        && !piece.is_figure()
        && (!is_first || piece.text.starts_with(char::is_lowercase))
        && above.pieces.iter().any(|start| (start.left - piece.left).abs() < ALIGNED && !start.is_figure())
}

fn is_aligned(cell: &Piece, column: &[&Piece]) -> bool {
    column.iter().filter(|other| !std::ptr::eq(**other, cell)).any(|other| {
        let (left, right) = (other.left - cell.left, other.right - cell.right);
        left.abs() < ALIGNED || right.abs() < ALIGNED || (left + right).abs() < 2.0 * ALIGNED
    })
}

/// Whether the reader ran two rows of figures into one.
fn stacks_rows(blocks: &[Block], rows: &[Vec<String>]) -> bool {
    let is_stacked = |pair: &[Vec<String>]| {
        let figures =
            pair[0].iter().zip(&pair[1]).filter(|(upper, lower)| is_figure(upper) && is_figure(lower));
        let stacks: Vec<String> = figures.map(|(upper, lower)| format!("{upper} {lower}")).collect();
        stacks.len() > 1
            && table_rows(blocks)
                .any(|row| stacks.iter().all(|stack| row.iter().any(|cell| cell.contains(stack))))
    };
    rows.windows(2).any(is_stacked)
}

/// Whether the reader's own tables already keep most of these rows, each text in a cell of its own.
fn has_rows(blocks: &[Block], rows: &[Vec<String>]) -> bool {
    let squashed = |row: &Vec<String>| {
        row.iter().map(|cell| squash(cell)).filter(|cell| !cell.is_empty()).collect::<Vec<_>>()
    };
    let found: Vec<Vec<String>> = table_rows(blocks).map(squashed).collect();
    let is_kept = |row: &&Vec<String>| {
        found.iter().any(|found| {
            let mut cells = found.iter();
            row.iter().all(|text| cells.any(|cell| cell.contains(text.as_str())))
        })
    };
    let wanted: Vec<Vec<String>> = rows.iter().map(squashed).filter(|row| row.len() > 1).collect();
    wanted.iter().filter(is_kept).count() * 3 >= wanted.len() * 2
}

/// The blocks that are made of the table's words and hold nearly all of them. They follow each other,
/// unless the reader took the table's columns for the page's.
fn blocks_holding(blocks: &[Block], rows: &[Vec<String>]) -> Option<Vec<usize>> {
    let words = |text: String| {
        text.split_whitespace().map(squash).filter(|word| !word.is_empty()).collect::<Vec<_>>()
    };
    let text = rows.concat().join(" ");
    let signs_in_table: Vec<bool> = blocks.chunks(1).map(|block| text.contains(&plain(block))).collect();
    let table = words(text);
    let mut stock: HashMap<&str, usize> = HashMap::new();
    table.iter().for_each(|word| *stock.entry(word).or_default() += 1);
    let blocks: Vec<Vec<String>> = blocks.chunks(1).map(|block| words(plain(block))).collect();

    let run_from = |start: usize, skips: bool| {
        let (mut stock, mut places) = (stock.clone(), Vec::new());
        for (place, block) in blocks.iter().enumerate().skip(start) {
            let mut take = |word: &&String| {
                stock.get_mut(word.as_str()).filter(|left| **left > 0).map(|left| *left -= 1).is_some()
            };
            let taken = block.iter().take_while(&mut take).count();
            match taken == block.len() {
                true if skips && block.is_empty() && !signs_in_table[place] => {}
                true => places.push(place),
                false if skips => block[..taken].iter().for_each(|word| *stock.entry(word).or_default() += 1),
                false => break,
            }
        }
        (places.iter().map(|place| blocks[*place].len()).sum::<usize>(), places)
    };
    let starts = (0..blocks.len())
        .filter(|start| blocks[*start].first().is_some_and(|word| stock.contains_key(word.as_str())));
    let (held, run) = starts.map(|start| run_from(start, false)).max_by_key(|(held, _)| *held)?;
    let (held_apart, scattered) = run_from(*run.first()?, true);
    if held_apart > held && held_apart == table.len() {
        return Some(scattered);
    }
    (held * 5 >= table.len() * 4).then_some(run)
}
