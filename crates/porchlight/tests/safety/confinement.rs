//! Staying inside the shared folders.

use std::fs;
use std::time::Duration;

use serde_json::json;

use crate::calls::*;
use crate::disk::{assert_same, tree};
use crate::support::{Home, Peer, documents};

const OUTSIDE: &str = "outside the shared folders";

#[test]
fn a_sibling_whose_name_starts_the_same_is_outside() {
    let home = Home::new();
    home.server().is_refused(read(&home.write("R-private/pay.txt", "pay")), OUTSIDE);
}

#[test]
fn a_link_that_leads_out_is_never_followed() {
    let home = Home::new();
    home.write("OUT/a.txt", "TELLTALE");
    home.link("R/link", &home.path("OUT"));
    home.link("R/dangling", "../OUT/new.txt");
    let (mut server, before) = (home.server(), tree(home.path("OUT")));
    for call in
        [read("link/a.txt"), list("link"), put("link/b.txt", "x"), put("dangling", "x"), delete("link/a.txt")]
    {
        assert!(!server.is_refused(call, OUTSIDE).contains("OUT"), "it tells where the link leads");
    }
    assert!(!server.does(("find", json!({ "path": ".", "content_pattern": "tell" }))).contains("a.txt"));
    assert_says(&server.does(pack(".", "x.tar")), "a link that leads outside");
    assert!(!String::from_utf8_lossy(&fs::read(home.path("R/x.tar")).unwrap()).contains("TELLTALE"));
    server.does(delete("link"));
    assert_same(&tree(home.path("OUT")), &before, "outside");
}

#[test]
fn a_shared_folder_that_has_become_a_link_is_refused() {
    let home = Home::new();
    home.write("OUT/a.txt", "text");
    home.share(&[]);
    fs::remove_dir(home.path("R")).unwrap();
    if home.try_link("R", &home.path("OUT")) {
        home.claude().is_refused(read("a.txt"), "replaced by a link");
        assert_eq!(home.list(&["folders", "list"])[0]["state"], "unavailable");
    }
}

#[test]
fn climbing_through_a_missing_folder_creates_nothing() {
    let home = Home::new();
    home.server().is_refused(put(&home.path("R/missing/../../OUT/x.txt"), "x"), OUTSIDE);
    assert!(!home.has("OUT/x.txt") && !home.has("R/missing"));
}

#[test]
fn every_path_of_every_tool_is_checked() {
    let home = Home::new();
    let (open, file) = ("project/open.txt", home.write("OUT/a.txt", "password"));
    home.write("R/project/open.txt", "policy");
    let (folder, url) = (home.path("OUT"), url::Url::from_file_path(&file).unwrap());
    let mut server = home.server();
    server.does(pack(open, "x.zip"));
    let before = (home.tree(), tree(&folder));
    let others = [
        overwriting(copy(open, &file)),
        overwriting(rename(open, &file)),
        rename(&file, "a.txt"),
        cut(open, "policy", &file, "password"),
        pack(open, &home.path("OUT/x.zip")),
        unpack("x.zip", &folder),
        batch("move", [json!({ "source_path": "project", "destination_path": folder, "name_pattern": "*" })]),
        ("edit_document", json!({ "path": file, "edits": [{ "oldText": "a", "newText": "b" }] })),
        ("search_documents", json!({ "query": "password", "folder": folder })),
        ("history", json!({ "path": folder })),
        ("list", json!({ "operation": "system_info", "info_type": "filesystem_stats", "path": folder })),
        read(url.as_str()),
    ];
    crate::privacy::reads_of(&file)
        .into_iter()
        .chain(others)
        .for_each(|call| drop(server.is_refused(call, OUTSIDE)));
    assert_eq!((home.tree(), tree(&folder)), before);
}

