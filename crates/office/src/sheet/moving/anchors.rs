//! Moves charts, pictures and controls with the cells under them.

use porchlight_convert::address::Axis;
use roxmltree::Node;

use super::ranges::surroundings;
use super::{Pruning, Shift};
use crate::xml;

pub fn shift<'a, 'i>(root: Node<'a, 'i>, shift: Shift, changes: &mut Pruning<'a, 'i>) {
    let name = if shift.axis == Axis::Rows { "row" } else { "col" };
    for anchor in surroundings(root).filter(|node| node.attribute("editAs") != Some("absolute")) {
        let corner = |corner| {
            let node = xml::child(xml::child(anchor, corner)?, name)?;
            Some((node, node.text()?.trim().parse::<u32>().ok()?))
        };
        let Some((from_node, from)) = corner("from") else { continue };
        changes.set_text(from_node, shift.nearest(from));
        if let Some((to_node, to)) = corner("to") {
            let stretches =
                xml::name(anchor) == "twoCellAnchor" && anchor.attribute("editAs") != Some("oneCell");
            changes.set_text(to_node, far_edge(shift, (from, to), stretches));
        }
    }
}

/// Where the far edge of an object goes. One whose cells are all deleted keeps its size, so that it is not lost.
pub fn far_edge(shift: Shift, (from, to): (u32, u32), stretches: bool) -> u32 {
    match stretches && shift.nearest(to) > shift.nearest(from) {
        true => shift.nearest(to),
        false => shift.nearest(from).saturating_add(to.saturating_sub(from)).min(shift.axis.limit() - 1),
    }
}
