//! `porchlight serve`: answers the window on stdin and stdout, and assistants' calls on the socket.

mod approvals;
mod endpoint;
mod export;
mod indexing;
mod requests;
mod signals;

use std::collections::BTreeMap;
use std::io::{BufRead, Write};
use std::path::Path;
use std::sync::{Arc, Mutex};

use anyhow::Result;
use porchlight_api::{Access, Envelope, Event, Handler, Message, Problem, Topic, Work};
use porchlight_clients::Registry;
use porchlight_engine::{Engine, locked};
use porchlight_store::{Home, Lock};
use tokio::sync::oneshot;

use approvals::Approvals;
use endpoint::Endpoint;
pub use signals::watch as watch_signals;

use crate::assistants::Assistants;
use crate::server::{Runner, until_stopped};
use crate::{link, logging, setup};

struct Sidecar {
    engine: Arc<Engine>,
    registry: Registry,
    approvals: Arc<Approvals>,
    endpoint: Arc<Endpoint>,
    work: Arc<Mutex<BTreeMap<u64, Work>>>,
    /// What was found wrong when the folders and the assistants were last looked at.
    troubles: Mutex<BTreeMap<Topic, Problem>>,
}

pub fn run() -> Result<()> {
    logging::start(false);
    let approvals = Arc::new(Approvals::default());
    let engine = setup::engine_with(signals::sparing(Home::from_environment()?), Some(approvals.clone()))?;
    let sidecar = Arc::new(Sidecar {
        registry: setup::registry(&engine)?,
        engine,
        approvals,
        endpoint: Arc::default(),
        work: Arc::default(),
        troubles: Mutex::default(),
    });
    let (work, home) = (sidecar.work.clone(), sidecar.engine.home().clone());
    let observer = Arc::new(move |id, progress: Option<Work>| {
        let mut work = locked(&work);
        // Most calls end before they report any progress, and are no news.
        if work.remove(&id).is_some() || progress.is_some() {
            work.extend(progress.map(|progress| (id, progress)));
            announce(Topic::Status);
        }
    });
    let runner = Arc::new(Runner::new(sidecar.engine.clone(), Some(observer)));
    let _signals = signals::watch(
        &home,
        signals::gathered({
            let sidecar = sidecar.clone();
            move |topic| sidecar.notice(topic)
        }),
    )?;
    until_stopped(async move {
        let listening = async {
            let _lock = take_turn(&home).await?;
            indexing::keep_running();
            tokio::spawn(sidecar.endpoint.clone().follow_settings(runner.clone()));
            link::listen(home, runner).await
        };
        let answering = async {
            let (window, (sender, closed)) = (sidecar.clone(), oneshot::channel());
            std::thread::spawn(move || {
                window.answer_window();
                sender.send(())
            });
            closed.await
        };
        tokio::select! {
            // First, so that the socket is there before the window hears that the sidecar is ready.
            biased;
            failed = listening => failed,
            _ = answering => Ok(()),
        }
    })
}

/// Only one sidecar listens. Another waits for it to end, and serves its own window meanwhile.
async fn take_turn(home: &Home) -> Result<Lock> {
    if let Some(lock) = home.try_lock(link::SIDECAR_LOCK)? {
        return Ok(lock);
    }
    let (home, (sender, turn)) = (home.clone(), oneshot::channel());
    std::thread::spawn(move || sender.send(home.lock(link::SIDECAR_LOCK)));
    Ok(turn.await??)
}

impl Sidecar {
    /// Until stdin closes. Each request gets a thread, so that a slow one holds up no other.
    fn answer_window(self: Arc<Self>) {
        tell(&Message::Event { event: Event::Ready });
        let sidecar = self.clone();
        std::thread::spawn(move || sidecar.tidy_up());
        let mut answering = Vec::new();
        for line in std::io::stdin().lock().split(b'\n').map_while(Result::ok) {
            let sidecar = self.clone();
            answering.retain(|thread: &std::thread::JoinHandle<_>| !thread.is_finished());
            answering.push(std::thread::spawn(move || sidecar.answer(&line).as_ref().map(tell)));
        }
        // What the person asked for last, such as an undo, is seen through.
        answering.into_iter().for_each(|thread| drop(thread.join()));
    }

    fn answer(&self, line: &[u8]) -> Option<Message> {
        let (id, outcome) = match serde_json::from_slice(line) {
            Ok(Envelope { id, request }) => {
                let handled = std::panic::catch_unwind(std::panic::AssertUnwindSafe(|| self.handle(request)));
                (
                    id,
                    handled.unwrap_or_else(|_| {
                        Err(porchlight_engine::Error::internal("it stopped unexpectedly").into())
                    }),
                )
            }
            Err(error) => {
                let id = serde_json::from_slice::<serde_json::Value>(line).ok()?["id"].as_u64()?;
                (
                    id,
                    Err(Problem::new(
                        "ERR_INVALID_PARAMETER",
                        format!(
                            "The request was not understood ({error}). Quit Porchlight and open it again."
                        ),
                    )),
                )
            }
        };
        Some(
            outcome.map_or_else(
                |error| Message::Failed { id, error },
                |result| Message::Answered { id, result },
            ),
        )
    }

    /// What is due at each start.
    fn tidy_up(&self) {
        let engine = &self.engine;
        let outcomes = [
            self.registry.refresh_command().map_err(anyhow::Error::from),
            engine
                .check_history(true)
                .and_then(|()| engine.recover())
                .and_then(|()| engine.enforce_retention(&engine.settings()?.preferences))
                .map_err(Into::into),
        ];
        outcomes
            .into_iter()
            .filter_map(Result::err)
            .for_each(|error| tracing::warn!(%error, "tidying up failed"));
        let _ = (self.folders(), self.assistants());
    }

    /// Any process has changed something.
    fn notice(&self, topic: Topic) {
        announce(topic);
        match topic {
            Topic::Settings => {
                self.endpoint.reconsider();
                self.end_outdated_allowances();
                let _ = self.folders();
                announce(Topic::Status);
            }
            Topic::Assistants => drop(self.assistants()),
            _ => {}
        }
    }

    /// An hour that was given to a folder that asks first does not outlast its asking, or the assistant's connection.
    fn end_outdated_allowances(&self) {
        let settings = self.engine.settings().unwrap_or_default();
        let still_asks = |path: &Path| {
            settings
                .folders
                .iter()
                .flatten()
                .any(|folder| folder.path == path && folder.access == Access::Ask)
        };
        self.approvals
            .end_allowances(|actor, folder| !settings.admission.admits(actor) || !still_asks(folder));
    }

    fn connections(&self) -> Assistants<'_> {
        Assistants { engine: &self.engine, registry: &self.registry }
    }

    fn set_trouble(&self, topic: Topic, trouble: Option<Problem>) {
        let mut troubles = locked(&self.troubles);
        let before = match trouble.clone() {
            Some(trouble) => troubles.insert(topic, trouble),
            None => troubles.remove(&topic),
        };
        if before != trouble {
            announce(Topic::Status);
        }
    }
}

fn announce(topic: Topic) {
    tell(&Message::Event { event: Event::Changed { topic } });
}

fn tell(message: &Message) {
    if let Ok(line) = serde_json::to_string(message) {
        // If the shell has gone, stdin is about to close too.
        let _ = writeln!(std::io::stdout().lock(), "{line}");
    }
}
