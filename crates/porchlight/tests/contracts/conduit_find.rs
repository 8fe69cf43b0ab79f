//! conduit's `find`, in the flat spelling of its documentation and the criteria of its handlers.

use std::time::{Duration, SystemTime};

use serde_json::{Value, json};

use crate::common::*;
use crate::support::documents::{docx, pdf, xlsx};
use crate::support::{Home, Peer};

fn sample() -> (Home, Peer) {
    let (home, server) = serving(&[
        ("a.js", "// TODO one\nlet x;\n"),
        ("B.TXT", "todo two"),
        (".rc", ""),
        ("src/c1.js", "done"),
    ]);
    set_modified(&home.path("R/a.js"), SystemTime::UNIX_EPOCH + Duration::from_secs(1_700_000_000));
    (home, server)
}

#[track_caller]
fn names(server: &mut Peer, arguments: Value) -> String {
    let results = server.json("find", arguments)["results"].take();
    let mut names = each(&results, "name");
    names.sort_unstable();
    names.join(" ")
}

#[test]
fn every_flat_filter_narrows_the_search() {
    let (_home, mut server) = sample();
    for (filters, expected) in [
        (json!({}), ".rc B.TXT a.js c1.js src"),
        (json!({ "recursive": false }), ".rc B.TXT a.js src"),
        (json!({ "entry_type": "directory" }), "src"),
        (json!({ "name_pattern": "*.txt" }), "B.TXT"),
        (json!({ "name_pattern": "*.txt", "case_sensitive": true }), ""),
        (json!({ "name_pattern": "?[0-9].{js,ts}" }), "c1.js"),
        (json!({ "name_pattern": "**/*.js" }), "a.js c1.js"),
        (json!({ "name_pattern": "src/*" }), "c1.js"),
        (json!({ "name_pattern": "*rc", "entry_type": "file" }), ".rc"),
        (json!({ "content_pattern": "todo" }), "B.TXT a.js"),
        (json!({ "content_pattern": "TODO", "content_case_sensitive": true }), "a.js"),
        (json!({ "content_pattern": "todo", "file_extensions": [".js"] }), "a.js"),
        (json!({ "content_pattern": "^let .;$", "content_is_regex": true }), "a.js"),
        (json!({ "content_pattern": "todo(?! one)", "content_is_regex": true }), "B.TXT"),
        (json!({ "size_min": 4, "size_max": 8, "entry_type": "file" }), "B.TXT c1.js"),
        (json!({ "modified_before": "2024-01-01" }), "a.js"),
        (json!({ "modified_after": "2024-01-01T00:00:00Z", "name_pattern": "*.js" }), "c1.js"),
        (json!({ "modified_before": "2 weeks ago" }), "a.js"),
        (json!({ "created_before": "2001-01-01" }), ""),
        (json!({ "created_after": "2001-01-01", "name_pattern": "a.*" }), "a.js"),
        (json!({ "mime_type": "text/plain", "size_min": 1 }), "B.TXT"),
        (json!({ "sort_by": "size", "max_results": 2 }), "B.TXT a.js"),
    ] {
        assert_eq!(
            names(&mut server, with(json!({ "operation": "search", "path": "." }), filters.clone())),
            expected,
            "{filters}"
        );
    }
}

#[test]
fn every_criterion_narrows_the_search() {
    let (_home, mut server) = sample();
    let filter = |attribute, operator, value: Value| json!({ "type": "metadata_filter", "attribute": attribute, "operator": operator, "value": value });
    for (criterion, expected) in [
        (json!({ "type": "name_pattern", "pattern": "*.txt" }), ""),
        (json!({ "type": "name_pattern", "pattern": "*.js" }), "a.js c1.js"),
        (json!({ "type": "content_pattern", "pattern": "todo" }), "B.TXT"),
        (
            json!({ "type": "content_pattern", "pattern": "t.do", "is_regex": true, "case_sensitive": false, "file_types_to_search": [".js"] }),
            "a.js",
        ),
        (filter("name", "equals", json!("b.txt")), "B.TXT"),
        (with(filter("name", "equals", json!("b.txt")), json!({ "case_sensitive": true })), ""),
        (filter("name", "not_equals", json!("a.js")), ".rc B.TXT c1.js"),
        (filter("name", "contains", json!("1.")), "c1.js"),
        (filter("name", "starts_with", json!(".")), ".rc"),
        (filter("name", "ends_with", json!("JS")), "a.js c1.js"),
        (filter("name", "matches_regex", json!(r"^c\d")), "c1.js"),
        (filter("entry_type", "not_equals", json!("file")), ""),
        (filter("mime_type", "contains", json!("javascript")), "a.js c1.js"),
        (filter("size_bytes", "eq", json!(4)), "c1.js"),
        (filter("size_bytes", "neq", json!(4)), ".rc B.TXT a.js"),
        (filter("size_bytes", "gt", json!(8)), "a.js"),
        (filter("size_bytes", "gte", json!(8)), "B.TXT a.js"),
        (filter("size_bytes", "lt", json!(4)), ".rc"),
        (filter("size_bytes", "lte", json!(4)), ".rc c1.js"),
        (filter("modified_at", "before", json!("2023-11-14T22:13:20.000Z")), ""),
        (filter("modified_at", "after", json!("2023-11-14T22:13:20.000Z")), ".rc B.TXT c1.js"),
        (filter("modified_at_iso", "on_date", json!("2023-11-14")), "a.js"),
    ] {
        let arguments =
            json!({ "base_path": ".", "entry_type_filter": "file", "match_criteria": [criterion] });
        assert_eq!(names(&mut server, arguments), expected, "{criterion}");
    }
    assert_eq!(names(&mut server, json!({ "base_path": "src", "match_criteria": [] })), "c1.js");
}

