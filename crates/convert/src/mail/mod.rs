//! Mail: who wrote to whom, the body, and each attachment converted in turn.

mod eml;
mod msg;

use std::collections::HashSet;

use crate::markdown::{Block, Writer, inline};
use crate::{Error, Format, Request, convert_nested, text};

/// How many mails deep attachments are still converted.
const MAX_DEPTH: u8 = 4;
/// Attachments are only listed once a mail has come to this much Markdown.
const MAX_BYTES: u64 = 32 << 20;

/// Texts are plain.
#[derive(Default)]
struct Mail {
    subject: String,
    /// Such as "From" and "Date", in the order shown.
    headers: Vec<(&'static str, String)>,
    body: Vec<Block>,
    attachments: Vec<Attachment>,
    damaged: bool,
}

struct Attachment {
    name: String,
    mime: String,
    content: Content,
    /// The file as it was attached, where `content` is a text in another encoding or a mail that has been read.
    original: Option<Vec<u8>>,
}

enum Content {
    Bytes(Vec<u8>),
    Mail(Box<Mail>),
}

pub fn write(bytes: &[u8], format: Format, depth: u8, out: &mut Writer) -> Result<(), Error> {
    write_mail(&read(bytes, format)?, depth, out);
    Ok(())
}

fn read(bytes: &[u8], format: Format) -> Result<Mail, Error> {
    if format == Format::Msg { msg::read(bytes) } else { eml::read(bytes) }
        .ok_or_else(|| Error::damaged(format))
}

/// The files attached to a mail, each under a name of its own that leads to no other folder.
/// A mail inside one of Outlook's is no file, so it is a folder of its own attachments.
pub fn attachments(bytes: &[u8]) -> Result<Vec<(String, Vec<u8>)>, Error> {
    let format = if crate::format::detect(bytes, Some(Format::Eml))? == Format::Msg {
        Format::Msg
    } else {
        Format::Eml
    };
    let mail = read(bytes, format)?;
    if mail.damaged {
        return Err(Error::damaged(format));
    }
    Ok(files_of(mail))
}

fn files_of(mail: Mail) -> Vec<(String, Vec<u8>)> {
    let (mut files, mut taken) = (Vec::new(), HashSet::new());
    for Attachment { name, content, original, .. } in mail.attachments {
        let name = name.replace(|c: char| c.is_control() || r#"/\:*?"<>|"#.contains(c), "_");
        let name =
            Some(name.trim().trim_end_matches('.')).filter(|name| !name.is_empty()).unwrap_or("unnamed");
        let is_mail = matches!(content, Content::Mail(_))
            && original.is_some()
            && !name.to_lowercase().ends_with(".eml");
        let name = if is_mail { format!("{name}.eml") } else { name.to_owned() };
        let (stem, extension) = name.split_at(name.rfind('.').unwrap_or(name.len()));
        let mut names =
            (1..).map(|copy| if copy == 1 { name.clone() } else { format!("{stem} ({copy}){extension}") });
        let name = names.find(|name| taken.insert(name.to_lowercase())).unwrap_or_default();
        match (original, content) {
            (Some(bytes), _) | (None, Content::Bytes(bytes)) => files.push((name, bytes)),
            (None, Content::Mail(inner)) => files
                .extend(files_of(*inner).into_iter().map(|(own, bytes)| (format!("{name}/{own}"), bytes))),
        }
    }
    files
}

fn write_mail(mail: &Mail, depth: u8, out: &mut Writer) {
    if mail.damaged {
        out.blocks(&[Block::possibly_incomplete()]);
    }
    let listed = mail.attachments.iter().map(|attachment| match &attachment.content {
        Content::Bytes(bytes) => format!("{} ({} KB)", attachment.name, bytes.len().div_ceil(1000)),
        Content::Mail(_) => attachment.name.clone(),
    });
    let attachments = ("Attachments", listed.collect::<Vec<_>>().join(", "));
    let headers = mail.headers.iter().chain([&attachments]).filter(|(_, value)| !value.trim().is_empty());
    let mut blocks = vec![Block::Heading(1, inline::text(&mail.subject).into_owned())];
    blocks
        .extend(headers.map(|(name, value)| Block::bullet(&format!("{name}: {}", inline::one_line(value)))));
    out.blocks(&blocks);
    out.blocks(&mail.body);
    for attachment in mail.attachments.iter().filter(|attachment| !is_picture(attachment)) {
        out.blocks(&[Block::Heading(2, format!("Attachment: {}", inline::text(&attachment.name)))]);
        match &attachment.content {
            _ if depth >= MAX_DEPTH || out.written() > MAX_BYTES => {
                out.note("This attachment was left out, as the mail holds too much. Save it and read it separately.");
            }
            Content::Mail(mail) => write_mail(mail, depth + 1, out),
            Content::Bytes(bytes) => write_attachment(attachment, bytes, depth + 1, out),
        }
    }
}

fn write_attachment(attachment: &Attachment, bytes: &[u8], depth: u8, out: &mut Writer) {
    let extension = attachment.name.rsplit('.').next().unwrap_or_default();
    let hint = Format::from_extension(extension).or_else(|| Format::from_mime(&attachment.mime));
    let is_text = attachment.mime.starts_with("text/")
        || ["txt", "md", "ics", "json", "xml", "log"].contains(&extension);
    match convert_nested(bytes, &Request { hint, ..Request::default() }, depth) {
        Ok(converted) => out.embed(&converted),
        Err(_) if hint.is_none() && is_text => {
            out.blocks(&[Block::Code(text::decode(bytes, None).replace("\r\n", "\n"))])
        }
        Err(error) => out.note(format!("This attachment could not be read. {error}")),
    }
}

fn is_picture(attachment: &Attachment) -> bool {
    attachment.mime.starts_with("image/") || image::ImageFormat::from_path(&attachment.name).is_ok()
}

/// "Name (address)", which unlike the usual angle brackets needs no escaping.
fn person(name: &str, address: &str) -> String {
    match (name.trim(), address.trim()) {
        (name, "") => name.to_owned(),
        (name, address) if name.is_empty() || name == address => address.to_owned(),
        (name, address) => format!("{name} ({address})"),
    }
}
