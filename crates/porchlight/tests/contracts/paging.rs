//! Long results come in parts that join up exactly, none over 30,000 bytes.

use serde_json::{Value, json};

use crate::common::*;
use crate::support::{Home, Peer};

/// Follows an envelope to its end, and gives all its results.
#[track_caller]
fn all_results(server: &mut Peer, tool: &str, arguments: Value) -> Value {
    let (mut results, mut next) = (Vec::new(), Some(arguments));
    while let Some(arguments) = next {
        let reply = server.call(tool, arguments);
        assert!(reply.len() <= MOST_REPLY_BYTES, "{tool} sent {} bytes", reply.len());
        let envelope: Value = serde_json::from_str(&reply).unwrap();
        next = envelope["note"]
            .as_str()
            .and_then(continuation)
            .or(envelope["results"][0].get("continue_with").cloned());
        results.extend(envelope["results"].as_array().cloned().unwrap_or(vec![envelope["results"].clone()]));
    }
    results.into()
}

fn numbered(lines: std::ops::RangeInclusive<u32>) -> String {
    lines.map(|number| format!("line {number}: \"日本語\" \\ 😀\r\n")).collect()
}

#[test]
fn a_long_text_and_a_single_long_line_join_up_exactly() {
    let (home, mut server) = serving(&[]);
    for whole in [numbered(1..=4000), "é😀\"\u{1b}".repeat(15_000)] {
        home.write("R/a.txt", &whole);
        let plain = parts(&mut server, "read_file", json!({ "path": "a.txt" }));
        assert!(plain.len() > 3 && plain.concat() == whole);
        assert!(
            each(&all_results(&mut server, "read", json!({ "sources": ["a.txt"] })), "content").concat()
                == whole
        );
        let encoded = all_results(&mut server, "read", json!({ "sources": ["a.txt"], "format": "base64" }));
        assert!(decoded(&each(&encoded, "content").concat().into()) == whole.as_bytes());
    }
}

#[test]
fn a_long_run_of_lines_a_diff_and_matches_are_paged_too() {
    let (_home, mut server) = serving(&[("a.txt", &numbered(1..=4000)), ("empty.txt", "")]);
    let some = parts(&mut server, "read_file", json!({ "path": "a.txt", "startLine": 100, "endLine": 3000 }));
    assert!(some.concat() == numbered(100..=3000));
    assert!(
        parts(&mut server, "read_file", json!({ "path": "a.txt", "tail": 2000 })).concat()
            == numbered(2001..=4000).trim_end()
    );
    let diff =
        all_results(&mut server, "read", json!({ "operation": "diff", "sources": ["empty.txt", "a.txt"] }));
    assert!(each(&diff, "diff_content").concat().ends_with(&numbered(1..=4000).replace("line", "+line")));
    let matches =
        parts(&mut server, "search_file", json!({ "filepath": "a.txt", "keyword": "😀" })).join("\n");
    let numbers =
        matches.lines().filter_map(|line| line.strip_prefix("Line ")?.split(':').next()?.parse::<u32>().ok());
    assert!(numbers.eq(1..=4000));
    let edit = server.call(
        "edit_file",
        json!({ "path": "a.txt", "edits": [{ "oldText": "line", "newText": "row", "replaceAll": true }] }),
    );
    assert!(edit.len() <= MOST_REPLY_BYTES && edit.contains("The diff is cut"));
}

#[cfg(unix)]
#[test]
fn the_end_of_a_2_gb_log_is_read_without_the_rest() {
    let (home, mut server) = serving(&[("huge.log", &numbered(1..=2000))]);
    let log = std::fs::File::options().write(true).open(home.path("R/huge.log")).unwrap();
    std::os::unix::fs::FileExt::write_all_at(&log, b"\nthe end\n", 2 << 30).unwrap();
    assert_eq!(server.call("read_file", json!({ "path": "huge.log", "tail": 1 })), "the end");
    assert_has(&server.call("read_file", json!({ "path": "huge.log" })), &["line 1:", "2.1 GB more"]);
}

