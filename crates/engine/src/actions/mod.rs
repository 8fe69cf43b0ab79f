//! Writing, copying, moving and deleting, one at a time or in batches.
//!
//! Start at [`Call::apply`]. Each action happens whole or not at all, and one that fails does not
//! stop the others.

mod by_date;
mod carried_text;
mod convert;
mod delete;
mod materials;
mod mislabelled;
mod new_files;
mod pack;
mod put;
mod searchable;
mod transfer;
mod unpack;

use std::cell::OnceCell;
use std::path::PathBuf;

use porchlight_api::{Act, Effect};
use porchlight_sandbox::{Link, Place, special};

pub use by_date::DatedFolders;
pub use convert::{Conversion, ConvertSource};
pub(crate) use materials::TIME_ALLOWED;
pub use new_files::NewFiles;
pub(crate) use new_files::{NewFile, told_apart};
pub use put::{Contents, Put, WriteMode};
pub use transfer::{Conflict, Transfer};

use self::put::Payload;
use crate::archive::{Pack, Unpack};
use crate::{Call, Code, Error, Result, effects, words};

const MOST_ACTIONS: usize = 100_000;

pub enum Action {
    Put(Put),
    MakeFolder { path: String, parents: bool },
    Touch { path: String },
    Delete { path: String, recursive: bool },
    Copy(Transfer),
    Move(Transfer),
    Pack(Pack),
    Unpack(Unpack),
    Convert(Conversion),
    Create(NewFiles),
}

/// What an action did, or in a dry run would do.
#[derive(Debug, Default)]
pub struct Done {
    /// The real path that was written, or deleted.
    pub path: PathBuf,
    pub files: u64,
    pub bytes: u64,
    /// Something was there already.
    pub existed: bool,
    /// Of an archive that was made.
    pub sha256: Option<String>,
    /// Of the file that a put wrote, if it was asked for.
    pub checksum: Option<String>,
    /// Of a PDF that was made.
    pub pages: Option<usize>,
    /// The format of an archive that was made or unpacked.
    pub format: Option<crate::archive::Format>,
    /// Sentences that the reply must pass on, such as what was left out.
    pub notes: Vec<String>,
}

impl Call {
    /// Fails as a whole only if the person's yes is needed and not given.
    pub fn apply(&self, actions: &[&Action], dry_run: bool) -> Result<Vec<Result<Done>>> {
        if actions.len() > MOST_ACTIONS {
            return Err(Error::new(
                Code::LimitExceeded,
                "A call may have 100,000 entries at most. Split it into several.",
            ));
        }
        if dry_run {
            return Ok(self.dry_run(|call| call.perform_all(actions, Payloads::Skipping)));
        }
        // The person is asked once, about the whole batch, before any of it is done.
        let mut kept = Vec::new();
        if self.may_ask_about(actions) {
            kept.resize_with(actions.len(), OnceCell::new);
            let (_, rehearsal) = self.rehearse(|call| call.perform_all(actions, Payloads::Keeping(&kept)));
            self.seek_approval(&rehearsal, effects::files_deleted(&rehearsal.effects()))?;
        }
        Ok(self.perform_all(actions, Payloads::Keeping(&kept)))
    }

    pub fn apply_one(&self, action: &Action) -> Result<Done> {
        self.apply(&[action], false)?.swap_remove(0)
    }

    fn may_ask_about(&self, actions: &[&Action]) -> bool {
        let deletes = actions.iter().any(|action| matches!(action, Action::Delete { .. }));
        // A path may end in a link, and which of the two is changed depends on the action.
        let places = actions
            .iter()
            .flat_map(|action| action.changed_paths())
            .flat_map(|path| [Link::Keep, Link::Follow].map(|link| self.resolve(path, link)));
        (deletes && self.asks_about_large_deletes())
            || self.may_need_approval(places.flatten().map(|place| place.path().to_owned()))
    }

