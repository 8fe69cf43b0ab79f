//! A file or a download, opened and told apart.

use std::fs::File;
use std::io::{self, Cursor, Read, Seek, SeekFrom};

use porchlight_convert::{Format, Request, Selection, is_document};
use porchlight_sandbox::{Error as Refusal, Place, Stat};

use crate::text::{Storage, not_text};
use crate::web::{RangeStatus, Response};
use crate::{Code, Error, Result, words};

/// Enough to tell a format and, nearly always, an encoding.
const HEAD_BYTES: u64 = 32 << 10;

pub(crate) enum Data {
    File(File),
    Memory(Cursor<Vec<u8>>),
}

impl From<Vec<u8>> for Data {
    fn from(bytes: Vec<u8>) -> Self {
        Self::Memory(Cursor::new(bytes))
    }
}

impl Read for Data {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        match self {
            Self::File(file) => file.read(buffer),
            Self::Memory(bytes) => bytes.read(buffer),
        }
    }
}

impl Data {
    pub fn at(&mut self, offset: u64) -> io::Result<&mut Self> {
        match self {
            Self::File(file) => file.seek(SeekFrom::Start(offset)),
            Self::Memory(bytes) => bytes.seek(SeekFrom::Start(offset)),
        }?;
        Ok(self)
    }

    pub fn slice(&mut self, offset: u64, length: u64) -> io::Result<Vec<u8>> {
        self.at(offset)?.next_bytes(length)
    }

    fn next_bytes(&mut self, length: u64) -> io::Result<Vec<u8>> {
        let mut bytes = Vec::with_capacity(length as usize);
        self.take(length).read_to_end(&mut bytes)?;
        Ok(bytes)
    }
}

#[derive(Clone, Copy)]
pub(crate) enum Nature {
    /// An ordinary read converts it.
    Document,
    Picture,
    Text(Storage),
    Binary,
}

pub(crate) struct Opened {
    /// The real path, or the final URL.
    pub name: String,
    pub data: Data,
    pub len: u64,
    /// The first bytes: all of them, for most files.
    pub head: Vec<u8>,
    pub nature: Nature,
    /// How it reads as text, if it does. RTF and mail do, though they are documents.
    pub storage: Option<Storage>,
    extension: String,
    /// `None` for a download.
    pub stat: Option<Stat>,
    pub web: Option<Response>,
}

impl Opened {
    pub fn file(place: &Place) -> Result<Self> {
        Self::file_named(place, &place.extension())
    }

    /// For a file that is kept under a name other than its own.
    pub fn file_named(place: &Place, extension: &str) -> Result<Self> {
        let (file, stat) = place.open()?;
        let opened = Self::new(
            place.path().to_string_lossy().into_owned(),
            extension,
            Data::File(file),
            stat.len,
            None,
        )?;
        Ok(Self { stat: Some(stat), ..opened })
    }

    pub fn download(response: Response, body: Vec<u8>) -> Result<Self> {
        let extension = std::path::Path::new(response.url.path())
            .extension()
            .unwrap_or_default()
            .to_string_lossy()
            .to_lowercase();
        let len = body.len() as u64;
        Self::new(response.url.to_string(), &extension, body.into(), len, Some(response))
    }

    fn new(name: String, extension: &str, mut data: Data, len: u64, web: Option<Response>) -> Result<Self> {
        let head = data.next_bytes(len.min(HEAD_BYTES)).map_err(|error| Refusal::io(name.as_ref(), error))?;
        let declared = web
            .as_ref()
            .and_then(Response::charset)
            .and_then(|label| encoding_rs::Encoding::for_label_no_replacement(label.as_bytes()));
        let storage = Storage::of(&head, len <= HEAD_BYTES).map(|found| match declared {
            Some(encoding) if found.mark == 0 => Storage { encoding, mark: 0 },
            _ => found,
        });
        let nature = match storage {
            _ if is_document(&head[..head.len().min(8192)], extension) => Nature::Document,
            Some(storage) => Nature::Text(storage),
            None if infer::is_image(&head) => Nature::Picture,
            None => Nature::Binary,
        };
        Ok(Self { name, data, len, head, nature, storage, extension: extension.to_owned(), stat: None, web })
    }

    pub fn mime(&self) -> String {
        let by_name = mime_guess::from_ext(&self.extension).first_raw();
        let is_texty = |mime: &&str| {
            ["text/", "message/", "json", "xml", "javascript", "rtf", "yaml", "toml"]
                .iter()
                .any(|part| mime.contains(part))
        };
        let found = match self.nature {
            _ if self.web.is_some() => self.web.as_ref().and_then(Response::mime),
            Nature::Text(_) => by_name.filter(is_texty).or(Some("text/plain")),
            // Every Office file is a zip or a compound file, which says less than its name does.
            Nature::Document if !self.head.starts_with(b"%PDF") => by_name,
            _ => None,
        };
        found
            .or_else(|| infer::get(&self.head).map(|kind| kind.mime_type()))
            .or(by_name)
            .unwrap_or("application/octet-stream")
            .to_owned()
    }

    /// A server sent just the range that was asked for.
    pub fn is_part(&self) -> bool {
        self.web.as_ref().is_some_and(|web| web.range == Some(RangeStatus::Native))
    }

    /// The format that its media type or its name claims.
    pub fn hint(&self) -> Option<Format> {
        self.web
            .as_ref()
            .and_then(Response::mime)
            .and_then(Format::from_mime)
            .or_else(|| Format::from_extension(&self.extension))
    }

    /// A document, or text such as CSV or HTML that is converted on request.
    pub fn is_convertible(&self) -> bool {
        matches!(self.nature, Nature::Document)
            || self.hint().is_some()
            || (self.storage.is_some() && infer::text::is_html(&self.head))
    }

    pub fn request(&self, selection: Selection) -> Request {
        let web = self.web.as_ref();
        let (charset, url) =
            (web.and_then(Response::charset).map(str::to_owned), web.map(|web| web.url.to_string()));
        Request { hint: self.hint(), charset, url, password: None, selection }
    }

    pub fn error(&self, error: io::Error) -> Error {
        error.downcast().unwrap_or_else(|error| {
            Error::from(Refusal::io(self.name.as_ref(), error)).during(Code::ReadFailed)
        })
    }

    /// All of it from the start, unless it is over the `limit` for `doing`.
    pub fn whole(&mut self, limit: u64, doing: &str) -> Result<impl Read> {
        if self.len > limit {
            let (name, size, limit) = (&self.name, words::size(self.len), words::size(limit));
            return Err(Error::new(
                Code::LimitExceeded,
                format!(
                    "{name} is {size}, and the limit for {doing} is {limit}. Use a smaller file, or part of this one."
                ),
            ));
        }
        let name = &self.name;
        Ok(self.data.at(0).map_err(|error| Refusal::io(name.as_ref(), error))?.take(self.len))
    }

    pub fn bytes(&mut self, limit: u64, doing: &str) -> Result<Vec<u8>> {
        let mut bytes = Vec::with_capacity(self.len.min(limit) as usize);
        let read = self.whole(limit, doing)?.read_to_end(&mut bytes);
        read.map(|_| bytes).map_err(|error| self.error(error))
    }

    pub fn text(&mut self, limit: u64) -> Result<String> {
        let guessed = self.storage.ok_or_else(|| not_text(&self.name))?;
        let bytes = self.bytes(limit, "reading whole")?;
        Ok(guessed.for_stretch(&bytes).encoding.decode(&bytes).0.into_owned())
    }
}
