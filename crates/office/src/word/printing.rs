//! Spells out in a Word file what Word works out as it draws, for a program that does not.

use roxmltree::Node;

use super::fields::Field;
use super::runs::content;
use super::{PREFIX, set_attribute, stories, value};
use crate::Result;
use crate::package::Package;
use crate::xml::{self, Splices};

const START: &str = r#"<w:jc w:val="start"/>"#;
/// What the schema puts after `jc`.
const LATER: [&str; 6] =
    ["textDirection", "textAlignment", "textboxTightWrap", "outlineLvl", "divId", "cnfStyle"];

/// `None` if there is nothing to spell out.
pub fn for_setting(bytes: &[u8]) -> Result<Option<Vec<u8>>> {
    let (mut package, _) = Package::open(bytes)?;
    let parts: Vec<String> =
        stories(&mut package).into_iter().map(|story| story.part).chain(package.styles_part()).collect();
    if !parts.iter().any(|part| {
        package
            .text(part)
            .is_ok_and(|text| [":bidi/", ":bidi ", ":ffData"].iter().any(|sign| text.contains(sign)))
    }) {
        return Ok(None);
    }
    for part in parts {
        package.change_as(&part, PREFIX, |root, splices| {
            Field::all(root).iter().for_each(|field| show_answer(field, splices));
            // To Word, "left" is the side where a line starts.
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

/// A tick box or a list of the older kind stores no text.
fn show_answer(field: &Field, splices: &mut Splices) {
    let setting = |name| xml::elements(field.marks[0], name).next();
    let answer = setting("checked").or(setting("result")).or(setting("default"));
    let shown = match &*field.kind() {
        _ if !field.result.is_empty() || field.is_simple() => return,
        "FORMCHECKBOX" if answer.is_some_and(|state| value(state).is_none() || xml::is_on(state, "val")) => {
            "☒"
        }
        "FORMCHECKBOX" => "☐",
        "FORMDROPDOWN" => {
            let chosen = answer.and_then(|answer| xml::number(answer, "val")).unwrap_or(0);
            xml::elements(field.marks[0], "listEntry")
                .nth(chosen as usize)
                .and_then(value)
                .unwrap_or_default()
        }
        _ => return,
    };
    for (index, mark) in field.marks.iter().enumerate() {
        splices.replace(mark.range(), if index == 0 { content(shown, "t") } else { String::new() });
    }
}
