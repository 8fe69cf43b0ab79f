//! Places the glyphs of the strings that a page shows. See ISO 32000, 9.4.

use hayro::hayro_syntax::object::Object;
use hayro::kurbo::{Affine, Point, Rect, Vec2};

use super::fonts::Font;
use super::{Drawing, Face, Glyph, Ink, Turn};

/// The sine of the angle by which a line may be off, as those of a crooked scan are.
const MAX_SKEW: f64 = 0.12;
/// Smaller text than this, in points, cannot be read.
const MIN_SIZE: f64 = 0.3;
const FILLED: u8 = 0;
const FILLED_AND_OUTLINED: u8 = 2;
const UNPAINTED: u8 = 3;

/// The settings that are saved and restored with the rest of the graphics.
#[derive(Clone)]
pub(super) struct TextState {
    pub size: f64,
    letter_spacing: f64,
    word_spacing: f64,
    stretch: f64,
    leading: f64,
    rise: f64,
    mode: u8,
}

impl Default for TextState {
    fn default() -> Self {
        let (letter_spacing, word_spacing, leading, rise) = Default::default();
        Self { size: 1.0, stretch: 1.0, mode: FILLED, letter_spacing, word_spacing, leading, rise }
    }
}

/// Where the next glyph goes.
#[derive(Clone, Default)]
pub(super) struct Pen {
    place: Affine,
    line_start: Affine,
    after_space: bool,
    /// Where the last slanted glyph ended.
    slanted_end: Point,
}

impl Pen {
    pub fn obey(&mut self, operator: &[u8], numbers: [f64; 6], state: &mut TextState) {
        let [first, second, ..] = numbers;
        match operator {
            b"Tc" => state.letter_spacing = first,
            b"Tw" => state.word_spacing = first,
            b"Tz" => state.stretch = first / 100.0,
            b"TL" => state.leading = first,
            b"Ts" => state.rise = first,
            b"Tr" => state.mode = first as u8,
            b"TD" => state.leading = -second,
            b"\"" => (state.word_spacing, state.letter_spacing) = (first, second),
            _ => {}
        }
        self.line_start = match operator {
            b"BT" => Affine::IDENTITY,
            b"Tm" => Affine::new(numbers),
            b"Td" | b"TD" => self.line_start * Affine::translate((first, second)),
            b"T*" | b"'" | b"\"" => self.line_start * Affine::translate((0.0, -state.leading)),
            _ => return,
        };
        self.place = self.line_start;
    }

