//! Mail: who wrote to whom, the body, and each attachment converted in turn.

mod eml;
mod msg;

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
}

enum Content {
    Bytes(Vec<u8>),
    Mail(Box<Mail>),
}

pub fn write(bytes: &[u8], format: Format, depth: u8, out: &mut Writer) -> Result<(), Error> {
    let mail = if format == Format::Msg { msg::read(bytes) } else { eml::read(bytes) };
    write_mail(&mail.ok_or_else(|| Error::damaged(format))?, depth, out);
    Ok(())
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
