//! The headers, footers, comments and lettering of an RTF file.

mod prepare;
mod tokens;

use memchr::memmem;
pub(super) use prepare::prepare;

use self::tokens::{Token, tokens};
use super::{Margins, body, read};
use crate::Format;
use crate::markdown::{Block, flatten};

/// Each group is read as a document of its own, and a file can repeat them for thousands of sections.
const MAX_GROUPS: usize = 2000;
const LETTERING: &[u8] = b"{\\sn gtextUNICODE}";

/// Takes the copy that [`prepare`] made.
pub(super) fn margins(bytes: &[u8]) -> Margins {
    let (groups, closed) = groups(bytes);
    let mut margins = Margins {
        damaged: !closed,
        tracks_changes: [b"\\revauth", b"\\deleted"].iter().any(|word| memmem::find(bytes, *word).is_some()),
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
        let blocks = read(&document, Format::Rtf).map(|document| body::Body::default().with_notes(&document));
        flatten(&blocks.unwrap_or_default())
    };
    let mut author = String::new();
    for &(name, content) in groups.iter().take(MAX_GROUPS) {
        match name {
            b"fonttbl" => {}
            b"sp" => margins.text_boxes.push(text(
                &content[LETTERING.len()..]
                    .trim_ascii()
                    .get(4..)
                    .map(|value| [b"{", value].concat())
                    .unwrap_or_default(),
            )),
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
    for (token, written) in tokens(bytes) {
        at += written.len();
        match token {
            Token::Open => open.push(at),
            Token::Close => {
                groups.extend(open.pop().and_then(|start| wanted(&bytes[start..at - 1])));
                if open.is_empty() {
                    return (groups, true);
                }
            }
            _ => {}
        }
    }
    (groups, false)
}

fn wanted(group: &[u8]) -> Option<Group<'_>> {
    let group = group.strip_prefix(b"\\*").unwrap_or(group).strip_prefix(b"\\")?;
    let (name, content) = group.split_at(group.iter().take_while(|byte| byte.is_ascii_lowercase()).count());
    let side = name.strip_prefix(b"header").or_else(|| name.strip_prefix(b"footer"));
    let is_wanted = matches!(side, Some(b"" | b"l" | b"r" | b"f"))
        || matches!(name, b"fonttbl" | b"atnauthor" | b"annotation")
        || name == b"sp" && content.starts_with(LETTERING);
    is_wanted.then_some((name, content))
}
