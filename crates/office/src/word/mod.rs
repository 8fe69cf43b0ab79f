//! Edits Word files.

mod bindings;
mod cells;
mod comments;
mod controls;
mod dates;
mod fields;
mod forms;
mod links;
mod paragraphs;
mod printing;
mod protection;
mod replace;
mod review;
mod rows;
mod runs;
pub mod styles;
mod template;

pub use printing::for_setting;
use roxmltree::Node;
pub use template::Template;

use crate::blocks::Blocks;
use crate::package::Package;
use crate::text::{Needle, Prose, Sieve, Story};
use crate::xml::{self, Splices};
use crate::{Edit, Editor, Error, Result, each_edit};
use controls::Controls;
use runs::Tracker;
use styles::Styles;

const PREFIX: Option<&str> = Some("w");

struct Document<'p, 'a> {
    package: &'p mut Package<'a>,
    sieve: &'p Sieve,
    prose: Blocks<Prose<'p>>,
    /// The body comes first.
    stories: Vec<Story>,
    /// The part that holds them.
    comments: Option<String>,
    tracker: Tracker,
    /// Read when the first paragraph is inserted.
    styles: Option<Styles>,
}

pub fn edit(package: &mut Package, edits: &[Edit], editor: &Editor) -> Result<Vec<String>> {
    let expects_tracking = protection::check(package, edits, editor.tracks_changes)?;
    let (stories, comments) = (stories(package), package.related_to_main("comments").pop());
    let parts = stories.iter().map(|story| &story.part).chain(&comments);
    let tracker = Tracker::new(package, parts, editor)?;
    let controls = Controls::read(package, &stories)?;
    let sieve = &Sieve::new(edits);
    let prose = Blocks::new(Prose(sieve));
    let mut document = Document { package, sieve, prose, stories, comments, tracker, styles: None };
    let mut notes = each_edit(edits, |edit| match edit {
        Edit::Replace { old, new, all } => document.replace(old, new, *all),
        Edit::InsertParagraph { after, text } => document.insert_paragraphs(after.as_deref(), text),
        Edit::InsertRow { after, cells } => document.insert_row(after, cells),
        Edit::SetField { name, value } => document.set_field(name, value),
        Edit::Comment { on, text } => document.comment(on, text),
        Edit::Settle { accept, author, at, all } => {
            document.settle(*accept, author.as_deref(), at.as_deref(), *all)
        }
        _ => Err(Error::invalid(
            "A Word file has no sheets or cell addresses. Give oldText and newText, a paragraph, or a row.",
        )),
    })?;
    document.prose.store(document.package);
    notes.extend(controls.store_what_they_show(document.package, &document.stories)?);
    if edits.iter().all(|edit| matches!(edit, Edit::Comment { .. } | Edit::Settle { .. })) {
        return Ok(notes);
    }
    if editor.tracks_changes {
        notes.push("The changes are tracked, for the person to accept or reject in Word.".into());
    } else if expects_tracking {
        notes.push(
            "This document has Track Changes on, but without trackChanges these changes are not tracked."
                .into(),
        );
    }
    Ok(notes)
}

/// The body comes first.
fn stories(package: &mut Package) -> Vec<Story> {
    let mut stories = vec![Story::new(package.main.clone(), "the body")];
    for (kind, label) in
        [("header", "headers"), ("footer", "footers"), ("footnotes", "footnotes"), ("endnotes", "endnotes")]
    {
        stories.extend(Story::each(package.related_to_main(kind), label));
    }
    stories
}

/// Lets `change` splice each story where it may hold `needle`.
fn change_stories(
    package: &mut Package,
    prose: &mut Blocks<Prose>,
    stories: &[Story],
    needle: Needle,
    mut change: impl FnMut(&Story, Node, &mut Splices) -> Result<()>,
) -> Result<()> {
    stories.iter().try_for_each(|story| {
        prose.search(package, &story.part, needle, |root, splices| {
            change(story, root, splices)?;
            splices.bind(root, PREFIX)
        })
    })
}

fn value<'a>(setting: Node<'a, '_>) -> Option<&'a str> {
    xml::attribute(setting, "val")
}

/// A setting in the properties of `node`, such as the `pStyle` in a paragraph's `pPr`.
fn property<'a, 'i>(node: Node<'a, 'i>, properties: &str, setting: &str) -> Option<Node<'a, 'i>> {
    xml::child(xml::child(node, properties)?, setting)
}

/// Whether `node` is in a content control that its author locked.
fn is_locked(node: Node) -> bool {
    let lock = |outer| property(outer, "sdtPr", "lock").and_then(value);
    xml::enclosing(node, "sdt")
        .and_then(lock)
        .is_some_and(|lock| matches!(lock, "contentLocked" | "sdtContentLocked"))
}

/// The start tag of `node` with one of its attributes set or left out, which has the element's own prefix.
fn with_attribute(node: Node, name: &str, value: Option<&str>) -> String {
    let prefix = xml::written_name(node).trim_end_matches(xml::name(node));
    xml::start_tag(node, &[(&format!("{prefix}{name}"), value)])
}

fn set_attribute(node: Node, name: &str, value: Option<&str>, splices: &mut Splices) {
    match node.has_children() {
        true => {
            splices.replace(node.range().start..xml::inside(node).start, with_attribute(node, name, value))
        }
        false => splices.replace(node.range(), with_attribute(node, name, value) + &xml::end_tag(node)),
    }
}
