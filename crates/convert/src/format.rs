//! Tells formats apart by content. A name only settles what content cannot.

use memchr::memmem;
use serde::{Deserialize, Serialize};

use crate::{Error, ErrorKind, binary, package, text};

const HEAD_BYTES: usize = 8 * 1024;
const ZIP: &[u8] = b"PK\x03\x04";
const COMPOUND: &[u8] = b"\xD0\xCF\x11\xE0\xA1\xB1\x1A\xE1";

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Format {
    Pdf,
    Docx,
    Doc,
    Xlsx,
    Xls,
    Xlsb,
    Ods,
    Csv,
    Tsv,
    Pptx,
    Ppt,
    Odt,
    Odp,
    Rtf,
    Epub,
    Html,
    Eml,
    Msg,
    /// Never told from a name or the content: only a caller that can recognise text asks for it.
    Picture,
}

/// Every format, with the extensions that name it.
const EXTENSIONS: [(Format, &[&str]); 18] = [
    (Format::Pdf, &["pdf"]),
    (Format::Docx, &["docx", "docm", "dotx", "dotm"]),
    (Format::Doc, &["doc"]),
    (Format::Xlsx, &["xlsx", "xlsm", "xltx", "xltm"]),
    (Format::Xls, &["xls"]),
    (Format::Xlsb, &["xlsb"]),
    (Format::Ods, &["ods", "ots"]),
    (Format::Csv, &["csv"]),
    (Format::Tsv, &["tsv", "tab"]),
    (Format::Pptx, &["pptx", "pptm", "ppsx", "ppsm", "potx"]),
    (Format::Ppt, &["ppt", "pps"]),
    (Format::Odt, &["odt", "ott"]),
    (Format::Odp, &["odp"]),
    (Format::Rtf, &["rtf"]),
    (Format::Epub, &["epub"]),
    (Format::Html, &["html", "htm", "xhtml"]),
    (Format::Eml, &["eml", "mht", "mhtml"]),
    (Format::Msg, &["msg"]),
];

impl Format {
    /// Takes an extension in any case, without its dot.
    pub fn from_extension(ext: &str) -> Option<Self> {
        let is_named = |names: &[&str]| names.iter().any(|name| name.eq_ignore_ascii_case(ext));
        EXTENSIONS.iter().find(|(_, names)| is_named(names)).map(|&(format, _)| format)
    }

    /// In lower case, without the dot.
    pub fn extensions(self) -> &'static [&'static str] {
        EXTENSIONS.iter().find(|(format, _)| *format == self).map_or(&[], |(_, names)| names)
    }

    /// Takes a media type, with or without parameters.
    pub fn from_mime(mime: &str) -> Option<Self> {
        let mime = mime.split(';').next()?.trim().to_ascii_lowercase();
        let subtype = mime.split_once('/')?.1;
        Some(match subtype.trim_start_matches("vnd.").trim_end_matches("-template") {
            "pdf" | "x-pdf" => Self::Pdf,
            "openxmlformats-officedocument.wordprocessingml.document"
            | "ms-word.document.macroenabled.12" => Self::Docx,
            "msword" => Self::Doc,
            "openxmlformats-officedocument.spreadsheetml.sheet" | "ms-excel.sheet.macroenabled.12" => {
                Self::Xlsx
            }
            "ms-excel" => Self::Xls,
            "ms-excel.sheet.binary.macroenabled.12" => Self::Xlsb,
            "oasis.opendocument.spreadsheet" => Self::Ods,
            "csv" => Self::Csv,
            "tab-separated-values" => Self::Tsv,
            "openxmlformats-officedocument.presentationml.presentation" => Self::Pptx,
            "ms-powerpoint" => Self::Ppt,
            "oasis.opendocument.text" => Self::Odt,
            "oasis.opendocument.presentation" => Self::Odp,
            "rtf" => Self::Rtf,
            "epub+zip" => Self::Epub,
            "html" | "xhtml+xml" => Self::Html,
            "rfc822" => Self::Eml,
            "ms-outlook" => Self::Msg,
            _ => return None,
        })
    }

    /// What people call it.
    pub fn label(self) -> &'static str {
        match self {
            Self::Pdf => "PDF",
            Self::Docx | Self::Doc => "Word",
            Self::Xlsx | Self::Xls | Self::Xlsb => "Excel",
            Self::Pptx | Self::Ppt => "PowerPoint",
            Self::Ods | Self::Odt | Self::Odp => "OpenDocument",
            Self::Csv => "CSV",
            Self::Tsv => "TSV",
            Self::Rtf => "RTF",
            Self::Epub => "EPUB",
            Self::Html => "HTML",
            Self::Eml => "Email",
            Self::Msg => "Outlook",
            Self::Picture => "Picture",
        }
    }

    pub fn has_cells(self) -> bool {
        matches!(self, Self::Xlsx | Self::Xls | Self::Xlsb | Self::Ods | Self::Csv | Self::Tsv)
    }
}

