//! Sorts the rows of a range. As in Excel, cells take their look, comments and links along, and formulas
//! elsewhere go on pointing at the same addresses.

use std::cmp::Ordering;
use std::collections::{BTreeMap, HashMap};

use porchlight_convert::address::{Area, Axis, Position, column_name};
use roxmltree::Node;
use unicode_normalization::UnicodeNormalization;
use unicode_normalization::char::is_combining_mark;

use super::append::reads_other_rows;
use super::cells::{Content, Write, formula_element};
use super::list::Holding;
use super::rows::{among, with_links_and_rows};
use super::stored::Stored;
use super::{Book, formula, grid, same_name, tables};
use crate::{Error, Result, xml};

/// The row that each row goes to.
type Order = HashMap<u32, u32>;

impl Book<'_, '_> {
    pub(super) fn sort(
        &mut self,
        sheet: Option<&str>,
        range: &str,
        by: &str,
        descending: bool,
    ) -> Result<Vec<String>> {
        let (index, part, area) = self.locate(sheet, range)?;
        let column = |name: &str| {
            Position::from_reference(&format!("{}1", name.trim()))
                .filter(|at| at.row == 0)
                .map(|at| at.column)
        };
        let keys: Option<Vec<u32>> = by.split(',').map(column).collect();
        let keys = keys.filter(|keys| keys.iter().all(|key| area.lines(Axis::Columns).contains(key)));
        let keys = keys.ok_or_else(|| {
            Error::invalid("`by` takes the letter of a column in the range, like C, or several, like C,A.")
        })?;
        if area.lines(Axis::Rows) == Area::EXCEL_SHEET.lines(Axis::Rows) {
            return Err(Error::invalid(
                "Give the rows to sort, without their heading and totals, like A2:C40.",
            ));
        }
        self.flush(index)?;
        let beside = self.check_sortable(&part, area)?;
        let (order, hidden) = self.order(index, area, &keys, descending)?;
        self.move_rows(index, area, &order)?;

        let (by, way) = (by.to_uppercase(), if descending { "descending" } else { "ascending" });
        let mut notes =
            vec![format!("Sorted {area} of “{}” by column {by}, {way}.", self.sheets[index].name)];
        notes.extend(hidden.then(|| "Hidden rows stayed where they were.".to_owned()));
        notes.extend(beside.map(|column| format!("Column {} beside the range was not sorted, so it no longer matches its rows. If it should, undo and sort a wider range.", column_name(column))));
        Ok(notes)
    }

    /// Returns a column next to the range that is typed in on its rows.
    fn check_sortable(&mut self, part: &str, area: Area) -> Result<Option<u32>> {
        let (outline, tables) = (self.outline(part)?, tables::on_sheet(self.package, part)?);
        let (around, _) = outline.around(&area.lines(Axis::Columns).collect());
        let headers = tables
            .iter()
            .filter(|table| table.has_header && table.area.overlap(area).is_some())
            .map(|table| table.area.first.row);
        let totals = around.totals(&tables).into_iter().map(|totals| totals.row);
        if let Some(row) = headers.chain(totals).find(|row| area.lines(Axis::Rows).contains(row)) {
            return Err(Error::invalid(format!(
                "Row {} holds a table's heading or totals. Sort a range without it.",
                row + 1
            )));
        }
        let lines = outline.0.iter().filter(|(row, _)| area.lines(Axis::Rows).contains(row));
        let mut typed =
            lines.flat_map(|(_, line)| &line.cells).filter(|(_, holding)| *holding != Holding::Formula);
        Ok(typed
            .find(|(column, _)| column + 1 == area.first.column || *column == area.last.column + 1)
            .map(|(column, _)| *column))
    }

    /// Also whether the range has hidden rows.
    fn order(&mut self, index: usize, area: Area, keys: &[u32], descending: bool) -> Result<(Order, bool)> {
        let calculation = self.calculate(Some(index))?;
        let contents = &calculation.snapshot.sheets[index];
        let last = contents.cells.keys().next_back().map_or(0, |at| at.row).min(area.last.row);
        let places: Vec<u32> =
            (area.first.row..=last).filter(|row| !contents.hidden_rows.contains(row)).collect();
        let key = |at: Position| match calculation.results.get(&(index, at)) {
            Some(None) => Err(Error::unsupported(format!(
                "The result of {at} cannot be calculated here. Sort by another column."
            ))),
            _ => Ok(calculation.value((index, at)).map(Key::of)),
        };
        let keys_of = |row: &u32| {
            Ok((*row, keys.iter().map(|column| key((*row, *column).into())).collect::<Result<Vec<_>>>()?))
        };
        let mut rows = places.iter().map(keys_of).collect::<Result<Vec<_>>>()?;
        let compare = |pair: (&Option<Key>, &Option<Key>)| match pair {
            (Some(one), Some(other)) if descending => other.partial_cmp(one).unwrap_or(Ordering::Equal),
            (Some(one), Some(other)) => one.partial_cmp(other).unwrap_or(Ordering::Equal),
            // Empty cells come last either way.
            (one, other) => one.is_none().cmp(&other.is_none()),
        };
        rows.sort_by(|one, other| {
            one.1.iter().zip(&other.1).map(compare).fold(Ordering::Equal, Ordering::then)
        });
        let order =
            rows.into_iter().map(|(row, _)| row).zip(places).filter(|(from, to)| from != to).collect();
        Ok((order, contents.hidden_rows.range(area.lines(Axis::Rows)).next().is_some()))
    }

