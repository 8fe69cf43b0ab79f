//! Picks the best passages that the caller may see.

use std::collections::{BTreeSet, HashMap};
use std::path::{Path, PathBuf};

use porchlight_api::SearchHit;
use porchlight_store::index::{Expression, File, Filter, Index, Match};

use super::query::{Query, snippet_parts};
use super::scanning::describe;
use super::{Found, Indexing, Position};
use crate::{Result, words};

const MOST_CANDIDATES: usize = 2000;
const MOST_PASSAGES_PER_FILE: usize = 2;

/// One way to take a query.
type Reading = fn(&Query) -> Vec<Expression>;

pub(super) struct Ranking<'a> {
    indexing: &'a Indexing<'a>,
    query: &'a Query,
    filter: &'a Filter,
    limit: usize,
    pub found: Found,
    /// The passages taken from each file so far.
    taken: HashMap<i64, Vec<i64>>,
    /// Files that matched, but have changed since they were read.
    pub stale: BTreeSet<PathBuf>,
    takes_stale: bool,
}

impl<'a> Ranking<'a> {
    pub fn new(indexing: &'a Indexing<'a>, query: &'a Query, filter: &'a Filter, limit: usize) -> Self {
        Self {
            indexing,
            query,
            filter,
            limit,
            found: Found::default(),
            taken: HashMap::new(),
            stale: BTreeSet::new(),
            takes_stale: false,
        }
    }

    pub fn taking_stale(self) -> Self {
        Self { takes_stale: true, ..self }
    }

    /// The words in order beat the words in any order. Only if no passage has them all do some count.
    pub fn run(mut self, index: &Index) -> Result<Self> {
        if self.query.is_empty() {
            return Ok(self);
        }
        for reading in [Query::words_in_order, Query::all_words] {
            if !self.found.has_more
                && self.take_best(index, reading, MOST_CANDIDATES)?
                && self.found.notes.is_empty()
            {
                self.found.notes.push(format!(
                    "Over {} match, and only that many were ranked. Add a word to narrow it down.",
                    words::count(MOST_CANDIDATES, "passage")
                ));
            }
        }
        if self.found.hits.is_empty() && self.stale.is_empty() {
            self.take_best(index, Query::single_words, MOST_CANDIDATES / 2)?;
            if !self.found.hits.is_empty() {
                self.found.notes.push("No passage has all of the words. These have some of them.".into());
            }
        }
        Ok(self)
    }

    /// Ranks passages by their summed scores for a reading's expressions. `true` if there were over `most` for one.
    fn take_best(&mut self, index: &Index, reading: Reading, most: usize) -> Result<bool> {
        let (mut scores, mut is_capped) = (HashMap::<i64, f64>::new(), false);
        for expression in &reading(self.query) {
            let candidates = index.candidates(expression, self.filter, most)?;
            is_capped |= candidates.len() == most;
            candidates.into_iter().for_each(|(id, score)| *scores.entry(id).or_default() += score);
        }
        let mut ranked: Vec<_> = scores.into_iter().collect();
        ranked.sort_by(|a, b| b.1.total_cmp(&a.1).then(a.0.cmp(&b.0)));
        for (id, _) in ranked {
            self.indexing.watch.check()?;
            let taken = self.taken.get(&Index::file_of(id)).map_or(&[][..], Vec::as_slice);
            if taken.len() >= MOST_PASSAGES_PER_FILE || taken.contains(&id) {
                continue;
            }
            let is_first = taken.is_empty();
            let Some(hit) = self.hit(index, id, reading)? else { continue };
            let is_by_name = !hit.0.snippet.iter().any(|part| part.matched);
            self.taken.entry(Index::file_of(id)).or_default().push(id);
            if is_by_name && !is_first {
                continue;
            }
            if self.found.hits.len() == self.limit {
                self.found.has_more = true;
                break;
            }
            self.found.hits.push(hit);
        }
        Ok(is_capped)
    }

    fn hit(&mut self, index: &Index, id: i64, reading: Reading) -> Result<Option<(SearchHit, Position)>> {
        let Some(found) = index.passage(id)? else { return Ok(None) };
        let query = self.query.completed_from([&found.passage.body, &found.name]);
        let Some(query) = query.filter(|_| self.may_show(&found.file)) else { return Ok(None) };
        let snippet = index.snippet(&found, &reading(&query))?;
        let Match { file, passage, .. } = found;
        Ok(snippet.map(|snippet| {
            let snippet = snippet_parts(&snippet);
            let hit = SearchHit { path: file.path, place: passage.place, modified: file.modified, snippet };
            (hit, serde_json::from_str(&passage.position).unwrap_or_default())
        }))
    }

    /// Whether the caller may read the file, and it is as it was indexed.
    fn may_show(&mut self, file: &File) -> bool {
        let Ok(Some(place)) = self.indexing.indexable(Path::new(&file.path)) else { return false };
        let now = place.stat().ok().and_then(|stat| describe(&place, &stat));
        let is_current = now.is_some_and(|now| now.stamp == file.stamp || self.takes_stale);
        if !is_current {
            self.stale.insert(PathBuf::from(&file.path));
        }
        is_current
    }
}
