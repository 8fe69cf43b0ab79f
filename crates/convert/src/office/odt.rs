//! The headers, footers and comments of an OpenDocument file.

use super::Margins;
use crate::markdown::Block;
use crate::package::{Package, elements, visible_text};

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
