//! The fourteen tools of fileport and server-filesystem.

use serde_json::{Value, json};

use crate::common::*;

fn edit(path: &str, old: &str, new: &str) -> Value {
    json!({ "path": path, "edits": [{ "oldText": old, "newText": new }] })
}

#[test]
fn text_is_read_whole_or_by_lines() {
    let (_home, mut server) = serving(&[("a.txt", "1\n2\n3\n4\n"), ("empty.txt", "")]);
    for tool in ["read_file", "read_text_file"] {
        for (span, expected) in [
            (json!({}), "1\n2\n3\n4\n"),
            (json!({ "head": 2 }), "1\n2"),
            (json!({ "tail": 2 }), "3\n4"),
            (json!({ "tail": 9 }), "1\n2\n3\n4"),
            (json!({ "startLine": 2, "endLine": 3 }), "2\n3\n"),
            (json!({ "startLine": 9 }), "[The file ends before that point.]"),
            (json!({ "path": "empty.txt" }), ""),
        ] {
            assert_eq!(server.call(tool, with(json!({ "path": "a.txt" }), span.clone())), expected, "{span}");
        }
        assert_has(
            &server.refusal(tool, json!({ "path": "a.txt", "head": 1, "tail": 1 })),
            &["head", "tail"],
        );
        assert_has(
            &server.refusal(tool, json!({ "path": "a.txt", "pages": "1" })),
            &["no pages", "startLine"],
        );
    }
}

#[test]
fn a_refused_path_lists_the_roots() {
    let (home, mut server) = serving(&[]);
    let refusal = server.refusal("read_file", json!({ "path": home.write("OUT/a.txt", "a") }));
    assert!(refusal.starts_with("Access denied: path") && refusal.contains(&home.path("R")), "{refusal}");
    assert_eq!(server.call("list_allowed_directories", json!({})), home.path("R"));
}

#[test]
fn a_folder_a_binary_and_a_pipe_get_a_plain_error() {
    let (home, mut server) = serving(&[]);
    home.write("R/a.bin", BINARY);
    assert_has(&server.refusal("read_file", json!({ "path": "." })), &["is a folder"]);
    assert_has(&server.refusal("read_file", json!({ "path": "a.bin" })), &["not a text file", "base64"]);
    #[cfg(unix)]
    {
        assert!(std::process::Command::new("mkfifo").arg(home.path("R/pipe")).status().unwrap().success());
        for (tool, arguments) in [
            ("read_file", json!({ "path": "pipe" })),
            ("edit_file", edit("pipe", "a", "b")),
            ("search_file", json!({ "filepath": "pipe", "keyword": "a" })),
        ] {
            assert_has(&server.refusal(tool, arguments), &[&home.path("R/pipe")]);
        }
    }
}

#[test]
fn several_files_are_read_past_a_failure() {
    let (_home, mut server) = serving(&[("a", "one"), ("b", "two")]);
    let reply = server.call("read_multiple_files", json!({ "paths": ["a", "gone", "b"] }));
    assert!(
        reply.starts_with("a:\none\n---\ngone: Error - Path not found") && reply.ends_with("\nb:\ntwo\n---"),
        "{reply}"
    );
    assert_has(&server.refusal("read_multiple_files", json!({ "paths": [] })), &["at least one"]);
}

#[test]
fn media_is_audio_or_a_resource() {
    let (home, mut server) = serving(&[]);
    let mut block = |name| {
        server.attempt("read_media_file", json!({ "path": home.write(name, BINARY) })).content.remove(0)
    };
    assert_eq!(block("R/a.MP3"), json!({ "type": "audio", "data": "AAEC//4A", "mimeType": "audio/mpeg" }));
    let other = block("R/a b.bin");
    assert_fields(&other["resource"], json!({ "mimeType": "application/octet-stream", "blob": "AAEC//4A" }));
    assert!(
        text(&other["resource"]["uri"]).starts_with("file:///")
            && text(&other["resource"]["uri"]).ends_with("/R/a%20b.bin")
    );
}

#[test]
fn writing_making_and_moving_create_parents_and_replace_nothing_unasked() {
    let (home, mut server) = serving(&[("taken.txt", "taken")]);
    assert_eq!(server.call("write_file", json!({ "path": "d/a.txt", "content": "a" })), "Wrote d/a.txt");
    for _ in 0..2 {
        assert_eq!(server.call("create_directory", json!({ "path": "x/y" })), "Created directory x/y");
    }
    assert_eq!(
        server.call("move_file", json!({ "source": "d/a.txt", "destination": "e/b.txt" })),
        "Moved d/a.txt to e/b.txt"
    );
    let onto = json!({ "source": "e/b.txt", "destination": "taken.txt" });
    assert_has(&server.refusal("move_file", onto.clone()), &["overwrite"]);
    assert_eq!(home.read("R/taken.txt"), "taken");
    server.call("move_file", with(onto, json!({ "overwrite": true })));
    assert_eq!((home.read("R/taken.txt"), home.has("R/x/y")), ("a".into(), true));
}

