//! Text files as people have them: any encoding, any line ends.

pub mod diff;
pub(crate) mod matching;
pub(crate) mod pattern;

use std::borrow::Cow;
use std::ops::Range;

use encoding_rs::{Encoding, UTF_8, UTF_16BE, UTF_16LE};
use porchlight_convert::Section;
use porchlight_convert::text::encoding_of;

use crate::{Code, Error, Result};

/// How a file stores its text.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Storage {
    pub encoding: &'static Encoding,
    /// The length of its byte-order mark.
    pub mark: usize,
}

impl Storage {
    pub const UTF_8: Self = Self { encoding: UTF_8, mark: 0 };

    /// `None` if what starts with `sample` is not text. `whole` says that nothing follows.
    pub fn of(sample: &[u8], whole: bool) -> Option<Self> {
        let head = &sample[..sample.len().min(8192)];
        // Without branches and in sums of a byte, so that the compiler counts many at once.
        let is_control =
            |byte: &u8| (1..=6).contains(byte) | (14..=25).contains(byte) | (28..=31).contains(byte);
        let count = |run: &[u8]| usize::from(run.iter().map(|byte| u8::from(is_control(byte))).sum::<u8>());
        let looks_binary = memchr::memchr(0, head).is_some()
            || head.chunks(224).map(count).sum::<usize>() * 25 > head.len().max(50);
        (!looks_binary || Encoding::for_bom(sample).is_some()).then(|| {
            let (encoding, mark) = encoding_of(sample, whole);
            Self { encoding, mark }
        })
    }

    /// A file whose start was plain ASCII may only show its encoding further on.
    pub fn for_stretch(self, bytes: &[u8]) -> Self {
        if self.encoding == UTF_8 && self.mark == 0 {
            Self { encoding: encoding_of(bytes, true).0, mark: 0 }
        } else {
            self
        }
    }

    pub fn is_utf16(self) -> bool {
        self.encoding == UTF_16LE || self.encoding == UTF_16BE
    }

    /// Without the byte-order mark. Fails with the first character that the encoding lacks.
    pub fn encode(self, text: &str) -> std::result::Result<Cow<'_, [u8]>, char> {
        if self.is_utf16() {
            let bytes = if self.encoding == UTF_16LE { u16::to_le_bytes } else { u16::to_be_bytes };
            return Ok(text.encode_utf16().flat_map(bytes).collect());
        }
        match self.encoding.encode(text) {
            (bytes, _, false) => Ok(bytes),
            _ => {
                Err(text.chars().find(|c| self.encoding.encode(c.encode_utf8(&mut [0; 4])).2).unwrap_or('?'))
            }
        }
    }

    pub fn cannot_hold(self, character: char, path: &std::path::Path) -> Error {
        let (path, encoding) = (path.display(), self.encoding.name());
        let message = format!(
            "{path} is saved as {encoding}, which has no {character:?}, so nothing was written. Use other characters, or write the whole file again, which saves it as UTF-8."
        );
        Error::new(Code::InvalidEncoding, message)
    }
}

/// A whole text file, for changing. What is not changed is written back byte for byte.
#[derive(Clone)]
pub(crate) struct TextFile {
    pub text: String,
    storage: Storage,
    mark: Vec<u8>,
}

impl TextFile {
    pub fn decode(bytes: &[u8], path: &std::path::Path) -> Result<Self> {
        let storage = Storage::of(bytes, true).ok_or_else(|| not_text(&path.to_string_lossy()))?;
        let (mark, body) = bytes.split_at(storage.mark);
        let text = storage.encoding.decode_without_bom_handling(body).0.into_owned();
        if storage.encode(&text).ok().as_deref() != Some(body) {
            let (path, encoding) = (path.display(), storage.encoding.name());
            let message = format!(
                "{path} has bytes that are not valid {encoding}, which an edit would damage. Ask the person to save it as UTF-8 first."
            );
            return Err(Error::new(Code::InvalidEncoding, message));
        }
        Ok(Self { text, storage, mark: mark.to_vec() })
    }

