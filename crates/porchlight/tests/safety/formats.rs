//! Stored data: format 1 opens whole, and a newer format is refused untouched.
//!
//! The data here is what format 1 put on people's disks. When the format changes, add a migration
//! and leave this text as it is.

use std::collections::BTreeMap;
use std::fs;
use std::time::Duration;

use serde_json::{Value, json};

use crate::calls::*;
use crate::disk::{modified, set_modified, time};
use crate::support::Home;

const SETTINGS: &str = r#"{
  "format": 1,
  "folders": [
    { "path": "{R}", "access": "read_write", "indexed": true },
    { "path": "{R}{/}tax", "alias": "{home}{/}tax", "access": "read_only", "indexed": false },
    { "path": "{home}{/}OUT", "access": "ask", "indexed": true }
  ],
  "paused": true,
  "lifted_rules": ["env"],
  "hidden_patterns": ["Diary"],
  "preferences": {
    "web_access": true, "allowed_hosts": ["nas.test:8080"], "http_enabled": false, "http_port": 5002, "undo_days": 90,
    "undo_budget_bytes": 123456789, "cache_limit_bytes": 23456789, "check_for_updates": false, "welcomed": true
  }
}"#;

const HISTORY: &str = r#"
PRAGMA journal_mode = wal;
PRAGMA user_version = 1;
CREATE TABLE activity (
    id INTEGER PRIMARY KEY AUTOINCREMENT, time INTEGER NOT NULL, actor TEXT NOT NULL, tool TEXT NOT NULL, kind TEXT NOT NULL,
    outcome TEXT NOT NULL, summary TEXT NOT NULL, paths TEXT NOT NULL, explanation TEXT, undo TEXT NOT NULL DEFAULT 'nothing',
    undoes TEXT NOT NULL DEFAULT '[]', last_step INTEGER, unsettled INTEGER NOT NULL DEFAULT 0
);
CREATE INDEX activity_unsettled ON activity (id) WHERE unsettled;
CREATE INDEX activity_changes ON activity (last_step) WHERE last_step IS NOT NULL;
CREATE TABLE steps (
    id INTEGER PRIMARY KEY AUTOINCREMENT, entry INTEGER NOT NULL REFERENCES activity, pending INTEGER NOT NULL,
    path TEXT NOT NULL, kept TEXT, step TEXT NOT NULL
);
CREATE INDEX steps_by_entry ON steps (entry, pending);
CREATE INDEX steps_by_path ON steps (path);
CREATE INDEX steps_by_kept ON steps (kept) WHERE kept IS NOT NULL;
CREATE TABLE kept (path TEXT PRIMARY KEY, root TEXT NOT NULL, bytes INTEGER NOT NULL, last_used INTEGER NOT NULL);
CREATE INDEX kept_by_age ON kept (last_used);
CREATE TABLE temporaries (entry INTEGER NOT NULL REFERENCES activity, root TEXT NOT NULL, path TEXT NOT NULL);

INSERT INTO activity VALUES
    (1, 1700000001000, 'Claude', 'read_file', 'read', 'refused', 'tried to read .env', '[]', 'A rule hides it.', 'nothing', '[]', NULL, 0),
    (2, 1700000002000, 'Claude', 'write', 'change', 'done', 'wrote 5 items', '["{R}{/}edited"]', NULL, 'available', '[]', 5, 0),
    (3, 1700000003000, 'You', 'undo', 'undo', 'done', 'undid a change', '[]', NULL, 'available', '[]', 6, 0),
    (4, 1700000004000, 'Claude', 'write', 'change', 'running', 'started to change x', '[]', NULL, 'nothing', '[]', NULL, 1);
