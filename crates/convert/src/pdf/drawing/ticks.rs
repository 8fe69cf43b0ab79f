//! Reads tick boxes, radio buttons and bullets that are drawn as shapes, as on a form that was printed to PDF.

use std::ops::RangeInclusive;

use hayro::kurbo::{Point, Rect};

use super::{Drawing, Glyph, Ink, Kind, Shape, Turn, WHITE};
use crate::forms;

/// In points.
const BOX_SIDE: RangeInclusive<f64> = 5.0..=20.0;
/// In sizes of the text beside it.
const BULLET_SIDE: RangeInclusive<f64> = 0.2..=0.5;
const LABEL_GAP: f64 = 3.0;
/// A page with more small shapes than this is a chart.
const MAX_CANDIDATES: usize = 1500;
const TICKS: &str = "✓✔✗✘✕✖×xX√●■•";

/// A form's button, whose state replaces any box that is printed under it.
pub struct Button {
    pub area: Rect,
    pub is_round: bool,
    pub is_ticked: bool,
}

pub(super) fn read(drawing: &mut Drawing, buttons: &[Button]) {
    let mut taken: Vec<Rect> = Vec::new();
    for button in buttons.iter().take(MAX_CANDIDATES) {
        // A button may reach over its label.
        let area = button.area.with_size((button.area.size().min_side(), button.area.height()));
        put(sign(button.is_ticked, button.is_round), area, &mut drawing.glyphs);
        taken.push(area);
    }
    let is_small = |shape: &&Shape| shape.area.size().max_side() <= *BOX_SIDE.end() + 4.0;
    let small: Vec<Shape> =
        drawing.shapes.iter().filter(is_small).copied().take(MAX_CANDIDATES + 1).collect();
    for shape in small.iter().filter(|shape| small.len() <= MAX_CANDIDATES && is_even(shape)) {
        let area = shape.area;
        if taken.iter().any(|other| other.overlaps(area)) {
            continue;
        }
        let Some((_, label)) = label(area, &drawing.glyphs) else { continue };
        let is_inside = |glyph: &Glyph| area.contains(glyph.middle());
        let written: Vec<char> =
            drawing.glyphs.iter().filter(|glyph| is_inside(glyph)).map(|glyph| glyph.letter).collect();
        let is_round = matches!(shape.kind, Kind::Figure { .. });
        let is_hollow = matches!(shape.kind, Kind::Frame | Kind::Figure { is_filled: false, .. });
        let is_bullet =
            !is_hollow && BULLET_SIDE.contains(&(area.width() / label.size)) && label.origin.x > area.x0;
        let is_ticked = match written[..] {
            [] => small.iter().any(|mark| is_tick(mark, shape)),
            [letter] if TICKS.contains(letter) => true,
            // A letter in a box of its own, as in a field for an account number.
            _ => continue,
        };
        let letter = match () {
            _ if is_bullet => '•',
            // A plain coloured square is the key to a chart.
            _ if !BOX_SIDE.contains(&area.width()) || !is_ticked && !is_hollow => continue,
            _ => sign(is_ticked, is_round),
        };
        taken.push(area.inflate(-0.5, -0.5));
        put(letter, area, &mut drawing.glyphs);
    }
    drawing.shapes.retain(|shape| !taken.iter().any(|area| area.inflate(2.5, 2.5).contains_rect(shape.area)));
}

fn sign(is_ticked: bool, is_round: bool) -> char {
    if is_round { forms::radio_button(is_ticked) } else { forms::tick_box(is_ticked) }
}

/// Writes a sign on the line beside `area`, in place of any that is there.
fn put(letter: char, area: Rect, glyphs: &mut Vec<Glyph>) {
    let is_sign = |glyph: &Glyph| !glyph.letter.is_alphanumeric() || TICKS.contains(glyph.letter);
    glyphs.retain(|glyph| !(area.contains(glyph.middle()) && is_sign(glyph)));
    if let Some((index, label)) = label(area, glyphs) {
        let is_before = label.origin.x > area.center().x;
        let width = if is_before {
            area.width().min(label.origin.x - area.x0 - 0.2 * label.size)
        } else {
            area.width()
        };
        let origin = Point::new(area.x0, label.origin.y);
        glyphs
            .insert(index + usize::from(!is_before), Glyph { letter, origin, width, spaced: true, ..label });
    }
}

/// A square or a circle that can be seen.
fn is_even(shape: &Shape) -> bool {
    matches!(shape.kind, Kind::Frame | Kind::Fill | Kind::Figure { is_round: true, .. })
        && (0.8..1.25).contains(&shape.area.aspect_ratio_width())
        && shape.ink != WHITE
}

/// The nearest glyph on the same line, preferably after the shape, and its place among the glyphs.
fn label(area: Rect, glyphs: &[Glyph]) -> Option<(usize, Glyph)> {
    let distance = |glyph: &Glyph| {
        let is_level =
            glyph.turn == Turn::default() && (glyph.middle().y - area.center().y).abs() < 0.55 * glyph.size;
        let (after, before) = (glyph.origin.x - area.x1, area.x0 - glyph.origin.x - glyph.width);
        match () {
            _ if !is_level || glyph.ink == Ink::None => None,
            _ if (-0.3 * area.width()..LABEL_GAP * glyph.size).contains(&after) => Some(after),
            _ => (before > -1.0).then_some(LABEL_GAP * glyph.size + before),
        }
    };
    let level = glyphs.iter().enumerate().filter_map(|(index, glyph)| Some((distance(glyph)?, index)));
    level.min_by(|a, b| a.0.total_cmp(&b.0)).map(|(_, index)| (index, glyphs[index]))
}

/// Whether `mark` is a tick, a cross or a dot in the `outer` shape.
fn is_tick(mark: &Shape, outer: &Shape) -> bool {
    let share = mark.area.size().max_side() / outer.area.width();
    let is_hollow = matches!(outer.kind, Kind::Frame | Kind::Figure { is_filled: false, .. });
    outer.area.inflate(-0.15 * outer.area.width(), -0.15 * outer.area.height()).contains(mark.area.center())
        && match mark.kind {
            // A browser strokes a white tick on a coloured square. Icons are filled.
            Kind::Figure { is_filled: false, is_round: false } if outer.kind == Kind::Fill => {
                (0.3..1.0).contains(&share)
            }
            _ if !is_hollow || mark.ink == WHITE => false,
            Kind::Figure { is_round: false, .. } => (0.15..1.6).contains(&share),
            Kind::Figure { is_filled: true, .. } | Kind::Fill => (0.25..0.8).contains(&share),
            _ => false,
        }
}
