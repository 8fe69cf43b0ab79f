//! The one road of every call: check permission, act, record, report.

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::path::Path;
use std::sync::{Arc, Mutex};
use std::time::Duration;

use porchlight_api::{Access, ActivityKind, Outcome};
use porchlight_sandbox::{Folder, Link, Place, Sandbox};
use porchlight_store::{Location, Record, Running, SavedFolder, Settings};

use crate::change::Consent;
use crate::deed::{Deed, Deeds, Verb};
use crate::{Caller, Code, Control, Engine, Error, Limits, Progress, Result, locked};

/// Reading stops here and answers with what it has, well before any client gives up.
const READING_TIME: Duration = Duration::from_secs(35);
/// How often long work looks whether the person has paused it or tightened what is allowed.
const BETWEEN_LOOKS: Duration = Duration::from_millis(100);

/// One call in progress. Clones are handles on the same call, for other threads.
#[derive(Clone)]
pub struct Call {
    pub(crate) engine: Arc<Engine>,
    pub(crate) control: Arc<Control>,
    pub(crate) context: Arc<Context>,
}

pub(crate) struct Context {
    pub caller: Caller,
    pub settings: Settings,
    /// `None` for the person, who needs no folder to be shared.
    sandbox: Option<Arc<Sandbox>>,
    record: Record,
    deeds: Mutex<Deeds>,
    running: Mutex<Option<Running>>,
    last_look: Mutex<Duration>,
    pub consent: Mutex<Consent>,
}

impl Engine {
    /// Runs one call of an assistant's tool, and records it however it ends.
    pub fn serve<T>(
        self: &Arc<Self>,
        caller: &Caller,
        tool: &str,
        control: Arc<Control>,
        act: impl FnOnce(&Call) -> Result<T>,
    ) -> Result<T> {
        let permitted = self.settings().and_then(|settings| {
            // Reading goes on when the records cannot be kept, but not in another version's folder.
            self.history()
                .and_then(|history| Ok(history.check_format()?))
                .or_else(|error| if error.code == Code::NewerData { Err(error) } else { Ok(()) })?;
            let sandbox = self.sandbox(&caller.scope, &settings)?;
            if settings.paused { Err(paused()) } else { Ok((settings, sandbox)) }
        });
        match permitted {
            Ok((settings, sandbox)) => self.call(caller, tool, control, settings, Some(sandbox)).run(act),
            Err(error) => self.call(caller, tool, control, Settings::default(), None).run(|_| Err(error)),
        }
    }

    /// A call by the person themselves. It is recorded only if it is `run`.
    pub(crate) fn as_person(self: &Arc<Self>, tool: &str) -> Call {
        let caller = Caller { actor: "You".into(), ..Caller::default() };
        self.call(&caller, tool, Arc::default(), self.settings().unwrap_or_default(), None)
    }

    /// For the index: the saved folders under an assistant's rules, and never recorded.
    pub(crate) fn unrecorded(self: &Arc<Self>) -> Result<Call> {
        let (caller, settings) = (Caller::default(), self.settings()?);
        let sandbox = self.sandbox(&caller.scope, &settings)?;
        if settings.paused {
            Err(paused())
        } else {
            Ok(self.call(&caller, "index", Arc::default(), settings, Some(sandbox)))
        }
    }

    /// Whether `path` is something that a caller with this scope could be shown.
    pub fn is_shared(&self, scope: &crate::Scope, path: &str) -> bool {
        let sandbox = self.settings().and_then(|settings| self.sandbox(scope, &settings));
        sandbox.is_ok_and(|sandbox| sandbox.resolve(path, Link::Follow).is_ok())
    }

    fn call(
        self: &Arc<Self>,
        caller: &Caller,
        tool: &str,
        control: Arc<Control>,
        settings: Settings,
        sandbox: Option<Sandbox>,
    ) -> Call {
        let record = Record {
            time: porchlight_store::now(),
            actor: caller.actor.clone(),
            tool: tool.to_owned(),
            kind: ActivityKind::Change,
            outcome: Outcome::Done,
            summary: String::new(),
            paths: Vec::new(),
            explanation: None,
        };
        let context = Context {
            caller: caller.clone(),
            settings,
            sandbox: sandbox.map(Arc::new),
            record,
            deeds: Mutex::default(),
            running: Mutex::default(),
            last_look: Mutex::default(),
            consent: Mutex::default(),
        };
        Call { engine: self.clone(), control, context: Arc::new(context) }
    }
}

