//! Copies or moves lines between files by landmarks, so that they never pass through the model.

use std::ops::Range;

use porchlight_sandbox::Link;

use crate::edit::{Draft, Revision};
use crate::text::pattern::Pattern;
use crate::text::{Plain, line_end, matching};
use crate::{Call, Error, Result};
use porchlight_api::{Act, Effect};

pub struct Paste {
    pub source: String,
    pub start: String,
    pub end: Option<String>,
    pub line_count: Option<usize>,
    pub target: String,
    pub marker: String,
    pub position: Position,
    pub cut: bool,
    /// Every landmark is a regular expression.
    pub regex: bool,
}

pub enum Position {
    Before,
    After,
    /// In place of this text, looked for from the marker's line on, or else of the marker itself.
    Replace(Option<String>),
}

pub struct Pasted {
    /// For each paste, the first and last source line that it took.
    pub lines: Vec<(usize, usize)>,
    pub diff: String,
}

impl Call {
    /// Makes each paste in turn, all or none.
    pub fn paste(&self, pastes: &[Paste], dry_run: bool) -> Result<Pasted> {
        let first = pastes.first().ok_or_else(|| {
            Error::invalid("There is nothing to do. Give `source` and `target`, or `operations`.")
        })?;
        self.attempt(Effect::new(Act::Edit, &first.target), |_| {
            let (revisions, lines) = self.revise(dry_run, || {
                let mut drafts = Vec::new();
                let make = |(index, paste)| {
                    self.paste_one(paste, &mut drafts).map_err(|error| match pastes.len() {
                        1 => error,
                        all => Error {
                            message: format!("Operation {} of {all}: {}", index + 1, error.message),
                            ..error
                        },
                    })
                };
                let lines = pastes.iter().enumerate().map(make).collect::<Result<_>>()?;
                Ok((
                    drafts.into_iter().filter(Draft::is_changed).map(Draft::finish).collect::<Result<_>>()?,
                    lines,
                ))
            })?;
            let sources = pastes.iter().filter_map(|paste| self.resolve(&paste.source, Link::Follow).ok());
            let only_read = sources
                .filter(|source| !revisions.iter().any(|revision| revision.place.path() == source.path()));
            only_read.for_each(|source| self.note(Effect::new(Act::Read, source.path())));
            Ok(Pasted { lines, diff: revisions.iter().map(Revision::diff).collect() })
        })
    }

    fn paste_one(&self, paste: &Paste, drafts: &mut Vec<Draft>) -> Result<(usize, usize)> {
        self.check()?;
        // The target comes first, so that it is written before anything is cut.
        let target = self.draft_index(&paste.target, drafts)?;
        let source = self.draft_index(&paste.source, drafts)?;
        // While lines move within a file, its last line has an end like any other.
        let text = &mut drafts[source].file.text;
        let lent_end =
            (paste.cut && source == target && !text.ends_with(['\n', '\r'])).then(|| line_end(text));
        text.extend(lent_end);
        let (from, into) = (Plain::of(&drafts[source].file.text), Plain::of(&drafts[target].file.text));
        let taken = paste.lines_to_take(&from)?;
        let (spot, text) =
            paste.insertion(&into, &from.text[taken.clone()], (source == target).then_some(&taken))?;
        let mut changes = vec![(spot.clone(), text.as_str())];
        if paste.cut && source == target {
            if spot.start < taken.end && taken.start < spot.end {
                return Err(Error::invalid(
                    "target.marker is inside the lines being cut, so nothing was written. Choose a marker outside them.",
                ));
            }
            changes.push((taken.clone(), ""));
            changes.sort_by_key(|(range, _)| (range.start, range.end));
        } else if paste.cut {
            drafts[source].file.text = from.spliced(&[(taken.clone(), "")]);
        }
        let pasted = into.spliced(&changes);
        let without_lent_end = lent_end.and_then(|end| pasted.strip_suffix(end)).map(str::to_owned);
        drafts[target].file.text = without_lent_end.unwrap_or(pasted);
        Ok((from.line_at(taken.start), from.line_at(taken.end.saturating_sub(1).max(taken.start))))
    }

    /// One draft for each file, however it is spelled or linked.
    fn draft_index(&self, path: &str, drafts: &mut Vec<Draft>) -> Result<usize> {
        let place = self.resolve(path, Link::Follow)?;
        if let Some(index) = drafts.iter().position(|draft| draft.place.is_same_file(&place)) {
            return Ok(index);
        }
        drafts.push(self.draft(place)?);
        Ok(drafts.len() - 1)
    }
}

