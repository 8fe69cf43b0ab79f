//! Enough of a document to tell what it is.

use porchlight_convert::{Format, SectionKind, Selection};

use super::{Budget, Nature, Span, Text};
use crate::documents::Converting;
use crate::text::{Storage, not_text, prose};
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
}

impl Call {
    /// The first `characters` of a file or URL, in at most `most_bytes`.
    pub fn preview(&self, source: &str, characters: usize, most_bytes: usize) -> Result<Preview> {
        self.with_opened(source, None, |mut opened| {
            // More than is wanted, since markup is taken out.
            let budget = Budget::plain(characters.min(most_bytes) * 4 + 4000);
            let start =
                |mut text: Text| text.page(Span::All, 0, budget, &|| self.check()).map(|page| page.text);
            let (text, summary) = if matches!(opened.nature, Nature::Document)
                || opened.hint() == Some(Format::Html)
            {
                let mut document = self.convert(
                    &mut opened,
                    &Selection::Whole,
                    Converting { opening_will_do: true, ..Converting::default() },
                )?;
                let markdown =
                    start(Text { data: &mut document.markdown, len: document.len, storage: Storage::UTF_8 });
                (markdown.map(|markdown| prose(&markdown)), Some(document.summary))
            } else {
                let storage = opened.storage.ok_or_else(|| not_text(&opened.name))?;
                (start(Text { data: &mut opened.data, len: opened.len, storage }), None)
            };
            let text = text.map_err(|error| opened.error(error))?;
            let sections = summary
                .iter()
                .flat_map(|summary| &summary.outline)
                .take_while(|section| section.offset < 1000);
            let heading = sections
                .filter(|section| section.kind == SectionKind::Heading)
                .map(|section| section.label.as_str())
                .next();
            let title = heading.or_else(|| {
                text.lines().map(|line| line.trim_matches([' ', '#', '\t'])).find(|line| !line.is_empty())
            });
            let opening: String =
                text.split_whitespace().flat_map(|word| word.chars().chain([' '])).take(characters).collect();
            Ok(Preview {
                source: opened.name,
                title: title.map(|title| words::clipped(title, 100)),
                text: opening[..opening.floor_char_boundary(most_bytes)].trim_end().to_owned(),
                pages: summary.as_ref().and_then(|summary| summary.pages),
                scanned_pages: summary.map_or(0, |summary| summary.pages_without_text.len()),
            })
        })
    }
}