impl Call {
    pub(crate) fn run<T>(&self, act: impl FnOnce(&Call) -> Result<T>) -> Result<T> {
        let result = catch_unwind(AssertUnwindSafe(|| act(self)))
            .unwrap_or_else(|_| Err(Error::internal("it stopped unexpectedly")));
        let running = locked(&self.context.running).take();
        let mut record = self.context.record.clone();
        if running.is_some() {
            record.outcome = Outcome::Running;
        }
        locked(&self.context.deeds).tell(&mut record, result.as_ref().err());
        let (tool, outcome, paths, error) =
            (&record.tool, record.outcome, &record.paths, record.explanation.as_deref());
        tracing::info!(tool, ?outcome, ?paths, error, "call");
        let recorded = match running {
            Some(running) => self.engine.conclude(running, &record),
            None => self.engine.history().and_then(|history| Ok(history.record(&record)?)),
        };
        if let Err(error) = recorded {
            tracing::error!(%error, "the call was not recorded");
        }
        result
    }

    pub fn limits(&self) -> &Limits {
        &self.context.caller.limits
    }

    pub fn folders(&self) -> &[Folder] {
        self.context.sandbox.as_ref().map_or(&[], |sandbox| sandbox.folders())
    }

    /// Whether the folders are the ones the person saved in Porchlight.
    pub fn uses_saved_folders(&self) -> bool {
        self.context.caller.scope.given(&self.context.settings).is_none()
    }

    /// The history ID of what this call has changed so far.
    pub fn undo_id(&self) -> Option<i64> {
        let id = self.control.entry()?;
        let entry = self.engine.history().ok()?.entry(id).ok()??;
        (entry.undo != porchlight_api::UndoState::Nothing).then_some(id)
    }

    pub(crate) fn is_person(&self) -> bool {
        self.context.sandbox.is_none()
    }

    /// The rules that hold for this caller in the folder `root`.
    pub(crate) fn rules(&self, root: &Path) -> Arc<Sandbox> {
        self.context.sandbox.clone().unwrap_or_else(|| Arc::new(Sandbox::for_owner(root)))
    }

    /// Every path argument of every tool comes through here.
    pub(crate) fn resolve(&self, text: &str, link: Link) -> Result<Place> {
        let from_url = text.get(..5).filter(|scheme| scheme.eq_ignore_ascii_case("file:")).and_then(|_| {
            url::Url::parse(text).ok()?.to_file_path().ok()?.into_os_string().into_string().ok()
        });
        let text = from_url.as_deref().unwrap_or(text);
        match &self.context.sandbox {
            Some(sandbox) => Ok(sandbox.resolve(text, link)?),
            None => {
                let path = porchlight_sandbox::real_path(text.as_ref())
                    .map_err(|error| porchlight_sandbox::Error::io(text.as_ref(), error))?;
                self.reach(&Location { root: path.parent().unwrap_or(&path).to_owned(), path })
            }
        }
    }

    /// A place that the journal names.
    pub(crate) fn reach(&self, location: &Location) -> Result<Place> {
        Ok(self.rules(&location.root).resolve_recorded(&location.path)?)
    }

    /// Does something that activity should tell of.
    pub(crate) fn attempt<T>(&self, mut deed: Deed, act: impl FnOnce(&mut Deed) -> Result<T>) -> Result<T> {
        let result = self.check().and_then(|()| act(&mut deed));
        locked(&self.context.deeds).add(deed, result.as_ref().err());
        result
    }

    /// Records that an item of a batch was too malformed to try, and hands the error back.
    pub fn note_failure(&self, error: Error) -> Error {
        locked(&self.context.deeds)
            .add(Deed::new(Verb::USE, format!("the {} tool", self.context.record.tool)), Some(&error));
        error
    }

