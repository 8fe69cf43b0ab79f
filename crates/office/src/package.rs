//! An Office file's parts: those changed so far, over the zip they came from.

use std::collections::{BTreeMap, HashMap};
use std::io::{Cursor, Read, Write};
use std::rc::Rc;

use porchlight_convert::{ErrorKind as Unreadable, Format, relationships_part, text::encoding_of};
use roxmltree::Node;
use zip::result::{ZipError, ZipResult};
use zip::write::SimpleFileOptions;
use zip::{CompressionMethod, ZipArchive, ZipWriter};

use crate::xml::{self, Splices};
use crate::{Error, Result};

/// A part is parsed whole, which takes up to about 15 times its size in memory.
const MAX_PART_BYTES: usize = 64 << 20;
pub const CONTENT_TYPES: &str = "[Content_Types].xml";
/// How both the formats before 2007 and files locked with a password start.
const COMPOUND_FILE: &[u8] = b"\xD0\xCF\x11\xE0";
const NO_LINKS: &str =
    r#"<Relationships xmlns="http://schemas.openxmlformats.org/package/2006/relationships"/>"#;

#[derive(Clone, Copy)]
pub enum Kind {
    Word,
    Slides,
    Workbook,
}

#[derive(Clone)]
pub struct Package<'a> {
    bytes: &'a [u8],
    original: porchlight_convert::Package<'a>,
    /// `None` is a part that was removed.
    changed: BTreeMap<String, Option<Rc<str>>>,
    /// The document, presentation or workbook part.
    pub main: String,
    added_styles: Option<String>,
    /// What the original has been asked before, since every edit asks the same.
    original_has: HashMap<String, bool>,
    original_links: HashMap<(String, String), Vec<String>>,
}

impl<'a> Package<'a> {
    pub fn open(bytes: &'a [u8]) -> Result<(Self, Kind)> {
        if !bytes.starts_with(b"PK") {
            return Err(if bytes.starts_with(COMPOUND_FILE) { locked() } else { other_format() });
        }
        let mut original =
            porchlight_convert::Package::open(bytes, Format::Docx).map_err(|error| match error.kind {
                Unreadable::TooLarge => Error::too_large("This file expands to more than can be edited"),
                Unreadable::Encrypted => locked(),
                _ => Error::damaged(),
            })?;
        let main = original.main_part();
        if original.damaged {
            return Err(Error::damaged());
        }
        if !original.related("", "origin").is_empty() {
            return Err(Error::unsupported(
                "This file is digitally signed, and a change would break the signature. Ask for an unsigned copy.",
            ));
        }
        if main.is_empty() || main.ends_with(".bin") {
            return Err(other_format());
        }
        let mut package = Self {
            bytes,
            original,
            changed: BTreeMap::new(),
            main: main.clone(),
            added_styles: None,
            original_has: HashMap::new(),
            original_links: HashMap::new(),
        };
        let kind = package.read(&main, |root| match xml::name(root) {
            "document" => Ok(Kind::Word),
            "presentation" => Ok(Kind::Slides),
            "workbook" => Ok(Kind::Workbook),
            _ => Err(other_format()),
        })?;
        Ok((package, kind))
    }

    /// The file as it was opened.
    pub fn original(&self) -> Result<Self> {
        Self::open(self.bytes).map(|(package, _)| package)
    }

    pub fn has(&mut self, part: &str) -> bool {
        match self.changed.get(part) {
            Some(changed) => changed.is_some(),
            None => *self
                .original_has
                .entry(part.to_owned())
                .or_insert_with(|| self.original.reader(part).is_some()),
        }
    }

    /// The parts that `part` linked to as `kind` when the file was opened, with part 2 before part 10.
    pub fn related(&mut self, part: &str, kind: &str) -> Vec<String> {
        let known = self.original_links.entry((part.to_owned(), kind.to_owned()));
        let mut parts = known.or_insert_with(|| self.original.related(part, kind)).clone();
        parts.retain(|part| self.has(part));
        parts.sort_by_key(|part| (part.len(), part.clone()));
        parts.dedup();
        parts
    }

    pub fn related_to_main(&mut self, kind: &str) -> Vec<String> {
        self.related(&self.main.clone(), kind)
    }

    /// The parts that the main part links to, by the link's id.
    pub fn main_links(&mut self) -> BTreeMap<String, String> {
        self.original.relationships(&self.main).into_iter().map(|link| (link.id, link.part)).collect()
    }

