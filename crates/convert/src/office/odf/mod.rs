//! Rewrites an OpenDocument file so that `anydoc` reads it rightly, and reads its headers, footers and comments.

pub mod controls;
mod styles;

use std::collections::HashMap;

use quick_xml::escape::escape;
use roxmltree::Node;
pub use styles::Styles;

use super::Margins;
use super::embedded::Embedded;
use crate::look::Look;
use crate::markdown::{Block, inline};
use crate::package::{Package, attribute, child, elements, visible_text};
use crate::rewrite::{self, Edits};

/// Elements nested deeper than this are left as they are.
const MAX_DEPTH: usize = 200;
/// What holds paragraphs, but not for `anydoc`.
const PASSED_OVER: [&str; 4] = ["table-index", "object-index", "user-index", "numbered-paragraph"];

/// What stands around the body is read first, since comments are taken out.
pub(super) fn prepare(package: &mut Package, embedded: &mut Embedded) -> Margins {
    let (mut margins, mut styles) = (Margins::default(), Styles::default());
    for part in ["styles.xml", "content.xml"] {
        let mut files = package.clone();
        package.rewrite(part, |root, edits| {
            styles.add(root);
            margins.tracks_changes |= elements(root, "changed-region").next().is_some();
            for comment in elements(root, "annotation").filter(|node| elements(*node, "p").next().is_some()) {
                let author = elements(comment, "creator").find_map(|node| node.text()).unwrap_or_default();
                margins.comments.push(Block::comment(author, "", &visible_text(comment)));
            }
            let is_title = |style: &Node| attribute(*style, "parent-style-name") == Some("Title");
            let titles =
                elements(root, "style").filter(is_title).filter_map(|style| attribute(style, "name"));
            let forms = elements(root, "forms").flat_map(|forms| forms.descendants());
            let controls = forms.filter_map(|control| Some((attribute(control, "id")?, control))).collect();
            let mut walk = Walk {
                package: &mut files,
                styles: &styles,
                embedded,
                edits,
                titles: titles.chain(["Title"]).collect(),
                controls,
            };
            let text =
                root.children().filter(|node| matches!(node.tag_name().name(), "body" | "master-styles"));
            text.for_each(|node| walk.children(node, Look::default(), 0));
        });
    }
    package.xml("styles.xml", |root| {
        for node in elements(root, "master-page").flat_map(|page| page.children()) {
            match node.tag_name().name().split('-').next() {
                Some("header") => margins.headers.push(visible_text(node)),
                Some("footer") => margins.footers.push(visible_text(node)),
                _ => {}
            }
        }
    });
    margins
}

struct Walk<'a, 'x, 'p> {
    package: &'a mut Package<'p>,
    styles: &'a Styles,
    embedded: &'a mut Embedded,
    edits: &'a mut Edits,
    /// The styles of the document's title.
    titles: Vec<&'x str>,
    controls: HashMap<&'x str, Node<'x, 'x>>,
}