INSERT INTO steps VALUES
    (1, 2, 0, '', NULL, '{"step":"create","at":{"root":"{R}","path":"{R}{/}created"},"fingerprint":"{new}"}'),
    (2, 2, 0, '', NULL, '{"step":"rewrite","at":{"root":"{R}","path":"{R}{/}edited"},"old":"{old}","new":"{new}",
        "modified":"2017-07-14T02:40:00Z","mode":420,"draft":".porchlight-tmp-0"}'),
    (3, 2, 0, '', NULL, '{"step":"remove","at":{"root":"{R}","path":"{R}{/}deleted"},"kept":{"root":"{removed}","path":"{removed}{/}1"}}'),
    (4, 2, 0, '', NULL, '{"step":"move","from":{"root":"{R}","path":"{R}{/}before"},"at":{"root":"{R}","path":"{R}{/}after"}}'),
    (5, 2, 0, '', NULL, '{"step":"touch","at":{"root":"{R}","path":"{R}{/}touched"},"accessed":null,
        "modified":"2017-07-14T02:40:00Z","to":"2020-09-13T12:26:40Z"}'),
    (6, 3, 0, '', NULL, '{"step":"restore","at":{"root":"{R}","path":"{R}{/}restored"},"kept":{"root":"{removed}","path":"{removed}{/}2"},
        "fingerprint":"58c07617fa6dcf9e3cdbee42a5abad89d797479700b18eeb6196891a72866673"}');
UPDATE steps SET path = step ->> '$.at.path', kept = iif(id = 3, step ->> '$.kept.path', NULL);
INSERT INTO kept SELECT kept, step ->> '$.kept.root', 3, unixepoch() * 1000 FROM steps WHERE id = 3;
INSERT INTO temporaries SELECT 4, '"{R}"' ->> '$', '"{R}{/}.porchlight-tmp-1"' ->> '$';
"#;

/// Puts in this home's paths, as they are written inside JSON strings.
fn filled(text: &str, home: &Home) -> String {
    let values = [
        ("{R}", home.path("R")),
        ("{home}", home.root.to_string_lossy().into_owned()),
        ("{removed}", home.path(".porchlight/undo/removed")),
        ("{/}", std::path::MAIN_SEPARATOR.into()),
        ("{old}", blake3::hash(b"old").to_string()),
        ("{new}", blake3::hash(b"new").to_string()),
    ];
    values.iter().fold(text.to_owned(), |text, (name, value)| text.replace(name, &value.replace('\\', r"\\")))
}

#[test]
fn settings_of_format_1_open_whole() {
    let home = Home::new();
    let settings = filled(SETTINGS, &home);
    home.write(".porchlight/settings.json", &settings);
    home.write("R/tax/.env", "lifted");
    let mut server = home.claude();
    server.is_refused(history(), "paused");
    home.run(&["resume"]);
    assert_eq!(server.does(read(&home.path("tax/.env"))), "lifted");
    server.is_refused(read(&home.path("R/Diary")), "privacy rule");
    home.run(&["pause"]);
    let [written, rewritten] = [settings, home.read(".porchlight/settings.json")]
        .map(|text| serde_json::from_str::<Value>(&text).unwrap());
    assert_eq!(rewritten, written);
}

#[test]
fn a_history_of_format_1_opens_whole() {
    let home = Home::new();
    home.history_database().execute_batch(&filled(HISTORY, &home)).unwrap();
    for name in ["created", "edited", "after", "touched", "restored", ".porchlight-tmp-1"] {
        set_modified(home.write(&format!("R/{name}"), "new"), time(1_600_000_000));
    }
    home.write(&filled(".porchlight/undo/contents/{old}", &home), "old");
    home.write(".porchlight/undo/removed/1", "old");
    let activity = home.activity();
    assert_eq!(
        Vec::from_iter(activity.iter().map(|row| &row["outcome"])),
        ["failed", "done", "done", "refused"]
    );
    let written = json!({
        "id": 2, "time": 1_700_000_002_000_i64, "actor": "Claude", "tool": "write", "kind": "change", "outcome": "done",
        "summary": "wrote 5 items", "paths": [home.path("R/edited")], "explanation": null, "undo": "available",
    });
    assert_eq!(activity[2], written);
    for id in ["3", "2"] {
        assert!(!home.run(&["undo", id]).contains("Conflict"));
    }
    assert_eq!(home.names(), ["before", "deleted", "edited", "touched"]);
    assert_eq!([home.read("R/edited"), home.read("R/deleted")], ["old"; 2]);
    assert_eq!(["R/edited", "R/touched"].map(|path| modified(home.path(path))), [time(1_500_000_000); 2]);
}

