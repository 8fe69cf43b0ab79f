//! Carries out each command, and prints what came of it.

mod connections;
mod documents;
pub mod hook;
mod permissions;
mod progress;

use std::io::{IsTerminal, Write};

use anyhow::{Result, ensure};
use porchlight_api::{ActivityFilter, CacheOrder, Outcome, UndoState};
use porchlight_engine::{Error, secrets, words};
use porchlight_tools::time;
use serde::Serialize;

use self::progress::ProgressLine;
use crate::cli::{Cache, Cli, Command, Scans};
use crate::{indexer, server, setup, sidecar};

pub fn run(Cli { version, json, command }: Cli) -> Result<()> {
    let Some(command) = command.filter(|_| !version) else { return say(setup::VERSION) };
    let engine = &setup::engine()?;
    match command {
        Command::Mcp(arguments) => server::run(&arguments),
        Command::Serve => sidecar::run(),
        Command::Indexer => indexer::run(),
        Command::ToolDocs => say(porchlight_tools::manual().trim_end()),
        Command::List { path } => documents::list(engine, &path, json),
        Command::Read { path } => documents::read(engine, &path),
        Command::Convert { file } => documents::convert(engine, &file),
        Command::Search { query, limit } => documents::search(engine, &query, limit.get(), json),
        Command::Folders(command) => permissions::folders(engine, command, json),
        Command::Privacy(command) => permissions::privacy(engine, command, json),
        Command::Pause => engine
            .set_paused(true)
            .map_err(Into::into)
            .and_then(|()| say("Paused. Assistants can do nothing until `porchlight resume`.")),
        Command::Resume => engine.set_paused(false).map_err(Into::into).and_then(|()| say("Resumed.")),
        Command::Clients => connections::list(engine, json),
        Command::Connect { id, by_hand, hooks } => connections::connect(engine, id, by_hand, hooks),
        Command::Disconnect { id, by_hand, .. } => connections::disconnect(engine, id, by_hand),
        Command::Activity { limit } => {
            engine.recover()?;
            let entries = engine.history()?.activity(
                ActivityFilter::All,
                "",
                None,
                limit.map_or(if json { u32::MAX } else { 50 }, u32::from),
            )?;
            let entries: Vec<_> =
                entries.into_iter().map(|entry| engine.with_all_paths(entry)).collect::<Result<_, _>>()?;
            print(&entries, json, "Nothing has happened yet.", |entry| {
                let state = match (entry.outcome, entry.undo) {
                    (Outcome::Running, _) => " (running)",
                    (_, UndoState::Undone) => " (undone)",
                    _ if entry.partly_undone => " (partly undone)",
                    _ => "",
                };
                let why = entry.explanation.as_ref().map(|why| format!(". {why}")).unwrap_or_default();
                words::one_line(&format!(
                    "{:>6}  {}  {}{state}{why}",
                    entry.id,
                    time::local(time::from_millis(entry.time)),
                    entry.sentence()
                ))
            })
        }
        Command::Undo { id, since } => say(&porchlight_tools::tell_undo(
            &engine.undo(porchlight_tools::undo_target(id, since.as_deref())?)?,
        )),
        Command::Cache(Cache::List) => print(
            &engine.readable_copies("", CacheOrder::Recent, 0, u32::MAX)?.entries,
            json,
            "The cache is empty.",
            |entry| {
                let part = entry.part.as_ref().map(|part| format!(" ({part})")).unwrap_or_default();
                words::one_line(&format!(
                    "{:>10}  {:>9}  {}{part}",
                    words::size(entry.bytes),
                    words::count(entry.hits, "hit"),
                    entry.source
                ))
            },
        ),
        Command::Cache(Cache::Clear) => {
            engine.clear_cache().map_err(Into::into).and_then(|()| say("The cache is empty."))
        }
        Command::Scans(Scans::On { from }) => {
            let line = ProgressLine::on_a_terminal();
            let outcome = engine
                .turn_scans_on(from.as_deref(), &|percent| line.show(&format!("Downloading: {percent}%")));
            drop(line);
            outcome.map_err(for_the_person).and_then(|()| say("Reading scans is on."))
        }
        Command::Scans(Scans::Off) => {
            engine.turn_scans_off().map_err(for_the_person).and_then(|()| say("Reading scans is off."))
        }
        Command::Doctor { repair } => connections::doctor(engine, repair, json),
        Command::Token { renew } => say(&server::http::token(renew)?),
        Command::ServiceKey { url } => {
            let key = if std::io::stdin().is_terminal() {
                rpassword::prompt_password("Key: ")
            } else {
                std::io::read_to_string(std::io::stdin())
            }?;
            ensure!(!key.trim().is_empty(), "The key is empty. Type it at the prompt, or pipe it in.");
            secrets::set(&secrets::service_key_name(&url), key.trim())?;
            say("The key is in the keyring.")
        }
        // A hook that fails would show an error at every read, so it never does.
        Command::Hook => {
            hook::run();
            Ok(())
        }
    }
}

/// On a command line, the assistant's exact words serve better than the window's general ones.
fn for_the_person(error: Error) -> anyhow::Error {
    if error.for_person.is_some() { anyhow::Error::msg(error.problem().message) } else { error.into() }
}

/// Unlike `println!`, it does not panic when the reader has gone.
fn say(text: &str) -> Result<()> {
    Ok(writeln!(std::io::stdout(), "{text}")?)
}

fn print<T: Serialize>(items: &[T], json: bool, if_none: &str, line: impl Fn(&T) -> String) -> Result<()> {
    match items {
        _ if json => say(&serde_json::to_string_pretty(items)?),
        [] => say(if_none),
        _ => items.iter().try_for_each(|item| say(&line(item))),
    }
}
