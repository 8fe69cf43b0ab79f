//! What is kept for undo: where, once only, and for how long.

use std::fs;

use serde_json::{Value, json};

use crate::calls::*;
use crate::disk::tree;
use crate::support::{Home, Peer};

/// Makes everything that is kept this many hours older.
fn age(home: &Home, hours: i64) {
    home.history_database()
        .execute("UPDATE kept SET last_used = last_used - ?", [hours * 3_600_000])
        .unwrap();
}

fn space(window: &mut Peer) -> Value {
    window.ask("undo_space", json!({}))
}

#[test]
fn the_same_contents_are_kept_once() {
    let home = Home::new();
    let mut server = home.server();
    for name in ["a.txt", "b.txt", "c.txt"] {
        home.write(&format!("R/{name}"), "the same");
        server.does(put(name, "new"));
    }
    // What they were, and for "Before and after" what they became.
    assert_eq!(tree(home.path(".porchlight/undo/contents")).len(), 2);
    assert_eq!(space(&mut home.sidecar()), json!({ "bytes": 11, "items": 2 }));
    server.does(undo_all());
    assert_eq!(home.read("R/b.txt"), "the same");
}

#[test]
fn a_damaged_copy_is_neither_restored_nor_relied_on() {
    let home = Home::new();
    ["R/a.txt", "R/b.txt"].iter().for_each(|path| drop(home.write(path, "the same")));
    let mut server = home.server();
    server.does(put("a.txt", "new"));
    home.write(&format!(".porchlight/undo/contents/{}", blake3::hash(b"the same")), "the sane");
    server.is_refused(undo(), "is damaged");
    assert_eq!(home.read("R/a.txt"), "new");
    server.does(put("b.txt", "new"));
    server.does(undo_all());
    assert_eq!([home.read("R/a.txt"), home.read("R/b.txt")], ["the same"; 2]);
}

#[test]
fn a_change_that_cannot_be_saved_first_is_refused() {
    let home = Home::new();
    home.write("R/a.txt", "original");
    home.write(".porchlight/undo", "a file in the way");
    let (mut server, before) = (home.server(), home.tree());
    for call in [put("a.txt", "new"), delete("a.txt")] {
        server.is_refused(call, "could not use its own file");
    }
    home.assert_unchanged(&before);
}

/// A second name shows that what is kept is the very same file.
#[test]
fn a_delete_copies_nothing_on_any_disk() {
    let home = Home::new();
    let far = home.other_disk();
    let disks = [home.path("R").into()].into_iter().chain(far.as_ref().map(|far| far.path().to_owned()));
    for shared in disks {
        let shared: std::path::PathBuf = shared;
        fs::create_dir_all(shared.join("deep/photos")).unwrap();
        fs::write(shared.join("deep/photos/a.jpg"), "12345").unwrap();
        fs::hard_link(shared.join("deep/photos/a.jpg"), shared.join("twin")).unwrap();
        let mut server = Peer::mcp(home.command(&["mcp", shared.to_str().unwrap()]));
        assert_says(&server.does(delete("deep/photos")), "5 bytes is held for undo");
        assert_eq!(shared.join(".porchlight-undo").exists(), !shared.starts_with(&home.root));
        assert!(!server.does(list(".")).contains("porchlight"));
        server.is_refused(list(".porchlight-undo"), "Porchlight's own files");
        fs::write(shared.join("twin"), "54321").unwrap();
        server.does(undo());
        assert_eq!(fs::read_to_string(shared.join("deep/photos/a.jpg")).unwrap(), "54321");
        assert_eq!(
            Vec::from_iter(tree(&shared).into_keys()),
            ["deep", "deep/photos", "deep/photos/a.jpg", "twin"]
        );
    }
}

#[test]
#[cfg_attr(not(target_os = "linux"), ignore = "needs a second disk")]
fn no_store_is_made_in_a_read_only_folder() {
    let home = Home::new();
    let far = home.other_disk().expect("/dev/shm and the temporary folder are on one disk");
    let (outer, inner) = (far.path().to_str().unwrap(), format!("{}/drafts", far.path().display()));
    fs::create_dir_all(format!("{inner}/old")).unwrap();
    Peer::mcp(home.command(&["mcp", &inner, "--read-only", outer])).does(delete(&format!("{inner}/old")));
    assert!(tree(outer).keys().all(|path| path.starts_with("drafts")));
}

