//! Packs a new Word file, adding what the writer crate has no way to say.

use std::io::Cursor;

use docx_rs::Docx;
use roxmltree::Node;

use crate::word::styles::STYLESHEET;
use crate::xml::{self, Splices};
use crate::{Error, Result};

/// Holds the place of a footnote's own number. It is from a range that Unicode keeps for such use within
/// a program.
pub const NOTE_NUMBER: &str = "\u{fdd0}";

/// The writer crate puts settings in an order of its own. This is the schema's, for those in use here.
const ORDER: [(&str, &[&str]); 6] = [
    ("pPr", &["pStyle", "numPr", "spacing", "ind", "jc"]),
    ("rPr", &["rStyle", "b", "bCs", "i", "iCs", "strike", "u", "vertAlign"]),
    ("numPr", &["ilvl", "numId"]),
    ("tblPr", &["tblStyle", "tblW", "jc", "tblBorders", "tblLayout"]),
    ("sectPr", &["footerReference", "pgSz", "pgMar", "cols"]),
    ("settings", &["zoom", "defaultTabStop", "compat"]),
];

pub fn pack(docx: Docx) -> Result<Vec<u8>> {
    let (mut parts, mut bytes) = (docx.build(), Cursor::new(Vec::new()));
    let texts = [&mut parts.document, &mut parts.footnotes, &mut parts.settings, &mut parts.doc_props.core];
    for part in texts.into_iter().chain(&mut parts.footers) {
        let (text, mut splices) = (String::from_utf8_lossy(part), Splices::default());
        let document = xml::parse(&text)?;
        document.descendants().for_each(|node| amend(node, &mut splices));
        *part = splices.apply(&text)?.into_bytes();
    }
    parts.styles = STYLESHEET.into();
    parts.pack(&mut bytes).map_err(|_| Error::too_large("This document is too large to store"))?;
    Ok(bytes.into_inner())
}

fn amend(node: Node, splices: &mut Splices) {
    match xml::name(node) {
        "t" if node.text() == Some(NOTE_NUMBER) => splices.replace(node.range(), "<w:footnoteRef/>"),
        // Only a table's header is kept from splitting.
        "cantSplit" => splices.insert(node.range().end, "<w:tblHeader/>"),
        "creator" | "lastModifiedBy" => splices.remove(node),
        "gridCol" => {
            splices.replace(node.range(), xml::start_tag(node, &[("w:type", None)]) + &xml::end_tag(node))
        }
        _ if is_ordered(node) && !node.parent().is_some_and(is_ordered) => {
            splices.replace(node.range(), ordered(node))
        }
        _ => {}
    }
}

fn order_in(node: Node) -> Option<&'static [&'static str]> {
    ORDER.iter().find(|(name, _)| *name == xml::name(node)).map(|(_, order)| *order)
}

fn is_ordered(node: Node) -> bool {
    order_in(node).is_some()
}

fn ordered(node: Node) -> String {
    let Some(order) = order_in(node) else { return xml::source(node).to_owned() };
    let mut settings: Vec<Node> = node.children().collect();
    settings.sort_by_key(|setting| {
        order.iter().position(|name| *name == xml::name(*setting)).unwrap_or(order.len())
    });
    match settings.into_iter().map(ordered).collect::<String>() {
        settings if settings.is_empty() => settings,
        settings => xml::start_tag(node, &[]) + &settings + &xml::end_tag(node),
    }
}
