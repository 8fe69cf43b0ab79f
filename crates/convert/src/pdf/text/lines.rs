//! Phrases, which are words with no wide gap between them, and lines, which are phrases side by side.

use std::collections::HashMap;

use hayro::kurbo::Rect;

use super::words::{SPACE, is_unspaced_script};
use super::{Word, bidi, scripts};
use crate::markdown::inline::Script;
use crate::pdf::drawing::Rules;

const BULLETS: &str = "•●◦▪■□▫‣⁃·➢➤►▶❖◆◇♦\u{fffd}";
const TICK_BOXES: &str = "☐☑☒○◉";
const CURRENCY_SIGNS: &str = "$€£¥₹";
/// This many dots in a row lead the eye, and say nothing.
const LEADER_DOTS: usize = 4;

#[derive(Clone, Debug)]
pub struct Phrase {
    /// From left to right on the page.
    pub words: Vec<Word>,
    /// Mirrored on a page that is read from the right, so that everything starts on the left.
    pub area: Rect,
    pub baseline: f64,
    pub size: f64,
    /// Its words as they stand, without what is raised or lowered.
    pub text: String,
    /// Dots lead on from it.
    pub leads_on: bool,
}

impl Phrase {
    fn new(words: Vec<Word>) -> Option<Self> {
        let longest = words.iter().max_by(|a, b| (a.right - a.left).total_cmp(&(b.right - b.left)))?;
        let (mut area, mut text) = (longest.area(), String::new());
        for word in &words {
            (area.x0, area.x1) = (area.x0.min(word.left), area.x1.max(word.right));
            if word.script == Script::Level {
                text.extend([if word.spaced && !text.is_empty() { " " } else { "" }, &word.text]);
            }
        }
        if text.chars().any(bidi::is_right_to_left) {
            let visual: Vec<char> = text.chars().collect();
            text = bidi::to_logical(&visual, true).into_iter().map(|(_, c)| c).collect();
        }
        Some(Self { area, baseline: longest.baseline, size: longest.size, text, leads_on: false, words })
    }

    pub fn order(&self) -> usize {
        self.words.first().map_or(0, |word| word.order)
    }

    /// Counts two letters of an unspaced script as a word.
    pub fn word_count(&self) -> usize {
        self.text.split(' ').count() + self.text.chars().filter(|c| is_unspaced_script(*c)).count() / 2
    }

    pub fn is_figure(&self) -> bool {
        is_figure(&self.text)
    }

    pub fn is_year(&self) -> bool {
        let first = self.text.split(['-', '–', '/']).next().unwrap_or_default();
        first.len() == 4 && is_year(first)
    }

    pub fn is_bold(&self) -> bool {
        self.words.iter().all(|word| {
            word.face.bold || word.script != Script::Level || !word.text.contains(char::is_alphanumeric)
        }) && self.words.iter().any(|word| word.face.bold)
    }

    /// Whether it starts in the middle of a sentence.
    pub fn is_lowercase(&self) -> bool {
        self.text.starts_with(char::is_lowercase)
    }

    /// The room that its first word needs.
    pub fn first_word_width(&self) -> f64 {
        let first = self.text.split(' ').next().unwrap_or_default();
        let letters = if first.starts_with(is_unspaced_script) { 2 } else { first.chars().count() };
        self.area.width() * letters as f64 / self.text.chars().count().max(1) as f64
    }
}

/// Phrases on one baseline, in reading order. Never empty.
#[derive(Clone, Debug)]
pub struct Line {
    pub phrases: Vec<Phrase>,
    pub area: Rect,
    pub baseline: f64,
    pub size: f64,
}

impl Line {
    pub fn first(&self) -> &Phrase {
        &self.phrases[0]
    }

    pub fn last(&self) -> &Phrase {
        &self.phrases[self.phrases.len() - 1]
    }

    pub fn word_count(&self) -> usize {
        self.phrases.iter().map(Phrase::word_count).sum()
    }

    /// Whether it has words and then a sum of money, as a payment in a statement has.
    pub fn is_payment(&self) -> bool {
        let mut after_words = self.phrases.iter().skip_while(|phrase| phrase.is_figure());
        after_words.any(|phrase| phrase.is_figure() && has_cents(&phrase.text))
    }

    pub fn is_bold(&self) -> bool {
        self.phrases.iter().all(|phrase| phrase.is_bold() || !phrase.text.contains(char::is_alphabetic))
            && self.phrases.iter().any(Phrase::is_bold)
    }
}

/// An amount, a count, a date or the like: digits, and hardly any letters.
pub fn is_figure(text: &str) -> bool {
    let digits = text.chars().filter(|c| c.is_numeric()).count();
    digits > 0 && text.chars().filter(|c| c.is_alphabetic()).count() <= (digits - 1).min(3)
}

