//! Changes that need the person's yes.

use serde_json::{Value, json};

use crate::calls::*;
use crate::support::{Home, Peer, eventually};

struct Desk {
    window: Peer,
    server: Peer,
    home: Home,
}

impl Desk {
    /// `R` holds `a.txt`, and is shared with these flags.
    fn new(flags: &[&str]) -> Self {
        let home = Home::new();
        home.write("R/a.txt", "old\n");
        home.share(flags);
        Self { window: home.sidecar(), server: home.claude(), home }
    }

    /// Starts a call that must ask, and returns its id and the request.
    fn asked(&mut self, call: Call) -> (u64, Value) {
        let id = self.server.starts(call);
        (id, eventually(|| self.window.ask("status", json!({}))["approvals"].get(0).cloned()))
    }

    fn answer(&mut self, (id, request): (u64, Value), answer: &str) -> Result<String, String> {
        self.window.ask("answer_approval", json!({ "id": request["id"], "answer": answer }));
        self.server.outcome(id)
    }

    fn answering(&mut self, call: Call, answer: &str) -> Result<String, String> {
        let asked = self.asked(call);
        self.answer(asked, answer)
    }
}

fn fill(home: &Home, folder: &str, files: usize) {
    (0..files).for_each(|number| drop(home.write(&format!("R/{folder}/{number}.jpg"), "")));
}

#[test]
fn allow_once_shows_the_change_and_covers_one_call() {
    let mut desk = Desk::new(&["--ask"]);
    desk.server.does(read("a.txt"));
    let asked = desk.asked(edit("a.txt", "old", "new"));
    assert_eq!(asked.1["summary"], "edit a.txt");
    assert_eq!(
        asked.1["diff"],
        json!([{ "kind": "removed", "text": "old" }, { "kind": "added", "text": "new" }])
    );
    assert_eq!(desk.home.read("R/a.txt"), "old\n");
    desk.answer(asked, "allow_once").unwrap();
    desk.answering(undo(), "deny").unwrap_err();
    assert_eq!(desk.home.read("R/a.txt"), "new\n");
}

#[test]
fn every_kind_of_change_asks_and_a_no_changes_nothing() {
    let mut desk = Desk::new(&["--ask"]);
    desk.home.write("R/b.txt", "top\n");
    desk.home.write("R/c.docx", crate::support::documents::docx("old"));
    desk.answering(pack("a.txt", "x.zip"), "allow_once").unwrap();
    let before = desk.home.tree();
    let calls = [
        put("new.txt", "x"),
        append("a.txt", "x"),
        edit("a.txt", "old", "new"),
        ("edit_document", json!({ "path": "c.docx", "edits": [{ "oldText": "old", "newText": "new" }] })),
        cut("a.txt", "old", "b.txt", "top"),
        mkdir("folder"),
        touch("a.txt"),
        delete("a.txt"),
        copy("a.txt", "c.txt"),
        rename("a.txt", "c.txt"),
        pack("a.txt", "y.zip"),
        unpack("x.zip", "folder"),
        undo(),
    ];
    for call in calls {
        assert_says(&desk.answering(call, "deny").unwrap_err(), "they said no");
    }
    desk.home.assert_unchanged(&before);
    assert_eq!(desk.home.activity()[0]["explanation"], "You said no.");
}

#[test]
fn allow_for_an_hour_covers_one_assistant_in_one_folder() {
    let mut desk = Desk::new(&["--ask"]);
    let (here, there) = (desk.home.path("R/a.txt"), desk.home.path("OUT/a.txt"));
    desk.home.run(&["folders", "add", &desk.home.path("OUT"), "--ask"]);
    desk.answering(put(&here, "one"), "allow_for_an_hour").unwrap();
    desk.server.does(put(&here, "two"));
    desk.answering(put(&there, "x"), "deny").unwrap_err();
    desk.server = Peer::mcp(desk.home.command(&["mcp", "--client", "cursor"]));
    desk.answering(put(&here, "three"), "deny").unwrap_err();
    assert_eq!(desk.home.read("R/a.txt"), "two");
}

