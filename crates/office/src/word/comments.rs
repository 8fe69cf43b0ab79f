//! Adds a comment to a passage.

use std::ops::Range;

use super::runs::{Tracker, Written, content, kept};
use super::{Document, PREFIX, change_stories};
use crate::text::{self, Paragraph, Pattern, Tally, is_spare_copy};
use crate::xml::{self, Splices};
use crate::{Error, Result};

impl Document<'_, '_> {
    pub(super) fn comment(&mut self, on: &str, text: &str) -> Result<Vec<String>> {
        let Self { package, sieve, prose, stories, comments, tracker, .. } = self;
        let text = xml::storable(text);
        if text.trim().is_empty() {
            return Err(Error::invalid("`comment` is empty. Give its text."));
        }
        let id = tracker.next_id();
        let tally = Tally::of(Pattern::new("oldText", on)?, sieve, |tally| {
            text::count_unreached(package, prose, stories, &[], tally)?;
            change_stories(package, prose, stories, tally.needle, |story, root, splices| {
                for paragraph in Paragraph::all(root).filter(|paragraph| !is_spare_copy(paragraph.node)) {
                    let matches = tally.search(&paragraph.text);
                    let in_box = xml::enclosing(paragraph.node, "txbxContent").is_some();
                    if in_box || xml::name(root) != "document" {
                        tally.leave_count(
                            "headers, footers, notes or text boxes, which cannot have comments",
                            matches.len(),
                        );
                        continue;
                    }
                    // A second match fails the edit, so it is not worth marking.
                    if let Some(found) = matches.first().filter(|_| tally.is_empty()) {
                        mark(&paragraph, found.range(), id, tracker, splices);
                    }
                    tally.count(&story.label, &paragraph.text, &matches);
                }
                Ok(())
            })
        })?;
        let place = tally.only_place()?;

        prose.release(package);
        let part = match comments {
            Some(part) => part,
            None => {
                let empty = format!(r#"<w:comments xmlns:w="{}"/>"#, package.main_namespace()?);
                comments.insert(package.add("comments", "comments", "wordprocessingml.comments", &empty)?.0)
            }
        };
        let paragraph = |(index, line): (usize, &str)| {
            let sign = if index == 0 { "<w:r><w:annotationRef/></w:r>" } else { "" };
            format!("<w:p>{sign}<w:r>{}</w:r></w:p>", content(line, "t"))
        };
        let comment = tracker.signed(
            "comment",
            id,
            &text.trim().lines().enumerate().map(paragraph).collect::<String>(),
        );
        package.change_as(part, PREFIX, |root, splices| {
            splices.append(root, &comment);
            Ok(())
        })?;
        Ok(vec![format!("Added a comment in {place}.")])
    }
}

fn mark(paragraph: &Paragraph, passage: Range<usize>, id: u64, tracker: &mut Tracker, splices: &mut Splices) {
    let start = format!(r#"<w:commentRangeStart w:id="{id}"/>"#);
    let end = format!(r#"<w:commentRangeEnd w:id="{id}"/><w:r><w:commentReference w:id="{id}"/></w:r>"#);
    for piece in paragraph.pieces_in(&passage) {
        let starts = piece.range.contains(&passage.start).then_some((passage.start, &start));
        let ends = piece.range.contains(&(passage.end - 1)).then_some((passage.end, &end));
        let (mut written, mut at) = (Vec::new(), piece.range.start);
        for (place, sign) in starts.into_iter().chain(ends) {
            written.extend((place > at).then(|| kept(piece.node, &paragraph.text[at..place])));
            written.push(Written::New(sign.clone()));
            at = place;
        }
        if !written.is_empty() {
            written.extend(
                (piece.range.end > at).then(|| kept(piece.node, &paragraph.text[at..piece.range.end])),
            );
            tracker.split_run(piece.node, written, splices);
        }
    }
}
