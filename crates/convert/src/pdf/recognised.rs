//! Lays out recognised lines as it would a PDF's own, so that they come in reading order and in tables.

use hayro::kurbo::{Affine, Point, Rect, Vec2};

use super::annotations::Overlays;
use super::drawing::{Glyph, Rules};
use super::headings::{Body, Census};
use super::layout::{self, Part};
use super::sheet::Sheet;
use super::text::{self, median};
use crate::markdown::Block;
use crate::scan::{Line, Scan};

/// In points, to which the page is scaled.
const USUAL_SIZE: f64 = 10.0;
/// The boxes' heights vary too much to tell sizes nearer than this apart.
const HEADING_FROM: f64 = 1.7;

struct Level<'s> {
    text: &'s str,
    left: f64,
    right: f64,
    baseline: f64,
    size: f64,
}

pub fn lay_out_scan(scan: &Scan) -> Vec<Block> {
    let step = |[x, y]: [f32; 2]| Vec2::new(x.into(), y.into());
    let main = step(scan.direction());
    let (level, slanted): (Vec<&Line>, Vec<&Line>) =
        scan.lines.iter().partition(|line| step(line.along).dot(main) > 0.8);
    let scale = USUAL_SIZE / median(level.iter().map(|line| line.baseline().2.into())).unwrap_or(USUAL_SIZE);
    let view = Affine::scale(scale) * Affine::rotate(-main.atan2());
    let mut lines: Vec<Level> = level.into_iter().map(|line| Level::of(line, view, scale)).collect();
    join_rows(&mut lines);

    let rules = Rules::default();
    let glyphs = as_typeset(&lines).into_iter().flat_map(Level::glyphs).collect();
    let sheet = Sheet {
        area: view.transform_rect_bbox(Rect::new(0.0, 0.0, scan.size[0].into(), scan.size[1].into())),
        phrases: text::phrases(text::words(glyphs, &rules, &Overlays::default()), &rules),
        slanted: slanted.into_iter().map(|line| line.text.clone()).collect(),
        ..Sheet::default()
    };
    let body = Body::new(&Census::new(&sheet.phrases), [].into_iter());
    layout::lay_out(&sheet, Vec::new(), Vec::new(), &body).into_iter().map(Part::block).collect()
}

/// Gives the lines of one row one baseline, and sorts them as they are read.
fn join_rows(lines: &mut [Level]) {
    lines.sort_by(|a, b| a.baseline.total_cmp(&b.baseline));
    let mut first = 0;
    for next in 1..lines.len() {
        let is_beside = |other: &Level| {
            lines[next].right.min(other.right) - lines[next].left.max(other.left) < USUAL_SIZE
        };
        if lines[next].baseline - lines[first].baseline < 0.6 * USUAL_SIZE
            && lines[first..next].iter().all(is_beside)
        {
            lines[next].baseline = lines[first].baseline;
        } else {
            first = next;
        }
    }
    lines.sort_by(|a, b| a.baseline.total_cmp(&b.baseline).then(a.left.total_cmp(&b.left)));
    // Boxes may overlap, and letters that did would be shuffled together.
    for next in 1..lines.len() {
        if lines[next].baseline == lines[next - 1].baseline {
            lines[next - 1].right = lines[next - 1]
                .right
                .min(lines[next].left - 0.3 * USUAL_SIZE)
                .max(lines[next - 1].left + 1.0);
        }
    }
}

/// Columns are told from tables by the order of drawing, which a scan lacks. So running text is drawn a
/// column at a time, and all else row by row.
fn as_typeset<'l, 's>(lines: &'l [Level<'s>]) -> Vec<&'l Level<'s>> {
    let mut stacks: Vec<Vec<&Level>> = Vec::new();
    for line in lines {
        let is_under = |stack: &&mut Vec<&Level>| {
            let above = stack[stack.len() - 1];
            let shared = line.right.min(above.right) - line.left.max(above.left);
            (0.1..2.5 * USUAL_SIZE).contains(&(line.baseline - above.baseline))
                && shared > 0.0
                && line.size == above.size
        };
        match stacks
            .iter_mut()
            .filter(is_under)
            .min_by_key(|stack| (stack[stack.len() - 1].left - line.left).abs() as i64)
        {
            Some(stack) => stack.push(line),
            None => stacks.push(vec![line]),
        }
    }
    let runs_on = |stack: &[&Level]| {
        let words: usize = stack.iter().map(|line| line.text.split(' ').count()).sum();
        stack.len() >= 3
            && words >= 3 * stack.len()
            && 3 * stack.iter().filter(|line| line.text.starts_with(char::is_lowercase)).count() > stack.len()
    };
    let mut groups: Vec<&[&Level]> =
        stacks.iter().flat_map(|stack| stack.chunks(if runs_on(stack) { stack.len() } else { 1 })).collect();
    groups.sort_by(|a, b| a[0].baseline.total_cmp(&b[0].baseline).then(a[0].left.total_cmp(&b[0].left)));
    groups.concat()
}

impl<'s> Level<'s> {
    fn of(line: &'s Line, view: Affine, scale: f64) -> Self {
        let (start, end, size) = line.baseline();
        let [start, end] = [start, end].map(|[x, y]| view * Point::new(x.into(), y.into()));
        let size = f64::from(size) * scale;
        let size = if size < HEADING_FROM * USUAL_SIZE || line.text.len() < 4 { USUAL_SIZE } else { size };
        Self { text: &line.text, left: start.x, right: end.x, baseline: start.midpoint(end).y, size }
    }

    /// The letters share the line evenly, with spaces no wider than usual.
    fn glyphs(&self) -> Vec<Glyph> {
        let share = (self.right - self.left) / self.text.chars().count() as f64;
        let (space, spaces) = (share.min(0.3 * self.size), self.text.matches(' ').count());
        let width =
            (self.right - self.left - space * spaces as f64) / (self.text.chars().count() - spaces) as f64;
        let (mut glyphs, mut left, mut spaced) = (Vec::new(), self.left, true);
        for letter in self.text.chars() {
            if letter != ' ' {
                glyphs.push(Glyph::recognised(
                    letter,
                    Point::new(left, self.baseline),
                    width,
                    self.size,
                    spaced,
                ));
            }
            spaced = letter == ' ';
            left += if spaced { space } else { width };
        }
        glyphs
    }
}