    pub fn text(&mut self, part: &str) -> Result<Rc<str>> {
        if let Some(changed) = self.changed.get(part) {
            return changed.clone().ok_or_else(Error::damaged);
        }
        let (reader, mut bytes) = (self.original.reader(part).ok_or_else(Error::damaged)?, Vec::new());
        reader.take(MAX_PART_BYTES as u64 + 1).read_to_end(&mut bytes).map_err(|_| Error::damaged())?;
        check_size(bytes.len())?;
        let (text, encoding, _) = encoding_of(&bytes, true).0.decode(&bytes);
        // A changed part is saved as UTF-8, so a declaration of anything else has to go.
        let body = text.strip_prefix("<?xml").and_then(|rest| rest.split_once("?>"));
        Ok(body.filter(|_| encoding.name() != "UTF-8").map_or(&*text, |(_, body)| body).into())
    }

    pub fn set_text(&mut self, part: &str, text: String) {
        self.changed.insert(part.to_owned(), Some(text.into()));
    }

    /// Changes a drawing in Office's old language, which need not be well-formed.
    pub fn rewrite_vml(&mut self, part: &str, change: impl FnOnce(&str) -> String) -> Result<()> {
        let old = self.text(part)?;
        let new = change(&old);
        if new != *old {
            self.set_text(part, new);
        }
        Ok(())
    }

    pub fn read<T>(&mut self, part: &str, read: impl FnOnce(Node) -> Result<T>) -> Result<T> {
        read(xml::parse(&self.text(part)?)?.root_element())
    }

    /// Lets `change` splice a part. New elements write the root's namespace with `prefix`.
    pub fn change_as<T>(
        &mut self,
        part: &str,
        prefix: Option<&str>,
        change: impl FnOnce(Node, &mut Splices) -> Result<T>,
    ) -> Result<T> {
        let (text, mut splices) = (self.text(part)?, Splices::default());
        let document = xml::parse(&text)?;
        let outcome = change(document.root_element(), &mut splices)?;
        splices.bind(document.root_element(), prefix)?;
        drop(document);
        if !splices.is_empty() {
            let changed = splices.apply(&text)?;
            check_size(changed.len())?;
            self.set_text(part, changed);
        }
        Ok(outcome)
    }

    /// The same, where new elements have no prefix.
    pub fn change<T>(
        &mut self,
        part: &str,
        change: impl FnOnce(Node, &mut Splices) -> Result<T>,
    ) -> Result<T> {
        self.change_as(part, None, change)
    }

