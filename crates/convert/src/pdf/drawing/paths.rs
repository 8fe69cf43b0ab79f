//! Sorts a painted path into lines, rectangles and figures.

use hayro::kurbo::{BezPath, PathEl, PathSeg, Point, Rect, Shape as _};

use super::{Ink, Kind, Shape};

/// A filled rectangle no thicker than this is a line.
const THIN: f64 = 3.0;
/// A line as thick as this is a band, which may have text on it.
const BAND: f64 = 7.0;
/// How far the ends of a level or upright line may differ.
const ASKEW: f64 = 0.6;
/// The most that a rectangle's round corner takes of each side.
const CORNER: f64 = 14.0;

pub(super) struct Paint {
    pub fill: Option<Ink>,
    pub stroke: Option<Ink>,
    pub line_width: f64,
    pub clip: Rect,
}

pub(super) fn shapes(path: &BezPath, paint: &Paint, shapes: &mut Vec<Shape>) {
    let parts: Vec<&[PathEl]> =
        path.elements().chunk_by(|_, next| !matches!(next, PathEl::MoveTo(_))).collect();
    let mut add = |area: Rect, kind, ink| {
        if area.overlaps(paint.clip) {
            shapes.push(Shape { area: area.intersect(paint.clip), kind, ink });
        }
    };
    let mut outer: Option<Rect> = None;
    for part in parts.iter().filter(|part| part.len() > 1 && matches!(part[0], PathEl::MoveTo(_))) {
        let area = part.bounding_box();
        let segments: Vec<PathSeg> = part.path_segments(0.0).collect();
        let is_thin = area.width().min(area.height()) <= THIN;
        let straight: Vec<Rect> = segments.iter().filter_map(level_or_upright).collect();
        let is_square = straight.len() == segments.len() || has_round_corners(&segments, &straight, area);
        let figure = |is_filled| {
            let is_curve = |segment: &&PathSeg| !matches!(segment, PathSeg::Line(_));
            Kind::Figure {
                is_round: segments.iter().filter(is_curve).count() >= 4
                    && straight.iter().all(|line| line.size().max_side() < 1.0),
                is_filled,
            }
        };
        if let Some(ink) = paint.fill.filter(|_| area.area() > 0.0 || paint.stroke.is_none()) {
            // A rectangle inside the one before it is a hole, which leaves a frame.
            let is_hole = outer.replace(area).is_some_and(|outer| outer.contains_rect(area) && outer != area);
            match () {
                _ if is_thin && (is_square || area.size().max_side() > 4.0 * THIN) => {
                    add(area, Kind::Line, ink)
                }
                _ if !is_square => add(area, figure(true), ink),
                _ if is_hole => sides(area).into_iter().for_each(|side| add(side, Kind::Line, ink)),
                _ if parts.len() > 1 || segments.len() > 9 => add(area, Kind::Fill, see_through(ink)),
                _ => add(area, Kind::Fill, ink),
            }
        }
        if let Some(ink) = paint.stroke {
            let half = paint.line_width / 2.0;
            match is_square {
                _ if paint.line_width >= BAND && is_thin => {
                    add(area.inflate(half, half), Kind::Fill, see_through(ink))
                }
                true if straight.len() < segments.len() => {
                    sides(area).into_iter().for_each(|side| add(side, Kind::Line, ink))
                }
                true => straight.iter().for_each(|line| add(*line, Kind::Line, ink)),
                false => add(area, figure(false), ink),
            }
            if is_square && !is_thin && straight.len() >= 4 {
                add(area, Kind::Frame, ink);
            }
        }
    }
}

/// Whether a path is one upright rectangle.
pub(super) fn is_rectangle(path: &BezPath) -> bool {
    path.elements().len() <= 6 && path.segments().all(|segment| level_or_upright(&segment).is_some())
}

pub(super) fn sides(Rect { x0, y0, x1, y1 }: Rect) -> [Rect; 4] {
    [(x0, y0, x1, y0), (x0, y1, x1, y1), (x0, y0, x0, y1), (x1, y0, x1, y1)]
        .map(|(a, b, c, d)| Rect::new(a, b, c, d))
}

/// White stays white: it draws no edges either way.
fn see_through(ink: Ink) -> Ink {
    if ink == super::WHITE { ink } else { Ink::Other }
}

fn level_or_upright(segment: &PathSeg) -> Option<Rect> {
    let PathSeg::Line(line) = segment else { return None };
    Some(Rect::from_points(line.p0, line.p1)).filter(|area| area.width().min(area.height()) <= ASKEW)
}

fn has_round_corners(segments: &[PathSeg], straight: &[Rect], area: Rect) -> bool {
    let corners = [(area.x0, area.y0), (area.x0, area.y1), (area.x1, area.y0), (area.x1, area.y1)];
    let is_corner = |segment: &PathSeg| {
        let bounds = segment.bounding_box();
        !matches!(segment, PathSeg::Line(_))
            && corners.iter().any(|corner| bounds.center().distance(Point::from(*corner)) < CORNER)
    };
    straight.iter().filter(|line| line.size().max_side() > 1.0).count() >= 3
        && segments.iter().filter(|segment| is_corner(segment)).count() + straight.len() == segments.len()
}