#[test]
fn edits_apply_in_order_keep_dollar_signs_and_return_a_diff() {
    let (home, mut server) = serving(&[("a.txt", "one\nx x\n")]);
    let call = json!({ "path": "a.txt", "edits": [{ "oldText": "one", "newText": "two" }, { "oldText": "two", "newText": "$& $$" }, { "oldText": "x", "newText": "y", "replaceAll": true }] });
    let diff = "@@ -1,2 +1,2 @@\n-one\n-x x\n+$& $$\n+y y\n```";
    assert_has(&server.call("edit_file", with(call.clone(), json!({ "dryRun": true }))), &["Dry run", diff]);
    assert_eq!(home.read("R/a.txt"), "one\nx x\n");
    assert_has(&server.call("edit_file", call), &["Applied 3 edit(s) to a.txt\n\n```diff\n--- ", diff]);
    assert_eq!(home.read("R/a.txt"), "$& $$\ny y\n");
}

#[test]
fn an_edit_keeps_every_line_end_it_does_not_touch() {
    let (home, mut server) = serving(&[("a.txt", "one\r\ntwo\r\nbare\nthree\r\nlast")]);
    server.call("edit_file", edit("a.txt", "one\ntwo", "one\nnew\n2"));
    assert_eq!(home.read("R/a.txt"), "one\r\nnew\r\n2\r\nbare\nthree\r\nlast");
}

#[test]
fn an_edit_keeps_the_encoding_and_its_mark() {
    let (home, mut server) = serving(&[]);
    let utf16 =
        |text: &str, order: fn(u16) -> [u8; 2]| text.encode_utf16().flat_map(order).collect::<Vec<_>>();
    let chinese = b"\xD5\xE2\xCA\xC7\xD2\xBB\xB8\xF6\xD6\xD0\xCE\xC4\xCE\xC4\xBC\xFE\xA3\xAC\xC7\xEB\xB2\xBB\xD2\xAA\xC9\xBE\xB3\xFD\xA1\xA3 ";
    let forms = |word: &str| {
        [
            ([b"Caf\xE9 cr\xE8me \x80 ", word.as_bytes()].concat(), "Café crème € "),
            ([chinese, word.as_bytes()].concat(), "这是一个中文文件，请不要删除。 "),
            (format!("\u{feff}né {word}").into_bytes(), "né "),
            (utf16(&format!("\u{feff}né 😀 {word}"), u16::to_le_bytes), "né 😀 "),
            (utf16(&format!("\u{feff}né 😀 {word}"), u16::to_be_bytes), "né 😀 "),
        ]
    };
    for ((before, start), (after, _)) in forms("old").into_iter().zip(forms("newer")) {
        home.write("R/a.txt", before);
        assert_eq!(server.call("read_file", json!({ "path": "a.txt" })), format!("{start}old"));
        server.call("edit_file", edit("a.txt", "old", "newer"));
        assert_eq!(bytes(&home, "R/a.txt"), after, "{start}");
    }
    home.write("R/a.txt", &forms("old")[0].0);
    assert_has(&server.refusal("edit_file", edit("a.txt", "old", "日")), &["windows-1252", "日"]);
    assert_eq!(bytes(&home, "R/a.txt"), forms("old")[0].0);
}

#[test]
fn a_repeated_or_missing_text_writes_nothing_and_shows_where_to_look() {
    let before = "x\nThe rent is due in May.\nx\nx\n";
    let (home, mut server) = serving(&[("a.txt", before)]);
    assert_has(
        &server.refusal("edit_file", edit("a.txt", "x", "y")),
        &["3 times", "lines 1, 3, 4", "replaceAll"],
    );
    let edits = json!([{ "oldText": "May", "newText": "June" }, { "oldText": "The rent was due", "newText": "" }, { "oldText": "June", "newText": "July" }]);
    assert_has(
        &server.refusal("edit_file", json!({ "path": "a.txt", "edits": edits })),
        &["edit failed: oldText not found in a.txt", "edit 2 of 3", "line 2: The rent is due"],
    );
    assert_has(&server.refusal("edit_file", edit("a.txt", "", "y")), &["empty"]);
    assert_eq!(home.read("R/a.txt"), before);
}

#[test]
fn folders_are_listed_by_name_with_sizes_dates_or_depth() {
    let (home, mut server) = serving(&[("b.txt", "1234"), ("a.txt", "1"), ("c/d.txt", "12")]);
    set_modified(
        &home.path("R/c/d.txt"),
        std::time::UNIX_EPOCH + std::time::Duration::from_secs(1_700_000_000),
    );
    assert_eq!(server.call("list_directory", json!({ "path": "." })), "[FILE] a.txt\n[FILE] b.txt\n[DIR] c");
    assert!(
        server
            .call("list_directory", json!({ "path": ".", "depth": 2 }))
            .ends_with(&native("[DIR] c\n[FILE] c/d.txt"))
    );
    assert_eq!(
        server.call("list_directory", json!({ "path": "c", "sizes": true, "dates": true })),
        "[FILE] d.txt (2 bytes, 2023-11-14 22:13)"
    );
    assert_eq!(
        server.call("list_directory_with_sizes", json!({ "path": ".", "sortBy": "size" })),
        "[FILE] b.txt (4 bytes)\n[DIR] c (2 bytes)\n[FILE] a.txt (1 bytes)"
    );
}

