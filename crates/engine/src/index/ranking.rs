//! Picks the best passages that the caller may see.

use std::collections::{BTreeSet, HashMap, HashSet};
use std::path::{Path, PathBuf};

use porchlight_api::{SearchHit, SnippetPart};
use porchlight_store::index::{File, Index, Match, Ranked};

use super::scanning::describe;
use super::{Found, Indexing};
use crate::{Result, words};

const MOST_PASSAGES_PER_FILE: usize = 2;

pub(super) struct Picking<'a> {
    pub indexing: &'a Indexing<'a>,
    pub within: &'a [PathBuf],
    pub limit: usize,
    /// A file that never stops changing, such as a log, is given as it was a moment ago.
    pub takes_stale: bool,
    /// Files that matched, but have changed since they were read.
    pub stale: BTreeSet<PathBuf>,
}

impl Picking<'_> {
    pub fn pick(
        &mut self,
        index: &Index,
        mut ranked: Ranked,
        wordings: usize,
        counts: bool,
    ) -> Result<Found> {
        let (mut found, mut taken, mut stand_ins) =
            (Found::default(), HashMap::<i64, usize>::new(), Vec::new());
        let (mut finished, mut cut_short) = (BTreeSet::new(), Vec::new());
        while let Some(id) = ranked.take_best() {
            self.indexing.watch.check()?;
            let earlier = taken.get(&Index::file_of(id)).copied().unwrap_or_default();
            if finished.contains(&Index::file_of(id)) {
                continue;
            }
            let Some(Match { file, passage, name }) =
                index.passage(id)?.filter(|found| self.may_show(&found.file))
            else {
                continue;
            };
            taken.insert(Index::file_of(id), earlier + 1);
            let plain = |part: SnippetPart| SnippetPart {
                text: words::one_line(&words::clipped(&part.text, 400)),
                ..part
            };
            let snippet: Vec<_> = ranked
                .snippet(&passage.body, matches!(&*file.extension, "csv" | "tsv"))
                .into_iter()
                .map(plain)
                .collect();
            let is_by_name = !snippet.iter().any(|part| part.matched);
            let is_over = earlier >= MOST_PASSAGES_PER_FILE && self.within != [Path::new(&file.path)];
            if is_over || earlier > 0 && is_by_name {
                finished.insert(Index::file_of(id));
                cut_short.extend((!is_by_name).then_some(file.path));
                continue;
            }
            if found.hits.len() == self.limit {
                found.has_more = true;
                break;
            }
            stand_ins.extend(ranked.stand_ins(&name, &passage.body));
            let hit = SearchHit { path: file.path, place: passage.place, modified: file.modified, snippet };
            found.hits.push((hit, serde_json::from_str(&passage.position).unwrap_or_default()));
        }
        if counts {
            found.files =
                ranked.rest().map(Index::file_of).chain(taken.into_keys()).collect::<HashSet<_>>().len();
        }
        if ranked.is_shortened {
            found
                .notes
                .push("The query is too long, so only its start was searched for. Use fewer words.".into());
        }
        if !found.hits.is_empty() {
            found.notes.extend(on_spelling(stand_ins).into_iter().chain(on_unmet(&ranked, wordings)));
        }
        found.remarks = found.notes.len();
        found.cut_short = cut_short;
        Ok(found)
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

/// Only from the passages that are shown, so that it gives away no word of any other.
fn on_spelling(stand_ins: Vec<(String, String)>) -> Option<String> {
    let mut told = Vec::new();
    for (typed, meant) in stand_ins {
        let pair = format!("“{}” for “{typed}”", words::one_line(&meant));
        if !told.contains(&pair) {
            told.push(pair);
        }
    }
    (!told.is_empty()).then(|| {
        format!(
            "Also searched for {}. Put a word in quotation marks to keep it as it is.",
            words::some_of(&told, 8)
        )
    })
}

fn on_unmet(Ranked { unmet, is_widened, .. }: &Ranked, wordings: usize) -> Option<String> {
    let quoted: Vec<_> = unmet.iter().map(|wording| format!("“{}”", words::clipped(wording, 60))).collect();
    match unmet.len() {
        0 => is_widened
            .then(|| "Few passages have all of the words. They come first, and the rest have some.".into()),
        all if all == wordings => Some("No passage has all of the words. These have some of them.".into()),
        _ => Some(format!(
            "No passage has all the words of {}. Any that have some come last.",
            quoted.join(" or ")
        )),
    }
}
