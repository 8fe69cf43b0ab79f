//! The readers that get a page when the first has doubts: `pdf-inspector`, then `pdf-extract`.

use std::cell::OnceCell;

use pdf_extract::{Dictionary, Document, LoadOptions, Object, ObjectId, PlainTextOutput, Stream};
use pdf_inspector::{MarkdownOptions, PdfOptions};

use super::inspected;
use crate::error;
use crate::markdown::Block;

/// A page tree deeper than this loops.
const MAX_TREE_DEPTH: usize = 32;

pub struct OtherReaders<'a> {
    bytes: &'a [u8],
    password: Option<&'a str>,
    /// The file's objects and the ids of its pages. Most documents never need them.
    loaded: OnceCell<Option<(Document, Vec<ObjectId>)>>,
}

impl<'a> OtherReaders<'a> {
    pub fn new(bytes: &'a [u8], password: Option<&'a str>) -> Self {
        Self { bytes, password, loaded: OnceCell::new() }
    }

    pub fn page_count(&self) -> Option<u32> {
        Some(self.load()?.1.len() as u32).filter(|count| *count > 0)
    }

    /// The page with headings, columns and tables, as `pdf-inspector` sees them.
    pub fn laid_out(&self, number: u32) -> Option<Vec<Block>> {
        let options = PdfOptions::new().markdown(MarkdownOptions {
            strip_headers_footers: false,
            detect_italic: false,
            detect_underline: false,
            format_urls: false,
            ..MarkdownOptions::default()
        });
        let mut file = Vec::new();
        self.alone(number)?.save_to(&mut file).ok()?;
        let found = error::survive(|| pdf_inspector::process_pdf_mem_with_options(&file, options))?.ok()?;
        Some(inspected::blocks(&found.markdown?))
    }

    /// The page's bare text.
    pub fn plain(&self, number: u32) -> Option<Vec<Block>> {
        let (document, mut text) = (self.alone(number)?, String::new());
        error::survive(|| pdf_extract::output_doc(&document, &mut PlainTextOutput::new(&mut text)))?.ok()?;
        Some(Block::paragraphs(&text))
    }

    fn load(&self) -> Option<&(Document, Vec<ObjectId>)> {
        let load = || {
            let options = LoadOptions { password: self.password.map(String::from), ..LoadOptions::default() };
            let document = Document::load_mem_with_options(self.bytes, options).ok()?;
            let pages = document.page_iter().collect();
            Some((document, pages))
        };
        self.loaded.get_or_init(|| error::survive(load).flatten()).as_ref()
    }

    /// A document of just one page. Both readers go through the whole of what they are given on every
    /// call, and `pdf-inspector` reads a page differently depending on its company.
    fn alone(&self, number: u32) -> Option<Document> {
        let (source, pages) = self.load()?;
        let parent =
            |node: &&Dictionary| source.get_dictionary(node.get(b"Parent").ok()?.as_reference().ok()?).ok();
        let own = source.get_dictionary(*pages.get(number as usize - 1)?).ok();
        let lineage: Vec<&Dictionary> = std::iter::successors(own, parent).take(MAX_TREE_DEPTH).collect();
        let mut page = Dictionary::new();
        for key in ["Type", "Contents", "Resources", "MediaBox", "CropBox", "Rotate"] {
            if let Some(value) = lineage.iter().find_map(|node| node.get(key.as_bytes()).ok()) {
                page.set(key, value.clone());
            }
        }

        let mut copy = Document::with_version("1.7");
        copy.max_id = source.max_id;
        let mut pending: Vec<&Object> = page.iter().map(|(_, value)| value).collect();
        while let Some(object) = pending.pop() {
            match object {
                Object::Array(items) => pending.extend(items),
                Object::Dictionary(dict) | Object::Stream(Stream { dict, .. }) => {
                    pending.extend(dict.iter().filter(|(key, _)| *key != b"Parent").map(|(_, value)| value));
                }
                Object::Reference(id) if !copy.objects.contains_key(id) => {
                    let Some(target) = source.objects.get(id) else { continue };
                    copy.objects.insert(*id, without_pixels(target));
                    pending.push(target);
                }
                _ => {}
            }
        }
        let tree = copy.new_object_id();
        page.set("Parent", tree);
        let kids = vec![Object::from(copy.add_object(page))];
        let root = [("Type", Object::from("Pages")), ("Kids", kids.into()), ("Count", 1.into())];
        copy.objects.insert(tree, Dictionary::from_iter(root).into());
        let catalog = copy
            .add_object(Dictionary::from_iter([("Type", Object::from("Catalog")), ("Pages", tree.into())]));
        copy.trailer.set("Root", catalog);
        Some(copy)
    }
}

fn without_pixels(object: &Object) -> Object {
    match object {
        Object::Stream(stream)
            if stream.dict.get(b"Subtype").is_ok_and(|kind| *kind == Object::from("Image")) =>
        {
            Stream::new(stream.dict.clone(), Vec::new()).into()
        }
        other => other.clone(),
    }
}
