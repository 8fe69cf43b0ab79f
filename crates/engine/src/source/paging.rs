//! Cuts a text of any size into pages that join up exactly, reading only what each page needs.

use std::io;

use super::Data;
use crate::Result;
use crate::text::Storage;

const BLOCK: u64 = 64 << 10;

/// Which part of a text is wanted.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub enum Span {
    #[default]
    All,
    /// This many bytes from the offset on, whatever the budget.
    Length(u64),
    /// Counted from 1, both included.
    Lines {
        first: u64,
        last: u64,
    },
    Tail(u64),
}

/// How much of a reply a text may fill.
#[derive(Clone, Copy, Debug)]
pub struct Budget {
    pub bytes: usize,
    /// It will be a JSON string, in which quotes and line ends take more room.
    pub escaped: bool,
}

impl Budget {
    pub fn plain(bytes: usize) -> Self {
        Self { bytes, escaped: false }
    }

    pub fn cost(self, text: &str) -> usize {
        let extra = |byte| match byte {
            b'"' | b'\\' | b'\n' | b'\r' | b'\t' => 1,
            ..b' ' => 5,
            _ => 0,
        };
        text.len() + if self.escaped { text.bytes().map(extra).sum() } else { 0 }
    }
}

#[derive(Debug, Default)]
pub struct Page {
    pub text: String,
    /// The bytes of the source that it was made from.
    pub start: u64,
    pub end: u64,
    /// The offset that continues it, if the budget cut it short.
    pub next: Option<u64>,
    /// Where the span ends.
    pub stop: u64,
}

pub(crate) struct Text<'a> {
    pub data: &'a mut Data,
    pub len: u64,
    pub storage: Storage,
}

