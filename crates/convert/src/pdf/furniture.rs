//! Drops page numbers, and lines at a page's edge that the pages around it have in the same place.
//!
//! A repeated line stays where it first appears, because a letterhead or a bank's footer holds facts found
//! nowhere else. When in doubt a line stays: a stray page number is harmless, and a lost invoice number is not.

use super::sheet::Sheet;
use super::text::{self, Line, Phrase};

/// How many pages away a repeat is looked for. Left and right pages often differ.
pub const REACH: u32 = 2;
/// The share of a page's height, at each end, in which they can stand.
const MARGIN: f64 = 0.13;
/// Books leave more room than that below a lone page number.
const WIDE_MARGIN: f64 = 0.2;
const PAGE_WORDS: [&str; 24] = [
    "page",
    "p",
    "pg",
    "seite",
    "página",
    "pagina",
    "pág",
    "pag",
    "strona",
    "strana",
    "sida",
    "side",
    "sivu",
    "sayfa",
    "blad",
    "blatt",
    "стр",
    "страница",
    "σελίδα",
    "صفحة",
    "עמוד",
    "第",
    "页",
    "頁",
];
/// With no more words than this beside it, a number is labelled by them, as in "Invoice no. 1041".
const MAX_LABEL_WORDS: usize = 3;

/// The lines at the top and the bottom of a page that are set off from the rest.
#[derive(Default)]
pub struct Margins {
    pub top: Vec<Line>,
    pub bottom: Vec<Line>,
}

impl Margins {
    /// Takes them out of the sheet.
    pub fn take(sheet: &mut Sheet) -> Self {
        let mut lines = text::lines(std::mem::take(&mut sheet.phrases));
        let area = sheet.area;
        let count = set_off(
            &lines.iter().collect::<Vec<_>>(),
            |line| (line.area.y1 - area.y0) / area.height(),
            sheet,
        );
        let top = lines.drain(..count).collect();
        let count = set_off(
            &lines.iter().rev().collect::<Vec<_>>(),
            |line| (area.y1 - line.area.y0) / area.height(),
            sheet,
        );
        let bottom = lines.split_off(lines.len() - count);
        sheet.phrases = lines.into_iter().flat_map(|line| line.phrases).collect();
        Self { top, bottom }
    }

    fn lines(&self) -> impl Iterator<Item = &Line> {
        self.top.iter().chain(&self.bottom)
    }
}

/// How many of `lines`, which start at the edge, lie in the margin with a gap after them.
fn set_off(lines: &[&Line], depth: impl Fn(&Line) -> f64, sheet: &Sheet) -> usize {
    let is_row = |line: &Line, next: Option<&&Line>| {
        let is_boxed =
            |pair: &[Phrase]| sheet.rules.divides(pair[0].area.x1, pair[1].area.x0, line.area.center().y);
        let lines_up = |next: &&Line| {
            let shared = |phrase: &&Phrase| {
                next.phrases
                    .iter()
                    .any(|other| other.area.x0 < phrase.area.x1 && phrase.area.x0 < other.area.x1)
            };
            next.phrases.len() > 1
                && (next.baseline - line.baseline).abs() < 3.0 * line.size
                && line.phrases.iter().filter(shared).count() > 1
        };
        next.is_some_and(lines_up) && (line.phrases.len() > 2 || line.phrases.windows(2).any(is_boxed))
    };
    let mut count = 0;
    for (index, line) in lines.iter().enumerate() {
        let is_lone_number = index == 0 && line.phrases.len() == 1 && line.first().is_figure();
        if depth(line) > if is_lone_number { WIDE_MARGIN } else { MARGIN }
            || is_row(line, lines.get(index + 1))
        {
            break;
        }
        if lines
            .get(index + 1)
            .is_none_or(|next| (next.baseline - line.baseline).abs() > 1.9 * line.size.max(next.size))
        {
            count = index + 1;
        }
    }
    count
}

pub struct Neighbourhood<'a> {
    pub number: u32,
    pub page_count: u32,
    /// The number that the file says is printed on the page.
    pub label: Option<String>,
    /// The pages within [`REACH`], with their numbers.
    pub others: Vec<(u32, &'a Margins)>,
}

