//! conduit's `write` and `archive`.

use std::fs;

use serde_json::json;

use crate::common::*;

#[test]
fn put_answers_to_either_selector_and_needs_no_encoding() {
    let (home, mut server) = serving(&[]);
    for selector in [
        json!({ "operation": "put" }),
        json!({ "action": "put" }),
        json!({ "operation": "put", "action": "put" }),
    ] {
        let entries =
            json!({ "entries": [{ "path": "new/a.txt", "content": "abc", "checksum_algorithm": "md5" }] });
        assert_fields(
            &server.json("write", with(selector, entries))["results"][0],
            json!({ "status": "success", "action_performed": "put", "path": home.path("R/new/a.txt"), "bytes_written": 3, "checksum": "900150983cd24fb0d6963f7d28e17f72", "checksum_algorithm_used": "md5" }),
        );
    }
    assert_eq!(home.read("R/new/a.txt"), "abc");
}

#[test]
fn a_batch_goes_on_past_each_kind_of_failure() {
    let (home, mut server) = serving(&[("old.txt", "old")]);
    let results = write(
        &mut server,
        "put",
        json!([
            { "path": "old.txt", "content": "x", "write_mode": "error_if_exists" },
            { "path": "a" },
            { "path": "a", "content": "x", "write_mode": "sideways" },
            { "path": "a", "content": "x", "input_encoding": "morse" },
            { "path": "a", "content": "x", "input_encoding": "base64_gzipped_file_ref" },
            { "path": "a", "content": "!!", "input_encoding": "base64" },
            { "content": "x" },
            { "path": home.path("OUT/a"), "content": "x" },
            { "path": "b.bin", "content": "AAEC//4A", "input_encoding": "base64" },
        ]),
    );
    assert_eq!(
        each(&results, "error_code").join(" "),
        "ERR_FS_ALREADY_EXISTS ERR_INVALID_PARAMETER ERR_INVALID_PARAMETER ERR_INVALID_PARAMETER ERR_NOT_IMPLEMENTED \
         ERR_INVALID_BASE64 ERR_FS_INVALID_PATH ERR_FS_ACCESS_DENIED "
    );
    assert_fields(&results[0], json!({ "status": "error", "action_performed": "put", "path": "old.txt" }));
    assert_has(text(&results[6]["error_message"]), &["`path`"]);
    assert_eq!(
        (home.read("R/old.txt"), home.has("R/a"), bytes(&home, "R/b.bin")),
        ("old".into(), false, BINARY.into())
    );
    assert_eq!(each(&write(&mut server, "put", json!([])), "error_code"), ["ERR_INVALID_PARAMETER"]);
}

#[test]
fn append_is_its_own_action_and_an_overwrite_tells_both_sizes_and_can_be_undone() {
    let long = "a line\n".repeat(500);
    let (home, mut server) = serving(&[("log.txt", &long)]);
    let append = |path| json!({ "path": path, "content": "more\n", "write_mode": "append" });
    write(&mut server, "put", json!([append("log.txt"), append("new.txt")]));
    assert_eq!((home.read("R/log.txt"), home.read("R/new.txt")), (format!("{long}more\n"), "more\n".into()));
    assert_has(
        &server.call("write_file", json!({ "path": "log.txt", "content": "oops" })),
        &["3,505 bytes", "4 bytes"],
    );
    server.call("undo", json!({}));
    assert_eq!(home.read("R/log.txt"), format!("{long}more\n"));
}

#[test]
fn mkdir_makes_parents_only_when_asked() {
    let (home, mut server) = serving(&[("file", "x")]);
    let results = write(
        &mut server,
        "mkdir",
        json!([{ "path": "a/b" }, { "path": "a/b", "recursive": true }, { "path": "a" }, { "path": "file" }]),
    );
    assert_eq!(each(&results, "error_code"), ["ERR_FS_DIR_CREATE_FAILED", "", "", "ERR_FS_PATH_IS_FILE"]);
    assert_fields(&results[1], json!({ "status": "success", "action_performed": "mkdir", "path": "a/b" }));
    assert!(fs::metadata(home.path("R/a/b")).unwrap().is_dir());
}

#[test]
fn copy_follows_the_slash_rule_and_replaces_only_when_told() {
    let (home, mut server) =
        serving(&[("a.txt", "a"), ("b.txt", "b"), ("d/in.txt", "in"), ("e/old.txt", "old")]);
    let pair = |from, to| json!({ "source_path": from, "destination_path": to });
    let results = write(
        &mut server,
        "copy",
        json!([
            pair("a.txt", "e/"),
            pair("d", "e/"),
            pair("d", "e"),
            pair("a.txt", "e"),
            pair("d", "a.txt"),
            pair("a.txt", "b.txt")
        ]),
    );
    assert_eq!(
        each(&results, "error_code"),
        ["", "", "", "ERR_FS_COPY_TARGET_IS_DIR", "ERR_FS_COPY_FAILED", "ERR_FS_DESTINATION_EXISTS"]
    );
    assert_fields(&results[0], json!({ "source_path": "a.txt", "destination_path": home.path("R/e/a.txt") }));
    assert_eq!(
        ["e/a.txt", "e/d/in.txt", "e/in.txt", "e/old.txt", "b.txt"]
            .map(|name| home.read(&format!("R/{name}"))),
        ["a", "in", "in", "old", "b"]
    );
    write(&mut server, "copy", json!([with(pair("a.txt", "b.txt"), json!({ "overwrite": true }))]));
    assert_eq!(home.read("R/b.txt"), "a");
}

