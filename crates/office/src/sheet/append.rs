//! Adds entries to a list.

use std::collections::{BTreeMap, BTreeSet};
use std::ops::RangeInclusive;

use porchlight_convert::address::{Axis, Position, Reference, column_name};

use super::cells::{Content, Write, writes_for};
use super::list::{Holding, List, Outline};
use super::moving::{Shift, spelled};
use super::report::few;
use super::rows::{among, with_rows};
use super::tables::{self, Table};
use super::{Book, formula, grid};
use crate::{Cell, Error, Result, xml};

impl Book<'_, '_> {
    pub(super) fn append_rows(&mut self, sheet: Option<&str>, rows: &[Vec<Cell>]) -> Result<Vec<String>> {
        if rows.iter().all(Vec::is_empty) {
            return Err(Error::invalid("`appendRows` is empty. Give a list of rows, each a list of cells."));
        }
        let (index, part) = self.choose(sheet)?;
        self.flush(index)?;
        let (outline, tables) = (self.outline(&part)?, tables::on_sheet(self.package, &part)?);
        let (first_column, given) = given_columns(&outline, rows)?;
        let (outline, columns) = outline.around(&given);
        let list = outline.last_list(columns, &given, &tables);
        let mut notes = self.add_entries(index, &list, rows, first_column)?;

        let others = outline
            .totals(&tables)
            .into_iter()
            .map(|totals| totals.row)
            .filter(|row| *row < list.entries.end);
        let others = few(others.map(|row| (row + 1).to_string()));
        if !others.is_empty() {
            notes.push(format!(
                "That is below the totals in row {others}, and not in them. For an entry that belongs to those, use insertRows before that row."
            ));
        }
        Ok(notes)
    }

    /// Fills the list's spare rows, makes more if need be, and lets all that covers the list cover them.
    pub(super) fn add_entries(
        &mut self,
        index: usize,
        list: &List,
        rows: &[Vec<Cell>],
        first_column: u32,
    ) -> Result<Vec<String>> {
        let part = self.part_of(index)?;
        let mut writes =
            writes_for(rows, Axis::Rows, Position { row: list.entries.end, column: first_column })?;
        let added = list.entries.end..=list.entries.end + (rows.len() as u32 - 1);
        let (model, lacking) = (list.entries.clone().last(), (added.end() + 1).saturating_sub(list.limit));
        if lacking > 0 {
            self.shift(index, Shift::inserting(Axis::Rows, list.limit, lacking, model), &BTreeMap::new())?;
        }
        let mut notes =
            vec![format!("Added {} to “{}”", spelled(Axis::Rows, &added), self.sheets[index].name)];
        match &list.totals {
            Some(totals) => {
                notes[0] += &format!(", above the totals, which are now in row {}.", totals.row + lacking + 1)
            }
            None => notes[0] += ".",
        }
        let outline = self.outline(&part)?;
        let totals = list.totals.as_ref().and_then(|totals| outline.line(totals.row + lacking));
        if totals.is_some_and(|line| {
            line.cells
                .iter()
                .any(|(column, holding)| *holding == Holding::Number && list.columns.contains(column))
        }) {
            notes.push("That row has typed numbers, which do not count the new entry. Set them too.".into());
        }
        if list.entries.end > 0 {
            notes.extend(self.stretch(index, list, *added.end())?);
        }
        let is_free = |at: Position| {
            outline.line(at.row).is_none_or(|line| line.cells.iter().all(|(column, _)| *column != at.column))
        };
        fill_calculated_columns(&tables::on_sheet(self.package, &part)?, &added, &is_free, &mut writes);
        if let Some(model) = model {
            for (column, Example { style, formula }) in self
                .examples(&part, list.entries.start..=model)?
                .into_iter()
                .filter(|(column, _)| list.columns.contains(column))
            {
                for at in added.clone().map(|row| Position { row, column }) {
                    let write = writes.entry(at).or_insert_with(|| Write::new(Content::Kept));
                    write.style = style;
                    if let Some(text) =
                        formula.as_ref().filter(|_| matches!(write.content, Content::Kept) && is_free(at))
                    {
                        write.content = Content::stored_formula(formula::copied(
                            text,
                            Position { row: model, column },
                            at,
                        ));
                    }
                }
            }
        }
        writes.retain(|_, write| write.style.is_some() || !matches!(write.content, Content::Kept));
        self.sheets[index].pending = writes;
        self.flush(index)?;
        Ok(notes)
    }

