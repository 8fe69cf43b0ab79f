//! Finds the order in which a page is read, by cutting it at the gutters between its columns.
//!
//! The gap between two columns of a table is no gutter. The two are told apart by the order of drawing,
//! which crosses a table's gap on every row, and by whether text runs on from line to line beside the gap.

use std::ops::Range;

use hayro::kurbo::Rect;

use super::tables::Table;
use super::text::{Phrase, median};

const MIN_GUTTER: f64 = 0.6;
/// Cuts within cuts go no deeper than this.
const MAX_DEPTH: usize = 40;

pub enum Piece {
    Text(Phrase),
    Table(Table),
}

impl Piece {
    pub fn area(&self) -> Rect {
        match self {
            Self::Text(phrase) => phrase.area,
            Self::Table(table) => table.area,
        }
    }

    fn order(&self) -> usize {
        match self {
            Self::Text(phrase) => phrase.order(),
            Self::Table(table) => table.order,
        }
    }
}

/// A strip of empty page, and the pieces on both sides of it.
struct Gutter {
    x: f64,
    pieces: Range<usize>,
    height: f64,
}

/// Parts a page into stretches that are each read from the top down, in the order they are read.
pub fn divide(pieces: Vec<Piece>) -> Vec<Vec<Piece>> {
    let mut stretches = Vec::new();
    cut(pieces, 0, &mut stretches);
    stretches
}

fn cut(mut pieces: Vec<Piece>, depth: usize, stretches: &mut Vec<Vec<Piece>>) {
    pieces.sort_by(|a, b| a.area().y0.total_cmp(&b.area().y0));
    let Some(gutter) = tallest_gutter(&pieces).filter(|_| depth < MAX_DEPTH) else {
        stretches.extend((!pieces.is_empty()).then_some(pieces));
        return;
    };
    let below = pieces.split_off(gutter.pieces.end);
    let (left, right) =
        pieces.split_off(gutter.pieces.start).into_iter().partition(|piece| piece.area().x0 < gutter.x);
    for part in [pieces, left, right, below] {
        cut(part, depth + 1, stretches);
    }
}

/// Pieces that overlap in height, and the empty stretches across them.
struct Band {
    pieces: Range<usize>,
    free: Vec<(f64, f64)>,
}

fn tallest_gutter(pieces: &[Piece]) -> Option<Gutter> {
    let size = median(pieces.iter().filter_map(|piece| Some(text(piece)?.size))).unwrap_or(10.0);
    let bands = bands(pieces, MIN_GUTTER * size);
    let narrowed = |(left, right): (f64, f64), band: &Band| {
        let shared = band.free.iter().map(|free| (free.0.max(left), free.1.min(right)));
        shared
            .filter(|(left, right)| right - left >= MIN_GUTTER * size)
            .max_by(|a, b| (a.1 - a.0).total_cmp(&(b.1 - b.0)))
    };
    let mut tried: Vec<(f64, Range<usize>)> = Vec::new();
    let mut gutters = Vec::new();
    for (index, band) in bands.iter().enumerate() {
        tried.retain(|(_, bands)| bands.end > index);
        // Columns whose lines alternate in height share no band, so the room after a band counts too.
        for &free in band.free.iter().skip(1) {
            if tried.iter().any(|(x, _)| (free.0..free.1).contains(x)) {
                continue;
            }
            let (mut strip, mut reach) = (free, index..index + 1);
            while let Some(rest) = bands.get(reach.end).and_then(|next| narrowed(strip, next)) {
                (strip, reach.end) = (rest, reach.end + 1);
            }
            while let Some(rest) =
                reach.start.checked_sub(1).and_then(|before| narrowed(strip, &bands[before]))
            {
                (strip, reach.start) = (rest, reach.start - 1);
            }
            if strip.1 < f64::MAX {
                let x = strip.0.midpoint(strip.1);
                gutters.extend(judge(pieces, &bands[reach.clone()], x));
                tried.push((x, reach));
            }
        }
    }
    gutters.into_iter().rev().max_by(|a, b| a.height.total_cmp(&b.height))
}

