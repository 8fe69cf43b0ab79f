//! The kinds of problem, and what each means to a person.

use serde::{Deserialize, Serialize};

macro_rules! codes {
    ($($variant:ident = $wire:literal,)*) => {
        /// Stable on the wire: programs branch on these.
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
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
    NotCovered = "ERR_NOT_APPROVED",
    SettingsDamaged = "ERR_SETTINGS_DAMAGED",
    DatabaseDamaged = "ERR_DATABASE_DAMAGED",
    NewerData = "ERR_NEWER_DATA",
    FolderTooBroad = "ERR_FOLDER_TOO_BROAD",
    WidensAccess = "ERR_WIDENS_ACCESS",
    StillShared = "ERR_STILL_SHARED",
    Disconnected = "ERR_DISCONNECTED",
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
    ReaderCrashed = "ERR_MARKDOWN_CONVERSION_FAILED",
    OutOfMemory = "ERR_MARKDOWN_CONVERSION_FAILED",
    DocumentEncrypted = "ERR_MARKDOWN_CONVERSION_FAILED",
    DocumentLocked = "ERR_DOCUMENT_LOCKED",
    ArchiveNoSources = "ERR_ARCHIVE_NO_SOURCES",
    ArchiveFormat = "ERR_ARCHIVE_FORMAT_NOT_SUPPORTED",
    ArchiveCreationFailed = "ERR_ARCHIVE_CREATION_FAILED",
    ArchiveExtractionFailed = "ERR_ARCHIVE_EXTRACTION_FAILED",
}

impl Code {
    /// What the person is told of a problem that has no words of its own for them. The assistant's
    /// words name tools and arguments, so they never stand in.
    pub(super) fn in_plain_words(self) -> &'static str {
        use Code::*;
        match self {
            InvalidParameter | UnsupportedOperation | NotImplemented | InvalidBase64 | ChecksumFailed
            | ArchiveNoSources | ArchiveFormat => {
                "The request was incomplete or made no sense. The assistant was told how to correct it."
            }
            InvalidPath => "That name does not lead to a file. The assistant was told why.",
            LimitExceeded => "It is too large to handle in one go. The assistant can try a part at a time.",
            ArchiveExists | AlreadyExists | DestinationExists => {
                "Something of that name is already there, and was left as it is."
            }
            IsFile | MoveTargetIsFile => "A file is there where a folder was expected.",
            IsFolder | CopyTargetIsFolder | MoveTargetIsFolder => {
                "A folder is there where a file was expected."
            }
            FolderNotEmpty => "The folder is not empty, so it was left as it is.",
            NoMatch => "The words that the assistant looked for were not found, so nothing was changed.",
            SeveralMatches => {
                "The words that the assistant looked for were found more than once, so nothing was changed."
            }
            InvalidEncoding => {
                "The file is saved in a way that cannot hold this text, so it was left as it is. Saving it as UTF-8 helps."
            }
            UnsupportedType => "Porchlight cannot do that with this kind of file.",
            NotFound => "It is not there. It may have been moved or deleted.",
            TimedOut => "It took too long and was stopped. Try again.",
            Cancelled => "It was stopped before it had finished.",
            Busy => "Something else was using it. Try again in a moment.",
            InvalidUrl => "That is not a web address that can be read.",
            HttpTimeout => "The website took too long to answer.",
            HttpFailed => "The website could not be reached. Check your internet connection.",
            HttpStatus => {
                "The website turned the request down. You can save the page from your browser instead."
            }
            HttpEmpty | NoContent => {
                "The page has no text that can be read. You can save it from your browser instead."
            }
            ConversionFailed | ReaderCrashed | OutOfMemory | DocumentEncrypted | DocumentLocked => {
                "It could not be read. Open it in the program that made it, and save it again."
            }
            CopyFailed | MoveFailed => "It cannot go there, so it was left where it is.",
            FolderCreateFailed => "The folder could not be made there.",
            ArchiveCreationFailed => "The archive could not be made.",
            ArchiveExtractionFailed => "The archive could not be unpacked.",
            CannotUndo => "That cannot be undone.",
            Paused | NotApproved | NotCovered | Disconnected | AccessDenied | PermissionDenied
            | WebRefused | FolderTooBroad | WidensAccess | StillShared => "That is not allowed.",
            Unavailable | NotDownloaded | ReadFailed | WriteFailed | DeleteFailed | TouchFailed
            | ListFailed | Failed => {
                "It did not work. Check that the disk is connected and has room, then try again."
            }
            Internal | SettingsDamaged | DatabaseDamaged | NewerData | NoKeyring => {
                "Porchlight hit a fault of its own. Try again, or quit Porchlight and open it again."
            }
        }
    }
}
