//! One call in progress: who makes it, what they may reach, and what it has done so far.

mod consent;
mod disk;

use std::collections::HashMap;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex};
use std::time::Instant;

use porchlight_api::{Act, Effect, EffectState, Outcome};
use porchlight_sandbox::{Error as Refusal, Folder, Kind, Link, Place, Sandbox};
use porchlight_store::{Location, Record, Running, Settings};

pub(crate) use self::consent::{Consent, Shown};
pub(crate) use self::disk::{Disk, Held, Rehearsal, location, own_place};
use crate::archive::Container;
use crate::extract::{Caching, Extracted, Wanted};
use crate::source::Opened;
use crate::watch::{Deadline, Terms, Watch};
use crate::{Caller, Code, Control, Engine, Error, Limits, PERSON, Result, effects, locked, words};

/// One call in progress. Clones are handles on the same call, for other threads.
#[derive(Clone)]
pub struct Call {
    pub(crate) engine: Arc<Engine>,
    pub(crate) context: Arc<Context>,
    /// The real one, unless this handle is for a rehearsal.
    pub(crate) disk: Disk,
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
    pub tool: String,
    pub started: i64,
    pub effects: Mutex<Vec<Effect>>,
    /// Something that the person should know, although it worked.
    pub remark: Mutex<Option<String>>,
    /// The same for the assistant.
    notes: Mutex<Vec<String>>,
    pub running: Mutex<Option<Running>>,
    pub watch: Arc<Watch>,
    authority: Authority,
    pub consent: Mutex<Consent>,
    pub unflushed: Mutex<Unflushed>,
}

