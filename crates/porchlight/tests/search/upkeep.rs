//! How the index follows the disk and the person's choices.

use std::fs;
use std::path::PathBuf;

use serde_json::json;

use crate::support::documents::pdf;
use crate::support::{Home, Peer, eventually};
use crate::{found, in_the_window, search};

fn index_holds(home: &Home, word: &str) -> bool {
    let holds =
        |file: PathBuf| fs::read(file).is_ok_and(|bytes| String::from_utf8_lossy(&bytes).contains(word));
    let words = porchlight_search::Snapshot::of(home.path(".porchlight/index-2/words").as_ref()).unwrap();
    // Its words are compressed, so they cannot be looked for among its bytes.
    let has_leftovers = fs::read_to_string(home.path(".porchlight/index-2/words/meta.json"))
        .unwrap()
        .contains("num_deleted_docs");
    let anywhere = porchlight_search::Filter::within(vec![home.path("").into()]);
    let ranked = words
        .rank(
            &porchlight_search::Asked {
                wordings: &[&format!("\"{word}\"")],
                is_typing: false,
                file_of: |id| id,
                enough: usize::MAX,
            },
            &anywhere,
        )
        .unwrap();
    porchlight_search::Snapshot::let_go();
    has_leftovers || ranked.rest().count() > 0 || index_files(home, "").into_iter().any(holds)
}

fn index_files(home: &Home, folder: &str) -> Vec<PathBuf> {
    fs::read_dir(home.path(&format!(".porchlight/index-2/{folder}")))
        .unwrap()
        .map(|file| file.unwrap().path())
        .collect()
}

#[test]
fn turning_the_index_off_or_on_leaves_a_folders_access_as_it_was() {
    let home = Home::new();
    home.share(&["--read-only"]);
    for flag in ["--no-index", "--index"] {
        home.share(&[flag]);
        let refusal = home.claude().refusal("write_file", json!({ "path": "a.txt", "content": "new" }));
        assert!(refusal.contains("read-only"), "{refusal}");
    }
}

#[test]
fn every_change_shows_in_the_next_search_with_or_without_the_app() {
    for with_app in [false, true] {
        let home = Home::new();
        home.share(&[]);
        home.write("R/soup.txt", "leeks");
        let mut sidecar = with_app.then(|| home.sidecar());
        sidecar.iter_mut().for_each(|sidecar| drop(eventually(|| in_the_window(sidecar, "leeks").pop())));
        let mut claude = home.claude();
        assert_eq!(found(&mut claude, "leeks"), ["soup.txt"]);

        claude.call(
            "edit_file",
            json!({ "path": "soup.txt", "edits": [{ "oldText": "leeks", "newText": "beets" }] }),
        );
        assert_eq!((found(&mut claude, "leeks").len(), found(&mut claude, "beets").len()), (0, 1));
        claude.call("move_file", json!({ "source": "soup.txt", "destination": "Winter/stew.txt" }));
        assert_eq!(found(&mut claude, "beets"), ["stew.txt"]);
        claude.call(
            "write",
            json!({ "operation": "delete", "entries": [{ "path": "Winter", "recursive": true }] }),
        );
        assert!(found(&mut claude, "beets").is_empty());
        claude.call("undo", json!({}));
        assert_eq!(found(&mut claude, "beets"), ["stew.txt"]);
    }
}

#[test]
fn the_app_indexes_in_the_background_follows_the_disk_and_catches_up_after_a_restart() {
    let home = Home::new();
    home.write("R/Lease.pdf", pdf(&["The landlord keeps the deposit."]));
    let mut sidecar = home.sidecar();
    sidecar.ask("share_folder", json!({ "path": home.path("R"), "access": "read_only", "confirmed": false }));
    let hit = eventually(|| in_the_window(&mut sidecar, "deposit").pop());
    assert_eq!(
        hit["snippet"],
        json!([{ "text": "The landlord keeps the ", "matched": false }, { "text": "deposit", "matched": true }, { "text": ".", "matched": false }])
    );

    home.write("R/New/Deep/note.txt", "kingfisher");
    eventually(|| in_the_window(&mut sidecar, "kingfisher").pop());
    fs::rename(home.path("R/New"), home.path("R/Old")).unwrap();
    eventually(|| {
        in_the_window(&mut sidecar, "kingfisher")
            .pop()
            .filter(|hit| hit["path"] == home.path("R/Old/Deep/note.txt"))
    });
    drop(sidecar);

    home.write("R/Old/Deep/note.txt", "heron");
    let mut sidecar = home.sidecar();
    eventually(|| in_the_window(&mut sidecar, "heron").pop());
    assert_eq!(sidecar.ask("index_progress", json!({})), json!({ "files": 2, "waiting": 0 }));
    assert!(home.list(&["activity"]).is_empty() && home.list(&["cache", "list"]).is_empty());
}

