//! Edits Word files.

mod paragraphs;
mod replace;
mod rows;
mod runs;
pub mod styles;

use roxmltree::Node;

use crate::blocks::Blocks;
use crate::package::Package;
use crate::text::{Needle, Prose, Sieve, Story};
use crate::xml::{self, Splices};
use crate::{Edit, Error, Result, each_edit};
use runs::Tracker;
use styles::Styles;

const PREFIX: Option<&str> = Some("w");

struct Document<'p, 'a> {
    package: &'p mut Package<'a>,
    sieve: &'p Sieve,
    prose: Blocks<Prose<'p>>,
    /// The body comes first.
    stories: Vec<Story>,
    tracker: Tracker,
    /// Read when the first paragraph is inserted.
    styles: Option<Styles>,
}

pub fn edit(package: &mut Package, edits: &[Edit], tracked_by: Option<&str>) -> Result<Vec<String>> {
    let expects_tracking = check_settings(package, tracked_by.is_some())?;
    let mut stories = vec![Story::new(package.main.clone(), "the body")];
    for (kind, label) in
        [("header", "headers"), ("footer", "footers"), ("footnotes", "footnotes"), ("endnotes", "endnotes")]
    {
        stories.extend(Story::each(package.related_to_main(kind), label));
    }
    let tracker = Tracker::new(package, &stories, tracked_by)?;
    let sieve = &Sieve::new(edits);
    let prose = Blocks::new(Prose(sieve));
    let mut document = Document { package, sieve, prose, stories, tracker, styles: None };
    let mut notes = each_edit(edits, |edit| match edit {
        Edit::Replace { old, new, all } => document.replace(old, new, *all),
        Edit::InsertParagraph { after, text } => document.insert_paragraphs(after.as_deref(), text),
        Edit::InsertRow { after, cells } => document.insert_row(after, cells),
        _ => Err(Error::invalid(
            "A Word file has no sheets or cell addresses. Give oldText and newText, a paragraph, or a row.",
        )),
    })?;
    document.prose.store(document.package);
    if tracked_by.is_some() {
        notes.push("The changes are tracked, for the person to accept or reject in Word.".into());
    } else if expects_tracking {
        notes.push(
            "This document has Track Changes on, but without trackChanges these changes are not tracked."
                .into(),
        );
    }
    Ok(notes)
}

/// Refuses what Word would not let a person do. Returns whether Track Changes is on.
fn check_settings(package: &mut Package, tracked: bool) -> Result<bool> {
    let Some(part) = package.related_to_main("settings").pop() else { return Ok(false) };
    package.read(&part, |settings| {
        let has_password = xml::child(settings, "writeProtection")
            .is_some_and(|lock| lock.attributes().any(|found| found.name().starts_with("hash")));
        let protection =
            xml::child(settings, "documentProtection").filter(|lock| xml::is_on(*lock, "enforcement"));
        match protection.and_then(|lock| xml::attribute(lock, "edit")) {
            _ if has_password => Err(Error::protected("This document")),
            Some("readOnly" | "comments" | "forms") => Err(Error::protected("This document")),
            Some("trackedChanges") if !tracked => {
                Err(Error::invalid("This document allows only tracked changes. Set trackChanges to true."))
            }
            _ => Ok(xml::child(settings, "trackRevisions")
                .is_some_and(|on| value(on).is_none() || xml::is_on(on, "val"))),
        }
    })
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
