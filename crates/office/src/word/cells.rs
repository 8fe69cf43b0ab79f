//! Fills in an empty table cell, named by its label or its place. Most forms have no other fields.

use porchlight_convert::shorten;
use roxmltree::Node;

use super::is_locked;
use super::rows::{cells, continues_merge, text_of};
use super::runs::Tracker;
use crate::text::is_spare_copy;
use crate::xml::{self, Splices};

const MAX_LABEL_CHARS: usize = 40;
/// What makes a cell with no text more than empty.
const CONTENTS: [&str; 9] = ["tbl", "sdt", "fldChar", "fldSimple", "drawing", "pict", "object", "sym", "del"];

/// The tables of a document, each a list of rows.
#[derive(Default)]
pub(super) struct Tables<'a, 'i>(Vec<Vec<Vec<Cell<'a, 'i>>>>);

struct Cell<'a, 'i> {
    words: String,
    /// Where to write, if it is empty.
    blank: Option<Node<'a, 'i>>,
}

/// Counted from 0.
#[derive(Clone, Copy, PartialEq)]
pub(super) struct Spot {
    table: usize,
    row: usize,
    column: usize,
}

pub(super) enum Meant {
    One(Spot),
    /// Any of these could be. It is empty if the name is unknown.
    Unsure(Vec<Spot>),
}

impl Spot {
    fn name(self) -> String {
        format!("table {} row {} cell {}", self.table + 1, self.row + 1, self.column + 1)
    }
}

impl<'a, 'i> Tables<'a, 'i> {
    pub fn of(root: Node<'a, 'i>) -> Self {
        let rows = |table| {
            let own = xml::elements(table, "tr").filter(|row| xml::enclosing(*row, "tbl") == Some(table));
            own.map(|row| cells(row).map(Cell::of).collect()).collect()
        };
        Self(xml::elements(root, "tbl").filter(|table| !is_spare_copy(*table)).map(rows).collect())
    }

    pub fn blanks(&self) -> impl Iterator<Item = Spot> {
        self.spots().filter(|spot| self.is_blank(*spot))
    }

    /// `is_name` knows the name that was given: a cell's place, its label, or its row's and its column's.
    pub fn meant(&self, is_name: impl Fn(&str) -> bool) -> Meant {
        let crosses = |spot: &Spot| {
            self.headings(*spot).is_some_and(|(row, column)| is_name(&format!("{row}, {column}")))
        };
        let named: Vec<_> = self.blanks().filter(|spot| is_name(&spot.name()) || crosses(spot)).collect();
        let labels: Vec<_> = self.spots().filter(|spot| self.words(*spot).is_some_and(&is_name)).collect();
        let sure = match (&named[..], &labels[..]) {
            ([spot], _) => Some(*spot),
            ([], [label]) => self.blank_for(*label),
            _ => None,
        };
        let is_near = |spot: &Spot, label: &Spot| {
            (spot.table, spot.row) == (label.table, label.row)
                || self.neighbours(*label).contains(&Some(*spot))
        };
        let could_be = |spot: &Spot| named.contains(spot) || labels.iter().any(|label| is_near(spot, label));
        sure.map_or_else(|| Meant::Unsure(self.blanks().filter(could_be).collect()), Meant::One)
    }

    /// Its name, and the words around it.
    pub fn described(&self, spot: Spot) -> String {
        let sides = ["after", "before", "under", "over"].into_iter().zip(self.neighbours(spot));
        let quoted = |words| format!("“{}”", shorten(words, MAX_LABEL_CHARS));
        let mut around: Vec<_> =
            sides.filter_map(|(side, next)| Some(format!("{side} {}", quoted(self.words(next?)?)))).collect();
        if let (0 | 1, Some((row, column))) = (around.len(), self.headings(spot)) {
            around = vec![format!("in row {}, column {}", quoted(row), quoted(column))];
        }
        if around.is_empty() { spot.name() } else { format!("{} ({})", spot.name(), around.join(", ")) }
    }

