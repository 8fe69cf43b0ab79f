//! Says wishes and filters as tantivy's queries.

use std::collections::HashMap;
use std::ops::Bound::{Excluded, Included};
use std::path::PathBuf;

use tantivy::query::{
    Bm25StatisticsProvider, BooleanQuery, BoostQuery, ConstScoreQuery, DisjunctionMaxQuery, PhraseQuery,
    Query, RangeQuery, TermQuery, TermSetQuery,
};
use tantivy::schema::{Field, IndexRecordOption};
use tantivy::{Result, Searcher, Term};

use crate::Filter;
use crate::fields::{BODY, EXTENSION, FORMS, ID, MODIFIED, NAME, WITHIN};
use crate::query::Wish;
use crate::spelling::past;

/// What a match counts for, beside a word of the body that is spelt as it was typed.
const IN_THE_NAME: f32 = 1.0;
const SAME_STEM: f32 = 0.75;
const LOOSER: f32 = 0.5;
const MEANT: f32 = 0.8;

pub(crate) type Clause = Box<dyn Query>;

/// Makes clauses, and keeps the counts by which tantivy is to score them.
///
/// All forms of a word count as common as its commonest. Otherwise a rare form would outrank the word itself.
pub(crate) struct Clauses<'a> {
    pub searcher: &'a Searcher,
    known: HashMap<Term, u64>,
    shared: HashMap<Term, u64>,
}

impl<'a> Clauses<'a> {
    pub fn new(searcher: &'a Searcher) -> Self {
        Self { searcher, known: HashMap::new(), shared: HashMap::new() }
    }

    /// How many passages have the commonest form of it.
    pub fn holders(&mut self, wish: &Wish) -> Result<u64> {
        let mut most = 0;
        for term in terms_of(wish) {
            let holders = self.known.get(&term).copied().map_or_else(|| self.searcher.doc_freq(&term), Ok)?;
            self.known.insert(term, holders);
            most = most.max(holders);
        }
        Ok(most)
    }

    /// Matches it in any form.
    pub fn loosely(&mut self, wish: &Wish) -> Result<Clause> {
        let holders = self.holders(wish)?;
        self.shared.extend(terms_of(wish).into_iter().map(|term| (term, holders)));
        Ok(self.in_any_form(wish, holders))
    }

    fn in_any_form(&self, wish: &Wish, holders: u64) -> Clause {
        let rarity = (1.0 + self.searcher.num_docs() as f32 / (holders as f32 + 1.0)).ln();
        let as_typed = if wish.stems.is_empty() { 1.0 } else { 1.0 - SAME_STEM };
        let single = |field, words: &[String]| self.best_of(field, words.chunks(1));
        let starting = |field, start: &String| -> Clause {
            let [from, to] = [start, &past(start)].map(|text| Term::from_field_text(field, text));
            Box::new(RangeQuery::new(Included(from), Excluded(to)))
        };
        let starts = wish.prefix.iter().flat_map(|prefix| [starting(BODY, prefix), starting(NAME, prefix)]);
        let starts = starts.chain(wish.starts_of_tails.iter().map(|start| starting(FORMS, start)));
        let meant = wish.instead.iter().map(|meant| self.in_any_form(meant, holders));
        let forms = [
            (self.best_of(BODY, wish.exact.iter().map(Vec::as_slice)), as_typed),
            (self.best_of(NAME, wish.exact.iter().map(Vec::as_slice)), IN_THE_NAME),
            (single(FORMS, &wish.stems), SAME_STEM),
            (single(BODY, &wish.longer), LOOSER),
            (single(NAME, &wish.longer), LOOSER * IN_THE_NAME),
            (best(starts.collect()).map(|clause| scored(clause, rarity)), LOOSER * LOOSER),
            (best(meant.collect()), MEANT),
        ];
        let weighed = |(clause, weight): (Option<Clause>, f32)| -> Option<Clause> {
            Some(Box::new(BoostQuery::new(clause?, weight)))
        };
        any(forms.into_iter().filter_map(weighed).collect())
    }

    /// Matches it only as it was typed.
    pub fn exactly(&self, wish: &Wish) -> Clause {
        any([BODY, NAME]
            .iter()
            .filter_map(|field| self.best_of(*field, wish.exact.iter().map(Vec::as_slice)))
            .collect())
    }

