//! `search_documents` and `porchlight search`, with and without the app's background indexer.
#![allow(clippy::disallowed_methods, clippy::unwrap_used, reason = "tests set their own files up")]

mod support;

use std::fs;
use std::path::PathBuf;

use serde_json::{Value, json};
use support::documents::{docx, pdf, xlsx};
use support::{Home, Peer, eventually};

fn search(server: &mut Peer, query: &str) -> String {
    server.call("search_documents", json!({ "query": query }))
}

/// The names of the files in a reply, in order.
fn names(reply: &str) -> Vec<&str> {
    let heads = reply.lines().filter(|line| line.starts_with(|c: char| c.is_ascii_digit()));
    heads.map(|line| line.split(" | ").next().unwrap().rsplit(['/', '\\']).next().unwrap()).collect()
}

fn found(server: &mut Peer, query: &str) -> Vec<String> {
    let mut names: Vec<_> = names(&search(server, query)).into_iter().map(str::to_owned).collect();
    names.sort();
    names
}

/// Makes the call that the first result offers.
fn read_on(server: &mut Peer, reply: &str) -> String {
    let offer = reply.lines().find_map(|line| line.trim().strip_prefix("Read on: ")).unwrap();
    let (tool, arguments) = offer.split_once(' ').unwrap();
    server.call(tool, serde_json::from_str(arguments).unwrap())
}

/// The window's search, which indexes nothing itself, so that what it finds the background has read.
fn in_the_window(sidecar: &mut Peer, query: &str) -> Vec<Value> {
    sidecar.ask("search", json!({ "query": query }))["hits"].as_array().unwrap().clone()
}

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
fn a_passage_is_found_in_each_kind_of_file_with_its_place_and_the_call_that_reads_on() {
    let home = Home::new();
    let filler = "Nothing of note is said in this line.\n".repeat(400);
    home.write(
        "R/Lease.pdf",
        pdf(&["The parties agree as follows.", "The landlord keeps the deposit in escrow."]),
    );
    home.write("R/Minutes.docx", docx("# Garden\n\nPears.\n\n# Kitchen\n\nThe **samovar** is mended."));
    home.write("R/Costs.xlsx", xlsx("## Spring\n\n| Item | Cost |\n|---|---|\n| Wheelbarrow | 80 |"));
    home.write(
        "R/Note.eml",
        "From: a@example.com\r\nMIME-Version: 1.0\r\nSubject: Keys\r\n\r\nUnder the flowerpot.\r\n",
    );
    home.write("R/Page.html", "<html><body><h1>Trip</h1><p>Bring an <b>umbrella</b>.</p></body></html>");
    home.write("R/Diary.txt", format!("{filler}Saw a kingfisher.\n"));
    let mut server = home.server();

    for (word, name, place) in [
        ("escrow", "Lease.pdf", "Page 2"),
        ("samovar", "Minutes.docx", "Under “Kitchen”"),
        ("wheelbarrow", "Costs.xlsx", "Sheet Spring"),
        ("flowerpot", "Note.eml", ""),
        ("umbrella", "Page.html", "Under “Trip”"),
        ("kingfisher", "Diary.txt", ""),
    ] {
        let reply = search(&mut server, word);
        assert_eq!(names(&reply), [name]);
        assert!(reply.lines().next().unwrap().contains(place), "{reply}");
        assert!(reply.lines().nth(1).unwrap().to_lowercase().contains(word), "{reply}");
        let text = read_on(&mut server, &reply).to_lowercase();
        assert!(
            text.contains(word) && text.len() < 5000 && !text.contains("parties") && !text.contains("pears"),
            "{text}"
        );
    }
    assert_eq!(home.list(&["cache", "list"]).len(), 5, "only the five documents that were read are cached");
}

#[test]
fn case_accents_endings_phrases_prefixes_and_scripts_without_spaces_work() {
    let home = Home::new();
    home.write("R/a.txt", "The Café was renting rooms for a generation.");
    home.write("R/b.txt", "Rooms renting? The gene was not at the cafe\u{301}.");
    home.write("R/chinese.txt", "房东同意退还全部押金。");
    home.write("R/japanese.txt", encoded_as_utf16("来週、東京で会議があります。"));
    home.write("R/legacy.txt", b"Cr\xE8me br\xFBl\xE9e, s'il vous pla\xEEt, \xE0 c\xF4t\xE9.");
    let mut server = home.server();

    for (query, expected) in [
        ("CAFE", &["a.txt", "b.txt"][..]),
        ("rented room", &["a.txt", "b.txt"]),
        ("\"renting rooms\"", &["a.txt"]),
        ("“rooms renting”", &["b.txt"]),
        ("generati*", &["a.txt"]),
        ("gen*", &["a.txt", "b.txt"]),
        ("押金", &["chinese.txt"]),
        ("房东押金", &["chinese.txt"]),
        ("金押", &[]),
        ("東京", &["japanese.txt"]),
        ("creme brulee", &["legacy.txt"]),
    ] {
        assert_eq!(found(&mut server, query), expected, "{query}");
    }
    assert!(search(&mut server, "押金").contains("房东同意退还全部押金。"));
}

