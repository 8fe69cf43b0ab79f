use std::fmt::{self, Display};

use porchlight_api::Problem;
use porchlight_convert::ErrorKind;
use porchlight_sandbox::Error as Refusal;

pub type Result<T> = std::result::Result<T, Error>;

macro_rules! codes {
    ($($variant:ident = $wire:literal,)*) => {
        /// Stable on the wire: programs branch on these.
        #[derive(Clone, Copy, Debug, PartialEq, Eq)]
        pub enum Code { $($variant,)* }

        impl Code {
            pub fn as_str(self) -> &'static str {
                match self { $(Self::$variant => $wire,)* }
            }
        }
    };
}

codes! {
    InvalidParameter = "ERR_INVALID_PARAMETER",
    UnsupportedOperation = "ERR_UNSUPPORTED_OPERATION",
    NotImplemented = "ERR_NOT_IMPLEMENTED",
    LimitExceeded = "ERR_RESOURCE_LIMIT_EXCEEDED",
    ArchiveExists = "ERR_RESOURCE_ALREADY_EXISTS",
    Internal = "ERR_INTERNAL",
    Failed = "ERR_OPERATION_FAILED",
    TimedOut = "ERR_OPERATION_TIMEOUT",
    Cancelled = "ERR_CANCELLED",
    Paused = "ERR_PAUSED",
    NotApproved = "ERR_NOT_APPROVED",
    SettingsDamaged = "ERR_SETTINGS_DAMAGED",
    DatabaseDamaged = "ERR_DATABASE_DAMAGED",
    NewerData = "ERR_NEWER_DATA",
    FolderTooBroad = "ERR_FOLDER_TOO_BROAD",
    NoKeyring = "ERR_NO_KEYRING",
    AccessDenied = "ERR_FS_ACCESS_DENIED",
    PermissionDenied = "ERR_FS_PERMISSION_DENIED",
    Unavailable = "ERR_FS_UNAVAILABLE",
    NotDownloaded = "ERR_FS_NOT_DOWNLOADED",
    Busy = "ERR_FS_BUSY",
    NotFound = "ERR_FS_NOT_FOUND",
    InvalidPath = "ERR_FS_INVALID_PATH",
    IsFile = "ERR_FS_PATH_IS_FILE",
    IsFolder = "ERR_FS_PATH_IS_DIR",
    AlreadyExists = "ERR_FS_ALREADY_EXISTS",
    DestinationExists = "ERR_FS_DESTINATION_EXISTS",
    CopyTargetIsFolder = "ERR_FS_COPY_TARGET_IS_DIR",
    MoveTargetIsFolder = "ERR_FS_MOVE_TARGET_IS_DIR",
    MoveTargetIsFile = "ERR_FS_MOVE_TARGET_IS_FILE_SOURCE_IS_DIR",
    CopyFailed = "ERR_FS_COPY_FAILED",
    MoveFailed = "ERR_FS_MOVE_FAILED",
    FolderNotEmpty = "ERR_FS_DIR_NOT_EMPTY",
    ReadFailed = "ERR_FS_READ_FAILED",
    WriteFailed = "ERR_FS_WRITE_FAILED",
    DeleteFailed = "ERR_FS_DELETE_FAILED",
    TouchFailed = "ERR_FS_TOUCH_FAILED",
    FolderCreateFailed = "ERR_FS_DIR_CREATE_FAILED",
    ListFailed = "ERR_FS_DIR_LIST_FAILED",
    InvalidBase64 = "ERR_INVALID_BASE64",
    InvalidEncoding = "ERR_INVALID_ENCODING",
    ChecksumFailed = "ERR_CHECKSUM_FAILED",
    UnsupportedType = "ERR_UNSUPPORTED_MIME_TYPE",
    NoMatch = "ERR_NO_MATCH",
    SeveralMatches = "ERR_SEVERAL_MATCHES",
    CannotUndo = "ERR_CANNOT_UNDO",
    WebRefused = "ERR_ACCESS_DENIED",
    InvalidUrl = "ERR_HTTP_INVALID_URL",
    HttpTimeout = "ERR_HTTP_TIMEOUT",
    HttpFailed = "ERR_HTTP_REQUEST_FAILED",
    HttpStatus = "ERR_HTTP_STATUS_ERROR",
    HttpEmpty = "ERR_HTTP_EMPTY_RESPONSE",
    NoContent = "ERR_MARKDOWN_CONTENT_EXTRACTION_FAILED",
    ConversionFailed = "ERR_MARKDOWN_CONVERSION_FAILED",
    DocumentEncrypted = "ERR_MARKDOWN_CONVERSION_FAILED",
    DocumentLocked = "ERR_DOCUMENT_LOCKED",
    ArchiveNoSources = "ERR_ARCHIVE_NO_SOURCES",
    ArchiveFormat = "ERR_ARCHIVE_FORMAT_NOT_SUPPORTED",
    ArchiveCreationFailed = "ERR_ARCHIVE_CREATION_FAILED",
    ArchiveExtractionFailed = "ERR_ARCHIVE_EXTRACTION_FAILED",
}

