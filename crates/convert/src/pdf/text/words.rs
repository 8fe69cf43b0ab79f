//! Joins glyphs that are drawn one after another into words.

use std::collections::HashMap;
use std::sync::Arc;

use hayro::kurbo::{Point, Rect};
use unicode_normalization::char::{compose, is_combining_mark};

use super::bidi;
use crate::markdown::inline::Script;
use crate::pdf::annotations::Overlays;
use crate::pdf::drawing::{ASCENT, DESCENT, Face, Glyph, Rule, Rules};

/// A wider gap between two letters is a space.
pub(super) const SPACE: f64 = 0.15;
/// TeX draws an accent as a glyph of its own, over its letter.
const ACCENTS: [(char, char); 13] = [
    ('`', '\u{300}'),
    ('´', '\u{301}'),
    ('ˆ', '\u{302}'),
    ('˜', '\u{303}'),
    ('¯', '\u{304}'),
    ('˘', '\u{306}'),
    ('˙', '\u{307}'),
    ('¨', '\u{308}'),
    ('˚', '\u{30a}'),
    ('˝', '\u{30b}'),
    ('ˇ', '\u{30c}'),
    ('¸', '\u{327}'),
    ('˛', '\u{328}'),
];

/// Letters that touch and look alike. A word with a part in bold is two of these.
#[derive(Clone, Debug)]
pub struct Word {
    /// From left to right, whatever the script.
    pub text: String,
    pub left: f64,
    pub right: f64,
    pub baseline: f64,
    pub size: f64,
    pub face: Face,
    pub script: Script,
    pub struck: bool,
    pub link: Option<Arc<str>>,
    /// A space stands on its left.
    pub spaced: bool,
    /// Its place in the order of drawing.
    pub order: usize,
}

impl Word {
    pub fn area(&self) -> Rect {
        Rect::new(
            self.left,
            self.baseline - ASCENT * self.size,
            self.right,
            self.baseline + DESCENT * self.size,
        )
    }
}

/// Chinese, Japanese and Thai put no spaces between words.
pub fn is_unspaced_script(c: char) -> bool {
    matches!(c, '\u{e00}'..='\u{e7f}' | '\u{3000}'..='\u{30ff}' | '\u{3400}'..='\u{9fff}' | '\u{ff00}'..='\u{ffef}')
}

/// The glyphs, the rules and the overlays are all upright.
pub fn words(mut glyphs: Vec<Glyph>, rules: &Rules, overlays: &Overlays) -> Vec<Word> {
    drop_overprinting(&mut glyphs);
    let struck = struck_out(&glyphs, rules, overlays);
    let mut words: Vec<Word> = Vec::new();
    let mut marks = String::new();
    for (index, glyph) in glyphs.iter().enumerate() {
        let Point { x, y } = glyph.origin;
        if let Some(mark) = as_mark(glyph) {
            let is_under = |base: &&Glyph| is_on(glyph, base);
            if glyphs[index + 1..]
                .iter()
                .take(3)
                .find(|next| as_mark(next).is_none())
                .as_ref()
                .is_some_and(is_under)
            {
                marks.push(mark);
                continue;
            }
            let before = glyphs[..index].iter().rev().take(3).find(|other| as_mark(other).is_none());
            if let Some(word) =
                words.last_mut().filter(|_| before.as_ref().is_some_and(is_under) || glyph.letter == mark)
            {
                let base = word.text.pop().unwrap_or(' ');
                push_marked(&mut word.text, base, &mark.to_string());
                continue;
            }
        }
        let link = overlays.link_at(Point::new(x + glyph.width / 2.0, y - 0.3 * glyph.size));
        let spaced = glyph.spaced || !marks.is_empty() && glyphs[index - 1].spaced;
        let continues = |word: &&mut Word| {
            let gap = (x - word.right) / glyph.size;
            (-0.4..if spaced { 0.02 } else { SPACE }).contains(&gap)
                && x >= word.left
                && (y - word.baseline).abs() < 0.06 * glyph.size
                && (glyph.size - word.size).abs() < 0.04 * glyph.size
                && (word.face.bold, word.struck, word.link.as_ref()) == (glyph.face.bold, struck[index], link)
                && !(gap > 0.05 && rules.divides(word.right, x, y - 0.3 * glyph.size))
        };
        if let Some(word) = words.last_mut().filter(continues) {
            word.right = word.right.max(x + glyph.width);
            push_marked(&mut word.text, glyph.letter, &marks);
        } else {
            let mut text = String::with_capacity(16);
            push_marked(&mut text, glyph.letter, &marks);
            words.push(Word {
                text,
                left: x,
                right: x + glyph.width,
                baseline: y,
                size: glyph.size,
                face: glyph.face,
                script: Script::Level,
                struck: struck[index],
                link: link.cloned(),
                spaced,
                order: index,
            });
        }
        marks.clear();
    }
    close_up_spaced_letters(words)
}

