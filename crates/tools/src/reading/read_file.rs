use super::selection::{pages_from, selection};
use crate::Toolset::{Everyday, Fileport};
use crate::reply::{Block, Reply, noted};
use crate::tool::{About, Context, Effect, Tool};
use porchlight_engine::convert::{Picture, Selection, Summary};
use porchlight_engine::read::{Budget, Content, Form, Page, Read, Reading, Span};
use porchlight_engine::{Error, Result, text, words};
use schemars::JsonSchema;
use serde::Deserialize;
use serde_json::json;

/// Read one file on the user's computer. PDF, Word, Excel, PowerPoint, EPUB and mail come back as Markdown,
/// pictures and scans as images. A long document opens with an outline. Example: {"path":"Lease.pdf","pages":"3-5"}
#[derive(Default, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields, rename_all = "camelCase")]
pub(crate) struct ReadFile {
    path: String,
    /// First N lines
    head: Option<u64>,
    /// Last N lines
    tail: Option<u64>,
    /// From 1
    start_line: Option<u64>,
    end_line: Option<u64>,
    /// PDF pages or slides
    pages: Option<String>,
    /// Show the PDF pages as pictures
    #[serde(default)]
    as_image: bool,
    sheet: Option<String>,
    /// Cells, like A1:D50
    range: Option<String>,
    /// Raw values and formulas
    #[serde(default)]
    formulas: bool,
    /// Word: show who changed what
    #[serde(default)]
    revisions: bool,
    /// Byte to continue from
    #[serde(default)]
    offset: u64,
    /// Exactly this many bytes, even past the reply limit
    #[schemars(extend("x-unlisted" = true))]
    length: Option<i64>,
}

impl Tool for ReadFile {
    const ABOUT: About = About { name: "read_file", effect: Effect::Reads, sets: &[Everyday, Fileport] };

    fn run(self, context: &Context) -> Result<Reply> {
        let (text, pictures) = self.read(context, context.room(), &|changes| context.go_on(changes))?;
        let mut reply = Reply::text(text);
        reply
            .content
            .retain(|block| pictures.is_empty() || !matches!(block, Block::Text { text } if text.is_empty()));
        Ok(reply.with_pictures(pictures))
    }
}

impl ReadFile {
    pub(super) fn whole(path: &str) -> Self {
        Self { path: path.to_owned(), ..Self::default() }
    }

    fn span(&self) -> Result<Span> {
        let lines = (self.start_line.is_some() || self.end_line.is_some()).then(|| Span::Lines {
            first: self.start_line.unwrap_or(1).max(1),
            last: self.end_line.unwrap_or(u64::MAX),
        });
        if matches!(lines, Some(Span::Lines { first, last }) if last < first) {
            return Err(Error::invalid(
                "endLine comes before startLine. Lines are counted from 1, and both are included.",
            ));
        }
        let length = self.length.and_then(|length| length.try_into().ok()).map(Span::Length);
        let mut spans =
            [self.head.map(|last| Span::Lines { first: 1, last }), self.tail.map(Span::Tail), lines, length]
                .into_iter()
                .flatten();
        match (spans.next(), spans.next()) {
            (span, None) => Ok(span.unwrap_or_default()),
            _ => {
                Err(Error::invalid("Cannot use both: give only one of head, tail, a line range and length."))
            }
        }
    }

