//! Writes Word's runs, as plain or as tracked changes.

use std::mem::take;
use std::sync::LazyLock;

use regex::Regex;
use roxmltree::Node;

use super::with_attribute;
use crate::package::Package;
use crate::text::Segment;
use crate::xml::{self, Splices};
use crate::{Editor, Result};

/// The marks of earlier tracked changes, which new content must not inherit.
pub const REVISIONS: [&str; 6] = ["ins", "del", "moveFrom", "moveTo", "rPrChange", "trPrChange"];

pub const TRACKED_FOR_CREDIT: &str =
    "The old words are in someone else's tracked insertion, so this change is tracked too, under your name.";

pub struct Tracker {
    pub is_on: bool,
    author: String,
    /// The author and date attributes.
    signature: String,
    last_id: u64,
}

/// Whole runs or marks that take the place of a piece of a run.
pub enum Written {
    /// They belong to the tracked insertion that the run is in, if it is in one.
    Old(String),
    New(String),
}

impl Tracker {
    pub fn new<'p>(
        package: &mut Package,
        parts: impl Iterator<Item = &'p String>,
        editor: &Editor,
    ) -> Result<Self> {
        static ID: LazyLock<Option<Regex>> = LazyLock::new(|| Regex::new(r#":id=["'](\d{1,9})["']"#).ok());
        let mut last_id = 0;
        for part in parts {
            let text = package.text(part)?;
            let ids = ID.iter().flat_map(|id| id.captures_iter(&text));
            last_id = ids.filter_map(|found| found[1].parse().ok()).fold(last_id, u64::max);
        }
        // Word reads this as local time, in spite of the Z.
        let now = jiff::ZonedDateTime::now().strftime("%Y-%m-%dT%H:%M:00Z");
        let signature = format!(r#"w:author="{}" w:date="{now}""#, xml::escape(&editor.name));
        Ok(Self { is_on: editor.tracks_changes, author: editor.name.clone(), signature, last_id })
    }

    pub fn next_id(&mut self) -> u64 {
        self.last_id += 1;
        self.last_id
    }

    pub fn signed(&self, element: &str, id: u64, content: &str) -> String {
        format!(r#"<w:{element} w:id="{id}" {}>{content}</w:{element}>"#, self.signature)
    }

    /// `content` inside an `ins` or a `del`. Empty content gives the mark for a paragraph or row.
    pub fn mark(&mut self, change: &str, content: &str) -> String {
        let id = self.next_id();
        if self.is_on { self.signed(change, id, content) } else { content.to_owned() }
    }

    /// Tracks what `change` writes if it is in someone else's tracked insertion, or they would seem to have
    /// written it. Returns whether that made a difference.
    pub fn crediting<'a, 'i: 'a>(
        &mut self,
        pieces: impl Iterator<Item = Node<'a, 'i>>,
        change: impl FnOnce(&mut Self),
    ) -> bool {
        let mut around = pieces.flat_map(|piece| piece.ancestors()).filter(is_insertion);
        let must_track =
            !self.is_on && around.any(|mark| xml::attribute(mark, "author") != Some(&self.author));
        self.is_on ^= must_track;
        change(self);
        self.is_on ^= must_track;
        must_track
    }

    /// A new run with the formatting of `like`.
    pub fn new_run(&mut self, like: Option<Node>, text: &str) -> String {
        self.new_run_without(like, &[], text)
    }

    /// The same, but for these settings.
    pub fn new_run_without(&mut self, like: Option<Node>, dropped: &[&str], text: &str) -> String {
        if text.is_empty() {
            return String::new();
        }
        let format = xml::children_except(
            like.and_then(|run| xml::child(run, "rPr")),
            &[&REVISIONS, dropped].concat(),
        );
        self.mark("ins", &format!("<w:r>{}{}</w:r>", wrapped("rPr", &format), content(text, "t")))
    }

    pub fn rewrite(&mut self, piece: Node, segments: &[Segment], splices: &mut Splices) {
        if !self.is_on {
            return splices.replace(piece.range(), content(&Segment::outcome(segments), "t"));
        }
        let written = segments.iter().map(|segment| match *segment {
            Segment::Kept(text) => kept(piece, text),
            Segment::Removed(text) => self.removed(piece, &content(text, "delText")),
            Segment::Added(text) => Written::New(self.new_run(piece.parent(), text)),
        });
        let written = written.collect();
        self.split_run(piece, written, splices);
    }

    /// What stays of `content`, which was in the run of `piece`, once it is removed.
    pub fn removed(&mut self, piece: Node, content: &str) -> Written {
        Written::Old(if self.is_on { self.mark("del", &in_own_run(piece, content)) } else { String::new() })
    }

    /// Closes the run before `piece`, and opens it again after what takes its place.
    pub fn split_run(&mut self, piece: Node, written: Vec<Written>, splices: &mut Splices) {
        let Some(run) = piece.parent() else { return };
        let is_first = piece.prev_sibling_element().is_none_or(|before| xml::name(before) == "rPr");
        let is_last = piece.next_sibling_element().is_none();
        // Insertions do not nest, so an earlier one is split around what is new.
        let earlier = run.parent().filter(is_insertion);
        let starts_with = earlier.filter(|_| is_first && run.prev_sibling_element().is_none());
        let ends_with = earlier.filter(|_| is_last && run.next_sibling_element().is_none());
        let start = starts_with.unwrap_or(if is_first { run } else { piece }).range().start;
        let end = ends_with.unwrap_or(if is_last { run } else { piece }).range().end;

        let mut text = if is_first { String::new() } else { xml::end_tag(run) };
        let (mut is_inside, mut has_own_id) = (starts_with.is_none(), starts_with.is_some());
        let rest = if is_last { String::new() } else { run_start(run) };
        let rest = if ends_with.is_some() { Written::New(rest) } else { Written::Old(rest) };
        for part in written.into_iter().chain([rest]) {
            let (goes_inside, part) = match part {
                Written::Old(part) => (true, part),
                Written::New(part) => (false, part),
            };
            match earlier.filter(|_| goes_inside != is_inside) {
                Some(earlier) if is_inside => text += &xml::end_tag(earlier),
                Some(earlier) if take(&mut has_own_id) => text += &xml::start_tag(earlier, &[]),
                Some(earlier) => text += &with_attribute(earlier, "id", Some(&self.next_id().to_string())),
                None => {}
            }
            is_inside = goes_inside;
            text += &part;
        }
        splices.replace(start..end, text);
    }
}

pub fn is_insertion(node: &Node) -> bool {
    matches!(xml::name(*node), "ins" | "moveTo")
}

/// Some of the text of `piece`, as it was.
pub fn kept(piece: Node, text: &str) -> Written {
    Written::Old(in_own_run(piece, &content(text, "t")))
}

pub fn in_own_run(piece: Node, content: &str) -> String {
    piece.parent().map(|run| format!("{}{content}{}", run_start(run), xml::end_tag(run))).unwrap_or_default()
}

fn run_start(run: Node) -> String {
    xml::start_tag(run, &[]) + xml::child(run, "rPr").map_or("", xml::source)
}

/// An element around `content`, or nothing if there is none.
pub fn wrapped(name: &str, content: &str) -> String {
    if content.is_empty() { String::new() } else { format!("<w:{name}>{content}</w:{name}>") }
}

/// What a run holds for `text`. Some characters are elements of their own.
pub fn content(text: &str, element: &str) -> String {
    const SPECIAL: [char; 4] = ['\t', '\n', '\u{2011}', '\u{ad}'];
    let mut written = String::new();
    for stretch in text.split_inclusive(SPECIAL) {
        let plain = stretch.trim_end_matches(SPECIAL);
        if !plain.is_empty() {
            written += &format!(r#"<w:{element} xml:space="preserve">{}</w:{element}>"#, xml::escape(plain));
        }
        written += match &stretch[plain.len()..] {
            "\t" => "<w:tab/>",
            "\n" => "<w:br/>",
            "\u{2011}" => "<w:noBreakHyphen/>",
            "\u{ad}" => "<w:softHyphen/>",
            _ => "",
        };
    }
    written
}