#[test]
fn a_merge_asks_about_an_asking_folder_inside_its_destination() {
    let mut desk = Desk::new(&[]);
    desk.home.write("R/papers/tax/old.txt", "old");
    desk.home.write("R/source/tax/new.txt", "new");
    desk.home.run(&["folders", "add", &desk.home.path("R/papers/tax"), "--ask"]);
    let call = copy(&desk.home.path("R/source"), &desk.home.path("R/papers"));
    for (answer, lands) in [("deny", false), ("allow_once", true)] {
        assert_eq!(desk.answering(call.clone(), answer).is_ok(), lands);
        assert_eq!(desk.home.has("R/papers/tax/new.txt"), lands);
    }
}

#[test]
fn no_app_or_no_answer_means_no() {
    let home = Home::new();
    home.share(&["--ask"]);
    let mut server = home.claude();
    server.is_refused(put("a.txt", "x"), "not running to ask");
    let mut impatient = home.command(&["serve"]);
    impatient.env("PORCHLIGHT_PATIENCE_MS", "200");
    let mut window = Peer::spawn(impatient);
    window.ask("status", json!({}));
    assert_says(&server.is_refused(put("a.txt", "x"), "did not answer"), "Nothing was changed");
    assert_eq!(window.ask("status", json!({}))["approvals"], json!([]));
    let late = window.begin("answer_approval", json!({ "id": 1, "answer": "allow_once" }));
    assert_eq!(window.answer(late).unwrap()["error"]["code"], "ERR_NOT_APPROVED");
    assert!(home.names().is_empty());
}

#[test]
fn a_request_is_withdrawn_by_pausing_or_cancelling() {
    let mut desk = Desk::new(&["--ask"]);
    let (id, _) = desk.asked(delete("a.txt"));
    desk.server.send(
        &json!({ "jsonrpc": "2.0", "method": "notifications/cancelled", "params": { "requestId": id } }),
    );
    eventually(|| (desk.window.ask("status", json!({}))["approvals"] == json!([])).then_some(()));
    let (id, _) = desk.asked(delete("a.txt"));
    desk.home.run(&["pause"]);
    assert_says(&desk.server.outcome(id).unwrap_err(), "paused");
    assert!(desk.home.has("R/a.txt"));
}

/// Windows lets nobody move a folder that is held open.
#[cfg(unix)]
#[test]
fn a_change_whose_folder_has_moved_meanwhile_is_refused() {
    let mut desk = Desk::new(&["--ask"]);
    desk.home.write("R/plain/settings.json", "old");
    let asked = desk.asked(edit("plain/settings.json", "old", "new"));
    std::fs::rename(desk.home.path("R/plain"), desk.home.path("R/.claude")).unwrap();
    assert_says(&desk.answer(asked, "allow_once").unwrap_err(), "moved or deleted during this call");
    assert_eq!(desk.home.read("R/.claude/settings.json"), "old");
}

#[test]
fn deleting_more_than_500_files_always_asks_with_the_count() {
    let mut desk = Desk::new(&[]);
    fill(&desk.home, "photos", 500);
    let before = desk.home.tree();
    desk.server.does(delete("photos"));
    desk.server.does(undo());
    let both = batch("delete", ["photos", "a.txt"].map(|path| json!({ "path": path, "recursive": true })));
    for answer in ["deny", "allow_for_an_hour", "allow_once"] {
        let asked = desk.asked(both.clone());
        assert_eq!(
            [&asked.1["summary"], &asked.1["can_allow_for_an_hour"]],
            [&json!("delete 501 files"), &json!(false)]
        );
        if desk.answer(asked, answer).is_ok() {
            assert!(answer != "deny" && desk.home.names().is_empty());
            desk.server.does(undo());
        }
        desk.home.assert_unchanged(&before);
    }
    desk.answering(undo_id(desk.home.last_id()), "deny").unwrap_err();
    drop(desk.window);
    desk.server.is_refused(both.clone(), "not running to ask");
    desk.home.server().does(both);
}

