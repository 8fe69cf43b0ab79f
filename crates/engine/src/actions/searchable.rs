//! Gives the scanned pages of a new PDF a text that can be searched.

use porchlight_convert::scan::{Line, Scan};

use super::TIME_ALLOWED;
use crate::extract::{Caching, MOST_BYTES, Recognising, Wanted};
use crate::source::Opened;
use crate::worker::recognising::MakeSearchable;
use crate::{Call, Result, words};

impl Call {
    pub(super) fn searchable(&self, pdf: Vec<u8>, notes: &mut Vec<String>) -> Result<Vec<u8>> {
        let (extractor, deadline) = (&self.engine.extractor, self.watch().deadline_in(TIME_ALLOWED));
        let mut opened = Opened::bytes_named(pdf.clone(), "The new PDF")?;
        let wanted = Wanted { caching: Caching::Borrow, ..Wanted::default() };
        let own = extractor.text(&mut opened, &wanted, deadline)?;
        let Some(summary) = own.summary.clone() else { return Ok(pdf) };
        let (own, pages) = (own.whole(MOST_BYTES)?, &summary.unread_scans);
        let mut scans = extractor.scans(
            &mut opened,
            pages,
            &Wanted { recognising: Recognising::InTime, ..wanted },
            deadline,
        )?;

        let start = |page: u32| {
            summary
                .outline
                .iter()
                .find(|section| section.number == Some(page))
                .map_or(own.len(), |section| section.offset as usize)
        };
        for (page, scan) in scans.iter_mut().filter(|(page, _)| !summary.pages_without_text.contains(page)) {
            leave_out(own.get(start(*page)..start(page + 1)).unwrap_or_default(), scan);
        }
        let read = scans.values().filter(|scan| !scan.lines.is_empty()).count();
        let unread = pages.iter().filter(|page| scans.get(page).is_none_or(|scan| scan.doubt.is_some()));
        let unread: Vec<String> = unread.map(u32::to_string).collect();
        notes.extend((read > 0).then(|| format!("Text was recognised on {}, and can be searched and selected. A letter or digit of it may be wrong.", words::count(read, "page"))));
        notes.extend((!unread.is_empty()).then(|| format!("Some or all of these pages cannot be searched, being unclear, in an alphabet that cannot be recognised, or too many for one call: {}.", words::some_of(&unread, 30))));
        if read == 0 {
            return Ok(pdf);
        }
        Ok(extractor.run(&MakeSearchable(scans), &mut opened, self.watch().deadline_in(TIME_ALLOWED))?.1)
    }
}

/// A stamp that is typed on the page is seen in its picture too, and must not be there twice.
fn leave_out(markdown: &str, scan: &mut Scan) {
    let typed = markdown.lines().filter(|line| !line.starts_with("[Note:") && !line.starts_with("<!--"));
    let typed: Vec<&str> = typed.flat_map(words_of).collect();
    let is_typed = |line: &Line| {
        3 * words_of(&line.text).filter(|word| typed.contains(word)).count()
            > 2 * words_of(&line.text).count()
    };
    scan.lines.retain(|line| !is_typed(line));
}

fn words_of(text: &str) -> impl Iterator<Item = &str> {
    text.split(|letter: char| !letter.is_alphanumeric()).filter(|word| !word.is_empty())
}
