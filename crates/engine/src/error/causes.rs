//! The other crates' errors, each with its code and its words for the person.

use std::path::Path;

use porchlight_api::Remedy;
use porchlight_convert::ErrorKind;
use porchlight_sandbox::Error as Refusal;

use super::{Code, Error};
use crate::words::name;

impl From<Refusal> for Error {
    fn from(refusal: Refusal) -> Self {
        let message = refusal.to_string();
        let denied = |why| Self::refused(Code::AccessDenied, &message, why);
        let failed = |code, path: &Path, cause: &str, advice| {
            Self::new(code, &message).told(format!("{} {cause}.", name(path)), advice)
        };
        let reveal = |path: &Path| Remedy::Reveal { path: path.to_string_lossy().into_owned() };
        match &refusal {
            Refusal::Outside { .. } => {
                denied("It is outside the folders you share.").mended_by(Remedy::OpenFolders)
            }
            Refusal::NothingShared => {
                denied("You have not shared a folder yet.").mended_by(Remedy::ChooseFolder)
            }
            Refusal::Hidden { .. } => {
                denied("A privacy rule hides it. You can change the rules on the Folders page.")
                    .mended_by(Remedy::OpenFolders)
            }
            Refusal::HoldsHidden(_) => denied("It holds files that a privacy rule hides."),
            Refusal::ReadOnly(_) => {
                denied("You set that folder to look only.").mended_by(Remedy::OpenFolders)
            }
            Refusal::Protected(_) => {
                denied("Assistants may never change files that start programs or grant access.")
            }
            Refusal::SharedFolder(_) => denied("A shared folder itself cannot be moved or deleted."),
            Refusal::Redirected(_) => {
                denied("The shared folder has become a link. Share it again.").mended_by(Remedy::OpenFolders)
            }
            Refusal::NowALink(path) => failed(
                Code::InvalidPath,
                path,
                "has been replaced by a link",
                "Remove the link, then try again.",
            ),
            Refusal::Ambiguous { .. } => Self::new(Code::InvalidPath, &message)
                .told("It was not clear which file or shared folder was meant, so nothing was done.", ""),
            Refusal::InvalidPath { .. } => Self::new(Code::InvalidPath, &message),
            Refusal::InvalidPattern { .. } => Self::invalid(&message).told(&message, ""),
            Refusal::Unavailable(path) => failed(
                Code::Unavailable,
                path,
                "cannot be found",
                "Connect its disk or network, then try again.",
            ),
            Refusal::NotFound(path) => {
                failed(Code::NotFound, path, "is not there", "It may have been moved or deleted.")
            }
            Refusal::Exists(path) => {
                failed(Code::DestinationExists, path, "is already there, and was left as it is", "")
            }
            Refusal::NotAFolder(path) => failed(Code::IsFile, path, "is a file, not a folder", ""),
            Refusal::IsAFolder(path) => failed(Code::IsFolder, path, "is a folder, not a file", ""),
            Refusal::Special(path) => failed(Code::UnsupportedType, path, "is not an ordinary file", ""),
            Refusal::OnlineOnly(path) => failed(
                Code::NotDownloaded,
                path,
                "is only stored online",
                "Open it once, so that it is downloaded.",
            )
            .mended_by(reveal(path)),
            Refusal::BlockedByMacos(path) => failed(
                Code::PermissionDenied,
                path,
                "is blocked by macOS",
                "Allow Porchlight in System Settings, under Privacy & Security, in Files & Folders.",
            )
            .mended_by(Remedy::OpenPrivacySettings),
            Refusal::Denied(path) => failed(
                Code::PermissionDenied,
                path,
                "is locked, or your account may not use it",
                "Check its permissions, and that no program has it open.",
            )
            .mended_by(reveal(path)),
            Refusal::Locked(path) => failed(
                Code::PermissionDenied,
                path,
                "is read-only or locked, so it was left as it is",
                "Unlock it in its Properties or Get Info window if it may be changed.",
            )
            .mended_by(reveal(path)),
            Refusal::Busy(path) => {
                failed(Code::Busy, path, "is open in another program", "Close it there, then try again.")
            }
            Refusal::Displaced(path) => {
                failed(Code::Busy, path, "was left alone, because its folder had just been moved", "")
            }
            Refusal::OtherDisk(path) => failed(Code::Failed, path, "is on another disk", ""),
            Refusal::DiskFull(path) => {
                failed(Code::Failed, path, "does not fit on the disk", "Free some space, then try again.")
            }
            Refusal::Io { path, .. } => failed(
                Code::Failed,
                path,
                "could not be used",
                "Check that its disk is connected and working, then try again.",
            ),
        }
    }
}

impl From<porchlight_store::Error> for Error {
    fn from(error: porchlight_store::Error) -> Self {
        use porchlight_store::Error as Stored;
        let message = error.to_string();
        match error {
            Stored::DamagedSettings { .. } => Self::new(Code::SettingsDamaged, message)
                .told(
                    "Porchlight's settings are damaged, so no folder is shared.",
                    "Reset them, then choose your folders again.",
                )
                .mended_by(Remedy::ResetSettings),
            Stored::Newer(_) => Self::new(Code::NewerData, &message).told(message, ""),
            _ if error.is_busy() => Self::new(Code::Busy, message),
            _ if error.is_damage() => Self::caused(
                Code::DatabaseDamaged,
                "Porchlight's record of changes is damaged, so no file can be changed or put back, and what is read is not recorded.",
                "Ask the person to open Porchlight and mend it, or to run `porchlight doctor --repair`.",
                "Mending it keeps all that can be saved.",
            )
            .mended_by(Remedy::RepairHistory),
            _ => Self::new(Code::Failed, message).told(
                "Porchlight could not keep its own records.",
                "Check that the disk has room, and that you may change Porchlight's folder.",
            ),
        }
    }
}

impl From<porchlight_convert::Error> for Error {
    fn from(porchlight_convert::Error { kind, message }: porchlight_convert::Error) -> Self {
        let for_both = |code| Self::new(code, &message).told(&message, "");
        match kind {
            ErrorKind::Locked => Self::new(Code::DocumentLocked, &message).told(
                "This PDF is locked with a password.",
                "Enter it once, and assistants can read the PDF.",
            ),
            ErrorKind::BadSelection => Self::invalid(&message)
                .told("It does not have the page, picture, sheet or column that was asked for.", ""),
            ErrorKind::NoContent => Self::new(Code::NoContent, &message),
            ErrorKind::Encrypted => for_both(Code::DocumentEncrypted),
            ErrorKind::TooLarge => for_both(Code::LimitExceeded),
            ErrorKind::Unsupported => for_both(Code::UnsupportedType),
            ErrorKind::Empty | ErrorKind::Damaged => for_both(Code::ConversionFailed),
        }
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
        let failure = Self::new(code, error.message).with_excerpt(error.excerpt);
        match error.kind {
            ErrorKind::Unsupported => failure.told(
                "This change cannot be made safely, so the file was left as it is. It may be protected, or in an old format.",
                "Make the change in the program that made the file.",
            ),
            _ => failure,
        }
    }
}