#[test]
fn text_leaves_the_index_when_its_folder_is_unshared_turned_off_or_hidden() {
    let home = Home::new();
    home.write("R/Diary/a.txt", "quokka");
    home.write("R/.env", "wombat");
    let folder = home.path("R");
    for (take_away, give_back) in [
        (&["folders", "remove", &folder][..], &["folders", "add", &folder][..]),
        (&["folders", "add", &folder, "--no-index"], &["folders", "add", &folder, "--index"]),
        (&["privacy", "hide", "Diary"], &["privacy", "show", "Diary"]),
    ] {
        home.share(&[]);
        let mut claude = home.claude();
        assert_eq!(found(&mut claude, "quokka"), ["a.txt"]);
        assert!(index_holds(&home, "quokka") && !index_holds(&home, "wombat"));

        let mut segments = index_files(&home, "words");
        segments.retain(|file| file.extension().is_some_and(|extension| extension == "term"));

        home.run(take_away);
        assert!(!segments.is_empty() && segments.iter().all(|file| !file.exists()), "{take_away:?}");
        assert!(!claude.attempt("search_documents", json!({ "query": "quokka" })).text.contains("a.txt"));
        assert!(!index_holds(&home, "quokka"), "{take_away:?}");
        home.run(give_back);
    }
}

#[test]
fn one_server_finds_nothing_that_only_another_may_read() {
    let home = Home::new();
    home.write("R-private/pay.txt", "salary");
    home.write("R-private/scan.pdf", pdf(&[""]));
    assert_eq!(found(&mut Peer::mcp(home.command(&["mcp", &home.path("R-private")])), "salary"), ["pay.txt"]);

    let mut server = home.server();
    assert!(!search(&mut server, "salary").contains("R-private"));
    assert!(
        server
            .refusal("search_documents", json!({ "query": "salary", "folder": home.path("R-private") }))
            .contains("Access denied")
    );
}

#[test]
fn the_command_line_brings_the_index_up_to_date_and_replaces_a_damaged_one() {
    let home = Home::new();
    home.share(&[]);
    let path = home.write("R/a.txt", "The heron stood still.");
    assert_eq!(home.list(&["search", "herons"])[0]["path"], path);

    let index = home.path(".porchlight/index-2/index.db");
    let mut bytes = fs::read(&index).unwrap();
    bytes[4096..].fill(0xA5);
    for damaged in [bytes, b"not a database at all, though it is long enough to be taken for one".repeat(20)]
    {
        fs::write(&index, damaged).unwrap();
        assert!(home.run(&["search", "heron", "stood"]).contains("The heron stood still."));
    }
}

#[test]
fn words_of_a_file_deleted_earlier_leave_the_index_with_its_folder() {
    let home = Home::new();
    home.share(&[]);
    let path = home.write("R/a.txt", "quokka");
    assert_eq!(home.list(&["search", "quokka"]).len(), 1);
    fs::remove_file(path).unwrap();
    assert!(home.list(&["search", "quokka"]).is_empty());

    home.run(&["folders", "remove", &home.path("R")]);
    assert!(!index_holds(&home, "quokka"));
}

#[test]
fn changing_a_folders_access_leaves_its_indexing_off() {
    let home = Home::new();
    home.share(&["--no-index"]);
    home.share(&["--read-only"]);
    assert_eq!(home.list(&["folders", "list"])[0]["indexed"], false);
}

