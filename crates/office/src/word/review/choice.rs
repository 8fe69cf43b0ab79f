//! Finds the tracked changes that are at some text.

use std::collections::{HashMap, HashSet};

use roxmltree::Node;

use super::{author_of, changes};
use crate::text::{Paragraph, Piece, Tally, is_spare_copy};
use crate::xml;

/// The text may be as it reads now, as it read before, or with both.
pub fn at_text<'a, 'i>(
    root: Node<'a, 'i>,
    place: &str,
    tally: &mut Tally,
    is_wanted: &dyn Fn(&Node) -> bool,
) -> HashSet<Node<'a, 'i>> {
    let mut chosen = HashSet::new();
    for node in xml::elements(root, "p") {
        let whole = Paragraph::without(node, []);
        let views =
            [Paragraph::of(node), Paragraph::without(node, ["ins", "moveTo"]), Paragraph::without(node, [])];
        let mut seen = Vec::new();
        for view in &views {
            for found in tally.search(&view.text) {
                let index = |at: usize| {
                    whole.pieces.iter().position(|piece| piece.node == view.pieces[view.piece_at(at)].node)
                };
                let Some((first, last)) = index(found.range().start).zip(index(found.range().end - 1)) else {
                    continue;
                };
                let mut here = around(&whole, first, last);
                here.retain(is_wanted);
                if here.is_empty() {
                    tally.leave_count("text with no such tracked change", usize::from(seen.is_empty()));
                } else if !here.iter().any(|change| seen.contains(change)) && !is_spare_copy(node) {
                    tally.count(place, &view.text, &[found]);
                }
                seen.extend(here);
            }
        }
        chosen.extend(seen);
    }
    with_both_ends_of_moves(root, chosen)
}

/// The changes to these pieces, and those that were made together with them.
fn around<'a, 'i>(paragraph: &Paragraph<'a, 'i>, first: usize, last: usize) -> Vec<Node<'a, 'i>> {
    let pieces = &paragraph.pieces;
    let of_piece = |piece: &Piece<'a, 'i>| -> Vec<Node<'a, 'i>> {
        let outer = piece.node.ancestors().take_while(|outer| *outer != paragraph.node);
        outer.filter(|outer| matches!(xml::name(*outer), "ins" | "del" | "moveFrom" | "moveTo")).collect()
    };
    let mut found: Vec<Node> = pieces[first..=last].iter().flat_map(of_piece).collect();
    // One replacement is a deletion and an insertion side by side.
    let (mut before, mut after) = (pieces[..first].iter().rev(), pieces[last + 1..].iter());
    let sides: [(&mut dyn Iterator<Item = &Piece>, usize); 2] = [(&mut before, first), (&mut after, last)];
    for (side, edge) in sides {
        let authors: Vec<&str> = of_piece(&pieces[edge]).into_iter().map(author_of).collect();
        let alike = |piece| {
            of_piece(piece)
                .into_iter()
                .filter(|change| authors.contains(&author_of(*change)))
                .collect::<Vec<_>>()
        };
        found.extend(
            side.take_while(|piece| of_piece(piece).len() == of_piece(&pieces[edge]).len())
                .map(alike)
                .take_while(|changes| !changes.is_empty())
                .flatten(),
        );
    }
    // A paragraph or a row that is new or gone as a whole goes with its words.
    let is_whole = pieces.iter().all(|piece| of_piece(piece).iter().any(|change| found.contains(change)));
    let is_alike = |mark: &Node| {
        found
            .iter()
            .any(|change| (xml::name(*change), author_of(*change)) == (xml::name(*mark), author_of(*mark)))
    };
    let of_paragraph = xml::child(paragraph.node, "pPr").into_iter().flat_map(changes);
    let mut more: Vec<Node> = of_paragraph
        .filter(|mark| is_whole && is_alike(mark) || found.is_empty() && xml::name(*mark).ends_with("Change"))
        .collect();
    let row = xml::enclosing(paragraph.node, "tr").filter(|row| {
        xml::child(*row, "trPr").is_some_and(|marks| marks.children().any(|mark| is_alike(&mark)))
    });
    more.extend(row.into_iter().flat_map(changes).filter(is_alike));
    let formats = pieces[first..=last]
        .iter()
        .filter_map(|piece| xml::child(xml::child(piece.node.parent()?, "rPr")?, "rPrChange"));
    more.extend(formats);
    [found, more].concat()
}

/// Settling only one end of a move would lose the words, or double them.
fn with_both_ends_of_moves<'a, 'i>(
    root: Node<'a, 'i>,
    mut chosen: HashSet<Node<'a, 'i>>,
) -> HashSet<Node<'a, 'i>> {
    let (mut moves, mut open) = (HashMap::<&str, Vec<Node>>::new(), Vec::<Node>::new());
    for node in root.descendants() {
        match xml::name(node) {
            "moveFromRangeStart" | "moveToRangeStart" => open.push(node),
            "moveFromRangeEnd" | "moveToRangeEnd" => {
                open.retain(|start| xml::attribute(*start, "id") != xml::attribute(node, "id"))
            }
            kind @ ("moveFrom" | "moveTo") => {
                let Some(start) = open.iter().rfind(|start| xml::name(**start).starts_with(kind)) else {
                    continue;
                };
                let of_paragraph = xml::enclosing(node, "p")
                    .and_then(|paragraph| xml::elements(xml::child(paragraph, "pPr")?, kind).next());
                moves
                    .entry(xml::attribute(*start, "name").unwrap_or_default())
                    .or_default()
                    .extend([*start, node].into_iter().chain(of_paragraph));
            }
            _ => {}
        }
    }
    moves.retain(|_, parts| parts.iter().any(|part| chosen.contains(part)));
    chosen.extend(moves.into_values().flatten());
    chosen
}
