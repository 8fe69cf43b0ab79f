//! Turns what a person types into FTS5 expressions. Every word is quoted, so none is syntax.

use porchlight_api::SnippetPart;
use porchlight_store::index::{Expression, MARKS};
use unicode_normalization::UnicodeNormalization;
use unicode_normalization::char::is_combining_mark;

/// Unseen, and a word break to the tokenizer.
const BREAK: char = '\u{200b}';
const MOST_TERMS: usize = 32;
const LONGEST_ENDING: usize = 12;
/// They are in nearly every English passage, so they only slow a search down.
const FILLERS: &str = "a about an and are as at be by for from has have he her his i in is it its me my of on or our she that the their \
                       they this to was we were what when where which who with you your";
/// Whatever Porter's stemmer cuts off a word is made of these.
const ENDING_PARTS: &str =
    "s e ed er ing i y l al anc ant enc ent ic abl abil ibl ibil ment ion ou ism at it iv iz or ful ness";

/// Text as it is indexed and searched for. Scripts that have no spaces get a break after each
/// character, so that any run of characters is a phrase.
pub(super) fn searchable(text: &str) -> String {
    if text.is_ascii() {
        return text.replace(MARKS, " ");
    }
    let mut prepared = String::with_capacity(text.len());
    // A footnote's or a price's raised digits are no part of what they follow.
    let is_raised = |character: char| matches!(character, '¹' | '²' | '³' | '⁰' | '⁴'..='⁹');
    let mut last = ' ';
    let parted = text.chars().flat_map(|character| {
        let starts_raised = is_raised(character) && !is_raised(last);
        last = character;
        starts_raised.then_some('^').into_iter().chain([character])
    });
    for character in parted.nfkc().filter(|&character| character != '\u{ad}') {
        match character {
            _ if is_unspaced(character) => {
                prepared.extend((!prepared.ends_with(BREAK)).then_some(BREAK));
                prepared.extend([character, BREAK]);
            }
            _ => prepared.push(if MARKS.contains(&character) { ' ' } else { character }),
        }
    }
    prepared
}

fn is_unspaced(character: char) -> bool {
    matches!(character, '\u{e00}'..='\u{eff}' | '\u{3005}' | '\u{3040}'..='\u{9fff}' | '\u{ac00}'..='\u{d7af}' | '\u{f900}'..='\u{faff}' | '\u{20000}'..='\u{323af}')
}

/// A snippet from the index, as plain words on one line.
pub(super) fn snippet_parts(snippet: &str) -> Vec<SnippetPart> {
    let line = snippet.replace(BREAK, "").split_whitespace().collect::<Vec<_>>().join(" ");
    let parts = line.split(MARKS).enumerate().filter(|(_, text)| !text.is_empty());
    parts
        .map(|(index, text)| SnippetPart {
            text: crate::words::one_line(&crate::words::clipped(text, 300)),
            matched: index % 2 == 1,
        })
        .collect()
}

#[derive(Clone, Debug, Default)]
pub(super) struct Query {
    phrases: Vec<String>,
    words: Vec<String>,
    prefixes: Vec<String>,
}

impl Query {
    pub fn parse(text: &str) -> Self {
        let text = &text[..text.floor_char_boundary(2000)];
        let stretches: Vec<_> = text.split(['"', '“', '”', '„']).collect();
        let has_letters = |text: &&str| text.chars().any(char::is_alphanumeric);
        let mut query = Self::default();
        for (index, stretch) in
            stretches.iter().copied().enumerate().filter(|(_, stretch)| has_letters(stretch))
        {
            // A quote that is never closed quotes nothing.
            if index % 2 == 1 && index + 1 < stretches.len() {
                query.phrases.push(stretch.to_owned());
                continue;
            }
            for word in stretch.split_whitespace().filter(has_letters).take(MOST_TERMS) {
                match word.strip_suffix('*') {
                    Some(prefix) => {
                        query.prefixes.push(prefix.trim_matches(|c: char| !c.is_alphanumeric()).to_owned())
                    }
                    None => query.words.push(word.to_owned()),
                }
            }
        }
        query
    }

    pub fn is_empty(&self) -> bool {
        self.phrases.is_empty() && self.words.is_empty() && self.prefixes.is_empty()
    }