#[derive(Clone, Debug)]
pub struct Error {
    pub code: Code,
    /// The cause, then what to do next.
    pub message: String,
    /// Text from a file that helps the assistant. Kept apart because activity holds no contents.
    pub excerpt: Option<String>,
    /// Set when Porchlight or the person said no: why, as the person is told it.
    pub refusal: Option<&'static str>,
    pub http_status: Option<u16>,
}

impl Error {
    pub fn new(code: Code, message: impl Into<String>) -> Self {
        /// A message may quote an argument of any length. Its two ends hold the cause and the next step.
        const END_BYTES: usize = 2000;
        let mut message: String = message.into();
        if message.len() > 2 * END_BYTES {
            let middle =
                message.floor_char_boundary(END_BYTES)..message.ceil_char_boundary(message.len() - END_BYTES);
            message.replace_range(middle, "…");
        }
        Self { code, message, excerpt: None, refusal: None, http_status: None }
    }

    pub fn invalid(message: impl Into<String>) -> Self {
        Self::new(Code::InvalidParameter, message)
    }

    pub fn internal(cause: impl Display) -> Self {
        Self::new(
            Code::Internal,
            format!("Porchlight hit a fault of its own: {cause}. Try again, or try another way."),
        )
    }

    pub(crate) fn refused(code: Code, message: impl Into<String>, why: &'static str) -> Self {
        Self { refusal: Some(why), ..Self::new(code, message) }
    }

    pub(crate) fn with_excerpt(self, excerpt: Option<String>) -> Self {
        Self { excerpt, ..self }
    }

    /// Gives a failure with no closer code the code of the step it happened in.
    pub(crate) fn during(self, code: Code) -> Self {
        if self.code == Code::Failed { Self { code, ..self } } else { self }
    }

    /// Whether it ends the whole call, and not just one item of a batch.
    pub fn stops_the_call(&self) -> bool {
        matches!(self.code, Code::Cancelled | Code::Paused | Code::NotApproved)
    }
}

impl Display for Error {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.write_str(&self.message)?;
        self.excerpt.iter().try_for_each(|excerpt| write!(formatter, "\n{excerpt}"))
    }
}

impl std::error::Error for Error {}

