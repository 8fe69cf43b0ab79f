//! Shows why a passage matched.

use std::cell::OnceCell;
use std::collections::{BTreeMap, HashSet};
use std::ops::Range;
use std::sync::Arc;

use porchlight_api::SnippetPart;
use tantivy::snippet::SnippetGenerator;
use tantivy::tokenizer::Token;

use crate::Ranked;
use crate::fields::{BODY, Cutter};
use crate::forms::{Language, grouped_figures};
use crate::query::{Need, Wish};
use crate::words::{Word, parted, words};

/// The marks of a snippet lie within the first of these lengths, and the words around them fill the second.
const MARKED_BYTES: usize = 180;
const SHOWN_BYTES: usize = 280;
const MOST_ROW_BYTES: usize = 400;

/// Where a wish is met, and which.
type Mark = (Range<usize>, usize);

impl Ranked {
    /// The words around the best matches, or the table's row that has them. With no match, how the passage starts.
    /// If it `is_in_rows`, as CSV is, every line is one.
    pub fn snippet(&self, body: &str, is_in_rows: bool) -> Vec<SnippetPart> {
        let text = Text::of(body);
        let marks_of = |(number, wish): (usize, &Wish)| {
            let forms = [wish].into_iter().chain(&wish.instead);
            Vec::from_iter(forms.flat_map(|wish| text.places(wish)).map(|place| (place, number)))
        };
        let mut marks: Vec<Mark> = self.wishes.iter().enumerate().flat_map(marks_of).collect();
        marks.sort_by_key(|(place, _)| (place.start, place.end));
        let row = best_line(body, &marks).filter(|line| is_in_rows || body[line.clone()].starts_with('|'));
        let shown = row.clone().unwrap_or_else(|| widened(body, self.best_stretch(body, &marks)));
        let (mut parts, mut done) = (Vec::<SnippetPart>::new(), shown.start);
        let mut add = |text: &str, matched| match parts.last_mut() {
            Some(last) if last.matched == matched => last.text += text,
            _ => parts.extend((!text.is_empty()).then(|| SnippetPart { text: text.into(), matched })),
        };
        add(if row.is_none() && !body[..shown.start].trim().is_empty() { "…" } else { "" }, false);
        for (place, _) in &marks {
            let (start, end) = (place.start.max(done), place.end.min(shown.end));
            if start < end {
                add(&body[done..start], false);
                add(&body[start..end], true);
                done = end;
            }
        }
        add(&body[done..shown.end], false);
        add(if row.is_none() && !body[shown.end..].trim().is_empty() { "…" } else { "" }, false);
        tidied(parts)
    }

    /// Each misspelt word, and what this passage has in its place.
    pub fn stand_ins(&self, name: &str, body: &str) -> Vec<(String, String)> {
        let guesses = self.wishes.iter().flat_map(|wish| wish.instead.iter().map(move |meant| (wish, meant)));
        let whole =
            guesses.clone().next().map_or(String::new(), |_| format!("{body}\n{}\n{name}", parted(name)));
        let text = Text::of(&whole);
        let stand_in = |(wish, meant): (&Wish, &Wish)| {
            let place = text.places(meant).into_iter().next().filter(|_| text.places(wish).is_empty())?;
            Some((
                wish.word.as_ref()?.text.clone(),
                whole[place].to_lowercase().split_whitespace().collect::<Vec<_>>().join(" "),
            ))
        };
        guesses.filter_map(stand_in).collect()
    }

    fn best_stretch(&self, body: &str, marks: &[Mark]) -> Range<usize> {
        let mut uses = vec![0.0; self.wishes.len()];
        marks.iter().for_each(|&(_, wish)| uses[wish] += 1.0);
        // A word's worth is shared among its uses, so that two words beat one word twice.
        let worth = |(number, wish): (usize, &Wish)| {
            (
                number.to_string(),
                if wish.need == Need::IfPossible { 1.0 / f32::max(uses[number], 1.0) } else { 4.0 },
            )
        };
        let token = |(place, wish): &Mark| Token {
            offset_from: place.start,
            offset_to: place.end,
            text: wish.to_string(),
            ..Token::default()
        };
        let tokens: Vec<_> = marks.iter().map(token).collect();
        let worths = BTreeMap::from_iter(self.wishes.iter().enumerate().map(worth));
        let snippet = SnippetGenerator::new(
            worths,
            Cutter(Arc::new(move |_| tokens.clone())).into(),
            BODY,
            MARKED_BYTES,
        )
        .snippet(body);
        let (start, marked) = (snippet.fragment_range().start, snippet.highlighted());
        start + marked.first().map_or(0, |first| first.start)
            ..start + marked.iter().map(|mark| mark.end).max().unwrap_or(0)
    }
}

struct Text {
    words: Vec<Word>,
    spellings: Vec<Vec<String>>,
    language: OnceCell<Language>,
}

