//! Gives a table that goes on from the page before the header and the columns that it had there.

use super::Table;
use crate::pdf::layout::Part;
use crate::pdf::text::is_figure;

/// How many short blocks, such as "continued overleaf", may stand between the two halves on each page.
const MAX_BETWEEN: usize = 3;

/// The table at the foot of the page last seen, as far as the next page needs it.
#[derive(Default)]
pub struct Carried {
    page: u32,
    table: Option<Table>,
}

impl Carried {
    /// `lay_out` gives an earlier page, for when this one does not follow the last.
    pub fn give_header(
        &mut self,
        number: u32,
        parts: &mut [Part],
        mut lay_out: impl FnMut(u32) -> Vec<Part>,
    ) {
        if self.page + 1 != number {
            // Back to where the table began, keeping of each page only its tables' first rows.
            let (mut earlier, mut goes_on) = (Vec::new(), opening(parts).is_some());
            for page in (self.page + 1..number).rev() {
                if !goes_on {
                    break;
                }
                let mut parts = lay_out(page);
                let is_only_table = parts.iter().filter(|part| matches!(part, Part::Table(_))).count() == 1;
                goes_on = is_only_table && opening(&mut parts).is_some();
                earlier.push(parts);
            }
            if !goes_on {
                self.table = None;
            }
            earlier.iter_mut().rev().for_each(|parts| self.pass(parts));
        }
        self.pass(parts);
        self.page = number;
    }

    fn pass(&mut self, parts: &mut [Part]) {
        if let Some((table, before)) = opening(parts).zip(self.table.as_ref()) {
            table.go_on_from(before);
        }
        let last = parts.iter().rev().take(MAX_BETWEEN + 1).find_map(|part| match part {
            Part::Table(table) if table.rows.len() > 1 => Some(table),
            _ => None,
        });
        self.table = last.filter(|table| table.header_rows > 0).map(|table| Table {
            rows: table.rows.iter().take(table.header_rows + SAMPLE_ROWS).cloned().collect(),
            columns: table.columns.clone(),
            ..*table
        });
    }
}

/// How many rows tell which columns hold figures.
const SAMPLE_ROWS: usize = 8;

/// The table that a page opens with, if it may lack its header.
fn opening(parts: &mut [Part]) -> Option<&mut Table> {
    let first = parts.iter_mut().take(MAX_BETWEEN + 1).find_map(|part| match part {
        Part::Table(table) => Some(table),
        Part::Text(_) => None,
    });
    first.filter(|table| table.header_rows == 0 || table.starts_plainly)
}

impl Table {
    fn go_on_from(&mut self, before: &Self) {
        let place = |column: &std::ops::Range<f64>| {
            let overlaps = |(_, other): &(usize, &std::ops::Range<f64>)| {
                other.start < column.end && column.start < other.end
            };
            let mut found = before.columns.iter().enumerate().filter(overlaps);
            found.next().filter(|_| found.next().is_none()).map(|(index, _)| index)
        };
        let Some(places) = self.columns.iter().map(place).collect::<Option<Vec<usize>>>() else { return };
        let is_alike = |(ours, theirs): (usize, &usize)| {
            let figures = holds_figures(&self.rows, ours)
                .zip(holds_figures(&before.rows[before.header_rows..], *theirs));
            figures.is_none_or(|(ours, theirs)| ours == theirs)
        };
        let has_own_header = self.header_rows > 0
            && self.rows[0].iter().any(|cell| !cell.is_empty() && before.rows[0].contains(cell));
        if has_own_header
            || !places.is_sorted_by(|a, b| a < b)
            || places.len() * 2 <= before.columns.len()
            || !places.iter().enumerate().all(is_alike)
        {
            return;
        }
        let mut rows = before.rows[..before.header_rows].to_vec();
        for row in self.rows.drain(..) {
            let cells = rows.push_mut(vec![String::new(); before.columns.len()]);
            places.iter().zip(row).for_each(|(place, cell)| cells[*place] = cell);
        }
        *self = Self {
            rows,
            columns: before.columns.clone(),
            header_rows: before.header_rows,
            starts_plainly: false,
            ..*self
        };
    }
}

/// `None` for an empty column.
fn holds_figures(rows: &[Vec<String>], column: usize) -> Option<bool> {
    let cells: Vec<&String> =
        rows.iter().map(|row| &row[column]).filter(|cell| cell.contains(char::is_alphanumeric)).collect();
    (!cells.is_empty()).then(|| cells.iter().filter(|cell| is_figure(cell)).count() * 2 > cells.len())
}
