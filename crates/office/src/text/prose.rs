//! Cuts documents, slides and drawings into paragraphs and rows, and chooses those that an edit has to see.

use roxmltree::Node;

use super::{Look, Needle, Needles, Paragraph, Sieve, hidden_text};
use crate::Result;
use crate::blocks::{Block, Blocks, Layout};
use crate::package::Package;
use crate::xml::{self, Splices};

pub struct Prose<'s>(pub &'s Sieve);

#[derive(Default)]
pub struct Facts {
    needles: Needles,
    /// It starts, ends or holds the code of a field that reaches into other blocks.
    has_open_field: bool,
    /// An edit reads it whenever it reads the container.
    is_frame: bool,
    /// A paragraph's look, and the length of its text.
    paragraph: Option<(Look, usize)>,
}

impl Layout for Prose<'_> {
    type Facts = Facts;
    const CONTAINERS: &'static [&'static str] = &[
        "body",
        "tbl",
        "sdt",
        "sdtContent",
        "customXml",
        "cSld",
        "spTree",
        "grpSp",
        "sp",
        "txBody",
        "graphicFrame",
        "graphic",
        "graphicData",
    ];

    fn facts(&self, node: Node) -> Facts {
        let is_paragraph = xml::name(node) == "p";
        Facts {
            needles: self.0.needles_in(|search| each_text(node, search)),
            has_open_field: has_open_field(node),
            is_frame: matches!(xml::name(node), "sdtPr" | "sectPr"),
            paragraph: is_paragraph.then(|| (Look::of(node), Paragraph::of(node).text.len())),
        }
    }
}

impl Blocks<Prose<'_>> {
    /// Lets `change` read and splice the blocks that may hold `needle`, if there are any.
    pub fn search(
        &mut self,
        package: &mut Package,
        part: &str,
        needle: Needle,
        change: impl FnOnce(Node, &mut Splices) -> Result<()>,
    ) -> Result<()> {
        self.search_with(package, part, needle, &|_| Vec::new(), change)
    }

    /// The same, with `more` choosing further blocks.
    pub fn search_with(
        &mut self,
        package: &mut Package,
        part: &str,
        needle: Needle,
        more: &dyn Fn(&Block<Facts>) -> Vec<usize>,
        change: impl FnOnce(Node, &mut Splices) -> Result<()>,
    ) -> Result<()> {
        if !self.any(package, part, &|facts| facts.needles.has(needle))? {
            return Ok(());
        }
        self.splice(package, part, &|container| [around(container, needle), more(container)].concat(), change)
    }
}

/// The blocks that may hold `needle`, and those that bear on what an edit does there.
fn around(container: &Block<Facts>, needle: Needle) -> Vec<usize> {
    let (children, mut chosen) = (&container.children, Vec::new());
    let is_row = |index: &usize| children[*index].name == "tr";
    for (index, child) in children.iter().enumerate() {
        if child.any(&|facts| facts.needles.has(needle)) {
            // What follows a paragraph decides whether it can be removed.
            chosen.extend([index, index + 1]);
            if is_row(&index) {
                chosen.extend((0..index).rfind(is_row));
                chosen.extend((index + 1..children.len()).find(is_row));
            }
        } else if child.facts.is_frame || child.any(&|facts| facts.has_open_field) {
            chosen.push(index);
        }
    }
    chosen
}

/// The last of the longest paragraphs that pass `test`.
pub fn longest_paragraph(container: &Block<Facts>, test: impl Fn(&Look) -> bool) -> Option<usize> {
    let (mut longest, mut to_beat) = (None, None);
    for (index, child) in container.children.iter().enumerate().rev() {
        if let Some((look, length)) = &child.facts.paragraph
            && Some(*length) > to_beat
            && test(look)
        {
            (longest, to_beat) = (Some(index), Some(*length));
        }
    }
    longest
}

/// Every text that some edit searches, whether to change it or to count it as left alone.
fn each_text(block: Node, search: &mut dyn FnMut(&str)) {
    for node in block.descendants().filter(Node::is_element) {
        match xml::name(node) {
            "p" => search(&Paragraph::of(node).text),
            "tr" => {
                let own = xml::elements(node, "p").filter(|found| xml::enclosing(*found, "tr") == Some(node));
                search(&own.map(|found| Paragraph::of(found).text).collect::<String>());
            }
            "text" => search(node.text().unwrap_or_default()),
            "Relationship" => search(node.attribute("Target").unwrap_or_default()),
            _ => hidden_text(node).iter().for_each(|(_, text)| search(text)),
        }
    }
}

fn has_open_field(block: Node) -> bool {
    let mut open = 0;
    for node in block.descendants() {
        let step = match xml::name(node) {
            "fldChar" => xml::attribute(node, "fldCharType"),
            "instrText" => Some("code"),
            _ => None,
        };
        match step {
            Some("end" | "code") if open == 0 => return true,
            Some("begin") => open += 1,
            Some("end") => open -= 1,
            _ => {}
        }
    }
    open > 0
}
