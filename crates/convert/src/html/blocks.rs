//! Turns HTML elements into blocks.

use anydoc::model::MarkerKind;
use dom_query::NodeRef;
use url::Url;

use super::table;
use crate::forms;
use crate::look::without_cues;
use crate::markdown::inline::{self, Line, Style};
use crate::markdown::{Block, flatten};

/// Elements nested deeper than this are read as plain text, which needs no stack.
const MAX_DEPTH: usize = 200;

#[derive(Clone, Copy)]
pub struct Reader<'a> {
    pub base: Option<&'a Url>,
    pub show_hidden: bool,
    pub show_menus: bool,
}

impl Reader<'_> {
    pub fn blocks(self, root: NodeRef) -> Vec<Block> {
        Walk::new(self, 0).inside(root)
    }
}

struct Walk<'a> {
    reader: Reader<'a>,
    depth: usize,
    style: Style,
    line: Line,
    blocks: Vec<Block>,
}

impl<'a> Walk<'a> {
    fn new(reader: Reader<'a>, depth: usize) -> Self {
        Self { reader, depth, style: Style::default(), line: Line::default(), blocks: Vec::new() }
    }

    /// The blocks inside `node`, apart from those gathered so far.
    fn inside(&self, node: NodeRef) -> Vec<Block> {
        let mut walk = Walk { style: self.style, ..Walk::new(self.reader, self.depth) };
        walk.children(node);
        walk.end_paragraph();
        walk.blocks
    }

    fn children(&mut self, node: NodeRef) {
        if self.depth > MAX_DEPTH {
            return self.text(&node.text());
        }
        self.depth += 1;
        for child in node.children_it(false) {
            match child.node_name() {
                Some(name) if self.shows(child, &name) => self.element(child, &name),
                None if child.is_text() => self.text(&child.text()),
                _ => {}
            }
        }
        self.depth -= 1;
    }

    fn shows(&self, node: NodeRef, name: &str) -> bool {
        match name {
            "head" | "title" | "script" | "style" | "template" | "noscript" | "annotation" | "rp"
            | "datalist" => false,
            "nav" | "dialog" => self.reader.show_menus,
            _ => self.reader.show_hidden || !is_hidden(node),
        }
    }

    fn element(&mut self, node: NodeRef, name: &str) {
        let style = self.style;
        match name {
            "b" | "strong" => self.styled(node, Style { bold: true, ..style }),
            "i" | "em" => self.styled(node, Style { italic: true, ..style }),
            "code" | "kbd" | "samp" | "tt" => self.styled(node, Style { code: true, ..style }),
            "rt" => self.between("(", node, ")"),
            "msqrt" => self.between("√(", node, ")"),
            "mfrac" => {
                for (part, before) in node.element_children().into_iter().zip(["(", "/("]) {
                    self.between(before, part, ")");
                }
            }
            "svg" => {
                let texts = node.descendants_it().filter(|inner| inner.has_name("text"));
                texts.for_each(|text| self.text(&format!(" {} ", text.text())));
            }
            "iframe" | "frame" | "object" | "embed" => self.embedded(node),
            "br" => self.line.markdown("\n"),
            "a" => self.link(node),
            "img" => {
                if let Some(alt) = node.attr("alt").filter(|alt| !alt.trim().is_empty()) {
                    self.line.markdown(&inline::image(&alt));
                }
            }
            "input" | "select" => self.text(&control_value(node)),
            "h1" | "h2" | "h3" | "h4" | "h5" | "h6" => {
                self.add([Block::Heading(name.as_bytes()[1] - b'0', flatten(&self.inside(node)))]);
            }
            "pre" => self.add([Block::Code(preformatted(node))]),
            "blockquote" => self.add([Block::Quote(self.inside(node))]),
            "ul" | "ol" | "menu" => self.list(node, name == "ol"),
            "table" => {
                let shows = |node: NodeRef| self.shows(node, "");
                self.add(table::blocks(node, &shows, &|cell| self.inside(cell)));
            }
            "p" | "div" | "section" | "article" | "main" | "header" | "footer" | "aside" | "nav"
            | "figure" | "figcaption" | "address" | "dl" | "dt" | "dd" | "li" | "hr" | "form"
            | "fieldset" | "legend" | "details" | "summary" | "center" | "textarea" | "dialog" => {
                self.end_paragraph();
                self.children(node);
                self.end_paragraph();
            }
            _ if stands_apart(node, name) => self.between(" ", node, " "),
            _ => self.children(node),
        }
    }

    fn text(&mut self, text: &str) {
        self.line.text(&text.replace(['\n', '\r'], " "), self.style);
    }

    fn between(&mut self, before: &str, node: NodeRef, after: &str) {
        self.text(before);
        self.children(node);
        self.text(after);
    }

    fn embedded(&mut self, node: NodeRef) {
        let is_tracker =
            ["width", "height"].iter().any(|side| matches!(node.attr(side).as_deref(), Some("0" | "1")));
        if let Some(source) = node.attr("srcdoc") {
            // Each such page holds its own copy of all those inside it.
            let inner = Walk::new(self.reader, self.depth + MAX_DEPTH / 3);
            self.add(inner.inside(super::parse(&source).root()));
        } else if let Some(name) =
            ["title", "src", "data"].iter().find_map(|name| node.attr(name)).filter(|_| !is_tracker)
        {
            let name = inline::shorten(&inline::text(name.split('?').next().unwrap_or_default()), 80);
            self.add([Block::Note(format!("Here is an embedded page or file ({name}), which is not read."))]);
        }
    }

