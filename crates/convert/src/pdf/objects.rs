//! What a PDF holds beside the text of its pages: printed page numbers, form fields and comments.

use anydoc::model::MarkerKind;
use hayro::hayro_syntax::object::{Array, Dict, Name, Object, Rect};
use hayro::hayro_syntax::page::Page;
use hayro::hayro_syntax::{DecryptionError, LoadPdfError, Pdf};

use super::lines::Lines;
use super::words::squash;
use crate::markdown::{Block, inline};
use crate::{Error, Format, error};

/// Trees of labels and fields are shallow; a deeper one loops.
const MAX_DEPTH: usize = 16;
const MAX_LABEL_NODES: usize = 10_000;
const RADIO_BUTTON: u32 = 1 << 15;
const PUSH_BUTTON: u32 = 1 << 16;
const PASSWORD_FIELD: u32 = 1 << 13;

pub struct Objects {
    pdf: Pdf,
    labels: Vec<Numbering>,
}

/// How pages are numbered from the page at `index` on.
struct Numbering {
    index: u32,
    prefix: String,
    style: Option<MarkerKind>,
    start: u32,
}

impl Objects {
    pub fn open(bytes: &[u8], password: Option<&str>) -> Result<Self, Error> {
        let load = |password| error::survive(|| Pdf::new_with_password(bytes.to_vec(), password));
        let pdf = match load(password.unwrap_or_default()) {
            Some(Ok(pdf)) if !pdf.pages().is_empty() => pdf,
            Some(Err(LoadPdfError::Decryption(DecryptionError::PasswordProtected))) => {
                return Err(Error::locked(password.is_some()));
            }
            Some(Err(LoadPdfError::Decryption(DecryptionError::UnsupportedAlgorithm))) => {
                return Err(Error::encrypted());
            }
            _ => return Err(Error::damaged(Format::Pdf)),
        };
        let labels = error::survive(|| numberings(&pdf)).unwrap_or_default();
        Ok(Self { pdf, labels })
    }

    pub fn page_count(&self) -> u32 {
        self.pdf.pages().len() as u32
    }

    pub fn page(&self, number: u32) -> Option<&Page<'_>> {
        self.pdf.pages().get((number as usize).checked_sub(1)?)
    }

    /// The number printed on a page, such as "iii" or "A-2".
    pub fn label(&self, number: u32) -> Option<String> {
        let numbering =
            self.labels[..self.labels.partition_point(|numbering| numbering.index < number)].last()?;
        let ordinal = u64::from(numbering.start) + u64::from(number - 1 - numbering.index);
        let digits = numbering.style.map(|style| style.ordinal(ordinal)).unwrap_or_default();
        Some(inline::shorten(&format!("{}{digits}", numbering.prefix), 30)).filter(|label| !label.is_empty())
    }

    /// A page's filled-in fields and comments, from the top down.
    pub fn annotations(&self, number: u32, lines: &Lines) -> Vec<Block> {
        let read = || {
            let mut annotations: Vec<Dict> = self
                .page(number)?
                .raw()
                .get::<Array>("Annots")?
                .iter::<Object>()
                .filter_map(Object::into_dict)
                .collect();
            annotations.sort_by_cached_key(|annotation| {
                annotation.get::<Rect>("Rect").map(|rect| (-(rect.y1 / 5.0) as i64, rect.x0 as i64))
            });
            let mut blocks: Vec<Block> =
                annotations.iter().filter_map(|found| annotation(found, lines)).collect();
            blocks.dedup();
            Some(blocks)
        };
        error::survive(read).flatten().unwrap_or_default()
    }
}

