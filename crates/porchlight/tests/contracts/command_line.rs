//! fileport's commands, exit codes, toolsets, and which folders a server uses.

use std::process::Stdio;

use serde_json::json;

use crate::common::*;
use crate::support::documents::docx;
use crate::support::{Home, Peer};

/// The exit code, stdout and stderr of a command run in `R`.
fn in_folder(home: &Home, arguments: &[&str]) -> (i32, String, String) {
    let output = home.command(arguments).current_dir(home.path("R")).output().unwrap();
    (
        output.status.code().unwrap(),
        String::from_utf8(output.stdout).unwrap(),
        String::from_utf8(output.stderr).unwrap(),
    )
}

#[test]
fn list_read_convert_and_version_print_and_exit_with_0() {
    let home = Home::new();
    home.write("R/d/a.txt", "text");
    home.write("R/a.csv", "a,b\n1,2\n");
    let success = |printed: &str| (0, printed.to_owned(), String::new());
    assert_eq!(in_folder(&home, &["list", "."]), success("[FILE] a.csv\n[DIR] d\n"));
    assert_eq!(in_folder(&home, &["read", "d/a.txt"]), success("text\n"));
    for flag in ["--version", "-v"] {
        assert_eq!(in_folder(&home, &[flag]), success(concat!(env!("CARGO_PKG_VERSION"), "\n")));
    }
    assert_has(&in_folder(&home, &["convert", "a.csv"]).1, &["| 1 | 2 |"]);
    assert_has(
        &in_folder(&home, &["convert", &home.write("OUT/a.docx", docx("# Anywhere"))]).1,
        &["# Anywhere"],
    );
}

#[test]
fn a_failure_exits_with_1_and_misuse_with_2() {
    let home = Home::new();
    let outside = home.write("OUT/a.txt", "a");
    for arguments in
        [&["read", "gone"][..], &["read", &outside], &["list", ".."], &["convert", "gone.pdf"], &["undo"]]
    {
        let (code, printed, complaint) = in_folder(&home, arguments);
        assert!(
            code == 1 && printed.is_empty() && complaint.starts_with("error: "),
            "{arguments:?}: {code} {complaint}"
        );
    }
    for arguments in [
        &[][..],
        &["read"],
        &["nonsense"],
        &["mcp", "--tools", "nonsense"],
        &["mcp", "--port", "x"],
        &["connect", "nobody"],
    ] {
        let (code, printed, complaint) = in_folder(&home, arguments);
        assert!(
            code == 2 && printed.is_empty() && complaint.contains("--help"),
            "{arguments:?}: {code} {complaint}"
        );
    }
}

#[test]
fn closing_stdin_lets_a_pending_call_finish_and_exits_with_0() {
    let (home, mut server) = serving(&[]);
    home.write("R/a.docx", docx("Last words"));
    let id = server.begin_call("read_file", json!({ "path": "a.docx" }));
    drop(server.child.stdin.take());
    assert_has(&server.reply(id).unwrap().text, &["Last words"]);
    assert!(server.child.wait().unwrap().success());
    assert!(home.command(&["mcp"]).stdin(Stdio::null()).status().unwrap().success());
}

#[test]
fn the_first_source_of_folders_that_applies_is_used() {
    let home = Home::new();
    let [shared, out, temporary] = ["R", "OUT", "tmp"].map(|name| home.path(name));
    let roots = |flags: &[&str], started_in: &str, variable: Option<(&str, &str)>| {
        let mut command = home.command(&[&["mcp"], flags].concat());
        command.current_dir(home.root.join(started_in)).envs(variable);
        let listed = Peer::mcp(command).call("list_allowed_directories", json!({}));
        if listed.starts_with("[No folder is shared") { String::new() } else { listed }
    };
    assert_eq!(roots(&[], ".", None), "");
    assert_eq!(roots(&[], "OUT", None), out);
    assert_eq!(roots(&["--client", "cursor"], "OUT", None), "");

    home.share(&[]);
    assert_eq!(roots(&["--tools", "conduit"], "OUT", None), shared);
    let list = std::env::join_paths(["~/OUT", &temporary]).unwrap();
    for name in ["CONDUIT_ALLOWED_PATHS", "FILEPORT_ROOTS"] {
        let variable = Some((name, list.to_str().unwrap()));
        assert_eq!(roots(&[], ".", variable), format!("{out}\n{temporary}"));
        assert_eq!(roots(&[&out], ".", variable), out);
        assert_eq!(roots(&[&out, "--client", "cursor"], ".", variable), shared);
        assert_eq!(roots(&[], "OUT", Some((name, ""))), "");
    }
    home.run(&["folders", "remove", &shared]);
    assert_eq!(roots(&[], "OUT", None), "");
}

#[test]
fn a_folder_given_as_read_only_is_read_and_not_changed() {
    let home = Home::new();
    let path = home.write("OUT/a.txt", "a");
    let mut server = server_with(&home, &["--read-only", &home.path("OUT")], &[]);
    assert_eq!(server.call("read_file", json!({ "path": path })), "a");
    assert_has(&server.refusal("write_file", json!({ "path": path, "content": "b" })), &["read-only"]);
    assert_eq!(home.read("OUT/a.txt"), "a");
}

#[test]
fn a_toolset_picks_what_is_listed_and_every_tool_still_answers() {
    let home = Home::new();
    home.write("R/a.txt", "a");
    let listed = |sets: &str| {
        let mut server = server_with(&home, &["--tools", sets], &[]);
        assert_eq!(server.call("read_text_file", json!({ "path": "a.txt" })), "a");
        let tools = server.ask("tools/list", json!({}))["tools"].take();
        let mut names = each(&tools, "name");
        names.sort_unstable();
        names.join(" ")
    };
    assert_eq!(listed("conduit"), "archive find list read test write");
    assert_eq!(listed("clipboard,search,mdify"), "convert_to_markdown copy_paste search_file");
    assert_eq!(
        listed("fileport"),
        "create_directory directory_tree edit_file get_file_info list_allowed_directories list_directory \
         list_directory_with_sizes move_file read_file read_media_file read_multiple_files read_text_file search_files write_file"
    );
    assert_eq!(["everyday", "all"].map(|set| listed(set).split(' ').count()), [15, 30]);
}

#[test]
fn tools_say_whose_files_they_touch_and_activity_shows_paths_but_no_contents() {
    let (home, mut server) = serving(&[]);
    for tool in
        server_with(&home, &["--tools", "all"], &[]).ask("tools/list", json!({}))["tools"].as_array().unwrap()
    {
        assert!(tool["name"] == "test" || tool.to_string().contains("user's computer"), "{tool}");
    }
    server.call("write_file", json!({ "path": "a.txt", "content": "my private words" }));
    server.refusal(
        "edit_file",
        json!({ "path": "a.txt", "edits": [{ "oldText": "my private worms", "newText": "" }] }),
    );
    server.refusal("write_file", json!({ "path": home.path("OUT/b.txt"), "content": "my private words" }));
    let activity = home.list(&["activity"]);
    assert_eq!(each(&json!(activity), "outcome"), ["refused", "failed", "done"]);
    assert_eq!(
        [&activity[0]["paths"][0], &activity[2]["paths"][0]],
        [&json!(home.path("OUT/b.txt")), &json!(home.path("R/a.txt"))]
    );
    assert!(!json!(activity).to_string().contains("private wor"));
}
