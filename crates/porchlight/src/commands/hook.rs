//! Answers Claude Code's hooks. Whatever goes wrong, it says nothing and exits with 0, since 2 blocks the prompt.

use std::io::{BufReader, IsTerminal, Read, stdin};
use std::sync::mpsc;
use std::time::Duration;

use anyhow::Result;
use porchlight_engine::{Caller, Scope};
use serde_json::Value;

use crate::cli::Mcp;
use crate::{environment, setup};

/// A host writes the event as it starts the program.
const TIME_FOR_AN_EVENT: Duration = Duration::from_secs(2);

pub fn run() {
    event().inspect(answer);
}

/// A host that ignores a hook's `args` starts the bare program. `false` if no event says that one has.
pub fn run_if_meant() -> bool {
    if std::env::args_os().len() > 1 || stdin().is_terminal() {
        return false;
    }
    let (sender, received) = mpsc::channel();
    std::thread::spawn(move || sender.send(event()));
    let event = received.recv_timeout(TIME_FOR_AN_EVENT).ok().flatten();
    event.filter(|event| event.get("hook_event_name").is_some()).inspect(answer).is_some()
}

fn event() -> Option<Value> {
    serde_json::Deserializer::from_reader(BufReader::new(stdin().take(64 << 20))).into_iter().next()?.ok()
}

fn answer(event: &Value) {
    let _ = try_to_answer(event);
}

fn try_to_answer(event: &Value) -> Result<()> {
    let engine = setup::engine()?;
    let scope =
        environment::given_folders(&Mcp::default(), engine.user_home())?.map_or(Scope::Saved, Scope::Given);
    let caller =
        Caller { actor: "Claude Code".into(), scope, limits: environment::limits(), ..Caller::default() };
    porchlight_tools::mdify::hook(&engine, &caller, &environment::options(engine.user_home()), event)
        .map_or(Ok(()), |output| super::say(&output))
}
