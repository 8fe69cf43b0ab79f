//! What a Word file's styles and lists make of the text that uses them.

use std::collections::HashMap;

use roxmltree::Node;

use crate::forms;
use crate::look::Look;
use crate::markdown::inline::Script;
use crate::office::MAX_ANCESTORS;
use crate::package::{Package, attribute, child, elements};
use crate::symbols::SymbolFont;

/// What a run or a style says of its look. Word's own reader sees to strokes through text.
#[derive(Clone, Copy, Default)]
struct Said {
    script: Option<Script>,
    half_points_up: Option<f64>,
    hidden: Option<bool>,
    font: Option<Option<SymbolFont>>,
}

impl Said {
    fn new(owner: Node) -> Self {
        let mut said = Self::default();
        for property in child(owner, "rPr").iter().flat_map(Node::children) {
            let value = attribute(property, "val");
            match property.tag_name().name() {
                "vertAlign" => said.script = value.map(Script::named),
                "position" => said.half_points_up = value.and_then(|value| value.parse().ok()),
                "vanish" => said.hidden = Some(is_on(property)),
                "rFonts" => {
                    let names = ["asciiTheme", "ascii", "hAnsiTheme", "hAnsi"];
                    said.font =
                        names.iter().find_map(|name| attribute(property, name)).map(SymbolFont::named);
                }
                _ => {}
            }
        }
        said
    }

    fn over(self, other: Self) -> Self {
        Self {
            script: self.script.or(other.script),
            half_points_up: self.half_points_up.or(other.half_points_up),
            hidden: self.hidden.or(other.hidden),
            font: self.font.or(other.font),
        }
    }
}

#[derive(Default)]
pub struct Styles {
    looks: HashMap<String, Said>,
    /// The list of each paragraph style that has one.
    lists: HashMap<String, String>,
    /// By list and level.
    ticking_bullets: HashMap<(String, String), char>,
}

impl Styles {
    pub fn read(package: &mut Package, main: &str) -> Self {
        let mut styles = Self::default();
        for part in package.related(main, "styles") {
            package.xml(&part, |root| styles.read_styles(root));
        }
        for part in package.related(main, "numbering") {
            package.xml(&part, |root| styles.read_lists(root));
        }
        styles
    }

    fn read_styles(&mut self, root: Node) {
        let by_id: HashMap<&str, Node> =
            root.children().filter_map(|style| Some((attribute(style, "styleId")?, style))).collect();
        for (id, style) in &by_id {
            let lineage = || {
                std::iter::successors(Some(*style), |style| by_id.get(value(*style, "basedOn")?).copied())
                    .take(MAX_ANCESTORS)
            };
            self.looks.insert((*id).to_owned(), lineage().map(Said::new).fold(Said::default(), Said::over));
            let list = lineage().find_map(|style| value(child(child(style, "pPr")?, "numPr")?, "numId"));
            self.lists.extend(list.map(|list| ((*id).to_owned(), list.to_owned())));
        }
    }

    fn read_lists(&mut self, root: Node) {
        let of_kind = |kind| root.children().filter(move |node| node.tag_name().name() == kind);
        let designs: HashMap<_, _> =
            of_kind("abstractNum").map(|design| (attribute(design, "abstractNumId"), design)).collect();
        for list in of_kind("num") {
            for level in designs
                .get(&value(list, "abstractNumId"))
                .into_iter()
                .chain([&list])
                .flat_map(|owner| elements(*owner, "lvl"))
            {
                let look = Look { font: Said::new(level).font.flatten(), ..Look::default() };
                let key = [attribute(list, "numId"), attribute(level, "ilvl")]
                    .map(|id| id.unwrap_or_default().to_owned());
                match forms::ticking_bullet(&look.apply(value(level, "lvlText").unwrap_or_default())) {
                    Some(sign) => self.ticking_bullets.insert(key.into(), sign),
                    None => self.ticking_bullets.remove(&key.into()),
                };
            }
        }
    }

    /// `run` may also be a paragraph's properties, which hold those of the mark that ends it.
    pub fn look(&self, run: Node, paragraph_style: Option<&str>) -> Look {
        let own_style = child(run, "rPr").and_then(|properties| value(properties, "rStyle"));
        let styles = [own_style, paragraph_style].into_iter().filter_map(|id| self.looks.get(id?).copied());
        let said = styles.fold(Said::new(run), Said::over);
        let (script, hidden) = (said.script.unwrap_or_default(), said.hidden == Some(true));
        let mut look = Look { script, hidden, font: said.font.flatten(), ..Look::default() };
        look.shift_by(said.half_points_up.unwrap_or(0.0) / 2.0);
        look
    }

    pub fn ticking_bullet(&self, properties: Node) -> Option<char> {
        let own = child(properties, "numPr");
        let list = own
            .and_then(|own| value(own, "numId"))
            .or_else(|| Some(self.lists.get(value(properties, "pStyle")?)?))?;
        let level = own.and_then(|own| value(own, "ilvl")).unwrap_or("0");
        self.ticking_bullets.get(&(list.to_owned(), level.to_owned())).copied()
    }
}

/// The `val` of a child.
pub fn value<'a>(node: Node<'a, '_>, name: &str) -> Option<&'a str> {
    attribute(child(node, name)?, "val")
}

pub fn is_on(property: Node) -> bool {
    !matches!(attribute(property, "val"), Some("0" | "false" | "off"))
}
