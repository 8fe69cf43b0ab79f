//! Gathers changes to elements of which some will go, and removes the lists that are then empty.

use std::collections::HashSet;

use roxmltree::{Node, NodeId};

use crate::xml::{self, Splices};

/// The schema lets these be empty, and wants them.
const STAY_EMPTY: [&str; 5] = ["sheetData", "row", "autoFilter", "commentList", "sheetView"];

#[derive(Default)]
pub struct Pruning<'a, 'i> {
    gone: Vec<Node<'a, 'i>>,
    changes: Vec<(Node<'a, 'i>, Change)>,
}

enum Change {
    Attribute(&'static str, Option<String>),
    Text(String),
    Whole(String),
    /// Adds this many children to a list.
    Append(usize, String),
}

impl<'a, 'i> Pruning<'a, 'i> {
    pub fn remove(&mut self, node: Node<'a, 'i>) {
        self.gone.push(node);
    }

    pub fn set(&mut self, node: Node<'a, 'i>, name: &'static str, value: impl ToString) {
        let value = value.to_string();
        if node.attribute(name) != Some(&value) {
            self.changes.push((node, Change::Attribute(name, Some(value))));
        }
    }

    pub fn unset(&mut self, node: Node<'a, 'i>, name: &'static str) {
        self.changes.push((node, Change::Attribute(name, None)));
    }

    pub fn set_text(&mut self, node: Node<'a, 'i>, text: impl ToString) {
        let text = text.to_string();
        if node.text() != Some(&text) {
            self.changes.push((node, Change::Text(text)));
        }
    }

    pub fn replace(&mut self, node: Node<'a, 'i>, xml: String) {
        self.changes.push((node, Change::Whole(xml)));
    }

    pub fn append(&mut self, list: Node<'a, 'i>, children: &[String]) {
        self.changes.push((list, Change::Append(children.len(), children.concat())));
    }

    pub fn apply(mut self, splices: &mut Splices) {
        let mut gone: HashSet<NodeId> = self.gone.iter().map(Node::id).collect();
        let mut shrunk: Vec<Node> = self.gone.iter().filter_map(Node::parent_element).collect();
        shrunk.dedup();
        while let Some(list) = shrunk.pop() {
            let left =
                list.children().filter(|child| child.is_element() && !gone.contains(&child.id())).count();
            let is_empty =
                left == 0 || xml::child(list, "sparklines").is_some_and(|lines| gone.contains(&lines.id()));
            match list.parent_element() {
                Some(outer) if is_empty && !STAY_EMPTY.contains(&xml::name(list)) => {
                    let is_new = gone.insert(list.id());
                    self.gone.extend(is_new.then_some(list));
                    shrunk.extend(is_new.then_some(outer));
                }
                _ if list.has_attribute("count") => self.set(list, "count", left),
                _ => {}
            }
        }
        let is_in_gone = |node: Node| node.ancestors().any(|outer| gone.contains(&outer.id()));
        let mut done = HashSet::new();
        for node in
            self.gone.iter().filter(|node| !node.parent().is_some_and(is_in_gone) && done.insert(node.id()))
        {
            splices.remove(*node);
        }
        // Of two values for one attribute, the later counts.
        let mut named = HashSet::new();
        for (node, change) in self.changes.into_iter().rev().filter(|(node, _)| !is_in_gone(*node)) {
            match change {
                Change::Attribute(name, _) if !named.insert((node.id(), name)) => {}
                Change::Attribute(name, Some(value)) => splices.set_attribute(node, name, &value),
                Change::Attribute(name, None) => splices.remove_attribute(node, name),
                Change::Text(text) => splices.set_text(node, &text),
                Change::Whole(xml) => splices.replace(node.range(), xml),
                Change::Append(count, children) => {
                    splices.set_attribute(
                        node,
                        "count",
                        &(node.children().filter(Node::is_element).count() + count).to_string(),
                    );
                    splices.append(node, &children);
                }
            }
        }
    }
}