    fn perform_all<'a>(&self, actions: &[&'a Action], payloads: Payloads<'_, 'a>) -> Vec<Result<Done>> {
        let perform = |(index, action): (usize, &&'a Action)| {
            self.attempt(action.intent(), |intent| {
                if actions.len() > 1 {
                    self.watch().progress(
                        "Working on",
                        intent.path.as_ref(),
                        index as u64,
                        Some(actions.len() as u64),
                    )?;
                }
                let (done, code) = match action {
                    Action::Put(put) => (self.put(put, payloads, index, intent), Code::WriteFailed),
                    Action::MakeFolder { path, parents } => {
                        (self.make_folder(path, *parents, intent), Code::FolderCreateFailed)
                    }
                    Action::Touch { path } => (self.touch(path, intent), Code::TouchFailed),
                    Action::Delete { path, recursive } => {
                        (self.delete(path, *recursive, intent), Code::DeleteFailed)
                    }
                    Action::Copy(transfer) => (self.transfer(transfer, false, intent), Code::CopyFailed),
                    Action::Move(transfer) => (self.transfer(transfer, true, intent), Code::MoveFailed),
                    Action::Convert(conversion) => {
                        (self.convert(conversion, payloads, index, intent), Code::WriteFailed)
                    }
                    Action::Create(new) => {
                        (self.put_new_files(&new.files, new.overwrite, None), Code::WriteFailed)
                    }
                    Action::Pack(pack) => (self.pack(pack, intent), Code::ArchiveCreationFailed),
                    Action::Unpack(unpack) => (self.unpack(unpack, intent), Code::ArchiveExtractionFailed),
                };
                done.map_err(|error| error.during(code))
            })
        };
        actions.iter().enumerate().map(perform).collect()
    }

    /// Resolves the path that an action changes, and checks that it may.
    fn target(&self, path: &str, link: Link, intent: &mut Effect) -> Result<Place> {
        let place = self.resolve(path, link)?;
        intent.path = place.path().to_string_lossy().into_owned();
        self.rules(place.root()).check_change(place.path())?;
        Ok(place)
    }
}

/// A package may be moved or deleted, but nothing out of it, and nothing in it replaced.
fn require_whole_package(item: &Place) -> Result<()> {
    let Some(package) = special::package_around(item.path(), item.root()) else { return Ok(()) };
    let (item, package) = (words::name(item.path()), words::name(package));
    Err(Error::caused(
        Code::UnsupportedType,
        format!("{item} is part of {package}, which would be damaged without it, so it was left as it is."),
        "Copy it out instead, or ask the person to remove it in the program that it belongs to.",
        "Remove it in the program that it belongs to.",
    ))
}

/// What becomes of the contents that a batch's puts work out.
#[derive(Clone, Copy)]
enum Payloads<'k, 'a> {
    /// A dry run fetches nothing from the web.
    Skipping,
    /// A cell for each action, so that what is written is what the person was shown. Empty if they are not asked.
    Keeping(&'k [OnceCell<Result<Payload<'a>>>]),
}

impl<'k, 'a> Payloads<'k, 'a> {
    fn cell(self, index: usize) -> Option<&'k OnceCell<Result<Payload<'a>>>> {
        if let Self::Keeping(kept) = self { kept.get(index) } else { None }
    }
}

impl Action {
    fn changed_paths(&self) -> Vec<&str> {
        match self {
            Self::Put(Put { path, .. })
            | Self::MakeFolder { path, .. }
            | Self::Touch { path }
            | Self::Delete { path, .. } => vec![path],
            Self::Copy(transfer) => vec![&transfer.destination],
            Self::Move(transfer) => vec![&transfer.source, &transfer.destination],
            Self::Convert(conversion) => vec![&conversion.destination],
            Self::Create(new) => new.files.iter().filter_map(|file| file.path.to_str()).collect(),
            Self::Pack(pack) => vec![&pack.archive],
            Self::Unpack(unpack) => vec![&unpack.destination],
        }
    }

    /// What Activity shows if it fails before more is known.
    fn intent(&self) -> Effect {
        match self {
            Self::Put(Put { path, mode: WriteMode::Append, .. }) => Effect::new(Act::Append, path),
            Self::Put(Put { path, .. }) => Effect::new(Act::Change, path),
            Self::MakeFolder { path, .. } => Effect { is_folder: true, ..Effect::new(Act::Create, path) },
            Self::Touch { path } => Effect::new(Act::Touch, path),
            Self::Delete { path, .. } => Effect::new(Act::Delete, path),
            Self::Copy(transfer) => {
                Effect::new(Act::Copy, &transfer.destination).coming_from(&transfer.source)
            }
            Self::Move(transfer) => {
                Effect::new(Act::Move, &transfer.destination).coming_from(&transfer.source)
            }
            Self::Convert(conversion) => Effect::new(Act::Create, &conversion.destination),
            Self::Create(_) => Effect::new(Act::Create, self.changed_paths().first().unwrap_or(&"")),
            Self::Pack(pack) => Effect::new(Act::Pack, &pack.archive),
            Self::Unpack(unpack) => {
                Effect::new(Act::Unpack, &unpack.destination).coming_from(&unpack.archive)
            }
        }
    }
}
