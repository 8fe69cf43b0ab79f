//! The processes that parse files: how many there are, how they fail, and what goes on meanwhile.
#![allow(clippy::disallowed_methods, clippy::unwrap_used, reason = "tests set their own files up")]

mod support;

use std::fs;
use std::io::{BufRead, BufReader, Write};
use std::process::{Command, Stdio};

use serde_json::{Value, json};
use support::documents::{docx, pdf, xlsx};
use support::{Home, Peer, eventually};

/// A program whose workers do as `trip` says.
fn trippable(home: &Home, arguments: &[&str]) -> Command {
    let mut command = home.command(arguments);
    command.env("PORCHLIGHT_WORKER_FAULT", home.path("tmp/fault"));
    command
}

fn server(home: &Home) -> Peer {
    Peer::mcp(trippable(home, &["mcp", &home.path("R")]))
}

/// One that gives a worker up after five seconds.
fn impatient_server(home: &Home) -> Peer {
    let mut command = trippable(home, &["mcp", &home.path("R")]);
    command.env("PORCHLIGHT_TASK_MS", "5000");
    Peer::mcp(command)
}

fn trip(home: &Home, fault: &str) {
    home.write("tmp/fault", fault);
}

/// The workers that have been made to hang so far.
fn hung(home: &Home) -> Vec<String> {
    let names = fs::read_dir(home.path("tmp")).unwrap().map(|entry| entry.unwrap().file_name());
    names.filter_map(|name| Some(name.to_str()?.strip_prefix("fault.")?.to_owned())).collect()
}

#[track_caller]
fn assert_says(text: &str, words: &str) {
    assert!(text.contains(words), "{words:?} is not in: {text}");
}

#[test]
fn a_crash_a_time_out_and_running_out_of_memory_each_say_what_happened() {
    let home = Home::new();
    home.write("R/a.docx", docx("Fine"));
    let mut server = impatient_server(&home);
    for (fault, cause) in [("crash", "crashed"), ("hang", "takes too long"), ("memory", "2.0 GB of memory")] {
        trip(&home, fault);
        assert_says(&server.refusal("read_file", json!({ "path": "a.docx" })), cause);
        assert_says(home.list(&["activity"])[0]["explanation"].as_str().unwrap(), cause);
    }
    trip(&home, "");
    assert_says(&server.call("read_file", json!({ "path": "a.docx" })), "Fine");
}

#[test]
fn forty_reads_at_once_share_a_few_workers() {
    let home = Home::new();
    let most = (std::thread::available_parallelism().unwrap().get() + 1).min(8);
    let mut server = server(&home);
    trip(&home, "hang");
    let calls = Vec::from_iter((0..40).map(|number| {
        let path = home.write(&format!("R/{number}.pdf"), pdf(&[&format!("Letter {number} of forty")]));
        server.begin_call("read_file", json!({ "path": path }))
    }));
    eventually(|| (hung(&home).len() >= most).then_some(()));
    // A plain file needs no worker, and is answered after all forty have begun.
    assert_eq!(server.call("read_file", json!({ "path": home.write("R/a.txt", "plain") })), "plain");
    assert_eq!(hung(&home).len(), most);
    trip(&home, "");
    for (number, id) in calls.into_iter().enumerate() {
        assert_says(&server.reply(id).unwrap().text, &format!("Letter {number} of forty"));
    }
}

#[test]
fn one_worker_takes_one_task_after_another_whatever_is_parsed() {
    let home = Home::new();
    home.write("R/a.docx", docx("Words"));
    home.write("R/photo.gif", b"GIF89a\x01\0\x01\0\0\0\0;");
    let mut server = server(&home);
    server.call(
        "archive",
        json!({ "operation": "create", "source_paths": ["a.docx"], "archive_path": "a.zip" }),
    );
    let calls = [
        ("read_file", json!({ "path": "a.docx" })),
        ("get_file_info", json!({ "path": "photo.gif" })),
        ("archive", json!({ "operation": "extract", "archive_path": "a.zip", "destination_path": "out" })),
    ];
    let mut workers = calls
        .map(|(tool, arguments)| {
            trip(&home, "hang");
            hung(&home)
                .iter()
                .for_each(|worker| fs::remove_file(home.path(&format!("tmp/fault.{worker}"))).unwrap());
            let id = server.begin_call(tool, arguments);
            let worker = eventually(|| hung(&home).pop());
            trip(&home, "");
            assert!(!server.reply(id).unwrap().is_error);
            worker
        })
        .to_vec();
    workers.dedup();
    assert_eq!(workers.len(), 1);
    assert!(home.has("R/out/a.docx"));
}

#[test]
fn a_worker_turns_away_a_server_of_another_version() {
    let answer_to = |opening: &str| {
        let mut worker = Home::new()
            .command(&["worker"])
            .current_dir(".")
            .stdin(Stdio::piped())
            .stdout(Stdio::piped())
            .spawn()
            .unwrap();
        worker.stdin.take().unwrap().write_all(opening.as_bytes()).unwrap();
        let answer =
            BufReader::new(worker.stdout.take().unwrap()).lines().map(Result::unwrap).collect::<Vec<_>>();
        worker.wait().unwrap();
        answer.concat()
    };
    let to_the_first_release: Value = serde_json::from_str(&answer_to("[\"FitPicture\",3]\nabc")).unwrap();
    assert_says(to_the_first_release["Err"]["Convert"]["message"].as_str().unwrap(), "Restart the assistant");
    let task = "[{\"Task\":{\"name\":\"date_taken\",\"arguments\":null,\"inputs\":[0]}},0]\n";
    let to_a_later_one = answer_to(&format!("porchlight worker 99 9.0.0 9\n{task}"));
    assert!(
        to_a_later_one.starts_with("porchlight worker 2 ") && !to_a_later_one.contains('['),
        "{to_a_later_one}"
    );
}