#[test]
fn fifty_files_share_one_reply_and_none_is_dropped_or_shortened_unsaid() {
    let (home, mut server) = serving(&[]);
    let names: Vec<_> = (0..50).map(|number| format!("{number}.txt")).collect();
    names.iter().for_each(|name| drop(home.write(&format!("R/{name}"), "word ".repeat(400))));
    let whole = all_results(&mut server, "read", json!({ "sources": names, "preview": 999 }));
    assert_eq!(each(&whole, "content"), vec!["word ".repeat(200).trim_end(); 50]);

    let (mut seen, mut next) = (Vec::new(), Some(json!({ "paths": names })));
    while let Some(arguments) = next {
        let reply = server.call("read_multiple_files", arguments);
        assert!(reply.len() <= MOST_REPLY_BYTES);
        let (files, rest) = reply.split_once("\n\n[Not read: ").unwrap_or((&reply, ""));
        for file in files.split_terminator("\n---") {
            let (name, content) = file.trim_start().split_once(":\n").unwrap();
            assert!(content.len() == 2000 || continuation(content).unwrap()["path"] == name);
            seen.push(name.to_owned());
        }
        next = continuation(rest);
    }
    assert_eq!(seen, names);
}

#[test]
fn every_listing_reaches_every_file_once() {
    let (home, mut server) = serving(&[]);
    let names: Vec<_> =
        (0..400).map(|number| format!("{number:03} {}.txt", "long name ".repeat(8))).collect();
    names.iter().for_each(|name| drop(home.write(&format!("R/{name}"), "same")));
    for (tool, more) in [
        ("list_directory", json!({})),
        ("list_directory_with_sizes", json!({})),
        ("search_files", json!({ "pattern": "*" })),
    ] {
        let listed = parts(&mut server, tool, with(json!({ "path": "." }), more)).join("\n");
        assert_eq!(listed.lines().count(), 400, "{tool}");
        assert!(listed.lines().zip(&names).all(|(line, name)| line.contains(name)), "{tool}");
    }
    for (tool, operation) in [("list", "entries"), ("find", "search")] {
        assert_eq!(
            each(&all_results(&mut server, tool, json!({ "operation": operation, "path": "." })), "name"),
            names
        );
    }
    assert_eq!(
        all_results(&mut server, "find", json!({ "path": ".", "compact": true })).as_array().unwrap().len(),
        400
    );
    let group = &all_results(&mut server, "find", json!({ "path": ".", "duplicates": true }))[0];
    assert_eq!(group["paths_not_shown"], 400 - group["paths"].as_array().unwrap().len());
    let with_notice = Peer::mcp(home.command(&["mcp", "--tools", "conduit"]))
        .call("list", json!({ "operation": "entries", "path": "~/R" }));
    assert!(with_notice.contains("DEFAULT_PATHS_USED") && with_notice.len() <= MOST_REPLY_BYTES);
}

#[test]
fn a_length_or_the_variable_lifts_the_reply_limit() {
    let (home, whole) = (Home::new(), numbered(1..=3000));
    home.write("R/a.txt", &whole);
    assert!(read(&mut home.server(), "a.txt", json!({ "length": whole.len() }))["content"] == whole);
    assert!(
        server_with(&home, &[], &[("PORCHLIGHT_REPLY_BYTES", "200000")])
            .call("read_file", json!({ "path": "a.txt" }))
            == whole
    );
}

#[test]
fn the_history_of_a_path_has_its_moves_and_old_changes_and_nothing_else() {
    let (home, mut server) = serving(&[]);
    server.call("write_file", json!({ "path": "Old/a.txt", "content": "a" }));
    server.call("move_file", json!({ "source": "Old/a.txt", "destination": "Older/a.txt" }));
    for number in 0..210 {
        server.call("create_directory", json!({ "path": format!("Busy/{number}") }));
    }
    let mut ids = |arguments| {
        let reply = server.call("history", arguments);
        Vec::from_iter(
            reply.lines().filter_map(|line| line.strip_prefix("ID ")?.split(' ').next()?.parse::<u32>().ok()),
        )
    };
    assert_eq!(
        (ids(json!({ "path": "Old" })), ids(json!({ "path": home.path("R/Older/a.txt") }))),
        (vec![2, 1], vec![2])
    );
    assert_eq!(ids(json!({ "path": "Busy", "limit": 2 })), [212, 211]);
    assert_eq!(ids(json!({ "path": "Busy", "before": 5 })), [4, 3]);
}
