//! "Check my setup": starts the server as each assistant would, and makes real calls.

use std::io::{BufRead, BufReader, Write};
use std::path::Path;
use std::process::{Child, Stdio};
use std::sync::mpsc::{self, Receiver};
use std::time::Duration;

use anyhow::{Context, Result, bail, ensure};
use porchlight_api::{Assistant, Check, Connection, Folder, FolderState};
use porchlight_clients::Registry;
use porchlight_engine::worker::windowless;
use porchlight_engine::{Engine, words};
use porchlight_tools::Reply;
use serde_json::{Value, json};

use crate::server::DOCTOR;

const TIME_TO_ANSWER: Duration = Duration::from_secs(20);
/// About all of the environment that assistants pass on, and the variable that moves Porchlight's folder.
const KEPT_VARIABLES: [&str; 9] = [
    "HOME",
    "USER",
    "PATH",
    "USERPROFILE",
    "APPDATA",
    "LOCALAPPDATA",
    "SYSTEMROOT",
    "TEMP",
    "PORCHLIGHT_HOME",
];

pub fn check(engine: &std::sync::Arc<Engine>, registry: &Registry) -> Vec<Check> {
    let folders = engine.shared_folders().unwrap_or_default();
    let mut checks = vec![
        finding("Settings and records", records(engine)),
        finding(
            "Reading documents",
            engine.try_converter().map(|()| "The converter works.".into()).map_err(Into::into),
        ),
    ];
    if folders.is_empty() {
        checks.push(finding(
            "Folders",
            Err(anyhow::anyhow!(
                "No folder is shared yet. Choose one on the Folders page, or with `porchlight folders add`."
            )),
        ));
    }
    checks.extend(folders.iter().map(|folder| {
        finding(
            &folder.name,
            trouble_with(folder).map_or(Ok(format!("{} can be opened.", folder.path)), |trouble| {
                Err(anyhow::anyhow!(trouble))
            }),
        )
    }));
    let ready = folders.iter().find(|folder| folder.state == FolderState::Ready);
    let assistants: Vec<_> = registry
        .list()
        .into_iter()
        .filter(|assistant| assistant.connection != Connection::NotConnected)
        .collect();
    if assistants.is_empty() {
        checks.push(finding("Assistants", Err(anyhow::anyhow!("No assistant is connected yet. Connect one on the Assistants page, or with `porchlight connect`."))));
    }
    checks.extend(
        assistants
            .iter()
            .map(|assistant| finding(&assistant.name, try_assistant(registry, assistant, ready))),
    );
    checks
}

fn finding(title: &str, outcome: Result<String>) -> Check {
    Check {
        title: title.to_owned(),
        passed: outcome.is_ok(),
        detail: outcome.unwrap_or_else(|error| error.to_string()),
    }
}

fn records(engine: &Engine) -> Result<String> {
    ensure!(
        !engine.settings()?.paused,
        "Porchlight is paused, so assistants can do nothing. Resume it from its tray icon, or with `porchlight resume`."
    );
    engine.recover()?;
    let app = if crate::link::is_sidecar_running(engine.home()) {
        "The app is running."
    } else {
        "The app is not running, so anything that needs your yes is refused."
    };
    Ok(format!("They are in {}. {app}", engine.home().path().display()))
}

/// What keeps a folder from being used, and the way out.
pub fn trouble_with(Folder { path, state, .. }: &Folder) -> Option<String> {
    match state {
        FolderState::Ready => None,
        FolderState::Unavailable => {
            Some(format!("{path} is not available. Reconnect its disk, or stop sharing it."))
        }
        FolderState::BlockedByMacos => Some(format!(
            "macOS blocks {path}. Allow Porchlight in System Settings > Privacy & Security > Files & Folders."
        )),
        FolderState::Denied => Some(format!(
            "You do not have permission to open {path}. Change its permissions, or stop sharing it."
        )),
    }
}

fn try_assistant(registry: &Registry, assistant: &Assistant, folder: Option<&Folder>) -> Result<String> {
    let repair =
        format!("Choose Repair on the Assistants page, or run `porchlight connect {}`.", assistant.id);
    let (command, arguments) = registry
        .registered_command(&assistant.id)?
        .with_context(|| format!("Porchlight is no longer in its configuration. {repair}"))?;
    ensure!(
        assistant.connection != Connection::NeedsRepair,
        "Its configuration has been changed, or the program it starts, {}, is gone. {repair}",
        command.display()
    );
    let mut session = Session::start(&command, &arguments).map_err(|error| {
        anyhow::anyhow!("{} did not start properly: {error}. {repair}", command.display())
    })?;
    let call = folder.map_or(
        json!({ "name": "list_allowed_directories" }),
        |folder| json!({ "name": "list_directory", "arguments": { "path": folder.path } }),
    );
    let reply: Reply = serde_json::from_value(
        session
            .ask("tools/call", call)
            .map_err(|error| anyhow::anyhow!("The server started, but {error}. {repair}"))?,
    )?;
    ensure!(
        !reply.is_error,
        "The server started, but refused a call. {}",
        words::clipped(&reply.plain_text(), 500)
    );
    let restart = (assistant.connection == Connection::RestartNeeded)
        .then(|| format!(" {} has not used it yet. {}", assistant.name, assistant.restart_hint));
    Ok(format!("The server starts and answers.{}", restart.unwrap_or_default()))
}

/// The least of an MCP client.
struct Session {
    child: Child,
    replies: Receiver<Value>,
}

impl Session {
    fn start(command: &Path, arguments: &[String]) -> Result<Self> {
        let variables = KEPT_VARIABLES.into_iter().filter_map(|name| Some((name, std::env::var_os(name)?)));
        let mut child = windowless(command)
            .args(arguments)
            .env_clear()
            .envs(variables)
            .stdin(Stdio::piped())
            .stdout(Stdio::piped())
            .stderr(Stdio::null())
            .spawn()?;
        let (output, (sender, replies)) =
            (BufReader::new(child.stdout.take().context("it has no output")?), mpsc::channel());
        std::thread::spawn(move || {
            output
                .lines()
                .map_while(Result::ok)
                .filter_map(|line| serde_json::from_str(&line).ok())
                .try_for_each(|reply| sender.send(reply))
        });
        let mut session = Self { child, replies };
        session.ask("initialize", json!({ "protocolVersion": "2025-11-25", "capabilities": {}, "clientInfo": { "name": DOCTOR, "version": crate::setup::VERSION } }))?;
        session.send(&json!({ "jsonrpc": "2.0", "method": "notifications/initialized" }))?;
        Ok(session)
    }

    fn send(&mut self, message: &Value) -> Result<()> {
        writeln!(self.child.stdin.as_mut().context("it has no input")?, "{message}").context("it stopped")
    }

    fn ask(&mut self, method: &str, params: Value) -> Result<Value> {
        self.send(&json!({ "jsonrpc": "2.0", "id": method, "method": method, "params": params }))?;
        loop {
            let mut reply = self.replies.recv_timeout(TIME_TO_ANSWER).context("it gave no answer")?;
            match reply.get("error") {
                _ if reply["id"] != method => {}
                Some(error) => bail!("it answered {}", error["message"]),
                None => return Ok(reply["result"].take()),
            }
        }
    }
}

impl Drop for Session {
    fn drop(&mut self) {
        let _ = self.child.kill().and_then(|()| self.child.wait());
    }
}
