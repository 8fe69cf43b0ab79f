//! The arguments that choose part of a document.

use porchlight_engine::convert::Selection;
use porchlight_engine::{Error, Result};

pub(crate) fn selection(
    pages: Option<&str>,
    sheet: Option<String>,
    range: Option<String>,
    raw: bool,
) -> Result<Selection> {
    match (pages, sheet.is_some() || range.is_some() || raw) {
        (Some(_), true) => {
            Err(Error::invalid("`pages` cannot go with `sheet`, `range` or `formulas`. Give one kind."))
        }
        (Some(pages), false) => {
            pages.split(',').map(page_range).collect::<Option<_>>().map(Selection::Pages).ok_or_else(|| {
                Error::invalid(
                    "`pages` is not a list of pages. Write it like \"3\", \"1-5\", \"7-\" or \"1,4-6\".",
                )
            })
        }
        (None, true) => Ok(Selection::Cells { sheet, range, raw }),
        (None, false) => Ok(Selection::Whole),
    }
}

fn page_range(text: &str) -> Option<(u32, u32)> {
    let (first, last) = text.split_once(['-', '–']).unwrap_or((text, text));
    let first = first.trim().parse().ok()?;
    Some((first, if last.trim().is_empty() { u32::MAX } else { last.trim().parse().ok()? }))
        .filter(|&(first, last)| first <= last)
}

/// The chosen pages from `first` on, as an argument.
pub(crate) fn pages_from(selection: &Selection, first: u32) -> String {
    let Selection::Pages(ranges) = selection else { return first.to_string() };
    let rest = ranges.iter().skip_while(|range| !(range.0..=range.1).contains(&first)).enumerate();
    let written = rest.map(|(index, &(start, end))| {
        format!(
            "{}-{}",
            if index == 0 { first } else { start },
            if end == u32::MAX { String::new() } else { end.to_string() }
        )
    });
    written.collect::<Vec<_>>().join(",")
}