impl From<Refusal> for Error {
    fn from(error: Refusal) -> Self {
        let denied = |why| (Code::AccessDenied, Some(why));
        let (code, refusal) = match &error {
            Refusal::Outside { .. } => denied("It is outside the folders you share."),
            Refusal::NothingShared => denied("You have not shared a folder yet."),
            Refusal::Hidden { .. } => {
                denied("A privacy rule hides it. You can change the rules on the Folders page.")
            }
            Refusal::HoldsHidden(_) => denied("It holds files that a privacy rule hides."),
            Refusal::ReadOnly(_) => denied("You set that folder to look only."),
            Refusal::Protected(_) => {
                denied("Assistants may never change files that start programs or grant access.")
            }
            Refusal::SharedFolder(_) => denied("A shared folder itself cannot be moved or deleted."),
            Refusal::Redirected(_) => denied("The shared folder has become a link. Share it again."),
            Refusal::NowALink(_) | Refusal::Ambiguous { .. } | Refusal::InvalidPath { .. } => {
                (Code::InvalidPath, None)
            }
            Refusal::InvalidPattern { .. } => (Code::InvalidParameter, None),
            Refusal::Unavailable(_) => (Code::Unavailable, None),
            Refusal::NotFound(_) => (Code::NotFound, None),
            Refusal::Exists(_) => (Code::DestinationExists, None),
            Refusal::NotAFolder(_) => (Code::IsFile, None),
            Refusal::IsAFolder(_) => (Code::IsFolder, None),
            Refusal::Special(_) => (Code::UnsupportedType, None),
            Refusal::OnlineOnly(_) => (Code::NotDownloaded, None),
            Refusal::BlockedByMacos(_) | Refusal::Denied(_) => (Code::PermissionDenied, None),
            Refusal::Busy(_) | Refusal::Displaced(_) => (Code::Busy, None),
            Refusal::OtherDisk(_) | Refusal::DiskFull(_) | Refusal::Io { .. } => (Code::Failed, None),
        };
        Self { refusal, ..Self::new(code, error.to_string()) }
    }
}

impl From<porchlight_store::Error> for Error {
    fn from(error: porchlight_store::Error) -> Self {
        let code = match error {
            porchlight_store::Error::DamagedSettings { .. } => Code::SettingsDamaged,
            porchlight_store::Error::Newer(_) => Code::NewerData,
            _ if error.is_busy() => Code::Busy,
            _ if error.is_damage() => Code::DatabaseDamaged,
            _ => Code::Failed,
        };
        Self::new(code, error.to_string())
    }
}

impl From<porchlight_convert::Error> for Error {
    fn from(error: porchlight_convert::Error) -> Self {
        let code = match error.kind {
            ErrorKind::Encrypted => Code::DocumentEncrypted,
            ErrorKind::Locked => Code::DocumentLocked,
            ErrorKind::TooLarge => Code::LimitExceeded,
            ErrorKind::BadSelection => Code::InvalidParameter,
            ErrorKind::NoContent => Code::NoContent,
            ErrorKind::Unsupported => Code::UnsupportedType,
            _ => Code::ConversionFailed,
        };
        Self::new(code, error.message)
    }
}

impl From<porchlight_office::Error> for Error {
    fn from(error: porchlight_office::Error) -> Self {
        use porchlight_office::ErrorKind;
        let code = match error.kind {
            ErrorKind::NoMatch => Code::NoMatch,
            ErrorKind::SeveralMatches => Code::SeveralMatches,
            ErrorKind::Invalid => Code::InvalidParameter,
            ErrorKind::Unsupported => Code::UnsupportedType,
            ErrorKind::Damaged => Code::ConversionFailed,
            ErrorKind::TooLarge => Code::LimitExceeded,
        };
        Self::new(code, error.message).with_excerpt(error.excerpt)
    }
}

impl From<Error> for Problem {
    fn from(error: Error) -> Self {
        Self::new(error.code.as_str(), error.message)
    }
}

/// Names a failure in reading or writing what is at a place.
pub(crate) trait Using<T> {
    fn using(self, place: &porchlight_sandbox::Place) -> Result<T>;
}

impl<T> Using<T> for std::io::Result<T> {
    /// One of our own errors that had to pass through a `Read` or `Write` comes out as it went in.
    fn using(self, place: &porchlight_sandbox::Place) -> Result<T> {
        self.map_err(|error| error.downcast().unwrap_or_else(|error| place.error(error).into()))
    }
}
