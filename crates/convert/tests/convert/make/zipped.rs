use std::io::{Cursor, Write};

use zip::ZipWriter;
use zip::write::SimpleFileOptions;

const OFFICE: &str = "http://schemas.openxmlformats.org/officeDocument/2006/relationships";
const SCHEMAS: &str = "http://schemas.openxmlformats.org";
const OASIS: &str = "urn:oasis:names:tc:opendocument:xmlns";

#[derive(Default)]
pub struct Zip(Vec<(String, Vec<u8>)>);

impl Zip {
    /// Replaces any part of that name.
    pub fn part(mut self, name: &str, content: impl Into<Vec<u8>>) -> Self {
        self.0.retain(|(other, _)| other != name);
        self.0.push((name.into(), content.into()));
        self
    }

    pub fn amended(self, name: &str, old: &str, new: &str) -> Self {
        let (_, content) = self.0.iter().find(|(other, _)| other == name).unwrap();
        let content = String::from_utf8_lossy(content).replace(old, new);
        self.part(name, content)
    }

    /// Each link is a kind and a target, which is also its id.
    pub fn links(self, from: &str, links: &[(&str, &str)]) -> Self {
        let (folder, name) = from.split_at(from.rfind('/').map_or(0, |slash| slash + 1));
        let link = |(kind, to): &(&str, &str)| {
            format!(r#"<Relationship Id="{to}" Type="{OFFICE}/{kind}" Target="{to}"/>"#)
        };
        let links: String = links.iter().map(link).collect();
        let xml =
            format!(r#"<Relationships xmlns="{SCHEMAS}/package/2006/relationships">{links}</Relationships>"#);
        self.part(&format!("{folder}_rels/{name}.rels"), xml)
    }

    pub fn bytes(&self) -> Vec<u8> {
        let mut zip = ZipWriter::new(Cursor::new(Vec::new()));
        for (name, content) in &self.0 {
            zip.start_file(name, SimpleFileOptions::default()).unwrap();
            zip.write_all(content).unwrap();
        }
        zip.finish().unwrap().into_inner()
    }
}

pub fn office(main: &str, content: impl Into<Vec<u8>>) -> Zip {
    Zip::default().links("", &[("officeDocument", main)]).part(main, content)
}

/// An Office part whose root element is `root`.
pub fn xml(root: &str, content: &str) -> String {
    format!(
        r#"<{root} xmlns="{SCHEMAS}/spreadsheetml/2006/main" xmlns:w="{SCHEMAS}/wordprocessingml/2006/main"
        xmlns:p="{SCHEMAS}/presentationml/2006/main" xmlns:a="{SCHEMAS}/drawingml/2006/main"
        xmlns:wp="{SCHEMAS}/drawingml/2006/wordprocessingDrawing" xmlns:r="{OFFICE}">{content}</{root}>"#
    )
}

pub fn docx(body: &str) -> Zip {
    office("word/document.xml", xml("w:document", &format!("<w:body>{body}</w:body>")))
}

pub fn paragraph(text: &str) -> String {
    format!("<w:p><w:r><w:t>{text}</w:t></w:r></w:p>")
}

pub fn pptx(slides: &[&str]) -> Zip {
    let names: Vec<String> = (1..=slides.len()).map(|number| format!("slides/{number}.xml")).collect();
    let ids: String = names.iter().map(|name| format!(r#"<p:sldId id="256" r:id="{name}"/>"#)).collect();
    let links: Vec<_> = names.iter().map(|name| ("slide", name.as_str())).collect();
    let deck =
        office("ppt/presentation.xml", xml("p:presentation", &format!("<p:sldIdLst>{ids}</p:sldIdLst>")));
    names.iter().zip(slides).fold(deck.links("ppt/presentation.xml", &links), |deck, (name, text)| {
        let shape = format!("<p:sp><p:txBody><a:p><a:r><a:t>{text}</a:t></a:r></a:p></p:txBody></p:sp>");
        deck.part(
            &format!("ppt/{name}"),
            xml("p:sld", &format!("<p:cSld><p:spTree>{shape}</p:spTree></p:cSld>")),
        )
    })
}

/// Each chapter is the XHTML of its body. They are read in this order, and stored in the reverse.
pub fn epub(chapters: &[&str]) -> Zip {
    let container = r#"<container xmlns="urn:oasis:names:tc:opendocument:xmlns:container"><rootfiles><rootfile full-path="book.opf"/></rootfiles></container>"#;
    let each = |element: &dyn Fn(usize) -> String| (0..chapters.len()).rev().map(element).collect::<String>();
    let items =
        each(&|id| format!(r#"<item id="c{id}" href="{id}.xhtml" media-type="application/xhtml+xml"/>"#));
    let spine = each(&|id| format!(r#"<itemref idref="c{id}"/>"#));
    let package = format!(
        r#"<package xmlns="http://www.idpf.org/2007/opf"><manifest>{items}</manifest><spine>{spine}</spine></package>"#
    );
    let book = Zip::default()
        .part("mimetype", "application/epub+zip")
        .part("META-INF/container.xml", container)
        .part("book.opf", package);
    chapters.iter().rev().enumerate().fold(book, |book, (id, body)| {
        book.part(
            &format!("{id}.xhtml"),
            format!(r#"<html xmlns="http://www.w3.org/1999/xhtml"><body>{body}</body></html>"#),
        )
    })
}

/// `kind` is "text" or "spreadsheet".
pub fn open_document(kind: &str, body: &str) -> Vec<u8> {
    styled_open_document(kind, "", body)
}

pub fn styled_open_document(kind: &str, styles: &str, body: &str) -> Vec<u8> {
    let content = format!(
        r#"<office:document-content xmlns:office="{OASIS}:office:1.0" xmlns:text="{OASIS}:text:1.0"
        xmlns:table="{OASIS}:table:1.0" xmlns:draw="{OASIS}:drawing:1.0" xmlns:dc="http://purl.org/dc/elements/1.1/"
        xmlns:style="{OASIS}:style:1.0" xmlns:fo="{OASIS}:xsl-fo-compatible:1.0" xmlns:form="{OASIS}:form:1.0">
        <office:automatic-styles>{styles}</office:automatic-styles><office:body><office:{kind}>{body}</office:{kind}></office:body></office:document-content>"#
    );
    let mime = format!("application/vnd.oasis.opendocument.{kind}");
    Zip::default().part("mimetype", mime).part("content.xml", content).bytes()
}

/// A sheet's name and its rows of cells. A name that starts with a dot is a hidden sheet's.
pub type Sheet<'a> = (&'a str, &'a [&'a [&'a str]]);

/// A cell is text, a number, `=FORMULA` or `=FORMULA→result`. A number may end in `@date`, `@$` or `@%`.
pub fn xlsx(sheets: &[Sheet], settings: &str) -> Zip {
    let styles = r#"<numFmts><numFmt numFmtId="164" formatCode="&quot;$&quot;#,##0.00"/></numFmts>
        <cellXfs><xf numFmtId="0"/><xf numFmtId="14"/><xf numFmtId="164"/><xf numFmtId="9"/></cellXfs>"#;
    let parts: Vec<String> =
        (1..=sheets.len()).map(|number| format!("worksheets/sheet{number}.xml")).collect();
    let tab = |((name, _), part): (&Sheet, &String)| {
        let state = if name.starts_with('.') { "hidden" } else { "visible" };
        format!(
            r#"<sheet name="{}" sheetId="1" state="{state}" r:id="{part}"/>"#,
            name.trim_start_matches('.')
        )
    };
    let tabs: String = sheets.iter().zip(&parts).map(tab).collect();
    let links: Vec<_> =
        parts.iter().map(|part| ("worksheet", part.as_str())).chain([("styles", "styles.xml")]).collect();
    let book = office("xl/workbook.xml", xml("workbook", &format!("<sheets>{tabs}</sheets>{settings}")))
        .links("xl/workbook.xml", &links)
        .part("xl/styles.xml", xml("styleSheet", styles));
    sheets.iter().zip(&parts).fold(book, |book, ((_, rows), part)| {
        let row =
            |cells: &&[&str]| format!("<row>{}</row>", cells.iter().copied().map(cell).collect::<String>());
        book.part(&format!("xl/{part}"), worksheet(&rows.iter().map(row).collect::<String>()))
    })
}

pub fn worksheet(rows: &str) -> String {
    xml("worksheet", &format!("<sheetData>{rows}</sheetData>"))
}

fn cell(text: &str) -> String {
    let (value, format) = text.split_once('@').unwrap_or((text, ""));
    let style = ["", "date", "$", "%"].iter().position(|name| *name == format).unwrap();
    match value.strip_prefix('=').map(|formula| formula.split_once('→').ok_or(formula)) {
        Some(Ok((formula, result))) => format!(r#"<c s="{style}"><f>{formula}</f><v>{result}</v></c>"#),
        Some(Err(formula)) => format!("<c><f>{formula}</f></c>"),
        None if value.parse::<f64>().is_ok() => format!(r#"<c s="{style}"><v>{value}</v></c>"#),
        None => format!(r#"<c t="inlineStr"><is><t>{value}</t></is></c>"#),
    }
}
