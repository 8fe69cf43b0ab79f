//! Which of a table's printed lines are one row: a cell's text may wrap, with or without rules around it.

use super::grid::{Cell, Entry, Frame};
use crate::pdf::text::{Phrase, median};

pub(super) fn rows(entries: &[Entry], frame: &Frame) -> Vec<Vec<Cell>> {
    let bands: Vec<&[Entry]> = entries.chunk_by(|_, next| next.rule_above.is_none()).collect();
    // Where most rows have a rule of their own, only figures above each other show that a rule is missing.
    let is_every_row_ruled = bands.len() >= 3
        && bands.iter().filter(|band| has_records(band)).count() * 3 <= bands.len()
        || frame.is_ruled && entries.len() < 4 * bands.len();
    let spacing = Spacing::new(entries, frame);
    let mut rows: Vec<Vec<Cell>> = Vec::new();
    let mut rules = Vec::new();
    for band in bands {
        let by_rules = is_every_row_ruled && !has_records(band)
            || frame.is_ruled && !has_records(band) && !is_list(band, frame);
        let mut start = 0;
        for end in 1..=band.len() {
            if end == band.len() || !by_rules && spacing.starts_row(&band[start..end], &band[end..]) {
                let mut row = vec![Cell::new(); frame.column_count()];
                for (span, phrase) in band[start..end].iter().flat_map(Entry::cells) {
                    row[home(span, phrase, frame)].push(phrase.clone());
                }
                if frame.is_ruled {
                    fill_across(&mut row, frame);
                }
                rows.push(row);
                rules.push(band[start].rule_above);
                start = end;
            }
        }
    }
    if frame.is_ruled {
        (0..frame.column_count()).for_each(|column| fill_merged(&mut rows, &rules, column, frame));
    }
    rows
}

/// Text that spans columns goes in the first. A figure goes where most of it stands.
fn home(span: &std::ops::Range<usize>, phrase: &Phrase, frame: &Frame) -> usize {
    let middle = phrase.area.center().x;
    let most = span.clone().find(|column| middle < frame.edges[column + 1]);
    most.filter(|_| phrase.is_figure()).unwrap_or(span.start)
}

/// The columns in which `entry` has a figure below another in `row`.
fn clashes<'a>(row: &'a [Entry], entry: &'a Entry) -> impl Iterator<Item = usize> + 'a {
    let is_whole = |phrase: &Phrase| phrase.is_figure() && !phrase.text.ends_with(['-', '–', '/', ',']);
    let has_figure = move |column: &usize| {
        let mut above = row.iter().flat_map(Entry::cells).filter(|(span, _)| span.start == *column);
        above.next().is_some_and(|(_, phrase)| is_whole(phrase))
    };
    entry.cells().filter(|(_, phrase)| phrase.is_figure()).map(|(span, _)| span.start).filter(has_figure)
}

/// A payment in and a payment out share no column of figures, and the second may have no date.
fn is_next_payment(row: &[Entry], entry: &Entry) -> bool {
    entry.line.is_payment() && row.iter().any(|above| above.line.is_payment())
}

/// Whether the lines between two rules are several rows, each with figures of its own.
fn has_records(band: &[Entry]) -> bool {
    let is_record = |at: usize| {
        let count = clashes(&band[at.saturating_sub(4)..at], &band[at]).count();
        let is_remark = band[at].line.last().text.starts_with('(');
        count >= 2 && !is_remark
            || is_next_payment(&band[at.saturating_sub(4)..at], &band[at])
            || count >= 1
                && band[at].spans[0].start == 0
                && band[at].spans.len() > 1
                && !band[at].line.first().is_lowercase()
    };
    (1..band.len()).any(is_record)
}

/// Whether most lines fill most columns, and start as entries do.
fn is_list(band: &[Entry], frame: &Frame) -> bool {
    let is_entry = |entry: &&Entry| {
        entry.spans[0].start == 0
            && entry.spans.len() * 2 > frame.column_count()
            && entry.spans.len() > 1
            && !entry.line.first().is_lowercase()
    };
    band.len() >= 4 && band.iter().filter(is_entry).count() * 3 >= band.len() * 2
}

/// How far apart a table's rows are, and how wide its columns' texts get.
struct Spacing {
    row_step: f64,
    rights: Vec<f64>,
}

impl Spacing {
    fn new(entries: &[Entry], frame: &Frame) -> Self {
        let opens = |pair: &&[Entry]| {
            pair[1].spans.len() > 1 && pair[1].spans[0].start == 0 && !pair[1].line.first().is_lowercase()
        };
        let steps: Vec<f64> = entries
            .windows(2)
            .filter(opens)
            .map(|pair| pair[1].line.baseline - pair[0].line.baseline)
            .collect();
        let usual = median(steps.iter().copied()).unwrap_or_default();
        let mut rights = vec![f64::MIN; frame.column_count()];
        for (span, phrase) in entries.iter().flat_map(Entry::cells).filter(|(span, _)| span.len() == 1) {
            rights[span.start] = rights[span.start].max(phrase.area.x1);
        }
        Self { row_step: usual, rights }
    }

