//! conduit's `read`, `list` and `test` on local files.

use std::time::{Duration, SystemTime};

use serde_json::{Value, json};

use crate::common::*;

const SHA256_OF_ABC: &str = "ba7816bf8f01cfea414140de5dae2223b00361a396177a9cb410ff61f20015ad";

#[test]
fn content_comes_in_an_indented_envelope_and_plain_text_is_text() {
    let (home, mut server) = serving(&[("a.txt", "héllo"), ("README", "plain")]);
    let reply = server
        .call("read", json!({ "tool": "read", "operation": "content", "sources": ["a.txt", "~/R/README"] }));
    assert!(reply.starts_with("{\n  \"tool_name\": \"read\",\n  \"results\": ["), "{reply}");
    let item = |name, content: &str| json!({ "source": home.path(name), "source_type": "file", "status": "success", "mime_type": "text/plain", "output_format_used": "text", "content": content, "size_bytes": content.len() });
    assert_eq!(
        serde_json::from_str::<Value>(&reply).unwrap(),
        json!({ "tool_name": "read", "results": [item("R/a.txt", "héllo"), item("R/README", "plain")] })
    );
}

#[test]
fn one_failing_source_does_not_stop_the_rest() {
    let (home, mut server) = serving(&[("d/a.txt", "a")]);
    let sources =
        json!(["gone.txt", home.write("OUT/x.txt", "x"), home.path("OUT/gone.txt"), "d", "", "d/a.txt"]);
    let results = server.json("read", json!({ "sources": sources }))["results"].take();
    assert_eq!(
        each(&results, "error_code"),
        [
            "ERR_FS_NOT_FOUND",
            "ERR_FS_ACCESS_DENIED",
            "ERR_FS_ACCESS_DENIED",
            "ERR_FS_PATH_IS_DIR",
            "ERR_FS_INVALID_PATH",
            ""
        ]
    );
    assert_fields(&results[0], json!({ "source": "gone.txt", "source_type": "file", "status": "error" }));
    assert!(text(&results[0]["error_message"]).starts_with("Path not found: "));
    assert_eq!(results[5]["content"], "a");
}

#[test]
fn binary_is_base64_by_default_and_a_placeholder_as_text() {
    let (home, mut server) = serving(&[("a.txt", "abc")]);
    home.write("R/a.bin", BINARY);
    let item = read(&mut server, "a.bin", json!({}));
    assert_fields(&item, json!({ "output_format_used": "base64", "size_bytes": BINARY.len() }));
    assert_eq!(decoded(&item["content"]), BINARY);
    assert_fields(
        &read(&mut server, "a.bin", json!({ "format": "text" })),
        json!({ "status": "success", "content": "[Binary content, request with format: 'base64' to view]" }),
    );
    assert_eq!(read(&mut server, "a.txt", json!({ "format": "base64" }))["content"], "YWJj");
}

#[test]
fn checksums_come_in_four_algorithms_and_honour_a_range() {
    let (_home, mut server) = serving(&[("a.txt", "--abc--")]);
    let range = json!({ "format": "checksum", "offset": 2, "length": 3 });
    assert_fields(
        &read(&mut server, "a.txt", range.clone()),
        json!({ "checksum": SHA256_OF_ABC, "checksum_algorithm_used": "sha256", "size_bytes": 3, "content": null }),
    );
    let mut by =
        |name| read(&mut server, "a.txt", with(range.clone(), json!({ "checksum_algorithm": name })));
    assert_eq!(by("md5")["checksum"], "900150983cd24fb0d6963f7d28e17f72");
    assert_eq!(by("sha1")["checksum"], "a9993e364706816aba3e25717850c26c9cd0d89d");
    assert!(text(&by("sha512")["checksum"]).starts_with("ddaf35a193617abacc417349ae204131"));
    assert_eq!(by("crc")["error_code"], "ERR_CHECKSUM_FAILED");
}

#[test]
fn ranges_are_clamped_to_the_file() {
    let (_home, mut server) = serving(&[("a.txt", "0123456789")]);
    for (offset, length, content) in [(2, 3, "234"), (7, -1, "789"), (7, 99, "789"), (99, 5, ""), (3, 0, "")]
    {
        let item = read(&mut server, "a.txt", json!({ "offset": offset, "length": length }));
        assert_fields(&item, json!({ "content": content, "size_bytes": content.len(), "truncated": null }));
    }
}

