//! Goes down one column of a sheet and adds it up.

use super::header::{self, Header};
use super::result::{Figures, Skipped, Tally, Totals, too_many_digits};
use super::total_rows::TotalRows;
use super::{Formula, Row, Stored, SummaryRequest};
use crate::Error;
use crate::address::Position;
use crate::markdown::inline;
use crate::number::{Decimal, Mark, Typed};
use crate::sheet::table::Source;

pub struct Table<'a> {
    pub cells: &'a dyn Source,
    pub stored: &'a Stored,
    /// Commas separate its cells, which a stray one can split and which says something of its numbers.
    pub comma_separated: bool,
}

impl Table<'_> {
    pub fn header(&self, request: &SummaryRequest) -> Result<Header, Error> {
        let mut top = Vec::new();
        self.each_row(None, |row| {
            top.push(row.clone());
            top.len() < header::SEARCHED_ROWS
        });
        header::find(&top, request)
    }

    pub fn total(&self, header: &Header) -> Result<Totals, Error> {
        let (totals, seen) = self.add_up(header, Mark::Point)?;
        let Some((at, text)) = seen.ambiguous else { return Ok(totals) };
        let with_comma = self.add_up(header, Mark::Comma)?.0;
        let suggested = || match self.marks_elsewhere(header).as_slice() {
            [] => (self.comma_separated || seen.dollars_or_pounds).then_some(Mark::Point),
            [mark] => Some(*mark),
            _ => None,
        };
        let mark = if seen.marks.is_empty() { suggested() } else { seen.marks.first().copied() };
        let (mut chosen, other, mark) = match mark.filter(|_| seen.marks.len() < 2) {
            Some(Mark::Point) => (totals, with_comma, "point"),
            Some(Mark::Comma) => (with_comma, totals, "comma"),
            None => {
                return Err(Error::bad_selection(format!(
                    "“{text}” in {at} is ambiguous: its mark could stand before decimals or between thousands. \
                     The column's sum is {} if decimals follow a point, and {} if they follow a comma. Ask \
                     the person which is meant.",
                    totals.figures.sum, with_comma.figures.sum
                )));
            }
        };
        if seen.marks.is_empty() {
            chosen.notes.push(format!(
                "Numbers like “{text}” in {at} are ambiguous. The rest of the file suggests that decimals \
                 follow a {mark}; if not, the sum is {}.",
                other.figures.sum
            ));
        }
        Ok(chosen)
    }

    fn add_up(&self, header: &Header, mark: Mark) -> Result<(Totals, Seen), Error> {
        let mut sum = Sum::default();
        let mut outcome = Ok(());
        self.each_row(header.row, |row| {
            outcome = sum.add(self, header, row, mark);
            outcome.is_ok()
        });
        outcome?;
        let mut totals = sum.tally.finish();
        totals.column.clone_from(&header.name);
        totals.header_row = header.row.map(|row| row + 1);
        let mut note = |cells: Skipped, what: &str| {
            if cells.count > 0 {
                totals.notes.push(format!(
                    "{what}: {} in all, such as {}.",
                    cells.count,
                    cells.examples.join(", ")
                ));
            }
        };
        note(sum.stale, "Formula results that await recalculation, and may be out of date, were counted");
        note(sum.struck, "Cells that are struck out were counted, as the sheet's own sums count them");
        note(sum.overlong, "Rows with more cells than the header, which an unquoted comma may have split");
        Ok((totals, sum.seen))
    }

    /// The decimal marks that the table's typed numbers show.
    fn marks_elsewhere(&self, header: &Header) -> Vec<Mark> {
        let mut seen = Seen::default();
        self.each_row(header.row, |row| {
            for (column, text) in row.cells() {
                let at = Position { row: row.number, column };
                if let (None, Some(typed)) = (self.stored.number(at), Typed::parse(text)) {
                    seen.add(at, text, &typed);
                }
            }
            seen.marks.len() < 2
        });
        seen.marks
    }

    /// Visits the filled rows below row `above`, until `visit` returns false.
    fn each_row(&self, above: Option<u32>, mut visit: impl FnMut(&Row) -> bool) {
        let (mut row, mut wanted) = (Row::default(), true);
        self.cells.each_cell(&mut |at, text| {
            if at.row != row.number && !row.is_empty() {
                wanted = visit(&row);
                row.clear();
            }
            if wanted && Some(at.row) > above {
                row.push(at, text);
            }
            wanted
        });
        if !row.is_empty() {
            visit(&row);
        }
    }
}

/// What typed numbers have shown of the way they are written.
#[derive(Default)]
struct Seen {
    marks: Vec<Mark>,
    /// The first that could be read in two ways.
    ambiguous: Option<(Position, String)>,
    dollars_or_pounds: bool,
}

impl Seen {
    fn add(&mut self, at: Position, text: &str, typed: &Typed) {
        let new_mark = typed.mark().filter(|mark| !self.marks.contains(mark));
        self.marks.extend(new_mark);
        self.dollars_or_pounds |= matches!(typed.currency.as_deref(), Some("$" | "£"));
        if self.ambiguous.is_none() && typed.is_ambiguous() {
            self.ambiguous = Some((at, text.to_owned()));
        }
    }
}

#[derive(Default)]
struct Sum {
    tally: Tally,
    total_rows: TotalRows,
    seen: Seen,
    stale: Skipped,
    struck: Skipped,
    overlong: Skipped,
}

impl Sum {
    fn add(&mut self, table: &Table, header: &Header, row: &Row, mark: Mark) -> Result<(), Error> {
        let at = Position { row: row.number, column: header.column };
        let Some(text) = row.get(at.column) else { return Ok(()) };
        let example = || format!("{at} “{}”", inline::shorten(text, 40));
        let (typed, stored) = (Typed::parse(text), table.stored.number(at));
        let value = match stored {
            Some(number) => {
                let shown =
                    typed.as_ref().filter(|typed| !typed.is_ambiguous()).map(|typed| typed.value(mark));
                Some(
                    Decimal::from_float(number)
                        .ok_or_else(too_many_digits)?
                        .padded_like(shown.unwrap_or_default()),
                )
            }
            None => typed.as_ref().map(|typed| typed.value(mark)),
        };
        let formula = table.stored.formulas.get(&at);
        let left_out = &mut self.tally.totals.left_out;
        let value = match (value, formula) {
            _ if self.total_rows.is_total(row, value, formula == Some(&Formula::ColumnTotal)) => {
                Err(&mut left_out.total_rows)
            }
            (_, Some(Formula::Uncalculated)) => Err(&mut left_out.uncalculated_formulas),
            (value, _) => value.ok_or(&mut left_out.text),
        };
        let Ok(figures) = value.map(Figures::of).map_err(|skipped| skipped.add(example)) else {
            return Ok(());
        };

        self.tally.totals.figures.add(&figures)?;
        if let Some(column) = header.group_column {
            self.tally.add_to_group(&inline::shorten(row.get(column).unwrap_or("(blank)"), 200), &figures)?;
        }
        if let Some(typed) = typed {
            typed.currency.as_deref().inspect(|currency| self.tally.add_currency(currency));
            if stored.is_none() {
                self.seen.add(at, text, &typed);
            }
        }
        if formula == Some(&Formula::Stale) {
            self.stale.add(|| at.to_string());
        }
        if table.stored.struck.contains(&at) {
            self.struck.add(example);
        }
        if table.comma_separated && row.cells().any(|(column, _)| column >= header.width) {
            self.overlong.add(|| format!("row {}", row.number + 1));
        }
        Ok(())
    }
}
