//! Writes a part as it is once some of its tracked changes are accepted or rejected. All else keeps its bytes.

use std::collections::HashSet;

use roxmltree::Node;

use crate::word::property;
use crate::{Error, Result, xml};

/// What belongs to the end of a paragraph, and not to its words.
const OF_THE_END: [&str; 3] = ["rPr", "sectPr", "pPrChange"];
/// What the record of earlier settings leaves out, and the schema puts before and after them.
const KEPT_BEFORE: [&str; 6] = ["headerReference", "footerReference", "ins", "del", "moveFrom", "moveTo"];
const KEPT_AFTER: [&str; 5] = ["rPr", "sectPr", "cellIns", "cellDel", "cellMerge"];

struct Outcome<'c, 'a, 'i> {
    chosen: &'c HashSet<Node<'a, 'i>>,
    accept: bool,
    /// The ends of the chosen ranges.
    ends: HashSet<Node<'a, 'i>>,
    /// The elements that have any of those in them.
    touched: HashSet<Node<'a, 'i>>,
}

pub fn written<'a, 'i>(root: Node<'a, 'i>, chosen: &HashSet<Node<'a, 'i>>, accept: bool) -> Result<String> {
    if accept && chosen.iter().any(|change| xml::name(*change) == "cellMerge") {
        return Err(Error::unsupported(
            "One of these changes merges cells of a table, which only Word can accept. Ask the person to accept that one there.",
        ));
    }
    let range = |node: Node<'a, 'i>, end: &str| {
        Some((xml::name(node).strip_suffix(end)?, xml::attribute(node, "id")?))
    };
    let ranges: HashSet<_> = chosen.iter().filter_map(|change| range(*change, "RangeStart")).collect();
    let ends: HashSet<Node> = root
        .descendants()
        .filter(|node| range(*node, "RangeEnd").is_some_and(|own| ranges.contains(&own)))
        .collect();
    let touched = chosen.iter().chain(&ends).flat_map(Node::ancestors).collect();
    let (text, outcome) = (root.document().input_text(), Outcome { chosen, accept, ends, touched });
    Ok([&text[..root.range().start], &outcome.node(root), &text[root.range().end..]].concat())
}