#[test]
fn move_puts_a_folder_inside_and_never_destroys_a_file_moved_onto_itself() {
    let (home, mut server) = serving(&[("a.txt", "a"), ("d/in.txt", "in"), ("e/f", "file"), ("f/x", "x")]);
    let pair = |from, to| json!({ "source_path": from, "destination_path": to, "overwrite": true });
    let results = write(
        &mut server,
        "move",
        json!([
            pair("a.txt", "a.txt"),
            pair("a.txt", "e"),
            pair("f", "e"),
            pair("d", "e"),
            pair("a.txt", "new/b.txt")
        ]),
    );
    assert_eq!(
        each(&results, "error_code")[1..],
        ["ERR_FS_MOVE_TARGET_IS_DIR", "ERR_FS_MOVE_TARGET_IS_FILE_SOURCE_IS_DIR", "", ""]
    );
    assert_fields(
        &results[4],
        json!({ "action_performed": "move", "source_path": "a.txt", "destination_path": "new/b.txt" }),
    );
    assert_eq!(
        (home.read("R/e/d/in.txt"), home.read("R/new/b.txt"), home.has("R/a.txt")),
        ("in".into(), "a".into(), false)
    );
}

#[test]
fn a_pattern_files_many_at_once_after_a_dry_run_and_can_keep_both() {
    let (home, mut server) =
        serving(&[("a.pdf", "new"), ("B.PDF", "b"), ("c.txt", "c"), ("PDFs/a.pdf", "old")]);
    let call = json!({ "operation": "move", "entries": [{ "source_path": ".", "name_pattern": "*.pdf", "destination_path": "PDFs", "on_conflict": "keep_both" }] });
    let dry = server.json("write", with(call.clone(), json!({ "dryRun": true })));
    assert_fields(&dry, json!({ "dry_run": true, "undo_id": null }));
    assert_has(text(&dry["results"][0]["message"]), &["Dry run", "2 files"]);
    assert!(home.has("R/a.pdf"));
    server.json("write", call);
    let mut filed: Vec<_> = fs::read_dir(home.path("R/PDFs"))
        .unwrap()
        .map(|entry| fs::read_to_string(entry.unwrap().path()).unwrap())
        .collect();
    filed.sort();
    assert_eq!(filed, ["b", "new", "old"]);
    assert_eq!((home.read("R/PDFs/a.pdf"), home.has("R/c.txt")), ("old".into(), true));
}

#[test]
fn a_large_batch_answers_with_counts_failures_and_one_undo_id() {
    let (home, mut server) = serving(&[("7", "in the way")]);
    let entries: Vec<_> = (0..120).map(|number| json!({ "path": number.to_string() })).collect();
    let reply = server.json("write", json!({ "operation": "mkdir", "entries": entries }));
    assert_fields(&reply["summary"], json!({ "entries": 120, "succeeded": 119, "failed": 1 }));
    assert_eq!(each(&reply["results"], "path"), ["7"]);
    assert_has(&server.call("history", json!({})), &[&format!("ID {}", reply["undo_id"])]);
    server.call("undo", json!({ "id": reply["undo_id"] }));
    assert_eq!(fs::read_dir(home.path("R")).unwrap().count(), 1);
}

#[test]
fn delete_needs_a_flag_only_for_a_folder_with_contents() {
    let (home, mut server) = serving(&[("d/a", "a"), ("e/b", "b")]);
    let results = write(
        &mut server,
        "delete",
        json!([{ "path": "d" }, { "path": "gone" }, { "path": "d/a" }, { "path": "d" }, { "path": "e", "recursive": true }]),
    );
    assert_eq!(each(&results, "error_code"), ["ERR_FS_DIR_NOT_EMPTY", "ERR_FS_NOT_FOUND", "", "", ""]);
    assert!(!home.has("R/d") && !home.has("R/e"));
}

#[cfg(unix)]
#[test]
fn delete_and_move_act_on_a_link_and_not_on_its_target() {
    let (home, mut server) = serving(&[("a.txt", "a")]);
    std::os::unix::fs::symlink("a.txt", home.path("R/link")).unwrap();
    write(&mut server, "move", json!([{ "source_path": "link", "destination_path": "moved" }]));
    assert!(fs::symlink_metadata(home.path("R/moved")).unwrap().is_symlink());
    write(&mut server, "delete", json!([{ "path": "moved" }]));
    assert!(!home.has("R/moved") && home.has("R/a.txt"));
}

