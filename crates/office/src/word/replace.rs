//! Replaces text in a Word file.

use std::collections::{BTreeMap, HashSet};

use roxmltree::{Node, NodeId};

use super::runs::Tracker;
use super::{Document, change_stories, is_locked, property};
use crate::Result;
use crate::text::{self, Paragraph, Pattern, Replacement, Story, Tally, drawing, is_spare_copy};
use crate::xml::{self, Splices};

impl Document<'_, '_> {
    pub(super) fn replace(&mut self, old: &str, new: &str, all: bool) -> Result<Vec<String>> {
        let Self { package, sieve, prose, stories, tracker, .. } = self;
        let pattern = Pattern::new("oldText", old)?;
        let mut graphics = drawing::graphics(package, stories);
        let mut others: Vec<Story> = Story::each(package.related_to_main("comments"), "comments").collect();
        if tracker.is_on() {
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
                let changed = replace_in(story, root, &replacement, tally, tracker, splices);
                side_effects.handle(root, &changed, splices);
                Ok(())
            })
        })?;
        Ok(tally.replaced(all)?.into_iter().chain(side_effects.notes()).collect())
    }
}

/// Returns the pieces that changed.
fn replace_in<'a, 'i>(
    story: &Story,
    root: Node<'a, 'i>,
    replacement: &Replacement,
    tally: &mut Tally,
    tracker: &mut Tracker,
    splices: &mut Splices,
) -> Vec<Node<'a, 'i>> {
    let mut changed = Vec::new();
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
            if !tracker.is_on() {
                splices.remove(paragraph.node);
                continue;
            }
            mark_deleted(paragraph.node, &tracker.mark("del", ""), splices);
        }
        for (piece, segments) in replacement.share_out(&paragraph, &matches) {
            tracker.rewrite(piece, &segments, splices);
            changed.push(piece);
        }
    }
    changed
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

/// Text that Word fills in by itself, and might put back.
#[derive(Default)]
struct SideEffects {
    unbound: bool,
    in_field: bool,
}

impl SideEffects {
    fn handle(&mut self, root: Node, changed: &[Node], splices: &mut Splices) {
        if changed.is_empty() {
            return;
        }
        let controls = changed.iter().filter_map(|piece| xml::child(xml::enclosing(*piece, "sdt")?, "sdtPr"));
        let controls: BTreeMap<usize, Node> =
            controls.map(|control| (control.range().start, control)).collect();
        for setting in controls.values().flat_map(|control| control.children()) {
            if matches!(xml::name(setting), "dataBinding" | "showingPlcHdr") {
                self.unbound |= xml::name(setting) == "dataBinding";
                splices.remove(setting);
            }
        }
        let computed = field_results(root);
        self.in_field |= changed.iter().any(|piece| computed.contains(&piece.id()));
    }

    fn notes(&self) -> impl Iterator<Item = String> {
        let notes = [
            (
                self.unbound,
                "Some of the text was linked to a document property. The link was removed, or Word would have put the old text back.",
            ),
            (
                self.in_field,
                "Some of the text is the result of a field, such as a date or a table of contents, which Word may fill in again.",
            ),
        ];
        notes.into_iter().filter(|(applies, _)| *applies).map(|(_, note)| note.to_owned())
    }
}

/// The text elements that show the result of a field other than a link or a form's blank.
fn field_results(root: Node) -> HashSet<NodeId> {
    let computes = |code: &str| !code.contains("HYPERLINK") && !code.contains("FORMTEXT");
    let (mut open, mut results) = (Vec::<String>::new(), HashSet::new());
    for node in root.descendants() {
        match (xml::name(node), xml::attribute(node, "fldCharType"), open.last_mut()) {
            ("fldChar", Some("begin"), _) => open.push(String::new()),
            ("fldChar", Some("end"), _) => drop(open.pop()),
            ("instrText", _, Some(code)) => code.push_str(node.text().unwrap_or_default()),
            ("fldSimple", ..) if xml::attribute(node, "instr").is_some_and(computes) => {
                results.extend(xml::elements(node, "t").map(|text| text.id()));
            }
            ("t", ..) => results.extend(open.iter().any(|code| computes(code)).then_some(node.id())),
            _ => {}
        }
    }
    results
}
