//! Finds and scores the passages that match one wording, from its strictest reading to its loosest.

use std::cmp::Ordering;
use std::collections::HashSet;

use tantivy::query::{BooleanQuery, EnableScoring, Occur};
use tantivy::{DocSet, Result, Searcher, TERMINATED};

use crate::Filter;
use crate::clauses::{Clause, Clauses, all, among, any, of_filter, scored};
use crate::query::{Need, Query, Wish};
use crate::spelling::{GROUPS_OF_GUESSES, completions, guesses};
use crate::words::folded;

/// More than any score of words. It is given for having them all, again for having them as typed, and again for their order.
pub(crate) const TIER: f32 = 1000.0;
const MOST_GUESSES: usize = 3;
/// A word in so few passages may be a slip there too, if one like it is so many times commoner.
const RARE: u64 = 2;
const COMMONER: u64 = 8;
/// Words of this many letters are seldom alike by chance, so there the other need not be commoner.
const LONG_WORD: usize = 8;
/// A longer query is a question. Its answer is likely to lack a word, and that shows no slip.
const MOST_KEYWORDS: usize = 3;
const FEW_PASSAGES: usize = 10;
const MANY_PASSAGES: usize = 2000;
const TRIED_FOR_EACH: usize = 20;

pub(crate) type Scores = Vec<(i64, f32)>;

pub(crate) fn best_first(a: &(i64, f32), b: &(i64, f32)) -> Ordering {
    b.1.total_cmp(&a.1).then(a.0.cmp(&b.0))
}

fn occurrence(wish: &Wish) -> Occur {
    if wish.need == Need::Never { Occur::Should } else { Occur::Must }
}

pub(crate) struct Matching<'a> {
    clauses: Clauses<'a>,
    filter: Option<Clause>,
    file_of: fn(i64) -> i64,
}

impl<'a> Matching<'a> {
    pub fn new(searcher: &'a Searcher, filter: &Filter, file_of: fn(i64) -> i64) -> Result<Self> {
        Ok(Self { clauses: Clauses::new(searcher), filter: of_filter(filter, searcher)?, file_of })
    }

    /// The passages that have all the words as they were typed.
    pub fn as_typed(&mut self, query: &mut Query) -> Result<Scores> {
        let mut parts = Vec::new();
        for wish in &mut query.wishes {
            if let Some(prefix) = &wish.prefix {
                wish.longer.extend(completions(self.clauses.searcher, prefix)?);
            }
            let literal = if wish.exact.is_empty() {
                wish.clone()
            } else {
                Wish { exact: wish.exact.clone(), ..Wish::default() }
            };
            parts.push((occurrence(wish), self.clauses.loosely(&literal)?));
        }
        if query.wishes.is_empty() { Ok(Vec::new()) } else { self.scores(parts, 2.0 * TIER) }
    }

    /// Looking for a phrase of common words is slow, but then the best of `scores` are likely to have it.
    pub fn favour_order(&self, phrase: &Wish, scores: &mut Scores, enough: usize) -> Result<()> {
        let holders = |among: Option<Clause>| -> Result<HashSet<i64>> {
            let parts = among
                .into_iter()
                .chain([self.clauses.exactly(phrase)])
                .map(|part| (Occur::Must, scored(part, 0.0)));
            Ok(self.scores(parts.collect(), 0.0)?.into_iter().map(|(id, _)| id).collect())
        };
        let mut in_order = HashSet::new();
        if let Some(tried) =
            enough.checked_mul(TRIED_FOR_EACH).filter(|tried| scores.len() > MANY_PASSAGES.max(*tried))
        {
            scores.select_nth_unstable_by(tried, best_first);
            in_order = holders(Some(among(scores[..tried].iter().map(|(id, _)| *id))))?;
        }
        if in_order.len() > enough {
            scores.retain(|(id, _)| in_order.contains(id));
        } else if !scores.is_empty() {
            in_order = holders(None)?;
        }
        scores.iter_mut().filter(|(id, _)| in_order.contains(id)).for_each(|(_, score)| *score += TIER);
        Ok(())
    }

    /// The passages that have all the words, and if need be those that have some.
    pub fn in_any_form(&mut self, query: &mut Query) -> Result<Scores> {
        if query.wishes.is_empty() {
            return Ok(Vec::new());
        }
        for wish in &mut query.wishes {
            if let Some(is_long) = wish.word.as_ref().map(|word| word.text.chars().count() >= LONG_WORD) {
                let clause = self.clauses.loosely(wish)?;
                match (self.exists(clause)?, self.clauses.holders(wish)?) {
                    (false, _) => self.mend(wish, GROUPS_OF_GUESSES, 0)?,
                    (true, holders @ 1..=RARE) => {
                        self.mend(wish, 1, if is_long { 0 } else { holders * COMMONER })?
                    }
                    (true, _) => {}
                }
            }
        }
        let mut scores = self.having_all(query)?;
        let optional = query.wishes.iter().filter(|wish| wish.need == Need::IfPossible).count();
        if scores.is_empty() && (2..=MOST_KEYWORDS).contains(&optional) {
            scores = self.doubting_each_word(query)?;
        }
        let words = query.wishes.iter().filter(|wish| wish.word.is_some()).count();
        if optional > 1 && scores.len() < if words > MOST_KEYWORDS { FEW_PASSAGES } else { 1 } {
            let mut some = self.having_some(query)?;
            some.retain(|(id, _)| scores.iter().all(|(whole, _)| whole != id));
            if optional <= MOST_KEYWORDS + 1 {
                self.favour_whole_files(query, &mut some)?;
            }
            scores.extend(some);
        }
        Ok(scores)
    }

