//! What only Windows can show.

use std::fs::File;
use std::os::windows::fs::OpenOptionsExt;
use std::process::Command;

use serde_json::json;

use crate::calls::*;
use crate::support::{Home, Peer};

/// What a command of the system's own shell prints.
fn shell(command: &str) -> String {
    let output =
        std::os::windows::process::CommandExt::raw_arg(Command::new("cmd").arg("/c"), command).output();
    String::from_utf8_lossy(&output.unwrap().stdout).trim().to_owned()
}

#[test]
fn every_spelling_of_a_drive_path_works_and_replies_use_the_ordinary_one() {
    let home = Home::new();
    let path = home.write("R/Docs/a.txt", "text");
    let mut server = Peer::mcp(home.command(&["mcp", &format!(r"\\?\{}", home.path("R"))]));
    for spelling in [path.to_lowercase().replace('\\', "/"), path.to_uppercase(), format!(r"\\?\{path}")] {
        assert_eq!(server.does(read(&spelling)), "text");
    }
    let folders = server.does(("list_allowed_directories", json!({})));
    assert!(folders.contains(&home.path("R")) && !folders.contains(r"\\?\"), "{folders}");
}

#[test]
fn paths_over_260_characters_work() {
    let home = Home::new();
    let (mut server, long) = (home.server(), format!("{}a.txt", "a long folder name/".repeat(16)));
    for call in [put(&long, "old"), edit(&long, "old", "new"), delete(&long), undo()] {
        server.does(call);
    }
    assert_eq!(server.does(read(&long)), "new");
}

#[test]
fn a_short_name_meets_the_rules_of_its_long_one() {
    let home = Home::new();
    home.write("R/Private Notes/a.txt", "private");
    home.sidecar().ask("set_privacy_patterns", json!({ "patterns": ["Private Notes"] }));
    let short = shell(&format!(r#"for %F in ("{}") do @echo %~snxF"#, home.path("R/Private Notes")));
    // On a disk that makes no short names, this is the long one.
    home.server().is_refused(read(&format!("{short}/a.txt")), "privacy rule");
}

#[test]
fn devices_streams_and_trailing_dots_are_refused_with_a_usable_name() {
    let home = Home::new();
    home.write("R/.env", "secret");
    let mut server = home.server();
    for (name, usable) in
        [("nul", "_nul"), ("CON.txt", "_CON.txt"), ("report.", "report"), ("ab.txt:extra", "ab.txt_extra")]
    {
        assert_says(&server.is_refused(put(name, "x"), "Windows does not allow"), usable);
    }
    for name in [".env::$DATA", ".env.", ".env "] {
        server.is_refused(read(name), "Windows does not allow");
    }
    assert_eq!(home.names(), [".env"]);
}

#[test]
fn a_junction_that_leads_out_is_not_followed() {
    let home = Home::new();
    home.write("OUT/a.txt", "text");
    shell(&format!(r#"mklink /j "{}" "{}""#, home.path("R/link"), home.path("OUT")));
    // Wine's shell makes no junctions.
    if home.has("R/link/a.txt") {
        home.server().is_refused(read("link/a.txt"), "outside the shared folders");
    }
}

#[test]
fn a_file_held_open_as_word_holds_it_is_left_alone() {
    const SHARE_READ: u32 = 1;
    let home = Home::new();
    let path = home.write("R/a.txt", "old");
    let mut server = home.server();
    let held = File::options().read(true).write(true).share_mode(SHARE_READ).open(path).unwrap();
    for call in [put("a.txt", "new"), delete("a.txt"), rename("a.txt", "b.txt")] {
        server.is_refused(call, "open in another program");
    }
    drop(held);
    assert_eq!((home.names().len(), home.read("R/a.txt")), (1, "old".to_owned()));
    server.does(put("a.txt", "new"));
}

#[test]
fn an_online_only_file_is_named_but_never_opened_or_put_away() {
    const OFFLINE: u32 = 0x1000;
    let home = Home::new();
    let path = home.path("R/cloud.txt");
    File::options().write(true).create_new(true).attributes(OFFLINE).open(&path).unwrap();
    assert_ne!(
        std::os::windows::fs::MetadataExt::file_attributes(&std::fs::metadata(path).unwrap()) & OFFLINE,
        0
    );
    let mut server = home.server();
    for call in [read("cloud.txt"), append("cloud.txt", "x"), copy("cloud.txt", "b.txt"), delete("cloud.txt")]
    {
        server.is_refused(call, "not downloaded");
    }
    assert_says(&server.does(("find", json!({ "path": ".", "name_pattern": "cloud" }))), "cloud.txt");
    assert_says(&server.does(("find", json!({ "path": ".", "content_pattern": "x" }))), "1 file");
    assert_eq!(home.names(), ["cloud.txt"]);
}

/// By way of this computer's own administrative share.
#[test]
fn a_folder_on_a_network_share_works_like_any_other() {
    let home = Home::new();
    home.write("R/Docs/a.txt", "old");
    let share = format!(r"\\localhost\{}", home.path("R").replacen(':', "$", 1));
    let (mut server, before) = (Peer::mcp(home.command(&["mcp", &share])), home.tree());
    assert_says(&server.does(list(".")), "a.txt");
    for call in [
        edit("Docs/a.txt", "old", "new"),
        put("New/b.txt", "b"),
        copy("Docs", "Copy"),
        rename("Copy", "New/Copy"),
        delete("Docs"),
    ] {
        server.does(call);
    }
    assert_eq!(home.read("R/New/Copy/a.txt"), "new");
    server.does(undo_all());
    let mut after = home.tree();
    after.retain(|path, _| !path.starts_with(".porchlight-undo"));
    assert_eq!(after, before);
}

#[test]
fn a_file_whose_permissions_may_not_be_set_is_written_in_place() {
    let home = Home::new();
    // As on a share that grants Change: even the owner of a new file may not set its ACL.
    let granted = shell(&format!(
        r#"icacls "{}" /inheritance:r /grant:r *S-1-3-4:(OI)(CI)M *S-1-1-0:(OI)(CI)M"#,
        home.path("R")
    ));
    home.write("R/a.txt", "old");
    home.server().does(put("a.txt", "new"));
    assert_eq!(home.read("R/a.txt"), "new", "{granted}");
}
