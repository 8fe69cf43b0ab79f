//! A call is described once, by its effects, and every view of it tells all of them.

use std::cell::Cell;

use proptest::collection::vec;
use proptest::prelude::any;
use proptest::sample::{Index, select};
use serde_json::{Value, json};

use crate::calls::*;
use crate::disk::Item;
use crate::proof::{for_all, scaled};
use crate::sequences::{KINDS, call, furnish};
use crate::support::{Home, Peer};

fn effects(window: &mut Peer, id: i64) -> Vec<Value> {
    let mut all = window.ask("effects", json!({ "id": id, "search": "", "offset": 0, "limit": 1000 }));
    serde_json::from_value(all["effects"].take()).unwrap()
}

fn search(window: &mut Peer, words: &str) -> Vec<Value> {
    let found =
        window.ask("activity", json!({ "filter": "all", "search": words, "before": null, "limit": 50 }));
    found.as_array().unwrap().iter().map(|entry| entry["summary"].clone()).collect()
}

fn last_summary(home: &Home) -> Value {
    home.activity()[0]["summary"].take()
}

#[test]
fn every_path_of_a_call_is_kept_and_can_be_found() {
    let home = Home::new();
    let paths =
        Vec::from_iter((1..=52).map(|number| home.write(&format!("R/Inbox/Reçu n{number}x.txt"), "x")));
    let (mut server, mut window) = (home.server(), home.sidecar());
    server.does(("read_multiple_files", json!({ "paths": paths })));
    assert_eq!(home.activity()[0]["paths"].as_array().unwrap().len(), 52);
    server.does(batch(
        "move",
        [json!({ "source_path": "Inbox", "destination_path": "Filed", "name_pattern": "*.txt" })],
    ));
    server.does(delete("Filed"));
    let found = search(&mut window, "n45x recu");
    assert_eq!(found.len(), 3);
    for (summary, words) in found.iter().zip(["deleted Filed (52 files)", "moved 52 files", "read 52 files"])
    {
        assert_says(summary.as_str().unwrap(), words);
    }
    assert!(search(&mut window, "n53x recu").is_empty());
    window.ask("export_activity", json!({ "filter": "all", "search": "", "path": home.path("OUT/a.csv") }));
    assert_eq!(home.read("OUT/a.csv").split(",Tester,").filter(|row| row.contains("n45x")).count(), 3);
}

#[test]
fn a_batch_is_told_by_all_of_its_items() {
    let home = Home::new();
    ["b", "c", "d"].iter().for_each(|name| drop(home.write(&format!("R/{name}.txt"), "old")));
    let mut server = home.server();
    server.does(batch(
        "put",
        ["a.txt", "b.txt", "c.txt"].map(|path| json!({ "path": path, "content": "new" })),
    ));
    assert_eq!(last_summary(&home), "created a.txt and replaced 2 files (b.txt, c.txt)");
    let moves = ["a", "b", "c", "d", "missing"]
        .map(|name| json!({ "source_path": format!("{name}.txt"), "destination_path": format!("Done/{name}.txt") }));
    server.tries(batch("move", moves)).unwrap_err();
    assert_eq!(last_summary(&home), "moved 4 of 5 files to Done");
    assert_says(home.activity()[0]["explanation"].as_str().unwrap(), "missing.txt");
    assert_eq!(home.activity()[0]["outcome"], "partial");
}

#[test]
fn a_call_that_gets_nowhere_is_told_by_what_it_tried() {
    let home = Home::new();
    home.write("R/a.txt", "a");
    let mut server = home.server();
    let calls = [
        (
            ("read", json!({ "sources": ["a.txt"], "format": "checksum", "checksum_algorithm": "crc" })),
            "tried to check a.txt",
        ),
        (("search_documents", json!({ "query": 1, "limit": "few" })), "tried to search your files"),
        (undo_since("whenever"), "tried to undo a change"),
    ];
    for (call, summary) in calls {
        server.tries(call).unwrap_err();
        assert_eq!(last_summary(&home), summary);
    }
}

#[test]
fn the_document_behind_a_saved_text_is_on_record() {
    let home = Home::new();
    let source = home.write("R/report.docx", crate::support::documents::docx("Sales"));
    home.server().does(batch("put", [json!({ "path": "report.md", "markdown_of": "report.docx" })]));
    let effects = effects(&mut home.sidecar(), home.last_id());
    assert!(effects.iter().any(|effect| effect["act"] == "read" && effect["path"] == source), "{effects:?}");
}

