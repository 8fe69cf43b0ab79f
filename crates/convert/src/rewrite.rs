//! Changes to the text of an XML part, made while its tree is read.

use std::ops::Range;

use quick_xml::escape::escape;
use roxmltree::Node;

#[derive(Default)]
pub struct Edits(Vec<(Range<usize>, String)>);

impl Edits {
    pub fn replace(&mut self, range: Range<usize>, xml: impl Into<String>) {
        self.0.push((range, xml.into()));
    }

    pub fn insert(&mut self, at: usize, xml: impl Into<String>) {
        self.replace(at..at, xml);
    }

    /// Gives an element that holds only text, or a text itself, other text.
    pub fn set_text(&mut self, node: Node, text: &str) {
        if node.text().is_some_and(|old| old != text) {
            self.replace(if node.is_text() { node.range() } else { inside(node) }, escape(text));
        }
    }

    /// `None` if there are none.
    pub fn apply(mut self, source: &str) -> Option<String> {
        self.0.sort_by_key(|(range, _)| (range.start, range.end));
        let (mut changed, mut done) = (String::new(), 0);
        for (range, xml) in &self.0 {
            // An edit inside something that is replaced goes with it.
            if let Some(kept) = source.get(done..range.start) {
                changed.extend([kept, xml]);
                done = range.end;
            }
        }
        (!self.0.is_empty()).then(|| changed + &source[done..])
    }
}

/// What lies between an element's tags. For one with no children, the place after it.
pub fn inside(node: Node) -> Range<usize> {
    let end = node.range().end;
    let closing = node.document().input_text()[..end].rfind('<').unwrap_or(end);
    node.first_child().map_or(end..end, |first| first.range().start..closing)
}

/// An element in `namespace`, whatever prefix the part has for that. `content` is XML.
pub fn element(namespace: &str, name: &str, content: &str) -> String {
    let space = if name == "t" { r#" xml:space="preserve""# } else { "" };
    format!(r#"<{name} xmlns="{}"{space}>{content}</{name}>"#, escape(namespace))
}
