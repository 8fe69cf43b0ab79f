//! Packs a new Word file, adding what the writer crate has no way to say.

use std::io::{Cursor, Write};

use docx_rs::Docx;
use roxmltree::Node;
use zip::result::ZipResult;
use zip::write::SimpleFileOptions;
use zip::{CompressionMethod, ZipWriter};

use super::direction;
use crate::word::styles::STYLESHEET;
use crate::xml::{self, Splices};
use crate::{Error, Result};

/// Holds the place of a footnote's own number. It is from a range that Unicode keeps for such use within
/// a program.
pub const NOTE_NUMBER: &str = "\u{fdd0}";

/// The writer crate puts settings in an order of its own. This is the schema's, for those in use here.
const ORDER: [(&str, &[&str]); 6] = [
    ("pPr", &["pStyle", "numPr", "bidi", "spacing", "ind", "jc"]),
    ("rPr", &["rStyle", "b", "bCs", "i", "iCs", "strike", "sz", "szCs", "u", "vertAlign", "rtl"]),
    ("numPr", &["ilvl", "numId"]),
    ("tblPr", &["tblStyle", "bidiVisual", "tblW", "jc", "tblBorders", "tblLayout", "tblCellMar"]),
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
    // The writer crate calls every picture a PNG.
    let photos: Vec<_> =
        parts.media.extract_if(.., |(_, picture)| picture.starts_with(b"\xFF\xD8")).collect();
    let links = String::from_utf8_lossy(&parts.document_rels).into_owned();
    parts.document_rels = photos
        .iter()
        .fold(links, |links, (id, _)| links.replace(&format!("/{id}.png"), &format!("/{id}.jpeg")))
        .into();
    let too_large = || Error::too_large("This document is too large to store");
    parts.pack(&mut bytes).map_err(|_| too_large())?;
    with_photos(bytes, &photos).map_err(|_| too_large())
}

fn with_photos(packed: Cursor<Vec<u8>>, photos: &[(String, Vec<u8>)]) -> ZipResult<Vec<u8>> {
    let mut zip = ZipWriter::new_append(packed)?;
    for (id, photo) in photos {
        zip.start_file(
            format!("word/media/{id}.jpeg"),
            SimpleFileOptions::default().compression_method(CompressionMethod::Stored),
        )?;
        zip.write_all(photo)?;
    }
    Ok(zip.finish()?.into_inner())
}

fn amend(node: Node, splices: &mut Splices) {
    match xml::name(node) {
        "t" if node.text() == Some(NOTE_NUMBER) => splices.replace(node.range(), "<w:footnoteRef/>"),
        // Only a table's header is kept from splitting.
        "cantSplit" => splices.insert(node.range().end, "<w:tblHeader/>"),
        // The writer crate gives every picture the same one.
        "docPr" => splices.set_attribute(node, "id", &node.id().get().to_string()),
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
    let mut settings: Vec<(&str, String)> =
        node.children().map(|setting| (xml::name(setting), ordered(setting))).collect();
    settings.extend(direction::setting(node).map(|name| (name, format!("<w:{name}/>"))));
    settings.sort_by_key(|(own, _)| order.iter().position(|name| name == own).unwrap_or(order.len()));
    match settings.into_iter().map(|(_, xml)| xml).collect::<String>() {
        settings if settings.is_empty() => settings,
        settings => xml::start_tag(node, &[]) + &settings + &xml::end_tag(node),
    }
}
