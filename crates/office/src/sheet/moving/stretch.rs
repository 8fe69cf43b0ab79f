//! Lets what covers a list cover its new entries too.

use porchlight_convert::address::{Area, Axis, Position, Reference};

use super::ranges::grow_rules;
use super::references::Home;
use crate::Result;
use crate::sheet::formula::{self, Kind};
use crate::sheet::list::List;
use crate::sheet::rows::with_rows;
use crate::sheet::{Book, tables};
use crate::xml;

struct Stretch<'l> {
    sheet: usize,
    list: &'l List,
    /// Of the new entries.
    last_row: u32,
}

enum Verdict {
    Unconcerned,
    Follows(Area),
    /// It reads the last entry, but may be meant to end there.
    StaysShort,
}

impl Book<'_, '_> {
    /// Says what now reaches to `last_row`, and what does not.
    pub(in crate::sheet) fn stretch(
        &mut self,
        sheet: usize,
        list: &List,
        last_row: u32,
    ) -> Result<Vec<String>> {
        let stretch = Stretch { sheet, list, last_row };
        let (mut grown, mut short) = (Vec::new(), Vec::new());
        self.redirect(sheet, false, &mut |reference, home, formula| {
            match stretch.verdict(reference, home, formula) {
                Verdict::Follows(area) => {
                    grown.extend((!home.is_name).then(|| home.clone()));
                    return Some(reference.pointing_at(area));
                }
                Verdict::StaysShort => short.push(home.clone()),
                Verdict::Unconcerned => {}
            }
            Some(reference)
        })?;
        let part = self.part_of(sheet)?;
        for table in tables::on_sheet(self.package, &part)?
            .into_iter()
            .filter(|table| !table.has_totals && stretch.ends_with_list(table.area))
        {
            self.package.change(&table.part, |root, splices| {
                for node in xml::children(root, "autoFilter").chain([root]) {
                    splices.set_attribute(node, "ref", &stretch.grown(table.area).to_string());
                }
                Ok(())
            })?;
        }
        self.rows.splice(self.package, &part, &with_rows(|_| Vec::new()), |sheet, splices| {
            // A rule for one cell may be meant for that cell alone, unless it is the only entry.
            let rule = |area: Area| {
                if area.first.row < area.last.row || list.entries.len() == 1 {
                    stretch.grown(area)
                } else {
                    area
                }
            };
            grow_rules(sheet, &|area| stretch.grown(area), &rule, splices);
            Ok(())
        })?;
        let said = [
            (grown, "These were extended to the new entry"),
            (short, "These were left as they are, and do not read the new entry"),
        ];
        Ok(said
            .into_iter()
            .filter(|(homes, _)| !homes.is_empty())
            .map(|(homes, what)| format!("{what}: {}.", self.described(&homes)))
            .collect())
    }
}

impl Stretch<'_> {
    fn ends_with_list(&self, area: Area) -> bool {
        let (columns, last_entry) = (&self.list.columns, self.list.entries.end - 1);
        let is_alongside = area.first.column <= *columns.end() && *columns.start() <= area.last.column;
        is_alongside && area.first.row <= last_entry && (last_entry..self.last_row).contains(&area.last.row)
    }

    fn grown(&self, area: Area) -> Area {
        if self.ends_with_list(area) {
            area.with_lines(Axis::Rows, area.first.row..=self.last_row)
        } else {
            area
        }
    }

    fn verdict(&self, reference: Reference, home: &Home, formula: &str) -> Verdict {
        let (area, entries) = (reference.area(), &self.list.entries);
        let in_list = home
            .cell
            .filter(|(sheet, at)| *sheet == self.sheet && self.list.columns.contains(&at.column))
            .map(|(_, at)| at);
        // An entry's own formulas, and running totals, end in or near their own rows.
        let is_of_entry = in_list.is_some_and(|at| (area.last.row..=self.last_row).contains(&at.row));
        if entries.is_empty()
            || !self.ends_with_list(area)
            || is_of_entry && !(reference.is_range() && reference.fixed(Axis::Rows)[1])
        {
            return Verdict::Unconcerned;
        }
        if !reference.is_range() {
            // A closing balance stands under the last of the running ones.
            let is_closing = in_list
                .is_some_and(|at| at.row > self.last_row && at.column == area.first.column)
                && Reference::parse(formula).is_some()
                && entries.len() > 1;
            return match home.cell {
                _ if is_closing => {
                    Verdict::Follows(Area::cell(Position { row: self.last_row, ..area.first }))
                }
                Some(_) => Verdict::StaysShort,
                None => Verdict::Unconcerned,
            };
        }
        let is_across = area.first.row == area.last.row && area.first.column < area.last.column;
        match area.first.row <= entries.start && !is_across && !has_partner(formula, area) {
            true => Verdict::Follows(self.grown(area)),
            false => Verdict::StaysShort,
        }
    }
}

/// Whether the formula has a range as long as `area` somewhere else, with which it may be paired row by row.
fn has_partner(formula: &str, area: Area) -> bool {
    let height = |area: Area| area.last.row - area.first.row;
    let mut as_long = formula::tokens(formula).filter_map(|token| match token.kind {
        Kind::Cells(other) if other.is_range() && height(other.area()) == height(area) => {
            Some((token.prefix, other.area().first.row))
        }
        _ => None,
    });
    as_long.next().is_some_and(|first| as_long.any(|other| other != first))
}
