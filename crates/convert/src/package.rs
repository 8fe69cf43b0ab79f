//! The zip container of Office, OpenDocument and EPUB files.

use std::collections::HashMap;
use std::io::{self, BufRead, BufReader, Cursor, Read, Write};
use std::sync::Arc;

use memchr::memmem;
use roxmltree::{Document, Node};
use zip::write::SimpleFileOptions;
use zip::{CompressionMethod, ZipArchive, ZipWriter};

use crate::rewrite::Edits;
use crate::{Error, Format, binary, text};

const MAX_ENTRIES: usize = 50_000;
const MAX_UNPACKED_BYTES: u64 = 1 << 30;
/// Below this size any packing ratio is harmless. Real sheets pack about 10 to 1, bombs 1000 to 1.
const ALWAYS_UNPACKED_BYTES: u64 = 64 << 20;
const MAX_RATIO: u64 = 100;
/// The most that is held in memory of one part.
const MAX_PART_BYTES: u64 = 128 << 20;
const LARGE_MEDIA_BYTES: u64 = 64 << 10;

#[derive(Clone)]
pub struct Package<'a> {
    zip: ZipArchive<Cursor<&'a [u8]>>,
    /// The parts that [`Self::rewrite`] has changed.
    rewritten: HashMap<String, Arc<str>>,
    /// Some part could not be unpacked or parsed.
    pub damaged: bool,
}

/// A link from one Office part to another.
pub struct Relationship {
    pub id: String,
    /// The last word of its type, such as "comments".
    pub kind: String,
    pub part: String,
}

impl<'a> Package<'a> {
    /// Unpacks every part once without keeping it, since the sizes a zip declares can be false.
    pub fn open(bytes: &'a [u8], format: Format) -> Result<Self, Error> {
        let mut zip = ZipArchive::new(Cursor::new(bytes)).map_err(|_| Error::damaged(format))?;
        if zip.len() > MAX_ENTRIES {
            return Err(Error::too_large(&format!("it has more than {MAX_ENTRIES} parts")));
        }
        let limit = (bytes.len() as u64 * MAX_RATIO).clamp(ALWAYS_UNPACKED_BYTES, MAX_UNPACKED_BYTES);
        let (mut left, mut damaged) = (limit, false);
        for index in 0..zip.len() {
            let entry = zip.by_index_raw(index).map_err(|_| Error::damaged(format))?;
            if entry.encrypted() {
                return Err(Error::encrypted());
            }
            let checksum = entry.crc32();
            let unpacked: Box<dyn Read> = match entry.compression() {
                CompressionMethod::Stored => Box::new(entry),
                _ => Box::new(flate2::read::DeflateDecoder::new(entry)),
            };
            let mut reader = flate2::CrcReader::new(unpacked).take(left);
            damaged |= io::copy(&mut reader, &mut io::sink()).is_err();
            damaged |= reader.get_ref().crc().sum() != checksum;
            left = reader.limit();
            if left == 0 {
                return Err(Error::too_large(&format!("it expands to more than {} MB", limit >> 20)));
            }
        }
        Ok(Self { zip, rewritten: HashMap::new(), damaged })
    }

    pub fn reader(&mut self, part: &str) -> Option<impl BufRead + use<'_, 'a>> {
        Some(BufReader::with_capacity(64 * 1024, self.zip.by_name(part).ok()?))
    }

    pub(crate) fn parts_ending(&self, endings: &[&str]) -> Vec<String> {
        let names =
            self.zip.file_names().flatten().filter(|name| endings.iter().any(|end| name.ends_with(end)));
        names.map(String::from).collect()
    }

    pub fn bytes(&mut self, part: &str) -> Option<Vec<u8>> {
        if let Some(text) = self.rewritten.get(part) {
            return Some(text.as_bytes().to_vec());
        }
        let mut bytes = Vec::new();
        self.reader(part)?.take(MAX_PART_BYTES).read_to_end(&mut bytes).ok()?;
        Some(bytes)
    }

