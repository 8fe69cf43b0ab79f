//! Finds the folders a person already gave to a server that Porchlight replaces.

use std::path::PathBuf;

use serde_json::Value;

use crate::{Machine, System};

/// Part of the command or of an argument; the folders are the arguments after it.
const PROGRAMS: [&str; 3] = ["server-filesystem", "mcp-filesystem", "fileport"];
const FOLDER_LISTS: [&str; 2] = ["CONDUIT_ALLOWED_PATHS", "FILEPORT_ROOTS"];

/// The existing folders named by any of `servers`, an assistant's table of entries, each with whether that
/// server may only read.
pub(crate) fn folders(machine: &Machine, servers: &Value) -> Vec<(PathBuf, bool)> {
    let mut folders = Vec::new();
    for entry in servers.as_object().into_iter().flat_map(|servers| servers.values()) {
        let named = from_arguments(entry).chain(from_environment(machine.system, entry));
        let existing = named
            .map(|folder| expand_home(machine, folder))
            .filter(|folder| folder.is_absolute() && folder.is_dir());
        folders.extend(existing.map(|folder| (folder, is_read_only(entry))));
    }
    folders
}

/// Servers differ on whether the flag is for one folder or for all. All is the reading that widens nothing.
fn is_read_only(entry: &Value) -> bool {
    let says_so = |word: &str| word.to_lowercase().replace(['-', '_'], "").contains("readonly");
    let is_on =
        |value: &Value| !matches!(value.as_str().map(str::to_lowercase).as_deref(), Some("" | "0" | "false"));
    from_arguments(entry).any(|word| word.starts_with('-') && says_so(word) && !word.ends_with("=false"))
        || entry["env"].as_object().into_iter().flatten().any(|(name, value)| says_so(name) && is_on(value))
}

fn from_arguments(entry: &Value) -> impl Iterator<Item = &str> {
    let arguments = entry["args"].as_array().into_iter().flatten();
    std::iter::once(&entry["command"])
        .chain(arguments)
        .filter_map(Value::as_str)
        .skip_while(|word| !PROGRAMS.iter().any(|program| word.contains(program)))
        .skip(1)
}

fn from_environment(system: System, entry: &Value) -> impl Iterator<Item = &str> {
    let separator = if system == System::Windows { ';' } else { ':' };
    FOLDER_LISTS
        .iter()
        .filter_map(|name| entry["env"][name].as_str())
        .flat_map(move |list| list.split(separator))
}

fn expand_home(machine: &Machine, folder: &str) -> PathBuf {
    let folder = PathBuf::from(folder.trim());
    // Collecting the components drops a trailing separator.
    folder.strip_prefix("~").map_or(folder.clone(), |rest| machine.home.join(rest)).components().collect()
}