#[test]
fn before_and_after_outlasts_later_edits_and_moves() {
    let home = Home::new();
    home.write("R/a.txt", "due in 30 days\n");
    let (mut server, mut window) = (home.server(), home.sidecar());
    server.does(edit("a.txt", "30", "60"));
    let step = effects(&mut window, home.last_id())[0]["step"].take();
    home.write("R/a.txt", "all mine now\n");
    server.does(rename("a.txt", "Done/b.txt"));
    let lines = json!([{ "kind": "removed", "text": "due in 30 days" }, { "kind": "added", "text": "due in 60 days" }]);
    assert_eq!(window.ask("compare", json!({ "step": step }))["lines"], lines);
    assert_eq!(
        window.ask("restore_version", json!({ "step": step })),
        home.path("R/Done/b (earlier version).txt")
    );
}

#[test]
fn no_words_for_the_assistant_reach_the_person() {
    let home = Home::new();
    home.write("R/a.txt", "one\none\n");
    home.write("R/folder/b.txt", "b");
    home.write("R/broken.docx", "PK\u{3}\u{4} and no more");
    home.write("R/blob.bin", [0, 1, 2, 0, 255]);
    let mut server = home.server();
    let tools = server.ask("tools/list", json!({}))["tools"].take();
    let calls = [
        edit("a.txt", "absent", "x"),
        edit("a.txt", "one", "x"),
        batch("delete", [json!({ "path": "folder" })]),
        batch("mkdir", [json!({ "path": "a.txt/b/c" })]),
        batch("put", [json!({ "path": "c.bin", "content": "?", "input_encoding": "base64" })]),
        copy("a.txt", "folder/b.txt"),
        rename("folder", "folder/inside"),
        cut("a.txt", "absent", "folder/b.txt", "b"),
        cut("a.txt", "one", "folder/b.txt", "absent"),
        unpack("a.txt", "out"),
        pack("folder", "a.txt"),
        read("broken.docx"),
        read("blob.bin"),
        read("folder"),
        read("missing.txt"),
        read(&home.path("OUT/x")),
        read("https://example.invalid/"),
        undo_id(5146),
        undo_since("the other day"),
        ("read_file", json!({ "path": "a.txt", "head": "many" })),
        ("search_files", json!({ "path": "missing", "pattern": "[" })),
    ];
    calls.into_iter().for_each(|call| drop(server.tries(call.clone()).expect_err(&format!("{call:?}"))));
    let tools = tools.as_array().unwrap();
    tools
        .iter()
        .for_each(|tool| drop(server.attempt(tool["name"].as_str().unwrap(), json!({ "nonsense": 1 }))));
    let looks_like_code = |word: &&str| {
        let has_hump = word
            .as_bytes()
            .windows(2)
            .any(|pair| pair[0].is_ascii_lowercase() && pair[1].is_ascii_uppercase());
        !word.contains(['/', '\\']) && (has_hump || word.contains(['_', '`']))
    };
    for entry in home.activity() {
        let shown = format!("{} {}", entry["summary"], entry["explanation"]);
        assert_eq!(shown.split(' ').find(looks_like_code), None, "{shown}");
        for words in
            ["os error", "recursive", "to true", " tool", "5146", "The person", "the person", "Ask for"]
        {
            assert!(!shown.contains(words), "{shown}");
        }
    }
}

#[test]
fn proof_the_effects_name_every_file_that_changed_and_a_dry_run_foretells_them() {
    let (sequences, changes) = (scaled(6), Cell::new(0));
    for_all(sequences, vec((select(KINDS), any::<[Index; 3]>()), 10..30), |steps| {
        let home = Home::new();
        furnish(&home);
        // A second name for a file changes with the first, unseen.
        std::fs::remove_file(home.path("R/photos/twin.txt")).unwrap();
        let (mut server, mut window) = (home.server(), home.sidecar());
        for (number, (kind, picks)) in steps.into_iter().enumerate() {
            let before = home.tree();
            let call = call(kind, picks, &before, number);
            let foretold = (call.0 == "write").then(|| server.tries(dry(call.clone())));
            home.assert_unchanged(&before);
            let outcome = server.tries(call.clone());
            let (after, effects) = (home.tree(), effects(&mut window, home.last_id()));
            if let Some(foretold) = &foretold {
                assert_eq!(foretold.is_ok(), outcome.is_ok(), "{call:?}\n{foretold:?}\n{outcome:?}");
            }
            let is_a_file = |(_, item): &(&String, &Item)| !matches!(item, Item::Folder { .. });
            for (path, _) in before.iter().chain(&after).filter(is_a_file) {
                let full = home.path(&format!("R/{path}"));
                let tells = |effect: &Value| {
                    effect["state"] == "done" && (effect["path"] == full || effect["from"] == full)
                };
                let has_changed = before.get(path) != after.get(path);
                assert!(!has_changed || effects.iter().any(tells), "{path} in {call:?}: {effects:#?}");
                changes.set(changes.get() + usize::from(has_changed));
            }
        }
    });
    assert!(changes.get() > 10 * sequences as usize);
    println!("{sequences} sequences, {} changes to files", changes.get());
}