#[test]
fn markdown_converts_local_html_and_csv_and_passes_other_text_on() {
    let page = "<html><body><article><h1>Leeks</h1><p>Sow them in <b>spring</b>.</p><pre><code>dig()</code></pre></article></body></html>";
    let (_home, mut server) =
        serving(&[("a.html", page), ("a.csv", "Anna;12,50\nBo;3,00\n"), ("a.txt", "plain")]);
    let markdown = json!({ "format": "markdown" });
    let item = read(&mut server, "a.html", markdown.clone());
    assert_fields(
        &item,
        json!({ "output_format_used": "markdown", "markdown_conversion_status": "success" }),
    );
    assert_has(text(&item["content"]), &["# Leeks", "**spring**", "```\ndig()"]);
    assert_has(text(&read(&mut server, "a.csv", markdown.clone())["content"]), &["| Anna | 12,50 |"]);
    assert_eq!(read(&mut server, "a.html", json!({}))["content"], page);
    let item = read(&mut server, "a.txt", markdown);
    assert_fields(
        &item,
        json!({ "content": "plain", "output_format_used": "text", "markdown_conversion_status": "skipped_unsupported_content_type" }),
    );
    assert!(item["markdown_conversion_skipped_reason"].is_string());
}

#[test]
fn metadata_has_utc_times_and_permissions() {
    let (home, mut server) = serving(&[("d/a.json", "{}")]);
    set_modified(&home.path("R/d/a.json"), SystemTime::UNIX_EPOCH + Duration::from_millis(1_700_000_000_250));
    #[cfg(unix)]
    std::fs::set_permissions(home.path("R/d/a.json"), std::os::unix::fs::PermissionsExt::from_mode(0o640))
        .unwrap();
    let results =
        server.json("read", json!({ "operation": "metadata", "sources": ["d/a.json", "d"] }))["results"]
            .take();
    assert_fields(
        &results[0]["metadata"],
        json!({ "name": "a.json", "entry_type": "file", "size_bytes": 2, "mime_type": "application/json", "modified_at": "2023-11-14T22:13:20.250Z" }),
    );
    #[cfg(unix)]
    assert_fields(
        &results[0]["metadata"],
        json!({ "permissions_octal": "0640", "permissions_string": "rw-r-----" }),
    );
    assert_eq!(results[1]["metadata"]["entry_type"], "directory");
}

#[test]
fn diff_is_unified_with_three_lines_of_context() {
    let (home, mut server) = serving(&[("a", "1\n2\n3\n4\n5\n"), ("b", "1\n2\n3\n4\nfive\n")]);
    let (a, b) = (home.path("R/a"), home.path("R/b"));
    let diff = |sources: Value| json!({ "operation": "diff", "sources": sources, "diff_format": "unified" });
    let expected = format!("{}\n--- {a}\n+++ {b}\n@@ -2,4 +2,4 @@\n 2\n 3\n 4\n-5\n+five\n", "=".repeat(67));
    assert_eq!(
        server.json("read", diff(json!(["a", "b"])))["results"],
        json!({ "status": "success", "sources_compared": [a, b], "diff_format_used": "unified", "diff_content": expected })
    );
    home.write("R/c", BINARY);
    assert_eq!(error_code(&mut server, "read", diff(json!(["a", "c"]))), "ERR_UNSUPPORTED_MIME_TYPE");
    assert_eq!(error_code(&mut server, "read", diff(json!(["a"]))), "ERR_INVALID_PARAMETER");
}

#[test]
fn list_gives_entries_down_to_the_depth_asked_for() {
    let (home, mut server) =
        serving(&[(".hidden", "h"), ("a.txt", "abc"), ("d/b.txt", "12"), ("d/e/c.txt", "345")]);
    let mut list = |more| {
        server.json("list", with(json!({ "operation": "entries", "path": "." }), more))["results"].take()
    };
    let top = list(json!({}));
    assert_eq!(each(&top, "name"), [".hidden", "a.txt", "d"]);
    assert_fields(
        &top[1],
        json!({ "path": home.path("R/a.txt"), "type": "file", "size_bytes": 3, "mime_type": "text/plain", "is_readonly": false }),
    );
    assert!(
        ["created_at", "modified_at", "last_accessed_at"]
            .iter()
            .all(|name| text(&top[1][name]).ends_with('Z'))
    );
    assert_fields(&top[2], json!({ "type": "directory", "size_bytes": null, "children": null }));

    let deeper = list(json!({ "recursive_depth": 1, "calculate_recursive_size": true }));
    assert_eq!(deeper[2]["size_bytes"], 5);
    assert_eq!(each(&deeper[2]["children"], "name"), ["b.txt", "e"]);
    assert_fields(&deeper[2]["children"][1], json!({ "size_bytes": 3, "children": null }));
    assert_eq!(list(json!({ "recursive_depth": -1 }))[2]["children"][1]["children"][0]["name"], "c.txt");
    assert_eq!(
        error_code(&mut server, "list", json!({ "operation": "entries", "path": "a.txt" })),
        "ERR_FS_PATH_IS_FILE"
    );
}

