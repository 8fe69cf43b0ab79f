//! A paragraph as one string, with the way back to the elements that hold it.

use std::ops::Range;

use roxmltree::Node;

use crate::xml;

/// A paragraph of Word or of a slide, or the text of a cell.
pub struct Paragraph<'a, 'i> {
    pub node: Node<'a, 'i>,
    pub text: String,
    pub pieces: Vec<Piece<'a, 'i>>,
}

/// An element that holds text, or stands for a character such as a tab.
pub struct Piece<'a, 'i> {
    pub node: Node<'a, 'i>,
    /// Its place in the paragraph's text.
    pub range: Range<usize>,
}

/// What becomes of a stretch of a piece.
#[derive(Clone, Copy)]
pub enum Segment<'t> {
    Kept(&'t str),
    Removed(&'t str),
    Added(&'t str),
}

impl Segment<'_> {
    /// The text that is there afterwards.
    pub fn outcome(segments: &[Self]) -> String {
        let text = |segment: &Self| match *segment {
            Self::Kept(text) | Self::Added(text) => text,
            Self::Removed(_) => "",
        };
        segments.iter().map(text).collect()
    }
}

impl<'a, 'i> Paragraph<'a, 'i> {
    /// Every paragraph under `root`. One in a text box is apart from the one that the box is anchored in.
    pub fn all(root: Node<'a, 'i>) -> impl Iterator<Item = Self> {
        xml::elements(root, "p").map(Self::of)
    }

    pub fn of(node: Node<'a, 'i>) -> Self {
        Self::without(node, ["del", "moveFrom"])
    }

    /// As it reads without the tracked changes of these kinds.
    pub fn without<const N: usize>(node: Node<'a, 'i>, changes: [&str; N]) -> Self {
        let mut paragraph = Self { node, text: String::new(), pieces: Vec::new() };
        let mut pending: Vec<Node> = node.children().rev().collect();
        while let Some(node) = pending.pop() {
            let text = match xml::name(node) {
                name if changes.contains(&name) => continue,
                "t" | "delText" => node.text().unwrap_or_default(),
                "tab" => "\t",
                "br" if matches!(xml::attribute(node, "type"), Some("page" | "column")) => continue,
                "br" | "cr" => "\n",
                "noBreakHyphen" => "\u{2011}",
                "softHyphen" => "\u{ad}",
                "r" | "hyperlink" | "ins" | "moveTo" | "del" | "moveFrom" | "smartTag" | "sdt"
                | "sdtContent" | "fldSimple" | "customXml" | "dir" | "bdo" => {
                    pending.extend(node.children().rev());
                    continue;
                }
                _ => continue,
            };
            let start = paragraph.text.len();
            paragraph.text.push_str(text);
            if !text.is_empty() {
                paragraph.pieces.push(Piece { node, range: start..paragraph.text.len() });
            }
        }
        paragraph
    }

    /// The index of the piece that holds the byte at `offset`, or of the last one.
    pub fn piece_at(&self, offset: usize) -> usize {
        self.pieces.partition_point(|piece| piece.range.start <= offset).saturating_sub(1)
    }

    pub fn pieces_in(&self, range: &Range<usize>) -> &[Piece<'a, 'i>] {
        &self.pieces[self.piece_at(range.start)..=self.piece_at(range.end - 1)]
    }
}

/// Text boxes are stored a second time for older programs. That copy is changed too, but not counted.
pub fn is_spare_copy(node: Node) -> bool {
    xml::enclosing(node, "Fallback").is_some()
}
