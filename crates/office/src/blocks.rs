//! Lets an edit parse only the paragraphs or rows that concern it, so many edits cost one pass over a part.
//!
//! A part is parsed once and cut into [`Block`]s, each with a few facts. An edit chooses blocks by those
//! facts, and gets the part as XML in which a gap stands for each stretch of the others:
//!
//! ```text
//! <w:document><w:body><?gap 0 812?><w:p>…</w:p><?gap 813 5000?><w:sectPr/></w:body></w:document>
//! ```
//!
//! What it makes of that is cut up again, and takes the place of the chosen blocks.
//!
//! Invariant: an edit neither adds nor removes a container or a gap.

use std::collections::HashMap;
use std::collections::hash_map::Entry;
use std::hash::{BuildHasher, RandomState};
use std::mem::take;
use std::ops::Range;
use std::sync::LazyLock;

use roxmltree::Node;

use crate::Result;
use crate::package::{Package, check_size};
use crate::xml::{self, Splices};

/// Containers nested deeper than this stay in one block.
const MAX_DEPTH: usize = 16;
/// The name of a gap. It is random, so no file holds one.
static GAP: LazyLock<String> = LazyLock::new(|| format!("gap{:x}", RandomState::new().hash_one(())));

/// Where one kind of part is cut, and what is remembered of each block.
pub trait Layout {
    type Facts: Default;
    /// The elements that are cut into their children, besides the root.
    const CONTAINERS: &[&str];

    fn facts(&self, node: Node) -> Self::Facts;
}

/// An element, with any text or comment in front of it.
#[derive(Default)]
pub struct Block<F> {
    pub name: String,
    /// A container has none of its own.
    pub facts: F,
    pub children: Vec<Self>,
    is_container: bool,
    /// The XML before and after the children.
    start: String,
    end: String,
}

/// Gives the indexes of a container's children that an edit has to see, in any order.
pub type Choice<'c, F> = &'c dyn Fn(&Block<F>) -> Vec<usize>;

/// The parts that have been cut up. The package learns of their changes from [`Blocks::store`].
pub struct Blocks<L: Layout> {
    pub layout: L,
    parts: HashMap<String, Part<L::Facts>>,
}

struct Part<F> {
    root: Block<F>,
    bytes: usize,
    is_changed: bool,
}

impl<L: Layout> Blocks<L> {
    pub fn new(layout: L) -> Self {
        Self { layout, parts: HashMap::new() }
    }

    /// Whether any block of `part` passes `test`.
    pub fn any(
        &mut self,
        package: &mut Package,
        part: &str,
        test: &impl Fn(&L::Facts) -> bool,
    ) -> Result<bool> {
        Ok(Self::open(&mut self.parts, &self.layout, package, part)?.root.any(test))
    }

    /// The blocks in the root's container of this name.
    pub fn children_of(
        &mut self,
        package: &mut Package,
        part: &str,
        name: &str,
    ) -> Result<&[Block<L::Facts>]> {
        let root = &Self::open(&mut self.parts, &self.layout, package, part)?.root;
        Ok(root.children.iter().find(|block| block.name == name).map_or(&[], |block| &block.children))
    }

    /// Lets `change` read and splice the chosen blocks of a part.
    pub fn splice<T>(
        &mut self,
        package: &mut Package,
        part: &str,
        choice: Choice<L::Facts>,
        change: impl FnOnce(Node, &mut Splices) -> Result<T>,
    ) -> Result<T> {
        let part = Self::open(&mut self.parts, &self.layout, package, part)?;
        let (mut text, mut splices) = (String::new(), Splices::default());
        part.root.write(choice, &mut text);
        let outcome = change(xml::parse(&text)?.root_element(), &mut splices)?;
        if !splices.is_empty() {
            let changed = splices.apply(&text)?;
            part.bytes = part.bytes + changed.len() - text.len();
            check_size(part.bytes)?;
            cut_root(&self.layout, &mut part.root, &changed)?;
            part.is_changed = true;
        }
        Ok(outcome)
    }

    /// Stores the changes, and forgets the parts so that others may change them.
    pub fn release(&mut self, package: &mut Package) {
        self.store(package);
        self.parts.clear();
    }

