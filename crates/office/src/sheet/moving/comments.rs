//! Moves comments with their cells. Their boxes, and form controls, are drawn in VML.
//!
//! VML is searched and not parsed, since Excel does not always write it as well-formed XML.

use std::sync::LazyLock;

use porchlight_convert::address::{Axis, Position};
use regex::{Captures, Regex};

use super::anchors::far_edge;
use super::{Pruning, Shift};
use crate::Result;
use crate::sheet::{Book, grid};

static SHAPE: LazyLock<Regex> =
    LazyLock::new(|| Regex::new(r"(?s)<(?:\w+:)?shape\s.*?</(?:\w+:)?shape>").expect("the pattern is fixed"));
/// An element that holds only text: its start tag, its name and that text.
pub static SETTING: LazyLock<Regex> =
    LazyLock::new(|| Regex::new(r"(<(?:\w+:)?(\w+)>)([^<]+)").expect("the pattern is fixed"));

type Moved<'m> = &'m dyn Fn(Position) -> Option<Position>;

impl Book<'_, '_> {
    /// With a `shift`, controls move too.
    pub(in crate::sheet) fn move_comments(
        &mut self,
        sheet: &str,
        moved: Moved,
        shift: Option<Shift>,
    ) -> Result<()> {
        for part in ["comments", "threadedComment"]
            .into_iter()
            .flat_map(|kind| self.package.related(sheet, kind))
            .collect::<Vec<_>>()
        {
            self.package.change(&part, |root, splices| {
                let mut changes = Pruning::default();
                for (comment, old) in root.descendants().filter_map(|node| Some((node, grid::area(node)?))) {
                    match moved(old.first) {
                        Some(new) => changes.set(comment, "ref", new),
                        None => changes.remove(comment),
                    }
                }
                changes.apply(splices);
                Ok(())
            })?;
        }
        for part in self.package.related(sheet, "vmlDrawing") {
            self.package.rewrite_vml(&part, |old| {
                SHAPE.replace_all(old, |shape: &Captures| moved_shape(&shape[0], moved, shift)).into_owned()
            })?;
        }
        Ok(())
    }
}

fn moved_shape(shape: &str, moved: Moved, shift: Option<Shift>) -> String {
    let number =
        |name| SETTING.captures_iter(shape).find(|found| &found[2] == name)?[3].trim().parse::<u32>().ok();
    let cell = number("Row").zip(number("Column")).map(Position::from);
    let Some(new_cell) = cell.map_or(Some(Position::default()), moved) else { return String::new() };
    let follow = |axis: Axis, edges: (u32, u32)| match (cell, shift) {
        (Some(old), _) => {
            [edges.0, edges.1].map(|edge| edge.saturating_add(axis.of(new_cell)).saturating_sub(axis.of(old)))
        }
        (None, Some(shift)) if shift.axis == axis => [shift.nearest(edges.0), far_edge(shift, edges, false)],
        _ => edges.into(),
    };
    let setting = |found: &Captures| {
        let numbers: Option<Vec<u32>> =
            found[3].split(',').map(|number| number.trim().parse().ok()).collect();
        let new = match (&found[2], numbers.as_deref()) {
            ("Row", Some(_)) if cell.is_some() => vec![new_cell.row],
            ("Column", Some(_)) if cell.is_some() => vec![new_cell.column],
            // Each edge is followed by its offset in pixels.
            ("Anchor", Some(&[left, x1, top, y1, right, x2, bottom, y2])) => {
                let ([left, right], [top, bottom]) =
                    (follow(Axis::Columns, (left, right)), follow(Axis::Rows, (top, bottom)));
                vec![left, x1, top, y1, right, x2, bottom, y2]
            }
            _ => return found[0].to_owned(),
        };
        match numbers == Some(new.clone()) {
            true => found[0].to_owned(),
            false => {
                format!("{}{}", &found[1], new.iter().map(u32::to_string).collect::<Vec<_>>().join(", "))
            }
        }
    };
    SETTING.replace_all(shape, setting).into_owned()
}
