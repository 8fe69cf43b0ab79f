//! Puts cues around the text of a page that its tags and styles raise, lower, strike out or hide.

use std::collections::HashMap;

use dom_query::{Document, NodeRef};
use roxmltree::Node;

use super::css::{Declared, StyleSheet};
use crate::look::Look;
use crate::markdown::inline::Script;
use crate::number::Typed;
use crate::rewrite::Edits;
use crate::symbols::{SymbolFont, is_private};

/// Longer text that is small and out of line is a label or a badge, not an exponent or the cents of a price.
const MAX_NUDGED_CHARS: usize = 4;

/// What an element hands down to those inside it.
#[derive(Clone, Copy, Default)]
struct Inherited {
    look: Look,
    is_invisible: bool,
    has_no_size: bool,
}

pub fn mark(page: &Document) {
    each_look(page.root(), "", |text, shown| text.set_text(shown));
}

/// The same for a chapter of a book, which is XML. `css` is that of the book.
pub fn mark_xml(root: Node, css: &str, edits: &mut Edits) {
    let page = Document::default();
    let (mut copies, mut texts) = (HashMap::new(), HashMap::new());
    for node in root.descendants().filter(|node| node.is_element() || node.is_text()) {
        let copy = match node.is_text() {
            true => page.tree.new_text(node.text().unwrap_or_default()),
            false => page.tree.new_element(node.tag_name().name()),
        };
        node.attributes().for_each(|attribute| copy.set_attr(attribute.name(), attribute.value()));
        node.parent()
            .and_then(|parent| copies.get(&parent.id()).copied())
            .unwrap_or(page.root())
            .append_child(&copy);
        copies.insert(node.id(), copy);
        texts.insert(copy.id, node);
    }
    each_look(page.root(), css, |text, shown| edits.set_text(texts[&text.id], shown));
}

/// Visits each text that does not look plain, with what to put in its place.
fn each_look(root: NodeRef, css: &str, mut visit: impl FnMut(NodeRef, &str)) {
    let mut sheet = StyleSheet::default();
    sheet.add(css);
    let is_for_screens = |style: &NodeRef| style.attr("media").is_none_or(|media| media.trim() != "print");
    for style in root.descendants_it().filter(|node| node.has_name("style")).filter(is_for_screens) {
        sheet.add(&style.text());
    }
    let mut pending = vec![(root, Inherited::default(), None)];
    while let Some((parent, outer, signed)) = pending.pop() {
        let look =
            Look { hidden: outer.look.hidden || outer.is_invisible || outer.has_no_size, ..outer.look };
        for node in parent.children() {
            match node.node_name().as_deref() {
                Some("head" | "script" | "style" | "option") => {}
                Some(name) => {
                    let style = sheet.declared(node);
                    pending.push((node, inherit(node, name, &style, outer), with_added_signs(node, &style)));
                }
                None if node.is_text() && (look != Look::default() || signed.is_some()) => {
                    visit(node, &look.apply(signed.as_deref().unwrap_or(&node.text())))
                }
                None => {}
            }
        }
    }
}

/// The text of an element that is only a figure, with the minus, brackets or unit that its style adds.
/// What a style adds to words is decoration.
fn with_added_signs(element: NodeRef, style: &Declared) -> Option<String> {
    let [before, after] =
        ["before", "after"].map(|side| style.get(side).unwrap_or_default().replace(is_private, ""));
    let has_signs = !(before.trim().is_empty() && after.trim().is_empty());
    let text = element
        .first_child()
        .filter(|only| has_signs && only.is_text() && only.next_sibling().is_none())?
        .text();
    Typed::parse(text.trim()).map(|_| format!("{before}{}{after}", text.trim()))
}

fn inherit(element: NodeRef, name: &str, style: &Declared, outer: Inherited) -> Inherited {
    let decoration = style.get("text-decoration-line").or(style.get("text-decoration"));
    let face = element.attr("face");
    let family = style.get("font-family").or(face.as_deref()).and_then(|families| families.split(',').next());
    // Pages hide themselves whole while they load.
    let can_hide = !matches!(name, "html" | "body");
    let look = Look {
        script: script(element, name, style).unwrap_or(outer.look.script),
        struck: outer.look.struck
            || decoration
                .map_or(matches!(name, "s" | "del" | "strike"), |lines| lines.contains("line-through")),
        hidden: outer.look.hidden || can_hide && style.get("display") == Some("none"),
        font: family.map_or(outer.look.font, SymbolFont::named),
        ..outer.look
    };
    Inherited {
        look,
        is_invisible: can_hide
            && style
                .get("visibility")
                .map_or(outer.is_invisible, |shown| matches!(shown, "hidden" | "collapse")),
        has_no_size: style.get("font-size").map_or(outer.has_no_size, |size| length(size) == Some(0.0)),
    }
}

fn script(element: NodeRef, name: &str, style: &Declared) -> Option<Script> {
    let aligned = style.get("font-variant-position").or(style.get("vertical-align"));
    match (name, aligned) {
        ("sup", _) | (_, Some("super")) => Some(Script::Raised),
        ("sub", _) | (_, Some("sub")) => Some(Script::Lowered),
        ("span" | "small" | "font" | "b" | "strong" | "i" | "em", _) => {
            let offset =
                |side| length(style.get(side)?).filter(|_| style.get("position") == Some("relative"));
            let shift = match aligned {
                Some("top" | "text-top") => 1.0,
                _ => aligned.and_then(length).or(offset("bottom")).or(offset("top").map(|down| -down))?,
            };
            let is_resized = name == "small" || style.get("font-size").is_some();
            (is_resized && shift != 0.0 && element.text().trim().chars().count() <= MAX_NUDGED_CHARS)
                .then(|| Script::of_shift(shift))
        }
        _ => math_script(element),
    }
}

fn math_script(element: NodeRef) -> Option<Script> {
    let parent = element.parent()?.node_name().filter(|name| name.starts_with("msu"))?;
    match (&*parent, element.prev_element_sibling()?.prev_element_sibling()) {
        ("msub" | "msubsup", None) => Some(Script::Lowered),
        _ => Some(Script::Raised),
    }
}

/// In whatever unit it has.
fn length(value: &str) -> Option<f64> {
    value.trim_end_matches(|c: char| c.is_ascii_alphabetic() || c == '%').parse().ok()
}
