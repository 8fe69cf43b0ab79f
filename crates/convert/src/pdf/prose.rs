//! Parts the lines of one column into paragraphs, list items, headings and code.

use super::headings::Body;
use super::text::{
    Line, Passage, Phrase, Vocabulary, Word, is_bullet, is_enumerator, is_tick_box, is_unspaced_script,
};
use crate::markdown::Block;

/// Lines no wider than this were seldom wrapped to fit.
const NARROW: f64 = 20.0;
/// The widest distance between two baselines in single-spaced text, and in double-spaced text.
const SINGLE_SPACING: f64 = 1.62;
const DOUBLE_SPACING: f64 = 2.7;

pub struct Prose<'a> {
    pub body: &'a Body,
    pub vocabulary: &'a Vocabulary,
    /// Where the column's longest line ends.
    pub right: f64,
}

impl Prose<'_> {
    pub fn blocks(&self, lines: &[Line]) -> Vec<Block> {
        let (mut blocks, mut start) = (Vec::new(), 0);
        for end in 1..=lines.len() {
            if end == lines.len() || self.starts_block(lines, start, end) {
                blocks.push(self.block(&lines[start..end], lines.get(end)));
                start = end;
            }
        }
        blocks
    }

    /// Whether the line `at` does not go on with the block that began at `start`.
    fn starts_block(&self, lines: &[Line], start: usize, at: usize) -> bool {
        let (before, line) = (&lines[at - 1], &lines[at]);
        let step = |at: usize| {
            let (upper, lower) = (lines.get(at.checked_sub(1)?)?, lines.get(at)?);
            is_same_size(upper, lower).then(|| (lower.baseline - upper.baseline) / lower.size)
        };
        let Some(gap) = step(at) else {
            return !(runs_on(before, line)
                && line.baseline - before.baseline < SINGLE_SPACING * line.size
                && self.is_full(before, line));
        };
        if self.is_code(before) && self.is_code(line) {
            return gap > DOUBLE_SPACING;
        }
        let usual =
            [step(at - 1), step(at + 1)].into_iter().flatten().filter(|step| *step > 0.8).fold(gap, f64::min);
        let is_flush = |other: &&Line| (other.area.x1 - before.area.x1).abs() < 0.3 * before.size;
        let is_justified = before.word_count() > 3
            && lines[at.saturating_sub(4)..].iter().take(7).filter(is_flush).count() >= 3;
        let is_full = is_justified || self.is_full(before, line);
        let is_mid_sentence = runs_on(before, line);
        let indent = (line.area.x0 - before.area.x0) / line.size;
        let is_centred =
            (line.area.center().x - before.area.center().x).abs() < line.size && indent.abs() > 0.5;
        let hangs = at - 1 == start && marker(before).is_some();
        gap > DOUBLE_SPACING
            || gap > 1.22 * usual && !(is_mid_sentence && is_full && gap < SINGLE_SPACING)
            || gap > SINGLE_SPACING
                && !(is_full
                    && (is_mid_sentence
                        || !ends_sentence(before)
                            && line.phrases.len() == 1
                            && (is_justified || before.word_count() > 9)
                        || is_justified && indent.abs() < 0.3))
            || line.area.x0 > before.area.x1
            || line.area.x1 < before.area.x0
            || marker(line).filter(|_| !before.last().text.ends_with(['-', '–'])).is_some_and(|marker| {
                is_bullet(marker)
                    || is_tick_box(marker)
                    || !is_full
                    || line.phrases.len() > 1
                    || ends_sentence(before)
                    || marker_of(&lines[start])
            })
            || !is_mid_sentence
                && (before.is_bold() != line.is_bold() && !(is_full && before.word_count() > 8)
                    || self.is_code(before) != self.is_code(line) && !is_full
                    || self.body.is_heading_face(before) != self.body.is_heading_face(line) && !is_full
                    || indent > 0.7 && !is_centred && !hangs && ends_sentence(before)
                    || indent < -0.7 && !is_centred && at - 1 > start)
    }

    /// Whether the first word of `next` would not have fitted on `line`.
    fn is_full(&self, line: &Line, next: &Line) -> bool {
        self.right - line.area.x1 < next.first().first_word_width() + 2.5 * line.size
    }

    fn is_code(&self, line: &Line) -> bool {
        !self.body.face.mono
            && line.phrases.iter().flat_map(|phrase| &phrase.words).all(|word| word.face.mono)
    }

    fn block(&self, lines: &[Line], next: Option<&Line>) -> Block {
        if let Some(level) = self.body.heading_level(lines, next) {
            return Block::Heading(level, self.passage(lines, false, &vec![false; lines.len()]));
        }
        if lines.len() > 1 && lines.iter().all(|line| self.is_code(line)) {
            return Block::Code(code(lines));
        }
        let text = self.passage(lines, true, &were_ended(lines, self.right));
        let marker = marker(&lines[0]);
        let unmarked = |marker: &str| {
            let bold = || {
                Some(
                    format!("**{}", text.strip_prefix("**")?.strip_prefix(marker)?.trim_start())
                        .replace("****", ""),
                )
            };
            text.strip_prefix(marker).map(str::to_owned).or_else(bold)
        };
        match marker.and_then(|marker| Some((marker, unmarked(marker)?))) {
            Some((marker, rest)) if is_bullet(marker) || marker == "-" => {
                Block::Item("-".into(), vec![Block::Paragraph(rest)])
            }
            Some((marker, rest)) if !is_tick_box(marker) => {
                Block::Item(marker.into(), vec![Block::Paragraph(rest)])
            }
            _ => Block::Paragraph(text),
        }
    }

    fn passage(&self, lines: &[Line], shows_bold: bool, ended: &[bool]) -> String {
        let mut passage = Passage::new(self.vocabulary, shows_bold);
        for (index, line) in lines.iter().enumerate() {
            if index > 0 && ended[index - 1] {
                passage.break_line();
            }
            passage.push_line(&line.phrases.iter().collect::<Vec<&Phrase>>());
        }
        passage.markdown()
    }
}

