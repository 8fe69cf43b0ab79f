//! Builds the runs of one Word paragraph: emphasis, code and links.

use std::sync::LazyLock;

use docx_rs::{BreakType, Hyperlink, HyperlinkType, Paragraph, Run, VertAlignType};
use regex::Regex;

const MAX_NESTED_LOOKS: usize = 32;

static BARE_URL: LazyLock<Regex> =
    LazyLock::new(|| Regex::new(r#"https?://[^\s<>"]*[^\s<>".,;:!?)\]']"#).expect("the pattern is fixed"));

#[derive(Clone, Copy, PartialEq)]
pub enum Look {
    Bold,
    Italic,
    Struck,
    Underlined,
    Raised,
    Lowered,
    Code,
}

impl Look {
    /// The look that an HTML tag switches, and whether it switches it on.
    pub fn of_tag(tag: &str) -> Option<(Self, bool)> {
        let look = match &*tag.trim_matches(['<', '/', '>']).to_lowercase() {
            "b" | "strong" => Self::Bold,
            "i" | "em" => Self::Italic,
            "s" | "del" => Self::Struck,
            "u" => Self::Underlined,
            "sup" => Self::Raised,
            "sub" => Self::Lowered,
            "code" | "kbd" => Self::Code,
            _ => return None,
        };
        Some((look, !tag.starts_with("</")))
    }

    fn apply(self, mut run: Run) -> Run {
        match self {
            Self::Bold => run.bold(),
            Self::Italic => run.italic(),
            Self::Struck => run.strike(),
            Self::Underlined => run.underline("single"),
            Self::Code => run.style("InlineCode"),
            Self::Raised | Self::Lowered => {
                let height =
                    if self == Self::Raised { VertAlignType::SuperScript } else { VertAlignType::SubScript };
                run.run_property = run.run_property.vert_align(height);
                run
            }
        }
    }
}

#[derive(Default)]
pub struct Line {
    paragraph: Paragraph,
    plain: String,
    /// Text not yet in a run. The parser cuts text at every character that might have been markup.
    waiting: String,
    looks: Vec<Look>,
    link: Option<Hyperlink>,
    /// The writer crate cannot link from a footnote.
    pub without_links: bool,
}

impl Line {
    pub fn is_empty(&self) -> bool {
        self.waiting.is_empty() && self.paragraph.children.is_empty()
    }

    pub fn text(&mut self, text: &str) {
        self.waiting += text;
    }

    pub fn set(&mut self, look: Look, on: bool) {
        self.end_run();
        match self.looks.iter().rposition(|active| *active == look) {
            _ if on => self.looks.extend((self.looks.len() < MAX_NESTED_LOOKS).then_some(look)),
            Some(index) => drop(self.looks.remove(index)),
            None => {}
        }
    }

    /// Starts a link, or with `None` ends it.
    pub fn link(&mut self, link: Option<Hyperlink>) {
        self.end_run();
        if let Some(ended) = std::mem::replace(&mut self.link, link) {
            self.change(|paragraph| paragraph.add_hyperlink(ended));
        }
    }

    pub fn run(&mut self, run: Run) {
        self.end_run();
        self.change(|paragraph| paragraph.add_run(run));
    }

    /// Returns the paragraph and its bare text, and starts a new one.
    pub fn take(&mut self) -> (Paragraph, String) {
        self.link(None);
        self.looks.clear();
        (std::mem::replace(&mut self.paragraph, Paragraph::new()), std::mem::take(&mut self.plain))
    }

    fn change(&mut self, change: impl FnOnce(Paragraph) -> Paragraph) {
        self.paragraph = change(std::mem::take(&mut self.paragraph));
    }

    fn end_run(&mut self) {
        let text = std::mem::take(&mut self.waiting);
        self.plain += &text;
        if let Some(link) = self.link.take() {
            self.link = Some(
                self.styled(&text).into_iter().fold(link, |link, run| link.add_run(run.style("Hyperlink"))),
            );
            return;
        }
        let (mut at, links) = (0, !self.without_links && !self.looks.contains(&Look::Code));
        for url in BARE_URL.find_iter(&text).filter(|_| links) {
            let (before, label) = (self.styled(&text[at..url.start()]), self.styled(url.as_str()));
            let link = Hyperlink::new(url.as_str(), HyperlinkType::External)
                .add_run(label.unwrap_or_default().style("Hyperlink"));
            self.change(|paragraph| {
                before.into_iter().fold(paragraph, Paragraph::add_run).add_hyperlink(link)
            });
            at = url.end();
        }
        let rest = self.styled(&text[at..]);
        self.change(|paragraph| rest.into_iter().fold(paragraph, Paragraph::add_run));
    }

    fn styled(&self, text: &str) -> Option<Run> {
        (!text.is_empty()).then(|| self.looks.iter().fold(run(text), |run, look| look.apply(run)))
    }
}

/// A run with its tabs and line breaks.
pub fn run(text: &str) -> Run {
    text.split_inclusive(['\n', '\t']).fold(Run::new(), |run, stretch| {
        let words = stretch.trim_end_matches(['\n', '\t']);
        let run = if words.is_empty() { run } else { run.add_text(words) };
        match &stretch[words.len()..] {
            "\n" => run.add_break(BreakType::TextWrapping),
            "\t" => run.add_tab(),
            _ => run,
        }
    })
}
