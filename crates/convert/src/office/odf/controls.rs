//! The form controls of OpenDocument, and the Word fields that LibreOffice keeps in it.

use roxmltree::Node;

use crate::forms;
use crate::office::fields::Field;
use crate::package::{attribute, elements};

/// What an element of `office:forms` shows. `None` for one that holds no answer, or whose answer is kept elsewhere.
pub fn shown(control: Node) -> Option<String> {
    let is_set = |node: Node, name, on| attribute(node, name) == Some(on);
    let label = attribute(control, "label").unwrap_or_default();
    Some(match control.tag_name().name() {
        "checkbox" => format!("{} {label} ", forms::tick_box(is_set(control, "current-state", "checked"))),
        "radio" => format!("{} {label} ", forms::radio_button(is_set(control, "current-selected", "true"))),
        "listbox" if attribute(control, "source-cell-range").is_some() => return None,
        "listbox" => {
            let options = || elements(control, "option");
            let chosen = options().filter(|option| is_set(*option, "current-selected", "true"));
            let chosen: Vec<&str> = chosen.filter_map(|option| attribute(option, "label")).collect();
            forms::drop_down(
                Some(&chosen.join(", ")),
                options().filter_map(|option| attribute(option, "label")),
            )
        }
        "text" | "textarea" | "formatted-text" | "number" | "date" | "time" | "combobox" => {
            let choices = elements(control, "item").filter_map(|item| attribute(item, "label"));
            forms::drop_down(attribute(control, "current-value"), choices)
        }
        "fixed-text" | "button" | "frame" => label.to_owned(),
        _ => return None,
    })
}

pub(super) fn word_field(mark: Node) -> Field {
    let values = |name| {
        mark.children()
            .filter(move |param| attribute(*param, "name") == Some(name))
            .filter_map(|param| attribute(param, "value"))
    };
    let ticked = values("Checkbox_Checked").next().map(|ticked| usize::from(ticked == "true"));
    Field {
        code: attribute(mark, "type").and_then(|kind| kind.rsplit('.').next()).unwrap_or_default().to_owned(),
        answer: ticked.or_else(|| values("Dropdown_Selected").next()?.parse().ok()),
        choices: values("Dropdown_ListEntry").map(str::to_owned).collect(),
        ..Field::default()
    }
}