#[test]
fn a_prefix_matches_only_the_start_of_a_word_and_the_snippet_shows_that_word() {
    let home = Home::new();
    let filler = "Nothing else happened. ".repeat(40);
    home.write("R/a.txt", format!("The car is red. My car is old. {filler} We bought a carpet by e-mail."));
    home.write("R/b.txt", "The car hit an escarpment. 房东同意退还全部押金。");
    let mut server = home.server();
    for (query, file) in
        [("carp*", "a.txt"), ("E-MAI*", "a.txt"), ("red carpe*", "a.txt"), ("退还*", "b.txt")]
    {
        assert_eq!(found(&mut server, query), [file], "{query}");
    }
    let words =
        "running generalizations hopefulness dependencies adjustment operator electricity ponies controlled";
    home.write("R/c.txt", words);
    for word in words.split(' ') {
        for length in 4..=word.len() {
            assert_eq!(found(&mut server, &format!("{}*", &word[..length])), ["c.txt"], "{word}, {length}");
        }
    }
    let reply = search(&mut server, "carpet*");
    assert!(reply.contains("a carpet") && !reply.contains("My "), "{reply}");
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

fn encoded_as_utf16(text: &str) -> Vec<u8> {
    format!("\u{feff}{text}").encode_utf16().flat_map(u16::to_le_bytes).collect()
}

#[test]
fn no_query_is_a_syntax_error() {
    let home = Home::new();
    home.write("R/a.txt", "salt AND pepper, NOT sugar");
    let mut server = home.server();
    for query in [
        "\"salt", "salt)", "(salt", "salt AND", "NOT salt", "-salt", "^salt", "salt'", "salt\0", "salt\"\"",
        "salt**",
    ] {
        assert_eq!(found(&mut server, query), ["a.txt"], "{query}");
    }
    for query in [
        "*",
        "\"\"",
        "()",
        "body:x",
        "NEAR(a b)",
        "'; DROP TABLE files; --",
        "😀",
        "\u{200b}",
        "\u{301}",
        "ͺ*",
        &"x ".repeat(5000),
    ] {
        assert!(search(&mut server, query).contains("No matches found"), "{query}");
    }
    assert!(server.refusal("search_documents", json!({ "query": " " })).contains("empty"));
}

#[test]
fn words_in_order_rank_first_names_count_and_a_whole_question_finds_its_answer() {
    let home = Home::new();
    home.write("R/apart.txt", "Deposit the cheque. Security is tight. Deposit it. Security again.");
    home.write(
        "R/letter.txt",
        format!("{} Your landlord will return the security deposit.", "Dear tenant.".repeat(40)),
    );
    home.write("R/Holidays/Lisbon tram.jpg", b"\xFF\xD8\xFF\xE0\0\x10JFIF\0");
    let mut server = home.server();

    assert_eq!(names(&search(&mut server, "security deposit")), ["letter.txt", "apart.txt"]);
    assert_eq!(names(&search(&mut server, "holiday lisbon")), ["Lisbon tram.jpg"]);
    let reply = search(&mut server, "find the letter where the landlord mentions the deposit");
    assert_eq!(names(&reply)[0], "letter.txt");
    assert!(reply.contains("No passage has all of the words"), "{reply}");
}

#[test]
fn filters_and_paging_narrow_the_results() {
    let home = Home::new();
    home.write("R/old/a.txt", "leeks");
    home.write("R/older/b.pdf", pdf(&["Buy some leeks for the soup."]));
    let long_ago = std::time::UNIX_EPOCH + std::time::Duration::from_secs(1_000_000_000);
    fs::File::options()
        .write(true)
        .open(home.write("R/c.md", "leeks"))
        .unwrap()
        .set_modified(long_ago)
        .unwrap();
    let mut server = home.server();
    let mut with = |mut arguments: Value| {
        arguments["query"] = "leek".into();
        server.call("search_documents", arguments)
    };

    assert_eq!(names(&with(json!({ "folder": "old" }))), ["a.txt"]);
    assert_eq!(names(&with(json!({ "kind": "PDF" }))), ["b.pdf"]);
    assert_eq!(names(&with(json!({ "kind": "text", "modified_after": "2002-01-01" }))), ["a.txt"]);
    assert_eq!(names(&with(json!({ "modified_before": "2002-01-01" }))), ["c.md"]);
    let (all, first) = (with(json!({})), with(json!({ "limit": 2 })));
    let rest =
        with(serde_json::from_str(first.rsplit_once(" with ").unwrap().1.trim_end_matches(']')).unwrap());
    assert_eq!([names(&first), names(&rest)].concat(), names(&all));
}

#[test]
fn a_reply_owns_up_to_what_could_not_be_searched() {
    let home = Home::new();
    home.write("R/scan.pdf", pdf(&[""]));
    home.write("R/odd.txt", "leeks\0");
    home.write("R/broken.docx", &docx("Leeks.")[..300]);
    cfb::create(home.path("R/locked.xlsx")).unwrap().create_stream("EncryptedPackage").unwrap();
    home.write("R/app/Cargo.toml", "");
    for folder in ["node_modules", ".git", "app/target"] {
        home.write(&format!("R/{folder}/a.txt"), "leeks");
    }
    let reply = search(&mut home.server(), "leeks");
    assert!(names(&reply).is_empty(), "{reply}");
    assert!(
        reply.contains("1 file (not text)") && reply.contains("programmer's tools, 2 folders"),
        "{reply}"
    );
    assert!(reply.contains("1 file (locked with a password)") && reply.contains("locked.xlsx"), "{reply}");
    assert!(reply.contains("1 file (scanned pages with no text)") && reply.contains("scan.pdf"), "{reply}");
    assert!(reply.contains("1 file (damaged or unreadable)") && reply.contains("broken.docx"), "{reply}");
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
fn a_reply_says_what_was_searched_instead_and_merges_other_wordings() {
    let home = Home::new();
    home.write("R/a.txt", "Your motor policy.");
    home.write("R/b.txt", "Ihr Versicherungsschein.");
    let mut server = home.server();
    let reply = search(&mut server, "moter polcy");
    assert!(reply.contains("“motor” for “moter”") && reply.contains("“policy” for “polcy”"), "{reply}");
    let reply = server
        .call("search_documents", json!({ "query": "car cover", "also": ["motor policy", "Versicherung"] }));
    assert_eq!(names(&reply).len(), 2);
    assert!(reply.contains("all the words of “car cover”"), "{reply}");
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
            fs::write(file, vec![0xA5; fs::read(file).unwrap().len()]).unwrap();
        }
        assert_eq!(found(&mut claude, "heron"), ["a.txt"], "{ending}");
    }
    fs::remove_dir_all(home.path(".porchlight/index-2/words")).unwrap();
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
fn find_says_when_a_file_has_more_lines_and_pages_through_one_file() {
    let home = Home::new();
    let path = home
        .write("R/bank.csv", (1..=3000).map(|number| format!("invoice {number},paid\n")).collect::<String>());
    let mut server = home.server();
    let mut find = |arguments| serde_json::from_str::<Value>(&server.call("find", arguments)).unwrap();
    assert!(
        find(json!({ "path": home.path("R"), "content_pattern": "paid" }))
            .to_string()
            .contains("such a file as path")
    );
    assert!(
        find(json!({ "path": home.path("R"), "content_pattern": "paid", "compact": true }))
            .to_string()
            .contains("2,999 more lines")
    );
    let mut lines = Vec::new();
    loop {
        let page = find(json!({ "path": path, "content_pattern": "paid", "offset": lines.len() }));
        lines.extend(
            page["results"][0]["matches"]
                .as_array()
                .unwrap()
                .iter()
                .map(|line| line["line"].as_u64().unwrap()),
        );
        if page["truncated"].is_null() {
            break;
        }
    }
    assert_eq!(lines, Vec::from_iter(1..=3000));
}

#[test]
fn hiding_also_removes_the_text_of_a_folder_that_a_server_was_given() {
    let home = Home::new();
    home.write("R/Diary/a.txt", "quokka");
    assert_eq!(found(&mut home.server(), "quokka"), ["a.txt"]);
    home.run(&["privacy", "hide", "Diary"]);
    assert!(!index_holds(&home, "quokka"));
}

#[test]
fn a_reply_says_when_a_file_has_more_passages_and_gives_them_if_asked_about_that_file() {
    let home = Home::new();
    let path = home.write("R/log.txt", format!("A walrus. {}\n\n", "And so on. ".repeat(300)).repeat(5));
    home.write("R/bank.csv", "Date,Payee\n2023-01-01,Grocer\n2023-01-02,Plumber\n2023-01-03,Baker\n");
    let mut server = home.server();
    let reply = search(&mut server, "walrus");
    assert!(names(&reply).len() == 2 && reply.contains("More passages match in log.txt"), "{reply}");
    assert_eq!(
        names(&server.call("search_documents", json!({ "query": "walrus", "folder": path }))).len(),
        5
    );
    assert!(
        server.call("search_documents", json!({ "query": "walrus", "offset": 9 })).contains("only 2 results")
    );
    assert_eq!(search(&mut server, "plumber").lines().nth(1).unwrap().trim(), "2023-01-02,Plumber");
}