fn bands(pieces: &[Piece], min_gap: f64) -> Vec<Band> {
    let (mut bands, mut start) = (Vec::new(), 0);
    while let Some(first) = pieces.get(start) {
        let (mut end, mut bottom) = (start + 1, first.area().y1);
        while let Some(next) = pieces.get(end).map(Piece::area).filter(|next| next.y0 < bottom) {
            (end, bottom) = (end + 1, bottom.max(next.y1));
        }
        let mut areas: Vec<Rect> = pieces[start..end].iter().map(Piece::area).collect();
        areas.sort_by(|a, b| a.x0.total_cmp(&b.x0));
        let (mut free, mut right) = (Vec::new(), f64::MIN);
        for area in areas {
            free.extend((area.x0 - right >= min_gap).then_some((right, area.x0)));
            right = right.max(area.x1);
        }
        free.push((right, f64::MAX));
        bands.push(Band { pieces: start..end, free });
        start = end;
    }
    bands
}

/// The part of an empty strip at `x` that is a gutter, if any is.
fn judge(pieces: &[Piece], bands: &[Band], x: f64) -> Option<Gutter> {
    let whole = bands.first()?.pieces.start..bands.last()?.pieces.end;
    let gutter = |range: Range<usize>| {
        let area =
            pieces[range.clone()].iter().map(Piece::area).reduce(|a, b| a.union(b)).unwrap_or_default();
        Gutter { x, height: area.height(), pieces: range }
    };
    let is_two_sided = |range: &Range<usize>| {
        [true, false]
            .iter()
            .all(|left| pieces[range.clone()].iter().any(|piece| (piece.area().x0 < x) == *left))
    };
    let groups: Vec<Range<usize>> = drawn_together(pieces, bands).into_iter().filter(is_two_sided).collect();
    let columns = groups.iter().filter(|group| {
        let sides = Sides::new(&pieces[(*group).clone()], x);
        // Many small groups are the rows of a table.
        (groups.len() < 3 || sides.fewest_lines() >= 6 || sides.has_table) && sides.are_columns()
    });
    let found = columns.cloned().map(gutter).max_by(|a, b| a.height.total_cmp(&b.height));
    let is_prose = || groups.len() > 1 && Sides::new(&pieces[whole.clone()], x).are_prose_drawn_across();
    found.or_else(|| is_prose().then(|| gutter(whole.clone())))
}

/// Parts the bands wherever all that is above was drawn before all that is below.
fn drawn_together(pieces: &[Piece], bands: &[Band]) -> Vec<Range<usize>> {
    let orders = |band: &Band| pieces[band.pieces.clone()].iter().map(Piece::order);
    let mut earliest_below = vec![usize::MAX; bands.len()];
    for index in (1..bands.len()).rev() {
        earliest_below[index - 1] = orders(&bands[index]).fold(earliest_below[index], usize::min);
    }
    let (mut groups, mut start, mut latest) = (Vec::new(), None, 0);
    for (band, earliest_below) in bands.iter().zip(earliest_below) {
        let first = *start.get_or_insert(band.pieces.start);
        latest = orders(band).fold(latest, usize::max);
        if latest < earliest_below {
            groups.push(first..band.pieces.end);
            start = None;
        }
    }
    groups
}

struct Sides<'a> {
    left: Side<'a>,
    right: Side<'a>,
    /// How often the drawing goes from one side to the other.
    crossings: usize,
    has_table: bool,
}

struct Side<'a> {
    /// The phrase nearest the gap on each line, from the top down.
    nearest: Vec<&'a Phrase>,
    /// How many phrases are drawn right after another on their line.
    drawn_across: usize,
}

impl<'a> Sides<'a> {
    fn new(pieces: &'a [Piece], x: f64) -> Self {
        let mut drawn: Vec<&Piece> = pieces.iter().collect();
        drawn.sort_by_key(|piece| piece.order());
        let is_left = |piece: &Piece| piece.area().x0 < x;
        let side = |left: bool| {
            Side::new(
                drawn.iter().filter(|piece| is_left(piece) == left).filter_map(|piece| text(piece)).collect(),
                x,
            )
        };
        Self {
            left: side(true),
            right: side(false),
            crossings: drawn.windows(2).filter(|pair| is_left(pair[0]) != is_left(pair[1])).count(),
            has_table: pieces.iter().any(|piece| text(piece).is_none()),
        }
    }

    fn fewest_lines(&self) -> usize {
        self.left.nearest.len().min(self.right.nearest.len())
    }

