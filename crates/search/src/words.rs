//! Cuts text into words, and spells each as the index does.

use std::ops::Range;

use unicode_normalization::UnicodeNormalization;
use unicode_normalization::char::is_combining_mark;

use crate::amounts::{self, SEPARATORS};

/// Longer runs are keys and encoded data, which their start is enough to find.
const MOST_LETTERS: usize = 64;
const SOFT_HYPHEN: char = '\u{ad}';

#[derive(Clone, Debug)]
pub(crate) struct Word {
    pub at: Range<usize>,
    /// In lower case, with its accents.
    pub text: String,
    /// A single character of a script that has no spaces.
    pub is_unspaced: bool,
    /// A hyphen joins it to the word before, perhaps at the end of a line.
    is_hyphenated: bool,
    /// One, and nothing else.
    pub follows_a_space: bool,
}

#[derive(Clone, Copy, PartialEq)]
enum Class {
    Letter,
    /// A footnote's or a price's raised digits are no part of what they follow.
    Raised,
    Unspaced,
    /// Belongs to the character before it.
    Mark,
    Break,
}

fn class(character: char) -> Class {
    match character {
        _ if character.is_ascii_alphanumeric() => Class::Letter,
        _ if character.is_ascii() => Class::Break,
        '¹' | '²' | '³' | '⁰' | '⁴'..='⁹' => Class::Raised,
        SOFT_HYPHEN | '\u{ff9e}' | '\u{ff9f}' => Class::Mark,
        _ if is_combining_mark(character) => Class::Mark,
        _ if !character.is_alphanumeric() => Class::Break,
        '\u{e00}'..='\u{eff}'
        | '\u{1000}'..='\u{109f}'
        | '\u{1780}'..='\u{17ff}'
        | '\u{3005}'..='\u{9fff}'
        | '\u{ac00}'..='\u{d7af}'
        | '\u{f900}'..='\u{faff}'
        | '\u{ff66}'..='\u{ff9d}'
        | '\u{20000}'..='\u{323af}' => Class::Unspaced,
        _ => Class::Letter,
    }
}

pub(crate) fn words(text: &str) -> Vec<Word> {
    let (mut characters, mut words) =
        (text.char_indices().map(|(at, c)| (at, class(c))).peekable(), Vec::new());
    while let Some((start, first)) = characters.next() {
        if matches!(first, Class::Break | Class::Mark) {
            continue;
        }
        let is_unspaced = first == Class::Unspaced;
        while characters.next_if(|&(_, next)| next == Class::Mark || next == first && !is_unspaced).is_some()
        {
        }
        let at = start..characters.peek().map_or(text.len(), |&(end, _)| end);
        let gap = &text[words.last().map_or(0, |last: &Word| last.at.end)..start];
        let is_hyphenated = matches!(gap, "-" | "-\n" | "-\r\n" | "\u{2010}" | "\u{2011}");
        words.push(Word {
            text: lowered(&text[at.clone()]),
            at,
            is_unspaced,
            is_hyphenated,
            follows_a_space: matches!(gap, " " | "\u{a0}" | "\u{202f}"),
        });
    }
    with_whole_amounts(text, words)
}

/// "1,284.50" is one word, so that no part of it is taken for a number of its own.
fn with_whole_amounts(text: &str, words: Vec<Word>) -> Vec<Word> {
    let joined_by = |marks: &'static [char]| {
        move |a: &Word, b: &Word| {
            text[a.at.end..b.at.start].strip_prefix(marks) == Some("") && a.is_digits() && b.is_digits()
        }
    };
    if !words.windows(2).any(|pair| joined_by(&SEPARATORS)(&pair[0], &pair[1])) {
        return words;
    }
    let span = |run: &[Word]| run[0].at.start..run[run.len() - 1].at.end;
    let mut whole = Vec::new();
    for run in words.chunk_by(joined_by(&SEPARATORS)) {
        // In a line of CSV, commas part the cells.
        let (before, after) = (&text.as_bytes()[..span(run).start], &text.as_bytes()[span(run).end..]);
        let is_in_a_list = matches!(before, [.., b','] | [.., b',' | b'0'..=b'9', b'-' | b'/' | b':'])
            || matches!(after, [b',', next, ..] if !next.is_ascii_whitespace());
        let is_one = !is_in_a_list && !amounts::values(&text[span(run)]).is_empty();
        for run in run.chunk_by(joined_by(if is_one { &SEPARATORS } else { &['.'] })) {
            match &text[span(run)] {
                written if amounts::values(written).is_empty() => whole.extend_from_slice(run),
                written => whole.push(Word { at: span(run), text: written.to_owned(), ..run[0].clone() }),
            }
        }
    }
    whole
}