impl Walk<'_, '_, '_> {
    fn children(&mut self, node: Node, look: Look, depth: usize) {
        for inner in node.children().filter(|_| depth < MAX_DEPTH) {
            match inner.text().filter(|_| inner.is_text()) {
                Some(text) => self.edits.set_text(inner, &look.apply(text)),
                None => self.element(inner, look, depth + 1),
            }
        }
    }

    fn element(&mut self, node: Node, mut look: Look, depth: usize) {
        let (range, name) = (node.range(), node.tag_name().name());
        let xml = &node.document().input_text()[range.clone()];
        let style = attribute(node, "style-name");
        let is_hidden = |node: Node| {
            attribute(node, "is-hidden") == Some("true") || attribute(node, "display") == Some("none")
        };
        look.hidden |= matches!(name, "section" | "hidden-text") && is_hidden(node);
        match name {
            "annotation" | "tracked-changes" => return self.edits.replace(range, ""),
            "forms" => return,
            "frame" if attribute(node, "class") == Some("page-number") => {
                return self.edits.replace(range, "");
            }
            "p" | "h" => {
                look = self.styles.look(style, Look { hidden: look.hidden, ..Look::default() });
                look.hidden |= child(node, "hidden-paragraph").is_some_and(is_hidden);
                self.paragraph(node, xml);
            }
            "span" => look = self.styles.look(style, look),
            "ruby-text" if node.has_children() => {
                self.edits.insert(rewrite::inside(node).start, "(");
                self.edits.insert(rewrite::inside(node).end, ")");
            }
            "fieldmark" => return self.put(node, &controls::word_field(node).shown().unwrap_or_default()),
            "content-control" if attribute(node, "showing-place-holder") == Some("true") => {
                self.edits.insert(range.start, "[Not filled in: ");
                self.edits.insert(range.end, "]");
            }
            "control" if attribute(node, "control").is_some() => {
                let control = attribute(node, "control").and_then(|id| self.controls.get(id));
                let shown = control.and_then(|control| controls::shown(*control));
                let shown = shown.unwrap_or_else(|| self.embedded.unread("a form control"));
                return self.put(node, &shown);
            }
            "frame" if let Some(cue) = self.object(node) => return self.put(node, &cue),
            "page" if self.styles.look(style, Look::default()).hidden && node.has_children() => {
                let cue =
                    self.embedded.add(vec![Block::Note("This slide is hidden in the slide show.".into())]);
                let frame = format!(
                    r#"<draw:frame presentation:class="title"><draw:text-box><text:p>{cue}</text:p></draw:text-box></draw:frame>"#
                );
                self.edits.insert(rewrite::inside(node).start, frame);
            }
            _ if PASSED_OVER.contains(&name) && node.has_children() => {
                self.edits.replace(range.start..rewrite::inside(node).start, "<text:section>");
                self.edits.replace(rewrite::inside(node).end..range.end, "</text:section>");
            }
            _ => {}
        }
        if xml.starts_with("<draw:") {
            look.hidden |= is_hidden(node);
            self.shape(node);
        }
        self.children(node, look, depth);
    }

    /// Puts text in the place of an element.
    fn put(&mut self, node: Node, text: &str) {
        let is_in = |names: &[&str]| node.ancestors().any(|outer| names.contains(&outer.tag_name().name()));
        let xml = match escape(text) {
            text if is_in(&["p", "h"]) => text.into_owned(),
            text if is_in(&["page"]) => {
                format!("<draw:frame><draw:text-box><text:p>{text}</text:p></draw:text-box></draw:frame>")
            }
            text => format!("<text:p>{text}</text:p>"),
        };
        self.edits.replace(node.range(), xml);
    }

    /// `anydoc` takes the title for a paragraph, and gives every bullet as a dash.
    fn paragraph(&mut self, node: Node, xml: &str) {
        let range = node.range();
        if xml.starts_with("<text:p ")
            && xml.ends_with("</text:p>")
            && attribute(node, "style-name").is_some_and(|style| self.titles.contains(&style))
        {
            self.edits.replace(range.start..range.start + "<text:p".len(), "<text:h");
            self.edits.replace(range.end - "</text:p>".len()..range.end, "</text:h>");
        }
        if node.has_children()
            && node.prev_sibling_element().is_none()
            && node.parent().is_some_and(|item| item.tag_name().name() == "list-item")
        {
            let lists = || node.ancestors().filter(|outer| outer.tag_name().name() == "list");
            let sign = lists()
                .find_map(|list| attribute(list, "style-name"))
                .and_then(|style| self.styles.ticking_bullet(style, lists().count()));
            sign.into_iter()
                .for_each(|sign| self.edits.insert(rewrite::inside(node).start, format!("{sign} ")));
        }
    }

    /// `anydoc` runs the text of a shape into the sentence it is anchored in, and drops what is anchored to a page.
    fn shape(&mut self, node: Node) {
        let is_in = |name| node.ancestors().any(|outer| outer.tag_name().name() == name);
        if node.parent().is_some_and(|parent| parent.tag_name().name() == "text") {
            self.edits.insert(node.range().start, "<text:p>");
            self.edits.insert(node.range().end, "</text:p>");
        }
        let texts = || node.children().filter(|child| matches!(child.tag_name().name(), "p" | "list"));
        if let Some((first, last)) = texts()
            .next()
            .zip(texts().next_back())
            .filter(|_| node.tag_name().name() != "text-box" && !is_in("page"))
        {
            self.edits.insert(first.range().start, "<draw:frame><draw:text-box>");
            self.edits.insert(last.range().end, "</draw:text-box></draw:frame>");
        }
    }

    /// The cue for a frame's chart or embedded document. `anydoc` reads formulas itself.
    fn object(&mut self, frame: Node) -> Option<String> {
        let object = child(frame, "object").or(child(frame, "object-ole"))?;
        let path = attribute(object, "href")?.trim_start_matches("./").trim_end_matches('/');
        let read = |root: Node| (root.tag_name().name() != "math").then(|| object_blocks(root));
        Some(match self.package.xml(&format!("{path}/content.xml"), read) {
            Some(blocks) => self.embedded.add(blocks?),
            None => self.embedded.object("", self.package.bytes(path).as_deref()),
        })
    }
}

/// The text and tables of a chart, sheet or text that is kept in a folder of the file.
fn object_blocks(root: Node) -> Vec<Block> {
    const MAX_REPEATS: usize = 50;
    let what = if elements(root, "chart").next().is_some() { "a chart" } else { "an embedded object" };
    let text = |node: Node| {
        inline::text(
            &node
                .children()
                .filter(|inner| inner.tag_name().name() == "p")
                .map(visible_text)
                .collect::<Vec<_>>()
                .join("\n"),
        )
        .into_owned()
    };
    let row = |row: Node| {
        let repeats = |cell: Node| {
            attribute(cell, "number-columns-repeated")
                .and_then(|count| count.parse().ok())
                .unwrap_or(1)
                .min(MAX_REPEATS)
        };
        row.children().filter(Node::is_element).flat_map(|cell| vec![text(cell); repeats(cell)]).collect()
    };
    let is_outside_tables =
        |node: &Node| node.ancestors().skip(1).all(|outer| outer.tag_name().name() != "table");
    let content = elements(root, "body").flat_map(|body| body.descendants()).filter_map(|node| {
        match node.tag_name().name() {
            "table" if is_outside_tables(&node) => {
                Some(Block::Table(elements(node, "table-row").map(row).collect()))
            }
            "p" | "h" if is_outside_tables(&node) => {
                Some(Block::Paragraph(inline::text(&visible_text(node)).into_owned()))
            }
            _ => None,
        }
    });
    vec![Block::Note(format!("Here is {what}, which holds this:")), Block::Quote(content.collect())]
}