    /// Gives `read` the root element of an XML part, if there is such a part.
    pub fn xml<T>(&mut self, part: &str, read: impl FnOnce(Node) -> T) -> Option<T> {
        let bytes = self.bytes(part)?;
        let source = text::decode(&bytes, Some(encoding_rs::UTF_8));
        let options = roxmltree::ParsingOptions { allow_dtd: true, ..Default::default() };
        let document = Document::parse_with_options(&source, options);
        self.damaged |= document.is_err();
        Some(read(document.ok()?.root_element()))
    }

    /// Changes an XML part for whatever reads or copies it from now on.
    pub(crate) fn rewrite(&mut self, part: &str, edit: impl FnOnce(Node, &mut Edits)) {
        let changed = self.xml(part, |root| {
            let mut edits = Edits::default();
            edit(root, &mut edits);
            edits.apply(root.document().input_text())
        });
        // It is UTF-8 now, whatever it says of itself.
        let declared =
            |text: &str| text.find("?>").filter(|_| text.starts_with("<?xml")).map_or(0, |end| end + 2);
        self.rewritten
            .extend(changed.flatten().map(|text| (part.to_owned(), text[declared(&text)..].into())));
    }

    /// The links that start at `part`; "" stands for the package itself.
    pub fn relationships(&mut self, part: &str) -> Vec<Relationship> {
        let link = |node: Node| {
            Some(Relationship {
                id: node.attribute("Id")?.to_owned(),
                kind: node.attribute("Type")?.rsplit('/').next()?.to_owned(),
                part: resolve(part, node.attribute("Target")?),
            })
        };
        self.xml(&relationships_part(part), |root| root.children().filter_map(link).collect())
            .unwrap_or_default()
    }

    /// The parts that `part` links to as `kind`.
    pub fn related(&mut self, part: &str, kind: &str) -> Vec<String> {
        self.relationships(part).into_iter().filter(|link| link.kind == kind).map(|link| link.part).collect()
    }

    /// An Office file's document, workbook or presentation part.
    pub fn main_part(&mut self) -> String {
        self.related("", "officeDocument").pop().unwrap_or_default()
    }

    /// A copy for `anydoc`, with each of `changes` giving a part new content. Large pictures and films
    /// are cut to a stub: only their descriptions are shown, and it would hold them all in memory.
    pub fn copy(&mut self, changes: &[(&str, &str)]) -> Option<Vec<u8>> {
        let rewritten = self.rewritten.iter().map(|(part, text)| (part.as_str(), &**text));
        let changes: HashMap<&str, &str> = rewritten.chain(changes.iter().copied()).collect();
        let mut copy = ZipWriter::new(Cursor::new(Vec::new()));
        for index in 0..self.zip.len() {
            let entry = self.zip.by_index_raw(index).ok()?;
            let name = entry.name().ok()?.to_string();
            let is_media = name.starts_with("word/media/")
                || name.starts_with("ppt/media/")
                || image::ImageFormat::from_path(&name).is_ok();
            if changes.contains_key(name.as_str()) {
                continue;
            } else if is_media && entry.size() > LARGE_MEDIA_BYTES {
                copy.start_file(&name, SimpleFileOptions::default()).ok()?;
                copy.write_all(name.as_bytes()).ok()?;
            } else {
                copy.raw_copy_file(entry).ok()?;
            }
        }
        for (part, content) in changes {
            copy.start_file(part, SimpleFileOptions::default().compression_level(Some(1))).ok()?;
            copy.write_all(content.as_bytes()).ok()?;
        }
        Some(copy.finish().ok()?.into_inner())
    }
}

pub fn relationships_part(part: &str) -> String {
    let (folder, name) = part.split_at(part.rfind('/').map_or(0, |slash| slash + 1));
    format!("{folder}_rels/{name}.rels")
}

