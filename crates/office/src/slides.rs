//! Replaces text on slides and in their notes.

use porchlight_convert::relationship_id;
use roxmltree::Node;

use crate::package::Package;
use crate::text::{self, Paragraph, Pattern, Replacement, Segment, Story, Tally, is_spare_copy};
use crate::xml::{self, Splices};
use crate::{Edit, Error, Result, each_edit};

pub fn edit(package: &mut Package, edits: &[Edit]) -> Result<Vec<String>> {
    let stories = stories(package)?;
    let mut others = text::graphics(package, &stories);
    for story in &stories {
        others.extend(Story::each(package.related(&story.part, "comments"), "comments"));
    }
    for master in package.related_to_main("slideMaster") {
        let layouts = package.related(&master, "slideLayout");
        others.extend(Story::each([layouts, vec![master]].concat(), "slide masters and layouts"));
    }
    each_edit(edits, |edit| {
        let Edit::Replace { old, new, all } = edit else {
            return Err(Error::invalid(
                "In a presentation, text can only be replaced. Give oldText and newText.",
            ));
        };
        let mut tally = Tally::of(Pattern::new("oldText", old)?, |tally| {
            let replacement = Replacement::new(&tally.pattern, new);
            stories.iter().try_for_each(|story| replace(package, story, &replacement, tally))
        })?;
        text::count_unreached(package, &stories, &others, &mut tally)?;
        tally.replaced(*all)
    })
}

fn stories(package: &mut Package) -> Result<Vec<Story>> {
    let links = package.main_links();
    let slides: Vec<String> = package.read(&package.main.clone(), |root| {
        if xml::child(root, "modifyVerifier").is_some() {
            return Err(Error::protected("This presentation"));
        }
        let listed = xml::child(root, "sldIdLst").into_iter().flat_map(|list| list.children());
        Ok(listed.filter_map(|slide| links.get(relationship_id(slide)?).cloned()).collect())
    })?;
    let mut stories = Vec::new();
    for (number, part) in (1..).zip(slides) {
        let notes = package.related(&part, "notesSlide");
        stories.push(Story { part, label: format!("slide {number}") });
        stories.extend(Story::each(notes, &format!("the notes of slide {number}")));
    }
    Ok(stories)
}

fn replace(package: &mut Package, story: &Story, replacement: &Replacement, tally: &mut Tally) -> Result<()> {
    package.change_as(&story.part, Some("p"), |root, splices| {
        for paragraph in Paragraph::all(root) {
            let matches = tally.search(&paragraph.text);
            if !is_spare_copy(paragraph.node) {
                tally.count(&story.label, &paragraph.text, &matches);
            }
            for (piece, segments) in replacement.share_out(&paragraph, &matches) {
                rewrite(piece, &Segment::outcome(&segments), splices);
            }
        }
        Ok(())
    })
}

/// On a slide a run holds one text, and a line break stands between runs.
fn rewrite(piece: Node, text: &str, splices: &mut Splices) {
    let run = piece.parent().filter(|_| xml::name(piece) == "t").unwrap_or(piece);
    let a = xml::written_name(run).trim_end_matches(xml::name(run));
    let format = xml::child(run, "rPr").map_or("", xml::source);
    let line = |line: &str| match line {
        "" => String::new(),
        _ => format!("<{a}r>{format}<{a}t>{}</{a}t></{a}r>", xml::escape(line)),
    };
    let lines: Vec<String> = text.split('\n').map(line).collect();
    splices.replace(run.range(), lines.join(&format!("<{a}br>{format}</{a}br>")));
}
