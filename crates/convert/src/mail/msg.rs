//! Outlook's `.msg` files: a folder of properties, each in a stream named after its id. See [MS-OXMSG].

use encoding_rs::Encoding;

use super::{Attachment, Content, MAX_DEPTH, Mail, person};
use crate::binary::{self, Compound, u16_at, u32_at};
use crate::markdown::Block;
use crate::{error, html, office, text};

const SUBJECT: u16 = 0x0037;
const SENT_AT: u16 = 0x0039;
const RECIPIENT_KIND: u16 = 0x0C15;
const SENDER_NAME: u16 = 0x0C1A;
const SENDER_ADDRESSES: [u16; 4] = [0x5D01, 0x5D02, 0x0C1F, 0x0065];
const DELIVERED_AT: u16 = 0x0E06;
const PLAIN_BODY: u16 = 0x1000;
const RTF_BODY: u16 = 0x1009;
const HTML_BODY: u16 = 0x1013;
const DISPLAY_NAME: u16 = 0x3001;
const RECIPIENT_ADDRESSES: [u16; 2] = [0x39FE, 0x3003];
const ATTACHED_DATA: u16 = 0x3701;
const ATTACHED_NAMES: [u16; 3] = [0x3707, 0x3704, DISPLAY_NAME];
const ATTACHED_MIME: u16 = 0x370E;
const HTML_CODE_PAGE: u16 = 0x3FDE;
const TEXT_CODE_PAGE: u16 = 0x3FFD;

const SECONDS_FROM_1601_TO_1970: i64 = 11_644_473_600;

pub(super) fn read(bytes: &[u8]) -> Option<Mail> {
    Some(Reader { file: binary::open(bytes)?, encoding: None, damaged: false }.mail("", 0))
}

struct Reader<'a> {
    file: Compound<'a>,
    /// The code page of properties that are not in Unicode.
    encoding: Option<&'static Encoding>,
    damaged: bool,
}

