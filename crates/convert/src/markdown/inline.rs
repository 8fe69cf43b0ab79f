//! Inline Markdown, kept short: it is read by a model that pays for every character.

use std::borrow::Cow;

use pulldown_cmark::{Event, LinkType, Parser, Tag};

pub use super::script::Script;
use crate::look::{self, Look};

/// Longer addresses are mostly tracking codes.
const MAX_URL_BYTES: usize = 200;
const MAX_ALT_CHARS: usize = 300;
/// How much of the passage a comment is attached to is quoted.
pub const QUOTED_CHARS: usize = 80;

/// Plain text as inline Markdown. Only what would vanish or act as HTML is escaped.
pub fn text(plain: &str) -> Cow<'_, str> {
    if plain.bytes().all(|byte| matches!(byte, b' '..=b';' | b'='..=b'~')) {
        return Cow::Borrowed(plain);
    }
    if plain.contains(look::is_cue) {
        let mut line = Line::default();
        line.text(plain, Style::default());
        return line.take().into();
    }
    let mut markdown = String::with_capacity(plain.len());
    let mut chars = plain.chars().peekable();
    while let Some(c) = chars.next() {
        match c {
            '<' if chars.peek().is_some_and(|next| next.is_ascii_alphabetic() || "/!?".contains(*next)) => {
                markdown.push_str("\\<");
            }
            '\r' if chars.peek() == Some(&'\n') => {}
            '\n' | '\r' | '\u{b}' | '\u{c}' | '\u{2028}' | '\u{2029}' => markdown.push('\n'),
            '\t' | '\u{a0}' => markdown.push(' '),
            '\u{2010}' | '\u{2011}' => markdown.push('-'),
            '\u{ad}' | '\u{34f}' | '\u{200b}' | '\u{feff}' => {}
            c if c.is_control() => {}
            c => markdown.push(c),
        }
    }
    Cow::Owned(markdown)
}

/// Single spaces between words, and no empty lines.
pub fn tidy(text: &str) -> String {
    text.lines().map(one_line).filter(|line| !line.is_empty()).collect::<Vec<_>>().join("\n")
}

pub fn one_line(text: &str) -> String {
    text.split_whitespace().collect::<Vec<_>>().join(" ")
}

/// Inline Markdown on one line, without link targets or bold marks.
pub fn plain(markdown: &str) -> String {
    let words = if markdown.contains("](") { &without_link_targets(markdown) } else { markdown };
    // Not left to the parser, which takes the marks in "**Note:**text" for text.
    one_line(&words.replace("**", "").replace("\\<", "<"))
}

/// Everything else stays as it is written, since [`text`] leaves the likes of "2*3*4" unescaped.
fn without_link_targets(markdown: &str) -> String {
    // On one line and after a word, nothing can be taken for the start of a block.
    const LEAD: &str = "a ";
    let line = format!("{LEAD}{}", one_line(markdown));
    let (mut words, mut done) = (String::new(), LEAD.len());
    for (event, range) in Parser::new(&line).into_offset_iter() {
        let start = match event {
            Event::Start(Tag::Link { link_type: LinkType::Inline, .. }) => range.start,
            // No picture is written this way: it is a link after an exclamation mark.
            Event::Start(Tag::Image { .. }) => range.start + 1,
            _ => continue,
        };
        if start >= done
            && let Some((label, _)) = line[start + 1..range.end].rsplit_once("](")
        {
            words.extend([&line[done..start], label]);
            done = range.end;
        }
    }
    words + &line[done..]
}

/// At most `chars` characters of `text`, on one line.
pub fn shorten(text: &str, chars: usize) -> String {
    let line = one_line(text);
    match line.char_indices().nth(chars) {
        Some((cut, _)) => format!("{}…", line[..cut].trim_end()),
        None => line,
    }
}

/// The start of a passage in quotation marks, or nothing.
pub fn quoted(passage: &str) -> String {
    match shorten(passage, QUOTED_CHARS) {
        passage if passage.is_empty() => passage,
        passage => format!("“{passage}”"),
    }
}

/// Puts marks around `markdown`, inside any space at its ends.
pub fn wrap(markdown: &str, open: &str, close: &str) -> String {
    let core = markdown.trim();
    if core.is_empty() {
        return markdown.to_owned();
    }
    let (before, rest) = markdown.split_at(markdown.len() - markdown.trim_start().len());
    format!("{before}{open}{core}{close}{}", &rest[core.len()..])
}

