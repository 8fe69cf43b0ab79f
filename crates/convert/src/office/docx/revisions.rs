//! Rewrites a Word file's tracked changes as plain text that names them, such as `[Deleted by Ann, 2026-03-05: old]`.

use quick_xml::escape::escape;
use roxmltree::Node;

use crate::package::{Package, attribute, child, elements};
use crate::rewrite::{self, Edits};

/// Returns whether there are any.
pub(in crate::office) fn show_revisions(package: &mut Package) -> bool {
    let mut found = false;
    for part in super::stories(package) {
        package.rewrite(&part, |root, edits| {
            let mut story = Story {
                namespace: root.tag_name().namespace().unwrap_or_default(),
                edits,
                found: &mut found,
            };
            root.descendants().for_each(|node| story.show(node));
        });
    }
    found
}

struct Story<'a> {
    namespace: &'a str,
    edits: &'a mut Edits,
    found: &'a mut bool,
}

impl Story<'_> {
    fn show(&mut self, node: Node) {
        let outer = node.parent_element().map_or("", name);
        match (name(node), outer) {
            ("delText", _) => self.rename(node, "t"),
            ("delInstrText", _) => self.rename(node, "instrText"),
            ("ins" | "del" | "moveFrom" | "moveTo", "rPr") => self.paragraph_end(node),
            ("ins" | "del", "trPr") => self.in_first_paragraph(node, "Row"),
            ("cellIns" | "cellDel" | "cellMerge", _) => self.in_first_paragraph(node, "Cell"),
            ("ins" | "del" | "moveFrom" | "moveTo", _) if !outer.ends_with("Pr") => self.words(node),
            ("rPrChange", _) => self.formatting(node),
            ("pPrChange", _) => self.at_end(node, &format!("[Paragraph's layout {}]", signed(node))),
            ("tblPrChange", _) => self.in_first_paragraph(node, "Table's layout"),
            ("sectPrChange", _) => {
                let note = self.run(&format!("[Page layout {}]", signed(node)));
                let section =
                    node.ancestors().find(|outer| outer.parent().is_some_and(|body| name(body) == "body"));
                section.into_iter().for_each(|section| {
                    self.edits.insert(section.range().start, rewrite::element(self.namespace, "p", &note))
                });
            }
            _ => {}
        }
    }

    fn run(&mut self, text: &str) -> String {
        *self.found = true;
        rewrite::element(self.namespace, "r", &rewrite::element(self.namespace, "t", &escape(text)))
    }

    fn rename(&mut self, node: Node, name: &str) {
        self.edits.replace(
            node.range(),
            rewrite::element(self.namespace, name, &escape(node.text().unwrap_or_default())),
        );
    }

    /// Neighbours that one person made on one day read as one.
    fn words(&mut self, change: Node) {
        let is_content = |node: &Node| node.is_element() && node.has_children();
        if !is_content(&change) {
            return self.edits.replace(change.range(), "");
        }
        let continues = |other: Option<Node>| {
            other.is_some_and(|other| name(other) == name(change) && signed(other) == signed(change))
        };
        let mut opening = format!("[{}: ", signed(change));
        opening[1..2].make_ascii_uppercase();
        let opening = if continues(change.prev_siblings().skip(1).find(is_content)) {
            String::new()
        } else {
            self.run(&opening)
        };
        let closing = if continues(change.next_siblings().skip(1).find(is_content)) {
            String::new()
        } else {
            self.run("]")
        };
        let inside = rewrite::inside(change);
        self.edits.replace(change.range().start..inside.start, opening);
        self.edits.replace(inside.end..change.range().end, closing);
    }

    fn paragraph_end(&mut self, mark: Node) {
        let Some(paragraph) = mark.ancestors().nth(3).filter(|outer| name(*outer) == "p") else { return };
        let texts = || paragraph.descendants().filter(|node| matches!(name(*node), "t" | "delText"));
        let is_whole = texts().next().is_some()
            && texts().all(|text| text.ancestors().any(|outer| name(outer) == name(mark)));
        let in_changed_row = paragraph
            .ancestors()
            .filter_map(|row| child(row, "trPr"))
            .any(|row| child(row, name(mark)).is_some());
        if child(paragraph, "pPr").and_then(|layout| child(layout, "sectPr")).is_some() {
            self.at_end(mark, &format!("[Section break, with its page layout, {}]", signed(mark)));
        } else if !is_whole && !in_changed_row {
            self.at_end(mark, &format!("[Paragraph break {}]", signed(mark)));
        }
        // A paragraph that is gone stays marked so, and takes no number.
        if !(is_whole && matches!(name(mark), "del" | "moveFrom")) {
            return self.edits.replace(mark.range(), "");
        }
        child(paragraph, "pPr").into_iter().for_each(|layout| self.edits.replace(layout.range(), ""));
    }

    fn at_end(&mut self, mark: Node, note: &str) {
        let note = self.run(&format!(" {note}"));
        let paragraph = mark.ancestors().find(|outer| name(*outer) == "p");
        paragraph.into_iter().for_each(|paragraph| self.edits.insert(rewrite::inside(paragraph).end, &note));
    }

    fn in_first_paragraph(&mut self, mark: Node, what: &str) {
        let note = self.run(&format!("[{what} {}] ", signed(mark)));
        self.edits.replace(mark.range(), "");
        let Some(paragraph) = mark.ancestors().nth(2).and_then(|owner| elements(owner, "p").next()) else {
            return;
        };
        match child(paragraph, "pPr") {
            Some(layout) => self.edits.insert(layout.range().end, note),
            None if paragraph.has_children() => self.edits.insert(rewrite::inside(paragraph).start, note),
            None => self.edits.replace(paragraph.range(), rewrite::element(self.namespace, "p", &note)),
        }
    }

    fn formatting(&mut self, change: Node) {
        let Some(run) = change.ancestors().nth(2).filter(|outer| name(*outer) == "r") else { return };
        let continues = |other: Option<Node>| {
            other
                .and_then(|other| child(child(other, "rPr")?, "rPrChange"))
                .is_some_and(|other| signed(other) == signed(change))
        };
        if !continues(run.prev_sibling_element()) {
            let opening = self.run(&format!("[Formatting {}: ", signed(change)));
            self.edits.insert(run.range().start, opening);
        }
        if !continues(run.next_sibling_element()) {
            let closing = self.run("]");
            self.edits.insert(run.range().end, closing);
        }
    }
}

fn name<'a>(node: Node<'a, '_>) -> &'a str {
    node.tag_name().name()
}

/// Like "deleted by Ann, 2026-03-05".
fn signed(change: Node) -> String {
    let what = match name(change) {
        "ins" | "cellIns" => "inserted",
        "del" | "cellDel" => "deleted",
        "moveFrom" => "moved away",
        "moveTo" => "moved here",
        "cellMerge" => "merged",
        _ => "changed",
    };
    let author = attribute(change, "author").filter(|author| !author.trim().is_empty()).unwrap_or("someone");
    let day = attribute(change, "date").and_then(|date| date.get(..10)).filter(|day| *day > "1901");
    format!("{what} by {author}{}", day.map(|day| format!(", {day}")).unwrap_or_default())
}
