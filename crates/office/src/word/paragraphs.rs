//! Inserts paragraphs that look like their neighbours.

use roxmltree::Node;

use super::runs::{REVISIONS, Tracker, wrapped};
use super::styles::Styles;
use super::{Document, PREFIX, is_locked, property};
use crate::blocks::Block;
use crate::text::{Look, Paragraph, Pattern, Story, Tally, is_spare_copy, longest_paragraph};
use crate::xml::{self, Splices};
use crate::{Error, Result, counted};

/// One paragraph to insert.
struct Line<'t> {
    text: &'t str,
    heading_style: Option<String>,
}

impl Document<'_, '_> {
    pub(super) fn insert_paragraphs(&mut self, after: Option<&str>, text: &str) -> Result<Vec<String>> {
        let Self { package, sieve, prose, stories, tracker, styles, .. } = self;
        let styles = match styles {
            Some(styles) => styles,
            None => styles.insert(Styles::read(package)?),
        };
        let text = xml::storable(text);
        let mut lines = Vec::new();
        for line in text.lines().filter(|line| !line.trim().is_empty()) {
            let title = line.trim_start_matches('#');
            lines.push(match (line.len() - title.len(), title.strip_prefix(' ')) {
                (level @ 1..=6, Some(text)) => {
                    Line { text, heading_style: Some(styles.heading(package, level)?) }
                }
                _ => Line { text: line, heading_style: None },
            });
        }
        if lines.is_empty() {
            return Err(Error::invalid("`paragraph` is empty. Give the text to insert."));
        }
        let added = counted(lines.len(), "paragraph");
        let model =
            |container: &_| Vec::from_iter(longest_paragraph(container, |look| is_ordinary(look, styles)));

        let Some(after) = after else {
            let end_of_body = |container: &Block<_>| {
                let is_frame = |index: &usize| matches!(&*container.children[*index].name, "body" | "sectPr");
                (0..container.children.len()).filter(is_frame).chain(model(container)).collect()
            };
            prose.splice(package, &stories[0].part, &end_of_body, |root, splices| {
                let body = xml::child(root, "body").ok_or_else(Error::damaged)?;
                splices.insert_before(body, &["sectPr"], &written(&lines, body_text(body, styles), tracker));
                splices.bind(root, PREFIX)
            })?;
            return Ok(vec![format!("Added {added} at the end.")]);
        };
        let tally = Tally::of(Pattern::new("after", after)?, sieve, |tally| {
            for story in stories.iter() {
                prose.search_with(package, &story.part, tally.needle, &model, |root, splices| {
                    insert_in(story, root, &lines, styles, tally, tracker, splices);
                    splices.bind(root, PREFIX)
                })?;
            }
            Ok(())
        })?;
        Ok(vec![format!("Added {added} in {}.", tally.only_place()?)])
    }
}

fn insert_in(
    story: &Story,
    root: Node,
    lines: &[Line],
    styles: &Styles,
    tally: &mut Tally,
    tracker: &mut Tracker,
    splices: &mut Splices,
) {
    for anchor in Paragraph::all(root) {
        let matches = tally.search(&anchor.text);
        if matches.is_empty() {
            continue;
        }
        if is_locked(anchor.node) {
            tally.leave_count("locked content controls", 1);
            continue;
        }
        let is_first = tally.is_empty();
        if !is_spare_copy(anchor.node) {
            tally.count(&story.label, &anchor.text, &matches[..1]);
        }
        // A second match fails the edit, so it is not worth writing.
        if is_first || is_spare_copy(anchor.node) {
            let model = match is_heading(&Look::of(anchor.node), styles) {
                true => anchor.node.parent().and_then(|container| body_text(container, styles)),
                false => Some(anchor.node),
            };
            splices.insert(anchor.node.range().end, written(lines, model, tracker));
        }
    }
}

fn written(lines: &[Line], model: Option<Node>, tracker: &mut Tracker) -> String {
    let in_list = model.is_some_and(|model| Look::of(model).is_list_item);
    let paragraph = |line: &Line| match &line.heading_style {
        Some(style) => {
            let (style, mark) = (xml::escape(style), wrapped("rPr", &tracker.mark("ins", "")));
            format!(
                r#"<w:p><w:pPr><w:pStyle w:val="{style}"/>{mark}</w:pPr>{}</w:p>"#,
                tracker.new_run(None, line.text)
            )
        }
        None => paragraph_like(model, if in_list { without_marker(line.text) } else { line.text }, tracker),
    };
    lines.iter().map(paragraph).collect()
}

/// A new paragraph with the layout of `model`, and the formatting of most of its text.
pub fn paragraph_like(model: Option<Node>, text: &str, tracker: &mut Tracker) -> String {
    let own = ["rPr", "sectPr", "pPrChange", "pageBreakBefore"];
    let layout = xml::children_except(model.and_then(|model| xml::child(model, "pPr")), &own);
    let mark_format = xml::children_except(model.and_then(|model| property(model, "pPr", "rPr")), &REVISIONS);
    let mark = wrapped("rPr", &(tracker.mark("ins", "") + &mark_format));
    // An empty paragraph keeps the formatting for its text in its own properties.
    let run = model.and_then(|model| main_run(model).or_else(|| xml::child(model, "pPr")));
    format!("<w:p>{}{}</w:p>", wrapped("pPr", &(layout + &mark)), tracker.new_run(run, text))
}

fn main_run<'a, 'i>(paragraph: Node<'a, 'i>) -> Option<Node<'a, 'i>> {
    let pieces = Paragraph::of(paragraph).pieces.into_iter();
    let outside_links = pieces.filter(|piece| xml::enclosing(piece.node, "hyperlink").is_none());
    outside_links.max_by_key(|piece| piece.range.len())?.node.parent()
}

/// The longest ordinary paragraph, which shows how running text is set.
fn body_text<'a, 'i>(container: Node<'a, 'i>, styles: &Styles) -> Option<Node<'a, 'i>> {
    let ordinary = xml::children(container, "p").filter(|found| is_ordinary(&Look::of(*found), styles));
    ordinary.max_by_key(|found| Paragraph::of(*found).text.len())
}

fn is_ordinary(look: &Look, styles: &Styles) -> bool {
    !look.is_list_item && !is_heading(look, styles)
}

fn is_heading(look: &Look, styles: &Styles) -> bool {
    look.style.as_ref().is_some_and(|id| styles.is_heading(id))
}

/// The list draws its own bullet or number.
fn without_marker(line: &str) -> &str {
    let is_number =
        |marker: &str| marker.strip_suffix('.').is_some_and(|digits| digits.parse::<u8>().is_ok());
    match line.split_once(' ') {
        Some((marker, text)) if matches!(marker, "-" | "*" | "•") || is_number(marker) => text,
        _ => line,
    }
}
