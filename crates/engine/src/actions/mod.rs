//! Writing, copying, moving and deleting, one at a time or in batches.
//!
//! Start at [`Call::apply`]. Each action happens whole or not at all, and one that fails does not
//! stop the others.

mod delete;
mod pack;
mod put;
mod transfer;
mod unpack;

use std::path::PathBuf;

use porchlight_sandbox::Link;

pub use put::{Contents, Put, WriteMode};
pub use transfer::{Conflict, Transfer};

use crate::Proposal;
use crate::archive::{Pack, Unpack};
use crate::call::deed::{Deed, Verb};
use crate::{Call, Code, Error, Result, words};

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
        if let Err(error) = if dry_run { Ok(()) } else { self.propose(actions) } {
            actions
                .iter()
                .for_each(|action| drop(self.attempt(action.deed(), |_| Err::<(), _>(error.clone()))));
            return Err(error);
        }
        let perform = |(index, action): (usize, &&Action)| {
            self.attempt(action.deed(), |deed| {
                if actions.len() > 1 {
                    self.watch().progress(
                        "Working on",
                        deed.object.as_ref(),
                        index as u64,
                        Some(actions.len() as u64),
                    )?;
                }
                let done = self.perform(action, dry_run, deed);
                if dry_run {
                    deed.verb = Verb::PREVIEW;
                }
                done
            })
        };
        Ok(actions.iter().enumerate().map(perform).collect())
    }

    pub fn apply_one(&self, action: &Action) -> Result<Done> {
        self.apply(&[action], false)?.swap_remove(0)
    }

    fn perform(&self, action: &Action, dry_run: bool, deed: &mut Deed) -> Result<Done> {
        let (done, code) = match action {
            Action::Put(put) => (self.put(put, dry_run, deed), Code::WriteFailed),
            Action::MakeFolder { path, parents } => {
                (self.make_folder(path, *parents, dry_run, deed), Code::FolderCreateFailed)
            }
            Action::Touch { path } => (self.touch(path, dry_run, deed), Code::TouchFailed),
            Action::Delete { path, recursive } => {
                (self.delete(path, *recursive, dry_run, deed), Code::DeleteFailed)
            }
            Action::Copy(transfer) => (self.transfer(transfer, false, dry_run, deed), Code::CopyFailed),
            Action::Move(transfer) => (self.transfer(transfer, true, dry_run, deed), Code::MoveFailed),
            Action::Pack(pack) => (self.pack(pack, dry_run, deed), Code::ArchiveCreationFailed),
            Action::Unpack(unpack) => (self.unpack(unpack, dry_run, deed), Code::ArchiveExtractionFailed),
        };
        done.map_err(|error| error.during(code))
    }

    /// The person is asked once, about the whole batch, before any of it is done.
    fn propose(&self, actions: &[&Action]) -> Result<()> {
        let files_to_delete = actions.iter().map(|action| self.files_deleted_by(action)).sum();
        let changed =
            actions.iter().filter(|_| self.may_need_approval()).flat_map(|action| action.changed_paths());
        // A path may end in a link, and which of the two is changed depends on the action.
        let paths: Vec<_> = changed
            .flat_map(|path| [Link::Keep, Link::Follow].map(|link| self.resolve(path, link)))
            .filter_map(|place| Some(place.ok()?.path().to_owned()))
            .collect();
        self.seek_approval(paths.iter().map(PathBuf::as_path), files_to_delete, || {
            let first = actions[0].deed();
            let object = if actions.len() > 1 { words::count(actions.len(), "item") } else { first.object };
            Proposal {
                summary: format!("{} {object}", first.verb.plain),
                details: actions.iter().map(|action| self.describe(action)).collect(),
                diff: if let [Action::Put(put)] = actions { self.preview_put(put) } else { Vec::new() },
                ..Proposal::default()
            }
        })
    }

    fn describe(&self, action: &Action) -> String {
        let full = |path: &str| {
            self.resolve(path, Link::Keep)
                .map_or_else(|_| path.to_owned(), |place| place.path().display().to_string())
        };
        let deed = action.deed();
        let paths: Vec<_> = deed.paths.iter().map(|path| full(path)).collect();
        let (initial, rest) = deed.verb.plain.split_at(1);
        let extra = match action {
            Action::Delete { .. } => format!(" ({})", words::count(self.files_deleted_by(action), "file")),
            Action::Copy(transfer) | Action::Move(transfer) => {
                let which =
                    transfer.name_pattern.as_ref().map(|pattern| format!(", only files named {pattern}"));
                which.unwrap_or_default()
                    + if transfer.conflict == Conflict::Replace { ", replacing what is there" } else { "" }
            }
            Action::Unpack(Unpack { overwrite: true, .. }) | Action::Pack(Pack { overwrite: true, .. }) => {
                ", replacing what is there".into()
            }
            _ => String::new(),
        };
        format!("{}{rest} {}{extra}.", initial.to_uppercase(), paths.join(" to "))
    }

    /// Resolves the path that an action changes, and checks that it may.
    pub(crate) fn target(
        &self,
        path: &str,
        link: Link,
        deed: &mut Deed,
    ) -> Result<porchlight_sandbox::Place> {
        let place = self.resolve(path, link)?;
        deed.located(path, place.path());
        self.rules(place.root()).check_change(place.path())?;
        Ok(place)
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
            Self::Pack(pack) => vec![&pack.archive],
            Self::Unpack(unpack) => vec![&unpack.destination],
        }
    }

    fn deed(&self) -> Deed {
        let between = |verb, from: &str, to: &str| Deed {
            paths: vec![from.to_owned(), to.to_owned()],
            ..Deed::on(verb, from)
        };
        match self {
            Self::Put(Put { path, mode: WriteMode::Append, .. }) => Deed::on(Verb::APPEND, path),
            Self::Put(Put { path, .. }) => Deed::on(Verb::WRITE, path),
            Self::MakeFolder { path, .. } => {
                Deed { object: format!("the folder {}", words::name(path)), ..Deed::on(Verb::CREATE, path) }
            }
            Self::Touch { path } => Deed::on(Verb::TOUCH, path),
            Self::Delete { path, .. } => Deed::on(Verb::DELETE, path),
            Self::Copy(transfer) => between(Verb::COPY, &transfer.source, &transfer.destination),
            Self::Move(transfer) => between(Verb::MOVE, &transfer.source, &transfer.destination),
            Self::Pack(pack) => Deed::on(Verb::PACK, &pack.archive),
            Self::Unpack(unpack) => between(Verb::UNPACK, &unpack.archive, &unpack.destination),
        }
    }
}
