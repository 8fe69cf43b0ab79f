//! What a document holds that is not its own text: other documents, and things that cannot be read.
//!
//! Each is set aside as blocks, and a numbered cue in the text says where they go.

use std::cell::RefCell;

use crate::markdown::{Block, inline};
use crate::{Format, Request, convert_nested, text};

const OPEN: char = '\u{fdee}';
const CLOSE: char = '\u{fdef}';
/// How many documents deep one inside another is still read.
const MAX_DEPTH: u8 = 3;
/// Past this much Markdown, further documents are only named.
const MAX_BYTES: usize = 32 << 20;

#[derive(Default)]
pub struct Embedded {
    depth: u8,
    bytes: usize,
    blocks: RefCell<Vec<Vec<Block>>>,
}

impl Embedded {
    /// `depth` counts the documents that this one is inside.
    pub fn new(depth: u8) -> Self {
        Self { depth, ..Self::default() }
    }

    /// Returns the cue to put in the text.
    pub fn add(&mut self, blocks: Vec<Block>) -> String {
        self.blocks.get_mut().push(blocks);
        format!("{OPEN}{}{CLOSE}", self.blocks.get_mut().len() - 1)
    }

    /// `what` is plain text such as "a chart".
    pub fn unread(&mut self, what: &str) -> String {
        self.add(vec![Block::Note(format!(
            "Here is {}, which is not read.",
            inline::shorten(&inline::text(what), 120)
        ))])
    }

    /// An object from another program, such as "Excel.Sheet.12", with its file if that is at hand.
    pub fn object(&mut self, program: &str, file: Option<&[u8]>) -> String {
        let what = if program.is_empty() {
            "an embedded object".to_owned()
        } else {
            format!("an embedded object ({program})")
        };
        match file.and_then(|file| self.convert(file, None)) {
            Some(content) => {
                let label = Block::Note(format!("Here is {}, which holds this:", inline::text(&what)));
                self.add(vec![label, Block::Quote(vec![content])])
            }
            None => self.unread(&what),
        }
    }

    /// A file that is shown as part of the document's own text.
    pub fn chunk(&mut self, name: &str, file: Option<&[u8]>) -> String {
        let extension = name.rsplit('.').next().unwrap_or_default();
        let blocks = match file {
            Some(file) if extension == "txt" => Some(Block::paragraphs(&text::decode(file, None))),
            Some(file) => self
                .convert(file, Format::from_extension(extension).or(Some(Format::Html)))
                .map(|block| vec![block]),
            None => None,
        };
        match blocks {
            Some(blocks) => self.add(blocks),
            None => self.unread("a part of the text that is kept as a file of its own"),
        }
    }

    fn convert(&mut self, file: &[u8], hint: Option<Format>) -> Option<Block> {
        if self.depth >= MAX_DEPTH || self.bytes > MAX_BYTES {
            return None;
        }
        let markdown =
            convert_nested(file, &Request { hint, ..Request::default() }, self.depth + 1).ok()?.markdown;
        self.bytes += markdown.len();
        Some(Block::Markdown(markdown))
    }

    /// Takes the cues out of `text`, and gives what they stand for.
    pub fn take(&self, text: &mut String) -> Vec<Block> {
        let mut blocks = Vec::new();
        if text.contains(OPEN) {
            let mut parts = text.split(OPEN);
            let mut rest = parts.next().unwrap_or_default().to_owned();
            for (number, after) in parts.map(|part| part.split_once(CLOSE).unwrap_or(("", part))) {
                let mut all = self.blocks.borrow_mut();
                blocks.extend(
                    number
                        .parse()
                        .ok()
                        .and_then(|index: usize| all.get_mut(index))
                        .map(std::mem::take)
                        .unwrap_or_default(),
                );
                rest.push_str(after);
            }
            *text = rest;
        }
        blocks
    }

    /// Those whose cues were in no text that was shown.
    pub fn rest(self) -> Vec<Block> {
        self.blocks.into_inner().concat()
    }
}
