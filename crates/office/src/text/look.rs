//! What kind of paragraph a Word paragraph is.

use roxmltree::Node;

use crate::xml;

pub struct Look {
    /// The id of its style.
    pub style: Option<String>,
    pub is_list_item: bool,
}

impl Look {
    pub fn of(paragraph: Node) -> Self {
        let setting = |name| xml::child(xml::child(paragraph, "pPr")?, name);
        let style = setting("pStyle").and_then(|style| xml::attribute(style, "val"));
        let is_list_item = match setting("numPr").and_then(|list| xml::child(list, "numId")) {
            Some(list) => xml::attribute(list, "val") != Some("0"),
            None => style.is_some_and(|id| id.starts_with("ListBullet") || id.starts_with("ListNumber")),
        };
        Self { style: style.map(String::from), is_list_item }
    }
}