impl Neighbourhood<'_> {
    /// What stays of some lines in the margin.
    pub fn kept(&self, lines: &[Line]) -> Vec<Phrase> {
        let mut kept = Vec::new();
        for line in lines {
            let twins = || {
                let others = self
                    .others
                    .iter()
                    .flat_map(|(number, margins)| margins.lines().map(|twin| (*number, twin)));
                others.filter(|(_, twin)| (twin.baseline - line.baseline).abs() < 2.0)
            };
            let mut rest: Vec<&Phrase> = Vec::new();
            for (index, phrase) in line.phrases.iter().enumerate() {
                let counts = |number: i64| twins().any(|(page, twin)| self.counts_on(number, page, twin));
                let is_at_an_end = index == 0 || index + 1 == line.phrases.len();
                if !self
                    .is_page_number(phrase, line.phrases.len() == 1, |number| is_at_an_end && counts(number))
                {
                    rest.push(phrase);
                }
            }
            let is_alike = |page: u32, twin: &Line| {
                rest.iter().all(|ours| twin.phrases.iter().any(|theirs| self.repeats(ours, theirs, page)))
            };
            // Left and right pages may have a running head each, which then carries the page's number.
            let is_numbered = |twin: &Line| {
                twin.phrases.iter().zip(&line.phrases).any(|(theirs, ours)| theirs.text != ours.text)
            };
            let is_repeated = twins().any(|(page, twin)| {
                (page + 1 == self.number || page < self.number && is_numbered(twin)) && is_alike(page, twin)
            });
            // Where other pages say something else, as in "Paid" and "Overdue", each page needs its own.
            let is_in_its_place = |theirs: &Phrase| {
                rest.iter().any(|ours| ours.area.x0 < theirs.area.x1 && theirs.area.x0 < ours.area.x1)
            };
            let varies =
                twins().any(|(page, twin)| twin.phrases.iter().any(is_in_its_place) && !is_alike(page, twin));
            if rest.iter().any(|phrase| states_a_figure(phrase)) || !is_repeated || varies {
                kept.extend(rest.into_iter().cloned());
            }
        }
        kept
    }

    /// Whether a phrase says no more than "3", "- 3 -", "3 / 7" or "Page 3 of 7", and that is this page.
    fn is_page_number(&self, phrase: &Phrase, is_alone: bool, counts: impl Fn(i64) -> bool) -> bool {
        let text = phrase.text.to_lowercase();
        let bare = text.trim_matches(|c: char| "-–—[]|~ ".contains(c));
        if self.label.as_ref().is_some_and(|label| label.to_lowercase() == bare)
            && (is_alone || !phrase.is_figure())
        {
            return true;
        }
        let parts = parts(bare);
        let is_page_word = |word: &&str| PAGE_WORDS.contains(word);
        let says_page = parts.first().is_some_and(is_page_word);
        let numbers: Vec<i64> = parts.iter().filter_map(|part| part.parse().ok()).collect();
        let words = parts.iter().filter(|part| part.parse::<i64>().is_err() && !is_page_word(part)).count();
        let is_ours =
            |number: i64| number == i64::from(self.number) || self.label == Some(number.to_string());
        match numbers[..] {
            [_] if says_page => words == 0,
            [number, total] if says_page => words <= 1 && number <= total,
            [number] if bare == number.to_string() => {
                is_ours(number) && is_alone
                    || (is_ours(number) || number <= i64::from(self.page_count)) && counts(number)
            }
            [number, total] => {
                words <= 1
                    && !bare.contains(['.', ',', ':'])
                    && is_ours(number)
                    && total == i64::from(self.page_count)
            }
            _ => false,
        }
    }

    /// Whether a line of another page has the number that follows from ours.
    fn counts_on(&self, number: i64, page: u32, twin: &Line) -> bool {
        let expected = (number + i64::from(page) - i64::from(self.number)).to_string();
        twin.phrases.iter().any(|phrase| parts(&phrase.text).contains(&expected.as_str()))
    }

    /// Whether the two differ in nothing but the page's number.
    fn repeats(&self, ours: &Phrase, theirs: &Phrase, their_page: u32) -> bool {
        let (our_parts, their_parts) = (parts(&ours.text), parts(&theirs.text));
        let is_page_number = |at: usize| {
            let numbers = our_parts[at].parse::<i64>().ok().zip(their_parts[at].parse::<i64>().ok());
            let says_page = at > 0 && PAGE_WORDS.contains(&our_parts[at - 1].to_lowercase().as_str());
            let is_out_of_all = our_parts[at] == self.number.to_string()
                && our_parts[at + 1..].iter().take(2).any(|total| *total == self.page_count.to_string());
            let ends_a_title = our_parts.len() > MAX_LABEL_WORDS + 1
                && (at == 0 || at + 1 == our_parts.len())
                && (our_parts[at] == self.number.to_string() || self.label.as_deref() == Some(our_parts[at]));
            numbers
                .is_some_and(|(ours, theirs)| ours - theirs == i64::from(self.number) - i64::from(their_page))
                && (says_page || ends_a_title || is_out_of_all)
        };
        ours.text == theirs.text
            || our_parts.len() == their_parts.len()
                && (0..our_parts.len()).all(|at| our_parts[at] == their_parts[at] || is_page_number(at))
                && our_parts != their_parts
    }
}

/// An amount, or a number with a short label. Each page that has one is about it.
fn states_a_figure(phrase: &Phrase) -> bool {
    let is_serial = |part: &&str| part.len() >= 3 && part.parse::<u64>().is_ok() && !text::is_year(part);
    let parts = parts(&phrase.text);
    phrase.text.contains(['$', '€', '£', '¥'])
        || phrase.text.split(' ').any(text::has_cents)
        || phrase.word_count() <= MAX_LABEL_WORDS + 1
            && parts.iter().any(is_serial)
            && !parts.iter().any(|part| PAGE_WORDS.contains(&part.to_lowercase().as_str()))
}

/// The runs of digits and the runs of letters.
fn parts(text: &str) -> Vec<&str> {
    let mut parts = Vec::new();
    for word in text.split(|c: char| !c.is_alphanumeric()) {
        let runs = word.as_bytes().chunk_by(|a, b| a.is_ascii_digit() == b.is_ascii_digit());
        parts.extend(runs.filter_map(|run| str::from_utf8(run).ok()));
    }
    parts
}
