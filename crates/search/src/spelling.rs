//! Looks in the index's own words for what a person may have meant.

use std::cmp::Reverse;
use std::collections::BTreeMap;
use std::sync::LazyLock;

use levenshtein_automata::{DFA, Distance, LevenshteinAutomatonBuilder, SINK_STATE};
use tantivy::termdict::{TermDictionary, TermStreamer};
use tantivy::{Result, Searcher, Term};
use tantivy_fst::Automaton;

use crate::fields::{BODY, NAME};
use crate::query::{Need, Wish};
use crate::words::words;

/// The fewest letters of a word that may have one slip, and two.
const ONE_SLIP: usize = 4;
const TWO_SLIPS: usize = 8;
const LEAST_HALF: usize = 3;
/// From each segment. It bounds the time that a short prefix takes.
const MOST_LOOKED_AT: usize = 200;
const MOST_COMPLETIONS: usize = 4;

/// Something that may have been meant, and how many passages have it.
pub(crate) type Guess = (Wish, u64);

/// Words that differ by a letter added, dropped, changed or swapped; then two words run together; then words
/// that differ by two letters. In each group the commonest come first.
pub(crate) fn guesses(searcher: &Searcher, typed: &str, group: usize) -> Result<Vec<Guess>> {
    static BUILDERS: [LazyLock<LevenshteinAutomatonBuilder>; 2] = [
        LazyLock::new(|| LevenshteinAutomatonBuilder::new(1, true)),
        LazyLock::new(|| LevenshteinAutomatonBuilder::new(2, true)),
    ];
    let builder = match (group, typed.chars().count()) {
        (0, ONE_SLIP..) => &BUILDERS[0],
        (1, _) => return halves(searcher, typed),
        (2, TWO_SLIPS..) => &BUILDERS[1],
        _ => return Ok(Vec::new()),
    };
    let near = Near(builder.build_dfa(typed));
    let found = commonest(searcher, |dictionary, counts| {
        dictionary.search(&near).into_stream().map(|terms| count(terms, counts))
    })?;
    let guess = |(text, holders): (String, u64)| {
        words(&text)
            .pop()
            .filter(|word| word.is_plain() && text != typed)
            .map(|word| (Wish::for_word(&word), holders))
    };
    Ok(found.into_iter().filter_map(guess).collect())
}

pub(crate) const GROUPS_OF_GUESSES: usize = 3;

fn halves(searcher: &Searcher, typed: &str) -> Result<Vec<Guess>> {
    let mut guesses = Vec::new();
    for (at, _) in typed.char_indices().skip(LEAST_HALF).filter(|(at, _)| at + LEAST_HALF <= typed.len()) {
        let holders = |half| searcher.doc_freq(&Term::from_field_text(BODY, half));
        let holders = holders(&typed[..at])?.min(holders(&typed[at..])?);
        let run = words(&format!("{} {}", &typed[..at], &typed[at..]));
        guesses.extend((holders > 0).then(|| (Wish::for_run(&run, Need::IfPossible), holders)));
    }
    Ok(guesses)
}

pub(crate) fn completions(searcher: &Searcher, prefix: &str) -> Result<Vec<String>> {
    let found = commonest(searcher, |dictionary, counts| {
        dictionary.range().ge(prefix).lt(past(prefix)).into_stream().map(|terms| count(terms, counts))
    })?;
    Ok(found.into_iter().take(MOST_COMPLETIONS).map(|(word, _)| word).collect())
}

/// It sorts after every word that starts so.
pub(crate) fn past(prefix: &str) -> String {
    format!("{prefix}{}", char::MAX)
}

type Counts = BTreeMap<String, u64>;

fn commonest(
    searcher: &Searcher,
    look: impl Fn(&TermDictionary, &mut Counts) -> std::io::Result<()>,
) -> Result<Vec<(String, u64)>> {
    let mut counts = Counts::new();
    for segment in searcher.segment_readers() {
        look(segment.inverted_index(BODY)?.terms(), &mut counts)?;
        look(segment.inverted_index(NAME)?.terms(), &mut counts)?;
    }
    let mut counts = Vec::from_iter(counts);
    counts.sort_by_key(|&(_, holders)| Reverse(holders));
    Ok(counts)
}

fn count<A: Automaton<State: Clone>>(mut terms: TermStreamer<A>, counts: &mut Counts) {
    for _ in 0..MOST_LOOKED_AT {
        let Some((word, about)) = terms.next() else { break };
        *counts.entry(String::from_utf8_lossy(word).into_owned()).or_default() += u64::from(about.doc_freq);
    }
}

/// tantivy's fuzzy query does not tell which words it took, so its automaton is run here.
struct Near(DFA);

impl Automaton for Near {
    type State = u32;

    fn start(&self) -> u32 {
        self.0.initial_state()
    }

    fn is_match(&self, state: &u32) -> bool {
        matches!(self.0.distance(*state), Distance::Exact(_))
    }

    fn can_match(&self, state: &u32) -> bool {
        *state != SINK_STATE
    }

    fn accept(&self, state: &u32, byte: u8) -> u32 {
        self.0.transition(*state, byte)
    }
}
