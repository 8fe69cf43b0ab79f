//! Arguments as clients and models really send them, and as nobody should.

use serde_json::{Value, json};

use crate::common::*;

#[test]
fn json_inside_strings_nulls_and_either_spelling_are_understood() {
    let (home, mut server) = serving(&[("a.txt", "1\n2\n3\n")]);
    assert_eq!(
        server.call("read_file", json!({ "path": "a.txt", "start_line": "2", "endLine": 2.0, "head": null })),
        "2\n"
    );
    let edits = r#"[{"old_text":"2","newText":"two"}]"#;
    assert_has(
        &server.call("edit_file", json!({ "path": "a.txt", "edits": edits, "dry_run": "true" })),
        &["Dry run", "+two"],
    );
    assert_eq!(server.json("read", json!({ "sources": "a.txt" }))["results"][0]["content"], "1\n2\n3\n");
    write(&mut server, "put", json!({ "path": "b.json", "content": "{ \"kept\": [1] }" }));
    assert_eq!(home.read("R/b.json"), "{ \"kept\": [1] }");
}

#[test]
fn a_wrong_argument_is_named_in_plain_words() {
    let (_home, mut server) = serving(&[("a.txt", "a")]);
    for (tool, arguments, words) in [
        ("read_file", json!({}), &["missing", "`path`"][..]),
        ("read_file", json!({ "file": "a.txt" }), &["`file`", "`path`"]),
        ("read_file", json!({ "path": "a.txt", "head": -1 }), &["`head`", "a whole number, 0 or more"]),
        ("read_file", json!({ "path": "a.txt", "pages": "x" }), &["`pages`", "1-5"]),
        ("read_file", json!({ "path": "a.txt", "startLine": 3, "endLine": 2 }), &["endLine comes before"]),
        ("read_file", json!({ "path": "a\0b" }), &["null character"]),
        ("edit_file", json!({ "path": "a.txt", "edits": [7] }), &["`edits[0]`", "an object"]),
        ("edit_file", json!({ "path": "a.txt", "edits": [] }), &["`edits` is empty"]),
        ("undo", json!({ "since": "teatime" }), &["`since`"]),
    ] {
        assert_has(&server.refusal(tool, arguments), words);
    }
}

/// Starts from each tool's own example, so that a bad value gets as far into the tool as it can.
#[test]
fn no_value_of_any_argument_breaks_a_tool_or_floods_its_reply() {
    let (home, _) = serving(&[]);
    let mut server = server_with(&home, &["--tools", "all"], &[]);
    let nonsense = [
        json!(""),
        json!("\"é".repeat(12_000)),
        json!(-1),
        json!(u64::MAX),
        json!(true),
        json!([[]]),
        json!({ "a": 1 }),
    ];
    for tool in server.ask("tools/list", json!({}))["tools"].as_array().unwrap() {
        let (name, description) = (text(&tool["name"]), text(&tool["description"]));
        let Some(start) = description.find("{\"") else { continue };
        let mut example: Value = serde_json::from_str(&description[start..]).unwrap();
        let first = server.attempt(name, example.clone()).text;
        assert!(!first.contains("Invalid arguments"), "the example of {name}: {first}");
        let is_about_folders =
            ["list", "find", "tree", "search_files"].iter().any(|word| name.contains(word));
        for argument in ["path", "filepath"] {
            if let Some(path) = example.get_mut(argument) {
                *path = home.path(if is_about_folders { "R" } else { "R/a.txt" }).into();
            }
        }
        home.write("R/a.txt", "May\n");
        for argument in tool["inputSchema"]["properties"].as_object().unwrap().keys() {
            for value in &nonsense {
                let reply = server.attempt(name, with(example.clone(), json!({ argument: value }))).text;
                let call = format!("{name} with {argument} = {:.20}", value.to_string());
                assert!(!reply.contains("fault of its own"), "{call}: {reply}");
                assert!(reply.len() <= MOST_REPLY_BYTES, "{call}: {} bytes", reply.len());
            }
        }
    }
}