    fn best_of<'w>(&self, field: Field, runs: impl Iterator<Item = &'w [String]>) -> Option<Clause> {
        let clause = |run: &[String]| -> Option<Clause> {
            let mut terms: Vec<_> = run.iter().map(|word| Term::from_field_text(field, word)).collect();
            match terms.len() {
                _ if terms.iter().any(|term| self.known.get(term) == Some(&0)) => None,
                1 => Some(Box::new(TermQuery::new(terms.pop()?, IndexRecordOption::WithFreqs))),
                _ => Some(Box::new(PhraseQuery::new(terms))),
            }
        };
        best(runs.filter_map(clause).collect())
    }
}

impl Bm25StatisticsProvider for Clauses<'_> {
    fn total_num_tokens(&self, field: Field) -> Result<u64> {
        self.searcher.total_num_tokens(field)
    }

    fn total_num_docs(&self) -> Result<u64> {
        self.searcher.total_num_docs()
    }

    fn doc_freq(&self, term: &Term) -> Result<u64> {
        self.shared.get(term).copied().map_or_else(|| self.searcher.doc_freq(term), Ok)
    }
}

/// Those that stand for it alone, so not the words of a phrase.
fn terms_of(wish: &Wish) -> Vec<Term> {
    let spellings = wish.exact.iter().filter(|run| run.len() == 1).flatten().chain(&wish.longer);
    let spellings = spellings.flat_map(|word| [BODY, NAME].map(|field| Term::from_field_text(field, word)));
    let stems = wish.stems.iter().map(|stem| Term::from_field_text(FORMS, stem));
    spellings.chain(stems).chain(wish.instead.iter().flat_map(terms_of)).collect()
}

/// Adds nothing to a score. `None` if every passage passes it.
pub(crate) fn of_filter(filter: &Filter, searcher: &Searcher) -> Result<Option<Clause>> {
    let one_of = |field, texts: Vec<String>| {
        let term = |text: &String| -> Clause {
            Box::new(TermQuery::new(Term::from_field_text(field, text), IndexRecordOption::Basic))
        };
        any(texts.iter().map(term).collect())
    };
    let spelt = |path: &PathBuf| PathBuf::from_iter(path.components()).to_string_lossy().into_owned();
    let mut outermost = filter.within.clone();
    outermost.sort();
    outermost.dedup_by(|inner, outer| inner.starts_with(outer));
    let within: Vec<String> = outermost.iter().map(spelt).collect();
    let inside = within
        .iter()
        .map(|path| searcher.doc_freq(&Term::from_field_text(WITHIN, path)))
        .sum::<Result<u64>>()?;
    let mut clauses = Vec::from_iter((inside < searcher.total_num_docs()?).then(|| one_of(WITHIN, within)));
    clauses.extend((!filter.extensions.is_empty()).then(|| one_of(EXTENSION, filter.extensions.clone())));
    if filter.modified != (i64::MIN..=i64::MAX) {
        let [from, to] = [filter.modified.start(), filter.modified.end()]
            .map(|time| Term::from_field_i64(MODIFIED, *time));
        clauses.push(Box::new(RangeQuery::new(Included(from), Included(to))));
    }
    Ok((!clauses.is_empty()).then(|| scored(all(clauses), 0.0)))
}

pub(crate) fn any(mut clauses: Vec<Clause>) -> Clause {
    if clauses.len() == 1 { clauses.remove(0) } else { Box::new(BooleanQuery::union(clauses)) }
}

pub(crate) fn among(ids: impl Iterator<Item = i64>) -> Clause {
    Box::new(TermSetQuery::new(ids.map(|id| Term::from_field_i64(ID, id))))
}

pub(crate) fn all(clauses: Vec<Clause>) -> Clause {
    Box::new(BooleanQuery::intersection(clauses))
}

pub(crate) fn scored(clause: Clause, score: f32) -> Clause {
    Box::new(ConstScoreQuery::new(clause, score))
}

fn best(mut clauses: Vec<Clause>) -> Option<Clause> {
    if clauses.len() > 1 { Some(Box::new(DisjunctionMaxQuery::new(clauses))) } else { clauses.pop() }
}