#[test]
fn an_hour_that_was_allowed_is_shown_and_can_be_ended() {
    let mut desk = Desk::new(&["--ask"]);
    desk.answering(put("a.txt", "one"), "allow_for_an_hour").unwrap();
    desk.server.does(put("a.txt", "two"));
    let allowance = desk.window.ask("status", json!({}))["allowances"][0].take();
    assert_eq!([&allowance["actor"], &allowance["folder"]], ["Claude", &desk.home.path("R")]);
    desk.window.ask("end_allowance", json!({ "actor": "Claude", "folder": allowance["folder"] }));
    assert_eq!(desk.window.ask("status", json!({}))["allowances"], json!([]));
    desk.answering(put("a.txt", "three"), "deny").unwrap_err();
    assert_eq!(desk.home.read("R/a.txt"), "two");
}

#[test]
fn a_yes_covers_only_what_was_shown() {
    let mut desk = Desk::new(&["--ask"]);
    desk.home.write("R/b.txt", "b");
    desk.home.write("R/folder/c.txt", "c");
    let all_text = json!({ "source_path": "folder", "destination_path": ".", "name_pattern": "*.txt" });
    let cases = [
        (put("a.txt", "new"), "a.txt"),
        (put("new.txt", "new"), "new.txt"),
        (edit("a.txt", "saved", "new"), "a.txt"),
        (overwriting(rename("b.txt", "a.txt")), "a.txt"),
        (overwriting(copy("b.txt", "a.txt")), "a.txt"),
        (overwriting(copy("b.txt", "a.txt")), "b.txt"),
        (overwriting(rename("b.txt", "a.txt")), "b.txt"),
        (delete("a.txt"), "a.txt"),
        (delete("folder"), "folder/d.txt"),
        (batch("move", [all_text]), "folder/e.txt"),
    ];
    for (number, (call, saved)) in cases.into_iter().enumerate() {
        let (asked, line) = (desk.asked(call.clone()), format!("saved meanwhile{}", "!".repeat(number)));
        desk.home.write(&format!("R/{saved}"), &line);
        let outcome = desk.answer(asked, "allow_once");
        assert!(outcome.is_err(), "{call:?}: {outcome:?}");
        assert_eq!(desk.home.read(&format!("R/{saved}")), line, "{call:?}");
    }
}

#[test]
fn the_question_counts_names_and_compares_all_that_would_change() {
    let mut desk = Desk::new(&["--ask"]);
    desk.home.write("R/will.txt", "All goes to the cat.\n");
    let entries =
        ["a.txt", "will.txt"].map(|path| json!({ "path": path, "content": "All goes to the dog.\n" }));
    let asked = desk.asked(batch("put", entries));
    assert_eq!(asked.1["summary"], "replace 2 files (a.txt, will.txt)");
    let differences = asked.1["differences"].as_array().unwrap();
    assert_eq!(differences.len(), 2);
    let marked = differences[1]["comparison"]["marked"].as_array().unwrap();
    let parts = marked.iter().flat_map(|line| line["parts"].as_array().unwrap());
    assert_eq!(
        Vec::from_iter(parts.filter(|part| part["matched"] == true).map(|part| &part["text"])),
        ["cat.", "dog."]
    );
    desk.answer(asked, "deny").unwrap_err();

    fill(&desk.home, "Desktop", 7);
    let pictures =
        json!({ "source_path": "Desktop", "destination_path": "Pictures", "name_pattern": "*.jpg" });
    let asked = desk.asked(batch("move", [pictures]));
    assert_says(asked.1["summary"].as_str().unwrap(), "move 7 files");
}
