//! Scores every passage that matches.

use std::cmp::Reverse;
use std::collections::{BinaryHeap, HashMap, HashSet};
use std::ops::RangeInclusive;
use std::path::PathBuf;

use tantivy::query::{BooleanQuery, EnableScoring, Occur};
use tantivy::{DocSet, Result, Searcher, TERMINATED};

use crate::clauses::{Clause, Clauses, all, any, of_filter, scored};
use crate::query::{Need, Query, Wish};
use crate::spelling::{GROUPS_OF_GUESSES, completions, guesses};
use crate::words::folded;

/// More than any score of words. It is given for having them all, again for having them as typed, and again for their order.
const TIER: f32 = 1000.0;
/// The usual constant of reciprocal rank fusion.
const FUSION: f32 = 60.0;
const MOST_GUESSES: usize = 3;
/// A word in so few passages may be a slip there too, if one like it is so many times commoner.
const RARE: u64 = 2;
const COMMONER: u64 = 8;
/// Words of this many letters are seldom alike by chance, so there the other need not be commoner.
const LONG_WORD: usize = 8;
/// A longer query is a question. Its answer is likely to lack a word, and that shows no slip.
const MOST_KEYWORDS: usize = 3;
const FEW_PASSAGES: usize = 10;

pub struct Asked<'a> {
    pub wordings: &'a [&'a str],
    /// The last word may be unfinished.
    pub is_typing: bool,
    /// Tells which passages are of one file.
    pub file_of: fn(i64) -> i64,
}

/// Which files a question is about.
#[derive(Clone, Debug)]
pub struct Filter {
    /// Files or folders.
    pub within: Vec<PathBuf>,
    /// Empty for any.
    pub extensions: Vec<String>,
    pub modified: RangeInclusive<i64>,
}

impl Filter {
    pub fn within(within: Vec<PathBuf>) -> Self {
        Self { within, extensions: Vec::new(), modified: i64::MIN..=i64::MAX }
    }
}

#[derive(Default)]
pub struct Ranked {
    /// Scores are positive, so their bits sort as they do.
    matches: BinaryHeap<(u32, Reverse<i64>)>,
    /// The wordings of which no passage has every word.
    pub unmet: Vec<String>,
    /// Few have every word of some wording, so those with only some follow.
    pub is_widened: bool,
    pub(crate) wishes: Vec<Wish>,
}

impl Ranked {
    pub fn take_best(&mut self) -> Option<i64> {
        self.matches.pop().map(|(_, Reverse(id))| id)
    }

    /// Those not yet taken, in no order.
    pub fn rest(&self) -> impl Iterator<Item = i64> {
        self.matches.iter().map(|&(_, Reverse(id))| id)
    }
}

type Scores = Vec<(i64, f32)>;

pub(crate) fn rank(searcher: &Searcher, asked: &Asked, filter: &Filter) -> Result<Ranked> {
    let (mut ranked, mut lists) = (Ranked::default(), Vec::new());
    for wording in asked.wordings {
        let mut ranking =
            Ranking { clauses: Clauses::new(searcher), filter: of_filter(filter), file_of: asked.file_of };
        let mut query = Query::parse(wording, asked.is_typing);
        let scores = ranking.run(&mut query)?;
        let whole = scores.iter().filter(|(_, score)| *score >= TIER).count();
        ranked.unmet.extend((whole == 0).then(|| (*wording).to_owned()));
        ranked.is_widened |= whole > 0 && whole < scores.len();
        ranked
            .wishes
            .extend(query.wishes.into_iter().filter(|wish| wish.need != Need::Never).chain(query.in_order));
        lists.push(scores);
    }
    let scores = if lists.len() == 1 { lists.remove(0) } else { fused(lists) };
    ranked.matches = scores.into_iter().map(|(id, score)| (score.to_bits(), Reverse(id))).collect();
    Ok(ranked)
}

/// Scores of different wordings cannot be compared, but places can. All the words of one beat some of each.
fn fused(lists: Vec<Scores>) -> Scores {
    let mut fused = HashMap::<i64, (bool, f32)>::new();
    for mut scores in lists {
        scores.sort_unstable_by(|a, b| b.1.total_cmp(&a.1).then(a.0.cmp(&b.0)));
        for (place, (id, score)) in scores.into_iter().enumerate() {
            let (is_whole, sum) = fused.entry(id).or_default();
            *is_whole |= score >= TIER;
            *sum += 1.0 / (FUSION + place as f32);
        }
    }
    fused.into_iter().map(|(id, (is_whole, sum))| (id, if is_whole { sum } else { sum / 1e9 })).collect()
}

struct Ranking<'a> {
    clauses: Clauses<'a>,
    filter: Clause,
    file_of: fn(i64) -> i64,
}

impl Ranking<'_> {
    /// The passages that have all the words, and if need be those that have some.
    fn run(&mut self, query: &mut Query) -> Result<Scores> {
        if query.wishes.is_empty() {
            return Ok(Vec::new());
        }
        for wish in &mut query.wishes {
            if let Some(prefix) = &wish.prefix {
                wish.longer.extend(completions(self.clauses.searcher, prefix)?);
            }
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
        let mut files: HashSet<i64> = scores.iter().map(|(id, _)| (self.file_of)(*id)).collect();
        for wish in query.wishes.iter().filter(|wish| wish.need == Need::IfPossible) {
            let clause = self.clauses.loosely(wish)?;
            let holders =
                self.scores(vec![(Occur::Must, clause)])?.into_iter().map(|(id, _)| (self.file_of)(id));
            files = holders.filter(|file| files.contains(file)).collect();
        }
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
        let mut parts = Vec::new();
        for wish in &query.wishes {
            parts.push((
                if wish.need == Need::Never { Occur::Should } else { Occur::Must },
                self.clauses.loosely(wish)?,
            ));
        }
        let words = query.wishes.iter().filter(|wish| wish.word.is_some());
        let as_typed: Vec<_> = words.map(|wish| self.clauses.exactly(wish)).collect();
        let in_order = query.in_order.as_ref().map(|wish| self.clauses.exactly(wish));
        let tiers = (!as_typed.is_empty()).then(|| all(as_typed)).into_iter().chain(in_order);
        parts.extend(tiers.map(|clause| (Occur::Should, scored(clause, TIER))));
        Ok(self.scores(parts)?.into_iter().map(|(id, score)| (id, score + TIER)).collect())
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
        self.scores(parts)
    }

    fn scores(&self, mut parts: Vec<(Occur, Clause)>) -> Result<Scores> {
        parts.push((Occur::Must, self.filter.box_clone()));
        let (searcher, query): (_, Clause) = (self.clauses.searcher, Box::new(BooleanQuery::new(parts)));
        let weight =
            query.weight(EnableScoring::enabled_from_statistics_provider(&self.clauses, searcher))?;
        let mut scores = Scores::new();
        for segment in searcher.segment_readers() {
            let ids = segment.fast_fields().i64("id")?;
            weight.for_each(segment, &mut |passage, score| {
                scores.extend(
                    ids.first(passage).filter(|_| !segment.is_deleted(passage)).map(|id| (id, score)),
                );
            })?;
        }
        Ok(scores)
    }

    /// The index's words include those of removed passages, and of files that this search is not about.
    fn exists(&self, clause: Clause) -> Result<bool> {
        let searcher = self.clauses.searcher;
        let weight = all(vec![clause, self.filter.box_clone()])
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
