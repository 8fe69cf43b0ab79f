//! Marks what runs from right to left in a new Word file.

use roxmltree::Node;
use unicode_bidi::{Direction, get_base_direction};

use crate::xml;

/// The setting that these properties of a table, a paragraph or a run need, by its first letter.
pub fn setting(properties: Node) -> Option<&'static str> {
    let owner = properties.parent()?;
    let (setting, direction) = match (xml::name(properties), xml::name(owner)) {
        ("tblPr", _) => ("bidiVisual", direction(owner)),
        ("pPr", "p") => ("bidi", direction(owner)),
        ("rPr", "r") => ("rtl", direction(owner).or_else(|| direction(xml::enclosing(owner, "p")?))),
        _ => return None,
    };
    (direction == Some(Direction::Rtl)).then_some(setting)
}

fn direction(node: Node) -> Option<Direction> {
    xml::elements(node, "t")
        .filter_map(|text| text.text())
        .map(get_base_direction)
        .find(|direction| *direction != Direction::Mixed)
}
