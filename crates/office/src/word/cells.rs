//! Fills in an empty table cell by the words beside or above it. Most forms have no other fields.

use roxmltree::Node;

use super::is_locked;
use super::rows::{cells, continues_merge, text_of};
use super::runs::Tracker;
use crate::text::is_spare_copy;
use crate::xml::{self, Splices};

/// What makes a cell with no text more than empty.
const CONTENTS: [&str; 9] = ["tbl", "sdt", "fldChar", "fldSimple", "drawing", "pict", "object", "sym", "del"];

pub(super) struct EmptyCell<'a, 'i> {
    paragraph: Node<'a, 'i>,
    /// The best first.
    pub names: Vec<String>,
    pub place: &'static str,
}

impl<'a, 'i> EmptyCell<'a, 'i> {
    /// Those with a label in their row, and then those with one above.
    pub fn all(root: Node<'a, 'i>) -> [Vec<Self>; 2] {
        let [mut beside, mut under] = [Vec::new(), Vec::new()];
        for table in xml::elements(root, "tbl").filter(|table| !is_spare_copy(*table)) {
            let rows = xml::elements(table, "tr").filter(|row| xml::enclosing(*row, "tbl") == Some(table));
            let (mut headings, mut above) = (None, Vec::new());
            for row in rows {
                let labels: Vec<_> = cells(row).map(label_in).collect();
                // Merged cells put the columns of rows out of step.
                let in_column = |row: &[Option<String>], column: usize| {
                    row.get(column).filter(|_| row.len() == labels.len()).cloned().flatten()
                };
                for (column, paragraph) in
                    cells(row).enumerate().filter_map(|(at, cell)| Some((at, blank_in(cell)?)))
                {
                    let heading = headings.as_deref().and_then(|headings| in_column(headings, column));
                    let crossing =
                        labels[0].as_ref().zip(heading).map(|(row, column)| format!("{row}, {column}"));
                    let before = labels[..column].last().cloned().flatten();
                    let names = if labels.len() > 2 { [crossing, before] } else { [before, crossing] };
                    let cell = |names: Vec<String>, place| {
                        (!names.is_empty()).then_some(Self { paragraph, names, place })
                    };
                    beside.extend(cell(names.into_iter().flatten().collect(), "beside"));
                    under.extend(cell(Vec::from_iter(in_column(&above, column)), "under"));
                }
                headings.get_or_insert_with(|| labels.clone());
                above = labels;
            }
        }
        [beside, under]
    }

    pub fn fill(&self, text: &str, tracker: &mut Tracker, splices: &mut Splices) {
        // An empty paragraph keeps the formatting for its text in its own properties.
        splices.append(self.paragraph, &tracker.new_run(xml::child(self.paragraph, "pPr"), text));
    }
}

fn label_in(cell: Node) -> Option<String> {
    let words = text_of(cell).split_whitespace().collect::<Vec<_>>().join(" ");
    words.contains(char::is_alphanumeric).then(|| words.trim_end_matches(':').trim().to_owned())
}

fn blank_in<'a, 'i>(cell: Node<'a, 'i>) -> Option<Node<'a, 'i>> {
    let is_empty = text_of(cell).trim().is_empty()
        && !cell.descendants().any(|node| CONTENTS.contains(&xml::name(node)));
    xml::child(cell, "p").filter(|_| is_empty && !continues_merge(cell) && !is_locked(cell))
}