#[test]
fn other_changes_go_on_while_a_document_is_being_edited_and_none_is_lost() {
    let home = Home::new();
    home.write("R/a.xlsx", xlsx("Item,Cost\nLeeks,3\nSalt,1\n"));
    let set = |cell, value| json!({ "path": "a.xlsx", "edits": [{ "cell": cell, "value": value }] });
    let (mut slow, mut other) = (server(&home), home.server());
    trip(&home, "hang");
    let editing = slow.begin_call("edit_document", set("A2", "Onions"));
    eventually(|| hung(&home).pop());
    other.call("write_file", json!({ "path": "note.txt", "content": "meanwhile" }));
    other.call("edit_document", set("A3", "Thyme"));
    trip(&home, "");
    assert!(!slow.reply(editing).unwrap().is_error);
    let sheet = other.call("read_file", json!({ "path": "a.xlsx" }));
    assert!(sheet.contains("Onions") && sheet.contains("Thyme"), "{sheet}");
}

#[test]
fn the_index_says_why_it_lacks_a_file_and_tries_again() {
    for (fault, reason) in [("hang", "took too long"), ("crash", "crashed")] {
        let home = Home::new();
        home.write("R/lease.docx", docx("The deposit is returned."));
        let mut server = impatient_server(&home);
        trip(&home, fault);
        let reply = server.call("search_documents", json!({ "query": "deposit" }));
        assert!(reply.contains(reason) && !reply.contains("too large"), "{reply}");
        trip(&home, "");
        let reply = server.call("search_documents", json!({ "query": "deposit" }));
        assert!(reply.contains("is returned") && !reply.contains("not fully"), "{reply}");
    }
}

#[test]
fn a_long_pdf_is_indexed_in_parts_that_leave_no_page_out() {
    let home = Home::new();
    let word = |page: usize| {
        format!("zz{}", page.to_string().bytes().map(|digit| char::from(digit + 49)).collect::<String>())
    };
    let mut pages = Vec::from_iter((1..=120).map(|page| format!("The word is {}", word(page))));
    pages[1].clear();
    home.write("R/book.pdf", pdf(&Vec::from_iter(pages.iter().map(String::as_str))));
    home.share(&[]);
    for page in [1, 50, 51, 100, 101, 120] {
        let places = home
            .list(&["search", &format!("\"{}\"", word(page))])
            .into_iter()
            .map(|hit| hit["place"].clone());
        assert_eq!(Vec::from_iter(places), [format!("Page {page}")]);
    }
    assert_says(&String::from_utf8_lossy(&home.attempt(&["search", "word"]).stderr), "scanned pages");
}

#[test]
fn what_an_older_converter_indexed_is_read_again() {
    let home = Home::new();
    home.write("R/a.docx", docx("Fresh words"));
    home.share(&[]);
    home.run(&["search", "fresh"]);
    let index = rusqlite::Connection::open(home.path(".porchlight/index-2/index.db")).unwrap();
    let version = porchlight_engine::convert::VERSION;
    let as_it_was = format!(
        "UPDATE files SET stamp = rtrim(stamp, '{version}') || '1'; UPDATE passages SET body = 'garbled'"
    );
    index.execute_batch(&as_it_was).unwrap();
    assert_eq!((home.list(&["search", "fresh"]).len(), home.list(&["search", "garbled"]).len()), (1, 0));
}

#[test]
fn the_window_hears_when_the_indexer_fails() {
    let home = Home::new();
    home.share(&[]);
    let mut window = home.sidecar();
    home.write("R/a.txt", "words");
    eventually(|| {
        (window.ask("index_progress", json!({})) == json!({ "files": 1, "waiting": 0 })).then_some(())
    });
    let index = rusqlite::Connection::open(home.path(".porchlight/index-2/index.db")).unwrap();
    index
        .execute_batch("CREATE TRIGGER refuse BEFORE INSERT ON files BEGIN SELECT raise(ABORT, 'no'); END")
        .unwrap();
    home.write("R/b.txt", "more words");
    let problem = eventually(|| {
        window.ask("index_progress", json!({}))["problem"]["message"].as_str().map(str::to_owned)
    });
    assert_says(&problem, "has stopped");
    index.execute_batch("DROP TRIGGER refuse").unwrap();
    home.run(&["resume"]);
    eventually(|| {
        (window.ask("index_progress", json!({})) == json!({ "files": 2, "waiting": 0 })).then_some(())
    });
}

#[test]
fn the_persons_own_conversion_has_no_time_limit() {
    let home = Home::new();
    let path = home.write("R/a.docx", docx("Worth the wait"));
    trip(&home, "hang");
    let converting = trippable(&home, &["convert", &path])
        .env("PORCHLIGHT_TASK_MS", "0")
        .stdout(Stdio::piped())
        .spawn()
        .unwrap();
    eventually(|| hung(&home).pop());
    trip(&home, "");
    assert_says(&String::from_utf8_lossy(&converting.wait_with_output().unwrap().stdout), "Worth the wait");
}

#[test]
fn a_kind_of_file_covers_every_extension_that_is_read() {
    let home = Home::new();
    ["a.ppsx", "b.dotx", "c.txt"].iter().for_each(|name| drop(home.write(&format!("R/talk {name}"), "")));
    let reply = home.server().call("search_documents", json!({ "query": "talk", "kind": "slides,word" }));
    assert!(reply.contains("1. ") && reply.contains("2. ") && !reply.contains("c.txt"), "{reply}");
}
