//! What a page draws, and where: glyphs, rules and shapes.
//!
//! Places are in points from the top left corner of the page as it is shown. `hayro`'s own interpreter is
//! not used, since it does not tell which font a glyph is in, and works out colours that are not needed.

mod fonts;
mod paths;
mod rules;
mod showing;
mod ticks;
mod trace;
mod visibility;

pub use fonts::{Face, Fonts};
use hayro::kurbo::{Affine, Point, Rect};
pub use rules::{Rule, Rules};
pub use ticks::Button;
pub use trace::trace;

/// How much of its size a letter reaches above and below its baseline.
pub const ASCENT: f64 = 0.72;
pub const DESCENT: f64 = 0.18;

#[derive(Default)]
pub struct Drawing {
    pub page: Rect,
    /// In the order they are drawn.
    pub glyphs: Vec<Glyph>,
    pub shapes: Vec<Shape>,
    /// Lines that run at an angle, such as a watermark.
    pub slanted: Vec<String>,
    pub has_hidden_text: bool,
    /// A font or a part of the page could not be opened.
    pub is_incomplete: bool,
}

#[derive(Clone, Copy, Debug)]
pub struct Glyph {
    pub letter: char,
    /// The start of its baseline.
    pub origin: Point,
    pub width: f64,
    pub size: f64,
    pub turn: Turn,
    pub face: Face,
    /// A space was drawn just before it.
    pub spaced: bool,
    /// Its font does not say which letter it is, so its code was taken for one.
    pub guessed: bool,
    ink: Ink,
    shapes_before: usize,
}

impl Glyph {
    pub fn recognised(letter: char, origin: Point, width: f64, size: f64, spaced: bool) -> Self {
        let (turn, face) = Default::default();
        Self {
            letter,
            origin,
            width,
            size,
            turn,
            face,
            spaced,
            guessed: false,
            ink: Ink::Other,
            shapes_before: 0,
        }
    }

    /// It is placed but not painted, as over a scan.
    pub fn is_unpainted(&self) -> bool {
        self.ink == Ink::None
    }

    /// As it stands once the page is turned for reading it.
    pub fn stood_up(&self) -> Self {
        Self { origin: self.turn.upright() * self.origin, turn: Turn::default(), ..*self }
    }

    fn middle(&self) -> Point {
        self.origin
            + (self.turn.upright().inverse() * Point::new(self.width / 2.0, -0.3 * self.size)).to_vec2()
    }
}

/// How many quarter turns clockwise a line of text runs at.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub struct Turn(u8);

impl Turn {
    pub const ALL: [Self; 4] = [Self(0), Self(1), Self(2), Self(3)];

    /// Turns the page so that such a line runs from left to right.
    pub fn upright(self) -> Affine {
        let (cos, sin) = [(1.0, 0.0), (0.0, -1.0), (-1.0, 0.0), (0.0, 1.0)][usize::from(self.0)];
        Affine::new([cos, sin, -sin, cos, 0.0, 0.0])
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
enum Ink {
    Rgb([u8; 3]),
    /// A pattern, a spot colour, or anything that lets what is behind it through.
    Other,
    /// Text that is placed but not painted, as over a scan.
    None,
    /// In a layer that is switched off.
    Hidden,
}

const WHITE: Ink = Ink::Rgb([255; 3]);

#[derive(Clone, Copy, Debug)]
pub struct Shape {
    pub area: Rect,
    pub kind: Kind,
    ink: Ink,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Kind {
    /// A level or upright stroke, or a rectangle as thin as one.
    Line,
    /// A filled rectangle, perhaps with round corners.
    Fill,
    /// The outline of one. Its sides are lines too.
    Frame,
    /// Anything with curves or slopes. It is round if it is closed and has only curves.
    Figure {
        is_round: bool,
        is_filled: bool,
    },
    Picture,
}

impl Drawing {
    /// The share of the page that its largest picture covers.
    pub fn picture_share(&self) -> f64 {
        let pictures = self.shapes.iter().filter(|shape| shape.kind == Kind::Picture);
        pictures.map(|shape| shape.area.intersect(self.page).area() / self.page.area()).fold(0.0, f64::max)
    }
}
