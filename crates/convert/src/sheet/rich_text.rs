//! The fonts of an XML workbook, and its texts that change font part way.

use roxmltree::Node;

use crate::look::Look;
use crate::markdown::inline::Script;
use crate::package::{child, elements};
use crate::rewrite::Edits;
use crate::symbols::SymbolFont;

/// A run has its properties, and so may have a look, where this occurs.
pub const RUN_MARK: &[u8] = b"rPr>";
/// One of these occurs wherever a run does not look plain.
pub const LOOK_MARKS: [&[u8]; 6] =
    [b"script\"", b"strike/>", b"strike />", b"strike val=\"1", b"strike val=\"t", b"dings"];
pub const SYMBOL_MARK: &[u8] = b"\"Symbol\"";

/// Of a style's font, or of a run's properties.
pub fn look(font: Node) -> Look {
    let value = |name| child(font, name).map(|property| property.attribute("val").unwrap_or("1"));
    Look {
        script: value("vertAlign").map_or(Script::Level, Script::named),
        struck: matches!(value("strike"), Some("1" | "true")),
        font: value("name").or(value("rFont")).and_then(SymbolFont::named),
        ..Look::default()
    }
}

/// Gives each run that has a font of its own its cue.
pub fn rewrite(root: Node, edits: &mut Edits) {
    for run in elements(root, "r") {
        if let Some((font, text)) = child(run, "rPr").zip(child(run, "t")) {
            edits.set_text(text, &look(font).as_run(text.text().unwrap_or_default()));
        }
    }
}
