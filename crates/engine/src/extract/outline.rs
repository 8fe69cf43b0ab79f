//! Tells a reader where things are in a converted document.

use porchlight_convert::{Section, SectionKind, Selection, Summary};

use crate::words;

/// What a long document holds and how to ask for each part, in about `most_bytes`.
pub(crate) fn of(summary: &Summary, most_bytes: usize) -> String {
    let of_kind = |kind| summary.outline.iter().filter(move |section: &&Section| section.kind == kind);
    let noun = if of_kind(SectionKind::Slide).next().is_some() { "slide" } else { "page" };
    let mut outline = format!("Outline of this {} file", summary.format.label());
    let lines: Vec<String> = if of_kind(SectionKind::Sheet).next().is_some() {
        outline += ". Ask for part with `sheet` and `range`.";
        of_kind(SectionKind::Sheet).map(sheet).collect()
    } else {
        outline += &summary.pages.map_or_else(
            || ". Jump to a heading with its `offset`.".to_owned(),
            |pages| format!(": {}. Ask for some with `pages`.", words::count(pages, noun)),
        );
        if !summary.complete {
            outline += " Headings of the opening pages:";
        }
        let heading = |section: &Section| {
            let place = place_at(summary, section.offset)
                .and_then(|section| section.number)
                .map_or_else(|| format!("offset {}", section.offset), |number| format!("{noun} {number}"));
            format!("{} {} ({place})", "#".repeat(section.level.into()), words::clipped(&section.label, 80))
        };
        // The deepest level that fits, so that the outline spans the whole document.
        let down_to = |level| of_kind(SectionKind::Heading).filter(move |section| section.level <= level);
        let fits = |&level: &u8| {
            down_to(level).map(|section| section.label.len().min(80) + 20).sum::<usize>() <= most_bytes
        };
        let top = of_kind(SectionKind::Heading).map(|section| section.level).min().unwrap_or(1);
        down_to((top..=6).rev().find(fits).unwrap_or(top)).map(heading).collect()
    };
    for (index, line) in lines.iter().enumerate() {
        if outline.len() + line.len() > most_bytes {
            return format!("{outline}\n…and {} more", lines.len() - index);
        }
        outline = format!("{outline}\n{line}");
    }
    outline
}

fn sheet(section: &Section) -> String {
    let size = section.size.map(|(rows, columns)| {
        format!(": {}, {}", words::count(rows, "row"), words::count(columns, "column"))
    });
    format!("{}{}", section.label, size.unwrap_or_default())
}

/// The page, slide or sheet that holds this byte of the Markdown, or else the heading above it.
pub(crate) fn place_at(summary: &Summary, offset: u64) -> Option<&Section> {
    let before = &summary.outline[..summary.outline.partition_point(|section| section.offset <= offset)];
    before.iter().rfind(|section| section.kind != SectionKind::Heading).or(before.last())
}

/// What people call a place, and whether the text there is from a scan.
pub(crate) fn place_name(summary: &Summary, section: Option<&Section>) -> Option<String> {
    let is_recognised =
        summary.recognised_pages.contains(&section.and_then(|section| section.number).unwrap_or(1));
    match section.map(label) {
        Some(place) if is_recognised => Some(format!("{place}, recognised from a scan")),
        None if is_recognised => Some("Recognised from a picture".into()),
        place => place,
    }
}

pub(crate) fn label(section: &Section) -> String {
    match section.kind {
        SectionKind::Page | SectionKind::Slide => section.label.clone(),
        SectionKind::Sheet => format!("Sheet {}", section.label),
        SectionKind::Heading => format!("Under “{}”", words::clipped(&section.label, 80)),
    }
}

/// A selection in words; `None` for the whole.
pub(crate) fn part(selection: &Selection) -> Option<String> {
    match selection {
        Selection::Whole | Selection::Opening { .. } => None,
        Selection::Revisions => Some("with tracked changes".into()),
        Selection::Pages(ranges) => {
            let range = |&(first, last): &(u32, u32)| match last {
                u32::MAX => format!("{first} on"),
                _ if first == last => first.to_string(),
                _ => format!("{first}-{last}"),
            };
            Some(format!("pages {}", ranges.iter().map(range).collect::<Vec<_>>().join(", ")))
        }
        Selection::Cells { sheet, range, raw } => {
            let parts = [
                Some(format!("sheet {}", sheet.as_deref().unwrap_or("1"))),
                range.clone(),
                raw.then(|| "with formulas".to_owned()),
            ];
            Some(parts.into_iter().flatten().collect::<Vec<_>>().join(", "))
        }
    }
}