    /// A lease may have the name on its first page, and the deposit on its last.
    fn favour_whole_files(&mut self, query: &Query, scores: &mut Scores) -> Result<()> {
        let mut wishes = Vec::new();
        for wish in query.wishes.iter().filter(|wish| wish.need == Need::IfPossible) {
            wishes.push((self.clauses.holders(wish)?, self.clauses.loosely(wish)?));
        }
        // The rarest words mostly leave no file, and then the common ones are spared.
        wishes.sort_by_key(|(holders, _)| *holders);
        let mut files: Option<HashSet<i64>> = None;
        for (_, clause) in wishes {
            let holders =
                self.scores(vec![(Occur::Must, clause)], 0.0)?.into_iter().map(|(id, _)| (self.file_of)(id));
            let left: HashSet<i64> =
                holders.filter(|file| files.as_ref().is_none_or(|files| files.contains(file))).collect();
            if files.insert(left).is_empty() {
                return Ok(());
            }
        }
        let files = files.unwrap_or_default();
        scores
            .iter_mut()
            .filter(|(id, _)| files.contains(&(self.file_of)(*id)))
            .for_each(|(_, score)| *score += TIER / 2.0);
        Ok(())
    }

    /// A slip can make another real word, as "moter" is in Norwegian.
    fn doubting_each_word(&mut self, query: &mut Query) -> Result<Scores> {
        for index in 0..query.wishes.len() {
            let wish = &mut query.wishes[index];
            if wish.instead.is_empty() && wish.word.as_ref().is_some_and(|word| word.text.len() > 4) {
                self.mend(wish, 1, 0)?;
                let scores = self.having_all(query)?;
                if !scores.is_empty() {
                    return Ok(scores);
                }
                query.wishes[index].instead.clear();
            }
        }
        Ok(Vec::new())
    }

    /// Takes the first of so many groups of guesses that has any in these files.
    fn mend(&mut self, wish: &mut Wish, groups: usize, least_holders: u64) -> Result<()> {
        let Some(word) = &wish.word else { return Ok(()) };
        for group in 0..groups {
            for (guess, holders) in guesses(self.clauses.searcher, &folded(&word.text), group)? {
                let is_wanted = holders >= least_holders && wish.instead.len() < MOST_GUESSES;
                if is_wanted && self.exists(self.clauses.exactly(&guess))? {
                    wish.instead.push(guess);
                }
            }
            if !wish.instead.is_empty() {
                break;
            }
        }
        Ok(())
    }

    fn having_all(&mut self, query: &Query) -> Result<Scores> {
        let part = |wish| Ok((occurrence(wish), self.clauses.loosely(wish)?));
        let parts = query.wishes.iter().map(part).collect::<Result<_>>()?;
        self.scores(parts, TIER)
    }

    fn having_some(&mut self, query: &Query) -> Result<Scores> {
        let (mut parts, mut some) = (Vec::new(), Vec::new());
        for wish in &query.wishes {
            let clause = self.clauses.loosely(wish)?;
            match wish.need {
                Need::Always => parts.push((Occur::Must, clause)),
                Need::IfPossible => some.push(clause),
                Need::Never => parts.push((Occur::Should, clause)),
            }
        }
        parts.push((Occur::Must, any(some)));
        self.scores(parts, 0.0)
    }

    fn scores(&self, mut parts: Vec<(Occur, Clause)>, tier: f32) -> Result<Scores> {
        parts.extend(self.filter.iter().map(|filter| (Occur::Must, filter.box_clone())));
        let (searcher, query): (_, Clause) = (self.clauses.searcher, Box::new(BooleanQuery::new(parts)));
        let weight =
            query.weight(EnableScoring::enabled_from_statistics_provider(&self.clauses, searcher))?;
        let mut scores = Scores::new();
        for segment in searcher.segment_readers() {
            let ids = segment.fast_fields().i64("id")?;
            weight.for_each(segment, &mut |passage, score| {
                scores.extend(
                    ids.first(passage).filter(|_| !segment.is_deleted(passage)).map(|id| (id, tier + score)),
                );
            })?;
        }
        Ok(scores)
    }

    /// The index's words include those of removed passages, and of files that this search is not about.
    fn exists(&self, clause: Clause) -> Result<bool> {
        let searcher = self.clauses.searcher;
        let weight = all(self.filter.iter().map(|filter| filter.box_clone()).chain([clause]).collect())
            .weight(EnableScoring::disabled_from_searcher(searcher))?;
        for segment in searcher.segment_readers() {
            let mut passages = weight.scorer(segment, 1.0)?;
            while passages.doc() != TERMINATED {
                if !segment.is_deleted(passages.doc()) {
                    return Ok(true);
                }
                passages.advance();
            }
        }
        Ok(false)
    }
}
