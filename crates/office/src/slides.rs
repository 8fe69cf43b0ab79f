//! Replaces text on slides and in their notes.

use porchlight_convert::relationship_id;

use crate::blocks::Blocks;
use crate::package::Package;
use crate::text::{self, Pattern, Prose, Replacement, Sieve, Story, Tally, drawing};
use crate::{Edit, Error, Result, each_edit, xml};

pub fn edit(package: &mut Package, edits: &[Edit]) -> Result<Vec<String>> {
    let (mut stories, mut others) = (stories(package)?, Vec::new());
    for story in &stories {
        others.extend(Story::each(package.related(&story.part, "comments"), "comments"));
    }
    for master in package.related_to_main("slideMaster") {
        let layouts = package.related(&master, "slideLayout");
        others.extend(Story::each([layouts, vec![master]].concat(), "slide masters and layouts"));
    }
    stories.extend(drawing::graphics(package, &stories));
    let sieve = Sieve::new(edits);
    let mut prose = Blocks::new(Prose(&sieve));
    let notes = each_edit(edits, |edit| {
        let Edit::Replace { old, new, all } = edit else {
            return Err(Error::invalid(
                "In a presentation, text can only be replaced. Give oldText and newText.",
            ));
        };
        let mut tally = Tally::of(Pattern::new("oldText", old)?, &sieve, |tally| {
            let replacement = Replacement::new(&tally.pattern, new)?;
            drawing::replace(package, &mut prose, &stories, &replacement, tally)
        })?;
        text::count_unreached(package, &mut prose, &stories, &others, &mut tally)?;
        tally.replaced(*all)
    })?;
    prose.store(package);
    Ok(notes)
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
        stories.push(Story::new(part, &format!("slide {number}")));
        stories.extend(Story::each(notes, &format!("the notes of slide {number}")));
    }
    Ok(stories)
}
