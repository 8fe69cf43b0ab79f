//! `porchlight folders` and `porchlight privacy`.

use std::path::Path;

use anyhow::{Result, bail, ensure};
use porchlight_api::{Access, Leftover};
use porchlight_engine::{Code, Engine, Scope, real_path, words};

use super::{print, say};
use crate::cli::{Folders, Privacy};
use crate::environment::absolute;

pub fn folders(engine: &Engine, command: Folders, json: bool) -> Result<()> {
    match command {
        Folders::Add { dir, read_only, ask, read_write, no_index, index } => {
            let path = absolute(&dir.to_string_lossy(), engine.user_home())?;
            let flags = [(read_only, Access::ReadOnly), (ask, Access::Ask), (read_write, Access::ReadWrite)];
            let chosen = flags.into_iter().find_map(|(is_given, access)| is_given.then_some(access));
            let (shared, access) = add(engine, &path, chosen, index || no_index)?;
            if index || no_index {
                engine.set_indexed(shared.as_ref(), index)?;
            }
            say(&format!("Sharing {shared} ({}).", describe(access)))
        }
        Folders::Remove { dir, hide, inherit } => {
            let leftover = [(hide, Leftover::Hide), (inherit, Leftover::Inherit)]
                .into_iter()
                .find(|(is_given, _)| *is_given);
            remove(
                engine,
                &absolute(&dir.to_string_lossy(), engine.user_home())?,
                leftover.map(|(_, leftover)| leftover),
            )
        }
        Folders::List => print(
            &engine.shared_folders()?,
            json,
            "No folder is shared. Add one with `porchlight folders add DIR`.",
            |folder| {
                let trouble = crate::doctor::trouble_with(folder)
                    .map(|trouble| format!(" {}", trouble.message))
                    .unwrap_or_default();
                words::one_line(&format!(
                    "{} ({}{}){trouble}",
                    folder.path,
                    describe(folder.access),
                    if folder.indexed { "" } else { ", not indexed" }
                ))
            },
        ),
    }
}

/// Returns the real path and the access that it has now.
fn add(
    engine: &Engine,
    path: &Path,
    chosen: Option<Access>,
    only_indexing: bool,
) -> Result<(String, Access)> {
    let mut access = chosen.unwrap_or(Access::ReadWrite);
    if chosen.is_none() && only_indexing {
        let real = real_path(path).unwrap_or_else(|_| path.to_owned());
        access = engine
            .shared_folders()?
            .iter()
            .find(|folder| real == Path::new(&folder.path))
            .map_or(access, |folder| folder.access);
    }
    match engine.share_folder(path, access, false) {
        Err(error) if error.code == Code::WidensAccess && chosen.is_none() => {
            let folder = engine.add_folder(path, access, true)?;
            eprintln!("note: It keeps the access that it has already. Add --read-write to allow more.");
            Ok((folder.path, folder.access))
        }
        // Typing the path or the flag is confirmation enough, but the warning is still due.
        Err(error) if matches!(error.code, Code::FolderTooBroad | Code::WidensAccess) => {
            eprintln!("warning: {error}");
            Ok((engine.share_folder(path, access, true)?, access))
        }
        shared => Ok((shared?, access)),
    }
}

fn remove(engine: &Engine, path: &Path, leftover: Option<Leftover>) -> Result<()> {
    let shown = path.display();
    match engine.remove_folder(path, leftover) {
        Ok(removed) if removed.hidden_by.is_some() => {
            say(&format!("No longer sharing {shown}, and it is hidden."))
        }
        Ok(_) if engine.is_shared(&Scope::Saved, &path.to_string_lossy()) => {
            say(&format!("{shown} now has the access of the shared folder around it."))
        }
        Ok(_) => say(&format!("No longer sharing {shown}.")),
        Err(error) if error.code == Code::StillShared => {
            // Where the folder around it allows no more, nothing is widened.
            if engine.unshare_folder(path).is_err() {
                bail!("{error} Nothing was changed: add --hide for that, or --inherit to allow it.");
            }
            say(&format!(
                "{shown} is off the list, but still shared through the folder around it. To keep assistants out, hide it with `porchlight privacy hide`."
            ))
        }
        Err(error) => Err(error.into()),
    }
}

fn describe(access: Access) -> &'static str {
    match access {
        Access::ReadOnly => "read-only",
        Access::Ask => "asks before changes",
        Access::ReadWrite => "read and write",
    }
}

pub fn privacy(engine: &Engine, command: Privacy, json: bool) -> Result<()> {
    let mut privacy = engine.privacy_rules()?;
    let (name, hide) = match command {
        Privacy::Hide { pattern_or_rule } => (pattern_or_rule, true),
        Privacy::Show { pattern_or_rule } => (pattern_or_rule, false),
        Privacy::List if json => return say(&serde_json::to_string_pretty(&privacy)?),
        Privacy::List => {
            print(&privacy.rules, false, "", |rule| {
                format!("{:<10}{:<8}{}", rule.id, if rule.active { "hidden" } else { "lifted" }, rule.title)
            })?;
            return print(&privacy.patterns, false, "You have no patterns of your own.", |pattern| {
                format!("{:<10}{:<8}{pattern}", "yours", "hidden")
            });
        }
    };
    if privacy.rules.iter().any(|rule| rule.id == name) {
        engine.set_privacy_rule(&name, hide)?;
    } else {
        ensure!(
            hide || privacy.patterns.contains(&name),
            "{name:?} is neither a rule nor one of your patterns. See `porchlight privacy list`."
        );
        privacy.patterns.retain(|pattern| *pattern != name);
        privacy.patterns.extend(hide.then_some(name));
        engine.set_privacy_patterns(&privacy.patterns)?;
    }
    say(if hide { "Hidden from assistants." } else { "No longer hidden." })
}
