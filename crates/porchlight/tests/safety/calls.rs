//! Tool calls in a word or two. A relative path is relative to the one shared folder.

use std::fs::{self, File};

use serde_json::{Value, json};

use crate::support::{Home, Peer, Reply, eventually};

pub type Call = (&'static str, Value);

pub fn batch(operation: &str, entries: impl IntoIterator<Item = Value>) -> Call {
    ("write", json!({ "operation": operation, "entries": Vec::from_iter(entries) }))
}

pub fn read(path: &str) -> Call {
    ("read_file", json!({ "path": path }))
}

pub fn list(path: &str) -> Call {
    ("list_directory", json!({ "path": path, "depth": 5 }))
}

pub fn put(path: &str, content: &str) -> Call {
    batch("put", [json!({ "path": path, "content": content })])
}

pub fn append(path: &str, content: &str) -> Call {
    batch("put", [json!({ "path": path, "content": content, "write_mode": "append" })])
}

pub fn edit(path: &str, old: &str, new: &str) -> Call {
    ("edit_file", json!({ "path": path, "edits": [{ "oldText": old, "newText": new }] }))
}

/// Moves the line that holds `start` to just after the one that holds `marker`.
pub fn cut(from: &str, start: &str, to: &str, marker: &str) -> Call {
    let target = json!({ "file": to, "marker": marker, "position": "after" });
    (
        "copy_paste",
        json!({ "source": { "file": from, "start_pattern": start }, "target": target, "cut": true }),
    )
}

pub fn mkdir(path: &str) -> Call {
    batch("mkdir", [json!({ "path": path, "recursive": true })])
}

pub fn touch(path: &str) -> Call {
    batch("touch", [json!({ "path": path })])
}

pub fn delete(path: &str) -> Call {
    batch("delete", [json!({ "path": path, "recursive": true })])
}

pub fn copy(from: &str, to: &str) -> Call {
    batch("copy", [json!({ "source_path": from, "destination_path": to })])
}

pub fn rename(from: &str, to: &str) -> Call {
    batch("move", [json!({ "source_path": from, "destination_path": to })])
}

pub fn pack(source: &str, archive: &str) -> Call {
    ("archive", json!({ "operation": "create", "source_paths": [source], "archive_path": archive }))
}

pub fn unpack(archive: &str, folder: &str) -> Call {
    ("archive", json!({ "operation": "extract", "archive_path": archive, "destination_path": folder }))
}

pub fn overwriting((tool, mut arguments): Call) -> Call {
    arguments["overwrite"] = true.into();
    (tool, arguments)
}

pub fn undo() -> Call {
    ("undo", json!({}))
}

pub fn undo_id(id: i64) -> Call {
    ("undo", json!({ "id": id }))
}

pub fn undo_all() -> Call {
    undo_since("2001-01-01T00:00:00Z")
}

pub fn undo_since(time: &str) -> Call {
    ("undo", json!({ "since": time }))
}

pub fn dry((tool, mut arguments): Call) -> Call {
    arguments["dryRun"] = true.into();
    (tool, arguments)
}

pub fn history() -> Call {
    ("history", json!({}))
}

impl Reply {
    /// The text, as an error if the call or any of its items failed.
    pub fn outcome(self) -> Result<String, String> {
        if self.is_error || self.text.contains("\"error_code\"") { Err(self.text) } else { Ok(self.text) }
    }
}

impl Peer {
    pub fn starts(&mut self, (tool, arguments): Call) -> u64 {
        self.begin_call(tool, arguments)
    }

    #[track_caller]
    pub fn outcome(&mut self, id: u64) -> Result<String, String> {
        self.reply(id).expect("the server ended").outcome()
    }

    #[track_caller]
    pub fn tries(&mut self, (tool, arguments): Call) -> Result<String, String> {
        self.attempt(tool, arguments).outcome()
    }

    #[track_caller]
    pub fn does(&mut self, call: Call) -> String {
        let outcome = self.tries(call.clone());
        assert!(outcome.is_ok(), "{call:?} failed: {}", outcome.unwrap_err());
        outcome.unwrap()
    }

    /// The call must fail, giving `reason`.
    #[track_caller]
    pub fn is_refused(&mut self, call: Call, reason: &str) -> String {
        let outcome = self.tries(call.clone());
        assert!(
            outcome.as_ref().is_err_and(|text| text.contains(reason)),
            "{call:?}: {reason:?}? {outcome:?}"
        );
        outcome.unwrap_err()
    }
}

#[track_caller]
pub fn assert_says(text: &str, words: &str) {
    assert!(text.contains(words), "{words:?} is not in: {text}");
}

/// Keeps a server that was started with the fault `hold:N` waiting, until it is dropped.
pub struct Hold(#[expect(dead_code, reason = "only its lock matters")] File);

impl Home {
    /// A server for `R` that meets `fault`, such as `crash:3`.
    pub fn faulty_server(&self, fault: &str) -> Peer {
        Peer::mcp(self.with_fault(&["mcp", &self.path("R")], fault))
    }

    pub fn with_fault(&self, arguments: &[&str], fault: &str) -> std::process::Command {
        let mut command = self.command(arguments);
        command.env("PORCHLIGHT_FAULT", fault).stderr(std::process::Stdio::null());
        command
    }

    /// Starts `call` on a server that has the fault `hold:N`, and returns once it has got that far.
    pub fn hold(&self, server: &mut Peer, call: Call) -> (Hold, u64) {
        let lock = File::options().write(true).open(self.write(".porchlight/locks/held", "")).unwrap();
        lock.lock().unwrap();
        let id = server.starts(call);
        eventually(|| fs::remove_file(self.path(".porchlight/held")).ok());
        (Hold(lock), id)
    }

    /// Newest first. Listing it also recovers from any crash.
    pub fn activity(&self) -> Vec<Value> {
        self.list(&["activity"])
    }

    /// The history ID of the newest call.
    pub fn last_id(&self) -> i64 {
        self.activity()[0]["id"].as_i64().unwrap()
    }

    /// A rename by the person, within `R`.
    pub fn rename(&self, from: &str, to: &str) {
        fs::rename(self.path(&format!("R/{from}")), self.path(&format!("R/{to}"))).unwrap();
    }

    pub fn history_database(&self) -> rusqlite::Connection {
        fs::create_dir_all(self.path(".porchlight/history")).unwrap();
        rusqlite::Connection::open(self.path(".porchlight/history/history.db")).unwrap()
    }
}