    /// Gives rows that were inserted in the middle of a list the formulas of their neighbour.
    pub(super) fn fill_inserted_rows(
        &mut self,
        index: usize,
        added: RangeInclusive<u32>,
        model: u32,
    ) -> Result<Option<String>> {
        let (part, mut writes) = (self.part_of(index)?, std::mem::take(&mut self.sheets[index].pending));
        fill_calculated_columns(&tables::on_sheet(self.package, &part)?, &added, &|_| true, &mut writes);
        let mut chained = Vec::new();
        for (column, text) in self
            .examples(&part, model..=model)?
            .into_iter()
            .filter_map(|(column, example)| Some((column, example.formula?)))
        {
            if formula::own_references(&text).any(|reference| reads_other_rows(reference, model)) {
                chained.push(column_name(column));
                continue;
            }
            for at in added.clone().map(|row| Position { row, column }) {
                let copy =
                    || Content::stored_formula(formula::copied(&text, Position { row: model, column }, at));
                writes.entry(at).or_insert_with(|| Write::new(copy()));
            }
        }
        self.sheets[index].pending = writes;
        Ok((!chained.is_empty()).then(|| format!(
            "The formulas of column {} build on other rows. They were not filled in, and those below may pass over the new rows. Set them again as a range.",
            chained.join(", ")
        )))
    }

    /// What the next entry after these should have, by column. Formulas are as they would read in the last.
    fn examples(&mut self, part: &str, entries: RangeInclusive<u32>) -> Result<BTreeMap<u32, Example>> {
        let (first, row) = entries.into_inner();
        let recent = first.max(row.saturating_sub(2))..=row;
        self.rows.splice(self.package, part, &with_rows(|rows| among(rows, &recent)), |sheet, _| {
            // Some people add up an amount in its cell, as in =12+7.
            let is_pattern = |found: &grid::Formula| {
                found.node.attribute("t") != Some("array")
                    && formula::tokens(&found.text)
                        .any(|token| !matches!(token.kind, formula::Kind::Constant))
            };
            let formulas = grid::formulas(sheet)
                .into_iter()
                .filter(|found| recent.contains(&found.at.row) && is_pattern(found));
            let formulas: BTreeMap<(u32, u32), String> = formulas
                .map(|found| {
                    (
                        (found.at.column, row - found.at.row),
                        formula::copied(&found.text, found.at, Position { row, ..found.at }),
                    )
                })
                .collect();
            let example = |(at, cell): (Position, _)| {
                let formula = match [0, 1, 2].map(|rows_up| formulas.get(&(at.column, rows_up))) {
                    [Some(last), before, _] if before == Some(last) => Some(last),
                    // The last entry is an exception.
                    [_, Some(before), earlier] if earlier == Some(before) => Some(before),
                    // The first of a running balance differs from the rest.
                    [last, ..] if row - first < 2 => last,
                    _ => None,
                };
                (at.column, Example { style: xml::number(cell, "s"), formula: formula.cloned() })
            };
            Ok(grid::cells(sheet).filter(|(at, _)| at.row == row).map(example).collect())
        })
    }
}

struct Example {
    style: Option<u32>,
    formula: Option<String>,
}

/// Whether a reference in a formula of this row would, in a copy of it, lead to yet another row.
pub fn reads_other_rows(reference: Reference, row: u32) -> bool {
    let (area, fixed) = (reference.area(), reference.fixed(Axis::Rows));
    !fixed[0] && area.first.row != row || !fixed[1] && area.last.row != row
}

/// The column of each row's first value, and the columns that get one. Rows start in column A, unless the
/// list starts further right and they fit it.
pub fn given_columns(outline: &Outline, rows: &[Vec<Cell>]) -> Result<(u32, BTreeSet<u32>)> {
    let given: BTreeSet<u32> =
        writes_for(rows, Axis::Rows, Position::default())?.keys().map(|at| at.column).collect();
    let used = outline.used_columns();
    let start = used.first().copied().filter(|start| {
        given.first().is_some_and(|first| first < start)
            && given.iter().all(|column| used.contains(&(column + start)))
    });
    Ok((start.unwrap_or(0), given.into_iter().map(|column| column + start.unwrap_or(0)).collect()))
}

fn fill_calculated_columns(
    tables: &[Table],
    rows: &RangeInclusive<u32>,
    is_free: &dyn Fn(Position) -> bool,
    writes: &mut BTreeMap<Position, Write>,
) {
    for table in tables {
        for (column, definition) in (table.area.first.column..).zip(&table.columns) {
            let (Some(text), first) = (&definition.formula, Position { column, ..table.entries().first })
            else {
                continue;
            };
            let cells = rows.clone().map(|row| Position { row, column });
            for at in cells.filter(|at| table.entries().contains(*at) && is_free(*at)) {
                writes
                    .entry(at)
                    .or_insert_with(|| Write::new(Content::stored_formula(formula::copied(text, first, at))));
            }
        }
    }
}
