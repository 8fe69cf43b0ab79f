//! Open documents, packages, the system's own files and what came from the internet.

use serde_json::{Value, json};

use crate::calls::*;
use crate::disk::{set_mode, set_modified, time};
use crate::support::documents::docx;
use crate::support::{Home, Peer};

fn move_matching(pattern: &str) -> Call {
    batch("move", [json!({ "source_path": "Desk", "destination_path": "Done", "name_pattern": pattern })])
}

fn find(server: &mut Peer, mut arguments: Value) -> String {
    arguments["path"] = "Desk".into();
    server.does(("find", arguments))
}

#[test]
#[cfg_attr(windows, ignore = "there the programs lock the document itself")]
fn a_document_that_is_open_is_left_alone_until_its_owner_file_is_stale() {
    for owner in ["~$ntract.docx", "~$Contract.docx", ".~lock.Contract.docx#"] {
        let home = Home::new();
        home.write("R/Desk/Contract.docx", docx("thirty days"));
        home.write("R/other.docx", docx("other"));
        let owner = home.write(&format!("R/Desk/{owner}"), "A name");
        let (mut server, before, path) = (home.server(), home.tree(), "Desk/Contract.docx");
        let edit = (
            "edit_document",
            json!({ "path": path, "edits": [{ "oldText": "thirty", "newText": "sixty" }] }),
        );
        let calls = [
            edit.clone(),
            overwriting(copy("other.docx", path)),
            rename(path, "b.docx"),
            delete(path),
            rename("Desk", "Table"),
        ];
        calls.into_iter().for_each(|call| drop(server.is_refused(call, "Ask the person to close it")));
        home.assert_unchanged(&before);
        server.does(read(path));
        set_modified(owner, time(1_500_000_000));
        server.does(edit);
    }
}

#[test]
#[cfg_attr(windows, ignore = "there the programs lock the document itself")]
fn an_open_document_does_not_hold_up_the_rest_of_an_undo() {
    let home = Home::new();
    ["R/a.txt", "R/b.txt"].iter().for_each(|path| drop(home.write(path, "old")));
    let mut server = home.server();
    ["a.txt", "b.txt"].iter().for_each(|path| drop(server.does(put(path, "new"))));
    let owner = home.write("R/.~lock.a.txt#", "A name");
    let preview = home.sidecar().ask("preview_undo", json!({ "id": null, "since": 0 }));
    assert_says(preview["conflicts"][0].as_str().unwrap(), "so it will be left as it is");
    server.does(undo_all());
    assert_eq!([home.read("R/a.txt"), home.read("R/b.txt")], ["new", "old"]);
    std::fs::remove_file(owner).unwrap();
    server.does(undo_all());
    assert_eq!(home.read("R/a.txt"), "old");
}

#[test]
fn a_read_only_file_is_refused_in_those_words() {
    let home = Home::new();
    set_mode(home.write("R/a.txt", "old"), 0o444);
    home.write("R/b.txt", "new");
    for call in
        [put("a.txt", "new"), overwriting(copy("b.txt", "a.txt")), overwriting(rename("b.txt", "a.txt"))]
    {
        home.server().is_refused(call, "read-only or locked");
    }
    assert_says(home.activity()[0]["explanation"].as_str().unwrap(), "a.txt is read-only or locked");
}

#[test]
#[cfg(target_os = "macos")]
fn a_file_locked_in_finder_is_refused_and_can_be_copied() {
    let home = Home::new();
    let path = home.write("R/a.txt", "old");
    let lock = |flag| {
        assert!(std::process::Command::new("chflags").args([flag, path.as_str()]).status().unwrap().success())
    };
    lock("uchg");
    let mut server = home.server();
    let refusals =
        [put("a.txt", "new"), delete("a.txt"), rename("a.txt", "c.txt")].map(|call| server.tries(call));
    let copied = server.tries(copy("a.txt", "b.txt"));
    lock("nouchg");
    refusals.into_iter().for_each(|refusal| assert_says(&refusal.unwrap_err(), "read-only or locked"));
    copied.unwrap();
    assert_eq!(home.names(), ["a.txt", "b.txt"]);
}

