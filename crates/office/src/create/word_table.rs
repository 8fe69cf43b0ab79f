//! Lays out a table of a new Word file.

use docx_rs::{
    AlignmentType, Paragraph, ParagraphChild, Shading, Table, TableCell, TableCellMargins, TableLayoutType,
    TableRow, WidthType,
};
use pulldown_cmark::Alignment;

use crate::value::{Spelling, Value};
use crate::{Error, Result};

const MAX_COLUMNS: usize = 63;
/// In twentieths of a point: about one bold character, and a cell's margins.
const CHARACTER: usize = 125;
const MARGINS: usize = 280;
const CELL_MARGIN: usize = 100;

/// A cell's content, and its bare text.
pub type Cell = (Paragraph, String);

/// In half points.
const USUAL_SIZE: usize = 20;
const SMALLEST_SIZE: usize = 10;
/// Below this, even the smallest type is too large.
pub const LEAST_PERCENT: usize = 100 * SMALLEST_SIZE / USUAL_SIZE;

/// The first of `rows` is the header. Also gives how large its type can be, in percent, for no word to be cut.
pub fn table(rows: Vec<Vec<Cell>>, alignments: &[Alignment], width: usize) -> Result<(Table, usize)> {
    if alignments.len() > MAX_COLUMNS {
        return Err(Error::invalid(format!(
            "A Word table holds at most {MAX_COLUMNS} columns. Split it, or write a .xlsx file."
        )));
    }
    let column =
        |index| rows.iter().filter_map(|row| row.get(index)).map(|(_, text): &Cell| text.as_str()).collect();
    let columns: Vec<Vec<&str>> = (0..alignments.len()).map(column).collect();
    let (widths, percent) = widths(&columns, width);
    let size = (USUAL_SIZE * percent / 100).max(SMALLEST_SIZE);
    let aligned: Vec<_> =
        alignments.iter().zip(&columns).map(|(asked, texts)| alignment(*asked, texts)).collect();

    let row = |(index, cells): (usize, Vec<Cell>)| {
        let cell = |(((paragraph, _), width), alignment): ((Cell, &usize), &Option<AlignmentType>)| {
            let mut paragraph = alignment.iter().copied().fold(paragraph, Paragraph::align);
            for child in paragraph.children.iter_mut().filter(|_| size < USUAL_SIZE) {
                if let ParagraphChild::Run(run) = child {
                    run.run_property = run.run_property.clone().size(size);
                }
            }
            let cell = TableCell::new().width(*width, WidthType::Dxa);
            match index {
                0 => {
                    cell.shading(Shading::new().fill("E8ECF3")).add_paragraph(paragraph.style("TableHeading"))
                }
                _ => cell.add_paragraph(paragraph.style("TableText")),
            }
        };
        let row = TableRow::new(cells.into_iter().zip(&widths).zip(&aligned).map(cell).collect());
        if index == 0 { row.cant_split() } else { row }
    };
    let rows = rows.into_iter().enumerate().map(row).collect();
    let table = Table::without_borders(rows).style("PlainGrid").layout(TableLayoutType::Fixed);
    let margin = CELL_MARGIN * size / USUAL_SIZE;
    let table = if size < USUAL_SIZE {
        table.margins(TableCellMargins::new().margin(0, margin, 0, margin))
    } else {
        table
    };
    Ok((table.width(widths.iter().sum(), WidthType::Dxa).set_grid(widths), percent))
}

/// Figures line up on the right unless the Markdown says otherwise.
fn alignment(asked: Alignment, texts: &[&str]) -> Option<AlignmentType> {
    let mut body = texts.iter().skip(1).filter(|text| text.contains(char::is_alphanumeric)).peekable();
    let is_figure = |text: &&str| matches!(Value::of(text, Spelling::ENGLISH), Value::Number(_));
    match asked {
        Alignment::Center => Some(AlignmentType::Center),
        Alignment::Right => Some(AlignmentType::Right),
        Alignment::None if body.peek().is_some() && body.all(is_figure) => Some(AlignmentType::Right),
        Alignment::None | Alignment::Left => None,
    }
}

/// Each column gets room for its longest word, and a share of the rest by how much text it has to wrap.
fn widths(columns: &[Vec<&str>], total: usize) -> (Vec<usize>, usize) {
    let longest = |texts: &mut dyn Iterator<Item = &str>, cap| {
        texts.map(|text| text.chars().count()).max().unwrap_or(0).clamp(2, cap) * CHARACTER + MARGINS
    };
    let least: Vec<usize> = columns
        .iter()
        .map(|texts| longest(&mut texts.iter().flat_map(|text| text.split_whitespace()), 24))
        .collect();
    let most: Vec<usize> = columns.iter().map(|texts| longest(&mut texts.iter().copied(), 90)).collect();
    let (least_sum, most_sum): (usize, usize) = (least.iter().sum(), most.iter().sum());
    let share = |(least, most): (&usize, &usize)| match total {
        _ if least_sum >= total => least * total / least_sum,
        _ if most_sum <= total => most * total / most_sum,
        _ => least + (most - least) * (total - least_sum) / (most_sum - least_sum),
    };
    (least.iter().zip(&most).map(share).collect(), (100 * total / least_sum.max(1)).min(100))
}
