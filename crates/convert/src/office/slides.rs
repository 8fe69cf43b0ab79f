//! PowerPoint files, slide by slide.

use std::collections::HashMap;

use anydoc::model::{self, Inline};
use quick_xml::escape::escape;
use roxmltree::Node;

use super::body::Body;
use super::{chart, drawing_text};
use crate::markdown::{Block, Writer};
use crate::package::{self, Package, attribute, elements, relationship_id, visible_text};
use crate::{Error, Format, SectionKind, Selection};

const RELATIONSHIPS: &str = "http://schemas.openxmlformats.org/package/2006/relationships";
const SLIDE_LINK: &str = "http://schemas.openxmlformats.org/officeDocument/2006/relationships/slide";

pub fn write(bytes: &[u8], selection: &Selection, out: &mut Writer) -> Result<(), Error> {
    let damaged = || Error::damaged(Format::Pptx);
    let mut package = Package::open(bytes, Format::Pptx)?;
    let main = package.main_part();
    let parts = slide_parts(&mut package, &main).ok_or_else(damaged)?;
    out.summary.pages = Some(parts.len() as u32);
    let chosen = selection.pages(parts.len() as u32, "slide")?;
    if parts.is_empty() {
        return Ok(());
    }
    for number in &chosen {
        let slide = &parts[*number as usize - 1];
        for part in package.related(slide, "notesSlide").iter().chain([slide]) {
            package.rewrite(part, drawing_text::rewrite);
        }
        chart::prepare(&mut package, slide);
    }
    let document =
        super::read(&with_every_slide_linked(&mut package, &parts).ok_or_else(damaged)?, Format::Pptx)?;
    let contents = split(&document.blocks);
    let authors = authors(&mut package, &main);

    for number in chosen {
        let part = &parts[number as usize - 1];
        out.marker(SectionKind::Slide, number, format!("Slide {number}"));
        match package.xml(part, |root| matches!(root.attribute("show"), Some("0" | "false"))) {
            Some(true) => out.note("This slide is hidden in the slide show."),
            Some(false) => {}
            None => out.blocks(&[Block::possibly_incomplete()]),
        }
        let body = Body::default();
        let mut blocks = body.blocks(contents.get(&number).copied().unwrap_or_default());
        body.unknown_signs().into_iter().for_each(|note| out.note(note));
        if let Some(Block::Quote(notes)) = blocks.last_mut() {
            notes.insert(0, Block::Paragraph("Speaker notes:".into()));
        }
        out.blocks(&blocks);
        for part in package.related(part, "comments") {
            out.blocks(&package.xml(&part, |root| comments(root, &authors)).unwrap_or_default());
        }
    }
    Ok(())
}

fn slide_parts(package: &mut Package, main: &str) -> Option<Vec<String>> {
    let links: HashMap<_, _> =
        package.relationships(main).into_iter().map(|link| (link.id, link.part)).collect();
    package.xml(main, |root| {
        elements(root, "sldId").filter_map(|id| links.get(relationship_id(id)?).cloned()).collect()
    })
}

/// `anydoc` runs slides together, marking only those that something links to. In this copy of the
/// file the first slide links to them all.
fn with_every_slide_linked(package: &mut Package, parts: &[String]) -> Option<Vec<u8>> {
    let links_part = package::relationships_part(parts.first()?);
    let mut links = package
        .xml(&links_part, |root| {
            root.children().map(|link| &root.document().input_text()[link.range()]).collect::<String>()
        })
        .unwrap_or_default();
    for (index, part) in parts.iter().enumerate() {
        let part = escape(part.as_str());
        links.push_str(&format!(
            r#"<Relationship Id="porchlight{index}" Type="{SLIDE_LINK}" Target="/{part}"/>"#
        ));
    }
    package
        .copy(&[(&links_part, &format!(r#"<Relationships xmlns="{RELATIONSHIPS}">{links}</Relationships>"#))])
}

/// Each slide's blocks by its number.
fn split(blocks: &[model::Block]) -> HashMap<u32, &[model::Block]> {
    let number = |block: &model::Block| match block {
        model::Block::Paragraph(content) => match content.as_slice() {
            [Inline::Anchor(anchor)] => anchor.strip_prefix("slide-")?.parse::<u32>().ok(),
            _ => None,
        },
        _ => None,
    };
    let slides = blocks.chunk_by(|_, next| number(next).is_none());
    slides.filter_map(|slide| Some((number(&slide[0])?, &slide[1..]))).collect()
}

/// Names by id, from both the older and the newer list of authors.
fn authors(package: &mut Package, main: &str) -> HashMap<String, String> {
    let author = |node: Node| Some((node.attribute("id")?.to_owned(), node.attribute("name")?.to_owned()));
    let mut authors = HashMap::new();
    for part in [package.related(main, "commentAuthors"), package.related(main, "authors")].concat() {
        package.xml(&part, |root| authors.extend(root.children().filter_map(author)));
    }
    authors
}

fn comments(root: Node, authors: &HashMap<String, String>) -> Vec<Block> {
    let comment = |node: Node| {
        let text = node.children().find(|child| matches!(child.tag_name().name(), "text" | "txBody"))?;
        let author = attribute(node, "authorId").and_then(|id| authors.get(id)).map_or("", String::as_str);
        Some(Block::comment(author, "", &visible_text(text)))
    };
    root.descendants()
        .filter(|node| matches!(node.tag_name().name(), "cm" | "reply"))
        .filter_map(comment)
        .collect()
}
