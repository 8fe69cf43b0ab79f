//! Accepts or rejects tracked changes: [`choice`] finds the ones that are meant, and [`outcome`] writes the part anew.

mod choice;
mod outcome;

use std::collections::{BTreeSet, HashSet};

use roxmltree::Node;

use super::Document;
use crate::package::Package;
use crate::text::{Pattern, Sieve, Story, Tally, is_spare_copy};
use crate::{Error, ErrorKind, Result, counted, xml};

const NOTES: [(&str, &str); 2] = [("footnotes", "footnoteReference"), ("endnotes", "endnoteReference")];

impl Document<'_, '_> {
    pub(super) fn settle(
        &mut self,
        accept: bool,
        author: Option<&str>,
        at: Option<&str>,
        all: bool,
    ) -> Result<Vec<String>> {
        let Self { package, prose, stories, comments, .. } = self;
        prose.release(package);
        let authors = tally_of_authors(package, stories)?;
        let is_by = |change: &Node| author.is_none_or(|wanted| is_same_name(author_of(*change), wanted));
        if authors.is_empty() {
            return Err(Error::new(ErrorKind::NoMatch, "This document has no tracked changes."));
        }
        if author.is_some_and(|wanted| !authors.iter().any(|(name, _)| is_same_name(name, wanted))) {
            return Err(Error::new(
                ErrorKind::NoMatch,
                "No tracked change is by that `author`. Give one of these.",
            )
            .with_excerpt(described(&authors)));
        }
        let notes_before = notes_referred_to(package)?;
        // Changes to styles and lists are tracked too.
        let shared = [package.styles_part(), package.related_to_main("numbering").pop(), comments.clone()];
        let shared: Vec<Story> =
            Story::each(shared.into_iter().flatten().filter(|_| at.is_none()).collect(), "styles").collect();
        let mut settle = |mut tally: Option<&mut Tally>| {
            let mut settled = 0;
            for story in stories.iter().chain(&shared) {
                let text = package.text(&story.part)?;
                let document = xml::parse(&text)?;
                let root = document.root_element();
                let chosen = match tally.as_deref_mut() {
                    Some(tally) => choice::at_text(root, &story.label, tally, &is_by),
                    None => changes(root).filter(is_by).collect(),
                };
                if !chosen.is_empty() {
                    settled += chosen.len();
                    package.set_text(&story.part, outcome::written(root, &chosen, accept)?);
                }
            }
            Ok(settled)
        };
        match at {
            None => drop(settle(None)?),
            Some(at) => {
                let mut settled = 0;
                let tally = Tally::of(Pattern::new("oldText", at)?, &Sieve::default(), |tally| {
                    settle(Some(tally)).map(|count| settled += count)
                })?;
                tally.one_or_all(all)?;
            }
        }
        remove_notes(&(&notes_before - &notes_referred_to(package)?), package)?;

        let left = tally_of_authors(package, stories)?;
        let total = |authors: &[(String, usize)]| authors.iter().map(|(_, count)| count).sum::<usize>();
        let count = counted(total(&authors).saturating_sub(total(&left)).max(1), "tracked change");
        let is_fewer = |(name, count): &&(String, usize)| {
            left.iter().find(|(other, _)| other == name).is_none_or(|(_, now)| now < count)
        };
        let others = authors
            .iter()
            .filter(is_fewer)
            .filter(|(name, _)| author.is_some_and(|wanted| !is_same_name(name, wanted)));
        let others: Vec<String> = others
            .map(|(name, _)| {
                format!("Some changes by {name} were inside those, or beside them, and are gone or joined.")
            })
            .collect();
        let left = if left.is_empty() {
            "None are left.".to_owned()
        } else {
            format!("Still open: {}.", described(&left))
        };
        Ok([vec![format!("{} {count}. {left}", if accept { "Accepted" } else { "Rejected" })], others]
            .concat())
    }
}

