//! Changes XML by splicing its text, so that whatever is not changed keeps its bytes.

use std::ops::Range;

pub use porchlight_convert::{attribute, elements, inside};
use roxmltree::{Document, Node};

use crate::{Error, Result};

pub fn parse(text: &str) -> Result<Document<'_>> {
    Document::parse(text).map_err(|_| Error::damaged())
}

/// An element's name without its prefix.
pub fn name<'a>(node: Node<'a, '_>) -> &'a str {
    node.tag_name().name()
}

pub fn children<'a, 'i>(node: Node<'a, 'i>, wanted: &str) -> impl Iterator<Item = Node<'a, 'i>> {
    node.children().filter(move |child| name(*child) == wanted)
}

pub fn child<'a, 'i>(node: Node<'a, 'i>, wanted: &str) -> Option<Node<'a, 'i>> {
    children(node, wanted).next()
}

/// The nearest element of this name around `node`.
pub fn enclosing<'a, 'i>(node: Node<'a, 'i>, wanted: &str) -> Option<Node<'a, 'i>> {
    node.ancestors().skip(1).find(|outer| name(*outer) == wanted)
}

pub fn is_on(node: Node, flag: &str) -> bool {
    matches!(attribute(node, flag), Some("1" | "true" | "on"))
}

pub fn number(node: Node, name: &str) -> Option<u32> {
    attribute(node, name)?.parse().ok()
}

/// An element as it is written in the file.
pub fn source<'i>(node: Node<'_, 'i>) -> &'i str {
    &node.document().input_text()[node.range()]
}

/// The child elements of `node` as they are written, but for those named.
pub fn children_except(node: Option<Node>, dropped: &[&str]) -> String {
    let all = node.into_iter().flat_map(|node| node.children());
    all.filter(|child| child.is_element() && !dropped.contains(&name(*child))).map(source).collect()
}

/// An element's name with its prefix.
pub fn written_name<'i>(node: Node<'_, 'i>) -> &'i str {
    source(node)[1..].split([' ', '\t', '\r', '\n', '/', '>']).next().unwrap_or_default()
}

/// The start tag of `node`, with the attributes in `changed` set or, for `None`, left out.
pub fn start_tag(node: Node, changed: &[(&str, Option<&str>)]) -> String {
    let text = node.document().input_text();
    let mut tag = format!("<{}", written_name(node));
    let inherited =
        |prefix, uri| node.parent().is_some_and(|up| up.lookup_namespace_uri(prefix) == Some(uri));
    for declared in node.namespaces().filter(|declared| !inherited(declared.name(), declared.uri())) {
        tag += &declaration(declared.name(), declared.uri());
    }
    for kept in
        node.attributes().filter(|old| changed.iter().all(|(name, _)| *name != &text[old.range_qname()]))
    {
        tag.extend([" ", &text[kept.range()]]);
    }
    for (name, value) in changed {
        tag.extend(value.map(|value| format!(r#" {name}="{}""#, escape(value))));
    }
    tag + ">"
}

pub fn end_tag(node: Node) -> String {
    format!("</{}>", written_name(node))
}

fn declaration(prefix: Option<&str>, uri: &str) -> String {
    format!(r#" xmlns{}="{}""#, prefix.map(|prefix| format!(":{prefix}")).unwrap_or_default(), escape(uri))
}

/// Text with plain line feeds, and without the characters that XML cannot hold.
pub fn storable(text: &str) -> String {
    let allowed = |c: &char| matches!(c, '\t' | '\n' | ' '..='\u{fffd}' | '\u{10000}'..);
    text.replace("\r\n", "\n").replace(['\r', '\u{b}', '\u{c}'], "\n").chars().filter(allowed).collect()
}

pub fn escape(text: &str) -> String {
    quick_xml::escape::escape(storable(text)).into_owned()
}

/// Changes to one XML text. They must not overlap; insertions at one place keep their order.
#[derive(Default)]
pub struct Splices(Vec<(Range<usize>, String)>);

impl Splices {
    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    pub fn replace(&mut self, range: Range<usize>, xml: impl Into<String>) {
        self.0.push((range, xml.into()));
    }

    pub fn remove(&mut self, node: Node) {
        self.replace(node.range(), "");
    }

    pub fn insert(&mut self, at: usize, xml: impl Into<String>) {
        self.replace(at..at, xml);
    }

    /// Adds `xml` as the last content of `parent`. An empty `<parent/>` can take this only once.
    pub fn append(&mut self, parent: Node, xml: &str) {
        let Range { start, end } = parent.range();
        match source(parent).ends_with("/>") {
            true => self.replace(end - 2..end, format!(">{xml}{}", end_tag(parent))),
            false => self.insert(start + source(parent).rfind('<').unwrap_or(0), xml),
        }
    }

    /// Adds `xml` in front of the first child that the schema puts after it, or else last.
    pub fn insert_before(&mut self, parent: Node, later: &[&str], xml: &str) {
        match parent.children().find(|child| later.contains(&name(*child))) {
            Some(next) => self.insert(next.range().start, xml),
            None => self.append(parent, xml),
        }
    }

    pub fn set_attribute(&mut self, node: Node, name: &str, value: &str) {
        let written = format!(r#"{name}="{}""#, escape(value));
        match node.attribute_node(name) {
            Some(old) => self.replace(old.range(), written),
            None => self.insert(after_name(node), format!(" {written}")),
        }
    }

    /// Replaces all that an element holds.
    pub fn set_text(&mut self, node: Node, text: &str) {
        match node.has_children() {
            true => self.replace(inside(node), escape(text)),
            false => self.append(node, &escape(text)),
        }
    }

    /// Removes an element's tags, and keeps what it holds.
    pub fn unwrap(&mut self, node: Node) {
        self.replace(node.range().start..inside(node).start, "");
        self.replace(inside(node).end..node.range().end, "");
    }

    pub fn remove_attribute(&mut self, node: Node, name: &str) {
        self.0.extend(node.attribute_node(name).map(|old| (old.range(), String::new())));
    }

    /// Makes `prefix` mean the namespace of `root`, whichever prefix the file's writer chose for it.
    /// Call it last: where nothing has changed, it changes nothing.
    pub fn bind(&mut self, root: Node, prefix: Option<&str>) -> Result<()> {
        if self.is_empty() {
            return Ok(());
        }
        match (root.lookup_namespace_uri(prefix), root.tag_name().namespace()) {
            (None, Some(uri)) => self.insert(after_name(root), declaration(prefix, uri)),
            (bound, own) if bound == own => {}
            _ => return Err(Error::damaged()),
        }
        Ok(())
    }

    pub fn apply(mut self, text: &str) -> Result<String> {
        self.0.sort_by_key(|(range, _)| (range.start, range.end));
        let (mut changed, mut at) = (String::with_capacity(text.len()), 0);
        for (range, xml) in &self.0 {
            changed.extend([text.get(at..range.start).ok_or_else(Error::damaged)?, xml]);
            at = range.end;
        }
        Ok(changed + &text[at..])
    }
}

fn after_name(node: Node) -> usize {
    node.range().start + 1 + written_name(node).len()
}
