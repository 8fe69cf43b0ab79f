//! An undo meets what has happened since: later calls, earlier undos and the person's own work.

use serde_json::json;

use crate::calls::*;
use crate::disk::{set_modified, time};
use crate::support::{Home, Peer};

/// Three files are moved into Scans. Returns that call's ID.
fn file_the_scans(home: &Home, server: &mut Peer) -> i64 {
    (1..=3).for_each(|number| drop(home.write(&format!("R/Inbox/{number}.pdf"), number.to_string())));
    server.does(batch(
        "move",
        [json!({ "source_path": "Inbox", "destination_path": "Scans", "name_pattern": "*.pdf" })],
    ));
    home.last_id()
}

fn state_of(home: &Home, id: i64) -> serde_json::Value {
    home.activity().into_iter().find(|entry| entry["id"] == id).unwrap()["undo"].take()
}

#[test]
fn an_undo_follows_a_later_rename_of_the_folder() {
    let home = Home::new();
    let mut server = home.server();
    let id = file_the_scans(&home, &mut server);
    server.does(rename("Scans", "Papers"));
    server.does(undo_id(id));
    assert_eq!(home.names(), ["Inbox", "Inbox/1.pdf", "Inbox/2.pdf", "Inbox/3.pdf", "Papers"]);
}

#[test]
fn what_was_not_put_back_stays_undoable() {
    let home = Home::new();
    let mut server = home.server();
    let id = file_the_scans(&home, &mut server);
    home.rename("Scans", "Papers");
    server.is_refused(undo_id(id), "stays undoable");
    home.rename("Papers", "Scans");
    home.rename("Scans/2.pdf", "elsewhere.pdf");
    assert_says(&server.does(undo_id(id)), "2.pdf is no longer there");
    assert_eq!(state_of(&home, id), "available");
    std::fs::create_dir(home.path("R/Scans")).unwrap();
    home.rename("elsewhere.pdf", "Scans/2.pdf");
    server.does(undo_id(id));
    assert_eq!(home.names(), ["Inbox", "Inbox/1.pdf", "Inbox/2.pdf", "Inbox/3.pdf", "Scans"]);
    assert_eq!(state_of(&home, id), "undone");
}

#[test]
fn a_later_change_that_is_in_the_way_is_named() {
    let home = Home::new();
    home.write("R/a.txt", "a");
    let mut server = home.server();
    server.does(rename("a.txt", "b.txt"));
    server.does(delete("b.txt"));
    let (moved, deleted) = (home.last_id() - 1, home.last_id());
    server.is_refused(undo_id(moved), &format!("Undo ID {deleted} first"));
    let problem = home.sidecar().problem("undo", json!({ "id": moved }));
    assert_eq!(problem["remedy"]["id"], deleted);
    [deleted, moved].into_iter().for_each(|id| drop(server.does(undo_id(id))));
    assert_eq!(home.names(), ["a.txt"]);
}

#[test]
fn undoing_a_span_keeps_each_text_that_the_person_wrote() {
    let home = Home::new();
    let mut server = home.server();
    server.does(put("plan.txt", "one\n"));
    home.write("R/plan.txt", "one\nmy first text\n");
    server.does(put("plan.txt", "two\n"));
    home.write("R/plan.txt", "two\nmy second text\n");
    server.does(undo_all());
    assert_eq!(home.names(), ["plan (earlier version).txt", "plan.txt"]);
    assert_eq!(home.read("R/plan.txt"), "two\nmy second text\n");
    assert_eq!(home.read("R/plan (earlier version).txt"), "one\nmy first text\n");
}

#[test]
fn a_new_file_under_an_old_name_is_not_taken_for_the_old_one() {
    let home = Home::new();
    home.write("R/Inbox/scan1.pdf", "the scan");
    let mut server = home.server();
    server.does(rename("Inbox/scan1.pdf", "Inbox/Lease.pdf"));
    server.does(rename("Inbox", "Archive"));
    home.write("R/Inbox/Lease.pdf", "mine");
    server.does(undo_all());
    assert_eq!(home.read("R/Inbox/Lease.pdf"), "mine");
    let scan = home.names().into_iter().find(|path| path.ends_with("/scan1.pdf")).unwrap();
    assert_eq!(home.read(&format!("R/{scan}")), "the scan");
}

