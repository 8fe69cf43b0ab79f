//! Where cells go when rows or columns are inserted or deleted.

use std::ops::RangeInclusive;

use porchlight_convert::address::{Area, Axis, Position};

use crate::Error;

#[derive(Clone, Copy)]
pub struct Shift {
    pub axis: Axis,
    /// The first line that is new, or gone.
    pub at: u32,
    pub count: u32,
    pub inserts: bool,
    /// The line whose look new ones take, as it was numbered before.
    pub model: Option<u32>,
}

impl Shift {
    pub fn inserting(axis: Axis, at: u32, count: u32, model: Option<u32>) -> Self {
        Self { axis, at, count, inserts: true, model }
    }

    pub fn deleting(axis: Axis, lines: &RangeInclusive<u32>) -> Self {
        Self { axis, at: *lines.start(), count: lines.end() - lines.start() + 1, inserts: false, model: None }
    }

    /// The lines that are new, or gone.
    pub fn lines(self) -> RangeInclusive<u32> {
        self.at..=self.at + (self.count - 1)
    }

    /// `None` if it is deleted, or pushed off the sheet.
    pub fn line(self, line: u32) -> Option<u32> {
        match line < self.at {
            true => Some(line),
            false if self.inserts => line.checked_add(self.count).filter(|line| *line < self.axis.limit()),
            false => line.checked_sub(self.count).filter(|line| *line >= self.at),
        }
    }

    /// Like [`Self::line`], but the line that takes the place of one that is gone.
    pub fn nearest(self, line: u32) -> u32 {
        self.line(line).unwrap_or(if self.inserts { self.axis.limit() - 1 } else { self.at })
    }

    pub fn cell(self, at: Position) -> Option<Position> {
        Some(self.axis.moved_to(at, self.line(self.axis.of(at))?))
    }

    /// A range grows or shrinks by the lines inside it. `None` if nothing is left of it.
    pub fn area(self, area: Area) -> Option<Area> {
        let (first, last) = area.lines(self.axis).into_inner();
        let edge = self.axis.limit() - 1;
        let lines = match self.inserts {
            _ if (first, last) == (0, edge) => first..=last,
            true => self.line(first)?..=self.nearest(last),
            false if last == edge => self.nearest(first)..=edge,
            false => self.nearest(first)..=self.line(last).or(self.at.checked_sub(1))?,
        };
        (!lines.is_empty()).then(|| area.with_lines(self.axis, lines))
    }

    /// Like [`Self::area`], for a format or rule, which new lines take from the one before them.
    pub fn inherited(self, area: Area) -> Option<Area> {
        let (first, last) = area.lines(self.axis).into_inner();
        match self.inserts
            && last + 1 == self.at
            && self.model.is_some_and(|model| (first..=last).contains(&model))
        {
            true => Some(area.with_lines(self.axis, first..=*self.lines().end())),
            false => self.area(area),
        }
    }

    /// Where a range goes that has to keep its size.
    pub fn whole(self, area: Area) -> Option<Area> {
        self.area(area).filter(|new| new.cell_count() == area.cell_count())
    }

    pub fn cuts(self, what: &str, area: Area) -> Error {
        Error::unsupported(format!(
            "That would cut through {what} in {area}. Choose a place outside it, or ask the person to do it in Excel."
        ))
    }

    /// The first cell of a range that is not deleted, as it is numbered before.
    pub fn first_left(self, area: Area) -> Position {
        let first = self.axis.of(area.first);
        self.axis.moved_to(area.first, if self.line(first).is_some() { first } else { self.at + self.count })
    }

    /// Every range that has gained or lost cells overlaps this.
    pub fn seam(self) -> Area {
        Area::EXCEL_SHEET.with_lines(
            self.axis,
            if self.inserts { self.lines() } else { self.at.saturating_sub(1)..=self.at },
        )
    }
}
