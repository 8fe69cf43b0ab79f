//! Mends words that typesetting took apart, and reduces text to a form in which readings compare.

use std::collections::HashSet;

use crate::markdown::{Block, flatten, inline};

/// After these a hyphen stands for a word left out, as in "pre- and post-war".
const CONJUNCTIONS: [&str; 13] =
    ["and", "or", "to", "und", "oder", "bzw", "sowie", "bis", "en", "of", "og", "och", "ja"];
const LIGATURES: [(char, &str); 7] =
    [('ﬀ', "ff"), ('ﬁ', "fi"), ('ﬂ', "fl"), ('ﬃ', "ffi"), ('ﬄ', "ffl"), ('ﬅ', "st"), ('ﬆ', "st")];

/// Only the letters and digits, so that spacing, hyphens and markup make no difference.
pub fn squash(text: &str) -> String {
    let mut letters = spell_out_ligatures(text);
    letters.retain(char::is_alphanumeric);
    letters
}

/// The text of some blocks without markup.
pub fn plain(blocks: &[Block]) -> String {
    inline::plain(&flatten(blocks))
}

/// Keeps raised digits from reading as part of the number before them: "4,5001" becomes "4,500¹".
pub fn raise_digits(blocks: &mut [Block], raised: &[(String, String)]) {
    const RAISED: [char; 10] = ['⁰', '¹', '²', '³', '⁴', '⁵', '⁶', '⁷', '⁸', '⁹'];
    for pair @ (number, digits) in raised {
        let fused = format!("{number}{digits}");
        let places = |text: &str| {
            let is_digit = |c: char| c.is_ascii_digit();
            let starts = text.match_indices(&fused).map(|(start, _)| start);
            let alone = starts.filter(|at| {
                !text[..*at].ends_with(is_digit) && !text[at + fused.len()..].starts_with(is_digit)
            });
            alone.map(|at| at + number.len()..at + fused.len()).collect::<Vec<_>>()
        };
        if places(&flatten(blocks)).len() == raised.iter().filter(|other| *other == pair).count() {
            let small: String = digits.bytes().map(|digit| RAISED[usize::from(digit - b'0')]).collect();
            each_text(blocks, &mut |text| {
                places(text).into_iter().rev().for_each(|place| text.replace_range(place, &small))
            });
        }
    }
}

/// Spells out ligatures, rejoins words broken at the end of a line and shortens rows of dots.
pub fn mend(blocks: &mut [Block]) {
    let page = spell_out_ligatures(&flatten(blocks)).to_lowercase();
    let mut vocabulary = HashSet::new();
    let mut after_break = false;
    for word in page.split_whitespace() {
        if !std::mem::replace(&mut after_break, word.ends_with('-')) && !after_break {
            vocabulary.insert(word.trim_matches(|c: char| !c.is_alphabetic()));
        }
    }
    each_text(blocks, &mut |text| *text = shorten_leaders(&rejoin(&spell_out_ligatures(text), &vocabulary)));
}

fn each_text(blocks: &mut [Block], change: &mut dyn FnMut(&mut String)) {
    for block in blocks {
        match block {
            Block::Heading(_, text) | Block::Paragraph(text) => change(text),
            Block::Item(_, content) | Block::Quote(content) => each_text(content, change),
            Block::Table(rows) => rows.iter_mut().flatten().for_each(&mut *change),
            Block::Code(_) | Block::Note(_) => {}
        }
    }
}

fn spell_out_ligatures(text: &str) -> String {
    let present = LIGATURES.iter().filter(|(ligature, _)| !text.is_ascii() && text.contains(*ligature));
    present.fold(text.to_owned(), |text, (ligature, letters)| text.replace(*ligature, letters))
}

/// The hyphen stays if the page's other words show that it belongs to a compound.
fn rejoin(text: &str, vocabulary: &HashSet<&str>) -> String {
    let mut parts = text.split("- ");
    let mut joined = parts.next().unwrap_or_default().to_owned();
    for part in parts {
        let head = joined[joined.trim_end_matches(char::is_alphabetic).len()..].to_lowercase();
        let tail = &part[..part.len() - part.trim_start_matches(char::is_alphabetic).len()];
        let is_word = |word: &str| vocabulary.contains(word);
        let is_compound = || {
            is_word(&format!("{head}-{tail}"))
                || head.len() > 3 && tail.len() > 3 && is_word(&head) && is_word(tail)
                || !tail.starts_with(char::is_lowercase)
        };
        joined.push_str(match () {
            _ if head.chars().count() < 2 || tail.is_empty() => "- ",
            _ if is_word(&format!("{head}{}", tail.to_lowercase())) => "",
            _ if CONJUNCTIONS.contains(&tail) => "- ",
            _ if is_compound() => "-",
            _ => "",
        });
        joined.push_str(part);
    }
    joined
}

/// The dots that lead the eye across a table of contents become one ellipsis.
fn shorten_leaders(text: &str) -> String {
    let (mut short, mut rest) = (String::new(), text);
    while let Some(start) = rest.find(". . . . .").into_iter().chain(rest.find(".....")).min() {
        short.extend([rest[..start].trim_end(), " … "]);
        rest = rest[start..].trim_start_matches(['.', ' ']);
    }
    short + rest
}
