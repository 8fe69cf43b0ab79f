//! Mends what the library that sets text gets wrong in its PDFs.

use lopdf::content::Content;
use lopdf::{Document, Object, ObjectId, text_string};
use oxml_layout::{LayoutResult, PageFrame};

use crate::Result;
use crate::setting::runs;
use crate::source::Source;

pub fn mended(pdf: &[u8], layout: &LayoutResult) -> Result<Source> {
    let mut source = Source::open(pdf, None)?;
    declare_open_type(&mut source.document);
    for (page, frame) in source.pages.iter().zip(&layout.pages) {
        give_runs_their_text(*page, frame, &mut source.document);
    }
    Ok(source)
}

/// The library declares every font as TrueType, and strict viewers then show nothing of an OpenType one.
fn declare_open_type(document: &mut Document) {
    let open_type = |(font, object): (&ObjectId, &Object)| {
        let descriptor = object.as_dict().ok()?.get(b"FontDescriptor").ok()?.as_reference().ok()?;
        let file = document.get_dictionary(descriptor).ok()?.get(b"FontFile2").ok()?.as_reference().ok()?;
        let program = document.get_object(file).ok()?.as_stream().ok()?.get_plain_content().ok()?;
        program.starts_with(b"OTTO").then_some((*font, descriptor, file))
    };
    for (font, descriptor, file) in document.objects.iter().filter_map(open_type).collect::<Vec<_>>() {
        if let Ok(font) = document.get_dictionary_mut(font) {
            font.set("Subtype", "CIDFontType0");
            font.remove(b"CIDToGIDMap");
        }
        if let Ok(descriptor) = document.get_dictionary_mut(descriptor) {
            descriptor.remove(b"FontFile2");
            descriptor.set("FontFile3", file);
        }
        if let Ok(Object::Stream(program)) = document.get_object_mut(file) {
            program.dict.set("Subtype", "OpenType");
        }
    }
}

/// In a line with joined letters, the library gives the first word the text of them all, so none can be selected.
fn give_runs_their_text(page: ObjectId, frame: &PageFrame, document: &mut Document) -> Option<()> {
    const KEY: &[u8] = b"ActualText";
    let drawing = document.get_page_content(page);
    drawing.windows(KEY.len()).find(|word| *word == KEY)?;
    let (mut content, runs) = (Content::decode(&drawing).ok()?, runs(frame));
    if content.operations.iter().filter(|operation| operation.operator == "BT").count() != runs.len() {
        return None;
    }
    let mut drawn = 0;
    for operation in &mut content.operations {
        match (&*operation.operator, operation.operands.last_mut()) {
            ("BT", _) => drawn += 1,
            ("BDC", Some(Object::Dictionary(mark))) if mark.has(KEY) => {
                mark.set(KEY, text_string(&runs.get(drawn)?.text))
            }
            _ => {}
        }
    }
    document.change_page_content(page, content.encode().ok()?).ok()
}
