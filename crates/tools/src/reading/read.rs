use porchlight_api::Act;
use porchlight_engine::checksum::Algorithm;
use porchlight_engine::convert::{Picture, SummaryRequest};
use porchlight_engine::read::{Budget, Form, Reading, Span};
use porchlight_engine::{Error, Result, web, words};
use schemars::JsonSchema;
use serde::Deserialize;
use serde_json::{Value, json};

use super::read_items::{self, content_item};
use super::selection::selection;
use super::wildcards::matching;
use crate::Reply;
use crate::Toolset::{Conduit, Everyday};
use crate::envelope::{cut, envelope, error_fields};
use crate::paging::{Shares, json_size, rest_of};
use crate::reply::merged;
use crate::tool::{About, Context, Effect, Tool};

/// What an item's own fields take, besides its content and its path.
const ITEM_BYTES: usize = 650;

/// Skim or compare several files on the user's computer, or fetch a URL. To read one file, use read_file. Gives a
/// preview or the start of each, metadata (with a photo's date taken and a folder's free space), or the diff of two.
/// Example: {"sources":["Scans/*.pdf"],"preview":200}
#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub(crate) struct Read {
    /// Files, which may end in a wildcard, or URLs
    sources: Vec<String>,
    /// Default content
    operation: Option<Operation>,
    /// Only the title and first N characters of each; 200 is enough to tell what it is
    preview: Option<usize>,
    /// Totals one column; query_tables does more
    summarize: Option<Summarize>,
    /// Default: documents and web pages as Markdown
    format: Option<Format>,
    /// md5, sha1, sha256 or sha512
    checksum_algorithm: Option<String>,
    /// Bytes
    #[serde(default)]
    offset: u64,
    /// Bytes; it lifts the reply's size limit, so usually leave it out
    length: Option<i64>,
    #[schemars(extend("x-unlisted" = true, "enum" = ["unified"]))]
    diff_format: Option<String>,
    /// As in read_file
    #[schemars(extend("x-unlisted" = true))]
    pages: Option<String>,
    /// As in read_file
    #[schemars(extend("x-unlisted" = true))]
    sheet: Option<String>,
    /// As in read_file
    #[schemars(extend("x-unlisted" = true))]
    range: Option<String>,
    /// As in read_file
    #[serde(default)]
    #[schemars(extend("x-unlisted" = true))]
    formulas: bool,
    /// How many of the sources to pass over
    #[serde(default)]
    skip: usize,
    /// What wildcards passed over.
    #[serde(skip)]
    notes: Vec<String>,
}

#[derive(Clone, Copy, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
enum Operation {
    Content,
    Metadata,
    Diff,
}

#[derive(Clone, Copy, PartialEq, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
enum Format {
    Text,
    Base64,
    Markdown,
    Checksum,
}

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
struct Summarize {
    /// Its heading
    column: String,
    /// Another column's heading
    group_by: Option<String>,
    sheet: Option<String>,
}

type Item = (Value, Vec<Picture>);

impl Tool for Read {
    const ABOUT: About = About { name: "read", effect: Effect::Fetches, sets: &[Everyday, Conduit] };

    fn run(mut self, context: &Context) -> Result<Reply> {
        for source in std::mem::take(&mut self.sources) {
            // A pattern that cannot be followed fails as its own item, and not as the whole call.
            self.sources.extend(matching(context, &source, &mut self.notes).unwrap_or_else(|error| {
                self.notes.push(words::clipped(&error.message, 600));
                vec![source]
            }));
        }
        self.notes.dedup();
        if self.sources.len() <= self.skip {
            return Err(Error::invalid("`sources` has nothing to read. Give at least one path or URL."));
        }
        let call = context.call;
        match (self.operation.unwrap_or(Operation::Content), &self.summarize, self.preview) {
            (Operation::Content, None, None) => {
                self.each(context, |source, room| self.content(context, source, room))
            }
            (Operation::Content, None, Some(characters)) => self.each(context, |source, _| {
                // Not the share that is left: a preview that does not fit waits for the next reply.
                let preview = call.preview(source, characters, context.room() / 3)?;
                Ok((read_items::preview(context, &preview), Vec::new()))
            }),
            (Operation::Content, Some(summarize), None) => self.summarize(context, summarize),
            (Operation::Metadata, None, None) => {
                self.each(context, |source, _| Ok((read_items::metadata(call.details(source)?), Vec::new())))
            }
            (Operation::Diff, None, None) => self.diff(context),
            _ => Err(Error::invalid(
                "Give only one of `preview`, `summarize` and an operation other than content.",
            )),
        }
    }