impl Text<'_> {
    /// The part of `span` from the byte `offset` on that fits the budget.
    pub fn page(
        &mut self,
        span: Span,
        offset: u64,
        budget: Budget,
        check: &dyn Fn() -> Result<()>,
    ) -> io::Result<Page> {
        let (first, stop) = match span {
            Span::All => (0, self.len),
            Span::Length(length) => (0, self.boundary(offset.saturating_add(length))?),
            Span::Lines { first, last } => {
                let start = self.skip_lines(0, first.saturating_sub(1), check)?;
                (
                    start,
                    if last == u64::MAX {
                        self.len
                    } else {
                        self.skip_lines(start, last.saturating_sub(first.saturating_sub(1)), check)?
                    },
                )
            }
            Span::Tail(lines) => (self.last_lines(lines, check)?, self.len),
        };
        let start = self.boundary(offset.max(first).max(self.storage.mark as u64))?.min(stop);
        let limit = if matches!(span, Span::Length(_)) { usize::MAX } else { budget.bytes.max(16) };
        let room = (limit as u64).saturating_mul(self.unit() as u64);
        let mut bytes = self.data.slice(start, (stop - start).min(room))?;
        // A file may have shrunk since it was measured.
        let stop =
            if (bytes.len() as u64) < (stop - start).min(room) { start + bytes.len() as u64 } else { stop };
        loop {
            if start + (bytes.len() as u64) < stop {
                bytes.truncate(self.clean_cut(&bytes));
            }
            let text = self.storage.for_stretch(&bytes).encoding.decode_without_bom_handling(&bytes).0;
            let cost = budget.cost(&text);
            if cost <= limit || bytes.len() <= 8 {
                let end = start + bytes.len() as u64;
                return Ok(Page {
                    text: text.into_owned(),
                    start,
                    end,
                    next: (end < stop).then_some(end),
                    stop,
                });
            }
            bytes.truncate(((bytes.len() as u64 * limit as u64 / cost as u64) as usize).max(8));
        }
    }

    fn unit(&self) -> usize {
        if self.storage.is_utf16() { 2 } else { 1 }
    }

    fn encoded(&self, text: &str) -> Vec<u8> {
        self.storage.encode(text).unwrap_or_default().into_owned()
    }

    /// The offset just past each `mark` in `bytes`, which start on a character.
    fn line_ends<'b>(
        &self,
        bytes: &'b [u8],
        mark: &'b [u8],
    ) -> impl DoubleEndedIterator<Item = usize> + use<'b> {
        let unit = self.unit();
        let needle = mark.iter().copied().max().unwrap_or(b'\n');
        memchr::memchr_iter(needle, bytes)
            .map(move |found| found - found % unit)
            .filter(move |&at| bytes[at..].starts_with(mark))
            .map(move |at| at + unit)
    }

    /// A line feed, or in a file from an old Mac a carriage return.
    fn line_mark(&mut self) -> io::Result<Vec<u8>> {
        let (head, feed, carriage) = (self.data.slice(0, 4096)?, self.encoded("\n"), self.encoded("\r"));
        let has = |mark| self.line_ends(&head, mark).next().is_some_and(|end| end < head.len());
        Ok(if has(&carriage) && self.line_ends(&head, &feed).next().is_none() {
            carriage.clone()
        } else {
            feed.clone()
        })
    }

    /// After the last line that ends in the second half, or else after the last whole character.
    fn clean_cut(&self, bytes: &[u8]) -> usize {
        let is_whole = |&length: &usize| {
            self.storage
                .encoding
                .decode_without_bom_handling_and_without_replacement(&bytes[..length])
                .is_some()
        };
        let after_line =
            self.line_ends(bytes, &self.encoded("\n")).next_back().filter(|&end| end > bytes.len() / 2);
        let after_character = || (bytes.len().saturating_sub(3).max(1)..=bytes.len()).rev().find(is_whole);
        after_line.or_else(after_character).unwrap_or(bytes.len() - bytes.len() % self.unit())
    }

    /// The first character that starts at or after `offset`. Both ends of a range round the same
    /// way, so that neighbouring ranges share no character and drop none.
    fn boundary(&mut self, offset: u64) -> io::Result<u64> {
        let offset = offset.min(self.len).next_multiple_of(self.unit() as u64).min(self.len);
        let ahead =
            if offset == 0 || offset == self.len { Vec::new() } else { self.data.slice(offset, 3)? };
        let inside = if self.storage.is_utf16() {
            let high_byte = ahead.get(usize::from(self.storage.encoding == encoding_rs::UTF_16LE));
            if high_byte.is_some_and(|byte| (0xDC..=0xDF).contains(byte)) { 2 } else { 0 }
        } else if self.storage.encoding == encoding_rs::UTF_8 {
            ahead.iter().take_while(|&&byte| byte & 0xC0 == 0x80).count()
        } else {
            0
        };
        Ok((offset + inside as u64).min(self.len))
    }

    fn skip_lines(
        &mut self,
        mut offset: u64,
        mut lines: u64,
        check: &dyn Fn() -> Result<()>,
    ) -> io::Result<u64> {
        let mark = self.line_mark()?;
        while lines > 0 && offset < self.len {
            check().map_err(io::Error::other)?;
            let block = self.data.slice(offset, BLOCK)?;
            for end in self.line_ends(&block, &mark) {
                lines -= 1;
                if lines == 0 {
                    return Ok((offset + end as u64).min(self.len));
                }
            }
            offset += BLOCK;
        }
        Ok(offset.min(self.len))
    }

    fn last_lines(&mut self, mut lines: u64, check: &dyn Fn() -> Result<()>) -> io::Result<u64> {
        let (mark, mut end, mut block_size) = (self.line_mark()?, self.len, 4096);
        while lines > 0 && end > 0 {
            check().map_err(io::Error::other)?;
            let start = end.saturating_sub(block_size) / 2 * 2;
            let block = self.data.slice(start, end - start)?;
            // The line end that closes the file starts no line.
            for after in self
                .line_ends(&block, &mark)
                .rev()
                .map(|after| start + after as u64)
                .filter(|&after| after < self.len)
            {
                lines -= 1;
                if lines == 0 {
                    return Ok(after);
                }
            }
            (end, block_size) = (start, BLOCK);
        }
        Ok(end)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const SAMPLE: &str = "né \"😀\"\n日本語の長い一行、切れ目なし。日本語の長い一行\r\n\nlast line\n";

    fn stored_forms() -> Vec<(Vec<u8>, Storage, String)> {
        let utf16 = |encoding, mark: &[u8]| {
            let storage = Storage { encoding, mark: 2 };
            ([mark, &storage.encode(SAMPLE).unwrap()].concat(), storage, SAMPLE.to_owned())
        };
        let (japanese, shift_jis) =
            (SAMPLE.replace(['é', '😀'], "表"), Storage { encoding: encoding_rs::SHIFT_JIS, mark: 0 });
        vec![
            (SAMPLE.into(), Storage::UTF_8, SAMPLE.to_owned()),
            utf16(encoding_rs::UTF_16LE, b"\xFF\xFE"),
            utf16(encoding_rs::UTF_16BE, b"\xFE\xFF"),
            (shift_jis.encode(&japanese).unwrap().into_owned(), shift_jis, japanese),
        ]
    }

    fn page(bytes: &[u8], storage: Storage, span: Span, offset: u64, budget: usize) -> Page {
        let mut text = Text { data: &mut bytes.to_vec().into(), len: bytes.len() as u64, storage };
        text.page(span, offset, Budget { bytes: budget, escaped: true }, &|| Ok(())).unwrap()
    }

    #[test]
    fn pages_join_up_exactly_at_every_budget_and_in_every_encoding() {
        for (bytes, storage, expected) in stored_forms() {
            for budget in 16..120 {
                let (mut joined, mut next) = (String::new(), Some(0));
                while let Some(offset) = next {
                    let page = page(&bytes, storage, Span::All, offset, budget);
                    assert!(serde_json::to_string(&page.text).unwrap().len() - 2 <= budget);
                    (joined, next) = (joined + &page.text, page.next);
                }
                assert_eq!(joined, expected, "{} at {budget}", storage.encoding.name());
            }
        }
    }

    #[test]
    fn neighbouring_byte_ranges_split_no_unicode_character() {
        for (bytes, storage, expected) in stored_forms().into_iter().take(3) {
            for length in 1..9 {
                let starts = (0..bytes.len() as u64).step_by(length as usize);
                assert_eq!(
                    starts
                        .map(|start| page(&bytes, storage, Span::Length(length), start, 0).text)
                        .collect::<String>(),
                    expected
                );
            }
        }
    }

    #[test]
    fn lines_are_counted_alike_in_every_encoding() {
        for (bytes, storage, expected) in stored_forms() {
            let text = |span| page(&bytes, storage, span, 0, 1000).text;
            assert_eq!(text(Span::Tail(2)), "\nlast line\n");
            assert_eq!(text(Span::Tail(9)), expected);
            assert_eq!(text(Span::Tail(0)), "");
            assert_eq!(text(Span::Lines { first: 3, last: 3 }), "\n");
            assert_eq!(text(Span::Lines { first: 4, last: 99 }), "last line\n");
        }
        assert_eq!(page(b"a\rb\rc\r", Storage::UTF_8, Span::Tail(1), 0, 100).text, "c\r");
    }
}
