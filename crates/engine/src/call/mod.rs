//! One call in progress: who makes it, what they may reach, and what it has done so far.

mod approval;
pub(crate) mod deed;

use std::path::Path;
use std::sync::{Arc, Mutex};

use porchlight_api::{ActivityKind, Outcome};
use porchlight_sandbox::{Folder, Link, Place, Sandbox};
use porchlight_store::{Location, Record, Running, Settings};

use self::approval::Consent;
use self::deed::{Deed, Deeds, Verb};
use crate::extract::{Caching, Extracted, Wanted};
use crate::source::Opened;
use crate::watch::{Deadline, Terms, Watch};
use crate::{Caller, Code, Control, Engine, Error, Limits, Result, locked};

/// One call in progress. Clones are handles on the same call, for other threads.
#[derive(Clone)]
pub struct Call {
    pub(crate) engine: Arc<Engine>,
    pub(crate) context: Arc<Context>,
}

/// On whose behalf a call acts.
pub(crate) enum Authority {
    /// The person, who needs no folder to be shared.
    Person,
    /// An assistant, which can reach nothing but through this.
    Assistant(Arc<Sandbox>),
}

pub(crate) struct Context {
    pub caller: Caller,
    pub settings: Arc<Settings>,
    pub record: Record,
    pub deeds: Mutex<Deeds>,
    pub running: Mutex<Option<Running>>,
    pub watch: Arc<Watch>,
    authority: Authority,
    consent: Mutex<Consent>,
}

/// What is known of a call before it has done anything.
pub(crate) fn new_record(actor: &str, tool: &str) -> Record {
    Record {
        time: porchlight_store::now(),
        actor: actor.to_owned(),
        tool: tool.to_owned(),
        kind: ActivityKind::Change,
        outcome: Outcome::Done,
        summary: String::new(),
        paths: Vec::new(),
        explanation: None,
    }
}

impl Call {
    pub(crate) fn new(
        engine: &Arc<Engine>,
        caller: Caller,
        tool: &str,
        control: Arc<Control>,
        settings: Settings,
        authority: Authority,
    ) -> Self {
        let settings = Arc::new(settings);
        let terms = match authority {
            Authority::Person => None,
            Authority::Assistant(_) => Some(Terms {
                home: engine.home().clone(),
                settings: settings.clone(),
                uses_saved_folders: caller.scope.given(&settings).is_none(),
            }),
        };
        let context = Context {
            record: new_record(&caller.actor, tool),
            watch: Arc::new(Watch::new(control, terms)),
            caller,
            settings,
            authority,
            deeds: Mutex::default(),
            running: Mutex::default(),
            consent: Mutex::default(),
        };
        Self { engine: engine.clone(), context: Arc::new(context) }
    }

    /// A call by the person themselves. It is recorded only if it is `run`.
    pub(crate) fn by_person(engine: &Arc<Engine>, tool: &str) -> Self {
        let caller = Caller { actor: "You".into(), ..Caller::default() };
        Self::new(
            engine,
            caller,
            tool,
            Arc::default(),
            engine.settings().unwrap_or_default(),
            Authority::Person,
        )
    }

    pub fn limits(&self) -> &Limits {
        &self.context.caller.limits
    }

    pub fn folders(&self) -> &[Folder] {
        match &self.context.authority {
            Authority::Person => &[],
            Authority::Assistant(sandbox) => sandbox.folders(),
        }
    }

    /// Whether the folders are the ones the person saved in Porchlight.
    pub fn uses_saved_folders(&self) -> bool {
        self.context.caller.scope.given(&self.context.settings).is_none()
    }

    /// The history ID of what this call has changed so far.
    pub fn undo_id(&self) -> Option<i64> {
        let id = self.watch().control.entry()?;
        let entry = self.engine.history().ok()?.entry(id).ok()??;
        (entry.undo != porchlight_api::UndoState::Nothing).then_some(id)
    }

    pub(crate) fn is_person(&self) -> bool {
        matches!(self.context.authority, Authority::Person)
    }

    /// The rules that hold for this caller in the folder `root`.
    pub(crate) fn rules(&self, root: &Path) -> Arc<Sandbox> {
        match &self.context.authority {
            Authority::Person => Arc::new(Sandbox::for_owner(root)),
            Authority::Assistant(sandbox) => sandbox.clone(),
        }
    }

    /// Every path argument of every tool comes through here.
    pub(crate) fn resolve(&self, text: &str, link: Link) -> Result<Place> {
        let from_url = text.get(..5).filter(|scheme| scheme.eq_ignore_ascii_case("file:")).and_then(|_| {
            url::Url::parse(text).ok()?.to_file_path().ok()?.into_os_string().into_string().ok()
        });
        let text = from_url.as_deref().unwrap_or(text);
        match &self.context.authority {
            Authority::Person => crate::source::persons_place(text.as_ref()),
            Authority::Assistant(sandbox) => Ok(sandbox.resolve(text, link)?),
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

    pub(crate) fn watch(&self) -> &Watch {
        &self.context.watch
    }

    pub(crate) fn check(&self) -> Result<()> {
        self.watch().check()
    }

    pub fn is_out_of_time(&self) -> bool {
        self.watch().time_left().is_zero()
    }

    pub(crate) fn deadline(&self) -> Deadline<'_> {
        self.watch().deadline_in(self.watch().time_left())
    }

    /// A file's text, within this call's time. A locked PDF is noted for the window to ask about.
    pub(crate) fn extract(&self, opened: &mut Opened, wanted: &Wanted) -> Result<Extracted> {
        self.engine.extractor.text(opened, wanted, self.deadline()).inspect_err(|error| {
            if error.code == Code::DocumentLocked && opened.web.is_none() && !self.is_person() {
                let _ = self.engine.cache().map(|cache| cache.set_locked(&opened.name, true));
            }
        })
    }

    /// For showing the person. It leaves nothing in the cache.
    pub(crate) fn text_to_show(&self, mut opened: Opened) -> Result<String> {
        let wanted = Wanted { caching: Caching::Borrow, ..Wanted::default() };
        self.engine.extractor.text(&mut opened, &wanted, self.deadline())?.whole(self.limits().read_bytes)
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
        self.watch().control.set_entry(id);
        Ok(id)
    }
}
