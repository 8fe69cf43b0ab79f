//! The headers, footers and comments of a Word file.

use std::collections::HashMap;

use roxmltree::Node;

use crate::markdown::Block;
use crate::markdown::inline::{QUOTED_CHARS, quoted};
use crate::office::Margins;
use crate::package::{Package, attribute, elements, visible_text};

pub(in crate::office) fn margins(package: &mut Package) -> Margins {
    let main = package.main_part();
    let mut texts = |kind: &str| -> Vec<String> {
        let mut parts = package.related(&main, kind);
        parts.sort();
        parts.iter().filter_map(|part| package.xml(part, visible_text)).collect()
    };
    let mut margins = Margins { headers: texts("header"), footers: texts("footer"), ..Margins::default() };
    let comments = package.related(&main, "comments");
    let passages = comments.first().and_then(|_| package.xml(&main, commented_passages)).unwrap_or_default();
    let comment = |node: Node| {
        let passage = attribute(node, "id").and_then(|id| passages.get(id)).map_or("", String::as_str);
        Block::comment(attribute(node, "author").unwrap_or_default(), &quoted(passage), &visible_text(node))
    };
    for part in comments {
        package.xml(&part, |root| margins.comments.extend(elements(root, "comment").map(comment)));
    }
    margins
}

/// The words of a document with more markup than `anydoc` accepts.
pub(in crate::office) fn plain_body(package: &mut Package) -> Option<Vec<Block>> {
    let main = package.main_part();
    let text = package.xml(&main, visible_text)?;
    let note = "This document is very large, so it is shown as plain text, without tables or footnotes.";
    Some([Block::Note(note.into())].into_iter().chain(text.lines().flat_map(Block::paragraphs)).collect())
}

/// The start of the passage each comment covers, by the comment's id.
fn commented_passages(root: Node) -> HashMap<String, String> {
    let mut passages: HashMap<String, String> = HashMap::new();
    let mut open = Vec::new();
    for node in root.descendants() {
        let text = match node.tag_name().name() {
            "commentRangeStart" => {
                open.extend(attribute(node, "id"));
                continue;
            }
            "commentRangeEnd" => {
                open.retain(|id| Some(*id) != attribute(node, "id"));
                continue;
            }
            "t" => node.text().unwrap_or_default(),
            "p" | "tab" | "br" => " ",
            _ => continue,
        };
        open.retain(|id| {
            let passage = passages.entry((*id).to_owned()).or_default();
            passage.push_str(text);
            passage.chars().count() <= 2 * QUOTED_CHARS
        });
    }
    passages
}