/// Moves that have not been made durable yet.
#[derive(Default)]
pub(crate) struct Unflushed {
    pub since: Option<Instant>,
    /// One name in each folder. No handle is held, since on Windows that would stop the folder being moved.
    pub folders: HashMap<PathBuf, Location>,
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
                actor: caller.actor.clone(),
            }),
        };
        let context = Context {
            tool: tool.to_owned(),
            started: porchlight_store::now(),
            unflushed: Mutex::default(),
            watch: Arc::new(Watch::new(control, terms)),
            caller,
            settings,
            authority,
            effects: Mutex::default(),
            remark: Mutex::default(),
            notes: Mutex::default(),
            running: Mutex::default(),
            consent: Mutex::default(),
        };
        Self { engine: engine.clone(), context: Arc::new(context), disk: Disk::for_call() }
    }

    /// A call by the person themselves. It is recorded only if it is `run`.
    pub(crate) fn by_person(engine: &Arc<Engine>, tool: &str) -> Self {
        let caller = Caller { actor: PERSON.into(), ..Caller::default() };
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

    /// What the assistant should know of the changes so far, although they worked.
    pub fn notes(&self) -> Vec<String> {
        locked(&self.context.notes).clone()
    }

    pub(crate) fn add_notes(&self, notes: impl Iterator<Item = String>) {
        locked(&self.context.notes).extend(notes);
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
            Authority::Assistant(sandbox) => sandbox.resolve(text, link).map_err(|refusal| match refusal {
                Refusal::NotAFolder(path) if Container::named(&path.to_string_lossy()).is_some() => Error::caused(
                    Code::IsFile,
                    format!("What is inside {} can be listed, read and copied out, but not changed or used so.", path.display()),
                    "Copy it out with write first.",
                    "",
                ),
                other => other.into(),
            }),
        }
    }

    /// A place that the journal names.
    pub(crate) fn reach(&self, location: &Location) -> Result<Place> {
        Ok(self.rules(&location.root).resolve_recorded(&location.path)?)
    }

    /// Runs `act` on a disk that only pretends to change, and returns the changes it would make.
    /// What it reads it really reads, and that is recorded.
    pub(crate) fn rehearse<T>(&self, act: impl FnOnce(&Self) -> T) -> (T, Arc<Rehearsal>) {
        let rehearsal = Arc::new(Rehearsal::default());
        (act(&Self { disk: Disk::rehearsing(rehearsal.clone()), ..self.clone() }), rehearsal)
    }

    /// A rehearsal that is all the call does.
    pub(crate) fn dry_run<T>(&self, act: impl FnOnce(&Self) -> T) -> T {
        let (outcome, rehearsal) = self.rehearse(act);
        let planned =
            rehearsal.effects().into_iter().map(|effect| Effect { state: EffectState::Planned, ..effect });
        locked(&self.context.effects).extend(planned);
        outcome
    }

    /// The changes that this call has made or, in a dry run, would make.
    pub fn changes(&self) -> Vec<Effect> {
        locked(&self.context.effects)
            .iter()
            .filter(|effect| effect.act.is_a_change() && effect.problem.is_none())
            .cloned()
            .collect()
    }

    pub(crate) fn note(&self, effect: Effect) {
        match self.disk.rehearsal() {
            Some(rehearsal) if effect.act.is_a_change() || (effect.is_part && effect.act == Act::Read) => {
                rehearsal.note(effect)
            }
            _ => locked(&self.context.effects).push(effect),
        }
    }

    /// How many changes have been noted from this index on, and how many of them failed.
    fn changes_since(&self, mark: usize) -> (usize, usize) {
        let effects = locked(self.changes_list());
        let changes = effects[mark..].iter().filter(|effect| effect.act.is_a_change());
        changes
            .fold((0, 0), |(all, failed), effect| (all + 1, failed + usize::from(effect.problem.is_some())))
    }

    fn changes_list(&self) -> &Mutex<Vec<Effect>> {
        self.disk.rehearsal().map_or(&self.context.effects, |rehearsal| &rehearsal.effects)
    }

    /// Does what `intent` says, which `act` may make more exact as it learns more.
    ///
    /// A read is noted here. A change is noted by the operation that makes it, so here only its failure
    /// is, or that there was nothing to change.
    pub(crate) fn attempt<T>(
        &self,
        mut intent: Effect,
        act: impl FnOnce(&mut Effect) -> Result<T>,
    ) -> Result<T> {
        let mark = locked(self.changes_list()).len();
        let result = self.check().and_then(|()| act(&mut intent));
        intent.path = words::clipped(&intent.path, 4096);
        intent.from = intent.from.map(|from| words::clipped(&from, 4096));
        match (&result, self.changes_since(mark)) {
            (Err(_), (_, 1..)) | (Ok(_), (1.., _)) if intent.act.is_a_change() => {}
            (Err(error), _) => self.note(effects::stopped(intent, error)),
            (Ok(_), _) if !intent.act.is_a_change() => self.note(intent),
            (Ok(_), _) if self.disk.rehearsal().is_some() => {}
            (Ok(_), _) => self.note(Effect::new(Act::Check, intent.from.unwrap_or(intent.path))),
        }
        result
    }

    /// Records that an item of a batch was too malformed to try, and hands the error back.
    pub fn note_failure(&self, tried: Effect, error: Error) -> Error {
        self.note(effects::stopped(tried, &error));
        error
    }

    /// Does something to the place that `text` names.
    pub(crate) fn attempt_at<T>(
        &self,
        what: Act,
        text: &str,
        link: Link,
        act: impl FnOnce(Place, &mut Effect) -> Result<T>,
    ) -> Result<T> {
        self.attempt(Effect { is_folder: what == Act::List, ..Effect::new(what, text) }, |intent| {
            let place = self.resolve(text, link)?;
            intent.path = place.path().to_string_lossy().into_owned();
            if matches!(what, Act::Search | Act::Check) {
                intent.is_folder = place.stat().is_ok_and(|stat| stat.kind == Kind::Folder);
            }
            act(place, intent)
        })
    }

    pub(crate) fn watch(&self) -> &Watch {
        &self.context.watch
    }

    /// For a file that the call names. Anything that is not online-only is left as it is.
    pub(crate) fn download_file(&self, place: &Place) -> Result<()> {
        let time = crate::fault::time_for_a_task().unwrap_or(self.watch().time_left());
        crate::cloud::download(place, self.watch().deadline_in(time))
    }

    pub(crate) fn open_named(&self, place: &Place) -> Result<Opened> {
        match Opened::file(place) {
            Err(error) if error.code == Code::NotDownloaded => {
                self.download_file(place).and_then(|()| Opened::file(place))
            }
            opened => opened,
        }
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
            if error.code == Code::DocumentLocked && opened.stat.is_some() && !self.is_person() {
                let _ = self.engine.cache().map(|cache| cache.set_locked(&opened.name, true));
            }
        })
    }

    /// For showing the person. It leaves nothing in the cache.
    pub(crate) fn text_to_show(&self, mut opened: Opened) -> Result<String> {
        let wanted = Wanted { caching: Caching::Borrow, ..Wanted::default() };
        self.engine.extractor.text(&mut opened, &wanted, self.deadline())?.whole(self.limits().read_bytes)
    }

    pub(crate) fn record(&self, effects: &[Effect]) -> Record {
        let record =
            effects::record(self.context.started, &self.context.caller.actor, &self.context.tool, effects);
        Record { explanation: locked(&self.context.remark).clone().or(record.explanation), ..record }
    }

    /// This call's entry in the journal, begun if it has none yet.
    pub(crate) fn entry(&self, about: &Path) -> Result<i64> {
        let mut running = locked(&self.context.running);
        if let Some(running) = &*running {
            return Ok(running.id);
        }
        let record = Record {
            outcome: Outcome::Running,
            summary: format!("started to change {}", words::name(about)),
            ..self.record(&[Effect::new(Act::Change, about)])
        };
        let id = running.insert(self.engine.history()?.begin(&record)?).id;
        self.watch().control.set_entry(id);
        Ok(id)
    }
}