/// Whether an ordinary read should convert the file that starts with `head` (8 KB is enough).
///
/// CSV, HTML and other text are read as they are, unless they bear the name of an Office file. An empty or damaged binary file with a document's
/// extension counts, so that it gets a plain message.
pub fn is_document(head: &[u8], extension: &str) -> bool {
    let named = Format::from_extension(extension)
        .filter(|format| !matches!(format, Format::Csv | Format::Tsv | Format::Html));
    if head.starts_with(ZIP) {
        return named.is_some() || package::starts_like_document(head);
    }
    if head.starts_with(COMPOUND) {
        // Installers and thumbnail caches share this container, and its directory is seldom in the head.
        return !["msi", "msp", "mst", "db"].iter().any(|other| extension.eq_ignore_ascii_case(other));
    }
    let is_exported =
        matches!(named, Some(Format::Xls | Format::Xlsx | Format::Doc | Format::Docx)) && is_markup(head);
    is_exported || signed(head, named).is_some() || named.is_some() && (head.is_empty() || is_binary(head))
}

pub(crate) fn detect(bytes: &[u8], hint: Option<Format>) -> Result<Format, Error> {
    let head = &bytes[..bytes.len().min(HEAD_BYTES)];
    let unknown = || hint.map_or_else(unsupported, Error::damaged);
    if head.starts_with(ZIP) {
        return package::format_of(bytes).ok_or_else(unknown);
    }
    if head.starts_with(COMPOUND) {
        return compound_format(bytes)?.ok_or_else(unknown);
    }
    match (markup(head), hint) {
        (Some(Markup::Spreadsheet), _) | (Some(_), Some(Format::Xls | Format::Xlsx)) => {
            return Ok(Format::Xls);
        }
        (Some(Markup::WebArchive), Some(Format::Doc | Format::Docx)) => return Ok(Format::Eml),
        (Some(Markup::WebPage), _) => return Ok(Format::Html),
        _ => {}
    }
    if let Some(format) = signed(head, hint) {
        return Ok(format);
    }
    if is_binary(head) {
        return Err(unknown());
    }
    let start = text::decode(head, None);
    if start.trim().is_empty() && bytes.len() == head.len() {
        return Err(Error::empty());
    }
    match hint {
        Some(format @ (Format::Csv | Format::Tsv | Format::Html | Format::Eml)) => Ok(format),
        // Banks and shops export delimited text under Excel's name.
        Some(Format::Xls) if start.contains(['\t', ';', ',']) && !start.starts_with('<') => Ok(Format::Csv),
        _ => Err(unknown()),
    }
}

fn unsupported() -> Error {
    Error::new(
        ErrorKind::Unsupported,
        "This is not a kind of document Porchlight can convert. Save it as PDF, Word, Excel or CSV first.",
    )
}

