//! Tells headings from running text, by how they differ from it.

use std::collections::BTreeMap;

use super::drawing::Face;
use super::prose::ends_sentence;
use super::text::{Line, Phrase, is_bullet};

const MAX_WORDS: usize = 24;
const MAX_SMALL_WORDS: usize = 14;
/// From these multiples of the body's size on, a heading is of the first, second and third level.
const LEVELS: [f64; 3] = [1.7, 1.33, 1.1];

/// How the running text of some pages looks.
#[derive(Default)]
pub struct Body {
    pub size: f64,
    pub face: Face,
}

/// How many letters are set in each size and face.
#[derive(Default)]
pub struct Census(BTreeMap<(u32, u32), (usize, Face)>);

impl Census {
    pub fn new(phrases: &[Phrase]) -> Self {
        let mut census = Self::default();
        for phrase in phrases {
            // Tables, labels and listings are often smaller than the text around them.
            let weight = if phrase.word_count() >= 6 { 4 } else { 1 };
            for word in &phrase.words {
                let key = ((word.size * 4.0).round() as u32, word.face.id);
                census.0.entry(key).or_insert((0, word.face)).0 +=
                    word.text.len() * if word.face.mono { 1 } else { weight };
            }
        }
        census
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }
}

impl Body {
    /// A page's own text counts most. Its neighbours decide for one that is mostly a title or a table.
    pub fn new<'a>(own: &Census, others: impl Iterator<Item = &'a Census>) -> Self {
        let mut all: BTreeMap<(u32, u32), (usize, Face)> =
            own.0.iter().map(|(key, (count, face))| (*key, (count * 8, *face))).collect();
        for (key, (count, face)) in others.flat_map(|census| &census.0) {
            all.entry(*key).or_insert((0, *face)).0 += count;
        }
        let most = all.into_iter().max_by_key(|(_, (count, _))| *count);
        most.map_or_else(Self::default, |((quarters, _), (_, face))| Self {
            size: f64::from(quarters) / 4.0,
            face,
        })
    }

    /// Whether none of a line is in the face of running text.
    pub fn is_heading_face(&self, line: &Line) -> bool {
        let mut words = line
            .phrases
            .iter()
            .flat_map(|phrase| &phrase.words)
            .filter(|word| word.text.contains(char::is_alphabetic));
        words.all(|word| word.face.id != self.face.id && !word.face.mono)
    }

    /// `lines` stand apart as a block, and `next` is the line after them.
    pub fn heading_level(&self, lines: &[Line], next: Option<&Line>) -> Option<u8> {
        let (first, last) = (lines.first()?, lines.last()?);
        let words: usize = lines.iter().map(Line::word_count).sum();
        let title = first.phrases.iter().map(|phrase| phrase.text.as_str()).collect::<Vec<_>>().join(" ");
        let (number, name) = title.split_once(' ').unwrap_or(("", &title));
        let depth = section_depth(number).filter(|_| !name.starts_with(char::is_lowercase));
        let is_spread = |line: &Line| {
            let gaps = line.phrases.windows(2).skip(usize::from(
                depth.is_some()
                    || line.first().word_count() <= 2 && line.first().text.contains(char::is_numeric),
            ));
            gaps.into_iter()
                .any(|pair| pair[0].leads_on || pair[1].area.x0 - pair[0].area.x1 > 3.0 * line.size)
        };
        let letters = title.chars().filter(|c| c.is_alphabetic()).count();
        if words > MAX_WORDS || lines.len() > 4 || letters < 2 || lines.iter().any(is_spread) {
            return None;
        }
        let ratio = first.size / self.size;
        let is_sentence = last.last().text.ends_with(['.', ',', ';', '。']) && words > 4;
        let is_bold = lines.iter().all(Line::is_bold) && !self.face.bold;
        if let Some(level) = LEVELS.iter().position(|least| ratio >= *least) {
            let is_plain = level == 2
                && !is_bold
                && (lines.len() > 2 || first.first().is_lowercase() || is_bullet(number));
            return (!is_plain && (!is_sentence || level == 0 || is_bold && depth.is_some()))
                .then_some(level as u8 + 1);
        }
        let is_capitals = letters >= 4 && title.chars().filter(|c| c.is_uppercase()).count() == letters;
        let is_apart = lines.iter().all(|line| self.is_heading_face(line));
        let heads_text = next.is_none_or(|next| !next.first().is_lowercase() || is_bold);
        let stands_out = is_bold
            || !ends_sentence(last)
                && next.is_some()
                && (is_apart && (depth.is_some() || ratio > 1.04)
                    || is_capitals && lines.len() == 1 && !self.face.mono);
        let is_heading = stands_out
            && heads_text
            && ratio > 0.8
            && lines.len() <= 2
            && words <= MAX_SMALL_WORDS
            && !is_sentence
            && !is_bullet(number)
            && letters > 2;
        is_heading.then(|| depth.map_or(4, |depth| depth.min(4) + 2))
    }
}

/// 2 for "4.1" or "A.1", and 1 for "4", "IV." or "A.".
fn section_depth(number: &str) -> Option<u8> {
    let parts: Vec<&str> = number.trim_end_matches(['.', ')']).split('.').collect();
    let is_count =
        |part: &&str| (1..=2).contains(&part.len()) && part.bytes().all(|byte| byte.is_ascii_digit());
    let is_letters = number.contains('.')
        && (parts[0].len() == 1 || parts[0].chars().all(|c| "IVX".contains(c)))
        && parts[0].starts_with(char::is_uppercase);
    ((is_count(&parts[0]) || is_letters) && parts[1..].iter().all(is_count)).then_some(parts.len() as u8)
}
