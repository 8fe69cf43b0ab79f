//! Marks what runs from right to left in a new Word file.

use roxmltree::Node;
use unicode_bidi::{BidiClass, bidi_class};

use crate::xml;

/// The setting that these properties of a table, a paragraph or a run need.
pub fn setting(properties: Node) -> Option<&'static str> {
    let owner = properties.parent()?;
    let setting = match (xml::name(properties), xml::name(owner)) {
        ("tblPr", _) => "bidiVisual",
        ("pPr", "p") => "bidi",
        ("rPr", "r") => "rtl",
        _ => return None,
    };
    // What has no letters, such as a figure, goes with what it is in.
    let mut around =
        owner.ancestors().filter(|outer| matches!(xml::name(*outer), "r" | "p" | "tr") || *outer == owner);
    around.find_map(runs_leftward)?.then_some(setting)
}

/// By most of its first letters, since a Hebrew sentence may well start with a firm's Latin name.
fn runs_leftward(node: Node) -> Option<bool> {
    const ENOUGH_LETTERS: usize = 400;
    let classes =
        xml::elements(node, "t").filter_map(|text| text.text()).flat_map(str::chars).map(bidi_class);
    let leftward: Vec<bool> = classes
        .filter(|class| matches!(class, BidiClass::L | BidiClass::R | BidiClass::AL))
        .map(|class| class != BidiClass::L)
        .take(ENOUGH_LETTERS)
        .collect();
    (!leftward.is_empty())
        .then(|| 2 * leftward.iter().filter(|is_leftward| **is_leftward).count() >= leftward.len())
}