/// `format_1/` is a state folder as the release that wrote that format left it, and how it listed the activity.
fn released_home() -> Home {
    let home = Home::new();
    let files: BTreeMap<String, (String, u64)> =
        serde_json::from_str(&filled(include_str!("format_1/files.json"), &home)).unwrap();
    for (path, (contents, nanoseconds)) in files {
        set_modified(home.write(&path, contents), time(0) + Duration::from_nanos(nanoseconds));
    }
    let history = filled(include_str!("format_1/history.sql"), &home);
    home.history_database()
        .execute_batch(&format!("{history} UPDATE kept SET last_used = unixepoch() * 1000"))
        .unwrap();
    home
}

#[test]
#[cfg_attr(windows, ignore = "its paths are those of macOS and Linux")]
fn a_state_folder_of_format_1_is_listed_as_it_was_and_can_all_be_undone() {
    let listed =
        |home| serde_json::from_str::<Vec<Value>>(&filled(include_str!("format_1/activity.json"), home));
    let (at_once, one_by_one) = (released_home(), released_home());
    assert_eq!(at_once.activity(), listed(&at_once).unwrap());
    let mut window = at_once.sidecar();
    let effects = window.ask("effects", json!({ "id": 3, "search": "", "offset": 0, "limit": 10 }));
    assert_eq!(effects["total"], 2);
    let found = window
        .ask("activity", json!({ "filter": "all", "search": "lease scan", "before": null, "limit": 9 }));
    assert_eq!(found[0]["id"], 4);

    assert!(!at_once.claude().does(undo_all()).contains("Conflict"));
    let mut claude = one_by_one.claude();
    (0..5).for_each(|_| assert!(!claude.does(undo()).contains("Conflict")));
    claude.is_refused(undo(), "no change left");
    claude.is_refused(read("Diary"), "privacy rule");
    for home in [at_once, one_by_one] {
        assert_eq!(
            home.names(),
            ["Diary", "Inbox", "Inbox/scan.txt", "Old", "Old/letter.txt", "notes.txt", "plan.txt"]
        );
        assert_eq!([home.read("R/plan.txt"), home.read("R/notes.txt")], ["first plan", "my notes"]);
    }
}

#[test]
fn newer_settings_are_refused_untouched() {
    let home = Home::new();
    let newer = r#"{ "format": 3, "folders": "in some new shape" }"#;
    home.write(".porchlight/settings.json", newer);
    [home.claude(), home.server()]
        .iter_mut()
        .for_each(|server| drop(server.is_refused(put("a.txt", "x"), "newer Porchlight")));
    for command in [&["pause"][..], &["folders", "add", &home.path("R")]] {
        assert_says(&String::from_utf8_lossy(&home.attempt(command).stderr), "newer Porchlight");
    }
    let mut window = home.sidecar();
    window.ask("reset_settings", json!({}));
    assert_eq!(window.ask("status", json!({}))["attention"]["code"], "ERR_NEWER_DATA");
    assert_eq!(home.read(".porchlight/settings.json"), newer);
}

#[test]
fn a_newer_history_is_refused_untouched_even_by_a_server_that_was_running() {
    let home = Home::new();
    let mut running = home.server();
    running.does(put("a.txt", "one"));
    home.history_database()
        .execute_batch("PRAGMA user_version = 99; PRAGMA wal_checkpoint(truncate)")
        .unwrap();
    let stored = || {
        ["", "-wal"].map(|end| fs::read(home.path(&format!(".porchlight/history/history.db{end}"))).unwrap())
    };
    let before = stored();
    for server in [&mut running, &mut home.server()] {
        for call in [put("a.txt", "two"), read("a.txt"), undo()] {
            server.is_refused(call, "newer Porchlight");
        }
    }
    assert_says(&String::from_utf8_lossy(&home.attempt(&["undo"]).stderr), "newer Porchlight");
    assert!(stored() == before);
    assert_eq!(home.read("R/a.txt"), "one");
}
