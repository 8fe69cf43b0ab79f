//! Goes down one column of a table and adds it up.

use super::result::{Figures, Tally, Totals, too_many_digits};
use crate::address::{Position, column_name};
use crate::number::{Decimal, Mark, Typed};
use crate::sheet::records::header::Header;
use crate::sheet::records::{Cell, Formula, Grid, Role, Row, Settled, Skipped, Survey};
use crate::{Error, shorten};

pub struct Column<'a> {
    pub grid: &'a Grid<'a>,
    pub header: &'a Header,
    pub survey: &'a Survey,
    pub index: u32,
    pub group_by: Option<u32>,
}

#[derive(Default)]
struct Sum {
    tally: Tally,
    stale: Skipped,
    struck: Skipped,
}

impl Column<'_> {
    pub fn total(&self) -> Result<Totals, Error> {
        let Some(profile) = self.survey.profiles.get(self.index as usize) else {
            return self.add_up(Mark::Point);
        };
        let example = profile.marks.ambiguous.as_deref().unwrap_or_default();
        let sum = |mark| self.add_up(mark).map(|totals| totals.figures.sum);
        let mut totals = match self.survey.mark(self.grid, profile) {
            Settled::Needless => self.add_up(Mark::Point)?,
            Settled::ByColumn(mark) => self.add_up(mark)?,
            Settled::Suggested(mark) => {
                let (name, other) =
                    if mark == Mark::Point { ("point", Mark::Comma) } else { ("comma", Mark::Point) };
                let mut totals = self.add_up(mark)?;
                totals.notes.push(format!(
                    "Numbers like {example} are ambiguous. The rest of the file suggests that decimals follow a {name}; if not, the sum is {}.",
                    sum(other)?
                ));
                totals
            }
            Settled::Open => {
                return Err(Error::bad_selection(format!(
                    "{example} is ambiguous: its mark could stand before decimals or between thousands. The column's \
                     sum is {} if decimals follow a point, and {} if they follow a comma. Ask the person which is meant.",
                    sum(Mark::Point)?,
                    sum(Mark::Comma)?
                )));
            }
        };
        totals.notes.extend(profile.note_on_sides().map(String::from));
        let mixed = self.survey.mixed_currencies(self.header);
        totals.notes.extend(mixed.map(|name| {
            format!("Amounts in different currencies were added as they stand. “{name}” tells them apart.")
        }));
        if let Some(sides) = self.survey.side_column(profile).filter(|sides| Some(*sides) != self.group_by) {
            totals.notes.push(format!(
                "Debits and credits were added alike. Column {} tells them apart.",
                column_name(sides)
            ));
        }
        Ok(totals)
    }

    fn add_up(&self, mark: Mark) -> Result<Totals, Error> {
        let (mut sum, mut outcome) = (Sum::default(), Ok(()));
        self.grid.each_row(self.header.row, |row| {
            outcome = self.add(row, mark, &mut sum);
            outcome.is_ok()
        });
        outcome?;
        let mut totals = sum.tally.finish();
        totals.column =
            self.header.names.get(&self.index).cloned().unwrap_or_else(|| column_name(self.index));
        totals.header_row = self.header.row.map(|row| row + 1);
        let notes = [
            sum.stale.note("Formula results that await recalculation, and may be out of date, were counted"),
            sum.struck.note("Cells that are struck out were counted, as the sheet's own sums count them"),
        ];
        totals.notes.extend(notes.into_iter().flatten().chain(self.survey.cautions()));
        Ok(totals)
    }

    fn add(&self, row: &Row, mark: Mark, sum: &mut Sum) -> Result<(), Error> {
        let (at, stored) = (Position { row: row.number, column: self.index }, &self.grid.stored);
        let Some(text) = row.get(at.column).filter(|_| !stored.repeats.contains_key(&at)) else {
            return Ok(());
        };
        let (value, typed) = match (self.grid.cell(at, text), self.survey.profiles.get(at.column as usize)) {
            (Cell::Stored(number), _) => {
                let typed = Typed::parse(text);
                let shown =
                    typed.as_ref().filter(|typed| !typed.is_ambiguous()).map(|typed| typed.value(mark));
                (
                    Some(
                        Decimal::from_float(number)
                            .ok_or_else(too_many_digits)?
                            .padded_like(shown.unwrap_or_default()),
                    ),
                    typed,
                )
            }
            (Cell::Typed(typed), Some(profile)) => (Some(profile.amount(&typed, mark)), Some(typed)),
            _ => (None, None),
        };
        let (formula, left_out) = (stored.formulas.get(&at), &mut sum.tally.totals.left_out);
        let value = match formula {
            _ if self.survey.role(row.number) == Role::Total => Err(&mut left_out.total_rows),
            Some(Formula::ColumnTotal) => Err(&mut left_out.total_rows),
            Some(Formula::Uncalculated) => Err(&mut left_out.uncalculated_formulas),
            _ => value.ok_or(&mut left_out.text),
        };
        let Ok(figures) = value.map(Figures::of).map_err(|skipped| skipped.add_cell(at, text)) else {
            return Ok(());
        };

        sum.tally.totals.figures.add(&figures)?;
        if let Some(column) = self.group_by {
            sum.tally.add_to_group(&shorten(row.get(column).unwrap_or("(blank)"), 200), &figures)?;
        }
        if let Some(currency) = typed.and_then(|typed| typed.currency) {
            sum.tally.add_currency(&currency);
        }
        if formula == Some(&Formula::Stale) {
            sum.stale.add(|| at.to_string());
        }
        if stored.struck.contains(&at) {
            sum.struck.add_cell(at, text);
        }
        Ok(())
    }
}