#[cfg(unix)]
#[test]
fn list_reports_a_link_and_does_not_descend_it() {
    let (home, mut server) = serving(&[("d/a.txt", "a")]);
    std::os::unix::fs::symlink("d", home.path("R/link")).unwrap();
    let listed = server.json("list", json!({ "operation": "entries", "path": ".", "recursive_depth": 2 }));
    assert_fields(
        &listed["results"][1],
        json!({ "type": "symlink", "symlink_target": "d", "children": null }),
    );
}

#[test]
fn disk_space_is_told_only_for_shared_paths() {
    let (home, mut server) = serving(&[]);
    let stats = |more| with(json!({ "operation": "system_info", "info_type": "filesystem_stats" }), more);
    let space = server.json("list", stats(json!({ "path": "." })))["results"].take();
    let number = |name: &str| space[name].as_u64().unwrap();
    assert_eq!(space["path_queried"], home.path("R"));
    assert_eq!(number("used_bytes") + number("free_bytes"), number("total_bytes"));
    assert!(number("available_bytes") > 0);
    assert_fields(
        &server.json("list", stats(json!({})))["results"],
        json!({ "info_type_requested": "filesystem_stats", "configured_allowed_paths": [home.path("R")] }),
    );
    assert_eq!(
        error_code(&mut server, "list", stats(json!({ "path": home.path("OUT") }))),
        "ERR_FS_ACCESS_DENIED"
    );
}

#[test]
fn test_echoes_any_json_and_makes_errors() {
    let (_home, mut server) = serving(&[]);
    for value in [json!({ "a": [1, null], "b": null }), json!([1]), json!("[1]"), json!("7"), json!(7)] {
        assert_eq!(
            server.json("test", json!({ "operation": "echo", "params_to_echo": value })),
            json!({ "tool_name": "test", "results": { "status": "success", "echoed_params": value } })
        );
    }
    for arguments in [
        json!({ "operation": "generate_error", "error_code_to_generate": "ERR_X", "error_message_to_generate": "no" }),
        json!({ "operation": "error", "error_code": "ERR_X", "error_message": "no" }),
    ] {
        assert_eq!(
            serde_json::from_str::<Value>(&server.refusal("test", arguments)).unwrap(),
            json!({ "status": "error", "error_code": "ERR_X", "error_message": "no" })
        );
    }
}

#[test]
fn unknown_operations_and_choices_have_their_codes() {
    let (_home, mut server) = serving(&[("a", "a")]);
    for (tool, arguments, code) in [
        ("read", json!({ "operation": "x", "sources": ["a"] }), "ERR_UNSUPPORTED_OPERATION"),
        ("write", json!({ "action": "x" }), "ERR_UNSUPPORTED_OPERATION"),
        ("archive", json!({ "operation": "x" }), "ERR_UNSUPPORTED_OPERATION"),
        ("test", json!({ "operation": "x" }), "ERR_UNSUPPORTED_OPERATION"),
        ("read", json!({ "sources": ["a"], "format": "x" }), "ERR_INVALID_PARAMETER"),
        ("read", json!({ "sources": [] }), "ERR_INVALID_PARAMETER"),
        ("list", json!({ "operation": "x" }), "ERR_INVALID_PARAMETER"),
        ("list", json!({ "operation": "system_info", "info_type": "x" }), "ERR_INVALID_PARAMETER"),
        ("list", json!({ "operation": "entries" }), "ERR_FS_INVALID_PATH"),
    ] {
        assert_eq!(error_code(&mut server, tool, arguments.clone()), code, "{tool} {arguments}");
    }
    assert!(server.refusal("nope", json!({})).starts_with("Error: Unknown tool: nope"));
}