/// The bullet or number that a line starts with.
fn marker(line: &Line) -> Option<&str> {
    let first = line.first().text.split(' ').next()?;
    let is_followed = line.phrases.len() > 1 || first.len() < line.first().text.len();
    // "o" is a word in some languages and "A." an initial, unless a tab follows.
    let is_sure =
        !first.starts_with(char::is_alphabetic) || first.ends_with(')') || first == line.first().text;
    (is_followed && is_sure && is_enumerator(first)).then_some(first)
}

fn marker_of(line: &Line) -> bool {
    marker(line).is_some()
}

fn is_same_size(a: &Line, b: &Line) -> bool {
    let is_same = |upper: f64, lower: f64| (upper - lower).abs() < 0.07 * upper;
    // A label in smaller capitals may take up most of a line.
    let (end, start) = (a.last().words.last(), b.first().words.first());
    is_same(a.size, b.size)
        || end.zip(start).is_some_and(|(end, start)| is_same(end.size, start.size) && end.text.len() > 1)
}

pub fn ends_sentence(line: &Line) -> bool {
    line.last()
        .text
        .trim_end_matches(['"', '”', '’', ')', '»'])
        .ends_with(['.', ':', ';', '!', '?', '。', '：', '！', '？', '؟'])
}

fn runs_on(line: &Line, next: &Line) -> bool {
    next.first().is_lowercase() && !ends_sentence(line) && marker(next).is_none()
}

/// For each line but the last, whether its writer ended it rather than the margin.
fn were_ended(lines: &[Line], margin: f64) -> Vec<bool> {
    let right = lines.iter().map(|line| line.area.x1).fold(f64::MIN, f64::max);
    let opens = |line: &Line| line.first().text.starts_with(|c: char| c.is_uppercase() || c.is_numeric());
    let has_room = |line: &Line| margin - right > line.area.width() && !line.first().is_lowercase();
    let is_list =
        lines.iter().all(|line| (opens(line) || has_room(line)) && line.area.width() < NARROW * line.size);
    let was_ended = |pair: &[Line]| {
        let (line, next) = (&pair[0], &pair[1]);
        let room = right - line.area.x1 - next.first().first_word_width();
        let has_tab = |line: &Line| {
            line.phrases
                .windows(2)
                .skip(marker_of(line).into())
                .any(|pair| pair[1].area.x0 - pair[0].area.x1 > 2.0 * line.size)
        };
        let is_cut = line.last().text.ends_with('-')
            || line.last().text.ends_with(is_unspaced_script) && room < 2.5 * line.size;
        let is_bold = |word: Option<&Word>| word.is_some_and(|word| word.face.bold);
        let is_labelled = ends_sentence(line)
            && room > 0.0
            && is_bold(next.first().words.first())
            && !is_bold(line.last().words.last());
        !is_cut
            && (is_list
                || is_labelled
                || has_tab(next)
                || has_tab(line) && opens(next)
                || room > if next.first().is_lowercase() { 12.0 } else { 2.5 } * line.size)
    };
    let ended: Vec<bool> = lines.windows(2).map(was_ended).collect();
    // Where most lines were ended, so were the longest.
    let is_verse = ended.iter().filter(|ended| **ended).count() * 3 > ended.len() * 2;
    ended.into_iter().zip(&lines[1..]).map(|(ended, next)| ended || is_verse && opens(next)).collect()
}

/// Each word in the column where it stands.
fn code(lines: &[Line]) -> String {
    let left = lines.iter().map(|line| line.area.x0).fold(f64::MAX, f64::min);
    let line = |line: &Line| {
        let mut text = String::new();
        for phrase in &line.phrases {
            let column = ((phrase.area.x0 - left) / (0.6 * line.size)).round().min(200.0) as usize;
            let spaces = column.saturating_sub(text.chars().count()).max((!text.is_empty()).into());
            text.push_str(&" ".repeat(spaces));
            for (index, word) in phrase.words.iter().enumerate() {
                text.extend([if word.spaced && index > 0 { " " } else { "" }, &word.text]);
            }
        }
        text
    };
    lines.iter().map(line).collect::<Vec<_>>().join("\n")
}

/// Joins a sentence that runs from the foot of one column to the head of the next.
pub fn carry_over(last: &mut Block, next: &Block) -> bool {
    let (Block::Paragraph(text), Block::Paragraph(rest)) = (last, next) else { return false };
    let is_open =
        text.ends_with(|c: char| c.is_alphabetic() || c == ',' || c == '-') && text.split(' ').count() > 8;
    if !is_open || !rest.starts_with(char::is_lowercase) {
        return false;
    }
    match text.strip_suffix('-') {
        Some(head) => text.truncate(head.len()),
        None => text.push(' '),
    }
    text.push_str(rest);
    true
}