    fn styled(&mut self, node: NodeRef, style: Style) {
        let outer = std::mem::replace(&mut self.style, style);
        self.children(node);
        self.style = outer;
    }

    fn link(&mut self, node: NodeRef) {
        let href = node.attr("href").filter(|href| !href.starts_with('#'));
        let Some(url) = href.and_then(|href| Url::options().base_url(self.reader.base).parse(&href).ok())
        else {
            return self.children(node);
        };
        let mut label = Walk { style: self.style, ..Walk::new(self.reader, self.depth) };
        label.children(node);
        if label.blocks.is_empty() {
            return self.line.markdown(&inline::link(&label.line.take(), url.as_str()));
        }
        // A link around a whole card goes on the card's first line.
        label.end_paragraph();
        if let Some(Block::Heading(_, first) | Block::Paragraph(first)) = label.blocks.first_mut() {
            *first = inline::link(first, url.as_str());
        }
        self.add(label.blocks);
    }

    fn list(&mut self, node: NodeRef, numbered: bool) {
        let first = if node.has_attr("reversed") { node.element_children().len() as u64 } else { 1 };
        let mut number: u64 = node.attr("start").and_then(|start| start.parse().ok()).unwrap_or(first);
        let kind = match node.attr("type").as_deref() {
            Some("a") => MarkerKind::LowerAlpha,
            Some("A") => MarkerKind::UpperAlpha,
            Some("i") => MarkerKind::LowerRoman,
            Some("I") => MarkerKind::UpperRoman,
            _ => MarkerKind::Decimal,
        };
        let step = if node.has_attr("reversed") { -1 } else { 1 };
        self.depth += 1;
        for child in node.children_it(false) {
            match child.node_name() {
                Some(name) if !self.shows(child, &name) => {}
                Some(name) if &*name == "li" => {
                    number = child.attr("value").and_then(|value| value.parse().ok()).unwrap_or(number);
                    let marker = if numbered { kind.label(number) } else { "-".to_owned() };
                    self.add([Block::Item(marker, self.inside(child))]);
                    number = number.saturating_add_signed(step);
                }
                Some(name) if self.depth <= MAX_DEPTH => self.element(child, &name),
                _ => self.text(&child.text()),
            }
        }
        self.depth -= 1;
        self.end_paragraph();
    }

    fn add(&mut self, blocks: impl IntoIterator<Item = Block>) {
        self.end_paragraph();
        self.blocks.extend(blocks);
    }

    fn end_paragraph(&mut self) {
        let text = self.line.take();
        if !text.trim().is_empty() {
            self.blocks.push(Block::Paragraph(text));
        }
    }
}

/// Whether a browser draws an inline element as a box, whose words do not run into its neighbours'.
fn stands_apart(node: NodeRef, name: &str) -> bool {
    let is_box = |style: String| {
        ["display:table-cell", "display:block", "display:flex"].iter().any(|rule| style.contains(rule))
    };
    matches!(name, "button" | "label") || own_style(node).is_some_and(is_box)
}

fn own_style(node: NodeRef) -> Option<String> {
    node.attr("style").map(|style| style.to_ascii_lowercase().replace(' ', ""))
}

fn is_hidden(node: NodeRef) -> bool {
    node.has_attr("hidden")
        || own_style(node)
            .is_some_and(|style| style.contains("display:none") || style.contains("visibility:hidden"))
}

/// What a person filled in or ticked.
pub(super) fn control_value(node: NodeRef) -> String {
    let value = match node.attr("type").unwrap_or_default().to_ascii_lowercase().as_str() {
        _ if node.has_name("select") => {
            let options: Vec<_> = node.descendants_it().filter(|option| option.has_name("option")).collect();
            let labels: Vec<_> = options.iter().map(|option| inline::one_line(&option.text())).collect();
            let chosen = options.iter().zip(&labels).filter(|(option, _)| option.has_attr("selected"));
            let mut chosen: Vec<&str> = chosen.map(|(_, label)| label.as_str()).collect();
            // A closed list shows its first entry until another is chosen.
            if chosen.is_empty() && !node.has_attr("multiple") {
                chosen.extend(labels.first().map(String::as_str));
            }
            Some(forms::drop_down(Some(&chosen.join(", ")), labels.iter().map(String::as_str)))
        }
        "checkbox" => Some(forms::tick_box(node.has_attr("checked")).to_string()),
        "radio" => Some(forms::radio_button(node.has_attr("checked")).to_string()),
        "hidden" | "password" | "submit" | "button" | "reset" | "image" => None,
        _ => node.attr("value").map(String::from),
    };
    format!(" {} ", value.unwrap_or_default())
}

fn preformatted(node: NodeRef) -> String {
    let piece = |node: NodeRef| match node {
        _ if node.is_text() => without_cues(&node.text()),
        _ if node.has_name("br") => "\n".to_owned(),
        _ => String::new(),
    };
    node.descendants_it().map(piece).collect()
}
