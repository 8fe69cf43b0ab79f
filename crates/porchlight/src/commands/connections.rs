//! `porchlight clients`, `connect`, `disconnect` and `doctor`.

use std::sync::Arc;

use anyhow::{Result, anyhow, ensure};
use porchlight_api::{Check, Connection, Problem, Remedy};
use porchlight_engine::{Engine, words};

use super::{for_the_person, print, say};
use crate::assistants::Assistants;
use crate::{doctor, setup};

fn failed(problem: Problem) -> anyhow::Error {
    anyhow!(problem.message)
}

pub fn list(engine: &Engine, json: bool) -> Result<()> {
    let assistants = Assistants { engine, registry: &setup::registry(engine)? };
    print(&assistants.known(), json, "", |assistant| {
        let state = match assistant.connection {
            Connection::NotConnected if !assistant.installed => "Not installed",
            Connection::NotConnected => "Not connected",
            Connection::RestartNeeded => "Restart needed",
            Connection::Connected => "Connected",
            Connection::NeedsRepair => "Needs repair",
        };
        format!(
            "{:<16}{:<26}{state}{}",
            assistant.id,
            assistant.name,
            assistant.problem.as_ref().map(|problem| format!(". {problem}")).unwrap_or_default()
        )
    })?;
    for program in assistants.by_hand().iter().filter(|_| !json) {
        say(&format!(
            "{:<16}{:<26}{}",
            "(by hand)",
            program.name,
            if program.let_in { "Let in" } else { "Refused" }
        ))?;
    }
    Ok(())
}

pub fn connect(engine: &Engine, id: Option<String>, by_hand: Option<String>, hooks: bool) -> Result<()> {
    let assistants = Assistants { engine, registry: &setup::registry(engine)? };
    let Some(id) = id else {
        let name = by_hand.unwrap_or_default();
        assistants.let_in(&name, true).map_err(failed)?;
        return say(&format!("{name} is let in."));
    };
    assistants.connect(&id, hooks.then_some(true)).map_err(failed)?;
    assistants.known().iter().filter(|assistant| assistant.id == id).try_for_each(|assistant| {
        let warning = if assistant.may_overwrite {
            " It is running and may undo this when it quits; if so, connect again."
        } else {
            ""
        };
        say(&format!("Added Porchlight to {}. {}{warning}", assistant.name, assistant.restart_hint))
    })
}

/// With neither an `id` nor a name, everything.
pub fn disconnect(engine: &Engine, id: Option<String>, by_hand: Option<String>) -> Result<()> {
    let assistants = Assistants { engine, registry: &setup::registry(engine)? };
    let disconnected = match (id, by_hand) {
        (Some(id), _) => assistants.disconnect(&id),
        (None, Some(name)) => {
            let is_known = assistants.by_hand().iter().any(|program| program.name == name);
            ensure!(
                is_known,
                "No program called {name:?} has used Porchlight. See `porchlight clients` for the names."
            );
            assistants.let_in(&name, false)
        }
        (None, None) => assistants.disconnect_everything(),
    };
    disconnected.map_err(failed).and_then(|()| say("Disconnected."))
}

pub fn doctor(engine: &Arc<Engine>, repair: bool, json: bool) -> Result<()> {
    if repair && engine.check_history(true).is_err() {
        let repair = engine.repair_history().map_err(for_the_person)?;
        eprintln!(
            "note: Saved the record of {}. The damaged file is now {}.",
            words::count(repair.entries, "call"),
            repair.set_aside
        );
        if repair.unlisted_copies > 0 {
            let copies = words::count(repair.unlisted_copies, "saved item");
            eprintln!(
                "note: Undo no longer knows of {copies}, which you can still find in {}.",
                repair.copies_folder
            );
        }
    }
    let checks = doctor::check(engine, &setup::registry(engine)?);
    print(&checks, json, "", |Check { title, passed, detail, remedy }| {
        let command =
            remedy.as_ref().and_then(command_for).map(|command| format!(" Run `porchlight {command}`."));
        format!("{}  {title}: {detail}{}", if *passed { "ok  " } else { "FAIL" }, command.unwrap_or_default())
    })?;
    ensure!(
        checks.iter().all(|check| check.passed),
        "Not every check passed. Each that failed says what to do."
    );
    Ok(())
}

/// What does here what the window's button does.
fn command_for(remedy: &Remedy) -> Option<String> {
    Some(match remedy {
        Remedy::Resume => "resume".into(),
        Remedy::ChooseFolder => "folders add DIR".into(),
        Remedy::OpenFolders => "privacy list".into(),
        Remedy::OpenAssistants => "connect ID".into(),
        Remedy::Repair { id } => format!("connect {id}"),
        Remedy::RepairHistory => "doctor --repair".into(),
        _ => return None,
    })
}