#[test]
fn touch_creates_a_file_or_sets_its_time() {
    let (home, mut server) = serving(&[("d/old.txt", "old")]);
    set_modified(&home.path("R/d/old.txt"), days_ago(30));
    let results =
        write(&mut server, "touch", json!([{ "path": "new/a" }, { "path": "d/old.txt" }, { "path": "d" }]));
    assert_eq!(each(&results, "error_code"), ["", "", "ERR_FS_PATH_IS_DIR"]);
    assert_eq!((home.read("R/new/a"), home.read("R/d/old.txt")), (String::new(), "old".into()));
    assert!(fs::metadata(home.path("R/d/old.txt")).unwrap().modified().unwrap() > days_ago(1));
}

#[test]
fn archives_go_there_and_back_through_either_tool() {
    let (home, mut server) = serving(&[("d/é.txt", "one"), ("other/b.txt", "two")]);
    for (name, format, compression, start) in [
        ("a.zip", "zip", "zip", &b"PK"[..]),
        ("a.tgz", "tar.gz", "gzip", b"\x1F\x8B"),
        ("a.tar.gz", "tar.gz", "gzip", b"\x1F\x8B"),
        ("a.tar", "tar", "none", b"d"),
    ] {
        for (tool, pack, unpack) in [
            (
                "write",
                json!({ "action": "archive" }),
                json!({ "operation": "unarchive", "destination_path": "out" }),
            ),
            (
                "archive",
                json!({ "operation": "create" }),
                json!({ "operation": "extract", "target_path": "out" }),
            ),
        ] {
            let archive = json!({ "archive_path": name, "options": { "overwrite": true } });
            let sources = json!({ "source_paths": ["d", "other/b.txt"], "metadata": { "by": "me" } });
            let made = server.json(tool, with(with(pack, archive.clone()), sources))["results"][0].take();
            let (stored, checksum) = (
                bytes(&home, &format!("R/{name}")),
                read(&mut server, name, json!({ "format": "checksum" })),
            );
            assert!(stored.starts_with(start), "{name}");
            assert_fields(
                &made,
                json!({ "status": "success", "operation": "create", "format_used": format, "compression_used": compression, "entries_processed": 2, "size_bytes": stored.len(), "checksum_sha256": checksum["checksum"], "metadata": { "by": "me" } }),
            );
            assert_fields(
                &server.json(tool, with(unpack, archive))["results"][0],
                json!({ "status": "success", "operation": "extract", "format_used": format, "entries_extracted": 2, "target_path": home.path("R/out"), "destination_path": home.path("R/out") }),
            );
            assert_eq!((home.read("R/out/d/é.txt"), home.read("R/out/b.txt")), ("one".into(), "two".into()));
            fs::remove_dir_all(home.path("R/out")).unwrap();
        }
    }
}

#[test]
fn archive_options_prefix_filter_and_strip_names() {
    let (home, mut server) = serving(&[("d/keep/a.txt", "a"), ("d/drop/b.txt", "b")]);
    server.json("archive", json!({ "operation": "create", "source_paths": ["d"], "archive_path": "a.tgz", "options": { "prefix": "top", "portable": true } }));
    server.json("archive", json!({ "operation": "extract", "archive_path": "a.tgz", "destination_path": "out", "options": { "filter_paths": ["top/d/keep"], "strip_components": 2 } }));
    assert_eq!((home.read("R/out/keep/a.txt"), home.has("R/out/drop")), ("a".into(), false));
}

#[test]
fn archive_failures_have_their_codes() {
    let (home, mut server) = serving(&[("a.txt", "a"), ("broken.zip", "PK\x03\x04 and no more")]);
    let create =
        |sources, name| json!({ "operation": "create", "source_paths": sources, "archive_path": name });
    let extract = |name| json!({ "operation": "extract", "archive_path": name, "destination_path": "out" });
    for (arguments, code) in [
        (create(json!([]), "a.zip"), "ERR_ARCHIVE_NO_SOURCES"),
        (create(json!(["gone"]), "a.zip"), "ERR_FS_NOT_FOUND"),
        (create(json!(["a.txt"]), "broken.zip"), "ERR_RESOURCE_ALREADY_EXISTS"),
        (extract("a.txt"), "ERR_ARCHIVE_FORMAT_NOT_SUPPORTED"),
        (extract("broken.zip"), "ERR_ARCHIVE_EXTRACTION_FAILED"),
    ] {
        assert_fields(
            &server.json("archive", arguments.clone())["results"][0],
            json!({ "status": "error", "operation": arguments["operation"], "error_code": code }),
        );
    }
    assert!(!home.has("R/a.zip") && !home.has("R/out"));
}
