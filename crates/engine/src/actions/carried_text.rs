//! Makes text that was read from one file safe to set as Markdown in another, so that no sign changes its meaning.

use std::sync::LazyLock;

use porchlight_convert::records::literal;
use regex::{Captures, Regex};

/// What a reading leaves as it was in the file, and a Markdown parser would take for markup. The
/// branches without a name pass over what is markup.
static UNMEANT: LazyLock<Option<Regex>> = LazyLock::new(|| {
    let meant = r"(?s:^```.*?^```)|`[^`\n]+`|\]\((?:https?|mailto|tel):[^)\s]*\)|\\[<|]";
    let at_start = r"^ *(?<start>[+*] |[->] ?[\d\p{Sc}]|=+$)";
    Regex::new(&format!(r"(?m){meant}|{at_start}|(?<anywhere>[_&\\]|\]\()")).ok()
});
static HIDDEN: LazyLock<Option<Regex>> =
    LazyLock::new(|| Regex::new(r"\[Hidden: (?:[^\[\]]|\[[^\]]*\])*\]").ok());

/// Plain text, line for line. Where it is laid out with spaces, it is set in letters of one width.
pub fn as_markdown(text: &str) -> String {
    if text.lines().any(|line| line.trim_end().contains("   ") || line.contains('\t')) {
        let fence =
            "`".repeat(text.split(|letter| letter != '`').map(str::len).max().unwrap_or(0).max(2) + 1);
        return format!("{fence}\n{text}\n{fence}\n");
    }
    let lines: Vec<String> = text.lines().map(|line| literal(line.trim()).replace('|', r"\|")).collect();
    lines.split(String::is_empty).map(|paragraph| paragraph.join("\\\n")).collect::<Vec<_>>().join("\n\n")
}

/// The Markdown that a document was read as, and whether it had hidden text, which is left out.
pub fn as_read(markdown: &str) -> (String, bool) {
    let shown = HIDDEN.as_ref().map_or(markdown.into(), |hidden| hidden.replace_all(markdown, ""));
    let escaped = |found: &Captures| match found.name("start").or(found.name("anywhere")) {
        Some(sign) => found[0].replacen(sign.as_str(), &format!(r"\{}", sign.as_str()), 1),
        None => found[0].to_owned(),
    };
    let safe = UNMEANT.as_ref().map_or(shown.clone(), |unmeant| unmeant.replace_all(&shown, escaped));
    (safe.into_owned(), shown.len() < markdown.len())
}