    /// Whether the first of `rest` starts a new row, after the lines of `row`.
    fn starts_row(&self, row: &[Entry], rest: &[Entry]) -> bool {
        let (last, entry) = (&row[row.len() - 1], &rest[0]);
        let (step, size) = (entry.line.baseline - last.line.baseline, entry.line.size);
        let is_tight = step < 0.86 * self.row_step && step < 1.6 * size;
        if clashes(row, entry).next().is_some() {
            let is_remark = entry.spans[0].start > 0
                && entry.line.phrases.iter().all(|phrase| phrase.text.starts_with('('));
            return !(is_remark && is_tight);
        }
        if step < 0.8 * size {
            return false;
        }
        if step > 1.62 * size
            || is_next_payment(row, entry)
            || last.line.is_bold() && last.spans.len() == 1 && !entry.line.is_bold()
        {
            return true;
        }
        let (label, has_label) = (entry.line.first(), entry.spans[0].start == 0);
        let is_title = row.iter().all(|entry| entry.spans.len() == 1 && entry.spans[0].start == 0);
        let above = last.line.first();
        let is_mid_sentence = label.is_lowercase()
            || label.text.starts_with('(')
            || above.text.ends_with([',', '-', '/', '&']) && last.spans[0].start == 0;
        let was_full = last.spans[0].start == 0
            && self.rights[0] - above.area.x1 < label.first_word_width() + 0.3 * size
            && above.word_count() > 2
            && !above.text.ends_with(':');
        match (has_label, entry.spans.len()) {
            (false, _) => {
                entry.spans.len() > 1
                    && !is_tight
                    && !is_title
                    && entry.line.phrases.iter().all(|phrase| !phrase.is_lowercase())
                    && self.refills(row, entry)
            }
            (true, 1) if is_title => !(is_mid_sentence || was_full || is_tight),
            // A label under a full row is the rest of its label, the start of the next one, or a title.
            (true, 1) => !(is_mid_sentence || is_tight && !self.is_nearer_next(step, rest)),
            (true, _) if is_title => {
                !(is_mid_sentence || was_full || is_tight && label.area.x0 < above.area.x0 + 0.2 * size)
            }
            (true, _) => {
                !(is_tight
                    || is_mid_sentence
                        && row[0].line.first().text.starts_with(char::is_uppercase)
                        && !entry.line.phrases.iter().any(Phrase::is_figure))
            }
        }
    }

    /// Whether a line starts afresh in a column whose text above it had room to go on.
    fn refills(&self, row: &[Entry], entry: &Entry) -> bool {
        entry.cells().all(|(span, phrase)| {
            let above = row[row.len() - 1].cells().find(|(other, _)| other.start == span.start);
            above.is_some_and(|(_, above)| {
                above.word_count() == 1 || self.rights[span.start] - above.area.x1 > phrase.first_word_width()
            })
        })
    }

    fn is_nearer_next(&self, step: f64, rest: &[Entry]) -> bool {
        rest.get(1).is_some_and(|next| next.line.baseline - rest[0].line.baseline < 0.9 * step)
    }
}

/// Where the rules between columns stop short of a row, its cell is merged: each of the columns gets its text.
fn fill_across(row: &mut [Cell], frame: &Frame) {
    let Some(y) = row.iter().flatten().next().map(|phrase| phrase.area.center().y) else { return };
    let walls: Vec<usize> = (1..row.len()).filter(|column| frame.is_walled(*column, y)).collect();
    // From the first column on it is the row's label, which is said once.
    for (start, end) in walls.iter().zip(walls.iter().skip(1).chain([&row.len()])) {
        let mut filled = row[*start..*end].iter().filter(|cell| !cell.is_empty());
        if let (Some(text), None) = (filled.next().cloned(), filled.next())
            && !text.iter().any(Phrase::is_figure)
            && (start + 1..*end).all(|column| frame.has_wall(column))
        {
            row[*start..*end].fill(text);
        }
    }
}

/// Where the rules between rows stop short of a column, its cell is merged: each of the rows gets its text.
fn fill_merged(rows: &mut [Vec<Cell>], rules: &[Option<f64>], column: usize, frame: &Frame) {
    let is_open = |at: usize| rules[at].is_some_and(|y| !frame.is_cut(column, y));
    let mut start = 0;
    for end in (1..=rows.len()).filter(|end| *end == rules.len() || !is_open(*end)) {
        let cells: Vec<&Cell> =
            rows[start..end].iter().map(|row| &row[column]).filter(|cell| !cell.is_empty()).collect();
        let runs_on = |pair: &[&Cell]| {
            pair[0].last().is_some_and(|last| {
                pair[1][0].baseline - last.baseline < 1.5 * last.size
                    && (cells.len() < end - start || pair[1][0].is_lowercase())
            })
        };
        if end - start > 1 && cells.windows(2).all(runs_on) {
            let text: Cell = cells.into_iter().flatten().cloned().collect();
            // An amount that stood in each row would be counted several times.
            let is_amount = column > 0 && text.iter().any(Phrase::is_figure);
            for (row, index) in rows[start..end].iter_mut().zip(0..) {
                row[column] = if index == 0 || !is_amount { text.clone() } else { Cell::new() };
            }
        }
        start = end;
    }
}
