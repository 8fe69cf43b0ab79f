//! Keeps a reply within its size, and says how to go on where it was cut.

use porchlight_engine::convert::Picture;
use porchlight_engine::read::Budget;
use porchlight_engine::words;
use serde_json::{Value, json};

use crate::reply::merged;
use crate::tool::Context;

/// Arguments longer than this are not repeated in a reply.
const MOST_ARGUMENT_BYTES: usize = 4000;
/// Kept free for an envelope and a few notes.
const MARGIN_BYTES: usize = 1200;
/// In a batch, a file gets this much while there is room, however many are still to come.
const LEAST_SHARE_BYTES: usize = 4000;
/// Some clients refuse a reply over 1 MB.
const MOST_PICTURE_BYTES: usize = 700_000;

impl Context<'_> {
    /// How many bytes the substance of the reply may take.
    pub fn room(&self) -> usize {
        let repeated = quoted_size(self.arguments).min(MOST_ARGUMENT_BYTES);
        self.call.limits().reply_bytes.saturating_sub(MARGIN_BYTES + repeated).max(200)
    }

    /// This call's arguments with `changes`. A null takes one away.
    pub fn arguments_with(&self, changes: Value) -> Value {
        merged(self.arguments.clone(), changes)
    }

    /// The sentence that continues a cut reply.
    pub fn go_on(&self, changes: Value) -> String {
        match self.arguments_with(changes.clone()) {
            arguments if quoted_size(&arguments) <= MOST_ARGUMENT_BYTES => {
                format!("To continue, call {} with {arguments}", self.tool)
            }
            _ => format!("To continue, call {} with the same arguments and {changes}", self.tool),
        }
    }

    /// Joins as many of `lines` as fit beside `notes`, the first of which is number `offset` of the whole.
    /// Adds a note if there are more, here or beyond (`has_more`).
    pub fn page_of_lines(
        &self,
        mut lines: Vec<String>,
        offset: usize,
        has_more: bool,
        mut notes: Vec<String>,
    ) -> String {
        let room = self.room().saturating_sub(notes.iter().map(String::len).sum());
        let shown = fitting(lines.iter().map(|line| line.len() + 1), room);
        if has_more || shown < lines.len() {
            notes.push(format!(
                "Cut after {}; there are more. {}",
                words::count(offset + shown, "item"),
                self.go_on(json!({ "offset": offset + shown }))
            ));
        }
        lines.truncate(shown);
        crate::reply::noted(lines.join("\n"), notes)
    }

    /// A diff in a fence that its own text cannot close.
    pub fn fenced(&self, diff: &str, room: usize) -> String {
        let shown = &diff[..diff.floor_char_boundary(room)];
        let longest_run = shown.split(|c| c != '`').map(str::len).max().unwrap_or(0);
        let fence = "`".repeat(longest_run.max(2) + 1);
        let cut = (shown.len() < diff.len()).then(|| {
            format!(
                "The diff is cut: {} more are not shown. Read the file to see the rest.",
                words::size((diff.len() - shown.len()) as u64)
            )
        });
        crate::reply::noted(format!("{fence}diff\n{}\n{fence}", shown.trim_end_matches('\n')), cut)
    }
}

/// How many of the items with these sizes fit in `room`: at least one, so that paging always gets on.
pub(crate) fn fitting(sizes: impl Iterator<Item = usize>, room: usize) -> usize {
    let totals = sizes.scan(0, |total, size| {
        *total += size;
        Some(*total)
    });
    totals.enumerate().take_while(|&(index, total)| index == 0 || total <= room).count()
}

/// What `value` takes in indented JSON, `depth` levels down.
pub(crate) fn json_size(value: &Value, depth: usize) -> usize {
    let text = format!("{value:#}");
    text.len() + 2 + text.lines().count() * depth * 2
}

/// What `value` takes when it is spelled out inside a JSON string.
fn quoted_size(value: &Value) -> usize {
    Budget { bytes: 0, escaped: true }.cost(&value.to_string())
}

/// One reply's room, shared out between the files of a batch.
pub(crate) struct Shares {
    bytes: usize,
    files_left: usize,
    is_first: bool,
    pub pictures: Vec<Picture>,
}

impl Shares {
    pub fn new(context: &Context, files: usize) -> Self {
        Self { bytes: context.room(), files_left: files, is_first: true, pictures: Vec::new() }
    }

    /// Leaves room for the reply's notes.
    pub fn beside(self, notes: &[String]) -> Self {
        Self { bytes: self.bytes.saturating_sub(json_size(&json!(notes), 1)), ..self }
    }

    /// What the next file may fill.
    pub fn next(&self) -> usize {
        (self.bytes / self.files_left.max(1)).max(LEAST_SHARE_BYTES.min(self.bytes))
    }

    /// Counts a file's part of the reply, unless it does not fit. The first always does.
    pub fn take(&mut self, bytes: usize, pictures: Vec<Picture>) -> bool {
        let picture_bytes: usize =
            self.pictures.iter().chain(&pictures).map(|picture| picture.bytes.len()).sum();
        let fits = self.is_first
            || (bytes <= self.bytes && (pictures.is_empty() || picture_bytes <= MOST_PICTURE_BYTES));
        if fits {
            (self.bytes, self.files_left, self.is_first) =
                (self.bytes.saturating_sub(bytes), self.files_left - 1, false);
            self.pictures.extend(pictures);
        }
        fits
    }

    /// Whether it is worth starting on another file.
    pub fn has_room(&self, context: &Context) -> bool {
        self.is_first || (self.bytes >= 300 && !context.call.is_out_of_time())
    }
}

/// The change to a batch's arguments that goes on from item `done` of the list `name`.
pub(crate) fn rest_of(name: &str, items: &[String], done: usize) -> Value {
    let rest = json!({ name: &items[done..], "skip": null });
    if quoted_size(&rest) < MOST_ARGUMENT_BYTES / 2 { rest } else { json!({ "skip": done }) }
}