    pub fn store(&mut self, package: &mut Package) {
        for (name, part) in &mut self.parts {
            if take(&mut part.is_changed) {
                let mut text = String::with_capacity(part.bytes);
                part.root.write(&Block::every_child, &mut text);
                package.set_text(name, text);
            }
        }
    }

    fn open<'p>(
        parts: &'p mut HashMap<String, Part<L::Facts>>,
        layout: &L,
        package: &mut Package,
        name: &str,
    ) -> Result<&'p mut Part<L::Facts>> {
        match parts.entry(name.to_owned()) {
            Entry::Occupied(known) => Ok(known.into_mut()),
            Entry::Vacant(free) => {
                let (text, mut root) = (package.text(name)?, Block::default());
                cut_root(layout, &mut root, &text)?;
                Ok(free.insert(Part { root, bytes: text.len(), is_changed: false }))
            }
        }
    }
}

impl<F> Block<F> {
    /// Whether this block, or one inside it, passes `test`.
    pub fn any(&self, test: &impl Fn(&F) -> bool) -> bool {
        test(&self.facts) || self.is_container && self.children.iter().any(|child| child.any(test))
    }

    pub fn every_child(&self) -> Vec<usize> {
        (0..self.children.len()).collect()
    }

    fn write(&self, choice: Choice<F>, text: &mut String) {
        text.push_str(&self.start);
        let count = self.children.len();
        let mut chosen = if count == 0 { Vec::new() } else { choice(self) };
        chosen.sort_unstable();
        chosen.dedup();
        let mut next = 0;
        for index in chosen.into_iter().filter(|index| *index < count) {
            write_gap(next..index, text);
            self.children[index].write(choice, text);
            next = index + 1;
        }
        write_gap(next..count, text);
        text.push_str(&self.end);
    }
}

fn write_gap(left_out: Range<usize>, text: &mut String) {
    if !left_out.is_empty() {
        text.push_str(&format!("<?{} {} {}?>", *GAP, left_out.start, left_out.end));
    }
}

fn cut_root<L: Layout>(layout: &L, root: &mut Block<L::Facts>, text: &str) -> Result<()> {
    cut(layout, root, xml::parse(text)?.root_element(), 0..text.len(), 0);
    Ok(())
}

/// Makes `container` hold `span` of the text, where `node` is. Its children in the gaps stay as they are.
fn cut<L: Layout>(layout: &L, container: &mut Block<L::Facts>, node: Node, span: Range<usize>, depth: usize) {
    let (text, old) = (node.document().input_text(), &mut container.children);
    let mut children = node.children().filter(|child| child.is_element() || gap(*child).is_some()).peekable();
    let mut at = children.peek().map_or(span.end, |first| first.range().start);
    container.is_container = true;
    container.start = text[span.start..at].to_owned();

    // Each stretch of old children between two gaps, and what it has become.
    let (mut stretches, mut new) = (Vec::new(), Vec::new());
    let (mut stretch_start, mut next_old) = (0, 0);
    for child in children {
        let own = at..child.range().end;
        at = own.end;
        if let Some(gap) = gap(child) {
            old[gap.start].start.insert_str(0, &text[own.start..child.range().start]);
            stretches.push((stretch_start..gap.start, take(&mut new)));
            (stretch_start, next_old) = (gap.end, gap.end);
            continue;
        }
        let mut block = Block { name: xml::name(child).to_owned(), ..Block::default() };
        if depth < MAX_DEPTH && L::CONTAINERS.contains(&xml::name(child)) {
            if let Some(same) = (next_old..old.len()).find(|index| old[*index].is_container) {
                block.children = take(&mut old[same].children);
                next_old = same + 1;
            }
            cut(layout, &mut block, child, own, depth + 1);
        } else {
            block.facts = layout.facts(child);
            block.start = text[own].to_owned();
        }
        new.push(block);
    }
    container.end = text[at..span.end].to_owned();
    stretches.push((stretch_start..old.len(), new));
    for (stretch, new) in stretches.into_iter().rev() {
        old.splice(stretch, new);
    }
}

/// The children that `node` stands for, if it is a gap.
pub fn gap(node: Node) -> Option<Range<usize>> {
    let (start, end) = node.pi().filter(|found| found.target == *GAP)?.value?.split_once(' ')?;
    Some(start.parse().ok()?..end.parse().ok()?)
}