#[test]
#[cfg_attr(windows, ignore = "Windows takes its time zone from its own settings")]
fn a_bare_date_is_local_midnight() {
    let home = Home::new();
    let mut command = home.command(&["mcp", &home.path("R")]);
    command.env("TZ", "PST8");
    let mut server = Peer::mcp(command);
    // 2024-03-02 starts at 08:00 UTC there.
    for (name, seconds) in [("evening.txt", 1_709_366_399), ("morning.txt", 1_709_366_401)] {
        server.does(put(name, name));
        set_modified(home.path(&format!("R/{name}")), time(seconds));
        let moved = "UPDATE activity SET time = ? WHERE id = (SELECT max(id) FROM activity)";
        home.history_database().execute(moved, [seconds as i64 * 1000]).unwrap();
    }
    let criterion = json!({ "type": "metadata_filter", "attribute": "modified_at_iso", "operator": "after", "value": "2024-03-02" });
    let found = server.does(("find", json!({ "base_path": ".", "match_criteria": [criterion] })));
    assert!(found.contains("morning.txt") && !found.contains("evening.txt"), "{found}");
    server.does(undo_since("2024-03-02"));
    assert_eq!(home.names(), ["evening.txt"]);
}

#[test]
fn a_span_ends_with_the_files_as_they_were_and_says_so_first() {
    let home = Home::new();
    home.write("R/a.txt", "old");
    let (mut server, mut window) = (home.server(), home.sidecar());
    server.does(put("a.txt", "new"));
    home.history_database().execute("UPDATE activity SET time = time - 60000", []).unwrap();
    let (then, since) = (home.tree(), home.activity()[0]["time"].as_i64().unwrap() + 1);
    let nothing = window.ask("preview_undo", json!({ "id": null, "since": since }));
    assert_eq!([&nothing["entry_count"], &nothing["summary"]], [&json!(0), &json!(null)]);
    server.does(undo());
    server.does(put("b.txt", "b"));
    let now = home.tree();
    let preview = window.ask("preview_undo", json!({ "id": null, "since": since }));
    assert_eq!(preview["entry_count"], 2);
    for name in ["a.txt", "b.txt"] {
        assert_says(preview["summary"].as_str().unwrap(), name);
    }
    home.assert_unchanged(&now);
    window.ask("undo_since", json!({ "time": since }));
    home.assert_unchanged(&then);
}

#[test]
fn a_bare_undo_never_passes_to_an_older_change_in_silence() {
    let home = Home::new();
    home.write("R/b.txt", "old");
    let mut server = home.server();
    server.does(mkdir("older"));
    let older = home.last_id();
    server.does(put("b.txt", "new"));
    home.sidecar().ask("free_undo_space", json!({}));
    let before = home.tree();
    for _ in 0..2 {
        server.is_refused(undo(), &format!("The next older change is ID {older}"));
    }
    home.assert_unchanged(&before);
}

#[test]
fn one_damaged_copy_does_not_block_the_rest() {
    let home = Home::new();
    ["a", "b", "c"].iter().for_each(|name| drop(home.write(&format!("R/{name}"), format!("old {name}"))));
    let mut server = home.server();
    server.does(batch("put", ["a", "b", "c"].map(|path| json!({ "path": path, "content": "new" }))));
    let id = home.last_id();
    home.write(&format!(".porchlight/undo/contents/{}", blake3::hash(b"old b")), "garbage");
    assert_says(&server.does(undo_all()), "is damaged");
    assert_eq!(["R/a", "R/b", "R/c"].map(|path| home.read(path)), ["old a", "new", "old c"]);
    assert_eq!(home.activity()[0]["outcome"], "partial");
    assert_eq!(state_of(&home, id), "available");
}

#[test]
fn a_span_ends_as_it_began_after_undos_out_of_order() {
    let changes = [
        [put("a.txt", "one"), put("a.txt", "two")],
        [delete("a.txt"), put("a.txt", "two")],
        [rename("a.txt", "b.txt"), put("a.txt", "two")],
    ];
    for calls in changes {
        let home = Home::new();
        home.write("R/a.txt", "mine");
        let (mut server, before) = (home.server(), home.tree());
        calls.into_iter().chain([undo_id(1), undo_id(2)]).for_each(|call| drop(server.does(call)));
        assert!(!server.does(undo_all()).contains("Conflict"));
        home.assert_unchanged(&before);
        server.is_refused(undo_all(), "no change left");
    }
}

#[test]
fn a_bare_undo_that_put_nothing_back_does_not_go_on_when_it_is_repeated() {
    let home = Home::new();
    let mut server = home.server();
    [put("old.txt", "old"), put("new.txt", "new")].into_iter().for_each(|call| drop(server.does(call)));
    home.write("R/new.txt", "mine now");
    assert_says(&server.does(undo()), "The next older change is ID 1");
    server.is_refused(undo(), "The next older change is ID 1");
    assert_eq!(home.names(), ["new.txt", "old.txt"]);
}
