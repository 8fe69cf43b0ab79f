//! A file or a download, opened and told apart.

mod paging;
mod response;

use std::fs::File;
use std::io::{self, Cursor, Read, Seek, SeekFrom};
use std::path::Path;
use std::time::SystemTime;

use porchlight_convert::{Format, Request, Selection, is_document};
use porchlight_sandbox::{Entry, Error as Refusal, Place, Sandbox, Stat};

pub(crate) use paging::Text;
pub use paging::{Budget, Page, Span};
pub use response::{RangeStatus, Response};

use crate::text::Storage;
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

impl From<File> for Data {
    fn from(file: File) -> Self {
        Self::File(file)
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

    /// Its first `len` bytes, which from then on are held in memory.
    pub fn load(&mut self, len: u64) -> io::Result<&[u8]> {
        match self {
            Self::Memory(bytes) => Ok(bytes.get_ref()),
            Self::File(_) => {
                *self = self.slice(0, len)?.into();
                self.load(len)
            }
        }
    }

    fn next_bytes(&mut self, length: u64) -> io::Result<Vec<u8>> {
        let mut bytes = Vec::with_capacity(length as usize);
        self.take(length).read_to_end(&mut bytes)?;
        Ok(bytes)
    }
}

#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Nature {
    /// An ordinary read converts it.
    Document,
    Picture,
    Text,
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
    /// Where it lies, if it is a file of its own.
    place: Option<Place>,
    inside: Option<Origin>,
}

/// What is known of a file that was taken out of an archive or a mail.
struct Origin {
    modified: Option<SystemTime>,
    download_mark: Option<Vec<u8>>,
}

/// Any file that the person names. It need not be shared.
pub(crate) fn persons_place(path: &Path) -> Result<Place> {
    let path = porchlight_sandbox::real_path(path).map_err(|error| Refusal::io(path, error))?;
    Ok(Sandbox::for_owner(path.parent().unwrap_or(&path)).resolve_recorded(&path)?)
}

fn extension_of(name: &str) -> String {
    Path::new(name).extension().unwrap_or_default().to_string_lossy().to_lowercase()
}

impl Opened {
    pub fn file(place: &Place) -> Result<Self> {
        Self::file_named(place, &place.path().to_string_lossy())
    }

    /// For a file that is kept under a name other than its own.
    pub fn file_named(place: &Place, name: &str) -> Result<Self> {
        let (file, stat) = place.open()?;
        let opened = Self::new(name.to_owned(), extension_of(name), Data::File(file), stat.len, None)?;
        Ok(Self { stat: Some(stat), place: Some(place.clone()), ..opened })
    }

    /// Only for its text, in a search of many.
    pub fn listed(entry: &Entry) -> Result<Self> {
        let ((file, stat), path) = (entry.open()?, entry.place.path());
        // `to_str` is several times quicker than the lossy way.
        let name = path.to_str().map_or_else(|| path.to_string_lossy().into_owned(), str::to_owned);
        let opened = Self::new(name, entry.place.extension(), Data::File(file), stat.len, None)?;
        Ok(Self { stat: Some(stat), ..opened })
    }

    /// The contents that a file of this name has or would have.
    pub fn bytes_named(bytes: Vec<u8>, name: &str) -> Result<Self> {
        let len = bytes.len() as u64;
        Self::new(name.to_owned(), extension_of(name), bytes.into(), len, None)
    }

    pub fn download(response: Response, body: Vec<u8>) -> Result<Self> {
        let len = body.len() as u64;
        Self::new(
            response.url.to_string(),
            extension_of(response.url.path()),
            body.into(),
            len,
            Some(response),
        )
    }

    fn new(name: String, extension: String, mut data: Data, len: u64, web: Option<Response>) -> Result<Self> {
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
            _ if is_document(&head[..head.len().min(8192)], &extension) => Nature::Document,
            Some(_) => Nature::Text,
            None if infer::is_image(&head) => Nature::Picture,
            None => Nature::Binary,
        };
        Ok(Self {
            name,
            data,
            len,
            head,
            nature,
            storage,
            extension,
            stat: None,
            web,
            place: None,
            inside: None,
        })
    }

    pub fn taken_out(self, modified: Option<SystemTime>, download_mark: Option<Vec<u8>>) -> Self {
        Self { inside: Some(Origin { modified, download_mark }), ..self }
    }

    pub fn is_taken_out(&self) -> bool {
        self.inside.is_some()
    }

    pub fn modified(&self) -> Option<SystemTime> {
        self.stat.as_ref().map(|stat| stat.modified).or_else(|| self.inside.as_ref()?.modified)
    }

    /// What says that it, or its container, came from the internet.
    pub fn download_mark(&self) -> Option<Vec<u8>> {
        self.place
            .as_ref()
            .and_then(Place::download_mark)
            .or_else(|| self.inside.as_ref()?.download_mark.clone())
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
            Nature::Text => by_name.filter(is_texty).or(Some("text/plain")),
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
        let hint = if self.nature == Nature::Picture { Some(Format::Picture) } else { self.hint() };
        Request { hint, charset, url, selection, ..Request::default() }
    }

    pub fn is_markdown(&self) -> bool {
        matches!(&*self.extension, "md" | "markdown")
    }

    pub fn is_pdf(&self) -> bool {
        self.nature == Nature::Document
            && memchr::memmem::find(&self.head[..self.head.len().min(1024)], b"%PDF-").is_some()
            && !self.head.starts_with(b"PK")
    }

    /// How to read it, if it is a workbook or CSV. With `any_text`, so is text of no known kind.
    pub fn as_cells(&self, any_text: bool) -> Option<Request> {
        let hint = self
            .hint()
            .or((any_text && self.nature == Nature::Text && !self.is_markdown()).then_some(Format::Csv));
        (hint.is_some_and(Format::has_cells) && !self.is_pdf())
            .then(|| Request { hint, ..self.request(Selection::Whole) })
    }

    pub fn error(&self, error: io::Error) -> Error {
        read_failure(&self.name, error)
    }

    /// All of it from the start.
    pub fn whole(&mut self) -> Result<impl Read> {
        let name = &self.name;
        Ok(self.data.at(0).map_err(|error| read_failure(name, error))?.take(self.len))
    }

    /// Reads it into memory and closes the file. On Windows an open file keeps its folder from being moved.
    pub fn let_go(&mut self) -> Result<()> {
        self.place = None;
        self.data.load(self.len).map(drop).map_err(|error| read_failure(&self.name, error))
    }
}

pub(crate) fn read_failure(name: &str, error: io::Error) -> Error {
    error
        .downcast()
        .unwrap_or_else(|error| Error::from(Refusal::io(name.as_ref(), error)).during(Code::ReadFailed))
}

/// Fails if `len` is over the `limit` for `doing`.
pub(crate) fn check_size(name: &str, len: u64, limit: u64, doing: &str) -> Result<()> {
    if len > limit {
        let cause =
            format!("{name} is {}, and the limit for {doing} is {}.", words::size(len), words::size(limit));
        return Err(Error::plain(Code::LimitExceeded, cause, "Use a smaller file, or part of this one."));
    }
    Ok(())
}
