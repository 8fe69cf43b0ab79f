//! Finds which of the fonts and pictures that pages share one of them uses.

use std::collections::HashSet;

use lopdf::{Dictionary, Document, ObjectId};

use crate::objects::Lookup;
use crate::source::MAX_STREAM_BYTES;
use crate::{Result, damaged};

/// The kinds that can hold what a page shows.
const KINDS: [&[u8]; 6] = [b"XObject", b"Font", b"Pattern", b"Shading", b"ExtGState", b"Properties"];

/// Keeps each resource whose name stands anywhere in `streams`, or in a drawing that borrows these resources.
pub fn used(document: &Document, all: &Dictionary, streams: &[ObjectId]) -> Result<Dictionary> {
    let (mut names, mut waiting) = (HashSet::new(), streams.to_vec());
    let drawings = document.dictionary(all, "XObject");
    while let Some(id) = waiting.pop() {
        let Ok(stream) = document.get_object(id).and_then(|object| object.as_stream()) else { continue };
        let content = match stream.dict.has(b"Filter") {
            true => stream.decompressed_content_with_limit(MAX_STREAM_BYTES).map_err(|_| damaged())?,
            false => stream.content.clone(),
        };
        for name in
            content.split(|byte| *byte == b'/').skip(1).map(name_at).filter(|name| names.insert(name.clone()))
        {
            let borrows = |id: &ObjectId| {
                let drawing = document.get_object(*id).and_then(|object| object.as_stream());
                drawing.is_ok_and(|drawing| drawing.dict.has(b"BBox") && !drawing.dict.has(b"Resources"))
            };
            waiting.extend(
                drawings.and_then(|drawings| drawings.get(&name).ok()?.as_reference().ok()).filter(borrows),
            );
        }
    }
    let mut kept = all.clone();
    for (kind, list) in kept.iter_mut().filter(|(kind, _)| KINDS.contains(&kind.as_slice())) {
        let entries = document.dictionary(all, &String::from_utf8_lossy(kind)).into_iter().flatten();
        *list = entries
            .filter(|(name, _)| names.contains(*name))
            .map(|(name, value)| (name.clone(), value.clone()))
            .collect::<Dictionary>()
            .into();
    }
    Ok(kept)
}

/// The name that `text` starts with, in which `#20` is a space.
fn name_at(text: &[u8]) -> Vec<u8> {
    let written = text.split(|byte| b" \t\r\n\x0c\0()<>[]{}%".contains(byte)).next().unwrap_or_default();
    let mut parts = written.split(|byte| *byte == b'#');
    let mut name = parts.next().unwrap_or_default().to_vec();
    for part in parts {
        match part.split_at_checked(2).and_then(|(digits, rest)| {
            Some((u8::from_str_radix(str::from_utf8(digits).ok()?, 16).ok()?, rest))
        }) {
            Some((byte, rest)) => name.extend([byte].iter().chain(rest)),
            None => name.extend(b"#".iter().chain(part)),
        }
    }
    name
}
