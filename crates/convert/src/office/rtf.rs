//! The headers, footers and comments of an RTF file, and a copy of it that `anydoc` reads rightly.

use memchr::memmem;

use super::{Margins, rtf_blocks};
use crate::markdown::{Block, flatten};

/// Each group is read as a document of its own, and a file can repeat them for thousands of sections.
const MAX_GROUPS: usize = 2000;

/// `anydoc` shows deleted text as current, so that is put in groups which readers skip. It also knows
/// headings only by their outline level, which many programs leave to the style's name.
pub(super) fn prepare(bytes: &[u8]) -> Vec<u8> {
    let mut copy = Vec::with_capacity(bytes.len());
    // The depths of the groups in which deleted text and the style sheet began.
    let (mut deleting, mut styles) = (None, None);
    let (mut depth, mut rest) = (0, bytes);
    while let Some(found) = memchr::memchr3(b'{', b'}', b'\\', rest) {
        let (text, from_mark) = rest.split_at(found);
        if let Some(level) = styles.and_then(|_| heading_level(text)) {
            copy.extend(format!("\\outlinelevel{} ", level - 1).bytes());
        }
        copy.extend(text);
        let word = from_mark[1..].iter().take_while(|byte| byte.is_ascii_alphanumeric()).count();
        let length =
            if from_mark[0] == b'\\' { word.max(1).max(1 + binary_length(&from_mark[1..])) } else { 0 };
        let token;
        (token, rest) = from_mark.split_at(from_mark.len().min(1 + length));
        if deleting == Some(depth) && matches!(token, b"}" | b"\\deleted0" | b"\\plain") {
            copy.push(b'}');
            deleting = None;
        }
        match token {
            b"{" => depth += 1,
            b"}" => (styles, depth) = (styles.filter(|began| *began < depth), depth - 1),
            b"\\stylesheet" => styles = Some(depth),
            b"\\deleted" | b"\\deleted1" if deleting.is_none() => {
                copy.extend(b"{\\*");
                deleting = Some(depth);
            }
            _ => {}
        }
        copy.extend(token);
    }
    copy.extend(rest);
    copy
}

fn heading_level(style_name: &[u8]) -> Option<u8> {
    match style_name.trim_ascii().to_ascii_lowercase().strip_suffix(b";")? {
        b"title" => Some(1),
        [name @ .., level @ b'1'..=b'9'] if name == b"heading " => Some(level - b'0'),
        _ => None,
    }
}

pub(super) fn margins(bytes: &[u8]) -> Margins {
    let (groups, closed) = groups(bytes);
    let mut margins = Margins {
        damaged: !closed,
        tracks_changes: memmem::find(bytes, b"\\revauth").is_some(),
        ..Margins::default()
    };
    // The code page and font table say how the bytes of every other group are to be read.
    let settings =
        bytes.iter().skip(1).position(|byte| *byte == b'{').map_or(b"{\\rtf1" as &[u8], |end| &bytes[..=end]);
    let settings = &settings[..settings.len().min(512)];
    let fonts =
        groups.iter().find(|(name, _)| *name == b"fonttbl").map_or(b"" as &[u8], |(_, content)| content);
    let text = |content: &[u8]| {
        let document = [settings, b"{\\fonttbl", fonts, b"}", content, b"\\par}"].concat();
        flatten(&rtf_blocks(&document).unwrap_or_default())
    };
    let mut author = String::new();
    for &(name, content) in groups.iter().take(MAX_GROUPS) {
        match name {
            b"fonttbl" => {}
            b"atnauthor" => author = text(content),
            b"annotation" => {
                margins.comments.push(Block::comment(&std::mem::take(&mut author), "", &text(content)))
            }
            _ if name.starts_with(b"header") => margins.headers.push(text(content)),
            _ => margins.footers.push(text(content)),
        }
    }
    margins
}

/// A group's control word and what follows it.
type Group<'a> = (&'a [u8], &'a [u8]);

/// The groups that [`margins`] reads, and whether the outermost brace is closed.
fn groups(bytes: &[u8]) -> (Vec<Group<'_>>, bool) {
    let (mut groups, mut open, mut at) = (Vec::new(), Vec::new(), 0);
    while let Some(found) = bytes.get(at..).and_then(|rest| memchr::memchr3(b'{', b'}', b'\\', rest)) {
        at += found + 1;
        match bytes[at - 1] {
            b'{' => open.push(at),
            b'}' => {
                groups.extend(open.pop().and_then(|start| wanted(&bytes[start..at - 1])));
                if open.is_empty() {
                    return (groups, true);
                }
            }
            _ => at = at.saturating_add(1 + binary_length(&bytes[at..])),
        }
    }
    (groups, false)
}

/// How many bytes after a backslash belong to `\binN`, whose data may hold any brace.
fn binary_length(rest: &[u8]) -> usize {
    let Some(rest) = rest.strip_prefix(b"bin") else { return 0 };
    let digits = rest.iter().take_while(|byte| byte.is_ascii_digit()).count();
    let length = str::from_utf8(&rest[..digits]).ok().and_then(|digits| digits.parse::<u32>().ok());
    length.map_or(0, |length| "bin".len() + digits + length as usize)
}

fn wanted(group: &[u8]) -> Option<Group<'_>> {
    let group = group.strip_prefix(b"\\*").unwrap_or(group).strip_prefix(b"\\")?;
    let (name, content) = group.split_at(group.iter().take_while(|byte| byte.is_ascii_lowercase()).count());
    let side = name.strip_prefix(b"header").or_else(|| name.strip_prefix(b"footer"));
    let is_wanted = matches!(side, Some(b"" | b"l" | b"r" | b"f"))
        || matches!(name, b"fonttbl" | b"atnauthor" | b"annotation");
    is_wanted.then_some((name, content))
}
