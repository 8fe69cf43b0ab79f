//! The one road of every call: check permission, act, record, report.

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::path::PathBuf;
use std::sync::Arc;

use porchlight_api::{Outcome, UndoReport};
use porchlight_sandbox::Sandbox;
use porchlight_store::{Record, Running, Settings};

use crate::call::deed::Deeds;
use crate::call::{Authority, new_record};
use crate::watch::check_open;
use crate::{Call, Caller, Code, Control, Engine, Error, Result, UndoTarget, locked};

impl Engine {
    /// Runs one call of an assistant's tool, and records it however it ends.
    pub fn serve<T>(
        self: &Arc<Self>,
        caller: &Caller,
        tool: &str,
        control: Arc<Control>,
        act: impl FnOnce(&Call) -> Result<T>,
    ) -> Result<T> {
        match self.admit(caller) {
            Ok((settings, sandbox)) => {
                let authority = Authority::Assistant(Arc::new(sandbox));
                Call::new(self, caller.clone(), tool, control, settings, authority).run(act)
            }
            Err(error) => {
                let mut record = new_record(&caller.actor, tool);
                Deeds::default().tell(&mut record, Some(&error));
                self.record(&record, None);
                Err(error)
            }
        }
    }

    /// The person's undo, which needs no folder to be shared.
    pub fn undo(self: &Arc<Self>, target: UndoTarget) -> Result<UndoReport> {
        Call::by_person(self, "undo").run(|call| call.undo(target))
    }

    /// Puts the version from before `step` beside the file, and returns the copy's path.
    pub fn restore_version(self: &Arc<Self>, step: i64) -> Result<PathBuf> {
        Call::by_person(self, "restore").run(|call| call.restore_version(step))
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
        check_open(&settings)?;
        Ok((settings, sandbox))
    }

    fn record(&self, record: &Record, running: Option<Running>) {
        let (tool, outcome, paths, error) =
            (&record.tool, record.outcome, &record.paths, record.explanation.as_deref());
        tracing::info!(tool, ?outcome, ?paths, error, "call");
        let recorded = match running {
            Some(running) => self.conclude(running, record),
            None => self.history().and_then(|history| Ok(history.record(record)?)),
        };
        if let Err(error) = recorded {
            tracing::error!(%error, "the call was not recorded");
        }
    }
}

impl Call {
    fn run<T>(&self, act: impl FnOnce(&Call) -> Result<T>) -> Result<T> {
        let result = catch_unwind(AssertUnwindSafe(|| act(self)))
            .unwrap_or_else(|_| Err(Error::internal("it stopped unexpectedly")));
        let running = locked(&self.context.running).take();
        let mut record = self.context.record.clone();
        if running.is_some() {
            record.outcome = Outcome::Running;
        }
        locked(&self.context.deeds).tell(&mut record, result.as_ref().err());
        self.engine.record(&record, running);
        result
    }
}
