//! Replaces text in a Word file.

use std::collections::HashSet;

use roxmltree::Node;

use super::fields::Field;
use super::links::{self, Changes};
use super::runs::{TRACKED_FOR_CREDIT, Tracker};
use super::{Document, change_stories, is_locked, property};
use crate::Result;
use crate::text::{self, Paragraph, Pattern, Replacement, Story, Tally, drawing, is_spare_copy};
use crate::xml::{self, Splices};

impl Document<'_, '_> {
    pub(super) fn replace(&mut self, old: &str, new: &str, all: bool) -> Result<Vec<String>> {
        let Self { package, sieve, prose, stories, comments, tracker, .. } = self;
        let pattern = Pattern::new("oldText", old)?;
        let mut graphics = drawing::graphics(package, stories);
        let mut others: Vec<Story> = Story::each(Vec::from_iter(comments.clone()), "comments").collect();
        if tracker.is_on {
            // Word cannot track a change in these.
            others.append(&mut graphics);
        }

        let mut side_effects = SideEffects::default();
        let tally = Tally::of(pattern, sieve, |tally| {
            // Counted first, or the text that this edit marks as deleted would be among them.
            text::count_unreached(package, prose, stories, &others, tally)?;
            text::count_unreached(package, prose, &graphics, &[], tally)?;
            let replacement = Replacement::new(&tally.pattern, new)?;
            drawing::replace(package, prose, &graphics, &replacement, tally)?;
            change_stories(package, prose, stories, tally.needle, |story, root, splices| {
                replace_in(story, root, &replacement, tally, tracker, &mut side_effects, splices);
                Ok(())
            })
        })?;
        Ok(tally.replaced(all)?.into_iter().chain(side_effects.notes()).collect())
    }
}

fn replace_in(
    story: &Story,
    root: Node,
    replacement: &Replacement,
    tally: &mut Tally,
    tracker: &mut Tracker,
    side_effects: &mut SideEffects,
    splices: &mut Splices,
) {
    let mut changed = HashSet::new();
    for paragraph in Paragraph::all(root) {
        let (locked, matches): (Vec<_>, Vec<_>) = tally
            .search(&paragraph.text)
            .into_iter()
            .partition(|found| paragraph.pieces_in(&found.range()).iter().any(|piece| is_locked(piece.node)));
        if locked.is_empty() && matches.is_empty() {
            continue;
        }
        if !is_spare_copy(paragraph.node) {
            let in_box = xml::enclosing(paragraph.node, "txbxContent").is_some();
            tally.count(if in_box { "text boxes" } else { &story.label }, &paragraph.text, &matches);
            tally.leave_count("locked content controls", locked.len());
        }
        let is_whole =
            matches.first().is_some_and(|found| found.range().len() >= paragraph.text.trim().len());
        if replacement.is_deletion() && is_whole && is_removable(paragraph.node) {
            if !tracker.is_on {
                splices.remove(paragraph.node);
                continue;
            }
            mark_deleted(paragraph.node, &tracker.mark("del", ""), splices);
        }
        let shares = replacement.share_out(&paragraph, &matches);
        let pieces: Vec<Node> = shares.iter().map(|(piece, _)| *piece).collect();
        let in_control = |piece: &Node| xml::enclosing(*piece, "sdt").map(|control| control.id());
        side_effects.across_control |=
            matches.len() == 1 && pieces.iter().any(|piece| in_control(piece) != in_control(&pieces[0]));
        let mut changes: Changes = shares.into_iter().map(|share| (share.0.id(), share)).collect();
        side_effects.tracked |= tracker.crediting(pieces.iter().copied(), |tracker| {
            links::set_apart(&paragraph, &mut changes, tracker, &mut side_effects.links, splices);
            for (piece, segments) in paragraph.pieces.iter().filter_map(|piece| changes.get(&piece.node.id()))
            {
                tracker.rewrite(*piece, segments, splices);
            }
        });
        changed.extend(pieces.iter().map(Node::id));
    }
    if !changed.is_empty() {
        let mut results =
            Field::all(root).into_iter().filter(|field| !field.is_short()).flat_map(|field| field.result);
        side_effects.in_long_field |= results.any(|piece| changed.contains(&piece.id()));
    }
}

/// Whether a paragraph holds nothing but text, and neither ends a section nor is the last of its kind in a row.
fn is_removable(paragraph: Node) -> bool {
    let is_plain = |node: Node| match xml::name(node) {
        "r" | "hyperlink" | "t" | "tab" | "proofErr" | "lastRenderedPageBreak" | "" => true,
        "sectPr" | "ins" | "del" => false,
        _ => node.ancestors().any(|outer| matches!(xml::name(outer), "pPr" | "rPr")),
    };
    let is_paragraph = |node: Option<Node>| node.is_some_and(|node| xml::name(node) == "p");
    paragraph.descendants().skip(1).all(is_plain) && is_paragraph(paragraph.next_sibling_element())
}

fn mark_deleted(paragraph: Node, mark: &str, splices: &mut Splices) {
    let format =
        format!("<w:rPr>{mark}{}</w:rPr>", xml::children_except(property(paragraph, "pPr", "rPr"), &[]));
    match (xml::child(paragraph, "pPr"), property(paragraph, "pPr", "rPr"), paragraph.first_child()) {
        (_, Some(old), _) => splices.replace(old.range(), format),
        (Some(properties), ..) => splices.insert_before(properties, &["pPrChange"], &format),
        (.., Some(first)) => splices.insert(first.range().start, format!("<w:pPr>{format}</w:pPr>")),
        _ => {}
    }
}

/// What a replacement did besides.
#[derive(Default)]
struct SideEffects {
    links: links::Effects,
    tracked: bool,
    across_control: bool,
    in_long_field: bool,
}

impl SideEffects {
    fn notes(&self) -> impl Iterator<Item = String> {
        let notes = [
            (self.tracked, TRACKED_FOR_CREDIT),
            (
                self.across_control,
                "The change crosses the edge of a form field, so words may have moved into or out of it. Set it with `field` and `value` to be sure of what it holds.",
            ),
            (
                self.links.link_removed,
                "The old words were a link. The new ones are not, since it would lead to the old address.",
            ),
            (self.links.link_kept, "The words of a link were changed in part. It leads where it did."),
            (
                self.links.field_removed,
                "The old words were a field, such as a date or a cross-reference. The new ones are plain text, so Word will not change them back.",
            ),
            (
                self.in_long_field,
                "Some of the text is the result of a field, such as a table of contents, which Word may fill in again.",
            ),
        ];
        notes.into_iter().filter(|(applies, _)| *applies).map(|(_, note)| note.to_owned())
    }
}
