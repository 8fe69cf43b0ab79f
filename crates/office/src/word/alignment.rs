//! Spells out that Word's "left" is the side where a line starts, for programs that take it literally.

use roxmltree::Node;

use super::{PREFIX, set_attribute, stories, value};
use crate::Result;
use crate::package::Package;
use crate::xml::{self, Splices};

const START: &str = r#"<w:jc w:val="start"/>"#;
/// What the schema puts after `jc`.
const LATER: [&str; 6] =
    ["textDirection", "textAlignment", "textboxTightWrap", "outlineLvl", "divId", "cnfStyle"];

/// `None` if no paragraph of this Word file runs from right to left.
pub fn with_relative_alignment(bytes: &[u8]) -> Result<Option<Vec<u8>>> {
    let (mut package, _) = Package::open(bytes)?;
    let parts: Vec<String> =
        stories(&mut package).into_iter().map(|story| story.part).chain(package.styles_part()).collect();
    if !parts
        .iter()
        .any(|part| package.text(part).is_ok_and(|text| text.contains(":bidi/") || text.contains(":bidi ")))
    {
        return Ok(None);
    }
    for part in parts {
        package.change_as(&part, PREFIX, |root, splices| {
            for alignment in xml::elements(root, "pPr").filter_map(|layout| xml::child(layout, "jc")) {
                match value(alignment) {
                    Some("left") => set_attribute(alignment, "val", Some("start"), splices),
                    Some("right") => set_attribute(alignment, "val", Some("end"), splices),
                    _ => {}
                }
            }
            xml::child(root, "docDefaults")
                .into_iter()
                .for_each(|defaults| start_by_default(defaults, splices));
            Ok(())
        })?;
    }
    package.save().map(Some)
}

fn start_by_default(defaults: Node, splices: &mut Splices) {
    let outer = xml::child(defaults, "pPrDefault");
    match (outer, outer.and_then(|outer| xml::child(outer, "pPr"))) {
        (_, Some(layout)) if xml::child(layout, "jc").is_some() => {}
        (_, Some(layout)) => splices.insert_before(layout, &LATER, START),
        (Some(outer), _) => splices.append(outer, &format!("<w:pPr>{START}</w:pPr>")),
        _ => splices.append(defaults, &format!("<w:pPrDefault><w:pPr>{START}</w:pPr></w:pPrDefault>")),
    }
}
