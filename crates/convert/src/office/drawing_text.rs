//! The text of DrawingML, which slides and the text boxes of workbooks are written in.

use quick_xml::escape::escape;
use roxmltree::Node;

use crate::forms;
use crate::look::Look;
use crate::markdown::inline::Script;
use crate::package::{child, elements};
use crate::rewrite::{self, Edits};
use crate::symbols::{self, SymbolFont};

/// Spells out its signs, and puts cues around what is raised, lowered, struck out or hidden.
pub fn rewrite(root: Node, edits: &mut Edits) {
    let font = |owner: Node, name| SymbolFont::named(child(owner, name)?.attribute("typeface")?);
    let is_hidden = |shape: Node| {
        let name = shape.first_element_child().and_then(|properties| child(properties, "cNvPr"));
        name.is_some_and(|name| matches!(name.attribute("hidden"), Some("1" | "true")))
    };
    for paragraph in elements(root, "p") {
        let hidden = paragraph.ancestors().any(is_hidden);
        if let Some(properties) =
            child(paragraph, "pPr").filter(|_| elements(paragraph, "t").next().is_some())
            && let Some(bullet) = child(properties, "buChar").and_then(|bullet| bullet.attribute("char"))
            && let Some(sign) = forms::ticking_bullet(
                &Look { font: font(properties, "buFont"), ..Look::default() }.apply(bullet),
            )
        {
            let namespace = paragraph.tag_name().namespace().unwrap_or_default();
            let text = rewrite::element(namespace, "t", &escape(format!("{sign} ")));
            edits.insert(properties.range().end, rewrite::element(namespace, "r", &text));
        }
        for run in paragraph.children() {
            let Some(text) = child(run, "t") else { continue };
            let (mut look, mut stored) =
                (Look { hidden, ..Look::default() }, text.text().unwrap_or_default().to_owned());
            if let Some(properties) = child(run, "rPr") {
                let raised = properties
                    .attribute("baseline")
                    .and_then(|share| share.trim_end_matches('%').parse().ok());
                look.script = Script::of_shift(raised.unwrap_or(0.0));
                look.struck = properties.attribute("strike").is_some_and(|strike| strike != "noStrike");
                look.font = font(properties, "latin");
                // This font is only for the characters that no other has.
                if let Some(signs) = font(properties, "sym") {
                    stored = stored
                        .chars()
                        .map(|c| if symbols::is_private(c) { signs.sign(c) } else { c })
                        .collect();
                }
            }
            edits.set_text(text, &look.apply(&stored));
        }
    }
}
