//! Finds and replaces text that formatting has cut into runs, in all three formats.

pub mod drawing;
mod look;
mod paragraph;
mod pattern;
mod prose;
mod replace;
mod sieve;
mod tally;

pub use look::Look;
pub use paragraph::{Paragraph, Piece, Segment, is_spare_copy};
pub use pattern::Pattern;
pub use prose::{Prose, longest_paragraph};
pub use replace::Replacement;
pub use sieve::{Needle, Needles, Sieve};
pub use tally::Tally;

use roxmltree::Node;

use crate::blocks::Blocks;
use crate::package::Package;
use crate::{Result, xml};

/// A part that holds text, and what a person would call it.
pub struct Story {
    pub part: String,
    pub label: String,
    /// It repeats the text of another part, so it is changed but not counted.
    pub is_spare_copy: bool,
}

impl Story {
    pub fn new(part: String, label: &str) -> Self {
        Self { part, label: label.to_owned(), is_spare_copy: false }
    }

    pub fn each(parts: Vec<String>, label: &str) -> impl Iterator<Item = Self> {
        parts.into_iter().map(move |part| Self::new(part, label))
    }
}

/// Counts the matches that an edit does not reach: in the hidden places of `stories`, and in `others`.
pub fn count_unreached(
    package: &mut Package,
    prose: &mut Blocks<Prose>,
    stories: &[Story],
    others: &[Story],
    tally: &mut Tally,
) -> Result<()> {
    for story in stories {
        prose.search(package, &story.part, tally.needle, |root, _| {
            for node in root.descendants() {
                if let Some((place, text)) = hidden_text(node).filter(|_| !is_spare_copy(node)) {
                    tally.leave(place, &text);
                }
            }
            Ok(())
        })?;
        let links = porchlight_convert::relationships_part(&story.part);
        if package.has(&links) {
            prose.search(package, &links, tally.needle, |root, _| {
                let external = root.children().filter(|link| link.has_attribute("TargetMode"));
                external
                    .filter_map(|link| link.attribute("Target"))
                    .for_each(|url| tally.leave("link addresses", url));
                Ok(())
            })?;
        }
    }
    for other in others.iter().filter(|other| !other.is_spare_copy) {
        prose.search(package, &other.part, tally.needle, |root, _| {
            Paragraph::all(root).for_each(|paragraph| tally.leave(&other.label, &paragraph.text));
            let values = root.descendants().filter(|node| matches!(xml::name(*node), "v" | "text"));
            values.filter_map(|node| node.text()).for_each(|text| tally.leave(&other.label, text));
            Ok(())
        })?;
    }
    Ok(())
}

/// The text of an element that no edit reaches, and what a person would call the place.
fn hidden_text(node: Node) -> Option<(&'static str, String)> {
    let within = |name| xml::elements(node, name).filter_map(|text| text.text()).collect::<String>();
    Some(match xml::name(node) {
        "del" => ("text marked as deleted", within("delText")),
        "instrText" => ("field codes", within("instrText")),
        "fld" => ("fields", within("t")),
        "v" => ("the data of charts", node.text()?.to_owned()),
        "oMath" => ("equations", within("t")),
        "docPr" | "cNvPr" => ("picture descriptions", node.attribute("descr")?.to_owned()),
        _ => return None,
    })
}
