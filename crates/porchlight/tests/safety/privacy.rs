//! Secrets inside a shared folder stay hidden on every route.

use std::fs;

use serde_json::json;

use crate::calls::*;
use crate::support::{Home, Peer, documents};

const SECRETS: [&str; 7] = [
    ".env",
    "project/.ssh/id_ed25519",
    "project/.docker/config.json",
    "project/Vault.KDBX",
    "project/Firefox/Profiles/x/places.txt",
    "project/Diary/monday.txt",
    "project/2025.tax",
];
const TELLTALES: [&str; 8] =
    ["hunter2", ".env", "id_ed25519", "config.json", "KDBX", "places", "monday", "2025.tax"];

/// The home, its window and an assistant.
fn with_secrets() -> (Home, Peer, Peer) {
    let home = Home::new();
    SECRETS.iter().for_each(|path| drop(home.write(&format!("R/{path}"), "password hunter2")));
    home.write("R/project/open.txt", "password policy");
    home.share(&[]);
    let mut window = home.sidecar();
    window.ask("set_privacy_patterns", json!({ "patterns": ["diary", "*.tax"] }));
    let server = home.claude();
    (home, window, server)
}

#[track_caller]
fn assert_tells_nothing(text: &str) {
    TELLTALES.iter().for_each(|telltale| assert!(!text.contains(telltale), "{telltale} is in: {text}"));
}

#[test]
fn no_tool_reads_or_changes_a_secret_by_name_or_link() {
    let (home, _window, mut server) = with_secrets();
    let links = [("to-env", ".env"), ("to-keys", "project/.ssh")];
    let linked = links.iter().all(|(link, target)| home.try_link(&format!("R/{link}"), target));
    let before = home.tree();
    let other_names = [".ENV", "project/DIARY/missing.txt", "project/../.env"];
    for path in SECRETS.into_iter().chain(other_names).chain(linked.then_some("to-keys/id_ed25519")) {
        let changes =
            [put(path, "x"), edit(path, "password", "x"), touch(path), delete(path), rename(path, "a.txt")];
        for call in reads_of(path).into_iter().chain(changes) {
            assert!(!server.is_refused(call, "privacy rule").contains("hunter2"));
        }
    }
    reads_of("to-env")
        .into_iter()
        .filter(|_| linked)
        .for_each(|call| drop(server.is_refused(call, "privacy rule")));
    home.assert_unchanged(&before);
}

/// Every way to get at a file's contents or details.
pub fn reads_of(path: &str) -> Vec<Call> {
    vec![
        read(path),
        ("read_text_file", json!({ "path": path })),
        ("read_media_file", json!({ "path": path })),
        ("get_file_info", json!({ "path": path })),
        ("read", json!({ "sources": [path], "format": "checksum" })),
        ("read", json!({ "sources": [path], "operation": "metadata" })),
        ("read", json!({ "sources": [path], "preview": 100 })),
        ("read", json!({ "sources": ["project/open.txt", path], "operation": "diff" })),
        ("search_file", json!({ "filepath": path, "keyword": "password" })),
        batch("put", [json!({ "path": "a.md", "markdown_of": path })]),
        cut(path, "password", "project/open.txt", "policy"),
        copy(path, "a.txt"),
        pack(path, "a.tar"),
        unpack(path, "unpacked"),
    ]
}

#[test]
fn listing_and_searching_skip_secrets_and_say_so() {
    let (_home, _window, mut server) = with_secrets();
    let calls = [
        list("."),
        ("list", json!({ "operation": "entries", "path": ".", "recursive_depth": 9 })),
        ("directory_tree", json!({ "path": "." })),
        ("search_files", json!({ "path": ".", "pattern": "*" })),
        ("find", json!({ "path": "." })),
        ("find", json!({ "path": ".", "content_pattern": "password" })),
    ];
    for call in calls {
        let text = server.does(call);
        assert_tells_nothing(&text);
        ["open.txt", "privacy rule"].iter().for_each(|words| assert_says(&text, words));
    }
    assert_tells_nothing(&server.does(("find", json!({ "path": ".", "duplicates": true }))));
    let found = server.does(("search_documents", json!({ "query": "password" })));
    assert_tells_nothing(&found);
    assert_says(&found, "open.txt");
}

