//! The one road of every call: check permission, act, record, report.

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::path::PathBuf;
use std::sync::Arc;

use porchlight_api::{Act, Effect, UndoReport};
use porchlight_sandbox::Sandbox;
use porchlight_store::{Record, Running, Settings};

use crate::call::Authority;
use crate::watch::check_open;
use crate::{Call, Caller, Code, Control, Engine, Error, Result, UndoTarget, effects, locked};

/// What a call is about, as far as its arguments tell. Activity shows this of one that is stopped before it
/// gets to any file.
pub struct Intent<'a> {
    pub tool: &'a str,
    pub act: Act,
    /// As they were given.
    pub paths: Vec<&'a str>,
}

impl<'a> Intent<'a> {
    fn to(act: Act, tool: &'a str) -> Self {
        Self { tool, act, paths: Vec::new() }
    }

    /// `act` on each path, or else on `subject`.
    fn effects(&self, act: Act, subject: &str) -> Vec<Effect> {
        if self.paths.is_empty() {
            return vec![Effect::on(act, subject)];
        }
        self.paths.iter().map(|path| Effect::new(act, crate::words::clipped(path, 4096))).collect()
    }

    fn stopped_by(&self, error: &Error) -> Vec<Effect> {
        let subject = if self.act == Act::Undo { "a change" } else { "your files" };
        self.effects(self.act, subject).into_iter().map(|effect| effects::stopped(effect, error)).collect()
    }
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
        self.serve_intent(caller, &Intent::to(Act::Read, tool), control, act)
    }

    pub fn serve_intent<T>(
        self: &Arc<Self>,
        caller: &Caller,
        intent: &Intent,
        control: Arc<Control>,
        act: impl FnOnce(&Call) -> Result<T>,
    ) -> Result<T> {
        match self.admit(caller) {
            Ok((settings, sandbox)) => {
                let authority = Authority::Assistant(Arc::new(sandbox));
                Call::new(self, caller.clone(), intent.tool, control, settings, authority).run(intent, act)
            }
            Err(error) => {
                let effects = intent.stopped_by(&error);
                self.record(
                    &effects::record(porchlight_store::now(), &caller.actor, intent.tool, &effects),
                    &effects,
                    None,
                );
                Err(error)
            }
        }
    }

    /// The person's undo, which needs no folder to be shared.
    pub fn undo(self: &Arc<Self>, target: UndoTarget) -> Result<UndoReport> {
        Call::by_person(self, "undo").run(&Intent::to(Act::Undo, "undo"), |call| call.undo(target))
    }

    /// Puts the version from before `step` beside the file, and returns the copy's path.
    pub fn restore_version(self: &Arc<Self>, step: i64) -> Result<PathBuf> {
        Call::by_person(self, "restore")
            .run(&Intent::to(Act::Restore, "restore"), |call| call.restore_version(step))
    }

    fn admit(&self, caller: &Caller) -> Result<(Settings, Sandbox)> {
        let settings = self.settings()?;
        // Reading goes on when the records cannot be kept, but not in another version's folder.
        if let Err(error) = self.history().and_then(|history| Ok(history.check_format()?))
            && error.code == Code::NewerData
        {
            return Err(error);
        }
        let sandbox = self.sandbox(&caller.scope, &settings)?;
        check_open(&settings, &caller.actor)?;
        Ok((settings, sandbox))
    }

    fn record(&self, record: &Record, effects: &[Effect], running: Option<Running>) {
        let (tool, outcome, paths, error) = (
            &record.tool,
            record.outcome,
            &record.paths[..record.paths.len().min(20)],
            record.explanation.as_deref(),
        );
        tracing::info!(tool, ?outcome, ?paths, error, "call");
        let recorded = match running {
            Some(running) => self.conclude(running, record, effects),
            None => self.history().and_then(|history| Ok(history.record_with(record, effects)?)),
        };
        if let Err(error) = recorded {
            tracing::error!(%error, "the call was not recorded");
            if error.code == Code::DatabaseDamaged {
                self.note_damaged_history();
            }
        }
    }
}

impl Call {
    fn run<T>(&self, intent: &Intent, act: impl FnOnce(&Call) -> Result<T>) -> Result<T> {
        let result = catch_unwind(AssertUnwindSafe(|| act(self)))
            .unwrap_or_else(|_| Err(Error::internal("it stopped unexpectedly")));
        if let Err(error) = self.flush_moves() {
            tracing::error!(%error, "the moves were made but not flushed");
        }
        let mut effects = std::mem::take(&mut *locked(&self.context.effects));
        match (&result, effects.last_mut()) {
            (Ok(_), _) if self.context.caller.is_checking_setup => {
                effects = vec![Effect::on(Act::Check, "your setup")]
            }
            (Ok(_), None) => effects = intent.effects(Act::Check, "the connection"),
            (Ok(_), Some(_)) => {}
            (Err(_), Some(last)) if last.problem.is_some() => {}
            // What it had read never reached the assistant.
            (Err(error), Some(last)) if !last.act.is_a_change() && !intent.act.is_a_change() => {
                *last = effects::stopped(last.clone(), error)
            }
            (Err(error), _) => effects.extend(intent.stopped_by(error)),
        }
        self.engine.record(&self.record(&effects), &effects, locked(&self.context.running).take());
        result
    }
}