/// As in "1,199.00" or "12,50 €", but not the date "01.03.26".
pub fn has_cents(figure: &str) -> bool {
    let figure = figure.trim_end_matches(|c: char| !c.is_ascii_digit());
    let cents = figure.rsplit_once(['.', ',']).filter(|(_, cents)| cents.len() == 2);
    cents.is_some_and(|(whole, _)| {
        whole.ends_with(|c: char| c.is_ascii_digit())
            && whole.rsplit('.').next().is_none_or(|last| last.len() != 2 || last == whole)
    })
}

pub fn is_year(text: &str) -> bool {
    text.parse::<u16>().is_ok_and(|year| (1900..2100).contains(&year))
}

pub fn is_bullet(text: &str) -> bool {
    text.chars().count() == 1 && BULLETS.contains(text)
}

pub fn is_tick_box(text: &str) -> bool {
    text.chars().count() == 1 && TICK_BOXES.contains(text)
}

/// "3.", "(b)", "iv)", "2.1", "[7]" or a dash.
pub fn is_enumerator(text: &str) -> bool {
    let core = text.trim_start_matches(['(', '[']).trim_end_matches(['.', ')', ']']);
    let is_count =
        |part: &str| (1..=3).contains(&part.len()) && part.bytes().all(|byte| byte.is_ascii_digit());
    let is_letter = core.chars().count() == 1 && core.starts_with(char::is_alphabetic)
        || (1..=4).contains(&core.len()) && core.chars().all(|c| "ivxIVX".contains(c));
    let is_dash = matches!(text, "-" | "–" | "—" | "−" | "*" | "o" | "→" | "✓");
    is_dash
        || is_bullet(text)
        || is_tick_box(text)
        || core.len() < text.len() && (is_letter || core.split('.').all(is_count))
}

pub fn phrases(mut words: Vec<Word>, rules: &Rules) -> Vec<Phrase> {
    let spacing_fonts = spacing_fonts(&words);
    scripts::settle(&mut words);
    words.sort_by(|a, b| a.baseline.total_cmp(&b.baseline));
    let (mut phrases, mut rest) = (Vec::new(), words.into_iter().peekable());
    while let Some(first) = rest.next() {
        let (baseline, size) = (first.baseline, first.size);
        let mut level = vec![first];
        level.extend(std::iter::from_fn(|| {
            rest.next_if(|word| word.baseline - baseline < 0.2 * size.min(word.size))
        }));
        level.sort_by(|a, b| a.left.total_cmp(&b.left));
        split(level, rules, &spacing_fonts, &mut phrases);
    }
    phrases
}

/// The fonts whose spaces are all drawn, so that a gap without one parts two texts.
fn spacing_fonts(words: &[Word]) -> Vec<u32> {
    let mut all_drawn: HashMap<u32, bool> = HashMap::new();
    for [before, after] in words.array_windows() {
        if (SPACE..0.4).contains(&((after.left - before.right) / after.size)) {
            *all_drawn.entry(after.face.id).or_insert(true) &= after.spaced;
        }
    }
    all_drawn.into_iter().filter_map(|(font, drawn)| drawn.then_some(font)).collect()
}

