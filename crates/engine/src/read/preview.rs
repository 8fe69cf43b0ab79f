//! Enough of a document to tell what it is.

use porchlight_api::Stretch;
use porchlight_convert::SectionKind;

use super::{Budget, Span};
use crate::extract::{Converting, Recognising, Wanted};
use crate::{Call, Result, words};

pub struct Preview {
    /// The real path, or the final URL.
    pub source: String,
    /// Its first heading, or else its first line.
    pub title: Option<String>,
    pub text: String,
    pub pages: Option<u32>,
    /// Of the pages that were looked at.
    pub scanned_pages: usize,
    /// Some of the text is from a scan.
    pub is_recognised: bool,
    /// Some text of a scan could not be recognised.
    pub is_illegible: bool,
}

impl Call {
    /// The first `characters` of a file or URL, in at most `most_bytes`.
    pub fn preview(&self, source: &str, characters: usize, most_bytes: usize) -> Result<Preview> {
        self.with_opened(source, None, |mut opened| {
            // More than is wanted, since markup is taken out.
            let budget = Budget::plain(characters.min(most_bytes) * 4 + 4000);
            let wanted = Wanted { opening_will_do: true, ..Wanted::converted(Converting::WebPages) };
            // One page of a scan tells what it is.
            let wanted = Wanted { recognising: Recognising::FirstPage, ..wanted };
            let mut extracted = self.extract(&mut opened, &wanted)?;
            let start = extracted.page(Span::All, 0, budget, self.watch())?;
            let text = extracted.prose(&start.text, 0);
            let sections = extracted.sections().iter().take_while(|section| section.offset < 1000);
            let heading = sections
                .filter(|section| section.kind == SectionKind::Heading)
                .map(|section| section.label.as_str())
                .next();
            let title = heading.or_else(|| {
                text.lines().map(|line| line.trim_matches([' ', '#', '\t'])).find(|line| !line.is_empty())
            });
            let opening: String =
                text.split_whitespace().flat_map(|word| word.chars().chain([' '])).take(characters).collect();
            self.note_sent(
                &extracted,
                Stretch { start: 0, end: start.end.min(opening.len().min(most_bytes) as u64) },
            );
            Ok(Preview {
                source: opened.name,
                title: title.map(|title| words::clipped(title, 100)),
                text: opening[..opening.floor_char_boundary(most_bytes)].trim_end().to_owned(),
                pages: extracted.summary.as_ref().and_then(|summary| summary.pages),
                is_illegible: extracted
                    .summary
                    .as_ref()
                    .is_some_and(|summary| !summary.illegible_pages.is_empty()),
                scanned_pages: extracted.scanned_pages(),
                is_recognised: extracted
                    .summary
                    .as_ref()
                    .is_some_and(|summary| !summary.recognised_pages.is_empty()),
            })
        })
    }
}