#[test]
fn the_app_leaves_no_silent_hole_when_folders_are_nested_or_replaced() {
    let home = Home::new();
    let inner = home.path("R/inner");
    for (name, word) in
        [("a.txt", "heron"), ("inner/b.txt", "egret"), ("build/c.txt", "stork"), ("Makefile", "")]
    {
        home.write(&format!("R/{name}"), word);
    }
    home.share(&[]);
    home.run(&["folders", "add", &inner, "--no-index"]);
    let (mut sidecar, mut claude) = (home.sidecar(), home.claude());
    eventually(|| in_the_window(&mut sidecar, "heron").pop());

    assert!(search(&mut claude, "egret").contains("left out of the index"));
    home.run(&["folders", "remove", &inner]);
    assert_eq!(found(&mut claude, "egret"), ["b.txt"]);
    assert_eq!(found(&mut Peer::mcp(home.command(&["mcp", &home.path("R/build")])), "stork"), ["c.txt"]);

    // Windows does not let a folder be moved while something in it is open.
    eventually(|| fs::rename(home.path("R"), home.path("Old")).ok());
    home.write("R/new.txt", "crane");
    eventually(|| found(&mut claude, "crane").pop());
}

#[test]
fn a_folder_named_build_is_left_out_only_while_it_is_in_a_project() {
    let home = Home::new();
    home.share(&[]);
    home.write("R/House/build/quote.txt", "scaffolding");
    let mut sidecar = home.sidecar();
    let mut look = |hits: usize, notes: usize| {
        eventually(|| {
            let found = sidecar.ask("search", json!({ "query": "scaffolding" }));
            let count = |list: &str| found[list].as_array().unwrap().len();
            (count("hits") == hits && count("notes") == notes).then_some(found)
        })
    };
    look(1, 0);
    let marker = home.write("R/House/package.json", "{}");
    eventually(|| look(0, 1)["notes"][0].as_str().unwrap().contains("programmer's tools").then_some(()));
    fs::remove_file(marker).unwrap();
    look(1, 0);
}

#[test]
fn the_words_are_rebuilt_when_they_are_damaged_lost_or_left_over_and_the_old_index_goes() {
    let home = Home::new();
    home.share(&[]);
    home.write("R/a.txt", "The heron stood still.");
    home.write(".porchlight/index-1/index.db", "heron");
    let mut claude = home.claude();
    assert_eq!(found(&mut claude, "heron"), ["a.txt"]);
    assert!(!fs::exists(home.path(".porchlight/index-1")).unwrap());

    for ending in [".term", ".idx", ".fast", "meta.json", ".managed.json"] {
        for file in index_files(&home, "words").iter().filter(|file| file.to_string_lossy().ends_with(ending))
        {
            // Windows refuses until the server has let go of the file.
            let noise = vec![0xA5; fs::read(file).unwrap().len()];
            eventually(|| fs::write(file, &noise).ok());
        }
        assert_eq!(found(&mut claude, "heron"), ["a.txt"], "{ending}");
    }
    eventually(|| fs::remove_dir_all(home.path(".porchlight/index-2/words")).ok());
    assert_eq!(found(&mut claude, "heron"), ["a.txt"]);

    fs::remove_file(home.path(".porchlight/index-2/index.db")).unwrap();
    home.write("R/a.txt", "An egret.");
    assert_eq!((found(&mut claude, "egret").len(), found(&mut claude, "heron").len()), (1, 0));
}

#[test]
fn servers_that_change_and_search_at_once_each_find_their_own_change() {
    let home = Home::new();
    home.share(&[]);
    let _sidecar = home.sidecar();
    std::thread::scope(|scope| {
        for number in 0..3 {
            let mut server = home.server();
            scope.spawn(move || {
                for round in 0..8 {
                    let (path, word) = (format!("{number}.txt"), format!("heron{number}x{round}"));
                    server.call("write_file", json!({ "path": path, "content": word }));
                    assert_eq!(found(&mut server, &word), [path]);
                }
            });
        }
    });
}

#[test]
fn hiding_also_removes_the_text_of_a_folder_that_a_server_was_given() {
    let home = Home::new();
    home.write("R/Diary/a.txt", "quokka");
    assert_eq!(found(&mut home.server(), "quokka"), ["a.txt"]);
    home.run(&["privacy", "hide", "Diary"]);
    assert!(!index_holds(&home, "quokka"));
}
