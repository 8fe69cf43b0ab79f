//! Parses Markdown as assistants write it, without losing any of its text.

use std::ops::Range;

use pulldown_cmark::{Event, Options, Parser, Tag, TagEnd};

use crate::{Error, Result};

/// A line shorter than this was ended on purpose, as in an address. A longer one was wrapped.
const SHORT_LINE_CHARS: usize = 60;

/// Each event, with the stretch of `text` it came from.
pub fn events(text: &str) -> Result<Vec<(Event<'_>, Range<usize>)>> {
    let options = Options::ENABLE_TABLES
        | Options::ENABLE_STRIKETHROUGH
        | Options::ENABLE_TASKLISTS
        | Options::ENABLE_FOOTNOTES;
    let (mut events, mut cell_end) = (Vec::new(), 0);
    // For each open list that has numbers, the last one.
    let mut numbers: Vec<Option<Option<u64>>> = Vec::new();
    for (event, range) in Parser::new_ext(text, options).into_offset_iter() {
        let is_product = || {
            text[range.start..].starts_with('*')
                && text[..range.start].ends_with(|c: char| c.is_ascii_digit())
        };
        match event {
            Event::Start(Tag::List(first)) => numbers.push(first.map(|_| None)),
            Event::End(TagEnd::List(_)) => drop(numbers.pop()),
            // A list that skips a number must not be counted anew. One that repeats it leaves the counting to us.
            Event::Start(Tag::Item) => {
                let own: Option<u64> = text[range.clone()]
                    .trim_start()
                    .split(['.', ')'])
                    .next()
                    .and_then(|number| number.parse().ok());
                if let Some((Some(last), own)) = numbers.last_mut().zip(own)
                    && last.replace(own).is_some_and(|last| own != last && own != last + 1)
                {
                    let parted = [Event::End(TagEnd::List(true)), Event::Start(Tag::List(Some(own)))];
                    events.extend(parted.map(|event| (event, range.start..range.start)));
                }
            }
            _ => {}
        }
        let event = match event {
            Event::End(TagEnd::TableCell) => {
                cell_end = range.end;
                event
            }
            // The parser drops the cells that the header has no column for.
            Event::End(TagEnd::TableRow) if text.get(cell_end..range.end).is_some_and(has_text) => {
                let line = text[..range.start].matches('\n').count() + 1;
                return Err(Error::invalid(format!(
                    r"Line {line} has more cells than its table's header. Add a column, or write a | inside a cell as \|."
                )));
            }
            // 2*3*4 is arithmetic.
            Event::Start(Tag::Emphasis) | Event::End(TagEnd::Emphasis) if is_product() => {
                Event::Text("*".into())
            }
            Event::SoftBreak if is_deliberate(text, &range) => Event::HardBreak,
            Event::InlineHtml(tag) if matches!(&*tag.to_lowercase(), "<br>" | "<br/>" | "<br />") => {
                Event::HardBreak
            }
            other => other,
        };
        events.push((event, range));
    }
    Ok(events)
}

fn has_text(rest_of_row: &str) -> bool {
    rest_of_row.contains(|c: char| c != '|' && !c.is_whitespace())
}

fn is_deliberate(text: &str, line_end: &Range<usize>) -> bool {
    let line = text[..line_end.start].rsplit('\n').next().unwrap_or_default();
    let next = text[line_end.end..].trim_start_matches([' ', '>']);
    line.chars().count() < SHORT_LINE_CHARS && !next.starts_with(char::is_lowercase) || next.starts_with("**")
}

/// The text of an event, for places without formatting.
pub fn plain<'e>(event: &'e Event) -> &'e str {
    match event {
        Event::Text(text) | Event::Code(text) | Event::InlineHtml(text) | Event::Html(text) => text,
        Event::SoftBreak => " ",
        Event::HardBreak => "\n",
        _ => "",
    }
}

/// Whether a link may be made clickable. Other schemes can start programs.
pub fn is_web_link(url: &str) -> bool {
    url.split_once(':')
        .is_some_and(|(scheme, _)| matches!(&*scheme.to_lowercase(), "http" | "https" | "mailto" | "tel"))
}