    fn failure(error: &Error) -> Reply {
        crate::envelope::failure("read", error)
    }
}

impl Read {
    fn length(&self) -> Option<u64> {
        self.length?.try_into().ok()
    }

    /// Reads sources in turn until the reply is full.
    fn each(&self, context: &Context, read: impl Fn(&str, usize) -> Result<Item>) -> Result<Reply> {
        let mut shares = Shares::new(context, self.sources.len() - self.skip).beside(&self.notes);
        let (mut results, mut done) = (Vec::new(), self.skip);
        while let Some(source) = self.sources.get(done).filter(|_| shares.has_room(context)) {
            let (item, pictures) = read(source, shares.next())
                .or_else(|error| failed_item(source, error).map(|item| (item, Vec::new())))?;
            // A `length` is the caller's own choice of size.
            let size = if self.length().is_some() { ITEM_BYTES / 2 } else { json_size(&item, 2) };
            if !shares.take(size, pictures) {
                break;
            }
            results.push(item);
            done += 1;
        }
        let unread = self.sources.len() - done;
        // The names that wildcards stand for would take more room than is kept for going on.
        let is_as_given =
            context.arguments["sources"].as_array().is_some_and(|given| given.len() == self.sources.len());
        let rest =
            if is_as_given { rest_of("sources", &self.sources, done) } else { json!({ "skip": done }) };
        let cut = (unread > 0)
            .then(|| cut(context, format!("Not read: {}.", words::count(unread, "more source")), rest));
        Ok(envelope("read", results, cut.unwrap_or_default(), self.notes.clone())
            .with_pictures(shares.pictures))
    }

    fn content(&self, context: &Context, source: &str, room: usize) -> Result<Item> {
        let form = match self.format {
            None => Form::NaturalOrBytes,
            Some(Format::Text) => Form::Text,
            Some(Format::Base64) => Form::Bytes,
            Some(Format::Markdown) => Form::Markdown,
            Some(Format::Checksum) => Form::Checksum(
                self.checksum_algorithm
                    .as_deref()
                    .map_or(Ok(context.call.limits().checksum), str::parse::<Algorithm>)
                    .map_err(|error| {
                        context.call.note_failure(porchlight_api::Effect::new(Act::Check, source), error)
                    })?,
            ),
        };
        let reading = Reading {
            form,
            selection: selection(
                self.pages.as_deref(),
                self.sheet.clone(),
                self.range.clone(),
                self.formulas,
            )?,
            span: self.length().map_or(Span::All, Span::Length),
            offset: self.offset,
            budget: Budget { bytes: room.saturating_sub(ITEM_BYTES + 2 * source.len()), escaped: true },
            draw_scans: true,
        };
        let go_on =
            |offset| context.arguments_with(json!({ "sources": [source], "offset": offset, "skip": null }));
        Ok(content_item(context, context.call.read(source, &reading)?, form, go_on))
    }

    fn summarize(&self, context: &Context, summarize: &Summarize) -> Result<Reply> {
        let request = SummaryRequest {
            column: summarize.column.clone(),
            group_by: summarize.group_by.clone(),
            sheet: summarize.sheet.clone().or(self.sheet.clone()),
        };
        super::totals::reply(context, &self.sources[self.skip..], &request, self.notes.clone())
    }

    fn diff(&self, context: &Context) -> Result<Reply> {
        let [before, after] = &self.sources[..] else {
            return Err(Error::invalid(
                "diff compares exactly two sources. Give the earlier one, then the later one.",
            ));
        };
        if self.diff_format.as_ref().is_some_and(|format| format != "unified") {
            return Err(Error::invalid("The only diff_format is \"unified\"."));
        }
        let budget =
            Budget { bytes: context.room().saturating_sub(before.len() + after.len()), escaped: true };
        let (names, page) = context.call.compare([before, after], self.offset, budget)?;
        let cut = page.next.map(|next| {
            cut(
                context,
                format!("The diff is cut, with {} to come.", words::size(page.stop - next)),
                json!({ "offset": next }),
            )
        });
        let result = json!({ "status": "success", "sources_compared": names, "diff_format_used": "unified", "diff_content": page.text });
        Ok(envelope("read", result, cut.unwrap_or_default(), self.notes.clone()))
    }
}

/// One source's failure as an item of the results, unless it ends the whole call.
pub(super) fn failed_item(source: &str, error: Error) -> Result<Value> {
    if error.stops_the_call() {
        return Err(error);
    }
    let kind = if web::is_url(source) { "url" } else { "file" };
    Ok(merged(json!({ "source": words::clipped(source, 2000), "source_type": kind }), error_fields(&error)))
}
