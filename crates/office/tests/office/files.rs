//! Small Office files written by hand, and ways to look into them.

use std::collections::BTreeMap;
use std::io::{Cursor, Read, Write};

use porchlight_convert::{Request, convert};
use porchlight_office::{Edit, Edited, Error, edit};
use zip::write::SimpleFileOptions;
use zip::{ZipArchive, ZipWriter};

pub const LINKS: &str = "http://schemas.openxmlformats.org/officeDocument/2006/relationships";
pub const WORD: &str = r#"xmlns:w="http://schemas.openxmlformats.org/wordprocessingml/2006/main" xmlns:mc="http://schemas.openxmlformats.org/markup-compatibility/2006""#;
pub const BODY: &str = "word/document.xml";
pub const SHEET: &str = "xl/worksheets/sheet1.xml";

pub type Parts = BTreeMap<String, Vec<u8>>;

pub fn zip(parts: &Parts) -> Vec<u8> {
    let mut zip = ZipWriter::new(Cursor::new(Vec::new()));
    for (name, content) in parts {
        zip.start_file(name, SimpleFileOptions::default()).unwrap();
        zip.write_all(content).unwrap();
    }
    zip.finish().unwrap().into_inner()
}

pub fn parts(file: &[u8]) -> Parts {
    let mut zip = ZipArchive::new(Cursor::new(file)).unwrap();
    let read = |index| {
        let (mut entry, mut content) = (zip.by_index(index).unwrap(), Vec::new());
        entry.read_to_end(&mut content).unwrap();
        (entry.name().unwrap().into_owned(), content)
    };
    (0..ZipArchive::new(Cursor::new(file)).unwrap().len()).map(read).collect()
}

pub fn part(file: &[u8], name: &str) -> String {
    String::from_utf8(parts(file).remove(name).unwrap()).unwrap()
}

pub fn with_part(file: &[u8], name: &str, content: impl Into<Vec<u8>>) -> Vec<u8> {
    let mut parts = parts(file);
    parts.insert(name.into(), content.into());
    zip(&parts)
}

#[track_caller]
pub fn amended(file: &[u8], name: &str, old: &str, new: &str) -> Vec<u8> {
    let text = part(file, name);
    assert_has(&text, old);
    with_part(file, name, text.replace(old, new))
}

pub fn changed_parts(before: &[u8], after: &[u8]) -> Vec<String> {
    let (before, after) = (parts(before), parts(after));
    let all: Parts = before.clone().into_iter().chain(after.clone()).collect();
    all.into_keys().filter(|name| before.get(name) != after.get(name)).collect()
}

/// Each link's kind and target. Their ids are rId0, rId1 and so on.
pub fn links(links: &[(&str, &str)]) -> String {
    let link = |(id, (kind, target)): (usize, &(&str, &str))| {
        format!(r#"<Relationship Id="rId{id}" Type="{LINKS}/{kind}" Target="{target}"/>"#)
    };
    let all: String = links.iter().enumerate().map(link).collect();
    format!(
        r#"<Relationships xmlns="http://schemas.openxmlformats.org/package/2006/relationships">{all}</Relationships>"#
    )
}

pub fn package(main: &str, content: Vec<(String, String)>) -> Vec<u8> {
    let types = r#"<Types xmlns="http://schemas.openxmlformats.org/package/2006/content-types"><Default Extension="xml" ContentType="application/xml"/></Types>"#;
    let frame = [
        ("[Content_Types].xml".into(), types.into()),
        ("_rels/.rels".into(), links(&[("officeDocument", main)])),
    ];
    zip(&frame
        .into_iter()
        .chain(content)
        .map(|(name, xml): (String, String)| (name, xml.into_bytes()))
        .collect())
}

/// A Word file with this body, and other parts given as their kind, root element and content.
pub fn docx_with(body: &str, others: &[(&str, &str, &str)]) -> Vec<u8> {
    let names: Vec<String> = others.iter().map(|(kind, ..)| format!("{kind}.xml")).collect();
    let linked: Vec<(&str, &str)> =
        others.iter().zip(&names).map(|((kind, ..), name)| (*kind, &**name)).collect();
    let mut content = vec![
        (BODY.into(), format!("<w:document {WORD}><w:body>{body}<w:sectPr/></w:body></w:document>")),
        ("word/_rels/document.xml.rels".into(), links(&linked)),
    ];
    content.extend(
        others.iter().map(|(kind, root, xml)| {
            (format!("word/{kind}.xml"), format!("<w:{root} {WORD}>{xml}</w:{root}>"))
        }),
    );
    package(BODY, content)
}

pub fn docx(body: &str) -> Vec<u8> {
    docx_with(body, &[])
}

pub fn run(format: &str, text: &str) -> String {
    let format = if format.is_empty() { String::new() } else { format!("<w:rPr>{format}</w:rPr>") };
    format!(r#"<w:r>{format}<w:t xml:space="preserve">{text}</w:t></w:r>"#)
}

pub fn paragraph(text: &str) -> String {
    format!("<w:p>{}</w:p>", run("", text))
}

pub fn replace(old: &str, new: &str) -> Edit {
    Edit::Replace { old: old.into(), new: new.into(), all: false }
}

pub fn replace_all(old: &str, new: &str) -> Edit {
    Edit::Replace { old: old.into(), new: new.into(), all: true }
}

#[track_caller]
pub fn edited(file: &[u8], edits: &[Edit]) -> Edited {
    edit(file, edits, None).unwrap()
}

#[track_caller]
pub fn refusal(file: &[u8], change: Edit) -> Error {
    edit(file, &[change], None).map(|edited| edited.notes).unwrap_err()
}

pub fn markdown(file: &[u8]) -> String {
    convert(file, &Request::default()).unwrap().markdown
}

#[track_caller]
pub fn assert_has(text: &str, wanted: &str) {
    assert!(text.contains(wanted), "no {wanted:?} in:\n{text}");
}

#[track_caller]
pub fn assert_lacks(text: &str, unwanted: &str) {
    assert!(!text.contains(unwanted), "{unwanted:?} in:\n{text}");
}

/// A tracked change of this kind around `content`.
pub fn by(author: &str, kind: &str, content: &str) -> String {
    let content = if kind == "del" {
        content.replace("w:t>", "w:delText>").replace("<w:t ", "<w:delText ")
    } else {
        content.into()
    };
    format!(r#"<w:{kind} w:id="7" w:author="{author}" w:date="2026-03-05T10:00:00Z">{content}</w:{kind}>"#)
}

/// A field as Word stores most of them. `start` goes into its first mark.
pub fn field(start: &str, code: &str, result: &str) -> String {
    let mark =
        |kind, content| format!(r#"<w:r><w:fldChar w:fldCharType="{kind}">{content}</w:fldChar></w:r>"#);
    let code = format!("<w:r><w:instrText>{code}</w:instrText></w:r>");
    [mark("begin", start), code, mark("separate", ""), result.into(), mark("end", "")].concat()
}
