//! The edits that insert and delete rows and columns.

use std::collections::{BTreeMap, BTreeSet};
use std::ops::RangeInclusive;

use porchlight_convert::address::{Area, Axis, Position, column_name};

use super::Shift;
use super::references::Home;
use crate::sheet::append::given_columns;
use crate::sheet::cells::{Write, writes_for};
use crate::sheet::list::{Line, Outline};
use crate::sheet::report::{few, shortened};
use crate::sheet::rows::{among, with_rows};
use crate::sheet::stored::Stored;
use crate::sheet::{Book, grid, tables};
use crate::{Cell, Error, Result};

/// Each stretch that is deleted takes a pass over the workbook.
const MAX_STRETCHES: usize = 500;

impl Book<'_, '_> {
    pub(in crate::sheet) fn insert(
        &mut self,
        sheet: Option<&str>,
        axis: Axis,
        before: &str,
        lines: &[Vec<Cell>],
    ) -> Result<Vec<String>> {
        let (index, part) = self.choose(sheet)?;
        let at = parse(axis, before).filter(|one| one.start() == one.end()).map(|one| *one.start());
        let at = at.ok_or_else(|| {
            Error::invalid("`before` takes the number of a row, like 4, or the letter of a column, like C.")
        })?;
        if lines.is_empty() {
            return Err(Error::invalid(
                "There is nothing to insert. Give a list of cells for each new row or column, or [] for an empty one.",
            ));
        }
        self.flush(index)?;
        let (mut first, mut model) = (axis.moved_to(Position::default(), at), at.checked_sub(1).or(Some(0)));
        if axis == Axis::Rows {
            let (outline, tables) = (self.outline(&part)?, tables::on_sheet(self.package, &part)?);
            let (first_column, given) = given_columns(&outline, lines)?;
            let (outline, columns) = outline.around(&given);
            // As in Excel, what is typed right above a total is counted in it.
            if let Some(totals) =
                outline.totals(&tables).into_iter().find(|totals| totals.row == at && !given.is_empty())
            {
                let mut list = outline.list_above(totals, columns, &given);
                if list.entries.end == at {
                    list.limit = at;
                    return self.add_entries(index, &list, lines, first_column);
                }
            }
            let is_under_header =
                tables.iter().any(|table| table.has_header && table.area.first.row + 1 == at);
            (first.column, model) =
                (first_column, if is_under_header { Some(at) } else { model_row(&outline, at) });
        }
        let (writes, shift) =
            (writes_for(lines, axis, first)?, Shift::inserting(axis, at, lines.len() as u32, model));
        let mut notes =
            vec![format!("Inserted {} in “{}”.", spelled(axis, &shift.lines()), self.sheets[index].name)];
        self.shift(index, shift, &writes)?;
        // The headings of a table's new columns have to be there before anything reads the table.
        self.flush(index)?;
        if writes.is_empty() {
            return Ok(notes);
        }
        notes.extend(self.passed_over(index, shift, &writes)?);
        self.sheets[index].pending = writes;
        if let (Axis::Rows, Some(model)) = (axis, model.and_then(|model| shift.line(model))) {
            notes.extend(self.fill_inserted_rows(index, shift.lines(), model)?);
        }
        self.flush(index)?;
        Ok(notes)
    }

    /// Names the formulas whose ranges stop just short of the new values.
    fn passed_over(
        &mut self,
        index: usize,
        shift: Shift,
        writes: &BTreeMap<Position, Write>,
    ) -> Result<Option<String>> {
        let (axis, mut homes) = (shift.axis, Vec::new());
        let given: BTreeSet<u32> = writes.keys().map(|at| axis.across().of(*at)).collect();
        self.redirect(index, false, &mut |reference, home, _| {
            let (first, last) = reference.area().lines(axis).into_inner();
            let is_next = first < last && (last + 1 == shift.at || first == shift.lines().end() + 1);
            let is_running = home.cell.is_some_and(|(sheet, at)| sheet == index && axis.of(at) == last);
            if is_next && !is_running && given.range(reference.area().lines(axis.across())).next().is_some() {
                homes.push(home.clone());
            }
            Some(reference)
        })?;
        Ok((!homes.is_empty()).then(|| {
            format!(
                "The new values lie just outside the ranges of these, and are not counted there: {}.",
                self.described(&homes)
            )
        }))
    }

