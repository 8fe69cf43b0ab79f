//! Internet mail, as saved in `.eml` files.

use std::borrow::Cow;

use mail_parser::decoders::base64::base64_decode;
use mail_parser::decoders::quoted_printable::quoted_printable_decode;
use mail_parser::{
    Address, Encoding as Transfer, Encoding, HeaderName, Message, MessageParser, MessagePart, MimeHeaders,
    PartType,
};

use super::{Attachment, Content, MAX_DEPTH, Mail, person};
use crate::markdown::Block;
use crate::{html, text};

/// Shifts ISO-2022-JP, whose bytes would otherwise pass for ASCII, into Japanese.
const ESCAPE: u8 = 0x1B;

pub(super) fn read(bytes: &[u8]) -> Option<Mail> {
    let bytes = bytes.strip_prefix(b"\xEF\xBB\xBF").unwrap_or(bytes);
    // Old Macs end lines with a carriage return alone.
    let mut bytes = Cow::Borrowed(bytes);
    if !bytes.contains(&b'\n') {
        bytes.to_mut().iter_mut().filter(|byte| **byte == b'\r').for_each(|byte| *byte = b'\n');
    }
    Some(mail(&MessageParser::default().parse(&*bytes)?, 0))
}

fn mail(message: &Message, depth: u8) -> Mail {
    let header_text = header_text(message, message.root_part());
    let reparsed = MessageParser::default().parse_headers(header_text.as_bytes());
    let head = reparsed.as_ref().unwrap_or(message);

    let date = head
        .date()
        .map(|date| date.to_rfc822())
        .or_else(|| head.header_raw(HeaderName::Date).map(String::from));
    let body = message.html_bodies().flat_map(|part| match &part.body {
        PartType::Html(html) => {
            html::mail_blocks(&undeclared(message, part).unwrap_or_else(|| html.to_string()))
        }
        PartType::Text(text) => {
            Block::paragraphs(&undeclared(message, part).unwrap_or_else(|| text.to_string()))
        }
        _ => Vec::new(),
    });
    Mail {
        subject: head.subject().unwrap_or_default().to_owned(),
        headers: vec![
            ("From", people(head.from())),
            ("To", people(head.to())),
            ("Cc", people(head.cc())),
            ("Bcc", people(head.bcc())),
            ("Date", date.unwrap_or_default()),
        ],
        body: body.collect(),
        attachments: message.attachments().map(|part| attachment(message, part, depth)).collect(),
        damaged: message.parts.iter().any(|part| part.is_encoding_problem) || lacks_last_boundary(message),
    }
}

/// Old mail programs write headers in a local code page without saying so.
fn header_text<'a>(message: &'a Message, part: &MessagePart) -> Cow<'a, str> {
    let bytes = raw(message, part.offset_header, part.offset_body);
    let is_legacy = str::from_utf8(bytes).is_err() || bytes.contains(&ESCAPE);
    text::decode(bytes, declared(part).filter(|_| is_legacy))
}

fn attachment(message: &Message, part: &MessagePart, depth: u8) -> Attachment {
    let content = match &part.body {
        PartType::Message(inner) if depth < MAX_DEPTH => Content::Mail(Box::new(mail(inner, depth + 1))),
        _ => Content::Bytes(
            undeclared(message, part).map_or_else(|| part.contents().to_vec(), String::into_bytes),
        ),
    };
    let header_text = header_text(message, part);
    let reparsed = MessageParser::default().parse_headers(header_text.as_bytes());
    let name = reparsed
        .as_ref()
        .and_then(MimeHeaders::attachment_name)
        .or(part.attachment_name())
        .or_else(|| part.message()?.subject())
        .unwrap_or("unnamed");
    let mime =
        part.content_type().map(|mime| format!("{}/{}", mime.ctype(), mime.subtype().unwrap_or_default()));
    let sent = raw(message, part.offset_body, part.offset_end);
    let original = match (&part.body, part.encoding) {
        (PartType::Binary(_) | PartType::InlineBinary(_), _) => None,
        (_, Transfer::Base64) => base64_decode(sent),
        (_, Transfer::QuotedPrintable) => quoted_printable_decode(sent),
        (_, Transfer::None) => Some(sent.to_vec()),
    };
    Attachment { name: name.to_owned(), mime: mime.unwrap_or_default(), content, original }
}

/// A text part decoded afresh, if the parser garbled it because its character set is missing or false.
fn undeclared(message: &Message, part: &MessagePart) -> Option<String> {
    let claims_ascii = charset(part).is_some_and(is_ascii);
    part.text_contents()
        .filter(|text| text.contains(char::REPLACEMENT_CHARACTER) || claims_ascii && !text.is_ascii())?;
    let encoded = raw(message, part.offset_body, part.offset_end);
    let bytes = match part.encoding {
        Encoding::None => encoded.to_vec(),
        Encoding::QuotedPrintable => {
            mail_parser::decoders::quoted_printable::quoted_printable_decode(encoded)?
        }
        Encoding::Base64 => mail_parser::decoders::base64::base64_decode(encoded)?,
    };
    Some(text::decode(&bytes, declared(part)).into_owned())
}

/// The legacy code page that a part names. UTF-8 and ASCII are often claimed falsely, so they do not count.
fn declared(part: &MessagePart) -> Option<&'static encoding_rs::Encoding> {
    let label = charset(part)?;
    text::named(label).filter(|encoding| encoding.output_encoding() != encoding_rs::UTF_8 && !is_ascii(label))
}

fn charset<'a>(part: &'a MessagePart) -> Option<&'a str> {
    part.content_type()?.attribute("charset")
}

fn is_ascii(charset: &str) -> bool {
    charset.to_ascii_lowercase().contains("ascii")
}

fn raw<'a>(message: &'a Message, start: u32, end: u32) -> &'a [u8] {
    message.raw_message.get(start as usize..end as usize).unwrap_or_default()
}

fn lacks_last_boundary(message: &Message) -> bool {
    let boundary = message.content_type().and_then(|mime| mime.attribute("boundary"));
    boundary.is_some_and(|boundary| {
        memchr::memmem::rfind(&message.raw_message, format!("--{boundary}--").as_bytes()).is_none()
    })
}

fn people(addresses: Option<&Address>) -> String {
    let all = addresses.into_iter().flat_map(Address::iter);
    all.map(|one| person(one.name().unwrap_or_default(), one.address().unwrap_or_default()))
        .collect::<Vec<_>>()
        .join(", ")
}
