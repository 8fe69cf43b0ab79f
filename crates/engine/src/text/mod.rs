//! Text files as people have them: any encoding, any line ends.

pub mod diff;
pub(crate) mod matching;
pub(crate) mod pattern;

use std::borrow::Cow;
use std::ops::Range;

use encoding_rs::{Encoding, UTF_8, UTF_16BE, UTF_16LE};
use porchlight_convert::text::encoding_of;

use crate::{Code, Error, Result, words};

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

    /// For a text that was written in an encoding that had to be guessed.
    pub fn guess_note(self, path: &std::path::Path) -> Option<String> {
        (self.encoding != UTF_8).then(|| {
            let (name, encoding) = (words::name(path), self.encoding.name());
            match self.mark {
                0 => format!("{name} is not UTF-8. It was read and written as {encoding}, which is a guess: if its letters looked wrong, undo this."),
                _ => format!("{name} was written as {encoding}, as it was saved."),
            }
        })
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
    pub storage: Storage,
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
    let cause =
        format!("{} is not text, or a kind of document that Porchlight can read.", words::name(source));
    Error::new(Code::UnsupportedType, message).told(cause, "Save it as PDF, Word, Excel or CSV first.")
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
    /// The line feeds of `text` that are stored another way than most: each one's offset, and how.
    odd_ends: Vec<(usize, &'static str)>,
    line_end: &'static str,
}

impl Plain {
    pub fn of(stored: &str) -> Self {
        let line_end = line_end(stored);
        let text = if line_end == "\r" { stored.replace('\r', "\n") } else { stored.replace("\r\n", "\n") };
        let (mut odd_ends, mut returns) = (Vec::new(), 0);
        for feed in memchr::memchr_iter(b'\n', stored.as_bytes()) {
            let end = if stored[..feed].ends_with('\r') { "\r\n" } else { "\n" };
            returns += end.len() - 1;
            if end != line_end {
                odd_ends.push((feed - returns, end));
            }
        }
        Self { text, odd_ends, line_end }
    }

    /// Makes replacements that are given in order. New lines get the line end that most have.
    pub fn replace(&mut self, replacements: &[(Range<usize>, &str)]) {
        let (mut pending, mut shift) = (replacements.iter().peekable(), 0_isize);
        self.odd_ends.retain_mut(|(offset, _)| {
            while let Some((range, new)) = pending.next_if(|(range, _)| range.end <= *offset) {
                shift += new.len().cast_signed() - range.len().cast_signed();
            }
            let is_replaced = pending.peek().is_some_and(|(range, _)| range.contains(offset));
            *offset = offset.saturating_add_signed(shift);
            !is_replaced
        });
        if let [(range, new)] = replacements {
            return self.text.replace_range(range.clone(), new);
        }
        let (mut text, mut copied) = (String::with_capacity(self.text.len()), 0);
        for (range, new) in replacements {
            text.extend([&self.text[copied..range.start], new]);
            copied = range.end;
        }
        self.text = text + &self.text[copied..];
    }

    /// With each line's own end again.
    pub fn stored(&self) -> String {
        let (mut stored, mut copied) = (String::with_capacity(self.text.len()), 0);
        for &(feed, end) in &self.odd_ends {
            stored.extend([&self.text[copied..feed].replace('\n', self.line_end), end]);
            copied = feed + 1;
        }
        stored + &self.text[copied..].replace('\n', self.line_end)
    }

    /// As stored, after these replacements.
    pub fn spliced(&self, replacements: &[(Range<usize>, &str)]) -> String {
        let mut changed =
            Self { text: self.text.clone(), odd_ends: self.odd_ends.clone(), line_end: self.line_end };
        changed.replace(replacements);
        changed.stored()
    }

    /// Counted from 1.
    pub fn line_at(&self, offset: usize) -> usize {
        memchr::memchr_iter(b'\n', &self.text.as_bytes()[..offset]).count() + 1
    }
}