    pub(in crate::sheet) fn delete(
        &mut self,
        sheet: Option<&str>,
        axis: Axis,
        lines: &str,
    ) -> Result<Vec<String>> {
        let (index, part) = self.choose(sheet)?;
        let stretches = stretches(axis, lines)?;
        self.flush(index)?;
        let all = few(stretches.iter().map(|lines| spelled(axis, lines)));
        let mut notes = vec![match self.first_words(&part, axis, &stretches)? {
            words if words.is_empty() => format!("Deleted {all} of “{}”.", self.sheets[index].name),
            words => format!("Deleted {all} of “{}”, starting with {words}.", self.sheets[index].name),
        }];
        // From the last to the first, so that all are numbered as the caller saw them.
        let mut broken = Vec::new();
        for lines in stretches.iter().rev() {
            let shift = Shift::deleting(axis, lines);
            broken.retain_mut(|home: &mut Home| home.follow(index, shift));
            broken.extend(self.shift(index, shift, &BTreeMap::new())?);
        }
        if !broken.is_empty() {
            notes.push(format!(
                "These pointed at deleted cells and now have #REF! in them: {}. Mend them, or undo.",
                self.described(&broken)
            ));
        }
        Ok(notes)
    }

    /// The first text of each of these rows or columns, by which the caller can tell that they were the right ones.
    fn first_words(&mut self, part: &str, axis: Axis, stretches: &[RangeInclusive<u32>]) -> Result<String> {
        let span = stretches.first().map_or(0, |first| *first.start())
            ..=stretches.last().map_or(0, |last| *last.end());
        let (rows, texts) =
            (if axis == Axis::Rows { span } else { 0..=100 }, self.rows.layout.shared_texts.clone());
        self.rows.splice(self.package, part, &with_rows(|all| among(all, &rows)), |sheet, _| {
            let mut words = BTreeMap::new();
            for (at, cell) in grid::cells(sheet)
                .filter(|(at, _)| stretches.iter().any(|lines| lines.contains(&axis.of(*at))))
            {
                if let Some(Stored::Text(text)) =
                    Stored::of(cell, &texts).filter(|_| !words.contains_key(&axis.of(at)))
                {
                    words.insert(axis.of(at), format!("“{}”", shortened(&text)));
                }
            }
            Ok(few(words.into_values()))
        })
    }
}

/// The row above, unless that is a heading.
fn model_row(outline: &Outline, at: u32) -> Option<u32> {
    let is_entry = |row: u32| outline.line(row).is_some_and(|line| !line.is_all_text());
    let Some(above) = at.checked_sub(1) else { return is_entry(0).then_some(0) };
    let is_heading = outline.line(above).is_some_and(Line::is_all_text)
        && (is_entry(at) || outline.0.first().is_some_and(|(first, _)| *first == above));
    Some(if is_heading { at } else { above })
}

/// Reads "5", "5:7", "C" or "C:E".
fn parse(axis: Axis, text: &str) -> Option<RangeInclusive<u32>> {
    let (first, last) = text.split_once([':', '-']).unwrap_or((text, text));
    let (first, last) = (first.trim(), last.trim());
    let is_of_axis = |c: char| if axis == Axis::Rows { c.is_ascii_digit() } else { c.is_ascii_alphabetic() };
    let area = Area::from_reference(&format!("{first}:{last}"))
        .filter(|_| first.chars().chain(last.chars()).all(is_of_axis))?;
    Some(area.lines(axis))
}

/// In order, and joined where they touch.
fn stretches(axis: Axis, text: &str) -> Result<Vec<RangeInclusive<u32>>> {
    let mut all: Vec<_> =
        text.split(',').map(|one| parse(axis, one)).collect::<Option<_>>().ok_or_else(|| {
            Error::invalid("Name the rows to delete like 5, 5:7 or 5,9,12, and the columns like C or C:E.")
        })?;
    all.sort_by_key(|lines| *lines.start());
    all.dedup_by(|next, earlier| {
        let touches = *next.start() <= earlier.end() + 1;
        if touches {
            *earlier = *earlier.start()..=*earlier.end().max(next.end());
        }
        touches
    });
    if all.len() > MAX_STRETCHES {
        return Err(Error::too_large(&format!("This edit deletes in more than {MAX_STRETCHES} places")));
    }
    Ok(all)
}

/// "row 4" or "columns C to E".
pub fn spelled(axis: Axis, lines: &RangeInclusive<u32>) -> String {
    let (noun, name): (_, fn(u32) -> String) = match axis {
        Axis::Rows => ("row", |row| (row + 1).to_string()),
        Axis::Columns => ("column", column_name),
    };
    match lines.start() == lines.end() {
        true => format!("{noun} {}", name(*lines.start())),
        false => format!("{noun}s {} to {}", name(*lines.start()), name(*lines.end())),
    }
}