fn resolve(from: &str, target: &str) -> String {
    let mut path: Vec<&str> = if target.starts_with('/') { Vec::new() } else { from.split('/').collect() };
    path.pop();
    for step in target.split('/') {
        match step {
            "" | "." => {}
            ".." => drop(path.pop()),
            name => path.push(name),
        }
    }
    path.join("/")
}

/// Which kind of document a zip file is, if any.
pub fn format_of(bytes: &[u8]) -> Option<Format> {
    let mut zip = ZipArchive::new(Cursor::new(bytes)).ok()?;
    let mut start_of = |part: &str| {
        let mut start = String::new();
        zip.by_name(part).ok()?.take(1 << 20).read_to_string(&mut start).ok().map(|_| start)
    };
    if let Some(format) = start_of("mimetype").and_then(|mime| Format::from_mime(&mime)) {
        return Some(format);
    }
    let links = start_of("_rels/.rels").unwrap_or_default();
    let main_parts = [
        ("word/document", ".xml", Format::Docx),
        ("xl/workbook", ".bin", Format::Xlsb),
        ("xl/workbook", ".xml", Format::Xlsx),
        ("ppt/presentation", ".xml", Format::Pptx),
        ("META-INF/container", ".xml", Format::Epub),
    ];
    let usual =
        main_parts.iter().find(|(stem, end, _)| zip.index_for_name(&format!("{stem}{end}")).is_some());
    usual.or_else(|| main_parts.iter().find(|(stem, ..)| links.contains(stem))).map(|(.., format)| *format)
}

/// Whether the first entries of a zip file are those of a document.
pub fn starts_like_document(head: &[u8]) -> bool {
    let name_at = |at: usize| head.get(at + 30..at + 30 + usize::from(binary::u16_at(head, at + 26)?));
    let parts = ["[Content_Types].xml", "_rels/.rels", "docProps/", "word/", "xl/", "ppt/", "mimetype"];
    name_at(0).is_some_and(|name| parts.iter().any(|part| name.starts_with(part.as_bytes())))
        && memmem::find(head, b".nuspec").is_none()
}

/// The elements at or under `node` with this local name.
pub fn elements<'a, 'i>(node: Node<'a, 'i>, name: &str) -> impl Iterator<Item = Node<'a, 'i>> {
    node.descendants().filter(move |node| node.tag_name().name() == name)
}

/// The first child with this local name.
pub(crate) fn child<'a, 'i>(node: Node<'a, 'i>, name: &str) -> Option<Node<'a, 'i>> {
    node.children().find(|child| child.tag_name().name() == name)
}

/// An attribute by its local name, whatever its namespace.
pub fn attribute<'a>(node: Node<'a, '_>, name: &str) -> Option<&'a str> {
    node.attributes().find(|attribute| attribute.name() == name).map(|attribute| attribute.value())
}

/// An element's `r:id`, which may stand beside a plain `id`.
pub fn relationship_id<'a>(node: Node<'a, '_>) -> Option<&'a str> {
    node.attributes()
        .find(|found| found.name() == "id" && found.namespace().is_some())
        .map(|found| found.value())
}

/// The visible text under an Office or OpenDocument element, a line for each paragraph.
pub fn visible_text(root: Node) -> String {
    let mut found = String::new();
    let mut pending = vec![root];
    while let Some(node) = pending.pop() {
        match node.tag_name().name() {
            "" if node.is_text() => found.push_str(node.text().unwrap_or_default()),
            // Deleted text, field codes, a drawing's second copy and its position, a comment's signature.
            "del" | "moveFrom" | "instrText" | "Fallback" | "positionH" | "positionV" | "sizeRelH"
            | "sizeRelV" | "creator" | "creator-initials" | "date" | "rPh" => continue,
            "p" | "h" | "br" | "line-break" => found.push('\n'),
            "tab" | "ptab" | "s" => found.push(' '),
            _ => {}
        }
        pending.extend(node.children().rev());
    }
    crate::markdown::inline::tidy(&found)
}
