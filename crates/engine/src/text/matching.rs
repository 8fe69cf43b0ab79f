//! Finds a piece of text, and explains why it did not match once.

use std::ops::Range;

use super::Plain;
use super::pattern::Pattern;
use crate::{Code, Error, words};

const MOST_LINES_COMPARED: usize = 100_000;
const MOST_BYTES_COMPARED: usize = 8 << 20;
const MOST_LINES_SHOWN: usize = 12;

/// Where the `part` of `wanted` lies, for each place that `text` has `wanted`. Failing an exact match, it is looked for
/// without regard to what nobody can see: no-break spaces, accents stored apart, and spaces at the ends of lines.
///
/// With `overlapping`, a lone match is checked for a second inside it: "aa" is in "aaa" twice.
pub(crate) fn occurrences(
    text: &str,
    wanted: &str,
    part: Range<usize>,
    overlapping: bool,
) -> Vec<Range<usize>> {
    let mut starts: Vec<_> = memchr::memmem::find_iter(text.as_bytes(), wanted).collect();
    if let ([only], true) = (&starts[..], overlapping) {
        let next = text.ceil_char_boundary(only + 1);
        starts.extend(
            memchr::memmem::find(&text.as_bytes()[next..], wanted.as_bytes()).map(|start| next + start),
        );
    }
    if !starts.is_empty() {
        return starts.into_iter().map(|start| start + part.start..start + part.end).collect();
    }
    let [before, middle, after] = [&wanted[..part.start], &wanted[part.clone()], &wanted[part.end..]]
        .map(|piece| Pattern::escape(piece).replace('\n', "[ \t]*\n"));
    let Ok(alike) = regex::Regex::new(&format!("{before}({middle}){after}")) else { return Vec::new() };
    alike.captures_iter(text).filter_map(|found| Some(found.get(1)?.range())).collect()
}

/// `what` names the argument and the file: "oldText not found in a.txt".
pub(crate) fn no_match(plain: &Plain, wanted: &str, what: &str) -> Error {
    let message =
        format!("{what}. Nothing was written. Copy the text exactly, spaces included, and try again.");
    Error::new(Code::NoMatch, message).with_excerpt(nearest_miss(&plain.text, wanted))
}

pub(crate) fn several_matches(plain: &Plain, matches: &[Range<usize>], what: &str, advice: &str) -> Error {
    let lines: Vec<_> = matches.iter().take(20).map(|found| plain.line_at(found.start).to_string()).collect();
    let (times, more) =
        (words::count(matches.len(), "time"), if matches.len() > lines.len() { " and later" } else { "" });
    Error::new(
        Code::SeveralMatches,
        format!("{what} {times}, at lines {}{more}. Nothing was written. {advice}", lines.join(", ")),
    )
}

/// The lines most like `wanted`.
fn nearest_miss(text: &str, wanted: &str) -> Option<String> {
    let length: usize = text.split_inclusive('\n').take(MOST_LINES_COMPARED).map(str::len).sum();
    let compared = &text[..text.floor_char_boundary(length.min(MOST_BYTES_COMPARED))];
    let passage = porchlight_convert::nearest_passage(compared, wanted)?;
    let first = text[..passage.start].matches('\n').count();
    let lines =
        text.lines().enumerate().skip(first).take(text[passage].lines().count().min(MOST_LINES_SHOWN));
    Some(lines.fold("The nearest text is:".to_owned(), |shown, (index, line)| {
        format!("{shown}\nline {}: {}", index + 1, words::clipped(line, 300))
    }))
}
