//! Keeps new words out of the link or field that the old ones belonged to, which would say something else.

use std::collections::HashMap;
use std::mem::take;

use roxmltree::{Node, NodeId};

use super::fields::Field;
use super::runs::{Tracker, Written, in_own_run};
use crate::text::{Paragraph, Piece, Segment};
use crate::xml::{self, Splices};

/// What makes a link look like one.
const LINK_LOOK: [&str; 3] = ["rStyle", "color", "u"];

/// What becomes of each piece that changes.
pub type Changes<'t, 'a, 'i> = HashMap<NodeId, (Node<'a, 'i>, Vec<Segment<'t>>)>;

/// A link, or a field that Word fills in, within one paragraph.
struct Span<'a, 'i> {
    /// As in a [`Field`].
    marks: Vec<Node<'a, 'i>>,
    shown: Vec<Node<'a, 'i>>,
    is_link: bool,
}

#[derive(Default)]
pub struct Effects {
    pub link_removed: bool,
    pub link_kept: bool,
    pub field_removed: bool,
}

/// Takes the words that must not stay in a link or field out of `changes`, and writes them beside it.
pub fn set_apart<'t, 'a, 'i>(
    paragraph: &'t Paragraph<'a, 'i>,
    changes: &mut Changes<'t, 'a, 'i>,
    tracker: &mut Tracker,
    effects: &mut Effects,
    splices: &mut Splices,
) {
    let text_of = |piece: &Piece| &paragraph.text[piece.range.clone()];
    for span in spans(paragraph.node) {
        let pieces: Vec<&Piece> =
            paragraph.pieces.iter().filter(|piece| span.shown.contains(&piece.node)).collect();
        if !pieces.iter().any(|piece| changes.contains_key(&piece.node.id())) {
            continue;
        }
        let mut segments: Vec<(Node, Segment)> = Vec::new();
        for piece in &pieces {
            let own =
                changes.remove(&piece.node.id()).map_or(vec![Segment::Kept(text_of(piece))], |(_, own)| own);
            segments.extend(own.into_iter().map(|segment| (piece.node, segment)));
        }
        let is_kept_word = |(_, segment): &(Node, Segment)| matches!(segment, Segment::Kept(text) if text.contains(char::is_alphanumeric));
        let old: String = pieces.iter().map(|piece| text_of(piece)).collect();
        let is_address = !old.trim().contains(' ') && old.trim_end_matches('.').contains(['.', '@']);
        let staying = segments.iter().position(is_kept_word).zip(segments.iter().rposition(is_kept_word));
        let staying = staying.filter(|_| span.is_link && !is_address);
        match staying {
            Some(_) => effects.link_kept = true,
            None if span.is_link => effects.link_removed = true,
            None => effects.field_removed = true,
        }

        let (first, last) = staying.unwrap_or((0, 0));
        let (mut before, mut after) = (String::new(), String::new());
        for (index, (piece, segment)) in segments.into_iter().enumerate() {
            let own = &mut changes.entry(piece.id()).or_insert((piece, Vec::new())).1;
            let beside = if index < first { &mut before } else { &mut after };
            match segment {
                _ if staying.is_some() && (first..=last).contains(&index) => own.push(segment),
                Segment::Removed(_) => own.push(segment),
                Segment::Added(text) => beside.push_str(text),
                Segment::Kept(text) => {
                    beside.push_str(text);
                    own.push(Segment::Removed(text));
                }
            }
        }
        let dropped: &[&str] = if span.is_link { &LINK_LOOK } else { &[] };
        let beside =
            [before, after].map(|text| tracker.new_run_without(pieces[0].node.parent(), dropped, &text));
        span.surround(beside, staying.is_none(), tracker, splices);
    }
}

fn spans<'a, 'i>(paragraph: Node<'a, 'i>) -> Vec<Span<'a, 'i>> {
    // A table of contents repeats the headings, and follows a change to them.
    let is_contents = |target: &str| target.contains("_Toc");
    let links = xml::elements(paragraph, "hyperlink")
        .filter(|link| !xml::attribute(*link, "anchor").is_some_and(is_contents))
        .map(|link| Span { marks: vec![link], shown: link.descendants().collect(), is_link: true });
    let fields = Field::all(paragraph)
        .into_iter()
        .filter(|field| {
            field.is_short() && !field.is_argument && field.kind() != "FORMTEXT" && !is_contents(&field.code)
        })
        .map(|field| Span { is_link: field.kind() == "HYPERLINK", marks: field.marks, shown: field.result });
    let mut spans: Vec<Span> = links.chain(fields).collect();
    spans.retain(|span| xml::enclosing(span.marks[0], "p") == Some(paragraph));
    // Inner ones come first, so that each is dealt with before what it is in.
    spans.sort_by_key(|span| std::cmp::Reverse(span.marks[0].range().start));
    spans
}

impl Span<'_, '_> {
    /// Puts runs on either side of it, and with `remove` takes its own marks away.
    fn surround(
        &self,
        [mut before, mut after]: [String; 2],
        remove: bool,
        tracker: &mut Tracker,
        splices: &mut Splices,
    ) {
        if let [around] = self.marks[..] {
            splices.insert(around.range().start, before);
            splices.insert(around.range().end, after);
            // A tracked deletion needs it, in case it is rejected.
            if remove && !tracker.is_on {
                splices.unwrap(around);
            }
            return;
        }
        for (index, mark) in self.marks.iter().enumerate() {
            let own = match remove {
                true => tracker.removed(*mark, &xml::source(*mark).replace("instrText", "delInstrText")),
                false => Written::Old(in_own_run(*mark, xml::source(*mark))),
            };
            let before = Some(take(&mut before)).filter(|runs| !runs.is_empty()).map(Written::New);
            let after = (index + 1 == self.marks.len()).then(|| Written::New(take(&mut after)));
            tracker.split_run(*mark, before.into_iter().chain([own]).chain(after).collect(), splices);
        }
    }
}