#[test]
fn a_package_is_one_item() {
    let home = Home::new();
    let inside = "Desk/Photos Library.photoslibrary/originals/a.jpg";
    [inside, "Desk/a.jpg", "Desk/Notes.rtfd/TXT.txt"]
        .iter()
        .for_each(|path| drop(home.write(&format!("R/{path}"), "leeks")));
    let mut server = home.server();
    for arguments in [
        json!({ "duplicates": true }),
        json!({ "name_pattern": "*.jpg" }),
        json!({ "content_pattern": "leeks" }),
    ] {
        let found = find(&mut server, arguments);
        assert!(!found.contains("originals") && found.contains("Not looked into"), "{found}");
    }
    let found = server.does(("search_documents", json!({ "query": "leeks" })));
    assert!(found.contains("Notes.rtfd") && !found.contains("originals"), "{found}");
    for call in
        [delete(inside), rename(inside, "b.jpg"), put(inside, "x"), overwriting(copy("Desk/a.jpg", inside))]
    {
        server.is_refused(call, "is part of Photos Library.photoslibrary");
    }
    home.write("R/Desk/Photos Library.photoslibrary/big", [0; 5000]);
    let large = find(&mut server, json!({ "size_min": 1000 }));
    assert!(large.contains("5 KB") || large.contains("5005"), "{large}");
    server.does(copy(inside, "b.jpg"));
    server.does(move_matching("*.{rtfd,photoslibrary}"));
    assert!(home.has("R/Done/Notes.rtfd/TXT.txt") && home.has(&inside.replace("Desk", "R/Done")));
}

#[test]
fn the_systems_own_files_are_left_alone_unless_named() {
    let home = Home::new();
    let litter = [".DS_Store", "desktop.ini", "Thumbs.db", "._top.docx", "~$old.docx", ".~lock.old.odt#"];
    for name in litter.iter().chain(&["laptop.txt"]) {
        set_modified(home.write(&format!("R/Desk/{name}"), "leeks"), time(1_500_000_000));
    }
    let mut server = home.server();
    let replies = [
        find(&mut server, json!({ "name_pattern": "*" })),
        find(&mut server, json!({ "name_pattern": "top" })),
        find(&mut server, json!({ "content_pattern": "leeks" })),
        server.does(("search_documents", json!({ "query": "leeks" }))),
    ];
    for reply in replies {
        assert!(reply.contains("laptop.txt") && !litter.iter().any(|name| reply.contains(name)), "{reply}");
    }
    assert_says(&find(&mut server, json!({ "name_pattern": ".DS_Store" })), ".DS_Store");
    assert_says(&server.does(move_matching("*")), "Left alone: 6 files");
    ["~$*", "desktop.ini"].iter().for_each(|pattern| drop(server.does(move_matching(pattern))));
    let moved = Vec::from_iter(home.names().into_iter().filter(|path| path.starts_with("Done/")));
    assert_eq!(moved, ["Done/desktop.ini", "Done/laptop.txt", "Done/~$old.docx"]);
}

#[cfg(unix)]
mod mark {
    const NAME: &str = if cfg!(target_os = "macos") { "com.apple.quarantine" } else { "user.xdg.origin.url" };

    pub fn set(path: &str) {
        rustix::fs::setxattr(path, NAME, b"0083;00000000;Safari;", rustix::fs::XattrFlags::empty()).unwrap();
    }

    pub fn is_on(path: &str) -> bool {
        rustix::fs::getxattr(path, NAME, &mut [0; 200]).is_ok()
    }
}

#[cfg(windows)]
mod mark {
    pub fn set(path: &str) {
        std::fs::write(format!("{path}:Zone.Identifier"), "[ZoneTransfer]\r\nZoneId=3\r\n").unwrap();
    }

    pub fn is_on(path: &str) -> bool {
        std::fs::read_to_string(format!("{path}:Zone.Identifier")).is_ok_and(|mark| mark.contains("ZoneId=3"))
    }
}

#[test]
fn what_came_from_the_internet_stays_marked() {
    // Not every temporary folder can hold the mark.
    let home = Home::inside(env!("CARGO_TARGET_TMPDIR").as_ref());
    home.write("R/sent/bill.txt", "pay");
    let mut server = home.server();
    server.does(pack("sent", "x.zip"));
    server.does(unpack("x.zip", "own"));
    mark::set(&home.path("R/x.zip"));
    server.does(unpack("x.zip", "got"));
    server.does(copy("got", "again"));
    let marks =
        ["own", "got", "again"].map(|folder| mark::is_on(&home.path(&format!("R/{folder}/sent/bill.txt"))));
    assert_eq!(marks, [false, true, true]);
}
