//! A page holds Arabic and Hebrew in the order they stand in, from left to right. This finds the order
//! they are read in.

use unicode_bidi::{BidiClass, Level, ParagraphBidiInfo, bidi_class};

const BRACKETS: [(char, char); 4] = [('(', ')'), ('[', ']'), ('{', '}'), ('«', '»')];

pub fn is_right_to_left(c: char) -> bool {
    c >= '\u{590}' && matches!(bidi_class(c), BidiClass::R | BidiClass::AL)
}

/// Whether most of the letters are read from right to left.
pub fn reads_leftwards(letters: impl Iterator<Item = char>) -> bool {
    letters.filter(|c| c.is_alphabetic()).map(|c| if is_right_to_left(c) { 1 } else { -1 }).sum::<i64>() > 0
}

pub fn to_visual(logical: Vec<char>) -> Vec<char> {
    match logical.len() > 1 && logical.iter().any(|c| is_right_to_left(*c)) {
        true => order(&logical, Level::rtl()).into_iter().map(|(index, _)| logical[index]).collect(),
        false => logical,
    }
}

/// Each letter in reading order, with its place in `visual`.
pub fn to_logical(visual: &[char], leftwards: bool) -> Vec<(usize, char)> {
    // Unicode's algorithm undoes itself, once what it learns from the letters before each one is settled
    // from the other side: digits that follow Arabic are grouped differently, and marks follow their letter.
    let (mut stand_ins, mut after_arabic, mut last) = (visual.to_vec(), false, ' ');
    for c in stand_ins.iter_mut().rev() {
        match bidi_class(*c) {
            BidiClass::AL => (*c, after_arabic) = ('א', true),
            BidiClass::R | BidiClass::L => after_arabic = false,
            BidiClass::EN if after_arabic => *c = '٠',
            BidiClass::NSM if last == 'א' => *c = last,
            _ if BRACKETS.iter().any(|pair| *c == pair.0 || *c == pair.1) => *c = '!',
            _ => {}
        }
        last = *c;
    }
    let order = order(&stand_ins, if leftwards { Level::rtl() } else { Level::ltr() });
    let mut logical: Vec<(usize, char)> = order.iter().map(|(index, _)| (*index, visual[*index])).collect();
    for pair in BRACKETS {
        face_brackets(&mut logical, pair, |at| order[at].1.is_rtl());
    }
    logical
}

fn order(letters: &[char], base: Level) -> Vec<(usize, Level)> {
    let text: String = letters.iter().collect();
    let levels = ParagraphBidiInfo::new(&text, Some(base)).reordered_levels_per_char(0..text.len());
    ParagraphBidiInfo::reorder_visual(&levels).into_iter().map(|index| (index, levels[index])).collect()
}

/// Some programs name a mirrored bracket by its shape and some by its meaning, so its place decides.
fn face_brackets(
    text: &mut [(usize, char)],
    (open, close): (char, char),
    is_mirrored: impl Fn(usize) -> bool,
) {
    let mut depth = 0;
    for at in 0..text.len() {
        if text[at].1 != open && text[at].1 != close {
            continue;
        }
        let touches_before = at > 0 && text[at - 1].1 != ' ';
        let touches_after =
            text.get(at + 1).is_some_and(|next| next.1.is_alphanumeric() || "+-$€₪".contains(next.1));
        if is_mirrored(at) {
            let opens = if touches_before == touches_after { depth == 0 } else { touches_after };
            text[at].1 = if opens { open } else { close };
        }
        depth = if text[at].1 == open { depth + 1 } else { (depth - 1).max(0) };
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn read(visual: &str) -> String {
        to_logical(&visual.chars().collect::<Vec<_>>(), true).into_iter().map(|(_, c)| c).collect()
    }

    #[test]
    fn what_was_laid_out_is_read_back() {
        for logical in
            ["המחיר 1,250.50 עבור Model 3 בלבד.", "الخصم 15% حتى 2026-03-15 فقط", "סך (כולל מס) 40"]
        {
            assert_eq!(read(&to_visual(logical.chars().collect()).into_iter().collect::<String>()), logical);
        }
    }

    #[test]
    fn brackets_open_first_however_they_are_named() {
        for visual in ["(\u{5d2}\u{5d1}) \u{5d0}", ")\u{5d2}\u{5d1}( \u{5d0}"] {
            assert_eq!(read(visual), "\u{5d0} (\u{5d1}\u{5d2})");
        }
    }
}
