//! What happens after a crash, when other processes are running or the person has carried on.

use std::fs;

use serde_json::json;

use crate::calls::*;
use crate::support::Home;

/// A home with `R/a.txt`, whose server died at the first step of `call` at which `is_done` holds.
fn crashed(call: &Call, is_done: impl Fn(&Home) -> bool) -> Home {
    let crash = |step| {
        let home = Home::new();
        home.write("R/a.txt", "original");
        let mut server = home.faulty_server(&format!("crash:{step}"));
        let id = server.starts(call.clone());
        assert!(server.reply(id).is_none(), "it finished before it got that far");
        server.child.wait().unwrap();
        home
    };
    (1..).map(crash).find(is_done).unwrap()
}

fn has_temporary(home: &Home) -> bool {
    home.names().iter().any(|name| name.contains(".porchlight-tmp-"))
}

#[test]
fn the_next_change_first_clears_away_what_a_crash_left() {
    let home = crashed(&put("a.txt", "new"), has_temporary);
    home.server().does(mkdir("folder"));
    assert_eq!(home.names(), ["a.txt", "folder"]);
    assert_eq!(home.read("R/a.txt"), "original");
    let cut_off = &home.activity()[1];
    assert_eq!([&cut_off["outcome"], &cut_off["undo"]], ["failed", "nothing"]);
}

#[test]
fn recovery_destroys_no_copy_that_the_person_may_have_come_to_rely_on() {
    let home = crashed(&copy("a.txt", "b.txt"), |home| home.has("R/b.txt"));
    fs::remove_file(home.path("R/a.txt")).unwrap();
    let recovery = &home.activity()[0];
    assert_eq!(recovery["summary"], "took back an unfinished change to b.txt");
    assert!(home.names().is_empty());
    home.run(&["undo", &recovery["id"].to_string()]);
    assert_eq!(home.read("R/b.txt"), "original");
}

#[test]
fn recovery_keeps_the_contents_that_it_takes_back() {
    let home = crashed(&put("a.txt", "new"), |home| home.read("R/a.txt") == "new");
    home.run(&["undo", &home.last_id().to_string()]);
    assert_eq!([home.read("R/a.txt"), home.read("R/a (earlier version).txt")], ["original", "new"]);
}

#[test]
fn recovery_leaves_what_the_person_has_changed_since() {
    type IsDone = fn(&Home) -> bool;
    let changes: [(Call, IsDone); 3] = [
        (put("a.txt", "new"), |home| home.read("R/a.txt") == "new"),
        (delete("a.txt"), |home| !home.has("R/a.txt")),
        (rename("a.txt", "b.txt"), |home| !home.has("R/a.txt")),
    ];
    for (call, is_done) in changes {
        let home = crashed(&call, is_done);
        home.write("R/a.txt", "by hand");
        home.run(&["undo"]);
        assert_eq!([home.read("R/a.txt"), home.read("R/a (earlier version).txt")], ["by hand", "original"]);
    }
}

#[test]
fn recovery_waits_while_the_shared_folder_is_a_link() {
    let home = crashed(&delete("a.txt"), |home| !home.has("R/a.txt"));
    fs::rename(home.path("R"), home.path("real")).unwrap();
    if home.try_link("R", &home.path("OUT")) {
        home.activity();
        assert!(!home.has("OUT/a.txt"));
        fs::rename(home.path("R"), home.path("link")).unwrap();
    }
    fs::rename(home.path("real"), home.path("R")).unwrap();
    home.activity();
    assert_eq!(home.read("R/a.txt"), "original");
}

#[test]
fn only_a_call_whose_process_has_died_is_recovered() {
    for dies in [false, true] {
        let home = Home::new();
        home.write("R/folder/a.txt", "original");
        let (mut slow, mut other) = (home.faulty_server("hold:2"), home.server());
        let (hold, id) = home.hold(&mut slow, copy("folder/a.txt", "folder/b.txt"));
        other.does(put("c.txt", "meanwhile"));
        assert!(has_temporary(&home));
        assert_says(&other.does(history()), "b.txt (still running)");
        other.is_refused(delete("folder"), "still writing inside");
        other.is_refused(rename("folder", "moved"), "still writing inside");
        if dies {
            drop(slow);
            assert!(!other.does(history()).contains("b.txt"));
            other.does(undo());
            assert_eq!(home.names(), ["folder", "folder/a.txt"]);
        } else {
            drop(hold);
            slow.outcome(id).unwrap();
            assert_eq!(home.names(), ["c.txt", "folder", "folder/a.txt", "folder/b.txt"]);
        }
    }
}

#[test]
fn a_call_cut_off_by_the_sidecars_death_is_reported_and_never_repeated() {
    let home = Home::new();
    home.write("R/log.txt", "start\n");
    home.share(&[]);
    // Late enough that the first line has been added.
    let mut sidecar = crate::support::Peer::spawn(home.with_fault(&["serve"], "hold:10"));
    sidecar.ask("status", json!({}));
    let mut server = home.claude();
    let lines = ["one\n", "two\n", "three\n"]
        .map(|line| json!({ "path": "log.txt", "content": line, "write_mode": "append" }));
    let (_hold, id) = home.hold(&mut server, batch("put", lines));
    drop(sidecar);
    assert_says(&server.outcome(id).unwrap_err(), "It was not repeated");
    server.does(append("log.txt", "next\n"));
    assert_eq!(home.read("R/log.txt"), "start\none\nnext\n");
    assert_says(&server.does(history()), "did not all succeed");
    server.does(undo_all());
    assert_eq!((home.names(), home.read("R/log.txt")), (vec!["log.txt".to_owned()], "start\n".to_owned()));
}
