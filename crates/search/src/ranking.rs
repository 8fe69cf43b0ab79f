//! Puts the matches of all wordings in one order.

use std::cmp::Reverse;
use std::collections::{BinaryHeap, HashMap, HashSet};
use std::ops::RangeInclusive;
use std::path::PathBuf;

use tantivy::{Result, Searcher};

use crate::matching::{Matching, Scores, TIER, best_first};
use crate::query::{Need, Query, Wish};

/// The usual constant of reciprocal rank fusion.
const FUSION: f32 = 60.0;

pub struct Asked<'a> {
    pub wordings: &'a [&'a str],
    /// The last word may be unfinished.
    pub is_typing: bool,
    /// Tells which passages are of one file.
    pub file_of: fn(i64) -> i64,
    /// If more passages than this have the words as typed, those that would rank below them all are not looked for.
    pub enough: usize,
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
    /// It had enough, so there may be lesser matches besides.
    pub is_cut: bool,
    /// Some wording was too long, and only its start was looked for.
    pub is_shortened: bool,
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

pub(crate) fn rank(searcher: &Searcher, asked: &Asked, filter: &Filter) -> Result<Ranked> {
    let (mut ranked, mut lists) = (Ranked::default(), Vec::new());
    for wording in asked.wordings {
        let mut matching = Matching::new(searcher, filter, asked.file_of)?;
        let mut query = Query::parse(wording, asked.is_typing);
        ranked.is_shortened |= query.is_shortened;
        // Merging needs the whole of each list.
        let enough = if asked.wordings.len() == 1 { asked.enough } else { usize::MAX };
        let mut scores = matching.as_typed(&mut query)?;
        ranked.is_cut = scores.len() > enough;
        query.in_order.iter().try_for_each(|phrase| matching.favour_order(phrase, &mut scores, enough))?;
        if ranked.is_cut {
            query.wishes.iter_mut().for_each(|wish| wish.stems.clear());
        } else {
            let typed: HashSet<i64> = scores.iter().map(|(id, _)| *id).collect();
            scores
                .extend(matching.in_any_form(&mut query)?.into_iter().filter(|(id, _)| !typed.contains(id)));
        }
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
        scores.sort_unstable_by(best_first);
        for (place, (id, score)) in scores.into_iter().enumerate() {
            let (is_whole, sum) = fused.entry(id).or_default();
            *is_whole |= score >= TIER;
            *sum += 1.0 / (FUSION + place as f32);
        }
    }
    fused.into_iter().map(|(id, (is_whole, sum))| (id, if is_whole { sum } else { sum / 1e9 })).collect()
}