    /// `text` is a string, or a list of strings and the gaps between them.
    pub fn show(
        &mut self,
        text: &Object,
        font: &Font,
        state: &TextState,
        (transform, clip, ink): (Affine, Rect, Ink),
        drawing: &mut Drawing,
    ) {
        let to_page = transform * self.place;
        let vector = |x, y| to_page * Point::new(x, y) - to_page * Point::ZERO;
        // Vertical writing runs down, which is towards smaller numbers.
        let forward = if font.is_horizontal() { Vec2::new(state.stretch, 0.0) } else { Vec2::new(0.0, 1.0) };
        let sign = if font.is_horizontal() { 1.0 } else { -1.0 };
        let along = vector(forward.x, forward.y) * state.size * sign;
        let across = vector(-forward.y, forward.x.signum() * (1.0 - forward.y)) * state.size;
        let (turn, size) = (turn(along), along.normalize().cross(across).abs() * font.scale);
        let model = Glyph {
            letter: ' ',
            origin: Point::ZERO,
            width: 0.0,
            size,
            turn: turn.unwrap_or_default(),
            face: Face { bold: font.face.bold || state.mode == FILLED_AND_OUTLINED, ..font.face },
            spaced: false,
            guessed: false,
            ink: match state.mode {
                _ if ink == Ink::Hidden || size < MIN_SIZE => Ink::Hidden,
                FILLED => ink,
                UNPAINTED => Ink::None,
                _ => Ink::Other,
            },
            shapes_before: drawing.shapes.len(),
        };

        let (start, mut moved) = (drawing.glyphs.len(), 0.0);
        let mut show_part = |part: &Object| match part {
            Object::Number(gap) => moved -= gap.as_f64() / 1000.0 * state.size,
            Object::String(string) => {
                let (string, mut offset) = (string.as_bytes(), 0);
                while offset < string.len() {
                    let (letter, length) = font.read(string, offset);
                    let advance = letter.advance.x + letter.advance.y;
                    let origin = to_page * (Point::new(0.0, state.rise) + forward * moved);
                    let width = advance.abs() * along.length();
                    self.spread(
                        &letter.text,
                        Glyph { origin, width, guessed: letter.guessed, ..model },
                        &mut drawing.glyphs,
                    );
                    let is_space = length == 1 && string[offset] == b' ';
                    moved += advance * state.size
                        + state.letter_spacing
                        + if is_space { state.word_spacing } else { 0.0 };
                    offset += length;
                }
            }
            _ => {}
        };
        match text {
            Object::Array(parts) => parts.iter::<Object>().for_each(|part| show_part(&part)),
            string => show_part(string),
        }
        self.place *= Affine::translate(forward * moved);

        let shown = &mut drawing.glyphs[start..];
        if !size.is_finite() || !shown.iter().all(|glyph| glyph.origin.is_finite() && glyph.width.is_finite())
        {
            drawing.glyphs.truncate(start);
        } else if !shown.iter().any(|glyph| clip.inflate(1.0, 0.4 * size).contains(glyph.middle())) {
            shown.iter_mut().for_each(|glyph| glyph.ink = Ink::Hidden);
        } else if turn.is_none() && model.ink != Ink::Hidden {
            self.move_slanted(start, along.normalize(), drawing);
        } else if turn == Some(Turn::default()) {
            squeeze_into(clip, shown);
        }
    }

    /// Shares the width of one glyph among its letters. Spaces only mark the glyph after them.
    pub fn spread(&mut self, letters: &[char], whole: Glyph, glyphs: &mut Vec<Glyph>) {
        let width = whole.width / letters.len() as f64;
        let step = (whole.turn.upright().inverse() * Point::new(width, 0.0)).to_vec2();
        self.after_space |= whole.spaced;
        for (&letter, index) in letters.iter().zip(0..) {
            let spaced = std::mem::replace(&mut self.after_space, letter == ' ');
            if letter != ' ' {
                glyphs.push(Glyph {
                    letter,
                    origin: whole.origin + step * f64::from(index),
                    width,
                    spaced,
                    ..whole
                });
            }
        }
    }

    fn move_slanted(&mut self, start: usize, direction: Vec2, drawing: &mut Drawing) {
        for glyph in drawing.glyphs.drain(start..) {
            let gap = glyph.origin.distance(self.slanted_end) / glyph.size;
            match drawing.slanted.last_mut() {
                Some(line) if gap < 2.0 && (glyph.spaced || gap > 0.25) => line.extend([' ', glyph.letter]),
                Some(line) if gap < 2.0 => line.push(glyph.letter),
                _ => drawing.slanted.push(glyph.letter.into()),
            }
            self.slanted_end = glyph.origin + direction * glyph.width;
        }
    }
}

fn turn(along: Vec2) -> Option<Turn> {
    let along = along.normalize().to_point();
    Turn::ALL.into_iter().find(|turn| {
        let Point { x, y } = turn.upright() * along;
        x > 0.0 && y.abs() < MAX_SKEW
    })
}

/// A spreadsheet prints all of a text that is too long for its cell, and shows what fits. The rest
/// must not land in the next column.
fn squeeze_into(clip: Rect, glyphs: &mut [Glyph]) {
    let [first, .., last] = glyphs else { return };
    let (left, right) = (first.origin.x, last.origin.x + last.width);
    let room = clip.x1 - left - 1.0;
    if right > clip.x1 + last.width && room > 2.0 * last.size && left >= clip.x0 {
        for glyph in glyphs {
            glyph.origin.x = left + (glyph.origin.x - left) * room / (right - left);
            glyph.width *= room / (right - left);
        }
    }
}
