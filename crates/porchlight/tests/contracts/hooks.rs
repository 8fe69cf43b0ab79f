//! mdify's tool, and the hooks for Claude Code.

use std::io::Write;
use std::path::Path;
use std::process::Stdio;

use serde_json::{Value, json};

use crate::common::*;
use crate::support::Home;
use crate::support::documents::{docx, pdf, xlsx};

/// What the hook prints. It must always exit with 0 and complain of nothing.
#[track_caller]
fn hook(home: &Home, event: impl ToString) -> String {
    hook_run_with(&["hook"], home, event)
}

#[track_caller]
fn hook_run_with(arguments: &[&str], home: &Home, event: impl ToString) -> String {
    let mut child = home
        .command(arguments)
        .stdin(Stdio::piped())
        .stdout(Stdio::piped())
        .stderr(Stdio::piped())
        .spawn()
        .unwrap();
    child.stdin.take().unwrap().write_all(event.to_string().as_bytes()).unwrap();
    let output = child.wait_with_output().unwrap();
    assert!(output.status.success() && output.stderr.is_empty(), "{output:?}");
    String::from_utf8(output.stdout).unwrap()
}

fn read_event(input: Value) -> Value {
    json!({ "hook_event_name": "PreToolUse", "tool_name": "Read", "tool_input": input })
}

#[track_caller]
fn copy_in(output: &Value) -> String {
    std::fs::read_to_string(text(&output["hookSpecificOutput"]["updatedInput"]["file_path"])).unwrap()
}

#[test]
fn the_copy_is_named_and_headed_as_mdify_does_it() {
    let home = Home::new();
    let document = docx("| Name | Day |\n|---|---|\n| Ann | Monday |");
    let path = home.write("R/a.DOCX", &document);
    set_modified(&path, std::time::UNIX_EPOCH + std::time::Duration::from_millis(1_700_000_000_250));
    let mut server = server_with(&home, &[], &[("MDIFY_CACHE_DIR", "~/copies")]);
    let name =
        write(&mut server, "put", json!([{ "path": "key", "content": format!("{path}:1700000000250") }]))[0]
            ["checksum"]
            .take();
    let copy = home.path(&format!("copies/{}.md", text(&name)));
    let output =
        |input| json!({ "hookSpecificOutput": { "hookEventName": "PreToolUse", "updatedInput": input } });
    assert_eq!(
        server.json("convert_to_markdown", json!({ "file_path": path })),
        output(json!({ "file_path": copy }))
    );
    let redirected = server
        .json("convert_to_markdown", json!({ "tool_input": { "file_path": "~/R/a.DOCX", "limit": 9 } }));
    assert_eq!(redirected, output(json!({ "file_path": copy, "limit": 9 })));

    let saved = copy_in(&redirected);
    let (header, body) = saved.split_once("\n\n").unwrap();
    let (kilobytes, tokens) = (document.len() as f64 / 1024.0, (body.len() as f64 / 4.0).round());
    assert_eq!(
        header,
        format!("<!-- mdify | source: {path} | original: {kilobytes:.1} KB | ~{tokens} tokens -->")
    );
    assert!(body.starts_with("# a.DOCX\n\n") && body.contains("| Ann | Monday |"), "{body}");
}

#[test]
fn what_cannot_be_converted_is_passed_through_without_an_approval() {
    let (home, mut server) = serving(&[("a.txt", "text"), ("broken.pdf", "%PDF-1.4 and no more")]);
    for path in [
        Value::Null,
        "a.txt".into(),
        "gone.pdf".into(),
        "broken.pdf".into(),
        home.write("OUT/a.pdf", pdf(&["Private."])).into(),
    ] {
        assert_eq!(
            server.call("convert_to_markdown", json!({ "tool_input": { "file_path": path } })),
            r#"{"hookSpecificOutput":{"hookEventName":"PreToolUse"}}"#
        );
    }
}

#[test]
fn a_long_copy_is_cut_at_200000_characters() {
    let (_home, mut server) =
        serving(&[("a.csv", &format!("a,b\n{}", format!("{},1\n", "é".repeat(999)).repeat(250)))]);
    let copy = copy_in(&server.json("convert_to_markdown", json!({ "file_path": "a.csv" })));
    let body = copy
        .split_once("\n\n")
        .unwrap()
        .1
        .strip_suffix("\n\n<!-- mdify: output truncated at 200000 chars -->");
    assert_eq!(body.unwrap().chars().count(), 200_000);
}

#[test]
fn copies_older_than_a_week_are_pruned_at_the_start() {
    let home = Home::new();
    let copy = |digit: &str| format!(".claude-md-cache/{}.md", digit.repeat(64));
    let files = [(copy("a"), 8), (copy("b"), 6), (".claude-md-cache/mine.md".to_owned(), 8)];
    files.iter().for_each(|(name, age)| set_modified(&home.write(name, "text"), days_ago(*age)));
    server_with(&home, &["--tools", "mdify"], &[]);
    assert_eq!(files.map(|(name, _)| home.has(&name)), [false, true, true]);
}

