//! `porchlight folders` and `porchlight privacy`.

use std::path::Path;

use anyhow::{Result, ensure};
use porchlight_api::Access;
use porchlight_engine::{Code, Engine, real_path, words};

use super::{print, say};
use crate::cli::{Folders, Privacy};
use crate::environment::absolute;

pub fn folders(engine: &Engine, command: Folders, json: bool) -> Result<()> {
    match command {
        Folders::Add { dir, read_only, ask, no_index, index } => {
            let path = absolute(&dir.to_string_lossy(), engine.user_home())?;
            let real = real_path(&path).unwrap_or_else(|_| path.clone());
            let saved = engine.shared_folders()?.into_iter().find(|folder| real == Path::new(&folder.path));
            let access = if read_only {
                Access::ReadOnly
            } else if ask {
                Access::Ask
            } else {
                // Changing only what is indexed must not widen what may be changed.
                saved.filter(|_| index || no_index).map_or(Access::ReadWrite, |saved| saved.access)
            };
            // Typing the path is confirmation enough, but the warning is still due.
            let shared = engine.share_folder(&path, access, false).or_else(|error| {
                if error.code != Code::FolderTooBroad {
                    return Err(error);
                }
                eprintln!("warning: {error}");
                engine.share_folder(&path, access, true)
            })?;
            if index || no_index {
                engine.set_indexed(shared.as_ref(), index)?;
            }
            say(&format!("Sharing {shared} ({}).", describe(access)))
        }
        Folders::Remove { dir } => {
            engine.unshare_folder(&absolute(&dir.to_string_lossy(), engine.user_home())?)?;
            say(&format!("No longer sharing {}.", dir.display()))
        }
        Folders::List => print(
            &engine.shared_folders()?,
            json,
            "No folder is shared. Add one with `porchlight folders add DIR`.",
            |folder| {
                let trouble = crate::doctor::trouble_with(folder)
                    .map(|trouble| format!(" {trouble}"))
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