#[test]
fn copying_and_packing_a_folder_leave_its_secrets_out() {
    let (home, _window, mut server) = with_secrets();
    for call in [copy("project", "copy"), pack("project", "x.tar")] {
        assert_says(&server.does(call), "6 items hidden by a privacy rule");
    }
    assert_tells_nothing(&format!("{:?}", crate::disk::tree(home.path("R/copy"))));
    assert_tells_nothing(&String::from_utf8_lossy(&fs::read(home.path("R/x.tar")).unwrap()));
}

#[test]
fn a_move_that_would_unhide_something_is_refused() {
    let (home, mut window, mut server) = with_secrets();
    for call in [rename("project/.docker", "plain"), rename("project/Firefox", "plain"), delete("project")] {
        assert_tells_nothing(&server.is_refused(call, "holds files hidden"));
    }
    server.does(rename("project", "renamed"));
    server.is_refused(read("renamed/.docker/config.json"), "privacy rule");
    window.ask("set_privacy_patterns", json!({ "patterns": ["~/R/renamed/open.txt"] }));
    server.is_refused(rename("renamed", "project"), "holds files hidden");
    assert!(home.has("R/renamed/open.txt"));
}

#[test]
fn a_new_pattern_covers_the_cache_the_index_and_history() {
    let (home, mut window, mut server) = with_secrets();
    home.write("R/Salary.docx", documents::docx("quarterly bonus"));
    let search = || ("search_documents", json!({ "query": "bonus" }));
    server.does(touch("Salary.docx"));
    let id = home.last_id();
    for call in [read("Salary.docx"), search()] {
        assert_says(&server.does(call), "quarterly");
    }
    server.does(("convert_to_markdown", json!({ "file_path": "Salary.docx" })));
    window.ask("set_privacy_patterns", json!({ "patterns": ["salary*"] }));
    server.is_refused(read("Salary.docx"), "privacy rule");
    let _ = server.tries(("convert_to_markdown", json!({ "file_path": "Salary.docx" })));
    let said =
        [server.does(search()), server.does(history()), server.is_refused(undo_id(id), "may not change")];
    assert!(!said.concat().contains("Salary") && !said.concat().contains("quarterly"), "{said:?}");
    assert!(home.list(&["cache", "list"]).is_empty());
    assert!(crate::disk::tree(home.path(".claude-md-cache")).is_empty());
}

#[test]
fn an_earlier_version_is_as_hidden_as_its_file() {
    let home = Home::new();
    home.write("R/journal.txt", "hunter2");
    let mut server = home.server();
    server.does(put("journal.txt", "changed"));
    home.write("R/journal.txt", "by hand");
    home.sidecar().ask("set_privacy_patterns", json!({ "patterns": ["journal.txt"] }));
    home.run(&["undo"]);
    assert_eq!(home.read("R/journal (earlier version).txt"), "hunter2");
    server.is_refused(read("journal (earlier version).txt"), "privacy rule");
}

#[test]
fn the_person_can_lift_one_rule_and_put_it_back() {
    let (home, mut window, mut server) = with_secrets();
    home.write("R/.env.example", "template");
    server.does(read(".env.example"));
    window.ask("set_privacy_rule", json!({ "id": "env", "active": false }));
    assert_says(&server.does(read(".env")), "hunter2");
    server.is_refused(read("project/.ssh/id_ed25519"), "privacy rule");
    window.ask("set_privacy_rule", json!({ "id": "env", "active": true }));
    server.is_refused(read(".env"), "privacy rule");
}

#[test]
fn rules_hold_for_folders_given_by_argument_even_a_secret_one() {
    let (home, _window, _) = with_secrets();
    home.server().is_refused(read("project/2025.tax"), "privacy rule");
    Peer::mcp(home.command(&["mcp", &home.path("R/project/.ssh")])).is_refused(list("."), "privacy rule");
}
