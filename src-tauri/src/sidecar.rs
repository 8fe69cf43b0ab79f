//! Runs `porchlight serve`, starts it again if it dies, and matches its answers to requests.

use std::collections::HashMap;
use std::sync::{Mutex, MutexGuard, PoisonError};
use std::time::{Duration, Instant};

use porchlight_api::{Envelope, Event, Message, Problem, Request, Topic};
use serde::de::DeserializeOwned;
use serde_json::Value;
use tauri::{AppHandle, Emitter, Manager};
use tauri_plugin_shell::ShellExt;
use tauri_plugin_shell::process::{CommandChild, CommandEvent};
use tokio::sync::{oneshot, watch};

const SHORTEST_WAIT: Duration = Duration::from_millis(100);
const LONGEST_WAIT: Duration = Duration::from_secs(10);
/// How long a request waits for a sidecar that is starting.
const TIME_TO_START: Duration = Duration::from_secs(15);

#[derive(Default)]
pub struct Sidecar {
    state: Mutex<State>,
    is_running: watch::Sender<bool>,
}

#[derive(Default)]
struct State {
    /// Dropping it closes the sidecar's stdin, which ends the sidecar.
    child: Option<CommandChild>,
    last_id: u64,
    waiting: HashMap<u64, oneshot::Sender<Result<Value, Problem>>>,
    /// Why it could not be started, or the last thing it said before it stopped.
    complaint: String,
}

impl Sidecar {
    fn state(&self) -> MutexGuard<'_, State> {
        self.state.lock().unwrap_or_else(PoisonError::into_inner)
    }

    fn stopped(&self) -> Problem {
        let message = format!(
            "Porchlight's background helper has stopped and is being started again. If this stays, install Porchlight again. {}",
            self.state().complaint
        );
        Problem::new("ERR_SIDECAR_STOPPED", message.trim_end())
    }

    async fn send(&self, request: Request) -> Result<Value, Problem> {
        let mut is_running = self.is_running.subscribe();
        let _ = tokio::time::timeout(TIME_TO_START, is_running.wait_for(|&is_running| is_running)).await;
        let (sender, answer) = oneshot::channel();
        {
            let mut state = self.state();
            state.last_id += 1;
            let id = state.last_id;
            let line = serde_json::to_string(&Envelope { id, request }).map_err(internal)? + "\n";
            // A request that is not sent drops its sender, and so fails below.
            if state.child.as_mut().is_some_and(|child| child.write(line.as_bytes()).is_ok()) {
                state.waiting.insert(id, sender);
            } else {
                drop(sender);
            }
        }
        answer.await.unwrap_or_else(|_| Err(self.stopped()))
    }
}

pub async fn ask<T: DeserializeOwned>(app: &AppHandle, request: Request) -> Result<T, Problem> {
    serde_json::from_value(app.state::<Sidecar>().send(request).await?).map_err(internal)
}

pub fn internal(error: impl ToString) -> Problem {
    Problem::new("ERR_INTERNAL", error)
}

pub async fn supervise(app: AppHandle) {
    let (sidecar, mut wait) = (app.state::<Sidecar>(), SHORTEST_WAIT);
    loop {
        let started = Instant::now();
        if let Err(error) = run(&app, &sidecar).await {
            sidecar.state().complaint = error.to_string();
        }
        sidecar.is_running.send_replace(false);
        {
            let mut state = sidecar.state();
            state.child = None;
            state.waiting.clear();
        }
        pass_on(&app, Event::Stopped);
        // One that keeps dying at once must not keep the computer busy.
        wait = if started.elapsed() > LONGEST_WAIT { SHORTEST_WAIT } else { (wait * 2).min(LONGEST_WAIT) };
        tokio::time::sleep(wait).await;
    }
}

async fn run(app: &AppHandle, sidecar: &Sidecar) -> Result<(), tauri_plugin_shell::Error> {
    let (mut events, child) = app.shell().sidecar("porchlight")?.arg("serve").spawn()?;
    sidecar.state().child = Some(child);
    sidecar.is_running.send_replace(true);
    // The state's lock is held while a request is written, and that can wait for the sidecar, which
    // may be waiting for its own output to be read. So reading never waits for the lock.
    let (sender, mut lines) = tokio::sync::mpsc::unbounded_channel();
    tauri::async_runtime::spawn(async move {
        while events.recv().await.is_some_and(|event| sender.send(event).is_ok()) {}
    });
    while let Some(event) = lines.recv().await {
        let (id, outcome) = match event {
            CommandEvent::Stdout(line) => match serde_json::from_slice(&line) {
                Ok(Message::Answered { id, result }) => (id, Ok(result)),
                Ok(Message::Failed { id, error }) => (id, Err(error)),
                Ok(Message::Event { event }) => {
                    pass_on(app, event);
                    continue;
                }
                Err(_) => continue,
            },
            CommandEvent::Stderr(line) if line.starts_with(b"error: ") => {
                sidecar.state().complaint = String::from_utf8_lossy(&line).into_owned();
                continue;
            }
            _ => continue,
        };
        sidecar.state().waiting.remove(&id).map(|sender| sender.send(outcome));
    }
    Ok(())
}

fn pass_on(app: &AppHandle, event: Event) {
    if !matches!(event, Event::Changed { topic: Topic::Cache | Topic::Index }) {
        crate::tray::refresh(app);
    }
    let _ = app.emit("sidecar", event);
}