#[test]
fn the_read_hook_redirects_just_the_chosen_pages_of_a_shared_pdf() {
    let home = Home::new();
    home.share(&[]);
    let path = home.write("R/a.pdf", pdf(&["First page.", "Second page."]));
    let output: Value =
        serde_json::from_str(&hook(&home, read_event(json!({ "file_path": path, "pages": "2" })))).unwrap();
    assert_fields(
        &output["hookSpecificOutput"],
        json!({ "hookEventName": "PreToolUse", "permissionDecision": null }),
    );
    assert_fields(&output["hookSpecificOutput"]["updatedInput"], json!({ "pages": null }));
    assert!(copy_in(&output).contains("Second page.") && !copy_in(&output).contains("First page."));
    home.run(&["folders", "remove", &home.path("R")]);
    assert!(!Path::new(text(&output["hookSpecificOutput"]["updatedInput"]["file_path"])).exists());
}

#[test]
fn the_read_hook_is_silent_in_every_other_case() {
    let home = Home::new();
    home.share(&[]);
    let shared = home.write("R/a.pdf", pdf(&["Shared."]));
    for path in [
        home.write("R/a.csv", "a,b\n1,2\n"),
        home.write("R/a.txt", "a"),
        home.write("R/locked.pdf", LOCKED_PDF),
        home.path("R/gone.pdf"),
        home.write("OUT/a.pdf", pdf(&["Private."])),
    ] {
        assert_eq!(hook(&home, read_event(json!({ "file_path": path }))), "", "{path}");
    }
    assert_eq!(
        hook(&home, with(read_event(json!({ "file_path": shared })), json!({ "tool_name": "Edit" }))),
        ""
    );
    assert_eq!(hook(&home, "not JSON"), "");
    home.run(&["pause"]);
    assert_eq!(hook(&home, read_event(json!({ "file_path": shared }))), "");
}

#[test]
fn the_prompt_hook_prints_each_shared_document_once() {
    let home = Home::new();
    home.share(&[]);
    home.write("R/b.xlsx", xlsx("Item,Due\nRent,2026-03-01\n"));
    home.write("R/a.docx", docx("The offer."));
    home.write("OUT/c.pdf", pdf(&["Private."]));
    let prompt = "Compare ~/R/a.docx with \"~/R/b.xlsx\", ~/OUT/c.pdf, ~/R/gone.pdf and ~/R/a.docx.";
    let printed = hook(&home, json!({ "hook_event_name": "UserPromptSubmit", "prompt": prompt }));
    let [first, second] = printed.split("\n---\n").collect::<Vec<_>>()[..] else { panic!("{printed}") };
    assert_has(first, &["# a.docx", "The offer."]);
    assert_has(second, &["# b.xlsx", "| Rent | 2026-03-01 |"]);
}

#[test]
fn connect_installs_the_hooks_once_and_disconnect_takes_only_them_away() {
    let home = Home::new();
    let (file, own) =
        (".claude/settings.json", json!({ "model": "any", "hooks": { "Stop": [{ "hooks": [] }] } }));
    let settings = || serde_json::from_str::<Value>(&home.read(file)).unwrap();
    home.write(file, own.to_string());
    (0..2).for_each(|_| drop(home.run(&["connect", "claude-code", "--hooks"])));
    let hooks = settings()["hooks"].take();
    assert_eq!(each(&hooks["PreToolUse"], "matcher"), ["Read"]);
    assert_eq!(hooks["UserPromptSubmit"], json!([{ "hooks": hooks["PreToolUse"][0]["hooks"] }]));
    assert_fields(
        &hooks["PreToolUse"][0]["hooks"][0],
        json!({ "type": "command", "args": ["hook"], "timeout": 30 }),
    );
    home.run(&["disconnect", "claude-code"]);
    assert_eq!(settings(), own);

    home.write(file, "{ broken");
    assert_eq!(home.attempt(&["connect", "claude-code", "--hooks"]).status.code(), Some(1));
    assert_eq!(home.read(file), "{ broken");
}

#[test]
fn a_host_that_drops_the_arguments_gets_the_same_answers() {
    let home = Home::new();
    home.share(&[]);
    let prompt = |text: String| json!({ "hook_event_name": "UserPromptSubmit", "prompt": text });
    assert_eq!(hook_run_with(&[], &home, prompt("Hello".into())), "");
    let path = home.write("R/a.pdf", pdf(&["First page."]));
    assert_has(&hook_run_with(&[], &home, prompt(format!("Read {path}"))), &["First page."]);
    assert_eq!(home.attempt(&[]).status.code(), Some(2));
}

#[test]
fn a_read_is_redirected_only_where_that_needs_no_new_permission() {
    let home = Home::new();
    home.share(&[]);
    let path = home.write("R/a.pdf", pdf(&["First page."]));
    let (project, whole_home) = (home.path("R"), home.root.to_string_lossy());
    let cases = [
        (&*project, "default", false),
        (&project, "dontAsk", false),
        (&project, "bypassPermissions", true),
        (&whole_home, "default", true),
    ];
    for (cwd, mode, is_redirected) in cases {
        let mut event = read_event(json!({ "file_path": path }));
        (event["cwd"], event["permission_mode"]) = (cwd.into(), mode.into());
        let output = hook(&home, event);
        assert_eq!(output.contains("updatedInput"), is_redirected, "{cwd} {mode}");
        assert!(!output.contains("permissionDecision"));
    }
}