/// Every element that records a change, or where a move begins.
fn changes<'a, 'i>(root: Node<'a, 'i>) -> impl Iterator<Item = Node<'a, 'i>> {
    root.descendants().filter(|node| {
        let name = xml::name(*node);
        matches!(name, "ins" | "del" | "moveFrom" | "moveTo" | "cellIns" | "cellDel" | "cellMerge")
            || name.ends_with("Change") && node.tag_name().namespace() == root_namespace(*node)
            || name.ends_with("RangeStart") && name != "commentRangeStart"
    })
}

fn root_namespace<'a>(node: Node<'a, '_>) -> Option<&'a str> {
    node.document().root_element().tag_name().namespace()
}

fn author_of<'a>(change: Node<'a, '_>) -> &'a str {
    // A change to a table's columns names nobody, and goes with the other changes to the table.
    let in_table =
        || changes(xml::enclosing(change, "tbl")?).find_map(|other| xml::attribute(other, "author"));
    xml::attribute(change, "author").or_else(in_table).unwrap_or_default()
}

fn is_same_name(one: &str, other: &str) -> bool {
    one.trim().to_lowercase() == other.trim().to_lowercase()
}

/// How many changes each has made. What one typed or deleted in one go counts once, however it is stored.
fn tally_of_authors(package: &mut Package, stories: &[Story]) -> Result<Vec<(String, usize)>> {
    let mut authors: Vec<(String, usize)> = Vec::new();
    for story in stories {
        package.read(&story.part, |root| {
            let mut last = None;
            let all: HashSet<Node> = changes(root).collect();
            for node in root.descendants() {
                if xml::name(node) == "t" && !node.ancestors().any(|outer| all.contains(&outer)) {
                    last = None;
                }
                if !all.contains(&node) || xml::name(node).ends_with("RangeStart") || is_spare_copy(node) {
                    continue;
                }
                let (kind, author) = (xml::name(node), author_of(node));
                // The mark of a paragraph's end is stored at its start.
                let is_of_end =
                    node.parent().is_some_and(|outer| xml::name(outer) == "rPr") && !kind.ends_with("Change");
                let is_alike = |other: Node| (xml::name(other), author_of(other)) == (kind, author);
                if is_of_end
                    && xml::enclosing(node, "p").is_some_and(|paragraph| paragraph.children().any(is_alike))
                {
                    continue;
                }
                if last.replace((kind, author)) != Some((kind, author)) {
                    match authors.iter_mut().find(|(known, _)| known == author) {
                        Some((_, count)) => *count += 1,
                        None => authors.push((author.to_owned(), 1)),
                    }
                }
            }
            Ok(())
        })?;
    }
    Ok(authors)
}

fn described(authors: &[(String, usize)]) -> String {
    authors.iter().map(|(name, count)| format!("{count} by {name}")).collect::<Vec<_>>().join(", ")
}

/// Each as its kind and its id.
fn notes_referred_to(package: &mut Package) -> Result<BTreeSet<(&'static str, String)>> {
    package.read(&package.main.clone(), |root| {
        let of_kind = |(kind, reference)| {
            xml::elements(root, reference)
                .filter_map(move |node| Some((kind, xml::attribute(node, "id")?.to_owned())))
        };
        Ok(NOTES.into_iter().flat_map(of_kind).collect())
    })
}

fn remove_notes(gone: &BTreeSet<(&str, String)>, package: &mut Package) -> Result<()> {
    for (kind, _) in NOTES.into_iter().filter(|(kind, _)| gone.iter().any(|(own, _)| own == kind)) {
        for part in package.related_to_main(kind) {
            package.change_as(&part, super::PREFIX, |root, splices| {
                let is_gone = |note: &Node| {
                    xml::attribute(*note, "id").is_some_and(|id| gone.contains(&(kind, id.to_owned())))
                };
                root.children().filter(is_gone).for_each(|note| splices.remove(note));
                Ok(())
            })?;
        }
    }
    Ok(())
}
