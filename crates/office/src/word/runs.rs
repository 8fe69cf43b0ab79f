//! Writes Word's runs, as plain or as tracked changes.

use roxmltree::Node;

use crate::Result;
use crate::package::Package;
use crate::text::{Segment, Story};
use crate::xml::{self, Splices};

/// The marks of earlier tracked changes, which new content must not inherit.
pub const REVISIONS: [&str; 6] = ["ins", "del", "moveFrom", "moveTo", "rPrChange", "trPrChange"];

pub struct Tracker {
    /// The author and date attributes, when changes are tracked.
    signature: Option<String>,
    last_id: u64,
}

impl Tracker {
    pub fn new(package: &mut Package, stories: &[Story], author: Option<&str>) -> Result<Self> {
        let Some(author) = author else { return Ok(Self { signature: None, last_id: 0 }) };
        let mut last_id = 0;
        for story in stories {
            let highest = |root: Node| {
                Ok(root
                    .descendants()
                    .filter_map(|node| xml::number(node, "id").filter(|_| !is_drawing(node)))
                    .max())
            };
            last_id = last_id.max(package.read(&story.part, highest)?.unwrap_or(0));
        }
        // Word reads this as local time, in spite of the Z.
        let now = jiff::ZonedDateTime::now().strftime("%Y-%m-%dT%H:%M:00Z");
        let signature = format!(r#"w:author="{}" w:date="{now}""#, xml::escape(author));
        Ok(Self { signature: Some(signature), last_id: last_id.into() })
    }

    pub fn is_on(&self) -> bool {
        self.signature.is_some()
    }

    fn next_id(&mut self) -> u64 {
        self.last_id += 1;
        self.last_id
    }

    /// `content` inside an `ins` or a `del`. Empty content gives the mark for a paragraph or row.
    pub fn mark(&mut self, change: &str, content: &str) -> String {
        let id = self.next_id();
        match &self.signature {
            Some(signature) => format!(r#"<w:{change} w:id="{id}" {signature}>{content}</w:{change}>"#),
            None => content.to_owned(),
        }
    }

    /// A new run with the formatting of `like`.
    pub fn new_run(&mut self, like: Option<Node>, text: &str) -> String {
        if text.is_empty() {
            return String::new();
        }
        let format = xml::children_except(like.and_then(|run| xml::child(run, "rPr")), &REVISIONS);
        self.mark("ins", &format!("<w:r>{}{}</w:r>", wrapped("rPr", &format), content(text, "t")))
    }

    pub fn rewrite(&mut self, piece: Node, segments: &[Segment], splices: &mut Splices) {
        let Some(run) = piece.parent().filter(|_| self.is_on()) else {
            return splices.replace(piece.range(), content(&Segment::outcome(segments), "t"));
        };
        // A tracked change holds whole runs, so the run is closed before the piece and opened again after it.
        let open = format!("{}{}", xml::start_tag(run, &[]), xml::child(run, "rPr").map_or("", xml::source));
        let close = xml::end_tag(run);
        let (mut range, mut written) = (piece.range(), String::new());
        match piece.prev_sibling_element().filter(|before| xml::name(*before) != "rPr") {
            Some(_) => written += &close,
            None => range.start = run.range().start,
        }
        for segment in segments {
            written += &match *segment {
                Segment::Kept(text) => format!("{open}{}{close}", content(text, "t")),
                Segment::Removed(text) => {
                    self.mark("del", &format!("{open}{}{close}", content(text, "delText")))
                }
                Segment::Added(text) => self.insertion_at(run, text),
            };
        }
        match piece.next_sibling_element() {
            Some(_) => written += &open,
            None => range.end = run.range().end,
        }
        splices.replace(range, written);
    }

    /// Insertions do not nest, so an earlier one is split around the new one.
    fn insertion_at(&mut self, run: Node, text: &str) -> String {
        let insertion = self.new_run(Some(run), text);
        let Some(earlier) = run.parent().filter(|outer| matches!(xml::name(*outer), "ins" | "moveTo")) else {
            return insertion;
        };
        let id_name = format!("{}id", xml::written_name(earlier).trim_end_matches(xml::name(earlier)));
        let reopened = xml::start_tag(earlier, &[(&id_name, Some(&self.next_id().to_string()))]);
        format!("{}{insertion}{reopened}", xml::end_tag(earlier))
    }
}

/// Drawings are numbered apart from changes, with ids too large to count on from.
fn is_drawing(node: Node) -> bool {
    node.tag_name().namespace() != node.document().root_element().tag_name().namespace()
}

/// An element around `content`, or nothing if there is none.
pub fn wrapped(name: &str, content: &str) -> String {
    if content.is_empty() { String::new() } else { format!("<w:{name}>{content}</w:{name}>") }
}

/// What a run holds for `text`. Some characters are elements of their own.
fn content(text: &str, element: &str) -> String {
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
