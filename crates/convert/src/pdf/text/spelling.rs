//! Writes printed lines as running Markdown, rejoining the words that were broken at their ends.

use std::collections::HashSet;
use std::sync::Arc;

use super::{Phrase, Word, bidi, is_unspaced_script};
use crate::markdown::inline::{self, Style};

/// After these a hyphen stands for a word left out, as in "pre- and post-war".
const CONJUNCTIONS: [&str; 13] =
    ["and", "or", "to", "und", "oder", "bzw", "sowie", "bis", "en", "of", "og", "och", "ja"];

/// What is known of a page's language: its direction and its whole words.
pub struct Vocabulary {
    pub leftwards: bool,
    words: HashSet<String>,
    /// Enough lines end in a hyphen to show that the typesetter breaks words.
    is_hyphenated: bool,
    /// Korean is broken anywhere, so only a space that was drawn shows that a word ended with its line.
    draws_last_spaces: bool,
}

impl Vocabulary {
    pub fn new(phrases: &[Phrase], leftwards: bool) -> Self {
        let mut words = HashSet::new();
        let hyphens = phrases.iter().filter(|phrase| phrase.text.ends_with(['-', '‐'])).count();
        if hyphens > 0 {
            for phrase in phrases {
                // The first and last words may be halves.
                let whole = phrase
                    .text
                    .split(' ')
                    .skip(phrase.is_lowercase().into())
                    .filter(|word| !word.ends_with('-'));
                words
                    .extend(whole.map(|word| word.trim_matches(|c: char| !c.is_alphabetic()).to_lowercase()));
            }
        }
        let draws_last_spaces = phrases
            .iter()
            .filter(|phrase| phrase.text.starts_with(is_hangul) && phrase.words[0].spaced)
            .count()
            > 3;
        Self { leftwards, words, is_hyphenated: hyphens > 2, draws_last_spaces }
    }

    /// What takes the place of the hyphen that ends a line after `before`.
    fn joint(&self, before: &str, after: &str) -> &'static str {
        let head = before[before.trim_end_matches(char::is_alphabetic).len()..].to_lowercase();
        let tail = &after[..after.len() - after.trim_start_matches(char::is_alphabetic).len()];
        let is_word = |word: &str| self.words.contains(word);
        match () {
            _ if !before.ends_with(char::is_alphanumeric) => "- ",
            _ if head.chars().count() < 2 || tail.is_empty() => "-",
            _ if is_word(&format!("{head}{}", tail.to_lowercase())) => "",
            _ if CONJUNCTIONS.contains(&tail) => "- ",
            _ if is_word(&format!("{head}-{tail}")) || !tail.starts_with(char::is_lowercase) => "-",
            _ if head.len() > 3
                && tail.len() > 3
                && (u8::from(is_word(&head)) + u8::from(is_word(tail)) > self.is_hyphenated.into()) =>
            {
                "-"
            }
            _ => "",
        }
    }
}

struct Span {
    text: String,
    style: Style,
    link: Option<Arc<str>>,
}

/// A paragraph or a cell in the making.
pub struct Passage<'a> {
    vocabulary: &'a Vocabulary,
    shows_bold: bool,
    spans: Vec<Span>,
}

impl<'a> Passage<'a> {
    pub fn new(vocabulary: &'a Vocabulary, shows_bold: bool) -> Self {
        Self { vocabulary, shows_bold, spans: Vec::new() }
    }

    /// Adds the phrases of one printed line.
    pub fn push_line(&mut self, phrases: &[&Phrase]) {
        let letters = || phrases.iter().flat_map(|phrase| phrase.text.chars());
        let is_mixed = letters().any(bidi::is_right_to_left);
        let leftwards = is_mixed && (self.vocabulary.leftwards || bidi::reads_leftwards(letters()));
        let mut in_order = phrases.to_vec();
        if leftwards && !self.vocabulary.leftwards {
            in_order.reverse();
        }
        in_order.first().into_iter().for_each(|next| self.end_line(next));
        for (index, phrase) in in_order.iter().enumerate() {
            if index > 0 {
                self.append(if in_order[index - 1].leads_on { " … " } else { " " });
            }
            if phrase.text.chars().any(bidi::is_right_to_left) {
                self.push_reordered(&phrase.words, leftwards);
                continue;
            }
            for (index, word) in phrase.words.iter().enumerate() {
                self.append(if word.spaced && index > 0 { " " } else { "" });
                self.push(&word.text, word);
            }
        }
    }

    pub fn break_line(&mut self) {
        self.append("\n");
    }

    pub fn markdown(self) -> String {
        let mut line = inline::Line::default();
        for spans in self.spans.chunk_by(|a, b| a.link == b.link) {
            let mut label = inline::Line::default();
            let target = if spans[0].link.is_some() { &mut label } else { &mut line };
            spans.iter().for_each(|span| target.text(&span.text, span.style));
            if let Some(url) = &spans[0].link {
                line.markdown(&inline::link(&label.take(), url));
            }
        }
        line.take()
    }

    fn end_line(&mut self, next: &Phrase) {
        let Some(Span { text, link, .. }) = self.spans.last_mut() else { return };
        let (start, last_word) = (&next.words[0], text.rsplit(' ').next().unwrap_or_default());
        let is_address = last_word.contains("://") || last_word.contains('@');
        let runs_on = last_word.len() > '–'.len_utf8() && last_word.ends_with(['–', '—'])
            || is_address
                && link.is_some()
                && *link == start.link
                && !last_word.ends_with(char::is_alphanumeric)
            || text.ends_with(is_unspaced_script) && next.text.starts_with(is_unspaced_script)
            || text.ends_with(is_hangul)
                && next.text.starts_with(is_hangul)
                && self.vocabulary.draws_last_spaces
                && !start.spaced;
        if let Some(before) = text.strip_suffix(['-', '‐']) {
            let (length, joint) =
                (before.len(), if is_address { "-" } else { self.vocabulary.joint(before, &next.text) });
            text.replace_range(length.., joint);
        } else if !runs_on && !text.ends_with('\n') {
            text.push(' ');
        }
    }

    fn push_reordered(&mut self, words: &[Word], leftwards: bool) {
        let (mut visual, mut owners) = (Vec::new(), Vec::new());
        for word in words {
            visual.extend(
                (word.spaced && !visual.is_empty()).then_some(' ').into_iter().chain(word.text.chars()),
            );
            owners.resize(visual.len(), word);
        }
        for (index, letter) in bidi::to_logical(&visual, leftwards) {
            match letter {
                ' ' => self.append(" "),
                _ => self.push(letter.encode_utf8(&mut [0; 4]), owners[index]),
            }
        }
    }

    fn append(&mut self, text: &str) {
        self.spans.last_mut().into_iter().for_each(|span| span.text.push_str(text));
    }

    /// Italics are left out: in a PDF they mostly mark the letters of formulas, one by one.
    fn push(&mut self, text: &str, word: &Word) {
        let style = Style {
            bold: self.shows_bold && word.face.bold,
            struck: word.struck,
            script: word.script,
            ..Style::default()
        };
        match self.spans.last_mut() {
            Some(span) if span.style == style && span.link == word.link => span.text.push_str(text),
            _ => self.spans.push(Span { text: text.to_owned(), style, link: word.link.clone() }),
        }
    }
}

fn is_hangul(c: char) -> bool {
    matches!(c, '\u{ac00}'..='\u{d7af}')
}
