//! Inserts table rows that look like their neighbours.

use roxmltree::Node;

use super::paragraphs::paragraph_like;
use super::runs::{REVISIONS, Tracker, wrapped};
use super::{Document, change_stories, is_locked, property, value};
use crate::text::{Paragraph, Pattern, Tally, is_spare_copy};
use crate::{Error, Result, counted, xml};

impl Document<'_, '_> {
    pub(super) fn insert_row(&mut self, after: &str, texts: &[String]) -> Result<Vec<String>> {
        let Self { package, sieve, prose, stories, tracker, .. } = self;
        let after = closed_up(after.trim().trim_matches('|'));
        let mut misfit = None;
        let tally = Tally::of(Pattern::new("after", &after)?, sieve, |tally| {
            change_stories(package, prose, stories, tally.needle, |story, root, splices| {
                for anchor in xml::elements(root, "tr") {
                    let text = row_text(anchor);
                    let matches = tally.search(&text);
                    if matches.is_empty() {
                        continue;
                    }
                    if is_locked(anchor) {
                        tally.leave_count("locked content controls", 1);
                        continue;
                    }
                    if !is_spare_copy(anchor) {
                        tally.count(&story.label, &text, &matches[..1]);
                    }
                    match row_after(anchor, texts, tracker) {
                        Ok(row) => splices.insert(anchor.range().end, row),
                        Err(error) => misfit = Some(error),
                    }
                }
                Ok(())
            })
        })?;
        let place = tally.only_place()?;
        misfit.map_or_else(|| Ok(vec![format!("Added a table row in {place}.")]), Err)
    }
}

pub(super) fn cells<'a, 'i>(row: Node<'a, 'i>) -> impl Iterator<Item = Node<'a, 'i>> {
    xml::elements(row, "tc").filter(move |cell| xml::enclosing(*cell, "tr") == Some(row))
}

fn paragraphs<'a, 'i>(cell: Node<'a, 'i>) -> impl Iterator<Item = Node<'a, 'i>> {
    xml::elements(cell, "p").filter(move |paragraph| xml::enclosing(*paragraph, "tc") == Some(cell))
}

pub(super) fn text_of(cell: Node) -> String {
    paragraphs(cell).map(|found| Paragraph::of(found).text).collect::<Vec<_>>().join("\n")
}

fn row_text(row: Node) -> String {
    closed_up(&cells(row).map(text_of).collect::<Vec<_>>().join("|"))
}

/// Lets a row be named as the Markdown shows it, however its cells are padded.
fn closed_up(row: &str) -> String {
    row.split('|').map(str::trim).collect::<Vec<_>>().join("|")
}

pub(super) fn continues_merge(cell: Node) -> bool {
    property(cell, "tcPr", "vMerge").is_some_and(|merge| value(merge) != Some("restart"))
}

fn row_after(anchor: Node, texts: &[String], tracker: &mut Tracker) -> Result<String> {
    let is_row = |node: &Node| xml::name(*node) == "tr";
    let is_header = property(anchor, "trPr", "tblHeader").is_some()
        || !anchor.prev_siblings().skip(1).any(|n| is_row(&n));
    let next = anchor.next_siblings().skip(1).find(is_row);
    // A row that goes through merged cells has to be part of them.
    let merged = next.filter(|next| cells(*next).any(continues_merge));
    let model = merged.or(next.filter(|_| is_header)).unwrap_or(anchor);

    let width = cells(model).count();
    if texts.len() > width {
        let (has, given) = (counted(width, "cell"), texts.len());
        return Err(Error::invalid(format!(
            "The table has {has} across at that row, and `row` has {given}. Give at most {width}."
        )));
    }
    let mut row = xml::child(model, "tblPrEx").map_or("", xml::source).to_owned();
    let layout = xml::children_except(xml::child(model, "trPr"), &[&REVISIONS[..], &["tblHeader"]].concat());
    row += &wrapped("trPr", &(layout + &tracker.mark("ins", "")));
    for (index, cell) in cells(model).enumerate() {
        let text = xml::storable(texts.get(index).map_or("", String::as_str));
        let mut dropped = vec!["tcPrChange", "cellIns", "cellDel", "cellMerge"];
        if merged.is_none() || !continues_merge(cell) {
            dropped.push("vMerge");
        } else if !text.is_empty() {
            let number = index + 1;
            return Err(Error::invalid(format!(
                "Cell {number} of that row is merged with the one above. Leave it empty."
            )));
        }
        let layout = wrapped("tcPr", &xml::children_except(xml::child(cell, "tcPr"), &dropped));
        row += &format!("<w:tc>{layout}{}</w:tc>", paragraph_like(paragraphs(cell).next(), &text, tracker));
    }
    Ok(format!("<w:tr>{row}</w:tr>"))
}