/// Text is printed twice, a hair apart, to look bold or to cast a shadow.
fn drop_overprinting(glyphs: &mut Vec<Glyph>) {
    const CELL: f64 = 6.0;
    let mut kept: Vec<Glyph> = Vec::with_capacity(glyphs.len());
    // The last two kept glyphs of each letter on each strip of the page are chained through `earlier`.
    let mut last: HashMap<(char, i32), usize> = HashMap::new();
    let mut earlier: Vec<Option<usize>> = Vec::with_capacity(glyphs.len());
    for glyph in glyphs.drain(..) {
        let reach = (0.09 * glyph.size).min(CELL / 2.0);
        let strips = [-reach, reach].map(|offset| ((glyph.origin.y + offset) / CELL) as i32);
        let chain = |strip: &i32| {
            std::iter::successors(last.get(&(glyph.letter, *strip)).copied(), |at| earlier[*at]).take(64)
        };
        let is_twin = |at: &usize| {
            let apart = kept[*at].origin - glyph.origin;
            apart.x.abs() < (0.4 * glyph.width).min(0.15 * glyph.size) && apart.y.abs() < reach
        };
        match strips[..if strips[0] == strips[1] { 1 } else { 2 }].iter().flat_map(chain).find(is_twin) {
            Some(twin) => kept[twin].face.bold |= kept[twin].origin != glyph.origin,
            None => {
                earlier.push(last.insert((glyph.letter, (glyph.origin.y / CELL) as i32), kept.len()));
                kept.push(glyph);
            }
        }
    }
    *glyphs = kept;
}

/// For each glyph, whether a line runs through it. The rule of a chart or table runs on past the text.
fn struck_out(glyphs: &[Glyph], rules: &Rules, overlays: &Overlays) -> Vec<bool> {
    let middle =
        |glyph: &Glyph| Point::new(glyph.origin.x + glyph.width / 2.0, glyph.origin.y - 0.3 * glyph.size);
    let mut struck: Vec<bool> = glyphs.iter().map(|glyph| overlays.strikes_out(middle(glyph))).collect();
    let mut crossed: HashMap<[u64; 2], (Rule, Vec<usize>)> = HashMap::new();
    for (index, glyph) in glyphs.iter().enumerate() {
        let near =
            rules.level_between(glyph.origin.y - 0.47 * glyph.size, glyph.origin.y - 0.16 * glyph.size);
        for rule in near.iter().filter(|rule| rule.reaches(middle(glyph).x)) {
            crossed
                .entry([rule.at, rule.from].map(f64::to_bits))
                .or_insert((*rule, Vec::new()))
                .1
                .push(index);
        }
    }
    for (rule, indexes) in crossed.into_values() {
        let inked: f64 = indexes.iter().map(|index| glyphs[*index].width).sum();
        if inked > 0.6 * rule.length() && indexes.iter().any(|index| glyphs[*index].letter.is_alphanumeric())
        {
            indexes.into_iter().for_each(|index| struck[index] = true);
        }
    }
    struck
}

fn as_mark(glyph: &Glyph) -> Option<char> {
    match glyph.letter {
        letter if letter.is_ascii() && letter != '`' => None,
        letter if is_combining_mark(letter) => (glyph.width < 0.05 * glyph.size).then_some(letter),
        letter => ACCENTS.iter().find(|(accent, _)| *accent == letter).map(|(_, mark)| *mark),
    }
}

fn is_on(mark: &Glyph, base: &Glyph) -> bool {
    let place = mark.origin.x + mark.width / 2.0 - base.origin.x;
    // A mark with no width is drawn back over the letter before it, except in the scripts that run leftwards.
    let from = if bidi::is_right_to_left(base.letter) { -0.1 } else { 0.1 };
    (from * base.size..base.width).contains(&place) && (mark.origin.y - base.origin.y).abs() < base.size
}

fn push_marked(text: &mut String, base: char, marks: &str) {
    if marks.is_empty() {
        text.push(base);
    } else if bidi::is_right_to_left(base) {
        text.push_str(marks);
        text.push(base);
    } else {
        let mut letter = if base == 'ı' { 'i' } else { base };
        let left_over: String =
            marks.chars().filter(|mark| compose(letter, *mark).map(|both| letter = both).is_none()).collect();
        text.push(letter);
        text.push_str(&left_over);
    }
}

/// "T I T L E" is one word, if its letters are evenly spread and no spaces were drawn between them.
fn close_up_spaced_letters(words: Vec<Word>) -> Vec<Word> {
    const MIN_LETTERS: usize = 4;
    let gap = |a: &Word, b: &Word| (b.left - a.right) / b.size;
    let is_letter =
        |word: &Word| word.text.chars().count() <= 2 && !word.text.starts_with(is_unspaced_script);
    let is_run = |a: &Word, b: &Word| {
        is_letter(a)
            && is_letter(b)
            && a.baseline == b.baseline
            && a.face == b.face
            && (0.0..1.5).contains(&gap(a, b))
    };
    let mut joins = vec![false; words.len()];
    let mut start = 0;
    for run in words.chunk_by(is_run) {
        let letters = run
            .iter()
            .filter(|word| word.text.chars().count() == 1 && word.text.starts_with(char::is_alphabetic));
        if run.len() >= MIN_LETTERS && letters.count() * 4 >= run.len() * 3 {
            let usual = super::median(run.windows(2).map(|pair| gap(&pair[0], &pair[1]))).unwrap_or_default();
            for (pair, index) in run.windows(2).zip(start + 1..) {
                joins[index] = usual < 0.6 && !pair[1].spaced && gap(&pair[0], &pair[1]) < usual + 0.12;
            }
        }
        start += run.len();
    }
    let mut closed: Vec<Word> = Vec::with_capacity(words.len());
    for (word, joins) in words.into_iter().zip(joins) {
        match closed.last_mut().filter(|_| joins) {
            Some(last) => (last.text, last.right) = (last.text.clone() + &word.text, word.right),
            None => closed.push(word),
        }
    }
    closed
}