    fn are_columns(&self) -> bool {
        let Self { left, right, .. } = self;
        let most_lines = left.nearest.len().max(right.nearest.len());
        let flows = |side: &Side| side.flowing() >= 2 && side.flowing() * 4 >= side.nearest.len();
        let is_few = self.crossings <= 2 || self.crossings * 3 <= self.fewest_lines();
        let both = |test: &dyn Fn(&Side) -> bool| test(left) && test(right);
        self.has_table
            || both(&flows) && (is_few || !self.are_level())
            || is_few
                && most_lines >= 2
                && (!self.are_level()
                    || flows(left) && !right.is_figures()
                    || flows(right) && !left.is_figures()
                    || both(&|side| side.nearest.len() >= 2 && side.drawn_across * 2 >= side.nearest.len())
                    || both(&|side| {
                        side.nearest.len() >= 3
                            && !side.is_figures()
                            && side.nearest.iter().filter(|phrase| phrase.text.ends_with(':')).count() * 2
                                < side.nearest.len()
                    }) && self.are_far_apart())
    }

    /// As text recognition leaves them: line by line across the whole page.
    fn are_prose_drawn_across(&self) -> bool {
        [&self.left, &self.right]
            .iter()
            .all(|side| side.flowing() >= 6 && side.flowing() * 5 >= side.nearest.len() * 3)
    }

    /// Whether the sides are blocks of about the same width, such as two addresses or the columns of an index.
    fn are_far_apart(&self) -> bool {
        let start =
            |side: &Side| median(side.nearest.iter().map(|phrase| phrase.area.x0)).unwrap_or_default();
        self.left.drawn_across == 0
            && self.right.drawn_across == 0
            && start(&self.right) - start(&self.left) > 15.0 * self.left.nearest[0].size
    }

    /// Whether the lines of one side stand beside those of the other, give or take a steady offset.
    fn are_level(&self) -> bool {
        let (few, many) = if self.left.nearest.len() < self.right.nearest.len() {
            (&self.left, &self.right)
        } else {
            (&self.right, &self.left)
        };
        let offset = |phrase: &&Phrase| {
            let at = many.nearest.partition_point(|other| other.baseline < phrase.baseline);
            let near = many.nearest[at.saturating_sub(1)..].iter().take(2);
            near.map(|other| (other.baseline - phrase.baseline) / phrase.size.max(other.size))
                .min_by(|a, b| a.abs().total_cmp(&b.abs()))
        };
        let offsets: Vec<f64> = few.nearest.iter().filter_map(offset).collect();
        let usual = median(offsets.iter().copied()).unwrap_or_default();
        usual.abs() < 0.45
            && offsets.iter().filter(|offset| (*offset - usual).abs() < 0.2).count() * 4 >= offsets.len() * 3
    }
}

impl<'a> Side<'a> {
    fn new(mut phrases: Vec<&'a Phrase>, x: f64) -> Self {
        let is_level = |a: &&Phrase, b: &&Phrase| (a.baseline - b.baseline).abs() < 0.3 * a.size;
        let drawn_across = phrases.windows(2).filter(|pair| is_level(&pair[0], &pair[1])).count();
        phrases.sort_by(|a, b| a.baseline.total_cmp(&b.baseline));
        let distance = |phrase: &&Phrase| (phrase.area.center().x - x).abs();
        let nearest = phrases
            .chunk_by(is_level)
            .filter_map(|line| line.iter().copied().min_by(|a, b| distance(a).total_cmp(&distance(b))));
        Self { nearest: nearest.collect(), drawn_across }
    }

    /// How many lines run on into one below them.
    fn flowing(&self) -> usize {
        let runs_on = |line: &Phrase, next: &&Phrase| {
            line.word_count() >= 3
                && line.area.width() > 7.0 * line.size
                && (0.8..2.0).contains(&((next.baseline - line.baseline) / line.size))
                && next.area.x0 < line.area.x1
                && line.area.x0 < next.area.x1
                && next.text.starts_with(|c: char| c.is_alphabetic() && !c.is_uppercase())
        };
        let below = |at: usize| self.nearest[at + 1..].iter().take(3);
        (0..self.nearest.len()).filter(|at| below(*at).any(|next| runs_on(self.nearest[*at], next))).count()
    }

    fn is_figures(&self) -> bool {
        self.nearest.iter().filter(|phrase| phrase.is_figure()).count() * 2 >= self.nearest.len()
    }
}

fn text(piece: &Piece) -> Option<&Phrase> {
    if let Piece::Text(phrase) = piece { Some(phrase) } else { None }
}
