//! Leaves alone what an office program has open, since its next save would undo the change, and what is locked.

use std::time::{Duration, SystemTime};

use porchlight_api::Remedy;
use porchlight_sandbox::special::{self, Suite};
use porchlight_sandbox::{Error as Refusal, Kind, Place, Stat};
use sysinfo::{ProcessRefreshKind, ProcessesToUpdate, System};

use super::Operation;
use crate::{Code, Error, Result, words};

/// A younger owner file is believed as it is: its program may run on another computer.
const WORKING_DAY: Duration = Duration::from_secs(12 * 60 * 60);

impl Operation<'_> {
    pub(super) fn require_unused(&self, place: &Place, stat: &Stat) -> Result<()> {
        if place.is_locked() {
            return Err(Refusal::Locked(place.path().to_owned()).into());
        }
        // There the programs lock the document itself, which cannot go stale.
        if cfg!(windows) {
            return Ok(());
        }
        if stat.kind == Kind::Folder {
            return self.disk.visit(place, &mut |item, stat| match special::owner_of(item.name()) {
                Some(suite) if is_live(stat, suite) => {
                    Err(is_open(&in_folder(item, suite), place, item, suite))
                }
                _ => Ok(true),
            });
        }
        for (name, suite) in special::owner_files(&place.name().to_string_lossy()) {
            if let Ok(owner) = place.sibling(name)
                && self.disk.stat(&owner).is_ok_and(|stat| is_live(&stat, suite))
            {
                return Err(is_open(&words::name(place.path()), place, &owner, suite));
            }
        }
        Ok(())
    }
}

fn is_live(owner: &Stat, suite: Suite) -> bool {
    owner.kind == Kind::File && is_believed(owner.modified, SystemTime::now(), || running_since(suite))
}

/// An owner file that is older than its program was left by a crash.
fn is_believed(
    made: SystemTime,
    now: SystemTime,
    running_since: impl FnOnce() -> Option<SystemTime>,
) -> bool {
    made + WORKING_DAY > now || running_since().is_some_and(|started| started <= made)
}

fn running_since(suite: Suite) -> Option<SystemTime> {
    let programs: &[&str] = match suite {
        Suite::Microsoft => &["Microsoft Word", "Microsoft Excel", "Microsoft PowerP"],
        Suite::LibreOffice => &["soffice"],
    };
    let mut system = System::new().ok()?;
    system.refresh_processes_specifics(ProcessesToUpdate::All, true, ProcessRefreshKind::nothing());
    let found = programs.iter().flat_map(|name| system.processes_by_name(name.as_ref()));
    found.map(|process| SystemTime::UNIX_EPOCH + Duration::from_secs(process.start_time())).min()
}

/// Word may have dropped the first letters of the document's name.
fn in_folder(owner: &Place, suite: Suite) -> String {
    let (name, folder) = (
        special::ordinary_twins(owner.name()).concat(),
        owner.path().parent().map(words::name).unwrap_or_default(),
    );
    format!("{}{name} in {folder}", if suite == Suite::Microsoft { "…" } else { "" })
}

fn is_open(document: &str, item: &Place, owner: &Place, suite: Suite) -> Error {
    let program = if suite == Suite::LibreOffice { "LibreOffice" } else { "Word, Excel or PowerPoint" };
    let cause = format!("{document} is open in {program}, so it was left as it is.");
    let for_assistant = format!(
        "Ask the person to close it, then try again. If they say that it is not open, a crash left {}, which can be deleted.",
        owner.path().display()
    );
    Error::caused(Code::Busy, cause, &for_assistant, "Close it there, then try again.")
        .mended_by(Remedy::Reveal { path: item.path().to_string_lossy().into_owned() })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_old_owner_file_counts_only_while_the_program_that_made_it_runs() {
        let at = |hours: u64| SystemTime::UNIX_EPOCH + Duration::from_secs(hours * 3600);
        assert!(is_believed(at(90), at(100), || None));
        assert!(!is_believed(at(50), at(100), || None));
        assert!(is_believed(at(50), at(100), || Some(at(49))));
        assert!(!is_believed(at(50), at(100), || Some(at(60))));
    }
}
