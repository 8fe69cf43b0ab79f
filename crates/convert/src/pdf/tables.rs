//! Mends the tables that a reader found: those that run cells together, or take in the text around them.

use std::collections::HashMap;
use std::ops::Range;

use super::grids;
use super::lines::{Line, Lines, Piece};
use super::words::{plain, squash};
use crate::markdown::{Block, table_rows};

/// Lays out afresh each table in which many rows have two cells in one, if that does better.
pub fn split_fused_cells(blocks: &mut Vec<Block>, lines: &Lines) {
    if !blocks.iter().any(|block| matches!(block, Block::Table(_))) {
        return;
    }
    let places = Places::of(blocks, &lines.all);
    let mut placed: Vec<(usize, Block)> = Vec::new();
    let mut is_out_of_order = false;
    for (index, block) in std::mem::take(blocks).into_iter().enumerate() {
        let runs = places.runs(index);
        let own = || runs.iter().flat_map(|run| &lines.all[run.clone()]);
        let before = fused_rows(std::slice::from_ref(&block), own());
        if before >= 2 && before * 4 >= own().filter(|line| line.pieces.len() > 1).count() {
            let lay_out = |run: &Range<usize>| grids::lay_out(&lines.all[run.clone()]);
            let parts: Vec<Vec<Block>> = runs.iter().map(lay_out).collect();
            if rows_in_tables(&parts.concat(), own()) >= rows_in_tables(std::slice::from_ref(&block), own())
                && fused_rows(&parts.concat(), own()) * 2 < before
            {
                is_out_of_order |= runs.len() > 1;
                for (run, part) in runs.iter().zip(parts) {
                    placed.extend(part.into_iter().map(|block| (run.start, block)));
                }
                continue;
            }
        }
        placed.push((runs.first().map_or(0, |run| run.start), block));
    }
    if is_out_of_order {
        placed.sort_by_key(|(line, _)| *line);
    }
    blocks.extend(placed.into_iter().map(|(_, block)| block));
}

/// Moves titles and running headers out of a table's first rows, so that its real header comes first.
pub fn free_titles(blocks: &mut Vec<Block>) {
    let filled = |row: &Vec<String>| row.iter().filter(|cell| !cell.is_empty()).count();
    for mut block in std::mem::take(blocks) {
        if let Block::Table(rows) = &mut block
            && let Some(titles) = rows.iter().position(|row| filled(row) > 1)
            && rows.iter().any(|row| filled(row) > 2)
        {
            blocks.extend(rows.drain(..titles).map(|row| Block::Paragraph(row.concat())));
        }
        blocks.push(block);
    }
}

/// Which lines each block was made from. Readers reorder the words of a table, so blocks and runs of
/// lines are compared by a sum over their letters, in which order makes no difference.
struct Places {
    found: Vec<Option<Range<usize>>>,
    /// The lines that no block was found on, if together they are exactly the one block left over.
    left_over: Vec<Range<usize>>,
}

impl Places {
    fn of(blocks: &[Block], lines: &[Line]) -> Self {
        let mut sums = vec![0u64];
        for line in lines {
            sums.push(sums[sums.len() - 1].wrapping_add(letter_sum(&line.text())));
        }
        let ends: HashMap<u64, usize> = sums.iter().copied().zip(0..).collect();
        let wanted: Vec<u64> = blocks.chunks(1).map(|block| letter_sum(&plain(block))).collect();
        let mut taken = vec![false; lines.len()];
        let mut find = |sum: &u64| {
            let run_from = |start: usize| Some(start..*ends.get(&sums[start].wrapping_add(*sum))?);
            let is_free = |run: &Range<usize>| taken.get(run.clone()).is_some_and(|run| !run.contains(&true));
            let run = if *sum == 0 { 0..0 } else { (0..lines.len()).filter_map(run_from).find(is_free)? };
            taken[run.clone()].fill(true);
            Some(run)
        };
        let found: Vec<_> = wanted.iter().map(&mut find).collect();

        let indices: Vec<usize> = (0..lines.len()).filter(|index| !taken[*index]).collect();
        let mut left_over: Vec<_> =
            indices.chunk_by(|a, b| a + 1 == *b).map(|run| run[0]..run[0] + run.len()).collect();
        let sum = left_over
            .iter()
            .map(|run| sums[run.end].wrapping_sub(sums[run.start]))
            .fold(0, u64::wrapping_add);
        let missing = wanted.iter().zip(&found).filter(|(_, run)| run.is_none()).map(|(sum, _)| *sum);
        if !missing.eq([sum]) {
            left_over.clear();
        }
        Self { found, left_over }
    }

    fn runs(&self, block: usize) -> &[Range<usize>] {
        self.found[block].as_ref().map_or(&self.left_over, std::slice::from_ref)
    }
}

fn letter_sum(text: &str) -> u64 {
    let scatter = |letter: char| {
        let spread = u64::from(letter).wrapping_mul(0x9E37_79B9_7F4A_7C15);
        (spread ^ spread >> 32).wrapping_mul(spread)
    };
    squash(text).chars().map(scatter).fold(0, u64::wrapping_add)
}

/// How many lines have two pieces, far apart on the page, side by side in one cell.
fn fused_rows<'a>(blocks: &[Block], lines: impl Iterator<Item = &'a Line>) -> usize {
    let cells: String = table_rows(blocks).flatten().map(|cell| format!(" {cell} \n")).collect();
    let is_fused = |pair: &[Piece]| {
        !pair[0].is_marker()
            && !squash(&pair[1].text).is_empty()
            && cells.contains(&format!(" {} {} ", pair[0].text, pair[1].text))
    };
    lines.filter(|line| !cells.is_empty() && line.pieces.windows(2).any(is_fused)).count()
}

/// How many lines of figures stand in a table at all.
fn rows_in_tables<'a>(blocks: &[Block], lines: impl Iterator<Item = &'a Line>) -> usize {
    let rows: Vec<String> = table_rows(blocks).map(|row| squash(&row.concat())).collect();
    let has_figures = |line: &&Line| line.pieces.iter().filter(|piece| piece.is_figure()).count() > 1;
    let is_kept = |line: &&Line| {
        let texts: Vec<String> = line.pieces.iter().map(|piece| squash(&piece.text)).collect();
        rows.iter().any(|row| texts.iter().all(|text| row.contains(text)))
    };
    lines.filter(has_figures).filter(is_kept).count()
}
