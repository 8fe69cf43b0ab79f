//! Rewrites a Word file so that all it shows is text in runs, which is what `anydoc` reads.
//!
//! The elements that need nothing are listed, and any other leaves its words or a note.

mod margins;
mod revisions;
mod styles;

use std::collections::HashMap;

pub(super) use margins::{margins, plain_body};
use quick_xml::escape::escape;
pub(super) use revisions::show_revisions;
use roxmltree::Node;

use self::styles::{Styles, is_on, value};
use super::embedded::Embedded;
use super::fields::Field;
use crate::forms::{self, ActiveX};
use crate::look::Look;
use crate::package::{Package, attribute, child, elements, relationship_id, visible_text};
use crate::rewrite::{self, Edits};
use crate::symbols::{SymbolFont, UNKNOWN};

/// Elements nested deeper than this are left as they are.
const MAX_DEPTH: usize = 200;
const CONTAINERS: [&str; 21] = [
    "document",
    "body",
    "hdr",
    "ftr",
    "footnotes",
    "footnote",
    "endnotes",
    "endnote",
    "comments",
    "comment",
    "tbl",
    "tc",
    "sdtContent",
    "customXml",
    "smartTag",
    "hyperlink",
    "bdo",
    "dir",
    "txbxContent",
    "AlternateContent",
    "Choice",
];
/// What `anydoc` reads as it is, and what shows nothing. Properties and the ends of ranges are known by their endings.
const UNDERSTOOD: [&str; 26] = [
    "tab",
    "ptab",
    "br",
    "cr",
    "footnoteReference",
    "endnoteReference",
    "oMath",
    "oMathPara",
    "softHyphen",
    "proofErr",
    "lastRenderedPageBreak",
    "commentReference",
    "annotationRef",
    "footnoteRef",
    "endnoteRef",
    "separator",
    "continuationSeparator",
    "pgNum",
    "tblGrid",
    "tblPrEx",
    "background",
    "delText",
    "delInstrText",
    "fldData",
    "Fallback",
    "docParts",
];

/// Returns whether the file has tracked changes.
pub(super) fn prepare(package: &mut Package, embedded: &mut Embedded) -> bool {
    let main = package.main_part();
    let styles = Styles::read(package, &main);
    let mut tracks_changes = false;
    for part in stories(package) {
        let links = package.relationships(&part).into_iter().map(|link| (link.id, link.part)).collect();
        let mut files = package.clone();
        package.rewrite(&part, |root, edits| {
            let namespace = root.tag_name().namespace().unwrap_or_default();
            let mut story = Story {
                package: &mut files,
                links,
                styles: &styles,
                embedded,
                namespace,
                edits,
                fields: Vec::new(),
                tracks_changes: false,
                is_prompt: false,
            };
            story.walk(root, Place::default());
            tracks_changes |= story.tracks_changes;
        });
    }
    tracks_changes
}

/// The parts that hold text.
fn stories(package: &mut Package) -> Vec<String> {
    let main = package.main_part();
    let others =
        ["header", "footer", "footnotes", "endnotes", "comments"].map(|kind| package.related(&main, kind));
    [main].into_iter().chain(others.concat()).collect()
}

/// One part of the file that holds text.
struct Story<'a, 'b, 'p> {
    package: &'a mut Package<'p>,
    links: HashMap<String, String>,
    styles: &'a Styles,
    embedded: &'a mut Embedded,
    namespace: &'b str,
    edits: &'a mut Edits,
    /// The fields that are open: each with where it began, its look, and whether its code has ended.
    fields: Vec<(Field, usize, Look, bool)>,
    tracks_changes: bool,
    is_prompt: bool,
}

#[derive(Clone, Copy, Default)]
struct Place<'a> {
    depth: usize,
    paragraph_style: Option<&'a str>,
    in_paragraph: bool,
    /// The look of the run that this is in.
    run: Option<Look>,
}