#[test]
fn damaged_or_empty_settings_grant_nothing() {
    let home = Home::new();
    let file = home.write("R/a.txt", "text");
    home.share(&[]);
    let whole = home.read(".porchlight/settings.json");
    let mut started_inside = home.command(&["mcp"]);
    started_inside.current_dir(home.path("R"));
    let mut servers = [home.claude(), Peer::mcp(started_inside)];
    let cases = [
        (&whole[..whole.len() / 2], "damaged"),
        ("", "damaged"),
        (r#"{"format":1,"folders":[]}"#, "no folder is shared"),
    ];
    for (settings, reason) in cases {
        home.write(".porchlight/settings.json", settings);
        servers.iter_mut().for_each(|server| drop(server.is_refused(read(&file), reason)));
        assert_eq!(home.read(".porchlight/settings.json"), settings);
    }
    home.write(".porchlight/settings.json", format!("\u{feff}{}", whole.replace('\n', "\r\n")));
    servers[0].does(read(&file));
}

#[test]
fn sharing_unsharing_and_pausing_hold_from_the_very_next_call() {
    for with_app in [false, true] {
        let home = Home::new();
        let document = home.write("R/a.docx", documents::docx("text"));
        let (_app, mut server) = (with_app.then(|| home.sidecar()), home.claude());
        let calls = [read(&document), put(&home.path("R/b.txt"), "x")];
        let mut expect = |refusal: Option<&str>| {
            for call in calls.clone() {
                drop(if let Some(reason) = refusal {
                    server.is_refused(call, reason)
                } else {
                    server.does(call)
                });
            }
        };
        expect(Some("no folder is shared"));
        home.share(&[]);
        expect(None);
        home.run(&["pause"]);
        expect(Some("paused"));
        home.server().is_refused(undo(), "paused");
        home.run(&["resume"]);
        expect(None);
        home.run(&["folders", "remove", &home.path("R")]);
        expect(Some("no folder is shared"));
    }
}

#[test]
fn pausing_or_sharing_less_stops_a_change_under_way() {
    type Tighten = fn(&Home);
    let tightenings: [(Tighten, &str); 3] = [
        (|home| drop(home.run(&["pause"])), "paused"),
        (
            |home| drop(home.run(&["folders", "add", &home.path("R/folder"), "--read-only"])),
            "during this call",
        ),
        (
            |home| drop(home.sidecar().ask("set_privacy_patterns", json!({ "patterns": ["a.txt"] }))),
            "during this call",
        ),
    ];
    for (tighten, reason) in tightenings {
        let home = Home::new();
        home.write("R/folder/a.txt", "text");
        home.share(&[]);
        let (mut server, before) = (Peer::mcp(home.with_fault(&["mcp"], "hold:2")), home.tree());
        let (hold, id) = home.hold(&mut server, copy("folder/a.txt", "folder/b.txt"));
        tighten(&home);
        // A running call looks at the settings ten times a second. Any longer wait does as well.
        std::thread::sleep(Duration::from_millis(101));
        drop(hold);
        assert_says(&server.outcome(id).unwrap_err(), reason);
        home.assert_unchanged(&before);
    }
}

#[test]
fn relative_paths_mean_the_shared_folders_and_a_tie_does_nothing() {
    let home = Home::new();
    for path in ["R/notes/a.txt", "R/both.txt", "OUT/both.txt", "notes/a.txt"] {
        home.write(path, path);
    }
    let mut server = Peer::mcp(home.command(&["mcp", &home.path("R"), &home.path("OUT")]));
    for path in ["notes/a.txt", "~/R/notes/a.txt"] {
        assert_eq!(server.does(read(path)), "R/notes/a.txt");
    }
    let tie =
        server.is_refused(("write_file", json!({ "path": "both.txt", "content": "x" })), "Nothing was done");
    ["R/both.txt", "OUT/both.txt"].iter().for_each(|path| assert_says(&tie, &home.path(path)));
    assert_eq!(home.read("R/both.txt"), "R/both.txt");
}

#[cfg(unix)]
#[test]
fn a_windows_path_makes_no_file_with_backslashes() {
    let home = Home::new();
    let mut server = home.server();
    assert_says(&server.is_refused(put(r"C:\Users\me\a.txt", "x"), OUTSIDE), &home.path("R"));
    for path in [r"notes\a.txt", r".\a.txt", r"new\er/a.txt"] {
        server.is_refused(put(path, "x"), "separated by /");
    }
    assert!(home.names().is_empty());
    home.write(r"R/odd\name.txt", "old");
    for call in [put(r"odd\name.txt", "new"), delete(r"odd\name.txt"), undo_all()] {
        server.does(call);
    }
    assert_eq!(home.read(r"R/odd\name.txt"), "old");
}

#[test]
fn a_folder_shared_through_a_link_answers_to_both_spellings() {
    let home = Home::new();
    home.link("alias", &home.path("R"));
    home.run(&["folders", "add", &home.path("alias")]);
    for mut server in [home.claude(), Peer::mcp(home.command(&["mcp", &home.path("alias")]))] {
        for (written, other) in [("alias/a.txt", "R/a.txt"), ("R/b.txt", "alias/b.txt")] {
            server.does(put(&home.path(written), written));
            assert_eq!(server.does(read(&home.path(other))), written);
            server.does(delete(&home.path(other)));
        }
    }
}

#[test]
fn a_single_look_alike_is_accepted_and_gets_no_twin() {
    let home = Home::new();
    let names = [("9.41.00\u{202f}AM.txt", "9.41.00 AM.txt"), ("Re\u{301}sume\u{301}.txt", "Résumé.txt")];
    let mut server = home.server();
    for (on_disk, typed) in names {
        home.write(&format!("R/{on_disk}"), "old");
        server.does(put(typed, "new"));
        assert_eq!(home.read(&format!("R/{on_disk}")), "new");
    }
    assert_eq!(home.names(), names.map(|(on_disk, _)| on_disk));
    home.write("R/9.41.00\u{a0}AM.txt", "another");
    server.is_refused(read("9.41.00 AM.txt"), "could mean any of these");
}

#[test]
fn a_missing_folder_holds_up_no_other_and_returns_by_itself() {
    let home = Home::new();
    let (near, far) = (home.write("R/a.txt", "near"), home.write("disk/b.txt", "far"));
    home.share(&[]);
    home.run(&["folders", "add", &home.path("disk")]);
    fs::rename(home.path("disk"), home.path("unplugged")).unwrap();
    let mut servers = [home.claude(), Peer::mcp(home.command(&["mcp", &home.path("R"), &home.path("disk")]))];
    for server in &mut servers {
        assert_eq!([server.does(read(&near)), server.does(read("a.txt"))], ["near"; 2]);
        server.is_refused(put(&far, "x"), "is not available");
    }
    assert_eq!(home.list(&["folders", "list"])[1]["state"], "unavailable");
    fs::rename(home.path("unplugged"), home.path("disk")).unwrap();
    servers.iter_mut().for_each(|server| assert_eq!(server.does(read(&far)), "far"));
}

#[test]
fn an_absurdly_deep_path_is_refused() {
    let home = Home::new();
    let mut server = home.server();
    for levels in [128, 16_000] {
        server.is_refused(mkdir(&"a/".repeat(levels)), "128 folders deep");
    }
    assert!(home.names().is_empty());
}