    /// Adds a part under the main part's folder, named `stem` and a free number, and links it from there.
    /// Returns its name and the link's id.
    pub fn add(&mut self, stem: &str, kind: &str, content_type: &str, xml: &str) -> Result<(String, String)> {
        let main = self.main.clone();
        let folder = &main[..main.rfind('/').map_or(0, |slash| slash + 1)];
        // There is one part of such a kind, which other programs expect under its usual name.
        let usual = (stem == kind).then(|| format!("{stem}.xml"));
        let mut targets = usual.into_iter().chain((1..).map(|number| format!("{stem}{number}.xml")));
        let target = targets.find(|target| !self.has(&format!("{folder}{target}"))).unwrap_or_default();
        let part = format!("{folder}{target}");
        self.changed.insert(part.clone(), Some(xml.into()));
        self.change(CONTENT_TYPES, |types, splices| {
            types.children().filter(|entry| describes(*entry, &part)).for_each(|entry| splices.remove(entry));
            let content_type = format!("application/vnd.openxmlformats-officedocument.{content_type}+xml");
            splices.append(types, &format!(r#"<Override PartName="/{part}" ContentType="{content_type}"/>"#));
            Ok(())
        })?;

        let (namespace, links) = (self.link_namespace()?, relationships_part(&main));
        if !self.has(&links) {
            self.changed.insert(links.clone(), Some(NO_LINKS.into()));
        }
        self.change(&links, |links, splices| {
            let is_free = |id: &String| links.children().all(|link| link.attribute("Id") != Some(id));
            let id =
                (links.children().count() + 1..).map(|n| format!("rId{n}")).find(is_free).unwrap_or_default();
            splices.append(
                links,
                &format!(r#"<Relationship Id="{id}" Type="{namespace}/{kind}" Target="{target}"/>"#),
            );
            Ok((part, id))
        })
    }

    pub fn styles_part(&mut self) -> Option<String> {
        self.added_styles.clone().or_else(|| self.related_to_main("styles").pop())
    }

    /// Gives a file that has no styles part an empty one.
    pub fn add_styles(&mut self, content_type: &str, root: &str) -> Result<String> {
        let empty = format!(r#"<{root} xmlns="{}"/>"#, self.main_namespace()?);
        let (part, _) = self.add("styles", "styles", content_type, &empty)?;
        Ok(self.added_styles.insert(part).clone())
    }

    pub fn main_namespace(&mut self) -> Result<String> {
        self.read(&self.main.clone(), |root| Ok(xml::escape(root.tag_name().namespace().unwrap_or_default())))
    }

    /// Removes the parts that the main part links to as `kind`.
    pub fn remove(&mut self, kind: &str) -> Result<()> {
        for part in self.related_to_main(kind) {
            self.change(CONTENT_TYPES, |types, splices| {
                types
                    .children()
                    .filter(|entry| describes(*entry, &part))
                    .for_each(|entry| splices.remove(entry));
                Ok(())
            })?;
            self.change(&relationships_part(&self.main), |links, splices| {
                let is_link =
                    |link: &Node| link.attribute("Type").and_then(|url| url.rsplit('/').next()) == Some(kind);
                links.children().filter(is_link).for_each(|link| splices.remove(link));
                Ok(())
            })?;
            self.changed.insert(part, None);
        }
        Ok(())
    }

    /// The namespace of links, which differs in the "strict" variety of the format.
    pub fn link_namespace(&mut self) -> Result<&'static str> {
        const STRICT: &str = "http://purl.oclc.org/ooxml/officeDocument/relationships";
        const USUAL: &str = "http://schemas.openxmlformats.org/officeDocument/2006/relationships";
        Ok(if self.text(&relationships_part(""))?.contains(STRICT) { STRICT } else { USUAL })
    }

    pub fn save(self) -> Result<Vec<u8>> {
        if self.changed.is_empty() {
            return Ok(self.bytes.to_vec());
        }
        for (part, text) in &self.changed {
            text.as_deref().filter(|_| !part.ends_with(".vml")).map(xml::parse).transpose()?;
        }
        self.pack().map_err(|_| Error::damaged())
    }

    fn pack(mut self) -> ZipResult<Vec<u8>> {
        let mut original = ZipArchive::new(Cursor::new(self.bytes))?;
        let mut copy = ZipWriter::new(Cursor::new(Vec::with_capacity(self.bytes.len())));
        copy.set_raw_comment(original.comment().into())?;
        let write = |copy: &mut ZipWriter<_>, (part, text): (String, Option<Rc<str>>)| {
            let Some(text) = text else { return Ok(()) };
            copy.start_file(part, SimpleFileOptions::default())?;
            ZipResult::Ok(copy.write_all(text.as_bytes())?)
        };
        for index in 0..original.len() {
            let entry = original.by_index_raw(index)?;
            if !matches!(entry.compression(), CompressionMethod::Stored | CompressionMethod::Deflated) {
                return Err(ZipError::UnsupportedArchive("Office knows no other way of packing"));
            }
            let changed = self.changed.remove_entry(&*entry.name()?);
            match changed {
                Some(changed) => write(&mut copy, changed)?,
                None => copy.raw_copy_file(entry)?,
            }
        }
        self.changed.into_iter().try_for_each(|added| write(&mut copy, added))?;
        Ok(copy.finish()?.into_inner())
    }
}

fn describes(content_type: Node, part: &str) -> bool {
    content_type
        .attribute("PartName")
        .is_some_and(|name| name.trim_start_matches('/').eq_ignore_ascii_case(part))
}

pub fn check_size(bytes: usize) -> Result<()> {
    if bytes > MAX_PART_BYTES {
        let cause = format!("A sheet or text in this file unpacks to more than {} MB", MAX_PART_BYTES >> 20);
        return Err(Error::too_large(&cause));
    }
    Ok(())
}

fn locked() -> Error {
    Error::unsupported(
        "This file is locked with a password, or is in a format from before 2007. Ask for a copy saved as .docx, .xlsx or .pptx without a password.",
    )
}

fn other_format() -> Error {
    Error::unsupported(
        "Only Word, Excel and PowerPoint files (.docx, .xlsx, .pptx) can be edited this way. Use edit_file for a text file, or ask for a copy in one of those formats.",
    )
}