    pub fn fill(&self, spot: Spot, text: &str, tracker: &mut Tracker, splices: &mut Splices) {
        if let Some(paragraph) = self.cell(spot).blank {
            // An empty paragraph keeps the formatting for its text in its own properties.
            splices.append(paragraph, &tracker.new_run(xml::child(paragraph, "pPr"), text));
        }
    }

    /// The one empty cell after or under a label.
    fn blank_for(&self, label: Spot) -> Option<Spot> {
        let [left, right, up, down] =
            self.neighbours(label).map(|spot| spot.filter(|spot| self.is_blank(*spot)));
        let rows = &self.0[label.table];
        let is_blank_at = |row, column| self.shifted(label, row, column).is_some_and(|at| self.is_blank(at));
        let length = rows[label.row].len();
        match (right, down) {
            (Some(blank), None) => {
                // Tick boxes come before their labels.
                let may_follow_its_cell =
                    left.is_some() && (is_blank_at(label.row, 0) || !is_blank_at(label.row, length - 1));
                let is_in_a_grid =
                    is_blank_at(label.row, label.column + 2) || length > 2 && is_blank_at(0, 0);
                (!may_follow_its_cell && !is_in_a_grid).then_some(blank)
            }
            (None, Some(blank)) => {
                // Lines to sign on come above theirs.
                let may_follow_its_cell = up.is_some() && is_blank_at(0, label.column);
                // Otherwise the empty row may be only a gap, or the first of a list.
                let labels_and_answers_alternate = rows[label.row..]
                    .chunks(2)
                    .all(|pair| pair.len() == 2 && pair[0].iter().all(|cell| cell.blank.is_none()));
                (!may_follow_its_cell && labels_and_answers_alternate).then_some(blank)
            }
            _ => None,
        }
    }

    /// To the left, to the right, above and below.
    fn neighbours(&self, spot: Spot) -> [Option<Spot>; 4] {
        [(0, -1), (0, 1), (-1, 0), (1, 0)].map(|(down, right)| {
            self.shifted(spot, spot.row.checked_add_signed(down)?, spot.column.checked_add_signed(right)?)
        })
    }

    /// Another cell of its table. Merged cells put columns out of step, so its row must be as long.
    fn shifted(&self, spot: Spot, row: usize, column: usize) -> Option<Spot> {
        let rows = &self.0[spot.table];
        let length = rows.get(row)?.len();
        (length == rows[spot.row].len() && column < length).then_some(Spot { row, column, ..spot })
    }

    /// The words that start its row and its column.
    fn headings(&self, spot: Spot) -> Option<(&str, &str)> {
        self.words(Spot { column: 0, ..spot }).zip(self.words(self.shifted(spot, 0, spot.column)?))
    }

    fn spots(&self) -> impl Iterator<Item = Spot> {
        self.0.iter().enumerate().flat_map(|(table, rows)| {
            let rows = rows.iter().enumerate();
            rows.flat_map(move |(row, cells)| (0..cells.len()).map(move |column| Spot { table, row, column }))
        })
    }

    fn cell(&self, spot: Spot) -> &Cell<'a, 'i> {
        &self.0[spot.table][spot.row][spot.column]
    }

    fn words(&self, spot: Spot) -> Option<&str> {
        Some(&*self.cell(spot).words).filter(|words| !words.is_empty())
    }

    fn is_blank(&self, spot: Spot) -> bool {
        self.cell(spot).blank.is_some()
    }
}

impl<'a, 'i> Cell<'a, 'i> {
    fn of(cell: Node<'a, 'i>) -> Self {
        let words = text_of(cell).split_whitespace().collect::<Vec<_>>().join(" ");
        let is_empty =
            words.is_empty() && !cell.descendants().any(|node| CONTENTS.contains(&xml::name(node)));
        Self {
            words: words.trim_end_matches([':', '*', ' ']).to_owned(),
            blank: xml::child(cell, "p").filter(|_| is_empty && !continues_merge(cell) && !is_locked(cell)),
        }
    }
}