fn lowered(word: &str) -> String {
    if word.is_ascii() {
        return word[..word.len().min(MOST_LETTERS)].to_ascii_lowercase();
    }
    let plain = |letter| if letter == 'İ' { 'i' } else { letter };
    word.nfkc().filter(|&c| c != SOFT_HYPHEN).map(plain).take(MOST_LETTERS).collect::<String>().to_lowercase()
}

/// Without accents.
pub(crate) fn folded(word: &str) -> String {
    if word.is_ascii() {
        return word.to_owned();
    }
    let mut folded = String::with_capacity(word.len());
    for letter in
        word.nfd().filter(|letter| !matches!(letter, '\u{300}'..='\u{36f}' | '\u{64b}'..='\u{652}')).nfc()
    {
        match letter {
            'ß' => folded += "ss",
            'æ' => folded += "ae",
            'œ' => folded += "oe",
            'þ' => folded += "th",
            'ø' => folded += "o",
            'ł' => folded += "l",
            'đ' | 'ð' => folded += "d",
            'ı' => folded += "i",
            'ς' => folded += "σ",
            // Katakana as hiragana.
            'ァ'..='ヶ' => folded.extend(char::from_u32(u32::from(letter) - 0x60)),
            _ => folded.push(letter),
        }
    }
    folded
}

impl Word {
    /// Without its accents, and with them typed out if they can be: "kundigung" and "kuendigung".
    pub fn spellings(&self) -> impl Iterator<Item = String> + use<> {
        let typed_out = (!self.text.is_ascii() && self.text.contains(['ä', 'ö', 'ø', 'ü', 'å'])).then(|| {
            folded(
                &self.text.replace('ä', "ae").replace(['ö', 'ø'], "oe").replace('ü', "ue").replace('å', "aa"),
            )
        });
        [folded(&self.text)].into_iter().chain(typed_out)
    }

    /// It has no digit, so it may have other forms and be misspelt.
    pub fn is_plain(&self) -> bool {
        !self.is_unspaced && !self.text.contains(char::is_numeric)
    }

    pub fn is_digits(&self) -> bool {
        self.text.bytes().all(|byte| byte.is_ascii_digit())
    }

    /// Where there are no spaces, each two characters stand for a word. So do the halves of "wi-fi".
    pub fn paired_with(&self, next: &Self) -> Option<String> {
        let are_unspaced = self.is_unspaced && next.is_unspaced && self.at.end == next.at.start;
        (are_unspaced || next.is_hyphenated && self.is_plain() && next.is_plain())
            .then(|| self.joined_to(next))
    }

    pub fn joined_to(&self, next: &Self) -> String {
        folded(&self.text) + &folded(&next.text)
    }
}

/// The words of a file's name: "TaxReturn2023" is three.
pub(crate) fn parted(name: &str) -> String {
    let (letters, mut parted) = (Vec::from_iter(name.chars()), String::new());
    for (index, &letter) in letters.iter().enumerate() {
        let last = index.checked_sub(1).map_or(' ', |last| letters[last]);
        let starts_a_word = last.is_lowercase()
            || last.is_uppercase()
                && letters.iter().skip(index + 1).take_while(|c| c.is_lowercase()).nth(1).is_some();
        let changes_kind =
            last.is_alphanumeric() && letter.is_alphanumeric() && last.is_numeric() != letter.is_numeric();
        parted.extend((changes_kind || letter.is_uppercase() && starts_a_word).then_some(' '));
        parted.push(letter);
    }
    parted
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn names_are_parted_at_capitals_and_digits_but_not_inside_abbreviations() {
        assert_eq!(parted("TaxReturn2023.txt"), "Tax Return 2023.txt");
        assert_eq!(parted("VATReturn_Q1 PDFs"), "VAT Return_Q 1 PDFs");
    }

    #[test]
    fn a_word_is_the_same_however_it_is_stored() {
        let spelt = |text| Vec::from_iter(words(text).iter().map(|word| folded(&word.text)));
        assert_eq!(
            spelt("İSTANBUL Straße ﬁn ver\u{ad}sichert cafe\u{301} 12³ ＡＢ"),
            spelt("istanbul strasse fin versichert CAFÉ 12 3 ab")
        );
        assert_eq!(spelt("ｶﾞｽ"), ["が", "す"]);
    }
}