    pub(super) fn read(
        &self,
        context: &Context,
        room: usize,
        go_on: &dyn Fn(serde_json::Value) -> String,
    ) -> Result<(String, Vec<Picture>)> {
        let selection =
            match selection(self.pages.as_deref(), self.sheet.clone(), self.range.clone(), self.formulas)? {
                Selection::Whole if self.revisions => Selection::Revisions,
                selection => selection,
            };
        let form = if self.as_image { Form::PagePictures } else { Form::Natural };
        let reading = Reading {
            form,
            selection,
            span: self.span()?,
            offset: self.offset,
            budget: Budget::plain(room),
            draw_scans: true,
        };
        let cut = |page: &Page, is_whole_known: bool| {
            let left = if is_whole_known {
                format!("{} more", words::size(page.stop - page.end))
            } else {
                "more pages".to_owned()
            };
            page.next.map(|next| {
                format!("Cut at byte {next}, with {left} to come. {}", go_on(json!({ "offset": next })))
            })
        };
        let Read { content, recognised, .. } = read_local(context, &self.path, &reading)?;
        Ok(match content {
            Content::Text(page) => {
                let mut notes: Vec<_> = cut(&page, true).into_iter().collect();
                if page.text.is_empty() && (self.offset > 0 || self.start_line > Some(1)) {
                    notes.push("The file ends before that point.".into());
                }
                let by_count = notes.is_empty() && (self.head.is_some() || self.tail.is_some());
                let without_line_end = page
                    .text
                    .strip_suffix('\n')
                    .map(|text| text.strip_suffix('\r').unwrap_or(text))
                    .filter(|_| by_count);
                (noted(without_line_end.map(str::to_owned).unwrap_or(page.text), notes), Vec::new())
            }
            Content::Markdown(markdown) => {
                let (pictures, scan_note) = scans(markdown.scans, &markdown.summary, context);
                let notes = scan_note.into_iter().chain(cut(&markdown.page, markdown.summary.complete));
                let outline = markdown.outline.map(|outline| format!("[{outline}]\n\n")).unwrap_or_default();
                let notices: String = markdown.notices.iter().map(|notice| format!("\n\n{notice}")).collect();
                (noted(outline + &markdown.page.text + &notices, notes), pictures)
            }
            Content::Pictures(pictures, next) => (
                noted(
                    recognised.unwrap_or_default(),
                    next.map(|page| more_pages(&reading.selection, page, go_on)),
                ),
                pictures,
            ),
            Content::Binary | Content::Bytes(_) | Content::Checksum { .. } => {
                return Err(text::not_text(&self.path));
            }
        })
    }
}

fn more_pages(selection: &Selection, page: u32, go_on: &dyn Fn(serde_json::Value) -> String) -> String {
    format!("No more pictures fit in one reply. {}", go_on(json!({ "pages": pages_from(selection, page) })))
}

/// These tools promise clients that they reach no network.
pub(super) fn read_local(context: &Context, path: &str, reading: &Reading) -> Result<Read> {
    if porchlight_engine::web::is_url(path) {
        return Err(Error::invalid(format!(
            "{} reads files only. Use `read` for a web address.",
            context.tool
        )));
    }
    context.call.read(path, reading)
}

/// The pictures of a document's pages without text, and a sentence on which are attached.
pub(crate) fn scans(
    mut scans: Vec<(u32, Option<Picture>)>,
    summary: &Summary,
    context: &Context,
) -> (Vec<Picture>, Option<String>) {
    let is_recognised = |page: &u32| summary.recognised_pages.contains(page);
    scans.retain(|(page, picture)| picture.is_some() || !is_recognised(page));
    let what = if scans.iter().any(|(page, _)| is_recognised(page)) {
        "Scanned pages"
    } else {
        "Pages with no text"
    };
    let pages = |drawn: bool| -> Vec<_> {
        scans.iter().filter(|scan| scan.1.is_some() == drawn).map(|scan| scan.0.to_string()).collect()
    };
    let (drawn, undrawn) = (pages(true), pages(false));
    let sentences = [
        (!drawn.is_empty()).then(|| format!("{what}, attached as pictures: {}.", drawn.join(", "))),
        (!undrawn.is_empty()).then(|| {
            format!(
                "Pages with no text: {}. To see a PDF's, call read_file with `pages` and asImage.",
                words::some_of(&undrawn, 30)
            )
        }),
        scans
            .iter()
            .any(|(page, _)| summary.unread_scans.contains(page))
            .then(|| context.call.advice_on_scans().to_owned()),
    ];
    let note = sentences.into_iter().flatten().reduce(|first, second| format!("{first} {second}"));
    (scans.into_iter().filter_map(|(_, picture)| picture).collect(), note)
}

/// Read a text file on the user's computer, whole or its first or last lines. Documents come back as Markdown.
/// Example: {"path":"server.log","tail":50}
#[derive(Deserialize, JsonSchema)]
pub(crate) struct ReadTextFile(ReadFile);

impl Tool for ReadTextFile {
    const ABOUT: About = About { name: "read_text_file", effect: Effect::Reads, sets: &[Fileport] };

    fn run(self, context: &Context) -> Result<Reply> {
        self.0.run(context)
    }
}