/// A link, or just its label when the address would be of no use to a reader.
pub fn link(label: &str, url: &str) -> String {
    let url = if url.len() > MAX_URL_BYTES { "" } else { url.trim() };
    let scheme = url.split_once(':').map_or("", |(scheme, _)| scheme).to_ascii_lowercase();
    let is_followable = matches!(scheme.as_str(), "http" | "https" | "mailto" | "ftp");
    let repeats_label =
        url.trim_start_matches("mailto:").trim_end_matches('/') == label.trim().trim_end_matches('/');
    if !is_followable || repeats_label {
        return label.to_owned();
    }
    let url = url.replace(['\n', '\r'], "").replace(' ', "%20").replace('(', "%28").replace(')', "%29");
    wrap(&label.replace('\n', " "), "[", &format!("]({url})"))
}

/// What stands in for a picture.
pub fn image(description: &str) -> String {
    match shorten(&text(description), MAX_ALT_CHARS) {
        description if description.is_empty() => "[Image]".into(),
        description => format!("[Image: {description}]"),
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Style {
    pub bold: bool,
    pub italic: bool,
    pub struck: bool,
    pub code: bool,
    /// In the file, but not shown to a person who opens it.
    pub hidden: bool,
    pub script: Script,
}

/// Builds a line from styled pieces, giving neighbours of one style a single pair of marks.
#[derive(Default)]
pub struct Line {
    done: String,
    /// Markdown that waits for the marks of `style`.
    run: String,
    /// The end of the run, which is all in the script of `style` and not yet escaped.
    pending: String,
    style: Style,
    /// What the last cue said.
    look: Look,
    /// The shift of the line's first text, which the rest is measured from.
    level: Option<Script>,
}

impl Line {
    pub fn text(&mut self, plain: &str, style: Style) {
        for (look, plain) in look::stretches(plain) {
            self.look = look.unwrap_or(self.look);
            let Look { script, shift, struck, hidden, .. } = self.look;
            let level = if plain.trim().is_empty() { shift } else { *self.level.get_or_insert(shift) };
            let shift = if shift == level { Script::Level } else { shift };
            let script =
                [style.script, script].into_iter().find(|script| *script != Script::Level).unwrap_or(shift);
            self.add(
                plain,
                Style { script, struck: struck || style.struck, hidden: hidden || style.hidden, ..style },
            );
        }
    }

    fn add(&mut self, plain: &str, style: Style) {
        if style != self.style && !plain.trim().is_empty() {
            match (Style { script: style.script, ..self.style }) == style {
                true => self.end_script(),
                false => self.end_run(),
            }
            self.style = style;
        }
        self.pending.push_str(plain);
    }

    pub fn markdown(&mut self, markdown: &str) {
        self.end_run();
        self.done.push_str(markdown);
    }

    /// Returns the line and starts a new one.
    pub fn take(&mut self) -> String {
        self.end_run();
        std::mem::take(self).done
    }

    fn end_script(&mut self) {
        let plain = std::mem::take(&mut self.pending);
        let before = if self.run.is_empty() { &self.done } else { &self.run };
        let markdown = match self.style.script {
            Script::Level if self.style.code && !plain.contains(['`', '\n']) => wrap(&plain, "`", "`").into(),
            Script::Level => text(&plain),
            script => script.spell(&text(&plain), before).into(),
        };
        self.run.push_str(&markdown);
    }

    fn end_run(&mut self) {
        self.end_script();
        let Style { bold, italic, struck, hidden, .. } = self.style;
        let mut run = std::mem::take(&mut self.run);
        let has_words = (italic || bold) && run.contains(char::is_alphanumeric);
        let marks = [
            (italic && has_words, "*", "*"),
            (bold && has_words, "**", "**"),
            (struck, "~~", "~~"),
            (hidden, "[Hidden: ", "]"),
        ];
        for (_, open, close) in marks.into_iter().filter(|(on, ..)| *on) {
            run = wrap(&run, open, close);
        }
        self.done.push_str(&run);
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn plain_text_loses_link_targets_and_bold_marks_and_nothing_else() {
        let markdown = "1. **Note:**see![the [new] list](https://a.example/%28b%29)\n\n# 2*3*4 \\<b> &amp;";
        assert_eq!(plain(markdown), "1. Note:see!the [new] list # 2*3*4 <b> &amp;");
    }
}