/// Parts the words on one baseline at their wide gaps.
fn split(mut words: Vec<Word>, rules: &Rules, spacing_fonts: &[u32], phrases: &mut Vec<Phrase>) {
    let led_from = take_leaders(&mut words);
    let gaps: Vec<f64> = words
        .windows(2)
        .map(|pair| (pair[1].left - pair[0].right) / pair[0].size.min(pair[1].size))
        .collect();
    let is_break = |at: usize| {
        let (before, after, gap) = (&words[at], &words[at + 1], gaps[at]);
        if gap > 0.0 && rules.divides(before.right - 0.5, after.left + 0.5, after.area().center().y) {
            return true;
        }
        if gap < 0.4 {
            return false;
        }
        if is_tick_box(&after.text) {
            return true;
        }
        let is_in_turn = after.order.abs_diff(before.order) <= before.text.len() + after.text.len();
        let starts_phrase = at == 0 || gaps[at - 1] > 0.8 || is_tick_box(&before.text);
        let is_marker = is_bullet(&before.text) || is_tick_box(&before.text);
        if starts_phrase
            && is_marker
            && gap < 3.5
            && !is_figure(&after.text)
            && !is_bullet(&after.text)
            && after.text != before.text
            || starts_phrase && CURRENCY_SIGNS.contains(&before.text) && gap < 8.0 && is_figure(&after.text)
        {
            return false;
        }
        let is_thousands = before.text.ends_with(|c: char| c.is_ascii_digit())
            && !before.text.contains(['.', ','])
            && after.text.bytes().take_while(u8::is_ascii_digit).count() == 3;
        let spaces =
            [gaps[..at].iter().rfind(|gap| **gap > SPACE), gaps[at + 1..].iter().find(|gap| **gap > SPACE)];
        let usual = spaces.into_iter().flatten().copied().fold(f64::MAX, f64::min).max(if after.face.mono {
            0.6
        } else {
            0.27
        });
        let is_unspaced =
            before.text.ends_with(is_unspaced_script) && after.text.starts_with(is_unspaced_script);
        let lacks_space = !after.spaced && !is_unspaced && spacing_fonts.contains(&after.face.id);
        !is_in_turn
            || lacks_space && gap > 0.55 && !is_enumerator(&before.text)
            || gap > if after.spaced || after.face.mono || is_unspaced { 1.15 } else { 0.9 }
            || gap > 1.75 * usual && !is_unspaced && !before.text.ends_with(['.', ',', ':', ';'])
            || is_figure(&before.text)
                && is_figure(&after.text)
                && !is_thousands
                && !before.text.ends_with([',', ';'])
                && !(after.spaced && gap < 0.65)
    };
    let ends: Vec<bool> = (0..words.len())
        .map(|at| at == gaps.len() || led_from.contains(&words[at].order) || is_break(at))
        .collect();
    let mut current: Vec<Word> = Vec::new();
    for (at, mut word) in words.into_iter().enumerate() {
        if let Some(before) = current.last() {
            let is_unspaced =
                before.text.ends_with(is_unspaced_script) && word.text.starts_with(is_unspaced_script);
            // Two texts on top of each other are not one word.
            let is_fraction =
                before.text.ends_with(|c: char| c.is_ascii_digit()) && word.text.starts_with(['.', ',']);
            word.spaced = gaps[at - 1]
                > if word.spaced && !is_fraction {
                    0.02
                } else if is_unspaced {
                    0.6
                } else {
                    SPACE
                }
                || gaps[at - 1] < -0.6 && word.script == Script::Level && before.script == Script::Level;
        }
        let leads_on = led_from.contains(&word.order);
        current.push(word);
        if ends[at] {
            phrases.extend(
                Phrase::new(std::mem::take(&mut current)).map(|phrase| Phrase { leads_on, ..phrase }),
            );
        }
    }
}

/// Takes out rows of dots. Returns the order of each word that one followed.
fn take_leaders(words: &mut Vec<Word>) -> Vec<usize> {
    let is_dot = |c: char| matches!(c, '.' | '·' | '…');
    let mut led_from = Vec::new();
    if words.iter().map(|word| word.text.matches(is_dot).count()).sum::<usize>() < LEADER_DOTS {
        return led_from;
    }
    let is_dots = |word: &Word| word.text.chars().all(is_dot);
    let mut kept: Vec<Word> = Vec::new();
    for run in words.chunk_by(|a, b| is_dots(a) && is_dots(b)) {
        let word = &run[0];
        if is_dots(word) && run.iter().map(|word| word.text.chars().count()).sum::<usize>() >= LEADER_DOTS {
            led_from.extend(kept.last().map(|word| word.order));
        } else if let Some((head, tail)) = word.text.split_once(&".".repeat(LEADER_DOTS)) {
            // Dots are about half as wide as letters.
            let (tail, letters) = (tail.trim_start_matches('.'), |text: &str| text.chars().count() as f64);
            let each = 2.0 * (word.right - word.left) / (letters(&word.text) + letters(head) + letters(tail));
            let part = |text: &str, left: f64| Word {
                text: text.into(),
                left,
                right: left + each * letters(text),
                ..word.clone()
            };
            kept.extend((!head.is_empty()).then(|| part(head, word.left)));
            led_from.extend(kept.last().map(|word| word.order));
            kept.extend(
                (!tail.is_empty())
                    .then(|| Word { order: word.order + 1, ..part(tail, word.right - each * letters(tail)) }),
            );
        } else {
            kept.extend_from_slice(run);
        }
    }
    *words = kept;
    led_from
}

/// From the top down.
pub fn lines(mut phrases: Vec<Phrase>) -> Vec<Line> {
    phrases.sort_by(|a, b| a.baseline.total_cmp(&b.baseline));
    let mut lines: Vec<Line> = Vec::new();
    for phrase in phrases {
        let is_beside = |line: &&mut Line| {
            phrase.baseline - line.phrases[0].baseline < 0.42 * phrase.size.min(line.size)
                && line.phrases.iter().all(|other| {
                    other.area.x1.min(phrase.area.x1) - other.area.x0.max(phrase.area.x0) < phrase.size
                })
        };
        match lines.last_mut().filter(is_beside) {
            Some(line) => {
                if line.phrases.iter().all(|other| other.area.width() < phrase.area.width()) {
                    (line.baseline, line.size) = (phrase.baseline, phrase.size);
                }
                line.area = line.area.union(phrase.area);
                line.phrases.push(phrase);
            }
            None => lines.push(Line {
                area: phrase.area,
                baseline: phrase.baseline,
                size: phrase.size,
                phrases: vec![phrase],
            }),
        }
    }
    lines.iter_mut().for_each(|line| line.phrases.sort_by(|a, b| a.area.x0.total_cmp(&b.area.x0)));
    lines
}