impl Text {
    fn of(text: &str) -> Self {
        let words = words(text);
        let spellings = |(index, word): (usize, &Word)| {
            word.spellings().chain(words.get(index + 1).and_then(|next| word.paired_with(next))).collect()
        };
        Self {
            spellings: words.iter().enumerate().map(spellings).collect(),
            language: OnceCell::new(),
            words,
        }
    }

    fn places(&self, wish: &Wish) -> Vec<Range<usize>> {
        let place = |index: usize| {
            let has = |run: &&Vec<String>| {
                run.iter()
                    .enumerate()
                    .all(|(on, word)| self.spellings.get(index + on).is_some_and(|all| all.contains(word)))
            };
            let last =
                match wish.exact.iter().find(has).map(|run| (index + run.len() - 1, &run[run.len() - 1])) {
                    Some((last, spelt)) if self.words[last].spellings().any(|own| own == *spelt) => last,
                    // It is a pair.
                    Some((last, _)) => last + 1,
                    None => self.is_a_form(index, wish).then_some(index)?,
                };
            Some(self.words[index].at.start..self.words[last].at.end)
        };
        let grouped = grouped_figures(if wish.word.is_none() { &self.words } else { &[] })
            .filter(|(_, form)| wish.stems.contains(form));
        (0..self.words.len()).filter_map(place).chain(grouped.map(|(place, _)| place)).collect()
    }

    fn is_a_form(&self, index: usize, wish: &Wish) -> bool {
        let (word, spellings) = (&self.words[index], &self.spellings[index]);
        let language = || self.language.get_or_init(|| Language::of(&self.words));
        // Stemming every word of every result would be slow, and a stem keeps the first letters.
        let may_share_a_stem = wish.word.is_none() && !word.is_plain()
            || wish
                .exact
                .iter()
                .any(|run| spellings.iter().any(|own| own.chars().take(2).eq(run[0].chars().take(2))));
        let is_part = |start: &String| {
            spellings.iter().any(|spelling| spelling.contains(&start[1..]))
                && language().tails(word).iter().any(|tail| tail.starts_with(start))
        };
        spellings.iter().any(|spelling| {
            wish.longer.contains(spelling)
                || wish.prefix.as_ref().is_some_and(|prefix| spelling.starts_with(prefix))
        }) || may_share_a_stem
            && !wish.stems.is_empty()
            && language().stems(word).iter().any(|stem| wish.stems.contains(stem))
            || wish.starts_of_tails.iter().any(is_part)
    }
}

/// The first of the lines that meet most wishes, unless it is too long to show.
fn best_line(body: &str, marks: &[Mark]) -> Option<Range<usize>> {
    let line_of = |(place, _): &Mark| {
        let end = body[place.start..].find('\n').map_or(body.len(), |end| place.start + end);
        body[..place.start].rfind('\n').map_or(0, |last| last + 1)..end
    };
    let lines = marks.chunk_by(|a, b| !body[a.0.start..b.0.start].contains('\n')).rev();
    let best = lines.max_by_key(|marks| HashSet::<_>::from_iter(marks.iter().map(|(_, wish)| wish)).len())?;
    Some(line_of(&best[0])).filter(|line| line.len() <= MOST_ROW_BYTES)
}

/// With as many whole words on each side as there is room for.
fn widened(body: &str, marked: Range<usize>) -> Range<usize> {
    let room = SHOWN_BYTES.saturating_sub(marked.len());
    let start = body.floor_char_boundary(
        marked.start.saturating_sub(room / 3).min(body.len().saturating_sub(SHOWN_BYTES)),
    );
    let end = body.floor_char_boundary(start + SHOWN_BYTES).max(marked.end);
    let before = body[start..marked.start].find([' ', '\n']).filter(|_| start > 0);
    let after = body[marked.end..end].rfind([' ', '\n']).filter(|_| end < body.len());
    before.map_or(start, |space| start + space + 1)..after.map_or(end, |space| marked.end + space)
}

/// On one line, with a dot between a table's cells in place of its bars.
fn tidied(mut parts: Vec<SnippetPart>) -> Vec<SnippetPart> {
    let is_gap = |character: char| character.is_whitespace() || character == '|';
    let last = parts.len().saturating_sub(1);
    for (index, part) in parts.iter_mut().enumerate() {
        let text = if index == 0 { part.text.trim_start_matches(is_gap) } else { &part.text };
        let characters =
            Vec::from_iter(if index == last { text.trim_end_matches(is_gap) } else { text }.chars());
        let tidy = |run: &[char]| match run {
            _ if run.contains(&'|') => " · ".into(),
            [first, ..] if is_gap(*first) => " ".into(),
            _ => String::from_iter(run),
        };
        part.text = characters.chunk_by(|a, b| is_gap(*a) == is_gap(*b)).map(tidy).collect();
    }
    parts.retain(|part| !part.text.is_empty());
    parts
}
