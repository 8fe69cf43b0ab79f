//! Gets the person's yes, where a folder or a large delete needs it.

use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use porchlight_api::{Access, Answer};
use porchlight_sandbox::Place;

use crate::{Call, Code, Error, Proposal, Result, fault, locked, words};

const TIME_TO_ANSWER: Duration = Duration::from_secs(40);
/// In saved folders, deleting more files than this in one call always asks.
const LARGE_DELETE: u64 = 500;
const MOST_DETAILS: usize = 200;

/// What the person has agreed to in this call.
#[derive(Default)]
pub(crate) struct Consent {
    folders: Vec<PathBuf>,
    files_to_delete: u64,
}

impl Call {
    /// The last check before `place` is changed: permission, and the yes if one is needed.
    pub(crate) fn allow(&self, place: &Place) -> Result<()> {
        if self.is_person() {
            return Ok(());
        }
        self.rules(place.root()).check_change(place.path())?;
        place.require_unmoved()?;
        match self.folder_to_ask_about(place.path()) {
            None => Ok(()),
            Some(_) => Err(not_approved(
                "This would change a folder that needs the person's yes, and they were not asked about it",
                "It was not asked for first.",
            )),
        }
    }

    /// Whether any folder is set to "ask first". If none is, a proposal need not be worked out.
    pub(crate) fn may_need_approval(&self) -> bool {
        self.folders().iter().any(|folder| folder.access == Access::Ask)
    }

    /// Asks the person, if changing `paths` or deleting this many files needs their yes.
    pub(crate) fn seek_approval<'a>(
        &self,
        paths: impl IntoIterator<Item = &'a Path>,
        files_to_delete: u64,
        describe: impl FnOnce() -> Proposal,
    ) -> Result<()> {
        let mut folders: Vec<PathBuf> =
            paths.into_iter().filter_map(|path| self.folder_to_ask_about(path)).collect();
        folders.sort();
        folders.dedup();
        let agreed = locked(&self.context.consent).files_to_delete;
        let always_asks =
            !self.is_person() && self.uses_saved_folders() && files_to_delete > LARGE_DELETE.max(agreed);
        if folders.is_empty() && !always_asks {
            return Ok(());
        }
        let mut proposal = Proposal {
            actor: self.context.caller.actor.clone(),
            folders: folders.clone(),
            always_asks,
            ..describe()
        };
        if files_to_delete > 1 {
            proposal.summary = format!("delete {}", words::count(files_to_delete, "file"));
        }
        if proposal.details.len() > MOST_DETAILS {
            let more = proposal.details.split_off(MOST_DETAILS).len();
            proposal.details.push(format!("And {} more.", words::grouped(more as u64)));
        }
        self.ask(proposal)?;
        let mut consent = locked(&self.context.consent);
        consent.folders.extend(folders);
        consent.files_to_delete = agreed.max(files_to_delete);
        Ok(())
    }

    fn ask(&self, proposal: Proposal) -> Result<()> {
        let request = format!("The person's yes is needed to {}", proposal.summary);
        let Some(approver) = &self.engine.setup.approver else {
            let cause = format!("{request}, and the Porchlight app is not running to ask them");
            return Err(not_approved(&cause, "It needed your yes, and Porchlight was not open to ask."));
        };
        let patience = fault::time_to_answer().unwrap_or(TIME_TO_ANSWER);
        let deadline = Instant::now() + patience.saturating_sub(self.watch().control.elapsed());
        let is_wanted = || {
            let waited = self.watch().control.elapsed().as_secs();
            self.watch().control.progress(|| crate::Progress {
                message: "Waiting for the person's yes".into(),
                done: waited,
                total: None,
            });
            self.check().is_ok()
        };
        let answer = approver.ask(proposal, deadline, &is_wanted);
        self.check().and_then(|()| self.watch().check_settings())?;
        match answer {
            Some(Answer::AllowOnce | Answer::AllowForAnHour) => Ok(()),
            Some(Answer::Deny) => Err(not_approved(&format!("{request}, and they said no"), "You said no.")),
            None => Err(not_approved(
                &format!("{request}, and they did not answer in 40 seconds"),
                "It needed your yes, and no answer came in 40 seconds.",
            )),
        }
    }

    /// The "ask first" folder that holds `path`, unless the person has agreed to this call's changes in it.
    fn folder_to_ask_about(&self, path: &Path) -> Option<PathBuf> {
        let asking =
            self.folders().iter().filter(|folder| folder.access == Access::Ask).map(|folder| &folder.path);
        if !self.may_need_approval() || self.rules(path).access(path) != Access::Ask {
            return None;
        }
        let folded = |path: &Path| PathBuf::from(crate::names::folded(&path.to_string_lossy()));
        let folder = asking
            .filter(|folder| folded(path).starts_with(folded(folder)))
            .max_by_key(|folder| folder.as_os_str().len())?;
        (!locked(&self.context.consent).folders.contains(folder)).then(|| folder.clone())
    }
}

fn not_approved(cause: &str, why: &'static str) -> Error {
    let message = format!(
        "{cause}. Nothing was changed. Tell the person, and try again only if they want it and have Porchlight open."
    );
    Error::refused(Code::NotApproved, message, why)
}