#[test]
fn copies_are_kept_for_thirty_days() {
    let home = Home::new();
    home.write("R/folder/a.txt", "old");
    let mut server = home.server();
    server.does(delete("folder"));
    let (id, kept) = (home.last_id(), || tree(home.path(".porchlight/undo/removed")).len());
    for (hours, items) in [(30 * 24 - 1, 2), (2, 0)] {
        age(&home, hours);
        server.does(mkdir(&hours.to_string()));
        assert_eq!(kept(), items);
    }
    server.is_refused(undo_id(id), "cleared away");
}

#[test]
fn over_budget_the_oldest_go_first_but_nothing_from_the_last_day() {
    let home = Home::new();
    let (mut server, mut window) = (home.server(), home.sidecar());
    for (name, hours) in [("oldest", 24), ("older", 2), ("recent", 23)] {
        home.write(&format!("R/{name}"), [b'x'; 100]);
        server.does(delete(name));
        age(&home, hours);
    }
    for (budget, bytes) in [(300, 300), (250, 200), (0, 100)] {
        window.ask("set_preferences", json!({ "preferences": { "undo_budget_bytes": budget } }));
        assert_eq!(space(&mut window)["bytes"], bytes);
    }
    assert_says(&server.does(undo_all()), "cleared away");
    assert_eq!(home.names(), ["recent"]);
}

#[test]
fn damaged_settings_do_not_shorten_how_long_copies_are_kept() {
    let home = Home::new();
    home.write("R/a.txt", "old");
    home.write(".porchlight/settings.json", r#"{ "format": 1, "preferences": { "undo_days": 365 } }"#);
    let mut server = home.server();
    [delete("a.txt"), mkdir("folder")].into_iter().for_each(|call| drop(server.does(call)));
    age(&home, 100 * 24);
    home.write(".porchlight/settings.json", r#"{ "format": 1, "prefer"#);
    (0..2).for_each(|_| drop(home.run(&["undo"])));
    assert_eq!(home.names(), ["a.txt"]);
}

#[test]
fn the_person_can_free_the_space_early() {
    let home = Home::new();
    ["R/a.txt", "R/b.txt"].iter().for_each(|path| drop(home.write(path, path)));
    let (mut server, mut window) = (home.server(), home.sidecar());
    [put("a.txt", "new"), delete("b.txt")].into_iter().for_each(|call| drop(server.does(call)));
    window.ask("free_undo_space", json!({}));
    assert_eq!(space(&mut window), json!({ "bytes": 0, "items": 0 }));
    assert_eq!(Vec::from_iter(tree(home.path(".porchlight/undo")).into_keys()), ["contents", "removed"]);
    assert_eq!(server.does(history()).matches("can no longer be undone").count(), 2);
}

#[test]
fn lower_limits_say_what_would_go_and_delete_nothing_yet() {
    let home = Home::new();
    ["R/only.txt", "R/draft.txt"].iter().for_each(|path| drop(home.write(path, path)));
    let (mut server, mut window) = (home.server(), home.sidecar());
    [put("draft.txt", "new"), delete("only.txt")].into_iter().for_each(|call| drop(server.does(call)));
    age(&home, 10 * 24);
    let before = space(&mut window);
    let mut loss = |days: u32| window.ask("undo_loss", json!({ "days": days, "budget_bytes": 1000 }));
    assert_eq!(loss(30)["changes"], 0);
    let loss = loss(7);
    assert_eq!([&loss["deleted_items"], &loss["earlier_versions"], &loss["changes"]], [1, 1, 2]);
    assert_eq!(loss["paths"], json!([home.path("R/only.txt"), home.path("R/draft.txt")]));
    assert_eq!(space(&mut window), before);
}

#[test]
fn an_append_costs_about_what_it_adds() {
    let home = Home::new();
    home.write("R/log.txt", "an old line\n".repeat(100_000));
    let (mut server, mut window, original) = (home.server(), home.sidecar(), home.tree());
    (0..20).for_each(|line| drop(server.does(append("log.txt", &format!("line {line}\n")))));
    assert!(space(&mut window)["bytes"].as_u64().unwrap() < 200);
    let appended = home.tree();
    server.does(undo_all());
    home.assert_unchanged(&original);
    server.does(undo_id(home.last_id()));
    home.assert_unchanged(&appended);
}

#[test]
fn an_append_to_a_large_file_is_undone_beside_what_the_person_added() {
    let home = Home::new();
    let old = "an old line\n".repeat(10_000);
    home.write("R/log.txt", &old);
    let mut server = home.server();
    server.does(append("log.txt", "theirs\n"));
    let mine = format!("{old}theirs\nmine\n");
    home.write("R/log.txt", &mine);
    server.does(undo());
    assert!(home.read("R/log.txt") == mine && home.read("R/log (earlier version).txt") == old);
}