impl Reader<'_> {
    fn mail(&mut self, folder: &str, depth: u8) -> Mail {
        self.encoding = self.code_page(folder, TEXT_CODE_PAGE);
        let mut recipients: [Vec<String>; 3] = Default::default();
        for recipient in self.folders(folder, "__recip") {
            let kind = self.number(&recipient, RECIPIENT_KIND).unwrap_or(1) & 3;
            recipients[kind.max(1) as usize - 1].push(self.person(
                &recipient,
                DISPLAY_NAME,
                &RECIPIENT_ADDRESSES,
            ));
        }
        let [to, cc, bcc] = recipients.map(|people| people.join(", "));
        let date = self.number(folder, SENT_AT).or_else(|| self.number(folder, DELIVERED_AT)).map(|ticks| {
            mail_parser::DateTime::from_timestamp((ticks / 10_000_000) as i64 - SECONDS_FROM_1601_TO_1970)
                .to_rfc822()
        });
        let from = self.person(folder, SENDER_NAME, &SENDER_ADDRESSES);
        Mail {
            subject: self.text(folder, SUBJECT).unwrap_or_default(),
            headers: vec![
                ("From", from),
                ("To", to),
                ("Cc", cc),
                ("Bcc", bcc),
                ("Date", date.unwrap_or_default()),
            ],
            body: self.body(folder).unwrap_or_default(),
            attachments: self
                .folders(folder, "__attach")
                .iter()
                .map(|path| self.attachment(path, depth))
                .collect(),
            damaged: self.damaged,
        }
    }

    /// The richest of the bodies stored. RTF is worth reading only for its tables, or when it is alone.
    fn body(&mut self, folder: &str) -> Option<Vec<Block>> {
        let html_encoding = self.code_page(folder, HTML_CODE_PAGE);
        let stored_html =
            self.bytes(folder, HTML_BODY, "0102").map(|html| text::decode(&html, html_encoding).into_owned());
        if let Some(html) = stored_html.or_else(|| self.text(folder, HTML_BODY)) {
            return Some(html::mail_blocks(&html));
        }
        let plain = self.text(folder, PLAIN_BODY);
        let rtf = self.bytes(folder, RTF_BODY, "0102").and_then(|packed| unpack_rtf(&packed));
        let rtf = rtf.filter(|rtf| plain.is_none() || memchr::memmem::find(rtf, b"\\trowd").is_some());
        let blocks = rtf.and_then(|rtf| office::rtf_blocks(&rtf));
        blocks.or_else(|| Some(Block::paragraphs(&plain?)))
    }

    fn attachment(&mut self, folder: &str, depth: u8) -> Attachment {
        let name =
            ATTACHED_NAMES.iter().find_map(|id| self.text(folder, *id)).unwrap_or_else(|| "unnamed".into());
        let mime = self.text(folder, ATTACHED_MIME).unwrap_or_default();
        let inner = path(folder, ATTACHED_DATA, "000D");
        let content = match self.file.is_storage(&inner) && depth < MAX_DEPTH {
            true => Content::Mail(Box::new(self.mail(&inner, depth + 1))),
            false => Content::Bytes(self.bytes(folder, ATTACHED_DATA, "0102").unwrap_or_default()),
        };
        Attachment { name, mime, content, original: None }
    }

    /// Exchange's internal addresses mean nothing to a reader, so only one with an @ is shown.
    fn person(&mut self, folder: &str, name: u16, addresses: &[u16]) -> String {
        let address =
            addresses.iter().filter_map(|id| self.text(folder, *id)).find(|address| address.contains('@'));
        person(&self.text(folder, name).unwrap_or_default(), &address.unwrap_or_default())
    }

    fn folders(&self, folder: &str, prefix: &str) -> Vec<String> {
        let entries = self.file.read_storage(format!("{folder}/")).into_iter().flatten();
        entries
            .filter(|entry| entry.name().starts_with(prefix))
            .map(|entry| format!("{folder}/{}", entry.name()))
            .collect()
    }

    fn text(&mut self, folder: &str, id: u16) -> Option<String> {
        let text = match self.bytes(folder, id, "001F") {
            Some(wide) => binary::utf16(&wide),
            None => text::decode(&self.bytes(folder, id, "001E")?, self.encoding).into_owned(),
        };
        Some(text.trim_end_matches('\0').to_owned()).filter(|text| !text.trim().is_empty())
    }

    fn bytes(&mut self, folder: &str, id: u16, kind: &str) -> Option<Vec<u8>> {
        let path = path(folder, id, kind);
        let bytes = binary::stream(&mut self.file, &path);
        self.damaged |= bytes.is_none() && self.file.is_stream(&path);
        bytes
    }

    /// Numbers and times share one stream of 16-byte entries, after a header of 8, 24 or 32 bytes.
    fn number(&mut self, folder: &str, id: u16) -> Option<u64> {
        let stream = binary::stream(&mut self.file, &format!("{folder}/__properties_version1.0"))?;
        let entry = stream.rchunks_exact(16).find(|entry| u16_at(entry, 2) == Some(id))?;
        Some(u64::from(u32_at(entry, 12)?) << 32 | u64::from(u32_at(entry, 8)?))
    }

    fn code_page(&mut self, folder: &str, id: u16) -> Option<&'static Encoding> {
        codepage::to_encoding_no_replacement(self.number(folder, id)? as u16)
    }
}

fn unpack_rtf(packed: &[u8]) -> Option<Vec<u8>> {
    // Writers misstate the length of a body stored as it is, which `compressed_rtf` would trust.
    if packed.get(8..12)? == b"MELA" {
        return packed.get(16..).map(Vec::from);
    }
    let rtf = error::survive(|| compressed_rtf::decompress_rtf(packed))?.ok()?;
    Some(encoding_rs::mem::encode_latin1_lossy(&rtf).into_owned())
}

fn path(folder: &str, id: u16, kind: &str) -> String {
    format!("{folder}/__substg1.0_{id:04X}{kind}")
}
