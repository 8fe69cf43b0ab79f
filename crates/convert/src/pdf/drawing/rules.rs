//! The level and upright lines that a reader sees: those that are drawn, and the edges of shading.

use hayro::kurbo::{Affine, Rect, Vec2};

use super::{Kind, Shape, WHITE, paths};

/// Pieces this close, across and along, are one line.
const ACROSS: f64 = 1.3;
const ALONG: f64 = 2.5;
const MIN_LENGTH: f64 = 3.5;
/// With more shaded areas than this, their edges are not looked at.
const MAX_FILLS: usize = 3000;

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Rule {
    /// The y of a level rule, the x of an upright one.
    pub at: f64,
    pub from: f64,
    pub to: f64,
}

impl Rule {
    pub fn length(&self) -> f64 {
        self.to - self.from
    }

    pub fn reaches(&self, place: f64) -> bool {
        (self.from..=self.to).contains(&place)
    }
}

/// Each list is ordered by [`Rule::at`].
#[derive(Clone, Default)]
pub struct Rules {
    pub level: Vec<Rule>,
    pub upright: Vec<Rule>,
}

impl Rules {
    /// `view` turns the page to how it is read.
    pub fn new(shapes: &[Shape], view: Affine) -> Self {
        let fills: Vec<&Shape> =
            shapes.iter().filter(|shape| shape.kind == Kind::Fill && shape.ink != WHITE).collect();
        let is_shaded = |area: Rect| {
            fills.iter().take(MAX_FILLS).any(|fill| fill.area.inflate(2.0, 2.0).contains(area.center()))
        };
        let lines = shapes
            .iter()
            .filter(|shape| shape.kind == Kind::Line && (shape.ink != WHITE || is_shaded(shape.area)));
        let mut rules = Self::default();
        for line in lines.map(|line| line.area).chain(edges(&fills)) {
            let line = view.transform_rect_bbox(line);
            // A dot can be a part of a dotted line in either direction.
            if line.width() >= line.height() {
                rules.level.push(Rule { at: line.center().y, from: line.x0, to: line.x1 });
            }
            if line.height() >= line.width() {
                rules.upright.push(Rule { at: line.center().x, from: line.y0, to: line.y1 });
            }
        }
        Self { level: joined(rules.level), upright: joined(rules.upright) }
    }

    pub fn level_between(&self, top: f64, bottom: f64) -> &[Rule] {
        between(&self.level, top, bottom)
    }

    /// Whether an upright rule stands between `left` and `right` at the height `y`.
    pub fn divides(&self, left: f64, right: f64, y: f64) -> bool {
        between(&self.upright, left, right).iter().any(|rule| rule.reaches(y))
    }
}

fn between(rules: &[Rule], low: f64, high: f64) -> &[Rule] {
    let rest = &rules[rules.partition_point(|rule| rule.at < low)..];
    &rest[..rest.partition_point(|rule| rule.at <= high)]
}

/// Word shades a cell in strips, so an edge counts only where the colour changes.
fn edges(fills: &[&Shape]) -> Vec<Rect> {
    let outwards = [(0.0, -0.5), (0.0, 0.5), (-0.5, 0.0), (0.5, 0.0)].map(Vec2::from);
    let mut edges = Vec::new();
    for fill in if fills.len() > MAX_FILLS { &[] } else { fills } {
        for (side, outwards) in paths::sides(fill.area).into_iter().zip(outwards) {
            let beyond = side.center() + outwards;
            if !fills.iter().any(|other| other.ink == fill.ink && other.area.contains(beyond)) {
                edges.push(side);
            }
        }
    }
    edges
}

fn joined(mut pieces: Vec<Rule>) -> Vec<Rule> {
    pieces.sort_by(|a, b| a.at.total_cmp(&b.at));
    let mut rules: Vec<Rule> = Vec::new();
    let mut rest = pieces.as_mut_slice();
    while let Some(&Rule { at, .. }) = rest.first() {
        let count = rest.partition_point(|piece| piece.at - at <= ACROSS).max(1);
        let in_line = rest.split_off_mut(..count).unwrap_or_default();
        let at = in_line[count / 2].at;
        in_line.sort_by(|a, b| a.from.total_cmp(&b.from));
        for piece in in_line {
            match rules.last_mut() {
                Some(rule) if rule.at == at && piece.from <= rule.to + ALONG => {
                    rule.to = rule.to.max(piece.to)
                }
                _ => rules.push(Rule { at, ..*piece }),
            }
        }
    }
    rules.retain(|rule| rule.length() >= MIN_LENGTH);
    rules
}
