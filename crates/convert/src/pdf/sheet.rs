//! All that stands on one page, turned so that most of its text is upright and starts on the left.

use hayro::hayro_interpret::TransformExt;
use hayro::hayro_syntax::page::Page;
use hayro::kurbo::{Affine, Rect};

use super::annotations::{self, Overlays};
use super::drawing::{self, Drawing, Fonts, Glyph, Kind, Rules, Turn};
use super::file::File;
use super::text::{self, Phrase, bidi};
use crate::markdown::Block;
use crate::symbols::UNKNOWN;

/// Unknown glyphs rarer than one in this many are taken for bullets and symbols.
const GLYPHS_PER_SYMBOL: usize = 12;

#[derive(Default)]
pub struct Sheet {
    pub area: Rect,
    pub phrases: Vec<Phrase>,
    pub rules: Rules,
    /// Where curves and slopes are drawn, as in a chart.
    pub figures: Vec<Rect>,
    pub leftwards: bool,
    /// Text that runs in another direction than the rest.
    pub turned: Vec<Turned>,
    pub slanted: Vec<String>,
    pub annotations: Vec<Block>,
    pub field_labels: Vec<(String, String)>,
    pub doubts: Doubts,
}

#[derive(Clone)]
pub struct Turned {
    /// Upright among themselves.
    pub phrases: Vec<Phrase>,
    pub to_sheet: Affine,
}

/// What a reader of the page's text should know is not in it.
#[derive(Clone, Copy, Default)]
pub struct Doubts {
    pub loss: Loss,
    pub has_hidden_text: bool,
    pub has_graphics: bool,
    /// Some program has recognised its text, and laid that over the picture.
    pub is_recognised: bool,
    /// The share of the page that its largest picture covers.
    pub picture_share: f64,
}

#[derive(Clone, Copy, Default, PartialEq)]
pub enum Loss {
    None,
    Symbols,
    #[default]
    Text,
}

impl Sheet {
    pub fn read<'a>(file: &'a File, page: &Page<'a>, fonts: &mut Fonts<'a>) -> Self {
        let to_page = page.initial_transform(true).to_kurbo();
        let mut drawing = drawing::trace(file, page, &annotations::buttons(page, to_page), fonts);
        let doubts = Doubts {
            loss: leave_out_unreadable(&mut drawing),
            has_hidden_text: drawing.has_hidden_text,
            is_recognised: 5 * drawing.glyphs.iter().filter(|glyph| glyph.is_unpainted()).count()
                > drawing.glyphs.len(),
            has_graphics: !drawing.shapes.is_empty(),
            picture_share: drawing.picture_share(),
        };
        let count = |turn: &Turn| drawing.glyphs.iter().filter(|glyph| glyph.turn == *turn).count();
        let main = Turn::ALL.into_iter().rev().max_by_key(count).unwrap_or_default();
        let phrases_at = |turn: Turn| {
            let glyphs =
                drawing.glyphs.iter().filter(|glyph| glyph.turn == turn).map(Glyph::stood_up).collect();
            let rules = Rules::new(&drawing.shapes, turn.upright());
            let words = text::words(glyphs, &rules, &Overlays::new(page, turn.upright() * to_page));
            (text::phrases(words, &rules), rules)
        };
        let (mut phrases, mut rules) = phrases_at(main);
        let annotations = annotations::blocks(page, main.upright() * to_page, &phrases);
        let field_labels = annotations::labels(page, main.upright() * to_page, &phrases);

        let leftwards = bidi::reads_leftwards(phrases.iter().flat_map(|phrase| phrase.text.chars()));
        let view = if leftwards { Affine::FLIP_X * main.upright() } else { main.upright() };
        if leftwards {
            phrases
                .iter_mut()
                .for_each(|phrase| phrase.area = Affine::FLIP_X.transform_rect_bbox(phrase.area));
            rules = Rules::new(&drawing.shapes, view);
        }
        let turned =
            |turn: Turn| Turned { phrases: phrases_at(turn).0, to_sheet: view * turn.upright().inverse() };
        let figures = drawing.shapes.iter().filter(|shape| matches!(shape.kind, Kind::Figure { .. }));
        Self {
            area: view.transform_rect_bbox(drawing.page),
            figures: figures.map(|shape| view.transform_rect_bbox(shape.area)).collect(),
            turned: Turn::ALL
                .into_iter()
                .filter(|turn| *turn != main && count(turn) > 0)
                .map(turned)
                .collect(),
            slanted: drawing.slanted,
            phrases,
            rules,
            leftwards,
            annotations,
            field_labels,
            doubts,
        }
    }
}

/// A font that names none of its letters gives nonsense, which is worse than a gap with a note.
fn leave_out_unreadable(drawing: &mut Drawing) -> Loss {
    let glyphs = &mut drawing.glyphs;
    let count = |wanted: &dyn Fn(&Glyph) -> bool| glyphs.iter().filter(|glyph| wanted(glyph)).count();
    // Glyph numbers mistaken for letters are full of signs such as $, % and &.
    let signs = count(&|glyph| {
        glyph.guessed && glyph.letter.is_ascii_punctuation() && !".,-;".contains(glyph.letter)
    });
    let unknown = count(&|glyph| glyph.letter == UNKNOWN);
    let guessed = count(&|glyph| glyph.guessed);
    if (signs + unknown.min(guessed)) * 6 > guessed {
        glyphs.iter_mut().filter(|glyph| glyph.guessed).for_each(|glyph| glyph.letter = UNKNOWN);
    }
    let unknown = glyphs.iter().filter(|glyph| glyph.letter == UNKNOWN).count();
    if unknown * GLYPHS_PER_SYMBOL > glyphs.len() {
        let runs = glyphs.chunk_by(|a, b| (a.letter == UNKNOWN) == (b.letter == UNKNOWN));
        *glyphs = runs.filter(|run| run[0].letter != UNKNOWN || run.len() <= 2).flatten().copied().collect();
        return Loss::Text;
    }
    match () {
        _ if drawing.is_incomplete => Loss::Text,
        _ if unknown > 0 || guessed > 0 => Loss::Symbols,
        _ => Loss::None,
    }
}
