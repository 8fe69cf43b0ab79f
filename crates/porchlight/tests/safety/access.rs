//! Access that is taken away is gone at the next call, and none is widened in silence.

use serde_json::{Value, json};

use crate::calls::*;
use crate::support::{Home, Peer, eventually};

fn shared(flags: &[&str]) -> (Home, Peer) {
    let home = Home::new();
    home.write("R/a.txt", "a");
    home.write("R/Taxes/2024.txt", "old");
    home.share(flags);
    let window = home.sidecar();
    (home, window)
}

fn by_hand(home: &Home, name: &str) -> Peer {
    Peer::mcp_as(name, home.command(&["mcp", &home.path("R")]))
}

fn add(window: &mut Peer, path: &str) -> Value {
    window.ask("add_folder", json!({ "path": path, "access": "read_write", "confirmed": false }))["access"]
        .take()
}

#[test]
fn a_disconnected_assistant_is_refused_until_it_is_connected_again() {
    let (home, mut window) = shared(&[]);
    let connect = json!({ "id": "claude-desktop", "hooks": null });
    window.ask("connect", connect.clone());
    let (mut claude, mut other) = (home.claude(), by_hand(&home, "Other"));
    claude.does(read("a.txt"));
    window.ask("disconnect", json!({ "id": "claude-desktop" }));
    for call in
        [read("a.txt"), put("a.txt", "new"), history(), ("search_documents", json!({ "query": "old" }))]
    {
        claude.is_refused(call.clone(), "disconnected");
        home.claude().is_refused(call, "disconnected");
    }
    assert_eq!(home.activity()[0]["outcome"], "refused");
    other.does(read("a.txt"));
    window.ask("connect", connect);
    claude.does(read("a.txt"));
}

#[test]
fn disconnecting_everything_covers_what_was_set_up_by_hand() {
    let (home, mut window) = shared(&[]);
    let mut known = by_hand(&home, "Known");
    known.does(read("a.txt"));
    let listed = eventually(|| window.ask("assistants", json!({}))["by_hand"].get(0).cloned());
    assert_eq!(listed, json!({ "name": "Known", "let_in": true }));
    window.ask("disconnect_everything", json!({}));
    for server in [&mut known, &mut by_hand(&home, "Known"), &mut by_hand(&home, "New"), &mut home.claude()] {
        server.is_refused(read("a.txt"), "disconnected");
    }
    window.ask("let_in", json!({ "name": "New", "let_in": true }));
    by_hand(&home, "New").does(read("a.txt"));
    known.is_refused(read("a.txt"), "disconnected");
}

#[test]
fn a_known_assistant_that_was_set_up_by_hand_is_listed_too() {
    let (home, mut window) = shared(&[]);
    let mut claude = home.claude();
    let listed = eventually(|| window.ask("assistants", json!({}))["by_hand"].get(0).cloned());
    window.ask("let_in", json!({ "name": listed["name"], "let_in": false }));
    claude.is_refused(read("a.txt"), "disconnected");
}

#[test]
fn removing_an_inner_folder_never_widens_it_unasked() {
    let (home, mut window) = shared(&[]);
    let (taxes, mut claude) = (home.path("R/Taxes"), home.claude());
    home.run(&["folders", "add", &taxes, "--read-only"]);
    assert_eq!(
        window.problem("remove_folder", json!({ "path": taxes, "leftover": null }))["code"],
        "ERR_STILL_SHARED"
    );
    assert_eq!(window.problem("unshare_folder", json!({ "path": taxes }))["code"], "ERR_STILL_SHARED");
    assert_says(&String::from_utf8_lossy(&home.attempt(&["folders", "remove", &taxes]).stderr), "--hide");
    let overwrite = || put(&home.path("R/Taxes/2024.txt"), "new");
    claude.is_refused(overwrite(), "read-only");

    home.write("R/Old/Taxes/2019.txt", "another folder of that name");
    let removed = window.ask("remove_folder", json!({ "path": taxes, "leftover": "hide" }));
    claude.is_refused(read("Taxes/2024.txt"), "privacy rule");
    claude.does(read("Old/Taxes/2019.txt"));
    window.ask("share_again", json!({ "folder": removed }));
    claude.does(read(&home.path("R/Taxes/2024.txt")));
    claude.is_refused(overwrite(), "read-only");

    home.run(&["folders", "remove", &taxes, "--inherit"]);
    claude.does(overwrite());
}

#[test]
fn a_part_of_a_read_only_folder_stays_read_only_when_it_is_shared() {
    let (home, mut window) = shared(&["--read-only"]);
    let taxes = home.path("R/Taxes");
    let widening = json!({ "path": taxes, "access": "read_write", "confirmed": false });
    assert_eq!(window.problem("share_folder", widening)["code"], "ERR_WIDENS_ACCESS");
    assert_eq!(add(&mut window, &taxes), "read_only");
    home.write("R/Bank/2024.txt", "old");
    home.run(&["folders", "add", &home.path("R/Bank")]);
    if home.try_link("shortcut", "R") {
        home.run(&["folders", "add", &home.path("shortcut")]);
        assert_eq!(add(&mut window, &home.path("shortcut")), "read_only");
    }
    let mut claude = home.claude();
    for path in ["R/a.txt", "R/Taxes/2024.txt", "R/Bank/2024.txt"] {
        claude.is_refused(put(&home.path(path), "new"), "read-only");
    }
    assert_eq!(add(&mut window, &home.path("OUT")), "read_write");
}

#[test]
fn starting_again_keeps_every_restriction() {
    let (home, mut window) = shared(&[]);
    window.ask("set_privacy_patterns", json!({ "patterns": ["Taxes"] }));
    window.ask("disconnect", json!({ "id": "claude-desktop" }));
    std::fs::remove_file(home.path(".porchlight/settings.json")).unwrap();
    home.server().is_refused(read("Taxes/2024.txt"), "privacy rule");
    home.write(".porchlight/settings.json", r#"{ "format": 1, "fol"#);
    window.ask("reset_settings", json!({}));
    assert_eq!(window.ask("privacy", json!({}))["patterns"], json!(["Taxes"]));
    home.share(&[]);
    home.claude().is_refused(read("a.txt"), "disconnected");
    Peer::mcp(home.command(&["mcp"])).is_refused(read("Taxes/2024.txt"), "privacy rule");
}

#[test]
fn a_hidden_name_is_hidden_with_any_extension_and_in_its_copies() {
    let (home, mut window) = shared(&[]);
    let diaries = [
        "Diary",
        "Diary.docx",
        "diary.tar.gz",
        ".Diary.txt.swp",
        "~$Diary.docx",
        "Diary (1).docx",
        "Diary - Copy.docx",
        "Diary copy 2.txt",
    ];
    let secrets =
        ["id_rsa.bak", "id_rsa.old", "id_rsa~", "server.pem.bak", "server copy.pem", ".env.bak", ".env.swp"];
    let open = ["Diary of a Nobody.txt", "Subsidiary.txt", "id_rsa.pub"];
    [&diaries[..], &secrets, &open]
        .concat()
        .iter()
        .for_each(|name| drop(home.write(&format!("R/{name}"), "x")));
    assert_eq!(window.ask("hidden_by", json!({ "rule_or_pattern": "Diary" }))["count"], diaries.len());
    window.ask("set_privacy_patterns", json!({ "patterns": ["Diary"] }));
    let mut claude = home.claude();
    [&diaries[..], &secrets]
        .concat()
        .iter()
        .for_each(|name| drop(claude.is_refused(read(name), "privacy rule")));
    open.iter().for_each(|name| drop(claude.does(read(name))));
}
