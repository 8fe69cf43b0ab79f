//! A document's heading styles, and the stylesheet of new documents.

use super::{PREFIX, property, value};
use crate::package::Package;
use crate::{Error, Result, xml};

pub const STYLESHEET: &str = include_str!("styles.xml");

struct Style {
    id: String,
    /// In lower case. A built-in style has its English name here in every language, unlike its id.
    name: String,
    in_outline: bool,
}

pub(super) struct Styles {
    part: Option<String>,
    known: Vec<Style>,
}

impl Styles {
    pub fn read(package: &mut Package) -> Result<Self> {
        let part = package.styles_part();
        let Some(name) = &part else { return Ok(Self { part, known: Vec::new() }) };
        let known = package.read(name, |root| {
            let style = |style| {
                Some(Style {
                    id: xml::attribute(style, "styleId")?.to_owned(),
                    name: xml::child(style, "name").and_then(value).unwrap_or_default().to_lowercase(),
                    in_outline: property(style, "pPr", "outlineLvl")
                        .is_some_and(|level| value(level) != Some("9")),
                })
            };
            Ok(root.children().filter_map(style).collect())
        })?;
        Ok(Self { part, known })
    }

    pub fn is_heading(&self, id: &str) -> bool {
        let is_title = |style: &Style| {
            style.name.starts_with("heading ") || matches!(&*style.name, "title" | "subtitle")
        };
        self.known.iter().any(|style| style.id == id && (style.in_outline || is_title(style)))
    }

    /// The id of the style for a heading. Word stores only the styles in use, so it may have to be added.
    pub fn heading(&mut self, package: &mut Package, level: usize) -> Result<String> {
        let (id, name) = (format!("Heading{level}"), format!("heading {level}"));
        let by_name = self.known.iter().find(|style| style.name == name);
        if let Some(style) = by_name.or_else(|| self.known.iter().find(|style| style.id == id)) {
            return Ok(style.id.clone());
        }
        let ours = xml::parse(STYLESHEET)?;
        let style = ours.descendants().find(|style| xml::attribute(*style, "styleId") == Some(&id));
        let style = style.map(xml::source).ok_or_else(Error::damaged)?;
        let part = match &self.part {
            Some(part) => part.clone(),
            None => package.add_styles("wordprocessingml.styles", "styles")?,
        };
        package.change_as(&part, PREFIX, |root, splices| {
            splices.append(root, style);
            Ok(())
        })?;
        self.part = Some(part);
        self.known.push(Style { id: id.clone(), name, in_outline: true });
        Ok(id)
    }
}
