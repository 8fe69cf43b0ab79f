//! The headers, footers and comments of an OpenDocument file, and a copy of it that `anydoc` reads rightly.

use std::ops::Range;

use roxmltree::Node;

use super::Margins;
use crate::markdown::Block;
use crate::package::{Package, attribute, elements, visible_text};

/// `anydoc` runs comments and the text of shapes into the sentence they are anchored in, drops frames
/// that are anchored to a page and takes the title for a paragraph. `None` if there are none of these.
pub(super) fn prepare(package: &mut Package) -> Option<Vec<u8>> {
    let content = package.xml("content.xml", |root| {
        let is_title = |style: &Node| attribute(*style, "parent-style-name") == Some("Title");
        let styles = elements(root, "style").filter(is_title).filter_map(|style| attribute(style, "name"));
        let titles: Vec<&str> = styles.chain(["Title"]).collect();
        let source = root.document().input_text();
        let mut edits: Vec<_> = root.descendants().flat_map(|node| edits(node, source, &titles)).collect();
        edits.sort_by_key(|(range, _)| (range.start, range.end));
        let (mut content, mut done) = (String::new(), 0);
        for (range, text) in edits {
            // An edit inside a comment goes with the comment.
            if let Some(kept) = source.get(done..range.start) {
                content.extend([kept, text]);
                done = range.end;
            }
        }
        (done > 0).then(|| content + &source[done..])
    })??;
    package.copy(&[("content.xml", &content)])
}

fn edits(node: Node, source: &str, titles: &[&str]) -> Vec<(Range<usize>, &'static str)> {
    let (Range { start, end }, mut edits) = (node.range(), Vec::new());
    let (xml, name) = (&source[start..end], node.tag_name().name());
    if name == "annotation" {
        edits.push((start..end, ""));
    } else if xml.starts_with("<draw:") {
        if node.parent().is_some_and(|parent| parent.tag_name().name() == "text") {
            edits.extend([(start..start, "<text:p>"), (end..end, "</text:p>")]);
        }
        let texts = || node.children().filter(|child| matches!(child.tag_name().name(), "p" | "list"));
        if let Some((first, last)) = texts().next().zip(texts().next_back()).filter(|_| name != "text-box") {
            let (start, end) = (first.range().start, last.range().end);
            edits.extend([
                (start..start, "<draw:frame><draw:text-box>"),
                (end..end, "</draw:text-box></draw:frame>"),
            ]);
        }
    } else if xml.starts_with("<text:p ")
        && xml.ends_with("</text:p>")
        && attribute(node, "style-name").is_some_and(|style| titles.contains(&style))
    {
        edits.extend([
            (start..start + "<text:p".len(), "<text:h"),
            (end - "</text:p>".len()..end, "</text:h>"),
        ]);
    }
    edits
}

pub(super) fn margins(package: &mut Package) -> Margins {
    let mut margins = Margins::default();
    package.xml("styles.xml", |root| {
        for node in elements(root, "master-page").flat_map(|page| page.children()) {
            match node.tag_name().name().split('-').next() {
                Some("header") => margins.headers.push(visible_text(node)),
                Some("footer") => margins.footers.push(visible_text(node)),
                _ => {}
            }
        }
    });
    package.xml("content.xml", |root| {
        margins.tracks_changes = elements(root, "changed-region").next().is_some();
        for comment in elements(root, "annotation").filter(|node| elements(*node, "p").next().is_some()) {
            let author = elements(comment, "creator").find_map(|node| node.text()).unwrap_or_default();
            margins.comments.push(Block::comment(author, "", &visible_text(comment)));
        }
    });
    margins
}
