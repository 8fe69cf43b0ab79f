//! What is laid over a page: links, comments, stamps and the lines of a reviewer's pen.

use std::sync::Arc;

use hayro::hayro_syntax::object::{Array, Dict, Object};
use hayro::hayro_syntax::page::Page;
use hayro::kurbo::{Affine, Point, Rect};

use super::drawing::Button;
use super::fields::Field;
use super::file::{self, text};
use super::text::Phrase;
use crate::markdown::{Block, inline};

const HIDDEN: u32 = 1 << 1;

/// The annotations that change how the text under them reads.
#[derive(Default)]
pub struct Overlays {
    links: Vec<(Rect, Arc<str>)>,
    struck: Vec<Rect>,
}

impl Overlays {
    pub fn new(page: &Page, view: Affine) -> Self {
        let mut overlays = Self::default();
        for annotation in annotations(page) {
            match text(&annotation, "Subtype").as_deref() {
                Some("StrikeOut") => overlays.struck.extend(areas(&annotation, view)),
                Some("Link") => {
                    let url = annotation
                        .get::<Dict>("A")
                        .and_then(|action| action.get::<Object>("URI")?.into_string());
                    let url = url.map(|url| Arc::from(crate::text::decode(url.as_bytes(), None)));
                    overlays.links.extend(area(&annotation, view).zip(url));
                }
                _ => {}
            }
        }
        overlays
    }

    pub fn link_at(&self, place: Point) -> Option<&Arc<str>> {
        self.links.iter().find(|(area, _)| area.contains(place)).map(|(_, url)| url)
    }

    pub fn strikes_out(&self, place: Point) -> bool {
        self.struck.iter().any(|area| area.contains(place))
    }
}

pub fn buttons(page: &Page, view: Affine) -> Vec<Button> {
    annotations(page).iter().filter_map(|widget| Field::new(widget).button(area(widget, view)?)).collect()
}

/// Each field's name, with the words printed beside it.
pub fn labels(page: &Page, view: Affine, phrases: &[Phrase]) -> Vec<(String, String)> {
    let mut widgets = annotations(page);
    widgets.retain(|annotation| text(annotation, "Subtype").as_deref() == Some("Widget"));
    widgets.iter().filter_map(|widget| Field::new(widget).label(area(widget, view)?, phrases)).collect()
}

/// A page's form fields and comments, from the top down.
pub fn blocks(page: &Page, view: Affine, phrases: &[Phrase]) -> Vec<Block> {
    let mut placed: Vec<(Rect, Dict)> =
        annotations(page).into_iter().map(|found| (area(&found, view).unwrap_or_default(), found)).collect();
    placed.sort_by_key(|(area, _)| ((area.center().y / 8.0) as i64, area.x0 as i64));
    let mut blocks = Vec::new();
    for (area, annotation) in &placed {
        let block = match text(annotation, "Subtype").unwrap_or_default().as_str() {
            "Widget" => Field::new(annotation).describe(*area, phrases),
            "Link" | "Popup" => None,
            kind => remark(kind, annotation, &covered_text(&areas(annotation, view), phrases)),
        };
        blocks.extend(block.filter(|block| blocks.last() != Some(block)));
    }
    blocks
}

fn remark(kind: &str, annotation: &Dict, covered: &str) -> Option<Block> {
    let (author, said) = (text(annotation, "T").unwrap_or_default(), text(annotation, "Contents"));
    let unread =
        |what: &str| Some(Block::Note(format!("This page has {what}. A picture of the page shows it.")));
    match (kind, said) {
        ("FileAttachment", _) => {
            let name = file::file_name(&annotation.get("FS").unwrap_or_default());
            Some(Block::Note(format!("Attached to this page and not read: {name}.")))
        }
        ("FreeText", Some(said)) => Some(Block::bullet(&format!("Added text: {said}"))),
        ("Stamp", Some(said)) => Some(Block::bullet(&format!("Stamp: {said}"))),
        ("Caret", Some(said)) => Some(Block::comment(&author, "", &format!("insert “{said}”"))),
        (_, Some(said)) => Some(Block::comment(&author, covered, &said)),
        ("Highlight" | "Underline" | "Squiggly", None) if !covered.is_empty() => {
            Some(Block::bullet(&format!("Marked: {covered}")))
        }
        ("Text" | "StrikeOut" | "Highlight" | "Underline" | "Squiggly" | "PrinterMark" | "TrapNet", None) => {
            None
        }
        ("Stamp", None) => unread("a stamp or a signature put on it"),
        ("Ink", None) => unread("handwriting or drawing added to it"),
        (_, None) => unread("a mark added to it"),
    }
}

fn covered_text(areas: &[Rect], phrases: &[Phrase]) -> String {
    let words = phrases.iter().flat_map(|phrase| &phrase.words);
    let covered = words.filter(|word| areas.iter().any(|area| area.contains(word.area().center())));
    inline::quoted(&covered.map(|word| word.text.as_str()).collect::<Vec<_>>().join(" "))
}

fn annotations<'a>(page: &Page<'a>) -> Vec<Dict<'a>> {
    let all = page.raw().get::<Array>("Annots");
    let all = all.iter().flat_map(Array::iter::<Object>).filter_map(Object::into_dict);
    all.filter(|annotation| annotation.get::<u32>("F").unwrap_or(0) & HIDDEN == 0).collect()
}

fn area(annotation: &Dict, view: Affine) -> Option<Rect> {
    let [x0, y0, x1, y1] = annotation.get::<[f64; 4]>("Rect")?;
    Some(view.transform_rect_bbox(Rect::new(x0, y0, x1, y1)))
}

/// The stretches of text that a pen has marked, each given by its four corners.
fn areas(annotation: &Dict, view: Affine) -> Vec<Rect> {
    let numbers: Vec<f64> =
        annotation.get::<Array>("QuadPoints").iter().flat_map(Array::iter::<f64>).collect();
    let area =
        |&[a, b, c, d, e, f, g, h]: &[f64; 8]| Rect::new(a, b, c, d).abs().union(Rect::new(e, f, g, h).abs());
    numbers.as_chunks().0.iter().map(|corners| view.transform_rect_bbox(area(corners))).collect()
}
