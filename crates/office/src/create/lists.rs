//! The bullets and numbers of a new Word file.

use docx_rs::{
    AbstractNumbering, Docx, Level, LevelJc, LevelOverride, LevelText, NumberFormat, Numbering,
    SpecialIndentType, Start,
};

/// Word has this many levels.
pub const LEVELS: usize = 9;
/// The writer crate takes 1 for itself.
const BULLETS: usize = 2;
const NUMBERS: usize = 3;
const STEP: i32 = 360;

/// Each numbered list counts by itself, so each is a numbering of its own.
#[derive(Default)]
pub struct Lists(Vec<Numbering>);

impl Lists {
    /// The id of the numbering for a new list, which has bullets unless it has a `start`.
    pub fn add(&mut self, level: usize, start: Option<u64>) -> usize {
        let Some(start) = start else { return BULLETS };
        let id = NUMBERS + self.0.len();
        self.0
            .push(Numbering::new(id, NUMBERS).add_override(LevelOverride::new(level).start(start as usize)));
        id
    }

    pub fn add_to(self, docx: Docx) -> Docx {
        let bullets = definition(BULLETS, |level| ("bullet", ["•", "◦", "▪"][level % 3].to_owned()));
        let numbers = definition(NUMBERS, |level| {
            (["decimal", "lowerLetter", "lowerRoman"][level % 3], format!("%{}.", level + 1))
        });
        let docx = docx.add_abstract_numbering(bullets).add_abstract_numbering(numbers);
        self.0.into_iter().fold(docx.add_numbering(Numbering::new(BULLETS, BULLETS)), Docx::add_numbering)
    }
}

/// Where the text of an item starts, in twentieths of a point.
pub fn indent(level: usize) -> i32 {
    STEP * (level as i32 + 2)
}

fn definition(id: usize, marker: impl Fn(usize) -> (&'static str, String)) -> AbstractNumbering {
    (0..LEVELS).fold(AbstractNumbering::new(id), |definition, level| {
        let (format, text) = marker(level);
        let look = Level::new(
            level,
            Start::new(1),
            NumberFormat::new(format),
            LevelText::new(text),
            LevelJc::new("left"),
        );
        definition.add_level(look.indent(
            Some(indent(level)),
            Some(SpecialIndentType::Hanging(STEP)),
            None,
            None,
        ))
    })
}
