//! clipboard-mcp's tool.

use serde_json::{Value, json};

use crate::common::*;

const CODE: &str = "// top\nfunction f() {\n  if (x) { y(); }\n}\n// end\n";
const TARGET: &str = "one\n// here: OLD\ntwo\n";

/// From `a` to `b`, after its marker, unless `source` or `target` say otherwise.
fn paste(source: Value, target: Value) -> Value {
    json!({ "source": with(json!({ "file": "a" }), source), "target": with(json!({ "file": "b", "marker": "// here", "position": "after" }), target) })
}

#[test]
fn whole_lines_are_taken_by_their_landmarks() {
    let (home, mut server) = serving(&[("a", CODE)]);
    for (source, regex, taken) in [
        (json!({ "start_pattern": "if (x)" }), false, "  if (x) { y(); }\n"),
        (json!({ "start_pattern": "// top", "line_count": 2 }), false, "// top\nfunction f() {\n"),
        (json!({ "start_pattern": "// end", "line_count": 10 }), false, "// end\n"),
        (
            json!({ "start_pattern": "function", "end_pattern": "^}", "line_count": 1 }),
            false,
            "function f() {\n  if (x) { y(); }\n}\n",
        ),
        (json!({ "start_pattern": "// top", "end_pattern": "//" }), false, CODE),
        (json!({ "start_pattern": r"^\s+if", "end_pattern": r"^\}$" }), true, "  if (x) { y(); }\n}\n"),
    ] {
        home.write("R/b", TARGET);
        let reply =
            server.call("copy_paste", with(paste(source.clone(), json!({})), json!({ "regex": regex })));
        assert_eq!(home.read("R/b"), format!("one\n// here: OLD\n{taken}two\n"), "{source}");
        assert!(reply.starts_with("Copied") && !reply.contains("y()"), "{reply}");
    }
    assert_eq!(home.read("R/a"), CODE);
}

#[test]
fn lines_go_before_after_or_in_place_with_the_line_ends_of_the_target() {
    let (home, mut server) = serving(&[("a", "new\r\n")]);
    for (before, target, after) in [
        (TARGET, json!({ "position": "before" }), "one\nnew\n// here: OLD\ntwo\n"),
        (TARGET, json!({ "position": "replace" }), "one\nnew: OLD\ntwo\n"),
        (TARGET, json!({ "position": "replace", "replace_pattern": "OLD" }), "one\n// here: new\ntwo\n"),
        ("x\r\n// here", json!({}), "x\r\n// here\r\nnew"),
    ] {
        home.write("R/b", before);
        server.call("copy_paste", paste(json!({ "start_pattern": "new" }), target));
        assert_eq!(home.read("R/b"), after);
    }
}

#[test]
fn a_cut_across_two_files_is_previewed_made_and_undone_as_one() {
    let (home, mut server) = serving(&[("a", CODE), ("b", TARGET)]);
    let cut = with(
        paste(json!({ "start_pattern": "function", "line_count": 3 }), json!({})),
        json!({ "cut": true }),
    );
    let both = || (home.read("R/a"), home.read("R/b"));
    assert_has(
        &server.call("copy_paste", with(cut.clone(), json!({ "dryRun": true }))),
        &["Dry run", "-function f", "+function f"],
    );
    assert_eq!(both(), (CODE.into(), TARGET.into()));
    server.call("copy_paste", cut);
    assert_eq!(
        both(),
        ("// top\n// end\n".into(), "one\n// here: OLD\nfunction f() {\n  if (x) { y(); }\n}\ntwo\n".into())
    );
    server.call("undo", json!({}));
    assert_eq!(both(), (CODE.into(), TARGET.into()));
}

#[test]
fn a_cut_in_one_file_never_loses_or_adds_a_line() {
    let (home, mut server) = serving(&[]);
    let lines = ["1", "2", "3", "4"];
    for ending in ["", "\n"] {
        for (start, marker, position) in lines.iter().flat_map(|start| {
            lines.iter().flat_map(move |marker| ["before", "after"].map(|position| (start, marker, position)))
        }) {
            let before = lines.join("\n") + ending;
            home.write("R/a", &before);
            let call = paste(
                json!({ "start_pattern": start }),
                json!({ "file": "./a", "marker": marker, "position": position }),
            );
            server.call("copy_paste", with(call, json!({ "cut": true })));
            let mut expected = lines.to_vec();
            if start != marker {
                expected.retain(|line| line != start);
                expected.insert(
                    expected.iter().position(|line| line == marker).unwrap()
                        + usize::from(position == "after"),
                    start,
                );
            }
            assert_eq!(
                home.read("R/a"),
                expected.join("\n") + ending,
                "{start} {position} {marker} in {before:?}"
            );
        }
    }
    home.write("R/a", "1\n2\n3\n4\n");
    let inside =
        paste(json!({ "start_pattern": "1", "line_count": 3 }), json!({ "file": "a", "marker": "2" }));
    assert_has(
        &server.refusal("copy_paste", with(inside, json!({ "cut": true }))),
        &["inside the lines being cut"],
    );
    assert_eq!(home.read("R/a"), "1\n2\n3\n4\n");
}

#[test]
fn several_operations_land_together_or_not_at_all() {
    let (home, mut server) = serving(&[("a", CODE), ("b", TARGET)]);
    let from = |start, marker| paste(json!({ "start_pattern": start }), json!({ "marker": marker }));
    let failing = json!({ "cut": true, "operations": [from("// top", "one"), from("// ending", "two")] });
    assert_has(
        &server.refusal("copy_paste", failing),
        &["Operation 2 of 2", "source.start_pattern", "line 4: // end"],
    );
    assert_eq!((home.read("R/a"), home.read("R/b")), (CODE.into(), TARGET.into()));
    server.call("copy_paste", json!({ "cut": true, "operations": [from("// top", "one"), with(from("// end", "// top"), json!({ "cut": false }))] }));
    assert_eq!(
        (home.read("R/a"), home.read("R/b")),
        (CODE[7..].into(), "one\n// top\n// end\n// here: OLD\ntwo\n".into())
    );
}

#[test]
fn each_failed_lookup_is_named_and_nothing_is_cut() {
    let (home, mut server) = serving(&[("a", CODE), ("b", TARGET)]);
    let top = || json!({ "start_pattern": "// top" });
    for (source, target, words) in [
        (json!({ "start_pattern": "// TOP" }), json!({}), "source.start_pattern not found"),
        (
            json!({ "start_pattern": "// end", "end_pattern": "top" }),
            json!({}),
            "source.end_pattern not found",
        ),
        (with(top(), json!({ "line_count": 0 })), json!({}), "line_count"),
        (top(), json!({ "marker": "absent" }), "target.marker not found"),
        (top(), json!({ "marker": "o" }), "lines 1, 3"),
        (
            top(),
            json!({ "position": "replace", "replace_pattern": "absent" }),
            "target.replace_pattern not found",
        ),
        (top(), json!({ "position": "beside" }), "`before`"),
        (top(), json!({ "file": "gone" }), "Path not found"),
    ] {
        assert_has(
            &server.refusal("copy_paste", with(paste(source, target), json!({ "cut": true }))),
            &[words],
        );
    }
    assert_eq!((home.read("R/a"), home.read("R/b")), (CODE.into(), TARGET.into()));
}