fn numberings(pdf: &Pdf) -> Vec<Numbering> {
    let catalog = pdf.xref().get::<Dict>(pdf.xref().root_id());
    let mut pending: Vec<Dict> = catalog.and_then(|catalog| catalog.get("PageLabels")).into_iter().collect();
    let mut found = Vec::new();
    for _ in 0..MAX_LABEL_NODES {
        let Some(node) = pending.pop() else { break };
        pending.extend(node.get::<Array>("Kids").iter().flat_map(|kids| kids.iter::<Dict>()));
        let Some(mut entries) = node.get::<Array>("Nums").map(|entries| entries.flex_iter()) else {
            continue;
        };
        while let Some((index, label)) = entries.next::<u32>().zip(entries.next::<Dict>()) {
            let style = label.get::<Name>("S").map(|style| match style.as_str() {
                "r" => MarkerKind::LowerRoman,
                "R" => MarkerKind::UpperRoman,
                "a" => MarkerKind::LowerAlpha,
                "A" => MarkerKind::UpperAlpha,
                _ => MarkerKind::Decimal,
            });
            let prefix = text(&label, "P").unwrap_or_default();
            found.push(Numbering { index, prefix, style, start: label.get("St").unwrap_or(1) });
        }
    }
    found.sort_by_key(|numbering| numbering.index);
    found
}

fn annotation(annotation: &Dict, lines: &Lines) -> Option<Block> {
    match annotation.get::<Name>("Subtype")?.as_str() {
        "Widget" => field(annotation, lines),
        "Link" | "Popup" => None,
        "FreeText" => Some(Block::bullet(&format!("Added text: {}", text(annotation, "Contents")?))),
        _ => Some(Block::comment(
            &text(annotation, "T").unwrap_or_default(),
            "",
            &text(annotation, "Contents")?,
        )),
    }
}

/// A field takes whatever it does not say itself from its ancestors.
fn field(widget: &Dict, lines: &Lines) -> Option<Block> {
    let lineage: Vec<Dict> =
        std::iter::successors(Some(widget.clone()), |field| field.get("Parent")).take(MAX_DEPTH).collect();
    let inherited = |key| lineage.iter().find_map(|field| text(field, key));
    let flags: u32 = lineage.iter().find_map(|field| field.get("Ff")).unwrap_or(0);
    let value = match inherited("FT")?.as_str() {
        "Btn" if flags & PUSH_BUTTON != 0 => return None,
        // Of a group of buttons, only the chosen one is worth a line.
        "Btn"
            if flags & RADIO_BUTTON != 0
                && text(widget, "AS").is_some_and(|state| state == "Off")
                && inherited("V").is_some_and(|chosen| chosen != "Off") =>
        {
            return None;
        }
        "Btn" => match inherited("V").or_else(|| text(widget, "AS")).as_deref() {
            None | Some("Off") => "[ ]".to_owned(),
            Some("Yes" | "On") => "[x]".to_owned(),
            Some(choice) => format!("[x] {choice}"),
        },
        "Sig" if lineage.iter().any(|field| field.contains_key("V")) => "signed".to_owned(),
        "Tx" if flags & PASSWORD_FIELD != 0 => return None,
        _ => inherited("V")?,
    };
    // Names like "Text1" say nothing, so the words printed beside the field are given too.
    let printed = || {
        let Rect { x0, y0, x1, y1 } = widget.get("Rect")?;
        let label = lines.label_of((x0 as f32, y0 as f32, x1 as f32, y1 as f32), value.starts_with('['))?;
        Some(inline::shorten(label.trim_end_matches([':', '_', '.', ' ']), 80))
    };
    let name = match (inherited("T"), inherited("TU").or_else(printed)) {
        (Some(name), Some(description)) if !squash(&name).eq_ignore_ascii_case(&squash(&description)) => {
            format!("{name} ({description})")
        }
        (name, description) => name.or(description).unwrap_or_default(),
    };
    Some(Block::bullet(&format!("Form field {name}: {value}")))
}

fn text(dict: &Dict, key: &str) -> Option<String> {
    let spell = |object: Object| match object {
        Object::String(string) => {
            pdf_extract::decode_text_string(&pdf_extract::Object::string_literal(string.as_bytes())).ok()
        }
        Object::Name(name) => Some(name.as_str().to_owned()),
        _ => None,
    };
    let text = match dict.get::<Object>(key)? {
        Object::Array(choices) => choices.iter::<Object>().filter_map(spell).collect::<Vec<_>>().join(", "),
        single => spell(single)?,
    };
    Some(text).filter(|text| !text.trim().is_empty())
}
