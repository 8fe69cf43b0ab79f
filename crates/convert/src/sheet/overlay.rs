//! What lies over and around the cells of an Excel sheet: text boxes, form controls and page margins.

use roxmltree::{Document, Node};

use super::{Control, Sheet};
use crate::address::{Area, Position};
use crate::forms::{self, ActiveX};
use crate::markdown::inline;
use crate::office::drawing_text;
use crate::package::{Package, child, elements, visible_text};
use crate::text;

/// Reads the parts that the sheet in `part` links to.
pub(super) fn read(package: &mut Package, part: &str, sheet: &mut Sheet) {
    for link in package.relationships(part) {
        match link.kind.as_str() {
            "drawing" => read_drawing(package, &link.part, sheet),
            "vmlDrawing" => {
                // Excel leaves its line breaks open, which is no damage.
                let source =
                    text::decode(&package.bytes(&link.part).unwrap_or_default(), None).replace("<br>", " ");
                let shapes = Document::parse(&source);
                sheet.controls.extend(
                    shapes
                        .iter()
                        .flat_map(|shapes| elements(shapes.root(), "ClientData"))
                        .filter_map(control),
                );
            }
            "control" => {
                let shown = ActiveX::of_part(package, &link.part).map(|control| control.shown());
                sheet.controls.extend(shown.map(|shown| Control { at: None, shown, choice: None }));
            }
            "oleObject" | "package" => sheet.has_objects = true,
            _ => {}
        }
    }
    sheet.controls.sort_by_key(|control| control.at);
}

fn read_drawing(package: &mut Package, part: &str, sheet: &mut Sheet) {
    package.rewrite(part, drawing_text::rewrite);
    package.xml(part, |root| {
        sheet.has_drawings |= elements(root, "graphicFrame")
            .chain(elements(root, "chart"))
            .chain(elements(root, "pic"))
            .next()
            .is_some();
        let repeats_control =
            |text: &Node| text.parent().is_some_and(|shape| elements(shape, "compatExt").next().is_some());
        sheet
            .text_boxes
            .extend(elements(root, "txBody").filter(|text| !repeats_control(text)).map(visible_text));
    });
}

fn control(data: Node) -> Option<Control> {
    let value = |name| child(data, name).map(|node| node.text().unwrap_or_default().trim());
    let label = data
        .parent()
        .and_then(|shape| child(shape, "textbox"))
        .map(|label| inline::one_line(&visible_text(label)))
        .unwrap_or_default();
    let corners: Vec<u32> = value("Anchor")
        .unwrap_or_default()
        .split(',')
        .filter_map(|number| number.trim().parse().ok())
        .collect();
    let at = match corners[..] {
        [left, _, top, below_top, _, _, bottom, below_bottom] => {
            Some(over(left, (top, below_top), (bottom, below_bottom), 20))
        }
        _ => None,
    };
    let is_on = value("Checked") == Some("1");
    let shown = match data.attribute("ObjectType")? {
        "Checkbox" => format!("{} {label}", forms::tick_box(is_on)),
        "Radio" => format!("{} {label}", forms::radio_button(is_on)),
        "Label" | "GBox" | "Edit" => label,
        "Drop" | "List" if value("UIObj").is_none() => {
            let number: u32 = value("Sel").and_then(|number| number.parse().ok()).unwrap_or(0);
            let typed = elements(data, "ListItem")
                .nth(number.wrapping_sub(1) as usize)
                .and_then(|entry| entry.text());
            let list = value("FmlaRange").unwrap_or_default().replace('$', "");
            let shown = typed.map_or_else(|| list_entry(number, &list), str::to_owned);
            return Some(Control {
                at,
                shown,
                choice: Area::from_reference(&list).map(|list| (list, number)),
            });
        }
        _ => return None,
    };
    Some(Control { at, shown, choice: None })
}

/// The cell under the middle of a control's left edge. An edge is a row and a way into it, of which `row_height` is all.
pub(super) fn over(column: u32, top: (u32, u32), bottom: (u32, u32), row_height: u32) -> Position {
    let height = |(row, inside): (u32, u32)| {
        u64::from(row) * u64::from(row_height) + u64::from(inside.min(row_height - 1))
    };
    Position { row: ((height(top) + height(bottom)) / 2 / u64::from(row_height)) as u32, column }
}

/// What is said of a list whose entries are on another sheet. `number` is 0 while nothing is chosen.
pub(super) fn list_entry(number: u32, list: &str) -> String {
    match (number, list) {
        (0, _) => forms::EMPTY.to_owned(),
        (_, "") => format!("entry {number} of its list"),
        _ => format!("entry {number} of {list}"),
    }
}

/// Adds a header or footer, in which "&" starts a code. A side that only numbers pages or names the file says nothing.
pub(super) fn add_margin(sheet: &mut Sheet, place: &'static str, coded: &str) {
    let mut sides = vec![(String::new(), false)];
    let mut rest = coded.chars().peekable();
    while let (Some(c), Some((side, has_page))) = (rest.next(), sides.last_mut()) {
        match if c == '&' { rest.next() } else { None } {
            None => side.push(c),
            Some('&') => side.push('&'),
            Some('L' | 'C' | 'R') => sides.push((String::new(), false)),
            Some('"') => drop(rest.find(|c| *c == '"')),
            Some('K') => drop(rest.nth(5)),
            Some('0'..='9') => while rest.next_if(char::is_ascii_digit).is_some() {},
            Some('P' | 'N' | 'D' | 'T') => *has_page = true,
            Some(_) => {}
        }
    }
    let is_telling = |(text, has_page): &(String, bool)| {
        text.contains(char::is_alphanumeric) && (!has_page || text.split_whitespace().count() > 3)
    };
    let sides: Vec<String> =
        sides.into_iter().filter(is_telling).map(|(text, _)| inline::one_line(&text)).collect();
    let margin = (place, sides.join(" "));
    if !sides.is_empty() && !sheet.margins.contains(&margin) {
        sheet.margins.push(margin);
    }
}