#[test]
fn a_bad_filter_is_an_error_that_names_it_and_not_an_empty_result() {
    let (_home, mut server) = sample();
    for (filters, named) in [
        (json!({ "content_pattern": "(", "content_is_regex": true }), "regular expression"),
        (json!({ "name_pattern": "{a" }), "{a"),
        (json!({ "modified_after": "Tuesday" }), "modified_after"),
        (
            json!({ "match_criteria": [{ "type": "metadata_filter", "attribute": "name", "operator": "like", "value": "a" }] }),
            "like",
        ),
    ] {
        assert_has(
            &server.refusal("find", with(json!({ "path": "." }), filters)),
            &["ERR_INVALID_PARAMETER", named],
        );
    }
    assert_eq!(error_code(&mut server, "find", json!({ "path": "a.js" })), "ERR_FS_PATH_IS_FILE");
}

#[test]
fn compact_gives_a_line_a_file_and_totals_or_the_totals_alone() {
    let (_home, mut server) = sample();
    let totals = json!({ "files": 2, "bytes": 23, "by_extension": "js 2" });
    let arguments = json!({ "path": ".", "name_pattern": "*.js", "compact": true });
    let found = server.json("find", with(arguments.clone(), json!({ "sort_by": "name" })));
    assert_eq!((&found["results"][0], &found["totals"]), (&json!("a.js | 19 | 2023-11-14"), &totals));
    assert_fields(
        &server.json("find", with(arguments, json!({ "max_results": 0 }))),
        json!({ "results": [], "totals": totals, "truncated": null }),
    );
}

#[test]
fn the_limit_is_overall_and_long_lines_are_cut_between_characters() {
    let (home, mut server) = serving(&[]);
    let line = format!("{0}needle{0}\n", "日本語😀".repeat(100));
    (0..60).for_each(|number| {
        drop(home.write(&format!("R/{number}.txt"), format!("first\n{}", line.repeat(2))))
    });
    let found = server.json("find", json!({ "path": ".", "content_pattern": "needle", "max_results": 7 }));
    assert_eq!((found["results"].as_array().unwrap().len(), &found["truncated"]), (7, &json!(true)));
    let first = &found["results"][0]["matches"][0];
    assert_eq!(first["line"], 2);
    assert!(text(&first["text"]).contains("😀needle日") && text(&first["text"]).len() < 500);
}

#[test]
fn contents_are_found_inside_documents_and_what_was_not_searched_is_named() {
    let home = Home::new();
    home.write("R/a.pdf", pdf(&["Nothing here.", "The blue heron nests."]));
    home.write("R/b.docx", docx("# Birds\n\nA **blue** *heron* flew by."));
    home.write("R/c.xlsx", xlsx("Bird,Seen\nblue heron,2\n"));
    home.write("R/scan.pdf", pdf(&[""]));
    home.write("R/locked.pdf", LOCKED_PDF);
    home.write("R/huge.txt", "blue heron ".repeat(20_000));
    let mut server = server_with(&home, &[], &[("CONDUIT_MAX_FILE_READ_BYTES_FIND", "100000")]);
    let found =
        server.json("find", json!({ "path": ".", "content_pattern": "blue heron", "sort_by": "name" }));
    assert_eq!(each(&found["results"], "name"), ["a.pdf", "b.docx", "c.xlsx"]);
    assert_eq!(
        [0, 1, 2].map(|index| text(&found["results"][index]["matches"][0]["place"])),
        ["Page 2", "Under “Birds”", "Sheet Sheet1"]
    );
    assert_has(
        &found["notes"].to_string(),
        &["scanned", "scan.pdf", "password", "locked.pdf", "too large", "huge.txt"],
    );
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
