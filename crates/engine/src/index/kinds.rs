//! The words by which a search is narrowed to one kind of file.

use porchlight_convert::Format::{self, *};

/// Each kind's names, its formats, and its other extensions.
const KINDS: [(&[&str], &[Format], &[&str]); 9] = [
    (&["word"], &[Docx, Doc, Odt, Rtf], &[]),
    (&["spreadsheet", "excel"], &[Xlsx, Xls, Xlsb, Ods, Csv, Tsv], &[]),
    (&["slides", "presentation", "powerpoint"], &[Pptx, Ppt, Odp], &[]),
    (&["mail", "email"], &[Eml, Msg], &[]),
    (&["ebook"], &[Epub], &[]),
    (&["web", "html"], &[Html], &[]),
    (&["document"], &[Pdf, Docx, Doc, Odt, Rtf, Epub], &[]),
    (&["text"], &[], &["txt", "md", "markdown", "log", "text", "rst"]),
    (&["picture", "image"], &[], &["jpg", "jpeg", "png", "gif", "webp", "heic", "tif", "tiff", "bmp"]),
];

/// `kind` is a name from above, or itself an extension. Empty for any file.
pub(super) fn extensions_of(kind: &str) -> Vec<String> {
    let kind = kind.trim().trim_start_matches(['*', '.']).to_lowercase();
    let is_meant = |name: &&str| *name == kind || kind.strip_suffix('s') == Some(name);
    match KINDS.iter().find(|(names, ..)| names.iter().any(is_meant)) {
        Some((_, formats, others)) => formats
            .iter()
            .flat_map(|format| format.extensions())
            .chain(*others)
            .map(ToString::to_string)
            .collect(),
        None if matches!(kind.as_str(), "" | "any" | "all") => Vec::new(),
        None => vec![kind],
    }
}