    fn move_rows(&mut self, index: usize, area: Area, order: &Order) -> Result<()> {
        let (part, name) = (self.part_of(index)?, self.sheets[index].name.clone());
        let moved = |at: Position| {
            order.get(&at.row).filter(|_| area.contains(at)).map(|row| Position { row: *row, ..at })
        };
        let choice = with_links_and_rows(|rows| among(rows, &area.lines(Axis::Rows)));
        self.sheets[index].pending = self.rows.splice(self.package, &part, &choice, |sheet, splices| {
            if let Some(merged) = grid::merged(sheet).find(|merged| merged.overlap(area).is_some()) {
                return Err(Error::unsupported(format!(
                    "The merged cells {merged} cannot be sorted. Sort a range without them."
                )));
            }
            let mut formulas = HashMap::new();
            for found in grid::formulas(sheet) {
                let Some(to) = moved(found.at) else { continue };
                formulas.insert(found.at, moved_formula(&found, to, area, &name)?);
            }
            let mut writes = BTreeMap::new();
            for (at, cell) in grid::cells(sheet) {
                let Some(to) = moved(at) else { continue };
                writes.entry(at).or_insert_with(|| moved_cell(None, None));
                writes.insert(to, moved_cell(Some(cell), formulas.remove(&at)));
            }
            for link in xml::children(sheet, "hyperlinks").flat_map(|list| list.children()) {
                if let Some(to) =
                    grid::area(link).filter(|cells| cells.is_one_cell()).and_then(|cell| moved(cell.first))
                {
                    splices.set_attribute(link, "ref", &to.to_string());
                }
            }
            Ok(writes)
        })?;
        // What earlier edits typed is still to be checked and reported, wherever it has gone.
        let typed: Vec<_> = self
            .written
            .extract_if(.., |(sheet, at), was| *sheet == index && was.is_typed && moved(*at).is_some())
            .collect();
        self.flush(index)?;
        self.written
            .extend(typed.into_iter().filter_map(|((sheet, at), was)| Some(((sheet, moved(at)?), was))));
        self.move_comments(&part, &|at| moved(at).or(Some(at)), None)
    }
}

/// In Excel's order of kinds.
#[derive(PartialEq, PartialOrd)]
enum Key {
    Number(f64),
    /// Without case and accents, and then with accents.
    Text(String, String),
    Truth(bool),
    Error,
}

impl Key {
    fn of(value: &Stored) -> Self {
        match value {
            Stored::Number(number) if number.is_nan() => Self::Error,
            Stored::Number(number) => Self::Number(*number),
            Stored::Text(text) => {
                let text = text.to_lowercase();
                Self::Text(text.nfkd().filter(|c| !is_combining_mark(*c)).collect(), text)
            }
            Stored::Truth(truth) => Self::Truth(*truth),
            Stored::Error(_) => Self::Error,
        }
    }
}

/// The `f` element in its new row. What it reads in its own row goes with it.
fn moved_formula(found: &grid::Formula, to: Position, sorted: Area, sheet: &str) -> Result<String> {
    let mut is_stuck = !found.results().is_one_cell();
    let text = formula::redirected(&found.text, |token, reference| {
        let area = reference.area();
        if token.sheet().is_some_and(|named| !same_name(&named, sheet)) {
            return Some(reference);
        }
        if !reads_other_rows(reference, found.at.row) {
            return reference.copied(found.at, to);
        }
        let is_whole_list = area.first.row <= sorted.first.row && sorted.last.row <= area.last.row;
        is_stuck |= !is_whole_list && area.first.row <= sorted.last.row && sorted.first.row <= area.last.row;
        Some(reference)
    });
    if is_stuck {
        return Err(Error::unsupported(format!(
            "The formula in {} builds on other rows of the range, and sorting would scramble it. Leave its column out of the range.",
            found.at
        )));
    }
    Ok(match found.node.attribute("t") {
        Some("array") => format!(r#"<f t="array" ref="{to}">{}</f>"#, xml::escape(&text)),
        _ => formula_element(&text),
    })
}

fn moved_cell(cell: Option<Node>, formula: Option<String>) -> Write {
    let attribute = |name| Some(format!(r#" {name}="{}""#, xml::escape(cell?.attribute(name)?)));
    let attributes = ["t", "cm", "vm", "ph"].into_iter().filter_map(attribute).collect();
    let children = formula.unwrap_or_default() + &xml::children_except(cell, &["f"]);
    let style = cell.and_then(|cell| xml::number(cell, "s")).or(Some(0));
    Write { style, ..Write::new(Content::Moved { attributes, children }) }
}
