//! Finds and replaces text that formatting has cut into runs, in all three formats.

pub mod drawing;
mod miss;
mod paragraph;
mod pattern;
mod replace;
mod tally;

pub use paragraph::{Paragraph, Segment, is_spare_copy};
pub use pattern::Pattern;
pub use replace::Replacement;
pub use tally::Tally;

use roxmltree::Node;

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
    stories: &[Story],
    others: &[Story],
    tally: &mut Tally,
) -> Result<()> {
    for story in stories {
        package.read(&story.part, |root| {
            root.descendants()
                .filter(|node| !is_spare_copy(*node))
                .for_each(|node| count_hidden(node, tally));
            Ok(())
        })?;
        let links = porchlight_convert::relationships_part(&story.part);
        if package.has(&links) {
            package.read(&links, |root| {
                let external = root.children().filter(|link| link.has_attribute("TargetMode"));
                external
                    .filter_map(|link| link.attribute("Target"))
                    .for_each(|url| tally.leave("link addresses", url));
                Ok(())
            })?;
        }
    }
    for other in others.iter().filter(|other| !other.is_spare_copy) {
        package.read(&other.part, |root| {
            Paragraph::all(root).for_each(|paragraph| tally.leave(&other.label, &paragraph.text));
            let values = root.descendants().filter(|node| matches!(xml::name(*node), "v" | "text"));
            values.filter_map(|node| node.text()).for_each(|text| tally.leave(&other.label, text));
            Ok(())
        })?;
    }
    Ok(())
}

fn count_hidden(node: Node, tally: &mut Tally) {
    let within = |name| xml::elements(node, name).filter_map(|text| text.text()).collect::<String>();
    match xml::name(node) {
        "del" => tally.leave("text marked as deleted", &within("delText")),
        "instrText" => tally.leave("field codes", &within("instrText")),
        "fld" => tally.leave("fields", &within("t")),
        "v" => tally.leave("the data of charts", node.text().unwrap_or_default()),
        "oMath" => tally.leave("equations", &within("t")),
        "docPr" | "cNvPr" => tally.leave("picture descriptions", node.attribute("descr").unwrap_or_default()),
        _ => {}
    }
}
