//! Undo, and looking back at what changed.

use serde_json::{Value, json};

use crate::calls::*;
use crate::support::Home;

#[test]
fn one_calls_changes_undo_as_a_unit_and_the_undo_can_be_undone() {
    let home = Home::new();
    home.write("R/a.txt", "old");
    let (mut server, before) = (home.server(), home.tree());
    server.does(batch("put", ["a.txt", "new/b.txt"].map(|path| json!({ "path": path, "content": "new" }))));
    let (after, id) = (home.tree(), home.last_id());
    server.does(undo());
    home.assert_unchanged(&before);
    let undone = home.last_id();
    server.is_refused(undo_id(id), "undone already");
    server.does(undo_id(undone));
    assert_eq!(home.tree()["new/b.txt"], after["new/b.txt"]);
    assert_eq!(home.read("R/a.txt"), "new");
    server.does(undo_id(id));
    home.assert_unchanged(&before);
}

#[test]
fn the_persons_undo_walks_back_and_needs_no_folder_shared() {
    let home = Home::new();
    home.write("R/a.txt", "one");
    let mut server = home.server();
    ["two", "three"].iter().for_each(|text| drop(server.does(put("a.txt", text))));
    drop(server);
    home.run(&["pause"]);
    for text in ["two", "one"] {
        home.run(&["undo"]);
        assert_eq!(home.read("R/a.txt"), text);
    }
    assert_eq!(home.attempt(&["undo"]).status.code(), Some(1));
}

#[test]
fn undo_since_takes_back_a_tidy_up_of_hundreds_of_files_and_nothing_earlier() {
    let home = Home::new();
    let names: Vec<_> = (0..200).map(|number| format!("{number}.txt")).collect();
    names.iter().for_each(|name| drop(home.write(&format!("R/{name}"), name)));
    let mut server = home.server();
    server.does(put("earlier.txt", "stays"));
    home.history_database().execute("UPDATE activity SET time = 1000", []).unwrap();
    let before = home.tree();
    let filed =
        |name: &String| json!({ "source_path": name, "destination_path": format!("Filed/{}/", &name[..1]) });
    server.does(batch("move", names.iter().map(filed)));
    server.does(delete("Filed/1"));
    server.does(put("Filed/2/2.txt", "changed"));
    let report = home.sidecar().ask("undo_since", json!({ "time": 2000 }));
    assert_eq!((report["undone"].as_array().unwrap().len(), &report["conflicts"]), (3, &json!([])));
    home.assert_unchanged(&before);
}

#[test]
fn an_overwrite_reports_both_sizes_and_can_be_undone() {
    let home = Home::new();
    home.write("R/a.txt", "line\n".repeat(500));
    let (mut server, before) = (home.server(), home.tree());
    assert_says(&server.does(put("a.txt", "line\n")), "had 2,500 bytes and now has 5 bytes");
    server.does(undo());
    home.assert_unchanged(&before);
}

#[test]
fn a_deleted_folder_comes_back_with_its_own_time() {
    let home = Home::new();
    home.write("R/photos/2019/a.jpg", "picture");
    let times = || ["R/photos", "R/photos/2019"].map(|folder| crate::disk::modified(home.path(folder)));
    let (mut server, before) = (home.server(), times());
    server.does(delete("photos"));
    server.does(undo());
    assert_eq!(times(), before);
}

#[test]
fn versions_follow_a_move_and_can_be_compared_and_restored() {
    let home = Home::new();
    home.write("R/a.txt", "same\none\n");
    let mut server = home.server();
    for call in [edit("a.txt", "one", "two"), rename("a.txt", "b.txt"), edit("b.txt", "two", "three")] {
        server.does(call);
    }
    let mut window = home.sidecar();
    let versions = window.ask("versions", json!({ "path": home.path("R/b.txt") }));
    let steps: Vec<Value> =
        versions.as_array().unwrap().iter().map(|version| json!({ "step": version["step"] })).collect();
    let lines = |old, new| json!([{ "kind": "same", "text": "same" }, { "kind": "removed", "text": old }, { "kind": "added", "text": new }]);
    let compared: Vec<_> =
        steps.iter().map(|step| window.ask("compare", step.clone())["lines"].take()).collect();
    assert_eq!(compared, [lines("two", "three"), lines("one", "two")]);
    assert_eq!(window.ask("restore_version", steps[0].clone()), home.path("R/b (earlier version).txt"));
    assert_eq!(
        [home.read("R/b (earlier version).txt"), home.read("R/b.txt")],
        ["same\ntwo\n", "same\nthree\n"]
    );
}

#[test]
fn a_change_can_be_compared_after_its_file_has_been_moved() {
    let home = Home::new();
    home.write("R/notes/a.txt", "one\n");
    let mut server = home.server();
    server.does(edit("notes/a.txt", "one", "two"));
    let id = home.last_id();
    server.does(rename("notes", "old notes"));
    let mut window = home.sidecar();
    let step = window.ask("file_changes", json!({ "id": id }))["changes"][0]["step"].take();
    assert_eq!(window.ask("compare", json!({ "step": step }))["lines"][1]["text"], "two");
    assert_eq!(window.ask("versions", json!({ "path": home.path("R/old notes/a.txt") }))[0]["step"], step);
}

#[test]
fn an_assistants_history_and_undo_cover_only_what_it_may_change_now() {
    let home = Home::new();
    let (mine, theirs) = (home.path("R/mine.txt"), home.path("OUT/theirs.txt"));
    home.share(&[]);
    home.run(&["folders", "add", &home.path("OUT")]);
    let mut server = home.claude();
    server.does(put(&theirs, "text"));
    let id = home.last_id();
    server.does(copy(&theirs, &mine));
    server.does(put(&theirs, "newer"));
    home.run(&["folders", "remove", &home.path("OUT")]);
    let shown = server.does(history());
    assert!(shown.contains("mine.txt") && !shown.contains("theirs"), "{shown}");
    assert!(!server.is_refused(undo_id(id), "may not change now").contains("theirs"));
    home.share(&["--read-only"]);
    assert_says(&server.does(history()), "No changes");
    server.is_refused(undo(), "no change left");
    home.share(&[]);
    assert_says(&server.does(undo_all()), "2 changes in places you may not change now");
    assert!(!home.has("R/mine.txt"));
    assert_eq!(home.read("OUT/theirs.txt"), "newer");
}

#[test]
fn activity_shows_writes_and_refusals_by_full_path_and_no_contents() {
    let home = Home::new();
    let mut server = home.server();
    server.does(put("a.txt", "CONTENTS"));
    server.is_refused(edit("a.txt", "CONTENTZ", "x"), "not found");
    server.is_refused(read(&home.path("OUT/b.txt")), "outside");
    let activity = home.activity();
    let rows: Vec<_> = activity.iter().map(|row| json!([row["outcome"], row["paths"][0]])).collect();
    let (inside, outside) = (home.path("R/a.txt"), home.path("OUT/b.txt"));
    assert_eq!(json!(rows), json!([["refused", outside], ["failed", inside], ["done", inside]]));
    assert!(!json!(activity).to_string().contains("CONTENTS"));
}