    /// Does something to the place that `text` names.
    pub(crate) fn attempt_at<T>(
        &self,
        verb: Verb,
        text: &str,
        link: Link,
        act: impl FnOnce(Place, &mut Deed) -> Result<T>,
    ) -> Result<T> {
        self.attempt(Deed::on(verb, text), |deed| {
            let place = self.resolve(text, link)?;
            *deed = Deed::on(verb, &place.path().to_string_lossy());
            act(place, deed)
        })
    }

    /// Fails once the call is cancelled, or the person has paused or tightened what is allowed.
    pub(crate) fn check(&self) -> Result<()> {
        if self.control.is_cancelled() {
            return Err(Error::new(
                Code::Cancelled,
                "The call was cancelled. Make it again if it is still wanted.",
            ));
        }
        let now = self.control.elapsed();
        let mut last_look = locked(&self.context.last_look);
        if self.is_person() || now < *last_look + BETWEEN_LOOKS {
            return Ok(());
        }
        self.check_settings()?;
        *last_look = now;
        Ok(())
    }

    pub(crate) fn check_settings(&self) -> Result<()> {
        let (before, now) = (&self.context.settings, self.engine.settings()?);
        if now.paused {
            return Err(paused());
        }
        if hides_more(before, &now) || (self.uses_saved_folders() && shares_less(before, &now)) {
            let message = "The person changed the shared folders or privacy rules during this call, so it was stopped. Make it again.";
            return Err(Error::refused(Code::Cancelled, message, "You changed what is shared while it ran."));
        }
        Ok(())
    }

    /// How much longer reading may go on. The person may wait for as long as they like.
    pub(crate) fn time_left(&self) -> Duration {
        if self.is_person() { READING_TIME } else { READING_TIME.saturating_sub(self.control.elapsed()) }
    }

    pub fn is_out_of_time(&self) -> bool {
        self.time_left().is_zero()
    }

    /// Reports how far long work has got, and checks that it may go on.
    pub(crate) fn progress(&self, doing: &str, what: &Path, done: u64, total: Option<u64>) -> Result<()> {
        self.control.progress(|| Progress {
            message: format!("{doing} {}", crate::words::name(what)),
            done,
            total,
        });
        self.check()
    }

    /// This call's entry in the journal, begun if it has none yet.
    pub(crate) fn entry(&self, about: &Path) -> Result<i64> {
        let mut running = locked(&self.context.running);
        if let Some(running) = &*running {
            return Ok(running.id);
        }
        let record = Record {
            outcome: Outcome::Running,
            summary: format!("started to change {}", crate::words::name(about)),
            paths: vec![about.to_string_lossy().into_owned()],
            ..self.context.record.clone()
        };
        let id = running.insert(self.engine.history()?.begin(&record)?).id;
        self.control.set_entry(id);
        Ok(id)
    }
}

fn hides_more(before: &Settings, now: &Settings) -> bool {
    before.lifted_rules.iter().any(|rule| !now.lifted_rules.contains(rule))
        || now.hidden_patterns.iter().any(|pattern| !before.hidden_patterns.contains(pattern))
}

/// A new folder shares less if it is a stricter one inside another.
fn shares_less(before: &Settings, now: &Settings) -> bool {
    let [before, now] = [before, now].map(|settings| settings.folders.as_deref().unwrap_or_default());
    let is_in = |folder: &SavedFolder, folders: &[SavedFolder]| {
        folders.iter().any(|other| (&other.path, other.access) == (&folder.path, folder.access))
    };
    let narrows = |new: &SavedFolder| {
        new.access != Access::ReadWrite && before.iter().any(|old| new.path.starts_with(&old.path))
    };
    before.iter().any(|old| !is_in(old, now)) || now.iter().any(|new| !is_in(new, before) && narrows(new))
}

fn paused() -> Error {
    let message = "Porchlight is paused, so no file can be read or changed. Ask the person to resume it from its tray icon, or with `porchlight resume`.";
    Error::refused(Code::Paused, message, "Porchlight was paused.")
}
