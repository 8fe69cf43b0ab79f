//! Notices a file whose contents are not what its name says.

use std::path::Path;

use porchlight_convert::Format;

use crate::text::Storage;
use crate::words;

/// Enough to tell a format by.
pub const HEAD_BYTES: usize = 8192;

#[derive(Clone, Copy, PartialEq)]
enum Family {
    Text,
    Pdf,
    /// Office's newer formats too.
    Zip,
    Gzip,
    OldOffice,
    /// By its usual extension.
    Picture(&'static str),
}

/// `was` is the path that it had before a copy or a move.
pub fn warning(contents: &[u8], path: &Path, was: Option<&Path>) -> Option<String> {
    let (head, extension) = (&contents[..contents.len().min(HEAD_BYTES)], extension_of(path));
    let (expected, format) = (promised_by(&extension)?, Format::from_extension(&extension));
    let former = was.map(extension_of);
    // One Office format is told from another by the name that it had.
    let is_other_office = matches!(expected, Family::Zip | Family::OldOffice)
        && format.is_some()
        && former.as_deref().is_some_and(|former| {
            promised_by(former) == Some(expected) && Format::from_extension(former) != format
        })
        && !(former.as_deref() == Some("zip") && porchlight_convert::is_document(head, ""));
    let is_markdown_table = matches!(format, Some(Format::Csv | Format::Tsv))
        && String::from_utf8_lossy(head).lines().take(20).any(is_table_rule);
    let found = family_of(head);
    let what = match found {
        _ if head.is_empty() || former.as_ref() == Some(&extension) => return None,
        _ if is_markdown_table => "a Markdown table".to_owned(),
        _ if is_other_office => format!("still a .{} file", former.unwrap_or_default()),
        _ if found == Some(expected) => return None,
        None if expected == Family::Text => return None,
        Some(Family::Text) => "plain text".into(),
        Some(Family::Pdf) => "a PDF".into(),
        Some(Family::Picture(kind)) => format!("a .{kind} picture"),
        Some(Family::Zip | Family::Gzip) if !porchlight_convert::is_document(head, "") => "an archive".into(),
        Some(_) => "an Office document".into(),
        None => "of another kind".into(),
    };
    Some(format!(
        "Warning: {} is {what}, whatever its name says, so programs may not open it properly. To change a file's format, use convert_files.",
        words::name(path)
    ))
}

fn extension_of(path: &Path) -> String {
    path.extension().unwrap_or_default().to_string_lossy().to_lowercase()
}

fn promised_by(extension: &str) -> Option<Family> {
    Some(match (extension, Format::from_extension(extension)) {
        ("txt" | "md" | "json" | "xml", _)
        | (_, Some(Format::Csv | Format::Tsv | Format::Html | Format::Eml | Format::Rtf)) => Family::Text,
        (_, Some(Format::Pdf)) => Family::Pdf,
        (_, Some(Format::Doc | Format::Xls | Format::Ppt | Format::Msg)) => Family::OldOffice,
        ("zip", _) | (_, Some(_)) => Family::Zip,
        ("gz" | "tgz", _) => Family::Gzip,
        ("jpg" | "jpeg", _) => Family::Picture("jpg"),
        ("tif" | "tiff", _) => Family::Picture("tif"),
        ("heic" | "heif", _) => Family::Picture("heif"),
        _ => Family::Picture(["png", "gif", "webp", "bmp"].into_iter().find(|kind| *kind == extension)?),
    })
}

fn family_of(head: &[u8]) -> Option<Family> {
    Some(match head {
        [b'P', b'K', 3 | 5, ..] => Family::Zip,
        [0x1F, 0x8B, ..] => Family::Gzip,
        [0xD0, 0xCF, 0x11, 0xE0, ..] => Family::OldOffice,
        _ if head.trim_ascii_start().starts_with(b"%PDF") => Family::Pdf,
        _ if Storage::of(head, head.len() < HEAD_BYTES).is_some() => Family::Text,
        _ => Family::Picture(
            infer::get(head).filter(|kind| kind.matcher_type() == infer::MatcherType::Image)?.extension(),
        ),
    })
}

fn is_table_rule(line: &str) -> bool {
    line.contains('|')
        && (line.contains("--") || line.starts_with("|-"))
        && line.chars().all(|sign| "|-: ".contains(sign))
}