impl Story<'_, '_, '_> {
    fn children(&mut self, node: Node, place: Place) {
        if place.depth < MAX_DEPTH {
            node.children()
                .filter(Node::is_element)
                .for_each(|inner| self.walk(inner, Place { depth: place.depth + 1, ..place }));
        }
    }

    fn walk(&mut self, node: Node, place: Place) {
        let look = place.run.unwrap_or_default();
        match node.tag_name().name() {
            "p" => self.paragraph(node, place),
            "r" if !place.in_paragraph => self.put(node, &visible_text(node), place),
            "r" => self
                .children(node, Place { run: Some(self.styles.look(node, place.paragraph_style)), ..place }),
            "t" => {
                let text = node.text().unwrap_or_default();
                self.note_result(text);
                self.edits.set_text(node, &look.apply(text));
            }
            "sym" => {
                let stored = attribute(node, "char")
                    .and_then(|code| char::from_u32(u32::from_str_radix(code, 16).ok()?));
                let font = attribute(node, "font").and_then(SymbolFont::named);
                self.put(node, &Look { font, ..look }.apply(&stored.unwrap_or(UNKNOWN).to_string()), place);
            }
            "noBreakHyphen" => self.put(node, &Look { font: None, ..look }.apply("-"), place),
            "ruby" => {
                let [base, reading] =
                    ["rubyBase", "rt"].map(|part| child(node, part).map(visible_text).unwrap_or_default());
                self.put(node, &look.apply(&format!("{base}({reading})")), place);
            }
            "fldChar" => self.field_mark(node, look),
            "instrText" => self
                .fields
                .last_mut()
                .into_iter()
                .for_each(|(field, ..)| field.code.push_str(node.text().unwrap_or_default())),
            "fldSimple" => {
                let code = attribute(node, "instr").unwrap_or_default().to_owned();
                let has_result = elements(node, "sym").next().is_some() || !visible_text(node).is_empty();
                match (Field { code, has_result, ..Field::default() }).shown() {
                    Some(shown) => self.put(node, &shown, place),
                    None => self.children(node, place),
                }
            }
            "sdt" => self.control(node, place),
            "altChunk" => {
                let part = self.linked(node);
                let cue = self.embedded.chunk(&part, self.package.bytes(&part).as_deref());
                self.put(node, &cue, place);
            }
            "drawing" | "pict" | "object" => self.drawing(node, place),
            "ins" | "moveTo" => {
                self.tracks_changes = true;
                self.children(node, place);
            }
            "del" | "moveFrom" => self.tracks_changes = true,
            "tr" if child(node, "trPr").and_then(|properties| child(properties, "del")).is_some() => {
                self.tracks_changes = true;
                self.edits.replace(node.range(), "");
            }
            "tc" if child(node, "tcPr").and_then(|properties| child(properties, "cellDel")).is_some() => {
                self.tracks_changes = true;
                self.edits.replace(node.range(), "");
            }
            name if name == "tr" || CONTAINERS.contains(&name) => self.children(node, place),
            name if UNDERSTOOD.contains(&name)
                || ["Pr", "Start", "End"].iter().any(|end| name.ends_with(end)) => {}
            name => self.unknown(node, name, place),
        }
    }

    fn unknown(&mut self, node: Node, name: &str, place: Place) {
        // Word writes what older versions do not know together with something that they do.
        let choice = node.parent().filter(|parent| parent.tag_name().name() == "Choice");
        if let Some(fallback) = choice
            .and_then(|choice| child(choice.parent()?, "Fallback"))
            .filter(|fallback| elements(*fallback, "t").next().is_some())
        {
            return self.children(fallback, place);
        }
        let text = match visible_text(node) {
            text if !text.is_empty() => text,
            _ if name == "contentPart" => self.embedded.unread("handwriting"),
            _ if name == "subDoc" => self.embedded.unread("a link to a document that belongs in this one"),
            _ => self.embedded.unread(&format!("content of a kind called “{name}”")),
        };
        self.put(node, &text, place);
    }

    /// Puts text in the place of an element.
    fn put(&mut self, node: Node, text: &str, place: Place) {
        self.note_result(text);
        self.edits.replace(node.range(), self.markup(text, place));
    }

    fn markup(&self, text: &str, place: Place) -> String {
        let around: &[&str] = match place {
            Place { run: Some(_), .. } => &["t"],
            Place { in_paragraph: true, .. } => &["t", "r"],
            _ => &["t", "r", "p"],
        };
        around
            .iter()
            .fold(escape(text).into_owned(), |inner, name| rewrite::element(self.namespace, name, &inner))
    }

    fn paragraph(&mut self, node: Node, place: Place) {
        let properties = child(node, "pPr");
        let place = Place {
            paragraph_style: properties.and_then(|found| value(found, "pStyle")),
            in_paragraph: true,
            run: None,
            ..place
        };
        if let Some(properties) = properties {
            if let Some(sign) = self.styles.ticking_bullet(properties) {
                self.edits.insert(properties.range().end, self.markup(&format!("{sign} "), place));
            }
            // A hidden item takes no number.
            if let Some(list) = child(properties, "numPr")
                .filter(|_| self.styles.look(properties, place.paragraph_style).hidden)
            {
                self.edits.replace(list.range(), "");
            }
            let mark = child(properties, "rPr");
            if mark.is_some_and(|mark| child(mark, "del").or(child(mark, "moveFrom")).is_some()) {
                self.tracks_changes = true;
                self.join_with_next(node);
            }
        }
        self.children(node, place);
    }

    /// For a paragraph whose end is deleted.
    fn join_with_next(&mut self, paragraph: Node) {
        let is_joined = |before: Node| {
            let mark = child(before, "pPr").and_then(|properties| child(properties, "rPr"));
            mark.is_some_and(|mark| child(mark, "del").or(child(mark, "moveFrom")).is_some())
        };
        let is_paragraph = |node: &Node| node.tag_name().name() == "p";

        let earlier = paragraph
            .prev_siblings()
            .filter(Node::is_element)
            .take_while(|node| is_paragraph(node) && is_joined(*node));
        let is_moved = |text: Node| text.ancestors().any(|outer| outer.tag_name().name() == "moveFrom");
        let next = paragraph.next_sibling_element().filter(is_paragraph).filter(Node::has_children);
        if earlier.take(MAX_DEPTH).all(|joined| elements(joined, "t").all(is_moved)) {
            // With nothing left of it, it takes no number, and the next paragraph keeps its own.
            child(paragraph, "pPr")
                .into_iter()
                .for_each(|properties| self.edits.replace(properties.range(), ""));
        } else if let Some(next) = next {
            let next_start =
                child(next, "pPr").map_or(rewrite::inside(next).start, |properties| properties.range().end);
            self.edits.replace(rewrite::inside(paragraph).end..next_start, "");
        }
    }

    fn note_result(&mut self, text: &str) {
        for (field, _, _, in_result) in &mut self.fields {
            field.has_result |= *in_result && !text.trim().is_empty();
        }
    }

    fn field_mark(&mut self, node: Node, look: Look) {
        match attribute(node, "fldCharType") {
            Some("begin") if self.fields.len() < MAX_DEPTH => {
                self.fields.push((form_field(node), node.range().start, look, false))
            }
            Some("separate") => {
                self.fields.last_mut().into_iter().for_each(|(.., in_result)| *in_result = true)
            }
            Some("end") => {
                if let Some((field, start, look, _)) = self.fields.pop()
                    && let Some(shown) = field.shown()
                {
                    self.note_result(&shown);
                    let shown = Look { font: None, ..look }.apply(&shown).into_owned();
                    self.edits
                        .insert(start, self.markup(&shown, Place { run: Some(look), ..Place::default() }));
                }
            }
            _ => {}
        }
    }

    /// A control that nobody has filled in shows a prompt, which must not pass for an answer.
    fn control(&mut self, node: Node, place: Place) {
        let (Some(properties), Some(content)) = (child(node, "sdtPr"), child(node, "sdtContent")) else {
            return self.children(node, place);
        };
        let (first, last) = (elements(content, "t").next(), elements(content, "t").last());
        let is_prompt = child(properties, "showingPlcHdr").is_some_and(is_on) && !self.is_prompt;
        let choices = elements(properties, "listItem")
            .filter_map(|item| attribute(item, "displayText").or(attribute(item, "value")));
        let choices = forms::choice("", choices).replacen(forms::EMPTY, "", 1);
        let in_run = Place { run: Some(Look::default()), ..place };
        match first.zip(last) {
            Some((first, last)) if is_prompt => {
                self.edits.insert(first.range().start, self.markup("[Not filled in: ", in_run));
                self.edits.insert(last.range().end, self.markup(&format!("{choices}]"), in_run));
            }
            None if elements(content, "sym").next().is_none() => {
                let ticked =
                    child(properties, "checkbox").map(|tick| child(tick, "checked").is_some_and(is_on));
                if let Some(ticked) = ticked {
                    self.edits
                        .insert(node.range().start, self.markup(&forms::tick_box(ticked).to_string(), place));
                }
            }
            _ => {}
        }
        self.is_prompt |= is_prompt;
        self.children(content, place);
        self.is_prompt &= !is_prompt;
    }

    fn drawing(&mut self, node: Node, place: Place) {
        let find = |name| elements(node, name).next();
        let is_outermost = |inner: &Node| {
            inner
                .ancestors()
                .skip(1)
                .take_while(|outer| *outer != node)
                .all(|outer| !matches!(outer.tag_name().name(), "txbxContent" | "Fallback"))
        };
        let boxes: Vec<Node> = elements(node, "txbxContent").filter(is_outermost).collect();
        let lettering: Vec<&str> =
            elements(node, "textpath").filter_map(|path| attribute(path, "string")).collect();
        if !boxes.is_empty() {
            let fields = std::mem::take(&mut self.fields);
            boxes
                .into_iter()
                .for_each(|text| self.children(text, Place { depth: place.depth, ..Place::default() }));
            self.fields = fields;
        } else if let Some(control) = find("control") {
            let shown = self.active_x(control).unwrap_or_else(|| self.embedded.unread("a form control"));
            self.put(node, &shown, place);
        } else if let Some(object) = find("OLEObject").or(find("objectEmbed")) {
            let file = self.package.bytes(&self.linked(object));
            let cue = self.embedded.object(
                attribute(object, "ProgID").or(attribute(object, "progId")).unwrap_or_default(),
                file.as_deref(),
            );
            self.put(node, &cue, place);
        } else if !lettering.is_empty() {
            self.put(node, &format!(" {} ", lettering.join(" ")), place);
        } else if let Some(kind) =
            find("graphicData").and_then(|data| data.attribute("uri")?.rsplit('/').next())
            && let Some(what) = match kind {
                "chartex" => Some("a chart"),
                "wordprocessingInk" => Some("handwriting"),
                _ => None,
            }
        {
            let cue = self.embedded.unread(what);
            let whole = node.ancestors().take(3).find(|outer| outer.tag_name().name() == "AlternateContent");
            self.put(
                whole
                    .filter(|whole| whole.parent().is_some_and(|run| run.tag_name().name() == "r"))
                    .unwrap_or(node),
                &cue,
                place,
            );
        }
    }

    fn linked(&self, node: Node) -> String {
        relationship_id(node).and_then(|id| self.links.get(id)).cloned().unwrap_or_default()
    }

    fn active_x(&mut self, control: Node) -> Option<String> {
        Some(ActiveX::of_part(self.package, &self.linked(control))?.shown())
    }
}

fn form_field(begin: Node) -> Field {
    let find = |name| elements(begin, name).next();
    let number = |node: Node| {
        attribute(node, "val").and_then(|number| number.parse().ok()).unwrap_or(is_on(node).into())
    };
    Field {
        answer: find("checked").or(find("result")).map(number),
        default: find("default").map_or(0, number),
        choices: elements(begin, "listEntry")
            .map(|entry| attribute(entry, "val").unwrap_or_default().to_owned())
            .collect(),
        ..Field::default()
    }
}