#[test]
fn a_tree_is_one_object_without_what_is_excluded() {
    let (_home, mut server) = serving(&[("a.txt", ""), ("d/b.log", ""), ("d/c.txt", ""), ("d/skip/x", "")]);
    let file = |name| json!({ "name": name, "type": "file" });
    assert_eq!(
        server.json("directory_tree", json!({ "path": ".", "excludePatterns": ["*.log", "skip"] })),
        json!({ "name": "R", "type": "directory", "children": [file("a.txt"), { "name": "d", "type": "directory", "children": [file("c.txt")] }] })
    );
}

#[test]
fn a_huge_tree_is_capped_and_says_what_it_skipped() {
    let (home, mut server) = serving(&[(".git/HEAD", ""), ("node_modules/x/index.js", ""), ("a.txt", "")]);
    (0..1200).for_each(|number| drop(home.write(&format!("R/many/more/{number}"), "")));
    #[cfg(unix)]
    std::os::unix::fs::symlink(home.path("R"), home.path("R/many/loop")).unwrap();
    let tree = server.call("directory_tree", json!({ "path": "." }));
    assert!(tree.len() <= MOST_REPLY_BYTES && !tree.contains("HEAD") && !tree.contains("index.js"));
    let notes = serde_json::from_str::<Value>(&tree).unwrap()["notes"].to_string();
    assert_has(&notes, &[".git", "node_modules", "Truncated to 2 levels"]);
}

#[cfg(unix)]
#[test]
fn a_folder_that_the_system_will_not_open_is_named() {
    let (home, mut server) = serving(&[("closed/a.txt", "a"), ("open.txt", "")]);
    let set_mode = |mode| {
        std::fs::set_permissions(home.path("R/closed"), std::os::unix::fs::PermissionsExt::from_mode(mode))
            .unwrap()
    };
    set_mode(0o000);
    let (tree, item) =
        (server.json("directory_tree", json!({ "path": "." })), read(&mut server, "closed/a.txt", json!({})));
    set_mode(0o700);
    assert_eq!(each(&tree["children"], "name"), ["closed", "open.txt"]);
    // Nothing is closed to root.
    if !rustix::process::geteuid().is_root() {
        assert_has(text(&tree["notes"][0]), &["would not open", "closed"]);
        assert_eq!(item["error_code"], "ERR_FS_PERMISSION_DENIED");
    }
}

#[test]
fn a_name_is_found_however_it_is_asked_for() {
    let (home, mut server) =
        serving(&[("2025/Bank Statement.PDF", ""), ("old/statement.pdf", ""), ("statements/a.txt", "")]);
    let wanted = home.path("R/2025/Bank Statement.PDF");
    for pattern in ["statement", "*statement*", "*.pdf", "**/*.pdf"] {
        assert_eq!(
            server
                .call("search_files", json!({ "path": ".", "pattern": pattern, "excludePatterns": ["old"] })),
            wanted
        );
        assert_eq!(
            each(&server.json("find", json!({ "path": "2025", "name_pattern": pattern }))["results"], "path"),
            [&wanted]
        );
    }
    assert_has(
        &server.call("search_files", json!({ "path": ".", "pattern": "rent" })),
        &["Only names", "search_documents"],
    );
    assert_has(
        &server.call("find", json!({ "path": ".", "name_pattern": "rent" })),
        &["Only names", "content_pattern"],
    );
}

#[test]
fn file_info_is_json() {
    let (home, mut server) = serving(&[("a.txt", "abc")]);
    let info = server.json("get_file_info", json!({ "path": "a.txt" }));
    assert_fields(
        &info,
        json!({ "name": "a.txt", "path": home.path("R/a.txt"), "size": 3, "isFile": true, "isDirectory": false, "type": "file" }),
    );
    assert!(["created", "modified", "accessed"].iter().all(|name| text(&info[name]).ends_with('Z')));
    assert!(text(&info["permissions"]).starts_with("rw"));
}

#[test]
fn an_edit_overlooks_what_cannot_be_seen_and_leaves_it_as_it_is() {
    let (home, mut server) = serving(&[("a.txt", "Cafe\u{301}\u{a0}menu  \r\nSoup\u{a0}5\r\n")]);
    assert_has(&server.refusal("edit_file", edit("a.txt", "menu\n  Soup", "x")), &["not found"]);
    server.call("edit_file", edit("a.txt", "Café menu\nSoup 5", "Café menu\nSoup 6"));
    assert_eq!(home.read("R/a.txt"), "Cafe\u{301}\u{a0}menu  \r\nSoup\u{a0}6\r\n");
}
