//! "Check my setup": starts the server as each assistant would, and makes real calls.

use std::io::{BufRead, BufReader, Write};
use std::path::Path;
use std::process::{Child, Stdio};
use std::sync::mpsc::{self, Receiver};
use std::time::Duration;

use anyhow::{Context, Result, bail};
use porchlight_api::{Assistant, Check, Connection, Folder, FolderState, Problem, Remedy};
use porchlight_clients::Registry;
use porchlight_engine::Engine;
use porchlight_engine::worker::windowless;
use porchlight_tools::Reply;
use serde_json::{Value, json};

use crate::assistants::Assistants;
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

/// What was found, or what is wrong and what mends it.
type Finding = std::result::Result<String, Problem>;

pub fn check(engine: &std::sync::Arc<Engine>, registry: &Registry) -> Vec<Check> {
    let (folders, assistants) = (engine.shared_folders(), Assistants { engine, registry });
    let mut checks = vec![
        finding("Settings and records", records(engine)),
        finding(
            "Reading documents",
            engine.try_converter().map(|()| "The converter works.".into()).map_err(Into::into),
        ),
    ];
    let is_open = engine.settings().is_ok_and(|settings| !settings.paused);
    if folders.as_ref().is_ok_and(Vec::is_empty) {
        checks.push(finding("Folders", Err(trouble("No folder is shared yet.", Remedy::ChooseFolder))));
    }
    let folders = folders.unwrap_or_default();
    for folder in &folders {
        checks.push(finding(
            &folder.name,
            trouble_with(folder).map_or(Ok(format!("{} can be opened.", folder.path)), Err),
        ));
    }
    let mut connected = assistants.known();
    connected.retain(|assistant| assistant.connection != Connection::NotConnected);
    if connected.is_empty() && !assistants.by_hand().iter().any(|program| program.let_in) {
        checks.push(finding(
            "Assistants",
            Err(trouble("No assistant is connected yet.", Remedy::OpenAssistants)),
        ));
    }
    // A call that is bound to be refused would only repeat the first finding.
    let call = match folders.iter().find(|folder| folder.state == FolderState::Ready) {
        _ if !is_open => None,
        Some(folder) => Some(json!({ "name": "list_directory", "arguments": { "path": folder.path } })),
        None => Some(json!({ "name": "list_allowed_directories" })),
    };
    checks.extend(
        connected
            .iter()
            .map(|assistant| finding(&assistant.name, try_assistant(registry, assistant, call.clone()))),
    );
    checks
}

pub fn finding(title: &str, outcome: Finding) -> Check {
    let title = title.to_owned();
    match outcome {
        Ok(detail) => Check { title, passed: true, detail, remedy: None },
        Err(Problem { message, remedy, .. }) => Check { title, passed: false, detail: message, remedy },
    }
}

fn trouble(message: &str, remedy: Remedy) -> Problem {
    Problem::new("ERR_OPERATION_FAILED", message).with_remedy(remedy)
}

fn records(engine: &Engine) -> Finding {
    if engine.settings()?.paused {
        return Err(trouble("Porchlight is paused, so assistants can do nothing.", Remedy::Resume));
    }
    engine.check_history(true)?;
    engine.recover()?;
    let app = if crate::link::is_sidecar_running(engine.home()) {
        "The app is running."
    } else {
        "The app is not running, so anything that needs your yes is refused."
    };
    Ok(format!("They are in {}. {app}", engine.home().path().display()))
}

/// What keeps a folder from being used, and the way out.
pub fn trouble_with(Folder { path, state, .. }: &Folder) -> Option<Problem> {
    let stop_sharing = Remedy::StopSharing { path: path.clone() };
    let (message, remedy) = match state {
        FolderState::Ready => return None,
        FolderState::Unavailable => (
            format!(
                "{path} is not available. Reconnect its disk, or stop sharing it. If you renamed it, its setting did not go with it: add it again under its new name."
            ),
            stop_sharing,
        ),
        FolderState::BlockedByMacos => (
            format!(
                "macOS blocks {path}. Allow Porchlight in System Settings > Privacy & Security > Files & Folders."
            ),
            Remedy::OpenPrivacySettings,
        ),
        FolderState::Denied => (
            format!("You do not have permission to open {path}. Change its permissions, or stop sharing it."),
            stop_sharing,
        ),
    };
    Some(Problem::new("ERR_FS_PERMISSION_DENIED", message).with_remedy(remedy))
}

pub fn lost_connection(assistant: &Assistant) -> Problem {
    let message = format!("{} has lost its connection to Porchlight.", assistant.name);
    Problem::new("ERR_NEEDS_REPAIR", message).with_remedy(Remedy::Repair { id: assistant.id.clone() })
}

fn try_assistant(registry: &Registry, assistant: &Assistant, call: Option<Value>) -> Finding {
    // Repair would leave a file that cannot be read as it is.
    if let Some((problem, path)) = assistant.problem.as_ref().zip(assistant.config_files.first()) {
        return Err(trouble(problem, Remedy::Reveal { path: path.clone() }));
    }
    let registered = registry.registered_command(&assistant.id).ok().flatten();
    let (command, arguments) = registered
        .filter(|_| assistant.connection != Connection::NeedsRepair)
        .ok_or_else(|| lost_connection(assistant))?;
    let broken = |what: String| trouble(&what, Remedy::Repair { id: assistant.id.clone() });
    let mut session = Session::start(&command, &arguments)
        .map_err(|error| broken(format!("{} did not start properly: {error}.", command.display())))?;
    if let Some(call) = call {
        let reply =
            session.ask("tools/call", call).and_then(|reply| Ok(serde_json::from_value::<Reply>(reply)?));
        if reply.map_err(|error| broken(format!("The server started, but {error}.")))?.is_error {
            return Err(trouble(
                "The server started, but could not look in your first folder. It may be hidden.",
                Remedy::OpenFolders,
            ));
        }
    }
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
