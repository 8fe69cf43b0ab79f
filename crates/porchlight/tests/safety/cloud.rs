//! Files that are only online, as older macOS shows them. A script stands in for iCloud.

use serde_json::json;

use crate::calls::*;
use crate::disk::set_mode;
use crate::support::{Home, Peer, eventually};

const DOWNLOADS: &str =
    r#"printf 'from the cloud' > "$2.part" && mv "$2.part" "$2" && rm "${2%/*}/.${2##*/}.icloud""#;

/// `R/Docs` holds the stubs of `a.txt` and `b.txt`.
fn in_the_cloud(script: &str, variables: &[(&str, &str)]) -> (Home, Peer) {
    let home = Home::new();
    ["a", "b"].iter().for_each(|name| drop(home.write(&format!("R/Docs/.{name}.txt.icloud"), "a stub")));
    let program = home.write("icloud", format!("#!/bin/sh\nPATH=/bin:/usr/bin\n{script}\n"));
    set_mode(&program, 0o700);
    let mut command = home.command(&["mcp", &home.path("R")]);
    command.env("PORCHLIGHT_ICLOUD", program).envs(variables.iter().copied());
    (home, Peer::mcp(command))
}

#[test]
fn a_call_that_names_a_file_downloads_it_and_no_other() {
    let calls = [
        read("Docs/a.txt"),
        edit("Docs/a.txt", "cloud", "sky"),
        append("Docs/a.txt", "!"),
        put("Docs/a.txt", "new"),
        copy("Docs/a.txt", "c.txt"),
        rename("Docs/a.txt", "c.txt"),
        delete("Docs/a.txt"),
        pack("Docs/a.txt", "x.zip"),
    ];
    for call in calls {
        let (home, mut server) = in_the_cloud(DOWNLOADS, &[]);
        server.does(call.clone());
        let _ = server.tries(undo());
        assert_eq!(home.names(), ["Docs", "Docs/.b.txt.icloud", "Docs/a.txt"], "{call:?}");
        assert_eq!(home.read("R/Docs/a.txt"), "from the cloud", "{call:?}");
    }
}

#[test]
fn walks_and_the_index_download_nothing_and_say_what_they_passed_over() {
    let (home, mut server) = in_the_cloud(DOWNLOADS, &[]);
    let listing = server.does(list("Docs"));
    assert!(
        listing.contains("a.txt") && listing.contains("not downloaded") && !listing.contains("icloud"),
        "{listing}"
    );
    let searches = [
        ("find", json!({ "path": ".", "content_pattern": "cloud" })),
        ("find", json!({ "path": ".", "duplicates": true })),
        ("search_documents", json!({ "query": "cloud" })),
    ];
    for call in searches {
        let reply = server.does(call);
        assert!(reply.contains("2 files") && reply.contains("not downloaded"), "{reply}");
    }
    assert_says(&server.does(copy("Docs", "Copy")), "a.txt (not downloaded)");
    server.is_refused(delete("Docs"), "not downloaded");
    assert_eq!(home.names(), ["Copy", "Docs", "Docs/.a.txt.icloud", "Docs/.b.txt.icloud"]);
}

#[test]
fn a_failed_download_changes_nothing() {
    let (home, mut server) = in_the_cloud("exit 1", &[]);
    let before = home.tree();
    for call in [read("Docs/a.txt"), put("Docs/a.txt", "new"), delete("Docs/a.txt")] {
        server.is_refused(call, "The download failed");
    }
    home.assert_unchanged(&before);
}

#[test]
fn a_slow_download_outlasts_its_call() {
    let slow = format!(r#"while [ ! -e "$HOME/go" ] && [ -d "$HOME" ]; do sleep 0.05; done; {DOWNLOADS}"#);
    let (home, mut server) = in_the_cloud(&slow, &[("PORCHLIGHT_TASK_MS", "300")]);
    server.is_refused(read("Docs/a.txt"), "The download goes on");
    home.write("go", "");
    eventually(|| home.has("R/Docs/a.txt").then_some(()));
    assert_eq!(server.does(read("Docs/a.txt")), "from the cloud");
}