    pub fn encode(&self, path: &std::path::Path) -> Result<Vec<u8>> {
        let body =
            self.storage.encode(&self.text).map_err(|character| self.storage.cannot_hold(character, path))?;
        Ok([&self.mark, &*body].concat())
    }
}

pub fn not_text(source: &str) -> Error {
    let message = format!(
        "{source} is not a text file (it holds null or control bytes) or a document Porchlight can read. Use `read` with format \"base64\" for its bytes."
    );
    Error::new(Code::UnsupportedType, message)
}

/// The line end that most of `text` uses.
pub(crate) fn line_end(text: &str) -> &'static str {
    let (feeds, pairs) = (memchr::memchr_iter(b'\n', text.as_bytes()).count(), text.matches("\r\n").count());
    match feeds {
        0 if text.contains('\r') => "\r",
        _ if pairs * 2 > feeds => "\r\n",
        _ => "\n",
    }
}

pub(crate) fn with_line_end(text: &str, line_end: &str) -> String {
    text.replace("\r\n", "\n").replace('\n', line_end)
}

/// A text seen with LF line ends, so that matching does not depend on which it has.
pub(crate) struct Plain {
    pub text: String,
    /// The offsets in `text` of the line feeds that had a carriage return before them.
    pairs: Vec<usize>,
    pub line_end: &'static str,
}

impl Plain {
    pub fn of(original: &str) -> Self {
        let line_end = line_end(original);
        let pairs =
            original.match_indices("\r\n").enumerate().map(|(before, (offset, _))| offset - before).collect();
        let text =
            if line_end == "\r" { original.replace('\r', "\n") } else { original.replace("\r\n", "\n") };
        Self { text, pairs, line_end }
    }

    /// Applies replacements, given in order as ranges of the plain text, to the original.
    pub fn splice(&self, original: &str, replacements: &[(Range<usize>, &str)]) -> String {
        let in_original = |offset: usize| offset + self.pairs.partition_point(|&pair| pair < offset);
        let (mut result, mut copied) = (String::with_capacity(original.len()), 0);
        for (range, new) in replacements {
            result.push_str(&original[copied..in_original(range.start)]);
            result.push_str(&with_line_end(new, self.line_end));
            copied = in_original(range.end);
        }
        result + &original[copied..]
    }

    /// Counted from 1.
    pub fn line_at(&self, offset: usize) -> usize {
        memchr::memchr_iter(b'\n', &self.text.as_bytes()[..offset]).count() + 1
    }
}

/// A converter's Markdown without the marks that are not the document's own words.
pub(crate) fn prose(markdown: &str) -> String {
    static MARKS: std::sync::LazyLock<regex::Regex> = std::sync::LazyLock::new(|| {
        let marks = r"(?m)^<!-- [^\n]* -->$|^\[Note: [^\n]*\]$|^[|: -]*---[|: -]*$|^\| \|( [A-Z]{1,3} \|)+$|^#+ |\*\*|\\(?<escaped>[[:punct:]])|\[(?<label>[^\]\n]*)\]\([^)\n]*\)";
        regex::Regex::new(marks).expect("the pattern is valid")
    });
    MARKS.replace_all(markdown, "$escaped$label").replace("<br>", " ")
}

/// Markdown line for line, but without the marks that could fall inside a phrase. The `sections` are moved to match.
pub(crate) fn without_emphasis(markdown: &str, sections: &mut [Section]) -> String {
    static MARKS: std::sync::LazyLock<regex::Regex> = std::sync::LazyLock::new(|| {
        let marks = r"\*{2,3}([^\s*][^*\n]*)\*{2,3}|(?-u:\B)\*([^\s*][^*\n]*)\*(?-u:\B)|\\([<|])";
        regex::Regex::new(marks).expect("the pattern is valid")
    });
    let (mut plain, mut done) = (String::with_capacity(markdown.len()), 0);
    for section in sections {
        let start = markdown.floor_char_boundary(section.offset as usize).max(done);
        plain += &MARKS.replace_all(&markdown[done..start], "$1$2$3");
        (section.offset, done) = (plain.len() as u64, start);
    }
    plain + &MARKS.replace_all(&markdown[done..], "$1$2$3")
}