/// The formats that announce themselves in their first lines.
fn signed(head: &[u8], hint: Option<Format>) -> Option<Format> {
    let start = head.strip_prefix(b"\xEF\xBB\xBF").unwrap_or(head).trim_ascii_start();
    // A PDF may have junk before its signature, but a text may also just mention one.
    let late_pdf = || {
        memchr::memchr_iter(b'%', &head[..head.len().min(1020)]).any(|at| head[at..].starts_with(b"%PDF-"))
            && (hint == Some(Format::Pdf) || is_binary(head) && memmem::find(head, b"ustar").is_none())
    };
    if start.starts_with(b"%PDF-") {
        Some(Format::Pdf)
    } else if start.starts_with(b"{\\rtf") {
        Some(Format::Rtf)
    } else if is_mail(start, hint == Some(Format::Eml)) {
        Some(Format::Eml)
    } else {
        late_pdf().then_some(Format::Pdf)
    }
}

fn is_binary(head: &[u8]) -> bool {
    let is_control = |byte: &u8| matches!(byte, 0..=8 | 14..=25 | 28..=31);
    encoding_rs::Encoding::for_bom(head).is_none()
        && head.iter().filter(|byte| is_control(byte)).count() * 50 > head.len()
}

/// The kinds of text that banks and shops export under the name of an Office file.
#[derive(Clone, Copy)]
pub(crate) enum Markup {
    WebPage,
    /// Pages in the wrapping of a mail.
    WebArchive,
    /// The XML of Excel 2003.
    Spreadsheet,
}

/// Whether the file that starts with `head` is a web page or XML workbook, whatever its name.
pub fn is_markup(head: &[u8]) -> bool {
    markup(head).is_some()
}

pub(crate) fn markup(bytes: &[u8]) -> Option<Markup> {
    let head = &bytes[..bytes.len().min(HEAD_BYTES)];
    if is_binary(head) {
        return None;
    }
    let start = text::decode(head, None).trim_start().to_ascii_lowercase();
    let has = |tags: &[&str]| start.starts_with('<') && tags.iter().any(|tag| start.contains(tag));
    if has(&["<!doctype html", "<html", "<body", "</td>", "</th>"])
        || ["<style", "<meta", "<table"].iter().any(|tag| start.starts_with(tag))
    {
        Some(Markup::WebPage)
    } else if has(&["<workbook", ":workbook"]) && has(&["office:spreadsheet"]) {
        Some(Markup::Spreadsheet)
    } else {
        start.starts_with("mime-version:").then_some(Markup::WebArchive)
    }
}

/// A note that opens with "From:" and "To:" is still a note: unless the file is `named` as mail, it
/// takes a header that only mail programs write.
fn is_mail(head: &[u8], named: bool) -> bool {
    let mut names = Vec::new();
    for line in head.split(|byte| *byte == b'\n').take_while(|line| !matches!(*line, b"" | b"\r")) {
        let name = line.split(|byte| *byte == b':').next().unwrap_or_default();
        if name.len() < line.len() && name.iter().all(u8::is_ascii_graphic) {
            names.push(name.to_ascii_lowercase());
        } else if names.is_empty() && !(named && line.starts_with(b"From ")) {
            return false;
        }
    }
    let has = |wanted: &[&str]| wanted.iter().any(|name| names.iter().any(|found| found == name.as_bytes()));
    match named {
        true => !names.is_empty(),
        false => has(&["from", "return-path"]) && has(&["received", "message-id", "mime-version"]),
    }
}

fn compound_format(bytes: &[u8]) -> Result<Option<Format>, Error> {
    let Some(file) = binary::open(bytes) else { return Ok(None) };
    if file.exists("EncryptedPackage") {
        return Err(Error::encrypted());
    }
    let streams = [
        ("WordDocument", Format::Doc),
        ("Workbook", Format::Xls),
        ("Book", Format::Xls),
        ("PowerPoint Document", Format::Ppt),
        ("__properties_version1.0", Format::Msg),
    ];
    Ok(streams.into_iter().find(|(name, _)| file.exists(name)).map(|(_, format)| format))
}