impl<'a, 'i> Outcome<'_, 'a, 'i> {
    /// Whether `mark` is chosen, and what it marks does not stay.
    fn removes(&self, mark: Node<'a, 'i>) -> bool {
        let going = if self.accept { ["del", "moveFrom", "cellDel"] } else { ["ins", "moveTo", "cellIns"] };
        going.contains(&xml::name(mark)) && self.chosen.contains(&mark)
    }

    fn is_removed(&self, settings: Option<Node<'a, 'i>>) -> bool {
        settings.is_some_and(|settings| settings.children().any(|mark| self.removes(mark)))
    }

    fn node(&self, node: Node<'a, 'i>) -> String {
        if !self.touched.contains(&node) {
            return xml::source(node).to_owned();
        }
        let is_chosen = self.chosen.contains(&node);
        match xml::name(node) {
            _ if self.removes(node) => anchors_in(node),
            "del" | "moveFrom" if is_chosen => self.restored(node),
            "ins" | "moveTo" if is_chosen => self.children(node),
            _ if is_chosen || self.ends.contains(&node) => String::new(),
            "tr" if self.is_removed(xml::child(node, "trPr")) => String::new(),
            "tc" if self.is_removed(xml::child(node, "tcPr")) => String::new(),
            "numPr" if self.is_removed(Some(node)) => String::new(),
            "tbl"
                if xml::elements(node, "tr")
                    .filter(|row| xml::enclosing(*row, "tbl") == Some(node))
                    .all(|row| self.is_removed(xml::child(row, "trPr"))) =>
            {
                String::new()
            }
            "hyperlink" | "fldSimple"
                if node
                    .children()
                    .filter(|inner| {
                        xml::name(*inner) != "r" || !xml::children_except(Some(*inner), &["rPr"]).is_empty()
                    })
                    .all(|inner| self.removes(inner)) =>
            {
                self.children(node)
            }
            name => {
                let undone = xml::child(node, &format!("{name}Change"))
                    .filter(|change| !self.accept && self.chosen.contains(change));
                between_tags(
                    node,
                    &undone.map_or_else(|| self.children(node), |change| self.earlier_settings(node, change)),
                )
            }
        }
    }

    fn restored(&self, deletion: Node<'a, 'i>) -> String {
        let prefix = xml::written_name(deletion).trim_end_matches(xml::name(deletion));
        let renamed = |text: String, (old, new)| {
            text.replace(&format!("<{prefix}{old}"), &format!("<{prefix}{new}"))
                .replace(&format!("</{prefix}{old}"), &format!("</{prefix}{new}"))
        };
        [("delText", "t"), ("delInstrText", "instrText")].into_iter().fold(self.children(deletion), renamed)
    }

    fn earlier_settings(&self, settings: Node<'a, 'i>, change: Node) -> String {
        let (before, after): (&[&str], Vec<&str>) = match xml::name(settings) {
            "trPr" => (&[], vec!["ins", "del"]),
            _ => (&KEPT_BEFORE, KEPT_AFTER.to_vec()),
        };
        let earlier = xml::children_except(change.first_element_child(), &[before, &after].concat());
        self.some_of(Some(settings), |name| before.contains(&name))
            + &earlier
            + &self.some_of(Some(settings), |name| after.contains(&name))
    }

    fn some_of(&self, outer: Option<Node<'a, 'i>>, is_wanted: impl Fn(&str) -> bool) -> String {
        outer
            .iter()
            .flat_map(Node::children)
            .filter(|inner| is_wanted(xml::name(*inner)))
            .map(|inner| self.node(inner))
            .collect()
    }

    /// A paragraph whose end is removed is joined with the next.
    fn children(&self, outer: Node<'a, 'i>) -> String {
        let (mut text, mut words, mut first) = (String::new(), String::new(), None);
        let mut ends_in_paragraph = false;
        for node in outer.children() {
            let loses_end = xml::name(node) == "p" && self.is_removed(property(node, "pPr", "rPr"));
            if !loses_end && (xml::name(node) != "p" || words.is_empty()) {
                let written = self.node(node);
                if is_block(&node) && !written.is_empty() {
                    ends_in_paragraph = xml::name(node) == "p";
                }
                text += &written;
                continue;
            }
            let own = self.some_of(Some(node), |name| name != "pPr");
            first = first.or(has_content(&own).then_some(node));
            words += &own;
            let next = node.next_siblings().skip(1).find(is_block).map(xml::name);
            // A cell or a document must end in a paragraph, and two tables need one between them.
            let can_go = first.is_none() && (ends_in_paragraph || next.is_some() && text.trim().is_empty());
            if loses_end && next == Some("p") {
                continue;
            } else if !(loses_end && can_go && words.is_empty()) {
                text += &self.joined(first.unwrap_or(node), node, &words);
                ends_in_paragraph = true;
            }
            (words, first) = (String::new(), None);
        }
        text
    }

    /// It looks like the `first` paragraph that has words in it, and ends like the `last`.
    fn joined(&self, first: Node<'a, 'i>, last: Node<'a, 'i>, words: &str) -> String {
        let [layout, end] = [first, last].map(|paragraph| xml::child(paragraph, "pPr"));
        let settings = match layout.or(end) {
            Some(own) if first == last => self.node(own),
            Some(any) => {
                let undone = layout
                    .and_then(|layout| xml::child(layout, "pPrChange"))
                    .filter(|change| !self.accept && self.chosen.contains(change));
                let layout = self
                    .some_of(undone.map_or(layout, |change| change.first_element_child()), |name| {
                        !OF_THE_END.contains(&name)
                    });
                xml::start_tag(any, &[])
                    + &layout
                    + &self.some_of(end, |name| OF_THE_END.contains(&name))
                    + &xml::end_tag(any)
            }
            None => String::new(),
        };
        xml::start_tag(last, &[]) + &settings + words + &xml::end_tag(last)
    }
}

fn is_block(node: &Node) -> bool {
    matches!(xml::name(*node), "p" | "tbl" | "sdt" | "customXml" | "altChunk")
}

/// Whether this XML has more in it than the marks of bookmarks and comments.
fn has_content(xml: &str) -> bool {
    let names =
        xml.split('<').skip(1).filter_map(|tag| tag.split([' ', '>', '/']).next()?.rsplit(':').next());
    names
        .into_iter()
        .any(|name| matches!(name, "t" | "delText" | "drawing" | "pict" | "object" | "sym" | "oMath"))
}

/// Bookmarks and comments outlive the words that they were on, since their other ends may be elsewhere.
fn anchors_in(removed: Node) -> String {
    let anchor = |node: Node| match xml::name(node) {
        "bookmarkStart" | "bookmarkEnd" | "commentRangeStart" | "commentRangeEnd" => {
            Some(xml::source(node).to_owned())
        }
        "commentReference" => node.parent().map(|run| between_tags(run, xml::source(node))),
        _ => None,
    };
    let own = removed.descendants().filter(|node| xml::enclosing(*node, "p") == xml::enclosing(removed, "p"));
    own.filter_map(anchor).collect()
}

fn between_tags(node: Node, content: &str) -> String {
    let (text, whole, inside) = (node.document().input_text(), node.range(), xml::inside(node));
    [&text[whole.start..inside.start], content, &text[inside.end..whole.end]].concat()
}