impl Paste {
    /// Whole lines, from the first that has the start pattern.
    fn lines_to_take(&self, plain: &Plain) -> Result<Range<usize>> {
        let text = &plain.text;
        let start = self.find(plain, &self.start, 0, "source.start_pattern", &self.source)?.swap_remove(0);
        let first = line_start(text, start.start);
        let end = match (&self.end, self.line_count) {
            (Some(end), _) => {
                // An end that the start opens with, such as a code fence or `## `, means the next one.
                let from = if self.start.starts_with(end) { start.end } else { start.start };
                line_stop(text, &self.find(plain, end, from, "source.end_pattern", &self.source)?[0])
                    .max(line_stop(text, &start))
            }
            (None, Some(0)) => return Err(Error::invalid("source.line_count is 0. Give 1 or more.")),
            (None, Some(count)) => {
                first + text[first..].split_inclusive('\n').take(count).map(str::len).sum::<usize>()
            }
            (None, None) => line_stop(text, &start),
        };
        Ok(first..end)
    }

    /// What to replace in the target, and with what. `taken` is set where it is also the source.
    fn insertion(
        &self,
        plain: &Plain,
        lines: &str,
        taken: Option<&Range<usize>>,
    ) -> Result<(Range<usize>, String)> {
        let text = &plain.text;
        let mut markers = self.find(plain, &self.marker, 0, "target.marker", &self.target)?;
        if markers.len() > 1 {
            let outside: Vec<_> = markers
                .iter()
                .filter(|found| taken.is_none_or(|taken| !taken.contains(&found.start)))
                .cloned()
                .collect();
            if outside.len() != 1 {
                let what = format!("target.marker is in {}", self.target);
                return Err(matching::several_matches(
                    plain,
                    &markers,
                    &what,
                    "Give a longer marker that is there only once.",
                ));
            }
            markers = outside;
        }
        let marker = markers.swap_remove(0);
        let bare = lines.strip_suffix('\n').unwrap_or(lines);
        let at = |offset| offset..offset;
        Ok(match &self.position {
            Position::Before => (at(line_start(text, marker.start)), format!("{bare}\n")),
            Position::After => match line_stop(text, &marker) {
                stop if text[..stop].ends_with('\n') => (at(stop), format!("{bare}\n")),
                stop => (at(stop), format!("\n{bare}")),
            },
            Position::Replace(pattern) => {
                let find = |pattern| {
                    self.find(
                        plain,
                        pattern,
                        line_start(text, marker.start),
                        "target.replace_pattern",
                        &self.target,
                    )
                };
                let replaced = pattern
                    .as_deref()
                    .map(find)
                    .transpose()?
                    .map_or(marker, |mut found| found.swap_remove(0));
                let line_end = if text[replaced.clone()].ends_with('\n') { "\n" } else { "" };
                (replaced, format!("{bare}{line_end}"))
            }
        })
    }

    /// Every match from `from` on: at least one.
    fn find(
        &self,
        plain: &Plain,
        landmark: &str,
        from: usize,
        argument: &str,
        file: &str,
    ) -> Result<Vec<Range<usize>>> {
        if landmark.is_empty() {
            return Err(Error::invalid(format!("{argument} is empty. Give some text from {file}.")));
        }
        let landmark = landmark.replace("\r\n", "\n");
        let search = |pattern: Pattern| {
            Ok::<Vec<_>, Error>(
                pattern.find_all(&plain.text)?.into_iter().filter(|found| found.start >= from).collect(),
            )
        };
        let mut found = search(Pattern::new(&landmark, self.regex, true)?)?;
        if let (true, false, Some(rest)) = (found.is_empty(), self.regex, landmark.strip_prefix('^')) {
            found = search(Pattern::new(&format!("^{}", Pattern::escape(rest)), true, true)?)?;
        }
        if found.is_empty() {
            let after =
                if from > 0 { format!(" from line {} on", plain.line_at(from)) } else { String::new() };
            return Err(matching::no_match(
                plain,
                &landmark,
                &format!("{argument} not found in {file}{after}"),
            ));
        }
        Ok(found)
    }
}

fn line_start(text: &str, offset: usize) -> usize {
    text[..offset].rfind('\n').map_or(0, |feed| feed + 1)
}

/// Just past the line on which `found` ends.
fn line_stop(text: &str, found: &Range<usize>) -> usize {
    if text[found.clone()].ends_with('\n') {
        found.end
    } else {
        text[found.end..].find('\n').map_or(text.len(), |feed| found.end + feed + 1)
    }
}
