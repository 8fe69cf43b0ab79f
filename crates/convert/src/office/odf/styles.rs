//! What an OpenDocument file's styles make of the text that uses them.

use std::collections::HashMap;

use roxmltree::Node;

use crate::forms;
use crate::look::Look;
use crate::markdown::inline::Script;
use crate::office::MAX_ANCESTORS;
use crate::package::{attribute, child, elements};
use crate::symbols::SymbolFont;

#[derive(Default)]
struct Style {
    parent: Option<String>,
    /// Up, as a percentage of the size, and whether it is made smaller too.
    position: Option<(f64, bool)>,
    struck: Option<bool>,
    hidden: Option<bool>,
    font: Option<Option<SymbolFont>>,
}

#[derive(Default)]
pub struct Styles {
    styles: HashMap<String, Style>,
    /// By the list's style and the level, from 1.
    ticking_bullets: HashMap<(String, usize), char>,
}

impl Styles {
    /// Adds those of one part. Each part names its automatic styles afresh, so the latest count.
    pub fn add(&mut self, root: Node) {
        let fonts: HashMap<_, _> = elements(root, "font-face")
            .map(|face| (attribute(face, "name"), attribute(face, "font-family")))
            .collect();
        let font = |text: Node| {
            let name = attribute(text, "font-name")
                .map(|name| fonts.get(&Some(name)).copied().flatten().unwrap_or(name));
            name.or(attribute(text, "font-family")).map(SymbolFont::named)
        };
        let groups = root.children().filter(|group| group.tag_name().name().ends_with("styles"));
        for node in groups.flat_map(|group| group.children()) {
            let Some(name) = attribute(node, "name") else { continue };
            for (level, depth) in
                node.children().filter_map(|level| Some((level, attribute(level, "level")?.parse().ok()?)))
            {
                let look = Look {
                    font: child(level, "text-properties")
                        .and_then(font)
                        .flatten()
                        .or(self.look(attribute(level, "style-name"), Look::default()).font),
                    ..Look::default()
                };
                let sign =
                    forms::ticking_bullet(&look.apply(attribute(level, "bullet-char").unwrap_or_default()));
                self.ticking_bullets.extend(sign.map(|sign| ((name.to_owned(), depth), sign)));
            }
            if node.tag_name().name() != "style" {
                continue;
            }
            let text = child(node, "text-properties");
            let of_text = |name| attribute(text?, name);
            let slide = child(node, "drawing-page-properties").and_then(|page| attribute(page, "visibility"));
            let style = Style {
                parent: attribute(node, "parent-style-name").map(str::to_owned),
                position: of_text("text-position").map(position),
                struck: [of_text("text-line-through-style"), of_text("text-line-through-type")]
                    .into_iter()
                    .flatten()
                    .map(|line| line != "none")
                    .reduce(|style, kind| style && kind),
                // LibreOffice has long written "true" for text that is not displayed.
                hidden: of_text("display")
                    .map(|shown| shown != "condition")
                    .or(slide.map(|shown| shown == "hidden")),
                font: text.and_then(font),
            };
            self.styles.insert(name.to_owned(), style);
        }
    }

    /// The look of text in the style `name`, inside text that looks like `outer`.
    pub fn look(&self, name: Option<&str>, outer: Look) -> Look {
        let first = name.and_then(|name| self.styles.get(name));
        let lineage = || {
            std::iter::successors(first, |style| self.styles.get(style.parent.as_ref()?)).take(MAX_ANCESTORS)
        };
        let mut look = Look {
            struck: lineage().find_map(|style| style.struck).unwrap_or(outer.struck),
            hidden: outer.hidden || lineage().find_map(|style| style.hidden) == Some(true),
            font: lineage().find_map(|style| style.font).unwrap_or(outer.font),
            ..outer
        };
        if let Some((percent, is_smaller)) = lineage().find_map(|style| style.position) {
            look.script = Script::of_shift(if is_smaller { percent } else { 0.0 });
            look.shift_by(percent / 10.0);
        }
        look
    }

    pub fn ticking_bullet(&self, list_style: &str, level: usize) -> Option<char> {
        self.ticking_bullets.get(&(list_style.to_owned(), level)).copied()
    }
}

/// As in "super 58%" or "-33% 100%".
fn position(value: &str) -> (f64, bool) {
    let (height, size) = value.split_once(' ').unwrap_or((value, ""));
    let percent = match height {
        "super" => 33.0,
        "sub" => -33.0,
        _ => height.trim_end_matches('%').parse().unwrap_or(0.0),
    };
    (percent, size != "100%")
}