    /// The plain words as one phrase, which is the best kind of match.
    pub fn words_in_order(&self) -> Vec<Expression> {
        let in_order = self.with_required(vec![quoted(&self.words.join(" "))]);
        // Every match has the whole phrase, so how common that is changes no order.
        Vec::from_iter((self.words.len() > 1).then(|| Expression { weighed: Vec::new(), ..in_order }))
    }

    pub fn all_words(&self) -> Vec<Expression> {
        vec![self.with_required(self.telling_words().into_iter().map(quoted).collect())]
    }

    /// An expression for each word on its own, if there are several. Where words have no spaces
    /// between them, each pair of characters stands for one.
    pub fn single_words(&self) -> Vec<Expression> {
        let split = |word: &str| match word.chars().collect::<Vec<_>>() {
            characters if characters.len() > 2 && characters.iter().copied().all(is_unspaced) => {
                characters.windows(2).map(String::from_iter).collect()
            }
            _ => vec![word.to_owned()],
        };
        let words: Vec<String> =
            self.telling_words().into_iter().flat_map(split).take(MOST_TERMS / 2).collect();
        words.iter().filter(|_| words.len() > 1).map(|word| self.with_required(vec![quoted(word)])).collect()
    }

    /// The index holds stems, which may be shorter than a prefix of their word, so a prefix is looked
    /// for loosely. This puts in its place a word of `texts` that really starts so, if there is one.
    pub fn completed_from(&self, texts: [&str; 2]) -> Option<Self> {
        let mut query = self.clone();
        for prefix in std::mem::take(&mut query.prefixes) {
            query.phrases.push(texts.iter().find_map(|text| completion(&prefix, text))?);
        }
        Some(query)
    }

    fn telling_words(&self) -> Vec<&str> {
        let words = self.words.iter().map(String::as_str);
        let telling: Vec<_> = words
            .clone()
            .filter(|word| !FILLERS.split(' ').any(|filler| word.eq_ignore_ascii_case(filler)))
            .collect();
        if telling.is_empty() { words.collect() } else { telling }
    }

    fn with_required(&self, weighed: Vec<String>) -> Expression {
        let prefix = |prefix: &String| {
            let shorter = (prefix.len().saturating_sub(LONGEST_ENDING).max(3)..prefix.len())
                .filter(|&length| prefix.is_ascii() && may_be_stem(&prefix.to_ascii_lowercase(), length))
                .map(|length| format!(" OR {}", quoted(&prefix[..length])));
            format!("({}*{})", quoted(prefix), shorter.collect::<String>())
        };
        let required = self
            .phrases
            .iter()
            .map(|phrase| quoted(phrase))
            .chain(self.prefixes.iter().map(prefix))
            .take(MOST_TERMS);
        Expression { text: required.chain(weighed.clone()).collect::<Vec<_>>().join(" AND "), weighed }
    }
}

/// Whether the first `length` letters of `prefix` could be the stem of a word that starts with all of it.
fn may_be_stem(prefix: &str, length: usize) -> bool {
    fn starts_an_ending(rest: &str) -> bool {
        let fits =
            |part: &str| part.starts_with(rest) || rest.strip_prefix(part).is_some_and(starts_an_ending);
        ENDING_PARTS.split(' ').any(fits)
    }
    let (stem, rest) = prefix.split_at(length);
    // As in "running".
    starts_an_ending(rest) || rest.strip_prefix(&stem[length - 1..]).is_some_and(starts_an_ending)
}

/// The first words of `text` that start with `prefix`, which may be several words, as `e-mai` is.
fn completion(prefix: &str, text: &str) -> Option<String> {
    fn words(text: &str) -> Vec<&str> {
        let is_break = |c: char| !c.is_alphanumeric() && !is_combining_mark(c);
        text.split(is_break).filter(|word| !word.is_empty()).collect()
    }
    let plain = |word: &str| -> String {
        word.nfkd().filter(|&c| !is_combining_mark(c)).flat_map(char::to_lowercase).collect()
    };
    let wanted: Vec<_> = words(&searchable(prefix)).into_iter().map(plain).collect();
    let is_wanted =
        |run: &&[&str]| run.iter().zip(&wanted).all(|(word, start)| plain(word).starts_with(start));
    words(text).windows(wanted.len().max(1)).find(is_wanted).map(|run| run.join(" "))
}

fn quoted(text: &str) -> String {
    format!("\"{}\"", searchable(text).replace(['"', '\0'], " "))
}
