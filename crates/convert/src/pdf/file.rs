//! An open PDF and what it says of itself: printed page numbers, attachments, layers that are off.

use std::collections::HashSet;

use anydoc::model::MarkerKind;
use hayro::hayro_syntax::object::{Array, Dict, Name, Object, ObjectIdentifier};
use hayro::hayro_syntax::page::Page;
use hayro::hayro_syntax::{DecryptionError, LoadPdfError, Pdf};

use crate::markdown::inline;
use crate::{Error, Format, error};

/// A tree of labels or names with more nodes than this loops.
const MAX_TREE_NODES: usize = 10_000;
/// PDF's own encoding of strings, from code 0x80 to 0xA0. The rest is Latin-1.
const UPPER_CODES: &str = "•†‡…—–ƒ⁄‹›−‰„“”‘’‚™ﬁﬂŁŒŠŸŽıłœšž\u{fffd}€";

pub struct File {
    pdf: Pdf,
    labels: Vec<Numbering>,
    pub hidden_layers: HashSet<ObjectIdentifier>,
}

/// How pages are numbered from the page at `index` on.
struct Numbering {
    index: u32,
    prefix: String,
    style: Option<MarkerKind>,
    start: u32,
}

impl File {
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
        let labels = error::survive(|| numberings(&catalog(&pdf))).unwrap_or_default();
        let hidden_layers = error::survive(|| hidden_layers(&catalog(&pdf))).flatten().unwrap_or_default();
        Ok(Self { pdf, labels, hidden_layers })
    }

    pub fn page_count(&self) -> u32 {
        self.pdf.pages().len() as u32
    }

    pub fn page(&self, number: u32) -> Option<&Page<'_>> {
        self.pdf.pages().get((number as usize).checked_sub(1)?)
    }

    /// Whether its end is missing, or some of the pages that it says it has.
    pub fn is_damaged(&self) -> bool {
        let bytes = self.pdf.data().as_ref();
        let is_cut = memchr::memmem::rfind(&bytes[bytes.len().saturating_sub(4096)..], b"%%EOF").is_none();
        let declared = catalog(&self.pdf).get::<Dict>("Pages").and_then(|tree| tree.get::<u32>("Count"));
        is_cut || declared.is_none_or(|count| count > self.page_count())
    }

    /// The number printed on a page, such as "iii" or "A-2".
    pub fn label(&self, number: u32) -> Option<String> {
        let numbering =
            self.labels[..self.labels.partition_point(|numbering| numbering.index < number)].last()?;
        let ordinal = u64::from(numbering.start) + u64::from(number - 1 - numbering.index);
        let digits = numbering.style.map(|style| style.ordinal(ordinal)).unwrap_or_default();
        Some(inline::shorten(&format!("{}{digits}", numbering.prefix), 30)).filter(|label| !label.is_empty())
    }

    /// What the file holds that stands on no page.
    pub fn notes(&self) -> Vec<String> {
        let catalog = catalog(&self.pdf);
        let mut notes = Vec::new();
        let form = catalog.get::<Dict>("AcroForm").unwrap_or_default();
        let has_fields = form.get::<Array>("Fields").is_some_and(|fields| fields.raw_iter().next().is_some());
        if form.contains_key("XFA") && (!has_fields || catalog.get("NeedsRendering") == Some(true)) {
            notes.push(
                "This is an XFA form, whose fields and answers only Adobe Reader shows. Printing it to a \
                 new PDF there makes them readable."
                    .to_owned(),
            );
        }
        let files = catalog.get::<Dict>("Names").and_then(|names| names.get("EmbeddedFiles"));
        let names: Vec<String> = leaves(files, "Names").iter().map(|(_, file)| file_name(file)).collect();
        if !names.is_empty() {
            notes.push(format!("Attached to this PDF and not read: {}.", names.join(", ")));
        }
        notes
    }
}

pub fn file_name(file: &Dict) -> String {
    let name = text(file, "UF").or_else(|| text(file, "F"));
    inline::shorten(&inline::text(name.as_deref().unwrap_or("a file with no name")), 80)
}

/// A string, a name or a list of them, unless it is blank.
pub fn text(dict: &Dict, key: &str) -> Option<String> {
    let text = match dict.get::<Object>(key)? {
        Object::Array(choices) => choices.iter::<Object>().filter_map(spell).collect::<Vec<_>>().join(", "),
        single => spell(single)?,
    };
    Some(text).filter(|text| !text.trim().is_empty())
}

pub fn spell(object: Object) -> Option<String> {
    match object {
        Object::String(string) => Some(decode(string.as_bytes())),
        Object::Stream(stream) => Some(decode(&stream.decoded().ok()?)),
        Object::Name(name) => Some(crate::text::decode(name.as_ref(), None).into_owned()),
        _ => None,
    }
}

fn decode(bytes: &[u8]) -> String {
    let letter = |byte: u8| byte.checked_sub(0x80).and_then(|at| UPPER_CODES.chars().nth(at.into()));
    match encoding_rs::Encoding::for_bom(bytes) {
        Some(_) => crate::text::decode(bytes, None).into_owned(),
        None => bytes.iter().map(|&byte| letter(byte).unwrap_or(byte.into())).collect(),
    }
}

fn catalog(pdf: &Pdf) -> Dict<'_> {
    pdf.xref().get(pdf.xref().root_id()).unwrap_or_default()
}

/// The keys and dictionaries that a tree lists under `entries`.
fn leaves<'a>(root: Option<Dict<'a>>, entries: &str) -> Vec<(Object<'a>, Dict<'a>)> {
    let (mut pending, mut found) = (Vec::from_iter(root), Vec::new());
    for _ in 0..MAX_TREE_NODES {
        let Some(node) = pending.pop() else { break };
        pending.extend(node.get::<Array>("Kids").iter().flat_map(|kids| kids.iter::<Dict>()));
        if let Some(mut entries) = node.get::<Array>(entries).map(|entries| entries.flex_iter()) {
            found.extend(std::iter::from_fn(|| entries.next::<Object>().zip(entries.next::<Dict>())));
        }
    }
    found
}

fn numberings(catalog: &Dict) -> Vec<Numbering> {
    let numbering = |(index, label): (Object, Dict)| {
        let style = label.get::<Name>("S").map(|style| match style.as_str() {
            "r" => MarkerKind::LowerRoman,
            "R" => MarkerKind::UpperRoman,
            "a" => MarkerKind::LowerAlpha,
            "A" => MarkerKind::UpperAlpha,
            _ => MarkerKind::Decimal,
        });
        let (prefix, start) = (text(&label, "P").unwrap_or_default(), label.get("St").unwrap_or(1));
        Some(Numbering { index: index.into_i32()?.try_into().ok()?, prefix, style, start })
    };
    let mut found: Vec<_> =
        leaves(catalog.get("PageLabels"), "Nums").into_iter().filter_map(numbering).collect();
    found.sort_by_key(|numbering| numbering.index);
    found
}

fn hidden_layers(catalog: &Dict) -> Option<HashSet<ObjectIdentifier>> {
    let layers = catalog.get::<Dict>("OCProperties")?;
    let view = layers.get::<Dict>("D")?;
    let listed = |dict: &Dict, key| -> HashSet<ObjectIdentifier> {
        let list = dict.get::<Array>(key);
        list.iter().flat_map(Array::raw_iter).filter_map(|item| Some(item.as_obj_ref()?.into())).collect()
    };
    Some(match text(&view, "BaseState").as_deref() {
        Some("OFF") => &listed(&layers, "OCGS") - &listed(&view, "ON"),
        _ => listed(&view, "OFF"),
    })
}
